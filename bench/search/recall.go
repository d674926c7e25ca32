package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/tickmark/tools/hybridsearch"
)

const top = 5

func (b bench) financeBench(ctx context.Context) error {
	questions, err := b.financeBenchQuestions()
	if err != nil {
		return err
	}
	paths, _ := filepath.Glob(filepath.Join(b.financeBenchPDFs(), "*.pdf")) // the pattern is sound
	c, err := b.corpus(ctx, "financebench", paths)
	if err != nil {
		return err
	}
	defer c.Close()
	return b.stageByStage(ctx, "FinanceBench (labels by Patronus AI)", c, questions)
}

func (b bench) others(ctx context.Context) error {
	rows, paths := b.rowsOf(othersTable)
	c, err := b.corpus(ctx, "others", slices.Compact(slices.Sorted(slices.Values(paths))))
	if err != nil {
		return err
	}
	defer c.Close()
	documents, err := c.Library(ctx)
	if err != nil {
		return err
	}
	questions := make([]question, len(rows))
	errs := make([]error, len(rows))
	for i, row := range rows {
		questions[i], errs[i] = locate(ctx, documents, c.ids[filepath.Base(row[0])], row)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return b.stageByStage(ctx, "Open questions on other filings (model-labelled)", c, questions)
}

func (b bench) stageByStage(ctx context.Context, title string, c *corpus, questions []question) error {
	status, err := c.index.Status(ctx)
	if err != nil {
		return err
	}
	title = fmt.Sprintf("%s: %d questions, %d documents, %d pages", title, len(questions), status.Documents, status.Pages)
	stages := []struct {
		name  string
		stage hybridsearch.Stage
	}{
		{"BM25 over pages", 0}, {"+ scope", hybridsearch.Scoping}, {"+ scope words and instructions dropped", hybridsearch.Trimming},
		{"+ passages, phrases and headings", hybridsearch.Passages}, {"+ metrics to statements", hybridsearch.Statements},
		{"+ topics to Items and wording", hybridsearch.Topics}, {"+ dense vectors (the default)", hybridsearch.Dense}, {"+ reranker", 0},
	}
	last := len(stages) - 2
	if !b.embed {
		stages, last = stages[:last], last-1
	}
	table := newScoreTable(questions)
	request := hybridsearch.Request{K: top, Without: ^hybridsearch.Stage(0)}
	for i, step := range stages {
		request.Without, request.Rerank = request.Without&^step.stage, i > last
		answers, err := c.answer(ctx, request, questions)
		if err != nil {
			return err
		}
		table.add(step.name, answers)
		for at, q := range questions {
			if b.misses && i == last && q.recall(answers[at].Pages) < 1 {
				fmt.Printf("%s\n  wanted %v\n  found  %v\n", q.text, q.evidence, answers[at].Pages)
			}
		}
	}
	table.print(title)
	return nil
}
