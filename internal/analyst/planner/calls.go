package planner

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/filings/figures"
	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/fetch"
	"example.com/tickmark/tools/financials"
	"example.com/tickmark/tools/hybridsearch"
	"example.com/tickmark/tools/livefinance"
)

func periodNames(periods []query.Period) []string {
	var names []string
	for _, p := range periods {
		names = append(names, p.String())
	}
	return names
}

type saveArguments struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// fetchCall asks for company facts, and for the reports too if their text or breakdowns are wanted.
func (r *request) fetchCall(subjects []subject) call {
	arguments := fetch.Input{Companies: keysOf(subjects)}
	if f := r.figures; r.search.wanted || f.byLine() {
		arguments.Forms = r.Forms
		for _, t := range lists.Filter(r.Terms, isPeriod) {
			arguments.Periods = append(arguments.Periods, t.Period.String())
		}
		if r.search.release {
			arguments.Items = []string{"2.02"}
		} else if len(arguments.Forms)+len(arguments.Periods) == 0 {
			arguments.Periods = []string{query.Period{Basis: query.Fiscal, Span: query.Year}.String()}
		}
	}
	return newCall(fetch.ToolName, arguments)
}

func (r *request) figureCalls() []call {
	f := &r.figures
	if !f.paired || len(f.periods) != len(r.subjects) {
		return f.calls(r.keys(), f.periods)
	}
	var calls []call
	for i, s := range r.subjects {
		calls = append(calls, f.calls([]string{s.key}, f.periods[i:i+1])...)
	}
	return calls
}

func (f *figureRequest) when(periods []query.Period) financials.When {
	return financials.When{Periods: periodNames(periods), AsOf: f.asOf.String()}
}

func (f *figureRequest) calls(companies []string, periods []query.Period) []call {
	when := f.when(periods)
	var calls []call
	for _, company := range companies {
		if f.statement != "" {
			calls = append(calls, newCall(financials.StatementTool, financials.StatementInput{Company: company, Statement: string(f.statement), When: when}))
		} else if f.breakdown != "" {
			for _, metric := range f.brokenDown() {
				calls = append(calls, newCall(financials.BreakdownTool, financials.BreakdownInput{
					Company: company, Metric: metric, By: strings.TrimPrefix(f.breakdown, allAxes), When: when,
				}))
			}
		}
	}
	if len(f.unbroken) > 0 {
		calls = append(calls, newCall(financials.FiguresTool, financials.FiguresInput{Companies: companies, Metrics: f.unbroken, When: when}))
	}
	if len(calls) > 0 {
		return calls
	}
	calls = []call{newCall(financials.FiguresTool, financials.FiguresInput{Companies: companies, Metrics: f.columns(), When: when})}
	if earlier := f.earlierInputs(); len(earlier) > 0 {
		when.Periods = nil
		for _, p := range f.singles() {
			when.Periods = append(when.Periods, p.YearBefore().String())
		}
		calls = append(calls, newCall(financials.FiguresTool, financials.FiguresInput{Companies: companies, Metrics: earlier, When: when}))
	}
	return calls
}

func (f *figureRequest) brokenDown() []string {
	if len(f.metrics) == 0 {
		return []string{""} // the tool's default
	}
	return lists.Filter(f.metrics, func(name string) bool { return !slices.Contains(f.unbroken, name) })
}

// columns returns every metric to ask for, each change beside its own metric.
func (f *figureRequest) columns() []string {
	if f.caption != "" {
		var names []string
		for _, name := range f.lineNames() {
			names = append(append(names, name), lists.Filter(f.context, func(moved string) bool { return moved == name+" growth" })...)
		}
		return names
	}
	var names []string
	for _, name := range f.metrics {
		names = lists.AppendNew(names, name)
		for _, moved := range movements(name) {
			if slices.Contains(f.context, moved) || slices.Contains(f.metrics, moved) {
				names = lists.AppendNew(names, moved)
			}
		}
		if f.compound > 0 {
			names = append(names, metrics.CAGR(name, f.compound))
		}
	}
	for _, stated := range f.formulas {
		current, _ := stated.inputs()
		names = lists.AppendNew(names, current...)
	}
	return names
}

func (f *figureRequest) earlierInputs() []string {
	var names []string
	for _, stated := range f.formulas {
		_, earlier := stated.inputs()
		names = lists.AppendNew(names, earlier...)
	}
	return names
}

// retryCalls asks for the figures again, if the fetch brought anything.
func (r *request) retryCalls(done work) []call {
	if !slices.ContainsFunc(done.found(fetchTask), isFound) {
		return nil
	}
	return r.figureCalls()
}

