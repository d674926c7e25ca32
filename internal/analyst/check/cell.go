package check

import (
	"cmp"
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
		if n.when.heads {
			n.head = ""
		}
		_, words := l.wordsOf(n)
		cell.series = strings.Join(words, " ")
		if n.tabular && !n.change {
			cell.metric = n.metric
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
	case w.months != 0 && own.Year != 0:
		w.back = own.Year - w.Year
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
