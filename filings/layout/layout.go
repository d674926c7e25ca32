// Package layout is the printed form of a document, whatever file it came in:
// lines, the cells of table rows, and the amounts and dates written in them.
package layout

import (
	"strings"
	"unicode"
)

// A Line is a paragraph, a table row or, where the file wraps its text, a printed line.
type Line struct {
	Text string
	// Cells is set where the line is known to be a row, or its place on the page is known.
	Cells []Cell
	// Grid numbers the HTML table that holds the line. Positions compare only within one grid.
	Grid int
	// Page counts from 0.
	Page int
	// Number is the line's number in a text file, from 1.
	Number int
	// Exhibit marks the lines that follow a submission's main document.
	Exhibit bool
}

// A Cell is a run of text set apart from its neighbours.
type Cell struct {
	Text string
	// Left and Right are in the grid's own units. Both are 0 if the position is unknown.
	Left, Right float32
}

// Placed reports whether the cell's position is known.
func (c Cell) Placed() bool { return c.Right > c.Left }

// Middle returns the position of the cell's centre.
func (c Cell) Middle() float32 { return (c.Left + c.Right) / 2 }

// Row makes a line of cells. It drops empty ones, and rejoins the currency
// signs, brackets and percent signs that typesetters put in cells of their own.
func Row(cells []Cell) Line {
	kept := cells[:0]
	for _, cell := range cells {
		if cell.Text == "" {
			continue
		}
		if n := len(kept); n > 0 && (closesAmount(cell.Text) || opensAmount(kept[n-1].Text)) {
			if opensAmount(kept[n-1].Text) {
				kept[n-1].Left, kept[n-1].Right = cell.Left, cell.Right
			}
			kept[n-1].Text += cell.Text
			continue
		}
		kept = append(kept, cell)
	}
	if len(kept) == 1 {
		return Line{Text: kept[0].Text, Cells: kept}
	}
	var text strings.Builder
	for i, cell := range kept {
		if i > 0 {
			text.WriteString(" | ")
		}
		text.WriteString(cell.Text)
	}
	return Line{Text: text.String(), Cells: kept}
}

func opensAmount(text string) bool {
	return len(text) <= 5 && strings.Trim(trimCurrency(text), "( ") == ""
}

func closesAmount(text string) bool {
	return len(text) <= 3 && strings.Trim(text, ")% ") == ""
}

// FixedWidth reads a line of typewritten text, in which two spaces part the cells.
// The line keeps its spacing, which is all that aligns its columns.
func FixedWidth(text string) Line {
	var cells []Cell
	var word []rune
	column, start := 0, 0
	flush := func() {
		if len(word) > 0 {
			cells = append(cells, Cell{Text: string(word), Left: float32(start), Right: float32(column)})
			word = word[:0]
		}
	}
	for _, r := range text {
		if !unicode.IsSpace(r) {
			if len(word) == 0 {
				start = column
			}
			word = append(word, r)
			column++
			continue
		}
		flush()
		if column++; r == '\t' {
			column += 8 - column%8
		}
	}
	flush()
	return Line{Text: strings.TrimRightFunc(text, unicode.IsSpace), Cells: Words(cells, 1).Cells}
}

// Words makes a line of placed words, given from left to right. Words no
// further apart than space share a cell.
func Words(words []Cell, space float32) Line {
	var cells []Cell
	first := 0
	for i, word := range words {
		if i+1 < len(words) && words[i+1].Left-word.Right <= space && !startsColumn(words[first:i+1], words[i+1]) {
			continue
		}
		parts := make([]string, 0, i+1-first)
		for _, w := range words[first : i+1] {
			parts = append(parts, w.Text)
		}
		if text := trimLeader(strings.Join(parts, " ")); text != "" {
			cells = append(cells, Cell{Text: text, Left: words[first].Left, Right: word.Right})
		}
		first = i + 1
	}
	return Row(cells)
}

// startsColumn reports whether next opens a cell although only a space precedes
// it, as happens after leader dots and between the amounts of a crowded table.
func startsColumn(cell []Cell, next Cell) bool {
	if strings.HasSuffix(cell[len(cell)-1].Text, "..") {
		return true
	}
	const mostWords = 4 // as in "$ ( 12 )"
	if len(cell) > mostWords {
		return false
	}
	text := ""
	for _, word := range cell {
		text += word.Text
	}
	if _, ok := ParseAmount(text); !ok {
		return false
	}
	_, ok := ParseAmount(next.Text)
	return ok || opensAmount(next.Text)
}

// trimLeader removes the dots that lead the eye from a label to its amounts.
func trimLeader(text string) string {
	if strings.HasSuffix(text, "..") || strings.HasSuffix(text, ". .") || strings.HasSuffix(text, "…") {
		return strings.TrimRight(text, ". …")
	}
	return text
}
