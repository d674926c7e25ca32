package planner

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"

	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/financials"
)

// A series is one metric of one company, over the periods in the order asked.
type series struct {
	financials.Asked
	cells []runtime.Evidence
	// earlier is set where the cells are for a year before the latest, which lacks them.
	earlier bool
}

// A sheet is the figures that were asked for, without the inputs that they rest on.
type sheet []series

// sheets returns the figures for the periods asked about and, apart, those that a
// formula needs for the year before. A later attempt replaces an earlier.
func (r *request) sheets(done work) (asked, earlier sheet) {
	var evidence []runtime.Evidence
	for _, attempt := range []task{lookbackTask, retryTask, figuresTask} {
		if evidence = done.found(attempt); len(evidence) > 0 {
			break
		}
	}
	for cell, e := range askedFor(evidence) {
		if slices.Contains(r.figures.unbroken, cell.Metric) {
			cell.Group = wholeCompany
		}
		if !r.isEarlierCall(evidence, e) {
			asked = asked.with(cell, e, r.figures.byLine())
		} else {
			earlier = earlier.with(cell, e, false)
		}
	}
	if r.figures.mayLookBack() {
		asked = r.figures.latestWithParts(asked)
	}
	return r.figures.withoutGuesses(asked), earlier
}

// askedFor yields the pieces that answer a call itself, each with what was asked.
func askedFor(evidence []runtime.Evidence) iter.Seq2[financials.Asked, runtime.Evidence] {
	return func(yield func(financials.Asked, runtime.Evidence) bool) {
		for _, e := range evidence {
			var cell financials.Asked
			if json.Unmarshal(e.Detail, &cell) == nil && cell.Company != "" && !yield(cell, e) {
				return
			}
		}
	}
}

// isEarlierCall reports whether a piece comes from the call for the year before.
func (r *request) isEarlierCall(evidence []runtime.Evidence, e runtime.Evidence) bool {
	return len(r.figures.earlierInputs()) > 0 && (runtime.CallOf(e.ID)-runtime.CallOf(evidence[0].ID))%2 == 1
}

func (s sheet) with(asked financials.Asked, e runtime.Evidence, byLine bool) sheet {
	asked.Period = ""
	// A statement's lines are all asked for alike: the next one starts where a period comes round again.
	if last := len(s) - 1; last >= 0 && s[last].Asked == asked && !(byLine && slices.ContainsFunc(s[last].cells, func(cell runtime.Evidence) bool {
		return cell.Period == e.Period && bytes.Equal(cell.Detail, e.Detail)
	})) {
		s[last].cells = append(s[last].cells, e)
		return s
	}
	return append(s, series{Asked: asked, cells: []runtime.Evidence{e}})
}

// companies returns the companies as they were asked for, in order.
func (s sheet) companies() []string {
	var companies []string
	for _, one := range s {
		companies = lists.AppendNew(companies, one.Company)
	}
	return companies
}

func (s sheet) of(company string) sheet {
	return lists.Filter(s, func(one series) bool { return one.Company == company })
}

// cells returns a company's figures for a metric, or none.
func (s sheet) cells(company, metric string) []runtime.Evidence {
	for _, one := range s {
		if one.Company == company && one.Metric == metric {
			return one.cells
		}
	}
	return nil
}

// cell returns a company's figure for a metric in the nth period, or the zero value.
func (s sheet) cell(company, metric string, n int) runtime.Evidence {
	if cells := s.cells(company, metric); n < len(cells) {
		return cells[n]
	}
	return runtime.Evidence{}
}

func (s sheet) all() []runtime.Evidence {
	var all []runtime.Evidence
	for _, one := range s {
		all = append(all, one.cells...)
	}
	return all
}

func isGap(e runtime.Evidence) bool { return e.Kind == runtime.KindGap }

func isFound(e runtime.Evidence) bool { return !isGap(e) }

// searchNeedless reports whether the search was a fallback, and every company's figures were found.
func (r *request) searchNeedless(done work) bool {
	asked, _ := r.sheets(done)
	if r.figures.caption != "" {
		return r.search.fallback && len(asked) > 0 && !slices.ContainsFunc(r.figures.unfound(asked), func(one series) bool { return len(r.namesakes(done, one)) == 0 })
	}
	return r.search.fallback && len(asked) > 0 && !slices.ContainsFunc(asked.companies(), func(company string) bool {
		return !slices.ContainsFunc(asked.of(company)[0].cells, hasValue)
	})
}

// lacksFigures reports whether a figure that the question names came back missing.
func (r *request) lacksFigures(done work) bool {
	asked, _ := r.sheets(done)
	return slices.ContainsFunc(asked, func(one series) bool {
		// A name may be missing because only company facts are held, which have no segments.
		named := slices.Contains(r.figures.metrics, one.Metric) || r.figures.line(one.Metric).part != "" || r.figures.breakdown != "" && one.Group == ""
		if r.figures.assumed {
			return named && !slices.ContainsFunc(one.cells, hasValue)
		}
		return named && slices.ContainsFunc(one.cells, isGap)
	})
}
