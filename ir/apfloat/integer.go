package apfloat

import (
	"math/big"

	"github.com/ir-opt/iropt/ir/apint"
)

// FromInt returns the signed or unsigned integer rounded to the format, and
// whether that is exact.
func FromInt(f Format, v apint.Int, signed bool) (Float, bool) {
	if !signed {
		if v.ActiveBits() <= 53 {
			return FromFloat64(Double, float64(v.Uint64())).Convert(f)
		}
		return exact{v.BigUnsigned(), 0}.round(f)
	}
	if v.SignificantBits() <= 53 {
		return FromFloat64(Double, float64(v.Int64())).Convert(f)
	}
	return exact{v.Big(), 0}.round(f)
}

// ToInt rounds x toward zero, to a signed or unsigned integer of the width, and
// reports whether it fits. If not, the result is the nearest integer that does,
// or 0 for a NaN.
func (x Float) ToInt(width int, signed bool) (apint.Int, bool) {
	if x.IsNaN() || x.format == DoubleDouble && !x.trailing().IsFinite() {
		return apint.Zero(width), false
	}
	if !x.IsInf() {
		whole := x.wholePart()
		r := whole.SExt(width)
		if signed && whole.SignificantBits() <= width || !signed && !whole.IsNegative() && whole.ActiveBits() <= width {
			return r, true
		}
	}
	bound := apint.AllOnes(width)
	if signed {
		bound = apint.MaxSigned(width)
	}
	if x.IsNegative() {
		bound = bound.Not()
	}
	return bound, false
}

// wholePart returns a finite x without its fraction, as a signed integer of some width.
func (x Float) wholePart() apint.Int {
	if x.format <= Double {
		if v := x.Float64(); -1<<63 <= v && v < 1<<63 {
			return apint.NewSigned(64, int64(v))
		}
	}
	e := x.exact()
	m, _ := e.multipleOf(0, TowardZero)
	return apint.FromBig(m.BitLen()+1, m.Mul(m, big.NewInt(int64(e.mantissa.Sign()))))
}

// IsInteger reports whether x is a finite whole number.
func (x Float) IsInteger() bool {
	if !x.IsFinite() {
		return false
	}
	_, isExact := x.exact().multipleOf(0, TowardZero)
	return isExact
}

// Big returns the exact value of x, which must not be a NaN.
func (x Float) Big() *big.Float {
	if !x.isFiniteNonZero() {
		return big.NewFloat(x.standIn())
	}
	e := x.exact()
	r := new(big.Float).SetInt(e.mantissa)
	return r.SetMantExp(r, e.exponent)
}
