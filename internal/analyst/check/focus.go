package check

import (
	"iter"
	"slices"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A timeline is a value, and then the same measure's for other periods.
type timeline []*piece

// about points to those of a timeline that some mentions mean, or that are of the same time as some values.
func (series timeline) about(mentions []mention, values []*piece) clue {
	return func(p *piece) bool {
		return slices.ContainsFunc(mentions, func(m mention) bool { return p.isMeantBy(m, series) }) ||
			slices.ContainsFunc(values, func(other *piece) bool { return other.end != 0 && other.live() == p.live() && other.alongside(p) })
	}
}

// focus gives the periods that the answer is speaking of where a figure stands, nearest first.
func (j *judgement) focus(f *figure, series timeline) iter.Seq[clue] {
	return func(yield func(clue) bool) {
		s, p := f.in, series[0]
		// A return is of the window that it is measured from.
		if p.live() && p.start != 0 && (!yield(series.about(s.within(period, f.lead, f.trail+4), nil)) || !yield(series.about(s.all(period), nil))) {
			return
		}
		own, foreign := append(scope{s}, s.labels()...), j.foreignTo(f, p)
		mentions, values := f.timesBeside(p, foreign)
		dated := slices.ContainsFunc(mentions, func(m mention) bool {
			return m.dated() && (m.first > f.at || !otherTime().MatchString(s.words(f.span())))
		})
		// Words for a time that were not understood may have moved the answer on, or to a shorter period.
		anyLength := true
		reads := func(sc scope, points clue) bool {
			unread := sc.unread()
			anyLength = anyLength && !shorterTime().MatchString(unread)
			moved := otherTime().MatchString(unread) || sc[0] != s && len(sc.values()) == 0 && slices.ContainsFunc(sc.mentions(period), func(m mention) bool { return m.shift != 0 })
			return (!moved || sc[0] == s && dated) && yield(func(other *piece) bool { return points(other) && (anyLength || other.months() == p.months()) }) && !moved
		}
		if !reads(own, series.about(mentions, values)) {
			return
		}
		returns := j.mayReturnTo(f, series) && !thatTime().MatchString(own.unread())
		for _, sc := range j.context(s) {
			if values := sc.values(); values != nil && len(lists.Filter(values, foreign)) == len(values) {
				continue
			}
			points := series.goesOnFrom(sc)
			if !reads(sc, func(other *piece) bool { return points(other) || other == p && returns }) {
				return
			}
		}
	}
}

// foreignTo points to other companies' values once the answer has set the period of a figure's own, as they then say nothing of it.
func (j *judgement) foreignTo(f *figure, p *piece) func(*piece) bool {
	settled := slices.ContainsFunc(j.firstUses, func(other *figure) bool {
		return other.Start < f.Start && other.value() != nil && !other.contrasted && other.value().Subject == p.Subject && other.value().alongside(p)
	})
	return func(other *piece) bool { return settled && other.Subject != p.Subject }
}

// timesBeside returns the periods that a figure's sentence or row names, and the values that come before it there.
func (f *figure) timesBeside(p *piece, foreign func(*piece) bool) (mentions []mention, values []*piece) {
	s := f.in
	for _, other := range f.neighbours() {
		if other.Start < f.Start && other.value() != nil && !foreign(other.value()) && (!other.contrasted || f.bracketed() && other.trail >= f.first-1) {
			values = append(values, other.value())
		}
	}
	return lists.Filter(append(scope{s}, s.labels()...).mentions(period), func(m mention) bool {
		// What follows another value of the series is that one's, and a value since a month says more than the month.
		owner := s.ownerOf(m)
		taken := owner != nil && owner.value() != nil && owner.at > f.at && owner.value().inSeriesWith(p) && !owner.contrasted
		return !taken && (m.month == 0 || values == nil || m.first >= f.lead)
	}), values
}

// mayReturnTo reports whether a value is of the period that was asked about, or that its paragraph opened with, to which an answer may go back after a digression.
func (j *judgement) mayReturnTo(f *figure, series timeline) bool {
	p, asked, opening := series[0], j.question.all(period), j.given[f.in.block.unit()][0].value()
	return len(asked) == 1 && series.about(asked, nil)(p) || opening != nil && opening != p && !f.in.cell && series.about(nil, []*piece{opening})(p)
}

// goesOnFrom points to the period that some earlier statements leave the answer at: of two, the later.
func (series timeline) goesOnFrom(sc scope) clue {
	mentions, values := sc.mentions(period), sc.values()
	// "Its third quarter of 2022 ended in September" is not about every September.
	if slices.ContainsFunc(mentions, func(m mention) bool { return m.dated() && m.periods[0].Span != query.Year }) {
		mentions = lists.Filter(mentions, func(m mention) bool { return m.month == 0 })
	}
	near := series.about(mentions, values)
	// A quarter is of the only year that is named with it.
	if years := lists.Filter(mentions, mention.dated); len(years) == 1 && len(mentions) > 1 && values == nil && series[0].months() == 3 && years[0].periods[0].Span == query.Year {
		named := near
		near = func(p *piece) bool {
			return p.covers(years[0], true) == fits && (named(p) || slices.ContainsFunc(series, func(other *piece) bool { return named(other) && p.lies(-12, other) }))
		}
	}
	return func(p *piece) bool {
		return near(p) && !slices.ContainsFunc(series, func(other *piece) bool { return other.end > p.end && other.months() == p.months() && near(other) })
	}
}
