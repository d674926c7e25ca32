package planner

import (
	"fmt"
	"slices"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// Company facts have no segments, so the latest year held may lack what an earlier
// report gives. Where no period was named, the latest year that has the parts answers.

// lookbackYears is how many years are tried, the latest included.
const lookbackYears = 3

// mayLookBack reports whether parts are wanted, and the year is ours to choose.
func (f *figureRequest) mayLookBack() bool {
	return f.assumed && len(f.singles()) == 1 && f.periods[0].Span == query.Year && (f.breakdown != "" || f.namesParts())
}

func (f *figureRequest) namesParts() bool {
	return slices.ContainsFunc(f.lines, func(l line) bool { return l.part != "" })
}

// partPeriods returns the periods in which to look for parts that were not found at first.
func (f *figureRequest) partPeriods() []query.Period {
	periods := slices.Clone(f.periods)
	if f.mayLookBack() {
		periods[0].Count = lookbackYears
	}
	return periods
}

func (r *request) lookbackCalls(done work) []call {
	if !r.lacksFigures(done) {
		return nil
	}
	return r.figures.calls(r.keys(), r.figures.partPeriods())
}

// latestWithParts keeps, for each company, the last period in which any part has a value.
func (f *figureRequest) latestWithParts(s sheet) (kept sheet) {
	for _, company := range s.companies() {
		own := s.of(company)
		hasPart := func(n int) bool {
			return slices.ContainsFunc(own, func(one series) bool {
				return one.Group != wholeCompany && !f.line(one.Metric).isWhole() && n < len(one.cells) && hasValue(one.cells[n])
			})
		}
		last := len(own[0].cells) - 1
		n := last
		for n >= 0 && !hasPart(n) {
			n--
		}
		if n < 0 {
			n = last
		}
		for _, one := range own {
			// A line that the company has since dropped is no gap.
			if n < len(one.cells) && (hasValue(one.cells[n]) || one.Group == "" || one.Group == wholeCompany) {
				one.cells, one.earlier = one.cells[n:n+1], n < last
				kept = append(kept, one)
			}
		}
	}
	return kept
}

// noteLookback says whose figures are for a year before the latest.
func (d *draft) noteLookback(s sheet) {
	for _, one := range lists.Filter(s, func(one series) bool { return one.earlier }) {
		d.notes = lists.AppendNew(d.notes, fmt.Sprintf("Later results of %s are held, but %s is the latest year with this detail.", escape(one.cells[0].Subject), one.cells[0].Period))
	}
}
