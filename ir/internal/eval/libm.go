package eval

import (
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A mathFunction is a C function that computes what an intrinsic does, errno aside.
type mathFunction struct {
	id intrinsic.ID
	// shape has a letter for the result and each parameter: f for the function's
	// floating-point type, i for an integer.
	shape string
}

var mathFunctions = map[string]mathFunction{
	"fabs": {intrinsic.FAbs, "ff"}, "copysign": {intrinsic.CopySign, "fff"}, "sqrt": {intrinsic.Sqrt, "ff"},
	"fmin": {intrinsic.MinNum, "fff"}, "fmax": {intrinsic.MaxNum, "fff"},
	"fminimum": {intrinsic.Minimum, "fff"}, "fmaximum": {intrinsic.Maximum, "fff"},
	"fminimum_num": {intrinsic.MinimumNum, "fff"}, "fmaximum_num": {intrinsic.MaximumNum, "fff"},
	"floor": {intrinsic.Floor, "ff"}, "ceil": {intrinsic.Ceil, "ff"}, "trunc": {intrinsic.Trunc, "ff"},
	"round": {intrinsic.Round, "ff"}, "roundeven": {intrinsic.RoundEven, "ff"},
	"rint": {intrinsic.Rint, "ff"}, "nearbyint": {intrinsic.NearbyInt, "ff"},
	"lround": {intrinsic.Lround, "if"}, "llround": {intrinsic.Llround, "if"},
	"lrint": {intrinsic.Lrint, "if"}, "llrint": {intrinsic.Llrint, "if"},
	"fma": {intrinsic.FMA, "ffff"}, "ldexp": {intrinsic.Ldexp, "ffi"}, "scalbn": {intrinsic.Ldexp, "ffi"},
	"sin": {intrinsic.Sin, "ff"}, "cos": {intrinsic.Cos, "ff"}, "tan": {intrinsic.Tan, "ff"},
	"asin": {intrinsic.Asin, "ff"}, "acos": {intrinsic.Acos, "ff"}, "atan": {intrinsic.Atan, "ff"},
	"sinh": {intrinsic.Sinh, "ff"}, "cosh": {intrinsic.Cosh, "ff"}, "tanh": {intrinsic.Tanh, "ff"},
	"exp": {intrinsic.Exp, "ff"}, "exp2": {intrinsic.Exp2, "ff"}, "exp10": {intrinsic.Exp10, "ff"},
	"log": {intrinsic.Log, "ff"}, "log2": {intrinsic.Log2, "ff"}, "log10": {intrinsic.Log10, "ff"},
	"atan2": {intrinsic.Atan2, "fff"}, "pow": {intrinsic.Pow, "fff"},
	"fmod": {fmod, "fff"},
}

// fmod stands for C's fmod among the lanewise intrinsics, since no intrinsic computes it.
const fmod = ^intrinsic.ID(0)

// MathFunction returns the intrinsic that a function of C's math library
// computes, if the name is one and the signature is right for it.
func MathFunction(name string, signature *ir.Type) (intrinsic.ID, bool) {
	params := signature.Params()
	if len(params) == 0 || !params[0].IsFloat() || signature.IsVariadic() {
		return 0, false
	}
	format := params[0].Format()
	f, ok := mathFunctions[name]
	switch {
	case ok:
		ok = format == apfloat.Double
	case format == apfloat.Single:
		f, ok = mathFunctions[strings.TrimSuffix(name, "f")]
	case format >= apfloat.Double:
		f, ok = mathFunctions[strings.TrimSuffix(name, "l")]
	}
	ok = ok && len(f.shape) == 1+len(params)
	for i := 0; ok && i < len(f.shape); i++ {
		t := signature.Result()
		if i > 0 {
			t = params[i-1]
		}
		ok = f.shape[i] == 'f' && t == params[0] || f.shape[i] == 'i' && t.IsInt()
	}
	return f.id, ok
}
