package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/library"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/workspace"
)

func correctFilings(c *cli.Context, w *workspace.Workspace) error {
	fix, err := correctionFlags(c)
	if err != nil {
		return err
	}
	documents, err := w.Library(c.Context)
	if err != nil {
		return err
	}
	headers, err := namedDocuments(c, documents)
	if err != nil {
		return err
	}
	for i, header := range headers {
		if headers[i], err = documents.Correct(c.Context, header.ID, fix); err != nil {
			return err
		}
	}
	return printHeaders(c, headers)
}

func correctionFlags(c *cli.Context) (library.Correction, error) {
	fix := library.Correction{
		Company: strings.TrimSpace(c.String("company")), Ticker: strings.TrimSpace(c.String("ticker")), CIK: int64(c.Uint("cik")),
		Kind: filings.Kind(strings.ToLower(c.String("kind"))), FiscalYear: int(c.Uint("fiscal-year")),
	}
	var errs [4]error
	fix.Form, errs[0] = parsedFlag(c, "form", query.ParseForm)
	fix.PeriodEnd, errs[1] = parsedFlag(c, "period-end", query.ParseDate)
	fix.YearEnd, errs[2] = parsedFlag(c, "year-end", query.ParseDate)
	fix.Filed, errs[3] = parsedFlag(c, "filed", query.ParseDate)
	if err := cmp.Or(errs[:]...); err != nil {
		return fix, err
	}
	if !c.Args().Present() || fix == (library.Correction{}) {
		return fix, usageError("name a document and what to correct, as in: research filings set report.pdf --form 10-K")
	}
	if err := fix.Check(); err != nil {
		return fix, usageError("%v", err)
	}
	return fix, nil
}
