package hybridsearch

import (
	"cmp"
	"context"
	"slices"

	"example.com/tickmark/tools/hybridsearch/store"
)

// meaning is the pages whose sketches are near the query.
type meaning struct {
	documents []store.Document
	pages     []store.PageID
	err       error
}

// sketch looks only in documents that are embedded throughout, so that no page gains by having been reached first.
func (s *search) sketch(ctx context.Context, p *pool) (near meaning) {
	if !s.uses(Dense) || s.config.Embedder.Open == nil || s.intent.Own == 0 {
		s.embedded += len(p.bm25)
		return near
	}
	done, err := s.store.Embedded(ctx, s.config.Embedder.Name, p.documents)
	if err != nil {
		return meaning{err: err}
	}
	for _, d := range p.documents {
		if done[d.ID] == d.PageCount() {
			near.documents, s.embedded = append(near.documents, d), s.embedded+d.PageCount()
		}
	}
	if len(near.documents) == 0 {
		return near
	}
	vector, err := s.vector()
	if err == nil {
		near.pages, err = s.store.Nearest(ctx, s.config.Embedder.Name, near.documents, vector, sketched+s.K, p.allows)
	}
	near.err = err
	return near
}

func (s *search) gatherByMeaning(ctx context.Context, p *pool, near meaning) error {
	if s.denseErr = cmp.Or(s.denseErr, near.err); near.err != nil || len(near.documents) == 0 {
		return ctx.Err()
	}
	for _, c := range p.candidates {
		if !slices.Contains(near.pages, c.id) && slices.ContainsFunc(near.documents, func(d store.Document) bool { return d.ID == c.id.Document() }) {
			near.pages = append(near.pages, c.id)
		}
	}
	vector, _ := s.vector() // its error is near's
	cosines, err := s.store.Similarities(ctx, s.config.Embedder.Name, near.pages, vector)
	if err != nil {
		return err
	}
	best := topPages{limit: s.K + byMeaning}
	for _, id := range near.pages {
		if len(cosines[id]) > 0 && slices.Max(cosines[id]) >= faintestCosine {
			best.offer(id, slices.Max(cosines[id])*p.entries[p.position[id.Document()]].Weight)
		}
	}
	for _, page := range best.pages {
		p.nominate(page.id)
	}
	for _, c := range p.candidates {
		c.cosines = cosines[c.id]
	}
	return nil
}
