package check

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// A table is what the lines of a passage have said so far of the rows to come.
type table struct {
	// scales are those in force, and page those that a note gives for all that has none of its own.
	scales, page []int32
	// lapsed is set once prose has followed the rows that the scales were given for.
	lapsed bool
	// title is the last short line, intro the sentence that announced the rows, and caption the last row's.
	title, intro, caption string
	// above are the lines since the last row or sentence, which may head the next row.
	above []string
	columns
}

// columns are what the heads of a table and its earlier rows show of them.
type columns struct {
	// heads are the lines that have a cell for each column. They line up with rows of width cells.
	heads [][]string
	width int
	// periods are those of the dated columns, and whole the only one, where it heads them all.
	periods []when
	whole   when
	// someChanges is set if a head speaks of a change, and allChanges if all do. Percents is then set by a row of percentages.
	someChanges, allChanges, percents bool
	// roles says what each column of a row with so many holds, once a row has shown it.
	roles map[int][]role
	// sums adds up each column, by its place among the cells.
	sums []column
	// falling are those that have had a negative percentage, and so are of changes.
	falling []int
	// rowScales are those of the last row that gave its own, which the rows under it share if they have as many decimals.
	rowScales    []int32
	rowPrecision int32
}

type column struct {
	head string
	sum  decimal.Decimal
}

var (
	announces = lazy.Regexp(`(?i):\s*$|\b(?:following|table|follows)\b`)
	emptyRow  = lazy.Regexp(`(?:[ |$]+[-–—]%?){2,}$`)
	subRow    = lazy.Regexp(`(?i)^\s*(?:as a )?(?:%|percent(?:age)?) of`)
	ofShares  = lazy.Regexp(`(?i)margin|rate|percent|% of|return|yield`)
	ofChanges = lazy.Regexp(`(?i)change|growth|increase|decrease`)
)

// read takes in a line, which starts at an offset of its text, and says what each number of a row is.
func (t *table) read(line string, start int, numbers []number) {
	caption, slots := splitRow(line, start, numbers)
	if slots == nil {
		t.readOther(line, len(numbers) > 0)
	}
	for i := range numbers {
		numbers[i].scales, numbers[i].lapsed, numbers[i].heading = t.scales, t.lapsed, t.title
	}
	switch {
	case slots == nil:
		return
	case subRow().MatchString(caption):
		caption = t.caption + " margin " + caption
	case !hasLetter(caption) && !yearForm().MatchString(caption) && t.title != "" && len(t.above) > 0:
		caption, t.caption = t.title, t.title // it was too long for its line
	default:
		t.caption = caption
	}
	width := strings.Count(line, "|") + 1
	t.takeHeads(width)
	t.name(noteMarks().ReplaceAllString(caption, ""), width, slots)
	t.scale(caption, slots)
	t.date(caption, slots)
	t.sign(caption, slots)
	if totalRow().MatchString(caption) && strings.HasSuffix(t.title, ":") {
		t.title = ""
	}
}

// readOther takes in a line that is no row: a title, a line of heads, or prose.
func (t *table) readOther(line string, hasNumbers bool) {
	const longestTitle = 10
	line = strings.TrimSpace(line)
	scales := scalesIn(line)
	if scales != nil {
		t.scales, t.lapsed = scales, false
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
		*t = table{scales: t.scales, page: t.page, lapsed: t.lapsed || scales == nil && t.caption != "", title: t.title}
		if t.lapsed && t.page != nil {
			t.scales, t.lapsed = t.page, false
		}
		if sentences := sentenceBreak().Split(line, -1); announces().MatchString(line) {
			t.intro = sentences[len(sentences)-1]
		}
	}
}

var (
	dateWords   = lazy.Regexp(`(?i)\b(?:ended|as of|unaudited)\b`)
	runningHead = lazy.Regexp(`(?i)^(?:part [iv]+|table of contents)`)
)

