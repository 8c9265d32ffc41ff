// Package constrange provides ranges of fixed-width integers that may wrap
// around, and says what the integer operations do to them.
//
// A set that is no range is replaced by a range that contains it, unless a
// function says otherwise. A transfer function covers every result that is not
// poison and involves no undefined behavior.
package constrange

import (
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/knownbits"
)

// Range is a run of consecutive integers, in which the largest unsigned value
// is followed by zero. It has no signedness.
type Range struct {
	// Both ends belong to the range. The full range starts at 0, which leaves 1 to 0 for the empty one.
	first, last apint.Int
}

// Empty returns the range without values.
func Empty(width int) Range { return Range{apint.One(width), apint.Zero(width)} }

// Full returns the range of all values.
func Full(width int) Range { return Range{first: apint.Zero(width), last: apint.AllOnes(width)} }

// Single returns the range of v alone.
func Single(v apint.Int) Range { return Range{first: v, last: v} }

// Closed returns the range that counts up from first to last, both included.
func Closed(first, last apint.Int) Range {
	if last.Inc().Eq(first) {
		return Full(first.Width())
	}
	return Range{first: first, last: last}
}

// New returns the range from lower up to, but without, upper, as the range
// attribute and !range write it. Equal bounds mean the full range if they are
// -1, and the empty one otherwise.
func New(lower, upper apint.Int) Range {
	if lower.Eq(upper) && !lower.IsAllOnes() {
		return Empty(lower.Width())
	}
	return Closed(lower, upper.Dec())
}

// FromKnownBits returns the smallest range, in the signed or the unsigned
// order, of the values that fit k.
func FromKnownBits(k knownbits.Bits, signed bool) Range {
	if signed {
		return Closed(k.SMin(), k.SMax())
	}
	return Closed(k.UMin(), k.UMax())
}

// KnownBits returns the bits that all values of r share.
func (r Range) KnownBits() knownbits.Bits {
	if r.IsEmpty() {
		return knownbits.Unknown(r.Width())
	}
	return knownbits.Between(r.UMin(), r.UMax())
}

// Width returns the width of the values.
func (r Range) Width() int { return r.first.Width() }

// Lower returns the first value; with Upper, it is what [New] takes.
func (r Range) Lower() apint.Int {
	if r.IsEmpty() || r.IsFull() {
		return r.last
	}
	return r.first
}

// Upper returns the value after the last; with Lower, it is what [New] takes.
func (r Range) Upper() apint.Int {
	if r.IsEmpty() || r.IsFull() {
		return r.last
	}
	return r.last.Inc()
}

// IsEmpty reports whether r has no value.
func (r Range) IsEmpty() bool { return r.last.IsZero() && r.first.IsOne() }

// IsFull reports whether r has every value.
func (r Range) IsFull() bool { return r.first.IsZero() && r.last.IsAllOnes() }

// Single returns r's value if it has exactly one.
func (r Range) Single() (apint.Int, bool) { return r.first, r.first.Eq(r.last) }

// Eq reports whether r and o have the same values.
func (r Range) Eq(o Range) bool { return r.first.Eq(o.first) && r.last.Eq(o.last) }

// Span returns one less than the number of values of a range that is not empty.
func (r Range) Span() apint.Int { return r.last.Sub(r.first) }

// Contains reports whether v is in r.
func (r Range) Contains(v apint.Int) bool { return !r.IsEmpty() && v.Sub(r.first).Ule(r.Span()) }

// ContainsRange reports whether every value of o is in r.
func (r Range) ContainsRange(o Range) bool {
	return o.IsEmpty() || r.IsFull() || r.Contains(o.first) && o.Span().Ule(r.last.Sub(o.first))
}

// IsWrapped reports whether r steps from the largest unsigned value to zero.
func (r Range) IsWrapped() bool { return r.last.Ult(r.first) && !r.IsEmpty() }

// IsSignWrapped reports whether r steps from the largest signed value to the
// smallest. The full range does not.
func (r Range) IsSignWrapped() bool { return r.last.Slt(r.first) && !r.IsFull() && !r.IsEmpty() }

// UMin returns the smallest unsigned value. Like the other bounds, it means
// nothing for the empty range.
func (r Range) UMin() apint.Int {
	if r.last.Ult(r.first) {
		return apint.Zero(r.Width())
	}
	return r.first
}

// UMax returns the largest unsigned value.
func (r Range) UMax() apint.Int {
	if r.last.Ult(r.first) {
		return apint.AllOnes(r.Width())
	}
	return r.last
}

// SMin returns the smallest signed value.
func (r Range) SMin() apint.Int {
	if r.last.Slt(r.first) {
		return apint.MinSigned(r.Width())
	}
	return r.first
}

// SMax returns the largest signed value.
func (r Range) SMax() apint.Int {
	if r.last.Slt(r.first) {
		return apint.MaxSigned(r.Width())
	}
	return r.last
}

// IsAllNegative reports whether no value is zero or more.
func (r Range) IsAllNegative() bool { return r.IsEmpty() || r.SMax().IsNegative() }

// IsAllNonNegative reports whether no value is negative.
func (r Range) IsAllNonNegative() bool { return r.IsEmpty() || !r.SMin().IsNegative() }

// ActiveBits returns the most bits that an unsigned value needs.
func (r Range) ActiveBits() int { return r.UMax().ActiveBits() }

// SignificantBits returns the most bits that a signed value needs.
func (r Range) SignificantBits() int {
	return max(r.SMin().SignificantBits(), r.SMax().SignificantBits())
}

// String returns "empty-set", "full-set" or "[lower,upper)".
func (r Range) String() string {
	switch {
	case r.IsEmpty():
		return "empty-set"
	case r.IsFull():
		return "full-set"
	}
	return "[" + r.Lower().String() + "," + r.Upper().String() + ")"
}
