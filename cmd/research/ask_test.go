package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tickmark/middleware/todo"
	pt "example.com/tickmark/provider/providertest"
	"example.com/tickmark/runtime"
)

func calling(tool, arguments string) pt.Reply {
	return pt.Reply{Calls: []pt.Call{{Name: tool, Arguments: arguments}}}
}

func planning(status string) pt.Reply {
	return calling("write_todos", `{"todos":[{"content":"Look it up","status":"`+status+`"}]}`)
}

// withModel returns a shell whose threads talk to a Chat Completions mock, and the flag that picks it.
func withModel(t *testing.T, answer func(pt.Request) pt.Reply) (*shell, *pt.Server, string) {
	server := pt.New(t, "compat", answer)
	return newShell(t, server.Settings()), server, "--model=" + server.Spec()
}

func TestFortyStepsCompactPauseAndFinishInANewProcess(t *testing.T) {
	const question = "Compare forty things, then save a report."
	step := 0
	s, server, model := withModel(t, func(request pt.Request) pt.Reply {
		if len(request.Tools) == 0 {
			return pt.Reply{Text: fmt.Sprint("summary after step ", step)}
		}
		switch step++; step {
		case 1:
			return planning("in_progress")
		case 30:
			return calling("save_report", `{"path":"forty.md","content":"# Forty"}`)
		case 39:
			return planning("completed")
		case 40:
			return pt.Reply{Text: "All compared."}
		}
		return calling("get_figures", fmt.Sprintf(`{"companies":["Acme"],"metrics":["revenue"],"periods":["FY%d"]}`, 1980+step))
	})
	paused := s.outcome(exitAwaiting, "ask", question, model, "--thread", "long")
	report := filepath.Join(s.home, "reports", "forty.md")
	if _, err := os.Stat(report); err == nil {
		t.Fatal("the report was saved before its approval")
	}
	waiting := listed[runtime.Approval](s, "approvals")
	if len(waiting) != 1 || waiting[0].ID != paused.Pending[0].ID || waiting[0].Thread != "long" || waiting[0].Tool != "save_report" {
		t.Fatalf("approvals: %+v", waiting)
	}

	done := s.outcome(0, "approve", waiting[0].ID)
	if saved, _ := os.ReadFile(report); done.Answer != "All compared." || done.Steps != 40 || string(saved) != "# Forty" {
		t.Errorf("got %+v and report %q", done, saved)
	}
	if want := len(server.Requests()) * 100_000; done.Usage.Input != want {
		t.Errorf("%d input tokens were counted, want %d with the summaries", done.Usage.Input, want)
	}

	var sizes []int
	for _, request := range server.Requests() {
		if len(request.Tools) == 0 {
			continue
		}
		size := len(request.Messages)
		if first := request.Messages[0].Text; first != question {
			s.says(first, question, "Look it up", "summary after step")
			size-- // the block is not counted
		}
		sizes = append(sizes, size)
	}
	if want := []int{23, 25, 10, 12}; slices.Max(sizes) != 25 || !slices.Equal(sizes[11:15], want) {
		t.Errorf("the view's sizes were %v, want 25 at most and %v around the first compaction", sizes, want)
	}
	if row := listed[runtime.Thread](s, "threads")[0]; row.Status != runtime.Done || row.Progress != (runtime.Progress{Done: 1, Total: 1}) {
		t.Errorf("threads: %+v", row)
	}
}

func TestDecisionsFromTheCommandLine(t *testing.T) {
	save := calling("save_report", `{"path":"a.md","content":"first\u001b[2J\nsecond"}`)
	s, server, model := withModel(t, pt.InOrder(save, calling("save_report", `{"path":"b.md","content":"again"}`), pt.Reply{Text: "Done."}))
	_, shown := s.run(exitAwaiting, "ask", model, "--thread", "t", "Save it.")
	s.says(shown, "Thread t (new)", `│ first\u001b[2J`, "│ second", "research approve ")
	first := listed[runtime.Approval](s, "approvals")[0].ID

	for _, edit := range []string{`{"path":`, `{"path":"b.md"}`, `{"path":7,"content":""}`, ``} {
		_, refusal := s.run(exitUsage, "approve", first, "--edit", edit)
		s.says(refusal, "still waits")
	}
	second := s.outcome(exitAwaiting, "approve", first, "--edit", `{"path":"b.md","content":"edited"}`).Pending[0]
	s.says(second.Reason, "would overwrite")
	_, twice := s.run(exitFailed, "approve", first)
	s.says(twice, "already decided", "edited and approved by")

	_, rejected := s.run(0, "reject", "--reason", "keep mine", second.ID)
	s.says(rejected, "save_report was not approved")
	last := server.Requests()[2].Messages
	s.says(last[len(last)-1].Text, "a person rejected", "keep mine")
	if saved, _ := os.ReadFile(filepath.Join(s.home, "reports", "b.md")); string(saved) != "edited" {
		t.Errorf("the report holds %q", saved)
	}
	log, _ := s.run(0, "show", "t")
	s.says(log, "rejected by "+reviewer(), ": keep mine")
}