// takeHeads starts a new table, if the lines above a row of so many cells have heads for one.
func (t *table) takeHeads(width int) {
	c, above := columns{width: width, sums: make([]column, width), roles: map[int][]role{}}, strings.Join(t.above, " ")
	for _, line := range t.above {
		if cells := strings.Split(line, "|"); len(cells) > 1 {
			c.heads, c.allChanges = append(c.heads, cells), !slices.ContainsFunc(cells, func(head string) bool { return !ofChanges().MatchString(head) })
		}
		if found := periodsIn(line); len(found) > 1 && len(found) >= len(c.periods) {
			c.periods = found
		}
	}
	if c.periods == nil {
		c.periods = periodsIn(above) // a PDF gives each head a line of its own
	}
	if t.above = nil; c.heads == nil && c.periods == nil {
		return
	}
	c.periods, c.someChanges = lasting(c.periods, above), ofChanges().MatchString(above)
	if len(c.periods) == 1 {
		if c.periods[0].End != 0 {
			c.whole = c.periods[0]
		}
		c.periods = nil
	}
	for i := range c.periods {
		c.periods[i].heads = true
	}
	t.columns = c
}

func (t *table) name(caption string, width int, slots []slot) {
	metric := metricIn(caption)
	for _, s := range numbersAmong(slots) {
		s.tabular, s.name, s.metric, s.heading = true, caption, metric, t.title+"\n"+t.intro
		if s.head = t.headOf(s, width); s.head == "" && t.periods == nil {
			s.sequel = strings.Join(slices.Concat(t.heads...), " ") // any of them may be its own
		}
	}
}

// headOf returns the words over a number in a row of so many cells, or "" if they can't be told.
func (t *table) headOf(s slot, width int) (head string) {
	if width != t.width {
		// A row of totals leaves out the columns that have none, so each is told by its sum.
		if at := slices.IndexFunc(t.sums, func(c column) bool { return c.sum.Equal(s.Value) }); at >= 0 && totalRow().MatchString(s.name) {
			return t.sums[at].head
		}
		return ""
	}
	for _, heads := range t.heads {
		// A line of heads may have no cell over the captions.
		if missing := width - len(heads); (missing == 0 || missing == 1) && s.cell >= missing {
			head += " " + heads[s.cell-missing]
		}
	}
	t.sums[s.cell] = column{head, t.sums[s.cell].sum.Add(s.Value)}
	return head
}

// scale gives a row's numbers the scale that their column or row has in place of the table's, and the percent sign that only the first row has.
func (t *table) scale(caption string, slots []slot) {
	own := scalesIn(caption)
	for _, s := range numbersAmong(slots) {
		if scales := append(scalesIn(s.head), own...); scales != nil {
			s.scales, s.lapsed = scales, false
		} else if s.scales == nil && t.rowScales != nil && !strings.Contains(caption, "(dollars)") && s.Precision == t.rowPrecision {
			s.scales = append(slices.Clip(t.rowScales), 0)
		}
		if own != nil && s.kind() == money {
			t.rowScales, t.rowPrecision = own, s.Precision
		}
		if t.percents = t.allChanges && !strings.Contains(s.line, "$") && (t.percents || s.Unit == amount.Percent); t.percents && s.Unit == "" {
			s.Unit = amount.Percent
		}
	}
}

// sign says which of a row's numbers are changes, and whether its brackets mean anything: they do where only some have them.
func (t *table) sign(caption string, slots []slot) {
	var signs []int
	for _, s := range numbersAmong(slots) {
		if !s.change && (s.Unit == amount.Percent || t.periods == nil || s.when.known) {
			signs = append(signs, s.Value.Sign())
		}
	}
	mixed := slices.Contains(signs, 1) && slices.Contains(signs, -1)
	for i, s := range numbersAmong(slots) {
		percent := s.Unit == amount.Percent
		if percent && s.Value.IsNegative() && !strings.Contains(strings.ToLower(caption), "margin") {
			t.falling = lists.AppendNew(t.falling, i)
		}
		s.change = s.change || percent && (t.percents || ofChanges().MatchString(caption+s.head) || slices.Contains(t.falling, i) && !ofShares().MatchString(caption))
		s.sign, s.signed = s.Value.Sign(), s.change || mixed
	}
}
