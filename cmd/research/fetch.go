package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/filings/edgar"
	"example.com/tickmark/filings/library"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/tools/fetch"
)

func init() {
	register(&cli.Command{
		Name:      "fetch",
		Usage:     "download companies' figures and filings from the SEC's EDGAR",
		ArgsUsage: "COMPANY…",
		Description: "A company is a ticker, name or CIK. By default this fetches its XBRL company facts and its " +
			"last two years of annual and quarterly reports. What is already held is not downloaded again.",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "form", Usage: "a `FORM` to fetch, with its amendments: 10-K, 8-K, 20-F, DEF 14A, 424B..."},
			&cli.StringSliceFlag{Name: "item", Usage: "only 8-Ks that report this `ITEM`; 2.02 is earnings"},
			&cli.StringSliceFlag{Name: "period", Usage: "only filings on this `PERIOD`, such as FY2019 or FY2024Q2"},
			&cli.StringFlag{Name: "since", Usage: "everything filed since this `DATE` or year"},
			&cli.UintFlag{Name: "limit", Usage: "only the latest `N` filings of each form", Base: 10, DefaultText: "no limit"},
			&cli.BoolFlag{Name: "facts", Usage: "only the company facts, which is enough for most figures"},
		},
		Action: inWorkspace(fetchCompanies),
	})
}

func fetchRequest(c *cli.Context) (fetch.Request, error) {
	request := fetch.Request{FactsOnly: c.Bool("facts"), Limit: int(min(c.Uint("limit"), 1<<30))}
	var errs [4]error
	request.Forms, errs[0] = fetch.ParseEach(c.StringSlice("form"), fetch.ParseForm)
	request.Items, errs[1] = fetch.ParseEach(c.StringSlice("item"), fetch.ParseItem)
	request.Periods, errs[2] = fetch.ParseEach(c.StringSlice("period"), query.ParsePeriod)
	request.Since, errs[3] = parsedFlag(c, "since", fetch.ParseSince)
	switch err := cmp.Or(errs[:]...); {
	case err != nil:
		return request, usageError("%v", err)
	case !c.Args().Present():
		return request, usageError("name the companies to fetch: research fetch TICKER...")
	case c.IsSet("limit") && request.Limit == 0:
		return request, usageError("--limit must be at least 1; for no filings use --facts")
	case request.FactsOnly && (len(request.Forms)+len(request.Items)+len(request.Periods)+request.Limit > 0 || request.Since != 0):
		return request, usageError("--facts fetches no filings, so it goes with none of the flags that choose them")
	}
	return request, nil
}

func fetchCompanies(c *cli.Context, w *workspace.Workspace) error {
	request, err := fetchRequest(c)
	if err != nil {
		return err
	}
	if w.Sample {
		return errors.New("the sample uses no network: leave out --sample to fetch from EDGAR")
	}
	if err := askUserAgent(c, w); err != nil {
		return err
	}
	fetcher, err := w.Fetcher(c.Context)
	if err != nil {
		return err
	}
	var results []library.Result
	for _, request.Company = range c.Args().Slice() {
		bar := terminal.NewProgress(os.Stderr, "Fetching "+request.Company)
		outcome, err := fetcher.Fetch(c.Context, request, bar.Set)
		bar.Clear()
		results = append(results, outcome.Results...)
		for _, missing := range outcome.Missing {
			fmt.Fprintln(os.Stderr, terminal.Line(outcome.Company.Name+": "+missing))
		}
		if edgar.Fatal(err) {
			return reportResults(c, w, results, err)
		}
		if err != nil {
			results = append(results, library.Failure(request.Company, err))
		}
	}
	return reportResults(c, w, results, nil)
}
