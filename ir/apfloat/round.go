package apfloat

import (
	"math"
	"math/big"

	"github.com/ir-opt/iropt/ir/apint"
)

// exact is the number mantissa × 2^exponent. Operations compute one and then round it once.
type exact struct {
	mantissa *big.Int
	exponent int
}

// exact returns the value of a finite x.
func (x Float) exact() exact {
	if x.format == DoubleDouble {
		return x.leading().exact().add(x.trailing().exact())
	}
	p, fraction := x.fields(), x.format.Precision()-1
	m := new(big.Int).SetUint64(p.hi)
	m.Lsh(m, 64).Or(m, new(big.Int).SetUint64(p.lo)).Rsh(m, uint(128-fraction))
	if p.exponent != 0 {
		m.SetBit(m, fraction, 1)
	}
	if p.negative {
		m.Neg(m)
	}
	return exact{m, max(p.exponent, 1) - x.format.MaxExponent() - fraction}
}

// scaledTo returns the mantissa that e has at an exponent no larger than its own.
func (e exact) scaledTo(exponent int) *big.Int {
	return new(big.Int).Lsh(e.mantissa, uint(e.exponent-exponent))
}

func (e exact) add(o exact) exact {
	exponent := min(e.exponent, o.exponent)
	m := e.scaledTo(exponent)
	return exact{m.Add(m, o.scaledTo(exponent)), exponent}
}

func (e exact) mul(o exact) exact {
	return exact{new(big.Int).Mul(e.mantissa, o.mantissa), e.exponent + o.exponent}
}

// Rounding says which way a value between two integers goes.
type Rounding uint8

// The roundings, with the C functions that use them.
const (
	NearestEven    Rounding = iota // roundeven
	NearestAway                    // round
	TowardZero                     // trunc
	TowardNegative                 // floor
	TowardPositive                 // ceil
)

// multipleOf rounds e to a multiple of 2^exponent, and returns the magnitude of
// the factor and whether nothing was lost.
func (e exact) multipleOf(exponent int, mode Rounding) (*big.Int, bool) {
	m, drop := new(big.Int).Abs(e.mantissa), exponent-e.exponent
	if drop <= 0 || m.Sign() == 0 {
		return m.Lsh(m, uint(max(-drop, 0))), true
	}
	lowest, half := int(m.TrailingZeroBits()), m.Bit(drop-1) != 0
	m.Rsh(m, uint(drop))
	if lowest >= drop {
		return m, true
	}
	var up bool
	switch mode {
	case NearestEven:
		up = half && (lowest < drop-1 || m.Bit(0) != 0)
	case NearestAway:
		up = half
	case TowardNegative:
		up = e.mantissa.Sign() < 0
	case TowardPositive:
		up = e.mantissa.Sign() > 0
	}
	if up {
		m.Add(m, big.NewInt(1))
	}
	return m, false
}

// round returns the value of the format nearest to e, and whether that is e.
// An e of zero gives +0.
func (e exact) round(f Format) (Float, bool) {
	if f == DoubleDouble {
		return e.roundToPair()
	}
	precision, negative := f.Precision(), e.mantissa.Sign() < 0
	top := max(e.exponent+e.mantissa.BitLen()-1, f.MinExponent())
	m, isExact := e.multipleOf(top-precision+1, NearestEven)
	if m.BitLen() > precision {
		m.Rsh(m, 1)
		top++
	}
	p := fields{negative: negative}
	if m.BitLen() == precision {
		if top > f.MaxExponent() {
			return Inf(f).withSign(negative), false
		}
		p.exponent = top + f.MaxExponent()
	}
	fraction := apint.FromBig(128, m.Lsh(m, uint(129-precision)))
	p.hi, p.lo = fraction.AShr(64).Uint64(), fraction.Uint64()
	return p.pack(f), isExact
}

func (e exact) roundToPair() (Float, bool) {
	leading, isExact := e.round(Double)
	pair := Float{lo: leading.lo, format: DoubleDouble}
	if isExact || leading.IsInf() {
		return pair, isExact
	}
	trailing, isExact := e.add(leading.Neg().exact()).round(Double)
	pair.hi = trailing.lo
	return pair, isExact
}

// Convert returns x rounded to the format, and whether no information was lost.
// A NaN keeps its sign and the high bits of its payload, and becomes quiet.
func (x Float) Convert(f Format) (Float, bool) {
	switch class := x.Class(); {
	case class&AnyNaN != 0:
		r, isExact := x.Quiet().resizeNaN(f)
		return r, isExact && class == QuietNaN
	case f == x.format:
		return x, true
	case class&AnyInf != 0:
		return Inf(f).CopySign(x), true
	case class&AnyZero != 0:
		return fields{negative: x.IsNegative()}.pack(f), true
	case x.format == Single && f == Double:
		return FromFloat64(Double, x.Float64()), true
	case x.format == Double && f == Single && math.Abs(x.Float64()) <= math.MaxFloat32:
		r := float32(x.Float64())
		return Float{lo: uint64(math.Float32bits(r)), format: Single}, float64(r) == x.Float64()
	case x.format == DoubleDouble && !x.trailing().IsFinite():
		r, _ := x.trailing().Convert(f)
		return r, false
	}
	return x.exact().round(f)
}

// leading returns the first double of a DoubleDouble.
func (x Float) leading() Float { return Float{lo: x.lo, format: Double} }

// trailing returns the second double of a DoubleDouble.
func (x Float) trailing() Float { return Float{lo: x.hi, format: Double} }

// resizeNaN moves a NaN to another format without quieting it, and reports
// whether the whole payload fits.
func (x Float) resizeNaN(f Format) (Float, bool) {
	p := x.fields()
	p.exponent = f.specialExponent()
	r := p.pack(f)
	return r, r.fields() == p
}
