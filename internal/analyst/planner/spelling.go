package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"example.com/tickmark/filings/metrics"
	"example.com/tickmark/internal/lists"
)

// suggestions offers what a company or word that was not found may be a slip for. None is ever acted on.
func (r *request) suggestions() []string {
	var names, metricNames, offers []string
	for _, company := range r.held {
		first, _, _ := strings.Cut(strings.TrimPrefix(company.Name, "The "), " ")
		names = append(names, strings.TrimSuffix(strings.TrimRight(first, ","), ".com"))
	}
	for _, m := range metrics.All() {
		metricNames = append(metricNames, strings.Fields(m.Prose())...)
	}
	offer := func(typed string, known []string) {
		at := slices.IndexFunc(known, func(word string) bool { return isSlip(strings.ToLower(typed), strings.ToLower(word)) })
		if at >= 0 && !slices.ContainsFunc(known, func(word string) bool { return strings.EqualFold(word, typed) }) {
			offers = lists.AppendNew(offers, fmt.Sprintf("By “%s”, did you mean %s?", escape(typed), escape(known[at])))
		}
	}
	for _, s := range lists.Filter(r.subjects, func(s subject) bool { return !s.held() && s.typed != strings.ToUpper(s.typed) }) {
		offer(s.typed, names)
	}
	for _, word := range r.search.strange {
		offer(word, slices.Concat(names, metricNames))
	}
	return offers
}

// isSlip reports whether typed is word with a letter missing or added or, in a long word, changed or moved.
// A different ending is more likely another word.
func isSlip(typed, word string) bool {
	const shortest, long, substitution = 5, 7, 2
	if len(word) < shortest || typed == "" || typed[0] != word[0] || typed[len(typed)-1] != word[len(word)-1] {
		return false
	}
	distance := smetrics.WagnerFischer(typed, word, 1, 1, substitution)
	return distance == 1 || distance == 2 && len(typed) == len(word) && len(word) >= long
}
