package planner

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/english"
)

// reading says how the question was understood.
func (r *request) reading(done work) string {
	var names, parts []string
	for _, s := range r.subjects {
		names = append(names, s.name())
	}
	found := r.searchNeedless(done)
	asked, _ := r.sheets(done)
	if f := r.figures; f.wanted() || found || slices.ContainsFunc(asked, func(one series) bool {
		return f.line(one.Metric).part != "" && slices.ContainsFunc(one.cells, hasValue)
	}) {
		if f.caption != "" && f.portionOf == "" {
			f.caption = list(f.settledNames(asked))
		}
		parts = append(parts, f.describe())
	}
	if rank := r.market.ranking; rank.measure != "" {
		parts = append(parts, "your "+rank.describe())
	} else if r.market.holdings {
		parts = append(parts, "your holdings, with their gain or loss")
	}
	if len(r.market.topics) > 0 {
		parts = append(parts, r.market.describe())
	}
	if r.market.valuation {
		parts = append(parts, "valuation at the latest price")
	}
	if r.market.advice {
		parts = append(parts, "outlook")
	}
	if r.search.wanted && !found && !r.search.onTheOffChance {
		parts = append(parts, "what the filings say")
	}
	lead := "I read the question as: "
	if r.inherited {
		lead = "Following on from before, I read the question as: "
	}
	return lead + sentence(escape(strings.TrimPrefix(list(names)+"; "+strings.Join(parts, "; "), "; ")))
}

func (f *figureRequest) describe() string {
	var what []string
	var beside []string
	for _, name := range f.metrics {
		if m, ok := metrics.Lookup(name); ok && slices.Contains(f.unbroken, name) {
			beside = append(beside, m.Prose())
		} else if f.isMovement(name) && !strings.HasSuffix(name, metrics.Growth("")) && len(f.metrics) == 2 {
			what = append(what, "its change")
		} else if ok {
			what = append(what, m.Prose())
		}
	}
	for _, stated := range f.formulas {
		what = append(what, stated.label)
	}
	text := cmp.Or(f.caption, list(what))
	switch {
	case f.statement != "":
		text = map[filings.Statement]string{filings.IncomeStatement: "income statement", filings.BalanceSheet: "balance sheet", filings.CashFlow: "cash flow statement"}[f.statement]
	case f.breakdown == allAxes:
		text = cmp.Or(text, "revenue") + " by segment, product and geography"
	case f.breakdown != "":
		text = cmp.Or(text, "revenue") + " by " + f.breakdown
	case f.compound > 0:
		text += " and its compound annual growth"
	}
	text = list(append([]string{text}, beside...))
	var periods []string
	for _, p := range f.periods {
		switch singles := p.Expand(); {
		case p.Count > 1 && !p.Latest():
			periods = append(periods, singles[0].String()+" to "+singles[len(singles)-1].String())
		case p == query.Period{Span: query.Quarter}.YearBefore():
			periods = append(periods, "the same quarter a year before")
		case p.Latest() && p.Back > 0 && p.Count < 2 && p.Part == 0 && (p.Span == query.Year || p.Span == query.Quarter):
			periods = append(periods, english.Count(p.Back, map[query.Span]string{query.Year: "year", query.Quarter: "quarter"}[p.Span])+" before the latest")
		default:
			periods = append(periods, p.String())
		}
	}
	if text += ", " + list(periods); f.asOf != 0 {
		text += ", as filed by " + f.asOf.String()
	}
	return text
}

func (f *figureRequest) describeWork() string {
	var what []string
	for i, wanted := range []bool{len(f.formulas) > 0, f.change, f.average, f.sum, f.difference, f.multiple != noMultiple, f.compoundToDate, f.portionOf != ""} {
		if wanted {
			what = append(what, [...]string{"the stated formula", "the change", "the average", "the sum", "the difference", "the multiple", "the compound annual growth", "the share"}[i])
		}
	}
	return list(what)
}

func (m *marketRequest) describe() string {
	text := "share " + list(m.topics)
	if !slices.Contains(m.topics, "price") {
		text = list(m.topics)
	}
	if m.period != "" {
		text += " (" + m.period + ")"
	}
	if m.benchmark != "" {
		text += " against " + m.benchmark
	}
	return text
}
