// Package amount turns numbers into the words of finance and back: it writes a
// value with its unit for readers, and finds the amounts that a text states.
//
// Units are those of evidence: a currency code ("USD"), a rate ("USD/share"),
// "percent" (18 means 18%), "ratio", or what is counted ("shares", "days").
package amount

import (
	"strings"

	"github.com/shopspring/decimal"
)

// Symbols shared by several currencies go to the one that SEC filings mean by them.
var symbols = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩"}

// Format writes a value as a reader expects it: "$62,020 million", "$2.93",
// "17.6%", "1.25x", "45.2 days". Large values are in millions, as filings state
// them, and keep every digit that a statement in thousands would show.
func Format(value decimal.Decimal, unit string) string { return format(value, unit, inMillions) }

// format leaves it to scaled to say which sizes are large, and to write those.
func format(value decimal.Decimal, unit string, scaled func(size decimal.Decimal) (string, bool)) string {
	size, code := value.Abs(), Currency(unit)
	text, large := scaled(size)
	if !large {
		text = count(size)
	}
	switch _, per, _ := strings.Cut(unit, "/"); {
	case code != "":
		if !large {
			text = money(size, per != "")
		}
		text = withCurrency(text, code)
		if per != "" && per != "share" {
			text += " per " + per
		}
	case unit == Percent:
		text = rounded(size, 1) + "%"
	case unit == Points:
		text = rounded(size, 1) + " " + Points
	case unit == Ratio:
		text = rounded(size, 2) + "x"
	case unit == "days":
		text = grouped(size.Round(1).String()) + " days"
	case unit != "" && unit != "pure":
		text += " " + unit
	}
	if value.IsNegative() {
		return "-" + text
	}
	return text
}

// FormatText is Format for a decimal held as text, as in evidence. Text that is
// no number comes back as it is.
func FormatText(value, unit string) string {
	number, err := decimal.NewFromString(value)
	if err != nil {
		return value
	}
	return Format(number, unit)
}

// Brief is Format with large values rounded in their own scale: "$3.41 trillion".
func Brief(value decimal.Decimal, unit string) string {
	return format(value, unit, func(size decimal.Decimal) (string, bool) {
		size = size.Round(-4)
		for i, word := range []string{"trillion", "billion", "million"} {
			if scaled := size.Shift(int32(3*i - 12)); scaled.GreaterThanOrEqual(decimal.New(1, 0)) {
				return grouped(scaled.Round(2).String()) + " " + word, true
			}
		}
		return "", false
	})
}

func withCurrency(number, code string) string {
	if symbol, ok := symbols[code]; ok {
		return symbol + number
	}
	return code + " " + number
}

func money(size decimal.Decimal, rate bool) string {
	switch {
	case size.IsInteger() && !rate && (size.IsZero() || size.GreaterThanOrEqual(decimal.New(1, 4))):
		return grouped(size.String())
	case size.LessThan(decimal.New(1, 0)) && size.Equal(size.Round(4)) && !size.Equal(size.Round(2)):
		return size.String()
	}
	return rounded(size, 2)
}

func count(size decimal.Decimal) string {
	if size.Equal(size.Round(4)) {
		return grouped(size.String())
	}
	return rounded(size, 2)
}

// inMillions leaves out exact amounts below a billion, such as a holding's value to the cent.
func inMillions(size decimal.Decimal) (string, bool) {
	places, least := int32(1), decimal.New(1, 9)
	if size.Shift(-3).IsInteger() {
		places, least = 3, decimal.New(1, 6)
	}
	return grouped(size.Shift(-6).Round(places).String()) + " million", size.GreaterThanOrEqual(least)
}

// rounded shows the given decimal places, or more where fewer than two figures would show.
func rounded(size decimal.Decimal, places int32) string {
	const mostPlaces = 12
	for places < mostPlaces && !size.Equal(size.Round(places)) && size.Shift(places).LessThan(decimal.New(10, 0)) {
		places++
	}
	return grouped(size.StringFixed(places))
}

func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}
