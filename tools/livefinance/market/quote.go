package market

import (
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/amount"
)

// A Result is one symbol's quote, or why there is none.
type Result struct {
	Quote
	Err error
}

// A Quote is the latest price of the regular session.
type Quote struct {
	Listing
	Origin
	Currency string          `json:"currency"`
	Price    decimal.Decimal `json:"price"`
	// Time is in the exchange's zone.
	Time          time.Time           `json:"time"`
	PreviousClose decimal.NullDecimal `json:"previous_close,omitzero"`
	MarketCap     decimal.NullDecimal `json:"market_cap,omitzero"`
	High52        decimal.NullDecimal `json:"high_52w,omitzero"`
	Low52         decimal.NullDecimal `json:"low_52w,omitzero"`
	// Scale is the power of ten that turned the price as quoted into Price: -2 for pence.
	Scale int32 `json:"scale,omitempty"`
	// Kind is "EQUITY", "ETF", "INDEX", "CURRENCY" and so on, where the source says.
	Kind string `json:"kind,omitempty"`
	// Stored marks a price from an earlier call, given because no source answers now.
	Stored bool `json:"-"`
}

// Date returns the trading day of the price.
func (q Quote) Date() filings.Date { return filings.DateOf(q.Time) }

// When returns the time of the price, with the exchange's zone.
func (q Quote) When() string {
	if q.Time.Equal(q.Date().Time()) { // only the day is known
		return q.Date().String()
	}
	if zone, _ := q.Time.Zone(); zone == "" {
		return q.Time.Format("2006-01-02 15:04 UTC-07:00")
	}
	return q.Time.Format("2006-01-02 15:04 MST")
}

// PriceText writes one of the security's prices. Those under 10 keep up to four
// places, as exchange rates and prices quoted in pence need.
func (q Quote) PriceText(price decimal.Decimal) string {
	if price = price.Round(4); price.LessThan(decimal.New(10, 0)) && !price.Equal(price.Round(2)) {
		return strings.Replace(amount.Format(decimal.New(1, 0), q.Unit()), "1.00", price.String(), 1)
	}
	return amount.Format(price.Round(2), q.Unit())
}

// Unit returns what the price is measured in.
func (q Quote) Unit() string { return priceUnit(q.Kind, q.Currency) }

// ChangePercent returns the move since the previous close, if that is known.
func (q Quote) ChangePercent() decimal.NullDecimal {
	if !q.PreviousClose.Valid {
		return decimal.NullDecimal{}
	}
	return decimal.NewNullDecimal(PercentChange(q.PreviousClose.Decimal, q.Price))
}

// withPreviousClose sets the previous close, unless it is missing or in another unit.
func (q Quote) withPreviousClose(previous decimal.NullDecimal) Quote {
	switch {
	case !previous.Decimal.IsPositive():
	case unitJump(previous.Decimal, q.Price) != 0:
		q.Notes = append(q.Notes, "The price differs about 100-fold from the previous close, which looks like a change of unit, so no change is given.")
	default:
		q.PreviousClose = previous
	}
	return q
}

// PercentChange returns the change from one positive amount to another, to four places.
func PercentChange(from, to decimal.Decimal) decimal.Decimal {
	return to.Sub(from).Shift(2).DivRound(from, 4)
}
