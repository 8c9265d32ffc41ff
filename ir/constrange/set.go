package constrange

import (
	"github.com/ir-opt/iropt/ir/apint"
)

// Preference picks between two ranges that both cover a set that is no range.
type Preference uint8

// The preferences. Where wrapping does not decide, the smaller range is picked.
const (
	Smallest Preference = iota
	Unsigned            // the one that does not wrap
	Signed              // the one that does not sign-wrap
)

func (p Preference) pick(a, b Range) Range {
	first := a.Span().Ult(b.Span())
	switch {
	case p == Unsigned && a.IsWrapped() != b.IsWrapped():
		first = b.IsWrapped()
	case p == Signed && a.IsSignWrapped() != b.IsSignWrapped():
		first = b.IsSignWrapped()
	case a.Span().Eq(b.Span()):
		first = a.first.Ult(b.first)
	}
	if first {
		return a
	}
	return b
}

// Inverse returns exactly the values that are not in r.
func (r Range) Inverse() Range {
	switch {
	case r.IsEmpty():
		return Full(r.Width())
	case r.IsFull():
		return Empty(r.Width())
	}
	return Range{first: r.last.Inc(), last: r.first.Dec()}
}

// Intersect returns the smallest range of the values in both r and o.
func (r Range) Intersect(o Range) Range { return r.IntersectPreferring(o, Smallest) }

// IntersectPreferring returns a range of the values in both r and o.
func (r Range) IntersectPreferring(o Range, p Preference) Range {
	if both, ok := r.ExactIntersect(o); ok {
		return both
	}
	return p.pick(r, o)
}

// ExactIntersect returns exactly the values in both r and o, if they are a range.
func (r Range) ExactIntersect(o Range) (Range, bool) {
	switch {
	case o.IsEmpty() || r.IsFull():
		return o, true
	case r.IsEmpty() || o.IsFull():
		return r, true
	}
	holdsStart, startsInside := r.Contains(o.first), o.Contains(r.first)
	switch {
	case holdsStart && o.Span().Ule(r.last.Sub(o.first)):
		return o, true
	case startsInside && r.Span().Ule(o.last.Sub(r.first)):
		return r, true
	case holdsStart:
		return Closed(o.first, r.last), !startsInside
	case startsInside:
		return Closed(r.first, o.last), true
	}
	return Empty(r.Width()), true
}

// Union returns the smallest range of the values in r or o.
func (r Range) Union(o Range) Range { return r.UnionPreferring(o, Smallest) }

// UnionPreferring returns a range of the values in r or o.
func (r Range) UnionPreferring(o Range, p Preference) Range {
	if either, ok := r.ExactUnion(o); ok {
		return either
	}
	return p.pick(Closed(r.first, o.last), Closed(o.first, r.last))
}

// ExactUnion returns exactly the values in r or o, if they are a range.
func (r Range) ExactUnion(o Range) (Range, bool) {
	switch {
	case o.IsEmpty() || r.IsFull():
		return r, true
	case r.IsEmpty() || o.IsFull():
		return o, true
	}
	neither, ok := r.Inverse().ExactIntersect(o.Inverse())
	return neither.Inverse(), ok
}

// Difference returns the smallest range of the values in r but not in o.
func (r Range) Difference(o Range) Range { return r.Intersect(o.Inverse()) }

// pieces yields ranges that make up r, and within which the sign does not
// change. Each is an interval in both orders, where most operations are monotonic.
func (r Range) pieces(yield func(Range) bool) {
	for !r.IsEmpty() {
		end := r.first.Or(apint.MaxSigned(r.Width()))
		if r.Span().Ule(end.Sub(r.first)) {
			yield(r)
			return
		}
		if !yield(Range{first: r.first, last: end}) {
			return
		}
		r.first = end.Inc()
	}
}

// overPieces returns the union of f over the pieces of r.
func (r Range) overPieces(width int, f func(Range) Range) Range {
	out := Empty(width)
	for piece := range r.pieces {
		out = out.Union(f(piece))
	}
	return out
}

// overPairs returns the union of f over each piece of r with each piece of o.
func (r Range) overPairs(o Range, f func(a, b Range) Range) Range {
	return r.overPieces(r.Width(), func(a Range) Range {
		return o.overPieces(r.Width(), func(b Range) Range { return f(a, b) })
	})
}

// withoutZero removes zero from a piece.
func (r Range) withoutZero() Range { return r.Difference(Single(apint.Zero(r.Width()))) }
