package eval

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

var floatIntrinsics = map[intrinsic.ID]lanewise{
	intrinsic.FAbs:         floatUnary(apfloat.Float.Abs),
	intrinsic.CopySign:     floatBinary(apfloat.Float.CopySign),
	intrinsic.Minimum:      floatBinary(apfloat.Float.Minimum),
	intrinsic.Maximum:      floatBinary(apfloat.Float.Maximum),
	intrinsic.MinNum:       floatBinary(apfloat.Float.MinNum),
	intrinsic.MaxNum:       floatBinary(apfloat.Float.MaxNum),
	intrinsic.MinimumNum:   floatBinary(apfloat.Float.MinimumNum),
	intrinsic.MaximumNum:   floatBinary(apfloat.Float.MaximumNum),
	intrinsic.Canonicalize: arithmetic(floatUnary(apfloat.Float.Quiet)),
	intrinsic.Sqrt:         arithmetic(floatUnary(apfloat.Float.Sqrt)),
	intrinsic.Floor:        integral(apfloat.TowardNegative),
	intrinsic.Ceil:         integral(apfloat.TowardPositive),
	intrinsic.Trunc:        integral(apfloat.TowardZero),
	intrinsic.Round:        integral(apfloat.NearestAway),
	intrinsic.RoundEven:    integral(apfloat.NearestEven),
	intrinsic.Rint:         integral(apfloat.NearestEven),
	intrinsic.NearbyInt:    integral(apfloat.NearestEven),
	intrinsic.Lround:       roundToInt(apfloat.NearestAway),
	intrinsic.Llround:      roundToInt(apfloat.NearestAway),
	intrinsic.Lrint:        roundToInt(apfloat.NearestEven),
	intrinsic.Llrint:       roundToInt(apfloat.NearestEven),
	intrinsic.FPToSISat:    saturatingToInt(true),
	intrinsic.FPToUISat:    saturatingToInt(false),
	intrinsic.FMA:          arithmetic(fusedMultiplyAdd),
	intrinsic.FMulAdd:      arithmetic(fusedMultiplyAdd),
	fmod:                   arithmetic(floatBinary(apfloat.Float.Rem)),
	intrinsic.Ldexp:        arithmetic(ldexp),
	intrinsic.Frexp:        arithmetic(frexp),
	intrinsic.Modf:         arithmetic(modf),
	intrinsic.IsFPClass: func(c Call) (Results, Status) {
		return Results{apint.FromBool(c.float(0).Class()&apfloat.Class(c.Args[1].Uint64()) != 0)}, Defined
	},
}

// arithmetic guards a function that rounds from the format that cannot.
func arithmetic(f lanewise) lanewise {
	return func(c Call) (Results, Status) {
		if !c.Operand.Format().HasArithmetic() {
			return Results{}, Unsupported
		}
		return f(c)
	}
}

// floatResult returns r, unless it or one of the first n arguments breaks the call's flags.
func (c Call) floatResult(r apfloat.Float, n int) (Results, Status) {
	status := fastMath(c.Flags, r)
	for i := range n {
		status = max(status, fastMath(c.Flags, c.float(i)))
	}
	return Results{r.BitPattern()}, status
}

func floatUnary(f func(apfloat.Float) apfloat.Float) lanewise {
	return func(c Call) (Results, Status) { return c.floatResult(f(c.float(0)), 1) }
}

func floatBinary(f func(x, y apfloat.Float) apfloat.Float) lanewise {
	return func(c Call) (Results, Status) { return c.floatResult(f(c.float(0), c.float(1)), 2) }
}

func integral(mode apfloat.Rounding) lanewise {
	return arithmetic(floatUnary(func(x apfloat.Float) apfloat.Float { return x.RoundToIntegral(mode) }))
}

// roundToInt makes an lround or lrint, whose result is unspecified if it does not fit.
func roundToInt(mode apfloat.Rounding) lanewise {
	return arithmetic(func(c Call) (Results, Status) {
		r, fits := c.float(0).RoundToIntegral(mode).ToInt(c.Result.Width(), true)
		if !fits {
			return Results{}, Unsupported
		}
		return Results{r}, Defined
	})
}

func saturatingToInt(signed bool) lanewise {
	return func(c Call) (Results, Status) {
		r, _ := c.float(0).ToInt(c.Result.Width(), signed)
		return Results{r}, Defined
	}
}

func fusedMultiplyAdd(c Call) (Results, Status) {
	return c.floatResult(c.float(0).FMA(c.float(1), c.float(2)), 3)
}

func ldexp(c Call) (Results, Status) {
	const beyondAnyFormat = 1 << 20
	n := c.Args[1].Abs().Limited(beyondAnyFormat)
	if c.Args[1].IsNegative() {
		n = -n
	}
	return c.floatResult(c.float(0).Ldexp(n), 1)
}

func frexp(c Call) (Results, Status) {
	fraction, exponent := c.float(0).Frexp()
	return Results{fraction.BitPattern(), apint.NewSigned(c.Result.Width(), int64(exponent))}, Defined
}

func modf(c Call) (Results, Status) {
	x := c.float(0)
	whole := x.RoundToIntegral(apfloat.TowardZero)
	fraction := x.Sub(whole)
	if x.IsInf() {
		fraction = apfloat.Zero(x.Format())
	}
	return Results{fraction.CopySign(x).BitPattern(), whole.BitPattern()}, fastMath(c.Flags, x)
}

// MayFlushDenormals reports whether f's arithmetic may take subnormal numbers for zero.
func MayFlushDenormals(f *ir.Function) bool {
	for _, key := range [...]string{"denormal-fp-math", "denormal-fp-math-f32"} {
		if modes, _ := f.Attrs().Func().Text(key); strings.Trim(strings.ReplaceAll(modes, "ieee", ""), ",") != "" {
			return true
		}
	}
	return false
}
