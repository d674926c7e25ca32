package report

import (
	"slices"

	"example.com/tickmark/runtime"
)

// A Call is a tool call that gave a result.
type Call struct {
	Number int
	Tool   string
	// Arguments are those that ran, after any edit by a person.
	Arguments string
	Evidence  []runtime.Evidence
}

// Calls returns the calls that succeeded, in the order in which they were made.
func (r *Report) Calls() []Call { return r.calls() }

// callsOf reads the calls of a log whose evidence has been gathered.
func (r *Report) callsOf(events []runtime.Event) (calls []Call) {
	arguments := map[int]string{}
	for _, event := range events {
		switch {
		case event.Type == runtime.EventReply:
			for i, call := range event.Message.ToolCalls {
				arguments[event.FirstCall+i] = call.Function.Arguments
			}
		case event.Type == runtime.EventToolStarted:
			arguments[event.Call.Number] = event.Call.Arguments
		case event.Type == runtime.EventToolResult && !event.Result.Failed:
			call := Call{Number: event.Result.Call, Tool: event.Result.Tool, Arguments: arguments[event.Result.Call]}
			for _, raw := range event.Result.Evidence {
				e, _ := r.Evidence(raw.ID)
				call.Evidence = append(call.Evidence, e)
			}
			calls = append(calls, call)
		}
	}
	slices.SortFunc(calls, func(a, b Call) int { return a.Number - b.Number })
	return calls
}
