package main

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tickmark/data"
	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/postgresdb/postgrestest"
	"example.com/tickmark/internal/server/queue"
	"example.com/tickmark/internal/server/runs"
	"example.com/tickmark/internal/workspace"
	pt "example.com/tickmark/provider/providertest"
	"example.com/tickmark/runtime"
)

// A cluster is a database with a queue in this process, as a server has, and workers in others.
type cluster struct {
	*testing.T
	ctx      context.Context
	settings map[string]string
	model    analyst.Options
	host     *workspace.Workspace
	queue    *queue.Queue
}

func newCluster(t *testing.T, database *postgrestest.Server, answer func(pt.Request) pt.Reply) *cluster {
	model := pt.New(t, "compat", answer)
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	t.Cleanup(cancel)
	c := &cluster{T: t, ctx: ctx, settings: model.Settings(), model: analyst.Options{Model: model.Spec()}}
	c.settings["RESEARCH_DB"], c.settings["RESEARCH_OFFLINE"], c.settings["RESEARCH_EMBEDDER"] = database.NewDatabase(), "1", "off"
	host, err := workspace.OpenAt(t.TempDir(), false)
	c.must(err)
	c.host = host.With(c.settings)
	c.must(c.host.UseDatabase(c.settings["RESEARCH_DB"]))
	t.Cleanup(func() { c.must(c.host.Close()) })
	c.queue, err = queue.Open(ctx, c.host, slog.New(slog.DiscardHandler))
	c.must(err)
	return c
}

func (c *cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// machine returns a shell with a workspace folder of its own.
func (c *cluster) machine() *shell { return newShell(c.T, maps.Clone(c.settings)) }

// worker starts a worker, which ends with the test.
func (s *shell) worker(args ...string) *exec.Cmd {
	var output bytes.Buffer
	command := s.command(append([]string{"worker"}, args...)...)
	command.Stderr = &output
	if err := command.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() {
		_ = command.Wait()
		if strings.Contains(output.String(), postgrestest.Password) {
			s.Error("a worker printed the password")
		}
		if s.Failed() {
			s.Logf("a worker ended with:\n%s", output.Bytes()[max(0, output.Len()-2000):])
		}
	})
	return command
}

// follow returns a thread's log once its jobs are done.
func (c *cluster) follow(user, thread string) (log []runtime.Event, outcome runtime.Outcome) {
	c.Helper()
	for event, err := range c.queue.Follow(c.ctx, user, thread, 1) {
		c.must(err)
		log = append(log, event)
	}
	return log, *log[len(log)-1].Outcome
}

func (c *cluster) ends(user, thread string, status runtime.State, parts ...string) runtime.Outcome {
	c.Helper()
	_, outcome := c.follow(user, thread)
	if outcome.Status != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(outcome.Reason+outcome.Answer, part) }) {
		c.Fatalf("want %s with %q, got %s: %s%s", status, parts, outcome.Status, outcome.Reason, outcome.Answer)
	}
	return outcome
}

