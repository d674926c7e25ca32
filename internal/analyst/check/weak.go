package check

import (
	"slices"

	"example.com/tickmark/filings/query"
	"example.com/tickmark/internal/lists"
)

// tooWeak reports whether what a figure is read to be, in a dimension, is too unsure to fail a value that it shows and cites.
//
// Words that are tied to a figure always count. Any other reading counts unless the answer itself shows that it is not meant.
func (j *judgement) tooWeak(f *figure, p *piece, d dimension) bool {
	// The working after a colon gives its inputs in any order: "1.9 times P&G's: $159 billion versus $84 billion".
	if f.in.cell || d == part || f.isTied(d) && (f.in.word(f.first-1) != ":" || !j.isWorking(f, p)) {
		return false
	}
	borrowed := f.claims[d].reach != beside
	return borrowed && f.isSettled(p, d) || j.isTaken(f, p, d) || j.isWorking(f, p) || borrowed && d == company && f.isRenamed(p)
}

// isTied reports whether a claim is made in the words straight before a figure or after it.
func (f *figure) isTied(d dimension) bool {
	_, listed := f.respective(d)
	return listed || f.claims[d].reach == beside && slices.ContainsFunc(f.claims[d].named, func(m mention) bool {
		return m.first > f.at || m.first >= f.lead && (f.in.leadsFigure(m.last+1) || d == company && !f.in.says(m.last, f.at, breaks))
	})
}

// isSettled reports whether a figure's sentence is about the value's company, period or series already, and nothing since has named another.
func (f *figure) isSettled(p *piece, d dimension) bool {
	return slices.ContainsFunc(f.in.figures, func(other *figure) bool {
		v := other.value()
		if other.at >= f.at || v == nil || other.contrasted || f.in.closesBracket(other.at, f.at) || v.Subject != p.Subject {
			return false
		} else if d == metric {
			return f.contrasted && v.inSeriesWith(p)
		}
		return (d == company || v.end != 0 && v.alongside(p)) && !slices.ContainsFunc(f.in.within(d, other.trail, f.at), func(m mention) bool {
			// A date that follows another figure is that one's alone.
			owner := f.in.ownerOf(m)
			return d == company || owner == nil || m.first < owner.at
		})
	})
}

// isTaken reports whether what a figure is read to be is some other figure of its paragraph.
func (j *judgement) isTaken(f *figure, p *piece, d dimension) bool {
	described := func(other *piece) bool {
		return slices.ContainsFunc(f.claims[d].named, func(m mention) bool {
			switch d {
			case company:
				return j.isAbout(other, m) && f.shift() == 0 && (j.otherPeriod(f, other) == "" || f.claims[period].reach == somewhere)
			case period:
				return other.covers(m, false) == fits
			default:
				return !f.contrasted && f.moved == 0 && kindOf(p.Unit) != proportion && other.Subject == p.Subject && (other.alongside(p) || other.live()) && j.measures(other, m) == fits
			}
		})
	}
	// "Microsoft's was heavier, at 18% versus 15%" sets another company's beside it.
	if at := slices.Index(f.in.figures, f); d == company && at > 0 && f.contrasted && !f.from && f.own(period).named == nil && f.shift() == 0 {
		if first := f.in.figures[at-1].value(); first != nil && first.worked() && p.worked() && first.Unit == p.Unit && described(first) {
			return true
		}
	}
	others := j.rivalsOf(p, d)
	others = slices.Concat(others, lists.Filter(j.find(f.in.cited), func(other *piece) bool { return d == metric || d == company && other.topic() == p.topic() }))
	return slices.ContainsFunc(others, func(other *piece) bool {
		return other.valued() && described(other) && slices.ContainsFunc(f.in.block.statements, func(s *statement) bool {
			return slices.Contains(s.cited, other.ID) && slices.ContainsFunc(s.figures, func(g *figure) bool {
				return g != f && (!g.contrasted || s == f.in && !g.from) && j.shows(g, other.value, other.Unit)
			})
		})
	})
}

// isWorking reports whether a figure's sentence gives a calculation and all its inputs, of which the value is one.
func (j *judgement) isWorking(f *figure, p *piece) bool {
	cited := j.find(f.in.cited)
	return slices.ContainsFunc(cited, func(result *piece) bool {
		return len(result.inputs) > 1 && slices.Contains(result.inputs, p) && !slices.ContainsFunc(result.inputs, func(input *piece) bool { return !slices.Contains(cited, input) })
	})
}

// isRenamed reports whether a figure's sentence has described a company, as "the chipmaker" does, since it last named one.
func (f *figure) isRenamed(p *piece) bool {
	s, since := f.in, 0
	for _, m := range s.within(company, 0, f.at) {
		since = m.last + 1
	}
	return s.says(since, f.trail+2, epithets) || since == 0 && !s.cell && s.opensWithUnknown(p)
}

// opensWithUnknown reports whether a sentence's subject is no word for a value, and so may be a company: "The software house".
func (s *statement) opensWithUnknown(p *piece) bool {
	var subject phrase
	subject.add(s, 0, min(3, len(s.tokens)))
	if subject.hints(p) || slices.ContainsFunc(p.labelWords(), subject.has) {
		return false
	}
	next := s.token(1)
	unknown := isContent(next.Term) || next.Kind == query.UnknownTerm || s.says(2, 4, " company firm business ") && next.Kind == query.Word
	return s.says(0, 1, " the its ") && unknown && !belongings.has(next.Word) &&
		!slices.ContainsFunc(s.mentions, func(m mention) bool { return m.dimension != period && m.first <= 2 })
}

// belongings are the things that a sentence may open with and still be about the same company.
const belongings vocabulary = " company firm business group stock shares share position stake holding figure result balance segment top bottom "

const subordinators vocabulary = " even despite spite notwithstanding although though while whilst whereas when because thanks owing amid "

// isBackground reports whether a mention stands in a subordinate clause that has no figure: "even as its earnings fell".
func (s *statement) isBackground(m mention) bool {
	const stops vocabulary = " , ; : "
	for i := m.last; i < len(s.tokens) && !stops.has(s.word(i)); i++ {
		if s.tokens[i].figure != nil {
			return false
		}
	}
	for i := m.first - 1; i >= 0 && !stops.has(s.word(i)) && s.tokens[i].figure == nil; i-- {
		if subordinators.has(s.word(i)) {
			return true
		}
	}
	return false
}