func TestThreadRemembersItsModelGatesAndLimits(t *testing.T) {
	step := 0
	s, _, model := withModel(t, func(pt.Request) pt.Reply {
		if step++; step > 3 {
			return pt.Reply{Text: "Done."}
		}
		return calling("get_figures", fmt.Sprintf(`{"companies":["Acme"],"metrics":["revenue"],"periods":["FY202%d"]}`, step))
	})
	_, typo := s.run(exitUsage, "ask", model, "--gate", "get_figure", "Anything.")
	s.says(typo, `"get_figure"`)

	paused := s.outcome(exitAwaiting, "ask", model, "--thread", "t", "--gate", "get_figures", "--max-steps", "2", "Anything.")
	paused = s.outcome(exitAwaiting, "approve", paused.Pending[0].ID)
	s.says(s.outcome(exitIncomplete, "approve", paused.Pending[0].ID).Reason, "2 steps")
	paused = s.outcome(exitAwaiting, "resume", "t")
	s.outcome(0, "approve", paused.Pending[0].ID)
}

func TestLimitsOutlastAFailure(t *testing.T) {
	empty := pt.Reply{Text: " "}
	s, _, model := withModel(t, pt.InOrder(empty, empty, empty, planning("completed"), pt.Reply{Text: "Done."}))
	s.outcome(exitFailed, "ask", model, "--thread", "t", "--max-steps", "1", "Anything.")
	s.says(s.outcome(exitIncomplete, "resume", "t").Reason, "limit of 1 ")
	s.outcome(0, "resume", "t")
}

func TestChatTakesNoMistypedCommandForAQuestion(t *testing.T) {
	s, server, model := withModel(t, pt.InOrder(calling("save_report", `{"path":"a.md","content":"A"}`)))
	chat := s.command("chat", model)
	chat.Stdin = strings.NewReader("Save it.\n/resum\n")
	out, _ := chat.CombinedOutput()
	s.says(string(out), "no command /resum")
	if len(server.Requests()) != 1 || len(listed[runtime.Approval](s, "approvals")) != 1 {
		t.Error("the request no longer waits")
	}
}

func TestAnUnchangedEditApprovesNothing(t *testing.T) {
	if _, err := exec.LookPath("true"); err != nil {
		t.Skip("needs the program true, as an editor that changes nothing")
	}
	if goruntime.GOOS == "windows" {
		t.Skip("needs true for an editor")
	}
	t.Setenv("VISUAL", "true")
	if edit, err := new(session).edit([]byte(`{"path":"a.md"}`)); !errors.Is(err, runtime.ErrBadDecision) || !strings.Contains(err.Error(), "nothing changed") {
		t.Errorf("got %s, %v", edit, err)
	}
}

