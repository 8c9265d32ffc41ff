package apint

import (
	"cmp"
)

// IsZero reports whether a is 0.
func (a Int) IsZero() bool { return a.low == 0 && a.IsInt64() }

// IsOne reports whether a is 1.
func (a Int) IsOne() bool { return a.low == 1 && a.IsInt64() }

// IsAllOnes reports whether a is -1.
func (a Int) IsAllOnes() bool { return a.form == nil || a.low == a.form.mask && a.form.wide == nil }

// IsNegative reports whether the sign bit is set.
func (a Int) IsNegative() bool {
	if !a.IsInt64() {
		return a.form.wide.Sign() < 0
	}
	return a.Int64() < 0
}

// IsPositive reports whether the signed value is greater than zero.
func (a Int) IsPositive() bool { return !a.IsNegative() && !a.IsZero() }

// IsMinSigned reports whether only the sign bit is set.
func (a Int) IsMinSigned() bool { return a.TrailingZeros() == a.Width()-1 }

// IsMaxSigned reports whether every bit but the sign bit is set.
func (a Int) IsMaxSigned() bool { return a.TrailingOnes() == a.Width()-1 }

// IsPowerOfTwo reports whether exactly one bit is set.
func (a Int) IsPowerOfTwo() bool { return a.OnesCount() == 1 }

// IsNegatedPowerOfTwo reports whether a is one or more ones followed by zeros only.
func (a Int) IsNegatedPowerOfTwo() bool {
	return a.IsNegative() && a.LeadingOnes()+a.TrailingZeros() == a.Width()
}

// IsMask reports whether a is zeros followed by one or more ones.
func (a Int) IsMask() bool { return !a.IsZero() && a.TrailingOnes() == a.ActiveBits() }

// Intersects reports whether a and b have a set bit in common.
func (a Int) Intersects(b Int) bool { return !a.And(b).IsZero() }

// IsSubsetOf reports whether every bit set in a is set in b.
func (a Int) IsSubsetOf(b Int) bool { return a.AndNot(b).IsZero() }

// Eq reports whether a and b have the same width and value.
func (a Int) Eq(b Int) bool { return a.low == b.low && (a.form == b.form || a.eqAbove(b)) }

// eqAbove compares all but the low words.
func (a Int) eqAbove(b Int) bool { return a.Width() == b.Width() && a.SCmp(b) == 0 }

// UCmp returns -1, 0 or 1 as a is below, equal to or above b, unsigned.
func (a Int) UCmp(b Int) int {
	if a.IsInt64() && b.IsInt64() {
		return cmp.Compare(a.low, b.low)
	}
	if a.IsNegative() != b.IsNegative() {
		return b.SCmp(a)
	}
	return a.SCmp(b)
}

// SCmp returns -1, 0 or 1 as a is below, equal to or above b, signed.
func (a Int) SCmp(b Int) int {
	if a.IsInt64() && b.IsInt64() {
		return cmp.Compare(a.Int64(), b.Int64())
	}
	return a.signed().Cmp(b.signed())
}

// Ult reports whether a < b, unsigned.
func (a Int) Ult(b Int) bool { return a.isLess(a.low < b.low, Int.UCmp, b) }

// isLess returns narrow if a is, and otherwise asks compare. It is like narrowOr.
func (a Int) isLess(narrow bool, compare func(a, b Int) int, b Int) bool {
	if a.form == nil || a.form.width > 64 {
		return compare(a, b) < 0
	}
	return narrow
}

// Ule reports whether a <= b, unsigned.
func (a Int) Ule(b Int) bool { return !b.Ult(a) }

// Ugt reports whether a > b, unsigned.
func (a Int) Ugt(b Int) bool { return b.Ult(a) }

// Uge reports whether a >= b, unsigned.
func (a Int) Uge(b Int) bool { return !a.Ult(b) }

// Slt reports whether a < b, signed.
func (a Int) Slt(b Int) bool {
	if a.isNarrow() {
		return int64(a.low<<(a.form.pad&63)) < int64(b.low<<(a.form.pad&63))
	}
	return a.SCmp(b) < 0
}

// Sle reports whether a <= b, signed.
func (a Int) Sle(b Int) bool { return !b.Slt(a) }

// Sgt reports whether a > b, signed.
func (a Int) Sgt(b Int) bool { return b.Slt(a) }

// Sge reports whether a >= b, signed.
func (a Int) Sge(b Int) bool { return !a.Slt(b) }

// UMin returns the unsigned minimum.
func (a Int) UMin(b Int) Int { return choose(a.Ult(b), a, b) }

// UMax returns the unsigned maximum.
func (a Int) UMax(b Int) Int { return choose(a.Ult(b), b, a) }

// SMin returns the signed minimum.
func (a Int) SMin(b Int) Int { return choose(a.Slt(b), a, b) }

// SMax returns the signed maximum.
func (a Int) SMax(b Int) Int { return choose(a.Slt(b), b, a) }

func choose(first bool, a, b Int) Int {
	if first {
		return a
	}
	return b
}
