package apfloat

import (
	"math"
	"math/big"
)

// inHardware reports whether the format's +, -, ×, ÷ and √ can be done in
// float64. For the narrower formats, rounding twice is harmless because a double
// has more than twice their precision (Figueroa, "When is double rounding
// innocuous?", 1995).
func (f Format) inHardware() bool {
	f.needArithmetic()
	return f <= Double
}

func (f Format) needArithmetic() {
	if !f.HasArithmetic() {
		panic("apfloat: " + f.String() + " has no arithmetic")
	}
}

// result rounds what the hardware computed from the operands. Which NaN the
// hardware gives depends on the host, so that is not used.
func result(r float64, operands ...Float) Float {
	f := operands[0].format
	if !math.IsNaN(r) {
		return FromFloat64(f, r)
	}
	for _, x := range operands {
		if x.IsNaN() {
			return x.Quiet()
		}
	}
	return NaN(f)
}

// standIn returns a float64 of x's sign and kind: NaN, infinite, zero or other.
// Where only the kinds of the operands decide a result, the hardware finds it
// from these.
func (x Float) standIn() float64 {
	r := 1.0
	switch {
	case x.IsNaN():
		return math.NaN()
	case x.IsInf():
		r = math.Inf(1)
	case x.IsZero():
		r = 0
	}
	if x.IsNegative() {
		return -r
	}
	return r
}

func (x Float) isFiniteNonZero() bool { return x.Class()&(AnyNormal|AnySubnormal) != 0 }

func (e exact) nearest(f Format) Float {
	r, _ := e.round(f)
	return r
}

// sticky returns e with one more, lowest, bit that is set if something was
// lost in computing e. That is enough to round it correctly to fewer bits.
func (e exact) sticky(lost bool) exact {
	e.mantissa.Lsh(e.mantissa, 1)
	if lost {
		e.mantissa.SetBit(e.mantissa, 0, 1)
	}
	return exact{e.mantissa, e.exponent - 1}
}

// Add returns x + y. Like every operation on several values, it needs them in one format.
func (x Float) Add(y Float) Float {
	switch {
	case x.format.inHardware():
		return result(x.Float64()+y.Float64(), x, y)
	case !x.IsFinite() || !y.IsFinite() || x.IsZero() && y.IsZero():
		return result(x.standIn()+y.standIn(), x, y)
	}
	return x.exact().add(y.exact()).nearest(x.format)
}

// Sub returns x - y.
func (x Float) Sub(y Float) Float {
	if y.IsNaN() {
		return x.Add(y)
	}
	return x.Add(y.Neg())
}

// Mul returns x × y.
func (x Float) Mul(y Float) Float {
	switch {
	case x.format.inHardware():
		return result(x.Float64()*y.Float64(), x, y)
	case !x.isFiniteNonZero() || !y.isFiniteNonZero():
		return result(x.standIn()*y.standIn(), x, y)
	}
	return x.exact().mul(y.exact()).nearest(x.format)
}

// Div returns x ÷ y.
func (x Float) Div(y Float) Float {
	switch {
	case x.format.inHardware():
		return result(x.Float64()/y.Float64(), x, y)
	case !x.isFiniteNonZero() || !y.isFiniteNonZero():
		return result(x.standIn()/y.standIn(), x, y)
	}
	a, b := x.Abs().exact(), y.Abs().exact()
	exponent := a.exponent - 2*x.format.Precision() - 2
	q, rest := new(big.Int).QuoRem(a.scaledTo(exponent), b.mantissa, new(big.Int))
	r := exact{q, exponent - b.exponent}.sticky(rest.Sign() != 0).nearest(x.format)
	return r.withSign(x.IsNegative() != y.IsNegative())
}

// Rem returns the remainder of x ÷ y that has x's sign, as frem and C's fmod do.
func (x Float) Rem(y Float) Float {
	x.format.needArithmetic()
	switch {
	case !x.IsFinite() || y.IsNaN() || y.IsZero():
		return result(math.NaN(), x, y)
	case y.IsInf():
		return x
	}
	a, b := x.exact(), y.exact()
	exponent := min(a.exponent, b.exponent)
	m := a.scaledTo(exponent)
	return exact{m.Rem(m, b.scaledTo(exponent)), exponent}.nearest(x.format).CopySign(x)
}

// FMA returns x × y + z, rounded once.
func (x Float) FMA(y, z Float) Float {
	x.format.needArithmetic()
	switch {
	case x.format == Double:
		return result(math.FMA(x.Float64(), y.Float64(), z.Float64()), x, y, z)
	case !x.IsFinite() || !y.IsFinite() || !z.IsFinite() || z.IsZero() && (x.IsZero() || y.IsZero()):
		return result(x.standIn()*y.standIn()+z.standIn(), x, y, z)
	}
	return x.exact().mul(y.exact()).add(z.exact()).nearest(x.format)
}

// Sqrt returns the square root of x.
func (x Float) Sqrt() Float {
	switch {
	case x.format.inHardware():
		return result(math.Sqrt(x.Float64()), x)
	case !x.isFiniteNonZero() || x.IsNegative():
		return result(math.Sqrt(x.standIn()), x)
	}
	e := x.exact()
	exponent := (e.exponent - 2*x.format.Precision() - 4) &^ 1
	m := e.scaledTo(exponent)
	root := new(big.Int).Sqrt(m)
	lost := new(big.Int).Mul(root, root).Cmp(m) != 0
	return exact{root, exponent / 2}.sticky(lost).nearest(x.format)
}

// RoundToIntegral returns the whole number that the mode rounds x to, with x's sign.
func (x Float) RoundToIntegral(mode Rounding) Float {
	x.format.needArithmetic()
	if !x.isFiniteNonZero() {
		return x.Quiet()
	}
	m, _ := x.exact().multipleOf(0, mode)
	return exact{m, 0}.nearest(x.format).CopySign(x)
}

// Ldexp returns x × 2^n.
func (x Float) Ldexp(n int) Float {
	x.format.needArithmetic()
	if !x.isFiniteNonZero() {
		return x.Quiet()
	}
	const beyondAnyFormat = 1 << 16
	e := x.exact()
	e.exponent += max(-beyondAnyFormat, min(n, beyondAnyFormat))
	return e.nearest(x.format)
}

// Frexp splits x into a fraction of magnitude in [½, 1) and a power of two.
// A zero, an infinity or a NaN is its own fraction, with exponent 0.
func (x Float) Frexp() (fraction Float, exponent int) {
	if x.isFiniteNonZero() {
		e := x.exact()
		exponent = e.exponent + e.mantissa.BitLen()
	}
	return x.Ldexp(-exponent), exponent
}

// ExactInverse returns 1 ÷ x if x is a power of two and both are normal. Then
// multiplying by the inverse always gives the same as dividing by x.
func (x Float) ExactInverse() (Float, bool) {
	if p := x.fields(); !x.format.HasArithmetic() || !x.IsNormal() || p.hi|p.lo != 0 {
		return Float{}, false
	}
	r := FromFloat64(x.format, 1).Div(x)
	return r, r.IsNormal()
}
