package planner

import (
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
)

// The ways of asking for work across periods or companies.
var (
	rising       = words(`grow|grew|grown|grows|growing|growth|chang(?:e|es|ed|ing)|(?:increas|decreas|declin|improv|evolv|mov)(?:e|es|ed|ing)|improvement|reduction|reduced?|rise|rose|risen|fall|fell|fallen|drop|dropped|shr[ia]nk|(?:go|went|gone) (?:up|down)|up or down|expand(?:ed)?|contract(?:ed)?|delta`)
	yearOnYear   = words(`yoy|y / y|year (?:over|on) year|(?:growth|change) rates?|rates? of (?:growth|change)|(?:%|percent|percentage) (?:change|growth|increase|decrease)|(?:by )?what (?:percent|percentage)(?: did)|in (?:%|percent|percentage)(?: terms)?`)
	sequential   = words(`qoq|q / q|quarter (?:over|on) quarter|sequential(?:ly)?`)
	trend        = words(`trend(?:s|ed|ing)?|over time|over the years|historical(?:ly)?|history|consistent`)
	whichPeriod  = words(`(?:which|what) (?:fiscal )?(?:year|quarter)|(?:best|worst) (?:year|quarter)|when (?:did|was|were)`)
	aQuarter     = words(`quarter`)
	compoundRate = words(`cagr|compound(?:ed)?(?: annual)?(?: growth)?(?: rate)?|annuali[sz]ed`)
	lengthInYrs  = words(`(\d\d?|` + smallNumbers + `) (?:years?|yr)|(\d\d?)(?:y|yr)`)
	averaged     = words(`average|avg|mean`)
	summed       = words(`combined|sum|cumulative|altogether|together`)
	gapBetween   = words(`difference|how much (?:more|less|higher|lower|larger|smaller|bigger)`)
	byHowMuch    = words(`by how much`)
	least        = words(`lowest|least|smallest|lower|smaller|less|worst|slowest`)
	extreme      = words(`highest|lowest|best|worst|largest|smallest|most|least`)
	recent       = words(`latest|last|recent|recently|newest|current|currently`)
	spentOn      = words(`spend|spends|spending|spent|pay|paid|hold|holds|held|carry|earn|earned|levels?|size|expenses?|costs?|balances?|(?:in )?order`)
	opening      = words(`at the (?:start|beginning) of`)
	minusOther   = words(`minus CO`)
	ratioWord    = words(`ratios?`)
	latest       = words(`latest`)
	since        = words(`since`)
	after        = words(`after`)
	before       = words(`before|prior to`)
	until        = words(`(?:up )?until|up to`)
)

// trendYears is how far back a trend goes when the question does not say.
const trendYears = 5

func (f *figureRequest) readPeriods(w *wording, q question, withMarket bool) {
	var order []query.Term
	takeReportDates(w)
	for i, t := range w.terms {
		if isPeriod(t) && !w.used[i] {
			f.periods = append(f.periods, openEnded(w, i))
		}
		if isCompany(t) || isPeriod(t) && !w.used[i] {
			order = append(order, t)
		}
	}
	// "Apple's FY2023 revenue against Microsoft's FY2024" is not every company in every period.
	f.paired = len(order) >= 4 && len(order)%2 == 0
	for i := 1; i < len(order); i++ {
		f.paired = f.paired && isPeriod(order[i]) != isPeriod(order[i-1]) && (i < 2 || isPeriod(order[i]) || subjectOf(order[i]).name() != subjectOf(order[i-2]).name())
	}
	if distinct := appendNew(nil, f.periods...); !f.paired || len(distinct) == 1 {
		f.paired, f.periods = false, distinct
	} else if !slices.ContainsFunc(distinct, func(p query.Period) bool { return p.Basis == query.Fiscal }) {
		// Each company is asked about alone, so the tool can't tell that there are several.
		for i, p := range f.periods {
			if p.Year != 0 {
				f.periods[i].Basis = query.Calendar
			}
		}
	}
	if len(f.periods) == 1 && f.periods[0].Latest() && f.periods[0].Back > 0 && (w.has(addsOn) || w.has(rising)) {
		// "Against the prior year" also asks for the latest.
		f.periods = append(f.periods, query.Period{Span: f.periods[0].Span})
	}
	if len(f.periods) == 1 && f.periods[0].Span == query.Year && f.periods[0].Year != 0 && w.has(whichPeriod) && w.has(aQuarter) {
		f.periods[0] = f.periods[0].InQuarters()
	}
	if singles := f.singles(); len(singles) == 1 && (singles[0].Span == query.Year || singles[0].Span == query.Quarter) && f.onlyBalances() && w.take(opening) {
		// A period opens with the balances on which the one before closed.
		f.periods[0] = singles[0].Earlier(1)
	}
	if f.assumed = len(f.periods) == 0; !f.assumed {
		return
	}
	period := query.Period{Basis: query.Fiscal, Span: query.Year}
	switch instants := f.statement == filings.BalanceSheet || f.onlyBalances(); {
	case slices.Contains(q.Forms, "10-Q") || w.has(aQuarter) || w.has(sequential) || len(q.Periods) > 0 && q.Periods[0] == query.Period{Span: query.Quarter}:
		period.Span = query.Quarter
	case w.has(trend) || w.has(whichPeriod) || w.has(compoundRate) || w.has(averaged) || len(q.Forms) > 0 || len(q.Periods) > 0 && q.Periods[0].Span == query.Year:
	case instants || w.has(recent) && (!withMarket || w.has(latest)) || slices.Contains(q.Kinds, filings.KindRelease):
		period = query.Period{}
	}
	if w.has(trend) || w.has(whichPeriod) {
		period.Count = trendYears
	}
	f.periods = []query.Period{period}
}

