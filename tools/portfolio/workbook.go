package portfolio

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// readWorkbook reads the one visible sheet that has a header.
func readWorkbook(data []byte) (table, error) {
	const mostUnzipped = 10 * MaxSize
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true, UnzipSizeLimit: mostUnzipped, UnzipXMLSizeLimit: mostUnzipped})
	if err != nil {
		return table{}, fmt.Errorf("it cannot be read as an xlsx workbook: %w", err)
	}
	defer book.Close()
	var found table
	var sheets []string
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		sheet, err := readSheet(book, name)
		if err != nil {
			return table{}, fmt.Errorf("sheet %q: %w", name, err)
		}
		if sheet.hasHeader() {
			found, sheets = sheet, append(sheets, name)
		}
	}
	switch len(sheets) {
	case 0:
		return table{}, errNoHeader
	case 1:
		properties, _ := book.GetWorkbookProps()
		found.epoch1904 = properties.Date1904 != nil && *properties.Date1904
		return found, nil
	}
	return table{}, fmt.Errorf("the sheets %q all list positions, and may overlap; save each as a file of its own", sheets)
}

func readSheet(book *excelize.File, name string) (found table, err error) {
	rows, err := book.GetRows(name)
	if len(rows) > maxRows {
		return found, errTooLong
	}
	for i, texts := range rows {
		cells := make([]cell, len(texts))
		for j, text := range texts {
			cells[j].text = text
			number, notNumber := strconv.ParseFloat(text, 64)
			if notNumber != nil {
				continue
			}
			address, _ := excelize.CoordinatesToCellName(j+1, i+1)
			if kind, _ := book.GetCellType(name, address); kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber {
				// A spreadsheet shows 15 digits; the rest is binary noise.
				number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
				cells[j] = cell{text: strconv.FormatFloat(number, 'f', -1, 64), typed: true}
			}
		}
		found.add("row "+strconv.Itoa(i+1), cells)
	}
	return found, err
}
