package planner

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A figureRequest is the part of a question that filings' figures answer.
type figureRequest struct {
	// metrics were asked for. context is shown beside them where it is available.
	metrics, context []string
	formulas         []formula
	statement        filings.Statement
	// breakdown is segment, product or geography.
	breakdown string
	// unbroken are the metrics that are only named beside a breakdown.
	unbroken []string
	// lines are names that are no metrics, but may be a segment's or a statement's own. caption is all of them in words.
	lines   []line
	caption string
	// portionOf is the line of which the others are wanted as shares.
	portionOf string
	// peers is set where the question leaves the choice of companies to compare with open.
	peers bool

	periods []query.Period
	// paired is set where each company has the period at its own position.
	paired bool
	// assumed is set where the question named no period.
	assumed bool
	asOf    filings.Date

	// What to work out across the periods or the companies.
	change, average, sum, difference bool
	multiple                         multiple
	// compound is the length of a CAGR in years.
	compound int
	// compoundToDate asks for the CAGR over a run of years whose length only the filings can tell.
	compoundToDate bool
	lowest         bool
	// peak asks for the period in which a metric was highest, or lowest.
	peak bool

	// premise is 1 where the question takes it that the metric rose, and -1 that it fell.
	premise int

	// at holds the positions of the terms that ask for figures.
	at []int
	// doubts are the parts of the question that no rule could honour.
	doubts []string
}

func (f *figureRequest) wanted() bool {
	return len(f.metrics)+len(f.formulas) > 0 || f.byLine()
}

// wantsWork reports whether the answer is a calculation, rather than the figures themselves.
func (f *figureRequest) wantsWork() bool {
	return f.average || f.sum || f.difference || f.multiple != noMultiple || f.compoundToDate || len(f.formulas) > 0 || f.portionOf != ""
}

// byLine reports whether the filings, not the question, decide which lines come back.
func (f *figureRequest) byLine() bool { return f.statement != "" || f.breakdown != "" }

var (
	results     = words(`results|financials|financial (?:performance|results|summary|highlights|overview)|financially|key (?:figures|metrics|numbers)|highlights|overview`)
	margins     = words(`margins|profitability|(?:more|most|less|least|how) profitable`)
	profitable  = words(`(?:un)?profitable|(?:make|made|lose|lost|turn|turned) (?:a profit|money)|(?:money )?did CO (?:make|earn|lose)|CO (?:made|earned)`)
	liquidity   = words(`liquidity`)
	breakdownBy = words(`(?:broken down |breakdown |split |mix )?(?:by|per|each|across)(?: its| the)?(?: business| operating| reportable| reporting| geographic)? (segment|division|product|geography|region|country|geographies)s?(?: (?:category|categories|lines?|areas?))?|` +
		`(segment|product|geographic|regional) (?:breakdown|split|mix)|break ?down|(?:CO|its) (segment)s?|` +
		`(?:which|what|(?:largest|biggest|smallest))(?: of)?(?: CO| its| the)*(?: business| operating| reportable| geographic)? (segment|division|product|geography|region)s?(?: (?:category|categories|lines?))?`)
	unnamedPeers = words(`(?:its|their)(?: main| closest| industry)? (?:competitors|peers|rivals)|(?:vs|versus|against|to|with) (?:competitors|peers|rivals)`)
	shareCount   = words(`how many shares (?:does|did|of) CO(?: have| are there)?(?: outstanding)?`)
	bareLoss     = words(`loss|losses|income`)
	sold         = words(`how much (?:did|does|has) CO (?:sell|sold)`)
	owed         = words(`(?:how much|what) (?:did|does) CO owe`)
	bareEquity   = words(`equity`)
	threshold    = words(`(?:above|below|exceed(?:ed|s)?|under|over|at least|(?:more|less|greater|higher|lower) than) (?:\$ )?[\d.]+(?: ?(?:%|percent|[bm]n?|[mb]illion|trillion))?|positive|negative|relative to`)
	claimed      = words(`(?:was|were|is|really|actually|hit|reach(?:ed)?) \$ [\d.]+ ?(?:[bm]n?|[mb]illion|trillion)?`)
	supposing    = words(`if|when|suppose|imagine`)
	multiplied   = words(`(?:doubl|tripl|quadrupl|halv)ed?`)
	ownStock     = words(`how much(?: of its)?(?: own)? stock|(?:of )?its own (?:stock|shares)`)
	harmless     = words(`(?:year|period|quarter) end|end of (?:the )?(?:year|period|quarter)|side by side|in total|(?:each|every|per|by) (?:fiscal )?year|year by year|dates?|` +
		`latest|newest|last|recently|right now|today|bring in|brought in|(?:at|as of) (?:the )?close|profile|per the|off|out|break out|curious|wondering|interested|quick|quickly|` +
		`(?:\d+|` + smallNumbers + `|both) (?:companies|firms)|the two|(?:on a )?(?:gaap|reported|consolidated|annual|quarterly) basis|(?:which|what) one|the quarter`)
)

