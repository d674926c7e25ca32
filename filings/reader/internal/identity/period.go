package identity

import (
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

var (
	resultsCue = lazy.Regexp(`(?i)results of operations and financial condition|\b(?:reports|announces)\b.{0,80}\b(?:results|earnings)`)
	endedCue   = lazy.Regexp(`(?i)\b(?:quarter|year|months|weeks|period|half)\b[^.]{0,40}?\bended\b`)
	quarterOf  = lazy.Regexp(`(?i)\b(?:(first|second|third|fourth)[ -]quarter(?: (?:and|&) (?:full[ -]|fiscal )*year)?(?: of)?(?: fiscal)?(?: year)?,? (?:FY ?)?(20\d\d|FY\d\d)|Q([1-4])[ '’]*(?:fiscal |FY ?'?)?(20\d\d|\d\d)|([1-4])Q ?(?:FY)?(20\d\d|\d\d)|(?:fiscal(?: year)? |FY ?)(20\d\d|\d\d) (?:(first|second|third|fourth)[ -]quarter|Q([1-4])))\b`)
	yearOf     = lazy.Regexp(`(?i)\b(?:fiscal(?: year)? |full[ -]year |FY ?)(20\d\d)\b`)
)

// announced returns the period whose results an 8-K or 6-K announces, if it announces any.
func announced(lines []layout.Line) filings.Header {
	for i, line := range opening(lines, 20_000) {
		if resultsCue().MatchString(line.Text[:min(len(line.Text), 200)]) {
			return reported(lines[i:])
		}
	}
	return filings.Header{}
}

// reported reads the period from the first words of an announcement.
func reported(lines []layout.Line) (h filings.Header) {
	text := start(lines, 3000)
	h.FiscalYear, h.FiscalQuarter = namedPeriod(text[:min(len(text), 1000)])
	if h.FiscalQuarter == 0 {
		if year, quarter := comparedQuarter(start(lines, 10_000)); quarter != 0 {
			h.FiscalYear, h.FiscalQuarter = year, quarter
		}
	}
	for _, cue := range endedCue().FindAllStringIndex(text, -1) {
		if dates := datesAfter(text, cue, 30); len(dates) > 0 {
			h.Covers = dates[0]
			break
		}
	}
	return h
}

// comparedQuarter names the quarter of a headline that gives no year, from a
// text that goes on to set that quarter beside the same one of the year before.
func comparedQuarter(text string) (year, quarter int) {
	headlined := ordinalQuarter().FindStringSubmatch(text[:min(len(text), 1000)])
	if headlined == nil {
		return 0, 0
	}
	var years []int
	for _, mention := range quarterOf().FindAllString(text, -1) {
		if y, q := namedPeriod(mention); q == quarterNumber(headlined[1]) {
			years = append(years, y)
		}
	}
	if len(years) == 0 || !slices.Contains(years, slices.Max(years)-1) {
		return 0, 0
	}
	return slices.Max(years), quarterNumber(headlined[1])
}

var ordinalQuarter = lazy.Regexp(`(?i)\b(first|second|third|fourth)[ -]quarter`)

func quarterNumber(ordinal string) int {
	return 1 + slices.Index([]string{"first", "second", "third", "fourth"}, strings.ToLower(ordinal))
}

// namedPeriod reads the first "Q2 2024", "fourth quarter of fiscal 2022" or "fiscal 2023" in text.
func namedPeriod(text string) (year, quarter int) {
	m, y := quarterOf().FindStringSubmatch(text), yearOf().FindStringSubmatch(text)
	if m == nil || y != nil && strings.Index(text, y[0])+100 < strings.Index(text, m[0]) {
		if y != nil {
			year, _ = strconv.Atoi(y[1])
		}
		return year, 0
	}
	if year, _ = strconv.Atoi(strings.TrimLeft(m[2]+m[4]+m[6]+m[7], "FYfy")); year < 100 {
		year += 2000
	}
	if quarter, _ = strconv.Atoi(m[3] + m[5] + m[9]); quarter == 0 {
		quarter = quarterNumber(m[1] + m[8])
	}
	return year, quarter
}

// issued returns the date at the head of a release or transcript.
func issued(text string, covers filings.Date) filings.Date {
	for _, date := range layout.Dates(text[:min(len(text), 1200)]) {
		if date > covers && (covers == 0 || date-covers < 120) {
			return date
		}
	}
	return 0
}

// namedYear returns what a report calls the year that ends on a date, where that differs
// among companies: in a year that ends in January, February or March.
func namedYear(lines []layout.Line, end filings.Date) int {
	if end == 0 || end.Time().Month() > 3 {
		return 0
	}
	// The report speaks most of its own year and the one before, and less of the next.
	year, counts := end.Time().Year(), map[int]int{}
	for _, line := range lines {
		if !strings.Contains(line.Text, "iscal") {
			continue
		}
		for _, m := range yearOf().FindAllStringSubmatch(line.Text, -1) {
			n, _ := strconv.Atoi(m[1])
			counts[n]++
		}
	}
	switch {
	case counts[year]+counts[year-1] < 10:
		return 0
	case counts[year]*4 >= counts[year-1]*3:
		return year
	case counts[year]*2 < counts[year-1]:
		return year - 1
	}
	return 0
}
