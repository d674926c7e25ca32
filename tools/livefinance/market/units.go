package market

import "github.com/shopspring/decimal"

// MajorUnit returns the currency behind a code as quoted, and the power of ten
// that converts to it: GBp, pence, is GBP and -2. Letter case matters.
func MajorUnit(quoted string) (currency string, power int32) {
	switch quoted {
	case "GBp", "GBX":
		return "GBP", -2
	case "ZAc", "ZAC":
		return "ZAR", -2
	case "ILA":
		return "ILS", -2
	case "USX":
		return "USD", -2
	case "KWF":
		return "KWD", -3
	}
	return quoted, 0
}

func priceUnit(kind, currency string) string {
	switch kind {
	case "INDEX":
		return "points"
	case "CURRENCY", "CRYPTOCURRENCY", "FUTURE":
		return currency
	}
	return currency + "/share"
}

// unitJump returns 1 or -1 if a price rose or fell about 100-fold, as when a feed mixes pounds and pence.
func unitJump(before, after decimal.Decimal) int {
	magnitude := func(d decimal.Decimal) int { return d.NumDigits() + int(d.Exponent()) }
	if magnitude(before) == magnitude(after) {
		return 0
	}
	const leastJump = 50
	switch ratio := after.InexactFloat64() / before.InexactFloat64(); {
	case ratio >= leastJump:
		return 1
	case ratio <= 1.0/leastJump:
		return -1
	}
	return 0
}
