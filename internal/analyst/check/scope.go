package check

import "slices"

// A scope is some statements that are read together for what they are about.
type scope []*statement

// context returns what a statement is read in the light of, nearest first: the sentences before it in its
// paragraph, what introduces it, its headings, what came before, and the question.
func (j *judgement) context(s *statement) []scope {
	const furthest = 6
	var scopes []scope
	b := s.block
	if s.cell {
		for _, label := range []*statement{s.section, s.corner} {
			if label != nil {
				scopes = append(scopes, scope{label})
			}
		}
	}
	at := s.index - 1
	for ; at >= b.statements[0].index && !s.cell && len(scopes) < furthest; at-- {
		scopes = append(scopes, j.statements[at:at+1])
	}
	for _, lead := range b.leads {
		for i := range slices.Backward(lead.statements) {
			scopes = append(scopes, lead.statements[i:i+1])
		}
	}
	for _, heading := range b.headings {
		scopes = append(scopes, heading.statements)
	}
	if at = b.statements[0].index - 1; s.cell {
		at = b.group.first - 1
	}
	for range furthest {
		if at < 0 {
			break
		}
		first := at
		if j.statements[at].cell {
			first = max(j.statements[at].block.group.first, at-100)
		}
		scopes, at = append(scopes, j.statements[first:at+1]), first-1
	}
	return append(scopes, scope{j.question})
}

// mentions returns those of a dimension that a scope is about, rather than compares with.
func (sc scope) mentions(d dimension) []mention {
	var found []mention
	for _, s := range sc {
		for _, m := range s.all(d) {
			if owner := s.ownerOf(m); !m.aside && (owner == nil || !owner.contrasted || m.first < owner.at && !s.leadsFigure(m.last+1)) {
				found = append(found, m)
			}
		}
	}
	return found
}

// ownerOf returns the figure among whose own words a mention stands, or nil.
func (s *statement) ownerOf(m mention) *figure {
	for _, f := range s.figures {
		if f.lead <= m.first && m.first < f.trail {
			return f
		}
	}
	return nil
}

// values returns those that a scope is about, rather than compares with.
func (sc scope) values() []*piece {
	var found []*piece
	for _, s := range sc {
		for _, f := range s.figures {
			if f.value() != nil && !f.contrasted {
				found = append(found, f.value())
			}
		}
	}
	return found
}

func (sc scope) says(words vocabulary) bool {
	return slices.ContainsFunc(sc, func(s *statement) bool { return s.says(0, len(s.tokens), words) })
}
