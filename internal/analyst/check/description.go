package check

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

// A description holds the words that say what a figure is: its own, those with the
// rest of its sentence's, and those with all that it is read in the light of.
type description struct{ own, sentence, around words }

func (j *judgement) descriptionOf(f *figure) *description {
	if f.description != nil {
		return f.description
	}
	s, own := f.in, j.ownWords(f)
	_, end := f.span()
	_, closes := f.clause()
	if next := f.next(); next != nil && next.at <= closes {
		closes = end
	}
	_, tail := s.figures[len(s.figures)-1].span()
	sentence := slices.Concat(own, s.telling(0, max(end, closes)), s.telling(max(end, tail), len(s.tokens)))
	around := slices.Clone(sentence)
	for _, other := range slices.Concat(j.context(s)...) {
		around = append(around, other.telling(0, len(other.tokens))...)
	}
	f.description = &description{append(own, f.markers()...).without(words{""}), sentence, around}
	return f.description
}

// ownWords returns those of a figure's clause and labels, and those that it takes over from before.
func (j *judgement) ownWords(f *figure) words {
	s, own := f.in, f.clauseWords()
	if _, end := f.span(); end == f.trail && end < len(s.tokens) && strings.HasSuffix(s.word(end), "ed") {
		own = append(own, s.telling(end, end+1)...) // "$1 billion remained under the $2 billion plan"
	}
	// A figure with no words of its own goes on from the one before, or gives what was asked for.
	bare := !slices.ContainsFunc(own, func(word string) bool { return monthOf(strings.ToUpper(word[:1])+word[1:]) == 0 })
	if at := slices.Index(s.figures, f); at > 0 && (bare || f.reachedBy() != nil) {
		own = append(own, j.descriptionOf(s.figures[at-1]).own.without(words{changeWord, levelWord, sequential, annual})...)
	} else if f == j.figures[0] && bare && !s.cell {
		own = append(own, j.question.telling(0, len(j.question.tokens))...)
	}
	for _, label := range s.labels() {
		own = append(own, label.telling(0, len(label.tokens))...)
	}
	return append(own, j.antecedent(f)...)
}

func (f *figure) clauseWords() words {
	s := f.in
	first, end := f.span()
	opens, _ := f.clause()
	// A phrase that opens a sentence counts only if it says where, or the figure's own clause says nothing.
	if opens <= first || s.word(first) == "excluding" || s.telling(opens, f.at) != nil && !s.says(first, min(first+2, opens), " in for at ") {
		return s.telling(max(first, opens), end)
	}
	// What stands between commas, as "which leaves out other income" does, is not what the figure is.
	for i := first; i < opens; i++ {
		if s.word(i) == "," && s.says(i+1, i+2, " which after before excluding including leaving net ") {
			return append(s.telling(first, i), s.telling(opens, end)...)
		}
	}
	return s.telling(first, end)
}

// antecedent returns the names that "it" or "the segment" refers to, where that opens a figure's sentence.
func (j *judgement) antecedent(f *figure) (names words) {
	s, before := f.in, j.question
	if s.index > 0 {
		before = j.statements[s.index-1]
	}
	if s.cell || f != s.figures[0] || !s.says(0, 1, " it its ") && !s.says(0, 2, divisions) || s.index > 0 && (before.block != s.block || before.figures != nil) {
		return nil
	}
	for i, t := range before.tokens {
		if t.Text != t.Word && t.Kind == query.Word {
			names = append(names, before.telling(i, i+1)...)
		}
	}
	return names
}

// markers says whether a figure is a change or a level, what it is measured from, and how long its period is.
func (f *figure) markers() words {
	s := f.in
	first, _ := f.span()
	opens, closes := f.clause()
	if next := f.next(); next != nil {
		closes = min(closes, next.at)
	}
	found := words{cmp.Or(basisIn(s.words(f.at, closes)), basisIn(s.words(max(first, opens), f.at)))}
	for _, label := range s.labels() {
		found = append(found, basisIn(label.words(0, len(label.tokens))))
	}
	for _, m := range f.claims[period].named {
		if len(m.periods) > 0 {
			found = append(found, map[query.Span]string{query.Quarter: quarterWord, query.Half: longerWord, query.YearToDate: longerWord}[m.periods[0].Span])
		}
	}
	switch {
	case f.moved != 0 && !f.relative:
		return append(found, changeWord)
	case s.word(f.first-1) == "to" && f.other == nil, s.says(f.first-1, f.first, " was were totaled reached ") && !s.says(0, len(s.tokens), rises+falls+"change growth "):
		return append(found, levelWord)
	}
	return found
}

// next returns the figure after one in its statement, or nil.
func (f *figure) next() *figure {
	if at := slices.Index(f.in.figures, f) + 1; at < len(f.in.figures) {
		return f.in.figures[at]
	}
	return nil
}

var (
	ofRepurchases = lazy.Regexp(`(?i)repurchase[ds]|stock acquired|treasury stock|purchases? of (?:\w+ )?stock`)
	totalRow      = lazy.Regexp(`(?i)^\s*(?:total|consolidated)`)
	headingLength = lazy.Regexp(`(?i)(quarter|three months|1[23] weeks)|year.to.date|(?:six|nine) months|(?:2[46]|3[69]) weeks`)
)

// wordsOf returns the words of a number's row and column, or its clause; and those with its heading's and its markers.
func (l *ledger) wordsOf(n number) (name, all words) {
	name = l.telling(n.name + " , " + n.head)
	if ofRepurchases().MatchString(n.name) {
		name = lists.AppendNew(name, repurchases...)
	}
	if n.tabular {
		name = append(name, monthsIn(n.name)...)
	}
	if n.tabular && totalRow().MatchString(n.name) {
		name = append(name, totalWord)
	}
	if n.metric != "" {
		name = lists.AppendNew(name, n.metric)
	}
	all = slices.Concat(name, l.telling(n.heading), l.telling(n.sequel))
	if m := headingLength().FindStringSubmatch(n.heading); m != nil && !n.tabular {
		all = append(all, map[bool]string{true: quarterWord, false: longerWord}[m[1] != ""])
	}
	if n.basis != "" && n.change {
		all = append(all, n.basis)
	}
	if n.kind() == money {
		all = append(all, map[bool]string{true: changeWord, false: levelWord}[n.change])
	}
	return name, all
}
