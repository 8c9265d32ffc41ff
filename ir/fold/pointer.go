package fold

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

func indexWidth(pointer *ir.Type) int {
	return pointer.Module().Layout().IndexWidth(pointer.AddrSpace())
}

// GEP folds a getelementptr. With integer indices the result has LLVM's canonical
// form: one offset in bytes from a base that is no such getelementptr itself.
func GEP(flags ir.Flags, source *ir.Type, base *ir.Value, indices ...*ir.Value) *ir.Value {
	if !allConstant(base) || !allConstant(indices...) || source.IsScalable() {
		return nil
	}
	if slices.ContainsFunc(indices, (*ir.Value).IsPoison) {
		return ir.Poison(ir.GEPResultType(base, indices))
	}
	notInt := func(index *ir.Value) bool { return index.Op() != ir.OpConstInt }
	if !base.Type().IsPointer() || base.IsUndefOrPoison() || slices.ContainsFunc(indices, notInt) {
		return ir.ConstGEP(flags, source, base, indices...)
	}
	walk := eval.NewGEP(source, flags, indexWidth(base.Type()))
	for _, index := range indices {
		n, _ := index.Int()
		if _, status := walk.Step(n); status != eval.Defined {
			return ir.Poison(base.Type())
		}
	}
	return offsetPointer(flags, base, walk.Offset)
}

func offsetPointer(flags ir.Flags, base *ir.Value, offset apint.Int) *ir.Value {
	m := base.Module()
	for base.Op() == ir.OpConstExpr {
		inner, ok := base.AsGEP()
		if !ok || inner.InRange() != nil {
			break
		}
		step, ok := inner.ConstOffset()
		if !ok {
			break
		}
		// Two steps that each do not wrap may still sum to an offset that does.
		if flags &= inner.Flags(); flags&ir.InBounds == 0 {
			flags &^= ir.NUSW
		}
		base, offset = inner.Pointer(), offset.Add(apint.NewSigned(offset.Width(), step))
	}
	if address, ok := integerAddress(base); ok && !base.IsZero() && address.Width() == offset.Width() && base.Type().AddrSpace() == 0 {
		return ir.ConstCast(ir.OpIntToPtr, ir.ConstAPInt(m.Int(address.Width()), address.Add(offset)), base.Type())
	}
	if size, orNull := base.DereferenceableBytes(); size > 0 && !orNull && !offset.IsNegative() && offset.IsUint64() && offset.Uint64() <= size {
		flags |= ir.InBounds | ir.NUSW
	}
	if flags&(ir.NUSW|ir.InBounds) != 0 && !offset.IsNegative() {
		flags |= ir.NUW
	}
	return ir.ConstGEP(flags, m.Int(8), base, ir.ConstAPInt(m.Int(offset.Width()), offset))
}

// integerAddress returns the address of a pointer that is made of numbers only.
func integerAddress(p *ir.Value) (apint.Int, bool) {
	if !p.Type().IsPointer() {
		return apint.Int{}, false
	}
	width := p.Type().Width()
	base, offset := p.StripOffsets(0)
	address, ok := apint.Zero(width), base.IsZero()
	if base.Operator() == ir.OpIntToPtr {
		address, ok = base.Operand(0).Int()
	}
	return address.ZExt(width).Add(apint.NewSigned(width, offset)), ok && (offset == 0 || width == indexWidth(p.Type()))
}

// symbolicCompare folds a comparison of scalars that are not both numbers.
func symbolicCompare(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	m := x.Module()
	if x.IsZero() {
		pred, x, y = pred.Swapped(), y, x
	}
	switch {
	case pred.IsFloat():
		return nil
	case x == y:
		return m.Bool(pred.TrueWhenEqual())
	case y.IsZero() && (pred == ir.UGE || pred == ir.ULT):
		return m.Bool(pred == ir.UGE)
	case x.Type().IsPointer():
		return comparePointers(pred, x, y)
	case x.Operator() != ir.OpPtrToInt || x.Operand(0).Type().Width() != x.Type().Width():
		return nil
	case y.IsZero():
		return symbolicCompare(pred, x.Operand(0), ir.Zero(x.Operand(0).Type()))
	case y.Operator() == ir.OpPtrToInt && y.Operand(0).Type() == x.Operand(0).Type():
		return symbolicCompare(pred, x.Operand(0), y.Operand(0))
	}
	return nil
}

func comparePointers(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	m := x.Module()
	if a, ok := integerAddress(x); ok {
		if b, ok := integerAddress(y); ok {
			return m.Bool(eval.IntCompare(pred, a, b))
		}
	}
	if pred.IsSigned() {
		return nil
	}
	if y.IsZero() && isNonNull(x) {
		return m.Bool(pred == ir.NE || pred.IsGreater())
	}
	a, b := locate(x), locate(y)
	switch {
	case a.base == b.base && (pred.IsEquality() || a.inBounds && b.inBounds):
		// An object does not wrap around, so its addresses are in the order of their signed offsets.
		return m.Bool(eval.IntCompare(pred.Signed(), apint.NewSigned(64, a.offset), apint.NewSigned(64, b.offset)))
	case pred.IsEquality() && a.isInOwnObject() && b.isInOwnObject():
		return m.Bool(pred == ir.NE)
	}
	return nil
}

// A location is a constant offset from a base.
type location struct {
	base     *ir.Value
	offset   int64
	inBounds bool // within the base's object, or at its end
}

func locate(p *ir.Value) location {
	base, offset := p.StripOffsets(0)
	inBoundsBase, _ := p.StripOffsets(ir.InBounds)
	size, _ := base.DereferenceableBytes()
	return location{base, offset, inBoundsBase == base || uint64(offset) <= size}
}

// objectOf returns the function or variable that c is, unless its address is given as a number.
func objectOf(c *ir.Value) (*ir.Global, bool) {
	g, _ := c.AsGlobal()
	return g, (c.Op() == ir.OpFunction || c.Op() == ir.OpVariable) && c.Metadata(ir.MDAbsoluteSymbol) == nil
}

func isNonNull(p *ir.Value) bool {
	l := locate(p)
	g, ok := objectOf(l.base)
	return p.Type().AddrSpace() == 0 && l.inBounds && (ok && g.Linkage != ir.ExternWeak || l.base.Op() == ir.OpBlockAddress)
}

// isInOwnObject reports whether l is a byte of a global that shares no address with another.
func (l location) isInOwnObject() bool {
	g, ok := objectOf(l.base)
	if !ok || g.IsInterposable() || g.UnnamedAddr == ir.GloballyUnnamed {
		return false
	}
	if l.base.Op() == ir.OpFunction {
		return l.offset == 0
	}
	return uint64(l.offset) < g.ValueType().Size()
}
