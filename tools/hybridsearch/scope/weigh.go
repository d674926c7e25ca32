package scope

import (
	"cmp"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
)

// How much a document's pages count for a period.
const (
	ownReport     = 1.0  // the period's annual or quarterly report
	ownResults    = 0.9  // a release, deck or transcript on its close, or the outlook before it
	eventWithin   = 0.8  // an 8-K or the like dated within it
	partOfIt      = 0.55 // a report on one of its quarters
	oldestOfAll   = 0.7  // with no period asked, the floor to which older documents fade
	fadePerYear   = 0.06
	daysToFile    = 7   // an 8-K is filed within four business days of its event
	daysToConvene = 150 // a proxy statement on a year follows within this many days
)

// byRecency lets the latest annual report and what followed it count in full. An outlook goes stale faster.
func byRecency(headers []filings.Header, outlook bool) []Entry {
	var latest filings.Date
	for _, h := range headers {
		latest = max(latest, dateOf(h))
	}
	entries := make([]Entry, len(headers))
	for i, h := range headers {
		years := float64(latest-cmp.Or(dateOf(h), latest)) / 365
		if fiscal.Annual(h.Form) {
			years -= 0.8
		}
		if outlook {
			years *= 4
		}
		entries[i] = Entry{Header: h, Weight: min(ownReport, max(oldestOfAll, ownReport-fadePerYear*(years+0.1)))}
	}
	return heaviestFirst(entries)
}

func (s *Shelf) reportsOn(w want, headers []filings.Header, outlook bool) []Entry {
	var entries []Entry
	for _, h := range headers {
		weight := s.weigh(h, w.Span, outlook)
		if w.day() {
			weight = max(weight*ownResults, weighByDay(h, w.asked))
		}
		if weight > 0 {
			entries = append(entries, Entry{Header: h, Weight: weight})
		}
	}
	return heaviestFirst(entries)
}

func weighByDay(h filings.Header, asked query.Period) float64 {
	earliest := asked.End - daysToFile
	if asked.MonthOnly {
		earliest = asked.End - filings.Date(asked.End.Time().Day()) + 1
	}
	for _, date := range []filings.Date{h.PeriodEnd, h.Filed} {
		if date == asked.End || asked.MonthOnly && earliest <= date && date <= asked.End {
			return ownReport
		}
	}
	if date := dateOf(h); earliest <= date && date <= asked.End+daysToFile {
		return eventWithin
	}
	return 0
}

func (s *Shelf) weigh(h filings.Header, span fiscal.Span, outlook bool) float64 {
	if span.End == 0 {
		return 0
	}
	reported, ok := s.calendar().Reported(h)
	year, within := span.Quarters() >= 4, span.First <= reported.Last && reported.Last <= span.Last
	switch date := dateOf(h); {
	case !ok && span.Start <= date && date <= span.End:
		return eventWithin
	case !ok && year && isForm(h, "DEF 14A") && span.End < date && date < span.End+daysToConvene:
		return eventWithin
	case !ok:
		return 0
	case within && year && fiscal.Annual(h.Form), reported.Last == span.Last && fiscal.Periodic(h.Form) && !fiscal.Annual(h.Form):
		return ownReport
	case reported.Last == span.Last && (year || !fiscal.Annual(h.Form)):
		return ownResults
	case reported.Last == span.Last:
		return eventWithin // an annual report says little of its last quarter alone
	case outlook && (within || reported.Last == span.First-1):
		return ownResults
	case within:
		return partOfIt
	}
	return 0
}

// compares reports whether a report prints a span beside its own, as a comparative.
func (s *Shelf) compares(h filings.Header, span fiscal.Span) bool {
	reported, ok := s.calendar().Reported(h)
	if !ok || span.End == 0 {
		return false
	}
	back := reported.Last - span.Last
	closesYear := s.calendar().YearToDate(reported.Last).Quarters() == 4
	if span.Quarters() == 4 {
		// Within a year, the balance sheet is compared with the last year's end.
		return closesYear && (back == 4 || back == 8) || s.calendar().YearToDate(reported.Last).First == span.Last+1
	}
	return back == 4
}
