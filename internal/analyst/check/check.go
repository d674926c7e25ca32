// Package check traces every figure in an answer to the evidence that it cites,
// and writes what code adds to an answer: the marks, the notes and the sources.
//
// An answer is cut into statements (layout.go), and those into figures,
// citations and mentions of companies, metrics and periods (statement.go).
// Each figure is read for what it claims (wording.go, claim.go), then held
// against the evidence that it cites (judge.go). Last, its value is held against
// those that it is compared with (direction.go, series.go), and the others that
// the words might imply (rival.go): another company's (whose.go), measure's
// (what.go), period's (when.go) or segment's (part.go).
//
// A passage is read into numbers (number.go), each with the words that its row
// and column (table.go) or its clause (prose.go) give it. A figure that shows one
// must have its sign (polarity.go) and period (misplaced.go), and must not
// describe another better (contest.go).
package check

import (
	"slices"
	"strings"
	"time"

	"example.com/tickmark/runtime"
)

// A Figure is an amount, a percentage or a multiple in an answer.
type Figure struct {
	// Text stands at the bytes [Start:End] of the answer.
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	// Evidence is the id of what bears it out. It is empty for a figure that
	// failed, and for the user's own number or a supposition.
	Evidence string `json:"evidence,omitempty"`
	// Standing is empty for a figure that failed, and Problem then says why.
	Standing runtime.Standing `json:"standing,omitempty"`
	Problem  string           `json:"problem,omitempty"`
}

// Figures returns the figures of an answer that has been through the check, in
// order. Evidence should be all of the thread's.
func Figures(answer string, evidence []runtime.Evidence) []Figure {
	body, appendix := Split(answer)
	recent, _ := reaching(body, earliestCall(runtime.LastCall, runtime.Citations(body))-lookback, func(call int) ([]runtime.Evidence, error) {
		first := slices.IndexFunc(evidence, func(e runtime.Evidence) bool { return runtime.CallOf(e.ID) >= call })
		return evidence[max(first, 0):], nil
	})
	j := trace(body, "", recent)
	var figures []Figure
	for _, f := range j.figures {
		j.keepVerdict(f, appendix != "")
		figures = append(figures, f.Figure)
	}
	return figures
}

// A Result is a draft after the check.
type Result struct {
	// Text is the draft with its marks, notes and sources.
	Text string
	// Unverified lists each figure that failed, and each citation of nothing.
	Unverified []runtime.Unverified
	// Feedback tells a model how to mend them. It is empty if there are none.
	Feedback string
}

// Answer checks a draft that replies to question. Now tells whether a price is stale.
func Answer(draft, question string, evidence []runtime.Evidence, now time.Time) Result {
	j := judge(withoutForgeries(draft), question, evidence)
	result := Result{Text: j.marked() + j.appendix(now)}
	for _, f := range j.failures() {
		result.Unverified = append(result.Unverified, runtime.Unverified{Text: f.Text, Reason: f.Problem})
	}
	if result.Unverified != nil {
		result.Feedback = j.feedback()
	}
	return result
}

// A vocabulary is a list of lower-case words with a space on both sides of each.
type vocabulary string

func (v vocabulary) has(word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(string(v), " "+word+" ")
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
