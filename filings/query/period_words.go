package query

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"example.com/tickmark/internal/lazy"
)

// The ways people write periods, as patterns over lower-case text.
const (
	basisPattern = `(?:fye?|cy|(?:fiscal|financial|calendar)(?:[- ]+years?)?|full[- ]year|years?[- ]end)`
	// A year of two digits needs a prefix or an apostrophe.
	yearRef   = `(?:(?:` + basisPattern + `[- ]*)+'?(?:` + yearPattern + `|\d\d)|` + yearPattern + `(?: (?:fiscal|financial|calendar) year| ?fy)?|'\d\d)`
	ordinal   = `(?:first|second|third|fourth|1st|2nd|3rd|4th)`
	basisWord = `(?:(?:fiscal|financial|calendar) +)?`
	// A namedQuarter is one of the calendar's. That of the holidays is the one that ends nearest to December 31.
	namedQuarter = `(?:holiday(?:[- ]season)?|christmas|festive|march|june|september|december)[- ]+quarter`
	partPattern  = `(?:` + namedQuarter + `|f?q[1-4]|f?[1-4]q|h[12]|[12]h|[69]m|quarter [1-4]|` + basisWord + `(?:q[1-4]|` + ordinal + `[- ]+` + basisWord + `(?:quarter|qtr|half))|(?:first )?(?:six|nine|6|9)[- ]months)`
	ttmPattern   = `(?:ttm|ltm|t12m|(?:trailing|last|past|latest|rolling)[- ]+(?:twelve|12)[- ]months?|trailing[- ]+(?:year|(?:four|4) quarters))`
	ytdPattern   = `(?:f?ytd|year[- ]to[- ]date|so far this year|this year so far)`
	nounPattern  = basisWord + `(?:year|quarter|qtr|half(?:[- ]year)?|period|fy)`
	latestWord   = `(?:latest|last|most recent(?:ly)?|newest|current|this|past)(?: +(?:reported|completed?|full|available|filed))*`
	endedWord    = `(?: period)?,? +(?:that |which )?(?:ended|ending|ends|end|to|through)(?: +(?:on|in|at))? +`
	ofYear       = ` +(?:of|in) +(?:the +)?(` + yearRef + `)`
	glue         = `(?:[-_ ,/']*| +(?:of|in|for) +(?:the +)?)`
)

const (
	digitHints   = "0 1 2 3 4 5 6 7 8 9"
	monthHints   = "jan feb mar apr may jun jul aug sep oct nov dec"
	runningHints = "ttm ltm t12m month trailing ytd date far"
)

// A periodForm is one way of writing a period, and how to read its groups.
type periodForm struct {
	// hints are words of which the text must have one, or it is not worth compiling the pattern.
	hints   []string
	pattern lazy.Pattern
	read    func(groups []string) (Period, bool)
}

