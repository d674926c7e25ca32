package check

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A dimension is one of the things that say which figure is meant.
type dimension int

const (
	company dimension = iota
	metric
	period
	// part is a segment, product or region.
	part
	dimensions
)

// A mention is some words that name a company, a metric, a period or a part.
type mention struct {
	dimension
	// The words are the tokens from first to last.
	first, last int
	text        string
	// names are a company's name and symbols, a metric's name, or a part's.
	names []string
	// periods are several where one period is named in two ways: "FY2024 (ended June 30, 2024)".
	periods []query.Period
	// months is the length of a window that ends today, as in "3-month return".
	months int
	// shift is the months from some other period, as in "a year earlier", and month one that is named without its year.
	shift, month int
	// aside is set on what something else is compared with: "than Apple", "from FY2023".
	aside bool
}

// marketMeasures are the ways of naming what the market and portfolio tools measure, squeezed.
// A phrase stands for every measure that contains one of its names.
var marketMeasures = map[string]string{
	"marketcap": "market_cap", "marketcapitalization": "market_cap", "marketvalue": "market_cap holding_value portfolio_value", "enterprisevalue": "enterprise_value",
	"pe": "pe_", "pricetoearnings": "pe_", "forwardpe": "pe_forward", "trailingpe": "pe_trailing pe_ratio", "beta": "beta", "dividendyield": "dividend_yield",
	"52weekhigh": "high_52w", "52weeklow": "low_52w", "52weekrange": "_52w", "pricetarget": "price_target", "targetprice": "price_target",
	"totalreturn": "total_return", "includingdividends": "total_return", "dividendsreinvested": "total_return", "pricereturn": "price_return", "costbasis": "cost", "averagecost": "average_cost",
	"shareprice": "price close", "stockprice": "price close", "price": "price close high low cost", "margin": "margin", "margins": "margin",
	"52wrange": "_52w", "52wkrange": "_52w", "evebitda": "ev_to_ebitda", "mktcap": "market_cap", "mcap": "market_cap", "px": "price close high low cost", "wt": "weight",
}

// shorthand holds the names of metrics that answers use and questions don't, squeezed.
var shorthand = map[string]string{
	"rev": "revenue", "revs": "revenue", "gm": "gross_margin", "gp": "gross_profit", "om": "operating_margin", "opm": "operating_margin", "opmargin": "operating_margin", "ebitmargin": "operating_margin",
	"oi": "operating_income", "opinc": "operating_income", "opincome": "operating_income", "opprofit": "operating_income", "ni": "net_income", "netinc": "net_income",
	"operatingactivities": "operating_cash_flow", "opcashflow": "operating_cash_flow", "opcf": "operating_cash_flow", "operatingcash": "operating_cash_flow",
	"earningsbeforeinteresttaxesdepreciationandamortization": "ebitda", "stinvestments": "short_term_investments", "ltdebt": "long_term_debt", "repurchases": "share_repurchases",
	"repurchased": "share_repurchases", "boughtback": "share_repurchases", "buyingback": "share_repurchases", "buysback": "share_repurchases", "divs": "dividends_paid",
	"taxbill": "income_tax", "operatinglevel": "operating_income", "operatingline": "operating_income", "beforetax": "pretax_income", "beforeincometaxes": "pretax_income", "capitalprojects": "capex", "beforetaxes": "pretax_income",
}

const (
	asides       vocabulary = " than from vs versus against compared relative unlike since ahead behind above below beat outpaced outpacing trailed trailing exceeded exceeding "
	metricAsides vocabulary = " of to by including excluding less minus plus after before / ÷ times "
	filingWords  vocabulary = " filed published dated released announced issued retrieved due expires bought purchased sold "
)

func (j *judgement) findMentions(s *statement) []mention {
	var found []mention
	for i := 0; i < len(s.tokens); i++ {
		m, ok := j.mentionAt(s, i)
		if !ok {
			m, ok = j.formerOrLatter(s, i, found)
		}
		if !ok {
			continue
		}
		for _, t := range s.tokens[m.first : m.last+1] {
			m.text += " " + t.Text
		}
		m.text, m.aside, i = strings.NewReplacer(" - ", "-", " / ", "/").Replace(m.text[1:]), s.setsAside(m), m.last
		if last := len(found) - 1; last >= 0 && s.restates(found[last], m) {
			found[last].last, found[last].text, found[last].periods = m.last, found[last].text+", "+m.text, append(found[last].periods, m.periods...)
			continue
		}
		if last := len(found) - 1; last >= 0 && s != j.question && s.countsFrom(found[last], m) {
			found[last] = m.shiftedBy(found[last])
			continue
		}
		found = append(found, m)
	}
	found = s.withoutFormulas(found)
	// In "more than Apple in FY2024", the only period is both sides'.
	isPeriod := func(m mention) bool { return m.dimension == period }
	if at := slices.IndexFunc(found, isPeriod); at > 0 && !slices.ContainsFunc(found[at+1:], isPeriod) && found[at-1].dimension == company && found[at-1].last == found[at].first-2 && !asides.has(s.word(found[at].first-1)) {
		found[at].aside = false
	}
	return found
}

