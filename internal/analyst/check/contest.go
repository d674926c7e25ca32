package check

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/runtime"
)

// Among the words for a number, these say whether it is a change or a level.
const changeWord, levelWord = "±", "="

// betterDescribed catches a number of a passage that is given for what the passage says of another.
//
// Only the words that tell the two apart count. The other wins if the figure's own words
// have more of its than of the number's, and nothing around the figure speaks for the number.
func (j *judgement) betterDescribed(f *figure, p *piece, n number) string {
	if p.Kind != runtime.KindPassage || n.name == "" {
		return ""
	}
	for _, rival := range j.numbersOf(p) {
		if !rival.alike(n) || rival.name == "" || rival.Value.Abs().Equal(n.Value.Abs()) ||
			rival.cell != nil && n.cell != nil && !rival.cell.alongside(n.cell) && !slices.ContainsFunc(f.claims[period].named, func(m mention) bool { return rival.cell.cover(m, false, false) == fits }) {
			continue
		}
		if j.outdoes(f, rival, n) && !j.gives(f, rival) {
			return fmt.Sprintf("%s has this number for something else, and %s for %q", p.ID, rival.Text, strings.Join(strings.Fields(rival.name+" "+rival.head), " "))
		}
	}
	return ""
}

// outdoes reports whether the words for a figure are those of a rival rather than of a number.
func (j *judgement) outdoes(f *figure, rival, n number) bool {
	if rival.tabular && n.tabular && (rival.head == "" || n.head == "") {
		rival.head, n.head = "", "" // a row that lines up with no heads may be in any column
	}
	said, around := j.wordsFor(f)
	name, all := j.wordsOf(n)
	theirName, theirAll := j.wordsOf(rival)
	ours, theirs := without(name, theirAll), without(theirName, all)
	named := common(theirs, said)
	pro, contra := len(common(without(all, theirAll), said)), len(common(without(theirAll, all), said))
	switch {
	case contra <= pro:
		return false
	case named == nil:
		// A heading, or being a change, decides only between numbers of one name.
		return pro == 0 && without(name, theirName) == nil && without(theirName, name) == nil
	case len(named) < len(theirs) && (pro > 0 || len(named) == 1 && named[0] != theirs[0]):
		return false
	}
	support := len(common(ours, around))
	return pro > 0 || support == 0 || support < len(common(theirs, around))
}

// gives reports whether any figure of a figure's paragraph or row is a number.
func (j *judgement) gives(f *figure, n number) bool {
	return slices.ContainsFunc(f.in.block.statements, func(s *statement) bool {
		return slices.ContainsFunc(s.figures, func(other *figure) bool { return j.equals(other, n) })
	})
}

// wordsOf returns the words of a number's row and column, or its clause; and those with its heading's.
func (l *ledger) wordsOf(n number) (name, all []string) {
	name = l.telling(n.name + " , " + n.head)
	if n.tabular {
		name = append(name, monthsIn(n.name)...)
	}
	all = slices.Concat(name, l.telling(n.heading))
	if n.kind() == money {
		all = append(all, map[bool]string{true: changeWord, false: levelWord}[n.change])
	}
	return name, all
}

// wordsFor returns the words that say what a figure is, and all those that it is read in the light of.
func (j *judgement) wordsFor(f *figure) (said, around []string) {
	if f.said != nil {
		return f.said, f.around
	}
	s := f.in
	of := func(s *statement, first, end int) (words []string) {
		terms := make([]query.Term, 0, end-first)
		for _, t := range s.tokens[first:end] {
			terms = append(terms, t.Term)
			if t.Kind == query.PeriodTerm || monthOf(t.Text) != 0 {
				words = append(words, monthsIn(t.Text)...)
			}
		}
		return append(words, tellingTerms(terms)...)
	}
	first, end := f.span()
	_, tail := s.figures[len(s.figures)-1].span()
	said = of(s, first, end)
	// A figure with no words of its own goes on from the one before, or gives what was asked for.
	bare := len(filter(said, func(word string) bool { return monthOf(strings.ToTitle(word[:1])+word[1:]) == 0 })) == 0
	if at := slices.Index(s.figures, f); at > 0 && (bare || f.reachedBy() != nil) {
		earlier, _ := j.wordsFor(s.figures[at-1])
		said = append(said, without(earlier, []string{changeWord, levelWord})...)
	} else if f == j.figures[0] && bare && !s.cell {
		said = append(said, of(j.question, 0, len(j.question.tokens))...)
	}
	for _, label := range s.labels() {
		said = append(said, of(label, 0, len(label.tokens))...)
	}
	around = slices.Concat(said, of(s, 0, end), of(s, max(end, tail), len(s.tokens)))
	for _, other := range slices.Concat(j.context(s)...) {
		around = append(around, of(other, 0, len(other.tokens))...)
	}
	if f.moved != 0 && !f.relative {
		said = append(said, changeWord)
	} else if s.says(f.first-1, f.first, " to ") && f.other == nil || s.says(f.first-1, f.first, " was were totaled reached ") && !s.says(0, len(s.tokens), rises+falls+"change growth ") {
		said = append(said, levelWord)
	}
	f.said, f.around = append(said, ""), around
	return f.said, f.around
}

// telling returns the stems of the words in a text that say what it is about.
func (l *ledger) telling(text string) []string {
	words, ok := l.told[text]
	if !ok {
		words = tellingTerms(l.scan(strings.Join(strings.Fields(text), " ")))
		l.told[text] = words
	}
	return slices.Clip(words)
}

// meaningful are words that a question may do without, but that tell one number from another.
const meaningful vocabulary = " made data average before after sequential sequentially rate percentage percent paid "

func tellingTerms(terms []query.Term) (words []string) {
	for i, t := range terms {
		switch {
		case i > 0 && len(t.Text) == 1 && t.Text != t.Word && terms[i-1].Word == "class":
			words = including(words, "class "+t.Word)
		case t.Kind == query.MetricTerm:
			words = including(words, t.Metric)
			if t.Metric == "revenue" {
				continue
			}
			fallthrough
		case isContent(t) && len(t.Word) > 1 && !linking.has(t.Word), t.Kind == query.UnknownTerm, meaningful.has(t.Word):
			for _, word := range keyWords(t.Text) {
				words = including(words, stem(word))
			}
		}
	}
	return words
}

const linking vocabulary = " driven due primarily mainly partially partly offset including includes included reflecting reflects respectively compared approximately per net other were "

func monthsIn(text string) (months []string) {
	for word := range strings.FieldsSeq(text) {
		if monthOf(word) != 0 {
			months = append(months, strings.ToLower(word[:3]))
		}
	}
	return months
}

func common(words, others []string) []string {
	return filter(words, func(word string) bool { return slices.Contains(others, word) })
}

func without(words, others []string) []string {
	return filter(words, func(word string) bool { return !slices.Contains(others, word) })
}
