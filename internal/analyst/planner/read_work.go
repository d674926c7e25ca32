package planner

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// The ways of asking for work across periods or companies.
var (
	rising       = words(`grow|grew|grown|grows|growing|growth|chang(?:e|es|ed|ing)|(?:increas|decreas|declin|improv|evolv|mov)(?:e|es|ed|ing)|improvement|reduction|reduced?|rise|rose|risen|fall|fell|fallen|drop|dropped|shr[ia]nk|(?:go|went|gone) (?:up|down)|up or down|expand(?:ed)?|contract(?:ed)?|delta`)
	yearOnYear   = words(`yoy|y / y|year (?:over|on) year|(?:growth|change) rates?|rates? of (?:growth|change)|(?:%|percent|percentage) (?:change|growth|increase|decrease)|(?:by )?what (?:percent|percentage)(?: did)|in (?:%|percent|percentage)(?: terms)?`)
	sequential   = words(`qoq|q / q|quarter (?:over|on) quarter|sequential(?:ly)?`)
	trend        = words(`trend(?:s|ed|ing)?|over time|over the years|historical(?:ly)?|history|consistent`)
	whichPeriod  = words(`(?:which|what) (?:fiscal )?(?:year|quarter)|(?:best|worst) (?:year|quarter)|when (?:did|was|were)`)
	compoundRate = words(`cagr|compound(?:ed)?(?: annual)?(?: growth)?(?: rate)?|annuali[sz]ed`)
	lengthInYrs  = words(`(\d\d?|` + smallNumbers + `) (?:years?|yr)|(\d\d?)(?:y|yr)`)
	averaged     = words(`average|avg|mean`)
	summed       = words(`combined|sum|cumulative|altogether|together`)
	gapBetween   = words(`difference|how much (?:more|less|higher|lower|larger|smaller|bigger)`)
	byHowMuch    = words(`by how much`)
	least        = words(`lowest|least|smallest|lower|smaller|less|worst|slowest`)
	extreme      = words(`highest|lowest|best|worst|largest|smallest|most|least`)
	spentOn      = words(`spend|spends|spending|spent|pay|paid|hold|holds|held|carry|earn|earned|levels?|size|expenses?|costs?|balances?|(?:in )?order`)
	minusOther   = words(`minus CO`)
	ratioWord    = words(`ratios?`)
)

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
	companies := len(lists.Filter(w.terms, isCompany))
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
		names = lists.AppendNew(names, movement(name, sequential))
	}
	return names
}

// addContext sets beside each amount its growth, and beside each growth rate its amount.
func (f *figureRequest) addContext(asked, sequential bool) {
	if bases := f.growthBases(); len(bases) > 0 {
		for i, name := range f.metrics {
			f.metrics[i] = strings.TrimSuffix(name, metrics.Growth(""))
		}
		f.metrics, asked = lists.AppendNew(nil, f.metrics...), true
	}
	for _, name := range slices.Clone(f.metrics) {
		switch moved := movement(name, sequential); {
		case moved == "" && len(f.singles()) == 1:
			f.periods[0].Count, f.change = 2, true
		case moved == "":
		case asked:
			f.metrics = lists.AppendNew(f.metrics, moved)
		case moved == metrics.Growth(name) && !isInstant(name):
			f.context = append(f.context, moved)
		}
	}
}
