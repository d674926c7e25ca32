package runtimetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cloudwego/eino/schema"

	"example.com/tickmark/runtime"
)

// Checkpointer runs the suite that every checkpointer must pass. Open returns a
// new, empty store each time.
func Checkpointer(t *testing.T, open func(t *testing.T) runtime.Checkpointer) {
	for name, test := range map[string]func(suite){
		"the log reads back as written":       suite.roundTrip,
		"unknown names are not found":         suite.unknown,
		"a thread has one writer":             suite.oneWriter,
		"an append is all or nothing":         suite.atomicAppend,
		"threads are listed latest first":     suite.listing,
		"results are fetched by call":         suite.results,
		"an approval is decided once":         suite.decidedOnce,
		"deleting removes one thread's data":  suite.deletion,
		"concurrent threads keep their logs":  suite.concurrent,
		"an abandoned thread is not running":  suite.abandoned,
		"a paused run resumes in a new agent": suite.pausedRun,
	} {
		t.Run(name, func(t *testing.T) { test(suite{t, open(t)}) })
	}
}

type suite struct {
	*testing.T
	store runtime.Checkpointer
}

var epoch = time.Date(2025, 3, 1, 9, 30, 0, 123456000, time.UTC)

func (s suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s suite) refuses(err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Errorf("got error %v, want %v", err, want)
	}
}

// same compares two values by their JSON, which is all that a store must keep.
func same[T any](s suite, got, want T) {
	s.Helper()
	a, errA := json.Marshal(got)
	b, errB := json.Marshal(want)
	if s.must(errors.Join(errA, errB)); string(a) != string(b) {
		s.Errorf("got  %s\nwant %s", a, b)
	}
}

func (s suite) claim(thread string) runtime.Writer {
	s.Helper()
	w, err := s.store.Claim(s.Context(), thread)
	s.must(err)
	s.Cleanup(func() { s.must(w.Close()) })
	return w
}

func rowOf(thread string, status runtime.State) runtime.Thread {
	return runtime.Thread{ID: thread, Status: status, Created: epoch, Updated: epoch}
}

// numbered places events in a thread's log from position first on.
func numbered(thread string, first int64, events ...runtime.Event) []runtime.Event {
	for i := range events {
		events[i].Thread, events[i].Seq, events[i].Time = thread, first+int64(i), epoch
	}
	return events
}

// write makes a thread of events and frees it.
func (s suite) write(row runtime.Thread, events ...runtime.Event) {
	s.Helper()
	w := s.claim(row.ID)
	s.must(errors.Join(w.Append(s.Context(), row, numbered(row.ID, 1, events...)), w.Close()))
}

func (s suite) events(thread string, from int64) []runtime.Event {
	s.Helper()
	events, err := s.store.Events(s.Context(), thread, from)
	s.must(err)
	return events
}

func note(text string) runtime.Event { return runtime.Event{Type: runtime.EventNotice, Text: text} }

func result(call int) runtime.Event {
	evidence := []runtime.Evidence{{ID: fmt.Sprintf("E%d.1", call), Kind: runtime.KindFact, Value: "12.50"}}
	return runtime.Event{Type: runtime.EventToolResult, Result: &runtime.Result{Call: call, Tool: "look", Text: "found", Evidence: evidence}}
}

func asking(thread, id string, after time.Duration) runtime.Event {
	request := runtime.Request{Kind: runtime.KindGate, Tool: "send", Arguments: json.RawMessage(`{"z":1.50,"a":"\u0000"}`)}
	return runtime.Event{Type: runtime.EventApproval, Approval: &runtime.Approval{ID: id, Thread: thread, Call: 1, Request: request, Asked: epoch.Add(after)}}
}

