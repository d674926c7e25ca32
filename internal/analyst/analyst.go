// Package analyst is the research agent: its prompt, its tools and its middleware.
package analyst

import (
	"cmp"
	"context"

	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/middleware/approval"
	"example.com/tickmark/middleware/limit"
	"example.com/tickmark/middleware/offload"
	"example.com/tickmark/middleware/retry"
	"example.com/tickmark/middleware/summarize"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/fetch"
)

// An Analyst is the research agent, set up for one thread.
type Analyst struct {
	*runtime.Agent
	// Model is the spec of the model in use.
	Model string
	// Thread is the thread that it runs: on resuming a subagent's, the one at the top.
	Thread string
}

// An OptionError is a mistake in the [Options].
type OptionError struct{ error }

func (e OptionError) Unwrap() error { return e.error }

// ForQuestion returns the analyst that takes a new question on a thread, new or old.
func ForQuestion(ctx context.Context, w *workspace.Workspace, thread string, options Options) (*Analyst, error) {
	return build(ctx, w, thread, options, false)
}

// ForResume returns the analyst that carries an existing thread on.
func ForResume(ctx context.Context, w *workspace.Workspace, thread string, options Options) (*Analyst, error) {
	return build(ctx, w, thread, options, true)
}

func build(ctx context.Context, w *workspace.Workspace, thread string, options Options, resuming bool) (*Analyst, error) {
	if err := runtime.CheckID(thread); err != nil {
		return nil, OptionError{err}
	}
	store, err := w.Threads(ctx)
	if err != nil {
		return nil, err
	}
	store = cmp.Or(options.Store, store)
	if resuming {
		if thread, err = runtime.TopOf(ctx, store, thread); err != nil {
			return nil, err
		}
	}
	if options, err = options.remembering(ctx, store, thread, resuming); err != nil {
		return nil, err
	}
	models, err := openModels(ctx, w, &options)
	if err != nil {
		return nil, err
	}
	config := runtime.Config{Model: models.main, Prompt: prompt, Store: store, MaxSteps: options.Limits.Steps}
	if config.Labels, err = options.labels(w.User); err != nil {
		return nil, err
	}
	if config.Tools, err = toolsOf(ctx, w, options.Model); err != nil {
		return nil, err
	}
	if config.Middleware, err = stackOf(ctx, w, options, models, config); err != nil {
		return nil, err
	}
	agent, err := runtime.New(ctx, config)
	if err != nil {
		return nil, OptionError{err}
	}
	return &Analyst{Agent: agent, Model: options.Model, Thread: thread}, nil
}

// stackOf returns the middleware, outermost first.
func stackOf(ctx context.Context, w *workspace.Workspace, options Options, models models, config runtime.Config) ([]runtime.Middleware, error) {
	tracing, err := tracingOf(ctx, w, options.Model)
	if err != nil {
		return nil, err
	}
	extensions, err := extensionsOf(ctx, w, options.Model, models, config)
	if err != nil {
		return nil, err
	}
	gates, err := gatesOf(w, options.Gates)
	if err != nil {
		return nil, err
	}
	var planning []todo.Option
	if options.PlanFirst {
		planning = append(planning, todo.PlanFirst())
	}
	if options.ReviewPlan {
		planning = append(planning, todo.ReviewPlan())
	}
	limits := options.Limits
	stack := []runtime.Middleware{
		tracing,
		limit.New(limit.Calls(limits.Calls), limit.Tokens(limits.Tokens), limit.Time(limits.Time), limit.Cost(limits.Cost)),
		todo.New(planning...),
		summarize.New(models.summaries...),
		offload.New(),
		retry.New(models.retries...),
		approval.New(inReach(ctx, w, options.Model, append(gates, options.Rules...), extensions)...),
		saving(w),
	}
	if !w.Offline() {
		stack = append(stack, fetch.Middleware(w.Fetcher))
	}
	return append(append(stack, extensions...), check.Middleware()), nil
}

// Portable returns the options with what a run would take from this workspace's
// settings filled in, its model and its gates, so that another machine runs it the same way.
func (a *Analyst) Portable(w *workspace.Workspace, options Options) (_ Options, err error) {
	options.Model = a.Model
	options.Rules, err = gatesOf(w, nil)
	return options, err
}
