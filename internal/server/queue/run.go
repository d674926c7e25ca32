package queue

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/postgresdb"
	"example.com/tickmark/internal/server/runs"
	"example.com/tickmark/runtime"
)

// A run is a row of tickmark_runs.
type run struct {
	id       string
	job      queued
	delivery int64
	rescues  int
	// stop is why someone wants the run ended, or "".
	stop string
}

// A queued job has a bookmark in its thread, so that a worker need not read the log from its start.
type queued struct {
	runs.Job
	// From is a position before anything that the run logs, in the thread that was Created then.
	From    int64     `json:"from,omitzero"`
	Created time.Time `json:"created,omitzero"`
}

// logSince returns the end of a thread's log, with all that the job can have written.
func (j queued) logSince(ctx context.Context, store runtime.Checkpointer) ([]runtime.Event, error) {
	row, err := store.Thread(ctx, j.Thread)
	if err != nil {
		return nil, err
	}
	if !row.Created.Equal(j.Created) { // deleted and made anew
		j.From = 0
	}
	return store.Events(ctx, j.Thread, max(j.From, 1))
}

const runColumns = `id, job, delivery, rescues, stop`

func scanRun(row pgx.CollectableRow) (r run, err error) {
	var job []byte
	if err := row.Scan(&r.id, &job, &r.delivery, &r.rescues, &r.stop); err != nil {
		return r, err
	}
	err = json.Unmarshal(job, &r.job)
	// The label goes into the log with each start, and so tells a later attempt what this run has done.
	r.job.Options.Runner = "queue " + r.id
	return r, err
}

// A stage is how far a run has got.
type stage int

const (
	fresh stage = iota
	begun
	over
)

// stageIn reads a run's stage from the end of its thread's log.
func (r run) stageIn(events []runtime.Event) (reached stage) {
	ours := false
	for _, e := range events {
		if e.Type == runtime.EventRunStarted {
			ours = e.Labels[analyst.LabelRunner] == r.job.Options.Runner
		}
		switch {
		case !ours && reached == begun: // someone else has carried the thread on
			return over
		case ours && e.Type == runtime.EventRunFinished:
			return over
		case ours && (r.job.Question == "" || e.Type == runtime.EventQuestion):
			reached = begun
		}
	}
	return reached
}

// A hold is a run's claim on its thread. As a store, it gives an agent that same
// claim, so that the stage cannot change between reading it and acting on it.
type hold struct {
	runtime.Checkpointer
	thread string
	writer runtime.Writer
	stage  stage
	length int64
}

func (h *hold) Claim(ctx context.Context, thread string) (runtime.Writer, error) {
	if thread != h.thread { // a subagent's
		return h.Checkpointer.Claim(ctx, thread)
	}
	return h.writer, nil
}

// hold claims a run's thread. The caller closes the writer.
func (q *Queue) hold(ctx context.Context, r run) (*hold, error) {
	_, store, err := q.threadsOf(ctx, r.job.User)
	if err != nil {
		return nil, err
	}
	writer, err := store.Claim(ctx, r.job.Thread)
	if err != nil {
		return nil, err
	}
	events, err := r.job.logSince(ctx, store)
	if err != nil && !errors.Is(err, runtime.ErrNotFound) {
		return nil, errors.Join(err, writer.Close())
	}
	h := &hold{Checkpointer: store, thread: r.job.Thread, writer: writer, stage: r.stageIn(events)}
	if len(events) > 0 {
		h.length = events[len(events)-1].Seq
	}
	return h, nil
}

// forget removes a run that has ended.
func (q *Queue) forget(ctx context.Context, r run) error {
	_, err := postgresdb.Exec(ctx, q.pool, `DELETE FROM tickmark_runs WHERE id = $1`, r.id)
	return err
}

// abandon ends a run without its agent, and says why in the thread's log.
func (q *Queue) abandon(ctx context.Context, r run, status runtime.State, reason string) error {
	h, err := q.hold(ctx, r)
	if err != nil {
		return err
	}
	defer h.writer.Close()
	// With nothing to ask and no thread left, there is nowhere to say it.
	if h.stage != over && (h.length > 0 || r.job.Question != "") {
		if err := h.end(ctx, r, runtime.Outcome{Status: status, Reason: reason}); err != nil {
			return err
		}
	}
	return q.forget(ctx, r)
}

func (h *hold) end(ctx context.Context, r run, outcome runtime.Outcome) error {
	now, thread := time.Now().UTC().Truncate(time.Microsecond), r.job.Thread
	row, err := h.Thread(ctx, thread)
	events := []runtime.Event{{Type: runtime.EventRunStarted, Labels: map[string]string{analyst.LabelRunner: r.job.Options.Runner}}}
	switch {
	case errors.Is(err, runtime.ErrNotFound):
		if events[0].Labels, err = r.job.Options.Unstarted(r.job.User); err != nil {
			return err
		}
		row = runtime.Thread{Created: now, Title: runtime.TitleOf(r.job.Question), Labels: events[0].Labels}
		events = append(events, runtime.Event{Type: runtime.EventQuestion, Text: r.job.Question})
	case err != nil:
		return err
	case h.stage == fresh && r.job.Question != "":
		// Only an agent can close what the thread has open, as a new question requires.
		events = append(events, runtime.Event{Type: runtime.EventNotice, Text: "this question was not asked: " + r.job.Question})
	}
	pending, err := h.Pending(ctx)
	if err != nil {
		return err
	}
	outcome.Pending = slices.DeleteFunc(pending, func(a runtime.Approval) bool { return a.Thread != thread })
	events = append(events, runtime.Event{Type: runtime.EventRunFinished, Outcome: &outcome})
	for i := range events {
		events[i].Seq, events[i].Time = h.length+1+int64(i), now
	}
	row.Status, row.Updated = outcome.Status, now
	return h.writer.Append(ctx, row, events)
}
