package query

import (
	"slices"
	"strings"
)

// findStrangers marks what is written like a company but matches none.
func (r *reading) findStrangers() {
	for changed := true; changed; {
		changed = false
		for first := 0; first < len(r.terms); first++ {
			last := r.strangerEnd(first)
			if last < 0 {
				continue
			}
			if end := r.legalEnd(last); end > last && r.terms[first].capitalised() || r.isStranger(first, last) {
				r.join(first, end, UnknownTerm)
				changed = true
			} else {
				first = last
			}
		}
	}
}

// strangerEnd returns the last term of the unrecognised name that starts at first, or -1.
func (r *reading) strangerEnd(first int) int {
	t := r.terms[first]
	if t.Kind != Word || is(t.Word, everyday&^ordinary) || is(t.Word, legal) || len(t.Word) < 2 || t.opens && slices.Contains(requests, t.Word) {
		return -1
	}
	last := first
	for t.capitalised() && !r.caseless && !r.terms[last].possessive && r.at(last+1).Name() && r.at(last+1).capitalised() && !is(r.at(last+1).Word, legal) {
		last++
	}
	return last
}

func (r *reading) isStranger(first, last int) bool {
	t, end := r.terms[first], r.terms[last]
	alone := !slices.ContainsFunc(r.terms, Term.company)
	proper := t.capitalised() && !r.caseless && (!t.opens || !is(t.Word, everyday))
	switch {
	case foreignShape().MatchString(t.Text):
		return true
	case end.possessive:
		return !r.wordIn(last, "management", "today", "yesterday", "quarter", "month", "week", "board", "world", "auditor", "stock", "market", "business", "portfolio") &&
			!r.wordIn(first-1, "a", "each", "its", "their") && (proper && (alone || r.subjectOf(last) && r.compares()) || alone && !is(t.Word, everyday) && !r.wordIn(first-1, "the"))
	case proper && alone && r.wordIn(last+1, "stock", "shares") && !t.opens:
		return true
	}
	for i, other := range r.terms {
		if !other.company() || !proper && (other.capitalised() || is(t.Word, everyday)) {
			continue
		}
		if i < first && r.coordinated(i, first) && !r.wordIn(first-1, "(", "to", "with") || i > last && r.coordinated(last, i) && !r.wordIn(i-1, "to", "with") && (!t.opens || !r.wordIn(last+1, ",")) {
			return true
		}
	}
	return false
}

// compares reports whether the text sets one thing beside another.
func (r *reading) compares() bool {
	return slices.ContainsFunc(r.terms, func(t Term) bool {
		return strings.HasPrefix(t.Word, "compar") || slices.Contains([]string{"vs", "versus", "than", "against", "and", "or"}, t.Word)
	})
}

func (t Term) company() bool { return t.Kind == CompanyTerm || t.Kind == UnknownTerm }
