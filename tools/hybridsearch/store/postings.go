package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/sqlitedb"
	"example.com/tickmark/tools/hybridsearch/passage"
	"example.com/tickmark/tools/hybridsearch/terms"
)

// A document's postings are spread over buckets by term. A bucket lists terms
// (4 bytes), each with the size of its postings and then pairs of page and count,
// all varints. One bucket's rows lie together, so a wide query reads in sequence.
const bucketCount = 64

// headingCount is how many times a word in a heading counts.
const headingCount = 3

func postingsID(bucket int, document int64) int64 { return int64(bucket)<<32 | document }

// A Posting says how often a term occurs on a page.
type Posting struct {
	Page  PageID
	Count int32
}

func invert(pages []filings.Page) (buckets [bucketCount][]byte, lengths []int) {
	var splitter terms.Splitter
	lists, counts := map[terms.Term][]byte{}, map[terms.Term]uint64{}
	lengths = make([]int, len(pages))
	for i, page := range pages {
		clear(counts)
		for line := range strings.Lines(page.Text) {
			count := uint64(1)
			if passage.IsHeading(line) {
				count = headingCount
			}
			for token := range splitter.Tokens(line) {
				counts[token.Term] += count
				// Figures can be found, but do not make a page long: a table is no wordier for its columns.
				if line[token.Start] > '9' {
					lengths[i]++
				}
			}
		}
		for _, table := range page.Tables {
			for token := range splitter.Tokens(table.Heading + "\n" + table.Header) {
				counts[token.Term] = max(counts[token.Term], 1)
			}
		}
		for term, count := range counts {
			lists[term] = binary.AppendUvarint(binary.AppendUvarint(lists[term], uint64(i)), count)
		}
	}
	for term, postings := range lists {
		bucket := &buckets[term%bucketCount]
		*bucket = binary.LittleEndian.AppendUint32(*bucket, uint32(term))
		*bucket = append(binary.AppendUvarint(*bucket, uint64(len(postings))), postings...)
	}
	return buckets, lengths
}

func insertPostings(tx *sql.Tx, d Document, buckets [bucketCount][]byte) error {
	for bucket, data := range buckets {
		if len(data) == 0 {
			continue
		}
		if _, err := tx.Exec("INSERT INTO postings VALUES (?, ?)", postingsID(bucket, d.ID), data); err != nil {
			return err
		}
	}
	return nil
}

// Postings returns, for each term, the pages of the documents on which it occurs.
func (s *Store) Postings(ctx context.Context, documents []Document, wanted []terms.Term) ([][]Posting, error) {
	var byBucket [bucketCount][]terms.Term
	var ids []int64
	pageCounts := make(map[int64]int, len(documents))
	for _, d := range documents {
		pageCounts[d.ID] = d.PageCount()
	}
	for _, term := range wanted {
		bucket := int(term % bucketCount)
		if byBucket[bucket] = append(byBucket[bucket], term); len(byBucket[bucket]) == 1 {
			for _, d := range documents {
				ids = append(ids, postingsID(bucket, d.ID))
			}
		}
	}
	slices.Sort(ids)
	found := make([][]Posting, len(wanted))
	return found, s.each(ctx, func(rows *sql.Rows) error {
		var id int64
		var data sql.RawBytes
		if err := rows.Scan(&id, &data); err != nil {
			return err
		}
		bucket, d := id>>32, Document{ID: id & (1<<32 - 1)}
		for len(data) > 4 {
			term := terms.Term(binary.LittleEndian.Uint32(data))
			size, rest := uvarint(data[4:])
			if size > len(rest) {
				return sqlitedb.ErrDamaged
			}
			if data = rest[size:]; !slices.Contains(byBucket[bucket], term) {
				continue
			}
			into := &found[slices.Index(wanted, term)]
			for rest = rest[:size]; len(rest) > 0; {
				var page, count int
				page, rest = uvarint(rest)
				if count, rest = uvarint(rest); page >= pageCounts[d.ID] {
					return sqlitedb.ErrDamaged
				}
				*into = append(*into, Posting{d.Page(page), int32(count)})
			}
		}
		return nil
	}, "SELECT postings.id, data FROM json_each(?) CROSS JOIN postings ON postings.id = value", list(ids))
}

func uvarint(data []byte) (int, []byte) {
	value, size := binary.Uvarint(data)
	if size <= 0 {
		return 0, nil
	}
	return int(value & (1<<31 - 1)), data[size:]
}
