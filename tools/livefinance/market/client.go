package market

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings"
)

// A Client asks its sources in order until one answers, and reuses replies
// briefly. With no sources it is offline. It is safe for concurrent use.
type Client struct {
	sources []Source
	dir     folder

	quotes    cache[Quote]
	histories cache[History]
	sheets    cache[Sheet]
	news      cache[[]Story]
	searches  cache[[]Listing]
}

// NewClient returns a client that keeps each symbol's last price in dir, or nowhere if dir is "".
func NewClient(dir string, sources ...Source) *Client {
	return &Client{sources: sources, dir: folder(dir)}
}

// failures are the reasons why each source gave nothing.
type failures []error

func (f failures) Unwrap() []error { return f }

func (f failures) Error() string {
	reasons := make([]string, len(f))
	for i, err := range f {
		reasons[i] = err.Error()
	}
	return strings.Join(reasons, "; ")
}

func (c *Client) explain(failed failures) error {
	failed = slices.DeleteFunc(failed, func(err error) bool { return errors.Is(err, errors.ErrUnsupported) })
	switch {
	case len(c.sources) == 0:
		return errors.New("no market service is called while offline")
	case len(failed) == 0:
		return errors.New("no source offers it")
	}
	return failed
}

func fromFirst[T any](c *Client, ask func(Source) (T, error)) (answer T, err error) {
	var failed failures
	for _, source := range c.sources {
		if answer, err = ask(source); err == nil {
			return answer, nil
		}
		if failed = append(failed, err); errors.Is(err, ErrUnknownSymbol) {
			break
		}
	}
	return answer, c.explain(failed)
}

// History returns daily closes up to now, reaching back at least to the close
// in force on from, if the source has it. No date asks for all there are.
func (c *Client) History(ctx context.Context, symbol string, from filings.Date) (History, error) {
	if from != 0 {
		// Starting on a round date lets windows of about the same length share a reply.
		year, month, _ := (from - longestClosure).Time().Date()
		from = filings.NewDate(year, month, 1)
	}
	return c.histories.get(ctx, symbol+" "+from.String(), historyLife, func() (History, error) {
		history, err := fromFirst(c, func(s Source) (History, error) { return s.History(ctx, symbol, from) })
		if span := history.sinceLastSplit(); err == nil && span.End != 0 && !c.Unsplit(symbol, span.Start, span.End) {
			keep(c.dir, splitFree, symbol, span)
		}
		return history, err
	})
}

// Unsplit reports whether an earlier history has shown that there was no split
// after one day, up to another. It asks no service, so a portfolio's are checked once a day.
func (c *Client) Unsplit(symbol string, after, through filings.Date) bool {
	span, ok := kept[filings.Period](c.dir, splitFree, symbol)
	return ok && span.Start <= after && through <= span.End
}

// Sheet returns the figures on one topic.
func (c *Client) Sheet(ctx context.Context, symbol string, topic Topic) (Sheet, error) {
	return c.sheets.get(ctx, symbol+" "+string(topic), quoteLife, func() (Sheet, error) {
		return fromFirst(c, func(s Source) (Sheet, error) { return s.Sheet(ctx, symbol, topic) })
	})
}

// News returns the stories that are about a company, the latest first.
func (c *Client) News(ctx context.Context, company Listing) ([]Story, error) {
	stories, err := c.news.get(ctx, company.Symbol, searchLife, func() ([]Story, error) {
		return fromFirst(c, func(s Source) ([]Story, error) { return s.News(ctx, company.Symbol) })
	})
	return storiesAbout(company, stories), err
}

// Find returns the listing whose name is the given one, legal suffixes and letter case aside.
func (c *Client) Find(ctx context.Context, name string) (Listing, error) {
	found, err := c.searches.get(ctx, name, searchLife, func() ([]Listing, error) {
		return fromFirst(c, func(s Source) ([]Listing, error) { return s.Search(ctx, name) })
	})
	if err != nil {
		return Listing{}, fmt.Errorf("%q cannot be looked up (%w); give its ticker", name, err)
	}
	return bestMatch(name, found)
}
