package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// A ranking asks for the first holdings by a measure: "my biggest holding", "my three worst performers".
type ranking struct {
	measure string
	// loss is set where the question takes it that there is one.
	lowest, loss bool
	count        int
}

var (
	superlative = words(`(?:(\d\d?|` + smallNumbers + `) )?(biggest|largest|top|best|highest|most|smallest|worst|lowest|least|bottom)(?: (\d\d?|` + smallNumbers + `))?`)
	byGain      = words(`gains?|gainers?|gained|winners?|profits?|profitable|made`)
	byLoss      = words(`loss|losses|losers?|lost|losing|down`)
	byReturn    = words(`perform(?:ers?|ing|ed|ance)|returns?|percent|percentage|%|done|doing`)
	byCost      = words(`costs?|paid|invested`)
	several     = words(`holdings|positions|stocks|investments|winners|losers|gainers|performers|gains|losses`)
	justOne     = words(`(?:which|what) (?:one )?of|is`)
)

// severalHoldings is how many "my biggest holdings" are.
const severalHoldings = 5

func readRanking(w *wording) ranking {
	_, groups := w.match(superlative)
	if groups == nil || w.has(dealings) {
		return ranking{}
	}
	w.take(superlative)
	word, loss := groups[2], w.has(byLoss)
	r := ranking{measure: "holding_value", loss: loss, count: cmp.Or(count(groups[1]+groups[3]), 1)}
	r.lowest = slices.Contains([]string{"smallest", "worst", "lowest", "least", "bottom"}, word) != (loss && word != "worst")
	if groups[1]+groups[3] == "" && w.has(several) && !w.has(justOne) {
		r.count = severalHoldings
	}
	switch {
	case w.has(byReturn), !loss && !w.has(byGain) && (word == "best" || word == "worst"):
		r.measure = "unrealized_gain_percent"
	case loss || w.has(byGain):
		r.measure = "unrealized_gain"
	case w.has(byCost):
		r.measure = "cost_basis"
	}
	for _, measure := range []rule{byGain, byLoss, byReturn, byCost} {
		w.take(measure)
	}
	return r
}

func (r ranking) describe() string {
	what, order := "holding", "highest"
	if r.count > 1 {
		what += "s"
	}
	if r.lowest {
		order = "lowest"
	}
	return fmt.Sprintf("%s with the %s %s", what, order, r.words())
}

func (r ranking) words() string {
	return map[string]string{"holding_value": "value", "cost_basis": "cost", "unrealized_gain": "unrealized gain", "unrealized_gain_percent": "unrealized gain on cost"}[r.measure]
}

// pick returns the first holdings, and a sentence on them. Each currency is ranked by itself.
func (r ranking) pick(d *draft, holdings [][]runtime.Evidence) (picked [][]runtime.Evidence, summary []string) {
	var units []string
	var measures []runtime.Evidence
	holdingOf := map[string][]runtime.Evidence{}
	for _, own := range holdings {
		if e, ok := lastOf(own, r.measure); ok {
			units, measures, holdingOf[e.ID] = lists.AppendNew(units, e.Unit), append(measures, e), own
		} else {
			d.notes = append(d.notes, fmt.Sprintf("%s is left out, as its %s is not known.", escape(own[0].Subject), r.words()))
		}
	}
	for _, unit := range units {
		ranked := byValue(lists.Filter(measures, func(e runtime.Evidence) bool { return e.Unit == unit }))
		if r.lowest {
			slices.Reverse(ranked)
		}
		var places []string
		for _, e := range ranked[:min(len(ranked), r.count)] {
			picked, places = append(picked, holdingOf[e.ID]), append(places, escape(e.Subject)+" "+d.cited(e))
		}
		if value, _ := valueOf(ranked[0]); r.loss && r.lowest && !value.IsNegative() {
			summary = lists.AppendNew(summary, "No holding ranked here shows a loss.")
		}
		lead := "Your " + r.describe()
		if len(units) > 1 {
			lead += " in " + amount.Currency(unit)
		}
		summary = append(summary, lead+": "+strings.Join(places, "; ")+".")
	}
	return picked, summary
}
