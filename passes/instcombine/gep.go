package instcombine

// A canonical getelementptr has one index, of the index type. A constant one counts bytes.

import (
	"slices"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
)

// isScalarGEP reports whether v is a getelementptr with one address and offsets of fixed size.
func isScalarGEP(v *ir.Value) bool {
	return v.Operator() == ir.OpGEP && v.Type().IsPointer() && !ir.GEP{Value: v}.SourceType().IsScalable()
}

// scaledIndex returns the index and the element size of a getelementptr in canonical form, or nil.
func scaledIndex(v *ir.Value) (index *ir.Value, stride uint64) {
	if v.NumOperands() != 2 || !isScalarGEP(v) || v.Operand(1).Type() != v.Type().IndexType() {
		return nil, 0
	}
	return v.Operand(1), ir.GEP{Value: v}.SourceType().Size()
}

// countBytes gives a getelementptr with constant indices its canonical form.
func (c *combiner) countBytes(v *ir.Value) *ir.Value {
	g := ir.GEP{Value: v}
	if index, _ := scaledIndex(v); !isScalarGEP(v) || index != nil && g.SourceType().IsInt() && g.SourceType().Width() == 8 {
		return nil
	}
	if offset, ok := g.ConstOffset(); ok && v.Type().IndexType().Width() <= 64 {
		return c.ptrAdd(v.Flags(), g.Pointer(), offset)
	}
	return nil
}

func (c *combiner) resizeIndices(v *ir.Value) (result *ir.Value) {
	want := v.Type().IndexType().Scalar()
	if v.NumOperands() == 2 && v.Operand(1).Type() == want {
		return nil
	}
	for i, step := range (ir.GEP{Value: v}).Steps() {
		if t := step.Index.Type(); step.Struct == nil && t.Scalar() != want {
			result = c.setOperand(v, i, c.resize(ir.OpSExt, step.Index, t.WithScalar(want)))
		}
	}
	return result
}

// splitIndices makes a getelementptr of each index that is not zero.
func (c *combiner) splitIndices(v *ir.Value) *ir.Value {
	if v.NumOperands() == 2 || !isScalarGEP(v) {
		return nil
	}
	p, g := v.Operand(0), ir.GEP{Value: v}
	for _, step := range g.Steps() {
		if step.Struct == nil && step.Stride != step.Elem.Size() {
			return nil // a lane of a vector
		}
	}
	for _, step := range g.Steps() {
		if step.Struct != nil {
			p = c.ptrAdd(v.Flags(), p, int64(step.Offset))
		} else {
			p = c.gep(v.Flags(), step.Elem, p, step.Index)
		}
	}
	return p
}

// mergedFlags returns the flags of one step that does the work of two.
func mergedFlags(a, b *ir.Value) ir.Flags {
	flags := a.Flags() & b.Flags()
	if !flags.Has(ir.InBounds) {
		flags &^= ir.NUSW
	}
	return flags
}

// mergeOffsets makes one step of two whose sum needs no addition.
func (c *combiner) mergeOffsets(v *ir.Value) *ir.Value {
	inner := v.Operand(0)
	if inner.Op() != ir.OpGEP {
		return nil
	}
	x, innerStride := scaledIndex(inner)
	y, stride := scaledIndex(v)
	if x == nil || y == nil {
		return nil
	}
	if stride == innerStride {
		if sum := c.simplify.Binary(ir.OpAdd, 0, x, y); sum != nil {
			return c.gep(mergedFlags(v, inner), ir.GEP{Value: v}.SourceType(), inner.Operand(0), sum)
		}
	}
	// Constant steps on both sides of a variable one.
	first := inner.Operand(0)
	if z, firstStride := scaledIndex(first); z != nil && inner.HasOneUse() && firstStride == 1 && stride == 1 && z.IsPlainConstant() && y.IsPlainConstant() {
		flags := mergedFlags(v, inner) & mergedFlags(inner, first)
		if !flags.Has(ir.NUW) {
			flags = 0
		}
		base := c.gep(flags, v.Module().Int(8), first.Operand(0), fold.Binary(ir.OpAdd, 0, y, z))
		return c.gep(flags, ir.GEP{Value: inner}.SourceType(), base, x)
	}
	return nil
}

