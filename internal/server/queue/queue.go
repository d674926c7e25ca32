// Package queue hands a team's runs to worker processes, as River jobs in PostgreSQL.
//
// River delivers; tickmark_runs holds a row for each run that has not ended. River
// can tell a dead worker from a slow one only by a job's age, so workers mark
// their rows as they go, and a run that falls silent is given a new job.
package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/postgresdb"
	"example.com/tickmark/internal/server/runs"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
)

// A run is alone if it may not share its thread with another that waits: all but those that apply a decision.
var format = postgresdb.Format{Name: "runs", Migrations: []string{`
CREATE TABLE tickmark_runs (
	id       text PRIMARY KEY,
	owner    text NOT NULL,
	thread   text NOT NULL,
	alone    boolean NOT NULL,
	job      bytea NOT NULL,
	delivery bigint NOT NULL, -- the River job that may do it
	seen     timestamptz,     -- when a worker last said that it was
	rescues  integer NOT NULL DEFAULT 0,
	stop     text NOT NULL DEFAULT ''
);
CREATE INDEX tickmark_runs_by_thread ON tickmark_runs (owner, thread);
CREATE UNIQUE INDEX tickmark_one_question ON tickmark_runs (owner, thread) WHERE alone;
CREATE UNLOGGED TABLE tickmark_drafts (
	run   text PRIMARY KEY REFERENCES tickmark_runs ON DELETE CASCADE,
	after bigint NOT NULL,
	text  bytea
);
`}}

const (
	// attempts is how often a job may fail, as for a model that this worker has no key for.
	attempts = 4
	// windDown is how long a new job waits for a run that is just ending.
	windDown = time.Second
	// pollInterval is how often a watcher looks at a thread, after the first moments.
	pollInterval = 100 * time.Millisecond
)

// A delivery is the River job for a run.
type delivery struct {
	Run string `json:"run"`
}

func (delivery) Kind() string { return "tickmark_run" }

// A Queue is the [runs.Runner] of a workspace that is shared through PostgreSQL.
type Queue struct {
	// Limit, unless 0, is how many runs may be waiting or going before a question is refused.
	Limit int

	host  *workspace.Workspace
	pool  *pgxpool.Pool
	river *river.Client[pgx.Tx]
	log   *slog.Logger
	// name keeps the sample's runs from the workers that are not in the sample.
	name string
}

var _ runs.Runner = (*Queue)(nil)

// Open returns the workspace's queue, creating or migrating its tables and River's.
func Open(ctx context.Context, host *workspace.Workspace, log *slog.Logger) (*Queue, error) {
	pool, err := host.Database(ctx)
	if err != nil {
		return nil, err
	}
	q := &Queue{host: host, pool: pool, log: log, name: "tickmark"}
	if host.Sample {
		q.name = "tickmark_sample"
	}
	if _, err := host.Threads(ctx); err != nil {
		return nil, err
	}
	if err := format.Upgrade(ctx, pool); err != nil {
		return nil, err
	}
	if err := postgresdb.Retry(ctx, q.migrateRiver); err != nil {
		return nil, fmt.Errorf("set up the queue: %w", err)
	}
	q.river, err = river.NewClient(riverpgxv5.New(pool), &river.Config{Logger: q.riverLog()})
	return q, err
}

// riverLog drops River's routine messages.
func (q *Queue) riverLog() *slog.Logger { return slog.New(warnings{q.log.Handler()}) }

