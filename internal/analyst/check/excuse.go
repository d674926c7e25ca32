package check

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// excuse gives a standing to an uncited figure that needs no citation of its own.
func (j *judgement) excuse(f *figure) {
	// One that is said again, or is in a note that the answer passes on.
	telling := len(f.amount.Digits) > 1 || f.claims[metric].named != nil || f.claims[company].reach == beside
	for _, p := range slices.Concat(j.used, traced(j.cited...)) {
		again := slices.ContainsFunc(j.figures, func(other *figure) bool {
			return other.source == p && (p.valued() || j.shows(f, other.amount.Value, other.amount.Unit))
		})
		if !again && !slices.ContainsFunc(j.numbersOf(p), func(n number) bool { return j.repeats(f, n) }) {
			continue
		}
		if _, ok := j.bearsOut(f, p); ok && (telling || f.verbatim) {
			j.pass(f, p)
			return
		}
	}
	if f.users = j.wasAsked(f) && (j.isEchoed(f) || f.isAttributed() || j.isCorrected(f)); f.users || f.isSupposed() {
		f.Standing, f.Problem = runtime.Estimate, ""
	}
}

// isEchoed reports whether a number is in a quotation within a sentence. One that is the whole sentence is a line that the answer offers.
func (j *judgement) isEchoed(f *figure) bool {
	before, _, _ := strings.Cut(strings.ReplaceAll(j.plain[f.in.start:f.Start], "“", `"`), `"`)
	return j.inQuotes(f) && hasLetter(before)
}

// isAttributed reports whether a number is denied, supposed or given as the user's, rather than asserted.
func (f *figure) isAttributed() bool {
	s := f.in
	first, end := f.clause()
	after := s.words(f.at, min(end, f.at+9))
	negated := s.says(first, f.first, negations)
	agrees := s.says(f.first-2, f.first, " was were ") || agreement().MatchString(s.words(f.at, f.at+9))
	if s.says(0, len(s.tokens), " yes indeed confirmed right ") || agrees && !negated && !s.says(first, f.first, " if than ") {
		return false
	}
	// "The 25% increase" and "your $50,000 portfolio" take the number for granted.
	if noun := f.noun(); s.says(f.first-1, f.first, " the its your ") && !denial().MatchString(after) && !s.says(first, f.first, suppositions) {
		if s.word(f.first-1) == "your" && (s.says(f.at+1, f.at+3, holdings) || f.amount.Unit == "shares") || s.word(f.first-1) != "your" && noun != "" && !sayings.has(noun) && !s.says(first, f.first, bearingOut) {
			return false
		}
	}
	return negated || usersOwn().MatchString(s.words(first, f.first)) || denial().MatchString(after) || s.says(first, f.first, suppositions)
}

// isCorrected reports whether a number from the question is only referred to, in a paragraph that gives the true one.
func (j *judgement) isCorrected(f *figure) bool {
	s := f.in
	ids, near := j.citationsOf(f)
	// A citation that bears out no other figure is given for this one.
	cites := near > 0 && len(s.figures) == 1 || slices.ContainsFunc(j.find(ids[:near]), func(p *piece) bool {
		return p.valued() && j.inUnitOf(f, p.Unit) != nil && !slices.Contains(j.used, p)
	})
	if cites || f.first > 0 && !s.says(f.first-1, f.first, " the that a an no than of from so but ; ") || s.says(0, len(s.tokens), " yes indeed ") {
		return false
	}
	// "The $12 billion charge" and "a margin of 50%" assert it.
	if noun := f.noun(); noun != "" && !sayings.has(noun) || s.word(f.first-1) == "of" && f.own(metric).named != nil || s.says(f.at+1, f.at+2, " spent paid earned reported generated ") {
		return false
	}
	return slices.ContainsFunc(j.given[s.block.unit()], func(other *figure) bool {
		p := other.value()
		return p != nil && !other.contrasted && j.inUnitOf(f, p.Unit) != nil && j.misfit(f, p) == "" &&
			slices.ContainsFunc(j.question.all(metric), func(m mention) bool { return j.measures(p, m) == fits }) &&
			(j.question.all(period) == nil || slices.ContainsFunc(j.question.all(period), func(m mention) bool { return p.covers(m, false) == fits })) &&
			slices.ContainsFunc(j.question.all(company), func(m mention) bool { return j.isAbout(p, m) }) && len(j.question.all(metric)) == 1
	})
}

// isSupposed reports whether a figure is a threshold or an assumption: "if growth falls below 10%".
func (f *figure) isSupposed() bool {
	s := f.in
	first, end := f.clause()
	listed := f.bound != 0 && (s.says(0, first, " would ") || s.says(f.at, min(end, f.at+3), " would ")) && !s.says(first, f.first, " was were is are ")
	return listed || s.says(first, f.first, suppositions) &&
		(f.bound != 0 || s.says(f.first-3, f.first, " assuming assume suppose ") || s.says(first, f.first, " if unless ") && s.says(0, len(s.tokens), " would could "))
}

const (
	negations vocabulary = " not no nor never nothing none neither wasnt didnt isnt doesnt hasnt cannot cant "
	// sayings are what a number may be called without being asserted, and holdings what the portfolio's tools have figures for.
	sayings      vocabulary = " figure number estimate target claim premise assumption mark level threshold "
	holdings     vocabulary = " portfolio position stake holding holdings gain loss return profit cost weight weighting "
	bearingOut   vocabulary = " support supports show shows confirm confirms find see match matches verify bear bears back report reports reconcile reach reached not than "
	suppositions vocabulary = " if unless assuming assume suppose would should watch reconsider trigger "
)

var (
	// usersOwn tells "your target of 10%" from "your stake is worth $10,000".
	usersOwn  = lazy.Regexp(` (?:your(?: \S+){0,2} of|your(?: stated| assumed| suggested| quoted)?|(?:rather|instead|assumed|assumption|hypothetical|threshold)(?: \S+){0,3}|you (?:mentioned|said|cited|quoted|suggested))$`)
	agreement = lazy.Regexp(`^ #(?: ,)?(?: just)? as you |^ #(?: \w+){0,4} (?:is|was) (?:correct|accurate)|^ # (?:matches|checks out)`)
)

// denial tells "45% is not what was reported" from "its 45% margin is not unusual".
var denial = lazy.Regexp(`^ # would | (?:you (?:\w+ )?(?:mention|cit|quot|g[ai]ve|sa[iy]|sugg|ask|read|hear|ha[dv]|s[ae]|stat|refer|note|assum|recall|rememb|expect|propos|prov|want|us)\w*|your (?:figure|number|estimate|premise|source|target|limit|goal|\w+ion)|(?:too|looks?|seems?|is) (?:high|low|off)|(?:over|under)state[sd]|incorrect|wrong|mistaken|threshold|assumption|hypothetical|question|` +
	`(?:not|isnt|doesnt)(?: \w+)? (?:correct|right|accurate|true|match\w*|support\w*|appear\w*|agree|consistent|borne|found|reported|verif\w+|confirmed|what|in|the|its))\b`)

func (j *judgement) wasAsked(f *figure) bool {
	return slices.ContainsFunc(j.asked, func(a amount.Amount) bool { return a.Value.Abs().Equal(f.amount.Value.Abs()) })
}
