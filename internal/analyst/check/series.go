package check

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// partner returns the figure in the same sentence, of the same company and metric, that f is compared with.
// Opens is set where f comes first, as in "from f to partner".
func (f *figure) partner() (partner *figure, opens bool) {
	s := f.in
	alike := func(other *figure) bool {
		return other.value() != nil && other.value().inSeriesWith(f.value())
	}
	at := slices.Index(s.figures, f)
	if at+1 < len(s.figures) && f.contrasted && s.says(s.figures[at+1].first-1, s.figures[at+1].first, " to → ") && alike(s.figures[at+1]) {
		return s.figures[at+1], true
	}
	for _, other := range slices.Backward(s.figures[:at]) {
		if alike(other) {
			return other, false
		}
	}
	return nil, false
}

// reachedBy returns the change that a figure is the end of, as in "rose 13% to $96 billion", or nil.
func (f *figure) reachedBy() *figure {
	s := f.in
	if at := slices.Index(s.figures, f); at > 0 && f.other == nil && s.figures[at-1].moved != 0 && s.words(s.figures[at-1].at+1, f.first) == " to" {
		return s.figures[at-1]
	}
	return nil
}

// outOfOrder checks that the value which a sentence compares with is the earlier one: "up from", "a year earlier".
func (f *figure) outOfOrder() string {
	then := f.value()
	if change := f.reachedBy(); change != nil && change.value() != nil {
		if inputs := change.value().inputs; slices.ContainsFunc(inputs, then.same) && slices.ContainsFunc(inputs, func(later *piece) bool { return later.inSeriesWith(then) && later.end > then.end }) ||
			baseOf(change.value().metric) == then.metric && then.metric != "" && change.value().Subject == then.Subject && change.value().end > then.end {
			return fmt.Sprintf("%s is %s, which is before the change", then.ID, then.describe())
		}
	}
	partner, opens := f.partner()
	if partner == nil || then.worked() || then.end == 0 {
		return ""
	}
	now := partner.value()
	yearBefore := f.claims[period].reach == beside && slices.ContainsFunc(f.claims[period].named, func(m mention) bool {
		return len(m.periods) == 1 && m.periods[0].Latest() && m.periods[0].Span == query.Year && (m.periods[0].Back == 1 || f.contrasted && strings.HasPrefix(m.text, "last"))
	})
	const shortestYear, longestYear = 350, 380
	gap := now.end - then.end
	// It may be a year before another value than the nearest.
	yearBefore = yearBefore && !slices.ContainsFunc(f.in.block.statements, func(s *statement) bool {
		return slices.ContainsFunc(s.figures, func(other *figure) bool {
			return other.value() != nil && other.value().inSeriesWith(then) && then.lies(-12, other.value())
		})
	})
	if !then.live() && (yearBefore && (gap < shortestYear || gap > longestYear) || (f.from || opens) && !f.in.speaksOfRange() && gap <= 0 || f.contrasted && now == then && f.bound == 0) {
		return fmt.Sprintf("%s is %s, which is not the earlier period that the answer compares with", then.ID, then.describe())
	}
	return ""
}

// outOfDate takes a change for which no period is named to be the latest, and catches an earlier one.
func (j *judgement) outOfDate(f *figure) string {
	s, change := f.in, f.source
	c := f.claims[period]
	single := len(c.named) == 1 && (len(c.named[0].periods) == 0 || c.named[0].periods[0].ToYear == 0)
	named := c.reach == beside && len(c.named) > 1 || single && (c.reach == beside || c.reach == above || c.reach == sentence && len(s.all(period)) == 1)
	if change.metric == "" || !change.isChange() || named || f.contrasted || f.hasSibling(change) || s.says(0, len(s.tokens), otherTimes+"after when ") {
		return ""
	}
	for _, other := range j.figures {
		if level := other.source; level != nil && level.Subject == change.Subject && level.part == change.part && level.metric == baseOf(change.metric) &&
			level.end > change.end && level.months() == change.months() && (!s.cell || other.in.block == s.block) {
			return fmt.Sprintf("%s is %s, but the answer gives it as the change to %s", change.ID, change.describe(), level.Period)
		}
	}
	return ""
}

// repeated catches one value that a sentence or a table gives as two things.
func (j *judgement) repeated(f *figure) string {
	p, others := f.value(), f.neighbours()
	// Windows of any length end on the same price.
	if f.in.cell && p.topic() != "price" && p.Measure != "weight_base" {
		others = slices.Concat(others, lists.Filter(j.given[f.in.block.unit()], func(other *figure) bool { return !f.repeatsRow(other) }))
	}
	for _, other := range others {
		if other.Start < f.Start && len(other.meant) == 1 && len(f.meant) == 1 && p.same(other.value()) && p.value.Equal(other.value().value) &&
			other.bound == 0 && f.bound == 0 && other.amount.Digits == f.amount.Digits && !f.in.showsWorking() && f.setApart(other) {
			return fmt.Sprintf("%s is %s, and the answer gives it as two different things", p.ID, p.describe())
		}
	}
	return ""
}

// repeatsRow reports whether a cell is in another row than an earlier one, and is labelled as the same thing.
func (f *figure) repeatsRow(earlier *figure) bool {
	caption := func(f *figure) string { return f.in.block.statements[0].words(0, 99) }
	return f.in.block != earlier.in.block && (f.claims[metric].reach == beside && f.claims[metric].named != nil && f.in.column == earlier.in.column && earlier.claims[metric].named != nil || caption(f) == caption(earlier))
}

// miscited catches a figure that some other citation of its paragraph bears out, while its own is for a value that the answer never gives.
func (j *judgement) miscited(f *figure) string {
	ids, near := j.citationsOf(f)
	own := j.find(ids[:near])
	if len(own) == 0 || !f.source.valued() || slices.ContainsFunc(own, func(p *piece) bool { return !p.valued() || p.same(f.source) || slices.Contains(p.inputs, f.source) }) {
		return ""
	}
	for _, p := range own {
		if p.Unit == f.source.Unit && !slices.Contains(j.used, p) && j.misfit(f, p) == "" {
			return j.unmatched(f, []string{p.ID})
		}
	}
	return ""
}

// setApart reports whether two figures are in different cells, or the words between them compare or list them.
func (f *figure) setApart(earlier *figure) bool {
	if f.in != earlier.in {
		// A remark may repeat its row's figure.
		return len(f.in.tokens) <= 6 && len(earlier.in.tokens) <= 6
	}
	return f.other == earlier || f.speaksOfAnother() || f.contrasted || earlier.contrasted || f.in.says(earlier.at, f.at, " and to while whereas but than with versus vs against including plus ahead behind ")
}
