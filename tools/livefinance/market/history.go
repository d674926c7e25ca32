package market

import (
	"fmt"
	"slices"
	"sort"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

// longestClosure is how many days a market may be shut, so how far a close may lie from the day it stands for.
const longestClosure = 7

// History is a security's daily closes, oldest first. Prices and dividends are
// all on today's share basis, whatever splits came since.
type History struct {
	Listing
	Origin
	Currency  string     `json:"currency"`
	Kind      string     `json:"kind,omitempty"`
	Bars      []Bar      `json:"bars"`
	Dividends []Dividend `json:"dividends,omitempty"`
	Splits    []Split    `json:"splits,omitempty"`
	// FirstTrade and LastTrade bound the security's life, which the bars may cover only in part.
	FirstTrade filings.Date `json:"first_trade,omitempty"`
	LastTrade  filings.Date `json:"last_trade,omitempty"`
}

// A Bar is one day's close. The latest may be a session still under way.
type Bar struct {
	Date  filings.Date    `json:"date"`
	Close decimal.Decimal `json:"close"`
	// Adjusted allows for later dividends, as if they were reinvested.
	Adjusted decimal.NullDecimal `json:"adjusted,omitzero"`
}

// A Dividend is a payment for each share, dated by the day the shares went ex-dividend.
type Dividend struct {
	Date   filings.Date    `json:"date"`
	Amount decimal.Decimal `json:"amount"`
}

// A Split turned Old shares into New ones before trading opened on Date.
type Split struct {
	Date filings.Date    `json:"date"`
	New  decimal.Decimal `json:"new"`
	Old  decimal.Decimal `json:"old"`
}

func (s Split) String() string { return fmt.Sprintf("%s-for-%s split of %s", s.New, s.Old, s.Date) }

// Unit returns what the closes are measured in.
func (h History) Unit() string { return priceUnit(h.Kind, h.Currency) }

// CloseOn returns the close of a day, or the last before it if the market was shut.
func (h History) CloseOn(day filings.Date) (Bar, bool) {
	at := h.lastBy(day)
	if at < 0 || day-h.Bars[at].Date > longestClosure {
		return Bar{}, false
	}
	return h.Bars[at], true
}

// lastBy returns the index of the last bar on or before a day, or -1.
func (h History) lastBy(day filings.Date) int {
	return sort.Search(len(h.Bars), func(i int) bool { return h.Bars[i].Date > day }) - 1
}

// SplitsBetween returns the splits after one day, up to and including another,
// and whether the history covers all of that time.
func (h History) SplitsBetween(after, through filings.Date) (splits []Split, complete bool) {
	splits = slices.DeleteFunc(slices.Clone(h.Splits), func(s Split) bool { return s.Date <= after || s.Date > through })
	complete = len(h.Bars) > 0 && h.Bars[0].Date <= max(after, h.FirstTrade)+longestClosure &&
		h.Bars[len(h.Bars)-1].Date >= through-longestClosure
	return splits, complete
}

// sinceLastSplit returns the days that the bars cover from their latest split on.
func (h History) sinceLastSplit() (span filings.Period) {
	if len(h.Bars) > 0 {
		span = filings.Period{Start: h.Bars[0].Date, End: h.Bars[len(h.Bars)-1].Date}
	}
	for _, split := range h.Splits {
		span.Start = max(span.Start, split.Date)
	}
	return span
}
