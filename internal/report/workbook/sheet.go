package workbook

import (
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/tickmark/internal/terminal"
)

// A cell holds text, or a number with perhaps the formula that gives it. Text is never read as a formula.
type cell struct {
	text    string
	number  *float64
	formula string
	// link is a web address, or a cell of the workbook.
	link string
	look look
	// span is how many further columns the cell covers.
	span int
}

// A sheet is rows waiting to be written.
type sheet struct {
	name   string
	widths []float64
	rows   [][]cell
	// listed sheets start with a row of headings that stays in view.
	listed bool
}

// list returns a sheet with the given headings. The one named Value stands to the right.
func list(name string, widths []float64, headings ...string) *sheet {
	row := make([]cell, len(headings))
	for i, heading := range headings {
		row[i] = cell{text: heading, look: headingLook}
		row[i].look.right = heading == "Value"
	}
	return &sheet{name: name, widths: widths, rows: [][]cell{row}, listed: true}
}

func (s *sheet) add(cells ...cell) { s.rows = append(s.rows, cells) }

// space adds an empty row, unless the last one is.
func (s *sheet) space() {
	if len(s.rows[len(s.rows)-1]) > 0 {
		s.add()
	}
}

// address names a cell by its column and row, both from 0.
func address(column, row int) string {
	name, _ := excelize.ColumnNumberToName(column + 1) // no sheet has that many columns
	return name + strconv.Itoa(row+1)
}

// height makes room for a row's wrapped text, which spreadsheets don't do for merged cells.
func (s *sheet) height(row []cell) float64 {
	lines, size := 1.0, 10.0
	for column, c := range row {
		width, needed := 0.0, 0.0
		for _, w := range s.widths[column : column+c.span+1] {
			width += w
		}
		size = max(size, c.look.size)
		for line := range strings.SplitSeq(c.text, "\n") {
			needed += max(1, math.Ceil(float64(terminal.Width(line))*max(c.look.size, 10)/10/(width-2)))
		}
		lines = max(lines, needed)
	}
	return min(lines*size*1.32+4, excelize.MaxRowHeight)
}
