package check

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

const (
	// partsOfYears show that a year is named only as the one that a shorter period falls in.
	partsOfYears vocabulary = " quarter quarters quarterly months weeks half ytd "
	// beginnings speak of the balance that closed the period before.
	beginnings vocabulary = " opening opened start started starting began beginning entered entering outset "
	// otherTimes show that a figure is of some other period than the last one named.
	otherTimes vocabulary = " prior previous previously earlier later ago before next following then subsequently now peak since base baseline starting been "
)

// otherPeriod returns the period that a figure is claimed for and a value is not of, or "".
func (j *judgement) otherPeriod(f *figure, p *piece) string {
	if j.hasMovedOn(f, p) || f.isOneOfSeveral(p) {
		return ""
	}
	c := f.periodClaim(p)
	yearless := lists.Filter(slices.Concat(c.named, f.in.all(period)), func(m mention) bool {
		return len(m.periods) > 0 && m.periods[0].Latest() && m.periods[0].Span != query.Year
	})
	inside := yearless != nil || j.isInsideYear(f, p, c)
	test := func(m mention) fit { return j.fitsPeriod(f, p, m, inside) }
	// A quarter without a year takes one from the words beside it, so both must fit.
	years := lists.Filter(c.named, func(m mention) bool {
		return len(m.periods) > 0 && m.periods[0].Year != 0 && m.periods[0].Span == query.Year
	})
	if len(c.named) == 2 && len(years) == 1 && yearless != nil && c.reach == beside && slices.ContainsFunc(c.named, func(m mention) bool { return m.text == yearless[0].text }) &&
		slices.ContainsFunc(c.named, func(m mention) bool { return test(m) == conflicts }) {
		return c.named[0].text + ", " + c.named[1].text
	}
	return c.against(test)
}

// hasMovedOn reports whether the answer shows that a period which a figure borrows has stopped applying.
func (j *judgement) hasMovedOn(f *figure, p *piece) bool {
	c, s := f.claims[period], f.in
	switch {
	case c.reach != beside && (s.says(f.lead, f.trail+2, otherTimes) || f.hasSibling(p)), c.reach >= above && p.live() && !strings.HasSuffix(p.Measure, "_return"):
		return true
	case c.reach != somewhere:
		return false
	}
	// It is back at what was asked for, gave this series for that period already, or is giving others for this one.
	return slices.ContainsFunc(j.question.all(period), func(m mention) bool { return m.dated() && p.covers(m, false) == fits }) ||
		slices.ContainsFunc(j.used, func(other *piece) bool {
			return other != p && other.valued() && other.Subject == p.Subject && (other.alongside(p) || other.inSeriesWith(p) && len(j.firstMentions[period]) > 0 && s.index > 0 && !s.cell)
		})
}

// isOneOfSeveral reports whether the period named spans several values, of which a figure is the opening one or a quarter's.
func (f *figure) isOneOfSeveral(p *piece) bool {
	c, s := f.claims[period], f.in
	opensMove := f.other != nil && f.other.at > f.at && f.attached() != nil && c.reach == sentence && len(s.all(period)) == 1 // "in 2024 ($5 [E1.1] to $6 [E1.2])"
	opensYear := p.start == 0 && !p.live() && s.says(f.lead, f.trail+3, beginnings)
	return opensMove || opensYear || p.months() == 3 && (len(s.figures) > 1 || s.says(0, len(s.tokens), " each every ")) && slices.ContainsFunc(c.named, func(m mention) bool {
		return strings.Contains(m.text, "quarters") && m.dated() && m.periods[0].Year == p.label.Year && p.label.Part <= m.periods[0].Part
	})
}

// periodClaim returns a figure's claim as it bears on a kind of value.
func (f *figure) periodClaim(p *piece) claim {
	c, s := f.claims[period], f.in
	if p.metric != "" && p.isChange() {
		if c.reach == sentence {
			c.tolerated = slices.Concat(c.tolerated, s.all(period))
		}
		// The period that a change is measured from is not its own.
		c.tolerated = lists.Filter(c.tolerated, func(m mention) bool { return !m.aside })
	}
	dated := lists.Filter(c.named, mention.dated)
	// A column for "a year earlier" counts from its row's date.
	if months := f.shift(); s.cell && months%12 == 0 && months != 0 {
		for _, m := range dated {
			c.tolerated = append(slices.Clip(c.tolerated), m.shiftedBy(mention{shift: months}))
		}
	}
	// A row's closing date is more exact than its year.
	if exact := lists.Filter(dated, func(m mention) bool { return m.periods[0].End != 0 }); s.cell && len(exact) == 1 && len(c.named) == 2 && !p.live() &&
		slices.ContainsFunc(dated, func(m mention) bool {
			return m.periods[0].End == 0 && m.periods[0].Year == exact[0].periods[0].End.Time().Year()
		}) {
		c.named = exact
	}
	// Returns over every window end on one day, so only the window tells them apart.
	if windows := lists.Filter(c.named, func(m mention) bool { return m.months > 0 }); windows != nil && strings.HasSuffix(p.Measure, "_return") {
		c.named = windows
	}
	return c
}

