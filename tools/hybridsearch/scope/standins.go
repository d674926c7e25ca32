package scope

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
)

// standIns returns the reports that speak of a period without being its own, and says how they do.
func (s *Shelf) standIns(w want, headers []filings.Header) ([]Entry, string) {
	date := cmp.Or(w.End, w.asked.End)
	for _, rule := range []struct {
		why      string
		mentions bool
		fits     func(h filings.Header, reported fiscal.Span) bool
	}{
		{"which includes it", false, func(_ filings.Header, r fiscal.Span) bool {
			return r.Start <= cmp.Or(w.Start, date) && date <= r.End
		}},
		{"whose year ends in " + strconv.Itoa(w.asked.Year), false, func(_ filings.Header, r fiscal.Span) bool {
			year := s.calendar().YearToDate(r.Last)
			return w.Quarters() == 4 && year.Quarters() == 4 && (r.End-2*daysToFile).Time().Year() == w.asked.Year
		}},
		{"which gives it as a comparative", true, func(h filings.Header, r fiscal.Span) bool {
			return s.compares(h, w.Span) && (r.Last-w.Last)%4 == 0 && (w.Quarters() == 4 || !fiscal.Annual(h.Form))
		}},
	} {
		var entries []Entry
		var names []string
		for _, h := range slices.Backward(headers) {
			if reported, ok := s.calendar().Reported(h); ok && date != 0 && rule.fits(h, reported) && (len(entries) == 0 || s.sameClose(entries[0].Header, reported)) {
				entry := Entry{Header: h, Weight: s.weigh(h, reported, false)}
				if rule.mentions {
					entry.Mentions = strconv.Itoa(w.End.Time().Year())
					if digits := strings.TrimPrefix(w.Label, "FY"); len(digits) >= 4 && digits != w.Label {
						entry.Mentions += " " + digits[:4]
					}
				}
				entries, names = append(entries, entry), append(names, s.Name(h))
			}
		}
		if len(entries) > 0 {
			return heaviestFirst(entries), fmt.Sprintf("Searched %s instead, %s.", strings.Join(slices.Compact(names), " and "), rule.why)
		}
	}
	return s.neighbours(w, headers)
}

// neighbours returns what may speak of a time on which nothing reports: for a day that ends no period,
// the last report before it, which tells of later events; for a year, the 8-Ks and the like dated in
// that calendar year or just after, since they don't say what the company calls its years.
func (s *Shelf) neighbours(w want, headers []filings.Header) ([]Entry, string) {
	var entries []Entry
	var names []string
	for _, h := range headers {
		_, reports := s.calendar().Reported(h)
		date, year := dateOf(h), 0
		switch {
		case w.day() && w.End == 0 && len(entries) == 0 && fiscal.Periodic(h.Form) && date < w.asked.End && w.asked.End < date+daysToConvene:
			year = w.asked.End.Time().Year()
		case !reports && w.Quarters() == 4 && (date.Time().Year() == w.asked.Year || (date-daysToConvene).Time().Year() == w.asked.Year):
			year = w.asked.Year
		}
		if year != 0 {
			entries, names = append(entries, Entry{Header: h, Weight: eventWithin, Mentions: strconv.Itoa(year)}), append(names, s.Name(h))
		}
	}
	if len(entries) == 0 {
		return nil, ""
	}
	return entries, fmt.Sprintf("Searched %s instead, for the pages that name %s.", strings.Join(slices.Compact(names), " and "), entries[0].Mentions)
}

func (s *Shelf) sameClose(h filings.Header, span fiscal.Span) bool {
	reported, _ := s.calendar().Reported(h)
	return reported.Last == span.Last
}
