package main

import (
	"context"
	"encoding/json"
	"os"

	"example.com/tickmark/bench/internal/measure"
)

// research runs a command on two cores in the workspace home, with no model and no network.
func research(ctx context.Context, binary, home string, args ...string) ([]byte, measure.Cost, error) {
	return measure.Launch(ctx, append(os.Environ(), "RESEARCH_HOME="+home, "RESEARCH_OFFLINE=1", "RESEARCH_EMBEDDER=off", "RESEARCH_DB=", "GOMAXPROCS=2"), binary, args...)
}

// ingest empties the workspace home and fills it, through to the word index. It returns the number of pages.
func ingest(ctx context.Context, binary, home string, paths ...string) (pages int, _ measure.Cost, err error) {
	if err := os.RemoveAll(home); err != nil {
		return 0, measure.Cost{}, err
	}
	out, spent, err := research(ctx, binary, home, append([]string{"ingest", "--json"}, paths...)...)
	if err != nil {
		return 0, spent, err
	}
	var documents []struct{ Pages int }
	err = json.Unmarshal(out, &documents)
	for _, document := range documents {
		pages += document.Pages
	}
	return pages, spent, err
}
