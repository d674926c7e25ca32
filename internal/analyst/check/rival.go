package check

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/tickmark/internal/lists"
)

// A clue is something in an answer that points to some evidence rather than to the rest.
type clue func(*piece) bool

// outranked catches a true value, under its own citation, that is given for something that the words only imply.
//
// The rivals of a value are those that differ from it in one dimension alone. Clues are taken nearest
// first, and the first that points to the value or to a rival decides. So words that point to nothing
// in the evidence never fail a figure.
func (j *judgement) outranked(f *figure) string {
	problem := ""
	for _, p := range f.meant {
		d, rival := j.betterThan(f, p)
		if rival == nil {
			return ""
		}
		problem = fmt.Sprintf("in %s it is %s, but the answer does not name that %s, and reads as %s, which is %s in %s",
			p.ID, p.describe(), [...]string{company: "company", metric: "measure", period: "period", part: "segment"}[d], rival.describe(), rival.shown(), rival.ID)
	}
	return problem
}

func (j *judgement) betterThan(f *figure, p *piece) (dimension, *piece) {
	for d := range dimensions {
		rivals := j.rivalsOf(p, d)
		// The whole that a share is of stands beside it: "35% of sales of $84 billion".
		if rivals == nil || d == part && p.part == "" && f.working()(p) {
			continue
		}
		var rival *piece
		switch d {
		case company:
			rival = j.pointedTo(f, p, rivals, j.companyClues(f))
		case period:
			rival = j.betterDated(f, p, rivals)
		case metric:
			// A passage's own words have decided what its numbers measure.
			if p.table == nil {
				rival = j.betterNamed(f, p, rivals)
			}
		default:
			rival = j.pointedTo(f, p, rivals, j.partClues(f))
		}
		if rival != nil {
			return d, rival
		}
	}
	return 0, nil
}

// pointedTo returns the rival that the nearest telling clue points to, or nil.
func (j *judgement) pointedTo(f *figure, p *piece, rivals []*piece, clues iter.Seq[clue]) *piece {
	for points := range clues {
		switch pointed := lists.Filter(rivals, points); {
		case points(p) && pointed != nil && p.start != 0 && (p.live() || pointed[0].inSeriesWith(p) && !slices.ContainsFunc(f.in.all(period), mention.dated) && !slices.ContainsFunc(pointed, func(rival *piece) bool { return rival.end.Time().Month() != p.end.Time().Month() })):
			rivals = pointed // several periods end in one month, so a further clue must tell them apart
		case points(p):
			return nil
		case pointed != nil:
			return j.firstFree(f, pointed)
		}
	}
	return nil
}

// firstFree returns the first rival that a figure could be. One that the answer gives beside it is something else.
func (j *judgement) firstFree(f *figure, rivals []*piece) *piece {
	for _, rival := range rivals {
		given := func(other *figure) bool { return other.value() != nil && rival.same(other.value()) }
		if !slices.ContainsFunc(j.given[f.in.block.unit()], given) && !j.shows(f, rival.value, rival.Unit) && j.misfit(f, rival) == "" {
			return rival
		}
	}
	return nil
}

// rivalsOf returns the values that differ from one in a dimension, and in no other.
func (l *ledger) rivalsOf(p *piece, d dimension) []*piece {
	if p.rivals == nil {
		p.rivals = new([dimensions][]*piece)
		for _, other := range slices.Concat(p.table, l.pieces) {
			if !other.valued() || other.Unit != p.Unit || other.Measure == "assumption" || other.value.Equal(p.value) {
				continue
			}
			var differ []dimension
			for d, same := range [dimensions]bool{company: other.Subject == p.Subject, metric: other.topic() == p.topic(), period: other.alongside(p) || other.comparedWith(p), part: other.part == p.part} {
				if !same {
					differ = append(differ, dimension(d))
				}
			}
			if len(differ) == 1 {
				p.rivals[differ[0]] = append(p.rivals[differ[0]], other)
			}
		}
	}
	return p.rivals[d]
}

// comparedWith reports whether one call set two companies' values side by side, although their periods end some months apart.
func (p *piece) comparedWith(other *piece) bool {
	const farthest = 120
	return p.Subject != other.Subject && p.call == other.call && p.months() == other.months() && max(p.end-other.end, other.end-p.end) <= farthest
}

// topic tells what a value measures from what others do, whatever their company, period and part.
func (p *piece) topic() string {
	switch {
	case p.metric != "":
		return p.metric
	case p.series != "":
		return p.series
	case p.worked() || p.Measure == "quoted_figure" || p.Measure == "":
		return p.Label
	}
	return strings.Replace(p.Measure, "close", "price", 1)
}

// inSeriesWith reports whether two values differ at most in their period.
func (p *piece) inSeriesWith(other *piece) bool {
	return p.Subject == other.Subject && p.part == other.part && p.topic() == other.topic()
}

// same reports whether two pieces are one fact, perhaps from two calls.
func (p *piece) same(other *piece) bool { return p.inSeriesWith(other) && p.alongside(other) }

// value returns what a figure was traced to, or nil if that is no single value.
func (f *figure) value() *piece {
	if len(f.meant) == 0 {
		return nil
	}
	return f.meant[0]
}

// counterpart returns the figure that a contrasted one is set against: the one that "from" leads to, or else the last of its unit.
func (f *figure) counterpart() *figure {
	s, p := f.in, f.value()
	if !f.contrasted {
		return nil
	}
	alike := func(other *figure) bool {
		return other.value() != nil && other.value().Unit == p.Unit && other.value().isChange() == p.isChange()
	}
	at := slices.Index(s.figures, f)
	if at+1 < len(s.figures) && s.says(s.figures[at+1].first-1, s.figures[at+1].first, " to → ") && alike(s.figures[at+1]) {
		return s.figures[at+1]
	}
	var nearest *figure
	for _, other := range slices.Backward(s.figures[:at]) {
		if alike(other) && other.value().topic() == p.topic() && (nearest == nil || other.value().Subject == p.Subject && nearest.contrasted) {
			return other
		} else if alike(other) && nearest == nil {
			nearest = other
		}
	}
	return nearest
}

// neighbours returns the figures of a figure's sentence or row.
func (f *figure) neighbours() []*figure {
	if !f.in.cell {
		return f.in.figures
	}
	var all []*figure
	for _, cell := range f.in.block.statements {
		all = append(all, cell.figures...)
	}
	return all
}
