package analyst

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/middleware/approval"
	"example.com/tickmark/runtime"
)

// CheckUngated is for a call made outside any run, where nobody can be asked.
// It refuses one that would wait for a person in a run with these options.
func CheckUngated(ctx context.Context, w *workspace.Workspace, options Options, call runtime.ToolCall) error {
	rules, err := gatesOf(w, options.Gates)
	if err != nil || len(rules) == 0 {
		return err
	}
	for _, rule := range rules {
		if reason := rule.Objection(call); reason != "" {
			return fmt.Errorf("not run: the user has gated this call (%s). Use ask, which waits for their approval", reason)
		}
	}
	// A misspelt rule may have been meant for this call, and building the agent finds it.
	_, err = ForQuestion(ctx, w, runtime.NewID(), options)
	if mistake, ok := errors.AsType[OptionError](err); ok {
		return mistake
	}
	return nil
}

// gatesOf returns the rules of the workspace's gates.yaml and one for each named tool.
func gatesOf(w *workspace.Workspace, tools []string) ([]approval.Rule, error) {
	rules, err := approval.Load(w.HomePath("gates.yaml"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, name := range tools {
		rules = append(rules, approval.Tool(name))
	}
	return rules, nil
}
