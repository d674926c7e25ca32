package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime/pprof"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/tickmark/bench/internal/measure"
	"example.com/tickmark/runtime"
)

// A feature is one job, and the ways to have it done.
type feature struct {
	name, job string
	// grows reports that the job is larger in a larger workspace. Otherwise only its surroundings are.
	grows bool
	// storeless reports that a database would change nothing, and paced that the job waits on EDGAR's rate limit.
	storeless, paced bool
	// once is set for a job that takes seconds and starts cold anyway, which is tried just once.
	once bool
	// prepare, if set, makes what a try uses up. Its result is the ways' input, which stands for {} in their arguments.
	prepare func(context.Context) (string, error)
	// want is in every way's output, so that no refusal is timed.
	want string
	ways []way
}

// A way is one interface to a feature. If it is another process, it says what that spent.
type way struct {
	via string
	use func(ctx context.Context, input string) (output string, child *measure.Cost, err error)
}

func (f feature) try(ctx context.Context, w way, labels pprof.LabelSet) (spent measure.Cost, err error) {
	var input, output string
	if f.prepare != nil {
		if input, err = f.prepare(ctx); err != nil {
			return spent, err
		}
	}
	var child *measure.Cost
	pprof.Do(ctx, labels, func(ctx context.Context) {
		spent = measure.CostOf(func() { output, child, err = w.use(ctx, input) })
	})
	if child != nil {
		spent = *child
	}
	if err == nil && !strings.Contains(output, f.want) {
		err = fmt.Errorf("%q is not in its output: %.600s", f.want, output)
	}
	return spent, err
}

func inProcess(via string, do use) way {
	return way{via, func(ctx context.Context, input string) (string, *measure.Cost, error) {
		output, err := do(ctx, input)
		return output, nil, err
	}}
}

func library(do use) way { return inProcess(viaLibrary, do) }

// tool calls one of the Eino tools, as another agent would.
func (w *world) tool(name, arguments string) way {
	return library(func(ctx context.Context, _ string) (string, error) {
		ctx, _ = runtime.Collect(runtime.WithLedger(ctx, runtime.LedgerOf(w.threads, longThread)), 1<<20)
		return w.tools[name].InvokableRun(ctx, arguments)
	})
}

// mcp calls a tool once for each set of arguments, and gives the last result.
func (w *world) mcp(name string, calls ...string) way {
	return inProcess(viaMCP, func(ctx context.Context, input string) (text string, _ error) {
		for _, arguments := range calls {
			result, err := w.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(strings.ReplaceAll(arguments, "{}", input))})
			if err != nil {
				return "", err
			}
			if text = result.Content[0].(*mcp.TextContent).Text; result.IsError {
				return "", errors.New(text)
			}
		}
		return text, nil
	})
}

// http makes requests written as "METHOD PATH BODY", and gives the last reply. A body of @FILE is that file.
func (w *world) http(requests ...string) way {
	return inProcess(viaHTTP, func(ctx context.Context, input string) (reply string, err error) {
		for i := 0; i < len(requests) && err == nil; i++ {
			reply, err = w.send(ctx, strings.ReplaceAll(requests[i], "{}", input))
		}
		return reply, err
	})
}

func (w *world) send(ctx context.Context, line string) (_ string, err error) {
	parts := append(strings.SplitN(line, " ", 3), "")
	body := []byte(parts[2])
	if file, named := strings.CutPrefix(parts[2], "@"); named {
		if body, err = os.ReadFile(file); err != nil {
			return "", err
		}
	}
	request, err := http.NewRequestWithContext(ctx, parts[0], w.web.URL+"/api/"+parts[1], bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := w.web.Client().Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return "", fmt.Errorf("%s %s: %s", parts[0], parts[1], reply)
	}
	return string(reply), err
}

func (w *world) cli(args ...string) way { return w.typing("", args...) }

// typing runs a command with lines on its standard input.
func (w *world) typing(lines string, args ...string) way {
	return way{viaCLI, func(ctx context.Context, input string) (string, *measure.Cost, error) {
		var filled []string
		for _, arg := range args {
			filled = append(filled, strings.ReplaceAll(arg, "{}", input))
		}
		output, spent, err := measure.Feed(ctx, lines, []string{"RESEARCH_HOME=" + w.Dir}, w.binary, filled...)
		return string(output), &spent, err
	}}
}
