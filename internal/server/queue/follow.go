package queue

import (
	"context"
	"errors"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/tickmark/internal/postgresdb"
	"example.com/tickmark/internal/server/runs"
	"example.com/tickmark/runtime"
)

// A draft is the text that a run's model is writing.
type draft struct {
	// After is the position of the run's last logged event. To a watcher who is anywhere else, the draft is stale or early.
	After int64
	Text  []byte
}

// sharingDrafts passes a run's events on, and keeps its row of tickmark_drafts up to date for watchers.
func (q *Queue) sharingDrafts(ctx context.Context, run string, events iter.Seq2[runtime.Event, error]) iter.Seq2[runtime.Event, error] {
	return func(yield func(runtime.Event, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var writing sync.WaitGroup
		defer writing.Wait()
		defer cancel()
		latest := make(chan draft, 1)
		writing.Go(func() { q.storeDrafts(ctx, run, latest) })
		var current draft
		for event, err := range events {
			shown := len(current.Text) > 0
			if current.After = max(current.After, event.Seq); event.Type == runtime.EventTextDelta {
				current.Text = append(current.Text, event.Text...)
			} else if runs.EndsDraft(event) {
				current.Text = nil
			}
			if shown || len(current.Text) > 0 {
				select {
				case <-latest:
				default:
				}
				latest <- current
			}
			if !yield(event, err) {
				return
			}
		}
	}
}

// storeDrafts writes no more often than watchers read, and never holds the run up.
func (q *Queue) storeDrafts(ctx context.Context, run string, latest <-chan draft) {
	for ticks := time.Tick(pollInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		select {
		case d := <-latest:
			// A draft that is lost is only not seen. Cancelling the statement would cost the pool a connection.
			patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), heartbeat)
			_, _ = q.pool.Exec(patient, `INSERT INTO tickmark_drafts SELECT id, $2, $3 FROM tickmark_runs WHERE id = $1
				ON CONFLICT (run) DO UPDATE SET after = $2, text = $3`, run, d.After, d.Text)
			cancel()
		default:
		}
	}
}

// draftsOf returns a draft, perhaps empty, for each of a thread's runs that has not ended.
func (q *Queue) draftsOf(ctx context.Context, owner, thread string) ([]draft, error) {
	if runtime.CheckID(thread) != nil {
		return nil, nil //nolint:nilerr // no run has such a thread
	}
	return postgresdb.All(ctx, q.pool, pgx.RowToStructByPos[draft], `SELECT coalesce(after, -1), text
		FROM tickmark_runs LEFT JOIN tickmark_drafts ON run = id WHERE owner = $1 AND thread = $2`, owner, thread)
}

// Follow implements [runs.Runner]. A watcher that joins during a draft gets it from its first word.
func (q *Queue) Follow(ctx context.Context, user, thread string, from int64) iter.Seq2[runtime.Event, error] {
	return func(yield func(runtime.Event, error) bool) {
		owner, store, err := q.threadsOf(ctx, user)
		began := time.Now()
		// A short run is seen to end soon after it does, and a long one is polled no more than usual.
		for w := (watcher{thread: thread, next: from}); err == nil; time.Sleep(min(max(time.Since(began)/4, pollInterval/20), pollInterval)) {
			var news []runtime.Event
			var over bool
			news, over, err = q.poll(ctx, owner, store, &w)
			for _, event := range news {
				if !yield(event, nil) {
					return
				}
			}
			if over {
				return
			}
		}
		yield(runtime.Event{}, err)
	}
}

// poll returns what is new to a watcher, and whether that is all there will be.
func (q *Queue) poll(ctx context.Context, owner string, store runtime.Checkpointer, w *watcher) (news []runtime.Event, over bool, err error) {
	// The queue is read first, then the row, so that no event falls between them and the end.
	drafts, err := q.draftsOf(ctx, owner, w.thread)
	if err != nil {
		return nil, false, err
	}
	row, err := store.Thread(ctx, w.thread)
	if err == nil {
		news, err = store.Events(ctx, w.thread, w.next)
	}
	if errors.Is(err, runtime.ErrNotFound) && len(drafts) > 0 {
		return nil, false, nil // no worker has taken it yet
	} else if err != nil {
		return nil, false, err
	}
	return w.advance(news, drafts), len(drafts) == 0 && row.Status != runtime.Running, nil
}

// A watcher is how much of a thread someone has been given.
type watcher struct {
	thread string
	next   int64
	shown  string
}

// advance returns the logged events, followed by those that bring the watcher's draft up to date.
func (w *watcher) advance(events []runtime.Event, drafts []draft) []runtime.Event {
	for _, event := range events {
		if w.next = event.Seq + 1; runs.EndsDraft(event) {
			w.shown = ""
		}
	}
	for _, d := range drafts {
		if d.After != w.next-1 {
			continue
		}
		text := string(d.Text)
		if !strings.HasPrefix(text, w.shown) {
			events, w.shown = append(events, runtime.Event{Type: runtime.EventWithdrawn, Thread: w.thread, Text: "started again"}), ""
		}
		if text != w.shown {
			events, w.shown = append(events, runtime.Event{Type: runtime.EventTextDelta, Thread: w.thread, Text: text[len(w.shown):]}), text
		}
	}
	return events
}
