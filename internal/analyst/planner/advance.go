package planner

import (
	"slices"

	"example.com/tickmark/internal/lists"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/tools/hybridsearch"
)

// advance returns the next batch: the plan alone at first, then the plan with the
// calls of its next item. It returns none when every item is completed.
//
// An item goes in progress in the same batch as its calls, so one that the saved
// plan shows in progress has had its results. One that turns out needless, or
// whose calls all failed or were rejected, is removed rather than ticked.
func advance(steps []step, done work, lacksFigures bool) []call {
	todos := []todo.Step{}
	if !done.planned() {
		for _, s := range lists.Filter(steps, func(s step) bool { return !s.reserve }) {
			todos = append(todos, todo.Step{Content: s.content(), Status: todo.Pending})
		}
		return []call{newCall(todo.ToolName, todo.Input{Todos: todos})}
	}
	if len(done.plan.Open()) == 0 {
		return nil
	}
	items := done.plan.Items
	if lacksFigures {
		items = withReserve(items, steps)
	}
	var calls []call
	for _, item := range items {
		status := todo.Completed
		switch {
		case item.Status == todo.InProgress && done.lastStepFailed():
			continue
		case item.Status != todo.Pending:
		case len(calls) > 0:
			status = todo.Pending
		case taskOf(item) != answerTask:
			if calls, status = callsFor(item, steps, done), todo.InProgress; len(calls) == 0 {
				continue
			}
		}
		todos = append(todos, todo.Step{Content: item.Content, Status: status})
	}
	return append([]call{newCall(todo.ToolName, todo.Input{Todos: todos})}, calls...)
}

// withReserve adds the reserve steps after a first attempt at the figures, unless something was fetched before it.
func withReserve(items []todo.Item, steps []step) []todo.Item {
	at := slices.IndexFunc(items, func(item todo.Item) bool { return taskOf(item) == figuresTask && item.Status == todo.InProgress })
	if at < 0 || slices.ContainsFunc(items, func(item todo.Item) bool { return taskOf(item) == fetchTask }) {
		return items
	}
	var added []todo.Item
	for _, s := range lists.Filter(steps, func(s step) bool { return s.reserve }) {
		added = append(added, todo.Item{Content: s.content(), Status: todo.Pending})
	}
	return slices.Concat(items[:at+1], added, items[at+1:])
}

// callsFor returns an item's calls. One that a person added or reworded is searched for as it stands.
func callsFor(item todo.Item, steps []step, done work) []call {
	if taskOf(item) == "" {
		return []call{newCall(hybridsearch.SearchTool, hybridsearch.SearchInput{Query: item.Content})}
	}
	for _, s := range steps {
		if s.task == taskOf(item) && s.calls != nil {
			return s.calls(done)
		}
	}
	return nil
}
