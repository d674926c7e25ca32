package adk

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"example.com/tickmark/runtime"
)

// A step is the [runtime.Host] of one model call, tool call or review.
type step struct {
	run *run
	// call is the number of the tool call, or 0.
	call int

	mu     sync.Mutex
	writes []runtime.Event
	// halt is the interrupt or failure that Eino must see, whatever a wrapper returns.
	halt error
}

func (r *run) newStep(ctx context.Context, call int) (context.Context, *step) {
	s := &step{run: r, call: call}
	return runtime.WithLedger(runtime.WithHost(ctx, s), r.evidence), s
}

func (s *step) Load(key string) json.RawMessage {
	s.run.mu.Lock()
	value := s.run.record.State[key]
	s.run.mu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, write := range s.writes {
		if write.Type == runtime.EventState && write.Key == key {
			value = write.Value
		}
	}
	return value
}

func (s *step) Save(key string, value json.RawMessage) {
	s.hold(runtime.Event{Type: runtime.EventState, Key: key, Value: value})
}

func (s *step) Emit(event runtime.Event) {
	switch {
	case event.Type == runtime.EventProgress && event.Progress != nil:
		s.hold(event)
	case event.Type == runtime.EventNotice:
		s.run.show(event)
	case event.Type == runtime.EventUsage && event.Usage != nil:
		s.run.mu.Lock()
		s.run.record.Tally.Usage = s.run.record.Tally.Usage.Add(*event.Usage)
		s.run.mu.Unlock()
		s.run.show(event)
	}
}

func (s *step) Status() runtime.RunStatus {
	r := s.run
	r.mu.Lock()
	defer r.mu.Unlock()
	return runtime.RunStatus{Question: r.record.Question, FirstCall: r.record.FirstCall, Tally: r.record.Tally, Started: r.started}
}

func (s *step) Ask(ctx context.Context, request runtime.Request) (runtime.Decision, error) {
	if s.call == 0 {
		return runtime.Decision{}, errors.New("in an Eino agent, only a tool or a tool wrapper can ask a person")
	}
	if err := s.halted(); err != nil {
		return runtime.Decision{}, runtime.ErrPaused
	}
	decision, err := s.run.ask(ctx, s.call, request)
	if err != nil {
		return runtime.Decision{}, s.stop(err)
	}
	return decision, nil
}

// stop keeps err for Eino, and returns what makes the wrappers stand aside.
func (s *step) stop(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.halt = err
	return runtime.ErrPaused
}

func (s *step) halted() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.halt
}

func (s *step) hold(event runtime.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes = append(s.writes, event)
}

// commit keeps the state that the step wrote, and reports it after what the step produced.
func (s *step) commit(ctx context.Context, produced ...runtime.Event) error {
	s.mu.Lock()
	writes := s.writes
	s.mu.Unlock()
	err := s.run.update(ctx, func(kept *record) {
		for _, write := range writes {
			if write.Type == runtime.EventState {
				kept.State[write.Key] = write.Value
			}
		}
	})
	if err == nil {
		s.run.show(append(produced, writes...)...)
	}
	return err
}
