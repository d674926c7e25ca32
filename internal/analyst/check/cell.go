package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
)

// readCells makes a value of each number that has a row's caption and a column's date.
func (p *piece) readCells() {
	var table []*piece
	for i, n := range p.numbers {
		if n.years == nil || p.end == 0 || !n.tabular() {
			continue
		}
		cell := &piece{ID: p.ID, Subject: p.Subject, Aliases: p.Aliases, Source: p.Source, Label: n.caption(), Unit: cmp.Or(n.currency, "USD"), call: p.call, dates: n.datesOf(p, n.column), value: n.Value}
		if row, err := query.ParseMetric(cell.Label); err == nil && cell.Label != "" {
			cell.metric, cell.Measure = row, row
		}
		if n.Precision <= -2 {
			cell.Unit += "/share"
		} else if n.scales != nil {
			cell.value = n.Value.Shift(n.scales[0])
		}
		cell.Value, cell.End = cell.value.String(), cell.end.String()
		p.numbers[i].cell, table = cell, append(table, cell)
	}
	for _, cell := range table {
		cell.table = table
	}
}

// cellsFor returns the cells of a passage that a figure may be, or nil if it may be some other number there.
func (j *judgement) cellsFor(f *figure, p *piece) (cells []*piece) {
	for _, n := range numbersOf(p) {
		if j.equals(f, n) && j.otherCell(f, p, n) == "" {
			if n.cell == nil {
				return nil
			}
			cells = append(cells, n.cell)
		}
	}
	return cells
}

func (n number) caption() string {
	return strings.Trim(n.line[:max(strings.IndexAny(n.line, "|$0123456789("), 0)], " \t:")
}

// datesOf returns the dates of a column of the number's table, which is in a passage.
func (n number) datesOf(passage *piece, column int) dates {
	back := slices.Max(n.years) - n.years[column]
	d := dates{end: filings.DateOf(passage.end.Time().AddDate(-back, 0, 0)), label: passage.label}
	if d.label.Year != 0 {
		d.label.Year -= back
	}
	if n.heads != nil {
		if !fiscal.Near(d.end, n.heads[column].end) {
			d.label = query.Period{}
		}
		d.start, d.end = n.heads[column].start, n.heads[column].end
	} else if groups := len(n.lengths); groups > 1 && len(n.years)%groups == 0 {
		d.start = filings.DateOf(d.end.Time().AddDate(0, -n.lengths[column*groups/len(n.years)], 1))
	}
	return d
}

var (
	lengthForm = lazy.Regexp(`(?i)\b(three|six|nine|twelve) months ended`)
	// changesLast is a row of years that goes on to the changes between them.
	changesLast = lazy.Regexp(`(?i)(?:19|20)\d\d(?: *\|[^|\d]*(?:\$|change)[^|\d]*)+$`)
)

// lengthsIn returns the months in a line such as "Three months ended June 30 | Six months ended June 30".
func lengthsIn(line string) (months []int) {
	for _, m := range lengthForm().FindAllStringSubmatch(line, -1) {
		months = append(months, spelledNumber(m[1]))
	}
	return months
}

// datedHeads reads a row of so many cells such as "Six months ended December 31, 2024", or returns nil.
func datedHeads(line string, columns int) (heads []dates) {
	for cell := range strings.SplitSeq(line, "|") {
		if said, err := query.ParsePeriod(strings.TrimSpace(cell)); err == nil && said.End != 0 {
			head := dates{end: said.End}
			if said.Span != query.AnySpan {
				months := map[query.Span]int{query.Quarter: 3, query.Half: 6, query.YearToDate: 3 * said.Part}[said.Span]
				head.start = filings.DateOf(said.End.Time().AddDate(0, -cmp.Or(months, 12), 1))
			}
			heads = append(heads, head)
		}
	}
	if len(heads) != columns {
		return nil
	}
	return heads
}

// otherCell catches a number from another row or column of a passage's table, where those can be told.
func (j *judgement) otherCell(f *figure, p *piece, n number) string {
	if !n.tabular() {
		return ""
	}
	caption := n.caption()
	if row, err := query.ParseMetric(caption); err == nil && caption != "" && (kindOfMetric(row) == money || kindOfMetric(row) == perShare) && kindOf(f.amount.Unit) != proportion &&
		(f.claims[metric].reach == beside || f.claims[metric].reach == sentence && !f.departs(caption) || f.otherShares(row) != "") {
		unit := map[kind]string{money: "USD", perShare: "USD/share"}[kindOfMetric(row)]
		value := cmp.Or(n.cell, &piece{Measure: row, Unit: unit, metric: row})
		if claimed := cmp.Or(f.otherShares(row), j.otherMeasure(f, value)); claimed != "" {
			return fmt.Sprintf("in %s it stands in the row %q, but the answer gives it as %s", p.ID, caption, claimed)
		}
	}
	if n.years == nil || p.end == 0 || f.claims[period].reach == somewhere && len(j.firstMentions[period]) > 0 {
		return ""
	}
	under := func(column int) func(mention) fit {
		d := n.datesOf(p, column)
		return func(m mention) fit { return d.cover(m, true, false) }
	}
	own := strconv.Itoa(n.years[n.column])
	if head := n.datesOf(p, n.column); n.heads != nil || head.start != 0 {
		if own = head.end.String(); head.start != 0 {
			own = fmt.Sprintf("the %d months to %s", head.months(), own)
		}
	}
	claimed := f.claims[period].against(under(n.column))
	if claimed != "" && n.cell != nil && j.tooWeak(f, n.cell, period) {
		return ""
	}
	for column := range n.years {
		if claimed != "" && slices.ContainsFunc(f.claims[period].named, func(m mention) bool { return under(column)(m) == fits }) {
			return fmt.Sprintf("in %s it stands in the column for %s, but the answer gives it as %s", p.ID, own, claimed)
		}
	}
	return ""
}
