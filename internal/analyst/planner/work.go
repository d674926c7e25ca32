package planner

import (
	"context"
	"slices"
	"strings"

	"example.com/tickmark/internal/lists"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/runtime"
)

// work is what has been done for the current question.
type work struct {
	plan     todo.Plan
	evidence []runtime.Evidence
	// results is empty under a host that keeps no log.
	results []runtime.Result
	// rejections are by the number of the call.
	rejections map[int]runtime.Decision
}

func loadWork(ctx context.Context) (done work, err error) {
	if done.plan, err = todo.Current(ctx); err != nil || !done.planned() {
		return done, err
	}
	status := runtime.Status(ctx)
	if status.Store == nil {
		done.evidence, err = runtime.EvidenceSince(ctx, status.FirstCall)
		return done, err
	}
	done.results, err = status.Store.Results(ctx, status.Thread, status.FirstCall, runtime.LastCall)
	for _, result := range done.results {
		done.evidence = append(done.evidence, result.Evidence...)
	}
	if err == nil && slices.ContainsFunc(done.results, func(result runtime.Result) bool { return result.Failed }) {
		done.rejections, err = rejectionsIn(ctx, status.Store, status.Thread)
	}
	return done, err
}

func rejectionsIn(ctx context.Context, store runtime.Checkpointer, thread string) (map[int]runtime.Decision, error) {
	events, err := store.Events(ctx, thread, 1)
	gated, rejections := map[string]int{}, map[int]runtime.Decision{}
	for _, event := range events {
		switch {
		case event.Type == runtime.EventApproval && event.Approval.Kind != runtime.KindOutcome:
			gated[event.Approval.ID] = event.Approval.Call
		case event.Type == runtime.EventDecision && !event.Decision.Approved:
			rejections[gated[event.Decision.Approval]] = *event.Decision
		}
	}
	return rejections, err
}

func (w work) planned() bool { return len(w.plan.Items)+len(w.plan.Dropped) > 0 }

// edited returns the research tools that ran with a person's arguments in place of the planner's.
func (w work) edited() (tools []string) {
	note, _, _ := strings.Cut(runtime.EditNote(runtime.Decision{}), ".")
	for _, result := range w.results {
		if result.Tool != saveTool && result.Tool != todo.ToolName && strings.HasPrefix(result.Text, note) {
			tools = lists.AppendNew(tools, "`"+result.Tool+"`")
		}
	}
	return tools
}

// lastStepFailed reports whether every call since the plan was last written failed.
func (w work) lastStepFailed() bool {
	latest := lists.Filter(w.results, func(result runtime.Result) bool { return result.Call > w.plan.Call })
	return len(latest) > 0 && !slices.ContainsFunc(latest, func(result runtime.Result) bool { return !result.Failed })
}

// madeFor reports whether a call was made for one of the tasks.
func (w work) madeFor(call int, tasks ...task) bool {
	credited := func(item todo.Item) bool { return slices.Contains(tasks, taskOf(item)) && w.plan.Credits(item, call) }
	return slices.ContainsFunc(w.plan.Items, credited) || call < w.plan.Call && slices.ContainsFunc(w.plan.Dropped, credited)
}

// found returns the evidence that the tasks gathered, in order.
func (w work) found(tasks ...task) []runtime.Evidence {
	return lists.Filter(w.evidence, func(e runtime.Evidence) bool { return w.madeFor(runtime.CallOf(e.ID), tasks...) })
}
