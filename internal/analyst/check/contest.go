package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// Among the words for a number, these say whether it is a change or a level.
const changeWord, levelWord = "±", "="

// These say whether it stands under a heading for a quarter or for the year so far.
const quarterWord, longerWord = "3M", "YTD"

var headingLength = lazy.Regexp(`(?i)(quarter|three months)|year.to.date|(?:six|nine) months`)

// betterDescribed catches a number of a passage that is given for what the passage says of another.
//
// Only the words that tell the two apart count. The other wins if the figure's own words
// have more of its than of the number's, and nothing around the figure speaks for the number.
func (j *judgement) betterDescribed(f *figure, p *piece, n number) string {
	if p.Kind != runtime.KindPassage || n.name == "" {
		return ""
	} else if n.change && f.isShare() {
		return fmt.Sprintf("in %s it is a change, but the answer gives it as a share", p.ID)
	}
	// An answer whose first words name nothing in the passage gives what was asked for.
	if w := j.wordsFor(f); f == j.figures[0] && f.in.index == 0 && !f.in.cell && !slices.ContainsFunc(j.numbersOf(p), func(other number) bool { return j.overlap(f, other) > 0 }) {
		w.own = slices.Concat(w.own, without(j.telling(j.question.words(0, len(j.question.tokens))), w.own))
	}
	for _, rival := range j.numbersOf(p) {
		if !rival.alike(n) || rival.name == "" || rival.Value.Abs().Equal(n.Value.Abs()) || rival.Scale != 0 && slices.ContainsFunc(append(n.scales, 0), func(scale int32) bool { return rival.Shows(n.Value.Shift(scale)) }) ||
			rival.cell != nil && n.cell != nil && !rival.cell.alongside(n.cell) && !slices.ContainsFunc(f.claims[period].named, func(m mention) bool { return rival.cell.cover(m, false, false) == fits }) {
			continue
		}
		if j.outdoes(f, rival, n) && !j.gives(f, rival) && j.otherWay(f, p, rival) == "" {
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
	if rival.heading == n.heading && (rival.line == n.line || !n.tabular || !totalRow().MatchString(rival.name) && common(j.telling(rival.name), j.telling(n.heading)) != nil && rival.metric() == "") {
		rival.heading, n.heading = "", "" // it may name both
	}
	if !n.tabular && rival.rest != n.rest {
		n.sequel += " " + n.opening // against another sentence's number, all that leads up to it speaks for it
	}
	w := j.wordsFor(f)
	name, all := j.wordsOf(n)
	theirName, theirAll := j.wordsOf(rival)
	ours, theirs := without(name, theirAll), without(theirName, all)
	named := common(theirs, w.own)
	pro, contra := len(common(without(all, theirAll), w.own)), len(common(without(theirAll, all), w.own))
	whole := len(named) == len(theirs)
	switch metric := n.metric(); {
	case n.basis != "" && rival.basis != "" && n.basis != rival.basis && slices.Contains(w.own, n.basis),
		rival.tabular != n.tabular && (!whole || common(without(name, []string{"revenue"}), w.own) != nil),
		// Prose says less plainly what a number is, so another sentence's must be named by its subject.
		!n.tabular && rival.rest != n.rest && named != nil && !whole && (named[0] != theirs[0] || common(j.telling(n.rest), without(w.own, theirAll)) != nil),
		!n.tabular && (!whole || slices.Equal(named, []string{"revenue"})) && n.kind() == money && rival.Value.Abs().GreaterThan(n.Value.Abs().Mul(decimal.NewFromInt(30))),
		rival.change != n.change && rival.change && f.isShare(),
		metric != "" && n.tabular && slices.Contains(w.own, metric) && !slices.Contains(theirAll, metric):
		return false
	case pro == 0 && contra == 0 && rival.tabular && n.tabular && theirName != nil && without(theirName, name) == nil:
		// The answer names the rival's row in full, and has none of the words that this one adds.
		ours = without(ours, []string{"total"})
		return without(theirName, w.own) == nil && ours != nil && common(ours, w.around) == nil
	case contra <= pro:
		return false
	case n.change && !rival.change && n.kind() == money && (f.moved != 0 || f.noun() != ""), rival.change && !n.change && n.kind() == proportion && f.moved == 0 && f.turned != "":
		return false
	case named == nil:
		// A heading, or being a change, decides only between numbers of one name.
		return pro == 0 && (without(name, theirName) == nil || !n.tabular && len(common(name, theirName)) > 1) && (without(theirName, name) == nil || !n.tabular && len(common(name, theirName)) > 1)
	case whole:
		return (pro > 0 || len(common(ours, w.sentence)) < len(named)) && (name == nil || without(name, w.own) != nil || len(theirName) > len(name) && without(name, theirName) == nil)
	case pro > 0 || name != nil && without(name, w.sentence) == nil, n.tabular && common(ours, w.sentence) != nil,
		len(named) == 1 && named[0] != theirs[0] && without(w.own, append(theirAll, levelWord)) != nil:
		return false
	}
	return len(common(ours, w.around)) < max(len(common(theirs, w.around)), 1)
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
	if ofRepurchases().MatchString(n.name) {
		name = including(including(name, "share_repurchases"), "repurchas")
	}
	if n.tabular && totalRow().MatchString(n.name) {
		name = append(name, "total")
	}
	if metric := n.metric(); n.tabular && metric != "" {
		name = including(name, metric)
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

// A description holds the words that say what a figure is: its own, those with the rest of its sentence's, and those with all that it is read in the light of.
type description struct{ own, sentence, around []string }

func (j *judgement) wordsFor(f *figure) *description {
	if f.description != nil {
		return f.description
	}
	var said []string
	s := f.in
	of := func(s *statement, first, end int) (words []string) {
		terms := make([]query.Term, 0, end-first)
		for _, t := range s.tokens[first:end] {
			terms = append(terms, t.Term)
			if t.Kind == query.PeriodTerm || monthOf(t.Text) != 0 {
				words = append(words, monthsIn(t.Text)...)
			} else if t.Word == "total" || strings.HasPrefix(t.Word, "total ") || t.Word == "consolidated" {
				words = append(words, "total")
			}
		}
		for _, m := range s.within(metric, first, end) {
			if m.names[0] == "share_repurchases" {
				words = append(words, m.names[0], "repurchas")
			}
		}
		return append(words, tellingTerms(terms)...)
	}
	first, end := f.span()
	if opens, _ := f.clause(); opens > first && of(s, opens, f.at) != nil && !s.says(first, min(first+2, opens), " in for at ") {
		first = opens
	}
	said = of(s, first, end)
	// What stands between commas, as "which leaves out other income" does, is not what the figure is.
	if opens, _ := f.clause(); opens > first {
		for i := first; i < opens; i++ {
			if s.word(i) == "," && s.says(i+1, i+2, " which after before excluding including leaving net ") {
				said = slices.Concat(of(s, first, i), of(s, opens, end))
				break
			}
		}
	}
	// A figure with no words of its own goes on from the one before, or gives what was asked for.
	bare := len(filter(said, func(word string) bool { return monthOf(strings.ToTitle(word[:1])+word[1:]) == 0 })) == 0
	if at := slices.Index(s.figures, f); at > 0 && (bare || f.reachedBy() != nil) {
		earlier := j.wordsFor(s.figures[at-1]).own
		said = append(said, without(earlier, []string{changeWord, levelWord, sequential, annual})...)
	} else if f == j.figures[0] && bare && !s.cell {
		said = append(said, of(j.question, 0, len(j.question.tokens))...)
	}
	if !s.cell && (s != s.block.statements[0] || s.index == 0) && f == s.figures[0] && (s.says(0, 1, " it its ") || s.says(0, 2, divisions)) {
		before := j.question
		if s.index > 0 {
			before = j.statements[s.index-1]
		}
		for i, t := range before.tokens {
			if t.Text != t.Word && t.Kind == query.Word && (len(before.figures) == 0 || s.index == 0) {
				said = append(said, of(before, i, i+1)...)
			}
		}
	}
	_, closes := f.clause()
	if at := slices.Index(s.figures, f); at+1 < len(s.figures) {
		closes = min(closes, s.figures[at+1].at)
	}
	if basis := cmp.Or(basisIn(s.words(f.at, closes)), basisIn(s.words(first, f.at))); basis != "" {
		said = append(said, basis)
	}
	for _, label := range s.labels() {
		said = append(append(said, of(label, 0, len(label.tokens))...), basisIn(label.words(0, len(label.tokens))))
	}
	if at := slices.Index(s.figures, f); at+1 < len(s.figures) && s.figures[at+1].at == closes {
		closes = end
	}
	_, tail := s.figures[len(s.figures)-1].span()
	sentence := slices.Concat(said, of(s, 0, max(end, closes)), of(s, max(end, tail), len(s.tokens)))
	around := slices.Clone(sentence)
	for _, other := range slices.Concat(j.context(s)...) {
		around = append(around, of(other, 0, len(other.tokens))...)
	}
	for _, m := range f.claims[period].named {
		if len(m.periods) > 0 {
			said = append(said, map[query.Span]string{query.Quarter: quarterWord, query.Half: longerWord, query.YearToDate: longerWord}[m.periods[0].Span])
		}
	}
	if f.moved != 0 && !f.relative {
		said = append(said, changeWord)
	} else if s.says(f.first-1, f.first, " to ") && f.other == nil || s.says(f.first-1, f.first, " was were totaled reached ") && !s.says(0, len(s.tokens), rises+falls+"change growth ") {
		said = append(said, levelWord)
	}
	f.description = &description{without(said, []string{""}), sentence, around}
	return f.description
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
const meaningful vocabulary = " made produced data average before after rate paid compute "

func tellingTerms(terms []query.Term) (words []string) {
	for i, t := range terms {
		switch {
		case i > 0 && len(t.Text) == 1 && terms[i-1].Word == "class":
			words = including(words, "class_"+t.Word)
		case len(t.Word) == len("class a") && strings.HasPrefix(t.Word, "class "):
			words = append(words, "clas", strings.ReplaceAll(t.Word, " ", "_"))
		case t.Kind == query.MetricTerm:
			words = including(words, strings.Replace(t.Metric, "ppe", "capex", 1))
			if t.Metric == "revenue" {
				continue
			}
			fallthrough
		case isContent(t) && len(t.Word) > 1 && !linking.has(t.Word), t.Kind == query.UnknownTerm, meaningful.has(t.Word):
			for _, word := range keyWords(t.Text) {
				words = including(words, cmp.Or(synonyms[stem(word)], placeStem(word)))
			}
		case t.Text == "US" || t.Text == "U.S":
			words = append(words, "unit", "stat")
		}
	}
	return words
}

// synonyms are stems that answers and filings use for one thing.
var synonyms = map[string]string{
	"made": "produc", "built": "produc", "manufactur": "produc", "shipp": "deliver", "repaid": "repay", "repayment": "repay", "borrow": "issuanc",
	"staff": "employe", "workforc": "employe", "headcount": "employe", "peopl": "employe", "worker": "employe", "employ": "employe", "buyback": "repurchas", "ad": "advertis", "ads": "advertis", "currenc": "exchang", "fx": "exchang",
}

var ofRepurchases = lazy.Regexp(`(?i)repurchase[ds]|stock acquired|treasury stock|purchases? of (?:\w+ )?stock`)

var totalRow = lazy.Regexp(`(?i)^\s*(?:total|consolidated)`)

var ofPlace = lazy.Regexp(`^(.{4,}?)(?:ian|ean|an|ia|ese|a)$`)

// placeStem is [stem], and also the same for "Canada" and "Canadian".
func placeStem(word string) string { return stem(ofPlace().ReplaceAllString(word, "$1")) }

const linking vocabulary = " driven due primarily mainly partially partly offset including includes included reflecting reflects respectively compared approximately per net were "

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

// namesLineOf reports whether an answer has words for a passage's number that set it apart from the whole company's value.
func (j *judgement) namesLineOf(f *figure, p, whole *piece) bool {
	around := j.wordsFor(f).around
	return slices.ContainsFunc(j.numbersOf(p), func(n number) bool {
		_, words := j.wordsOf(n)
		return j.equals(f, n) && common(without(append(words, j.telling(p.Label)...), append(j.telling(whole.Label), levelWord)), around) != nil
	})
}

// overlap counts the words of a number's own that a figure's sentence has.
func (j *judgement) overlap(f *figure, n number) int {
	name, _ := j.wordsOf(n)
	return len(common(name, j.wordsFor(f).sentence))
}
