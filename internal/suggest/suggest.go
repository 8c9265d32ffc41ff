// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import "strings"

// Nearest returns the candidate closest to name, ignoring case, if one is near
// enough to be a likely slip. Ties go to the earlier candidate.
func Nearest(name string, candidates []string) (nearest string, ok bool) {
	limit := max(1, (len(name)+1)/3)
	name = strings.ToLower(name)
	for _, candidate := range candidates {
		if len(candidate) > len(name)+limit || len(name) > len(candidate)+limit {
			continue
		}
		if d := Distance(name, strings.ToLower(candidate)); d <= limit {
			nearest, ok, limit = candidate, true, d-1
		}
	}
	return nearest, ok
}

// Hint returns "; did you mean 'NEAREST'?" to end a message with, or "".
func Hint(name string, candidates []string) string {
	if nearest, ok := Nearest(name, candidates); ok {
		return "; did you mean '" + nearest + "'?"
	}
	return ""
}

// Distance counts the insertions, deletions, replacements and swaps of adjacent
// bytes that turn a into b (the optimal string alignment distance).
func Distance(a, b string) int {
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, previous, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, previous, row = previous, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, previous[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
