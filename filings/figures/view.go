package figures

import (
	"fmt"
	"slices"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/metrics"
)

// A view reads a book as it stood after some number of reports, for the whole company or one member.
type view struct {
	*Book
	reportCount int
	member      *member
}

func (b *Book) view(of *member) view { return view{b, len(b.reports), of} }

// before returns the view as it stood before a restatement.
func (v view) before(r *restatement) view {
	v.reportCount = r.to.report.order
	return v
}

// blank returns a figure with no value yet.
func (v view) blank(m *metrics.Metric, span fiscal.Span) *Figure {
	f := &Figure{Company: v.Company, Metric: m.Name, Label: m.Label, PeriodLabel: span.Label, Period: span.Period}
	if m.Instant() {
		f.Start = 0
	}
	if v.member != nil {
		f.Metric, f.Label = v.member.name+" "+m.Name, v.member.name+" "+m.Prose()
	}
	return f
}

// figure returns a metric as reported or, where the company does not report it, as its formula gives it.
func (v view) figure(m *metrics.Metric, span fiscal.Span) *Figure {
	var first *Figure
	if len(m.Concepts) > 0 || len(m.Captions) > 0 {
		if first = v.reported(m, span); !first.Missing() {
			return v.preferStatement(m, first, span)
		}
	}
	for _, formula := range []string{m.Formula, m.Fallback} {
		if formula == "" || first != nil && first.reading != nil {
			continue // a reported line that is in doubt is not replaced
		}
		f := v.onOneBasis(m, formula, span)
		if !f.Missing() {
			return f
		}
		// The formula's reason names the missing input, which says more unless the line is usually reported.
		if formula == m.Formula && (first == nil || first.absent || len(v.history(line{m, v.member}).versions) == 0) {
			first = f
		}
	}
	return first
}

// preferStatement replaces a line found only in the notes by its formula over the statement's own rows.
func (v view) preferStatement(m *metrics.Metric, reported *Figure, span fiscal.Span) *Figure {
	onStatement := func(leaf *Figure) bool { return leaf.reading.rows[0].onStatement() }
	if m.Formula == "" || v.member != nil || slices.ContainsFunc(reported.leaves(), onStatement) {
		return reported
	}
	f := v.onOneBasis(m, m.Formula, span)
	if f.Missing() || f.Value.Equal(reported.Value) || slices.ContainsFunc(f.leaves(), func(leaf *Figure) bool {
		return !onStatement(leaf) || leaf.reading.report != reported.leaves()[0].reading.report
	}) {
		return reported
	}
	return f
}

// onOneBasis evaluates a formula. If that would mix figures from before and
// after a restatement, it goes back to the figures as they stood before it.
func (v view) onOneBasis(m *metrics.Metric, formula string, span fiscal.Span) *Figure {
	f := v.evaluate(m, formula, span)
	parting := mixed(f)
	if f.Missing() || parting == nil {
		return f
	}
	if earlier := v.before(parting).onOneBasis(m, formula, span); !earlier.Missing() && mixed(earlier) == nil {
		earlier.note("Worked out on the earlier basis, which covers every period needed: " + v.describe(parting) + ".")
		return earlier
	}
	// A slight restatement of the whole company's figures barely moves a rate over several years.
	const slight = 0.02
	if v.member == nil && parting.size() < slight {
		f.note("The inputs are not all on one basis: " + v.describe(parting) + ".")
		return f
	}
	gap := v.blank(m, span)
	gap.Reason = "The periods it needs are not held on one basis: " + v.describe(parting) + "."
	return gap
}

