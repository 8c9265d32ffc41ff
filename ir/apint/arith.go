package apint

import (
	"math/big"
	"math/bits"
)

// viaSigned applies a big.Int operation to the signed values, and wraps.
func (a Int) viaSigned(op func(z, x, y *big.Int) *big.Int, b Int) Int {
	return adopt(a.Width(), op(new(big.Int), a.signed(), b.signed()))
}

// viaUnsigned applies a big.Int operation to the unsigned values, and wraps.
func (a Int) viaUnsigned(op func(z, x, y *big.Int) *big.Int, b Int) Int {
	return adopt(a.Width(), op(new(big.Int), a.BigUnsigned(), b.BigUnsigned()))
}

// Add returns a + b.
func (a Int) Add(b Int) Int { return a.narrowOr(a.low+b.low, Int.addWide, b) }

func (a Int) addWide(b Int) Int {
	if sum := a.low + b.low; a.IsInt64() && b.IsInt64() && int64((sum^a.low)&(sum^b.low)) >= 0 {
		return Int{low: sum, form: a.form}
	}
	return a.viaSigned((*big.Int).Add, b)
}

// Sub returns a - b.
func (a Int) Sub(b Int) Int { return a.narrowOr(a.low-b.low, Int.subWide, b) }

func (a Int) subWide(b Int) Int {
	if difference := a.low - b.low; a.IsInt64() && b.IsInt64() && int64((a.low^b.low)&(a.low^difference)) >= 0 {
		return Int{low: difference, form: a.form}
	}
	return a.viaSigned((*big.Int).Sub, b)
}

// Mul returns a * b.
func (a Int) Mul(b Int) Int { return a.narrowOr(a.low*b.low, Int.mulWide, b) }

func (a Int) mulWide(b Int) Int { return a.viaSigned((*big.Int).Mul, b) }

// Inc returns a + 1.
func (a Int) Inc() Int { return a.narrowOr(a.low+1, Int.incWide, a) }

func (a Int) incWide(Int) Int { return a.addWide(One(a.Width())) }

// Dec returns a - 1.
func (a Int) Dec() Int { return a.narrowOr(a.low-1, Int.decWide, a) }

func (a Int) decWide(Int) Int { return a.subWide(One(a.Width())) }

// Neg returns -a.
func (a Int) Neg() Int { return Zero(a.Width()).Sub(a) }

// Abs returns the magnitude of the signed value, to be read as unsigned.
func (a Int) Abs() Int {
	if a.IsNegative() {
		return a.Neg()
	}
	return a
}

// UDiv returns the unsigned quotient. It panics if b is zero.
func (a Int) UDiv(b Int) Int {
	if a.isNarrow() {
		return a.with(a.low / b.low)
	}
	return a.viaUnsigned((*big.Int).Quo, b)
}

// URem returns the unsigned remainder. It panics if b is zero.
func (a Int) URem(b Int) Int {
	if a.isNarrow() {
		return a.with(a.low % b.low)
	}
	return a.viaUnsigned((*big.Int).Rem, b)
}

// SDiv returns the signed quotient, rounded toward zero. The smallest value
// divided by -1 wraps. It panics if b is zero.
func (a Int) SDiv(b Int) Int {
	if a.isNarrow() {
		return a.with(uint64(a.Int64() / b.Int64()))
	}
	return a.viaSigned((*big.Int).Quo, b)
}

// SRem returns the signed remainder, which has a's sign. It panics if b is zero.
func (a Int) SRem(b Int) Int {
	if a.isNarrow() {
		return a.with(uint64(a.Int64() % b.Int64()))
	}
	return a.viaSigned((*big.Int).Rem, b)
}

// UDivCeil returns the unsigned quotient, rounded up. It panics if b is zero.
func (a Int) UDivCeil(b Int) Int {
	if a.URem(b).IsZero() {
		return a.UDiv(b)
	}
	return a.UDiv(b).Inc()
}

// Inverse returns the x for which a * x wraps to 1. Only an odd a has one.
func (a Int) Inverse() Int {
	// Newton's iteration doubles the number of right bits; a itself has three.
	x, two := a, New(a.Width(), 2)
	for right := 3; right < a.Width(); right *= 2 {
		x = x.Mul(two.Sub(a.Mul(x)))
	}
	return x
}

