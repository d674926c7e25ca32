package check

import (
	"slices"
)

// listing may stand between the members of a list.
const listing vocabulary = " , and / vs versus than . the "

// joinsList reports whether the token at i stands between two mentions of a list that goes on to "and".
func (s *statement) joinsList(d dimension, i int) bool {
	return slices.ContainsFunc(s.lists(d), func(list []mention) bool { return list[0].last < i && i < list[len(list)-1].first && len(list) > 2 })
}

// lists returns the runs of mentions such as "Apple, Meta and Microsoft".
func (s *statement) lists(d dimension) [][]mention {
	var runs [][]mention
	for _, m := range s.all(d) {
		if last := len(runs) - 1; last >= 0 && s.onlyLists(runs[last][len(runs[last])-1].last+1, m.first) {
			runs[last] = append(runs[last], m)
		} else {
			runs = append(runs, []mention{m})
		}
	}
	return runs
}

func (s *statement) onlyLists(first, end int) bool {
	return first < end && !slices.ContainsFunc(s.tokens[first:end], func(t token) bool { return t.ids == nil && !listing.has(t.Word) })
}

// respective pairs a list of figures with a list of as many mentions.
func (f *figure) respective(d dimension) (mention, bool) {
	s := f.in
	at := slices.Index(s.figures, f)
	first, last := at, at
	for first > 0 && s.onlyLists(s.figures[first-1].at+1, s.figures[first].first) {
		first--
	}
	for last+1 < len(s.figures) && s.onlyLists(s.figures[last].at+1, s.figures[last+1].first) {
		last++
	}
	if first == last {
		return mention{}, false
	}
	for _, list := range slices.Backward(s.lists(d)) {
		if len(list) == last-first+1 && list[0].first <= s.figures[last].trail {
			return list[at-first], true
		}
	}
	return s.parallel(d, first, last, at)
}

// parallel pairs the list of figures from first to last with as many before it, and returns what the one at a place takes from its match:
// "$8 billion on R&D and $6 billion on marketing, against $7 billion and $5 billion".
func (s *statement) parallel(d dimension, first, last, at int) (mention, bool) {
	earlier := s.figures[:first]
	if first == 0 && !s.cell && len(s.all(d)) == 0 && s != s.block.statements[0] && !slices.ContainsFunc(s.tokens, func(t token) bool { return isContent(t.Term) }) {
		earlier = s.block.statements[s.index-s.block.statements[0].index-1].figures
	}
	if len(earlier) != last-first+1 || d == period || s.within(d, s.figures[first].lead, s.figures[last].trail) != nil {
		return mention{}, false
	}
	var list []mention
	for i, other := range earlier {
		theirs := other.claims[d]
		if other.amount.Unit != s.figures[first+i].amount.Unit || theirs.reach != beside || theirs.named == nil {
			return mention{}, false
		}
		nearest := slices.MinFunc(theirs.named, func(a, b mention) int {
			return max(a.first-other.at, other.at-a.last) - max(b.first-other.at, other.at-b.last)
		})
		if slices.ContainsFunc(list, func(m mention) bool { return m.text == nearest.text }) {
			return mention{}, false
		}
		list = append(list, nearest)
	}
	return list[at-first], true
}
