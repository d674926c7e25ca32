package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
)

var (
	// polarWords say which side of zero an amount lies on. Those of the first group are the lower side.
	polarWords = lazy.Regexp(`(?i)\b(?:(loss(?:es)?|lost|deficit|expenses?|charges?|used|outflows?|decrease|unfavou?rabl[ey]|negative(?:ly)?|headwind|drag)|` +
		`gains?|income|profit|earn(?:ed|ings)|benefit|credit|provided|generated|inflows?|increase|favou?rabl[ey]|positive(?:ly)?|tailwind|boost|benefited)\b`)
	// ofPayments are the captions of rows whose brackets only show a subtraction.
	ofPayments = lazy.Regexp(`(?i)purchas|payment|paid|repa[iy]|retire|dividend|distribution|acqui|addition|expenditure|spending|cost|tax|provision|depreciation|amortization|less|allowance|elimination|treasury|^\W*$`)
	nounPhrase = lazy.Regexp(`^ (?:net )?(?:cash )?\pL+`)
	// effect is the word that opens "a loss of", "unfavorable volumes of" or "reduced sales by".
	effect    = lazy.Regexp(`(?i)\b(?:(?:un)?favou?rable(?:\s+[\pL/&-]+){0,4}\s+of|\pL+\s+(?:(?:impact|effect)s?\s+)?of|(?:(?:positively|negatively|(?:un)?favou?rably)\s+\pL+|increased|decreased|reduced|lowered|benefited)(?:\s+[\pL\d&-]+){1,7}\s+by)\s+(?:approximately |about )?$`)
	inBracket = lazy.Regexp(`\([^()]*\)`)
)

// polarity returns -1 or 1 for the last such word of a text, or 0.
func polarity(text string) int {
	found := polarWords().FindAllStringSubmatch(strings.ReplaceAll(strings.ToLower(text), "income tax", ""), -1)
	switch {
	case found == nil:
		return 0
	case found[len(found)-1][1] != "":
		return -1
	}
	return 1
}

// effectIn returns the polarity of the words that lead up to a number.
func effectIn(lead string) int {
	word, _, _ := strings.Cut(strings.Join(strings.Fields(effect().FindString(lead)), " "), " ")
	return cmp.Or(polarity(word), way(strings.ToLower(word), &piece{}))
}

// polarity says whether a number is a loss, an expense or an outflow (-1), or the opposite (1). It is 0 where that can't be told.
func (n number) polarity() int {
	if !n.tabular {
		return cmp.Or(n.sign, polarity(nounPhrase().FindString(n.text[n.End:min(len(n.text), n.End+40)])), n.effect)
	}
	if strings.Contains(n.name, "from operating activities") {
		return n.sign
	}
	title, _, _ := strings.Cut(n.heading, "\n")
	for _, caption := range []string{n.name + " " + n.head, title} {
		plain, bracketed := polarity(inBracket().ReplaceAllString(caption, "")), polarity(strings.Join(inBracket().FindAllString(caption, -1), ""))
		switch {
		case plain*bracketed < 0: // "income (loss)"
			return plain * n.sign
		case caption == title || ofPayments().MatchString(caption):
			return 0
		case plain < 0 && n.signed:
			return -n.sign // a charge in brackets, in a row of others without, is a credit
		case plain < 0:
			return -1
		case plain > 0 && (n.sign > 0 || !strings.Contains(strings.ToLower(caption), "gain")):
			return n.sign
		case plain > 0:
			return 1 // a cash flow statement subtracts its gains
		}
	}
	return 0
}

// polarity is the same for the words that stand nearest to a figure. A metric's name counts only for "profit" and "loss".
func (f *figure) polarity() int {
	s := f.in
	first, _ := f.clause()
	for i := f.at + 1; i < f.at+4; i++ {
		if s.says(i, i+1, winds) {
			return polarity(s.word(i))
		}
	}
	if side := polarity(nounPhrase().FindString(s.words(f.at+1, f.at+5))); side != 0 && !strings.Contains(s.words(f.at+1, f.at+4), "income") {
		return side
	}
	// "A loss of", "a loss on securities of", "provided".
	reach := map[bool]int{true: 7, false: 3}[s.word(f.first-1) == "of"]
	for i := f.first - 1; i >= max(first, f.lead, f.first-reach); i-- {
		if side := polarity(s.word(i)); side != 0 && (s.token(i).Kind != query.MetricTerm || containsAny(s.word(i), []string{"profit", "loss", "gain"})) {
			// "A loss on equity gains", "an unfavourable effect on income": the first of two decides.
			if earlier := polarity(s.words(max(first, f.lead, i-4), i)); earlier != 0 && earlier != side {
				return 0
			}
			return side
		}
	}
	return 0
}