func (r *request) marketCall(topics []string) call {
	return newCall(livefinance.ToolName, livefinance.Request{
		Query: r.who() + ": " + list(topics), Companies: r.keys(), Topics: topics, Period: r.market.period, Benchmark: r.market.benchmark,
	})
}

// valuationCalls work multiples out from the filings. A company with none gets the market's own.
func (r *request) valuationCalls(work) []call {
	calls := []call{newCall(livefinance.ValuationToolName, livefinance.ValuationRequest{Companies: r.keys()})}
	if unheld := lists.Filter(r.subjects, func(s subject) bool { return !s.held() }); len(unheld) > 0 {
		calls = append(calls, newCall(livefinance.ToolName, livefinance.Request{Query: typedNames(unheld) + ": statistics", Companies: keysOf(unheld), Topics: []string{"statistics"}}))
	}
	return calls
}

// outlookCalls ask what analysts and the news say, and what the company's own latest report does.
func (r *request) outlookCalls(offered toolset) []call {
	calls := []call{newCall(livefinance.ToolName, livefinance.Request{Query: r.who() + ": outlook", Companies: r.keys(), Topics: []string{"outlook"}})}
	if held := lists.Filter(r.subjects, subject.held); len(held) > 0 && offered[hybridsearch.SearchTool] {
		calls = append(calls, newCall(hybridsearch.SearchTool, hybridsearch.SearchInput{Query: "management's outlook: what it expects", Companies: keysOf(held)}))
	}
	return calls
}

// searchText is the question for the search tool, which reads its scope from the words.
func (r *request) searchText() string {
	if r.search.release {
		scope := lists.Filter(r.Terms, func(t query.Term) bool { return isCompany(t) || isPeriod(t) || t.Kind == query.ScopeTerm })
		return query.Text(scope) + ": quarter highlights, revenue growth drivers, outlook and targets"
	}
	if r.inherited {
		return query.Text(lists.Filter(r.Terms, func(t query.Term) bool { return t.Kind != query.Mark && t.Kind != query.Instruction }))
	}
	return strings.TrimSpace(r.text)
}

// redlineCalls compare a part of each company's report with the same part of an earlier one.
func (r *request) redlineCalls() []call {
	arguments := hybridsearch.DiffInput{Item: r.search.redline, Form: cmp.Or(r.Forms...)}
	var periods []query.Period
	since := false
	for _, t := range lists.Filter(r.Terms, isPeriod) {
		p := t.Period
		since, p.Since = since || p.Since, false
		periods = append(periods, p.Expand()...)
	}
	periods = lists.Filter(periods, func(p query.Period) bool { return !p.Latest() })
	slices.SortStableFunc(periods, func(a, b query.Period) int { return cmp.Or(a.Year-b.Year, a.Part-b.Part) })
	switch names := periodNames(periods); {
	case len(names) > 1:
		arguments.From, arguments.To = names[0], names[len(names)-1]
	case len(names) == 1 && since:
		arguments.From = names[0]
	case len(names) == 1:
		arguments.To = names[0]
	}
	var calls []call
	for _, s := range r.subjects {
		arguments.Company = s.key
		calls = append(calls, newCall(hybridsearch.DiffTool, arguments))
	}
	return calls
}

// unreadCalls search the text where no figure came back although a document may state one:
// the gap points to a report or to slides, or a held company has no statements to date the period by.
func (r *request) unreadCalls(done work) []call {
	asked, _ := r.sheets(done)
	byDate := slices.ContainsFunc(r.figures.periods, func(p query.Period) bool { return p.End != 0 })
	unread := func(e runtime.Evidence) bool {
		return e.Source != runtime.Source{} || e.End == "" && !byDate || strings.Contains(e.Text, figures.SearchMayFind)
	}
	if slices.ContainsFunc(asked.all(), hasValue) || !slices.ContainsFunc(r.subjects, subject.held) || !slices.ContainsFunc(asked.all(), unread) {
		return nil
	}
	return r.searchCalls(done)
}

func (r *request) searchCalls(done work) []call {
	if r.searchNeedless(done) {
		return nil
	}
	if r.search.redline != "" {
		return r.redlineCalls()
	}
	arguments := hybridsearch.SearchInput{Query: r.searchText()}
	if r.inherited {
		arguments.Companies = r.keys()
		for _, t := range lists.Filter(r.Terms, isPeriod) {
			arguments.Periods = append(arguments.Periods, t.Period.String())
		}
	}
	return []call{newCall(hybridsearch.SearchTool, arguments)}
}
