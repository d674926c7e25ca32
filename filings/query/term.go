package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/tickmark/filings"
)

// A TermKind says what a run of words was read as.
type TermKind uint8

// The kinds of term.
const (
	Word   TermKind = iota // content that was not recognised
	Filler                 // grammar, or a way of asking
	Mark                   // punctuation or an operator
	Number
	CompanyTerm
	UnknownTerm // looks like a company, but matches none
	PeriodTerm
	MetricTerm
	ScopeTerm   // a form, a kind of document, an Item or an as-of date
	Statement   // one of the primary statements, by name
	Instruction // says how to answer: units, rounding, where to look
)

// A Term is a word, or several that were read as one thing.
type Term struct {
	Kind TermKind
	// Text is as typed, without a possessive ending. Word is Text in lower case,
	// without full stops and apostrophes, and with "and" for "&".
	Text, Word string
	Company    filings.Company
	Period     Period
	Metric     string
	Statement  filings.Statement

	start, end int
	possessive bool
	// opens is set on a sentence's first word, whose capital says nothing.
	opens bool
	// marked is set on a symbol that was written as one: $AI, NYSE: AI.
	marked bool
}

// Neutral reports whether a term is a way of comparing, such as "growth" or
// "higher", which does not narrow a metric.
func (t Term) Neutral() bool { return t.Kind == Word && is(t.Word, neutral) }

// Qualifies reports whether a term is a word such as "adjusted", "excluding" or "guidance".
func (t Term) Qualifies() bool { return t.Kind == Word && is(t.Word, qualifier) }

// Name reports whether an unrecognised word is capitalised like a proper name.
func (t Term) Name() bool {
	return t.Kind == Word && strings.ContainsFunc(t.Text, unicode.IsUpper) && !is(t.Word, everyday&^ordinary) && (!t.opens || t.capitals())
}

// Everyday reports whether a term is a word of ordinary or financial English that the parser knows.
func (t Term) Everyday() bool { return is(t.Word, everyday) }

// Text joins terms into words again, with a space wherever the text had any gap.
func Text(terms []Term) string {
	var text strings.Builder
	for i, t := range terms {
		if i > 0 && (t.start != terms[i-1].end || t.start == 0) {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text)
	}
	return text.String()
}

func (t Term) capitals() bool {
	return t.Text == strings.ToUpper(t.Text) && strings.ContainsFunc(t.Text, unicode.IsUpper)
}

func (t Term) capitalised() bool {
	first, _ := utf8.DecodeRuneInString(t.Text)
	return unicode.IsUpper(first)
}

// plain reports whether nothing has claimed the term yet.
func (t Term) plain() bool { return t.Kind <= Number }
