// Package byrange improves instructions whose operands have known ranges, whichever analysis found those.
package byrange

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
)

// A Source gives the range of an integer operand, which holds even if that is undef.
type Source func(*ir.Use) constrange.Range

// Strengthen adds the flags that the ranges prove, turns a signed operation into its unsigned twin, or
// removes a mask that does nothing. It reports whether it did, and may have erased the instruction.
func Strengthen(inst *ir.Value, rangeOf Source) bool {
	isNonNegative := func(i int) bool { return rangeOf(inst.OperandUse(i)).IsAllNonNegative() }
	switch op := inst.Op(); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return !inst.HasFlags(ir.NUW|ir.NSW) && addFlags(inst, NoWrapFlags(op, rangeOf(inst.OperandUse(0)), rangeOf(inst.OperandUse(1))))
	case ir.OpTrunc:
		return !inst.HasFlags(ir.NUW|ir.NSW) && addFlags(inst, truncFlags(rangeOf(inst.OperandUse(0)), inst.Type().Width()))
	case ir.OpZExt, ir.OpUIToFP:
		return !inst.HasFlags(ir.NNeg) && isNonNegative(0) && addFlags(inst, ir.NNeg)
	case ir.OpSExt:
		return isNonNegative(0) && Replace(inst, ir.Before(inst).ZExt(inst.Operand(0), inst.Type()).SetFlags(ir.NNeg))
	case ir.OpSIToFP:
		return isNonNegative(0) && Replace(inst, ir.Before(inst).UIToFP(inst.Operand(0), inst.Type()).SetFlags(ir.NNeg))
	case ir.OpAShr:
		return isNonNegative(0) && replaceBinary(inst, ir.OpLShr)
	case ir.OpSDiv:
		return isNonNegative(1) && isNonNegative(0) && replaceBinary(inst, ir.OpUDiv)
	case ir.OpSRem:
		return isNonNegative(1) && isNonNegative(0) && replaceBinary(inst, ir.OpURem)
	case ir.OpAnd:
		mask, ok := match.Int(inst.Operand(1))
		return ok && mask.IsMask() && rangeOf(inst.OperandUse(0)).UMax().Ule(mask) && Replace(inst, inst.Operand(0))
	}
	return false
}

// NoWrapFlags returns those of nuw and nsw that an add, sub, mul or shl of the ranges can have.
func NoWrapFlags(op ir.Opcode, x, y constrange.Range) (flags ir.Flags) {
	if x.IsFull() && y.IsFull() {
		return 0
	}
	for _, flag := range [...]ir.Flags{ir.NUW, ir.NSW} {
		if values.RangeOverflow(op, flag, x, y) == constrange.NeverOverflows {
			flags |= flag
		}
	}
	return flags
}

func truncFlags(r constrange.Range, width int) (flags ir.Flags) {
	if r.ActiveBits() <= width {
		flags |= ir.NUW
	}
	if r.SignificantBits() <= width {
		flags |= ir.NSW
	}
	return flags
}

func addFlags(inst *ir.Value, flags ir.Flags) bool {
	if inst.HasFlags(flags) {
		return false
	}
	inst.SetFlags(inst.Flags() | flags)
	return true
}

func replaceBinary(inst *ir.Value, op ir.Opcode) bool {
	return Replace(inst, ir.Before(inst).Binary(op, inst.Operand(0), inst.Operand(1)).SetFlags(inst.Flags()))
}

// Replace erases an instruction in favor of another value, and returns true.
func Replace(inst, with *ir.Value) bool {
	if !with.HasUses() {
		with.TakeName(inst)
	}
	inst.ReplaceAndErase(with)
	return true
}

// Covers reports whether n distinct values of a range are all of it.
func Covers(n int, r constrange.Range) bool {
	return r.IsEmpty() || r.Span().ZExt(max(r.Width(), 64)).Ult(apint.New(max(r.Width(), 64), uint64(n)))
}
