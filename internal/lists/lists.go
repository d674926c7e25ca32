// Package lists has what package slices lacks for short lists kept in order.
package lists

import "slices"

// AppendNew is append for the values that the list does not have yet.
func AppendNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

// Union returns a followed by what it lacks of b, and never writes to a's array.
func Union[T comparable](a, b []T) []T { return AppendNew(slices.Clip(a), b...) }

// Filter returns the elements for which keep is true, in a new slice. It is nil if there are none.
func Filter[List ~[]T, T any](list List, keep func(T) bool) (kept List) {
	for _, element := range list {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}
