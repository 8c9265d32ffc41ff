// Package knownbits describes an integer by which of its bits are known to be
// zero and which to be one, and says what the integer operations do to that.
//
// A transfer function covers every result that is not poison and involves no
// undefined behavior. If there is no such result, it may claim anything, but
// never that a bit is both zero and one.
package knownbits

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// Bits is what is known of an integer. Both masks have its width, and they have
// no bit in common.
type Bits struct {
	Zero, One apint.Int
}

// Unknown returns the description that fits every integer of the width.
func Unknown(width int) Bits { return Bits{apint.Zero(width), apint.Zero(width)} }

// Constant returns the description that fits only v.
func Constant(v apint.Int) Bits { return Bits{v.Not(), v} }

// Between returns the high bits that lo and hi share, and so everything between
// them in the signed or the unsigned order.
func Between(lo, hi apint.Int) Bits {
	return Constant(lo).only(apint.HighBits(lo.Width(), lo.Xor(hi).LeadingZeros()))
}

func atMost(hi apint.Int) Bits { return Between(apint.Zero(hi.Width()), hi) }

func lowZeros(width, n int) Bits { return Bits{apint.LowBits(width, n), apint.Zero(width)} }

// only forgets the bits outside the mask.
func (k Bits) only(mask apint.Int) Bits { return Bits{k.Zero.And(mask), k.One.And(mask)} }

// Width returns the integer's width.
func (k Bits) Width() int { return k.Zero.Width() }

// Known returns the mask of the bits that are known.
func (k Bits) Known() apint.Int { return k.Zero.Or(k.One) }

// IsUnknown reports whether nothing is known.
func (k Bits) IsUnknown() bool { return k.Zero.IsZero() && k.One.IsZero() }

// Constant returns the value, if every bit is known.
func (k Bits) Constant() (apint.Int, bool) { return k.One, k.Known().IsAllOnes() }

// Contains reports whether v fits the description.
func (k Bits) Contains(v apint.Int) bool { return !v.Intersects(k.Zero) && k.One.IsSubsetOf(v) }

// Eq reports whether k and o say the same.
func (k Bits) Eq(o Bits) bool { return k.Zero.Eq(o.Zero) && k.One.Eq(o.One) }

// Common returns what is known of a value that fits k or o, such as a phi of them.
func (k Bits) Common(o Bits) Bits { return Bits{k.Zero.And(o.Zero), k.One.And(o.One)} }

// Refine returns what is known of a value that fits both k and o. Where they
// contradict each other there is no such value, and k's bit is kept.
func (k Bits) Refine(o Bits) Bits {
	return Bits{k.Zero.Or(o.Zero.AndNot(k.One)), k.One.Or(o.One.AndNot(k.Zero))}
}

// Contradicts reports whether no value fits both k and o.
func (k Bits) Contradicts(o Bits) bool { return k.Zero.Intersects(o.One) || k.One.Intersects(o.Zero) }

// Disjoint reports whether no bit can be set in both values.
func (k Bits) Disjoint(o Bits) bool { return k.Zero.Or(o.Zero).IsAllOnes() }

// IsNegative reports whether the sign bit is known to be one.
func (k Bits) IsNegative() bool { return k.One.IsNegative() }

// IsNonNegative reports whether the sign bit is known to be zero.
func (k Bits) IsNonNegative() bool { return k.Zero.IsNegative() }

// IsNonZero reports whether some bit is known to be one.
func (k Bits) IsNonZero() bool { return !k.One.IsZero() }

// WithSign returns k refined by the sign bit.
func (k Bits) WithSign(negative bool) Bits {
	sign := Bits{apint.MinSigned(k.Width()), apint.Zero(k.Width())}
	if negative {
		sign = sign.Not()
	}
	return k.Refine(sign)
}

// UMin returns the smallest unsigned value that fits.
func (k Bits) UMin() apint.Int { return k.One }

// UMax returns the largest unsigned value that fits.
func (k Bits) UMax() apint.Int { return k.Zero.Not() }

// SMin returns the smallest signed value that fits.
func (k Bits) SMin() apint.Int { return k.One.Or(apint.MinSigned(k.Width()).AndNot(k.Zero)) }

// SMax returns the largest signed value that fits.
func (k Bits) SMax() apint.Int { return k.Zero.Or(apint.MinSigned(k.Width()).AndNot(k.One)).Not() }

// MinLeadingZeros returns how many of the highest bits are known to be zero.
func (k Bits) MinLeadingZeros() int { return k.Zero.LeadingOnes() }

// MinTrailingZeros returns how many of the lowest bits are known to be zero.
func (k Bits) MinTrailingZeros() int { return k.Zero.TrailingOnes() }

// MinSignBits returns how many of the highest bits are known to equal the sign bit; at least 1.
func (k Bits) MinSignBits() int { return max(k.Zero.LeadingOnes(), k.One.LeadingOnes(), 1) }

// MaxActiveBits returns the most bits that the unsigned value can need.
func (k Bits) MaxActiveBits() int { return k.Width() - k.MinLeadingZeros() }

// Compare returns the outcome of an icmp of the two values, if it is certain.
func (k Bits) Compare(pred ir.Predicate, o Bits) (result, certain bool) {
	switch pred {
	case ir.EQ, ir.NE:
		differ := k.Contradicts(o)
		return differ == (pred == ir.NE), differ || k.Known().And(o.Known()).IsAllOnes()
	case ir.ULT:
		return k.below(o)
	case ir.UGT:
		return o.below(k)
	case ir.SLT:
		return k.flipSign().below(o.flipSign())
	case ir.SGT:
		return o.flipSign().below(k.flipSign())
	}
	result, certain = k.Compare(pred.Inverse(), o)
	return !result, certain
}

func (k Bits) below(o Bits) (result, certain bool) {
	result = k.UMax().Ult(o.UMin())
	return result, result || k.UMin().Uge(o.UMax())
}

// flipSign maps the signed order to the unsigned one, and back.
func (k Bits) flipSign() Bits { return k.Xor(Constant(apint.MinSigned(k.Width()))) }

// String returns a 0, 1 or ? for each bit, the highest first.
func (k Bits) String() string {
	digits := make([]byte, k.Width())
	for i := range digits {
		switch bit := len(digits) - 1 - i; {
		case k.Zero.Bit(bit):
			digits[i] = '0'
		case k.One.Bit(bit):
			digits[i] = '1'
		default:
			digits[i] = '?'
		}
	}
	return string(digits)
}
