package calc

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/tickmark/filings/amount"
)

// A mention is a number, or both ends of a range, where it stands in a passage.
type mention struct {
	passage, quote string
	amounts        []amount.Amount
}

// mentions returns those in the quoted places that have the digits wanted, if
// any are, and the text of every one that the places touch.
func mentions(passage string, places [][]int, wanted []amount.Amount) (found []mention, touched []string) {
	for rest := amount.Find(passage); len(rest) > 0; {
		group := rest[:1]
		if rest[0].OpensRange {
			group = rest[:2]
		}
		rest = rest[len(group):]
		start, end := group[0].Start, group[len(group)-1].End
		for _, place := range places {
			if place[0] >= end || place[1] <= start {
				continue
			}
			touched = including(touched, passage[start:end])
			if slices.ContainsFunc(group, func(a amount.Amount) bool {
				digits := a.Start + strings.Index(a.Text, a.Digits)
				return digits >= place[0] && digits+len(a.Digits) <= place[1] && (len(wanted) == 0 || slices.ContainsFunc(wanted, sameDigits(a)))
			}) {
				found = append(found, mention{passage: passage, quote: passage[min(place[0], start):max(place[1], end)], amounts: group})
			}
		}
	}
	return found, touched
}

func sameDigits(a amount.Amount) func(amount.Amount) bool {
	return func(b amount.Amount) bool {
		return strings.ReplaceAll(a.Digits, ",", "") == strings.ReplaceAll(b.Digits, ",", "")
	}
}

// locate returns where a quote stands in a passage, whatever its spacing, case,
// table rules, and style of quotation marks and dashes.
func locate(quote, passage string) (places [][]int) {
	needle, _ := squeeze(quote)
	haystack, spans := squeeze(passage)
	for at := 0; len(needle) > 0 && at+len(needle) <= len(haystack); at++ {
		if slices.Equal(haystack[at:at+len(needle)], needle) {
			places = append(places, []int{spans[at][0], spans[at+len(needle)-1][1]})
		}
	}
	return places
}

// squeeze returns the characters that count in comparing quotes, and the bytes that each takes in text.
func squeeze(text string) (kept []rune, spans [][2]int) {
	for at, r := range text {
		_, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case unicode.IsSpace(r) || r == '|' || unicode.Is(unicode.Cf, r):
			continue
		case unicode.Is(unicode.Pd, r) || r == '−':
			r = '-'
		case unicode.Is(unicode.Quotation_Mark, r):
			r = '"'
		}
		kept, spans = append(kept, unicode.ToLower(r)), append(spans, [2]int{at, at + size})
	}
	return kept, spans
}
