package planner

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/figures"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/calc"
)

// A finding is a sentence's worth of calculations.
type finding struct {
	// lead is the sentence up to its number.
	lead string
	// moves is set for a change, which reads "up" or "down".
	moves        bool
	calculations []calc.Calculation
}

// calculations names one expression over evidence ids. The label is unique within a question, and finds the result again.
func calculations(expression, label string) []calc.Calculation {
	return []calc.Calculation{{Expression: expression, Label: label}}
}

func (r *request) calculateCalls(done work) []call {
	const perCall = 20
	var all []calc.Calculation
	for _, f := range r.findings(done) {
		all = append(all, f.calculations...)
	}
	var calls []call
	for some := range slices.Chunk(all, perCall) {
		calls = append(calls, newCall(calc.CalculateName, calc.CalculateInput{Calculations: some}))
	}
	return calls
}

// findings returns what is to be worked out from the figures. Anything that lacks an input is left out.
func (r *request) findings(done work) []finding {
	f := &r.figures
	asked, earlier := r.sheets(done)
	findings := append(f.portions(asked), f.multiples(asked)...)
	for _, company := range asked.companies() {
		for _, stated := range f.formulas {
			findings = append(findings, statedFindings(stated, company, asked, earlier)...)
		}
		for _, name := range f.subjectsOfWork() {
			cells := asked.cells(company, name)
			if f.assumed || f.change {
				cells = lists.Filter(cells, hasValue)
			}
			if len(cells) > 1 && alike(cells) && !rebased(cells) {
				findings = append(findings, f.overTime(inDateOrder(cells))...)
			}
		}
	}
	for _, name := range f.metrics {
		var cells []runtime.Evidence
		for _, company := range asked.companies() {
			cells = append(cells, asked.cells(company, name)...)
		}
		if len(cells) > 1 && len(cells) == len(asked.companies()) && alike(cells) && !f.outOfStep(cells) {
			findings = append(findings, f.acrossCompanies(cells)...)
		}
	}
	return findings
}

// subjectsOfWork returns the metrics whose change, average or sum is wanted.
func (f *figureRequest) subjectsOfWork() []string {
	if f.caption != "" {
		return f.lineNames()
	}
	if f.breakdown != "" {
		return nil
	}
	return lists.Filter(f.metrics, func(name string) bool { return !f.isMovement(name) })
}

func statedFindings(stated formula, company string, asked, earlier sheet) []finding {
	var findings []finding
	for n, first := range asked.of(company)[0].cells {
		expression := stated.expression(func(metric string, before bool) string {
			from := asked
			if before {
				from = earlier
			}
			if cell := from.cell(company, metric, n); hasValue(cell) {
				return cell.ID
			}
			return ""
		})
		if lead := fmt.Sprintf("%s, %s: %s", first.Subject, first.Period, stated.label); expression != "" {
			findings = append(findings, finding{lead: lead + " comes to", calculations: calculations(expression, lead)})
		}
	}
	return findings
}

// alike reports whether figures are all there, in one unit and over about one length of time.
func alike(cells []runtime.Evidence) bool {
	const slack = 35 // days: a quarter may have from twelve to seventeen weeks
	return !slices.ContainsFunc(cells, func(e runtime.Evidence) bool {
		apart := length(e) - length(cells[0])
		return !hasValue(e) || e.Unit != cells[0].Unit || max(apart, -apart) > slack
	})
}

// rebased reports whether a series changes its basis on the way, as at a split or a recast of segments.
func rebased(cells []runtime.Evidence) bool {
	return slices.ContainsFunc(cells, func(e runtime.Evidence) bool {
		return slices.ContainsFunc(e.Notes, func(note string) bool { return strings.Contains(note, figures.BasisDiffers) })
	})
}

// length returns the days that a figure covers, or 0 for an instant.
func length(e runtime.Evidence) int {
	start, err := filings.ParseDate(e.Start)
	end, _ := filings.ParseDate(e.End)
	if err != nil {
		return 0
	}
	return int(end - start)
}

func inDateOrder(cells []runtime.Evidence) []runtime.Evidence {
	return slices.SortedStableFunc(slices.Values(cells), func(a, b runtime.Evidence) int { return strings.Compare(a.End, b.End) })
}

func (f *figureRequest) overTime(cells []runtime.Evidence) []finding {
	first, last := cells[0], cells[len(cells)-1]
	what := fmt.Sprintf("%s, %s to %s: ", last.Subject, first.Period, last.Period)
	findings := f.totals(what, cells)
	if lead := what + "the compound annual growth of " + prose(last.Label); f.compoundToDate {
		findings = append(findings, finding{lead: lead + " was", calculations: calculations(fmt.Sprintf("cagr(%s, %s)", last.ID, first.ID), lead)})
	}
	if f.change && first.End != last.End {
		what += prose(last.Label)
		change := finding{lead: what + " was", moves: true, calculations: calculations(last.ID+" - "+first.ID, what+", change")}
		before, _ := valueOf(first)
		after, _ := valueOf(last)
		// A rate of change means nothing across zero, or for what is already a rate.
		if before.IsPositive() && !after.IsNegative() && (amount.Currency(last.Unit) != "" || last.Unit == "shares") {
			change.calculations = append(calculations(fmt.Sprintf("growth(%s, %s)", last.ID, first.ID), what+", growth"), change.calculations...)
		}
		findings = append(findings, change)
	}
	return findings
}

func (f *figureRequest) acrossCompanies(cells []runtime.Evidence) []finding {
	var names []string
	for _, e := range cells {
		names = append(names, e.Subject)
	}
	findings := f.totals(list(names)+": ", cells)
	if f.difference {
		ranked := byValue(cells)
		lead := fmt.Sprintf("%s is above %s in %s by", ranked[0].Subject, ranked[1].Subject, prose(cells[0].Label))
		findings = append(findings, finding{lead: lead, calculations: calculations(ranked[0].ID+" - "+ranked[1].ID, "Difference in "+prose(cells[0].Label))})
	}
	return findings
}

// totals returns the average and the sum, where they were asked for. Only amounts add up.
func (f *figureRequest) totals(what string, cells []runtime.Evidence) []finding {
	var ids []string
	for _, e := range cells {
		ids = append(ids, e.ID)
	}
	var findings []finding
	add := func(function, word string) {
		lead := what + word + " " + prose(cells[0].Label)
		findings = append(findings, finding{lead: lead + " was", calculations: calculations(function+"("+strings.Join(ids, ", ")+")", lead)})
	}
	if f.average {
		add("avg", "average")
	}
	if f.sum && amount.Currency(cells[0].Unit) != "" && (cells[0].Start != "" || cells[0].Subject != cells[1].Subject) {
		add("sum", "combined")
	}
	return findings
}

// byValue returns figures with the largest first.
func byValue(cells []runtime.Evidence) []runtime.Evidence {
	return slices.SortedStableFunc(slices.Values(cells), func(a, b runtime.Evidence) int {
		left, _ := valueOf(a)
		right, _ := valueOf(b)
		return right.Cmp(left)
	})
}
