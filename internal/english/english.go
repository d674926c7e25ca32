// Package english words the small parts of messages.
package english

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Count returns "1 step" or "2 steps", for a noun whose plural adds an s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Clip cuts text to at most limit characters, the last of which is then "…".
// It cuts between words unless that loses over half, so no number is left in part.
func Clip(text string, limit int) string {
	end, characters := 0, 0
	for at := range text {
		if characters++; characters == limit {
			end = at
		} else if characters > limit {
			if space := strings.LastIndexAny(text[:end], " \n"); space > end/2 {
				end = space + 1
			}
			return text[:end] + "…"
		}
	}
	return text
}

// FirstFew joins at most limit names, and counts the rest: "A, B and 3 more".
func FirstFew(names []string, limit int, separator string) string {
	if len(names) > limit {
		return strings.Join(names[:limit], separator) + " and " + strconv.Itoa(len(names)-limit) + " more"
	}
	return strings.Join(names, separator)
}

// Capital starts a label with a capital, unless its first word has one inside: iPhone.
func Capital(label string) string {
	word, _, _ := strings.Cut(label, " ")
	if first, size := utf8.DecodeRuneInString(label); size > 0 && word == strings.ToLower(word) {
		return string(unicode.ToUpper(first)) + label[size:]
	}
	return label
}
