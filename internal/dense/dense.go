// Package dense sizes the slices that have an element for each value or block, and are reused from function to function.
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

// Append doubles s when it is full. The built-in adds only a quarter to a long slice, and so leaves four
// times its size as garbage.
func Append[T any](s []T, x T) []T {
	if len(s) == cap(s) {
		s = slices.Grow(s, len(s))
	}
	return append(s, x)
}
