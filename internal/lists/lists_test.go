package lists

import (
	"slices"
	"testing"
)

func TestResultsDoNotShareTheirSourcesArray(t *testing.T) {
	source := []int{1, 2, 3, 4}
	even := Filter(source, func(n int) bool { return n%2 == 0 })
	union := Union(source[:2], []int{2, 9, 9})
	if !slices.Equal(even, []int{2, 4}) || !slices.Equal(union, []int{1, 2, 9}) || !slices.Equal(source, []int{1, 2, 3, 4}) {
		t.Errorf("even %v, union %v, source %v", even, union, source)
	}
}
