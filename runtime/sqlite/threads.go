package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"example.com/tickmark/internal/sqlitedb"
	"example.com/tickmark/runtime"
	"example.com/tickmark/runtime/internal/stored"
)

// Thread implements runtime.Checkpointer.
func (s *Store) Thread(ctx context.Context, id string) (runtime.Thread, error) {
	row, err := s.storedRow(ctx, id)
	if err == nil {
		err = s.observe(ctx, &row)
	}
	return row, err
}

// Threads implements runtime.Checkpointer. Rows may share their labels, so clone those before changing them.
func (s *Store) Threads(ctx context.Context) ([]runtime.Thread, error) {
	rows, err := s.storedRows(ctx, selectRows)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		if err := s.observe(ctx, &rows[i]); err != nil && !errors.Is(err, runtime.ErrNotFound) {
			return nil, err
		}
	}
	// Newest first is nearly the order wanted, which leaves the sort little to do.
	slices.Reverse(rows)
	slices.SortFunc(rows, runtime.LatestFirst)
	return rows, nil
}

func (s *Store) storedRows(ctx context.Context, query string, args ...any) ([]runtime.Thread, error) {
	results, err := sqlitedb.All(ctx, s.db, scanRows, query, args...)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

func (s *Store) storedRow(ctx context.Context, id string) (runtime.Thread, error) {
	rows, err := s.storedRows(ctx, selectRows+` WHERE id = ?`, id)
	if len(rows) == 0 {
		return runtime.Thread{}, cmp.Or(err, stored.NoThread(id))
	}
	return rows[0], nil
}

// observe corrects a row that says running although its writer has died.
func (s *Store) observe(ctx context.Context, row *runtime.Thread) error {
	for row.Status == runtime.Running && !s.locks.held(row.ID) {
		// The run may have ended, and another begun, since the row was read.
		again, err := s.storedRow(ctx, row.ID)
		if err != nil {
			return err
		}
		if again.Status == runtime.Running && again.Updated.Equal(row.Updated) {
			again.Status = runtime.Incomplete
		}
		*row = again
	}
	return nil
}

// Delete implements runtime.Checkpointer. The thread's text is overwritten in the file.
func (s *Store) Delete(ctx context.Context, thread string) (err error) {
	release, err := s.locks.acquire(ctx, thread)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, release()) }()
	number, err := s.number(ctx, thread)
	if number == 0 {
		return cmp.Or(err, stored.NoThread(thread))
	}
	defer s.commits.pause()()
	err = s.db.Write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `
			DELETE FROM approvals WHERE event BETWEEN $first AND $last;
			DELETE FROM events WHERE key BETWEEN $first AND $last;
			DELETE FROM threads WHERE number = $number`,
			sql.Named("first", keyOf(number, 0)), sql.Named("last", keyOf(number, lastKey)), sql.Named("number", number))
		return err
	})
	if err != nil {
		return err
	}
	if err := s.db.EmptyWAL(ctx); err != nil {
		return fmt.Errorf("thread %q is deleted, but its text is not yet overwritten: %w", thread, err)
	}
	return nil
}
