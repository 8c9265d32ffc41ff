// Package membytes sees values and locations as the bytes that they are in memory.
package membytes

import (
	"strings"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
)

// Within returns the offset of inner in outer, if it lies wholly inside and both have exact sizes.
func Within(aa alias.Oracle, inner, outer alias.Location) (offset int64, ok bool) {
	innerSize, innerExact := inner.Size.Exact()
	outerSize, outerExact := outer.Size.Exact()
	if !innerExact || !outerExact || innerSize > outerSize {
		return 0, false
	}
	offset, ok = aa.Distance(inner.Ptr, outer.Ptr)
	return offset, ok && offset >= 0 && offset <= outerSize-innerSize
}

// Repeated returns the i8 with which a memset does what a store of v does, or nil. It is undef if any will do.
func Repeated(v *ir.Value) *ir.Value {
	budget := maxElements
	return repeated(v, &budget)
}

// maxElements bounds how much of an aggregate is looked at.
const maxElements = 1 << 12

func repeated(v *ir.Value, budget *int) *ir.Value {
	t := v.Type()
	i8 := t.Module().Int(8)
	switch *budget--; {
	case t == i8:
		return v
	case *budget < 0 || !v.IsConstant() || !t.HasFixedSize() || t.Scalar().IsPointer() && t.Scalar().IsNonIntegral():
		return nil
	case v.IsUndefOrPoison():
		return ir.Undef(i8)
	}
	switch v.Op() {
	case ir.OpZero, ir.OpNull:
		if t.Kind() != ir.TargetType {
			return ir.Zero(i8)
		}
	case ir.OpConstInt:
		x, _ := v.Int()
		return repeatedBits(i8, x)
	case ir.OpConstFloat:
		if bits := fold.Cast(ir.OpBitCast, 0, v, t.Module().Int(t.Width())); bits != nil {
			return repeated(bits, budget)
		}
	case ir.OpData:
		if data := v.Data(); data != "" && strings.Count(data, data[:1]) == len(data) {
			return ir.ConstUint(i8, uint64(data[0]))
		}
	case ir.OpAggregate, ir.OpSplat:
		all := ir.Undef(i8)
		for i := 0; i < v.NumOperands() && all != nil; i++ {
			all = Common(all, repeated(v.Operand(i), budget))
		}
		return all
	}
	return nil
}

func repeatedBits(i8 *ir.Type, x apint.Int) *ir.Value {
	if x.IsZero() && x.Width()%8 == 0 {
		return ir.Zero(i8)
	}
	if x.Width()%8 != 0 || !x.RotateLeft(8).Eq(x) {
		return nil
	}
	return ir.ConstAPInt(i8, x.Trunc(8))
}

// Common returns the byte that serves for two results of [Repeated], or nil.
func Common(a, b *ir.Value) *ir.Value {
	switch {
	case a == nil || b == nil:
		return nil
	case a == b || b.IsUndefOrPoison() && a.IsConstant() && !a.IsPoison():
		return a
	case a.IsUndefOrPoison() && b.IsConstant() && !b.IsPoison():
		return b
	}
	return nil
}
