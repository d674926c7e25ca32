package planner

import (
	"slices"

	"example.com/tickmark/filings/query"
)

// notANumber marks a question about the future, or one whose answer is no amount.
var notANumber = words(`(?:will|would|could|should|might) (?:CO|its|the|be)|CO (?:will|would|could|should|might)|who (?:holds?|pays?)|where|what is in|how (?:does|do) CO (?:make|earn|generate|spend)`)

// flowing are verbs that a balance does not answer: "how much cash did it use?".
var flowing = words(`(?:CO|it) (?:used?|generated?|produced?|make|made|need|get|got|bring in|brought in|go through|went through)`)

// checkRelations doubts the wordings in which a metric or a company narrows another:
// "restructuring liability", "revenue from acquisitions", "Nvidia's sales to Microsoft".
func (f *figureRequest) checkRelations(w *wording) {
	if matched, _ := w.match(notANumber); len(matched) > 0 && slices.ContainsFunc(f.at, func(i int) bool { return w.clauseOf(i) == w.clauseOf(matched[0]) }) {
		f.doubts = append(f.doubts, w.phrases(matched)...)
	}
	if matched, _ := w.match(flowing); len(matched) > 0 && f.onlyBalances() {
		f.doubts = append(f.doubts, w.phrases(matched[1:])...)
	}
	sentence := len(w.open(query.Filler)) >= 2
	positions := w.open(query.MetricTerm)
	for n, i := range positions {
		next := i + 1
		for next < len(w.terms) && slices.Contains([]string{"from", "to", "on", "of", "for", "in", "its", "the"}, w.terms[next].Word) {
			next++
		}
		link := ""
		if next < len(w.terms) {
			link = w.between(i, next)
		}
		narrowedByMetric := n+1 < len(positions) && positions[n+1] == next && w.terms[next].Metric != w.terms[i].Metric && (link != "" && !w.has(addsOn) || link == "" && sentence)
		narrowedByCompany := next < len(w.terms) && isCompany(w.terms[next]) && slices.ContainsFunc(w.terms[:i], isCompany) && (link == "from" || link == "to" || link == "on" || link == "in") && !w.has(addsOn) && (link != "to" || f.multiple != firstOverSecond)
		if narrowedByMetric || narrowedByCompany {
			f.doubts = append(f.doubts, query.Text(w.terms[i:next+1]))
		}
	}
}
