package query

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var plainMarks = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("’", "'", "‘", "'", "`", "'", "´", "'", "“", `"`, "”", `"`,
		"–", "-", "—", " - ", "‑", "-", "−", "-", "\u00a0", " ", "\u202f", " ", "\u200b", "", "\ufeff", "", "×", "*", "÷", "/")
})

// lowerASCII lowers the case of text without moving any byte.
func lowerASCII(text string) []byte {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return lower
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// split cuts text[from:to] into words, numbers and marks.
func split(text string, from, to int) []Term {
	var terms []Term
	for at := from; at < to; {
		r, size := utf8.DecodeRuneInString(text[at:to])
		end := at + size
		switch {
		case alphanumeric(r):
			end = wordEnd(text[:to], at)
			terms = append(terms, word(text, at, end))
		case r == '&':
			terms = append(terms, Term{Kind: Filler, Text: "&", Word: "and", start: at, end: end})
		case r == '\'' && len(terms) > 0 && terms[len(terms)-1].end == at:
			terms[len(terms)-1].possessive = strings.HasSuffix(terms[len(terms)-1].Word, "s")
		case r == '\n' || !unicode.IsSpace(r) && r != '_' && r != '"' && r != '\'':
			terms = append(terms, Term{Kind: Mark, Text: text[at:end], Word: text[at:end], start: at, end: end})
		}
		at = end
	}
	return terms
}

// wordEnd finds the end of the word at start. A full stop or apostrophe between
// letters, and a thousands separator, are part of it.
func wordEnd(text string, start int) int {
	for at, r := range text[start:] {
		at += start
		if alphanumeric(r) {
			continue
		}
		next, _ := utf8.DecodeRuneInString(text[min(at+1, len(text)):])
		inner := (r == '.' || r == '\'') && alphanumeric(next)
		if !inner && (r != ',' || !unicode.IsDigit(next) || !unicode.IsDigit(rune(text[at-1]))) {
			return at
		}
	}
	return len(text)
}

func word(text string, start, end int) Term {
	t := Term{Text: text[start:end], start: start, end: end}
	if strings.HasSuffix(t.Text, "'s") || strings.HasSuffix(t.Text, "'S") {
		t.Text, t.possessive = t.Text[:len(t.Text)-2], true
	}
	if strings.Trim(t.Text, "0123456789.,") == "" {
		t.Kind, t.Word = Number, strings.ReplaceAll(t.Text, ",", "")
		return t
	}
	t.Word = strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(t.Text), ".", ""), "'", "")
	if is(t.Word, filler) {
		t.Kind = Filler
	}
	return t
}
