package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/edgar"
	"example.com/tickmark/filings/library"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/workspace"
)

func init() {
	filters := func() []cli.Flag {
		return []cli.Flag{
			&cli.StringFlag{Name: "company", Usage: "only this `COMPANY`: a name, ticker or CIK"},
			&cli.StringFlag{Name: "form", Usage: "only this `FORM` and its amendments"},
		}
	}
	register(&cli.Command{
		Name:   "filings",
		Usage:  "list, remove or correct the documents in the library",
		Flags:  filters(),
		Action: inWorkspace(listFilings),
		Subcommands: []*cli.Command{
			{Name: "list", Aliases: []string{"ls"}, Usage: "list the documents (the default)", Flags: filters(), Action: inWorkspace(listFilings)},
			{
				Name: "rm", Aliases: []string{"remove"}, Usage: "remove documents, by id or file name, or all of one company's",
				ArgsUsage: "DOCUMENT…", Flags: filters(), Action: inWorkspace(removeFilings),
			},
			{
				Name: "set", Aliases: []string{"correct"}, Usage: "correct what documents were read to be",
				ArgsUsage: "DOCUMENT…", Action: inWorkspace(correctFilings),
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "company", Usage: "a known `COMPANY`, or the name of a new one"},
					&cli.StringFlag{Name: "ticker", Usage: "the company's `SYMBOL`"},
					&cli.UintFlag{Name: "cik", Usage: "the company's `NUMBER` at the SEC", Base: 10, DefaultText: "unchanged"},
					&cli.StringFlag{Name: "kind", Usage: "the `KIND` of document: filing, release, slides, transcript or notes"},
					&cli.StringFlag{Name: "form", Usage: "the `FORM`, such as 10-K"},
					&cli.StringFlag{Name: "period-end", Usage: "the last `DATE` of the period reported on"},
					&cli.StringFlag{Name: "year-end", Usage: "the last `DATE` of any of the company's fiscal years"},
					&cli.UintFlag{Name: "fiscal-year", Usage: "the company's name for the period's `YEAR`", Base: 10, DefaultText: "unchanged"},
					&cli.StringFlag{Name: "filed", Usage: "the `DATE` of filing"},
				},
			},
		},
	})
}

func listFilings(c *cli.Context, w *workspace.Workspace) error {
	if c.Args().Present() {
		return usageError("%q is not one of list, rm and set; to list one company's documents use --company", c.Args().First())
	}
	documents, err := w.Library(c.Context)
	if err != nil {
		return err
	}
	headers, err := filteredDocuments(c, documents)
	if err != nil {
		return err
	}
	if len(headers) == 0 && !c.Bool("json") {
		fmt.Fprintln(os.Stderr, "No documents. Add some with research fetch TICKER or research ingest PATH.")
		return nil
	}
	slices.SortStableFunc(headers, func(a, b filings.Header) int {
		return cmp.Compare(strings.ToLower(a.Company.Name), strings.ToLower(b.Company.Name))
	})
	return printHeaders(c, headers)
}

func filteredDocuments(c *cli.Context, documents *library.Library) ([]filings.Header, error) {
	form, err := parsedFlag(c, "form", query.ParseForm)
	if err != nil {
		return nil, err
	}
	var company filings.Company
	if c.IsSet("company") {
		held, err := documents.Companies(c.Context)
		if err != nil {
			return nil, err
		}
		if company, err = query.NewParser(held, nil).Company(c.String("company")); err != nil {
			return nil, err
		}
	}
	headers, err := documents.Documents(c.Context, company.ID)
	return slices.DeleteFunc(headers, func(h filings.Header) bool { return form != "" && !edgar.IsForm(h.Form, form) }), err
}

func namedDocuments(c *cli.Context, documents *library.Library) (headers []filings.Header, err error) {
	for _, name := range c.Args().Slice() {
		header, err := documents.Find(c.Context, name)
		if err != nil {
			return nil, err
		}
		headers = append(headers, header)
	}
	return headers, nil
}

func removeFilings(c *cli.Context, w *workspace.Workspace) error {
	choose := namedDocuments
	if !c.Args().Present() {
		choose = filteredDocuments
	}
	if c.Args().Present() == c.IsSet("company") || c.Args().Present() && c.IsSet("form") {
		return usageError("either name documents by id or file name, or give --company")
	}
	documents, err := w.Library(c.Context)
	if err != nil {
		return err
	}
	headers, err := choose(c, documents)
	if err != nil {
		return err
	}
	ids := make([]string, len(headers))
	for i, header := range headers {
		ids[i] = header.ID
	}
	if err := documents.Remove(c.Context, ids...); err != nil {
		return err
	}
	err = printHeaders(c, headers)
	fmt.Fprintf(os.Stderr, "%d removed.\n", len(headers))
	updateIndex(c, w)
	return err
}
