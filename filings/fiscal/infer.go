package fiscal

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/tickmark/filings"
)

// A calendar spans these years.
const firstYear, lastYear = 1970, 2070

// Infer works out one company's calendar. Headers alone will do; facts make it
// exact for more periods. With no sign of a year-end, years are taken to end in December.
func Infer(headers []filings.Header, facts []filings.Fact) *Calendar {
	s := sight(headers, facts)
	c := &Calendar{latest: -1, latestYear: -1}
	known := s.knownYearEnds()
	if len(known) == 0 {
		known, c.YearEndGuessed = []filings.Date{cmp.Or(s.impliedYearEnd, filings.NewDate(2000, time.December, 31))}, s.impliedYearEnd == 0
	}
	ends := s.project(known)
	for i := 1; i < len(ends); i++ {
		c.addYear(s, filings.Period{Start: ends[i-1] + 1, End: ends[i]})
	}
	c.projectQuarters()
	c.nameYears(s)
	if s.latest != 0 {
		c.latest = c.nearest(s.latest)
		if c.quarters[c.latest].End > s.latest+3*week {
			c.latest--
		}
	}
	for _, h := range headers {
		if span, ok := c.Reported(h); ok { // slides may give a quarter's name and no date
			c.latest = max(c.latest, span.Last)
		}
	}
	for _, end := range s.closed {
		if at := c.nearest(end); c.quarters[at].closes && !c.quarters[at].stub && Near(c.quarters[at].End, end) {
			c.latestYear = max(c.latestYear, at)
		}
	}
	return c
}

// addYear appends a year's quarters, leaving those that no document shows without an end.
func (c *Calendar) addYear(s *sightings, year filings.Period) {
	const quarterDays, window = 91, 26 // 12-week quarters run up to 22 days early, a 16-week one 21 late
	count := min(max((days(year)+quarterDays/2)/quarterDays, 1), 4)
	for part := 1; part < count; part++ {
		q := quarter{part: part}
		expected := year.Start + filings.Date(part*quarterDays)
		for date := expected - window; date <= expected+window && year.Start <= s.latest; date++ {
			if s.ends[date] > s.ends[q.End] {
				q.End, q.seen = date, true
			}
		}
		c.quarters = append(c.quarters, q)
	}
	c.quarters = append(c.quarters, quarter{End: year.End, part: count, closes: true, seen: s.ends[year.End] > 0 || s.yearEnds[year.End] >= stated})
	c.quarters[len(c.quarters)-count].Start = year.Start
}

// projectQuarters ends each unseen quarter as far into its year as the nearest seen one of its number.
func (c *Calendar) projectQuarters() {
	yearStart := func(at int) filings.Date { return c.quarters[at-c.quarters[at].part+1].Start }
	var seen []int
	for at, q := range c.quarters {
		if q.seen && !q.closes {
			seen = append(seen, at)
		}
	}
	for at := range c.quarters {
		q := &c.quarters[at]
		if q.part > 1 {
			q.Start = c.quarters[at-1].End + 1
		}
		if q.End != 0 {
			continue
		}
		opening := yearStart(at) - 1
		closing := c.quarters[at+slices.IndexFunc(c.quarters[at:], func(q quarter) bool { return q.closes })].End
		if opening == monthEnd(opening, 0) && closing == monthEnd(closing, 0) {
			q.End = monthEnd(opening, 3*q.part)
			continue
		}
		weeks := 13 * q.part
		if len(seen) > 0 {
			remoteness := func(other int) int {
				if c.quarters[other].part != q.part {
					return len(c.quarters) + max(at-other, other-at)
				}
				return max(at-other, other-at)
			}
			model := slices.MinFunc(seen, func(a, b int) int { return remoteness(a) - remoteness(b) })
			weeks = weeksInto(q.part, c.quarters[model].part, int(c.quarters[model].End-yearStart(model)+4)/week)
		}
		q.End = min(opening+filings.Date(weeks*week), closing-1)
	}
}

// weeksInto returns the week in which a quarter ends, given that in which another does:
// quarters run 13-13-13-13, 12-12-12-16 or 16-12-12-12.
func weeksInto(part, seenPart, seenWeeks int) int {
	switch {
	case seenWeeks == 12*seenPart:
		return 12 * part
	case seenWeeks == 12*seenPart+4 || seenPart == part && seenWeeks > 13*part+1:
		return seenWeeks + 12*(part-seenPart)
	}
	return 13 * part
}

// nameYears names each year for the calendar year in which it ends or, if the
// company's reports do so for years that end at that season, for the one before.
func (c *Calendar) nameYears(s *sightings) {
	endYear := func(end filings.Date) int { return (end - 10).Time().Year() }
	type naming struct {
		end   filings.Date
		early bool
	}
	var namings []naming
	for _, end := range slices.Sorted(maps.Keys(s.names)) {
		at := c.nearest(end)
		for !c.quarters[at].closes {
			at++
		}
		closing := c.quarters[at].End
		if offset := s.names[end] - endYear(closing); offset == 0 || offset == -1 && (closing-10).Time().Month() <= time.June {
			namings = append(namings, naming{closing, offset == -1})
		}
	}
	previous := 0
	for at, q := range c.quarters {
		if !q.closes {
			continue
		}
		votes, lastVote := 0, 0
		for _, n := range namings {
			if sameSeason(n.end, q.End) {
				if lastVote = -1; n.early {
					lastVote = 1
				}
				votes += 2 * lastVote
			}
		}
		name := endYear(q.End)
		if q.seen && lastVote == 0 && (q.End-10).Time().Month() <= time.February {
			c.NamesGuessed = true
		}
		if votes+lastVote > 0 {
			name--
		}
		for i := at - q.part + 1; i <= at; i++ {
			c.quarters[i].year, c.quarters[i].stub = name, name == previous || q.part < 3
		}
		if !c.quarters[at].stub {
			previous = name
		}
	}
}
