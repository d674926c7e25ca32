package server

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"time"

	"example.com/tickmark/internal/report"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/runtime"
)

type threadView struct {
	threadRow
	Seq     int64     `json:"seq" jsonschema_description:"The last event that this view includes: the Last-Event-ID from which to watch."`
	Earlier int       `json:"earlier" jsonschema_description:"How many turns come before those given."`
	Turns   []*turn   `json:"turns"`
	Pending []waiting `json:"pending"`
}

// A turn is one question and what came of it.
type turn struct {
	Question string          `json:"question"`
	Asked    time.Time       `json:"asked"`
	Model    string          `json:"model"`
	Status   runtime.State   `json:"status"`
	Reason   string          `json:"reason,omitempty"`
	Answer   string          `json:"answer" jsonschema_description:"Markdown, checked; empty until there is one."`
	HTML     template.HTML   `json:"html" jsonschema_description:"The answer, safe to put in a page. Figures and citations carry data-evidence."`
	Charts   []template.HTML `json:"charts,omitempty" jsonschema_description:"SVG."`
	Todos    []planItem      `json:"todos"`
	Notices  []string        `json:"notices,omitempty"`
	// Decided holds the requests that a person has answered.
	Decided []runtime.Approval `json:"decided,omitempty"`
	Tally   runtime.Tally      `json:"tally"`

	calls []*callView
}

type planItem struct {
	Content string      `json:"content"`
	Status  todo.Status `json:"status,omitempty" jsonschema_description:"pending, in_progress, completed or dropped; absent for the calls outside the plan."`
	Calls   []*callView `json:"calls"`
}

type callView struct {
	Number    int            `json:"number"`
	Tool      string         `json:"tool"`
	Arguments string         `json:"arguments"`
	State     string         `json:"state" jsonschema:"enum=open,enum=done,enum=failed"`
	Result    string         `json:"result,omitempty" jsonschema_description:"The start of what a call said that gave no evidence."`
	Evidence  []evidenceLine `json:"evidence,omitempty"`
	Subagent  *task          `json:"subagent,omitempty"`
}

// A task is the work that a call gave to a subagent, in a thread of its own.
type task struct {
	Thread string `json:"thread"`
	runtime.Progress
}

type evidenceLine struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Value string `json:"value,omitempty"`
}

func (s *Server) showThread(c *call) (threadView, error) {
	from, badFrom := number("from", c.query("from"))
	before, badBefore := number("before", c.query("before"))
	last, badLast := number("last", c.query("last"))
	if err := cmp.Or(badFrom, badBefore, badLast); err != nil {
		return threadView{}, err
	}
	r, err := s.readThread(c)
	if err != nil {
		return threadView{}, err
	}
	end := min(cmp.Or(before, len(r.Sections)), len(r.Sections))
	start := max(min(from, end), end-cmp.Or(last, end))
	view := threadView{threadRow: r.row, Seq: int64(len(r.events)), Earlier: start, Turns: r.turns(start, end)}
	if r.row.Status != runtime.Done && (r.row.Owner == c.who.Name || c.who.Approver) {
		view.Pending, err = s.waitingIn(c, r.row.Owner)
	}
	view.Pending = list(slices.DeleteFunc(view.Pending, func(w waiting) bool { return w.Thread != r.row.ID && w.Run != r.row.ID }))
	return view, err
}

// turns joins some of the report's sections with what only the log says: calls, notices and decisions.
func (r reading) turns(start, end int) []*turn {
	sections, skip := r.Sections[start:end], start
	report.TraceFigures(sections)
	turns, current := []*turn{}, &turn{}
	calls, asked := map[int]*callView{}, map[string]runtime.Approval{}
	for _, e := range r.events {
		if e.Type == runtime.EventQuestion && skip <= 0 && len(turns) == len(sections) {
			break
		}
		switch e.Type {
		case runtime.EventQuestion:
			if skip--; skip < 0 {
				current = r.turnOf(sections[len(turns)])
				turns = append(turns, current)
			}
		case runtime.EventReply:
			for i, made := range e.Message.ToolCalls {
				call := &callView{Number: e.FirstCall + i, Tool: made.Function.Name, Arguments: made.Function.Arguments, State: "open"}
				if calls[call.Number] = call; call.Tool != todo.ToolName {
					current.calls = append(current.calls, call)
				}
			}
		case runtime.EventToolStarted: // perhaps with edited arguments
			if call := calls[e.Call.Number]; call != nil {
				call.Arguments = e.Call.Arguments
			}
		case runtime.EventToolResult:
			if call := calls[e.Result.Call]; call != nil && skip < 0 {
				r.finish(call, e.Result)
			}
		case runtime.EventChild:
			if call := calls[e.Child.Call]; call != nil {
				call.Subagent = &task{e.Child.Thread, e.Child.Progress}
			}
		case runtime.EventApproval:
			asked[e.Approval.ID] = *e.Approval
		case runtime.EventDecision:
			approval := asked[e.Decision.Approval]
			approval.Decision, approval.Schema = e.Decision, nil
			current.Decided = append(current.Decided, approval)
		case runtime.EventNotice:
			current.Notices = append(current.Notices, e.Text)
		case runtime.EventRunFinished:
			current.Tally = e.Outcome.Tally
		}
	}
	for i, t := range turns {
		t.Todos = planOf(sections[i].Todos, t.calls)
	}
	return turns
}

func (r reading) turnOf(s *report.Section) *turn {
	t := &turn{Question: s.Question, Asked: s.Asked, Model: s.Model, Status: s.Status, Reason: s.Reason, Answer: s.Answer, HTML: r.HTML(s)}
	for _, chart := range r.Charts(s) {
		t.Charts = append(t.Charts, chart.SVG())
	}
	return t
}

func (r reading) finish(call *callView, result *runtime.Result) {
	const longest = 600
	if call.State = "done"; result.Failed {
		call.State = "failed"
	}
	for _, piece := range result.Evidence {
		if e, ok := r.Evidence(piece.ID); ok {
			call.Evidence = append(call.Evidence, evidenceLine{e.ID, report.Title(e), cmp.Or(report.Value(e), e.Source.String())})
		}
	}
	if len(call.Evidence) == 0 {
		call.Result = fmt.Sprintf("%.*s", longest, result.Text)
	}
}

// planOf gives each item its calls. One that has not returned counts for the item in progress.
func planOf(todos []report.Todo, calls []*callView) []planItem {
	items, placed := []planItem{}, map[int]bool{}
	add := func(item report.Todo, belongs func(*callView) bool) {
		own := list(slices.DeleteFunc(slices.Clone(calls), func(call *callView) bool { return !belongs(call) }))
		for _, call := range own {
			placed[call.Number] = true
		}
		if item.Content != "" || len(own) > 0 {
			items = append(items, planItem{item.Title(), item.Status, own})
		}
	}
	for _, item := range todos {
		if item.Content != "" {
			add(item, func(call *callView) bool {
				return slices.Contains(item.Calls, call.Number) || call.State == "open" && item.Status == todo.InProgress
			})
		}
	}
	add(report.Todo{}, func(call *callView) bool { return !placed[call.Number] })
	return items
}