// UAddOverflow returns a + b and whether the unsigned sum wrapped.
func (a Int) UAddOverflow(b Int) (Int, bool) {
	r := a.Add(b)
	return r, r.Ult(a)
}

// SAddOverflow returns a + b and whether the signed sum wrapped.
func (a Int) SAddOverflow(b Int) (Int, bool) {
	r := a.Add(b)
	return r, a.IsNegative() == b.IsNegative() && r.IsNegative() != a.IsNegative()
}

// USubOverflow returns a - b and whether the unsigned difference wrapped.
func (a Int) USubOverflow(b Int) (Int, bool) { return a.Sub(b), a.Ult(b) }

// SSubOverflow returns a - b and whether the signed difference wrapped.
func (a Int) SSubOverflow(b Int) (Int, bool) {
	r := a.Sub(b)
	return r, a.IsNegative() != b.IsNegative() && r.IsNegative() != a.IsNegative()
}

// UMulOverflow returns a * b and whether the unsigned product wrapped.
func (a Int) UMulOverflow(b Int) (Int, bool) {
	if a.isNarrow() {
		hi, lo := bits.Mul64(a.low, b.low)
		return a.with(lo), hi != 0 || lo > a.form.mask
	}
	exact := new(big.Int).Mul(a.BigUnsigned(), b.BigUnsigned())
	return a.Mul(b), exact.BitLen() > a.Width()
}

// SMulOverflow returns a * b and whether the signed product wrapped.
func (a Int) SMulOverflow(b Int) (Int, bool) {
	r := a.Mul(b)
	if a.Width() > 64 {
		return r, new(big.Int).Mul(a.signed(), b.signed()).Cmp(r.signed()) != 0
	}
	x, y, z := a.Int64(), b.Int64(), r.Int64()
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	hi -= uint64(x>>63&y) + uint64(y>>63&x) // now the high word of the signed product
	return r, int64(lo) != z || int64(hi) != z>>63
}

// UShlOverflow returns a << n, and whether a set bit was lost or n is the width or more.
func (a Int) UShlOverflow(n int) (Int, bool) {
	return a.Shl(n), n >= a.Width() || n > a.LeadingZeros()
}

// SShlOverflow returns a << n, and whether the signed value wrapped or n is the width or more.
func (a Int) SShlOverflow(n int) (Int, bool) { return a.Shl(n), n >= a.SignBits() }

// UAddSat returns a + b, clamped to the unsigned range.
func (a Int) UAddSat(b Int) Int { return clampUnsigned(a.UAddOverflow(b)) }

// USubSat returns a - b, clamped to the unsigned range.
func (a Int) USubSat(b Int) Int { return a.UMax(b).Sub(b) }

// UMulSat returns a * b, clamped to the unsigned range.
func (a Int) UMulSat(b Int) Int { return clampUnsigned(a.UMulOverflow(b)) }

// UShlSat returns a << n, clamped to the unsigned range. Zero stays zero for any n.
func (a Int) UShlSat(n int) Int {
	r, overflow := a.UShlOverflow(n)
	return clampUnsigned(r, overflow && !a.IsZero())
}

// SAddSat returns a + b, clamped to the signed range.
func (a Int) SAddSat(b Int) Int {
	r, overflow := a.SAddOverflow(b)
	return clampSigned(r, overflow, a.IsNegative())
}

// SSubSat returns a - b, clamped to the signed range.
func (a Int) SSubSat(b Int) Int {
	r, overflow := a.SSubOverflow(b)
	return clampSigned(r, overflow, a.IsNegative())
}

// SMulSat returns a * b, clamped to the signed range.
func (a Int) SMulSat(b Int) Int {
	r, overflow := a.SMulOverflow(b)
	return clampSigned(r, overflow, a.IsNegative() != b.IsNegative())
}

// SShlSat returns a << n, clamped to the signed range. Zero stays zero for any n.
func (a Int) SShlSat(n int) Int {
	r, overflow := a.SShlOverflow(n)
	return clampSigned(r, overflow && !a.IsZero(), a.IsNegative())
}

func clampUnsigned(r Int, overflow bool) Int { return choose(overflow, AllOnes(r.Width()), r) }

func clampSigned(r Int, overflow, negative bool) Int {
	switch {
	case !overflow:
		return r
	case negative:
		return MinSigned(r.Width())
	}
	return MaxSigned(r.Width())
}
