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
	said := readQuery(parser, withTickersForNamesakes(request))
	if len(request.Topics) > 0 && len(request.Companies) > 0 && request.Period == "" { // the query is then only a caption
		said.period, said.indexes = period{}, nil
	}
	if asked.period = said.period; request.Period != "" {
		if asked.period, err = parsePeriod(request.Period); err != nil {
			return asked, err
		}
	}
	names, benchmark := said.subjects(request.Companies)
	if asked.securities, err = d.resolveAll(ctx, names); err != nil {
		return asked, err
	}
	if benchmark = cmp.Or(request.Benchmark, benchmark); benchmark != "" {
		asked.benchmark = new(d.Resolve(ctx, benchmark))
	}
	wanted := request.Topics
	if len(wanted) == 0 {
		wanted = topicsIn(said.rest, asked)
	}
	asked.topics, err = topicsNamed(wanted)
	return asked, err
}

// A plainQuery is what the words of a query name.
type plainQuery struct {
	names, indexes []string
	period         period
	// rest is the query without its indexes, marked symbols and period of trading days.
	rest string
}

func readQuery(parser *query.Parser, text string) (said plainQuery) {
	text, said.indexes = takeIndexes(text)
	if theMarket().MatchString(text) {
		said.indexes = append(said.indexes, indexes()[0].name)
	}
	said.period, text = takePeriod(text)
	said.rest = markedSymbol().ReplaceAllString(text, " ")
	parsed := parser.Parse(said.rest)
	said.names = append(namesIn(parsed), markedSymbol().FindAllString(text, -1)...)
	if len(parsed.Periods) == 0 {
		return said
	}
	// In "Q2 2024 revenue and current stock performance", the quarter is not the price's.
	reported := parsed.Periods[0]
	if said.period.filing != "" || said.period.isZero() && !reported.Latest() && (reported.Since || !present().MatchString(said.rest)) {
		said.period.fiscal = &reported
	}
	return said
}

// subjects returns what the question is about: the companies given, or else the query's. An index is the benchmark unless it stands alone.
func (q plainQuery) subjects(given []string) (names []string, benchmark string) {
	switch {
	case len(given) > 0:
		return given, cmp.Or(q.indexes...)
	case len(q.names) > 0:
		return q.names, cmp.Or(q.indexes...)
	case len(q.indexes) > 0:
		return q.indexes, ""
	}
	return []string{leftover(q.rest)}, ""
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
