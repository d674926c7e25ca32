package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/runtime"
)

// A judgement is one answer held against a thread's evidence.
type judgement struct {
	*layout
	*ledger
	question *statement
	// asked are the amounts in the question.
	asked   []amount.Amount
	figures []*figure
	// strays are citations of nothing that no failed figure accounts for.
	strays []*figure
	// cited is all the evidence that the answer names, and used that which bears out a figure.
	cited, used []*piece
	// given holds the first figure for each value in each paragraph, list or table, by its [block.unit].
	given map[int][]*figure
	// firstUses holds the first figure that each piece of used bears out.
	firstUses []*figure

	firstMentions [dimensions][]firstMention
	// scaleNotes say such things as "All figures are in millions".
	scaleNotes []*statement
	headings   map[*statement]heading
}

// judge holds each figure against what it cites, and then against the rest of the evidence.
func judge(answer, question string, evidence []runtime.Evidence) *judgement {
	j := trace(answer, question, evidence)
	for _, f := range j.figures {
		if problem := j.misplaced(f); problem != "" {
			j.fail(f, problem)
		}
	}
	j.findStrays()
	return j
}

// misplaced says why a value that is as its evidence has it does not belong where it stands, or "".
func (j *judgement) misplaced(f *figure) string {
	if f.meant == nil {
		return ""
	}
	return cmp.Or(f.outOfOrder(), j.wrongWay(f), j.outOfDate(f), j.miscited(f), j.outranked(f), j.repeated(f))
}

// trace reads an answer, and finds the evidence for each of its figures.
func trace(answer, question string, evidence []runtime.Evidence) *judgement {
	j := &judgement{ledger: newLedger(evidence), asked: findAmounts(question), headings: map[*statement]heading{}, given: map[int][]*figure{}}
	j.layout = newLayout(question)
	j.question = &statement{end: len(question), block: &block{}}
	j.read(j.question)

	j.layout = newLayout(answer)
	for _, s := range j.statements {
		j.read(s)
		j.index(s)
	}
	for _, s := range j.statements {
		s.divide()
		for _, f := range s.figures {
			for d := range dimensions {
				f.claims[d] = j.claimOf(f, d)
			}
		}
	}
	for _, f := range j.figures {
		j.trace(f)
	}
	for _, f := range j.figures {
		if f.Standing == "" && (f.attached() == nil || f.in.says(f.first-1, f.first, " not ") && j.wasAsked(f)) {
			j.excuse(f)
		}
	}
	return j
}

func (j *judgement) index(s *statement) {
	j.figures = append(j.figures, s.figures...)
	for _, p := range j.find(s.cited) {
		if !slices.Contains(j.cited, p) {
			j.cited = append(j.cited, p)
		}
		if g := s.block.group; g != nil && (len(s.figures) == 0 || !p.valued()) && !slices.Contains(g.cited, p.ID) {
			g.cited = append(g.cited, p.ID)
		}
	}
	for _, m := range s.mentions {
		if !slices.ContainsFunc(j.firstMentions[m.dimension], func(first firstMention) bool { return first.text == m.text && first.aside == m.aside }) {
			j.firstMentions[m.dimension] = append(j.firstMentions[m.dimension], firstMention{m, s.index})
		}
	}
	if everyFigure().MatchString(j.plain[s.start:s.end]) && j.headingIn(s).scale != 0 {
		j.scaleNotes = append(j.scaleNotes, s)
	}
}

// trace finds the cited evidence that bears a figure out, or says why none does.
func (j *judgement) trace(f *figure) {
	ids, near := j.citationsOf(f)
	candidates := j.find(ids)
	if cited := j.find(f.in.cited); f.in.showsWorking() && !citesInputs(cited) {
		candidates = traced(slices.Concat(candidates, cited)...)
	}
	// A value outranks a passage that repeats it.
	slices.SortStableFunc(candidates, func(a, b *piece) int { return cmp.Compare(rank(a), rank(b)) })
	for _, p := range candidates {
		problem, ok := j.bearsOut(f, p)
		if ok {
			j.pass(f, p)
			return
		}
		f.Problem = cmp.Or(f.Problem, problem)
	}
	if f.Problem == "" {
		f.Problem = j.unmatched(f, ids[:near])
	}
}

func rank(p *piece) int {
	if p.valued() {
		return 0
	}
	return 1
}

