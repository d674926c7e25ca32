package planner

import (
	"slices"
	"strings"

	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/tools/calc"
	"example.com/tickmark/tools/fetch"
	"example.com/tickmark/tools/financials"
	"example.com/tickmark/tools/hybridsearch"
	"example.com/tickmark/tools/livefinance"
	"example.com/tickmark/tools/portfolio"
)

const saveTool = "save_report"

// A task is a kind of step. Its words start the plan's item, which is how the
// planner knows the item again.
type task string

const (
	fetchTask     task = "Fetch what is not held from EDGAR"
	figuresTask   task = "Get figures from the filings"
	retryTask     task = "Get the missing figures again"
	lookbackTask  task = "Look in earlier years"
	likeTask      task = "Look for lines with a like name"
	calculateTask task = "Calculate"
	holdingTask   task = "Look up the holdings and their cost"
	marketTask    task = "Get market data"
	valuationTask task = "Work out the valuation"
	outlookTask   task = "Read the outlook"
	gainTask      task = "Work out the gain or loss"
	searchTask    task = "Search the filings"
	answerTask    task = "Put the findings together, with their sources"
	saveTask      task = "Save the report"
)

var tasks = []task{fetchTask, figuresTask, retryTask, lookbackTask, likeTask, calculateTask, holdingTask, marketTask, valuationTask, outlookTask, gainTask, searchTask, answerTask, saveTask}

// taskOf returns an item's task, or "" for one in a person's own words.
func taskOf(item todo.Item) task {
	name, _, _ := strings.Cut(item.Content, ":")
	if slices.Contains(tasks, task(name)) {
		return task(name)
	}
	return ""
}

// A step is an item of the plan, and the calls that carry it out.
type step struct {
	task   task
	detail string
	// calls may return none, if what is done makes the step needless.
	calls func(done work) []call
	// reserve steps join the plan only if figures turn out to be missing.
	reserve bool
}

func (s step) content() string {
	const longestDetail = 160
	return strings.TrimSuffix(string(s.task)+": "+english.Clip(strings.Join(strings.Fields(s.detail), " "), longestDetail), ": ")
}

// steps returns the plan for a request, or none if it can be answered at once.
func (r *request) steps(offered toolset) []step {
	if r.smallTalk || r.lacksSubject() || len(r.subjects) > mostSubjects {
		return nil
	}
	var steps []step
	add := func(wanted bool, tool string, s step) {
		if wanted && offered[tool] {
			steps = append(steps, s)
		} else if wanted && tool != fetch.ToolName {
			r.lacking = lists.AppendNew(r.lacking, tool)
		}
	}
	f, m, who := &r.figures, &r.market, r.who()
	figures := len(r.subjects) > 0 && (f.wanted() || f.caption != "")
	unheld := lists.Filter(r.subjects, func(s subject) bool { return !s.held() })
	if r.search.release {
		unheld = r.subjects // whatever is held, there may be a later release
	}
	fetchFirst := len(unheld) > 0 && (figures || m.valuation || r.search.wanted && len(unheld) == len(r.subjects))

	add(fetchFirst, fetch.ToolName, step{task: fetchTask, detail: typedNames(unheld), calls: always(r.fetchCall(unheld))})
	add(figures, financials.FiguresTool, step{task: figuresTask, detail: who + ", " + f.describe(), calls: always(r.figureCalls()...)})
	add(figures && !fetchFirst, fetch.ToolName, step{task: fetchTask, calls: always(r.fetchCall(r.subjects)), reserve: true})
	add(figures && !fetchFirst, fetch.ToolName, step{task: retryTask, calls: r.retryCalls, reserve: true})
	add(figures && !r.search.wanted && offered[hybridsearch.SearchTool], hybridsearch.SearchTool, step{task: searchTask, detail: r.searchText(), calls: r.unreadCalls, reserve: true})
	add(figures && f.mayLookBack(), financials.FiguresTool, step{task: lookbackTask, calls: r.lookbackCalls})
	add(figures && f.namesParts(), financials.BreakdownTool, step{task: likeTask, calls: r.likeCalls})
	add(figures && (f.change || f.wantsWork()), calc.CalculateName, step{task: calculateTask, detail: f.describeWork(), calls: r.calculateCalls})
	add(m.holdings, portfolio.ToolName, step{task: holdingTask, detail: who, calls: always(newCall(portfolio.ToolName, portfolio.Request{Companies: r.keys()}))})
	add(len(m.topics) > 0 && len(r.subjects) > 0, livefinance.ToolName, step{task: marketTask, detail: who + ", " + m.describe(), calls: always(r.marketCall(m.topics))})
	add(m.valuation, livefinance.ValuationToolName, step{task: valuationTask, detail: who, calls: r.valuationCalls})
	add(m.advice && len(r.subjects) > 0, livefinance.ToolName, step{task: outlookTask, detail: who, calls: always(r.outlookCalls(offered)...)})
	add(m.holdings, portfolio.ToolName, step{task: gainTask, detail: who, calls: always(newCall(portfolio.ToolName, portfolio.Request{Companies: r.keys(), Gain: true}))})
	add(r.search.wanted, hybridsearch.SearchTool, step{task: searchTask, detail: r.searchText(), calls: r.searchCalls})
	if !m.advice {
		steps = append(steps, step{task: answerTask})
	}
	add(r.savePath != "", saveTool, step{task: saveTask, detail: r.savePath, calls: func(done work) []call {
		return []call{newCall(saveTool, saveArguments{Path: r.savePath, Content: r.report(done)})}
	}})
	return steps
}

// lacksSubject reports whether the question needs a company and names none.
func (r *request) lacksSubject() bool {
	return len(r.subjects) == 0 && !r.search.wanted && !r.market.holdings
}

func always(calls ...call) func(work) []call { return func(work) []call { return calls } }

func (r *request) keys() []string { return keysOf(r.subjects) }

func keysOf(subjects []subject) []string {
	var keys []string
	for _, s := range subjects {
		keys = append(keys, s.key)
	}
	return keys
}

func (r *request) who() string { return typedNames(r.subjects) }

func typedNames(subjects []subject) string {
	var names []string
	for _, s := range subjects {
		names = append(names, s.typed)
	}
	return list(names)
}
