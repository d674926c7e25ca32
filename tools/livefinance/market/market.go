// Package market reads prices, history, estimates and news from Yahoo Finance,
// Finnhub or a stored snapshot. Every amount is in major units of a named
// currency, and every percentage is out of 100.
package market

import (
	"context"
	"errors"
	"fmt"

	"example.com/tickmark/filings"
)

// ErrUnknownSymbol reports that a service answered, and lists no such symbol.
var ErrUnknownSymbol = errors.New("unknown or delisted")

func unknownSymbol(symbol, source string) error {
	return fmt.Errorf("%s is %w: %s has no price for it", symbol, ErrUnknownSymbol, source)
}

// A Source is a service or store of market data. It takes symbols as [Symbol]
// spells them, and returns [errors.ErrUnsupported] for what it never offers.
type Source interface {
	// Quotes returns one result for each symbol, in order.
	Quotes(ctx context.Context, symbols []string) []Result
	// History returns daily closes from a date, or from the first trade for no date, to now.
	History(ctx context.Context, symbol string, from filings.Date) (History, error)
	Sheet(ctx context.Context, symbol string, topic Topic) (Sheet, error)
	// News may include stories about other companies.
	News(ctx context.Context, symbol string) ([]Story, error)
	// Search returns the shares and funds that a name may mean, the likeliest first.
	Search(ctx context.Context, name string) ([]Listing, error)
}

// A Listing is a security's symbol and name.
type Listing struct {
	Symbol string `json:"symbol"`
	Name   string `json:"name,omitempty"`
}

// An Origin says where data came from.
type Origin struct {
	Source string `json:"source"`
	URL    string `json:"url,omitempty"`
	// Notes are caveats that belong beside every value.
	Notes []string `json:"notes,omitempty"`
}