// periodForms are tried in order, and the first to claim some words keeps them.
var periodForms = sync.OnceValue(func() []periodForm {
	form := func(hints, pattern string, read func([]string) (Period, bool)) periodForm {
		return periodForm{strings.Fields(hints), lazy.Regexp(`\b(?:` + pattern + `)\b`), read}
	}
	lengths := `(?:` + ttmPattern + `|` + ytdPattern + `|` + partPattern + `|` + nounPattern + `|fye|(?:` + numberPattern + `|thirteen|fifty[- ]t(?:wo|hree))[- ](?:months?|weeks?))`
	return []periodForm{
		form("end", `(`+numberPattern+`) +(`+basisWord+`(?:year|quarter))s`+endedWord+`(?:(`+datePattern+`)|(`+monthYearPattern+`))`, func(g []string) (Period, bool) {
			p, ok := readEnded(g[1:])
			p.Count = number(g[1])
			return p, ok
		}),
		form("end to through", `(`+lengths+`)(?: `+yearRef+`)?`+endedWord+`(?:(`+datePattern+`)|(`+monthYearPattern+`))`, readEnded),
		form(digitHints, `(`+datePattern+`)`, func(g []string) (Period, bool) { return readEnded([]string{"", "", g[1], ""}) }),
		form("quarter", `(`+monthPattern+`) +(?:(`+yearPattern+`) +quarter|quarter(?: of| in|,)? +(`+yearPattern+`))`, func(g []string) (Period, bool) {
			return readEnded([]string{"", "quarter", "", g[1] + " " + g[2] + g[3]})
		}),
		form(monthHints, `(`+monthPattern+`)(?: *- *| +(?:to|through|thru|until) +)(`+monthYearPattern+`)(?: quarter)?`, readMonths),
		form("first", `first +(`+numberPattern+`)[- ]+(`+basisWord+`(?:quarters|months))`+ofYear, readStart),
		form("last final", `(?:last|final) +(?:(`+numberPattern+`)[- ]+)?(`+basisWord+`(?:quarters?|half|months))`+ofYear, readEnd),
		form("last final", `(`+yearRef+`)'s +(?:last|final) +(quarter|half)`, func(g []string) (Period, bool) { return readEnd([]string{"", "", g[2], g[1]}) }),
		form(monthHints, `(`+monthYearPattern+`)`, func(g []string) (Period, bool) { return readEnded([]string{"", "", "", g[1]}) }),
		form(digitHints, `(?:(`+ttmPattern+`|`+ytdPattern+`) +(?:(?:through|to|ended|ending|as of|at) +)?)?(?:(`+partPattern+`)`+glue+`(`+yearRef+`)|(f?[1-4]q|[12]h|f?q[1-4][- ]?|[69]m)(\d\d)|(`+yearRef+`)[-_ ]*(`+partPattern+`))`, readPart),
		form(runningHints, `(`+ytdPattern+`|`+ttmPattern+`)`+glue+`(`+yearRef+`)|(`+yearRef+`) +(`+ytdPattern+`)`, func(g []string) (Period, bool) {
			p := readYear(g[2] + g[3])
			if p.Span = spanOf(g[1] + g[4]).Span; p.Span == TTM {
				p.Part = 4
			}
			return p, true
		}),
		form(runningHints, ttmPattern+`|`+ytdPattern, func(g []string) (Period, bool) { return spanOf(g[0]), true }),
		form("last past latest previous prior recent trailing", `(?:last|past|latest|previous|prior|most recent|recent|trailing) +(`+numberPattern+`)[- ]+(?:full +)?(`+nounPattern+`|halve|`+basisWord+`q[1-4]|`+namedQuarter+`|h[12]|ttm)s?`, func(g []string) (Period, bool) {
			p := spanOf(g[2])
			p.Count = number(g[1])
			return p, true
		}),
		form("months", `(?:last|past|latest|previous|trailing) +(three|six|nine|3|6|9|18|24|36)[- ]+months`, func(g []string) (Period, bool) {
			p := Period{Span: Quarter}
			if count := number(g[1]) / 3; count > 1 {
				p.Count = count
			}
			return p, true
		}),
		form("same corresponding comparable prior previous preceding ago earlier before", relativePattern, readRelative),
		form("last latest recent newest current this past", latestWord+` +(`+partPattern+`|`+nounPattern+`|ttm|ytd)(?: minus (\d\d?))?`, func(g []string) (Period, bool) {
			p := spanOf(g[1])
			p.Back = number(g[2])
			return p, true
		}),
		form(digitHints, `(`+yearRef+`)(?:[-/](\d\d))?`, func(g []string) (Period, bool) {
			p := readYear(g[1])
			if to := p.Year/100*100 + number(g[2]); to > p.Year {
				p.ToYear = to
			}
			return p, true
		}),
		form("1 2 3 4 quarter half months", namedQuarter+`|(?:calendar +)?f?q[1-4]|[1-4]q|h[12]|`+basisWord+ordinal+`[- ]+`+basisWord+`(?:quarter|half)|first (?:six|nine) months`, func(g []string) (Period, bool) { return spanOf(g[0]), true }),
	}
})

// relativePattern is a period named by its distance from another.
const relativePattern = `(?:(?:same|corresponding|comparable) (?:quarter|period|time) )?` + countedBack + `|` +
	`(?:same|corresponding|comparable) (?:quarter|period|time) (?:(?:of|in) )?(?:the |a )?(?:(?:last|prior|previous) year|year (?:ago|earlier|before))|` +
	`(?:prior|previous|preceding)[- ]` + basisWord + `(?:year|quarter)(?: (?:period|quarter))?|(?:a|one|the) (?:year|quarter)[- ](?:ago|earlier|before|prior)(?: (?:period|quarter))?|year[- ]ago(?: (?:period|quarter))?`

// countedBack is "two years ago" or "six months earlier".
const countedBack = `(?:` + numberPattern + `[- ]` + basisWord + `(?:years?|quarters?)|(?:three|six|nine|twelve|3|6|9|12|18|24)[- ]months)[- ](?:ago|earlier|before)`

var distance = lazy.Regexp(`\b(` + numberPattern + `)[- ]` + basisWord + `(year|quarter|month)`)

// readRelative reads how far back a period lies, in years or in quarters.
func readRelative(groups []string) (Period, bool) {
	p := Period{Span: Year, Back: 1}
	if !strings.Contains(groups[0], "year") {
		p.Span = Quarter
	}
	if counted := distance().FindStringSubmatch(groups[0]); counted != nil {
		if p.Back = number(counted[1]); counted[2] == "month" {
			p.Back /= 3
		}
	}
	return p, true
}

var (
	digits       = lazy.Regexp(`\d+`)
	countedUnits = lazy.Regexp(`^(?:first )?([a-z\d-]+(?: t[a-z]+)?)[- ]?(months?|weeks?|m)$`)
	partNumber   = lazy.Regexp(ordinal + `|\d`)
	fiscalWords  = lazy.Regexp(`fy|fq|f\dq|fiscal|financial`)
	quarterName  = lazy.Regexp(`^` + namedQuarter + `$`)
	trailing     = lazy.Regexp(`^` + ttmPattern + `$`)
)

