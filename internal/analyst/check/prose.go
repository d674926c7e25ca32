package check

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/internal/lists"
)

const moveLinks = `\s+(?:(?:of|by|approximately|about|nearly|over)\s+)*(?:\S+(?: billion| million)?,? or\s+)?$`

var (
	// A line of a PDF may end in the middle of a sentence, and the next then opens in lower case.
	sentenceBreak = lazy.Regexp(`[.;!?]\s|\n\s*(?:\n|[•*-]|\(\d\)|\p{Lu})`)
	abbreviated   = lazy.Regexp(`(?:\b\pL\.\pL|\b(?:Inc|Corp|Co|No|vs))$`)
	moveLead      = lazy.Regexp(`(?i)\b(\pL+?)` + moveLinks)
	lossLead      = lazy.Regexp(`(?i)\b(?:loss|negative)` + moveLinks)
	moveTrail     = lazy.Regexp(`(?i)^,? (?:(?:comparable sales|year-over-year|net) )?(?:(decrease|decline|reduction|drop|lower)|increase|growth|higher)\b`)
	// trailEnd closes the words after a number that still speak of it.
	trailEnd  = lazy.Regexp(`[,:;(]| (?:and|or|but|while|with|which|driven|due|primarily|reflecting|compared|versus|from|to|as|including|offset|partially) `)
	sequel    = lazy.Regexp(`^ (?:from|to|as) `)
	yearComma = lazy.Regexp(`(\d),( \d{4})`)
	onlyList  = lazy.Regexp(`^(?:,|,? and)\s+$`)
	// nextInList also passes over the "or 5%" of "$3 billion or 5% and $4 billion or 6%".
	nextInList = lazy.Regexp(`^(?:,? or \S+)?(?:,|,? and)\s+(?:\S+(?: \w+illion)?,? or\s+)?$`)
	listMark   = lazy.Regexp(`,\s+(?:and\s+)?|\s+and\s+`)
	yearAgo    = lazy.Regexp(`(?i)prior year|previous year|a year (?:ago|earlier)|last year`)
)

// readProse says what each number outside a table is, from the words of its sentence.
func (l *ledger) readProse(numbers []number) {
	for len(numbers) > 0 {
		n := numbers[0]
		if n.tabular {
			numbers = numbers[1:]
			continue
		}
		start, end := sentenceAround(n.text, n.Start, n.End)
		var sentence []*number
		for ; len(numbers) > 0 && numbers[0].Start < end; numbers = numbers[1:] {
			if n := &numbers[0]; !n.tabular && !n.isInName() {
				sentence = append(sentence, n)
			}
		}
		l.readSentence(sentence, start, end)
	}
}

func sentenceAround(text string, start, end int) (int, int) {
	const window = 600
	first, last := max(0, start-window), min(len(text), end+window)
	offset := first
	for _, at := range sentenceBreak().FindAllStringIndex(text[first:last], -1) {
		switch at := offset + at[0]; {
		case text[at] == '.' && abbreviated().MatchString(text[max(0, at-6):at]):
		case at < start:
			first = at + 1
		case at >= end:
			return first, at
		}
	}
	return first, last
}

// isInName reports whether a number is part of a name, as in "Microsoft 365".
func (n number) isInName() bool {
	return n.Unit == "" && n.Scale == 0 && len(n.Digits) <= 3 && nameBefore().MatchString(n.text[max(0, n.Start-24):n.Start])
}

