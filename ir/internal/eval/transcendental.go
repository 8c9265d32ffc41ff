package eval

import (
	"math"
	"math/big"

	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// Math libraries differ in the last bits of these functions, so a result is
// given only where it is exact, and every library agrees.

// An approximation computes a function of one or two doubles to about the last bit.
type approximation func(x, y float64) float64

func ofFirst(f func(float64) float64) approximation {
	return func(x, _ float64) float64 { return f(x) }
}

var transcendentals = map[intrinsic.ID]approximation{
	intrinsic.Sin:   ofFirst(math.Sin),
	intrinsic.Cos:   ofFirst(math.Cos),
	intrinsic.Tan:   ofFirst(math.Tan),
	intrinsic.Asin:  ofFirst(math.Asin),
	intrinsic.Acos:  ofFirst(math.Acos),
	intrinsic.Atan:  ofFirst(math.Atan),
	intrinsic.Sinh:  ofFirst(math.Sinh),
	intrinsic.Cosh:  ofFirst(math.Cosh),
	intrinsic.Tanh:  ofFirst(math.Tanh),
	intrinsic.Exp:   ofFirst(math.Exp),
	intrinsic.Exp2:  ofFirst(math.Exp2),
	intrinsic.Exp10: func(x, _ float64) float64 { return math.Pow(10, x) },
	intrinsic.Log:   ofFirst(math.Log),
	intrinsic.Log2:  ofFirst(math.Log2),
	intrinsic.Log10: ofFirst(math.Log10),
	intrinsic.Atan2: math.Atan2,
	intrinsic.Pow:   math.Pow,
	intrinsic.Powi:  math.Pow,
}

// IsTranscendental reports whether the intrinsic's result may depend on the math library.
func IsTranscendental(id intrinsic.ID) bool { return transcendentals[id] != nil }

// floatArgs returns the arguments of a transcendental function, and how many are floats.
func (c Call) floatArgs() (x, y apfloat.Float, n int) {
	x = c.float(0)
	switch {
	case c.ID == intrinsic.Powi:
		y, _ = apfloat.FromInt(apfloat.Double, c.Args[1], true)
		return x, y, 1
	case len(c.Args) == 1:
		return x, x, 1
	}
	return x, c.float(1), 2
}

// Approximate computes a transcendental function in double precision, with the
// host's last bits.
func (c Call) Approximate() (Results, Status) {
	x, y, n := c.floatArgs()
	r := transcendentals[c.ID](x.Float64(), y.Float64())
	if math.IsNaN(r) {
		return c.floatResult(apfloat.NaN(x.Format()), n)
	}
	return c.floatResult(apfloat.FromFloat64(x.Format(), r), n)
}

func exactTranscendental(c Call) (Results, Status) {
	x, y, n := c.floatArgs()
	f := x.Format()
	if !f.HasArithmetic() {
		return Results{}, Unsupported
	}
	var r apfloat.Float
	var isExact bool
	switch c.ID {
	case intrinsic.Pow, intrinsic.Powi:
		r, isExact = exactPower(x, y)
	case intrinsic.Exp2:
		r, isExact = exactPower(apfloat.FromFloat64(f, 2), x)
	case intrinsic.Exp10:
		r, isExact = exactPower(apfloat.FromFloat64(f, 10), x)
	case intrinsic.Log2:
		r, isExact = exactLogarithm(apfloat.FromFloat64(f, 2), x)
	case intrinsic.Log10:
		r, isExact = exactLogarithm(apfloat.FromFloat64(f, 10), x)
	}
	if isExact {
		return c.floatResult(r, n)
	}
	if isSpecialPoint(c.ID, x, y) {
		return c.Approximate()
	}
	return Results{}, Unsupported
}

// isSpecialPoint reports whether IEEE 754 fixes the result as 0, ±1, an infinity or a NaN.
func isSpecialPoint(id intrinsic.ID, x, y apfloat.Float) bool {
	isPower := id == intrinsic.Pow || id == intrinsic.Powi
	_, xFits := x.Convert(apfloat.Double)
	_, yFits := y.Convert(apfloat.Double)
	r := transcendentals[id](x.Float64(), y.Float64())
	switch {
	case !xFits || !yFits:
		return false
	case math.IsNaN(r):
		return true
	case x.IsZero() || x.IsInf() || isPower && y.IsInf():
		return r == math.Trunc(r) && (id != intrinsic.Atan2 || r == 0)
	}
	return x.Float64() == 1 && r == 0 && id != intrinsic.Atan2
}

// exactPower returns x^y if that is 1 by definition, or y is a small multiple of
// a half and the result is a normal number that needs no rounding.
func exactPower(x, y apfloat.Float) (apfloat.Float, bool) {
	one := apfloat.FromFloat64(x.Format(), 1)
	if y.IsZero() || x == one {
		return one, true
	}
	halves, fits := y.Ldexp(1).ToInt(17, true)
	if !x.IsNormal() || !fits || !y.Ldexp(1).IsInteger() {
		return x, false
	}
	n, isExact := halves.Int64(), true
	if n%2 == 0 {
		n /= 2
	} else if root := x.Sqrt(); root.IsNormal() && isProduct(x, root, root) {
		x = root
	} else {
		return x, false
	}
	if n < 0 {
		n = -n
		x, isExact = x.ExactInverse()
	}
	r := one
	for isExact {
		if n&1 != 0 {
			r, isExact = exactProduct(r, x)
		}
		if n >>= 1; n == 0 || !isExact {
			break
		}
		x, isExact = exactProduct(x, x)
	}
	return r, isExact
}

func exactProduct(x, y apfloat.Float) (apfloat.Float, bool) {
	r := x.Mul(y)
	return r, r.IsNormal() && isProduct(r, x, y)
}

func isProduct(r, x, y apfloat.Float) bool {
	return new(big.Float).SetPrec(uint(2*x.Format().Precision())).Mul(x.Big(), y.Big()).Cmp(r.Big()) == 0
}

// exactLogarithm returns the whole number n for which x is base^n, if there is one.
func exactLogarithm(base, x apfloat.Float) (apfloat.Float, bool) {
	guess := math.Round(math.Log(x.Float64()) / math.Log(base.Float64()))
	n := apfloat.FromFloat64(x.Format(), guess)
	power, isExact := exactPower(base, n)
	return n, isExact && power == x
}
