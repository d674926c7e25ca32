package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/runtime"
)

// unmatched says what the evidence cited for a figure holds instead.
func (j *judgement) unmatched(f *figure, ids []string) string {
	cited := j.find(ids)
	switch {
	case len(ids) == 0:
		return "it cites no evidence"
	case len(cited) == 0:
		return "there is no evidence " + ids[0]
	}
	p := cited[0]
	if at := slices.IndexFunc(cited, func(p *piece) bool { return p.valued() && j.inUnitOf(f, p.Unit) != nil && j.misfit(f, p) == "" }); at >= 0 {
		p = cited[at]
	}
	switch {
	case p.Kind == runtime.KindGap:
		return fmt.Sprintf("%s says that %s is not available", p.ID, p.describe())
	case !p.valued():
		return "it is not in " + p.ID
	}
	return fmt.Sprintf("%s gives %s as %s", p.ID, p.describe(), p.shown())
}

// described returns the only value in the thread that is what the answer says a figure is, or nil.
func (j *judgement) described(f *figure) *piece {
	var found *piece
	for _, p := range j.pieces {
		if !p.valued() || p.worked() || j.inUnitOf(f, p.Unit) == nil || p.isChange() && f.moved == 0 && f.amount.Unit != amount.Percent ||
			!slices.ContainsFunc(f.claims[metric].named, func(m mention) bool { return j.measures(p, m) == fits && (m.names[0] != "ppe" || p.metric == "ppe") }) ||
			!slices.ContainsFunc(f.claims[period].named, func(m mention) bool { return p.covers(m, false) == fits }) || j.misfit(f, p) != "" {
			continue
		}
		if found != nil && !found.value.Equal(p.value) {
			return nil
		}
		found = cmp.Or(found, p)
	}
	return found
}

// advice points a model to the evidence that it should have used.
func (j *judgement) advice(f *figure) string {
	if f.in == nil {
		return ""
	}
	for _, p := range j.pieces {
		if p.valued() && j.shows(f, p.value, p.Unit) && j.misfit(f, p) == "" && j.wrongSign(f, p) == "" && !strings.Contains(f.Problem, p.ID+" ") {
			return fmt.Sprintf(" If you mean %s, cite [%s].", p.describe(), p.ID)
		}
	}
	if p := j.described(f); p != nil && !strings.Contains(f.Problem, p.ID+" ") {
		return fmt.Sprintf(" %s is %s [%s].", p.describe(), p.shown(), p.ID)
	}
	if j.wasAsked(f) {
		return " A number in the question is no evidence."
	}
	return ""
}

func (j *judgement) feedback() string {
	const most = 25
	var text strings.Builder
	text.WriteString("Code checked your answer against the evidence, and withdrew it. The user has not seen it.\n")
	failures := j.failures()
	for _, f := range failures[:min(len(failures), most)] {
		fmt.Fprintf(&text, "- %s in %q: %s.%s\n", f.Text, j.surroundings(f), f.Problem, j.advice(f))
	}
	if len(failures) > most {
		fmt.Fprintf(&text, "- and %d more.\n", len(failures)-most)
	}
	text.WriteString("Write the whole answer again, without mentioning this check. Put each figure's evidence id straight after it. " +
		"Get a missing figure with a tool, and work one out with calculate; if it is not available, say so and leave it out.")
	return text.String()
}

// surroundings returns enough of a figure's line to find it by.
func (j *judgement) surroundings(f *figure) string {
	const before, after = 70, 40
	line := strings.LastIndexByte(j.text[:f.Start], '\n') + 1
	rest, _, _ := strings.Cut(j.text[f.End:min(len(j.text), f.End+after)], "\n")
	return strings.TrimSpace(strings.ToValidUTF8(j.text[max(line, f.Start-before):f.End]+rest, ""))
}
