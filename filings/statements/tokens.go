package statements

import (
	"cmp"
	"math"
	"slices"

	"example.com/tickmark/filings/layout"
	"example.com/tickmark/internal/lazy"
)

// A token is a part of a heading, and where it stands.
type token[T comparable] struct {
	value T
	at    layout.Cell
	line  int
}

// scan returns what a pattern finds in the cells. Several finds in one cell have no position.
func scan[T comparable](cells []token[string], pattern lazy.Pattern, read func([]string) (T, bool)) []token[T] {
	var found []token[T]
	for _, cell := range cells {
		first := len(found)
		for _, m := range pattern().FindAllStringSubmatch(cell.value, -1) {
			if value, ok := read(m); ok {
				found = append(found, token[T]{value, layout.Cell{Left: cell.at.Left, Right: cell.at.Right}, cell.line})
			}
		}
		for i := first; i < len(found) && len(found) > first+1; i++ {
			found[i].at = layout.Cell{}
		}
	}
	return found
}

func leftToRight[T comparable](tokens []token[T]) []token[T] {
	if allPlaced(tokens) {
		slices.SortStableFunc(tokens, func(a, b token[T]) int { return cmp.Compare(a.at.Middle(), b.at.Middle()) })
	}
	return tokens
}

func allPlaced[T comparable](tokens []token[T]) bool {
	return !slices.ContainsFunc(tokens, func(t token[T]) bool { return !t.at.Placed() })
}

// distribute gives each column the token that stands over it. With no tokens, each gets the zero value.
func distribute[T comparable](tokens []token[T], columns []token[int]) ([]T, bool) {
	values := make([]T, len(columns))
	if len(tokens) == 0 {
		return values, true
	}
	last := tokens[len(tokens)-1].line
	if lowest := slices.IndexFunc(tokens, func(t token[T]) bool { return t.line == last }); len(tokens) != len(columns) && len(tokens)-lowest >= 2 {
		tokens = tokens[lowest:]
	}
	if !slices.ContainsFunc(tokens, func(t token[T]) bool { return t.value != tokens[0].value }) {
		tokens = tokens[:1]
	}
	sizes := groupSizes(leftToRight(tokens), columns)
	next := 0
	for i, size := range sizes {
		for range size {
			values[next] = tokens[i].value
			next++
		}
	}
	return values, sizes != nil
}

// groupSizes returns how many columns each token spans, or nil if that is in doubt.
func groupSizes[T comparable](tokens []token[T], columns []token[int]) []int {
	n, size := len(tokens), len(columns)/len(tokens)
	if n == 1 || n == len(columns) {
		return slices.Repeat([]int{size}, n)
	}
	repeats := n*size == len(columns)
	for i := size; repeats && i < len(columns); i++ {
		repeats = columns[i].value == columns[i-size].value
	}
	if repeats {
		return slices.Repeat([]int{size}, n)
	}
	if n > len(columns) || !allPlaced(tokens) || !allPlaced(columns) {
		return nil
	}
	sizes, _ := centred(tokens, columns)
	return sizes
}

// centred finds the grouping of columns that puts each token nearest to the middle of its group.
func centred[T comparable](tokens []token[T], columns []token[int]) (sizes []int, cost float64) {
	off := func(size int) float64 {
		return math.Abs(float64((columns[0].at.Left+columns[size-1].at.Right)/2 - tokens[0].at.Middle()))
	}
	if len(tokens) == 1 {
		return []int{len(columns)}, off(len(columns))
	}
	cost = math.Inf(1)
	for size := 1; size <= len(columns)-len(tokens)+1; size++ {
		if rest, restCost := centred(tokens[1:], columns[size:]); off(size)+restCost < cost {
			sizes, cost = append([]int{size}, rest...), off(size)+restCost
		}
	}
	return sizes, cost
}