// openEnded returns the period at a position or, after a word such as "before" or "since", the run that it bounds.
// The parser leaves these alone: a run with no start is as long as a trend, and a day is no period.
func openEnded(w *wording, i int) query.Period {
	p := w.terms[i].Period
	if next := i + 1; p.Latest() || p.Since || len(p.Expand()) > 1 || next < len(w.terms) && w.terms[next].Kind != query.Filler && w.terms[next].Kind != query.Mark {
		return p
	}
	follows := func(r rule) bool {
		matched, _ := w.match(r)
		return slices.Contains(matched, i-1) && w.take(r)
	}
	switch dated := p.End != 0 && p.Span == query.AnySpan; {
	case dated && follows(since):
		p.Span, p.Since = query.Quarter, true
	case dated && follows(after):
		p.Span = query.Quarter
		p = p.Earlier(-1)
		p.Since = true
	case dated || len(w.open(query.PeriodTerm)) > 1:
	case follows(before):
		p = p.Earlier(1)
		p.Count = trendYears
	case follows(until):
		p.Count = trendYears
	}
	return p
}

func (f *figureRequest) onlyBalances() bool {
	return len(f.metrics) > 0 && !slices.ContainsFunc(f.metrics, func(name string) bool { return !isInstant(name) })
}

// takeReportDates accounts for a period that only says where to look: 2024 in "revenue in 2022, from the 2024 10-K".
func takeReportDates(w *wording) {
	periods := w.open(query.PeriodTerm)
	isReport := func(i int) bool { return i >= 0 && i < len(w.terms) && w.terms[i].Kind == query.ScopeTerm }
	dates := filter(periods, func(i int) bool { return isReport(i+1) || isReport(i-2) && w.terms[i-1].Word == "for" })
	if len(dates) == 1 && len(periods) > 1 && !w.has(addsOn) && !w.has(rising) && !slices.ContainsFunc(periods, func(i int) bool { return i == dates[0]-2 || i == dates[0]+2 }) {
		w.used[dates[0]] = true
	}
}

// singles returns the single periods asked for, or nil if only a calendar can list them.
func (f *figureRequest) singles() []query.Period {
	var singles []query.Period
	for _, p := range f.periods {
		if p.Since {
			return nil
		}
		singles = append(singles, p.Expand()...)
	}
	return singles
}

func (f *figureRequest) readOperations(w *wording) {
	years := 0
	if _, groups := w.match(lengthInYrs); groups != nil {
		years = count(groups[1] + groups[2])
	}
	f.readCompound(w, years)
	if singles := f.singles(); years > 1 && f.compound == 0 && (len(singles) == 1 || f.assumed) && singles[0].Span == query.Year {
		f.periods[0].Count = years
		w.take(lengthInYrs)
	} else if years > 1 && (len(singles) == years || len(singles) == years+1 && !w.has(averaged)) {
		w.take(lengthInYrs)
	}
	several := len(f.singles()) != 1 && !f.paired
	companies := len(filter(w.terms, isCompany))
	f.average = (several || companies > 1) && w.take(averaged)
	f.sum = (several || companies > 1) && w.take(summed)
	f.readMultiple(w, companies, several)
	f.difference = companies == 2 && !several && f.multiple == noMultiple && (w.take(gapBetween) || !w.has(rising) && w.has(byHowMuch) || len(f.metrics) == 1 && w.take(minusOther))
	f.peak = several && (w.take(whichPeriod) || companies == 1) && w.has(extreme)
	f.lowest = w.has(least) && !w.has(activities)
	w.take(least)

	rate, step := w.take(yearOnYear), w.take(sequential)
	moves := w.take(rising) || rate || step
	f.change = several && f.multiple == noMultiple && !f.byLine() && !f.average && !f.sum && f.compound == 0 && (moves || w.take(gapBetween) || w.has(trend) || len(f.singles()) == 2)
	if bases := f.growthBases(); f.change && len(f.periods) == 1 && len(f.singles()) == 2 && len(bases) == len(f.metrics) {
		// "Revenue growth from 2023 to 2024" is one rate, not one for each year.
		f.metrics, moves = bases, true
	}
	if moves && f.average {
		f.metrics = f.variants(step)
	} else if f.compound == 0 && f.multiple == noMultiple && !f.byLine() && (!several || step || moves && len(f.singles()) != 2) {
		f.addContext(moves, step)
	}
	if f.average && moves || f.compound > 0 {
		f.change = false
	}
	if !slices.ContainsFunc(f.metrics, func(name string) bool { return unitOf(name) == metrics.Money }) {
		w.take(ratioWord)
	}
	f.takeVerbs(w)
}

