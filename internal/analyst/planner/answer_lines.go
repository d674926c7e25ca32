package planner

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/financials"
)

// withoutGuesses settles, for each company, which of the lines looked up are the ones meant.
func (f *figureRequest) withoutGuesses(s sheet) sheet {
	return lists.Filter(s, func(one series) bool {
		name := strings.TrimSuffix(one.Metric, " growth")
		if !f.optional(one.Metric) {
			name = one.Metric
		}
		return !slices.ContainsFunc(f.lines, func(l line) bool {
			found := slices.ContainsFunc(s.cells(one.Company, l.name), hasValue)
			return l.replaces != nil && (found && slices.Contains(l.replaces, name) || !found && l.name == name)
		})
	})
}

// unfound returns the lines asked for that have no value in any period.
func (f *figureRequest) unfound(s sheet) sheet {
	return lists.Filter(s, func(one series) bool { return !f.optional(one.Metric) && !slices.ContainsFunc(one.cells, hasValue) })
}

func (f *figureRequest) line(name string) line {
	if at := slices.IndexFunc(f.lines, func(l line) bool { return l.name == name }); at >= 0 {
		return f.lines[at]
	}
	return line{}
}

func (f *figureRequest) lineNames() (names []string) {
	for _, l := range f.lines {
		names = lists.AppendNew(names, l.name)
	}
	return names
}

// settledNames returns the lines that the question turned out to mean.
func (f *figureRequest) settledNames(s sheet) []string {
	return lists.Filter(f.lineNames(), func(name string) bool {
		return slices.ContainsFunc(s, func(one series) bool { return one.Metric == name })
	})
}

// likeCalls list what a company does break a metric down into, where a part was not found by its name.
func (r *request) likeCalls(done work) []call {
	f := &r.figures
	asked, _ := r.sheets(done)
	var wanted [][2]string
	for _, one := range f.unfound(asked) {
		if l := f.line(one.Metric); l.part != "" {
			wanted = lists.AppendNew(wanted, [2]string{one.Company, l.metric})
		}
	}
	var calls []call
	for _, w := range wanted {
		calls = append(calls, newCall(financials.BreakdownTool, financials.BreakdownInput{Company: w[0], Metric: w[1], When: f.when(f.partPeriods())}))
	}
	return calls
}

// namesakes returns the reported lines whose names hold every word of one that was not found.
func (r *request) namesakes(done work, missing series) sheet {
	l := r.figures.line(missing.Metric)
	telling := lists.Filter(strings.Fields(spaced(l.part)), func(word string) bool { return word != "segment" && word != "division" })
	var reported sheet
	for cell, e := range askedFor(done.found(likeTask)) {
		reported = reported.with(cell, e, true)
	}
	if r.figures.mayLookBack() {
		reported = r.figures.latestWithParts(reported)
	}
	return lists.Filter(reported, func(one series) bool {
		lacks := func(word string) bool {
			return !strings.Contains(spaced(one.cells[0].Label), " "+strings.TrimSuffix(word, "s"))
		}
		return one.Company == missing.Company && one.Metric == l.metric && one.Group != wholeCompany &&
			slices.ContainsFunc(one.cells, hasValue) && len(telling) > 0 && !slices.ContainsFunc(telling, lacks)
	})
}

// wholeCompany is the group of a breakdown's total.
const wholeCompany = "whole company"

// writeUnfound accounts for the lines that were not found. Those with a like name are shown under their own.
func (r *request) writeUnfound(d *draft, done work, unfound sheet) string {
	var parts []string
	for _, one := range unfound {
		if like := r.namesakes(done, one); len(like) > 0 {
			d.noteLookback(like)
			parts = append(parts, fmt.Sprintf("%s reports no line called just “%s”. What follows has that in its name, and may cover more or less than you mean.",
				escape(one.cells[0].Subject), escape(r.figures.line(one.Metric).part)), d.lineTables(like))
		} else if one.Metric != strings.ToLower(one.Metric) || r.figures.line(one.Metric).isWhole() {
			// For a name, the gap's reason says what the company does disclose.
			d.gaps = append(d.gaps, one.cells...)
		}
	}
	return paragraphs(parts...)
}

// noteWholes says which figures, shown beside a part's, are the whole company's.
func (f *figureRequest) noteWholes(d *draft, s sheet) {
	for _, one := range s {
		if f.line(one.Metric).isWhole() && f.portionOf == "" {
			d.notes = lists.AppendNew(d.notes, escape(english.Capital(one.cells[0].Label))+" is the whole company's.")
		}
	}
}

// portions returns each part's share of the whole, in each period.
func (f *figureRequest) portions(s sheet) []finding {
	var findings []finding
	for _, one := range lists.Filter(s, func(one series) bool { return f.portionOf != "" && f.line(one.Metric).part != "" }) {
		for n, part := range one.cells {
			whole := s.cell(one.Company, f.portionOf, n)
			if total, _ := valueOf(whole); alike([]runtime.Evidence{part, whole}) && total.IsPositive() {
				lead := fmt.Sprintf("%s, %s: %s as a share of the total", part.Subject, part.Period, part.Label)
				findings = append(findings, finding{lead: lead + " was", calculations: calculations(part.ID+" / "+whole.ID+" * 100", lead)})
			}
		}
	}
	return findings
}
