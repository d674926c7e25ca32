package planner

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// holdingColumns are the measures that have a column in the table of holdings.
var holdingColumns = []struct{ measure, heading string }{
	{"holding_quantity", "Held"}, {"average_cost", "Average cost"}, {"cost_basis", "Total cost"}, {"price", "Price"},
	{"holding_value", "Value"}, {"unrealized_gain", "Unrealized gain or loss"}, {"unrealized_gain_percent", "On cost"}, {"weight", "Weight"},
}

// writeHoldings returns the tables of holdings and trades, and the sentences that sum them up.
func (r *request) writeHoldings(d *draft, done work) (tables string, summary []string) {
	looked, valued := done.found(holdingTask), done.found(gainTask)
	d.gaps = append(d.gaps, lists.Filter(slices.Concat(valued, looked), func(e runtime.Evidence) bool {
		return isGap(e) && (e.Measure != "trade" || r.market.trades)
	})...)
	if len(valued) == 0 {
		valued = looked
	}
	header := []string{"Holdings"}
	for _, column := range holdingColumns {
		header = append(header, column.heading)
	}
	var rows [][]string
	holdings := byHolding(lists.Filter(valued, hasValue))
	if rank := r.market.ranking; rank.measure != "" {
		holdings, summary = rank.pick(d, holdings)
	}
	for _, own := range holdings {
		row := []string{escape(own[0].Subject)}
		for _, column := range holdingColumns {
			e, _ := lastOf(own, column.measure)
			row = append(row, d.measureCell(e, column.measure == "price"))
		}
		rows = append(rows, row)
		if len(r.subjects) > 0 && r.market.ranking.measure == "" {
			summary = append(summary, d.holdingInWords(own))
		}
	}
	for _, e := range valued {
		if strings.HasPrefix(e.Measure, "portfolio_") && hasValue(e) && r.market.ranking.measure == "" {
			summary = append(summary, fmt.Sprintf("The portfolio's %s: %s.", escape(e.Label), d.show(e)))
		}
	}
	trades := ""
	if r.market.trades {
		var latest []string
		trades, latest = d.tradeTable(looked)
		summary = append(latest, summary...)
	}
	return paragraphs(table(header, rows), trades), summary
}

// byHolding groups evidence by the holding whose quantity precedes it: two classes of one company are two holdings.
func byHolding(evidence []runtime.Evidence) [][]runtime.Evidence {
	var holdings [][]runtime.Evidence
	for _, e := range evidence {
		if last := len(holdings) - 1; e.Measure == "holding_quantity" {
			holdings = append(holdings, []runtime.Evidence{e})
		} else if last >= 0 && holdings[last][0].Subject == e.Subject {
			holdings[last] = append(holdings[last], e)
		}
	}
	return holdings
}

func (d *draft) holdingInWords(own []runtime.Evidence) string {
	text := escape(own[0].Subject) + ": you hold " + d.cited(own[0])
	if cost, ok := lastOf(own, "cost_basis"); ok {
		text += ", which cost " + d.cited(cost)
	}
	if value, ok := lastOf(own, "holding_value"); ok {
		text += "; the value is " + d.cited(value)
	}
	if gain, ok := lastOf(own, "unrealized_gain"); ok {
		text += "; the unrealized gain or loss is " + d.cited(gain)
	}
	if rate, ok := lastOf(own, "unrealized_gain_percent"); ok {
		text += ", or " + d.cited(rate) + " on cost"
	}
	if weight, ok := lastOf(own, "weight"); ok {
		text += "; its " + escape(weight.Label) + " is " + d.cited(weight)
	}
	return text + "."
}

// tradeTable lists the dated trades or, where an export has none, its lots, and says which was last.
func (d *draft) tradeTable(evidence []runtime.Evidence) (text string, latest []string) {
	var rows [][]string
	var told []string
	for i, e := range evidence {
		price := ""
		if i > 0 && evidence[i-1].Measure == "trade_price" {
			price = d.show(evidence[i-1])
		}
		switch {
		case e.Measure == "trade" && hasValue(e):
			verb, _, _ := strings.Cut(e.Text, " ")
			rows = append(rows, []string{escape(e.Subject), e.End, escape(verb), d.show(e), price})
			if !slices.Contains(told, e.Subject) {
				told = append(told, e.Subject)
				latest = append(latest, fmt.Sprintf("%s: the last trade was on %s, when you %s %s.", escape(e.Subject), e.End, escape(verb), strings.TrimSuffix(d.cited(e)+" at "+price, " at ")))
			}
		case e.Measure == "lot_quantity" && !slices.Contains(told, e.Subject):
			rows = append(rows, []string{escape(e.Subject), e.End, "open lot", d.show(e), ""})
		}
	}
	return table([]string{"Trades", "Date", "Side", "Quantity", "Price"}, rows), latest
}