func basisOf(text string) Basis {
	switch {
	case strings.Contains(text, "cy") || strings.Contains(text, "calendar"):
		return Calendar
	case fiscalWords().MatchString(text):
		return Fiscal
	}
	return Unsaid
}

func readYear(text string) Period {
	return Period{Basis: basisOf(text), Span: Year, Year: fullYear(number(digits().FindString(text)))}
}

// spanOf reads the words for a length of time or a part of a year.
func spanOf(text string) Period {
	p := Period{Basis: basisOf(text)}
	has := func(part string) bool { return strings.Contains(text, part) }
	switch counted := countedUnits().FindStringSubmatch(text); {
	case quarterName().MatchString(text):
		return Period{Basis: Calendar, Span: Quarter, Part: cmp.Or(map[string]int{"mar": 1, "jun": 2, "sep": 3}[text[:3]], 4)}
	case trailing().MatchString(text):
		p.Span = TTM
	case has("ytd") || has("date") || has("so far"):
		p.Span = YearToDate
	case counted != nil:
		return spanOfLength(counted[1], counted[2])
	case has("q"):
		p.Span, p.Part = Quarter, number(partNumber().FindString(text))
	case has("hal") || len(text) == 2 && has("h"):
		p.Span, p.Part = Half, number(partNumber().FindString(text))
	case has("year") || has("fy"):
		p.Span = Year
	}
	return p
}

// spanOfLength reads "three months" or "52 weeks".
func spanOfLength(count, unit string) Period {
	quarters := (number(count) + 1) / 3
	switch {
	case count == "thirteen":
		quarters = 1
	case strings.HasPrefix(count, "fifty"):
		quarters = 4
	case unit[0] == 'w':
		quarters = (number(count) + 6) / 13
	}
	switch quarters {
	case 1:
		return Period{Span: Quarter}
	case 2, 3:
		return Period{Span: YearToDate, Part: quarters}
	case 4:
		return Period{Span: Year}
	}
	return Period{}
}

// readEnded reads a length, then a day or a month.
func readEnded(groups []string) (Period, bool) {
	p := spanOf(groups[1])
	if p.Span == Quarter {
		p.Part = 0
	}
	if month := groups[3]; month != "" {
		p.End, p.MonthOnly = monthEnd(number(digits().FindString(month)), monthOf(month)), true
	} else {
		p.End, _ = readDate(groups[2])
	}
	return p, p.End != 0
}

// readPart reads a part of a year and its year, in either order, perhaps as the
// end of a trailing year or a year to date.
func readPart(groups []string) (Period, bool) {
	p, year := spanOf(strings.TrimRight(groups[2]+groups[4]+groups[7], "- ")), readYear(groups[3]+groups[5]+groups[6])
	if !p.CanBeIn(year) {
		return p, false
	}
	p.Year, p.Basis = year.Year, max(p.Basis, year.Basis)
	if groups[1] != "" {
		if p.Span == Half {
			p.Part *= 2
		}
		p.Span = spanOf(groups[1]).Span
	}
	return p, p.Span != Half || p.Part <= 2
}

// readMonths reads a run of months, such as "April to June 2024", if it makes whole quarters.
func readMonths(groups []string) (Period, bool) {
	months := (monthOf(groups[2])-monthOf(groups[1])+12)%12 + 1
	p, ok := readEnded([]string{"", strconv.Itoa(months) + " months", "", groups[2]})
	return p, ok && months%3 == 0
}

// readStart reads the start of a year: "the first three quarters of 2024".
func readStart(groups []string) (Period, bool) {
	p, quarters, ok := readEdge(groups)
	if p.Span, p.Part = YearToDate, quarters; quarters == 1 {
		p.Span = Quarter
	}
	return p, ok
}

// readEnd reads the end of a year: "the last quarter of 2024", "the final six months of FY2023".
func readEnd(groups []string) (Period, bool) {
	p, quarters, ok := readEdge(groups)
	switch inQuarters := strings.Contains(groups[2], "quarter"); {
	case quarters == 1:
		p.Span, p.Part = Quarter, 4
	case quarters == 2 && !inQuarters:
		p.Span, p.Part = Half, 2
	case quarters < 4 || inQuarters:
		p.Span, p.Part, p.ToYear, p.ToPart = Quarter, 5-quarters, p.Year, 4
	}
	return p, ok
}

// readEdge reads a count, a unit and a year, which must make whole quarters of that year.
func readEdge(groups []string) (year Period, quarters int, ok bool) {
	count, unit := max(number(groups[1]), 1), groups[2]
	year = readYear(groups[3])
	year.Basis = max(year.Basis, basisOf(unit))
	months := 3 * count
	if strings.HasSuffix(unit, "half") {
		months = 6 * count
	} else if strings.HasSuffix(unit, "months") {
		months = count
	}
	return year, months / 3, months%3 == 0 && months <= 12
}
