package livefinance

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/tools/livefinance/market"
)

// words returns a lazily compiled pattern that matches whole words in any letter case.
func words(pattern string) lazy.Pattern {
	return lazy.Regexp(`(?i)\b(?:` + pattern + `)\b`)
}

var (
	topicCues = sync.OnceValue(func() map[string]*regexp.Regexp {
		cues := map[string]*regexp.Regexp{}
		for _, t := range topics {
			cues[t.name] = words(t.cues)()
		}
		return cues
	})
	outlookCue  = words(`outlook|prospects|should (?:i|we)|buy or sell|(?:good|a) (?:buy|sell)`)
	theMarket   = words(`(?:against|vs\.?|versus|than|relative to|compared (?:to|with)|beat(?:en)?|(?:out|under)perform\w*) (?:the |its |an? )?(?:broader |overall )?(?:market|index|benchmark)`)
	exchangeTag = words(`(?:on (?:the )?)nasdaq|nasdaq ?:`)
	present     = words(`current(?:ly)?|today|now|recent(?:ly)?|live`)
	aroundAName = words(`what|is|are|was|has|how|the|of|for|a|an|me|get|show|give|find|latest|current|today|now|recent|stocks?|shares?|and|s`)
	notATicker  = words(`USD|EUR|GBP|ETFS?|IPO|ADRS?|NYSE|ATH|RSI|PEG|PE|EV`)
	// markedSymbol matches the symbols of indexes, currency pairs, futures, coins and foreign listings, which no directory of filers has.
	markedSymbol = lazy.Regexp(`\^[A-Z0-9]+|\b[A-Z]+(?:=[XF]|-USD)\b|\b[A-Z0-9][A-Z0-9-]+\.(?:[A-Z]{2}|[LTVF])\b`)
	outlookParts = []string{"estimates", "recommendations", "news"}
)

// read turns a request into a question.
func (d *Desk) read(ctx context.Context, request Request) (asked question, err error) {
	if len(request.Query) > longestQuery {
		return asked, fmt.Errorf("the query is longer than %d bytes", longestQuery)
	}
	parser, err := d.parser(ctx)
	if err != nil {
		return asked, err
	}
	text, mentioned := takeIndexes(request.Query)
	if theMarket().MatchString(text) {
		mentioned = append(mentioned, indexes()[0].name)
	}
	asked.period, text = takePeriod(text)
	marked := markedSymbol().FindAllString(text, -1)
	text = markedSymbol().ReplaceAllString(text, " ")
	parsed := parser.Parse(text)
	switch {
	case request.Period != "":
		if asked.period, err = parsePeriod(request.Period); err != nil {
			return asked, err
		}
	case len(request.Topics) > 0 && len(request.Companies) > 0: // the query is then only a caption
		asked.period, mentioned = period{}, nil
	case asked.period.filing != "" && len(parsed.Periods) > 0:
		asked.period.fiscal = &parsed.Periods[0]
	case asked.period.isZero() && len(parsed.Periods) > 0 && !parsed.Periods[0].Latest() && (parsed.Periods[0].Since || !present().MatchString(text)):
		asked.period.fiscal = &parsed.Periods[0]
	}

	names := request.Companies
	if len(names) == 0 {
		names = append(namesIn(parsed), marked...)
	}
	if len(names) == 0 {
		names, mentioned = mentioned, nil
	}
	if len(names) == 0 {
		names = []string{leftover(text)}
	}
	if asked.securities, err = d.resolveAll(ctx, names); err != nil {
		return asked, err
	}
	if mentioned = append([]string{request.Benchmark}, mentioned...); cmp.Or(mentioned...) != "" {
		benchmark := d.Resolve(ctx, cmp.Or(mentioned...))
		asked.benchmark = &benchmark
	}
	wanted := request.Topics
	if len(wanted) == 0 {
		wanted = topicsIn(text, asked)
	}
	asked.topics, err = topicsNamed(wanted)
	return asked, err
}

// namesIn lists the securities of a query in order, keeping each share class that was typed.
func namesIn(parsed query.Query) (names []string) {
	for i, term := range parsed.Terms {
		symbol, err := market.Symbol(term.Text)
		switch {
		case term.Kind == query.CompanyTerm && slices.Contains(term.Company.Tickers, symbol):
			names = append(names, symbol)
		case term.Kind == query.CompanyTerm:
			names = append(names, nameOf(term.Company))
		case term.Kind == query.UnknownTerm:
			names = append(names, term.Text)
		// Funds are in no directory of companies, so a capitalised stranger may be a ticker.
		case term.Name() && err == nil && symbol == term.Text && len(symbol) > 1 && !notATicker().MatchString(symbol) && (i == 0 || parsed.Terms[i-1].Text != "("):
			names = append(names, symbol)
		}
	}
	return names
}

func nameOf(company filings.Company) string {
	if len(company.Tickers) > 0 {
		return company.Tickers[0]
	}
	return company.Name
}

// leftover returns what may be a name in a query that has no known or capitalised one: "ocado share price".
func leftover(text string) string {
	for _, t := range topics {
		text = topicCues()[t.name].ReplaceAllString(text, " ")
	}
	text = aroundAName().ReplaceAllString(outlookCue().ReplaceAllString(text, " "), " ")
	return strings.Trim(strings.Join(strings.Fields(text), " "), " ?.!,'’")
}

// topicsIn returns the price and whatever else the words ask for; recent performance if nothing else.
func topicsIn(text string, asked question) []string {
	names := []string{"price"}
	for _, t := range topics[1:] {
		if topicCues()[t.name].MatchString(text) {
			names = append(names, t.name)
		}
	}
	if len(names) == 1 || asked.benchmark != nil {
		names = append(names, "performance")
	}
	if outlookCue().MatchString(text) {
		names = append(names, outlookParts...)
	}
	return names
}

func topicsNamed(names []string) ([]topic, error) {
	wanted := map[string]bool{}
	var known []string
	for _, t := range topics {
		known = append(known, t.name)
	}
	for _, name := range names {
		switch name = strings.ToLower(strings.TrimSpace(name)); {
		case name == "outlook":
			for _, part := range outlookParts {
				wanted[part] = true
			}
		case slices.Contains(known, name):
			wanted[name] = true
		default:
			return nil, fmt.Errorf("there is no topic %q; the topics are %s and outlook", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(topics), func(t topic) bool { return !wanted[t.name] }), nil
}
