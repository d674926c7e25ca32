package planner

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A marketRequest is the part of a question about share prices, valuation and holdings.
type marketRequest struct {
	// topics are live_finance_researcher's.
	topics []string
	// period and benchmark are in words that the live tool reads.
	period, benchmark string
	// day is set where the period is one date, whose close is wanted.
	day bool
	// bygone is set where a price is asked for in a dated period, whose last close answers.
	bygone bool
	// lead are the measures that the question names, which the answer leads with.
	lead      []namedMeasure
	valuation bool
	holdings  bool
	// trades is set where the dealings are asked about, not only what is held.
	trades bool
	// advice is set for "should I sell", which gets the facts and no recommendation.
	advice bool
	// order is set for "sell my shares", which gets the holding and no trade.
	order bool
	// ranking is set where only the first holdings by some measure are wanted.
	ranking ranking
	// past is a period that was asked for, but which market value, multiples and holdings cannot be given for.
	past string
}

// A namedMeasure is a measure of the live tools, and the words that asked for it, if any did.
type namedMeasure struct{ measure, words string }

func (m *marketRequest) wanted() bool {
	return len(m.topics) > 0 || m.valuation || m.holdings || m.advice
}

func (m *marketRequest) names(measure string) bool {
	return slices.ContainsFunc(m.lead, func(named namedMeasure) bool { return named.measure == measure })
}

// A cue is a way of asking for a topic. A loose one has other meanings in filings.
type cue struct {
	topic string
	lead  []string
	loose bool
	rule  rule
}

const (
	valuationTopic = "valuation"
	stock          = `(?:stock|stocks|share|shares)`
	per            = ` (?:/|to) `
)

