package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
)

// columnYear is a year as tables head it: "YE24", "FY24A", "2024A".
var columnYear = lazy.Regexp(`^(?:ye ?(?:20)?(\d\d)|(?:fy|cy|fy20|20)(\d\d)a)$`)

// timeAt reads the words for a time that a question's parser leaves alone, or leaves relative.
func (s *statement) timeAt(i int) (mention, bool) {
	t, m := s.tokens[i], mention{dimension: period, first: i}
	if m.shift, m.last = s.shiftAt(i); m.shift != 0 {
		if t.Kind == query.PeriodTerm {
			m.periods = []query.Period{t.Period}
		}
		return m, true
	}
	if t.Text == "LY" || t.Text == "PY" {
		m.shift = -12
		return m, true
	}
	if m.months, m.last = s.windowAt(i); m.months > 0 {
		return m, true
	}
	ordinal := slices.Index([]string{"first", "second", "third", "fourth"}, t.Word)
	switch {
	case t.Text != t.Word && monthOf(t.Text) != 0 && (i > 0 || t.Word != "may"):
		if m.month = monthOf(t.Text); s.word(i+1) == "-" && len(s.word(i+2)) == 2 && s.token(i+2).Kind == query.Number && s.says(i+3, i+4, " quarter qtr q ") {
			end := time.Date(2000+digitsOf(s.word(i+2)), time.Month(m.month+1), 0, 0, 0, 0, 0, time.UTC)
			m.month, m.last, m.periods = 0, i+3, []query.Period{{Span: query.Quarter, End: filings.DateOf(end), MonthOnly: true}}
		}
	case ordinal >= 0 && s.word(i-2)+s.word(i-1) == "inthe" && (s.token(i+1).Kind == query.Mark || s.word(i+1) == "and") && strings.Contains(s.words(0, i), "quarter"):
		m.periods = []query.Period{{Span: query.Quarter, Part: ordinal + 1}}
	case s.heads && len(s.tokens) == 1 && t.Kind == query.Number && len(t.Word) == 2 && t.Word[0] == '2': // '24
		m.periods = []query.Period{{Span: query.Year, Year: 2000 + digitsOf(t.Word)}}
	case t.Kind != query.PeriodTerm && columnYear().MatchString(t.Word):
		m.periods = []query.Period{{Span: query.Year, Year: 2000 + digitsOf(columnYear().ReplaceAllString(t.Word, "$1$2"))}}
	default:
		return m, false
	}
	return m, true
}

// monthOf returns the number of the month that a word names, or 0.
func monthOf(word string) int {
	for month := time.January; month <= time.December; month++ {
		if len(word) >= len("Jan") && strings.HasPrefix(month.String(), word) {
			return int(month)
		}
	}
	return 0
}

var shiftForm = lazy.Regexp(`^ (?:(a|one|the|two|three|four|five|six|nine|twelve|\d\d?) )?(year|quarter|month)s?[ -]+(ago|earlier|before|prior|previously|back|later|after|on ,)(?:\b|$)|` +
	`^ (?:same \w+ (?:\w+ ){0,2}?)?(prior|previous|preceding|following|next)[ -]+(?:fiscal )?(year|quarter|month)\b|^ (?:same|corresponding|comparable) .*(?:last year|year (?:ago|earlier|before))`)

// shiftAt reads "a year earlier" or "the next quarter", and returns its months and last token.
func (s *statement) shiftAt(i int) (months, last int) {
	if !containsAny(s.word(i)+s.word(i+1)+s.word(i+2), []string{"year", "quarter", "month"}) || s.tokens[i].ids != nil {
		return 0, i
	}
	for last = i; last < i+4; last++ {
		m := shiftForm().FindStringSubmatch(s.words(i, last+1))
		if m == nil {
			continue
		}
		months = cmp.Or(map[string]int{"month": 1, "quarter": 3}[m[2]+m[5]], 12)
		if count, _ := strconv.Atoi(m[1]); m[1] != "" {
			months *= cmp.Or(count, spelledNumber(m[1]), 1)
		}
		if vocabulary(" later after on following next ").has(strings.TrimSuffix(m[3]+m[4], " ,")) {
			return months, last
		}
		return -months, last
	}
	return 0, i
}

