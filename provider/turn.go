package provider

import "strings"

// A Turn is either the user's text or the model's parts, which are never empty.
type Turn struct {
	User  string
	Parts []Part
	// Stale reports that the prompt, tools or turns before this one are no
	// longer those that the model saw when it wrote it.
	Stale bool
}

// A Part is a stretch of text or a call, or neither if it is only opaque.
type Part struct {
	Text string
	Call *Call
	// Opaque is the vendor's own data. It returns only to the model that wrote it.
	Opaque string
}

// A Call is the model's use of a tool. In a request it has its result, and
// Arguments is a JSON object.
type Call struct {
	ID, Name, Arguments string
	Result              string
}

// Failed reports whether the call's result is an error.
func (c Call) Failed() bool { return strings.HasPrefix(c.Result, "Error:") }

// Text returns all the text of the model's turn.
func (t Turn) Text() string {
	var text strings.Builder
	for _, part := range t.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Calls returns the calls of the model's turn, in order.
func (t Turn) Calls() []*Call {
	var calls []*Call
	for _, part := range t.Parts {
		if part.Call != nil {
			calls = append(calls, part.Call)
		}
	}
	return calls
}
