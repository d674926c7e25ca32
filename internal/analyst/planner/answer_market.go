package planner

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// writeMarket returns the tables of market data, valuation and outlook, and the sentences that sum them up.
func (r *request) writeMarket(d *draft, done work) (tables string, summary []string) {
	market, valuation, outlook := done.found(marketTask), done.found(valuationTask), done.found(outlookTask)
	tables = paragraphs(d.measureTable("Market data", market), d.measureTable("Valuation", valuation), d.measureTable("Outlook", outlook))
	if r.market.past != "" {
		d.notes = append(d.notes, fmt.Sprintf("Market value, multiples and holdings are at the latest price. I can't give them for %s.", escape(r.market.past)))
	}
	all := lists.Filter(slices.Concat(valuation, market, outlook), func(e runtime.Evidence) bool { return e.Kind != runtime.KindPassage })
	for _, name := range subjectsIn(all) {
		own := lists.Filter(all, func(e runtime.Evidence) bool { return e.Subject == name })
		if clauses := r.market.clauses(d, own); len(clauses) > 0 {
			summary = append(summary, fmt.Sprintf("%s: %s.", escape(name), strings.Join(clauses, "; ")))
		}
	}
	return tables, summary
}

// writeVoices quotes the news, and what the company's latest report says of its outlook.
func writeVoices(done work) string {
	passages := lists.Filter(done.found(marketTask, outlookTask), func(e runtime.Evidence) bool { return e.Kind == runtime.KindPassage })
	var headlines []string
	var reports []runtime.Evidence
	for _, e := range passages {
		if e.Measure == "news" {
			headlines = append(headlines, fmt.Sprintf("“%s”%s (%s, %s)", escape(e.Text), runtime.Mark(e.ID), escape(e.Source.Title), e.End))
		} else if !slices.Contains(subjectsIn(reports), e.Subject) {
			reports = append(reports, e)
		}
	}
	return paragraphs(titled("Headlines", bullets(headlines)), titled("From the filings", quotes(reports)))
}

func hasContent(e runtime.Evidence) bool { return !isGap(e) && e.Kind != runtime.KindPassage }

func subjectsIn(evidence []runtime.Evidence) []string {
	var names []string
	for _, e := range evidence {
		names = lists.AppendNew(names, e.Subject)
	}
	return names
}

// workings reports whether a piece only serves another of the same table: a bar of a return, or a part of a derived figure.
func workings(e runtime.Evidence, evidence []runtime.Evidence) bool {
	users := lists.Filter(evidence, func(other runtime.Evidence) bool { return slices.Contains(other.Inputs, e.ID) })
	return len(users) > 0 && (strings.HasSuffix(e.Measure, "close") || !slices.ContainsFunc(users, func(user runtime.Evidence) bool { return !fromFilings(user) }))
}

// fromFilings reports whether a piece is one of the metrics of a company's statements.
func fromFilings(e runtime.Evidence) bool {
	_, known := metrics.Lookup(e.Measure)
	return known && e.Period != ""
}

// measureTable has a row for each value. Subjects stand side by side.
func (d *draft) measureTable(title string, evidence []runtime.Evidence) string {
	d.gaps = append(d.gaps, lists.Filter(evidence, isGap)...)
	values := lists.Filter(evidence, func(e runtime.Evidence) bool { return hasContent(e) && !workings(e, evidence) })
	subjects := subjectsIn(values)
	var labels []string
	cells := map[[2]string]runtime.Evidence{}
	for _, e := range values {
		label := e.Label
		if !fromFilings(e) && e.Period != "" { // fiscal labels differ between companies, and the dates say it
			label += ", " + e.Period
		}
		label = escape(english.Capital(label))
		for cells[[2]string{e.Subject, label}].ID != "" {
			label += " " // a second trade, holder or dividend gets a row of its own
		}
		labels, cells[[2]string{e.Subject, label}] = lists.AppendNew(labels, label), e
	}
	header := []string{title}
	for _, name := range subjects {
		header = append(header, escape(name))
	}
	var rows [][]string
	for _, label := range labels {
		var whens []string
		for _, name := range subjects {
			if e, ok := cells[[2]string{name, label}]; ok {
				whens = lists.AppendNew(whens, dates(e))
			}
		}
		row := []string{strings.TrimSpace(label)}
		for _, name := range subjects {
			row = append(row, d.measureCell(cells[[2]string{name, label}], len(whens) > 1))
		}
		if row = append(row, ""); len(whens) == 1 {
			row[len(row)-1] = whens[0]
		}
		rows = append(rows, row)
	}
	return table(append(header, "Dates"), rows)
}

func (d *draft) measureCell(e runtime.Evidence, dated bool) string {
	if e.ID == "" {
		return ""
	}
	text := d.show(e)
	if hasValue(e) && e.Text != "" && e.Kind == runtime.KindFact && e.Source.Document == "" {
		text += " (" + escape(e.Text) + ")"
	}
	if dated && e.End != "" {
		text += " (" + dates(e) + ")"
	}
	return text
}

// lastOf returns a subject's last piece for a measure.
func lastOf(own []runtime.Evidence, measure string) (runtime.Evidence, bool) {
	for _, e := range slices.Backward(own) {
		if e.Measure == measure && measure != "" {
			return e, true
		}
	}
	return runtime.Evidence{}, false
}

// clauses give the measures that the question names, the price, and the longest return.
func (m *marketRequest) clauses(d *draft, own []runtime.Evidence) []string {
	var clauses []string
	values := lists.Filter(own, hasContent)
	for _, named := range m.lead {
		e, ok := lastOf(values, named.measure)
		if !ok {
			e, ok = lastOf(values, marketsOwn[named.measure])
		}
		switch _, explained := lastOf(own, named.measure); {
		case named.measure == "price":
		case ok:
			clauses = append(clauses, escape(e.Label)+" is "+d.cited(e))
		case !explained && named.words != "" && len(values) > 0 && values[0].Measure != "close":
			clauses = lists.AppendNew(clauses, fmt.Sprintf("the data has no figure for “%s”", escape(named.words)))
		}
	}
	if at := slices.IndexFunc(values, func(e runtime.Evidence) bool { return e.Measure == "close" }); at >= 0 && m.day {
		return append(clauses, fmt.Sprintf("the shares closed at %s on %s", d.show(values[at]), values[at].End))
	}
	if closed, ok := lastOf(values, "close"); ok && m.bygone {
		clauses = append(clauses, fmt.Sprintf("the last close held for that period was %s on %s", d.show(closed), closed.End))
	} else if price, ok := lastOf(values, "price"); ok && !m.bygone && !m.day {
		clauses = append(clauses, fmt.Sprintf("the share price was %s on %s", d.cited(price), price.End))
	}
	if change, ok := lastOf(values, "price_return"); ok {
		d.exactRates = true
		clauses = append(clauses, fmt.Sprintf("the price is %s from %s", d.moved(change), dates(change)))
	}
	if excess, ok := lastOf(values, "excess_return"); ok {
		clauses = append(clauses, escape(excess.Label)+" is "+d.cited(excess))
	}
	return clauses
}

// marketsOwn names the market service's version of a multiple, which stands in where no filing is held.
var marketsOwn = map[string]string{"pe_ratio": "pe_trailing"}
