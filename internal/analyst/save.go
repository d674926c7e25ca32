package analyst

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cloudwego/eino/components/tool"

	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
)

const saveTool = "save_report"

type saveInput struct {
	Path    string `json:"path" jsonschema_description:"A file name within the reports folder, such as peers-2024.md."`
	Content string `json:"content" jsonschema_description:"The whole report, in Markdown."`
}

// saving brings save_report, which writes among the workspace's reports alone, and its gate.
func saving(w *workspace.Workspace) runtime.Middleware {
	save := func(ctx context.Context, in saveInput) (string, error) {
		if w.Shared() {
			return saveShared(ctx, w, in)
		}
		return saveReport(w.Path("reports"), in)
	}
	return runtime.Middleware{
		Name:  "reports",
		Tools: []tool.InvokableTool{runtime.NewTool(saveTool, "Save a report in the user's reports folder. A person approves it first.", runtime.Traits{}, save)},
		// The gate comes after every wrapper, so what is approved is what is written.
		WrapTool: func(next runtime.ToolHandler) runtime.ToolHandler {
			return func(ctx context.Context, call runtime.ToolCall) (_ runtime.ToolResult, err error) {
				if call.Tool == saveTool {
					if call.Arguments, err = withSources(ctx, call.Arguments); err != nil {
						return runtime.ToolResult{}, err
					}
				}
				return next(ctx, call)
			}
		},
		Gate: func(ctx context.Context, call runtime.ToolCall) string {
			if call.Tool != saveTool {
				return ""
			}
			var in saveInput
			_ = json.Unmarshal([]byte(call.Arguments), &in) // unreadable arguments are gated as a bad path
			name, err := reportName(in.Path)
			if err != nil {
				return "it will fail unless edited: " + err.Error()
			}
			path, taken := destination(ctx, w, name)
			if taken {
				return "it would overwrite " + path + unverifiedIn(ctx, in.Content)
			}
			return "it writes " + path + unverifiedIn(ctx, in.Content)
		},
	}
}

// withSources returns the arguments of a save with the report as the check leaves an answer:
// marked, and followed by its notes and sources. A data file would be broken by those.
func withSources(ctx context.Context, arguments string) (string, error) {
	var in saveInput
	readable := json.Unmarshal([]byte(arguments), &in) == nil && in.Path != ""
	if !readable || slices.Contains([]string{".csv", ".tsv", ".json"}, strings.ToLower(filepath.Ext(in.Path))) {
		return arguments, nil
	}
	result, err := check.InRun(ctx, in.Content)
	if err != nil || result.Text == strings.TrimRight(in.Content, " \r\n") {
		return arguments, err
	}
	in.Content = result.Text + "\n"
	checked, err := json.Marshal(in)
	return string(checked), err
}

// unverifiedIn warns whoever approves a report of the figures in it that fail the check.
func unverifiedIn(ctx context.Context, report string) string {
	const most = 5
	body, _ := check.Split(report)
	result, err := check.InRun(ctx, body)
	if err != nil {
		return "; its figures could not be checked: " + err.Error()
	}
	var failed []string
	for _, figure := range result.Unverified[:min(len(result.Unverified), most)] {
		failed = append(failed, figure.Text)
	}
	if failed == nil {
		return ""
	}
	return fmt.Sprintf("; unverified figures in it (%d): %s", len(result.Unverified), strings.Join(failed, ", "))
}
