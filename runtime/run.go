package runtime

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"
)

// A run is one process's hold on a thread: it writes the log and shows the events.
type run struct {
	agent   *Agent
	store   Checkpointer
	thread  string
	started time.Time
	writer  Writer
	shown   chan *Event
	workers crew
	// parent is the call that this thread works for, if it is a child.
	parent *openCall
	// noticed holds the children's approvals that this run has seen decided.
	noticed map[string]bool
	// cause is why the loop ended without an answer.
	cause error

	// mu orders commits. While calls are running it also guards history.
	mu      sync.Mutex
	history *history
	// spent holds usage events that wait for the next commit.
	spent []Event
	// broken is set once nothing more may be written or shown.
	broken error
}

var errRunOver = errors.New("the run is over")

// stream does work in the background and yields its events, then the thread's outcome.
func (a *Agent) stream(ctx context.Context, thread string, work func(context.Context, *run) error) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		if err := CheckID(thread); err != nil {
			yield(Event{}, err)
			return
		}
		r := &run{agent: a, store: a.config.Store, thread: thread, started: time.Now(), shown: make(chan *Event, 16), workers: make(crew)}
		ctx, cancel := context.WithCancel(WithLedger(ctx, LedgerOf(r.store, thread)))
		var err error
		go func() {
			defer close(r.shown)
			defer func() { err = errors.Join(err, r.release()) }()
			defer catchPanic(&err)
			err = work(ctx, r)
		}()
		defer func() {
			cancel()
			for range r.shown {
				// A caller that leaves early still waits until the thread is free.
			}
		}()
		for event := range r.shown {
			if !yield(*event, nil) {
				return
			}
		}
		if err != nil {
			yield(Event{}, err)
			return
		}
		yield(r.lastEvent(context.WithoutCancel(ctx)))
	}
}

// claim takes the thread and reads it. For a new thread it returns ErrNotFound
// and leaves an empty history.
func (r *run) claim(ctx context.Context) (err error) {
	if r.writer, err = r.store.Claim(ctx, r.thread); err != nil {
		return err
	}
	if r.history, err = loadHistory(ctx, r.store, r.thread); errors.Is(err, ErrNotFound) {
		r.history = &history{row: Thread{ID: r.thread}}
	}
	if err == nil && r.parent == nil && r.history.row.Labels[LabelParent] != "" {
		return fmt.Errorf("thread %q is a subagent's and runs only under its parent, %q", r.thread, r.history.row.Labels[LabelParent])
	}
	return err
}

// claimWhenFree is claim, but waits for any other writer to finish.
func (r *run) claimWhenFree(ctx context.Context) error {
	err := r.claim(ctx)
	for errors.Is(err, ErrBusy) {
		if err = sleep(ctx, pollInterval); err == nil {
			err = r.claim(ctx)
		}
	}
	return err
}

// lineage yields the run, then each run above it.
func (r *run) lineage() iter.Seq[*run] {
	return func(yield func(*run) bool) {
		for level := r; yield(level) && level.parent != nil; {
			level = level.parent.owner
		}
	}
}

// release frees the thread. Calls that were left behind can no longer write to it.
func (r *run) release() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.broken = errRunOver
	close(r.workers)
	if r.writer == nil {
		return nil
	}
	return r.writer.Close()
}

// commit logs events, all or nothing, and then shows them. It outlives ctx:
// what has happened is recorded even when the run is being cancelled.
func (r *run) commit(ctx context.Context, events ...Event) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.broken != nil {
		return r.broken
	}
	if len(r.spent) > 0 {
		events, r.spent = slices.Concat(r.spent, events), nil
	}
	h, now := r.history, storedNow()
	for i := range events {
		e := &events[i]
		e.Thread, e.Seq, e.Time = r.thread, h.seq+1, now
		switch e.Type {
		case EventCompaction:
			e.Compaction.Snapshot, e.Compaction.KeepFrom = h.clone(), e.Seq
			if folded := e.Compaction.Folded; folded < len(h.positions) {
				e.Compaction.KeepFrom = h.positions[folded]
			}
		case EventRunFinished:
			e.Outcome.Tally, e.Outcome.Pending = h.Tally, h.pending()
		}
		h.apply(e)
	}
	if err := r.writer.Append(context.WithoutCancel(ctx), h.row, events); err != nil {
		r.broken = fmt.Errorf("write thread %q: %w", r.thread, err)
		return r.broken
	}
	for i := range events {
		if events[i].Type != EventRunFinished { // shown once the thread is free again
			r.shown <- &events[i]
		}
	}
	r.broken = r.tellParent(ctx, events)
	return r.broken
}

// show passes on a draft event, which is not logged.
func (r *run) show(e Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.broken == nil {
		e.Thread = r.thread
		r.shown <- &e
	}
}

// lastEvent returns the event that ended the run, with the evidence behind it.
func (r *run) lastEvent(ctx context.Context) (Event, error) {
	h := r.history
	outcome := *h.ended
	var err error
	if len(h.index) > 0 || h.batch != nil {
		outcome.Evidence, err = evidenceBehind(ctx, outcome.Answer, h.FirstCall)
	}
	return Event{Type: EventRunFinished, Thread: r.thread, Seq: h.seq, Time: h.row.Updated, Outcome: &outcome}, err
}

// evidenceBehind returns the evidence from firstCall on, after any older
// evidence that it or the answer cites.
func evidenceBehind(ctx context.Context, answer string, firstCall int) ([]Evidence, error) {
	recent, err := EvidenceSince(ctx, firstCall)
	if err != nil {
		return nil, err
	}
	wanted := Citations(answer)
	for _, piece := range recent {
		wanted = append(wanted, piece.Inputs...)
	}
	older, err := Trace(ctx, slices.DeleteFunc(wanted, func(id string) bool { return CallOf(id) >= firstCall })...)
	return append(older, recent...), err
}
