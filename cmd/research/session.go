package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/middleware/todo"
	"example.com/tickmark/runtime"
)

// A session shows the runs of one thread, and takes decisions at the prompt.
type session struct {
	*cli.Context
	agent    *analyst.Analyst
	thread   string
	paint    terminal.Paint
	prompter *terminal.Prompter
	// resumed is set while the run shown is one that was carried on.
	resumed bool
}

type analystFor func(context.Context, *workspace.Workspace, string, analyst.Options) (*analyst.Analyst, error)

func openSession(c *cli.Context, w *workspace.Workspace, thread string, open analystFor) (*session, error) {
	options, err := runOptions(c)
	if err != nil {
		return nil, err
	}
	if name := c.Command.Name; name == "ask" || name == "chat" {
		if err := offerFetching(c, w); err != nil {
			return nil, err
		}
	}
	agent, err := open(c.Context, w, thread, options)
	if err != nil {
		return nil, optionsAsUsage(err)
	}
	s := &session{Context: c, agent: agent, thread: agent.Thread, paint: painter(os.Stderr), prompter: terminal.NewPrompter(os.Stdin, os.Stderr)}
	name := s.thread
	// A mistyped name starts a thread, where a follow-up was meant.
	if _, err := agent.Store().Thread(c.Context, s.thread); c.IsSet("thread") && errors.Is(err, runtime.ErrNotFound) {
		name += " (new)"
	}
	fmt.Fprintln(os.Stderr, s.paint.Dim(terminal.Line("Thread "+name+" · model "+agent.Model)))
	if hint := w.KeyHint(); hint != "" && agent.Model == workspace.Builtin && options.Model == "" && !w.Sample {
		fmt.Fprintln(os.Stderr, s.paint.Dim(hint))
	}
	return s, nil
}

// ask follows a new question, and carryOn a run that had stopped.
func (s *session) ask(question string) (runtime.Outcome, error) {
	s.resumed = false
	return s.follow(s.agent.Run(s.Context.Context, s.thread, question))
}

func (s *session) carryOn(events iter.Seq2[runtime.Event, error]) (runtime.Outcome, error) {
	s.resumed = true
	return s.follow(events)
}

// follow shows a run to its end. While it waits for a person who is at the
// terminal, it asks them and carries on.
func (s *session) follow(events iter.Seq2[runtime.Event, error]) (runtime.Outcome, error) {
	for {
		outcome, err := s.watch(events)
		if err != nil || s.Bool("json") {
			return outcome, err
		}
		if outcome.Status != runtime.AwaitingApproval || !canPrompt(s.Context) {
			s.report(outcome, true)
			return outcome, nil
		}
		decided, err := s.review(outcome.Pending)
		if err != nil || decided == nil {
			s.report(outcome, false)
			return outcome, err
		}
		events, s.resumed = s.agent.Apply(s.Context.Context, *decided), true
	}
}

func (s *session) watch(events iter.Seq2[runtime.Event, error]) (outcome runtime.Outcome, err error) {
	display := newProgress(os.Stderr)
	defer display.close()
	for event, err := range events {
		if err == nil && s.Bool("json") {
			err = json.NewEncoder(os.Stdout).Encode(event)
		} else if err == nil {
			err = s.show(display, event)
		}
		if err != nil {
			return outcome, err
		}
		if event.Outcome != nil {
			outcome = *event.Outcome
		}
	}
	return outcome, nil
}

// show passes an event to the display, with what only the log knows of a run that is carried on.
func (s *session) show(display *progress, event runtime.Event) error {
	// Ctrl-C must not keep the run's last events from being shown.
	ctx := context.WithoutCancel(s.Context.Context)
	if event.Type == runtime.EventDecision && !event.Decision.Approved {
		approval, err := s.agent.Store().Approval(ctx, event.Decision.Approval)
		if err != nil {
			return err
		}
		display.refused[approval.Call] = approval.Thread == s.thread && approval.Kind != runtime.KindOutcome
	}
	if event.Type == runtime.EventRunStarted && s.resumed {
		plan, err := todo.Read(ctx, s.agent.Store(), s.thread)
		if err != nil {
			return err
		}
		display.resume(plan)
	}
	display.show(event)
	return nil
}

// report prints the answer, then how the run ended and what to do next.
func (s *session) report(outcome runtime.Outcome, withPending bool) {
	if outcome.Answer != "" {
		fmt.Fprintln(os.Stderr)
		fmt.Print(rendered(outcome.Answer))
	}
	lines := []string{""}
	switch outcome.Status {
	case runtime.AwaitingApproval:
		for _, approval := range outcome.Pending {
			if withPending {
				lines = append(lines, describeApproval(approval, s.paint), "")
			}
			lines = append(lines, decisionHint(s.Context, approval), "")
		}
	case runtime.Incomplete, runtime.Failed:
		color := map[runtime.State]func(string) string{runtime.Incomplete: s.paint.Yellow, runtime.Failed: s.paint.Red}[outcome.Status]
		again := commandLine(s.Context, "resume", s.thread)
		if s.Command.Name == "chat" && canPrompt(s.Context) {
			again = "/resume"
		}
		lines = append(lines, color(stateName(outcome.Status)+": "+terminal.Text(outcome.Reason)),
			"Nothing is lost. Carry on with: "+again)
	case runtime.Done:
		if s.Command.Name != "chat" {
			lines = append(lines, s.paint.Dim("Follow up with: "+commandLine(s.Context, "ask", "--thread", s.thread)+" QUESTION"))
		}
	}
	fmt.Fprintln(os.Stderr, strings.Join(append(lines, s.paint.Dim(tallyLine(outcome.Tally))), "\n"))
}

func stateName(state runtime.State) string {
	return strings.ToUpper(string(state[:1])) + strings.ReplaceAll(string(state[1:]), "_", " ")
}

func tallyLine(tally runtime.Tally) string {
	line := english.Count(tally.Steps, "step") + " · " + english.Count(tally.Calls, "call")
	if usage := tally.Usage; usage.Input+usage.Output > 0 {
		line += fmt.Sprintf(" · %d tokens in", usage.Input)
		if usage.Cached > 0 {
			line += fmt.Sprintf(" (%d cached)", usage.Cached)
		}
		line += fmt.Sprintf(", %d out", usage.Output)
	}
	if cost := tally.Usage.Cost; cost > 0 {
		line += fmt.Sprintf(" · about $%.4f", cost)
	}
	return line
}
