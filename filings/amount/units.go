package amount

import (
	"slices"
	"strings"
	"sync"
)

// unitNames maps each way of writing a unit, in lower case, that is not its own code.
var unitNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for unit, spellings := range map[string]string{
		"USD": "$,us$,u.s.$,dollars,us dollars,u.s. dollars", "CAD": "c$,ca$,canadian dollars", "AUD": "a$,au$,australian dollars",
		"HKD": "hk$", "TWD": "nt$", "BRL": "r$", "SGD": "s$", "NZD": "nz$", "MXN": "mx$", "CNY": "rmb,yuan",
		"EUR": "€,euro,euros", "GBP": "£", "JPY": "¥,yen", "INR": "₹", "KRW": "₩",
		Percent: "%,percent,per cent", Points: "percentage point,percentage points,percentage-point,percentage-points,pt,pts,ppt,ppts,pp", Ratio: "x,×,times",
		basisPoints: "basis point,basis points,basis-point,basis-points,bp,bps", cents: "¢,cent,cents", cents + "/share": "cps", "shares": "shares", "days": "days",
	} {
		for spelling := range strings.SplitSeq(spellings, ",") {
			names[spelling] = unit
		}
	}
	return names
})

// Units that are hundredths of another.
const basisPoints, cents = "basis points", "cents"

// ParseUnit returns the unit that a symbol or word such as "$", "%" or "eur" stands for, or "".
func ParseUnit(text string) string {
	if unit, ok := unitNames()[strings.ToLower(text)]; ok {
		return unit
	}
	if code := strings.ToUpper(text); slices.Contains(strings.Split(codes, "|"), code) {
		return code
	}
	return ""
}

// ParseScale returns the power of ten for a word such as "millions" or "bn", or 0.
func ParseScale(word string) int32 {
	for i, spellings := range []string{"thousand k", "million m mm mn mil", "billion b bn bil", "trillion t tn"} {
		if slices.Contains(strings.Fields(spellings), strings.TrimSuffix(strings.ToLower(word), "s")) {
			return int32(3 * (i + 1))
		}
	}
	return 0
}

// The units that are neither money nor a count.
const (
	Percent = "percent"
	Ratio   = "ratio"
	// Points is the difference between two percentages.
	Points = "percentage points"
)

// Currency returns the currency code in a unit of money or a rate, or "".
func Currency(unit string) string {
	code, _, _ := strings.Cut(unit, "/")
	if len(code) != 3 || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return ""
	}
	return code
}

// RestsOnShares reports whether a split changes values in a unit: a count of shares, or anything per share.
func RestsOnShares(unit string) bool { return unit == "shares" || strings.HasSuffix(unit, "/share") }
