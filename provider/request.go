package provider

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"slices"
	"strings"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"example.com/tickmark/runtime"
)

// A Request is a conversation in the form that every [Backend] translates.
type Request struct {
	Model  string
	System string
	Turns  []Turn
	Tools  []Tool
	// Choice is "" where the model is free to call tools or not.
	Choice schema.ToolChoice
	// Format, if set, is the JSON Schema that the reply's text must follow.
	Format json.RawMessage
	// MaxTokens is 0 where the service may choose.
	MaxTokens         int
	Temperature, TopP *float32
	Stop              []string
	// Options are the call's own, for those that only one vendor knows.
	Options []model.Option

	// origin and prefix are stored with the reply: who wrote it, and after what.
	origin, prefix string
}

// A Tool is a function that the model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

type callOptions struct{ format *jsonschema.Schema }

// WithJSON makes the reply's text a JSON value that follows format.
func WithJSON(format *jsonschema.Schema) model.Option {
	return model.WrapImplSpecificOptFn(func(o *callOptions) { o.format = format })
}

func (m *Model) request(messages []*schema.Message, options []model.Option) (Request, error) {
	common := model.GetCommonOptions(&model.Options{Model: &m.config.Name, MaxTokens: &m.config.MaxOutput, Tools: m.tools}, options...)
	request := Request{
		Model: *common.Model, MaxTokens: *common.MaxTokens, Temperature: common.Temperature, TopP: common.TopP, Stop: common.Stop,
		Options: options, origin: m.vendor.Name + ":" + *common.Model,
	}
	err := cmp.Or(request.setTools(common), request.setFormat(options), request.setTurns(messages))
	if err != nil {
		return Request{}, m.failure(runtime.ClassRefused, "cannot be sent this request: %v", err)
	}
	return request, nil
}

func (r *Request) setFormat(options []model.Option) (err error) {
	if format := model.GetImplSpecificOptions(&callOptions{}, options...).format; format != nil {
		r.Format, err = json.Marshal(format)
	}
	return err
}

func (r *Request) setTools(options *model.Options) error {
	for _, info := range options.Tools {
		if len(options.AllowedToolNames) > 0 && !slices.Contains(options.AllowedToolNames, info.Name) {
			continue
		}
		parameters, err := runtime.ParametersOf(info)
		if err != nil {
			return fmt.Errorf("tool %s: %w", info.Name, err)
		}
		r.Tools = append(r.Tools, Tool{Name: info.Name, Description: info.Desc, Parameters: parameters})
	}
	if choice := options.ToolChoice; choice != nil && *choice != schema.ToolChoiceAllowed && len(r.Tools) > 0 {
		r.Choice = *choice
	}
	return nil
}

func (r *Request) setTurns(messages []*schema.Message) error {
	seen := sha256.New()
	for _, tool := range r.Tools {
		absorb(seen, tool.Name, tool.Description, string(tool.Parameters))
	}
	var open []openCall
	for _, message := range messages {
		if len(open) > 0 && message.Role != schema.Tool {
			break
		}
		switch {
		case len(message.UserInputMultiContent) > 0:
			return fmt.Errorf("only text is supported, and a %s message has other content", message.Role)
		case message.Role == schema.Tool:
			at := slices.IndexFunc(open, func(c openCall) bool { return c.id == message.ToolCallID })
			if at < 0 {
				return fmt.Errorf("the result of call %q follows no such call", message.ToolCallID)
			}
			open[at].call.Result = message.Content
			open = slices.Delete(open, at, at+1)
		case message.Role == schema.Assistant:
			open = r.addReply(message, digest(seen))
		case strings.TrimSpace(message.Content) == "": // services refuse empty text
		case message.Role == schema.System && len(r.Turns) == 0:
			r.System = strings.TrimPrefix(r.System+"\n\n"+message.Content, "\n\n")
		default:
			r.Turns = append(r.Turns, Turn{User: message.Content})
		}
		absorb(seen, string(message.Role), message.Content, message.ToolCallID)
		for _, call := range message.ToolCalls {
			absorb(seen, call.ID, call.Function.Name, call.Function.Arguments)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("call %q of %s has no result", open[0].id, open[0].call.Name)
	}
	r.prefix = digest(seen)
	return nil
}

// An openCall waits for its result, which names it by id.
type openCall struct {
	id   string
	call *Call
}

func (r *Request) addReply(message *schema.Message, prefix string) []openCall {
	turn := restore(message, r.origin, prefix)
	if len(turn.Parts) > 0 {
		r.Turns = append(r.Turns, turn)
	}
	var open []openCall
	for i, call := range turn.Calls() {
		open = append(open, openCall{message.ToolCalls[i].ID, call})
	}
	return open
}

func absorb(seen hash.Hash, fields ...string) {
	for _, field := range fields {
		_, _ = fmt.Fprintf(seen, "%d:%s", len(field), field)
	}
}

func digest(seen hash.Hash) string { return hex.EncodeToString(seen.Sum(nil)[:12]) }

// dropOpaque removes all opaque data and reports whether there was any.
func (r *Request) dropOpaque() (dropped bool) {
	for _, turn := range r.Turns {
		for i := range turn.Parts {
			dropped = dropped || turn.Parts[i].Opaque != ""
			turn.Parts[i].Opaque = ""
		}
	}
	return dropped
}

// Truncated reports that a server with the given context window cannot have
// read the whole request: it may not have fitted, and the server counted fewer
// tokens than it has words.
func (r Request) Truncated(window, counted int) bool {
	texts := []string{r.System}
	for _, turn := range r.Turns {
		texts = append(texts, turn.User, turn.Text())
		for _, call := range turn.Calls() {
			texts = append(texts, call.Arguments, call.Result)
		}
	}
	words, size := 0, 0
	for _, text := range texts {
		words, size = words+len(strings.Fields(text)), size+len(text)
	}
	const fewestBytesPerToken = 2
	return counted > 0 && counted < words && size > window*fewestBytesPerToken
}
