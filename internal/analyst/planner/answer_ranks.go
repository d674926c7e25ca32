package planner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// leaders names the largest line of each group of a breakdown, or the smallest if that was asked.
func (f *figureRequest) leaders(d *draft, s sheet) []string {
	var lines []string
	for i, one := range s {
		inGroup := func(other series) bool {
			return other.Company == one.Company && other.Group == one.Group && other.Metric == one.Metric
		}
		if f.breakdown == "" || slices.ContainsFunc(s[:i], inGroup) {
			continue
		}
		order := s.of(one.Company).inDateOrder()
		var cells []runtime.Evidence
		for _, member := range lists.Filter(s, inGroup) {
			cells = append(cells, member.cells[min(order[len(order)-1], len(member.cells)-1)])
		}
		if len(cells) > 1 && alike(cells) {
			word, leader := f.leader(withoutSubtotals(cells))
			lines = append(lines, fmt.Sprintf("%s, %s: the %s line shown by %s is %s, at %s.", escape(leader.Subject), leader.Period, word, escape(one.Group), escape(leader.Label), d.cited(leader)))
		}
	}
	return lines
}

// withoutSubtotals drops the leading lines that only add up others, as "Products" does.
func withoutSubtotals(cells []runtime.Evidence) []runtime.Evidence {
	// Among more lines, some would add up to another by chance.
	const mostLines = 12
	ranked := byValue(cells)
	for len(ranked) > 3 && len(ranked) <= mostLines && amount.Currency(ranked[0].Unit) != "" {
		sums := []decimal.Decimal{decimal.Zero}
		total, _ := valueOf(ranked[0])
		for _, e := range ranked[1:] {
			if value, _ := valueOf(e); value.IsPositive() && value.LessThan(total) {
				for _, sum := range sums {
					sums = append(sums, sum.Add(value))
				}
			}
		}
		if !slices.ContainsFunc(sums[1:], total.Equal) {
			break
		}
		ranked = ranked[1:]
	}
	return ranked
}

func (f *figureRequest) leader(cells []runtime.Evidence) (word string, leader runtime.Evidence) {
	ranked := byValue(cells)
	if f.lowest {
		return "lowest", ranked[len(ranked)-1]
	}
	return "highest", ranked[0]
}

// peaks names the period in which each metric was highest, or lowest, of those that are held.
func (f *figureRequest) peaks(d *draft, s sheet) []string {
	var lines []string
	for _, one := range s {
		if cells := lists.Filter(one.cells, hasValue); f.peak && slices.Contains(f.metrics, one.Metric) && len(cells) > 1 && alike(cells) && !rebased(cells) {
			word, leader := f.leader(cells)
			lines = append(lines, fmt.Sprintf("%s: of the periods shown, %s was %s in %s, at %s.", escape(leader.Subject), escape(prose(leader.Label)), word, leader.Period, d.cited(leader)))
		}
	}
	return lines
}

// rankings names the leader in each metric, where the companies' figures can be compared.
func (f *figureRequest) rankings(d *draft, s sheet) []string {
	var lines []string
	for _, name := range f.ranked() {
		var cells []runtime.Evidence
		for _, company := range s.companies() {
			if own := s.of(company); len(own.cells(company, name)) > 0 {
				order := own.inDateOrder()
				cells = append(cells, s.cell(company, name, order[len(order)-1]))
			}
		}
		// Amounts per share or counts of shares say nothing of which company is ahead.
		if cells = lists.Filter(cells, hasValue); len(cells) < 2 || !alike(cells) || strings.Contains(cells[0].Unit, "share") {
			continue
		}
		if f.outOfStep(cells) {
			d.notes = lists.AppendNew(d.notes, "The latest periods held for these companies don't overlap, so I don't set them against each other. Name a period to compare them.")
			continue
		}
		ranked, word := byValue(cells), "highest"
		if f.lowest {
			slices.Reverse(ranked)
			word = "lowest"
		}
		var places []string
		for _, e := range ranked {
			places = append(places, escape(e.Subject)+" "+d.cited(e))
		}
		lines = append(lines, fmt.Sprintf("%s, %s first: %s.", escape(english.Capital(cells[0].Label)), word, strings.Join(places, "; ")))
	}
	return lines
}

// outOfStep reports whether "latest" has come to mean periods that have next to nothing in common.
func (f *figureRequest) outOfStep(cells []runtime.Evidence) bool {
	const instant, slack = 365, 14 // days
	cells = inDateOrder(cells)
	apart := length(runtime.Evidence{Start: cells[0].End, End: cells[len(cells)-1].End})
	return !f.paired && f.periods[len(f.periods)-1].Latest() && apart > cmp.Or(length(cells[0]), instant)-slack
}

// ranked returns what the companies are ranked by: growth, where that was asked for.
func (f *figureRequest) ranked() []string {
	if moved := lists.Filter(f.metrics, f.isMovement); f.compound == 0 && len(moved) > 0 {
		return moved
	} else if f.compound == 0 {
		return f.metrics
	}
	var names []string
	for _, name := range f.metrics {
		names = append(names, metrics.CAGR(name, f.compound))
	}
	return names
}
