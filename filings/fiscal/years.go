package fiscal

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"example.com/tickmark/filings"
)

// strongestFirst orders keys by their weight, then by their date, the later first.
func strongestFirst[K comparable](weights map[K]int, date func(K) int) []K {
	return slices.SortedFunc(maps.Keys(weights), func(a, b K) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(date(b), date(a)))
	})
}

// knownYearEnds returns, in order, the year-ends that documents show.
func (s *sightings) knownYearEnds() []filings.Date {
	var years []filings.Period
	inside := func(date filings.Date) bool {
		return slices.ContainsFunc(years, func(y filings.Period) bool { return date > y.Start+week && date < y.End-week })
	}
	for _, year := range strongestFirst(s.years, func(p filings.Period) int { return int(p.End)*400 + days(p) }) {
		if !inside(year.Start) && !inside(year.End) && !inside((year.Start+year.End)/2) {
			years = append(years, year)
		}
	}
	var ends []filings.Date
	add := func(date filings.Date) {
		year := date.Time().Year()
		if year > firstYear && year < lastYear && !slices.ContainsFunc(ends, func(end filings.Date) bool { return distance(end, date) <= 3*week }) {
			ends = append(ends, date)
		}
	}
	for _, year := range years {
		add(year.End)
	}
	for _, date := range strongestFirst(s.yearEnds, func(d filings.Date) int { return int(d) }) {
		// A column's start is a weak sign: it counts only where it agrees with the rest.
		fits := len(ends) == 0 || s.yearEnds[date] >= stated || slices.ContainsFunc(ends, func(end filings.Date) bool { return sameSeason(end, date) })
		if fits && !inside(date) && (len(ends) == 0 || s.yearEnds[date] >= stated || s.ends[date] > 0) {
			add(date)
		}
	}
	for _, year := range years {
		// An untagged year's start is reckoned from its end, so it counts only after a change of year-end.
		if start := year.Start - 1; s.ends[start] > 0 || days(year) == 53*week || !s.weekly() {
			add(start)
		}
	}
	slices.Sort(ends)
	return ends
}

// sameSeason reports whether two dates fall at about the same time of year.
func sameSeason(a, b filings.Date) bool {
	apart := distance(a, b) * 4 % 1461 / 4
	return min(apart, 365-apart) <= 2*week
}

// monthEnd returns the last day of the month that lies the given months after the one a period ending on date belongs to.
func monthEnd(date filings.Date, months int) filings.Date {
	year, month, _ := (date - 10).Time().Date()
	return filings.NewDate(year, month+time.Month(months)+1, 0)
}

// weekly reports whether the company's periods are counted in weeks rather than months.
func (s *sightings) weekly() bool {
	balance := 0
	for _, dates := range []map[filings.Date]int{s.ends, s.yearEnds} {
		for date, weight := range dates {
			if date == monthEnd(date, 0) {
				balance -= weight
			} else {
				balance += 3 * weight
			}
		}
	}
	return balance > 0
}

// project fills the gaps between known year-ends, and carries them on in both directions.
func (s *sightings) project(known []filings.Date) []filings.Date {
	weekly := s.weekly()
	stepper := func(from filings.Date, direction int) func(filings.Date) filings.Date {
		if !weekly && from == monthEnd(from, 0) {
			return func(end filings.Date) filings.Date { return monthEnd(end, 12*direction) }
		}
		return weeklyStep(known, from, direction)
	}
	var ends []filings.Date
	back, earliest := stepper(known[0], -1), filings.NewDate(firstYear, 1, 1)
	for end := back(known[0]); end > earliest; end = back(end) {
		ends = append(ends, end)
	}
	slices.Reverse(ends)
	for i, from := range known {
		limit := filings.NewDate(lastYear, 12, 31)
		if i+1 < len(known) {
			limit = known[i+1] - 3*week
		}
		next := stepper(from, 1)
		for end := from; end == from || end < limit; end = next(end) {
			ends = append(ends, end)
		}
	}
	return ends
}

// weeklyStep steps by 52 weeks, or by 53 where the end would leave the window
// around the month's end in which the company's years are seen to end.
func weeklyStep(known []filings.Date, from filings.Date, direction int) func(filings.Date) filings.Date {
	low, high := filings.Date(-31), filings.Date(31)
	usual := true
	for _, end := range known {
		if sameSeason(end, from) && (end-from)%week == 0 {
			offset := end - monthEnd(end, 0)
			low, high = max(low, offset-6), min(high, offset+6)
			usual = usual && offset >= -6 && offset <= 3
		}
	}
	if usual { // the month's last such weekday, or the one nearest its end
		low, high = max(low, -6), min(high, 3)
	}
	anchor := monthEnd(from, 0)
	return func(end filings.Date) filings.Date {
		anchor = monthEnd(anchor, 12*direction)
		end += filings.Date(52 * week * direction)
		if direction > 0 && end-anchor < low || direction < 0 && end-anchor > high {
			end += filings.Date(week * direction)
		}
		return end
	}
}
