// Package mismatch writes and reads the notes on how figures of several companies fail to line up.
package mismatch

import (
	"strings"

	"example.com/tickmark/internal/lazy"
)

// The headings of the notes.
const (
	Ends       = "The periods end on different dates"
	Lengths    = "The periods differ in length"
	Currencies = "The currencies differ and are not converted"
)

// Note joins sides, each a company's name and then its date, its days or its currency.
func Note(heading string, sides []string) string {
	return heading + ": " + strings.Join(sides, "; ") + "."
}

var afterName = lazy.Regexp(` (?:\d+ days|\S+)$`)

// Companies returns the names in a note that Note wrote, and none for any other.
func Companies(note string) (names []string) {
	heading, sides, _ := strings.Cut(note, ": ")
	if heading != Ends && heading != Lengths && heading != Currencies {
		return nil
	}
	for side := range strings.SplitSeq(strings.TrimSuffix(sides, "."), "; ") {
		names = append(names, afterName().ReplaceAllString(side, ""))
	}
	return names
}
