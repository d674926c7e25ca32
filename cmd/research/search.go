package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/tools/hybridsearch"
)

func init() {
	register(&cli.Command{
		Name:        "search",
		Usage:       "find the pages of the library that answer a question",
		ArgsUsage:   "QUERY",
		Description: "Companies, periods and forms named in the query narrow the search; the flags replace them.",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "k", Usage: "show `N` hits", DefaultText: "5"},
			&cli.StringSliceFlag{Name: "company", Aliases: []string{"c"}, Usage: "a `NAME`, ticker or CIK"},
			&cli.StringSliceFlag{Name: "period", Aliases: []string{"p"}, Usage: "a `PERIOD`: FY2024, FY2024Q2, \"last 3 years\""},
			&cli.StringSliceFlag{Name: "form", Usage: "a `FORM`: 10-K, 10-Q, 8-K, release, transcript, slides, notes"},
			&cli.StringFlag{Name: "item", Usage: "look only in an `ITEM`: 1A, 7, \"risk factors\", MD&A"},
			&cli.BoolFlag{Name: "full", Usage: "show each hit's whole text"},
			&cli.BoolFlag{Name: "rerank", Usage: "have a cross-encoder reorder the best passages"},
			&cli.BoolFlag{Name: "lexical", Usage: "rank by words alone"},
		},
		Action: inIndex(search),
	})
}

// inIndex makes an action that runs with the search index open, and whose bad requests are usage errors.
func inIndex(action func(*cli.Context, *workspace.Workspace, *hybridsearch.Index) error) cli.ActionFunc {
	return inWorkspace(func(c *cli.Context, w *workspace.Workspace) error {
		index, err := w.Index(c.Context)
		if err == nil {
			err = action(c, w, index)
		}
		if errors.Is(err, hybridsearch.ErrRequest) {
			return usageError("%v", err)
		}
		return err
	})
}

type hitRow struct {
	hybridsearch.Record
	Excerpt string  `json:"excerpt"`
	Score   float64 `json:"score"`
}

func search(c *cli.Context, w *workspace.Workspace, index *hybridsearch.Index) error {
	if c.IsSet("k") && c.Int("k") < 1 {
		return usageError("-k must be at least 1")
	}
	request := hybridsearch.Request{
		Query: strings.Join(c.Args().Slice(), " "), K: c.Int("k"), Rerank: c.Bool("rerank") || w.Reranks() && !c.IsSet("rerank"),
		Companies: c.StringSlice("company"), Periods: c.StringSlice("period"), Forms: c.StringSlice("form"), Item: c.String("item"),
	}
	if c.Bool("lexical") {
		request.Without = hybridsearch.Dense
	}
	result, err := index.Search(c.Context, request)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		rows := make([]hitRow, len(result.Hits))
		for i, hit := range result.Hits {
			rows[i] = hitRow{hit.Record(), hit.Excerpt, math.Round(hit.Score*1000) / 1000}
		}
		err = printJSON(c.App.Writer, rows)
	} else {
		for i, hit := range result.Hits {
			printHit(c.App.Writer, i+1, hit, c.Bool("full"))
		}
	}
	for _, gap := range result.Gaps {
		fmt.Fprintln(os.Stderr, painter(os.Stderr).Yellow(terminal.Line(gap.Reason)))
	}
	if len(result.Hits)+len(result.Gaps) == 0 {
		fmt.Fprintln(os.Stderr, "No passage matches.")
	}
	if result.Lexical != "" {
		advise(w, "Lexical search only: "+result.Lexical)
	}
	if result.Unreranked != "" {
		fmt.Fprintln(os.Stderr, terminal.Line("Not reranked: "+result.Unreranked+"; see `research index --rerank`."))
	}
	return err
}

func printHit(out io.Writer, number int, hit hybridsearch.Hit, full bool) {
	paint := painter(os.Stdout)
	text := hit.Excerpt
	if full {
		text = hit.Text
	}
	fmt.Fprintf(out, "%d. %s  %s\n", number, paint.Bold(terminal.Line(hit.Title())), paint.Cyan(terminal.Line(hit.Document.File+", "+hit.Place())))
	context := strings.Trim(terminal.Fit(hybridsearch.ItemTitle(hit.Item), 45)+" › "+terminal.Fit(hit.Heading, 60), " ›")
	for _, line := range []string{context, hit.Document.URL} {
		if line != "" {
			fmt.Fprintln(out, "  ", paint.Dim(terminal.Line(line)))
		}
	}
	printIndented(out, hit.Highlight(terminal.Text(text), paint.Yellow))
	fmt.Fprintln(out)
}
