package figures

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/fiscal"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A Request asks for figures in people's own words.
type Request struct {
	// Each entry of Companies, Metrics and Periods may also be a list with commas.
	Companies, Metrics []string
	// Unsorted are more of any of the three, told apart by what they say.
	Unsorted []string
	// Periods defaults to each company's latest fiscal year.
	Periods []string
	// AsOf, if set, is the date after which nothing filed is used.
	AsOf string
}

// MaxCells is the most figures that one request may ask for.
const MaxCells = 5000

// ErrRequest marks a request that cannot be understood.
var ErrRequest = errors.New("bad request")

type requestError struct{ error }

func (requestError) Is(target error) bool { return target == ErrRequest }

func (e requestError) Unwrap() error { return e.error }

// An inquiry is a request's companies and periods, understood.
type inquiry struct {
	Request
	books   []*Book
	periods []query.Period
	asOf    filings.Date
}

func (e *Engine) understand(ctx context.Context, r Request, defaultMetrics ...string) (*inquiry, error) {
	parser, err := e.parser(ctx)
	if err != nil {
		return nil, err
	}
	q := &inquiry{Request: r}
	if err := q.sort(parser); err != nil {
		return nil, requestError{err}
	}
	if len(q.Metrics) == 0 {
		q.Metrics = defaultMetrics
	}
	if err := q.readPeriods(); err != nil {
		return nil, requestError{err}
	}
	for _, name := range q.Companies {
		company, err := parser.Company(name)
		if errors.Is(err, query.ErrUnknownCompany) {
			company = filings.Company{Name: name}
		} else if err != nil {
			return nil, requestError{err}
		}
		book, err := e.Book(ctx, company, q.asOf)
		if err != nil {
			return nil, err
		}
		q.books = append(q.books, book)
	}
	return q, nil
}

// sort leaves one company, metric or period in each entry of their lists.
func (q *inquiry) sort(parser *query.Parser) error {
	isCompany := func(text string) bool { _, err := parser.Company(text); return err == nil }
	isMetric := func(text string) bool { _, ok := known(text); return ok }
	isPeriod := func(text string) bool { _, err := query.ParsePeriod(text); return err == nil }
	q.Companies, q.Metrics, q.Periods = unlisted(q.Companies, isCompany), unlisted(q.Metrics, isMetric), unlisted(q.Periods, isPeriod)
	for _, text := range q.Unsorted {
		switch {
		case isPeriod(text):
			q.Periods = append(q.Periods, text)
		case isMetric(text) && (!isCompany(text) || text == strings.ToUpper(text) || text == strings.ToLower(text)):
			q.Metrics = append(q.Metrics, text)
		case isCompany(text) || text == strings.ToUpper(text):
			q.Companies = append(q.Companies, text)
		default:
			return fmt.Errorf("%q is no known company, metric or period; say which it is, and quote a name that has spaces", text)
		}
	}
	var distinct []string
	if q.Companies = lists.AppendNew(distinct, q.Companies...); len(q.Companies) == 0 || slices.Contains(q.Companies, "") {
		return errors.New("name a company by its name, ticker or CIK")
	}
	return nil
}

// unlisted splits the entries that are not understood whole, and begin with something that is, at their commas.
func unlisted(entries []string, understood func(string) bool) []string {
	var items []string
	for _, entry := range entries {
		parts := strings.Split(entry, ",")
		if len(parts) == 1 || understood(entry) || !understood(parts[0]) {
			parts = []string{entry}
		}
		for _, part := range parts {
			items = append(items, strings.TrimSpace(part))
		}
	}
	return items
}

func (q *inquiry) readPeriods() error {
	if len(q.Periods) == 0 {
		q.Periods = []string{"latest fiscal year"}
	}
	dates, singles := []string{q.AsOf}, 0
	for _, text := range q.Periods {
		text, date, _ := strings.Cut(text, " as of ")
		period, err := query.ParsePeriod(text)
		if err != nil {
			return err
		}
		q.periods, singles, dates = append(q.periods, fiscal.Align(period, len(q.Companies))), singles+len(period.Expand()), append(dates, date)
	}
	if cells := len(q.Companies) * max(len(q.Metrics), 1) * singles; cells > MaxCells {
		return fmt.Errorf("that is %d figures, and the most in one request is %d", cells, MaxCells)
	}
	for _, text := range slices.DeleteFunc(dates, func(text string) bool { return text == "" }) {
		date, err := query.ParseDate(text)
		if err != nil {
			return err
		}
		if q.asOf != 0 && q.asOf != date {
			return fmt.Errorf("one request cannot be as of both %s and %s", q.asOf, date)
		}
		q.asOf = date
	}
	return nil
}

// singles returns one company's single periods, and the words that asked for each.
func (q *inquiry) singles(b *Book) (periods []query.Period, asked []string) {
	for i, period := range q.periods {
		for _, single := range b.Calendar.Expand(period) {
			periods, asked = append(periods, single), append(asked, q.Periods[i])
		}
	}
	return periods, asked
}
