package statements

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

// A heading is what a statement prints above a column. Only the year is always given.
type heading struct {
	year int
	day  monthDay
	span span
	// end is set where a subtitle lists the dates of columns that are headed by years alone.
	end filings.Date
}

type monthDay struct {
	month time.Month
	day   int
}

// A span is the length of a period: so many months or weeks, or the year to date.
type span struct {
	months, weeks int
	toDate        bool
}

const count = `(?:\d\d?|(?:twenty|thirty|forty|fifty)(?:[- ]?[a-z]{3,5})?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen)`

var (
	year         = lazy.Regexp(`(?:^|\D)((?:19|20)\d\d)(?:$|[^\d,]|,\D|,$)`)
	years        = lazy.Regexp(`(?:19|20)\d\d`)
	dayPattern   = lazy.Regexp(`(?:\b(\d\d?) )?(` + layout.MonthPattern + `)\.? ?(\d\d?\b)?`)
	numericDate  = lazy.Regexp(`\b(\d\d?)/(\d\d?)/(\d{4}|\d\d)\b|\b\d{4}-\d\d-\d\d\b`)
	spanPattern  = lazy.Regexp(`(year[- ]to[- ]date|ytd)|(?:\b(` + count + `)[- ]?(?:fiscal )?(month|week|quarters))|(quarter)|(half|semester)|(\byears?)`)
	twoSpans     = lazy.Regexp(`\b(?:` + count + `|quarters?|months|weeks)-? and (?:the )?(?:` + count + `|(?:fiscal )?year)\b`)
	cutShort     = lazy.Regexp(`(?:\b` + count + `|\b` + layout.MonthPattern + `\.?)$`)
	brokenPeriod = lazy.Regexp(`(?i)period from|\bthrough\b|inception|predecessor|successor|\b20\d\d[EF]\b|\bto ` + layout.MonthPattern + `\b`)
	quarterName  = lazy.Regexp(`\bq([1-4])\b|\b([1-4])q|\b(first|second|third|fourth) quarter`)
	finishes     = lazy.Regexp(`^(?:months?|weeks?|\d\d?\b)`)
)

func hasYears(header []layout.Line) bool {
	return slices.ContainsFunc(header, func(l layout.Line) bool { return year().MatchString(l.Text) || numericDate().MatchString(l.Text) })
}

// dateWords returns the years and spans of a header, by which a repeated header is recognised.
func dateWords(header []layout.Line) []string {
	text := strings.ToLower(layout.Join(header))
	words := slices.Concat(years().FindAllString(text, -1), spanPattern().FindAllString(text, -1))
	slices.Sort(words)
	return slices.Compact(words)
}

// readHeadings returns the heading of each column and where its year stands,
// or nothing if they can't be told apart. The figures suggest so many columns.
func readHeadings(header []layout.Line, grid, columns int) ([]heading, []layout.Cell) {
	if brokenPeriod().MatchString(layout.Join(header)) {
		return nil, nil
	}
	cells := headerCells(header, grid)
	yearTokens, subtitle := columnYears(cells, columns)
	if len(yearTokens) == 0 || len(yearTokens) > 16 {
		return nil, nil
	}
	headings, at := make([]heading, len(yearTokens)), make([]layout.Cell, len(yearTokens))
	for i, y := range yearTokens {
		headings[i].year, at[i] = y.value, y.at
	}
	spans, ok := distribute(columnSpans(cells), yearTokens)
	if !ok {
		return nil, nil
	}
	own := slices.DeleteFunc(slices.Clone(cells), func(c token[string]) bool { return slices.Contains(subtitle, c) })
	days, ok := distribute(scan(own, dayPattern, readMonthDay), yearTokens)
	if !ok {
		return nil, nil
	}
	for i := range headings {
		headings[i].span, headings[i].day = spans[i], days[i]
	}
	if days[0] == (monthDay{}) {
		if len(quartersNamed(cells)) > 1 {
			return nil, nil // undated columns are taken to lie whole years apart
		}
		dateFromSubtitle(headings, subtitle)
	}
	return headings, at
}

// headerCells returns the header's cells in lower case, with dates spelt out and wrapped phrases rejoined.
func headerCells(header []layout.Line, grid int) []token[string] {
	var cells []token[string]
	for n, line := range header {
		for _, cell := range line.Cells {
			if line.Grid != grid {
				cell.Left, cell.Right = 0, 0
			}
			text := numericDate().ReplaceAllStringFunc(strings.ToLower(cell.Text), spellDate)
			above := slices.IndexFunc(cells, func(c token[string]) bool {
				return c.line >= n-2 && c.line < n && gap(c.at, cell) < 0 && cutShort().MatchString(c.value) && !dayEnds(c.value)
			})
			if above >= 0 && finishes().MatchString(text) {
				text = cells[above].value + " " + text
				cells = slices.Delete(cells, above, above+1)
			}
			cells = append(cells, token[string]{text, cell, n})
		}
	}
	return cells
}

