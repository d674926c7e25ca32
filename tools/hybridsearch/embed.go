package hybridsearch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cloudwego/eino/components/embedding"

	"example.com/tickmark/internal/english"
	"example.com/tickmark/tools/hybridsearch/passage"
	"example.com/tickmark/tools/hybridsearch/store"
	"example.com/tickmark/tools/hybridsearch/terms"
)

const (
	// pagesPerCommit bounds the work that an interruption loses.
	pagesPerCommit = 8
	// queryPatience is how long a search waits for an embedder before going on without it.
	queryPatience = 10 * time.Second
)

var errNoEmbedder = errors.New("no embedding model is set")

// A Status says how much is indexed.
type Status struct {
	Documents int `json:"documents"`
	// Pages counts unpaged text in page-sized pieces. Embedded of them have vectors from Model.
	Pages    int    `json:"pages"`
	Embedded int    `json:"embedded"`
	Model    string `json:"model"`
}

func (s Status) String() string {
	text := english.Count(s.Documents, "document") + ", " + english.Count(s.Pages, "page") + "; "
	if s.Model == "" {
		return text + "search is lexical only, as " + errNoEmbedder.Error()
	}
	return fmt.Sprintf("%s%d embedded with %s", text, s.Embedded, s.Model)
}

// Status returns how much is indexed, first indexing the words of new documents.
func (ix *Index) Status(ctx context.Context) (Status, error) {
	status, _, _, err := ix.survey(ctx, nil)
	return status, err
}

// survey returns the keyed documents, or all for no keys, and how many pages of each are embedded.
func (ix *Index) survey(ctx context.Context, keys []string) (status Status, documents []store.Document, done map[int64]int, err error) {
	if len(keys) == 0 {
		if keys, err = ix.heldKeys(ctx); err != nil {
			return status, nil, nil, err
		}
	}
	if documents, err = ix.indexed(ctx, keys, nil); err != nil {
		return status, nil, nil, err
	}
	status = Status{Documents: len(documents), Model: ix.config.Embedder.Name}
	done, err = ix.store.Embedded(ctx, status.Model, documents)
	for _, d := range documents {
		status.Pages, status.Embedded = status.Pages+d.PageCount(), status.Embedded+done[d.ID]
	}
	return status, documents, done, err
}

// Embed gives vectors to the pages that lack them, in the given documents or
// else all, the latest first. Stopped, it keeps what it has done and carries on next time.
func (ix *Index) Embed(ctx context.Context, progress Progress, documentIDs ...string) error {
	status, documents, done, err := ix.survey(ctx, documentIDs)
	if err != nil || status.Embedded == status.Pages {
		return err
	}
	model, err := ix.embedder(ctx)
	if err != nil {
		return err
	}
	for _, d := range documents {
		for first := done[d.ID]; first < d.PageCount(); first += pagesPerCommit {
			progress.report(status.Embedded, status.Pages)
			count := min(pagesPerCommit, d.PageCount()-first)
			if err := ix.embedPages(ctx, model, d, first, count); err != nil {
				return err
			}
			status.Embedded += count
		}
	}
	progress.report(status.Embedded, status.Pages)
	return nil
}

func (ix *Index) embedder(ctx context.Context) (embedding.Embedder, error) {
	if ix.config.Embedder.Open == nil {
		return nil, errNoEmbedder
	}
	return ix.config.Embedder.Open(ctx)
}

func (ix *Index) embedPages(ctx context.Context, model embedding.Embedder, d store.Document, first, count int) error {
	ids := make([]store.PageID, count)
	for i := range ids {
		ids[i] = d.Page(first + i)
	}
	pages, err := ix.store.Pages(ctx, ids)
	if err != nil {
		return err
	}
	var splitter terms.Splitter
	gists := make([][]string, count)
	for i, id := range ids {
		for _, p := range passage.Cut(pages[id]) {
			gists[i] = append(gists[i], passage.Gist(pages[id], p, &splitter))
		}
	}
	vectors, err := embed(ctx, model, slices.Concat(gists...))
	if err != nil {
		return err
	}
	byPage := make([][]store.Vector, count)
	for i := range byPage {
		byPage[i], vectors = vectors[:len(gists[i])], vectors[len(gists[i]):]
	}
	return ix.store.AddVectors(ctx, ix.config.Embedder.Name, d, first, byPage)
}

func embed(ctx context.Context, model embedding.Embedder, texts []string, options ...embedding.Option) ([]store.Vector, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	embeddings, err := model.EmbedStrings(ctx, texts, options...)
	if err != nil {
		return nil, err
	}
	if len(embeddings) != len(texts) || slices.ContainsFunc(embeddings, func(e []float64) bool { return len(e) == 0 }) {
		return nil, fmt.Errorf("the embedding model did not give one vector for each of %d texts", len(texts))
	}
	vectors := make([]store.Vector, len(texts))
	for i, e := range embeddings {
		vectors[i] = store.NewVector(e)
	}
	return vectors, nil
}

func (ix *Index) embedQuery(ctx context.Context, text string) (store.Vector, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, queryPatience, fmt.Errorf("the embedding model took over %v", queryPatience))
	defer cancel()
	model, err := ix.embedder(ctx)
	if err != nil {
		return store.Vector{}, err
	}
	vectors, err := embed(ctx, model, []string{text}, ix.config.Embedder.QueryOptions...)
	if ctx.Err() != nil {
		return store.Vector{}, context.Cause(ctx)
	} else if err != nil {
		return store.Vector{}, err
	}
	return vectors[0], nil
}
