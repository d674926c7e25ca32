package portfolio

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings"
)

// places is how finely a divided quantity or cost is kept.
const places = 8

func quantityOf(lots []Lot) (total decimal.Decimal) {
	for _, lot := range lots {
		total = total.Add(lot.Quantity)
	}
	return total
}

func costOf(lots []Lot) decimal.NullDecimal {
	total := known(decimal.Zero)
	for _, lot := range lots {
		total = sum(total, lot.Cost)
	}
	return total
}

// openLots returns what is held. Where trades make up the holding, a sale closes the oldest lots first.
func (p Position) openLots() ([]Lot, error) {
	lots := slices.Clone(p.Lots)
	if !p.FromTrades {
		return lots, nil
	}
	trades := slices.Clone(p.Trades)
	// An undated sale comes after every purchase, and within a day purchases come first.
	when := func(t Trade) filings.Date {
		if t.Date == 0 && t.Quantity.IsNegative() && !t.Short {
			return math.MaxInt32
		}
		return t.Date
	}
	slices.SortStableFunc(trades, func(a, b Trade) int {
		return cmp.Or(cmp.Compare(when(a), when(b)), b.Quantity.Sign()-a.Quantity.Sign())
	})
	for _, trade := range trades {
		left := trade.Quantity
		for len(lots) > 0 && left.Sign() == -lots[0].Quantity.Sign() && !left.IsZero() {
			if rest := lots[0].Quantity.Add(left); rest.Sign() == lots[0].Quantity.Sign() {
				lots[0], left = lots[0].part(rest), decimal.Zero
			} else {
				lots, left = lots[1:], rest
			}
		}
		if left.IsNegative() && !trade.Short {
			return nil, fmt.Errorf("its sales exceed its purchases by %s shares, so a purchase or a split is missing", left.Neg())
		}
		if !left.IsZero() {
			lots = append(lots, Lot{Date: trade.Date, Quantity: trade.Quantity, Cost: trade.Cost}.part(left))
		}
	}
	return lots, nil
}

// sellsAtHalfItsCost reports a sale at about half the price of a purchase or less. If a
// split caused that, the two count different shares and one cannot be taken from the other.
func (p Position) sellsAtHalfItsCost() bool {
	const aboutHalf = 0.6
	dearestBuy, cheapestSale := 0.0, math.Inf(1)
	for _, trade := range p.Trades {
		switch price := trade.Price.Decimal.InexactFloat64(); {
		case trade.Quantity.IsPositive():
			dearestBuy = max(dearestBuy, price)
		case price > 0:
			cheapestSale = min(cheapestSale, price)
		}
	}
	return cheapestSale < dearestBuy*aboutHalf
}

// part returns some of a lot's shares with their share of its cost.
func (l Lot) part(quantity decimal.Decimal) Lot {
	if l.Cost.Valid && !quantity.Equal(l.Quantity) {
		l.Cost.Decimal = l.Cost.Decimal.Mul(quantity).DivRound(l.Quantity, places)
	}
	l.Quantity = quantity
	return l
}
