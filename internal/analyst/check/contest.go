package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
)

// betterDescribed catches a number of a passage that is given for what the passage says of another.
func (j *judgement) betterDescribed(f *figure, p *piece, n number) string {
	if p.Kind != runtime.KindPassage || n.name == "" {
		return ""
	} else if n.change && f.isShare() {
		return fmt.Sprintf("in %s it is a change, but the answer gives it as a share", p.ID)
	}
	said := *j.descriptionOf(f)
	// An answer whose first words name nothing in the passage gives what was asked for.
	if f == j.figures[0] && f.in.index == 0 && !f.in.cell && !slices.ContainsFunc(j.numbersOf(p), func(other number) bool { return j.overlap(f, other) > 0 }) {
		said.own = lists.Union(said.own, j.question.telling(0, len(j.question.tokens)))
	}
	for _, rival := range j.numbersOf(p) {
		if f.mayMean(rival, n) && j.newContest(said, n, rival).rivalWins() && !j.gives(f, rival) && j.otherWay(f, p, rival) == "" {
			return fmt.Sprintf("%s has this number for something else, and %s for %q", p.ID, rival.Text, strings.Join(strings.Fields(rival.name+" "+rival.head), " "))
		}
	}
	return ""
}

// mayMean reports whether a figure that shows one number could have been meant for another, whatever their names.
func (f *figure) mayMean(rival, n number) bool {
	restated := rival.Value.Abs().Equal(n.Value.Abs()) ||
		rival.Scale != 0 && slices.ContainsFunc(append(slices.Clip(n.scales), 0), func(scale int32) bool { return rival.Shows(n.Value.Shift(scale)) })
	inPeriod := rival.cell == nil || n.cell == nil || rival.cell.alongside(n.cell) ||
		slices.ContainsFunc(f.claims[period].named, func(m mention) bool { return rival.cell.cover(m, false, false) == fits })
	switch {
	case restated || !inPeriod || !rival.alike(n) || rival.name == "":
		return false
	case n.change && !rival.change && n.kind() == money:
		return f.moved == 0 && f.noun() == ""
	case rival.change && !n.change:
		return !f.isShare() && (n.kind() != proportion || f.moved != 0 || f.turned == "")
	}
	return true
}

// gives reports whether any figure of a figure's paragraph or row is a number.
func (j *judgement) gives(f *figure, n number) bool {
	return slices.ContainsFunc(f.in.block.statements, func(s *statement) bool {
		return slices.ContainsFunc(s.figures, func(other *figure) bool { return j.equals(other, n) })
	})
}

// A contest holds the words for a figure against those for the number that it shows, and for a rival.
// Only the words that tell the two numbers apart count.
type contest struct {
	said     description
	n, rival number
	// name and theirName are the words of each one's row and column, or clause. Ours and theirs are those that the other has nowhere.
	name, theirName, ours, theirs words
	// theirAll has the rival's heading too, and rest is the number's whole sentence.
	theirAll, rest words
	// named are those of theirs that the figure has.
	named words
	// pro and contra count the figure's own words for each.
	pro, contra int
}

func (l *ledger) newContest(said description, n, rival number) contest {
	if rival.tabular && n.tabular && (rival.head == "" || n.head == "") {
		rival.head, n.head = "", "" // a row that lines up with no heads may be in any column
	}
	// A heading such as "Products and Services" names both.
	isPart := !totalRow().MatchString(rival.name) && rival.metric == "" && l.telling(rival.name).in(l.telling(n.heading)) != nil
	if rival.heading == n.heading && (rival.line == n.line || !n.tabular || isPart) {
		rival.heading, n.heading = "", ""
	}
	if !n.tabular && rival.rest != n.rest {
		n.sequel += " " + n.opening // against another sentence's number, all that leads up to it speaks for it
	}
	c := contest{said: said, n: n, rival: rival, rest: l.telling(n.rest)}
	var all words
	c.name, all = l.wordsOf(n)
	c.theirName, c.theirAll = l.wordsOf(rival)
	c.ours, c.theirs = c.name.without(c.theirAll), c.theirName.without(all)
	c.named = c.theirs.in(said.own)
	c.pro, c.contra = len(all.without(c.theirAll).in(said.own)), len(c.theirAll.without(all).in(said.own))
	return c
}

