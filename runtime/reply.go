package runtime

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"
)

// Generate makes a side call to a model, such as for a summary. Nothing is
// streamed to the user, the tokens count towards the run, and an unusable
// reply is an [Error].
func Generate(ctx context.Context, chat model.BaseChatModel, messages []*schema.Message, options ...model.Option) (*schema.Message, error) {
	reply, err := chat.Generate(ctx, messages, options...)
	if err != nil {
		return nil, err
	}
	spend(ctx, reply)
	if err := CheckReply(reply); err != nil {
		return nil, err
	}
	return reply, nil
}

// spend counts the tokens of a reply that will not be logged as a message.
func spend(ctx context.Context, reply *schema.Message) {
	if usage := UsageOf(reply); usage != (Usage{}) {
		Emit(ctx, Event{Type: EventUsage, Usage: new(usage)})
	}
}

// CheckReply returns an [Error] for a reply that is empty, cut off, blocked or
// a malformed call. It knows the finish reasons of the major providers.
func CheckReply(reply *schema.Message) error {
	if reply == nil {
		return &Error{Class: ClassBadReply, Message: "the model's reply was empty"}
	}
	finish := ""
	if reply.ResponseMeta != nil {
		finish = reply.ResponseMeta.FinishReason
	}
	switch strings.ToLower(finish) {
	case "length", "max_tokens", "max_output_tokens":
		return &Error{Class: ClassCutOff, Message: "the model's reply was cut off at its output limit (" + finish + ")"}
	case "model_context_window_exceeded":
		return &Error{Class: ClassOverflow, Message: "the model's reply ran past its context window"}
	case "content_filter", "safety", "refusal", "recitation", "blocklist", "prohibited_content", "spii":
		return &Error{Class: ClassBlocked, Message: "the provider blocked the model's reply (" + finish + ")"}
	case "schema_enforcement_failed":
		return &Error{Class: ClassBadReply, Message: "the model's reply did not fit its schema"}
	case "malformed_function_call", "unexpected_tool_call":
		return &Error{Class: ClassBadReply, Message: "the model made a malformed tool call (" + finish + ")"}
	}
	for _, call := range reply.ToolCalls {
		if call.Function.Name == "" {
			return &Error{Class: ClassBadReply, Message: "the model made a malformed tool call (it names no tool)"}
		}
	}
	if len(reply.ToolCalls) == 0 && strings.TrimSpace(reply.Content) == "" {
		return &Error{Class: ClassBadReply, Message: "the model's reply was empty"}
	}
	return nil
}

// replyEvents returns the events that record a reply, mended so that any provider
// will take it back: every call has an id of its own and an object for arguments.
// A call whose arguments had to be replaced gets its error at once.
func (h *history) replyEvents(original *schema.Message) []Event {
	reply := *original
	reply.Role, reply.Content, reply.ToolCalls = schema.Assistant, validText(reply.Content), slices.Clone(reply.ToolCalls)
	events := []Event{{Type: EventReply, Message: &reply}}
	for i := range reply.ToolCalls {
		call, number := &reply.ToolCalls[i], h.Calls+1+i
		events[0].FirstCall = h.Calls + 1
		taken := func(other schema.ToolCall) bool { return other.ID == call.ID }
		for extra := ""; call.ID == "" || h.callIDs[call.ID] || slices.ContainsFunc(reply.ToolCalls[:i], taken); extra += "x" {
			call.ID = "call_" + strconv.Itoa(number) + extra
		}
		call.Type = cmp.Or(call.Type, "function")
		call.Function.Arguments = validText(cmp.Or(strings.TrimSpace(call.Function.Arguments), "{}"))
		if err := notAnObject(call.Function.Arguments); err != nil {
			call.Function.Arguments = "{}"
			events = append(events, Event{Type: EventToolResult, Result: &Result{Call: number, Tool: call.Function.Name, ToolResult: Failure(err)}})
		}
	}
	return events
}
