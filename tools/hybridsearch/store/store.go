// Package store keeps the search index in SQLite: each document's pages, word
// postings and vectors. All of it is filed by document, so a query reads only
// its scope and weighs words by how rare they are there.
package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/sqlitedb"
	"example.com/tickmark/tools/hybridsearch/passage"
)

var format = sqlitedb.Format{Derived: true, Migrations: []string{`
CREATE TABLE documents (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, layout BLOB NOT NULL, outline BLOB NOT NULL);
CREATE TABLE pages (id INTEGER PRIMARY KEY, text TEXT NOT NULL, structure BLOB NOT NULL);
CREATE TABLE postings (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE vectors (page INTEGER NOT NULL, model TEXT NOT NULL, data BLOB NOT NULL, UNIQUE (page, model));
CREATE TABLE sketches (document INTEGER NOT NULL, model TEXT NOT NULL, pages INTEGER NOT NULL, width INTEGER NOT NULL,
	data BLOB NOT NULL, UNIQUE (document, model));`}}

// A Store is safe for concurrent use, by several processes too.
type Store struct{ db *sqlitedb.DB }

// Open opens or creates the index at path.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := sqlitedb.Open(ctx, path, format)
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

// A PageID is a document's number in its high half and the page's index in its low.
type PageID int64

// Document returns the number of the page's document.
func (p PageID) Document() int64 { return int64(p >> 32) }

// Index returns the page's position in its document, from 0.
func (p PageID) Index() int { return int(p & math.MaxUint32) }

// A Document is what ranking needs to know of a document without reading it.
type Document struct {
	ID  int64
	Key string
	// layout has, for each page, its number of terms (2 bytes) and its primary statements (1).
	layout, outline []byte
}

const layoutBytes = 3

var statementBits = map[filings.Statement]byte{filings.IncomeStatement: 1, filings.BalanceSheet: 2, filings.CashFlow: 4}

// Page returns the ID of the page at an index.
func (d Document) Page(index int) PageID { return PageID(d.ID<<32 | int64(index)) }

// PageCount returns the number of pages, counting unpaged text in page-sized pieces.
func (d Document) PageCount() int { return len(d.layout) / layoutBytes }

// Length returns the number of terms on a page.
func (d Document) Length(index int) int {
	return int(binary.LittleEndian.Uint16(d.layout[index*layoutBytes:]))
}

// PagesOf returns the pages on which a primary statement stands.
func (d Document) PagesOf(statement filings.Statement) (pages []PageID) {
	for i := range d.PageCount() {
		if d.layout[i*layoutBytes+2]&statementBits[statement] != 0 {
			pages = append(pages, d.Page(i))
		}
	}
	return pages
}

// Outline returns the document's Items.
func (d Document) Outline() (sections []passage.Section, err error) {
	err = json.Unmarshal(d.outline, &sections)
	return sections, err
}

// Documents returns those of the keyed documents that are indexed.
func (s *Store) Documents(ctx context.Context, keys []string) ([]Document, error) {
	documents, err := sqlitedb.All(ctx, s.db, func(rows *sql.Rows, d *Document) error {
		return rows.Scan(&d.ID, &d.Key, &d.layout, &d.outline)
	}, "SELECT id, key, layout, outline FROM documents WHERE key IN (SELECT value FROM json_each(?))", list(keys))
	return documents, s.db.Explain(err)
}

// Add indexes a document in one commit. It does nothing if the key is there.
func (s *Store) Add(ctx context.Context, key string, pages []filings.Page) error {
	buckets, lengths := invert(pages)
	layout := make([]byte, 0, len(pages)*layoutBytes)
	for i, page := range pages {
		var statements byte
		for _, table := range page.Tables {
			statements |= statementBits[table.Statement]
		}
		layout = append(binary.LittleEndian.AppendUint16(layout, uint16(min(lengths[i], math.MaxUint16))), statements)
	}
	outline, err := json.Marshal(passage.Outline(pages))
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		var d Document
		err := tx.QueryRowContext(ctx, "INSERT INTO documents (key, layout, outline) VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING id",
			key, layout, outline).Scan(&d.ID)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		if err := insertPages(tx, d, pages); err != nil {
			return err
		}
		return insertPostings(tx, d, buckets)
	})
}

func insertPages(tx *sql.Tx, d Document, pages []filings.Page) error {
	for i, page := range pages {
		text := page.Text
		page.Text = ""
		structure, err := json.Marshal(page)
		if err == nil {
			_, err = tx.Exec("INSERT INTO pages VALUES (?, ?, ?)", d.Page(i), text, structure)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Keys returns the key of every indexed document.
func (s *Store) Keys(ctx context.Context) ([]string, error) {
	keys, err := sqlitedb.All(ctx, s.db, sqlitedb.Column[string], "SELECT key FROM documents")
	return keys, s.db.Explain(err)
}

// Remove deletes all that is kept of a document.
func (s *Store) Remove(ctx context.Context, key string) error {
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		var d Document
		err := tx.QueryRowContext(ctx, "DELETE FROM documents WHERE key = ? RETURNING id", key).Scan(&d.ID)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		ids := make([]int64, bucketCount)
		for bucket := range ids {
			ids[bucket] = postingsID(bucket, d.ID)
		}
		_, err = tx.ExecContext(ctx, `
			DELETE FROM pages WHERE id BETWEEN $first AND $last;
			DELETE FROM vectors WHERE page BETWEEN $first AND $last;
			DELETE FROM sketches WHERE document = $document;
			DELETE FROM postings WHERE id IN (SELECT value FROM json_each($postings))`,
			sql.Named("first", d.Page(0)), sql.Named("last", d.Page(math.MaxInt32)), sql.Named("document", d.ID), sql.Named("postings", list(ids)))
		return err
	})
}

// Pages returns the given pages. One whose document has been removed is left out.
func (s *Store) Pages(ctx context.Context, ids []PageID) (map[PageID]filings.Page, error) {
	pages := make(map[PageID]filings.Page, len(ids))
	return pages, s.each(ctx, func(rows *sql.Rows) error {
		var id PageID
		var text string
		var structure sql.RawBytes
		var page filings.Page
		if err := rows.Scan(&id, &text, &structure); err != nil {
			return err
		}
		err := json.Unmarshal(structure, &page)
		page.Text = text
		pages[id] = page
		return err
	}, "SELECT id, text, structure FROM pages WHERE id IN (SELECT value FROM json_each(?))", list(ids))
}

// each visits a query's rows without keeping them.
func (s *Store) each(ctx context.Context, visit func(*sql.Rows) error, query string, args ...any) error {
	_, err := sqlitedb.All(ctx, s.db, func(rows *sql.Rows, _ *struct{}) error { return visit(rows) }, query, args...)
	if err != nil {
		return fmt.Errorf("read the search index: %w", s.db.Explain(err))
	}
	return nil
}

// list writes values for json_each.
func list[T ~int64 | ~string](values []T) string {
	data, _ := json.Marshal(append([]T{}, values...)) // numbers and strings always encode
	return string(data)
}
