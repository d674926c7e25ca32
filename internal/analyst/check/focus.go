package check

import (
	"iter"
	"slices"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// focus gives the periods that the answer is speaking of where a figure stands, nearest first.
func (j *judgement) focus(f *figure, series []*piece) iter.Seq[clue] {
	about := func(mentions []mention, values []*piece) clue {
		return func(p *piece) bool {
			return slices.ContainsFunc(mentions, func(m mention) bool { return p.isMeantBy(m, series) }) ||
				slices.ContainsFunc(values, func(other *piece) bool { return other.end != 0 && other.live() == p.live() && other.alongside(p) })
		}
	}
	return func(yield func(clue) bool) {
		s := f.in
		own := append(scope{s}, s.labels()...)
		var mentions []mention
		var values []*piece
		for _, m := range own.mentions(period) {
			// What follows another value of the series is that one's.
			if owner := s.ownerOf(m); owner == nil || owner.value() == nil || owner.at <= f.at || !owner.value().inSeriesWith(series[0]) || owner.contrasted {
				mentions = append(mentions, m)
			}
		}
		// A return is of the window that it is measured from.
		if series[0].live() && series[0].start != 0 {
			if !yield(about(s.within(period, f.lead, f.trail+4), nil)) || !yield(about(s.all(period), nil)) {
				return
			}
		}
		// Once a company's period is set, another company's says nothing of it.
		settled := slices.ContainsFunc(j.firstUses, func(other *figure) bool {
			return other.Start < f.Start && other.value() != nil && !other.contrasted && other.value().Subject == series[0].Subject && other.value().alongside(series[0])
		})
		foreign := func(other *piece) bool { return settled && other.Subject != series[0].Subject }
		for _, other := range f.neighbours() {
			if other.Start < f.Start && other.value() != nil && !foreign(other.value()) && (!other.contrasted || f.bracketed() && other.trail >= f.first-1) {
				values = append(values, other.value())
			}
		}
		first, end := f.span()
		// Words for a time that were not understood may have moved the answer on, or to a shorter period.
		anyLength := true
		reads := func(sc scope, points clue) bool {
			unread := sc.unread()
			anyLength = anyLength && !shorterTime().MatchString(unread)
			moved := otherTime().MatchString(unread) || sc[0] != s && len(sc.values()) == 0 && slices.ContainsFunc(sc.mentions(period), func(m mention) bool { return m.shift != 0 })
			return (!moved || sc[0] == s && slices.ContainsFunc(mentions, func(m mention) bool {
				return m.dated() && (m.first > f.at || !otherTime().MatchString(s.words(first, end)))
			})) &&
				yield(func(p *piece) bool { return points(p) && (anyLength || p.months() == series[0].months()) }) && !moved
		}
		if values != nil {
			mentions = lists.Filter(mentions, func(m mention) bool {
				return m.month == 0 || m.first >= f.lead && !slices.ContainsFunc(s.figures, func(other *figure) bool { return m.first < other.at && other.at < f.at })
			})
		}
		if !reads(own, about(mentions, values)) {
			return
		}
		// After a digression, an answer may go back to the period that was asked about, or that its paragraph opened with.
		asked, opening := lists.Filter(j.question.all(period), func(mention) bool { return len(j.question.all(period)) == 1 }), j.given[s.block.unit()][0].value()
		returns := about(asked, nil)(series[0]) || opening != nil && opening != series[0] && !s.cell && about(nil, []*piece{opening})(series[0])
		returns = returns && !thatTime().MatchString(own.unread())
		for _, sc := range j.context(s) {
			mentions, values := sc.mentions(period), sc.values()
			if values != nil && len(lists.Filter(values, foreign)) == len(values) {
				continue
			}
			// "Its third quarter of 2022 ended in September" is not about every September.
			if slices.ContainsFunc(mentions, func(m mention) bool { return m.dated() && m.periods[0].Span != query.Year }) {
				mentions = lists.Filter(mentions, func(m mention) bool { return m.month == 0 })
			}
			near := about(mentions, values)
			// A quarter is of the only year that is named with it.
			if years := lists.Filter(mentions, mention.dated); len(years) == 1 && len(mentions) > 1 && values == nil && series[0].months() == 3 && years[0].periods[0].Span == query.Year {
				named := near
				near = func(p *piece) bool {
					return p.covers(years[0], true) == fits && (named(p) || slices.ContainsFunc(series, func(other *piece) bool { return named(other) && p.lies(-12, other) }))
				}
			}
			// Of two periods, the answer goes on with the later.
			points := func(p *piece) bool {
				return near(p) && !slices.ContainsFunc(series, func(other *piece) bool { return other.end > p.end && other.months() == p.months() && near(other) })
			}
			if !reads(sc, func(p *piece) bool {
				return points(p) || p == series[0] && returns
			}) {
				return
			}
		}
	}
}