// read finds the metrics, the periods and what to work out from them.
func (f *figureRequest) read(w *wording, q question, withMarket bool) {
	f.asOf = q.AsOf
	f.readMetrics(w, q)
	if !f.wanted() {
		return
	}
	f.readPeriods(w, q, withMarket)
	f.readOperations(w)
	f.checkRelations(w)
	f.peers = w.take(unnamedPeers)
	w.take(harmless)
	if slices.Contains(f.metrics, "share_repurchases") {
		w.take(ownStock)
	}
	// "Did it double?" and "Was it $5 billion?" ask for the figure. "If it doubled" does not.
	if !w.has(supposing) {
		w.take(multiplied)
		w.take(claimed)
	}
}

func (f *figureRequest) readMetrics(w *wording, q question) {
	f.readPhrasings(w)
	f.readInputsAside(w)
	f.readInlineFormula(w)
	f.readNamedMetrics(w)
	f.readEverydayWords(w)
	f.readBreakdown(w)
	f.readWholes(w)
	f.applyDefinitions(q)
}

// readNamedMetrics takes the metrics that the parser found, alone or as one's share of another.
func (f *figureRequest) readNamedMetrics(w *wording) {
	positions := w.open(query.MetricTerm)
	for n := 0; n < len(positions); n++ {
		i := positions[n]
		names := []string{w.terms[i].Metric}
		if w.terms[i].Word == "earnings" && len(positions) == 1 {
			names = []string{"revenue", "net_income", "eps_diluted"}
		}
		if n+1 < len(positions) {
			if share, ok := shareOf(w, i, positions[n+1]); ok {
				names, n = []string{share}, n+1
			}
		}
		end := positions[n] + 1
		for end < len(w.terms) && (w.terms[end].Word == ")" || w.terms[end].Word == "%") {
			end++
		}
		if end < len(w.terms) && strings.HasPrefix(w.terms[end].Word, "margin") && unitOf(names[0]) == metrics.Money {
			names = []string{canonical(metrics.ShareOf(names[0], "revenue"))}
			w.use(positions[n]+1, end)
		}
		f.metrics, f.at = lists.AppendNew(f.metrics, names...), append(f.at, i)
	}
}

// readEverydayWords takes the words that stand for metrics without naming one: "margins", "how much does it owe?".
func (f *figureRequest) readEverydayWords(w *wording) {
	if w.take(margins) {
		f.add(w, margins, "gross_margin", "operating_margin", "net_margin")
	}
	if (len(f.metrics) == 0 || slices.Equal(f.metrics, []string{"net_income"})) && w.take(profitable) {
		f.add(w, profitable, "net_income")
	}
	if w.take(liquidity) {
		f.add(w, liquidity, "current_ratio", "quick_ratio", "cash_and_investments")
	}
	if w.takeIfLast(shareCount, len(f.metrics) == 0) {
		f.add(w, shareCount, "shares_outstanding")
	}
	// These words have other meanings, so they count only where nothing else is unexplained.
	if w.takeIfLast(bareLoss, len(f.metrics) == 0) {
		f.add(w, bareLoss, "net_income")
	}
	if w.takeIfLast(sold, len(f.metrics) == 0) {
		f.add(w, sold, "revenue")
	}
	if w.takeIfLast(owed, len(f.metrics) == 0) {
		f.add(w, owed, "total_debt", "total_liabilities")
	}
	if w.take(threshold); w.takeIfLast(bareEquity, true) {
		f.add(w, bareEquity, "stockholders_equity")
	}
}