func (c *cluster) await(what string, happened func() bool) {
	c.Helper()
	for !happened() {
		if time.Sleep(100 * time.Millisecond); c.ctx.Err() != nil {
			c.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (c *cluster) threads(user string) runtime.Checkpointer {
	w, err := c.host.For(user)
	c.must(err)
	store, err := w.Threads(c.ctx)
	c.must(err)
	return store
}

func countOf(log []runtime.Event, kind runtime.EventType) int {
	return len(slices.DeleteFunc(slices.Clone(log), func(e runtime.Event) bool { return e.Type != kind }))
}

// saveOrStall saves a report, unless the question is "stall".
func saveOrStall(request pt.Request) pt.Reply {
	switch last := request.Messages[len(request.Messages)-1]; {
	case last.Role == "tool":
		return pt.Reply{Text: "Saved."}
	case last.Text == "stall":
		return pt.Reply{Text: "Let me think about it.", Fault: pt.Stall}
	}
	return calling("save_report", `{"path":"note.md","content":"# Note"}`)
}

func TestATeamsDatabase(t *testing.T) {
	database := postgrestest.Start(t)
	for name, test := range map[string]func(*cluster){
		"one machine's data serves another's worker": (*cluster).sharedData,
		"a member's run pauses, saves and is theirs": (*cluster).membersRun,
		"a run stops whether queued or running":      (*cluster).stopping,
		"a run that no worker can do fails":          (*cluster).impossibleRun,
		"a worker that shuts down hands its run on":  (*cluster).handOver,
		"a repeated job does not ask again":          (*cluster).repeatedJob,
		"removing a thread drops its queued run":     (*cluster).removal,
		"the password is never printed":              (*cluster).secrecy,
	} {
		t.Run(name, func(t *testing.T) { test(newCluster(t, database, saveOrStall)) })
	}
}

func (c *cluster) sharedData() {
	laptop, folder := c.machine(), c.TempDir()
	c.must(os.CopyFS(filepath.Join(folder, "filings"), data.Documents()))
	c.must(os.WriteFile(filepath.Join(folder, "trades.csv"), data.Portfolio, 0o600))
	laptop.run(0, "ingest", filepath.Join(folder, "filings"))
	laptop.run(0, "portfolio", "import", filepath.Join(folder, "trades.csv"))
	c.must(errors.Join(os.RemoveAll(folder), os.RemoveAll(laptop.home)))

	c.machine().worker()
	for thread, question := range map[string]string{"figure": "What was Microsoft's revenue in Q2 2024?", "holding": "How many Tesla shares do I own?"} {
		c.must(c.queue.Submit(c.ctx, runs.Job{Thread: thread, Question: question}))
	}
	c.ends("", "figure", runtime.Done, "62,020")
	c.ends("", "holding", runtime.Done, "40")
	found, _ := c.machine().run(0, "search", "Microsoft revenue")
	laptop.says(found, "msft-10-")

	// The server's gates hold on a worker that has no such file.
	c.must(os.WriteFile(c.host.Path("gates.yaml"), []byte("gates: [get_figures]\n"), 0o600))
	c.must(c.queue.Submit(c.ctx, runs.Job{Thread: "figure", Question: "What was Apple's revenue in FY2024?"}))
	c.ends("", "figure", runtime.AwaitingApproval)
}

func (c *cluster) membersRun() {
	job := runs.Job{User: "ann", Thread: "t", Question: "Save a note.", Options: c.model}
	c.must(c.queue.Submit(c.ctx, job))
	if err := c.queue.Submit(c.ctx, job); !errors.Is(err, runtime.ErrBusy) {
		c.Errorf("a second question got %v", err)
	}
	c.machine().worker()
	_, err := runtime.Decide(c.ctx, c.threads("ann"), runtime.Decision{Approval: c.ends("ann", "t", runtime.AwaitingApproval).Pending[0].ID, Approved: true})
	c.must(err)
	// The server died before it could submit the decision.
	_, err = c.queue.Recover(c.ctx, "ann", analyst.Options{})
	c.must(err)
	c.ends("ann", "t", runtime.Done)

	for user, own := range map[string]bool{"ann": true, "bob": false, "": false} {
		w, err := c.host.For(user)
		c.must(err)
		_, noReport := w.ReadReport(c.ctx, "note.md")
		_, noThread := runtime.Wait(c.queue.Follow(c.ctx, user, "t", 1))
		if own != (noReport == nil) || own == errors.Is(noThread, runtime.ErrNotFound) {
			c.Errorf("for %q the report gives %v and the thread %v", user, noReport, noThread)
		}
	}
}

func (c *cluster) stopping() {
	c.must(c.queue.Submit(c.ctx, runs.Job{Thread: "t", Question: "stall", Options: c.model}))
	c.queue.Limit = 1
	if err := c.queue.Submit(c.ctx, runs.Job{Thread: "u", Question: "stall"}); !errors.Is(err, runs.ErrFull) {
		c.Errorf("a full queue gave %v", err)
	}
	c.must(c.queue.Stop(c.ctx, "", "t", "not needed"))
	c.ends("", "t", runtime.Incomplete, "not needed")

	c.machine().worker()
	c.must(c.queue.Submit(c.ctx, runs.Job{Thread: "t"}))
	c.await("the run to start", func() bool {
		row, _ := c.threads("").Thread(c.ctx, "t")
		return row.Status == runtime.Running
	})
	c.must(c.queue.Stop(c.ctx, "", "t", "too slow"))
	c.ends("", "t", runtime.Incomplete, "too slow")
	if err := c.queue.Stop(c.ctx, "", "t", "again"); !errors.Is(err, runs.ErrNotRunning) {
		c.Errorf("stopping an idle thread gave %v", err)
	}
}

func (c *cluster) removal() {
	laptop := c.machine()
	laptop.run(0, "ask", "--thread", "old", "Hello")
	for _, thread := range []string{"old", "new"} {
		c.must(c.queue.Submit(c.ctx, runs.Job{Thread: thread, Question: "Hello again"}))
		laptop.run(0, "threads", "rm", thread)
		if err := c.queue.Stop(c.ctx, "", thread, ""); !errors.Is(err, runs.ErrNotRunning) {
			c.Errorf("stopping the %s thread's run gave %v", thread, err)
		}
	}
}

// started reports whether the thread "t" has been started or carried on so many times.
func (c *cluster) started(times int) func() bool {
	return func() bool {
		log, _ := c.threads("").Events(c.ctx, "t", 1)
		return countOf(log, runtime.EventRunStarted) == times
	}
}

func (c *cluster) handOver() {
	first := c.machine().worker()
	c.must(c.queue.Submit(c.ctx, runs.Job{Thread: "t", Question: "stall", Options: c.model}))
	c.await("the run to start", c.started(1))
	if first.Process.Signal(os.Interrupt) != nil {
		c.Skip("this system cannot interrupt a process")
	}
	c.machine().worker()
	c.must(first.Wait())
	c.await("the run to be taken on", c.started(2))
	c.must(c.queue.Stop(c.ctx, "", "t", "enough"))
	if log, outcome := c.follow("", "t"); countOf(log, runtime.EventQuestion) != 1 || countOf(log, runtime.EventRunFinished) != 1 || outcome.Reason != "enough" {
		c.Errorf("the log is %+v", log)
	}
}

func TestAWorkerShutsDownWhileTheDatabaseIsAway(t *testing.T) {
	database := postgrestest.Start(t)
	c := newCluster(t, database, saveOrStall)
	worker := c.machine().worker()
	c.must(c.queue.Submit(c.ctx, runs.Job{Thread: "t", Question: "stall", Options: c.model}))
	c.await("the run to start", c.started(1))
	database.Crash()
	if worker.Process.Signal(os.Interrupt) != nil {
		t.Skip("this system cannot interrupt a process")
	}
	defer time.AfterFunc(time.Minute, func() { _ = worker.Process.Kill() }).Stop()
	c.must(worker.Wait())
	database.Restart()
	c.machine().worker()
	c.await("the run to be taken on", c.started(2))
}

// As if the worker had died between the run's end and its removal from the queue.
func (c *cluster) repeatedJob() {
	c.must(c.queue.Submit(c.ctx, runs.Job{Thread: "t", Question: "Save a note.", Options: c.model}))
	postgrestest.Exec(c, c.settings["RESEARCH_DB"], `CREATE TABLE earlier AS TABLE tickmark_runs`)
	c.machine().worker()
	before, _ := c.follow("", "t")
	postgrestest.Exec(c, c.settings["RESEARCH_DB"], `INSERT INTO tickmark_runs TABLE earlier`)
	if after, _ := c.follow("", "t"); len(after) != len(before) {
		c.Errorf("the log grew by %+v", after[len(before):])
	}
}

func (c *cluster) impossibleRun() {
	bare := c.machine()
	delete(bare.settings, "RESEARCH_COMPAT_URL")
	bare.worker()
	c.must(c.queue.Submit(c.ctx, runs.Job{Thread: "t", Question: "Save a note.", Options: c.model}))
	c.ends("", "t", runtime.Failed, "no worker could do this run", "RESEARCH_COMPAT_URL")
	// The question was kept, so a machine that has the model can carry on.
	c.machine().outcome(exitAwaiting, "resume", "t")
}

func (c *cluster) secrecy() {
	s, url := newShell(c.T, nil), c.settings["RESEARCH_DB"]
	for _, try := range []struct {
		code int
		args []string
	}{
		{0, []string{"--db", url, "threads"}},
		{exitFailed, []string{"threads", "--db", strings.Replace(url, "/test", "/absent", 1)}},
		{exitUsage, []string{"threads", "--db", strings.Replace(url, "postgres:", "mysql:", 1)}},
		{exitUsage, []string{"worker", url}},
		{exitUsage, []string{"worker"}},
	} {
		if out, errs := s.run(try.code, try.args...); strings.Contains(out+errs, postgrestest.Password) {
			c.Errorf("the password is in %q", out+errs)
		}
	}
	if !slices.Contains(c.host.Secrets(), postgrestest.Password) {
		c.Error("exports would not blot the password out")
	}
}
