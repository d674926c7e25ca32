package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// otherRow catches a number from the row of one known metric that is given as another.
func (j *judgement) otherRow(f *figure, p *piece, n number) string {
	row, caption := n.metric, strings.TrimSpace(n.name)
	if title, _, _ := strings.Cut(n.heading, "\n"); row == "" && strings.HasSuffix(title, ":") && f.isTied(metric) && !n.change && len(strings.Fields(caption)) <= 3 {
		// A region's row is of what it stands under.
		if row, caption = metricIn(title), title; row != "revenue" {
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
	said = lists.Filter(said, mention.dated)
	if said == nil || slices.ContainsFunc(said, func(m mention) bool {
		year := p.end.Time().Year()
		return max(m.periods[0].End-p.end, p.end-m.periods[0].End) < 80 || p.cover(m, true, false) != conflicts ||
			m.periods[0].End == 0 && (m.periods[0].Year == p.label.Year || m.periods[0].Year < year-2 || m.periods[0].Year == year && m.periods[0].Basis != query.Fiscal) ||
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