func (f *figureRequest) readBreakdown(w *wording) {
	groups := w.takeGroups(breakdownBy)
	if groups == nil {
		return
	}
	if len(f.metrics) == 1 && w.take(rising) && unitOf(f.metrics[0]) == metrics.Money {
		f.metrics[0] = metrics.Growth(f.metrics[0])
	} else if len(f.metrics) == 0 && w.take(rising) {
		f.metrics = []string{metrics.Growth("revenue")}
	}
	f.breakdown = axisOf(strings.Join(groups[1:], ""))
	f.add(w, breakdownBy)
	f.unbroken = besideBreakdown(w)
}

// readWholes gives the headline figures or a statement, where nothing narrower was asked for.
func (f *figureRequest) readWholes(w *wording) {
	if w.take(results) && !f.wanted() {
		f.add(w, results, headlineMetrics...)
	}
	if statements := w.open(query.Statement); len(statements) > 0 && !f.wanted() {
		f.statement, f.at = w.terms[statements[0]].Statement, statements
	}
	if !f.wanted() && w.takeIfLast(timesOver, len(lists.Filter(w.terms, isCompany)) == 2) {
		f.add(w, timesOver, headlineMetrics...)
	}
}

var headlineMetrics = []string{"revenue", "operating_income", "net_income", "eps_diluted"}

// overview answers a question that names only companies and periods.
func (f *figureRequest) overview(w *wording) {
	*f = figureRequest{metrics: slices.Clone(headlineMetrics), asOf: f.asOf}
	f.readPeriods(w, question{}, false)
	f.readOperations(w)
}

// add records the metrics that the words of a rule stand for.
func (f *figureRequest) add(w *wording, r rule, names ...string) {
	matched, _ := w.match(r)
	f.metrics, f.at = lists.AppendNew(f.metrics, names...), append(f.at, matched...)
}

// besideBreakdown returns the metrics that "by segment" does not apply to:
// net income in "revenue by segment and net income", or in "net income and revenue by segment".
func besideBreakdown(w *wording) (unbroken []string) {
	phrase, _ := w.match(breakdownBy)
	positions := w.open(query.MetricTerm)
	for _, i := range positions {
		name, trails := w.terms[i].Metric, positions[0] < phrase[0] && i > phrase[len(phrase)-1]
		adjoins := slices.Contains(phrase, i+1)
		if trails || i < phrase[0] && !adjoins && !givenForParts(name) && i != positions[len(positions)-1] {
			unbroken = append(unbroken, name)
		}
	}
	return unbroken
}

// allAxes is a breakdown that does not say by what.
const allAxes = "all"

func axisOf(word string) string {
	switch word {
	case "":
		return allAxes
	case "segment", "division":
		return "segment"
	case "product":
		return word
	}
	return "geography"
}

var (
	partOfWhole = words(`(?:as )?(?:an? )?(?:%|percent|percentage|share|proportion|fraction) of(?: its| total| the)*`)
	whatShare   = words(`(?:what|which) (?:%|percent|percentage|share|proportion|fraction|portion) of`)
	spentLink   = words(`(?:(?:is|was|does|did|do|CO|it|go|goes|went|spend|spends|spent|to|on|for) ?)+`)
)

// shareOf reads "capex as a % of revenue" and "what share of revenue goes on R&D".
func shareOf(w *wording, left, right int) (string, bool) {
	link, part, whole := " "+w.between(left, right)+" ", left, right
	switch {
	case w.terms[left].Metric == w.terms[right].Metric:
		return "", false
	case partOfWhole().FindString(link) == link:
	case spentLink().FindString(link) == link && w.take(whatShare):
		part, whole = right, left
	default:
		return "", false
	}
	w.use(left, right)
	return canonical(metrics.ShareOf(w.terms[part].Metric, w.terms[whole].Metric)), true
}

func canonical(name string) string {
	if m, ok := metrics.Lookup(name); ok {
		return m.Name
	}
	return name
}

func unitOf(name string) metrics.Unit {
	if m, ok := metrics.Lookup(name); ok {
		return m.Unit
	}
	return metrics.AsTagged
}

func isInstant(name string) bool {
	m, ok := metrics.Lookup(name)
	return ok && m.Instant()
}
