package fetch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/cloudwego/eino/components/tool"

	"example.com/tickmark/filings/edgar"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/runtime"
)

// ToolName is the name under which models call the tool.
const ToolName = "fetch_filings"

const description = `Fetch a company's data from the SEC's EDGAR into the library, when the library lacks it. ` +
	`With companies alone it fetches their XBRL company facts, which give get_figures the statement figures of every period since about 2009: that is usually enough. ` +
	`Add forms or periods only for text, segments or earlier years. Nothing already held is downloaded again.`

// Input is the arguments of the tool.
type Input struct {
	Companies []string `json:"companies" jsonschema_description:"Names, tickers or CIKs"`
	Forms     []string `json:"forms,omitempty" jsonschema_description:"10-K, 10-Q, 8-K, 20-F, 6-K, DEF 14A, S-1, 424B or any other. With no periods or since: the latest of each"`
	Items     []string `json:"items,omitempty" jsonschema_description:"Only 8-Ks with these items: 2.02 for earnings releases, 5.02 for changes of officers"`
	Periods   []string `json:"periods,omitempty" jsonschema_description:"FY2024, FY2024Q2, latest quarter, last 3 years. With no forms: the annual or quarterly report on each"`
	Since     string   `json:"since,omitempty" jsonschema_description:"Only filings made on or after this date, YYYY-MM-DD"`
	Limit     int      `json:"limit,omitempty" jsonschema_description:"The most filings of each form for each company, the latest first"`
}

// A Source opens the fetcher when a call first needs it.
type Source func(ctx context.Context) (*Fetcher, error)

// Tool returns fetch_filings with no gate. An agent should have [Middleware] instead.
func Tool(source Source) tool.InvokableTool {
	traits := runtime.Traits{Repeatable: true, Timeout: 30 * time.Minute}
	return runtime.NewTool(ToolName, description, traits, func(ctx context.Context, in Input) (string, error) {
		requests, err := in.requests()
		if err != nil {
			return "", err
		}
		fetcher, err := source(ctx)
		if err != nil {
			return "", err
		}
		var lines []string
		var fatal error
		for _, request := range requests {
			outcome, err := Outcome{}, fatal
			if fatal == nil {
				outcome, err = fetcher.Fetch(ctx, request, nil)
			}
			if edgar.Fatal(err) {
				fatal = err
			}
			lines = append(lines, cite(ctx, request, outcome, err)...)
		}
		return strings.Join(lines, "\n"), ctx.Err()
	})
}

// requests gives each a Limit, so that what a call may download is known before it runs.
func (in Input) requests() ([]Request, error) {
	if len(in.Companies) == 0 {
		return nil, errors.New("companies is empty: give at least one name, ticker or CIK")
	}
	if in.Limit < 0 {
		return nil, errors.New("limit is negative")
	}
	var request Request
	var errs [4]error
	request.Forms, errs[0] = ParseEach(in.Forms, ParseForm)
	request.Items, errs[1] = ParseEach(in.Items, ParseItem)
	request.Periods, errs[2] = ParseEach(in.Periods, query.ParsePeriod)
	if in.Since != "" {
		request.Since, errs[3] = ParseSince(in.Since)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	for i, period := range request.Periods {
		request.Periods[i] = fiscal.Align(period, len(in.Companies))
	}
	request.FactsOnly = len(request.Forms)+len(request.Items)+len(request.Periods)+in.Limit == 0 && request.Since == 0
	request.Limit = cmp.Or(min(in.Limit, 1_000_000), request.usualLimit())
	requests := make([]Request, len(in.Companies))
	for i, company := range in.Companies {
		requests[i], requests[i].Company = request, company
	}
	return requests, nil
}

// usualLimit is as many filings of one form as the request is likely to mean.
func (r Request) usualLimit() (limit int) {
	const openEnded = 20
	reports := !slices.ContainsFunc(r.forms(), func(form string) bool { return form != anyReport && !fiscal.Periodic(form) })
	annual := !slices.ContainsFunc(r.forms(), func(form string) bool { return !fiscal.Annual(form) })
	for _, period := range r.Periods {
		each := 4
		switch {
		case period.Since:
			each = openEnded
		case !reports:
			each = 12
		case annual || period.Span == query.Quarter || len(r.Forms) == 0 && period.Span == query.Year && period.Basis == query.Fiscal:
			each = 1
		}
		limit += each * len(period.Expand())
	}
	if limit == 0 && r.Since != 0 {
		return openEnded
	}
	return max(limit, 1)
}