func (s suite) roundTrip() {
	const thread = `it's "quoted"; ../ü`
	reply := schema.AssistantMessage("nul \x00, quote ', 日本語", nil)
	reply.Extra = map[string]any{"signature": "opaque=="}
	events := []runtime.Event{
		{Type: runtime.EventQuestion, Text: "why?"},
		{Type: runtime.EventReply, Message: reply},
		{Type: runtime.EventState, Key: "plan", Value: json.RawMessage(`{"b":1,"a":[]}`)},
		{Type: runtime.EventRunFinished, Outcome: &runtime.Outcome{Status: runtime.Done, Answer: "because"}},
	}
	row := rowOf(thread, runtime.Done)
	row.Title, row.Labels, row.Progress, row.ResumeFrom = "why?", map[string]string{"model": "m"}, runtime.Progress{Done: 1, Total: 3}, 2
	s.write(row, events...)

	same(s, s.events(thread, 0), events)
	same(s, s.events(thread, 3), events[2:])
	same(s, len(s.events(thread, 5)), 0)
	got, err := s.store.Thread(s.Context(), thread)
	s.must(err)
	same(s, got, row)
	same(s, got.ResumeFrom, 2)
}

func (s suite) unknown() {
	s.must(s.claim("claimed but never written").Close())
	for _, thread := range []string{"absent", "claimed but never written"} {
		_, err := s.store.Thread(s.Context(), thread)
		s.refuses(err, runtime.ErrNotFound)
		_, err = s.store.Events(s.Context(), thread, 0)
		s.refuses(err, runtime.ErrNotFound)
		s.refuses(s.store.Delete(s.Context(), thread), runtime.ErrNotFound)
	}
	_, err := s.store.Approval(s.Context(), "absent")
	s.refuses(err, runtime.ErrNotFound)
	s.refuses(s.store.Decide(s.Context(), runtime.Decision{Approval: "absent"}), runtime.ErrNotFound)
}

func (s suite) oneWriter() {
	first := s.claim("a")
	s.must(first.Append(s.Context(), rowOf("a", runtime.Running), numbered("a", 1, note("one"))))
	_, err := s.store.Claim(s.Context(), "a")
	s.refuses(err, runtime.ErrBusy)
	s.refuses(s.store.Delete(s.Context(), "a"), runtime.ErrBusy)
	same(s, len(s.events("a", 0)), 1)
	s.claim("b")

	s.must(first.Close())
	second := s.claim("a")
	if first.Append(s.Context(), rowOf("a", runtime.Running), numbered("a", 2, note("stale"))) == nil {
		s.Error("a closed writer could append")
	}
	s.must(errors.Join(first.Close(), second.Append(s.Context(), rowOf("a", runtime.Running), numbered("a", 2, note("two")))))
	same(s, s.events("a", 2)[0].Text, "two")
}

func (s suite) atomicAppend() {
	w := s.claim("a")
	s.must(w.Append(s.Context(), rowOf("a", runtime.Running), numbered("a", 1, note("one"))))
	gapped := numbered("a", 2, note("two"), note("four"))
	gapped[1].Seq++
	for _, events := range [][]runtime.Event{gapped, numbered("a", 1, note("again"))} {
		if w.Append(s.Context(), rowOf("a", runtime.Done), events) == nil {
			s.Error("events that do not continue the log were accepted")
		}
	}
	row, err := s.store.Thread(s.Context(), "a")
	s.must(err)
	same(s, row.Status, runtime.Running)
	same(s, s.events("a", 0), numbered("a", 1, note("one")))
}

func (s suite) listing() {
	for id, age := range map[string]int{"middle": 1, "old": 2, "new": 0} {
		row := rowOf(id, runtime.Done)
		row.Updated = epoch.Add(-time.Duration(age) * time.Hour)
		s.write(row, note(id))
	}
	rows, err := s.store.Threads(s.Context())
	s.must(err)
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.ID)
	}
	same(s, ids, []string{"new", "middle", "old"})
}

func (s suite) results() {
	s.write(rowOf("a", runtime.Done), result(3), note("between"), result(1), result(2))
	s.write(rowOf("b", runtime.Done), result(2))
	got, err := s.store.Results(s.Context(), "a", 2, runtime.LastCall)
	s.must(err)
	same(s, got, []runtime.Result{*result(2).Result, *result(3).Result})
	got, err = s.store.Results(s.Context(), "b", 1, 1)
	s.must(err)
	same(s, len(got), 0)
}

