// Package fold computes instructions whose operands are constants.
//
// Each function returns a constant that may replace the operation, or nil if it
// has none; the operands must be well typed, and nil is also the answer if one is
// not a constant. A broken flag gives poison, and so does undefined behavior such
// as division by zero. Results are the same on every host, and the functions may
// be called from several goroutines.
//
// The functions for single operations assume the default floating-point
// environment. [Instruction] and [WithOperands] know the function that the
// instruction is in, and respect its strictfp and denormal modes.
package fold

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// maxElements bounds the elements that one fold writes out.
const maxElements = 1 << 12

// Instruction folds an instruction with the operands that it has. A phi folds if
// all its values but undef and poison are one constant.
func Instruction(inst *ir.Value) *ir.Value {
	if inst.Op() == ir.OpPhi {
		return phi(inst)
	}
	for _, operand := range inst.Operands() {
		if !operand.IsConstant() {
			return nil
		}
	}
	var buffer [8]*ir.Value
	return WithOperands(inst, inst.AppendOperands(buffer[:0]))
}

// WithOperands folds an instruction as if it had these operands, one for each of
// its own. Of a call, only the arguments are looked at and need be given.
func WithOperands(inst *ir.Value, operands []*ir.Value) *ir.Value {
	r := operation(inst, operands)
	if f := inst.Function(); r != nil && f != nil && dependsOnDenormalMode(inst, operands, r) && eval.MayFlushDenormals(f) {
		return nil
	}
	return r
}

func operation(v *ir.Value, x []*ir.Value) *ir.Value {
	switch op := v.Operator(); op {
	case ir.OpFNeg:
		return FNeg(v.Flags(), x[0])
	case ir.OpICmp, ir.OpFCmp:
		return Compare(v.Predicate(), v.Flags(), x[0], x[1])
	case ir.OpGEP:
		return GEP(v.Flags(), ir.GEP{Value: v}.SourceType(), x[0], x[1:]...)
	case ir.OpSelect:
		return Select(x[0], x[1], x[2])
	case ir.OpFreeze:
		return Freeze(x[0])
	case ir.OpExtractElement:
		return ExtractElement(x[0], x[1])
	case ir.OpInsertElement:
		return InsertElement(x[0], x[1], x[2])
	case ir.OpShuffleVector:
		return Shuffle(x[0], x[1], x[2])
	case ir.OpExtractValue:
		return ExtractValue(x[0], v.Indices()...)
	case ir.OpInsertValue:
		return InsertValue(x[0], x[1], v.Indices()...)
	case ir.OpLoad:
		if !v.IsVolatile() {
			return Load(x[0], v.Type())
		}
	case ir.OpCall:
		call := ir.Call{Value: v}
		return Call(call, x[:call.NumArgs()])
	default:
		if op.IsBinary() {
			return Binary(op, v.Flags(), x[0], x[1])
		} else if op.IsCast() {
			return Cast(op, v.Flags(), x[0], v.Type())
		}
	}
	return nil
}

func phi(inst *ir.Value) *ir.Value {
	var common *ir.Value
	sawUndef := false
	for _, v := range inst.Operands() {
		switch {
		case v.IsUndefOrPoison() || v == inst:
			sawUndef = sawUndef || v.Op() == ir.OpUndef
		case !v.IsConstant() || common != nil && v != common:
			return nil
		default:
			common = v
		}
	}
	switch {
	case common == nil && sawUndef:
		return ir.Undef(inst.Type())
	case common == nil:
		return ir.Poison(inst.Type())
	case sawUndef && mayBePoison(common):
		return nil
	}
	return common
}

func mayBePoison(c *ir.Value) bool { return c.ContainsPoison() || c.ContainsExpr() }

// dependsOnDenormalMode reports whether inst is arithmetic that takes or gives a subnormal number.
func dependsOnDenormalMode(inst *ir.Value, operands []*ir.Value, result *ir.Value) bool {
	op := inst.Op()
	isArithmetic := op.TakesFloats() && op != ir.OpFNeg || op == ir.OpFPExt || op == ir.OpFPTrunc || op == ir.OpCall
	return isArithmetic && (hasSubnormal(result) || slices.ContainsFunc(operands, hasSubnormal))
}

func hasSubnormal(c *ir.Value) bool {
	if c != nil && c.Op() == ir.OpAggregate {
		return slices.ContainsFunc(c.AppendOperands(nil), hasSubnormal)
	}
	if c == nil {
		return false
	}
	x, ok := c.SplatFloat()
	return ok && x.IsSubnormal()
}

// Constant returns the constant c with the expressions in it folded as far as the
// data layout allows. It never returns nil.
func Constant(c *ir.Value) *ir.Value {
	if !c.ContainsExpr() {
		return c
	}
	return refold(c, map[*ir.Value]*ir.Value{})
}

func refold(c *ir.Value, done map[*ir.Value]*ir.Value) *ir.Value {
	if !c.ContainsExpr() {
		return c
	}
	if done[c] != nil {
		return done[c]
	}
	operands := c.AppendOperands(nil)
	for i, operand := range operands {
		operands[i] = refold(operand, done)
	}
	var r *ir.Value
	if gep, isGEP := c.AsGEP(); !isGEP || gep.InRange() == nil {
		r = operation(c, operands)
	}
	if r == nil {
		r = c.WithOperands(operands...)
	}
	done[c] = r
	return r
}

func allConstant(values ...*ir.Value) bool {
	return !slices.ContainsFunc(values, func(v *ir.Value) bool { return v == nil || !v.IsConstant() })
}

// bitsOf returns the bit pattern of an integer or floating-point constant.
func bitsOf(c *ir.Value) (apint.Int, bool) {
	if x, ok := c.Float(); ok {
		return x.BitPattern(), true
	}
	return c.Int()
}

// scalar turns what the evaluator gave into a constant of type t.
func scalar(t *ir.Type, bits apint.Int, status eval.Status) *ir.Value {
	switch {
	case status == eval.Unsupported:
		return nil
	case status != eval.Defined:
		return ir.Poison(t)
	case !t.IsFloat():
		return ir.ConstAPInt(t, bits)
	}
	if x := eval.Float(t, bits); x.BitPattern().Eq(bits) {
		return ir.ConstAPFloat(t, x)
	}
	return nil // no constant has this x86_fp80 encoding
}

// build returns the vector or aggregate whose elements the function gives, or nil if one is nil.
func build(t *ir.Type, elem func(i uint64) *ir.Value) *ir.Value {
	if t.IsVector() && t.IsScalable() || t.Len() > maxElements {
		return nil
	}
	elems := make([]*ir.Value, t.Len())
	for i := range elems {
		if elems[i] = elem(uint64(i)); elems[i] == nil {
			return nil
		}
	}
	return ir.ConstAggregate(t, elems...)
}

// MayFlushDenormals reports whether arithmetic in f may take or give zero for a subnormal number.
func MayFlushDenormals(f *ir.Function) bool { return eval.MayFlushDenormals(f) }