// bearsOut holds a figure against one piece of evidence. The problem is "" where they have nothing to do with each other.
func (j *judgement) bearsOut(f *figure, p *piece) (problem string, ok bool) {
	if p.valued() && (j.shows(f, p.value, p.Unit) || j.spans(f, p)) {
		problem = cmp.Or(j.misfit(f, p), j.wrongSign(f, p))
		if problem == "" {
			return "", true
		}
	}
	found, closest := j.quotes(f, p)
	switch {
	case !found:
		return cmp.Or(problem, closest), false
	case f.verbatim:
		return "", true
	case p.Kind != runtime.KindPassage:
		// A note's number, such as the value first reported, is not the evidence's own.
		return problem, problem == "" && (f.attached() == nil || p.Kind == runtime.KindGap || f.in.says(0, len(f.in.tokens), noted))
	}
	if claimed := j.otherCompany(f, p); claimed != "" && f.claims[company].reach <= sentence {
		return fmt.Sprintf("%s is about %s, but the answer gives the figure as %s's", p.ID, p.Subject, claimed), false
	}
	if exact := j.described(f); exact != nil && exact.metric != "" && f.claims[period].reach == beside && f.claims[metric].reach == beside && !f.hasOwnSubject() && !j.namesLineOf(f, p, exact) && f.moved == 0 && !j.shows(f, exact.value, exact.Unit) {
		return fmt.Sprintf("it stands in %s, but %s gives %s as %s", p.ID, exact.ID, exact.describe(), exact.shown()), false
	}
	return "", true
}

const noted vocabulary = " originally first previously earlier restated recast revised own assumed assuming defines definition "

func (j *judgement) pass(f *figure, p *piece) {
	f.source, f.Evidence, f.Standing, f.Problem = p, p.ID, p.standing(), ""
	if p.Kind == runtime.KindGap || p.valued() && p.standing() == runtime.Verified && !f.verbatim && !j.shows(f, p.value, p.Unit) && !j.spans(f, p) {
		f.Standing = runtime.Quoted
	}
	switch {
	case f.verbatim:
	case !p.valued():
		f.meant = j.cellsFor(f, p)
	case f.Standing == p.standing() && p.Measure != "assumption" && j.shows(f, p.value, p.Unit):
		f.meant = []*piece{p}
	}
	if unit := f.in.block.unit(); f.value() != nil && !slices.ContainsFunc(j.given[unit], func(other *figure) bool { return other.value() == f.value() }) {
		j.given[unit] = append(j.given[unit], f)
	}
	if !slices.Contains(j.used, p) {
		j.used, j.firstUses = append(j.used, p), append(j.firstUses, f)
	}
}

func (j *judgement) fail(f *figure, problem string) {
	f.Evidence, f.Standing, f.Problem, f.meant = "", "", problem, nil
}

// keepVerdict lets a stored answer keep the verdicts that it was given, which may have rested on its question.
// Checked is set if code wrote its appendix, so that a figure without a mark has passed.
func (j *judgement) keepVerdict(f *figure, checked bool) {
	switch rest := j.text[markPlace(j.text, f):]; {
	case strings.HasPrefix(rest, usersMark):
		f.Evidence, f.Standing, f.Problem = "", runtime.Estimate, ""
	case strings.HasPrefix(rest, failedMark):
		j.fail(f, cmp.Or(f.Problem, j.misplaced(f), "it is not what the question asked for"))
	case checked && f.Standing == "":
		ids, _ := j.citationsOf(f)
		for _, p := range j.find(ids) {
			if p.valued() && j.shows(f, p.value, p.Unit) || slices.ContainsFunc(j.numbersOf(p), func(n number) bool { return j.equals(f, n) }) {
				j.pass(f, p)
				return
			}
		}
	}
}

func (j *judgement) findStrays() {
	for _, c := range j.citations {
		for _, id := range c.ids {
			reported := func(f *figure) bool { return f.Standing == "" && strings.HasSuffix(f.Problem, " "+id) }
			if j.byID[id] == nil && !slices.ContainsFunc(j.figures, reported) && !slices.ContainsFunc(j.strays, reported) {
				j.strays = append(j.strays, &figure{Text: "[" + id + "]", Start: c.start, End: c.end, Problem: "there is no evidence " + id})
				break
			}
		}
	}
}

// failures returns what has no standing, in order.
func (j *judgement) failures() []*figure {
	failed := slices.DeleteFunc(slices.Concat(j.figures, j.strays), func(f *figure) bool { return f.Standing != "" })
	slices.SortStableFunc(failed, func(a, b *figure) int { return a.End - b.End })
	return failed
}
