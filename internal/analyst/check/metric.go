package check

import (
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
)

// looseWords are those that people use for any of several metrics, with what those have in their names.
var looseWords = map[string]string{
	"cash": "cash", "debt": "debt borrowings", "eps": "eps", "earnings per share": "eps", "equity": "equity", "dividends": "dividend payout", "dividend": "dividend payout",
	"earnings": "net_income eps", "profit": "net_income operating_income gross_profit pretax", "profits": "net_income operating_income gross_profit pretax",
	"depreciation": "depreciation", "profit margin": "net_margin", "borrowings": "debt borrowings",
}

// measures reports whether evidence is of the metric mentioned.
func (j *judgement) measures(p *piece, m mention) fit {
	if m.names[0] == "*" {
		return marketFit(p, m)
	}
	said := m.names[0]
	if said == "gross_margin" && kindOf(p.Unit) == money {
		said = "gross_profit" // as many statements print it
	}
	if strings.HasPrefix(strings.ToLower(p.Label), strings.ToLower(m.text)+" not ") {
		return fits // "finance leases not within debt"
	}
	if p.worked() && len(keyWords(m.text)) > 1 && words(keyWords(m.text)).within(keyWords(p.Label)) {
		return fits
	}
	if said == "pretax_income" && p.live() {
		return moot // a holding is sold "before tax"
	}
	if said == "net_income" && strings.Contains(p.Measure, "_gain") {
		return fits // a holding's profit
	}
	names := j.metricsOf(p)
	if defined, ok := metrics.Lookup(said); ok && p.worked() && len(p.inputs) == 2 && (defined.Formula == p.inputs[0].metric+" - "+p.inputs[1].metric || p.isShare() && defined.Formula == p.inputs[0].metric+" / "+p.inputs[1].metric) {
		return fits
	}
	for _, name := range names {
		growthSaid := baseOf(said) != said && kindOfMetric(name) == proportion && !p.isChange()
		if (baseOf(name) == baseOf(said) || strings.HasPrefix(name, said+"_avg_") || strings.HasPrefix(name, said+"_including")) && !growthSaid ||
			said == "ppe" && name == "capex" || said == "shares_outstanding" && kindOfMetric(name) == things || containsAny(name, strings.Fields(looseWords[strings.ToLower(m.text)])) {
			return fits
		}
	}
	if p.isChange() && kindOf(p.Unit) == proportion && strings.HasPrefix(p.metric, metrics.ShareOf(said, "")) {
		return fits // the change in a share is named by the share's numerator
	}
	// "R&D was 12% of revenue" and "net income, a 35% margin" name a ratio by its parts.
	if kindOf(p.Unit) != kindOfMetric(said) && (!p.isChange() || p.metric == "") {
		if _, _, compares := p.pair(); compares {
			return conflicts
		}
		if ratio, ok := metrics.Lookup(p.metric); ok && kindOfMetric(said) == money && said != "revenue" {
			if numerator, isShare := strings.CutSuffix(ratio.Formula, " / revenue"); isShare {
				return fitIf(numerator == said || containsAny(numerator, strings.Fields(looseWords[strings.ToLower(m.text)])))
			}
		}
		return moot
	}
	return conflicts
}

func marketFit(p *piece, m mention) fit {
	switch generic := strings.ToLower(m.text); {
	case containsAny(p.Measure, m.names[1:]) || p.metric == "" && strings.Contains(strings.ToLower(p.Label), m.names[1]):
		return fits
	case p.worked() || p.Measure == "quoted_figure" || p.Measure == "assumption":
		return moot
	case strings.HasPrefix(generic, "margin"):
		if kindOf(p.Unit) != proportion || strings.Contains(p.metric, "_revenue") {
			return moot
		}
	case p.Unit == amount.Ratio && (m.names[1] == "market_cap" || m.names[1] == "enterprise_value"):
		return moot // "its market value is 9 times sales" names a multiple by its parts
	case strings.HasSuffix(generic, "price") && kindOf(p.Unit) != perShare:
		return moot
	}
	return conflicts
}

// metricsOf returns the metrics that evidence may be said to be.
func (j *judgement) metricsOf(p *piece) []string {
	if p.metric != "" {
		return []string{p.metric}
	}
	var names []string
	for _, t := range j.scan(p.Label) {
		if t.Kind == query.MetricTerm {
			names = append(names, t.Metric)
		}
	}
	if p.worked() {
		for _, input := range traced(p.inputs...) {
			if !input.worked() {
				names = append(names, j.metricsOf(input)...)
			}
		}
	}
	return names
}
