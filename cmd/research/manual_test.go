package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/filings/edgar/edgartest"
	mock "example.com/tickmark/provider/providertest"
	"example.com/tickmark/runtime"
)

// TestTheManualsCommands types the commands of each page, and the examples in the help, in order.
func TestTheManualsCommands(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md") // the pattern is valid
	for _, page := range append(pages, "../../README.md", "examples.txt") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		var typed [][]string
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(line, " # ")
			if args := splitWords(strings.TrimSpace(line)); args[0] == "research" && args[1] != ":=" {
				typed = append(typed, args[1:])
				parses(t, args[1:])
			}
		}
		if typed == nil {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			s := readersShell(t)
			for _, args := range typed {
				s.typeIn(args)
			}
		})
	}
}

func parses(t *testing.T, args []string) {
	app := newApp()
	app.Commands = withoutActions(commands)
	if err := dispatch(t.Context(), app, args); err != nil && args[0] != "--version" {
		t.Errorf("%q: %v", args, err)
	}
}

// withoutActions copies commands so that they only parse their flags.
func withoutActions(commands []*cli.Command) (copies []*cli.Command) {
	for _, command := range commands {
		inert := *command
		inert.Action, inert.Subcommands = func(*cli.Context) error { return nil }, withoutActions(command.Subcommands)
		copies = append(copies, &inert)
	}
	return copies
}

// readersShell has what the manual takes a reader to have: some filings and files, and every service, on loopback.
func readersShell(t *testing.T) *shell {
	s, market := onMarket(t)
	market.Reply("/bigquery/", 200, `{"jobComplete":true,"schema":{"fields":[{"name":"symbol"},{"name":"quantity"}]},"rows":[{"f":[{"v":"MSFT"},{"v":"10"}]}]}`)
	s.settings["RESEARCH_BIGQUERY_URL"], s.settings["RESEARCH_BIGQUERY_TOKEN"] = market.URL, mock.Key
	for _, kind := range mock.Kinds {
		maps.Copy(s.settings, mock.New(t, kind, mock.InOrder(mock.Reply{Text: "Hello."})).Settings())
	}
	var filers []edgartest.Filer
	for cik, name := range map[int64]string{320193: "AAPL Apple Inc.", 1045810: "NVDA NVIDIA Corp", 1318605: "TSLA Tesla, Inc.", 1835632: "MRVL Marvell Technology", 2488: "AMD Advanced Micro Devices"} {
		filers = append(filers, acmeAs(cik, name))
	}
	maps.Copy(s.settings, edgartest.New(t, filers...).Settings())

	s.dir = t.TempDir()
	for name, text := range map[string]string{
		"notes.md":                    "# Notes\nServices look strong.\n",
		"positions.csv":               "Symbol,Quantity,Cost per share\nTSLA,30,230.00\n",
		"reports/apple 10-k 2023.pdf": submission("Apple Inc.", 320193, "10-K", "20230630"),
		"reports/apple 10-k 2024.pdf": submission("Apple Inc.", 320193, "10-K", "20240630"),
		"reports/apple-10-k.pdf":      submission("Apple Inc.", 320193, "10-K", "20220630"),
		"filings/first.txt":           submission("Microsoft Corp", 789019, "10-Q", "20230930"),
		"filings/second.txt":          submission("Microsoft Corp", 789019, "10-Q", "20231231"),
	} {
		path := filepath.Join(s.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	s.run(0, "ingest", "reports", "filings")
	return s
}

// acmeAs gives the made-up filer another's number, ticker and name, and reports with Items, one from the year 2000.
func acmeAs(cik int64, listing string) edgartest.Filer {
	filer := edgartest.Acme()
	ticker, name, _ := strings.Cut(listing, " ")
	filer.CIK, filer.Name, filer.Tickers, filer.FormerNames = cik, name, []string{ticker}, nil
	filer.Facts = strings.NewReplacer(":42,", fmt.Sprint(":", cik, ","), "Acme Anvil Corp", name).Replace(filer.Facts)
	filer.Filings = append(filer.Filings, edgartest.Filing{Accession: "0000000099-00-000001", Form: "10-Q", Filed: "2000-02-01", Reported: "1999-12-31"})
	for i, filing := range filer.Filings {
		if strings.HasPrefix(filing.Form, "10-") {
			filer.Filings[i].Files = []edgartest.File{{Body: submission(name, cik, filing.Form, strings.ReplaceAll(filing.Reported, "-", ""))}}
		}
	}
	return filer
}

// submission is a report of thirty pages, with the Items that the manual reads. A file's name does not decide its format.
func submission(company string, cik int64, form, period string) string {
	text := fmt.Sprintf("<SEC-HEADER>\nCONFORMED SUBMISSION TYPE: %s\nCONFORMED PERIOD OF REPORT: %s\nCOMPANY CONFORMED NAME: %s\nCENTRAL INDEX KEY: %d\n</SEC-HEADER>\n<DOCUMENT>\n<TYPE>%[1]s\n<TEXT>\n", form, period, company, cik)
	items := []string{"Item 1. Business", "Item 1A. Risk Factors", "Item 7. Management's Discussion and Analysis"}
	if form == "10-Q" {
		items = []string{"PART I\n\nItem 1. Financial Statements", "Item 2. Management's Discussion and Analysis"}
	}
	for _, item := range items {
		text += item + "\n\n" + strings.Repeat("Sales in China fell as the supply chain slowed in the period to "+period+".\n<PAGE>\n", 10)
	}
	return text + "</TEXT>\n</DOCUMENT>\n"
}

// typeIn runs a command, unless it is one that waits for a person or for requests.
func (s *shell) typeIn(args []string) {
	sample := slices.Contains(args, "--sample")
	code, last := 0, args[len(args)-1]
	switch {
	case args[0] == "serve", args[0] == "worker", last == "init":
		return
	case args[0] == "approve" || args[0] == "reject":
		// The last argument stands for the id of the request that waits.
		list := []string{"approvals", "--sample"}
		if !sample {
			s.run(exitAwaiting, "ask", "--gate", "live_finance_researcher", "Apple's share price")
			list = list[:1]
		}
		args[len(args)-1] = listed[runtime.Approval](s, list...)[0].ID
	case slices.Contains(args, "--gate"), strings.Contains(last, "save it"):
		code = exitAwaiting
	case args[0] == "ask" && slices.Contains(args, "--max-steps"):
		code = exitIncomplete
	}
	out, _ := s.run(code, args...)
	for _, failure := range []string{"not available", "[unverified]", "can't match"} {
		if sample && strings.Contains(out, failure) && !strings.Contains(strings.ToLower(last), "should i") {
			s.Errorf("%q says %q:\n%s", args, failure, out)
		}
	}
}
