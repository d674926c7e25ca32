package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/tickmark/bench/internal/measure"
)

// A scoreTable has a row of scores for each way of answering the same questions.
type scoreTable struct {
	questions []question
	kinds     []string
	rows      [][]string
}

func newScoreTable(questions []question) *scoreTable {
	kinds := map[string]bool{}
	for _, q := range questions {
		kinds[q.kind] = true
	}
	delete(kinds, "")
	return &scoreTable{questions: questions, kinds: slices.Sorted(maps.Keys(kinds))}
}

func (t *scoreTable) add(name string, answers []answer) {
	mean := func(kind string, score func(recall float64) float64) string {
		sum, count := 0.0, 0.0
		for i, q := range t.questions {
			if kind == "" || q.kind == kind {
				sum, count = sum+score(q.recall(answers[i].Pages)), count+1
			}
		}
		return fmt.Sprintf("%.3f", sum/count)
	}
	share := func(recall float64) float64 { return recall }
	row := []string{name, mean("", share), mean("", math.Ceil)}
	for _, kind := range t.kinds {
		row = append(row, mean(kind, share))
	}
	seconds := 0.0
	for _, a := range answers {
		seconds += a.Seconds
	}
	t.rows = append(t.rows, append(row, fmt.Sprintf("%.0f", 1000*seconds/float64(len(answers)))))
}

func (t *scoreTable) print(title string) {
	measure.Table(title, slices.Concat([]string{"Search", "Recall@5", "Any page"}, t.kinds, []string{"Mean ms"})...)
	for _, row := range t.rows {
		measure.Row(row...)
	}
}