// withoutFormulas drops the metrics of a definition, such as "operating cash flow less capex", which names neither.
func (s *statement) withoutFormulas(found []mention) []mention {
	for i := len(found) - 1; i > 0; i-- {
		if a, b := found[i-1], found[i]; a.dimension == metric && b.dimension == metric && vocabulary(" less minus plus ").has(strings.TrimSpace(s.words(a.last+1, b.first))) && !s.leadsFigure(b.last+1) {
			found, i = slices.Delete(found, i-1, i+1), i-1
		}
	}
	return found
}

// formerOrLatter reads those words as one of the two companies named before them.
func (j *judgement) formerOrLatter(s *statement, i int, found []mention) (mention, bool) {
	which := slices.Index([]string{"former", "latter"}, s.word(i))
	if which < 0 || s.word(i-1) != "the" {
		return mention{}, false
	}
	isName := func(m mention) bool { return m.dimension == company && m.text != "former" && m.text != "latter" }
	named := lists.Filter(found, isName)
	for at := s.index - 1; named == nil && at >= max(s.index-3, 0); at-- {
		named = lists.Filter(j.statements[at].mentions, isName)
	}
	if len(named) != 2 {
		return mention{}, false
	}
	return mention{dimension: company, first: i, last: i, names: named[which].names}, true
}

func (j *judgement) mentionAt(s *statement, i int) (mention, bool) {
	t := s.tokens[i]
	if t.Kind == query.Mark {
		return mention{}, false
	}
	m := mention{first: i, last: i}
	const longestName = 10
	// The longest run of words that names a part or a market measure.
	var words []byte
	for last := i; last < min(i+longestName, len(s.tokens)) && s.word(last) != ""; last++ {
		if words = append(words, squeeze(s.word(last))...); s.token(last).Kind == query.Mark {
			continue
		}
		if names, ok := marketMeasures[string(words)]; ok && (t.Kind != query.CompanyTerm || t.Company.ID == 0) {
			m.dimension, m.last, m.names = metric, last, strings.Fields("* "+names)
		} else if name, ok := shorthand[string(words)]; ok && (t.Kind != query.CompanyTerm || t.Company.ID == 0 && t.Word == "gm") {
			m.dimension, m.last, m.names = metric, last, []string{name}
		} else if names := j.partsNamed(string(words), t); names != nil && (last > i || t.Kind != query.CompanyTerm) && s.word(last+1) != "$" {
			m.dimension, m.last, m.names = part, last, names
		}
		if s.says(last+1, last+2, " ( ) ; : ") {
			break
		}
	}
	if m.names != nil {
		// "By a wide margin" is an idiom.
		return m, t.Word != "margin" || m.last > i || !s.says(i-4, i-1, " by ") || !s.says(i-3, i, " a some ")
	}
	if next := cmp.Or(s.token(i+1).figure, s.token(i+2).figure); next != nil && (next.at == i+1 || s.word(i+1) == ":") && next.amount.Unit == amount.Percent && vocabulary(" gross operating net ").has(t.Word) && s.token(i-1).Kind == query.Mark {
		m.dimension, m.names = metric, []string{t.Word + "_margin"}
		return m, true
	}
	if m, ok := s.timeAt(i); ok && (t.Kind != query.CompanyTerm || t.Company.ID == 0) {
		return m, !s.says(i-2, i, filingWords) || m.month == 0
	}
	switch t.Kind {
	case query.CompanyTerm:
		m.dimension, m.names = company, append([]string{t.Company.Name}, t.Company.Tickers...)
		// "30% of your portfolio" and "portfolio weight" are a holding's.
		return m, t.Company.Name != wholePortfolio || !s.says(i-3, i, " of in ") && !s.says(i-2, i, " its their securities investment loan product ") && !s.says(i+1, i+2, " weight weighting share allocation ")
	case query.UnknownTerm:
		m.dimension, m.names = company, []string{query.Symbol(t.Text)}
		return m, m.names[0] != ""
	case query.MetricTerm:
		m.dimension, m.names = metric, []string{t.Metric}
		// "Net income growth" and "R&D margin" are one metric each.
		if next := s.word(i + 1); next == "margin" || next == "growth" {
			if longer, ok := metrics.Lookup(t.Metric + "_" + next); ok {
				m.names[0], m.last = longer.Name, i+1
			}
		}
		return m, !vocabulary(" call release report date season ").has(s.word(i+1)) && (s.word(i+1) != "-" || !s.says(i+2, i+3, " light heavy rich poor free intensive related based driven "))
	case query.PeriodTerm:
		m.dimension, m.periods = period, []query.Period{t.Period}
		// "Reported in January 2025" and "the July 2024 report" say when it was published.
		published := t.Period.MonthOnly && t.Period.Span == query.AnySpan && (s.says(i-2, i-1, " reported said disclosed ") || s.token(i+1).Kind == query.ScopeTerm || s.says(i+1, i+3, " report filing release "))
		return m, !s.says(i-2, i, filingWords) && !published
	default:
		return m, false
	}
}

