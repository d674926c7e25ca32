package check

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/metrics"
)

// sign returns the sign that a figure is written with, or 0 if it has none.
func (j *judgement) sign(f *figure) int {
	a := f.amount
	switch alone := f.in.cell && strings.TrimSpace(j.plain[f.in.start:f.Start]) == ""; {
	case a.SignUnsure && alone, f.in.cell && inBrackets().MatchString(j.plain[f.in.start:f.in.end]) && len(f.in.figures) == 1, !a.SignUnsure && a.Value.IsNegative():
		return -1
	case strings.Contains(a.Text, "+"):
		return 1
	}
	return 0
}

// wrongSign says how a figure's sign, in symbols or words, differs from that of the evidence, or "".
func (j *judgement) wrongSign(f *figure, p *piece) string {
	have, written := p.value.Sign(), j.sign(f)
	if have == 0 {
		return ""
	}
	if word := f.turn(p); way(word, p) != 0 && f.moved == 0 && p.isChange() {
		if truth, known := j.direction(f, p); known && truth != way(word, p) {
			return fmt.Sprintf("the answer says %q, but %s is %s", word, p.ID, p.shown())
		} else if known && written == 0 {
			return ""
		}
	}
	if f.moved != 0 {
		if truth, known := j.direction(f, p); known && (truth != f.moved && written != truth || written*f.moved < 0 && f.moved < 0) {
			return fmt.Sprintf("the answer says %q, but %s is a %s", f.mover, p.ID, map[int]string{1: "rise", -1: "fall"}[truth]+" ("+p.shown()+")")
		} else if known && written == truth || written == 0 && (known || p.isChange()) {
			return ""
		}
	}
	namesLoss := containsAny(strings.ToLower(p.Label), []string{"loss", "deficit", "decline", "decrease", "drop", "burn", "outflow"}) && !containsAny(strings.ToLower(p.Label), []string{"gain", "income", "earnings"})
	switch {
	case written == 0 && f.restates(p):
	case written < 0 && have > 0 && (f.deducted || f.lost && namesLoss || p.isPayment() && (strings.Contains(f.amount.Text, "(") || f.in.cell && f.lost)):
	case written != 0 && written != have, written == 0 && f.lost && have > 0 && !namesLoss && (!p.isChange() || f.in.word(f.first-1) == "negative") && !p.isPayment(),
		written == 0 && f.lost && have > 0 && !namesLoss && (strings.HasSuffix(p.Measure, "_return") || strings.Contains(p.Measure, "gain") || p.Measure == "change_percent"):
		return fmt.Sprintf("the sign is wrong: %s is %s", p.ID, p.shown())
	case written == 0 && have < 0 && !f.lost && !f.unsigned && !f.amount.SignUnsure && f.bound >= 0 && (!p.isChange() || !f.mayBeFall(p)) && !j.speaksOfFall(f):
		return fmt.Sprintf("the answer gives it as positive, but %s is %s", p.ID, p.shown())
	}
	return ""
}

// restates reports whether a figure gives the one before it again in other units: "1.9 points (190 basis points)".
func (f *figure) restates(p *piece) bool {
	at := slices.Index(f.in.figures, f)
	return at > 0 && f.in.figures[at-1].source == p && f.first-f.in.figures[at-1].at <= 4 && f.moved == 0 && !f.lost
}

// isPayment reports whether statements print the value in brackets although it is given as positive.
func (p *piece) isPayment() bool {
	m, ok := metrics.Lookup(p.metric)
	return ok && (m.Sign == metrics.Outflow || m.Sign == metrics.Cost || m.Sign == metrics.Magnitude)
}

// direction returns whether evidence is a rise or a fall, as seen from the figure's subject.
func (j *judgement) direction(f *figure, p *piece) (sign int, known bool) {
	earlier, later, compares := p.pair()
	switch {
	case compares && earlier.Subject == later.Subject && earlier.end != later.end:
		// Whichever way round it was subtracted. A loss that grows is said to rise as often as to fall.
		return later.value.Cmp(earlier.value), !later.value.IsNegative() || !earlier.value.IsNegative()
	case compares:
		subjects := f.in.within(company, 0, f.at)
		if len(subjects) == 0 || subjects[0].aside || earlier.Subject == later.Subject || len(subjects) > 2 {
			return 0, false
		}
		if j.isAbout(earlier, subjects[0]) {
			earlier, later = later, earlier
		}
		return later.value.Cmp(earlier.value), f.relative && (len(subjects) == 1 || subjects[1].aside)
	case p.worked():
		return p.value.Sign(), (!f.relative || overOne().MatchString(p.Formula)) && !strings.Contains(p.Formula, "abs(")
	case p.Measure == "quoted_figure" && p.value.IsPositive():
		return 1, !containsAny(strings.ToLower(p.Text+p.Label), []string{"decreas", "declin", "down", "fell", "lower", "reduc", "drop"})
	}
	return p.value.Sign(), (p.isChange() || !f.relative) && p.Measure != "assumption" && !f.lost
}

// mayBeFall reports whether an unknown word beside an unsigned change may be the one that gives its direction.
func (f *figure) mayBeFall(p *piece) bool {
	first, end := f.span()
	if f.moved != 0 || f.in.says(f.first-1, f.first, " made returned earned delivered yielded ") || f.in.says(f.first-2, f.at+3, " growth result ") || strings.HasSuffix(f.in.word(f.first-2), " growth") {
		return false
	}
	return makesUp().MatchString(f.in.words(f.first-2, f.first)) || slices.ContainsFunc(f.in.tokens[min(first, f.at):min(end, f.at+6)], func(t token) bool {
		return isContent(t.Term) && !lifts.has(t.Word) && !t.Name() && !f.in.cell && !slices.ContainsFunc(p.vocabulary(), func(word string) bool { return strings.HasPrefix(t.Word, word) })
	})
}

// speaksOfFall reports whether a fall is what a figure's sentence is about, or the question that it answers: "By $3 billion".
func (j *judgement) speaksOfFall(f *figure) bool {
	s := f.in
	if !s.cell && f == j.figures[0] && !s.says(0, f.at, rises+lifts) && j.question.says(0, len(j.question.tokens), falls) && s.word(f.first-1) == "by" {
		return true
	}
	// "By $654 million, or 11%", "fell faster, by 23% against 12%".
	if at := slices.Index(s.figures, f); at > 0 && (f.contrasted && !f.from || s.word(f.first-1) == "or") {
		if last := s.figures[at-1].value(); last != nil && last.isChange() && last.value.IsNegative() && j.sign(s.figures[at-1]) == 0 {
			return true
		}
	}
	if !s.cell && f == j.figures[0] && len(s.within(metric, 0, f.at)) == 0 && (scope{j.question}).speaksOfLoss() && !s.says(0, f.at, " profit income no ") {
		return true
	}
	for i := f.first - 1; i >= f.lead; i-- {
		if word := s.word(i); rises.has(word) || falls.has(word) {
			return falls.has(word) && s.word(i+1) == "in"
		}
	}
	return false
}
