package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
)

func init() {
	register(&cli.Command{
		Name: "ask", Usage: "ask a question, or a follow-up with --thread", ArgsUsage: "QUESTION",
		Flags: questionFlags(), Action: inWorkspace(ask),
	}, &cli.Command{
		Name: "resume", Usage: "carry on a thread that was interrupted or stopped at a limit", ArgsUsage: "THREAD",
		Flags: runFlags(), Action: inWorkspace(resume),
	})
}

func questionFlags() []cli.Flag {
	thread := &cli.StringFlag{Name: "thread", Usage: "continue the thread `ID`, or start one of that name"}
	return slices.Concat([]cli.Flag{thread}, runFlags(), []cli.Flag{
		&cli.BoolFlag{Name: "plan", Usage: "demand a plan before any other tool, and a replan after each step"},
		&cli.BoolFlag{Name: "review-plan", Usage: "as --plan, and wait for a person to approve the plan"},
	})
}

func runFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "model", Usage: "use `MODEL`: builtin, or gemini, openai, azure, anthropic, ollama or compat with :NAME"},
		&cli.StringFlag{Name: "summary-model", Usage: "have a cheaper `MODEL` write the summaries"},
		&cli.StringFlag{Name: "fallback-model", Usage: "turn to `MODEL` when the first stays down"},
		&cli.StringSliceFlag{Name: "gate", Usage: "wait for approval before each call to `TOOL`"},
		&cli.IntFlag{Name: "max-steps", Usage: "stop after `N` replies of the model", DefaultText: "200"},
		&cli.IntFlag{Name: "max-calls", Usage: "stop after `N` tool calls", DefaultText: "none"},
		&cli.IntFlag{Name: "max-tokens", Usage: "stop after `N` tokens, in and out", DefaultText: "none"},
		&cli.DurationFlag{Name: "max-time", Usage: "stop after `TIME`, such as 10m", DefaultText: "none"},
		&cli.Float64Flag{Name: "max-cost", Usage: "stop after an estimated cost of `USD`", DefaultText: "none"},
	}
}

func runOptions(c *cli.Context) (analyst.Options, error) {
	limits := analyst.Limits{Steps: c.Int("max-steps"), Calls: c.Int("max-calls"), Tokens: c.Int("max-tokens"), Time: c.Duration("max-time"), Cost: c.Float64("max-cost")}
	for name, positive := range map[string]bool{
		"max-steps": limits.Steps > 0, "max-calls": limits.Calls > 0, "max-tokens": limits.Tokens > 0, "max-time": limits.Time > 0, "max-cost": limits.Cost > 0 && limits.Cost < 1e9,
	} {
		if c.IsSet(name) && !positive {
			return analyst.Options{}, usageError("--%s must be a number greater than 0", name)
		}
	}
	options := analyst.Options{
		Model: c.String("model"), SummaryModel: c.String("summary-model"), FallbackModel: c.String("fallback-model"),
		PlanFirst: c.Bool("plan"), ReviewPlan: c.Bool("review-plan"), Limits: limits,
	}
	for _, names := range c.StringSlice("gate") {
		for name := range strings.SplitSeq(names, ",") {
			options.Gates = append(options.Gates, strings.TrimSpace(name))
		}
	}
	return options, nil
}

// optionsAsUsage makes a usage error of a model or gate that does not exist, and leaves any other as it is.
func optionsAsUsage(err error) error {
	if _, mistaken := errors.AsType[analyst.OptionError](err); mistaken {
		return usageError("%v", err)
	}
	return err
}

func threadFlag(c *cli.Context) string {
	if c.IsSet("thread") {
		return c.String("thread")
	}
	return runtime.NewID()
}

func ask(c *cli.Context, w *workspace.Workspace) error {
	question := strings.TrimSpace(strings.Join(c.Args().Slice(), " "))
	if question == "" {
		return usageError("ask needs a question, as in: research ask --sample \"What was Apple's revenue in FY2024?\"")
	}
	s, err := openSession(c, w, threadFlag(c), analyst.ForQuestion)
	if err != nil {
		return err
	}
	return exitFor(s.ask(question))
}

func resume(c *cli.Context, w *workspace.Workspace) error {
	thread, err := oneArgument(c, "research threads")
	if err != nil {
		return err
	}
	s, err := openSession(c, w, thread, analyst.ForResume)
	if err != nil {
		return err
	}
	return exitFor(s.carryOn(s.agent.Resume(c.Context, thread)))
}

// exitFor turns how a run ended, which has been shown, into the exit code.
func exitFor(outcome runtime.Outcome, err error) error {
	code := map[runtime.State]int{runtime.Failed: exitFailed, runtime.AwaitingApproval: exitAwaiting, runtime.Incomplete: exitIncomplete}[outcome.Status]
	if err != nil || code == 0 {
		return err
	}
	return cli.Exit("", code)
}
