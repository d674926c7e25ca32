package report

import (
	"cmp"
	"slices"

	"example.com/tickmark/middleware/todo"
)

// A Todo is an item of the plan, with the calls made for it and the ids of their evidence.
type Todo struct {
	Content  string      `json:"content"`
	Status   todo.Status `json:"status,omitempty"`
	Calls    []int       `json:"calls,omitempty"`
	Evidence []string    `json:"evidence"`
}

// Dropped is the status of an item that a later plan left out.
const Dropped todo.Status = "dropped"

// Title returns the item's words.
func (t Todo) Title() string { return cmp.Or(t.Content, "Outside the plan") }

// plan returns the section's last plan, and decodes none of the earlier ones.
func (s *Section) plan() todo.Plan {
	for _, event := range slices.Backward(s.states) {
		if plan, ok := todo.FromEvent(*event); ok && plan.Call > 0 {
			return plan
		}
	}
	return todo.Plan{}
}

// todosOf is given the ids of each call's evidence.
func (s *Section) todosOf(ids map[int][]string, clean func(string) string) []Todo {
	slices.Sort(s.calls)
	var todos []Todo
	credited := map[int]bool{}
	add := func(content string, status todo.Status, belongs func(call int) bool) {
		item := Todo{Content: clean(content), Status: status, Evidence: []string{}}
		for _, call := range s.calls {
			if belongs(call) {
				item.Calls, item.Evidence, credited[call] = append(item.Calls, call), append(item.Evidence, ids[call]...), true
			}
		}
		if status != "" && status != Dropped || len(item.Evidence) > 0 {
			todos = append(todos, item)
		}
	}
	plan := s.plan()
	for _, item := range plan.Items {
		add(item.Content, item.Status, func(call int) bool { return plan.Credits(item, call) })
	}
	for _, item := range plan.Dropped {
		add(item.Content, Dropped, func(call int) bool { return plan.Credits(item, call) })
	}
	add("", "", func(call int) bool { return !credited[call] })
	return todos
}
