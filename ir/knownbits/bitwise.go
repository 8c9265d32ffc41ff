package knownbits

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// Not returns the bits of ^k.
func (k Bits) Not() Bits { return Bits{k.One, k.Zero} }

// And returns the bits of k & o.
func (k Bits) And(o Bits) Bits { return Bits{k.Zero.Or(o.Zero), k.One.And(o.One)} }

// Or returns the bits of k | o.
func (k Bits) Or(o Bits) Bits { return Bits{k.Zero.And(o.Zero), k.One.Or(o.One)} }

// Xor returns the bits of k ^ o.
func (k Bits) Xor(o Bits) Bits {
	return Constant(k.One.Xor(o.One)).only(k.Known().And(o.Known()))
}

// Trunc returns the low bits at a width no larger than k's.
func (k Bits) Trunc(width int) Bits { return k.AnyExt(width) }

// ZExt zero-extends to the width, or truncates if that is smaller.
func (k Bits) ZExt(width int) Bits { return Bits{k.UMax().ZExt(width).Not(), k.One.ZExt(width)} }

// SExt sign-extends to the width, or truncates if that is smaller.
func (k Bits) SExt(width int) Bits { return Bits{k.Zero.SExt(width), k.One.SExt(width)} }

// AnyExt extends with unknown bits to the width, or truncates if that is smaller.
func (k Bits) AnyExt(width int) Bits { return Bits{k.Zero.ZExt(width), k.One.ZExt(width)} }

// ByteSwap returns the bits of llvm.bswap.
func (k Bits) ByteSwap() Bits { return Bits{k.Zero.ByteSwap(), k.One.ByteSwap()} }

// Reverse returns the bits of llvm.bitreverse.
func (k Bits) Reverse() Bits { return Bits{k.Zero.Reverse(), k.One.Reverse()} }

// ShlBy returns the bits of k << n.
func (k Bits) ShlBy(n int) Bits { return Bits{k.UMax().Shl(n).Not(), k.One.Shl(n)} }

// LShrBy returns the bits of k >> n, filled with zeros.
func (k Bits) LShrBy(n int) Bits { return Bits{k.UMax().LShr(n).Not(), k.One.LShr(n)} }

// AShrBy returns the bits of k >> n, filled with the sign.
func (k Bits) AShrBy(n int) Bits { return Bits{k.Zero.AShr(n), k.One.AShr(n)} }

// Shl returns the bits of a shl with the flags.
func (k Bits) Shl(amount Bits, flags ir.Flags) Bits {
	limit := k.Width() - 1
	if flags&ir.NUW != 0 {
		limit = min(limit, k.One.LeadingZeros())
	}
	if flags&ir.NSW == 0 {
		return overAmounts(amount, limit, k.ShlBy)
	}
	limit = min(limit, max(k.One.LeadingZeros(), k.Zero.LeadingZeros())-1)
	return overAmounts(amount, limit, func(n int) Bits {
		// All that is shifted out equals the new sign.
		switch r := k.ShlBy(n); {
		case k.Zero.LeadingZeros() < n, n > 0 && flags&ir.NUW != 0:
			return r.WithSign(false)
		case k.One.LeadingZeros() < n:
			return r.WithSign(true)
		default:
			return r
		}
	})
}

// LShr returns the bits of an lshr with the flags.
func (k Bits) LShr(amount Bits, flags ir.Flags) Bits {
	return overAmounts(amount, k.rightShiftLimit(flags), k.LShrBy)
}

// AShr returns the bits of an ashr with the flags.
func (k Bits) AShr(amount Bits, flags ir.Flags) Bits {
	return overAmounts(amount, k.rightShiftLimit(flags), k.AShrBy)
}

func (k Bits) rightShiftLimit(flags ir.Flags) int {
	if flags&ir.Exact != 0 {
		return min(k.Width()-1, k.One.TrailingZeros())
	}
	return k.Width() - 1
}

// maxAmounts bounds the shift amounts that are tried one by one.
const maxAmounts = 128

// overAmounts returns what all shifts by a possible amount up to limit have in common.
func overAmounts(amount Bits, limit int, shift func(n int) Bits) Bits {
	width := amount.Width()
	first, last := amount.UMin().Limited(width), amount.UMax().Limited(limit)
	if first > last {
		return Constant(apint.Zero(width))
	}
	if last-first > maxAmounts {
		return Unknown(width)
	}
	r := shift(first)
	for n := first + 1; n <= last && !r.IsUnknown(); n++ {
		if amount.Contains(apint.New(width, uint64(n))) {
			r = r.Common(shift(n))
		}
	}
	return r
}

// FunnelShl returns the bits of llvm.fshl(k, low, amount).
func (k Bits) FunnelShl(low, amount Bits) Bits { return k.funnel(low, amount, apint.Int.FunnelShl) }

// FunnelShr returns the bits of llvm.fshr(k, low, amount).
func (k Bits) FunnelShr(low, amount Bits) Bits { return k.funnel(low, amount, apint.Int.FunnelShr) }

func (k Bits) funnel(low, amount Bits, shift func(hi, lo apint.Int, n int) apint.Int) Bits {
	width := k.Width()
	return overAmounts(amount.URem(Constant(apint.New(width, uint64(width)))), width-1, func(n int) Bits {
		return Bits{shift(k.Zero, low.Zero, n), shift(k.One, low.One, n)}
	})
}

// Ctlz returns the bits of llvm.ctlz.
func (k Bits) Ctlz(zeroIsPoison bool) Bits {
	return k.count(k.MinLeadingZeros(), k.One.LeadingZeros(), zeroIsPoison)
}

// Cttz returns the bits of llvm.cttz.
func (k Bits) Cttz(zeroIsPoison bool) Bits {
	return k.count(k.MinTrailingZeros(), k.One.TrailingZeros(), zeroIsPoison)
}

// Ctpop returns the bits of llvm.ctpop.
func (k Bits) Ctpop() Bits { return k.count(k.One.OnesCount(), k.UMax().OnesCount(), false) }

func (k Bits) count(lo, hi int, belowWidth bool) Bits {
	if belowWidth {
		hi = min(hi, k.Width()-1)
	}
	return Between(apint.New(k.Width(), uint64(lo)), apint.New(k.Width(), uint64(hi)))
}
