package portfolio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/tools/livefinance/market"
)

// A Valuation is a portfolio at market prices.
type Valuation struct {
	// Holdings are by currency, the most valuable first. One that was sold has trades but no lots.
	Holdings []Holding
	// Totals has an entry for each currency, since nothing is converted.
	Totals []Total
}

// A Holding is one security over all accounts.
type Holding struct {
	Symbol, Name, Currency string
	Unlisted, Notional     bool
	Accounts               []string
	// Lots are in today's shares. Trades are as they were made, the latest first.
	Lots   []Lot
	Trades []Trade
	// AsOf is the date of the oldest export that it rests on, if they are dated.
	AsOf filings.Date
	// Quote is the market's price, or the export's where the market has none for it.
	Quote *market.Quote
	Value decimal.NullDecimal
	// Weight is a percentage of the holdings and cash in the same currency, if all but futures and CFDs have a value.
	Weight decimal.NullDecimal
	// Each says why that figure is unknown.
	NoQuantity, NoCost, NoValue error
	// Notes are clauses, to follow the symbol.
	Notes []string
}

// Quantity returns the shares held, which is negative for a short position.
func (h Holding) Quantity() decimal.Decimal { return quantityOf(h.Lots) }

// Sold reports that there are only past trades in the security.
func (h Holding) Sold() bool { return len(h.Lots) == 0 && h.NoQuantity == nil }

// Cost returns what all the lots cost, if that is known of every one.
func (h Holding) Cost() decimal.NullDecimal {
	if h.NoCost != nil {
		return decimal.NullDecimal{}
	}
	return costOf(h.Lots)
}

// AverageCost returns the cost of one share.
func (h Holding) AverageCost() decimal.NullDecimal {
	if !h.Cost().Valid || h.Quantity().IsZero() || h.Unlisted {
		return decimal.NullDecimal{}
	}
	return known(h.Cost().Decimal.DivRound(h.Quantity(), 4))
}

// Gain returns the unrealized gain, or loss if negative.
func (h Holding) Gain() decimal.NullDecimal { return sum(h.Value, times(h.Cost(), decimal.New(-1, 0))) }

// GainPercent returns the gain as a percentage of the cost.
func (h Holding) GainPercent() decimal.NullDecimal { return percentOf(h.Gain(), h.Cost().Decimal) }

func percentOf(part decimal.NullDecimal, whole decimal.Decimal) decimal.NullDecimal {
	if !part.Valid || whole.IsZero() {
		return decimal.NullDecimal{}
	}
	return known(part.Decimal.Shift(2).DivRound(whole.Abs(), 4))
}

// Caveats returns the holding's notes, and why any figure is unknown.
func (h Holding) Caveats() []string {
	notes := slices.Clone(h.Notes)
	if h.NoQuantity != nil {
		return append(notes, "quantity unknown: "+h.NoQuantity.Error())
	}
	if h.NoCost != nil {
		notes = append(notes, "cost unknown: "+h.NoCost.Error())
	}
	if h.NoValue != nil {
		notes = append(notes, "value unknown: "+h.NoValue.Error())
	}
	return notes
}

// merge joins the accounts' holdings of each security.
func merge(parts []Holding) (holdings []Holding) {
	places := map[[2]string]int{}
	for _, part := range parts {
		key := [2]string{part.Symbol, part.Currency}
		at, seen := places[key]
		if !seen {
			places[key], holdings = len(holdings), append(holdings, part)
			continue
		}
		h := &holdings[at]
		trades := slices.Concat(h.Trades, part.Trades)
		switch {
		case part.Sold():
		case h.Sold():
			*h = part
		default:
			if h.Quote == nil || part.Quote == nil || !h.Quote.Price.Equal(part.Quote.Price) {
				h.Quote = nil
			}
			h.Accounts, h.Lots, h.AsOf = lists.Union(h.Accounts, part.Accounts), append(h.Lots, part.Lots...), min(h.AsOf, part.AsOf)
			h.Value, h.Name, h.Notes = sum(h.Value, part.Value), cmp.Or(h.Name, part.Name), lists.Union(h.Notes, part.Notes)
			h.NoQuantity, h.NoCost, h.NoValue = cmp.Or(h.NoQuantity, part.NoQuantity), cmp.Or(h.NoCost, part.NoCost), cmp.Or(h.NoValue, part.NoValue)
		}
		h.Trades = trades
	}
	for i, h := range holdings {
		holdings[i].Trades = slices.Clone(h.Trades)
		slices.SortStableFunc(holdings[i].Trades, func(a, b Trade) int { return cmp.Compare(b.Date, a.Date) })
	}
	slices.SortStableFunc(holdings, func(a, b Holding) int {
		return cmp.Or(strings.Compare(b.Currency, a.Currency), b.Value.Decimal.Cmp(a.Value.Decimal), strings.Compare(a.Symbol, b.Symbol))
	})
	return holdings
}
