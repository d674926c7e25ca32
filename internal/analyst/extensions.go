package analyst

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cloudwego/eino/components/tool"

	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/middleware/approval"
	"example.com/tickmark/middleware/trace"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/mcp"
)

// extensionsOf returns subagents, skills and MCP servers. The built-in planner
// can use neither of the last two, so for it no skill is read and no server starts.
func extensionsOf(ctx context.Context, w *workspace.Workspace, modelSpec string, models models, config runtime.Config) ([]runtime.Middleware, error) {
	if modelSpec == workspace.Builtin {
		helpers, err := delegating(ctx, config, models)
		return []runtime.Middleware{helpers}, err
	}
	methods, err := skillsOf(w)
	if err != nil {
		return nil, err
	}
	helpers, err := delegating(ctx, config, models, methods)
	if err != nil {
		return nil, err
	}
	servers, err := w.MCP()
	if err != nil {
		return nil, err
	}
	return []runtime.Middleware{helpers, servers.Middleware(ctx), methods}, nil
}

// inReach spares the rules for MCP servers that offer no tool in this run the check for misspelling,
// so that they hold once the server is back. Where mcp.json is in use, a rule for a server that it does not name is still refused.
func inReach(ctx context.Context, w *workspace.Workspace, modelSpec string, rules []approval.Rule, extensions runtime.Stack) []approval.Rule {
	for i, rule := range rules {
		server := mcp.ServerOf(rule.Tool())
		if server == "" {
			continue
		}
		if modelSpec != workspace.Builtin && !w.Sample {
			if servers, err := w.MCP(); err != nil || !servers.Knows(server) {
				continue
			}
		}
		if !slices.ContainsFunc(extensions.Tools(), func(t tool.InvokableTool) bool {
			info, err := t.Info(ctx)
			return err != nil || mcp.ServerOf(info.Name) == server
		}) {
			rules[i] = rule.Unchecked()
		}
	}
	return rules
}

func tracingOf(ctx context.Context, w *workspace.Workspace, modelSpec string) (runtime.Middleware, error) {
	provider, err := w.Tracing(ctx)
	vendor, name, _ := strings.Cut(modelSpec, ":")
	if conventional, ok := map[string]string{"gemini": "gcp.gemini", "azure": "azure.ai.openai"}[vendor]; ok {
		vendor = conventional
	}
	options := []trace.Option{trace.Agent("research"), trace.Model(vendor, cmp.Or(name, modelSpec))}
	if strings.EqualFold(w.Setting("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"), "true") {
		options = append(options, trace.Content())
	}
	return trace.New(provider, options...), err
}