func TestArgumentsAreShownAsWritten(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"companies":["AT\u0026T","a\\u0026"]}`:                                                  `AT&T, a\u0026`,
		`{"companies":["A","B"],"gain":true,"limit":4,"periods":[],"as_of":null}`:                 "A, B · gain · 4",
		`{"calculations":[{"expression":"E1.1 / E1.2","label":"ratio"},{"expression":"r1 * 2"}]}`: "E1.1 / E1.2 · ratio, r1 * 2",
		`{"query":"the [\"quoted\",\"words\"]"}`:                                                  `the ["quoted","words"]`,
	} {
		if got := briefArguments(arguments); got != want {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}

func TestGatesFileGatesByCondition(t *testing.T) {
	quote := func(query string) pt.Reply { return calling("live_finance_researcher", `{"query":"`+query+`"}`) }
	s, _, model := withModel(t, pt.InOrder(quote("MSFT price"), quote("TSLA price")))
	rules := "gates:\n  - tool: live_finance_researcher\n    when: query contains \"TSLA\"\n"
	if err := os.WriteFile(filepath.Join(s.home, "gates.yaml"), []byte(rules), 0o600); err != nil {
		t.Fatal(err)
	}
	s.says(string(s.outcome(exitAwaiting, "ask", "--sample", model, "Prices.").Pending[0].Arguments), "TSLA")
}

func TestWatchingThenCtrlCThenResume(t *testing.T) {
	if goruntime.GOOS == "windows" {
		t.Skip("needs to send an interrupt")
	}
	next := pt.InOrder(planning("in_progress"), planning("pending"), pt.Reply{Text: "half an ans", Fault: pt.Stall}, planning("completed"), pt.Reply{Text: "Whole."})
	asked, goOn := make(chan struct{}), make(chan struct{})
	var second sync.Once
	s, _, model := withModel(t, func(request pt.Request) pt.Reply {
		if len(request.Messages) > 1 {
			second.Do(func() { close(asked); <-goOn })
		}
		return next(request)
	})
	var progress bytes.Buffer
	run := s.command("ask", model, "--thread", "it's mine", "Take your time.")
	run.Stderr = &progress
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	<-asked
	_, busy := s.run(exitFailed, "ask", "--thread", "it's mine", "Me too.")
	s.says(busy, "busy")

	watch := s.command("todos", "it's mine", "--watch", "--json")
	pipe, _ := watch.StdoutPipe()
	if err := watch.Start(); err != nil {
		t.Fatal(err)
	}
	plans := bufio.NewReader(pipe)
	for _, want := range []todo.Status{todo.InProgress, todo.Pending} {
		line, _ := plans.ReadString('\n')
		if got := decoded[[]todo.Item](t, line)[0].Status; got != want {
			t.Errorf("the watcher saw %s, want %s", got, want)
		}
		if want == todo.InProgress {
			close(goOn)
		}
	}

	_ = run.Process.Signal(os.Interrupt)
	if err := run.Wait(); run.ProcessState.ExitCode() != exitIncomplete {
		t.Fatalf("after Ctrl-C: %v\n%s", err, &progress)
	}
	s.says(progress.String(), "interrupted", `research resume 'it'\''s mine'`)
	if _, _ = io.ReadAll(pipe); watch.Wait() != nil {
		t.Error("the watcher did not end cleanly with the run")
	}
	answer, resumed := s.run(0, "resume", "it's mine")
	if answer != "Whole.\n" {
		t.Errorf("standard output is %q, want the answer alone", answer)
	}
	s.says(resumed, "[ ] Look it up\n[✓] Look it up")
}

func TestChatKeepsOneThreadAndRmDeletesIt(t *testing.T) {
	s, server, model := withModel(t, pt.InOrder(pt.Reply{Text: "One."}, pt.Reply{Text: "Two."}))
	chat := s.command("chat", model, "--thread", "t")
	chat.Stdin = strings.NewReader("first\r\n\r\nsecond")
	if out, err := chat.Output(); err != nil || string(out) != "One.\nTwo.\n" {
		t.Fatalf("chat printed %q: %v", out, err)
	}
	if seen := server.Requests()[1].Messages; len(seen) != 3 || seen[0].Text != "first" || seen[2].Text != "second" {
		t.Errorf("the follow-up saw %+v", seen)
	}
	s.run(0, "threads", "rm", "t")
	_, gone := s.run(exitFailed, "show", "t")
	s.says(gone, `thread "t" not found; see research threads`)
}

func TestPlanCanBeReviewedFirst(t *testing.T) {
	s, _, model := withModel(t, pt.InOrder(planning("in_progress"), planning("completed"), pt.Reply{Text: "Done."}))
	paused := s.outcome(exitAwaiting, "ask", model, "--thread", "t", "--review-plan", "Anything.")
	s.outcome(0, "approve", paused.Pending[0].ID, "--edit", `{"todos":[{"content":"My way","status":"in_progress"}]}`)
	if history := listed[historyRow](s, "todos", "--history", "t"); history[0].Content != "My way" || history[len(history)-1].Status != todo.Completed {
		t.Errorf("history: %+v", history)
	}
}
