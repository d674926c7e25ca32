package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/tickmark/internal/lazy"
)

// A citation is one or more evidence ids that stand together.
type citation struct {
	start, end int
	ids        []string
}

const (
	idPattern  = `\bE\d{1,9}\.\d{1,9}\b`
	runPattern = idPattern + `(?:(?: ?[-–‑] ?E\d{1,9}\.|[-–‑](?:\d{1,9}\.)?)\d{1,4}\b)?`
	idsPattern = runPattern + `(?:(?:[,;/&+ ]|and)+` + runPattern + `)*`
)

var (
	citationForm = lazy.Regexp(`[\[(【]+\^? *(?:(?i:sources?|see|evidence|from|ref):? *)?` + idsPattern + ` *[\])】]|` + idsPattern)
	idRun        = lazy.Regexp(`E(\d+)\.(\d+)(?: ?[-–‑] ?(?:E?(\d+)\.)?(\d+))?`)
)

// findCitations returns a text's citations. Those with only punctuation between them are one.
func findCitations(text string) []citation {
	var found []citation
	for _, at := range citationForm().FindAllStringIndex(text, -1) {
		cited := citation{at[0], at[1], idsIn(text[at[0]:at[1]])}
		if last := len(found) - 1; last >= 0 && strings.Trim(text[found[last].end:cited.start], " ,;*`[]") == "" {
			found[last].end, found[last].ids = cited.end, append(found[last].ids, cited.ids...)
		} else {
			found = append(found, cited)
		}
	}
	return found
}

// idsIn spells out runs such as E1.2–E1.5.
func idsIn(text string) []string {
	const longestRun = 200
	var ids []string
	for _, run := range idRun().FindAllStringSubmatch(text, -1) {
		ids = append(ids, "E"+run[1]+"."+run[2])
		first, _ := strconv.Atoi(run[2])
		last, _ := strconv.Atoi(run[4])
		if run[3] != "" && (run[3] != run[1] || last < first || last-first > longestRun) {
			ids = append(ids, "E"+run[3]+"."+run[4])
			continue
		}
		for n := first + 1; n <= min(last, first+longestRun); n++ {
			ids = append(ids, fmt.Sprintf("E%s.%d", run[1], n))
		}
	}
	return ids
}

// citationsOf returns the ids that a figure may rest on, the nearest first. One
// straight after it is the only one. Near counts those that are plainly meant for it.
func (j *judgement) citationsOf(f *figure) (ids []string, near int) {
	s, b := f.in, f.in.block
	if own := f.attached(); own != nil {
		return own, len(own)
	}
	for _, t := range s.tokens[f.at:] {
		if t.figure != nil && t.figure != f && t.figure != f.other && t.figure.attached() != nil && len(t.figure.attached()) == 1 {
			break
		}
		if ids = t.ids; ids != nil {
			break
		}
	}
	if ids == nil && s.cell {
		for _, cell := range b.statements {
			if len(cell.figures) == 0 {
				ids = append(ids, cell.cited...)
			}
		}
	}
	near, ids = len(ids), slices.Concat(ids, s.cited)
	if s.column != nil {
		ids = append(ids, s.column.cited...)
	}
	around := slices.Concat([]*block{b}, b.leads, j.footerOf(b), b.headings)
	if next := b.statements[len(b.statements)-1].index + 1; next < len(j.statements) && len(j.statements[next].figures) == 0 {
		around = append(around, j.statements[next].block)
	}
	for _, other := range around {
		for _, statement := range other.statements {
			ids = append(ids, statement.cited...)
		}
	}
	// A table, list or quotation may give a source once for all its lines.
	if b.group != nil {
		ids = append(ids, b.group.cited...)
	}
	return ids, near
}

// showsWorking reports whether a statement spells out a calculation, whose inputs then need no citation of their own.
func (s *statement) showsWorking() bool {
	return len(s.figures) > 1 && slices.ContainsFunc(s.figures, func(f *figure) bool {
		return s.says(f.at+1, f.trail+1, " = / ÷ divided less minus plus ") || f.bracketed() && s.says(f.at+1, f.at+2, " - + * ") && s.token(f.at+2).figure != nil
	})
}

// citesInputs reports whether some of the evidence is an input of the rest. Inputs that are cited one by one must all be.
func citesInputs(cited []*piece) bool {
	return slices.ContainsFunc(cited, func(p *piece) bool {
		return slices.ContainsFunc(p.inputs, func(input *piece) bool { return slices.Contains(cited, input) })
	})
}
