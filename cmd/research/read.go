package main

import (
	"fmt"
	"os"
	"strconv"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/tools/hybridsearch"
)

func init() {
	register(&cli.Command{
		Name:      "read",
		Usage:     "show a filing's outline, or read its pages or an Item",
		UsageText: "research read FILE [--pages RANGE] [--item ITEM]\nresearch read --company C [--period P] [--form F] [--pages RANGE] [--item ITEM]",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "company", Aliases: []string{"c"}, Usage: "a `NAME`, ticker or CIK"},
			&cli.StringFlag{Name: "period", Aliases: []string{"p"}, Usage: "a `PERIOD` (default: the latest annual report)"},
			&cli.StringFlag{Name: "form", Usage: "a `FORM`: 10-K, 10-Q, 8-K, release, transcript, slides"},
			&cli.StringFlag{Name: "pages", Usage: "a `RANGE`: 12, 12-14 or 12-"},
			&cli.StringFlag{Name: "item", Usage: "an `ITEM`: 1A, 7, \"risk factors\", MD&A"},
		},
		Action: inIndex(readFiling),
	})
}

func readFiling(c *cli.Context, _ *workspace.Workspace, index *hybridsearch.Index) error {
	if c.NArg() > 1 || c.NArg() == 1 && c.String("company")+c.String("period")+c.String("form") != "" {
		return usageError("name either one file of the library or a company; see research read --help")
	}
	filing, err := index.Filing(c.Context, hybridsearch.Locator{
		Document: c.Args().First(), Company: c.String("company"), Period: c.String("period"), Form: c.String("form"),
	})
	if err != nil {
		return err
	}
	paint, out := painter(os.Stdout), c.App.Writer
	title := paint.Bold(terminal.Line(filing.Title())) + "  " + paint.Cyan(terminal.Line(filing.Document.File))
	if !c.IsSet("pages") && !c.IsSet("item") {
		if c.Bool("json") {
			return printJSON(out, filing.Outline())
		}
		var rows [][]string
		for _, landmark := range filing.Outline() {
			rows = append(rows, []string{strconv.Itoa(landmark.First), strconv.Itoa(landmark.Last), landmark.Item, terminal.Fit(landmark.Title, 80)})
		}
		fmt.Fprintf(out, "%s, %s\n", title, english.Count(filing.PageCount(), "page"))
		return terminal.Table(out, []string{"FROM", "TO", "ITEM", "TITLE"}, rows, 0, 1)
	}
	pieces, err := filing.Read(c.String("pages"), c.String("item"))
	if err != nil {
		return err
	}
	if c.Bool("json") {
		rows := make([]hybridsearch.Record, len(pieces))
		for i, piece := range pieces {
			rows[i] = piece.Record()
		}
		return printJSON(out, rows)
	}
	fmt.Fprintln(out, title)
	for _, piece := range pieces {
		fmt.Fprintf(out, "\n%s\n%s\n", paint.Dim("── "+terminal.Line(piece.Place())), terminal.Text(piece.Text))
	}
	return nil
}
