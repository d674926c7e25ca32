package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A step is the Host of one model call, tool call or review. It holds back the
// state written during it, to commit it with what the step produced.
type step struct {
	run *run
	ctx context.Context
	// call is the number of the tool call, or 0.
	call int
	// newQuestion is set for the step that starts a question not yet in the history.
	newQuestion string

	mu     sync.Mutex
	writes []Event
	// paused stays set even if a wrapper swallows ErrPaused.
	paused bool
	// inEffect is set while a tool with effects runs: it could not run again after a pause.
	inEffect bool
}

func (r *run) newStep(ctx context.Context, call int) (context.Context, *step) {
	s := &step{run: r, call: call}
	s.ctx = WithHost(ctx, s)
	return s.ctx, s
}

func (s *step) Load(key string) json.RawMessage {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.writes {
		if e.Type == EventState && e.Key == key {
			return e.Value
		}
	}
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	return s.run.history.State[key]
}

func (s *step) Save(key string, value json.RawMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes = slices.DeleteFunc(s.writes, func(e Event) bool { return e.Type == EventState && e.Key == key })
	s.writes = append(s.writes, Event{Type: EventState, Key: key, Value: value})
}

// Emit copies only the fields that belong to the event's type: nothing that a
// tool emits can pass for a result or a decision.
func (s *step) Emit(e Event) {
	switch {
	case e.Type == EventUsage && e.Usage != nil:
		s.run.mu.Lock()
		defer s.run.mu.Unlock()
		s.run.spent = append(s.run.spent, Event{Type: EventUsage, Usage: e.Usage})
	case e.Type == EventProgress && e.Progress != nil:
		s.hold(Event{Type: EventProgress, Progress: e.Progress})
	case e.Type == EventNotice && s.newQuestion != "":
		s.hold(Event{Type: EventNotice, Key: e.Key, Text: e.Text})
	case e.Type == EventNotice:
		// A failure breaks the run, so the step's own commit reports it.
		_ = s.run.commit(s.ctx, Event{Type: EventNotice, Key: e.Key, Text: e.Text})
	}
}

func (s *step) hold(e Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes = append(s.writes, e)
}

func (s *step) Status() RunStatus {
	r := s.run
	status := RunStatus{Thread: r.thread, Store: r.store, Started: r.started}
	if r.parent != nil {
		status.Parent = new(r.parent.step.Status())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.newQuestion != "" {
		status.Question, status.FirstCall = s.newQuestion, r.history.Calls+1
		return status
	}
	status.Question, status.FirstCall, status.Tally = r.history.question, r.history.FirstCall, r.history.Tally
	for _, e := range r.spent {
		status.Tally.Usage = status.Tally.Usage.Add(*e.Usage)
	}
	return status
}

func (s *step) Ask(ctx context.Context, request Request) (Decision, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inEffect || s.newQuestion != "" {
		return Decision{}, errors.New("only a repeatable tool, a wrapper or a review can ask a person")
	}
	if request.Arguments == nil {
		request.Arguments = json.RawMessage("{}")
	}
	if err := notAnObject(string(request.Arguments)); err != nil {
		return Decision{}, fmt.Errorf("ask a person: %w", err)
	}
	asked := s.asked(request)
	if asked != nil && asked.Decision != nil {
		return *asked.Decision, nil
	}
	if asked == nil && !s.paused {
		approval := Approval{ID: NewID(), Thread: s.run.thread, Call: s.call, Request: request, Asked: storedNow()}
		if err := s.run.commit(ctx, Event{Type: EventApproval, Approval: &approval}); err != nil {
			return Decision{}, err
		}
	}
	s.paused = true
	return Decision{}, ErrPaused
}

// asked returns the approval that this step has made of the same request, or nil.
func (s *step) asked(request Request) *Approval {
	want := signature(request.Tool, string(request.Arguments))
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	for _, approval := range s.run.history.approvals {
		if approval.Call == s.call && approval.Kind == request.Kind && signature(approval.Tool, string(approval.Arguments)) == want {
			return &approval
		}
	}
	return nil
}

// pause returns ErrPaused if the step has asked something that is not yet decided.
func (s *step) pause() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.paused {
		return ErrPaused
	}
	return nil
}

// wait pauses the step for something that its child has asked.
func (s *step) wait() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paused = true
	return ErrPaused
}

func (s *step) setInEffect(running bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inEffect = running
}

// take returns the events that were held back, and forgets them.
func (s *step) take() []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	writes := s.writes
	s.writes = nil
	return writes
}

// commit logs what the step produced together with the state it wrote.
func (s *step) commit(ctx context.Context, produced ...Event) error {
	return s.run.commit(ctx, append(produced, s.take()...)...)
}
