package statements

import (
	"slices"

	"example.com/tickmark/filings"
	"example.com/tickmark/filings/layout"
)

// choose returns the first set of statements that is about as full as any. The
// three stand together, which summaries and the notes' look-alikes rarely do.
func choose(candidates []Statement) []Statement {
	var sets [][]Statement
	for i := range candidates {
		sets = append(sets, setFrom(candidates[i:]))
	}
	mostKinds, mostRows := 0, 0
	for _, set := range sets {
		if kinds, rows := fullness(set); kinds > mostKinds || kinds == mostKinds && rows > mostRows {
			mostKinds, mostRows = kinds, rows
		}
	}
	for _, set := range sets {
		if kinds, rows := fullness(set); kinds == mostKinds && rows*4 >= mostRows*3 {
			return set
		}
	}
	return nil
}

// setFrom gathers the statements that follow the first closely. A kind recurs only for other periods.
func setFrom(candidates []Statement) []Statement {
	const most = 8
	set := []Statement{candidates[0]}
	for _, s := range candidates[1:min(len(candidates), most)] {
		last := set[len(set)-1]
		if s.first-last.end > maxApart {
			break
		}
		repeats := slices.ContainsFunc(set, func(o Statement) bool {
			return o.Kind == s.Kind && (o.sharesPeriodWith(s) || layout.Letters(o.title) != layout.Letters(s.title))
		})
		if !repeats {
			set = append(set, s)
		}
	}
	return set
}

func (s *Statement) sharesPeriodWith(other Statement) bool {
	return len(s.columns) == 0 || len(other.columns) == 0 || slices.ContainsFunc(s.columns, func(c column) bool {
		return slices.ContainsFunc(other.columns, func(o column) bool { return o.heading == c.heading })
	})
}

func fullness(set []Statement) (kinds, rows int) {
	seen := map[filings.Statement]bool{}
	for _, s := range set {
		if !seen[s.Kind] {
			seen[s.Kind], rows = true, rows+len(s.Rows)
		}
	}
	return len(seen), rows
}