// rivalWins reports whether the figure's own words are the rival's, and nothing around it speaks as much for the number.
func (c contest) rivalWins() bool {
	switch {
	case c.isBarred():
		return false
	case c.pro == 0 && c.contra == 0 && c.rival.tabular && c.n.tabular && c.theirName != nil && c.theirName.within(c.name):
		// The answer names the rival's row in full, and has none of the words that this one adds.
		added := c.ours.without(words{totalWord})
		return c.theirName.within(c.said.own) && added != nil && added.in(c.said.around) == nil
	case c.contra <= c.pro:
		return false
	case c.named == nil:
		// A heading, or being a change, decides only between numbers of one name.
		return c.pro == 0 && (c.name.within(c.theirName) && c.theirName.within(c.name) || !c.n.tabular && len(c.name.in(c.theirName)) > 1)
	case c.namesRival():
		namesBoth := c.name != nil && c.name.within(c.said.own) && (len(c.theirName) <= len(c.name) || !c.name.within(c.theirName))
		return !namesBoth && (c.pro > 0 || len(c.ours.in(c.said.sentence)) < len(c.named))
	}
	supported := c.pro > 0 || c.name != nil && c.name.within(c.said.sentence) || c.n.tabular && c.ours.in(c.said.sentence) != nil
	// One word is enough if it opens the rival's name, or is all that the figure has.
	enough := len(c.named) > 1 || c.named[0] == c.theirs[0] || c.said.own.without(words{levelWord}).within(c.theirAll)
	return !supported && enough && len(c.ours.in(c.said.around)) < max(len(c.theirs.in(c.said.around)), 1)
}

func (c contest) namesRival() bool { return len(c.named) == len(c.theirs) }

// isBarred reports whether the figure is tied to its number by more than a count of words, or the rival is too unlike it to trust one.
func (c contest) isBarred() bool {
	const farthest = 30
	n, rival, revenue := c.n, c.rival, words{"revenue"}
	switch {
	case n.basis != "" && rival.basis != "" && n.basis != rival.basis && c.said.own.has(n.basis),
		n.metric != "" && c.said.own.has(n.metric) && !c.theirAll.has(n.metric),
		rival.tabular != n.tabular && (c.named == nil || !c.namesRival() || c.name.without(revenue).in(c.said.own) != nil):
		return true
	case n.tabular:
		return false
	case n.kind() == money && rival.Value.Abs().GreaterThan(n.Value.Abs().Mul(decimal.NewFromInt(farthest))) && (!c.namesRival() || slices.Equal(c.named, revenue)):
		return true
	}
	// Prose says less plainly what a number is, so another sentence's must be named by its subject.
	return rival.rest != n.rest && c.named != nil && !c.namesRival() && (c.named[0] != c.theirs[0] || c.rest.in(c.said.own.without(c.theirAll)) != nil)
}

// namesLineOf reports whether an answer has words for a passage's number that set it apart from the whole company's value.
func (j *judgement) namesLineOf(f *figure, p, whole *piece) bool {
	return slices.ContainsFunc(j.numbersOf(p), func(n number) bool {
		_, all := j.wordsOf(n)
		if n.cell != nil && n.cell.months() != 0 && n.cell.months() != whole.months() && j.equals(f, n) {
			return true
		}
		return j.equals(f, n) && append(all, j.telling(p.Label)...).without(append(j.telling(whole.Label), levelWord)).in(j.descriptionOf(f).around) != nil
	})
}

// overlap counts the words of a number's own that a figure's sentence has.
func (j *judgement) overlap(f *figure, n number) int {
	name, _ := j.wordsOf(n)
	return len(name.in(j.descriptionOf(f).sentence))
}
