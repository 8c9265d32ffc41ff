// Package eval computes the scalar operations of the IR. It is the one
// definition of arithmetic that the constant folder and the interpreter share.
//
// A scalar is its bit pattern, whether integer or floating point. Operands are
// never poison or undef: what those do is the caller's business.
package eval

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
)

// Status says whether an operation gave a value.
type Status uint8

// The outcomes of an operation.
const (
	Defined     Status = iota
	Poison             // the result is poison
	Undefined          // the behavior is undefined
	Unsupported        // the result is not known here
)

func poisonIf(broken bool) Status {
	if broken {
		return Poison
	}
	return Defined
}

// Binary computes a binary operation on the scalar type t.
func Binary(op ir.Opcode, flags ir.Flags, t *ir.Type, a, b apint.Int) (apint.Int, Status) {
	if !op.TakesFloats() {
		return IntBinary(op, flags, a, b)
	}
	if !t.Format().HasArithmetic() {
		return a, Unsupported
	}
	x, y := Float(t, a), Float(t, b)
	var r apfloat.Float
	switch op {
	case ir.OpFAdd:
		r = x.Add(y)
	case ir.OpFSub:
		r = x.Sub(y)
	case ir.OpFMul:
		r = x.Mul(y)
	case ir.OpFDiv:
		r = x.Div(y)
	default:
		r = x.Rem(y)
	}
	return r.BitPattern(), fastMath(flags, x, y, r)
}

// Float returns the value of t's format that has the bit pattern.
func Float(t *ir.Type, pattern apint.Int) apfloat.Float {
	return apfloat.FromBitPattern(t.Format(), pattern)
}

// Excluded returns the kinds of value that the flags turn into poison.
func Excluded(flags ir.Flags) apfloat.Class {
	var classes apfloat.Class
	if flags&ir.NoNaNs != 0 {
		classes = apfloat.AnyNaN
	}
	if flags&ir.NoInfs != 0 {
		classes |= apfloat.AnyInf
	}
	return classes
}

// fastMath checks the operands and the result of an operation against its flags.
func fastMath(flags ir.Flags, values ...apfloat.Float) Status {
	if excluded := Excluded(flags); excluded != 0 {
		for _, x := range values {
			if x.Class()&excluded != 0 {
				return Poison
			}
		}
	}
	return Defined
}

// FNeg computes fneg.
func FNeg(flags ir.Flags, t *ir.Type, a apint.Int) (apint.Int, Status) {
	x := Float(t, a)
	return x.Neg().BitPattern(), fastMath(flags, x)
}

// IntBinary computes a binary operation on integers.
func IntBinary(op ir.Opcode, flags ir.Flags, a, b apint.Int) (apint.Int, Status) {
	switch op {
	case ir.OpAdd:
		return a.Add(b), wraps(flags, a, b, apint.Int.UAddOverflow, apint.Int.SAddOverflow)
	case ir.OpSub:
		return a.Sub(b), wraps(flags, a, b, apint.Int.USubOverflow, apint.Int.SSubOverflow)
	case ir.OpMul:
		return a.Mul(b), wraps(flags, a, b, apint.Int.UMulOverflow, apint.Int.SMulOverflow)
	case ir.OpAnd:
		return a.And(b), Defined
	case ir.OpOr:
		return a.Or(b), poisonIf(flags&ir.Disjoint != 0 && a.Intersects(b))
	case ir.OpXor:
		return a.Xor(b), Defined
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shift(op, flags, a, b.Limited(a.Width()))
	}
	return divide(op, flags&ir.Exact != 0, a, b)
}

type checked func(a, b apint.Int) (result apint.Int, wrapped bool)

func wraps(flags ir.Flags, a, b apint.Int, unsigned, signed checked) Status {
	var wrapped bool
	if flags&ir.NUW != 0 {
		_, wrapped = unsigned(a, b)
	}
	if flags&ir.NSW != 0 && !wrapped {
		_, wrapped = signed(a, b)
	}
	return poisonIf(wrapped)
}

func shift(op ir.Opcode, flags ir.Flags, a apint.Int, n int) (apint.Int, Status) {
	switch {
	case n == a.Width(), flags&ir.Exact != 0 && a.TrailingZeros() < n:
		return a, Poison
	case op == ir.OpLShr:
		return a.LShr(n), Defined
	case op == ir.OpAShr:
		return a.AShr(n), Defined
	}
	return a.Shl(n), poisonIf(flags&ir.NUW != 0 && a.LeadingZeros() < n || flags&ir.NSW != 0 && a.SignBits() <= n)
}

func divide(op ir.Opcode, exact bool, a, b apint.Int) (apint.Int, Status) {
	switch {
	case b.IsZero():
		return a, Undefined
	case op == ir.OpUDiv:
		return a.UDiv(b), poisonIf(exact && !a.URem(b).IsZero())
	case op == ir.OpURem:
		return a.URem(b), Defined
	case b.IsAllOnes() && a.IsMinSigned():
		return a, Undefined
	case op == ir.OpSDiv:
		return a.SDiv(b), poisonIf(exact && !a.SRem(b).IsZero())
	}
	return a.SRem(b), Defined
}

// Compare computes an icmp or fcmp of two values of the scalar type t.
func Compare(pred ir.Predicate, flags ir.Flags, t *ir.Type, a, b apint.Int) (apint.Int, Status) {
	if pred.IsInt() {
		return apint.FromBool(IntCompare(pred, a, b)), poisonIf(flags&ir.SameSign != 0 && a.IsNegative() != b.IsNegative())
	}
	x, y := Float(t, a), Float(t, b)
	return apint.FromBool(pred&ir.Predicate(x.Compare(y)) != 0), fastMath(flags, x, y)
}

// IntCompare computes an icmp without flags.
func IntCompare(pred ir.Predicate, a, b apint.Int) bool {
	var order int
	switch {
	case pred.IsEquality():
		return a.Eq(b) == (pred == ir.EQ)
	case pred.IsSigned():
		order = a.SCmp(b)
	default:
		order = a.UCmp(b)
	}
	if order == 0 {
		return !pred.IsStrict()
	}
	return (order < 0) == pred.IsLess()
}

// Cast converts between scalar types. A pointer is its address.
func Cast(op ir.Opcode, flags ir.Flags, from, to *ir.Type, a apint.Int) (apint.Int, Status) {
	width := to.Width()
	switch op {
	case ir.OpTrunc:
		return a.Trunc(width), truncation(flags, a, width)
	case ir.OpSExt:
		return a.SExt(width), Defined
	case ir.OpFPToUI, ir.OpFPToSI:
		r, fits := Float(from, a).ToInt(width, op == ir.OpFPToSI)
		return r, poisonIf(!fits)
	case ir.OpUIToFP, ir.OpSIToFP:
		r, isExact := apfloat.FromInt(to.Format(), a, op == ir.OpSIToFP)
		if !isExact && !to.Format().HasArithmetic() {
			return a, Unsupported
		}
		return r.BitPattern(), poisonIf(flags&ir.NNeg != 0 && a.IsNegative())
	case ir.OpFPTrunc, ir.OpFPExt:
		x := Float(from, a)
		r, _ := x.Convert(to.Format())
		return r.BitPattern(), fastMath(flags, x, r)
	}
	return a.ZExt(width), poisonIf(flags&ir.NNeg != 0 && a.IsNegative())
}

func truncation(flags ir.Flags, a apint.Int, width int) Status {
	return poisonIf(flags&ir.NUW != 0 && a.ActiveBits() > width || flags&ir.NSW != 0 && a.SignificantBits() > width)
}
