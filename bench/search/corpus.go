package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/tickmark/filings/reader"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/tools/hybridsearch"
)

// A corpus is a workspace whose files were ingested under meaningless names.
type corpus struct {
	*workspace.Workspace
	index *hybridsearch.Index
	// names has each document's real file name, and ids each name's document.
	names, ids map[string]string
}

func (b bench) corpus(ctx context.Context, name string, paths []string) (*corpus, error) {
	w, err := workspace.OpenAt(filepath.Join(b.Work, name), false)
	if err != nil {
		return nil, err
	}
	c := &corpus{Workspace: w, names: map[string]string{}, ids: map[string]string{}}
	for _, path := range paths {
		if err := c.add(ctx, path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	if c.index, err = w.Index(ctx); err != nil {
		return nil, err
	}
	if err := c.index.Sync(ctx, nil); err != nil || !b.embed {
		return c, err
	}
	if err := download(ctx, w); err != nil {
		return nil, err
	}
	bar := terminal.NewProgress(os.Stderr, "Embedding pages")
	defer bar.Clear()
	return c, c.index.Embed(ctx, bar.Set)
}

func download(ctx context.Context, w *workspace.Workspace) error {
	for _, model := range w.MissingModels(true) {
		if err := w.DownloadModel(ctx, model, func(int64) {}); err != nil {
			return err
		}
	}
	return nil
}

func (c *corpus) add(ctx context.Context, path string) error {
	documents, err := c.Library(ctx)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	id := reader.ID(data)
	c.names[id], c.ids[filepath.Base(path)] = filepath.Base(path), id
	if _, err := documents.Document(ctx, id); err == nil {
		return nil
	}
	document, err := reader.Read(ctx, id+filepath.Ext(path), data)
	if err == nil {
		_, _, err = documents.Add(ctx, document)
	}
	return err
}

// An answer is what one search found, and how long it took.
type answer struct {
	Pages   []place `json:"pages"`
	Seconds float64 `json:"seconds"`
}

func (c *corpus) answer(ctx context.Context, request hybridsearch.Request, questions []question) ([]answer, error) {
	answers := make([]answer, len(questions))
	for i, q := range questions {
		request.Query = q.text
		started := time.Now()
		result, err := c.index.Search(ctx, request)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.text, err)
		} else if trouble := result.Lexical + result.Unreranked; trouble != "" {
			return nil, fmt.Errorf("%s: %s", q.text, trouble)
		}
		answers[i].Seconds = time.Since(started).Seconds()
		for _, hit := range result.Hits {
			answers[i].Pages = append(answers[i].Pages, place{c.names[hit.Document.ID], hit.Page})
		}
	}
	return answers, nil
}
