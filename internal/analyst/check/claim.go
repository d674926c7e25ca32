package check

import (
	"slices"
	"strings"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// A claim is what an answer says of a figure in one dimension. Evidence must fit
// one of its mentions. Where the words are ambiguous, it holds every reading.
type claim struct {
	// named is empty if nothing is claimed. Tolerated only adds to it.
	named, tolerated []mention
	reach
}

// A reach says how far from its figure a claim was made.
type reach int

const (
	beside    reach = iota // in its own words, row or column
	sentence               // elsewhere in its sentence
	above                  // in a caption, a heading or the line that introduces it
	somewhere              // earlier in the answer, or in the question
)

// add takes in mentions, of which those set aside claim nothing.
func (c *claim) add(mentions ...mention) {
	for _, m := range mentions {
		if m.aside {
			c.tolerated = append(c.tolerated, m)
		} else {
			c.named = append(c.named, m)
		}
	}
}

// own returns what a figure's own words claim.
func (f *figure) own(d dimension) claim {
	s := f.in
	var c claim
	for _, m := range s.within(d, f.at, f.trail) {
		// "12% of revenue" is something else's share.
		m.aside = m.aside || d == metric && f.amount.Unit == amount.Percent && (s.word(m.first-1) == "of" || s.word(m.first-2) == "of")
		c.add(m)
	}
	if c.named != nil && d != metric {
		return c
	}
	before := s.within(d, f.lead, f.at)
	if d == period && (s.word(f.first-1) == "from" || f.contrasted && f.bracketed()) {
		before = nil // in "it rose in 2024 from $5 billion", the period is that of the rise
	}
	if and := slices.IndexFunc(s.tokens[f.lead:f.at], func(t token) bool { return t.Word == "and" && d == period || t.Word == ";" && d != metric }); and >= 0 && f != s.figures[0] {
		before = lists.Filter(before, func(m mention) bool { return m.first > f.lead+and }) // the rest are the last figure's
	}
	// What a citation or a bracket closes off is the last figure's too.
	before = lists.Filter(before, func(m mention) bool {
		return f == s.figures[0] || (d != period || !s.closesBracket(m.first, f.at)) && (s.token(m.last+1).ids == nil || s.word(m.last+2) != ":")
	})
	if len(before) == 0 {
		return c
	}
	nearest := before[len(before)-1]
	if nearest.aside && s.leadsFigure(nearest.last+1) && (s.word(nearest.last+1) != "at" || d == metric) && !s.qualifies(nearest) {
		nearest.aside = false
		return claim{named: append(c.named, nearest), tolerated: c.tolerated}
	}
	// The clause that holds the figure outranks those before it.
	clause := f.first - 1
	if s.word(clause) == "(" {
		clause--
	}
	for clause >= f.lead && (!breaks.has(s.word(clause)) || s.word(clause) == "-" || s.joinsList(d, clause)) {
		clause--
	}
	if near := s.within(d, clause, f.at); slices.ContainsFunc(near, func(m mention) bool { return !m.aside }) {
		before = near
	}
	// "While Apple's slipped, Amazon's surged to"
	if main := lists.Filter(before, func(m mention) bool {
		opens := m.first
		for opens > 0 && s.word(opens-1) != "," {
			opens--
		}
		return !s.isBackground(m) && (!s.says(opens, opens+1, " which whose ") || !s.says(m.last, f.at, " , ") || len(s.within(company, 0, opens)) != 1)
	}); d == company && main != nil {
		before = main
	}
	c.add(before...)
	return c
}

// claimOf returns the nearest words that say which company, metric, period or part a figure is of.
func (j *judgement) claimOf(f *figure, d dimension) claim {
	s := f.in
	if m, ok := f.respective(d); ok {
		return claim{named: []mention{m}}
	}
	if f.other != nil {
		// Either end of a range may be any of the things named.
		c := claim{reach: sentence}
		if c.add(s.all(d)...); c.named == nil && d == company && !s.cell {
			j.widen(&c, s, d)
		}
		return c
	}
	c := f.own(d)
	if next := slices.Index(s.figures, f) + 1; c.named == nil && d != metric && next < len(s.figures) && s.figures[next].bracketed() && s.figures[next].first <= f.trail+1 {
		// "$9 billion (12% of revenue) in FY2023"
		g := s.figures[next]
		if closed := slices.IndexFunc(s.tokens[g.at:g.trail], func(t token) bool { return t.Word == ")" }); closed >= 0 {
			c.add(s.within(d, g.at+closed, g.trail)...)
		}
	}
	// The other side of a comparison is another period's, unless it is another company's.
	otherTime := func() bool {
		return d == period && f.contrasted && (f.own(company).named == nil || len(s.all(company)) < 2 || f.from)
	}
	if c.named != nil || otherTime() {
		return c
	}
	c.reach = sentence
	later := slices.DeleteFunc(s.within(d, f.at, len(s.tokens)), func(m mention) bool { return m.aside && d != metric })
	if f.inherit(&c, d); c.named != nil || otherTime() {
		c.tolerated = append(c.tolerated, slices.DeleteFunc(later, func(m mention) bool { return m.first < s.figures[len(s.figures)-1].at })...)
		return c
	}
	c.tolerated = append(c.tolerated, later...)
	for _, label := range s.labels() {
		c.add(label.all(d)...)
		c.reach = beside
	}
	if other := j.completion(s, d); c.named == nil && other != nil {
		c.add(other.all(d)...)
	}
	if c.named != nil {
		return c
	}
	j.widen(&c, s, d)
	if ahead := f.ahead(d); ahead != nil {
		return claim{named: ahead, tolerated: slices.Concat(c.named, c.tolerated), reach: sentence}
	}
	if only := s.all(d); c.named == nil && d == company && len(only) == 1 && !only[0].aside && !s.says(f.at, only[0].first, " ; ") {
		return claim{named: only, reach: above}
	}
	return c
}

// inherit takes what the earlier figures of the sentence claim.
func (f *figure) inherit(c *claim, d dimension) {
	s := f.in
	for n, earlier := range slices.Backward(s.figures[:slices.Index(s.figures, f)]) {
		theirs := earlier.own(d)
		if d != period {
			c.tolerated = append(c.tolerated, theirs.tolerated...)
		}
		leading := s.within(d, earlier.lead, earlier.at)
		switch {
		case d == period && s.closesBracket(earlier.at, f.at) && !earlier.bracketed():
			// "$9 billion (FY2023: $8 billion)" is an aside.
		case s.figures[n+1] == f && f.bracketed() && earlier.contrasted && d == period && !s.closesBracket(earlier.at, f.first-1):
			// "…against $9 billion (12% of revenue)" is as much the other period's.
			c.named = theirs.named
			f.contrasted = true
			return
		case earlier.contrasted || slices.ContainsFunc(leading, func(m mention) bool { return m.aside }):
			// What it is contrasted with does not carry on, but the sentence's subject does.
			c.tolerated = append(c.tolerated, theirs.named...)
			c.add(slices.DeleteFunc(leading, func(m mention) bool { return m.aside })...)
		default:
			c.add(theirs.named...)
		}
		if c.named != nil || d == metric && !earlier.contrasted && earlier.moved == 0 && earlier.hasOwnSubject() {
			return
		}
	}
}

// closesBracket reports whether a bracket that is open at first is closed before end.
func (s *statement) closesBracket(first, end int) bool {
	between := s.words(first, end)
	return strings.Count(between, ")") > strings.Count(between, "(")
}

func (f *figure) bracketed() bool { return f.in.word(f.first-1) == "(" || f.amount.SignUnsure }

// ahead returns the companies or years that the rest of a figure's clause names for all its figures.
func (f *figure) ahead(d dimension) []mention {
	s := f.in
	if d == period && thatTime().MatchString(s.words(f.span())) {
		return nil
	}
	end := f.at
	for end < len(s.tokens) && !contrasts.has(s.word(end)) && !vocabulary(" ; while whereas but above below ").has(s.word(end)) && (d != company || s.word(end) != "second") {
		end++
	}
	found := slices.DeleteFunc(s.within(d, f.at, end), func(m mention) bool {
		leads := slices.ContainsFunc(s.figures, func(g *figure) bool { return g.lead <= m.first && m.first < g.at && g.at < end })
		dated := len(m.periods) > 0 && (m.periods[0].Year != 0 || m.periods[0].Span != query.AnySpan && m.periods[0].End != 0)
		// The date that a value moves to is not that of the one it leaves.
		owner := s.ownerOf(m)
		moved := d == period && owner != nil && owner != f && owner.amount.Unit == f.amount.Unit && s.says(owner.first-1, owner.first, " to then ")
		return leads || moved || m.aside || d != company && !dated
	})
	if len(found) == 0 {
		return nil
	}
	return found
}

// completion returns the sentence that supplies what another leaves unsaid: the one
// before "Apple's was $5 billion", or the one after a bare "Answer: $5 billion".
func (j *judgement) completion(s *statement, d dimension) *statement {
	switch {
	case s.cell:
	case d == metric && s.index > 0 && slices.ContainsFunc(s.all(company), func(m mention) bool { return s.says(m.last+1, m.last+2, " was were is ") }):
		return j.statements[s.index-1]
	case d == metric && s.index > 0 && (s.says(0, 1, " this that it ") || strings.Contains(s.words(0, len(s.tokens)), " it was #")) && len(j.statements[s.index-1].all(metric)) == 1:
		return j.statements[s.index-1]
	case s.index == 0 && len(s.mentions) == 0 && len(j.statements) > 1 && len(j.statements[1].figures) == 0:
		return j.statements[1]
	}
	return nil
}

// widen looks beyond a statement: to what introduces it, its headings, then all that came before.
func (j *judgement) widen(c *claim, s *statement, d dimension) {
	c.reach = above
	b := s.block
	var outer [][]*statement
	if s.section != nil {
		outer = append(outer, []*statement{s.section})
	}
	if s.corner != nil {
		outer = append(outer, []*statement{s.corner})
	}
	for _, lead := range b.leads {
		// A paragraph that merely comes first introduces nothing.
		if len(lead.statements) > 0 && (lead.group != nil || j.introduces(lead) || len(lead.statements) == 1 && len(lead.statements[0].figures) == 0) {
			outer = append(outer, lead.statements)
		}
	}
	since := s.index
	if !s.cell {
		since = b.statements[0].index
	}
	for i, statements := range slices.Concat(outer, statementsOf(b.headings)) {
		for _, other := range statements {
			c.add(other.all(d)...)
		}
		if c.named == nil {
			continue
		}
		if i >= len(outer) && !s.cell && b.group == nil {
			since = statements[0].index
		}
		for _, other := range j.statements[since:s.index] {
			c.tolerated = append(c.tolerated, other.all(d)...)
		}
		return
	}
	if d == company || d == period {
		c.reach = somewhere
		c.add(j.earlier(d, s)...)
	} else if d == metric && s.index == 0 && len(s.all(metric)) == 0 && len(j.question.all(metric)) == 1 {
		// An answer that opens without naming a metric gives the one asked for.
		c.reach = somewhere
		c.add(j.question.all(metric)...)
	}
}

func statementsOf(blocks []*block) [][]*statement {
	var all [][]*statement
	for _, b := range blocks {
		all = append(all, b.statements)
	}
	return all
}

// earlier returns the different mentions that come before a statement, or else those of the question.
func (j *judgement) earlier(d dimension, s *statement) []mention {
	var found []mention
	for _, first := range j.firstMentions[d] {
		if first.in < s.index {
			found = append(found, first.mention)
		}
	}
	if len(found) == 0 && len(j.firstMentions[d]) == 0 {
		return j.question.all(d)
	}
	return found
}

// A firstMention is where some words are first used in an answer.
type firstMention struct {
	mention
	in int
}
