package query

import (
	"slices"
	"strings"
)

// A Doubt is words that stand where a company would, but could as well be a product, a place or a topic.
type Doubt struct {
	Text string
	// Proper is set if their capitals mark them as a name.
	Proper bool
}

// doubts returns the unrecognised words that the text asks about as if they were a
// company. Where it names a company, only what that is compared with is in doubt.
func (r *reading) doubts() (doubts []Doubt) {
	alone := !slices.ContainsFunc(r.terms, Term.company)
	for first := 0; first < len(r.terms); first++ {
		last, proper := r.doubtEnd(first)
		if last < 0 {
			continue
		}
		compared := r.wordIn(first-1, "with", "to", "against") && (strings.HasPrefix(r.at(first-2).Word, "compar") || r.wordIn(first-2, "relative", "up"))
		if alone && r.standsAsCompany(first, last) || proper && compared {
			doubts = append(doubts, Doubt{Text(r.terms[first : last+1]), proper})
		}
		first = last
	}
	return doubts
}

// doubtEnd returns the last of the capitalised words that start at first or, of a word in lower case, first. It is -1 if they can be no name.
func (r *reading) doubtEnd(first int) (last int, proper bool) {
	t := r.terms[first]
	if t.Kind != Word {
		return -1, false
	}
	capitalised := func(i int) bool { return r.at(i).Kind == Word && r.at(i).capitalised() && !r.caseless }
	for last = first; capitalised(first) && !r.terms[last].possessive; last++ {
		if (r.at(last+1).Text == "&" || r.wordIn(last+1, "-") || r.wordIn(last+1, "of") && last == first) && capitalised(last+2) && !is(r.terms[last].Word, abbreviation) {
			last++
		} else if !capitalised(last + 1) {
			break
		}
	}
	words := r.terms[first : last+1]
	// Capitalised words that are a whole clause may be only a title.
	proper = capitalised(first) && (!t.opens || t.capitals() || last > first && (r.subjectOf(last) || r.at(last+1).Kind == Word))
	// A sentence's first word may be a verb: "Analyse Zorblax".
	verb := t.opens && (is(t.Word, neutral|cue|instruction) || slices.Contains(requests, t.Word))
	if verb || !slices.ContainsFunc(words, func(w Term) bool {
		return w.Kind == Word && len(w.Word) > 1 && !is(w.Word, everyday&^ordinary|legal) && !slices.Contains(requests, w.Word) && (proper || !isDerived(w.Word) && (!is(w.Word, ordinary) || r.subjectOf(last)))
	}) {
		return -1, false
	}
	return last, proper
}

// requests are verbs that a company's name may follow, and doings those that follow it.
var (
	requests = []string{"analyse", "analyze", "assess", "evaluate", "explain", "review", "research", "summarise", "summarize", "describe", "compare", "discuss", "show", "buy", "sell"}
	doings   = []string{"employ", "own", "owe", "sell", "operate", "face", "compete", "acquire", "buy", "repurchase", "lose", "invest", "disclose", "perform", "profitable"}
)

// isDerived reports whether a word has an ending of English grammar, which names seldom have.
func isDerived(word string) bool {
	return slices.ContainsFunc([]string{"ing", "ed", "tion", "sion", "ment", "ness", "ity", "itie", "ly", "able", "ive"}, func(ending string) bool {
		return strings.HasSuffix(strings.TrimSuffix(word, "s"), ending)
	})
}

// standsAsCompany reports whether words open the text, own what follows them, are asked about, or are what a verb asks of.
func (r *reading) standsAsCompany(first, last int) bool {
	t, next := r.terms[first], r.at(last+1)
	named := t.capitalised() && !t.opens && !r.caseless
	switch {
	case r.wordIn(first-1, "in", "a", "an", "its", "their") || !named && r.at(first-1).Kind == Word && !r.wordIn(first-1, requests...) && !r.at(first-1).Neutral():
		return false
	case t.opens || r.subjectOf(last) || r.wordIn(first-1, requests...):
		return true
	case r.wordIn(first-1, "did", "does", "do", "is", "was", "has", "will", "can", "would", "should"):
		return named || next.Kind != Word || next.Neutral() || r.wordIn(last+1, doings...)
	case r.wordIn(first-1, "of", "for", "at", "about", "by", "from"):
		return named || next.Kind != Word
	}
	return named && (r.wordIn(first-1, "are", "were", "the", "main", "biggest", "largest") && next.Kind == Word || r.wordIn(first-1, "runs", "owns", "audits", "leads", "founded"))
}
