package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/filings/library"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
)

func init() {
	register(&cli.Command{
		Name:      "ingest",
		Usage:     "add filings, releases, slides, transcripts and notes to the library",
		ArgsUsage: "PATH…",
		Description: "Reads PDF, HTML, text, EDGAR submissions and company-facts JSON of up to 200 MB each, " +
			"and folders of them. Company, form and period come from the contents, not the name.",
		Action: inWorkspace(ingest),
	})
}

func ingest(c *cli.Context, w *workspace.Workspace) error {
	if !c.Args().Present() {
		return usageError("name the files or folders to read: research ingest PATH...")
	}
	documents, err := w.Library(c.Context)
	if err != nil {
		return err
	}
	bar := terminal.NewProgress(os.Stderr, "Reading")
	results, err := documents.Ingest(c.Context, c.Args().Slice(), bar.Set)
	bar.Clear()
	return reportResults(c, w, results, err)
}

// outcomeRow is the JSON for a file that gave no document.
type outcomeRow struct {
	File   string         `json:"file"`
	Status library.Status `json:"status"`
	Error  string         `json:"error,omitempty"`
}

// reportResults prints what an ingest or fetch did, even one that stopped early, and indexes what it added.
func reportResults(c *cli.Context, w *workspace.Workspace, results []library.Result, stopped error) error {
	counts := map[library.Status]int{}
	var rows []any
	var held []documentRow
	var problems []string
	for _, result := range results {
		counts[result.Status]++
		switch {
		case result.Err != nil:
			rows = append(rows, outcomeRow{result.Path, result.Status, result.Err.Error()})
			problems = append(problems, fmt.Sprintf("%s %s: %v", result.Status, result.Path, result.Err))
		case result.Status == library.Noted:
			rows = append(rows, outcomeRow{File: result.Path, Status: result.Status})
		default:
			row := newDocumentRow(result.Header)
			row.File, row.Status = result.Path, result.Status
			rows, held = append(rows, row), append(held, row)
		}
	}
	var err error
	if c.Bool("json") {
		err = printJSON(c.App.Writer, rows)
	} else if len(held) > 0 {
		err = printDocuments(c, held)
	}
	for _, problem := range problems {
		fmt.Fprintln(os.Stderr, terminal.Line(problem))
	}
	if len(results) > 0 {
		fmt.Fprintln(os.Stderr, tally(counts))
	}
	if errors.Is(stopped, context.Canceled) {
		return errInterrupted
	}
	if counts[library.Added]+counts[library.Held] > 0 {
		updateIndex(c, w)
	}
	if err = errors.Join(stopped, err); err != nil {
		return err
	}
	if counts[library.Failed] > 0 || counts[library.Skipped] == len(results) {
		return cli.Exit("", exitFailed)
	}
	return nil
}

func tally(counts map[library.Status]int) string {
	parts := []string{fmt.Sprintf("%d added", counts[library.Added])}
	for _, outcome := range []struct {
		status library.Status
		words  string
	}{{library.Held, "already held"}, {library.Noted, "read for names and tickers"}, {library.Skipped, "skipped"}, {library.Failed, "failed"}} {
		if count := counts[outcome.status]; count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, outcome.words))
		}
	}
	return strings.Join(parts, ", ") + "."
}
