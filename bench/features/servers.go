package main

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"os"
	"slices"
	"sync"

	"github.com/cloudwego/eino/components/tool"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/tickmark/internal/server"
	"example.com/tickmark/internal/server/mcpserver"
	"example.com/tickmark/internal/server/queue"
	"example.com/tickmark/internal/server/runs"
	"example.com/tickmark/internal/server/team"
	"example.com/tickmark/tools/financials"
	"example.com/tickmark/tools/hybridsearch"
)

var warnings = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))

func (w *world) openTools(ctx context.Context) error {
	desk, err := w.Market(ctx)
	if err != nil {
		return err
	}
	calculator, err := w.Calculator(ctx)
	if err != nil {
		return err
	}
	w.tools = map[string]tool.InvokableTool{}
	for _, t := range slices.Concat(financials.Tools(w.Figures), hybridsearch.Tools(w.Index), calculator, desk.Tools()) {
		info, err := t.Info(ctx)
		if err != nil {
			return err
		}
		w.tools[info.Name] = t
	}
	return nil
}

func (w *world) serveHTTP(ctx context.Context) (err error) {
	if w.people, err = team.Open(ctx, w.Workspace); err != nil {
		return err
	}
	w.closers = append(w.closers, closing(w.people))
	runner, err := w.runner(ctx)
	if err != nil {
		return err
	}
	w.web = httptest.NewServer(server.New(server.Config{
		Workspace: w.Workspace, Team: w.people, Runner: runner, Token: token, Operator: "benchmark", Log: warnings, Options: builtin,
	}))
	w.closers = append(w.closers, w.web.Close)
	return nil
}

// runner returns what does the server's runs: with a database, its queue and one worker.
func (w *world) runner(ctx context.Context) (runs.Runner, error) {
	if !w.Shared() {
		local := runs.NewLocal(w.Workspace, 1, warnings)
		w.closers = append(w.closers, closing(local))
		return local, nil
	}
	jobs, err := queue.Open(ctx, w.Workspace, warnings)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	var working sync.WaitGroup
	w.closers = append(w.closers, working.Wait, stop)
	started := make(chan error, 2)
	working.Go(func() { started <- jobs.Work(ctx, 1, func() { started <- nil }) })
	return jobs, <-started
}

func (w *world) serveMCP(ctx context.Context) error {
	offered, err := mcpserver.New(ctx, w.Workspace, builtin)
	if err != nil {
		return err
	}
	near, far := mcp.NewInMemoryTransports()
	if _, err := offered.Connect(ctx, far, nil); err != nil {
		return err
	}
	if w.session, err = mcp.NewClient(&mcp.Implementation{Name: "benchmark"}, nil).Connect(ctx, near, nil); err == nil {
		w.closers = append(w.closers, closing(w.session))
	}
	return err
}
