package query

import (
	"slices"
	"strings"

	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// sentences returns the bounds of each sentence, the end excluded.
func (r *reading) sentences() [][2]int {
	var bounds [][2]int
	start := 0
	for i := range r.terms {
		if r.endsSentence(i) || i == len(r.terms)-1 {
			bounds, start = append(bounds, [2]int{start, i + 1}), i+1
		}
	}
	return bounds
}

// markInstructions finds the clauses that say how to answer rather than what is asked.
func (r *reading) markInstructions() {
	var clauses [][2]int
	for _, sentence := range r.sentences() {
		start, end := sentence[0], sentence[1]
		if r.wordIn(start, "if") && start > 0 && slices.ContainsFunc(r.terms[start:end], func(t Term) bool { return t.Word == "explain" || t.Word == "state" }) ||
			start > 0 && laysOut(r.terms[start:end]) || end-start < len(r.terms) && isInstruction(r.terms[start:end]) {
			r.instruct(start, end)
			continue
		}
		for i := start; i < end; i++ {
			opensPhrase := r.wordIn(i+1, "in", "using", "rounded", "round", "by", "according", "based") && r.at(i+1).Kind <= Filler && slices.ContainsFunc(r.terms[start:i+1], Term.names)
			if r.wordIn(i, ",", ":", "(", ")") || opensPhrase || i == end-1 {
				clauses, start = append(clauses, [2]int{start, i + 1}), i+1
			}
		}
	}
	if len(clauses) < 2 {
		return
	}
	for _, clause := range clauses {
		if isInstruction(r.terms[clause[0]:clause[1]]) {
			r.instruct(clause[0], clause[1])
		}
	}
}

var layoutRule = lazy.Regexp(`^format\b|^(?:each|every) (?:section|row|bullet|column|paragraph)\b|\b(?:line breaks?|(?:separate|new) lines?|bullet points)\b`)

// laysOut reports whether a sentence says how the answer is to look. Only one that gives a format may name what is asked.
func laysOut(sentence []Term) bool {
	return layoutRule().MatchString(strings.ToLower(Text(sentence))) &&
		(sentence[0].Word == "format" || !slices.ContainsFunc(sentence, func(t Term) bool { return t.names() || t.Qualifies() || t.Word == "?" || t.Word == "of" }))
}

// names reports whether a term is part of what a question asks for.
func (t Term) names() bool {
	return t.Kind == CompanyTerm || t.Kind == UnknownTerm || t.Kind == PeriodTerm || t.Kind == MetricTerm
}

func (r *reading) instruct(start, end int) {
	for i := start; i < end; i++ {
		if r.terms[i].Kind != Mark {
			r.terms[i].Kind = Instruction
		}
	}
}

// isInstruction reports whether a clause frames the question, or has a cue and next to nothing but the words of instructions.
func isInstruction(clause []Term) bool {
	cued, framing, restricts, content, foreign := false, false, false, 0, 0
	for i, t := range clause {
		// Talk of the question itself, or of who is to answer it, may use any words.
		framing = framing || t.Word == "question" || i > 0 && clause[i-1].Word == "you" && t.Word == "are" || i > 0 && clause[i-1].Word == "your" && strings.HasPrefix(t.Word, "answer")
		restricts = restricts || i > 0 && clause[i-1].Word == "for" && t.Kind == Word && !is(t.Word, cue|instruction)
		switch {
		case t.names() || t.Name() || t.Qualifies() && !is(t.Word, cue):
			return false
		case t.Kind == Statement || is(t.Word, cue):
			cued = true
			content++
		case t.Kind == Word:
			content++
			if !is(t.Word, instruction|neutral) {
				foreign++
			}
		}
	}
	return (framing || namesSource(clause)) && !restricts || cued && foreign*5 <= content
}

// namesSource reports whether a clause, in whatever words, only points to the information in a statement.
func namesSource(clause []Term) bool {
	has := func(words ...string) bool {
		return slices.ContainsFunc(clause, func(t Term) bool { return slices.Contains(words, t.Word) })
	}
	return has("information", "details") && !has("what", "which", "how", "about", "on", "?") &&
		slices.ContainsFunc(clause, func(t Term) bool { return t.Kind == Statement })
}

// qualifiers returns the words that narrow or alter the metrics.
func (r *reading) qualifiers() []string {
	narrows := func(i int) bool { return r.at(i).Kind == Word && !r.at(i).Neutral() }
	flagged := make([]bool, len(r.terms))
	for i, t := range r.terms {
		flagged[i] = flagged[i] || t.Qualifies()
		if t.Kind != MetricTerm {
			continue
		}
		for j := i - 1; narrows(j) || r.wordIn(j, "-", "gaap") && r.wordIn(j-1, "non", "-"); j-- {
			flagged[j] = true
		}
		if j := i + 2; r.wordIn(i+1, "from", "in", "of", "for", "by", "per") {
			if r.wordIn(j, "the", "its") {
				j++
			}
			for ; narrows(j); j++ {
				flagged[j] = true
			}
		}
	}
	var found []string
	for i := 0; i < len(flagged); i++ {
		if first := i; flagged[i] {
			for i+1 < len(flagged) && flagged[i+1] {
				i++
			}
			found = lists.AppendNew(found, r.text[r.terms[first].start:r.terms[i].end])
		}
	}
	return found
}

// restoreNouns counts as content the filler words that are part of a longer expression.
func (r *reading) restoreNouns() {
	content := func(t Term) bool { return t.Kind == Word && !t.Neutral() }
	for i, t := range r.terms {
		if t.Kind == Filler && (t.Word == "us" && (t.capitals() || r.wordIn(i-1, "the", "in", "-") || r.at(i+1).Kind == MetricTerm && r.at(i-1).Kind == CompanyTerm) || t.Text == "IT" && !r.caseless) {
			r.terms[i].Kind = Word
		}
		if t.Kind == Filler && is(t.Word, noun) && (content(r.at(i-1)) || content(r.at(i+1)) && (!t.opens || t.Word == "data")) {
			r.terms[i].Kind = Word
		}
	}
}
