package amount

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// marks are what stands around a number's digits, in the order written. With them it takes up [start:end].
type marks struct {
	outerOpen, sign, currency, innerOpen        string
	innerClose, scale, letter, unit, outerClose string
	bracketed                                   bool
	start, end                                  int
}

func marksAround(text string, from, start, end int) marks {
	lead := before().FindStringSubmatch(text[max(from, start-reach/3):start])
	tail := after().FindStringSubmatch(text[end:min(len(text), end+reach)])
	// A letter that stands apart is a scale only in "$62.0 B", not in "12 B shares" or "$5 M&A".
	if len(tail[3]) > 1 {
		if rest := text[end+len(tail[1])+len(tail[3]):]; lead[3] == "" || strings.HasPrefix(rest, "&") || strings.HasPrefix(rest, "-") {
			tail = after().FindStringSubmatch(tail[1])
		} else {
			tail[3] = tail[3][len(tail[3])-1:]
		}
	}
	m := marks{
		outerOpen: lead[1], sign: lead[2] + lead[5], currency: lead[3], innerOpen: lead[4],
		innerClose: tail[1], scale: tail[2], letter: tail[3], unit: tail[4] + tail[5], outerClose: tail[6],
		start: start - len(lead[0]), end: end + len(tail[0]),
	}
	if m.outerOpen == lead[0] {
		m.outerOpen, m.innerOpen = "", m.outerOpen
	}
	m.pairBrackets(end)
	return m
}

// pairBrackets leaves out each bracket that has no partner, and all that follows one which closes right after the digits.
func (m *marks) pairBrackets(digitsEnd int) {
	m.bracketed = (m.outerOpen != "" || m.innerOpen != "") && (m.innerClose != "" || m.outerClose != "")
	if !m.bracketed && m.currency == "" {
		m.start += len(m.innerOpen)
	}
	if m.outerOpen != "" && (!m.bracketed || m.innerOpen != "" && m.outerClose == "") {
		m.start++
	}
	switch {
	case !m.bracketed && m.innerClose != "":
		m.end, m.scale, m.letter, m.unit = digitsEnd, "", "", ""
	case m.outerClose != "" && (!m.bracketed || m.innerClose != "" && (m.outerOpen == "" || m.innerOpen == "")):
		m.end--
	}
}

// standsApart reports whether the digits at [start:end] are no part of a word. It leaves out a dash that
// touches what comes before it, which is a hyphen or marks a range.
func (m *marks) standsApart(text string, from, start, end int) bool {
	previous, _ := utf8.DecodeLastRuneInString(text[:m.start])
	if first, size := utf8.DecodeRuneInString(text[m.start:]); strings.ContainsRune("-−–+", first) && (isWordly(previous) || strings.ContainsRune("%)-", previous)) {
		if unicode.IsLetter(previous) && m.start > from && m.currency+m.unit+m.scale == "" {
			return false
		}
		m.sign, m.start = "", m.start+size
	} else if (isWordly(previous) || previous == '.' && m.start == start) && m.currency == "" && !m.bracketed {
		return false
	}
	next, _ := utf8.DecodeRuneInString(text[m.end:])
	return m.end != end || !isWordly(next)
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
