// Package linediff compares two texts line by line.
//
// It is Cohen's patience diff: lines that occur once in both texts anchor the rest. The result is
// not always the shortest, but it reads well for code and takes n log n time.
package linediff

import (
	"slices"
	"strings"
)

// A Line is one line of a comparison, without its newline.
type Line struct {
	Mark byte // '-' if it is only in the old text, '+' if only in the new, and otherwise ' '
	Text string
}

// Compare returns all lines of both texts in order.
func Compare(before, after string) []Line {
	const levels = 4 // between anchors more lines are unique; a fixed depth keeps the time bound
	return compare(nil, lines(before), lines(after), levels)
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func compare(out []Line, a, b []string, levels int) []Line {
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	out, end := mark(out, ' ', a[:head]), a[len(a)-tail:]
	a, b = a[head:len(a)-tail], b[head:len(b)-tail]

	var common []pair
	if levels > 0 && len(a) > 0 && len(b) > 0 {
		common = anchors(a, b)
	}
	if common == nil {
		return mark(mark(mark(out, '-', a), '+', b), ' ', end)
	}
	from := pair{}
	for _, to := range append(common, pair{len(a), len(b)}) { // each piece begins with an anchor
		out, from = compare(out, a[from.a:to.a], b[from.b:to.b], levels-1), to
	}
	return mark(out, ' ', end)
}

func mark(out []Line, mark byte, texts []string) []Line {
	for _, text := range texts {
		out = append(out, Line{mark, text})
	}
	return out
}

type pair struct{ a, b int }

// anchors returns the longest series of lines that are once in each text and in the same order in both.
func anchors(a, b []string) []pair {
	type count struct{ inA, inB, lastInB int }
	counts := map[string]count{}
	for _, line := range a {
		counts[line] = count{inA: counts[line].inA + 1}
	}
	for j, line := range b {
		counts[line] = count{counts[line].inA, counts[line].inB + 1, j}
	}
	type link struct {
		pair
		previous *link
	}
	var ends []*link // of the best series of each length
	for i, line := range a {
		if c := counts[line]; c.inA == 1 && c.inB == 1 {
			l := &link{pair: pair{i, c.lastInB}}
			length, _ := slices.BinarySearchFunc(ends, l.b, func(end *link, j int) int { return end.b - j })
			if length > 0 {
				l.previous = ends[length-1]
			}
			ends = slices.Replace(ends, length, min(length+1, len(ends)), l)
		}
	}
	if ends == nil {
		return nil
	}
	var series []pair
	for l := ends[len(ends)-1]; l != nil; l = l.previous {
		series = append(series, l.pair)
	}
	slices.Reverse(series)
	return series
}
