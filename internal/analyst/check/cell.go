package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
)

// readCells makes a value of each number whose period the passage gives.
func (l *ledger) readCells(p *piece) {
	var table []*piece
	for i, n := range p.numbers {
		d, ok := n.when.in(p)
		if !ok {
			continue
		}
		cell := &piece{ID: p.ID, Subject: p.Subject, Aliases: p.Aliases, Source: p.Source, Label: strings.Join(strings.Fields(n.name), " "), Unit: cmp.Or(n.currency, "USD"), call: p.call, dates: d, value: n.Value}
		_, words := l.wordsOf(n)
		cell.series = strings.Join(words, " ")
		if n.tabular && !n.change {
			cell.metric = n.metric()
		}
		switch n.kind() {
		case perShare:
			cell.Unit += "/share"
		case money:
			if n.scales != nil && n.Scale == 0 {
				cell.value = n.Value.Shift(n.scales[0])
			}
		default:
			cell.Unit, cell.metric = n.Unit, ""
		}
		if cell.Measure = cell.metric; n.change {
			cell.Label, cell.series = cell.Label+" change", cell.series+" change"
		}
		cell.Value, cell.End = cell.value.String(), cell.end.String()
		p.numbers[i].cell, table = cell, append(table, cell)
	}
	for _, cell := range table {
		cell.table = table
	}
}

// metric returns the one that a row's caption names, or "".
func (n number) metric() string {
	name, _ := query.ParseMetric(strings.Trim(n.name, " \t:")) // most captions name none
	return name
}

// cellsFor returns the cells of a passage that a figure may be, or nil if it may be some other number there.
func (j *judgement) cellsFor(f *figure, p *piece) (cells []*piece) {
	for _, n := range j.numbersOf(p) {
		if j.equals(f, n) && j.otherNumber(f, p, n) == "" {
			if n.cell == nil {
				return nil
			}
			cells = append(cells, n.cell)
		}
	}
	return cells
}

// in returns the dates of a period that a passage names, by counting from the passage's own.
func (w when) in(passage *piece) (d dates, ok bool) {
	if !w.known || passage.end == 0 {
		return d, false
	}
	own := passage.label
	months := cmp.Or(w.months, map[query.Span]int{query.Quarter: 3, query.Half: 6, query.YearToDate: 3 * w.Part}[w.Span])
	d.label = own
	switch {
	case w.End != 0:
		d.end, w.back = w.End, (int(passage.end-w.End)+183)/365
		if !fiscal.Near(d.end, filings.DateOf(passage.end.Time().AddDate(-w.back, 0, 0))) {
			d.label = query.Period{}
		}
	case w.Year == 0:
		d.end = filings.DateOf(passage.end.Time().AddDate(-w.back, 0, 0))
	case own.Year == 0 || w.Basis != query.Fiscal && own.Year != passage.end.Time().Year():
		return d, false // the company's years and the calendar's differ, and it does not say which
	default:
		quarters := 4*(w.Year-own.Year) + lastQuarter(w.Period) - lastQuarter(own)
		d.end, d.label = filings.DateOf((passage.end-15).Time().AddDate(0, 3*quarters, 0))+15, w.Period
		if d.label.Basis = query.Fiscal; w.Span == query.AnySpan {
			d.label.Span = query.Year
		}
	}
	if d.label.Year != 0 {
		d.label.Year -= w.back
	}
	if months != 0 {
		d.start = filings.DateOf(d.end.Time().AddDate(0, -months, 1))
	}
	return d, true
}

// otherRow catches a number from the row of one known metric that is given as another.
func (j *judgement) otherRow(f *figure, p *piece, n number) string {
	row, caption := n.metric(), strings.TrimSpace(n.name)
	if !n.tabular || kindOfMetric(row) != money && kindOfMetric(row) != perShare || kindOf(f.amount.Unit) == proportion ||
		f.claims[metric].reach != beside && (f.claims[metric].reach != sentence || f.departs(caption)) && f.otherShares(row) == "" {
		return ""
	}
	value := &piece{Subject: p.Subject, Label: caption, Measure: row, Unit: map[kind]string{money: "USD", perShare: "USD/share"}[kindOfMetric(row)], metric: row}
	if n.cell != nil && n.cell.metric != "" {
		value = n.cell
	}
	if claimed := cmp.Or(f.otherShares(row), j.otherMeasure(f, value)); claimed != "" && !j.tooWeak(f, value, metric) {
		return fmt.Sprintf("in %s it stands in the row %q, but the answer gives it as %s", p.ID, caption, claimed)
	}
	return ""
}

// otherColumn catches a number of one period that is given for another, which the passage has too.
func (j *judgement) otherColumn(f *figure, p *piece, n number) string {
	c := f.claims[period]
	if n.cell == nil || c.reach == somewhere && len(j.firstMentions[period]) > 0 || c.reach != beside && f.in.says(f.lead, f.trail+2, otherTimes) {
		return ""
	}
	under := func(cell *piece) func(mention) fit {
		return func(m mention) fit { return cell.cover(m, cell.months() == 0 || j.speaksOfPartOfYear(f), n.change) }
	}
	claimed := c.against(under(n.cell))
	if claimed == "" || j.tooWeak(f, n.cell, period) || !slices.ContainsFunc(n.cell.table, func(other *piece) bool {
		return other.inSeriesWith(n.cell) && other.Unit == n.cell.Unit && slices.ContainsFunc(c.named, func(m mention) bool { return under(other)(m) == fits })
	}) {
		return ""
	}
	own := n.cell.End
	if months := n.cell.months(); months != 0 {
		own = fmt.Sprintf("the %d months to %s", months, own)
	}
	return fmt.Sprintf("in %s it stands in the column for %s, but the answer gives it as %s", p.ID, own, claimed)
}
