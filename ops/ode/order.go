package ode

import "slices"

// narrowOrder returns an order of the unknowns in which those that are linked lie close together, by the method
// of E. Cuthill and J. McKee, reversed. A ring, or two fields that are stored one after the other, so become a
// narrow band. The given order is kept if it is as good.
func narrowOrder(linked [][]int32) []int {
	given, order := make([]int, len(linked)), make([]int, 0, len(linked))
	seen := make([]bool, len(linked))
	// spread adds all that can be reached from an unknown, the nearest first.
	spread := func(from int) {
		at := len(order)
		order, seen[from] = append(order, from), true
		for ; at < len(order); at++ {
			for _, next := range linked[order[at]] {
				if !seen[next] {
					order, seen[next] = append(order, int(next)), true
				}
			}
		}
	}
	for i := range given {
		given[i] = i
		if seen[i] {
			continue
		}
		start := len(order)
		spread(i)
		edge := order[len(order)-1] // from which the fronts are narrower
		for _, k := range order[start:] {
			seen[k] = false
		}
		order = order[:start]
		spread(edge)
	}
	slices.Reverse(order)
	if envelope(linked, order) < envelope(linked, given)/2 {
		return order
	}
	return given
}

// envelope returns how many entries beside the diagonal the rows of the factors have. A row inherits the
// reach of those above it.
func envelope(linked [][]int32, order []int) (sum int) {
	place, last := make([]int, len(order)), 0
	for i, k := range order {
		place[k] = i
	}
	for i, k := range order {
		first := i
		for _, other := range linked[k] {
			first, last = min(first, place[other]), max(last, place[other])
		}
		sum += max(last, i) - first
	}
	return sum
}
