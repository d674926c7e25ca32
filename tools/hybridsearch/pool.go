package hybridsearch

import (
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/tools/hybridsearch/passage"
	"example.com/tickmark/tools/hybridsearch/scope"
	"example.com/tickmark/tools/hybridsearch/store"
)

// A candidate is a page that may become a hit.
type candidate struct {
	id    store.PageID
	entry scope.Entry
	// bm25 is the whole page's. cosines are its passages', if it has vectors.
	bm25    float64
	cosines []float64
	// opens marks the first page of something asked about: a document or an Item.
	opens bool

	// rarity is its pool's.
	rarity   []float64
	page     filings.Page
	passages []passage.Passage
	// scores are the passages' own, by words.
	scores []float64
	score  float64
	// statement is set if the page was chosen for a primary statement.
	statement filings.Statement
}

// A pool is the pages of one side, and the candidates among them.
type pool struct {
	entries   []scope.Entry
	documents []store.Document
	// position and first give each document's place in those lists, and its first page's in bm25.
	position map[int64]int
	first    []int
	bm25     []float64
	barred   []bool
	// rarity is each term's inverse document frequency within the side.
	rarity     []float64
	candidates []*candidate
}

func (p *pool) at(id store.PageID) int { return p.first[p.position[id.Document()]] + id.Index() }

func (p *pool) allows(id store.PageID) bool {
	at := p.position[id.Document()]
	return id.Index() < p.documents[at].PageCount() && !p.barred[p.first[at]+id.Index()]
}

// nominate returns a page's candidate, adding it if it is new.
func (p *pool) nominate(id store.PageID) *candidate {
	at := slices.IndexFunc(p.candidates, func(c *candidate) bool { return c.id == id })
	if at < 0 {
		at = len(p.candidates)
		p.candidates = append(p.candidates, &candidate{id: id, entry: p.entries[p.position[id.Document()]], bm25: p.bm25[p.at(id)]})
	}
	return p.candidates[at]
}

// topPages keeps the best of the pages offered, in order.
type topPages struct {
	limit int
	pages []scoredPage
}

type scoredPage struct {
	id    store.PageID
	score float64
}

func (t *topPages) offer(id store.PageID, score float64) {
	at := len(t.pages)
	for at > 0 && t.pages[at-1].score < score {
		at--
	}
	if at < t.limit {
		t.pages = slices.Insert(t.pages[:min(len(t.pages), t.limit-1)], at, scoredPage{id, score})
	}
}

// best returns the index of the passage to show: the statement for which the page was chosen, else the best scored.
func (c *candidate) best() int {
	best := -1
	for i, p := range c.passages {
		if c.statement != "" && (p.Table == nil || p.Table.Statement != c.statement) {
			continue
		}
		if best < 0 || c.scores[i] > c.scores[best] {
			best = i
		}
	}
	return best
}

func (c *candidate) has(statement filings.Statement) bool {
	return slices.ContainsFunc(c.passages, func(p passage.Passage) bool { return p.Table != nil && p.Table.Statement == statement })
}
