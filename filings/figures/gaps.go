package figures

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/metrics"
)

// anchors are lines that every statement of a kind has, so they show whether the statement is held.
var anchors = map[filings.Statement][]string{
	filings.IncomeStatement: {"net_income", "revenue"},
	filings.BalanceSheet:    {"total_assets", "current_assets"},
	filings.CashFlow:        {"operating_cash_flow", "financing_cash_flow"},
}

var statementNames = map[filings.Statement]string{
	filings.IncomeStatement: "income statement", filings.BalanceSheet: "balance sheet", filings.CashFlow: "cash flow statement",
}

// gap explains why a line has no value for a span.
func (v view) gap(m *metrics.Metric, h *history, span fiscal.Span) *Figure {
	f := v.blank(m, span)
	what := fmt.Sprintf("%s for %s (%s)", f.Label, span.Label, dates(f.Period))
	held := func(at slot) bool {
		current, ok := h.current(at, v.reportCount)
		return ok && current.doubt == ""
	}
	switch steps := route(span, held); {
	case steps != nil && (!additive(m, h) || subtracts(steps) && !summable(m)):
		f.Reason = what + " is not reported, and figures that rest on a share count or a rate are never derived from other periods. " + v.neighbours(h, span)
		return f
	case steps != nil:
		var inputs []*Figure
		for _, step := range steps {
			current, _ := h.current(step.slot, v.reportCount)
			inputs = append(inputs, v.read(m, h, step.slot, current))
		}
		f.Reason = what + " is not reported, and the periods it would be derived from are not on one basis"
		if parting := mixed(inputs...); parting != nil {
			f.Reason += ": " + v.describe(parting)
		}
		f.Reason += "."
		return f
	}
	if neighbours := v.neighbours(h, span); neighbours != "" {
		f.Reason = what + " is not held. " + neighbours + v.otherDocuments(span)
		return f
	}
	if anchor := v.statementHeld(m.Statement, span); anchor != nil && m.Name != coverShares {
		v.explainAbsence(f, what, m, h, anchor)
		return f
	}
	if source, cause, ok := v.unread(m.Statement, span); ok && m.Name != coverShares {
		f.Source = source
		f.Reason = fmt.Sprintf("%s could not be read from the report: %s. See %s.", what, cause, source)
		return f
	}
	f.Reason = what + " is not held. " + v.holdings(h) + v.otherDocuments(span)
	return f
}

// explainAbsence gives the reason for a figure whose statement is held, as anchor shows, and has no such line.
func (v view) explainAbsence(f *Figure, what string, m *metrics.Metric, h *history, anchor *Figure) {
	leaves := anchor.leaves()
	if v.member != nil && slices.ContainsFunc(leaves, func(leaf *Figure) bool { return v.onlyCompanyFacts(leaf.reading) }) {
		f.Reason = what + " is not held: only company facts cover that period, " + needsReport + ". " + v.holdings(h)
		return
	}
	f.Source, f.absent = leaves[0].Source, !v.reportedBeside(h, anchor) && !v.justRetagged(h, anchor)
	why := "is not reported as a line of its own"
	if page, ok := v.deductedInNotes(m, anchor); ok {
		f.Source.Page, f.Source.Place, f.absent = page.Number, "", false
		why = "has no line on the " + statementNames[m.Statement] + ", but a note gives it"
	} else if v.member != nil && !leaves[0].reading.report.tagged {
		why = "is in no breakdown that could be read from the report, though " + SearchMayFind
	}
	f.Reason = fmt.Sprintf("%s %s. See %s.", what, why, f.Source)
}

const needsReport = "and they have no segments or products. Fetch or ingest the report itself"

// onlyCompanyFacts reports whether no report's own file gives a reading's period.
func (v view) onlyCompanyFacts(r *reading) bool {
	return !slices.ContainsFunc(r.history.versions[r.at], func(x version) bool { return x.report.order < v.reportCount && x.report.isHeld() })
}

func dates(p filings.Period) string {
	if p.Start == 0 {
		return "at " + p.End.String()
	}
	return p.Start.String() + " to " + p.End.String()
}

// statementHeld returns a line that shows a statement to be held for a span, or nil.
func (v view) statementHeld(statement filings.Statement, span fiscal.Span) *Figure {
	v.member = nil
	for _, name := range anchors[statement] {
		m := metric(name)
		h := v.history(line{metric: m})
		held := func(at slot) bool {
			_, ok := h.current(at, v.reportCount)
			return ok
		}
		steps := []step{{slot: slot{instant, span.Last}}}
		if statement != filings.BalanceSheet {
			steps = route(span, held)
		}
		if steps == nil || !held(steps[0].slot) {
			continue
		}
		f := v.blank(m, span)
		for _, step := range steps {
			current, _ := h.current(step.slot, v.reportCount)
			f.add(step.sign, v.read(m, h, step.slot, current))
		}
		return f
	}
	return nil
}

// reportedBeside reports whether a report that gives a statement has the line in another
// of its columns, so that its absence from this one is a hole rather than a line the company lacks.
func (v view) reportedBeside(h *history, statement *Figure) bool {
	for _, leaf := range statement.leaves() {
		own, _ := last(leaf.reading.history.versions[leaf.reading.at], func(x version) bool { return fiscal.Near(x.report.end, leaf.End) })
		for at := range h.versions {
			if other, ok := h.of(own.report, at); ok && !other.value.IsZero() && (at.first != instant || at.last != leaf.reading.at.last) {
				return true
			}
		}
	}
	return false
}

// justRetagged reports whether company facts gave a balance in both of the two
// quarters before. They leave out a company's own concepts, so it may only have been retagged.
func (v view) justRetagged(h *history, statement *Figure) bool {
	own := statement.leaves()[0].reading
	held := func(back int) bool {
		earlier, ok := h.current(slot{instant, own.at.last - back}, v.reportCount)
		return ok && !earlier.value.IsZero()
	}
	return !own.rows[0].onStatement() && held(1) && held(2)
}

// deductedInNotes finds the note of an untagged report that takes a kind of
// debt from the total ("Less: current portion"), which shows that the company has some.
func (v view) deductedInNotes(m *metrics.Metric, statement *Figure) (filings.Page, bool) {
	leaf := statement.leaves()[0]
	if !m.Sum || m.Above != "current_liabilities" || leaf.reading.report.tagged {
		return filings.Page{}, false
	}
	return pageWithRow(v.pages(leaf.Source.Document), "less", func(caption string) bool { return m.CaptionRank(strings.TrimPrefix(caption, "less ")) >= 0 })
}