// countsFrom reports whether a shift of whole years is from the period named next: "two years before fiscal 2024".
func (s *statement) countsFrom(shift, next mention) bool {
	return shift.shift != 0 && shift.shift%12 == 0 && next.dated() && containsAny(s.word(shift.last), []string{"before", "after", "prior"}) &&
		slices.Contains([]string{"", " to", " the", " to the"}, s.words(shift.last+1, next.first))
}

// shiftedBy returns the period that a shift and the one it counts from name together.
func (m mention) shiftedBy(shift mention) mention {
	m.first, m.text, m.aside, m.periods = shift.first, shift.text+" "+m.text, shift.aside, slices.Clone(m.periods)
	for i, p := range m.periods {
		if p.Year != 0 {
			m.periods[i].Year += shift.shift / 12
		}
		if p.End != 0 {
			m.periods[i].End = filings.DateOf(p.End.Time().AddDate(0, shift.shift, 0))
		}
	}
	return m
}

// windowAt reads "3-month", "one year" or "past month", and returns its months and last token.
func (s *statement) windowAt(i int) (months, last int) {
	word := s.word(i)
	if short, ok := map[string]int{"1m": 1, "1mo": 1, "3m": 3, "3mo": 3, "6m": 6, "6mo": 6, "1y": 12, "1yr": 12, "5y": 60}[word]; ok {
		return short, i
	}
	n, err := strconv.Atoi(word)
	if word == "past" || word == "last" || word == "a" && s.word(i+1) == "month" {
		n = 1
	} else if err != nil {
		n = spelledNumber(word)
	}
	if last = i + 1; s.word(last) == "-" {
		last++
	}
	if length := map[string]int{"month": 1, "year": 12}[strings.TrimSuffix(s.word(last), "s")]; n > 0 && length > 0 {
		return n * length, last
	}
	return 0, i
}

var (
	otherTime = lazy.Regexp(` (?:(?:#|\d+|an?|one|two|three|four|five|several|few|another|next|following|earlier|later|early|middle|first|second|third|final|last|previous|prior) (?:- )?(?:fiscal )?(?:year|quarter|month|decade)s?\b|` +
		`(?:year|quarter|month|christmas|season)s? (?:before|after|earlier|later|ago|back|prior)\b|(?:f?q[1-4]|[1-4]q|fy|cy|ye)\d*\b|` +
		`(?:previously|formerly|earlier|later|since|then|subsequently|eventually|afterwards?|originally|initially|ago|once|now|today|currently|latest|recently|recent)\b)`)
	wholeYear   = lazy.Regexp(` (?:(?:full|whole)[ -]+year|annual|for the year)\b`)
	thatQuarter = lazy.Regexp(` (?:in|for|during) (?:that|the same) quarter\b`)
	thatTime    = lazy.Regexp(` (?:that|same) (?:fiscal )?(?:year|quarter|period)`)
	shorterTime = lazy.Regexp(` (?:quarter|qtr|half|months|ytd|trailing|ttm|ltm|season|holiday)`)
)

// unread returns the words of some statements that are no part of a mention.
func (sc scope) unread() string {
	var text strings.Builder
	for _, s := range sc {
		at := 0
		for _, m := range s.mentions {
			text.WriteString(s.words(at, m.first) + " …")
			at = m.last + 1
		}
		text.WriteString(s.words(at, len(s.tokens)) + " …")
	}
	return text.String()
}

var yearToDate = lazy.Regexp(`\b(?:(?:nine|six)[ -]+months?|half|year[ -]+to[ -]+date|ytd|9m|h1)\b|from \w+ 1\b`)

// isOfYearToDate reports whether a figure's sentence speaks of a part of a year, and its own words of no quarter.
func (f *figure) isOfYearToDate() bool {
	return yearToDate().MatchString(f.in.words(0, len(f.in.tokens))) &&
		!slices.ContainsFunc(f.own(period).named, func(m mention) bool { return len(m.periods) > 0 && m.periods[0].Span == query.Quarter })
}