// isInsideYear reports whether a year that a figure is given for is only the one that its shorter period falls in.
func (j *judgement) isInsideYear(f *figure, p *piece, c claim) bool {
	s := f.in
	headed := s.corner != nil && slices.ContainsFunc(append(slices.Concat(statementsOf(s.block.headings)...), s.corner), (*statement).speaksOfQuarters)
	if s.says(0, len(s.tokens), partsOfYears) || (c.reach >= above || headed) && j.speaksOfQuarters(s) ||
		slices.ContainsFunc(s.all(period), func(m mention) bool {
			return m.dated() && m.periods[0].Span != query.Year && p.covers(m, false) == fits
		}) {
		return true
	}
	// "The comparable 2024 figure" is of as long a period as the one that it is compared with.
	return !s.cell && p.months() > 0 && p.months() < 12 && !wholeYear().MatchString(s.words(0, len(s.tokens))) && !slices.ContainsFunc(c.named, func(m mention) bool { return !m.isBareYear() }) &&
		slices.ContainsFunc(j.given[s.block.unit()], func(other *figure) bool {
			v := other.value()
			return other.Start < f.Start && other.in.index >= s.index-1 && v != nil && v.inSeriesWith(p) && (p.lies(12, v) || p.lies(-12, v))
		})
}

func (m mention) isBareYear() bool { return m.dated() && len(m.text) == len("2024") }

// fitsPeriod is [piece.covers] in the light of where the mention stands.
func (j *judgement) fitsPeriod(f *figure, p *piece, m mention, inside bool) fit {
	s, reach := f.in, f.claims[period].reach
	earlier, _, compares := p.pair()
	switch {
	case j.isOfSomethingElse(f, p, m):
		return moot
	case s.corner != nil && s.corner.says(0, len(s.corner.tokens), " ended ending ") && m.isBareYear() && p.end != 0 && !p.worked() && !p.live() && p.end.Time().Year() != m.periods[0].Year:
		return conflicts // under "Year ended January 31", a year is the one in which the period ends
	case m.dated() && m.periods[0].End == 0 && reach <= sentence && !s.cell && s.says(m.first-1, m.first, " early late mid "):
		return fitIf(p.end.Time().Year() == m.periods[0].Year)
	case compares && reach == sentence && earlier.covers(m, inside) == fits && slices.ContainsFunc(s.figures, func(other *figure) bool { return other.value() == earlier }):
		return fits // a change between two periods may follow on from words for the first
	}
	return p.covers(m, inside)
}

// isOfSomethingElse reports whether a time that a figure borrows is that of a price, an event or another company.
func (j *judgement) isOfSomethingElse(f *figure, p *piece, m mention) bool {
	const halfYear = 183
	s, reach := f.in, f.claims[period].reach
	switch {
	case reach == somewhere && (len(m.periods) == 0 || !p.lasts(m.periods[0]) || p.live() || m.periods[0].End != 0 && !j.closes(p.Subject, m.periods[0].End)),
		(reach != beside || m.first < f.at && !s.cell) && !p.live() && j.isPriceDay(m),
		reach != beside && p.Measure == "change_percent" && m.months > 0:
		return true
	case reach != sentence || !m.dated():
		return false
	}
	said, owner := m.periods[0], s.ownerOf(m)
	return said.Span == query.AnySpan && s.word(m.first-1) == "on" && p.start != 0 && !p.live() && !j.closes(p.Subject, said.End) ||
		said.End != 0 && owner != nil && owner.value() != nil && owner.value().Subject != p.Subject && max(p.end-said.End, said.End-p.end) < halfYear && p.lasts(said) && p.covers(m, false) != fits
}

// closes reports whether a day ends any period of a company's that there is evidence for.
func (l *ledger) closes(subject string, day filings.Date) bool {
	return slices.ContainsFunc(l.pieces, func(p *piece) bool { return p.Subject == subject && !p.live() && fiscal.Near(p.end, day) })
}

// hasSibling reports whether an earlier figure in the sentence is of the same company and
// metric at another time. The period named for that one cannot be this one's too.
func (f *figure) hasSibling(p *piece) bool {
	return slices.ContainsFunc(f.in.figures, func(other *figure) bool { return other != f && other.source != nil && p.follows(other.source) })
}

// follows reports whether two pieces are of one series, at different times.
func (p *piece) follows(other *piece) bool {
	return p.Subject == other.Subject && p.Measure == other.Measure && p.valued() && other.valued() && (p.end != other.end || p.start != other.start)
}

// isPriceDay reports whether a mention is a bare date on which there is a price, and no period closes.
func (l *ledger) isPriceDay(m mention) bool {
	if len(m.periods) != 1 || m.periods[0].Span != query.AnySpan || m.periods[0].End == 0 {
		return false
	}
	ending := lists.Filter(l.pieces, func(p *piece) bool { return p.end == m.periods[0].End && !p.worked() })
	return ending != nil && slices.ContainsFunc(ending, (*piece).live) && !slices.ContainsFunc(ending, func(p *piece) bool { return p.metric != "" && !p.live() })
}

// speaksOfQuarters reports whether a quarter without a year is named in a statement's table or context.
func (j *judgement) speaksOfQuarters(s *statement) bool {
	around := slices.Concat(j.context(s)...)
	if s.corner != nil {
		around = slices.Concat(around, s.corner.block.statements, s.labels())
	}
	return slices.ContainsFunc(around, (*statement).speaksOfQuarters)
}

func (s *statement) speaksOfQuarters() bool {
	return slices.ContainsFunc(s.all(period), func(m mention) bool { return len(m.periods) > 0 && !m.dated() && m.periods[0].Span != query.Year }) || s.says(0, len(s.tokens), partsOfYears)
}

// speaksOfPartOfYear reports whether a year that a figure is given for may only be the one that its quarter falls in.
func (j *judgement) speaksOfPartOfYear(f *figure) bool {
	s := f.in
	return s.says(0, len(s.tokens), partsOfYears) || j.speaksOfQuarters(s) ||
		slices.ContainsFunc(s.all(period), func(m mention) bool {
			return len(m.periods) > 0 && m.periods[0].Span != query.Year && m.periods[0].Span != query.AnySpan
		})
}
