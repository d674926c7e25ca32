package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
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
	name, _ := query.ParseMetric(strings.Trim(strings.ReplaceAll(n.name, "(loss)", ""), " \t:")) // most captions name none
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

// otherRow catches a number from the row of one known metric that is given as another.
func (j *judgement) otherRow(f *figure, p *piece, n number) string {
	row, caption := n.metric(), strings.TrimSpace(n.name)
	if title, _, _ := strings.Cut(n.heading, "\n"); row == "" && strings.HasSuffix(title, ":") && f.isTied(metric) && !n.change && len(strings.Fields(caption)) <= 3 {
		// A region's row is of what it stands under.
		if row, caption = (number{name: title}).metric(), title; row != "revenue" {
			return ""
		}
	}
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

// otherReport catches a number in one report's prose, with no date of its own, that is given for another period.
func (j *judgement) otherReport(f *figure, p *piece, n number) string {
	s, c := f.in, f.claims[period]
	if n.cell != nil || n.tabular || p.Kind != runtime.KindPassage || p.end == 0 || looksAway().MatchString(n.rest) || !n.change && yearAgo().MatchString(n.rest) ||
		j.speaksOfForecast(s) || s.says(0, len(s.tokens), otherTimes) || f.contrasted {
		return ""
	}
	said := slices.Concat(c.named, c.tolerated, s.all(period))
	if !slices.ContainsFunc(said, mention.dated) && len(j.firstMentions[period]) <= len(s.all(period)) {
		said = j.question.all(period)
	}
	said = filter(said, mention.dated)
	if said == nil || slices.ContainsFunc(said, func(m mention) bool {
		year := p.end.Time().Year()
		return max(m.periods[0].End-p.end, p.end-m.periods[0].End) < 80 || p.cover(m, true, false) != conflicts ||
			m.periods[0].End == 0 && (m.periods[0].Year == p.label.Year || m.periods[0].Year == year && m.periods[0].Basis != query.Fiscal) ||
			m.periods[0].End != 0 && m.periods[0].End < p.end && p.end-m.periods[0].End < 360 && m.periods[0].Span != query.Year
	}) {
		return ""
	}
	return fmt.Sprintf("%s is from the report for %s (to %s), but the answer gives it as %s", p.ID, p.Period, p.End, said[0].text)
}

var looksAway = lazy.Regexp(`(?i)expect|will|plan|outlook|guidance|anticipat|estimat|intend|due|expir|matur|payable|subsequent|announc|\b(?:19|20)\d\d\b`)

// otherColumn catches a number of one period that is given for another.
func (j *judgement) otherColumn(f *figure, p *piece, n number) string {
	s, c := f.in, f.claims[period]
	if n.cell == nil || c.reach == somewhere && len(j.firstMentions[period]) > 0 || c.reach != beside && f.in.says(f.lead, f.trail+2, otherTimes) {
		return ""
	}
	under := func(cell *piece) func(mention) fit {
		return func(m mention) fit { return cell.cover(m, cell.months() == 0 || j.speaksOfPartOfYear(f), n.change) }
	}
	claimed := c.against(under(n.cell))
	// Where a column's dates are only worked out from its year, another column must bear the answer out.
	sure := c.reach == beside && (n.tabular || (n.when.End != 0 || f.isTied(period) && n.when.Span != query.Quarter) && n.cell.end <= p.end) && (!n.tabular || n.when.months+int(n.when.End) != 0) && !s.says(f.lead, f.trail+3, beginnings) && !slices.ContainsFunc(c.named, func(m mention) bool { return !m.dated() })
	if claimed == "" || j.tooWeak(f, n.cell, period) || !sure && !slices.ContainsFunc(n.cell.table, func(other *piece) bool {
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
