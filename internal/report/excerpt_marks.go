package report

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

func markPassage(lines []Line, passage string) {
	parts := strings.Split(passage, "\n")
	// A passage may start and end within a paragraph, but a short part could be anywhere.
	const telling = 40
	for i, line := range lines {
		lines[i].Cited = strings.TrimSpace(line.Text) != "" && slices.ContainsFunc(parts, func(part string) bool {
			return part == line.Text || len(part) >= telling && strings.Contains(line.Text, part)
		})
	}
}

// markQuoted marks the figures that answers took from a passage.
func (r *Report) markQuoted(lines []Line, id string) {
	var sizes []decimal.Decimal
	for _, s := range r.Sections {
		if !strings.Contains(s.Answer, id) && !slices.Contains(s.calls, runtime.CallOf(id)) {
			continue
		}
		for _, f := range s.Figures() {
			if f.Evidence == id {
				for _, quoted := range amount.Find(f.Text) {
					sizes = append(sizes, quoted.Value.Abs())
				}
			}
		}
	}
	for i, line := range lines {
		end := 0
		for _, printed := range amount.Find(line.Text) {
			if slices.ContainsFunc(sizes, func(size decimal.Decimal) bool { return prints(printed.Value.Abs(), size) }) && printed.Start >= end && !strings.Contains(printed.Text, "|") {
				lines[i].Marks, end = append(lines[i].Marks, Mark{Start: printed.Start, End: printed.End, Evidence: id}), printed.End
			}
		}
	}
}

var printedNumber = lazy.Regexp(`\d+(?:,\d{3})*(?:\.\d+)?|\.\d+`)

// markValue marks the line that best fits a value: by its digits, its caption and
// its nearness to the line expected. It points to a column only if one alone has the value.
func markValue(lines []Line, e runtime.Evidence, expected int) bool {
	value, err := decimal.NewFromString(e.Value)
	if err != nil {
		return false
	}
	caption := strings.ToLower(strings.Join(strings.Fields(e.Text), " "))
	best, bestScore, bestMarks := -1, 0, []Mark(nil)
	for i, line := range lines {
		text := strings.ToLower(strings.Join(strings.Fields(line.Text), " "))
		marks, named := placesOf(value.Abs(), line.Text, e.ID), caption != "" && strings.Contains(text, caption)
		if len(marks) == 0 && (!named || !value.IsZero()) { // a zero is printed as a dash
			continue
		}
		score := 1
		for weight, holds := range []bool{strings.Contains(text, "|"), named, strings.HasPrefix(text, caption+" |"), e.Source.Page == 0 && i == expected} {
			if holds {
				score += 1 << weight
			}
		}
		if score > bestScore {
			best, bestScore, bestMarks = i, score, marks
		}
	}
	if best >= 0 {
		if lines[best].Cited = true; len(bestMarks) == 1 {
			lines[best].Marks = bestMarks
		}
	}
	return best >= 0
}

// prints reports whether a number gives a size: in units, thousands, millions or billions, or as a percentage or cents.
func prints(number, size decimal.Decimal) bool {
	return slices.ContainsFunc([]int32{0, 3, 6, 9, -2}, func(scale int32) bool { return number.Shift(scale).Equal(size) })
}

// placesOf returns where a line prints a size.
func placesOf(size decimal.Decimal, line, id string) (marks []Mark) {
	for _, at := range printedNumber().FindAllStringIndex(line, -1) {
		printed, err := decimal.NewFromString(strings.ReplaceAll(line[at[0]:at[1]], ",", ""))
		if err == nil && prints(printed, size) {
			marks = append(marks, Mark{Start: at[0], End: at[1], Evidence: id})
		}
	}
	return marks
}
