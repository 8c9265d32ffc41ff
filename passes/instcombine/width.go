package instcombine

// A cast goes away if the expression under it can be computed in the type that it casts to.

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rules"
)

// computeInResultType removes a trunc, zext or sext by retyping what it casts. A wider computation gets
// only the low bits right, and is then masked or extended unless the rest is known.
func (c *combiner) computeInResultType(v *ir.Value) *ir.Value {
	x, t := v.Operand(0), v.Type()
	if !x.IsInstruction() || x.Op().IsCast() || !rules.MayRetype(x.Type(), t) || !c.canRetype(x, t, 0) {
		return nil
	}
	if v.Op() != ir.OpTrunc && v.HasOneUse() && v.FirstUse().User().Op() == ir.OpTrunc {
		return nil
	}
	result, from := c.retype(x, t), x.Type().Width()
	c.moveTo(v)
	switch spare := t.Width() - from; {
	case v.Op() == ir.OpZExt:
		return c.withInt(ir.OpAnd, result, apint.LowBits(t.Width(), from))
	case v.Op() == ir.OpSExt && c.facts.SignBits(result) <= spare:
		amount := ir.ConstInt(t, int64(spare))
		return c.binary(ir.OpAShr, 0, c.binary(ir.OpShl, 0, result, amount), amount)
	}
	return result
}

// canRetype reports whether the low bits of v can be computed in t with no more instructions.
func (c *combiner) canRetype(v *ir.Value, t *ir.Type, depth int) bool {
	isResize := v.Op() == ir.OpTrunc || v.Op() == ir.OpZExt || v.Op() == ir.OpSExt
	if v.IsPlainConstant() || isResize && v.Operand(0).Type() == t {
		return true
	}
	if !v.HasOneUse() || depth == 2*maxDepth {
		return false
	}
	from := func(first int) bool {
		for i := first; i < v.NumOperands(); i++ {
			if !c.canRetype(v.Operand(i), t, depth+1) {
				return false
			}
		}
		return true
	}
	switch v.Op() {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return from(0)
	case ir.OpSelect:
		return from(1)
	case ir.OpPhi:
		return v.NumOperands() <= maxWeb && from(0)
	case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpURem:
		if t.Width() > v.Type().Width() {
			_, isConstant := shiftAmount(v)
			return v.Op() == ir.OpShl && isConstant && from(0)
		}
		return from(0) && c.ignoresHighBits(v, t.Width())
	}
	return isResize
}

// ignoresHighBits reports whether a shift or division gives the same low bits on truncated operands.
func (c *combiner) ignoresHighBits(v *ir.Value, width int) bool {
	facts := c.facts.At(v)
	x, y := v.Operand(0), facts.KnownBits(v.Operand(1))
	wide := v.Type().Width()
	if v.Op().IsDivRem() {
		return y.MaxActiveBits() <= width && facts.KnownBits(x).MaxActiveBits() <= width
	}
	most := y.UMax().Limited(width)
	switch {
	case most == width:
		return false
	case v.Op() == ir.OpLShr:
		return facts.MaskIsZero(x, apint.BitRange(wide, width, min(wide, width+most)))
	case v.Op() == ir.OpAShr:
		return facts.SignBits(x) > wide-width
	}
	return true
}

// retype builds what canRetype has accepted, each part beside its original.
func (c *combiner) retype(v *ir.Value, t *ir.Type) *ir.Value {
	if v.IsConstant() {
		return c.resize(ir.OpSExt, v, t)
	}
	var made *ir.Value
	switch op := v.Op(); {
	case op.IsCast():
		c.moveTo(v)
		return c.resize(pick(op == ir.OpTrunc, ir.OpZExt, op), v.Operand(0), t)
	case op == ir.OpPhi:
		made = c.newPhi(v, t, func(i int) *ir.Value { return c.retype(v.Operand(i), t) })
	case op == ir.OpSelect:
		x, y := c.retype(v.Operand(1), t), c.retype(v.Operand(2), t)
		c.moveTo(v)
		made = c.reselect(v, x, y)
	default:
		x, y := c.retype(v.Operand(0), t), c.retype(v.Operand(1), t)
		c.moveTo(v)
		made = c.b.Binary(op, x, y)
	}
	return made.SetName(v.Name())
}

// narrowArithmetic does an operation on extended values before extending, if it cannot overflow.
func (c *combiner) narrowArithmetic(v *ir.Value) *ir.Value {
	x, y := v.Operand(0), v.Operand(1)
	ext := pick(x.IsConstant(), y, x)
	if ext.Op() != ir.OpZExt && ext.Op() != ir.OpSExt || !x.HasOneUse() && !y.HasOneUse() {
		return nil
	}
	t := ext.Operand(0).Type()
	a, b := beforeExtension(ext.Op(), x, t), beforeExtension(ext.Op(), y, t)
	noWrap := pick(ext.Op() == ir.OpSExt, ir.NSW, ir.NUW)
	if a == nil || b == nil || t.Width() == 1 || !c.facts.NeverOverflows(v.Op(), noWrap, a, b) {
		return nil
	}
	return c.cast(ext.Op(), c.binary(v.Op(), noWrap, a, b), v.Type())
}

// beforeExtension returns the value of type t that ext turns into v, or nil.
func beforeExtension(ext ir.Opcode, v *ir.Value, t *ir.Type) *ir.Value {
	if v.Op() == ext && v.Operand(0).Type() == t {
		return v.Operand(0)
	}
	return losslessTrunc(ext, v, t)
}
