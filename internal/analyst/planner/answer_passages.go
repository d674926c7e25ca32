package planner

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/lists"
	"example.com/tickmark/runtime"
	"example.com/tickmark/tools/hybridsearch"
)

const (
	mostPassages   = 4
	longestQuote   = 900
	longestHeading = 80
)

// asksForWords marks a question that wanted no figure in the first place.
var asksForWords = words(`say|says|said|mention(?:s|ed)?|describe[sd]?|discuss(?:es|ed)?|how (?:does|do|is|are) CO`)

// writePassages quotes the best passages, and says why there is no more than that.
func (r *request) writePassages(d *draft, done work) string {
	found := done.found(searchTask, "")
	if r.searchNeedless(done) || !r.search.wanted && len(found) == 0 {
		return ""
	}
	if !r.search.onTheOffChance {
		d.gaps = append(d.gaps, lists.Filter(found, isGap)...)
	}
	passages := lists.Filter(found, func(e runtime.Evidence) bool {
		return e.Kind == runtime.KindPassage && (r.search.fits(e) || done.madeFor(runtime.CallOf(e.ID), ""))
	})
	if changes := lists.Filter(found, isFound); r.search.redline != "" && len(changes) > 0 {
		return paragraphs("The reports are compared word by word, with [-removed-] and {+added+} words marked. `research diff` shows every change. Weighing them needs a language model (`--model`).",
			quotes(changes[:min(len(changes), 2*mostPassages)]))
	}
	lead := r.declining(done)
	if !r.search.wanted {
		lead = "The figure could not be read from any statement held. "
	}
	switch {
	case len(passages) > 0:
		return paragraphs(lead+"These passages match best. Reasoning over them needs a language model (`--model`).",
			quotes(passages[:min(len(passages), max(mostPassages, len(r.subjects)))]))
	case r.search.onTheOffChance:
		return ""
	case len(r.subjects) > 0 && len(found) > 0 && !slices.ContainsFunc(found, isFound):
		return strings.TrimSpace(lead) // the gaps say why
	case len(r.search.names) > 0:
		return lead + fmt.Sprintf("I found no passage on this that mentions %s.", escape(strings.Join(r.search.names, " ")))
	}
	return lead + "I found no passage on this in the library."
}

// declining names the words that kept the planner from giving a figure, if any did.
func (r *request) declining(done work) string {
	asked, _ := r.sheets(done)
	unmatched := lists.Filter(r.search.unmatched, func(words string) bool {
		return !slices.ContainsFunc(asked, func(one series) bool {
			return r.figures.caption != "" && strings.Contains(one.Metric, words) && slices.ContainsFunc(one.cells, hasValue)
		})
	})
	switch {
	case len(unmatched) == 0 || newWording(r.Terms).has(asksForWords):
		return ""
	case len(r.subjects) == 0 && len(r.figures.lines) > 0 && r.figures.lines[0].part != "":
		return fmt.Sprintf("Name the company, and I'll look for “%s” in its reports. ", escape(r.figures.caption))
	}
	return fmt.Sprintf("I can't match “%s” to a reported figure, so I give none in its place. ", escape(strings.Join(unmatched, "”, “")))
}

// fits reports whether a passage is about the question at all: search always returns its nearest.
func (s searchRequest) fits(e runtime.Evidence) bool {
	const stem = 5
	text := spaced(e.Subject + " " + e.Label + " " + e.Text)
	named := len(s.names) == 0 || slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(text, spaced(name)) })
	return named && (len(s.keywords) == 0 || slices.ContainsFunc(s.keywords, func(word string) bool { return strings.Contains(text, spaced(word[:min(len(word), stem)])) }))
}

// spaced returns a text's words in lower case, each after a space.
func spaced(text string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func quotes(passages []runtime.Evidence) string {
	var blocks []string
	for _, e := range passages {
		var detail hybridsearch.Detail
		_ = json.Unmarshal(e.Detail, &detail) // without an excerpt, the passage's start is quoted
		var lines []string
		for line := range strings.Lines(english.Clip(cmp.Or(detail.Excerpt, e.Text), longestQuote)) {
			if line = escape(line); line != "" {
				lines = append(lines, "> "+line)
			}
		}
		where := strings.TrimSuffix(cmp.Or(e.Source.Title, e.Subject)+", "+english.Clip(e.Label, longestHeading), ", ")
		blocks = append(blocks, escape(where)+runtime.Mark(e.ID)+":", strings.Join(lines, "  \n"))
	}
	return paragraphs(blocks...)
}
