// Package dense sizes the slices that are indexed by dense IDs, and reused from function to function.
package dense

import "slices"

// Zeroed returns n zero elements, in s's memory if that is large enough.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// Extended returns s with zero elements appended until it has at least n.
func Extended[T any](s []T, n int) []T {
	if n > len(s) {
		s = append(s, make([]T, n-len(s))...)
	}
	return s
}
