package check

import (
	"iter"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// periodClues say when a figure is of, where its own words give no date.
func (j *judgement) periodClues(f *figure, p *piece, rivals []*piece) iter.Seq[clue] {
	series := append([]*piece{p}, rivals...)
	return func(yield func(clue) bool) {
		s, c := f.in, f.claims[period]
		if c.reach == beside && slices.ContainsFunc(c.named, func(m mention) bool { return m.dated() && p.covers(m, true) == fits }) {
			return
		}
		if points, shifted := j.shiftClue(f, series); shifted {
			if points != nil {
				yield(points)
			}
			return
		}
		if !yield(f.ownTime(series)) || j.speaksOfTrailing(f) && p.label.Span == query.TTM {
			return
		}
		if first, end := f.span(); s.says(first, end, " now currently ") && !f.contrasted && c.reach > sentence && !p.live() && !yield(func(p *piece) bool { return p.isLatest(series) }) {
			return
		}
		if s.says(f.lead, f.trail+2, otherTimes+"when after itself once started began opened ") && !p.isChange() || s.says(f.lead, f.at, " when after itself following previously earlier ") {
			return
		}
		if working := f.working(); !working(p) && !yield(working) {
			return
		}
		var rest iter.Seq[clue]
		switch other := f.counterpart(); {
		case other != nil && other.value().inSeriesWith(p):
			rest = slices.Values(j.comparisonClues(f, other, series))
		case other != nil && !yield(other.value().alongside), other == nil && f.contrasted:
			return
		default:
			rest = j.focus(f, series)
		}
		rest(yield)
	}
}

// shiftClue reports whether a figure is so long before or after some other time, and points to that period if the other is known.
func (j *judgement) shiftClue(f *figure, series []*piece) (points clue, shifted bool) {
	s, c, p := f.in, f.claims[period], series[0]
	switch months := f.shift(); {
	case months < 0 && p.live():
		return func(p *piece) bool { return p.isMeantBy(mention{shift: months}, series) }, true
	case months > 0 || months < 0 && (!p.isChange() || len(s.all(period)) == 1 && s.all(period)[0].first <= 1):
		if anchor := j.anchor(f, series); anchor != nil {
			points = func(p *piece) bool { return p.lies(months, anchor) }
		}
		return points, true
	}
	// "The next year it bought a rival for $5 and spent $3" has no dated value to go on from.
	return nil, c.reach == sentence && slices.ContainsFunc(c.named, func(m mention) bool { return m.shift > 0 }) && (s.figures[0].source == nil || !s.figures[0].source.valued())
}

// ownTime points to the period that a figure's own words single out. "The year ended December 31" is none of several such years.
func (f *figure) ownTime(series []*piece) clue {
	_, end := f.span()
	own := lists.Filter(f.in.within(period, f.at, end), func(m mention) bool { return !m.aside && m.dated() })
	if c := f.claims[period]; c.reach == beside {
		own = append(own, lists.Filter(c.named, mention.pointsToOne)...)
	}
	return func(p *piece) bool {
		return slices.ContainsFunc(own, func(m mention) bool {
			return p.isMeantBy(m, series) && (m.month == 0 || p.live() || slices.ContainsFunc(series, func(other *piece) bool { return !other.isMeantBy(m, series) }))
		})
	}
}

// comparisonClues say that a comparison with no date is with the year or the quarter before, and at any rate with a period as long.
func (j *judgement) comparisonClues(f, other *figure, series []*piece) []clue {
	s, now := f.in, other.value()
	asLong := func(p *piece) bool { return p.months() == now.months() }
	longer := otherTime().MatchString(scope{s}.unread()) || slices.ContainsFunc(slices.Concat(s.all(period), j.question.all(period)), func(m mention) bool {
		return m.months > 0 || len(m.periods) > 0 && m.periods[0].Count > 1 || series[0].isMeantBy(m, series)
	})
	if !f.from || longer || other.at > f.at && len(s.all(period)) == 0 {
		return []clue{asLong}
	}
	return []clue{func(p *piece) bool {
		return p.lies(-12, now) || p.lies(-now.months(), now) || p.end < now.end && p.months() == 0
	}, asLong}
}

// betterDated returns the rival of another period that the words point to, or nil.
func (j *judgement) betterDated(f *figure, p *piece, rivals []*piece) *piece {
	lasting := func(months int) []*piece {
		return lists.Filter(rivals, func(rival *piece) bool { return rival.months() == months })
	}
	switch own := f.in.words(f.span()); {
	case p.months() > 3 && !p.live() && thatQuarter().MatchString(own) && j.firstFree(f, lasting(3)) != nil:
		return j.firstFree(f, lasting(3))
	case p.months() == 12 && wholeYear().MatchString(own):
		rivals = lasting(12)
	}
	return j.pointedTo(f, p, rivals, j.periodClues(f, p, rivals))
}

// speaksOfTrailing reports whether a figure's sentence, labels or context have a word for the last twelve months.
func (j *judgement) speaksOfTrailing(f *figure) bool {
	return slices.ContainsFunc(slices.Concat(append(j.context(f.in), append(f.in.labels(), f.in))...), func(s *statement) bool {
		return slices.ContainsFunc(s.tokens, func(t token) bool { return vocabulary(" trailing rolling ").has(t.Word) })
	})
}

// anchor returns the value of a series that "a year earlier" counts from, or nil.
func (j *judgement) anchor(f *figure, series []*piece) *piece {
	if other := f.counterpart(); other != nil && other.value().inSeriesWith(series[0]) && (!other.contrasted || other.from) {
		return other.value()
	}
	for _, other := range f.neighbours() {
		if other != f && other.value() != nil && other.shift() == 0 && !other.contrasted && other.value().inSeriesWith(series[0]) {
			return other.value()
		}
	}
	for points := range j.focus(f, series) {
		if pointed := lists.Filter(series, points); pointed != nil {
			return slices.MaxFunc(pointed, byEnd)
		}
	}
	// It may count from a value that is still to come.
	if given := lists.Filter(j.given[f.in.block.unit()], func(other *figure) bool {
		return other != f && other.value() != nil && other.value().inSeriesWith(series[0])
	}); len(given) == 1 && given[0].Start > f.Start && given[0].shift() == 0 {
		return given[0].value()
	}
	return nil
}

// shift returns the months by which a figure's own words move it from another period: -12 for "a year earlier".
func (f *figure) shift() int {
	s := f.in
	mentions := lists.Filter(s.within(period, f.lead, f.trail), func(m mention) bool {
		return m.first > f.at || s.leadsFigure(m.last+1) || !m.aside && m.first-f.lead <= 3 && !s.says(f.lead, m.first, " on over ")
	})
	for _, label := range s.labels() {
		mentions = append(mentions, label.all(period)...)
	}
	for _, m := range mentions {
		if m.shift != 0 {
			return m.shift
		} else if f.contrasted && strings.EqualFold(m.text, "last year") {
			return -12
		}
	}
	return 0
}

// working points to the inputs of the calculations that stand beside a figure.
func (f *figure) working() clue {
	var inputs []*piece
	for _, other := range f.neighbours() {
		if other.value() != nil && !other.value().inSeriesWith(f.value()) {
			inputs = append(inputs, other.value().inputs...)
		}
	}
	return func(p *piece) bool { return slices.ContainsFunc(inputs, p.same) }
}

// dated reports whether a mention names its year.
func (m mention) dated() bool { return len(m.periods) > 0 && !m.periods[0].Latest() }

// pointsToOne reports whether a mention without a year still singles out a period.
func (m mention) pointsToOne() bool {
	return m.month != 0 || len(m.periods) > 0 && m.periods[0].Span == query.TTM
}

// isMeantBy is [piece.covers], and also reads what has no year: "the June quarter", "the latest year".
func (p *piece) isMeantBy(m mention, series []*piece) bool {
	falls := func(day filings.Date) bool {
		_, closes := closing(day)
		return day != 0 && (int(day.Time().Month()) == m.month || closes == m.month && !p.live())
	}
	switch {
	case m.month != 0:
		return falls(p.end) || p.live() && (falls(p.start) || p.start != 0 && falls(p.start+3))
	case m.shift != 0:
		return p.live() && (p.months() == -m.shift || p.start == 0 && p.lies(m.shift, slices.MaxFunc(series, byEnd)))
	case m.months > 0 && p.topic() == "price":
		// A window's prices are its first and its last.
		last := slices.MaxFunc(series, byEnd)
		return p.alongside(last) || p.lies(-m.months, last)
	case len(m.periods) == 0 || m.dated():
		return p.covers(m, false) == fits
	}
	said := m.periods[0]
	if p.live() || said.Part != 0 || said.Count > 1 || said.Back > 0 {
		return p.covers(m, false) == fits
	}
	if said.Span == query.TTM {
		return p.months() == 12 && !slices.ContainsFunc(series, func(other *piece) bool { return other.months() == 12 && other.end > p.end })
	}
	return p.lasts(said) && p.isLatest(series)
}

// isLatest reports whether the call that gave a value gave no later one of its length.
func (p *piece) isLatest(series []*piece) bool {
	return p.call == series[0].call && !slices.ContainsFunc(series, func(other *piece) bool {
		return other.end > p.end && other.months() == p.months() && other.call == p.call
	})
}
