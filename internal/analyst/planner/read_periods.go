package planner

import (
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// The words that choose or bound a period.
var (
	aQuarter = words(`quarter`)
	recent   = words(`latest|last|recent|recently|newest|current|currently`)
	opening  = words(`at the (?:start|beginning) of`)
	latest   = words(`latest`)
	since    = words(`since`)
	after    = words(`after`)
	before   = words(`before|prior to`)
	until    = words(`(?:up )?until|up to`)
)

// trendYears is how far back a trend goes when the question does not say.
const trendYears = 5

func (f *figureRequest) readPeriods(w *wording, q question, withMarket bool) {
	takeReportDates(w)
	for _, i := range w.open(query.PeriodTerm) {
		f.periods = append(f.periods, openEnded(w, i))
	}
	f.pairPeriods(w)
	f.adjustLonePeriod(w)
	if f.assumed = len(f.periods) == 0; f.assumed {
		f.periods = []query.Period{f.assumedPeriod(w, q, withMarket)}
	}
}

// pairPeriods gives each company its own period where the two take turns:
// "Apple's FY2023 revenue against Microsoft's FY2024" is not every company in every period.
func (f *figureRequest) pairPeriods(w *wording) {
	var order []query.Term
	for i, t := range w.terms {
		if isCompany(t) || isPeriod(t) && !w.used[i] {
			order = append(order, t)
		}
	}
	f.paired = len(order) >= 4 && len(order)%2 == 0
	for i := 1; i < len(order); i++ {
		f.paired = f.paired && isPeriod(order[i]) != isPeriod(order[i-1]) && (i < 2 || isPeriod(order[i]) || subjectOf(order[i]).name() != subjectOf(order[i-2]).name())
	}
	if distinct := lists.AppendNew(nil, f.periods...); !f.paired || len(distinct) == 1 {
		f.paired, f.periods = false, distinct
	} else if !slices.ContainsFunc(distinct, func(p query.Period) bool { return p.Basis == query.Fiscal }) {
		// Each company is asked about alone, so the tool can't tell that there are several.
		for i, p := range f.periods {
			if p.Year != 0 {
				f.periods[i].Basis = query.Calendar
			}
		}
	}
}

// adjustLonePeriod applies the words that make the only period named stand for others.
func (f *figureRequest) adjustLonePeriod(w *wording) {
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
}

// assumedPeriod returns the period for a question that names none.
func (f *figureRequest) assumedPeriod(w *wording, q question, withMarket bool) query.Period {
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
	return period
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
	dates := lists.Filter(periods, func(i int) bool { return isReport(i+1) || isReport(i-2) && w.terms[i-1].Word == "for" })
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