func (s suite) decidedOnce() {
	s.write(rowOf("a", runtime.AwaitingApproval), asking("a", "first", 0))
	s.write(rowOf("b", runtime.AwaitingApproval), asking("b", "second", time.Second))
	s.claim("a") // deciding needs no claim
	pending, err := s.store.Pending(s.Context())
	s.must(err)
	same(s, pending, []runtime.Approval{*asking("a", "first", 0).Approval, *asking("b", "second", time.Second).Approval})

	var winner atomic.Pointer[runtime.Decision]
	var racing sync.WaitGroup
	for i := range 8 {
		racing.Go(func() {
			decision := runtime.Decision{Approval: "first", Approved: i%2 == 0, By: fmt.Sprint("reviewer ", i), At: epoch}
			if err := s.store.Decide(s.Context(), decision); err != nil {
				s.refuses(err, runtime.ErrDecided)
			} else if winner.Swap(&decision) != nil {
				s.Error("two decisions were stored")
			}
		})
	}
	racing.Wait()
	decided, err := s.store.Approval(s.Context(), "first")
	s.must(err)
	same(s, decided.Decision, winner.Load())
	same(s, s.events("a", 1)[0].Approval.Decision, nil)
	pending, err = s.store.Pending(s.Context())
	s.must(err)
	same(s, len(pending), 1)
}

func (s suite) deletion() {
	s.write(rowOf("kept", runtime.Done), result(1), asking("kept", "stays", 0))
	s.write(rowOf("gone", runtime.Done), result(1), asking("gone", "goes", 0))
	s.must(s.store.Delete(s.Context(), "gone"))
	_, err := s.store.Approval(s.Context(), "goes")
	s.refuses(err, runtime.ErrNotFound)
	_, err = s.store.Approval(s.Context(), "stays")
	s.must(err)
	same(s, len(s.events("kept", 0)), 2)

	s.write(rowOf("gone", runtime.Done), note("anew"))
	same(s, s.events("gone", 0), numbered("gone", 1, note("anew")))
	results, err := s.store.Results(s.Context(), "gone", 1, runtime.LastCall)
	s.must(err)
	same(s, len(results), 0)
}

func (s suite) concurrent() {
	const threads, appends = 12, 10
	var writing sync.WaitGroup
	for i := range threads {
		id := fmt.Sprint("t", i)
		w := s.claim(id)
		writing.Go(func() {
			for seq := range int64(appends) {
				if err := w.Append(s.Context(), rowOf(id, runtime.Running), numbered(id, seq+1, note(id))); err != nil {
					s.Error(err)
				}
			}
		})
	}
	writing.Wait()
	for i := range threads {
		id := fmt.Sprint("t", i)
		same(s, s.events(id, appends), numbered(id, appends, note(id)))
	}
}

func (s suite) abandoned() {
	s.write(rowOf("a", runtime.Running), note("then its process died"))
	row, err := s.store.Thread(s.Context(), "a")
	s.must(err)
	same(s, row.Status, runtime.Incomplete)
	rows, err := s.store.Threads(s.Context())
	s.must(err)
	same(s, rows, []runtime.Thread{row})
}

func (s suite) pausedRun() {
	send := NewTool("send", runtime.Traits{})
	agent := func(replies ...Reply) *runtime.Agent {
		config := runtime.Config{Model: Script(replies...), Store: s.store}
		config.Tools, config.Middleware = append(config.Tools, send), append(config.Middleware, Gate("send"))
		agent, err := runtime.New(s.Context(), config)
		s.must(err)
		return agent
	}
	paused, err := agent(Call("send", `{"text":"hi"}`)).Ask(s.Context(), "a", "send it")
	if s.must(err); len(paused.Pending) != 1 {
		s.Fatalf("the run did not pause: %+v", paused)
	}
	approval, err := runtime.Decide(s.Context(), s.store, runtime.Decision{Approval: paused.Pending[0].ID, Approved: true})
	s.must(err)
	done, err := runtime.Wait(agent(Say("sent")).Apply(s.Context(), approval))
	s.must(err)
	same(s, done.Answer, "sent")
	same(s, send.Calls(), []string{"hi"})
}
