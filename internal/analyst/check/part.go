package check

import (
	"iter"
	"slices"
	"strings"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// otherPart catches a segment's figure given as the company's or another segment's, and the reverse.
func (j *judgement) otherPart(f *figure, p *piece) string {
	s, c := f.in, f.claims[part]
	if p = j.ofPart(f, p); p.metric == "" || c.reach == beside && slices.ContainsFunc(c.named, p.isPart) {
		return ""
	} else if narrowed := j.narrowedBy(f, p); narrowed != "" {
		return narrowed
	}
	// A word in lower case, such as "services", may be no name at all.
	c.named = lists.Filter(c.named, func(m mention) bool { return m.text != strings.ToLower(m.text) })
	switch {
	case p.part == "":
		if c.reach == beside && len(c.named) == 1 && !s.says(f.lead, f.trail, totals) && (s.cell || f.isLedBy(c.named[0])) {
			return c.named[0].text
		}
		return ""
	case j.alludesTo(f, p), s.cell && c.reach != beside && f.hasUnknownName() && !scope(s.labels()).says(totals):
		return ""
	case c.named != nil && c.reach == beside:
		return c.against(func(m mention) fit { return fitIf(p.isPart(m)) })
	case slices.ContainsFunc(slices.Concat(append(j.context(s), append(s.labels(), s))...), func(other *statement) bool { return slices.ContainsFunc(other.all(part), p.isPart) }),
		c.named == nil && j.leavesPartOpen(f, p):
		return ""
	}
	return "something other than " + p.part
}

// ofPart returns the value whose part a calculation is of: what changed, or the share's numerator.
func (j *judgement) ofPart(f *figure, p *piece) *piece {
	c := f.claims[part]
	if _, later, compares := p.pair(); compares && p.inputs[0].inSeriesWith(p.inputs[1]) && !f.in.cell && !f.contrasted {
		return later
	} else if p.isShare() && p.inputs[0].part != "" && c.reach == beside && len(c.named) == 1 && c.named[0].last < f.at && j.telling(p.Label).in(j.telling(c.named[0].text)) == nil {
		return p.inputs[0]
	}
	return p
}

// narrowedBy returns a figure's metric with the unknown name that narrows it, as in "Azure revenue", or "".
func (j *judgement) narrowedBy(f *figure, p *piece) string {
	for _, q := range f.qualifiers() {
		name, named := q[1], f.claims[metric].named[0].text
		narrows := name.Name() && !f.in.says(0, f.at, epithets) || p.metric == "revenue" && j.namesLine(name)
		// "Cloud revenue" may be the writer's word for any segment.
		generic := p.part != "" && (name.Text == name.Word || lines.has(name.Word))
		if narrows && !generic && named == strings.ToLower(named) && !wholes.has(name.Word) && !strings.Contains(squeeze(p.Subject+p.Label), squeeze(name.Word)) {
			return name.Text + " " + named
		}
	}
	return ""
}

// isLedBy reports whether a mention is the subject of a figure: "AWS revenue was", "AWS had revenue of".
func (f *figure) isLedBy(m mention) bool {
	s := f.in
	next := m.last + 1
	for s.says(next, next+1, " . had posted reported recorded generated ") {
		next++
	}
	return m.last < f.at && s.leadsFigure(next)
}

// leavesPartOpen reports whether a figure that names no part is not plainly the whole company's either.
func (j *judgement) leavesPartOpen(f *figure, p *piece) bool {
	unnamed := f.claims[metric].reach != beside && (f.hasOwnSubject() || f.claims[company].reach != beside && !f.in.cell)
	return unnamed || f.isSettled(p, metric) || j.speaksOfSomePart(f) || f.in.says(f.lead, f.trail, divisions)
}

// partClues say whether a figure is the whole company's or a part's, where its own words leave that open.
func (j *judgement) partClues(f *figure) iter.Seq[clue] {
	return func(yield func(clue) bool) {
		s, c, p := f.in, f.claims[part], f.value()
		if f.standsBy(p) || j.alludesTo(f, p) || f.contrasted && f.isSettled(p, metric) || s.says(0, f.at, " together ") {
			return
		}
		first, end := f.span()
		own := lists.Filter(s.within(part, first, end), func(m mention) bool { return !m.aside || s.leadsFigure(m.last+1) })
		if c.reach == beside {
			own = append(own, c.named...)
		}
		whole := f.isOfWhole(own)
		if !yield(aboutParts(own, whole)) {
			return
		}
		// Whichever part "its cloud unit" is, it is not the whole.
		if !whole && p.part == "" && s.says(first, f.at, " segment unit division arm ") && !yield(func(p *piece) bool { return p.part != "" }) {
			return
		}
		// A change, or the value that it is from, goes with the figure before it.
		if at := slices.Index(s.figures, f); at > 0 && s.figures[at-1].value() != nil && (f.contrasted || f.moved != 0) &&
			!yield(func(p *piece) bool { return p.part == s.figures[at-1].value().leadingPart() }) {
			return
		}
		// A subject that is no company, metric or known part may be the writer's own name for one: "Hardware slipped to".
		renamed := !s.cell && isContent(s.token(0).Term) && j.namesLine(s.token(0)) && s.within(company, 0, f.at) == nil && s.within(part, 0, f.at) == nil
		if p.part != "" && (renamed || own == nil && j.speaksOfSomePart(f)) {
			return
		}
		for _, sc := range append([]scope{{s}}, j.context(s)...) {
			if !yield(j.partsIn(sc, f)) {
				return
			}
		}
	}
}

func aboutParts(parts []mention, whole bool) clue {
	return func(p *piece) bool { return p.part == "" && whole || slices.ContainsFunc(parts, p.isPart) }
}

// standsBy reports whether a value's part is named right by a figure, if not as its subject: "than Europe ($5)", "$5 of goods in Japan".
func (f *figure) standsBy(p *piece) bool {
	s := f.in
	_, closes := f.clause()
	before := s.within(part, f.lead, f.at)
	return len(s.figures) == 1 && slices.ContainsFunc(s.within(part, f.at, closes), p.isPart) ||
		before != nil && p.isPart(before[len(before)-1]) && (s.words(f.first-2, f.first) == " , at" || f.bracketed())
}

// isOfWhole reports whether a figure's own words, which name some parts, may give it as the whole company's.
func (f *figure) isOfWhole(own []mention) bool {
	// In "iPhone was flat but revenue rose", and "iPhone drove revenue to…", the part is not the figure's.
	const apart vocabulary = " but while yet though although so ; as drove lifted pushed helped boosted took offset offsetting driving lifting pushing helping taking "
	s := f.in
	first, end := f.span()
	return s.says(first, end, totals) && !s.says(f.first-2, f.first-1, " total ") && !s.says(first, end, divisions+"line ") ||
		slices.ContainsFunc(own, func(m mention) bool { return m.last < f.at && s.says(m.last, f.at, apart) }) ||
		own != nil && !slices.ContainsFunc(own, func(m mention) bool { return m.first < f.trail || s.says(m.first-2, m.first, " in from ") }) ||
		!s.says(first, end, divisions) && slices.ContainsFunc(s.within(company, first, f.at), func(m mention) bool {
			return !slices.ContainsFunc(s.all(part), func(m mention) bool { return !m.aside }) || own != nil && m.first > own[len(own)-1].last && s.token(m.last+1).Kind == query.MetricTerm
		}) ||
		slices.ContainsFunc(s.labels(), func(label *statement) bool {
			return label.says(0, len(label.tokens), totals) || own == nil && len(label.all(company)) > 0 && label != s.column && s.corner.all(part) == nil
		})
}

// partsIn points to the parts that some statements are about, and to the whole unless a figure refers back to them.
func (j *judgement) partsIn(sc scope, f *figure) clue {
	s := f.in
	// What its own sentence says of a later figure is not about this one.
	ours := func(m mention) bool {
		owner := s.ownerOf(m)
		return sc[0] != s || m.first < f.trail || owner == nil || m.first < owner.at && s.says(m.last, owner.at, " , ")
	}
	first, end := f.span()
	parts, divided := lists.Filter(sc.mentions(part), ours), s.says(first, end, divisions)
	if parts == nil {
		return aboutParts(nil, !divided && slices.ContainsFunc(sc.mentions(company), ours))
	}
	refers := s.says(0, f.at, divisions+"its it there ") || len(s.within(metric, 0, f.at)) == 0
	heads := sc[0] == j.question || sc[0] == s.corner || sc[0] == s.section || slices.Contains(s.block.headings, sc[0].block)
	return aboutParts(parts, !refers && !heads || sc[0] == s && !divided)
}

// alludesTo reports whether a figure's sentence means a value's part without its name: as "it", after words about that part alone, or as "the rest".
func (j *judgement) alludesTo(f *figure, p *piece) bool {
	if strings.Contains(p.part, "Other") && (scope{f.in}).says(" other others remaining rest outside elsewhere beyond smaller ") {
		return true
	}
	before := j.context(f.in)[0].mentions(part)
	return p.part != "" && f.in.says(0, 1, " it its they ") && f == f.in.figures[0] && before != nil && !slices.ContainsFunc(before, func(m mention) bool { return !p.isPart(m) })
}

// speaksOfSomePart reports whether a figure's sentence, or what it follows on from, is about a part that it gives no known name: "its overseas business".
func (j *judgement) speaksOfSomePart(f *figure) bool {
	around := scope{f.in}
	if len(f.in.within(company, 0, f.at)) == 0 {
		around = slices.Concat(around, j.context(f.in)[0], scope{j.question})
	}
	return !f.in.says(f.lead, f.trail, totals) && around.mentions(part) == nil &&
		around.says(divisions+"segments line ")
}

// totals show that a figure is the whole company's, and divisions that it is a part's.
const (
	totals    vocabulary = " total overall consolidated company group whole combined "
	divisions vocabulary = " segment unit division business arm region category "
)
