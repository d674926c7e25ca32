package check

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lazy"
)

// A table is what the lines of a passage have said so far of the rows to come.
type table struct {
	scales []int32
	// title is the last short line, and intro the sentence that announced the rows.
	title, intro string
	// caption is the last row's.
	caption string
	// above are the lines since the last row or sentence, which may head the next row.
	above []string
	// heads are the lines that have a cell for each column, and periods those of the columns that are dated.
	heads   [][]string
	periods []when
	// roles says what each column of a row with so many holds, once a row has shown it.
	roles map[int][]role
	// whole is the only period, where one heads the whole table.
	whole                            when
	hasChanges, allChanges, percents bool
	rows                             int
	// rowScales are those of the last row that gave its own, which the rows under it share if they have as many decimals.
	rowScales    []int32
	rowPrecision int32
	// width is the number of cells in the first row, with which the heads line up.
	width int
	// falling holds the columns that have had a negative percentage, and so are of changes.
	falling []int
}

// A slot is one column of a row. It has no number where the row has a dash, or "N/A".
type slot struct {
	*number
	dash bool
	// cell is its place among the row's cells, where bars part them.
	cell int
}

var (
	placeholder = lazy.Regexp(`[-–—]+ ?%?|N/?[AM]\b|n[./]?[am]\b|[#*]`)
	announces   = lazy.Regexp(`(?i):\s*$|\b(?:following|table|follows)\b`)
	emptyRow    = lazy.Regexp(`(?:[ |$]+[-–—]%?){2,}$`)
	subRow      = lazy.Regexp(`(?i)^\s*(?:as a )?(?:%|percent(?:age)?) of`)
	ofShares    = lazy.Regexp(`(?i)margin|rate|percent|% of|return|yield`)
	ofChanges   = lazy.Regexp(`(?i)change|growth|increase|decrease`)
)

// read takes in a line, which starts at an offset of its text, and says what each of its numbers is.
func (t *table) read(line string, start int, numbers []number) {
	caption, slots := splitRow(line, start, numbers)
	if slots == nil {
		t.readOther(line, len(numbers) > 0)
	} else if !hasLetter(caption) && !yearForm().MatchString(caption) && t.title != "" && len(t.above) > 0 {
		caption = t.title // it was too long for its line
	}
	for i := range numbers {
		numbers[i].scales, numbers[i].heading = t.scales, t.title
	}
	if slots != nil {
		if subRow().MatchString(caption) {
			caption = t.caption + " margin " + caption
		} else {
			t.caption = caption
		}
		t.readRow(caption, strings.Split(line, "|"), slots)
	}
}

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
	count := len(filter(slots, func(s slot) bool { return s.number != nil }))
	const longestCaption = 20
	if count == 0 || count == 1 && !barred && len(strings.Fields(caption)) > longestCaption/2 || len(strings.Fields(caption)) > longestCaption && !barred {
		return "", nil
	}
	return caption, slots
}

// readOther takes in a line that is no row: a title, a line of heads, or prose.
func (t *table) readOther(line string, hasNumbers bool) {
	const longestTitle = 10
	line = strings.TrimSpace(line)
	if scales := scalesIn(line); scales != nil {
		t.scales = scales
	}
	words := len(strings.Fields(line))
	switch cells := strings.Split(line, "|"); {
	case !hasLetter(line) && !yearForm().MatchString(line), emptyRow().MatchString(line):
	case len(cells) > 1 || len(periodsIn(line)) > 1 && !strings.ContainsAny(line[len(line)-1:], ".:") && !announces().MatchString(line) && !hasNumbers && words <= 3*longestTitle:
		t.above = append(t.above, line)
	case strings.HasPrefix(line, "(") && scalesIn(line) != nil:
	case !hasNumbers && (words <= longestTitle && (words <= 2 || !strings.HasSuffix(line, ".")) || words <= 2*longestTitle && strings.HasSuffix(line, ":") && !strings.Contains(line, "follow")):
		if t.above = append(t.above, line); !yearForm().MatchString(line) && !dateWords().MatchString(line) && !runningHead().MatchString(line) {
			t.title = line
		}
	default:
		*t = table{scales: t.scales, title: t.title}
		if sentences := sentenceBreak().Split(line, -1); announces().MatchString(line) {
			t.intro = sentences[len(sentences)-1]
		}
	}
}

