package planner

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// A wording is a question's terms, and which of them a rule has accounted for.
// Rules match a line of its lower-case words, in which hyphens are spaces, a
// company is CO, and each term of an instruction is a semicolon.
type wording struct {
	terms []query.Term
	used  []bool
	line  string
	// starts holds each term's place in line.
	starts []int
}

func newWording(terms []query.Term) *wording {
	w := &wording{terms: terms, used: make([]bool, len(terms))}
	for _, t := range terms {
		w.starts = append(w.starts, len(w.line)+1)
		switch {
		case isCompany(t):
			w.line += " CO"
		case t.Kind == query.Instruction:
			w.line += " ;"
		case t.Word != "-":
			w.line += " " + strings.Join(strings.Fields(strings.NewReplacer("-", " ", "/", " / ").Replace(t.Word)), " ")
		}
	}
	w.line += " "
	w.take(waysOfAsking)
	return w
}

// clone returns a copy on which rules can be tried.
func (w *wording) clone() *wording {
	trial := *w
	trial.used = slices.Clone(w.used)
	return &trial
}

// A rule is a pattern over whole words of a wording's line, compiled on first use.
type rule lazy.Pattern

func words(pattern string) rule {
	return rule(lazy.Regexp(` (?:` + pattern + `) `))
}

// match returns the terms of each match of a rule, and the first match's groups.
// A match must not cut through a term: "dividends" is not in "dividends paid".
func (w *wording) match(r rule) (matched []int, groups []string) {
	for from := 0; from < len(w.line); {
		at := r().FindStringSubmatchIndex(w.line[from:])
		if at == nil {
			break
		}
		start, end := from+at[0]+1, from+at[1]
		if !slices.Contains(w.starts, start) || end < len(w.line) && !slices.Contains(w.starts, end) {
			from = start
			continue
		}
		for i, position := range w.starts {
			if start <= position && position < end {
				matched = append(matched, i)
			}
		}
		if groups == nil {
			groups = r().FindStringSubmatch(w.line[start-1:])
		}
		from = end - 1
	}
	return matched, groups
}

func (w *wording) has(r rule) bool {
	_, groups := w.match(r)
	return groups != nil
}

// take accounts for every match of a rule, and reports whether any was new.
func (w *wording) take(r rule) bool { return w.takeGroups(r) != nil }

func (w *wording) takeGroups(r rule) []string {
	matched, groups := w.match(r)
	fresh := false
	for _, i := range matched {
		fresh = fresh || !w.used[i] && !isCompany(w.terms[i])
		w.used[i] = true
	}
	if !fresh {
		return nil
	}
	return groups
}

// use accounts for the terms from first to last, both included.
func (w *wording) use(first, last int) {
	for i := first; i <= last; i++ {
		w.used[i] = true
	}
}

// takeIfLast takes a rule's words if that leaves none unexplained.
func (w *wording) takeIfLast(r rule, allowed bool) bool {
	matched, _ := w.match(r)
	return allowed && !slices.ContainsFunc(w.leftover(), func(i int) bool { return !slices.Contains(matched, i) }) && w.take(r)
}

// open returns the positions of the terms of a kind that no rule has taken.
func (w *wording) open(kind query.TermKind) []int {
	var positions []int
	for i, t := range w.terms {
		if t.Kind == kind && !w.used[i] {
			positions = append(positions, i)
		}
	}
	return positions
}

// weighty words are ways of comparing that do change which figure is meant, so a rule must take them.
var weighty = strings.Fields(`average mean ratio percent percentage % / * + = combined less plus before after book high low record cagr
	compound compounded rate basis delta pay paid held hold spend spending spent earn earned size level order close say says said mention mentioned`)

// leftover returns the positions of the words that nothing has accounted for.
func (w *wording) leftover() []int {
	var positions []int
	for i, t := range w.terms {
		plain := t.Kind == query.Word || t.Kind == query.Filler || t.Kind == query.Mark
		if !w.used[i] && (t.Kind == query.Number || t.Kind == query.Word && !t.Neutral() || plain && slices.Contains(weighty, t.Word)) {
			positions = append(positions, i)
		}
	}
	return positions
}

// phrases returns the terms at the positions as they were typed, neighbours joined.
func (w *wording) phrases(positions []int) []string {
	var phrases []string
	for i := 0; i < len(positions); i++ {
		first := positions[i]
		for i+1 < len(positions) && (positions[i+1] == positions[i]+1 || positions[i+1] == positions[i]+2 && w.terms[positions[i]+1].Word == "-") {
			i++
		}
		phrases = lists.AppendNew(phrases, query.Text(w.terms[first:positions[i]+1]))
	}
	return phrases
}

// between returns the words that stand between two terms.
func (w *wording) between(left, right int) string {
	return strings.TrimSpace(w.line[w.starts[left+1]-1 : w.starts[right]])
}

// separateTopics can be listed beside a metric without narrowing it.
var separateTopics = strings.Fields("headcount employees risk risks outlook guidance strategy competitors")

// clauseOf numbers the separate questions of a text: "What was revenue, and why did it rise?" has two.
func (w *wording) clauseOf(position int) int {
	clause := 0
	for i := 1; i <= position; i++ {
		if i+1 < len(w.terms) && isMetric(w.terms[i-1]) && w.terms[i].Word == "and" && slices.Contains(separateTopics, w.terms[i+1].Word) && i < position {
			clause++
		}
		if slices.Contains([]string{"and", "?", ".", ";", "also"}, w.terms[i-1].Word) &&
			slices.Contains([]string{"what", "how", "why", "who", "which", "summarize", "summarise", "describe"}, w.terms[i].Word) {
			clause++
		}
	}
	return clause
}

func isCompany(t query.Term) bool { return t.Kind == query.CompanyTerm || t.Kind == query.UnknownTerm }

func isPeriod(t query.Term) bool { return t.Kind == query.PeriodTerm }

func isMetric(t query.Term) bool { return t.Kind == query.MetricTerm }
