package sqlite

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/tickmark/runtime"
)

// encodeRow packs a thread's row into one column, so that rows can be joined.
// It holds varints, then texts that each follow their length.
func encodeRow(row runtime.Thread) (encoded []byte) {
	for _, n := range []int64{int64(row.Done), int64(row.Total), row.Created.UnixMicro(), row.Updated.UnixMicro(), row.ResumeFrom} {
		encoded = binary.AppendVarint(encoded, n)
	}
	texts := []string{row.ID, string(row.Status), row.Title}
	for _, name := range slices.Sorted(maps.Keys(row.Labels)) {
		texts = append(texts, name, row.Labels[name])
	}
	for _, text := range texts {
		encoded = append(binary.AppendVarint(encoded, int64(len(text))), text...)
	}
	return encoded
}

// selectRows gives threads' rows end to end, and the length of each, since
// the driver's work for each row of a result would be most of a listing's time.
const selectRows = `SELECT coalesce(group_concat(row, ''), ''), coalesce(group_concat(length(row), ' '), '') FROM threads`

var errDamagedRow = errors.New("the stored row of a thread is damaged")

// scanRows reads the result of selectRows.
func scanRows(result *sql.Rows, rows *[]runtime.Thread) error {
	var joined, lengths string
	if err := result.Scan(&joined, &lengths); err != nil || lengths == "" {
		return err
	}
	*rows = make([]runtime.Thread, 0, strings.Count(lengths, " ")+1)
	reader := rowReader{labelsOf: map[string]map[string]string{"": nil}}
	for field := range strings.SplitSeq(lengths, " ") {
		length, err := strconv.Atoi(field)
		if err != nil || length > len(joined) {
			return errDamagedRow
		}
		reader.rest, joined = joined[:length], joined[length:]
		if *rows = append(*rows, reader.row()); reader.damaged {
			return errDamagedRow
		}
	}
	return nil
}

// A rowReader reads what encodeRow wrote. Rows with the same labels share one map.
type rowReader struct {
	labelsOf map[string]map[string]string
	// rest is what is left of the row in hand.
	rest    string
	damaged bool
}

func (r *rowReader) row() (row runtime.Thread) {
	row.Done, row.Total = int(r.number()), int(r.number())
	row.Created, row.Updated, row.ResumeFrom = time.UnixMicro(r.number()).UTC(), time.UnixMicro(r.number()).UTC(), r.number()
	row.ID, row.Status, row.Title, row.Labels = r.text(), runtime.State(r.text()), r.text(), r.labels()
	return row
}

func (r *rowReader) labels() map[string]string {
	labels, known := r.labelsOf[r.rest]
	if known {
		return labels
	}
	labels = map[string]string{}
	r.labelsOf[r.rest] = labels
	for !r.damaged && r.rest != "" {
		name, value := r.text(), r.text()
		labels[name] = value
	}
	return labels
}

func (r *rowReader) number() int64 {
	n, size := binary.Varint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	r.rest, r.damaged = r.rest[max(size, 0):], r.damaged || size <= 0
	return n
}

func (r *rowReader) text() (text string) {
	length := r.number()
	if length < 0 || length > int64(len(r.rest)) {
		r.damaged = true
		return ""
	}
	text, r.rest = r.rest[:length], r.rest[length:]
	return text
}