var cues = []cue{
	{"statistics", []string{"pe_forward"}, false, words(`forward (?:p` + per + `e|pe|price` + per + `earnings)`)},
	{valuationTopic, []string{"pe_ratio"}, false, words(`(?:trailing )?(?:p / e|pe|price(?: /| to)? earnings|earnings multiple)|(?:cheap(?:er|est)?|expensive) (?:on|by|relative to) earnings`)},
	{valuationTopic, []string{"ev_to_ebitda"}, false, words(`(?:ev|enterprise value)(?: /| to)? ebitda|ebitda multiple`)},
	{valuationTopic, []string{"price_to_sales"}, false, words(`p / s|price` + per + `(?:sales|revenue)|(?:sales|revenue) multiple|market cap (?:/|to|over|divided by)(?: its)? (?:sales|revenue)`)},
	{valuationTopic, []string{"fcf_yield"}, false, words(`(?:fcf|free cash flow) yield`)},
	{valuationTopic, []string{"enterprise_value"}, true, words(`enterprise value`)},
	{valuationTopic, nil, false, words(`(?:over|under) ?valued|fairly valued|valuation (?:multiples?|ratios?)`)},
	{valuationTopic, nil, true, words(`valuations?|multiples|cheap(?:er|est)?|expensive|valued`)},
	{"statistics", []string{"dividend_yield"}, false, words(`dividends? yields?`)},
	{"statistics", []string{"price_to_book"}, false, words(`p / b|price` + per + `book(?: value)?`)},
	{"statistics", []string{"beta"}, true, words(`beta`)},
	{"statistics", nil, true, words(`(?:key )?(?:statistics|stats)|short interest|trading volume|moving averages?`)},
	{"recommendations", []string{"price_target_mean"}, false, words(`(?:(?:average|mean|consensus) )?(?:price targets?|target prices?)`)},
	{"recommendations", []string{"analyst_rating"}, false, words(`analysts? (?:ratings?|recommendations?|think|say|rate|recommend|views?|opinions?|consensus)|wall street (?:thinks?|says?)`)},
	{"estimates", []string{"next_earnings_date"}, false, words(`(?:next|upcoming) (?:earnings|results)(?: date| report| call)?|earnings date|when (?:does|will|is) CO (?:next )?(?:report|reporting|announce)(?: (?:its )?(?:next )?(?:earnings|results))?(?: next)?`)},
	{"estimates", nil, false, words(`(?:consensus|analysts?)(?: (?:eps|earnings|revenue|and))* (?:estimates?|expect|expectations|forecasts?)(?: for (?:eps|earnings|revenue))?|(?:earnings|eps) surprises?|(?:beat|miss|beat or miss) (?:(?:earnings|eps) )?(?:estimates|expectations|consensus)`)},
	{"news", nil, true, words(`news|headlines?|happening`)},
	{"holders", nil, true, words(`(?:top |largest |biggest |major |institutional )+(?:holders|shareholders|owners|investors)|(?:institutional|insider) ownership|who owns`)},
	{"options", nil, false, words(`options? chains?|calls and puts|implied volatility`)},
	{"history", nil, false, words(`stock splits?|dividends? history|all time (?:high|low)|(?:highest|lowest) (?:close|closing price|` + stock + ` price)`)},
	{"price", []string{"market_cap"}, false, words(`market cap(?:s|italization|italisation)?|mcap`)},
	{"price", []string{"high_52w", "low_52w"}, false, words(`52 week (?:high|low|range)(?: and low)?`)},
	{"performance", nil, false, words(stock + `(?: price| market)? (?:performance|returns?|history|chart|trend)|(?:total (?:shareholder )?|price )returns?|price (?:performance|history|chart)|tsr|` +
		`(?:CO|its|the|their) ` + stock + `(?: price)?(?: has| have| is| are| been)* (?:perform(?:ed|ing)?|do|done|doing|moved?|returned|fared?|up|down|gain(?:ed)?|rise|risen|rose|fall|fallen|fell|drop(?:ped)?|changed?|gone|react(?:ed)?)|(?:out|under)perform(?:ed|ing)?`)},
	{"price", []string{"price"}, false, words(stock + ` (?:prices?|quotes?)|closing price|trading at|trade at`)},
	{"history", nil, true, words(`(?:highest|lowest) price`)},
	{"price", []string{"market_cap"}, true, words(`market value|worth`)},
	{"price", []string{"price"}, true, words(`prices?|quotes?|trading|closed? at|close`)},
	{"performance", nil, true, words(`stocks?|CO shares|returns?|returned`)},
}

var (
	advice = words(`should (?:i|we) (?:\w+ )?(?:sell|buy|hold|keep|invest|trim|add|dump|exit|short|take profits?)|(?:a|an) (?:good |bad |strong )?(?:buy|sell|investment|stock to buy)(?: now| today| right now)? \?|` +
		`time to (?:buy|sell)|worth (?:buying|selling|holding|keeping)|buy or sell|sell or hold|hold or sell|(?:you|do you) recommend`)
	mine = words(`(?:my|our) (?:\S+ ){0,4}?(?:` + stock + `|positions?|holdings?|portfolio|trades?|gains?|loss|losses|profit|cost|investments?|stake|returns?|p&l|purchase|lots?|exposure)|` +
		`(?:i|we) (?:own|hold|bought|buy|sold|paid|pay|made|make|lost|lose|last (?:buy|sell|trade))|(?:do|did) i have|am i (?:up|down|making|losing)`)
	aboutHoldings = words(`number of shares|` + stock + `|positions?|holdings?|portfolio|trades?|traded|gains?|loss|losses|profits?|costs?|basis|average|unreali[sz]ed|worth|weights?|percent|percentage|%|` +
		`last|latest|price|money|paid|pay|purchase|hold|own|per|winners?|losers?|performing|allocation|today|far`)
	dealings    = words(`trades?|traded|bought|buy|sold|sell|purchases?|lots?|when`)
	benchmark   = words(`(?:the )?(s and p(?: 500)?|sp ?500|spx|nasdaq(?: 100| composite)?|dow(?: jones)?|russell 2000)(?: index)?|(?:against|vs|versus|than|beat|beaten|to|with|(?:out|under)perform\w*) the (?:broader |overall )?(market)`)
	aboutMarket = words(stock + `|market|live|latest|today|right now|recently|lately|currently|so far|given|ratios?|multiples?|quote|price|per share|beat|beaten|relative|close|closed|gain(?:ed)?|` +
		`perform(?:ed|ing)?|returns?|percent|%|including dividends|with dividends|reinvested|analysts?|less|rate|say|says|one|outlook`)
	tradingWindow = words(`since (?:\S+ ){0,5}?(?:10 ?k|10 ?q|8 ?k|annual report|filing|earnings|results|ipo)(?: was filed| filing)?|` +
		`(?:last|past|trailing|previous) (?:(?:\d+|` + smallNumbers + `|twelve) )?(?:days?|weeks?|months?|years?|decade)|(?:\d+|` + smallNumbers + `) (?:days?|weeks?|months?|years?)|\d+(?:d|mo|y|yr)|this year|ytd|year to date`)
)

