package teamdb

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"example.com/tickmark/internal/postgresdb"
	"example.com/tickmark/runtime"
)

// A Report is what a list says of a saved report.
type Report struct {
	Name  string
	Size  int64
	Saved time.Time
}

// Reports lists the owner's reports by name, without the replaced ones, whose names start with a dot.
// Given names, it lists those alone. It reads no report's content.
func (d Data) Reports(ctx context.Context, only ...string) ([]Report, error) {
	query, arguments := `SELECT name, octet_length(content), saved FROM tickmark_reports WHERE owner = $1 AND name NOT LIKE '.%'`, []any{d.owner}
	if len(only) > 0 {
		// PostgreSQL refuses such text, so no report has it as a name.
		only = slices.DeleteFunc(slices.Clone(only), func(name string) bool { return !utf8.ValidString(name) || strings.Contains(name, "\x00") })
		query, arguments = query+` AND name = ANY($2)`, append(arguments, only)
	}
	return postgresdb.All(ctx, d.pool, pgx.RowToStructByPos[Report], query+` ORDER BY name`, arguments...)
}

// ReadReport returns the content of a report that exists.
func (d Data) ReadReport(ctx context.Context, name string) ([]byte, error) {
	return postgresdb.One[[]byte](ctx, d.pool, `SELECT content FROM tickmark_reports WHERE owner = $1 AND name = $2`, d.owner, name)
}

// HasReport reports whether a name is taken.
func (d Data) HasReport(ctx context.Context, name string) (bool, error) {
	return postgresdb.One[bool](ctx, d.pool, `SELECT EXISTS (SELECT FROM tickmark_reports WHERE owner = $1 AND name = $2)`, d.owner, name)
}

// SaveReport stores a report once, and in the same commit renames any that had its name to aside.
// If the database stays away, the error is a runtime.ErrOutcomeUnknown.
func (d Data) SaveReport(ctx context.Context, name, aside, content string) (replaced bool, err error) {
	const clash = `EXISTS (SELECT FROM tickmark_reports WHERE owner = $1 AND (starts_with(name, $2 || '/') OR starts_with($2, name || '/')))`
	const stored = `EXISTS (SELECT FROM tickmark_reports WHERE id = $3)`
	id, saved := rand.Text(), false
	err = postgresdb.Retry(ctx, func(ctx context.Context) error {
		// A batch is one transaction that the server ends by itself, so a frozen process cannot keep the lock.
		var batch pgx.Batch
		batch.Queue(`SELECT pg_advisory_xact_lock(hashtextextended('reports of ' || $1, 0))`, d.owner)
		batch.Queue(`UPDATE tickmark_reports SET name = $4 WHERE owner = $1 AND name = $2 AND NOT `+stored, d.owner, name, id, aside)
		batch.Queue(`INSERT INTO tickmark_reports (owner, name, id, content) SELECT $1, $2, $3, $4 WHERE NOT `+stored+` AND NOT `+clash, d.owner, name, id, []byte(content))
		batch.Queue(`SELECT EXISTS (SELECT FROM tickmark_reports WHERE owner = $1 AND name = $2), `+stored, d.owner, aside, id).
			QueryRow(func(row pgx.Row) error { return row.Scan(&replaced, &saved) })
		return d.pool.SendBatch(ctx, &batch).Close()
	})
	switch {
	case errors.Is(err, postgresdb.ErrUnreachable):
		err = fmt.Errorf("%w: %w", runtime.ErrOutcomeUnknown, err)
	case err == nil && !saved:
		err = fmt.Errorf("%q is a folder, or lies inside a report", name)
	}
	return replaced, err
}
