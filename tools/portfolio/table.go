package portfolio

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	// MaxSize is the largest export that is read, in bytes.
	MaxSize     = 20 << 20
	maxRows     = 100_000
	maxAccounts = 500
	// headerWithin is how far down a file its first header may stand.
	headerWithin = 5000
)

var (
	errNoHeader = errors.New("no row names the columns; a sheet needs a header with Symbol and Quantity, and may add Cost per share or Total cost")
	errNotUTF8  = errors.New("has a character that is not UTF-8, perhaps a currency sign; save the file as CSV UTF-8 or xlsx")
	errTooLong  = fmt.Errorf("it has more than %d rows, the limit", maxRows)
)

// garbled reports whether decoding lost a character of the text.
func garbled(text string) bool { return strings.Contains(text, "\ufffd") }

// A table is a file's rows, whatever the file's format.
type table struct {
	rows []row
	// commas reports a comma-separated file, which is what programs with a decimal point write.
	commas bool
	// epoch1904 is the workbook's date system.
	epoch1904 bool
}

type row struct {
	// place is how a message names the row.
	place string
	cells []cell
}

type cell struct {
	text string
	// typed marks a number that a workbook or database stored as one, so its point is a decimal point.
	typed bool
}

func (r row) at(column int) cell {
	if column < 0 || column >= len(r.cells) {
		return cell{}
	}
	return r.cells[column]
}

// add keeps a row unless it is empty, with its cells trimmed and trailing empty ones dropped.
func (t *table) add(place string, cells []cell) {
	for i, c := range cells {
		text := strings.TrimSpace(strings.ReplaceAll(norm.NFKC.String(c.text), "\u200b", ""))
		if inner, ok := strings.CutPrefix(text, `="`); ok { // how exports keep a spreadsheet from reformatting a cell
			text = strings.TrimSuffix(inner, `"`)
		}
		cells[i].text = strings.TrimPrefix(text, "'")
	}
	for len(cells) > 0 && cells[len(cells)-1].text == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > 0 {
		t.rows = append(t.rows, row{place: place, cells: cells})
	}
}

func (t *table) hasHeader() bool {
	return slices.ContainsFunc(t.rows[:min(len(t.rows), headerWithin)], func(r row) bool { return isHeader(r) || isStatementRow(r) })
}

func readTable(data []byte) (table, error) {
	switch {
	case len(data) > MaxSize:
		return table{}, fmt.Errorf("it is larger than %d MB, the limit", MaxSize>>20)
	case len(bytes.TrimSpace(data)) == 0:
		return table{}, errors.New("it is empty")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return table{}, errors.New("it is an old .xls or password-protected workbook; save it as .xlsx without a password, or as CSV")
	case bytes.HasPrefix(data, []byte("%PDF")):
		return table{}, errors.New("it is a PDF; download the positions as CSV or xlsx")
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return table{}, err
	}
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(decoded))
	for _, separator := range ",;\t|" {
		if found, err := readCSV(text, separator); found.hasHeader() {
			return found, err
		}
	}
	return table{}, errNoHeader
}

// readCSV returns the rows so far with any error. Quotes inside a cell are
// text, but one left open would swallow the rows after it and is refused.
func readCSV(text string, separator rune) (table, error) {
	found := table{commas: separator == ','}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for {
		start := reader.InputOffset()
		fields, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return found, err
		}
		line, _ := reader.FieldPos(0)
		if raw := strings.Trim(text[start:reader.InputOffset()], "\n"); strings.Contains(raw, "\n") {
			strict := csv.NewReader(strings.NewReader(raw))
			strict.Comma, strict.TrimLeadingSpace = separator, reader.TrimLeadingSpace
			if _, err := strict.Read(); err != nil {
				return found, fmt.Errorf("row %d: a quotation mark is not closed", line)
			}
		}
		cells := make([]cell, len(fields))
		for i, field := range fields {
			cells[i].text = field
		}
		found.add("row "+strconv.Itoa(line), cells)
		if len(found.rows) > maxRows {
			return found, errTooLong
		}
		if len(found.rows) == headerWithin && !found.hasHeader() {
			return found, errNoHeader
		}
	}
}