// orders matches an instruction to trade. It reads the text, because a follow-up's terms are in another order.
var orders = sync.OnceValue(func() *regexp.Regexp {
	const (
		opening = `(?:^\s*|[.;!?,] +|\b(?:then|please) +)(?:(?:please|and|then|now|ok|just|go ahead and|(?:can|could|would|will) you|(?:i|we)(?: want| need|'d like| would like)(?: you)? to|let's) +)*`
		verb    = `(?:sell(?: off)?|buy|purchase|short|dump|liquidate|unload|trim|exit|close(?: out)?|rebalance|get rid of|invest)`
		object  = `(?:(?:all|half|some|everything|my|our|it|them|me|more|a few)\b|\$?\d)`
	)
	return regexp.MustCompile(`(?i)` + opening + `(?:` + verb + ` +` + object + `|(?:place|submit|put in|execute|cancel) +(?:an?|the|my) +(?:\w+ +){0,2}(?:order|trade)\b)|^\s*(?:please +)?(?:sell|buy|dump) +(?:\S+ +)?[^\s?]+(?: +(?:now|shares|stock))*[.!]?\s*$`)
})

// read finds the topics, by their sure cues or by their loose ones.
func (m *marketRequest) read(w *wording, sure bool) {
	if sure {
		m.advice = w.take(advice)
		if m.holdings = w.take(mine) || m.order; m.holdings {
			m.trades, m.ranking = !m.advice && !m.order && w.has(dealings), readRanking(w)
			w.take(dealings)
			w.take(aboutHoldings)
		}
	}
	m.readCues(w, !sure)
	if _, groups := w.match(benchmark); groups != nil && (m.wanted() || len(w.open(query.MetricTerm)) == 0 && (!sure || groups[1] != "")) && slices.ContainsFunc(w.terms, isCompany) {
		w.take(benchmark)
		m.topics, m.benchmark = lists.AppendNew(m.topics, "performance"), groups[1]
		if m.benchmark == "" || m.benchmark[0] == 's' {
			m.benchmark = "S&P 500"
		}
	}
	if !m.wanted() {
		return
	}
	if sure && !m.holdings {
		m.readCues(w, true)
	}
	m.readWindow(w)
	w.take(aboutMarket)
}

func (m *marketRequest) readCues(w *wording, loose bool) {
	for _, c := range cues {
		// A bare "stock" beside a price or a multiple asks for nothing more.
		if c.loose != loose || loose && c.topic == "performance" && m.wanted() {
			continue
		}
		groups := w.takeGroups(c.rule)
		if groups == nil {
			continue
		}
		for _, measure := range c.lead {
			m.lead = append(m.lead, namedMeasure{measure, strings.TrimSpace(strings.ReplaceAll(groups[0], "CO ", ""))})
		}
		if c.topic == valuationTopic {
			m.valuation = true
		} else {
			m.topics = lists.AppendNew(m.topics, c.topic)
		}
	}
}

