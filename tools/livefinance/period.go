package livefinance

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/tools/livefinance/market"
)

// A period is a stretch of trading days as it was asked for. Those that depend
// on a company's filings get their dates from [Desk.window].
type period struct {
	window market.Window
	// day is set where one date was named.
	day filings.Date
	// filing is the form since whose filing the period runs, or "filing" for any report.
	filing string
	// fiscal is the period itself or, with filing, the one that the filing reports on.
	fiscal *query.Period
	// err says why the dates that were named cannot be read.
	err error
}

func (p period) isZero() bool { return p == period{} }

const (
	monthName = layout.MonthPattern + `\.?`
	anyDate   = `(\d{4}-\d\d?-\d\d?|\d\d?[/.]\d\d?[/.]\d{4}|` + monthName + ` \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d?(?:st|nd|rd|th)? ` + monthName + `,? \d{4})`
	anyCount  = `(\d{1,4}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)`
	anyLength = `(d|days?|w|wks?|weeks?|m|mos?|months?|quarters?|y|yrs?|years?|decades?)`
)

// A phrase is one way of naming a period. read gets the pattern's groups.
type phrase struct {
	pattern lazy.Pattern
	read    func(groups []string) period
}

var phrases = []phrase{
	{words(`(?:from |between )?` + anyDate + ` ?(?:to|and|through|until|-|–|\.\.) ?` + anyDate), betweenDates},
	{words(`(?:since|from|after) ` + anyDate), func(g []string) period {
		from, err := query.ParseDate(g[0])
		return period{window: market.Window{Label: "since " + from.String(), From: from}, err: err}
	}},
	{words(`since ((?:[\w'’]+ ){0,5}?)(10-?k|10-?q|8-?k|20-?f|annual report|quarterly report|filing|report(?:ed)?|earnings|results)(?: filing)?`), sinceFiling},
	{words(`(since|in|during) (` + monthName + `) (\d{4})`), inMonth},
	{words(`(?:^|on |as of |at |expiring |for )` + anyDate), func(g []string) period {
		day, err := query.ParseDate(g[0])
		return period{day: day, err: err}
	}},
	{words(`ytd|year.to.date|this year`), func([]string) period {
		return period{window: market.Window{Label: "year to date", YearToDate: true}}
	}},
	{words(`^max$|all.time|since (?:its |the )?(?:ipo|listing|inception)`), func([]string) period {
		return period{window: market.Window{Label: "whole history"}}
	}},
	{words(`(?:past|last|trailing|previous|over) (?:` + anyCount + `[ -]?)?` + anyLength), trailing},
	{words(anyCount + `[ -]?` + anyLength + `(?:$| ago| (?:total |price |stock |share )*(?:returns?|performance|chart|history|change|gain))`), trailing},
	{words(`(\d{1,2})(d|w|wk|mo|y|yr)`), trailing},
}

// takePeriod finds the first phrase that only share prices are measured over, and removes it from the text.
func takePeriod(text string) (period, string) {
	for _, phrase := range phrases {
		at := phrase.pattern().FindStringIndex(text)
		if at == nil {
			continue
		}
		groups := phrase.pattern().FindStringSubmatch(text)[1:]
		found, kept := phrase.read(groups), ""
		switch {
		case found.filing != "":
			kept = groups[0] // a company or a fiscal period
		case strings.Contains(text[at[0]:at[1]], "histor"):
			kept = "history"
		}
		return found, text[:at[0]] + " " + kept + " " + text[at[1]:]
	}
	return period{}, text
}

func betweenDates(groups []string) period {
	from, fromErr := query.ParseDate(groups[0])
	to, toErr := query.ParseDate(groups[1])
	err := errors.Join(fromErr, toErr)
	if err == nil && to <= from {
		err = fmt.Errorf("the period ends on %s, which is not after its start on %s", to, from)
	}
	return period{window: market.Window{Label: from.String() + " to " + to.String(), From: from, To: to}, err: err}
}

func sinceFiling(groups []string) period {
	// ParseForm would take a bare word, such as "earnings", for a form's code.
	if form, err := query.ParseForm(groups[1]); err == nil && strings.ContainsAny(groups[1], " 0123456789") {
		return period{filing: form}
	}
	return period{filing: anyReport}
}

func inMonth(groups []string) period {
	first, err := time.Parse("Jan 2006", groups[1][:3]+" "+groups[2])
	window := market.Window{Label: first.Format("January 2006"), From: filings.DateOf(first) - 1}
	if strings.EqualFold(groups[0], "since") {
		window.Label = "since " + window.Label
	} else {
		window.To = filings.DateOf(first.AddDate(0, 1, -1))
	}
	return period{window: window, err: err}
}

func trailing(groups []string) period {
	count, err := strconv.Atoi(groups[0])
	if err != nil {
		count = max(1, slices.Index(strings.Split(strings.Trim(anyCount, "()"), "|"), strings.ToLower(groups[0])))
	}
	switch unit := strings.ToLower(groups[1]); {
	case count == 0:
		return period{err: errors.New("the period has no length")}
	case strings.HasPrefix(unit, "dec"):
		return period{window: months(120 * count)}
	case unit[0] == 'y':
		return period{window: months(12 * count)}
	case unit[0] == 'q':
		return period{window: months(3 * count)}
	case unit[0] == 'm':
		return period{window: months(count)}
	case unit[0] == 'w':
		return period{window: market.Window{Label: english.Count(count, "week"), Days: 7 * count}}
	case count == 5: // five trading days
		return period{window: market.Window{Label: "1 week", Days: 7}}
	}
	return period{window: market.Window{Label: english.Count(count, "day"), Days: count}}
}

func months(count int) market.Window {
	if count%12 == 0 {
		return market.Window{Label: english.Count(count/12, "year"), Months: count}
	}
	return market.Window{Label: english.Count(count, "month"), Months: count}
}

// parsePeriod reads text that is nothing but a period.
func parsePeriod(text string) (period, error) {
	found, rest := takePeriod(strings.TrimSpace(text))
	if found.filing != "" {
		if periods := query.NewParser(nil, nil).Parse(rest).Periods; len(periods) > 0 {
			found.fiscal = &periods[0]
		}
		return found, nil
	}
	if !found.isZero() && strings.TrimSpace(aroundAName().ReplaceAllString(rest, "")) == "" {
		return found, found.err
	}
	reported, err := query.ParsePeriod(text)
	if err != nil {
		return period{}, fmt.Errorf("%.60q is no period; try 6mo, ytd, 5y, max, 2024, \"since 2024-01-30\" or \"2024-01-02 to 2024-06-28\"", text)
	}
	if reported.Span == query.TTM && reported.Latest() {
		return period{window: months(12)}, nil
	}
	return period{fiscal: &reported}, nil
}

const anyReport = "filing"
