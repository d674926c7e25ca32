package query

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

const (
	monthPattern = layout.MonthPattern + `\.?`
	dayPattern   = `\d{1,2}(?:st|nd|rd|th)?`
	yearPattern  = `(?:19[89]\d|20\d\d)`
	datePattern  = `(?:` + yearPattern + `[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.]` + yearPattern + `|\d{1,2}/\d{1,2}/\d\d|` + yearPattern + `[01]\d[0-3]\d|` +
		monthPattern + ` *` + dayPattern + `(?:, *| +)` + yearPattern + `|` + dayPattern + `(?: of)?[- ]*` + monthPattern + `[-, ]*` + yearPattern + `)`
	monthYearPattern = monthPattern + `(?: of|,)?[- ]*` + yearPattern
)

var (
	dateParts = lazy.Regexp(`\d+|` + monthPattern)
	wholeDate = lazy.Regexp(`^` + datePattern + `$`)
)

// ParseDate reads a day in any usual spelling: 2024-06-30, 6/30/2024, 30.06.2024,
// June 30, 2024 or 30 Jun 2024. It refuses one that could be either of two days.
func ParseDate(text string) (filings.Date, error) {
	lower := strings.ToLower(strings.TrimSpace(plainMarks().Replace(text)))
	day, ambiguous := readDate(lower)
	switch {
	case !wholeDate().MatchString(lower) || day == 0:
		return 0, fmt.Errorf("%q is not a date; write it as YYYY-MM-DD", text)
	case ambiguous:
		return 0, fmt.Errorf("%q could have the month or the day first; write it as YYYY-MM-DD", text)
	}
	return day, nil
}

// readDate reads text that matches datePattern, or returns 0 if there is no such
// day. Where both orders are possible, slashes put the month first, as filings do.
func readDate(text string) (date filings.Date, ambiguous bool) {
	parts := dateParts().FindAllString(text, -1)
	if len(parts) == 1 && len(text) == len("20060102") {
		parts = []string{text[:4], text[4:6], text[6:]}
	}
	if len(parts) != 3 {
		return 0, false
	}
	month, day, year := number(parts[0]), number(parts[1]), fullYear(number(parts[2]))
	switch {
	case len(parts[0]) == 4 && month > 0:
		year, month, day = month, day, number(parts[2])
	case monthOf(parts[0]) > 0:
		month = monthOf(parts[0])
	case monthOf(parts[1]) > 0:
		month, day = monthOf(parts[1]), month
	case month > 12 || day <= 12 && strings.Contains(text, "."):
		month, day = day, month
	default:
		ambiguous = day <= 12 && day != month
	}
	if month < 1 || month > 12 || day < 1 || filings.NewDate(year, time.Month(month), day) > monthEnd(year, month) {
		return 0, false
	}
	return filings.NewDate(year, time.Month(month), day), ambiguous
}

// monthOf returns the number of the month whose name text starts with, or 0.
func monthOf(text string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(text, strings.ToLower(month.String()[:3])) {
			return int(month)
		}
	}
	return 0
}

// monthEnd returns the last day of a month, which may lie outside 1 to 12.
func monthEnd(year, month int) filings.Date { return filings.NewDate(year, time.Month(month+1), 0) }

// nearMonthEnd reports whether a reporting period could end on the day.
func nearMonthEnd(day filings.Date) bool {
	ofMonth := day.Time().Day()
	return ofMonth >= 24 || ofMonth <= 4
}

// fullYear widens a two-digit year.
func fullYear(year int) int {
	switch {
	case year < 80:
		return 2000 + year
	case year < 100:
		return 1900 + year
	}
	return year
}

const numberPattern = `(?:[1-9]\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)`

// number reads digits, a small number in words or an ordinal, or returns 0.
func number(text string) int {
	for i, words := range []string{"one first 1st", "two second 2nd", "three third 3rd", "four fourth 4th", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"} {
		for word := range strings.FieldsSeq(words) {
			if word == text {
				return i + 1
			}
		}
	}
	n, _ := strconv.Atoi(text)
	return n
}