// readWindow takes the period that belongs to the shares. With figures in the
// question too, that is only one that follows the words about the shares.
func (m *marketRequest) readWindow(w *wording) {
	lastMetric := -1
	if open := w.open(query.MetricTerm); len(open) > 0 {
		lastMetric = open[len(open)-1]
	}
	ours := func(i int) bool {
		return lastMetric < 0 && !w.has(results) || slices.Contains(w.used[lastMetric+1:max(i, lastMetric+1)], true) && (len(w.open(query.PeriodTerm)) > 1 || !isPeriod(w.terms[i]) || w.terms[i].Period.Latest() && w.terms[i].Period.Span != query.Quarter)
	}
	matched, _ := w.match(tradingWindow)
	if len(matched) > 0 && w.terms[matched[0]].Word == "since" {
		lastMetric = slices.Max(append(lists.Filter(w.open(query.MetricTerm), func(i int) bool { return i < matched[0] }), -1))
	}
	if len(matched) == 0 || !ours(matched[0]) || w.used[matched[0]] {
		matched = lists.Filter(w.open(query.PeriodTerm), ours)
	}
	if len(matched) == 0 || len(m.topics) == 0 && !m.advice {
		return
	}
	first, last := matched[0], matched[0]
	for slices.Contains(matched, last+1) || last+2 < len(w.terms) && slices.Contains(matched, last+2) && w.terms[last+2].Period.End != 0 {
		last++
	}
	if first > 0 && w.terms[first-1].Word == "since" {
		first--
	}
	w.use(first, last)
	m.period = query.Text(w.terms[first : last+1])
	if t := w.terms[first]; first == last && isPeriod(t) && t.Period.Span == query.AnySpan && t.Period.MonthOnly {
		m.period = "in " + m.period
	}
	m.day = first == last && w.terms[last].Period.End != 0 && !w.terms[last].Period.MonthOnly && w.terms[last].Period.Span == query.AnySpan
	if t := w.terms[first]; first == last && isPeriod(t) && !t.Period.Latest() && !t.Period.Since {
		m.bygone = m.names("price") && !m.day
		if m.names("market_cap") {
			m.past = t.Text
		}
	}
	if slices.Contains(m.topics, "price") {
		// "The price two years ago" is the close from which that return starts.
		m.day = m.day || first == last && strings.HasSuffix(m.period, " ago") && !slices.Contains(m.topics, "performance") && !w.has(rising) && !w.has(addsOn)
		m.topics = lists.AppendNew(m.topics, "performance")
	}
}

// settle completes the topics once the rest of the question is known.
func (m *marketRequest) settle(w *wording, withFigures, explains bool) {
	if m.advice {
		m.holdings, m.topics = true, lists.AppendNew([]string{"price", "performance"}, m.topics...)
	}
	if m.advice || m.order {
		for _, i := range w.leftover() {
			w.used[i] = true
		}
	}
	var unnamed []string
	if m.advice {
		unnamed = []string{"price_target_mean"}
	} else if m.valuation && len(m.lead) == 0 {
		unnamed = []string{"pe_ratio", "ev_to_ebitda", "price_to_sales", "fcf_yield"}
	}
	for _, measure := range unnamed {
		m.lead = append(m.lead, namedMeasure{measure: measure})
	}
	if slices.Contains(m.topics, "performance") || slices.Contains(m.topics, "recommendations") {
		m.topics = lists.AppendNew([]string{"price"}, m.topics...)
	}
	if explains && !withFigures && slices.Contains(m.topics, "price") {
		m.topics = lists.AppendNew(m.topics, "performance", "news")
	}
	if m.wanted() && !withFigures {
		w.take(harmless)
		w.take(rising)
	}
	if m.valuation || m.holdings {
		// Neither has a past: a period that is left asks for something else.
		for _, i := range w.open(query.PeriodTerm) {
			if !withFigures && !w.terms[i].Period.Latest() {
				m.past = w.terms[i].Text
			}
		}
	}
}
