package hybridsearch

import (
	"slices"

	"example.com/tickmark/tools/hybridsearch/intent"
	"example.com/tickmark/tools/hybridsearch/scope"
)

// minor reports whether a side's figures are already in another side's report, so that one hit will do.
func minor(side scope.Side, in *intent.Intent) bool { return side.Compared && len(in.Needs) > 0 }

func leading(sides []scope.Side, in *intent.Intent) (count int) {
	for _, side := range sides {
		if !minor(side, in) {
			count++
		}
	}
	return count
}

// takeTurns merges the sides' rankings. Minor sides wait for the last places, and get one each.
func (s *search) takeTurns(sides []scope.Side, rankings [][]*candidate) []*candidate {
	var merged []*candidate
	take := func(side int) bool {
		for _, c := range rankings[side] {
			if len(merged) < s.K && !slices.ContainsFunc(merged, c.repeats) {
				merged = append(merged, c)
				return true
			}
		}
		return false
	}
	leaders := leading(sides, s.intent)
	rounds := func(limit int, takes func(scope.Side) bool) {
		for more := true; more; {
			more = false
			for i, side := range sides {
				more = len(merged) < limit && takes(side) && take(i) || more
			}
		}
	}
	minors := len(sides) - leaders
	rounds(max(s.K-minors, leaders*len(s.intent.Needs)), func(side scope.Side) bool { return !minor(side, s.intent) })
	rounds(len(merged)+minors, func(side scope.Side) bool { return minor(side, s.intent) })
	rounds(s.K, func(scope.Side) bool { return true })
	return merged
}