var endsInDay = lazy.Regexp(layout.MonthPattern + `\.? \d\d?$`)

func dayEnds(text string) bool { return endsInDay().MatchString(text) }

func spellDate(numeric string) string {
	for _, form := range []string{"1/2/2006", "1/2/06", "2/1/2006", time.DateOnly} {
		if t, err := time.Parse(form, numeric); err == nil {
			return strings.ToLower(t.Format("Jan 2, 2006"))
		}
	}
	return numeric
}

// columnYears returns the years that head columns, and the cells above them that only list years in passing.
func columnYears(cells []token[string], columns int) (found []token[int], subtitle []token[string]) {
	read := func(m []string) (int, bool) {
		n, _ := strconv.Atoi(m[0])
		return n, true
	}
	dated := slices.DeleteFunc(slices.Clone(cells), func(c token[string]) bool { return !year().MatchString(c.value) })
	for len(dated) > 0 {
		found = scan(dated, years, read)
		top := dated[0].line
		lists := strings.Contains(dated[0].value, " and ") || strings.Contains(dated[0].value, "statement")
		if dated[len(dated)-1].line == top || len(found) <= columns && !lists {
			break
		}
		for dated[0].line == top {
			subtitle, dated = append(subtitle, dated[0]), dated[1:]
		}
	}
	return leftToRight(found), subtitle
}

func readMonthDay(m []string) (monthDay, bool) {
	day, _ := strconv.Atoi(cmp.Or(m[3], m[1]))
	return monthDay{layout.Month(m[2]), day}, day >= 1 && day <= 31
}

// columnSpans returns the lengths of period that the header names. A subtitle such as
// "three and six months" doesn't say which column is which, and counts as unknown.
func columnSpans(cells []token[string]) []token[span] {
	plain := slices.DeleteFunc(slices.Clone(cells), func(c token[string]) bool {
		return twoSpans().MatchString(c.value) || strings.HasPrefix(c.value, "(") && !strings.Contains(c.value, "ended")
	})
	if len(quartersNamed(plain)) == 1 && !slices.ContainsFunc(cells, func(c token[string]) bool { return spanPattern().MatchString(c.value) }) {
		return []token[span]{{value: span{months: 3}}}
	}
	return scan(plain, spanPattern, func(m []string) (span, bool) {
		n := readCount(m[2])
		switch {
		case m[1] != "":
			return span{toDate: true}, true
		case m[3] == "month":
			return span{months: n}, n > 0 && n <= 18
		case m[3] == "week":
			return span{weeks: n}, n > 0 && n <= 53
		case m[3] != "":
			return span{months: 3 * n}, n > 0 && n <= 4
		case m[4] != "":
			return span{months: 3}, true
		case m[5] != "":
			return span{months: 6}, true
		}
		return span{months: 12}, true
	})
}

// quartersNamed returns the distinct quarters that a header names, as in "Q2" or "second quarter".
func quartersNamed(cells []token[string]) map[int]bool {
	named := map[int]bool{}
	for _, cell := range cells {
		for _, m := range quarterName().FindAllStringSubmatch(cell.value, -1) {
			named[slices.Index([]string{"1", "2", "3", "4", "first", "second", "third", "fourth"}, m[1]+m[2]+m[3])%4] = true
		}
	}
	return named
}

func readCount(text string) int {
	n, _ := strconv.Atoi(text)
	for _, word := range strings.FieldsFunc(strings.Replace(text, "ty", "ty ", 1), func(r rune) bool { return r == ' ' || r == '-' }) {
		if value, ok := layout.NumberWord(word); ok {
			n += value
		}
	}
	return n
}

// dateFromSubtitle dates columns headed by years from a subtitle such as "Years ended
// December 30, 2023 and December 31, 2022". The latest date is the latest year's, and so on.
func dateFromSubtitle(headings []heading, subtitle []token[string]) {
	var dates []filings.Date
	var labels []int
	for _, cell := range subtitle {
		dates = append(dates, layout.Dates(cell.value)...)
	}
	for _, h := range headings {
		labels = append(labels, h.year)
	}
	slices.Sort(dates)
	slices.Sort(labels)
	dates, labels = slices.Compact(dates), slices.Compact(labels)
	for i := range headings {
		if rank := slices.Index(labels, headings[i].year); len(dates) == len(labels) {
			headings[i].end = dates[rank]
		} else if len(dates) == 1 && rank == len(labels)-1 && dates[0].Time().Year() >= headings[i].year {
			headings[i].end = dates[0]
		}
	}
}
