package hybridsearch

import (
	"context"
	"math"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/tools/hybridsearch/intent"
	"example.com/tickmark/tools/hybridsearch/passage"
	"example.com/tickmark/tools/hybridsearch/scope"
	"example.com/tickmark/tools/hybridsearch/store"
)

// BM25's usual constants.
const (
	saturation   = 1.2
	lengthEffect = 0.75
)

// How many pages each source puts forward to be read, beyond the hits asked for.
const (
	byWords   = 30
	byMeaning = 10
	// sketched pages have their vectors read, to choose those by meaning.
	sketched = 100
	// structured is how many of the weightiest documents put forward their statements and openings.
	structured = 3
)

// gather finds a side's candidates by words, structure and meaning, without reading any page.
func (s *search) gather(ctx context.Context, side scope.Side) (*pool, error) {
	keys := make([]string, len(side.Entries))
	for i, entry := range side.Entries {
		keys[i] = entry.ID
	}
	documents, err := s.indexed(ctx, keys, nil)
	if err != nil {
		return nil, err
	}
	p := &pool{entries: side.Entries, documents: documents, position: make(map[int64]int, len(documents))}
	pages := 0
	for i, d := range documents {
		p.position[d.ID], p.first, pages = i, append(p.first, pages), pages+d.PageCount()
	}
	p.bm25, p.barred, s.pages = make([]float64, pages), make([]bool, pages), s.pages+pages
	if err := s.bar(ctx, p); err != nil {
		return nil, err
	}
	// The query is embedded and the sketches are scanned while the postings are read.
	var near meaning
	done := make(chan struct{})
	go func() {
		defer close(done)
		near = s.sketch(ctx, p)
	}()
	err = s.gatherByWords(ctx, p)
	if <-done; err != nil {
		return nil, err
	}
	if err := s.gatherByStructure(p); err != nil {
		return nil, err
	}
	return p, s.gatherByMeaning(ctx, p, near)
}

// bar rules out the pages outside the Items asked for, those of a stand-in that don't name the year, and those without a doubtful name.
func (s *search) bar(ctx context.Context, p *pool) error {
	for i, d := range p.documents {
		barred := p.barred[p.first[i]:][:d.PageCount()]
		if len(s.items) > 0 {
			outline, err := d.Outline()
			if err != nil {
				return err
			}
			outline = slices.DeleteFunc(outline, func(section passage.Section) bool { return !s.inItems(p.entries[i].Form, section.ItemStart) })
			s.itemHeld = s.itemHeld || len(outline) > 0
			for page := range barred {
				barred[page] = !slices.ContainsFunc(outline, func(section passage.Section) bool { return section.First <= page && page <= section.Last })
			}
		}
		for page := range barred {
			barred[page] = barred[page] || s.only != nil && !s.only[d.Page(page)]
		}
		if years := p.entries[i].Mentions; years != "" {
			lists, err := s.store.Postings(ctx, p.documents[i:i+1], intent.Literal(years).Terms)
			if err != nil {
				return err
			}
			postings := slices.Concat(lists...)
			for page := range barred {
				barred[page] = barred[page] || !slices.ContainsFunc(postings, func(at store.Posting) bool { return at.Page.Index() == page })
			}
		}
	}
	return nil
}

func (s *search) inItems(form string, item filings.ItemStart) bool {
	return len(s.items) == 0 || slices.ContainsFunc(s.items, func(f itemFilter) bool { return f.matches(form, item) })
}

func saturate(count, relativeLength float64) float64 {
	return count * (saturation + 1) / (count + saturation*(1-lengthEffect+lengthEffect*relativeLength))
}

func (s *search) gatherByWords(ctx context.Context, p *pool) error {
	lists, err := s.store.Postings(ctx, p.documents, s.intent.Terms)
	if err != nil {
		return err
	}
	total := 1
	for _, d := range p.documents {
		for i := range d.PageCount() {
			total += d.Length(i)
		}
	}
	pages := float64(len(p.bm25))
	p.rarity = make([]float64, len(lists))
	for t, postings := range lists {
		found := float64(len(postings))
		p.rarity[t] = math.Log(1 + (pages-found+0.5)/(found+0.5))
		weight, at := p.rarity[t]*s.intent.Weights[t], 0
		for _, posting := range postings {
			if p.documents[at].ID != posting.Page.Document() {
				at = p.position[posting.Page.Document()]
			}
			// A floor on length keeps a page with little but a title from winning.
			length := max(0.5, float64(p.documents[at].Length(posting.Page.Index()))*pages/float64(total))
			p.bm25[p.first[at]+posting.Page.Index()] += weight * saturate(float64(posting.Count), length)
		}
	}
	best := topPages{limit: s.K + byWords}
	for at, d := range p.documents {
		for i, score := range p.bm25[p.first[at]:][:d.PageCount()] {
			if score > 0 && !p.barred[p.first[at]+i] {
				best.offer(d.Page(i), score*p.entries[at].Weight)
			}
		}
	}
	for _, page := range best.pages {
		p.nominate(page.id)
	}
	return nil
}

func (s *search) gatherByStructure(p *pool) error {
	// A question that only names documents, or names a short one, is answered by how they begin.
	begin := s.intent.Own == 0 || s.named && len(p.bm25) <= 4*DefaultHits
	for at, d := range p.documents[:min(structured, len(p.documents))] {
		var openings []int
		outline, err := d.Outline()
		if err != nil {
			return err
		}
		form := p.entries[at].Form
		for _, section := range outline {
			if slices.ContainsFunc(s.intent.Openings, func(o intent.Section) bool { return o.Is(form, section.ItemStart) }) ||
				begin && (len(s.items) > 0 || strings.HasPrefix(form, "8-K")) {
				openings = append(openings, section.First, min(section.First+1, section.Last))
			}
		}
		if s.intent.Cover || begin {
			openings = append(openings, 0)
		}
		for _, index := range openings {
			if p.allows(d.Page(index)) {
				p.nominate(d.Page(index)).opens = true
			}
		}
		for _, need := range s.intent.Needs {
			for _, id := range d.PagesOf(need.Statement) {
				if p.allows(id) {
					p.nominate(id)
				}
			}
		}
	}
	return nil
}