// setsAside reports whether the words before a mention make it the object of a comparison.
func (s *statement) setsAside(m mention) bool {
	i := m.first - 1
	for vocabulary(" the its their your that . in of with to ").has(s.word(i)) && (m.dimension != metric || !metricAsides.has(s.word(i))) || m.dimension != metric && s.token(i).Kind == query.CompanyTerm || s.token(i).ids != nil {
		i--
	}
	if s.word(i-1) == "same" && s.word(i+1) == "of" {
		i -= 3 // "from the same quarter of 2022"
	}
	word := s.word(i)
	switch m.dimension {
	case metric:
		return s.isBackground(m) || asides.has(word) && word != "trailing" || metricAsides.has(word) && s.token(i-1).Kind != query.Mark || word == "on" && s.leadsOn(m) || word == "under" || word == "near"
	case period:
		// "The 10-Q for the second quarter" says where, not when.
		if word == "for" && s.token(i-1).Kind == query.ScopeTerm {
			return true
		}
		ranged := len(m.periods) > 0 && m.periods[0].ToYear != 0
		dated := len(m.periods) > 0 && m.periods[0].Year != 0
		return !ranged && (asides.has(word) || dated && (word == "over" && i > 0 || word == "on" || word == "after" || word == "before" || s.says(m.first-4, m.first-1, " after following ") && s.says(m.first-3, m.first, " a an ") && s.word(m.last+1) == ","))
	case part:
		return asides.has(word) && word != "from" || vocabulary(" by excluding despite thanks outside ").has(word) || word == "and" && s.says(i-3, i, " than outside excluding ")
	default:
		return asides.has(word)
	}
}

// leadsOn tells "earned $2 billion on revenue of $9 billion" from "spent $2 billion on R&D".
func (s *statement) leadsOn(m mention) bool {
	return s.word(m.last+1) == "of" || baseOf(m.names[0]) == "revenue" || m.names[0] == "*"
}

// restates reports whether next gives the closing date of the period just named.
func (s *statement) restates(named, next mention) bool {
	if len(named.periods) != 1 || len(next.periods) != 1 || named.periods[0].Year == 0 || next.periods[0].End == 0 || next.first-named.last > 6 {
		return false
	}
	between := s.tokens[named.last+1 : next.first]
	return (next.periods[0].Span != query.AnySpan || s.says(named.last, next.first, " ended ending ")) &&
		!slices.ContainsFunc(between, func(t token) bool { return !vocabulary(" ( , - the its which ended ending on ").has(t.Word) })
}

// squeeze keeps a name's letters and digits, in lower case.
func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r > 0x7f {
			return r
		}
		return -1
	}, strings.ReplaceAll(strings.ToLower(name), "&", "and"))
}

// qualifies reports whether a metric only narrows the one before it: "revenue net of interest expense".
func (s *statement) qualifies(m mention) bool {
	return m.dimension == metric && (s.words(m.first-2, m.first) == " net of" || s.says(m.first-1, m.first, " excluding before after ")) && len(s.within(metric, max(m.first-4, 0), m.first)) > 0 && s.word(m.last+1) != "of"
}
