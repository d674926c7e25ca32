package terminal

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	tables "github.com/yuin/goldmark/v2/extension/ast"
)

// Cells returns a Markdown table's rows, the heading first. All are of one length.
func Cells(table *tables.Table) [][]*tables.TableCell {
	var rows [][]*tables.TableCell
	_ = ast.Walk(table, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if cell, ok := node.(*tables.TableCell); ok && entering {
			if cell.PreviousSibling() == nil {
				rows = append(rows, nil)
			}
			rows[len(rows)-1] = append(rows[len(rows)-1], cell)
		}
		return ast.WalkContinue, nil
	})
	return rows
}

func (r layout) table(table *tables.Table, width int) []string {
	cells := Cells(table)
	rows := make([][]string, len(cells))
	for i, row := range cells {
		for _, cell := range row {
			rows[i] = append(rows[i], r.inline(cell))
		}
	}
	widths, fits := columnWidths(rows, width)
	if !fits {
		return r.records(rows, width)
	}
	var lines []string
	for i, row := range rows {
		for _, line := range rowLines(row, widths, cells[0]) {
			if i == 0 {
				line = r.paint.Bold(line)
			}
			lines = append(lines, line)
		}
		if i == 0 {
			rules := make([]string, len(widths))
			for column, w := range widths {
				rules[column] = strings.Repeat("─", w)
			}
			lines = append(lines, r.paint.Dim(strings.Join(rules, "  ")))
		}
	}
	return lines
}

// columnWidths narrows the widest columns until the table fits, but never breaks a word.
func columnWidths(rows [][]string, width int) (widths []int, fits bool) {
	widths = make([]int, len(rows[0]))
	narrowest := make([]int, len(widths))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(Width(cell), width))
			for _, word := range Wrap(cell, 1) {
				narrowest[i] = max(narrowest[i], Width(word))
			}
		}
	}
	excess := 2*(len(widths)-1) - width
	for i := range widths {
		widths[i] = max(widths[i], narrowest[i])
		excess += widths[i]
	}
	for ; excess > 0; excess-- {
		widest := -1
		for i, w := range widths {
			if w > narrowest[i] && (widest < 0 || w > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return nil, false
		}
		widths[widest]--
	}
	return widths, true
}

func rowLines(row []string, widths []int, heading []*tables.TableCell) []string {
	wrapped := make([][]string, len(row))
	height := 0
	for i, cell := range row {
		wrapped[i] = Wrap(cell, widths[i])
		height = max(height, len(wrapped[i]))
	}
	lines := make([]string, height)
	for y := range lines {
		cells := make([]string, len(row))
		for i := range row {
			if y < len(wrapped[i]) {
				cells[i] = wrapped[i][y]
			}
			cells[i] = pad(cells[i], widths[i], heading[i].Alignment == tables.AlignRight)
		}
		lines[y] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return lines
}

// records shows a table that is too wide as one labelled group of lines for each row.
func (r layout) records(rows [][]string, width int) []string {
	var lines []string
	for _, row := range rows[1:] {
		lines = append(lines, r.paint.Bold(row[0]))
		for i, cell := range row[1:] {
			lines = append(lines, indent(Wrap(rows[0][i+1]+": "+cell, width-4), "  ", "    ")...)
		}
	}
	return lines
}