// otherWay catches a rise given as a fall and a loss as a profit, and the reverse.
func (j *judgement) otherWay(f *figure, p *piece, n number) string {
	if !j.opposes(f, n) {
		return ""
	}
	return fmt.Sprintf("%s has the opposite sign: %q", p.ID, strings.TrimSpace(strings.ToValidUTF8(n.text[max(n.Start-len(n.line), n.Start-40, 0):n.End], "")))
}

func (j *judgement) opposes(f *figure, n number) bool {
	value := &piece{Label: n.name, Measure: "calculation"}
	written, theirs := j.sign(f), n.polarity()
	moved := cmp.Or(written, f.moved, way(f.turn(value), value), f.effect())
	// "A gain of" is as often a level as a rise.
	gain := strings.HasPrefix(f.mover, "gain")
	switch ours := f.polarity(); {
	case n.isEffect() && written == 0 && moved != 0 && !gain && (!f.relative || f.effect() != 0):
		return moved*theirs < 0
	case (n.change || n.signed && n.kind() == proportion) && moved != 0:
		return moved*n.sign < 0 && (theirs >= 0 || !n.tabular || n.kind() == proportion)
	case f.moved != 0 && !gain:
		return n.sign < 0 && f.moved > 0 && n.tabular && strings.Contains(strings.ToLower(n.name), "decrease")
	case written < 0:
		return n.sign >= 0 && theirs >= 0 && !f.deducted && !ofPayments().MatchString(n.name) && !containsAny(strings.ToLower(n.line), []string{"loss", "decreas", "declin", "lower"})
	case written > 0:
		return (n.sign < 0 || n.isEffect()) && theirs < 0 || n.sign < 0 && theirs == 0 && !ofPayments().MatchString(n.name)
	case f.lost:
		return theirs > 0 && (!n.change || n.kind() == proportion) || theirs == 0 && n.sign > 0 && (f.in.word(f.first-1) == "negative" || strings.Contains(n.metric, "equity")) && !ofPayments().MatchString(n.name)
	case ours != 0 && (!n.change || !n.tabular && f.in.says(f.at, f.at+4, winds)):
		return ours*theirs < 0 || theirs == 0 && n.tabular && n.sign < 0 && ours > 0 && (f.in.says(f.lead, f.at+4, " inflow inflows provided ") || n.signed && !ofPayments().MatchString(n.name+n.head))
	}
	return j.dropsBrackets(f, n)
}

// isEffect reports whether prose gives a number as what something did to something else: "reduced sales by".
func (n number) isEffect() bool {
	return !n.tabular && !n.change && (strings.Contains(n.text[max(n.Start-24, 0):n.Start], " by") || strings.Contains(n.name, "favo"))
}

// dropsBrackets reports whether a fall or a loss in a table is given with no word for it. A payment needs none.
func (j *judgement) dropsBrackets(f *figure, n number) bool {
	theirs := n.polarity()
	if !n.tabular || n.sign >= 0 || !n.change && (theirs > 0 || theirs == 0 && !n.signed || ofPayments().MatchString(n.name+n.head)) {
		return false
	}
	return !f.unsigned && !f.contrasted && !f.amount.SignUnsure && !f.mayBeFall(&piece{Label: n.name}) && !j.speaksOfFall(f) &&
		(n.change || !append(scope{f.in}, f.in.labels()...).speaksOfLoss())
}

// winds are the nouns for an effect, which may follow an amount at some distance.
const winds vocabulary = " headwind tailwind drag boost "

// speaksOfLoss leaves out words in brackets, as "income (loss)" says nothing of one amount.
func (sc scope) speaksOfLoss() bool {
	return slices.ContainsFunc(sc, func(s *statement) bool {
		return lowerSide().MatchString(inBracket().ReplaceAllString(s.words(0, len(s.tokens)), ""))
	})
}

var lowerSide = lazy.Regexp(`\b(?:los[st]|deficit|expense|cost|charge|use[sd]|spen[dt]|outflow|negative|drag|burn)`)

var tookOff = lazy.Regexp(`^ # (?:\w+ ){0,3}?(?:off|from|out of)\b`)

// effect is the direction of "boosted sales by $5" and "took $5 off", or 0.
func (f *figure) effect() int {
	s := f.in
	if s.says(f.first-1, f.first, " took takes knocked shaved subtracted ") && tookOff().MatchString(s.words(f.at, f.at+6)) {
		return -1
	}
	first, _ := f.clause()
	for i := f.first - 2; i >= max(first, f.lead) && s.word(f.first-1) == "by"; i-- {
		if side := way(s.word(i), &piece{}); side != 0 && strings.HasSuffix(s.word(i), "ed") {
			return side
		}
	}
	return 0
}