type warnings struct{ slog.Handler }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// migrateRiver takes a lock, as River's migrations have none and workers may start together.
func (q *Queue) migrateRiver(ctx context.Context) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(q.pool), &rivermigrate.Config{Logger: q.riverLog()})
	if err != nil {
		return err
	}
	if current, err := migrator.Validate(ctx, nil); err != nil || current.OK {
		return err
	}
	holder, err := pgx.ConnectConfig(ctx, q.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer holder.Close(ctx)
	if _, err := holder.Exec(ctx, `SELECT pg_advisory_lock($1)`, postgresdb.SetupLock); err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

func (q *Queue) threadsOf(ctx context.Context, user string) (owner string, store runtime.Checkpointer, err error) {
	w, err := q.host.For(user)
	if err != nil {
		return "", nil, err
	}
	store, err = w.Threads(ctx)
	return w.Owner(), store, err
}

// Submit implements [runs.Runner]. A question reaches its thread's log when a worker takes it.
func (q *Queue) Submit(ctx context.Context, job runs.Job) error {
	// The asker hears of a mistake now, and not from a worker.
	w, err := q.host.For(job.User)
	if err != nil {
		return err
	}
	setUp := analyst.ForResume
	if job.Question != "" {
		setUp = analyst.ForQuestion
	}
	agent, err := setUp(ctx, w, job.Thread, job.Options)
	if err != nil {
		return err
	}
	job.Thread = agent.Thread
	if job.Options, err = agent.Portable(w, job.Options); err != nil {
		return err
	}
	id := runtime.NewID() + runtime.NewID()
	return patiently(ctx, func() error {
		row, _ := agent.Store().Thread(ctx, job.Thread) // a new thread has none
		if row.Status == runtime.Running && job.Approval == "" {
			return busy(job.Thread)
		}
		marked := queued{job, row.ResumeFrom, row.Created}
		return q.transact(ctx, func(ctx context.Context, tx pgx.Tx) error { return q.insert(ctx, tx, id, w.Owner(), marked) })
	})
}

func busy(thread string) error { return fmt.Errorf("thread %q is %w", thread, runtime.ErrBusy) }

// patiently repeats an attempt for a moment while its thread is busy.
func patiently(ctx context.Context, attempt func() error) error {
	for deadline := time.Now().Add(windDown); ; time.Sleep(pollInterval) {
		if err := attempt(); !errors.Is(err, runtime.ErrBusy) || time.Now().After(deadline) || ctx.Err() != nil {
			return err
		}
	}
}

func (q *Queue) transact(ctx context.Context, change func(context.Context, pgx.Tx) error) error {
	return postgresdb.Retry(ctx, func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, q.pool, func(tx pgx.Tx) error { return change(ctx, tx) })
	})
}

// insert may be repeated. If the run has ended since, the thread's log tells the next worker so.
func (q *Queue) insert(ctx context.Context, tx pgx.Tx, id, owner string, job queued) error {
	encoded, err := json.Marshal(job)
	if err != nil {
		return err
	}
	var stored bool
	var held int
	if err := tx.QueryRow(ctx, `SELECT coalesce(bool_or(id = $1), false), count(*) FROM tickmark_runs`, id).Scan(&stored, &held); err != nil || stored {
		return err
	}
	if q.Limit > 0 && held >= q.Limit && job.Approval == "" {
		return fmt.Errorf("%w: %d are going or waiting for a worker; try again when one has ended", runs.ErrFull, held)
	}
	delivered, err := q.deliver(ctx, tx, id, priorityNew)
	if err != nil {
		return err
	}
	tag, err := tx.Exec(ctx, `INSERT INTO tickmark_runs (id, owner, thread, alone, job, delivery) SELECT $1, $2, $3, $4, $5, $6
		WHERE NOT ($4 AND EXISTS (SELECT FROM tickmark_runs WHERE owner = $2 AND thread = $3)) ON CONFLICT DO NOTHING`,
		id, owner, job.Thread, job.Approval == "", encoded, delivered)
	if err == nil && tag.RowsAffected() == 0 {
		return busy(job.Thread)
	}
	return err
}

// A rescued run has waited long enough, so it goes before new ones.
const priorityRescued, priorityNew = 1, 2

// deliver makes a River job for a run, and returns its id.
func (q *Queue) deliver(ctx context.Context, tx pgx.Tx, run string, priority int) (int64, error) {
	inserted, err := q.river.InsertTx(ctx, tx, delivery{Run: run}, &river.InsertOpts{Queue: q.name, MaxAttempts: attempts, Priority: priority})
	if err != nil {
		return 0, err
	}
	return inserted.Job.ID, nil
}

// Stop implements [runs.Runner]. A run that no worker has taken yet is ended here.
func (q *Queue) Stop(ctx context.Context, user, thread, reason string) error {
	owner, _, err := q.threadsOf(ctx, user)
	if err != nil {
		return err
	}
	var stopped []run
	if runtime.CheckID(thread) == nil {
		stopped, err = postgresdb.All(ctx, q.pool, scanRun, `UPDATE tickmark_runs SET stop = $3 WHERE owner = $1 AND thread = $2 RETURNING `+runColumns,
			owner, thread, cmp.Or(reason, "stopped"))
	}
	if len(stopped) == 0 {
		return cmp.Or(err, fmt.Errorf("thread %q %w", thread, runs.ErrNotRunning))
	}
	for _, r := range stopped {
		// A run whose thread is busy is its worker's to end.
		if err := patiently(ctx, func() error { return q.abandon(ctx, r, runtime.Incomplete, r.stop) }); err != nil && !errors.Is(err, runtime.ErrBusy) {
			return err
		}
	}
	return nil
}

// Recover queues a user's threads with a decision that a server stored and died before it could submit, and returns how many.
func (q *Queue) Recover(ctx context.Context, user string, options analyst.Options) (int, error) {
	return runs.Recover(ctx, q.host, user, func(thread string) error {
		return q.Submit(ctx, runs.Job{User: user, Thread: thread, Options: options})
	})
}
