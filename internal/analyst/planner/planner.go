// Package planner is the research agent's built-in model: an Eino chat model
// made of rules, for when no language model is configured.
//
// It keeps nothing between calls. Each reply is a function of the question, the
// plan and the structured evidence, so it carries on after a compaction or in
// another process. It states a figure only if it understood every word that
// could change which figure is meant; otherwise it quotes the best passages.
package planner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/middleware/summarize"
	"example.com/tickmark/middleware/todo"
)

// Config is what the planner needs from its workspace.
type Config struct {
	// Parser returns a parser that knows the companies held now. It is called for every reply.
	Parser func(context.Context) (*query.Parser, error)
}

// New returns the planner. It runs in an agent that has the todo middleware, and
// uses whichever of the research tools it is offered. Called without tools, it
// summarizes the messages by code.
func New(config Config) model.ToolCallingChatModel { return planner{config: config} }

type planner struct {
	config Config
	tools  []*schema.ToolInfo
}

func (p planner) WithTools(tools []*schema.ToolInfo) (model.ToolCallingChatModel, error) {
	p.tools = tools
	return p, nil
}

func (p planner) Stream(ctx context.Context, messages []*schema.Message, options ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	reply, err := p.Generate(ctx, messages, options...)
	if err != nil {
		return nil, err
	}
	return schema.StreamReaderFromArray([]*schema.Message{reply}), nil
}

func (p planner) Generate(ctx context.Context, messages []*schema.Message, options ...model.Option) (*schema.Message, error) {
	offered := toolset{}
	for _, info := range model.GetCommonOptions(&model.Options{Tools: p.tools}, options...).Tools {
		offered[info.Name] = true
	}
	if len(offered) == 0 {
		summary, err := summarize.Digest(ctx, "", slices.DeleteFunc(slices.Clone(messages), func(m *schema.Message) bool { return m.Role == schema.System }))
		return schema.AssistantMessage(summary, nil), err
	}
	if !offered[todo.ToolName] {
		return nil, errors.New("the built-in planner needs the todo middleware")
	}
	parser, err := p.config.Parser(ctx)
	if err != nil {
		return nil, err
	}
	asked, err := readThread(ctx, parser)
	if err != nil {
		return nil, err
	}
	steps := asked.steps(offered)
	if len(steps) == 0 {
		return schema.AssistantMessage(asked.reply(), nil), nil
	}
	done, err := loadWork(ctx)
	if err != nil {
		return nil, err
	}
	if !done.planned() && len(messages) > 0 && messages[len(messages)-1].Role == schema.Tool {
		return schema.AssistantMessage("I did no research, because the plan was not accepted.\n\n"+disclaimer, nil), nil
	}
	calls := advance(steps, done, asked.lacksFigures(done))
	if len(calls) == 0 {
		return schema.AssistantMessage(asked.answer(done), nil), nil
	}
	return callMessage(calls, done.plan.Call)
}

// A toolset holds the names of the tools on offer.
type toolset map[string]bool

// A call is a tool's name and its arguments as JSON.
type call struct {
	tool      string
	arguments []byte
	err       error
}

func newCall[Arguments any](tool string, arguments Arguments) call {
	encoded, err := json.Marshal(arguments)
	return call{tool, encoded, err}
}

func callMessage(calls []call, after int) (*schema.Message, error) {
	reply := schema.AssistantMessage("", nil)
	for i, c := range calls {
		if c.err != nil {
			return nil, fmt.Errorf("the arguments of %s: %w", c.tool, c.err)
		}
		reply.ToolCalls = append(reply.ToolCalls, schema.ToolCall{
			ID: fmt.Sprintf("plan_%d_%d", after, i), Type: "function",
			Function: schema.FunctionCall{Name: c.tool, Arguments: string(c.arguments)},
		})
	}
	return reply, nil
}
