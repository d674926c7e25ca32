package query

import (
	"slices"
	"strings"
)

// A reading is one text on its way from words to terms.
type reading struct {
	text  string
	terms []Term
	// caseless is set where capitals say nothing: the text is shouted or in title case.
	caseless bool
	query    Query
}

// at returns the term at an index, or an empty mark beyond either end.
func (r *reading) at(i int) Term {
	if i < 0 || i >= len(r.terms) {
		return Term{Kind: Mark}
	}
	return r.terms[i]
}

// wordIn reports whether the term at an index is one of the given words or marks.
func (r *reading) wordIn(i int, words ...string) bool { return slices.Contains(words, r.at(i).Word) }

// join makes the terms from first to last, both included, into one, and returns it.
func (r *reading) join(first, last int, kind TermKind) *Term {
	t, tail := r.terms[first], r.terms[last]
	t.Kind, t.end, t.possessive = kind, tail.end, tail.possessive
	t.Text = r.text[t.start : tail.start+min(len(tail.Text), tail.end-tail.start)]
	if last > first {
		t.Word = strings.ToLower(t.Text)
	}
	r.terms = slices.Replace(r.terms, first, last+1, t)
	return &r.terms[first]
}

// endsSentence reports whether the term at an index closes a sentence.
func (r *reading) endsSentence(i int) bool {
	if r.wordIn(i, ".") {
		before := r.at(i - 1)
		return !is(before.Word, legal) && !r.wordIn(i-1, "vs", "us", "bros", "adj", "eg", "ie", "approx", "avg") || r.at(i+1).Kind == Filler && r.at(i+1).capitalised()
	}
	return r.wordIn(i, "?", "!", "\n", ";")
}

// noteCase finds the sentences' first words, and whether capitals can be trusted.
func (r *reading) noteCase() {
	lower, words := 0, 0
	for i := range r.terms {
		r.terms[i].opens = i == 0 || r.endsSentence(i-1) || r.wordIn(i-1, ":")
		if t := r.terms[i]; !t.opens && t.Kind <= Filler && t.Text != "&" && (len(t.Word) > 3 || t.Kind == Filler && len(t.Word) > 1) {
			words++
			if !t.capitalised() {
				lower++
			}
		}
	}
	r.caseless = words >= 3 && lower == 0
}

// longestText bounds the work spent on one text; a question is far shorter.
const longestText = 8 << 10

// newReading cuts text into terms, with its forms and periods already read.
func newReading(text string) *reading {
	r := &reading{text: plainMarks().Replace(strings.ToValidUTF8(text[:min(len(text), longestText)], ""))}
	lower := lowerASCII(r.text)
	claimed := append(r.findScopes(lower), findPeriods(r.text, lower)...)
	slices.SortFunc(claimed, func(a, b Term) int { return a.start - b.start })
	at := 0
	for _, t := range claimed {
		r.terms = append(append(r.terms, split(r.text, at, t.start)...), t)
		at = t.end
	}
	r.terms = append(r.terms, split(r.text, at, len(r.text))...)
	r.noteCase()
	return r
}
