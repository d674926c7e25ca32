package portfolio

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/tickmark/internal/english"
)

// A Total adds up what is held in one currency.
type Total struct {
	Currency string
	// Value includes Cash. Gain and Cost cover the holdings of which both value and cost are known.
	Value, Cash, Cost decimal.Decimal
	Gain              decimal.NullDecimal
	// Unvalued and Uncosted are the symbols left out of the value, and those further left out of the gain.
	Unvalued, Uncosted []string
}

// GainPercent returns the gain as a percentage of the cost that it covers.
func (t Total) GainPercent() decimal.NullDecimal { return percentOf(t.Gain, t.Cost) }

func (v *Valuation) addUp(accounts []Account) {
	totals, incomplete := map[string]*Total{}, map[string]bool{}
	in := func(currency string) *Total {
		if totals[currency] == nil {
			totals[currency] = &Total{Currency: currency}
		}
		return totals[currency]
	}
	for _, account := range accounts {
		for currency, cash := range account.Cash {
			total := in(currency)
			total.Cash, total.Value = total.Cash.Add(cash), total.Value.Add(cash)
		}
	}
	for _, h := range v.Holdings {
		if h.Sold() || h.Currency == "" {
			continue
		}
		total := in(h.Currency)
		switch total.Value = total.Value.Add(h.Value.Decimal); {
		case !h.Value.Valid:
			total.Unvalued = append(total.Unvalued, h.Symbol)
			incomplete[h.Currency] = incomplete[h.Currency] || !h.Notional
		case !h.Gain().Valid:
			total.Uncosted = append(total.Uncosted, h.Symbol)
		default:
			total.Cost, total.Gain = total.Cost.Add(h.Cost().Decimal), known(total.Gain.Decimal.Add(h.Gain().Decimal))
		}
	}
	for i, h := range v.Holdings {
		if total := totals[h.Currency]; total != nil && !incomplete[h.Currency] && total.Value.IsPositive() {
			v.Holdings[i].Weight = percentOf(h.Value, total.Value)
		}
	}
	for _, currency := range slices.Backward(slices.Sorted(maps.Keys(totals))) {
		v.Totals = append(v.Totals, *totals[currency])
	}
}

// Caveats says what the total leaves out.
func (t Total) Caveats() (notes []string) {
	if len(t.Unvalued) > 0 {
		notes = append(notes, fmt.Sprintf("The %s total leaves out %s, for want of a value.", t.Currency, someOf(t.Unvalued)))
	}
	if len(t.Uncosted) > 0 && t.Gain.Valid {
		notes = append(notes, fmt.Sprintf("The %s gain leaves out %s, for want of a cost.", t.Currency, someOf(t.Uncosted)))
	}
	return notes
}

func someOf(symbols []string) string { return english.FirstFew(symbols, 10, ", ") }