var (
	dateWords   = lazy.Regexp(`(?i)\b(?:ended|as of|unaudited)\b`)
	runningHead = lazy.Regexp(`(?i)^(?:part [iv]+|table of contents)`)
)

func (t *table) readRow(caption string, cells []string, slots []slot) {
	t.takeHeads(len(cells))
	rowPeriods, rowScales := periodsIn(caption), scalesIn(caption)
	var signs []int
	for _, s := range slots {
		if s.number == nil {
			continue
		}
		s.tabular, s.name, s.heading = true, noteMarks().ReplaceAllString(caption, ""), t.title+"\n"+t.intro
		for _, heads := range t.heads {
			if at := s.cell - len(cells) + len(heads); at >= 0 && len(cells) == t.width && (len(heads) == len(cells) || len(heads) == len(cells)-1) {
				s.head += " " + heads[at]
			}
		}
		if scales := append(scalesIn(s.head), rowScales...); scales != nil {
			s.scales = scales
		} else if s.scales == nil && t.rowScales != nil && !strings.Contains(caption, "(dollars)") && s.Precision == t.rowPrecision {
			s.scales = append(slices.Clip(t.rowScales), 0)
		}
		if rowScales != nil && s.kind() == money {
			t.rowScales, t.rowPrecision = rowScales, s.Precision
		}
		if t.percents && s.Unit == "" && !strings.Contains(s.line, "$") {
			s.Unit = amount.Percent
		}
		if s.when = t.whole; len(rowPeriods) == 1 && t.periods == nil {
			s.when = rowPeriods[0]
		}
	}
	t.date(slots)
	if t.rows++; t.rows == 1 || strings.Contains(strings.Join(cells, ""), "$") {
		t.percents = t.hasChanges && len(slots) > 1 && !slices.ContainsFunc(slots, func(s slot) bool { return s.number == nil || s.Unit != amount.Percent }) && !ofShares().MatchString(caption) && !ofChanges().MatchString(caption) && t.allChanges
	}
	for _, s := range slots {
		if s.number != nil && !s.change && (s.Unit == amount.Percent || t.periods != nil && s.when.known) {
			signs = including(signs, s.Value.Sign())
		}
	}
	for i, s := range slots {
		if s.number != nil {
			if s.Unit == amount.Percent && s.Value.IsNegative() && !strings.Contains(strings.ToLower(caption), "margin") {
				t.falling = including(t.falling, i)
			}
			s.change = s.change || s.Unit == amount.Percent && (t.percents || ofChanges().MatchString(caption+s.head) || slices.Contains(t.falling, i) && !ofShares().MatchString(caption))
			s.sign, s.signed = s.Value.Sign(), s.change || (t.periods != nil || s.Unit == amount.Percent) && slices.Contains(signs, 1) && slices.Contains(signs, -1)
		}
	}
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(caption)), "total") && strings.HasSuffix(t.title, ":") {
		t.title = ""
	}
}

// takeHeads starts a new table, if the lines above a row of so many cells have heads for one.
func (t *table) takeHeads(width int) {
	var heads [][]string
	var periods []when
	for _, line := range t.above {
		if cells := strings.Split(line, "|"); len(cells) > 1 {
			heads = append(heads, cells)
		}
		if found := periodsIn(line); len(found) > 1 && len(found) >= len(periods) {
			periods = found
		}
	}
	above := strings.Join(t.above, " ")
	if periods == nil {
		periods = periodsIn(above) // a PDF gives each head a line of its own
	}
	if t.above = nil; heads == nil && periods == nil {
		return
	}
	for i := range periods {
		periods[i].heads = len(periods) > 1
	}
	t.heads, t.periods, t.roles, t.width, t.whole, t.falling = heads, lasting(periods, above), map[int][]role{}, width, when{}, nil
	t.rows, t.rowScales, t.percents = 0, nil, false
	t.allChanges = heads != nil && !slices.ContainsFunc(heads[len(heads)-1], func(head string) bool { return !ofChanges().MatchString(head) })
	if t.hasChanges = ofChanges().MatchString(above); len(periods) == 1 {
		if t.periods = nil; periods[0].End != 0 {
			t.whole = periods[0]
		}
	}
}
