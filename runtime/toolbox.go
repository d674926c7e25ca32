package runtime

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"
)

// A toolbox is an agent's tools, in the order that the model is shown them.
type toolbox struct {
	infos  []*schema.ToolInfo
	byName map[string]*boundTool
}

type boundTool struct {
	tool.InvokableTool
	Traits
	// schema is compiled on first use, so that building an agent stays cheap.
	schema func() (toolSchema, error)
}

func newToolbox(ctx context.Context, tools []tool.InvokableTool, timeout time.Duration) (toolbox, error) {
	box := toolbox{byName: map[string]*boundTool{}}
	for _, t := range tools {
		info, err := t.Info(ctx)
		if err != nil {
			return box, fmt.Errorf("describe a tool: %w", err)
		}
		if box.byName[info.Name] != nil {
			return box, fmt.Errorf("two tools are named %q", info.Name)
		}
		bound := &boundTool{InvokableTool: t, Traits: TraitsOf(t)}
		if bound.Child != nil {
			bound.Repeatable, bound.Timeout = true, -1
		}
		if bound.Timeout == 0 {
			bound.Timeout = timeout
		}
		bound.schema = sync.OnceValues(func() (toolSchema, error) { return schemaOf(info) })
		box.infos, box.byName[info.Name] = append(box.infos, info), bound
	}
	return box, nil
}

// vet returns the tool for a call, or what the model must be told is wrong with it.
func (b toolbox) vet(call ToolCall) (*boundTool, error) {
	bound := b.byName[call.Tool]
	if bound == nil {
		names := make([]string, len(b.infos))
		for i, info := range b.infos {
			names[i] = info.Name
		}
		return nil, fmt.Errorf("there is no tool named %q; the tools are: %s", call.Tool, strings.Join(names, ", "))
	}
	compiled, err := bound.schema()
	if err != nil {
		return nil, err
	}
	return bound, compiled.check(call.Arguments)
}

func (b toolbox) repeatable(name string) bool {
	bound := b.byName[name]
	return bound != nil && bound.Repeatable
}

func (b toolbox) child(name string) *Agent {
	if bound := b.byName[name]; bound != nil {
		return bound.Child
	}
	return nil
}

// reachable returns the agent's tools, then any others that its children have.
func (b toolbox) reachable() []*schema.ToolInfo {
	infos := slices.Clone(b.infos)
	for _, info := range b.infos {
		if child := b.child(info.Name); child != nil {
			infos = append(infos, slices.DeleteFunc(child.tools.reachable(), func(below *schema.ToolInfo) bool { return b.byName[below.Name] != nil })...)
		}
	}
	return infos
}