// reported returns a line as a report gives it, or from the reported periods that add up to the span.
func (v view) reported(m *metrics.Metric, span fiscal.Span) *Figure {
	h := v.history(line{m, v.member})
	for _, at := range []slot{{span.First, span.Last}, {instant, span.Last}} {
		if current, ok := h.current(at, v.reportCount); ok {
			f := v.read(m, h, at, current)
			f.PeriodLabel = span.Label
			return f
		}
	}
	for basis := len(h.breaks); basis >= 0 && additive(m, h); basis-- {
		steps := route(span, func(at slot) bool {
			_, ok := h.onBasis(at, basis, v.reportCount)
			return ok
		})
		if steps == nil {
			continue
		}
		f := v.blank(m, span)
		for _, step := range steps {
			version, _ := h.onBasis(step.slot, basis, v.reportCount)
			f.add(step.sign, v.read(m, h, step.slot, version))
			f.note(f.Inputs[len(f.Inputs)-1].Notes...)
		}
		if subtracts(steps) && !summable(m) {
			break
		}
		if !plausible(m, f) {
			continue
		}
		if !summable(m) {
			f.note("The sum of its quarters, each on its own share count.")
		}
		return f
	}
	return v.gap(m, h, span)
}

// plausible reports whether periods were put together from like rows, to a result that the line can have.
func plausible(m *metrics.Metric, f *Figure) bool {
	neverNegative := m.Sign == metrics.Magnitude || len(m.Parts) > 0
	unlike := m.Plus != "" && slices.ContainsFunc(f.Inputs, func(input *Figure) bool { return input.Derived() != f.Inputs[0].Derived() })
	return !unlike && (!neverNegative || !f.Value.IsNegative())
}

// summable reports whether a metric of one period can be taken from that of a longer one.
func summable(m *metrics.Metric) bool {
	return m.Unit != metrics.PerShare || m.Name == "dividends_per_share"
}

// additive reports whether a line's periods add up, as money does and an average of shares does not.
func additive(m *metrics.Metric, h *history) bool {
	for _, versions := range h.versions {
		unit := versions[0].rows[0].Unit
		return m.Unit == metrics.PerShare || amount.Currency(unit) == unit
	}
	return false
}

// read makes the figure for a version of a line.
func (v view) read(m *metrics.Metric, h *history, at slot, chosen version) *Figure {
	span := v.spanOf(at)
	f := v.blank(m, span)
	f.reading = &reading{h, at, chosen}
	if chosen.doubt != "" {
		f.Source = v.sourceOf(chosen.rows[0].entry)
		f.Reason = fmt.Sprintf("%s cannot be read with certainty: %s. See %s.", f.Label, chosen.doubt, f.Source)
		return f
	}
	cited := h.citable(at, chosen, v.reportCount)
	for _, row := range cited.rows {
		part := v.blank(m, span)
		part.Value, part.Unit, part.Source, part.Row, part.reading = row.value, row.Unit, v.sourceOf(row.entry), row.rowName(), f.reading
		if row.Concept != "" || at.first == instant {
			part.Period = row.Period // an untagged column gives only its last day
		}
		if len(row.Dimensions) > 0 && v.member == nil {
			part.Row = memberName(row.Dimensions[0].Member)
		}
		if len(cited.rows) == 1 {
			f = part
			break
		}
		part.Label += ": " + part.Row
		if row.taken {
			f.add(-1, part)
		} else {
			f.add(1, part)
		}
		f.Period = part.Period
	}
	f.note(v.otherVersions(f, h, at, chosen))
	return f
}

// otherVersions says what a figure was before it was restated, or what it became.
func (v view) otherVersions(f *Figure, h *history, at slot, chosen version) string {
	differs := func(other version) bool {
		return other.doubt == "" && other.report.periodic() && !other.value.Equal(chosen.value) && !roundsTo(chosen.value, other.value) && !roundsTo(other.value, chosen.value)
	}
	if latest, _ := h.current(at, len(v.reports)); differs(latest) {
		return fmt.Sprintf("%s, as first reported: later %s.", f.Label, v.describe(&restatement{at: at, from: chosen, to: latest}))
	}
	first := slices.IndexFunc(h.versions[at], func(other version) bool { return other.report.order < chosen.report.order && differs(other) })
	if first < 0 {
		return ""
	}
	change := restatement{at: at, from: h.versions[at][first]}
	change.to = h.versions[at][first+slices.IndexFunc(h.versions[at][first:], func(other version) bool { return other.value.Equal(chosen.value) })]
	return fmt.Sprintf("%s, as restated: %s.", f.Label, v.describe(&change))
}
