package report

import (
	"cmp"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/tickmark/internal/analyst/check"
	"example.com/tickmark/internal/lazy"
	"example.com/tickmark/runtime"
)

// A span is a stretch of an answer that goes between two tags, or is left out if it has none.
type span struct {
	start, end  int
	open, close string
}

var (
	citationGroup = lazy.Regexp(` ?\\?\[E\d+\.\d+(?:[,; ]+E\d+\.\d+)*\\?\]|\bE\d+\.\d+\b`)
	isoDate       = lazy.Regexp(`\b\d{4}-\d\d-\d\d\b`)
	standingMark  = lazy.Regexp(`\[(unverified|quoted|reported|estimate|your number)\]`)
)

// spansOf returns an answer's figures, marks and citations, in order and apart.
func (r *Report) spansOf(answer string, figures []check.Figure) []span {
	var spans []span
	for _, f := range figures {
		s := span{f.Start, f.End, fmt.Sprintf(`<span class="figure %s" title="%s">`, html.EscapeString(string(cmp.Or(f.Standing, "unverified"))), html.EscapeString(f.Problem)), "</span>"}
		if e, ok := r.Evidence(f.Evidence); ok {
			s.open, s.close = anchor("figure "+string(f.Standing), e), "</a>"
		}
		if strings.HasSuffix(answer[:s.start], `\`) {
			s.start--
		}
		spans = append(spans, s)
		// Where many figures share a standing, the check marks them with a symbol.
		after := strings.TrimLeft(answer[f.End:], "*_` ")
		if symbol, size := utf8.DecodeRuneInString(after); strings.ContainsRune("†‡§", symbol) && f.Standing != runtime.Verified {
			at := len(answer) - len(after)
			spans = append(spans, span{at, at + size, fmt.Sprintf(`<span class="mark %[1]s" title="%[1]s">`, html.EscapeString(string(f.Standing))), "</span>"})
		}
	}
	for _, at := range standingMark().FindAllStringSubmatchIndex(answer, -1) {
		spans = append(spans, span{at[0], at[1], `<span class="mark ` + strings.ReplaceAll(answer[at[2]:at[3]], " ", "-") + `">`, "</span>"})
	}
	// A line would otherwise break at a date's hyphens.
	for _, at := range isoDate().FindAllStringIndex(answer, -1) {
		spans = append(spans, span{at[0], at[1], "<time>", "</time>"})
	}
	for _, at := range citationGroup().FindAllStringIndex(answer, -1) {
		spans = append(spans, r.citations(answer, at[0], at[1])...)
	}
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	end := 0
	return slices.DeleteFunc(spans, func(s span) bool {
		overlaps := s.start < end || s.start == s.end
		if !overlaps {
			end = s.end
		}
		return overlaps
	})
}

// citations links the ids of one group and leaves out its punctuation. A group with an unknown id stays as written.
func (r *Report) citations(answer string, start, end int) (spans []span) {
	for _, id := range runtime.Citations(answer[start:end]) {
		e, ok := r.Evidence(id)
		if !ok {
			return nil
		}
		at := start + strings.Index(answer[start:end], id)
		open := anchor("cite", e)
		if spans != nil {
			open = "<wbr>" + open
		} else if at == start {
			open = anchor("cite bare", e)
		}
		spans = append(spans, span{start: start, end: at}, span{at, at + len(id), open, "</a>"})
		start = at + len(id)
	}
	return append(spans, span{start: start, end: end})
}

func anchor(class string, e runtime.Evidence) string {
	title := Join("\n", Join(": ", Title(e), Value(e)), cmp.Or(e.Formula, e.Source.String()))
	return fmt.Sprintf(`<a class="%s" href="#%[2]s" data-evidence="%[2]s" title="%[3]s">`, html.EscapeString(class), html.EscapeString(e.ID), html.EscapeString(title))
}