// takeVerbs accounts for "spend", "pay" and "expense" where they only restate the metric.
// Tax or interest paid is not the expense, and a cost of something is not its balance.
func (f *figureRequest) takeVerbs(w *wording) {
	matched, _ := w.match(spentOn)
	for _, i := range matched {
		word := w.terms[i].Word
		isFlow := strings.HasPrefix(word, "sp") || strings.HasPrefix(word, "pa") || strings.HasPrefix(word, "expense") || strings.HasPrefix(word, "cost")
		w.used[i] = w.used[i] || !isFlow || !slices.ContainsFunc(f.metrics, func(name string) bool {
			return isInstant(name) || name == "revenue" || name == "net_income" || strings.HasPrefix(word, "pa") && (name == "income_tax" || name == "interest_expense")
		})
	}
}

func (f *figureRequest) readCompound(w *wording, years int) {
	if len(f.periods) == 1 && f.periods[0].Since && f.periods[0].Span == query.Year && years == 0 && w.take(compoundRate) {
		f.compoundToDate = true
		if bases := f.growthBases(); len(bases) == len(f.metrics) {
			f.metrics = bases
		}
	}
	singles := f.singles()
	if !w.has(compoundRate) || len(singles) == 0 || slices.ContainsFunc(singles, func(p query.Period) bool { return p.Span != query.Year }) || f.paired {
		return
	}
	slices.SortStableFunc(singles, func(a, b query.Period) int { return a.Year - b.Year })
	first, last := singles[0], singles[len(singles)-1]
	switch span := last.Year - first.Year; {
	case span > 0 && (years == 0 || years == span):
		f.compound = span
	case last.Latest() && len(singles) > 1 && !f.assumed:
		f.compound = len(singles)
	case len(singles) == 1 && years > 0:
		f.compound = years
	default:
		return
	}
	if bases := f.growthBases(); len(bases) == len(f.metrics) {
		f.metrics = bases
	}
	last.Count = f.compound + 1
	f.periods, f.assumed = []query.Period{last}, false
	w.take(compoundRate)
	w.take(lengthInYrs)
}

// growthBases returns the metrics of which those asked for are the growth.
func (f *figureRequest) growthBases() []string {
	var bases []string
	for _, name := range f.metrics {
		if base, ok := strings.CutSuffix(name, metrics.Growth("")); ok {
			bases = append(bases, base)
		}
	}
	return bases
}

// movement names how a metric moved: a rate for an amount, a difference for a ratio.
func movement(name string, sequential bool) string {
	base, isGrowth := strings.CutSuffix(name, metrics.Growth(""))
	switch unit := unitOf(base); {
	case unit == metrics.Percent || unit == metrics.Ratio || unit == metrics.Days:
		if sequential {
			return ""
		}
		return metrics.Change(name)
	case sequential:
		return metrics.SequentialGrowth(base)
	case isGrowth:
		return name
	}
	return metrics.Growth(name)
}

func (f *figureRequest) variants(sequential bool) []string {
	var names []string
	for _, name := range f.metrics {
		names = appendNew(names, movement(name, sequential))
	}
	return names
}

// addContext sets beside each amount its growth, and beside each growth rate its amount.
func (f *figureRequest) addContext(asked, sequential bool) {
	if bases := f.growthBases(); len(bases) > 0 {
		for i, name := range f.metrics {
			f.metrics[i] = strings.TrimSuffix(name, metrics.Growth(""))
		}
		f.metrics, asked = appendNew(nil, f.metrics...), true
	}
	for _, name := range slices.Clone(f.metrics) {
		switch moved := movement(name, sequential); {
		case moved == "" && len(f.singles()) == 1:
			f.periods[0].Count, f.change = 2, true
		case moved == "":
		case asked:
			f.metrics = appendNew(f.metrics, moved)
		case moved == metrics.Growth(name) && !isInstant(name):
			f.context = append(f.context, moved)
		}
	}
}
