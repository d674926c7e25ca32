package portfolio

import (
	"math"

	"github.com/shopspring/decimal"
)

// sum adds two amounts, either of which being unknown makes the total unknown.
func sum(a, b decimal.NullDecimal) decimal.NullDecimal {
	if !a.Valid || !b.Valid {
		return decimal.NullDecimal{}
	}
	return known(a.Decimal.Add(b.Decimal))
}

func times(a decimal.NullDecimal, factor decimal.Decimal) decimal.NullDecimal {
	if !a.Valid {
		return a
	}
	return known(a.Decimal.Mul(factor))
}

func known(value decimal.Decimal) decimal.NullDecimal { return decimal.NewNullDecimal(value) }

// distance says how far apart two prices are, whichever is higher: 0.69 is a factor of two.
func distance(a, b float64) float64 { return math.Abs(math.Log(a / b)) }
