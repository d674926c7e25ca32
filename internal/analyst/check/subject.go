package check

import (
	"slices"

	"example.com/tickmark/filings/query"
)

// hasOwnSubject reports whether a figure's words or labels name something that is no known metric, such as "backlog".
func (f *figure) hasOwnSubject() bool {
	content := func(t token) bool { return isContent(t.Term) }
	for _, label := range f.in.labels() {
		if slices.ContainsFunc(label.tokens, content) {
			return true
		}
	}
	_, end := f.span()
	// "…than Apple's $5 billion" leaves the metric unsaid.
	return f.in.token(f.first-1).Kind != query.CompanyTerm && !f.contrasted && slices.ContainsFunc(f.in.tokens[f.lead:end], content)
}

// departs reports whether a figure's own words leave the metric that it inherits: they have a subject
// of their own, or a word of its evidence's label, as in "total assets were $9, of which $5 were current".
func (f *figure) departs(label string) bool {
	own := f.phrase().plain
	return f.hasOwnSubject() || slices.ContainsFunc(keyWords(label), func(word string) bool {
		return slices.Contains(own, word) && !slices.ContainsFunc(f.claims[metric].named, func(m mention) bool { return slices.Contains(lettersOf(m.text), word) })
	})
}

// isContent reports whether a word says what a figure is of, rather than how it moved or was reported.
func isContent(t query.Term) bool {
	return t.Kind == query.Word && !t.Neutral() && !hedges.has(t.Word) && !rises.has(t.Word) && !falls.has(t.Word) && !manner.has(t.Word) && !reporting.has(t.Word) && !eithers.has(t.Word)
}

const reporting vocabulary = " reached reaching hit totaled totalled totaling totalling came coming representing while whereas followed led ahead behind above below " +
	"reflecting relative change following represents marks marking booked answer millions billions usd m b bn mm ended ending prior previous earlier ago same amounted logged stands "

// clauseHasSubject is [figure.hasOwnSubject] for the words that no comma parts from a figure.
func (f *figure) clauseHasSubject() bool {
	first, end := f.clause()
	return f.hasOwnSubject() && (f.in.cell || slices.ContainsFunc(f.in.tokens[first:end], func(t token) bool { return isContent(t.Term) }))
}
