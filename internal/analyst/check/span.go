package check

import (
	"slices"

	"example.com/tickmark/filings/amount"
	"example.com/tickmark/filings/query"
)

const (
	// links may stand between a figure and the words after it that belong to it.
	links vocabulary = " in for of at on during as the its their a an per ( ) from over fiscal quarter year ended ending end - growth increase decline decrease " +
		"yoy total net full same it they reported recorded booked posted generated earned spent achieved seen went "
	// copulas may stand between a name and its figure.
	copulas vocabulary = " of was were is at : = total about approximately roughly ~ "
)

// divide gives each figure of a statement the tokens that are its own.
func (s *statement) divide() {
	lead := 0
	for _, f := range s.figures {
		f.lead = min(lead, f.at)
		f.readWording()
		f.readLabels()
		f.trail = s.trailOf(f)
		lead = f.trail
	}
}

// trailOf returns the end of the words that follow a figure and describe it: "$5 billion in revenue for FY2024".
func (s *statement) trailOf(f *figure) int {
	end := f.at + 1
	// "At $5 billion, Apple's revenue…"
	fronted := vocabulary(" at with ").has(s.word(f.first-1)) && (f.first == 1 || s.word(f.first-2) == ";" || s.word(f.first-2) == "while")
	for i := end; i < len(s.tokens); i++ {
		at := slices.IndexFunc(s.mentions, func(m mention) bool { return m.first == i })
		switch word := s.word(i); {
		case at >= 0:
			share := f.amount.Unit == amount.Percent && s.word(i-1) == "of" && s.mentions[at].dimension == metric && i <= f.at+3
			if i = s.mentions[at].last; s.leadsFigure(i+1) && !share {
				return end
			}
			end = i + 1
		case s.tokens[i].ids != nil && end == i:
			end++
		case word == "-" && s.word(i-1) != "year" && s.word(i-1) != "over" && s.word(i-1) != "full":
			return end
		case s.says(i-1, i, " of in ") && isContent(s.token(i).Term) && (s.token(i+1).Kind == query.MetricTerm || s.says(i+1, i+2, " in for during ")): // "of paper profit", "of stock in 2024"
		case i == f.at+1 && word == f.mover && f.relative && s.token(i+1).Kind == query.MetricTerm: // "3% less profit"
		case i == end && word == f.mover && f.moved != 0 && s.word(i+1) == "in": // "a 9% rise in revenue"
		case s.word(i-1) == "from" && word == "operations":
			end = i + 1
		case s.word(i-1) == "same" && s.word(i+1) == "of": // "the same stretch of 2024"
		case word == "by" && s.token(i+1).Kind == query.PeriodTerm:
		case word == "," && fronted:
			fronted = false
		case word == "," && f == s.figures[len(s.figures)-1] && !f.from && vocabulary(" in for during ").has(s.word(i+1)):
		case s.tokens[i].ids == nil && !links.has(word) && (word != "to" || s.word(i-1) != "went"):
			return end
		}
	}
	return end
}

// leadsFigure reports whether nothing but names and linking words stand between a place and a figure.
func (s *statement) leadsFigure(i int) bool {
	for ; i < len(s.tokens); i++ {
		t := s.tokens[i]
		if t.figure != nil {
			return true
		}
		if !copulas.has(t.Word) && !slices.ContainsFunc(s.mentions, func(m mention) bool { return m.first <= i && i <= m.last }) {
			return false
		}
	}
	return false
}

// within returns the mentions of a dimension that start from first up to end.
func (s *statement) within(d dimension, first, end int) []mention {
	var found []mention
	for _, m := range s.mentions {
		if m.dimension == d && m.first >= first && m.first < end {
			found = append(found, m)
		}
	}
	return found
}

func (s *statement) all(d dimension) []mention { return s.within(d, 0, len(s.tokens)) }

// span returns the bounds of the words around a figure that no other figure is nearer to.
func (f *figure) span() (first, end int) {
	const stops vocabulary = " , ; ( ) and or while whereas but versus vs against with "
	s := f.in
	first, end = f.lead, f.trail
	for end < len(s.tokens) && !stops.has(s.word(end)) && s.tokens[end].figure == nil {
		end++
	}
	if s.token(end).figure != nil {
		end = f.trail
	}
	if at := slices.IndexFunc(s.tokens[first:f.at], func(t token) bool { return stops.has(t.Word) }); at >= 0 && f != s.figures[0] {
		first += at
	}
	return first, end
}

// clause returns the bounds of the tokens around a figure that no comma or "but" parts from it.
func (f *figure) clause() (first, end int) {
	const stops vocabulary = " , ; : but "
	for first = f.first; first > 0 && !stops.has(f.in.word(first-1)); {
		first--
	}
	for end = f.at; end < len(f.in.tokens) && !stops.has(f.in.word(end)); {
		end++
	}
	return first, end
}
