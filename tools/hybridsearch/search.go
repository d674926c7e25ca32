package hybridsearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"example.com/tickmark/tools/hybridsearch/intent"
	"example.com/tickmark/tools/hybridsearch/scope"
	"example.com/tickmark/tools/hybridsearch/store"
)

// The number of hits that a search gives unless asked otherwise, and at most.
const (
	DefaultHits = 5
	MostHits    = 200
)

// ErrRequest is wrapped by errors in what was asked, as opposed to failures.
var ErrRequest = errors.New("bad request")

type requestError struct{ error }

func (requestError) Is(target error) bool { return target == ErrRequest }

func badRequest(format string, args ...any) error { return requestError{fmt.Errorf(format, args...)} }

// A Stage is a part of ranking beyond BM25. Stages combine with |.
type Stage uint8

// The stages, in the order in which they act.
const (
	Scoping    Stage = 1 << iota // search only the companies, periods and forms named
	Trimming                     // drop those names, and instructions, from the words
	Passages                     // weigh the best passage, phrases and headings
	Statements                   // lead from metrics to the statements with their inputs
	Topics                       // lead from topics to the filings' words and Items for them
	Dense                        // fuse with the ranking by meaning
)

// A Request is a search. Any text is a safe Query.
type Request struct {
	Query string
	// Companies, Periods, Forms and Item are as people type them. Each replaces what Query says of it.
	Companies, Periods, Forms []string
	Item                      string
	// K is the number of hits: by default DefaultHits, or two for each side of a wider comparison.
	K int
	// Rerank has a cross-encoder read the best passages.
	Rerank bool
	// Without turns stages off.
	Without Stage
}

func (r Request) uses(stage Stage) bool { return r.Without&stage == 0 }

// A Result is what a search found, and what it could not look in.
type Result struct {
	// Hits has the best first, a page each. The sides of a comparison take turns.
	Hits []Hit
	Gaps []scope.Gap
	// Lexical says why ranking was by words alone, in all or part of the scope. It is "" if it wasn't.
	Lexical string
	// Unreranked says why reranking was asked for but not done.
	Unreranked string
}

// A search is the state of one request.
type search struct {
	*Index
	Request
	intent *intent.Intent
	// items, if any, are the only Items to look in, and itemHeld reports that a document has one.
	items    []itemFilter
	itemHeld bool
	// named reports that documents were picked out by their form.
	named bool
	// only, unless nil, has the pages that may be hits.
	only map[store.PageID]bool
	// vector embeds the query, once.
	vector func() (store.Vector, error)
	// The pages in scope, those of fully embedded documents, and what kept the models from working.
	pages, embedded     int
	denseErr, rerankErr error
}

// Search returns the pages that best answer a request.
func (ix *Index) Search(ctx context.Context, request Request) (Result, error) {
	if strings.TrimSpace(request.Query) == "" {
		return Result{}, badRequest("the query is empty")
	} else if request.K < 0 || request.K > MostHits {
		return Result{}, badRequest("the number of hits must be from 1 to %d, not %d", MostHits, request.K)
	}
	s := &search{Index: ix, Request: request}
	within, err := s.understand(ctx)
	if err != nil {
		return Result{}, err
	}
	s.vector = sync.OnceValues(func() (store.Vector, error) { return ix.embedQuery(ctx, s.intent.Text) })
	s.K = cmp.Or(s.K, min(4*DefaultHits, max(DefaultHits, 2*leading(within.Sides, s.intent))))

	rankings := make([][]*candidate, len(within.Sides))
	for i, side := range within.Sides {
		if rankings[i], err = s.rank(ctx, side); err != nil {
			return Result{}, err
		}
	}
	if len(s.items) > 0 && len(within.Sides) > 0 && !s.itemHeld {
		within.Gaps = append(within.Gaps, scope.Gap{Reason: "No document in scope has that Item."})
	}
	result := Result{Gaps: within.Gaps, Lexical: s.whyLexical()}
	if s.rerankErr != nil {
		result.Unreranked = s.rerankErr.Error()
	}
	for _, c := range s.takeTurns(within.Sides, rankings) {
		result.Hits = append(result.Hits, s.hit(c, within.Label(c.entry.Header)))
	}
	return result, nil
}

func (s *search) whyLexical() string {
	switch {
	case !s.uses(Dense) || s.pages == 0:
		return ""
	case s.denseErr != nil:
		return s.denseErr.Error()
	case s.config.Embedder.Open == nil:
		return errNoEmbedder.Error()
	case s.embedded == 0:
		return "these documents are not embedded yet"
	case s.embedded < s.pages:
		return fmt.Sprintf("%d of the %d pages in scope are not embedded yet", s.pages-s.embedded, s.pages)
	}
	return ""
}