// readSentence shares out the words from start to end among a sentence's numbers.
func (l *ledger) readSentence(numbers []*number, start, end int) {
	at, lastLead, lastTrail := start, "", ""
	for i, n := range numbers {
		stop := end
		if i+1 < len(numbers) {
			stop = max(numbers[i+1].Start, n.End)
		}
		lead, trail := n.text[min(at, n.Start):n.Start], n.text[n.End:stop]
		if colon := strings.LastIndex(lead, ": "); colon >= 0 && len(l.telling(lead[colon:])) > 0 {
			lead = lead[colon:]
		}
		clause, _, _ := strings.Cut(yearComma().ReplaceAllString(trail, "$1 $2"), ",")
		n.basis = cmp.Or(basisIn(clause), basisIn(lead[max(0, len(lead)-40):]))
		moves := len(moveTrail().FindString(trail))
		if cut := trailEnd().FindStringIndex(trail[moves:]); cut != nil {
			trail = trail[:moves+cut[0]]
		}
		if n.readSign(trail); sequel().MatchString(clause[min(len(trail), len(clause)):]) {
			n.sequel, _, _ = strings.Cut(clause, " and ")
		}
		n.opening, n.effect = n.text[start:n.Start], effectIn(n.text[max(n.Start-100, 0):n.Start])
		at, n.rest, n.when = n.End+len(trail), n.text[start:end], l.whenIn(trail, lead, n.change)
		// "…or 9%", "…to $53 billion" and "…compared to 23%" go on about the same thing, and so does a count with no noun.
		listed := i > 0 && onlyList().MatchString(lead)
		if len(l.telling(lead)) == 0 && (!listed || len(l.telling(trail)) == 0) && moves == 0 {
			lead = lastLead
		}
		if len(l.telling(trail)) == 0 && (lead == lastLead || n.Unit == "") && moves == 0 {
			trail = lastTrail
		}
		n.name, lastLead, lastTrail = lead+" "+trail, lead, trail
		if i == 0 {
			continue
		}
		switch last, between := numbers[i-1], strings.Trim(n.text[min(numbers[i-1].End, n.Start):n.Start], ", \n"); {
		case between == "or" && moves > 0: // "a $300 million or 16% decline in software"
			last.name, last.sign, last.change, last.signed, last.when = trail, n.sign, true, true, n.when
		case listed && n.sign == 0:
			n.sign, n.change, n.signed, n.effect = last.sign, last.change, last.signed, last.effect
		}
	}
	// Beside a change from the quarter before, one with no basis is from the year before.
	if slices.ContainsFunc(numbers, func(n *number) bool { return n.basis == sequential }) {
		for _, n := range numbers {
			n.basis = cmp.Or(n.basis, annual)
		}
	}
	for _, percent := range []bool{false, true} {
		l.pairLists(lists.Filter(numbers, func(n *number) bool { return (n.kind() == proportion) == percent }), start, end)
	}
}

func (n *number) readSign(trail string) {
	before, after := n.text[max(0, n.Start-60):n.Start], moveTrail().FindStringSubmatch(trail)
	moved := 0
	if m := moveLead().FindStringSubmatch(before); m != nil {
		word := strings.ToLower(m[1])
		if moved = map[string]int{"growth": 1, "higher": 1, "improved": 1, "lower": -1}[word]; moved == 0 && !strings.HasPrefix(word, "gain") && (rises.has(word) || falls.has(word)) {
			moved = way(word, &piece{})
		}
	}
	switch {
	case moved < 0, after != nil && after[1] != "":
		n.sign, n.change = -1, true
	case n.Value.IsNegative() && !n.SignUnsure, lossLead().MatchString(before):
		n.sign = -1
	case moved > 0, after != nil:
		n.sign, n.change = 1, true
	}
	n.signed = n.sign != 0
}

// whenIn returns the only period in the words after a number, or else in those before it. A change is not of the year that it is from.
func (l *ledger) whenIn(trail, lead string, change bool) when {
	for _, text := range []string{trail, lead} {
		if yearAgo().MatchString(text) && !change {
			return when{back: 1, known: text == trail}
		}
		terms := lists.Filter(l.scan(text), func(t query.Term) bool { return t.Kind == query.PeriodTerm })
		if len(terms) == 1 && !terms[0].Period.Latest() && len(terms[0].Period.Expand()) == 1 && !strings.Contains(text, "compared") && !strings.Contains(text, "from") {
			return when{Period: terms[0].Period, known: true}
		} else if terms != nil {
			break
		}
	}
	return when{}
}

var bases = lazy.Regexp(`(?i)(sequential|quarter[ -]+o(?:ver|n)[ -]+quarter|\bqoq\b|q ?/ ?q\b|(?:prior|previous|preceding|last) quarter|quarter (?:before|earlier))|` +
	`year[ -]+o(?:ver|n)[ -]+year|\byoy\b|y ?/ ?y\b|(?:prior|previous|last) year|year (?:ago|before|earlier)`)

func basisIn(text string) string {
	switch m := bases().FindStringSubmatch(text); {
	case m == nil:
		return ""
	case m[1] != "":
		return sequential
	}
	return annual
}
