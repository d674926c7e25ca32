package figures

import (
	"slices"

	"example.com/tickmark/filings/fiscal"
)

// A step adds or takes away one reported period.
type step struct {
	slot
	sign int
}

func subtracts(steps []step) bool {
	return slices.ContainsFunc(steps, func(s step) bool { return s.sign < 0 })
}

// route finds reported periods that add up to a span: its own pieces if it can
// be made of them, or else as few as possible, some taken away. It returns nil if none do.
func route(span fiscal.Span, held func(slot) bool) []step {
	for _, reach := range []int{0, 4} {
		// The nodes are quarter-ends, and each reported period joins two of them.
		start := span.First - 1
		routes := map[int][]step{start: {}}
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			from := queue[0]
			for to := min(from+4, span.Last+reach); to >= max(from-reach, start-reach); to-- {
				next := step{slot{from + 1, to}, 1}
				if to < from {
					next = step{slot{to + 1, from}, -1}
				}
				if _, seen := routes[to]; !seen && held(next.slot) {
					routes[to], queue = append(slices.Clone(routes[from]), next), append(queue, to)
				}
			}
		}
		if steps := routes[span.Last]; steps != nil {
			slices.SortStableFunc(steps, func(x, y step) int { return y.sign - x.sign })
			return steps
		}
	}
	return nil
}
