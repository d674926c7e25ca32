package check

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/amount"
)

// inUnitOf returns the size of a figure and of its last digit in the unit of some evidence,
// once for each way of reading it. It returns none if the units cannot be the same.
func (j *judgement) inUnitOf(f *figure, unit string) []amount.Amount {
	a := f.amount
	a.Value = a.Value.Abs()
	shifted := func(places int32) amount.Amount {
		b := a
		b.Value, b.Precision = a.Value.Shift(places), a.Precision+places
		return b
	}
	h, said, have := j.headingOf(f), kindOf(a.Unit), kindOf(unit)
	if a.Unit == "" && a.Scale == 0 && h.percent && have == proportion {
		a.Unit, said = amount.Percent, proportion
	}
	currency := amount.Currency(a.Unit)
	if currency == "" || currency == "USD" && strings.HasPrefix(strings.TrimLeft(a.Text, "(-−+"), "$") && strings.HasSuffix(h.currency, "D") {
		currency = h.currency
	}
	switch {
	case have == proportion:
		hundredths := unit == amount.Percent || unit == amount.Points
		switch {
		case hundredths && strings.HasSuffix(a.Text, "cents") && f.in.says(0, len(f.in.tokens), " dollar "):
			return []amount.Amount{shifted(2)}
		case unit == amount.Ratio && said == money && a.Scale == 0 && f.in.says(f.at, f.at+7, " dollar "):
		case a.Scale != 0 || a.Unit != "" && said != proportion:
			return nil
		case a.Unit == "" && hundredths && a.Precision <= -2:
			return []amount.Amount{a, shifted(2)}
		case a.Unit == amount.Ratio && hundredths:
			return []amount.Amount{shifted(2)}
		case a.Unit != "" && a.Unit != amount.Ratio && !hundredths:
			return []amount.Amount{shifted(-2)}
		}
	case have == money || have == perShare:
		if a.Unit != "" && said != money && said != perShare || currency != "" && currency != amount.Currency(unit) {
			return nil
		}
	case a.Unit != "" && a.Unit != unit && unit != "":
		return nil
	}
	if a.Scale == 0 && h.scale != 0 && (have == money || have == things) && said != perShare {
		// A heading does not reach a figure that is plainly whole, such as a price or a headcount.
		if have == things || !f.in.cell || a.Precision == -2 || a.Value.GreaterThan(decimal.New(1, 7)) {
			return []amount.Amount{shifted(h.scale), a}
		}
		return []amount.Amount{shifted(h.scale)}
	}
	return []amount.Amount{a}
}

// shows reports whether a figure gives the size of a value, as closely as its words promise.
func (j *judgement) shows(f *figure, value decimal.Decimal, unit string) bool {
	size := value.Abs()
	return slices.ContainsFunc(j.inUnitOf(f, unit), func(a amount.Amount) bool {
		if f.bound != 0 {
			return f.bounds(a, size, unit) || strings.Contains(a.Digits, ".") && !strings.HasSuffix(a.Digits, "0") && a.Shows(size)
		}
		// "2 billion" from a leading question is no way to round 1.56 billion.
		if a.Value.Sub(size).Abs().Shift(1).GreaterThan(size) && kindOf(unit) != proportion && j.wasAsked(f) {
			return false
		}
		// The tools show a percentage to one place and a multiple to two, and a model rounds what it was shown.
		if a.Shows(size) || unit == amount.Percent && a.Precision == 0 && a.Shows(size.Round(1)) || f.amount.Unit != amount.Percent && kindOf(unit) == proportion && a.Precision == -2 && unit != amount.Ratio && a.Value.Equal(size.Round(1)) ||
			unit == amount.Ratio && a.Precision > -2 && a.Shows(size.Round(2)) {
			return true
		}
		digits := strings.ReplaceAll(a.Digits, ",", "")
		zeros := int32(len(digits) - len(strings.TrimRight(digits, "0")))
		if strings.Contains(digits, ".") || a.Value.IsZero() {
			return false
		}
		if !f.rough {
			zeros -= zeros % 3
		}
		a.Precision += zeros
		// "About $60 billion" may round to its last digit that is not zero, within reason.
		tolerance := map[bool]int64{true: 10, false: 1000}[f.rough]
		return a.Shows(size) && size.Sub(a.Value).Abs().Mul(decimal.NewFromInt(tolerance)).LessThanOrEqual(size)
	})
}

// bounds requires a bound to be true and of the right order: "over $60 million" does not describe $62 billion.
func (f *figure) bounds(a amount.Amount, size decimal.Decimal, unit string) bool {
	// One given to three digits or more is meant to be close.
	if significant(a) >= 3 && size.Sub(a.Value).Abs().Shift(1).GreaterThan(a.Value) {
		return false
	}
	if f.bound > 0 {
		return size.GreaterThanOrEqual(a.Value) && (size.LessThan(a.Value.Shift(1)) || a.Value.IsZero())
	}
	return size.LessThanOrEqual(a.Value) && (size.GreaterThan(a.Value.Shift(-1)) || kindOf(unit) == proportion)
}

// significant counts an amount's digits, without the zeros at either end.
func significant(a amount.Amount) int {
	return len(strings.Trim(strings.NewReplacer(",", "", ".", "").Replace(a.Digits), "0"))
}

// spans reports whether a value lies within a range of which the figure is one end.
func (j *judgement) spans(f *figure, p *piece) bool {
	// An end that is given to many digits is a value in its own right.
	if f.other == nil || significant(f.amount) > 3 {
		return false
	}
	ours, theirs := j.inUnitOf(f, p.Unit), j.inUnitOf(f.other, p.Unit)
	if ours == nil || theirs == nil {
		return false
	}
	low, high, size := decimal.Min(ours[0].Value, theirs[0].Value), decimal.Max(ours[0].Value, theirs[0].Value), p.value.Abs()
	return size.GreaterThan(low) && size.LessThan(high) && high.LessThanOrEqual(low.Add(low)) && !j.shows(f.other, p.value, p.Unit)
}
