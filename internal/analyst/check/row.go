package check

import (
	"iter"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// A slot is one column of a row. It has no number where the row has a dash, or "N/A".
type slot struct {
	*number
	dash bool
	// cell is its place among the row's cells, where bars part them.
	cell int
}

var placeholder = lazy.Regexp(`[-–—]+ ?%?|N/?[AM]\b|n[./]?[am]\b|[#*]`)

// splitRow returns a row's words and its columns, of which prose has none.
func splitRow(line string, start int, numbers []number) (caption string, slots []slot) {
	barred, at, next := strings.Contains(line, "|"), 0, 0
	for i, cell := range strings.Split(line, "|") {
		end, first := at+len(cell), next
		for next < len(numbers) && numbers[next].Start-start < end {
			next++
		}
		// The columns are the numbers at its end, and what stands for a missing one between them.
		var found []slot
		stop := end
		for n := next - 1; n >= first-1 && (!barred || i > 0 || !hasLetter(cell)); n-- {
			from := at
			if n >= first {
				from = min(numbers[n].End-start, stop)
			}
			gap := line[from:stop]
			words := strings.TrimRight(placeholder().ReplaceAllStringFunc(gap, blank), " \t\r\n$€£%()")
			if found == nil && words != "" {
				break
			}
			for _, mark := range slices.Backward(placeholder().FindAllString(gap[len(words):], -1)) {
				found = append(found, slot{dash: strings.ContainsAny(mark, "-–—") && !strings.Contains(mark, "%"), cell: i})
			}
			if words != "" || n < first || numbers[n].Scale != 0 {
				break
			}
			found, stop = append(found, slot{number: &numbers[n], cell: i}), max(numbers[n].Start-start, at)
		}
		if slices.Reverse(found); found == nil || !barred || hasLetter(line[at:stop]) && !placeholder().MatchString(cell) {
			caption += " " + line[at:stop]
		}
		slots, at = append(slots, found...), end+1
	}
	count := len(lists.Filter(slots, func(s slot) bool { return s.number != nil }))
	const longestCaption = 20
	if count == 0 || count == 1 && !barred && len(strings.Fields(caption)) > longestCaption/2 || len(strings.Fields(caption)) > longestCaption && !barred {
		return "", nil
	}
	return caption, slots
}

// numbersAmong returns the numbers of some slots, by their places.
func numbersAmong(slots []slot) iter.Seq2[int, slot] {
	return func(yield func(int, slot) bool) {
		for i, s := range slots {
			if s.number != nil && !yield(i, s) {
				return
			}
		}
	}
}

// metricIn returns the metric that a caption names, or "".
func metricIn(caption string) string {
	name, _ := query.ParseMetric(strings.Trim(strings.ReplaceAll(caption, "(loss)", ""), " \t:")) // most captions name none
	return name
}
