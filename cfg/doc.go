// Package cfg answers questions about a function's control-flow graph, and splits its blocks and
// edges: block orders, dominators and post-dominators, dominance frontiers and natural loops.
//
// Each structure has a usable zero value and a Compute method that reuses its memory, so that one
// goroutine can keep one of each for function after function. Nothing recurses on the Go stack.
// A structure belongs to one goroutine at a time.
package cfg

import "slices"

// zeroed returns n zero elements, in s's memory if that is large enough.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// extended returns s with zero elements appended until it has at least n.
func extended[T any](s []T, n int) []T {
	if n > len(s) {
		s = append(s, make([]T, n-len(s))...)
	}
	return s
}