// splitSum turns an index that is a sum into two steps, so that the first can be shared or hoisted.
func (c *combiner) splitSum(v *ir.Value) *ir.Value {
	index, _ := scaledIndex(v)
	if index == nil || !index.HasOneUse() {
		return nil
	}
	sum := index
	if index.Op() == ir.OpSExt || index.Op() == ir.OpZExt && index.HasFlags(ir.NNeg) {
		if sum = index.Operand(0); !isSum(sum, ir.NSW) || sum.Operand(1).Op() != ir.OpConstInt || !sum.HasOneUse() {
			return nil
		}
	}
	if !isSum(sum, 0) {
		return nil
	}
	x, y := sum.Operand(0), sum.Operand(1)
	var flags ir.Flags
	if sum == index && isSum(sum, ir.NUW) && v.HasFlags(ir.NUW) {
		flags = v.Flags()
	} else if isSum(sum, ir.NSW) && c.facts.IsNonNegative(y) && c.facts.IsNonNegative(x) {
		flags = v.Flags()
	}
	source, t := ir.GEP{Value: v}.SourceType(), index.Type()
	return c.gep(flags, source, c.gep(flags, source, v.Operand(0), c.cast(ir.OpSExt, x, t)), c.cast(ir.OpSExt, y, t))
}

// isSum reports whether v adds its operands without wrapping in the ways that the flags name.
func isSum(v *ir.Value, noWrap ir.Flags) bool {
	return v.Op() == ir.OpAdd && v.HasFlags(noWrap) || v.Op() == ir.OpOr && v.HasFlags(ir.Disjoint)
}

// rescaleIndex folds a multiplication or an exact division of the index into the element size.
func (c *combiner) rescaleIndex(v *ir.Value) *ir.Value {
	index, stride := scaledIndex(v)
	if index == nil || stride <= 1 || !index.Op().IsBinary() {
		return nil
	}
	x, k := match.WithInt(index, index.Op())
	if x == nil {
		return nil
	}
	size, bytes := apint.New(k.Width(), stride), v.Module().Int(8)
	switch op := index.Op(); {
	case (op == ir.OpMul || op == ir.OpShl) && index.HasOneUse():
		return c.gep(v.Flags(), bytes, v.Operand(0), c.offsetOf(v))
	case !index.HasFlags(ir.Exact):
	case (op == ir.OpAShr || op == ir.OpLShr) && size.IsPowerOfTwo() && k.Limited(k.Width()) == size.Log2(),
		(op == ir.OpSDiv || op == ir.OpUDiv) && k.Eq(size) && !k.IsNegative():
		return c.gep(v.Flags(), bytes, v.Operand(0), x)
	}
	return nil
}

// offsetOf computes the bytes that a scalar getelementptr adds.
func (c *combiner) offsetOf(v *ir.Value) *ir.Value {
	t := v.Type().IndexType()
	flags := v.Flags()&ir.NUW | pick(v.HasFlags(ir.NUSW), ir.NSW, 0)
	sum := ir.Zero(t)
	for _, step := range (ir.GEP{Value: v}).Steps() {
		term := ir.ConstUint(t, step.Offset)
		if step.Struct == nil {
			term = c.binary(ir.OpMul, flags, c.resize(ir.OpSExt, step.Index, t), ir.ConstUint(t, step.Stride))
		}
		sum = c.binary(ir.OpAdd, flags, sum, term)
	}
	return sum
}

func (c *combiner) inferAddressFlags(v *ir.Value) *ir.Value {
	if v.HasFlags(ir.InBounds | ir.NUW) {
		return nil
	}
	if v.HasFlags(ir.NUSW) && !v.HasFlags(ir.NUW) {
		var buffer [4]*ir.Value
		if !slices.ContainsFunc(v.AppendOperands(buffer[:0])[1:], func(index *ir.Value) bool { return !c.facts.IsNonNegative(index) }) {
			return v.SetFlags(v.Flags() | ir.NUW)
		}
	}
	if base := v.Operand(0); !v.HasFlags(ir.InBounds) && base.Op() == ir.OpAlloca && isScalarGEP(v) {
		size, _ := ir.Alloca{Value: base}.Size()
		if offset, ok := (ir.GEP{Value: v}).ConstOffset(); ok && v.NumOperands() == 2 && offset > 0 && uint64(offset) <= size {
			return v.SetFlags(v.Flags() | ir.InBounds | ir.NUSW)
		}
	}
	return nil
}
