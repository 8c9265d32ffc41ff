package gvn

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/membytes"
)

// A supply is a value that holds the bytes that a load wants, from an offset on.
type supply struct {
	value  *ir.Value // nil if there is none
	offset int64
	isFill bool // value is one byte, which repeats
	isLoad bool // value was loaded from there
}

// supplyOf returns what the instruction v leaves at loc for a load.
func (n *numbering) supplyOf(v *ir.Value, load ir.Access, loc alias.Location) supply {
	t := load.Type()
	switch v.Op() {
	case ir.OpLoad, ir.OpStore:
		if load.IsAtomic() && !v.IsAtomic() {
			return supply{}
		}
		return n.supplyOfAccess(ir.Access{Value: v}, t, loc)
	case ir.OpCall, ir.OpInvoke:
		object := alias.Object(loc.Ptr)
		if v == object || v.Intrinsic() == intrinsic.LifetimeStart && v.Operand(0) == object {
			return supply{value: n.aa.InitialValue(object, t)}
		}
		if mem, ok := v.AsMemIntrinsic(); ok && !load.IsAtomic() && !v.IsVolatile() {
			return n.supplyOfIntrinsic(mem, t, loc)
		}
	}
	return supply{}
}

func (n *numbering) supplyOfAccess(access ir.Access, t *ir.Type, loc alias.Location) supply {
	s := supply{value: access.Value, isLoad: true}
	if access.Op() == ir.OpStore {
		s = supply{value: access.Stored()}
	}
	from, ptr := s.value.Type(), access.Pointer()
	if ptr == loc.Ptr && from == t {
		return s
	}
	if x, y := alias.Object(ptr), alias.Object(loc.Ptr); x != y && x.Operator() != ir.OpIntToPtr {
		return supply{}
	}
	offset, ok := membytes.Within(n.aa, loc, alias.Location{Ptr: ptr, Size: alias.SizeOf(from)})
	switch s.offset = offset; {
	case !ok:
	case from == t:
		return s
	case s.value.IsConstant() && fold.LoadAt(s.value, offset, t) != nil:
		return supply{value: fold.LoadAt(s.value, offset, t)}
	case isPlainBits(from) && isPlainBits(t):
		// Poison in some bytes of a load, or in one lane of a vector, would spread to the others.
		spreads := (s.isLoad || from.IsVector()) && (from.Bits() != t.Bits() || t.IsVector())
		if !spreads || (values.Query{}).NeverPoison(s.value) {
			return s
		}
	}
	return supply{}
}

// isPlainBits reports whether casts turn t into an integer of whole bytes, and back.
func isPlainBits(t *ir.Type) bool {
	scalar := t.Scalar()
	return t.HasFixedSize() && t.Bits()%8 == 0 && (scalar.IsInt() || scalar.IsFloat() || scalar.IsPointer() && !scalar.IsNonIntegral())
}

// maxFillBits bounds the integers that are made by repeating a variable byte.
const maxFillBits = 128

func (n *numbering) supplyOfIntrinsic(mem ir.MemIntrinsic, t *ir.Type, loc alias.Location) supply {
	offset, ok := membytes.Within(n.aa, loc, alias.DestOf(mem))
	switch {
	case !ok:
	case !mem.IsSet():
		base, start := mem.Source().StripOffsets(0)
		if g, ok := base.AsGlobal(); ok && g.Constant && g.HasDefinitiveInit() {
			return supply{value: fold.LoadAt(g.Init(), start+offset, t)}
		}
	case mem.Source().IsConstant():
		return supply{value: alias.Filled(mem.Source(), t)}
	case isPlainBits(t) && t.Bits() <= maxFillBits:
		return supply{value: mem.Source(), isFill: true}
	}
	return supply{}
}

// valueFor returns what load gives, computed from s before the instruction at.
func (s supply) valueFor(load, at *ir.Value) *ir.Value {
	t, v := load.Type(), s.value
	if v.Type() == t {
		if s.isLoad {
			local.Merge(v, load, local.Stays)
		}
		return v
	}
	if s.isLoad && v.Metadata(ir.MDNoUndef) == nil {
		v.DropPoisonAnnotations()
	}
	b, m := ir.Before(at), t.Module()
	b.Loc = load.Loc()
	cast := func(op ir.Opcode, to *ir.Type) {
		if v.Type() != to {
			v = b.Cast(op, v, to)
		}
	}
	if v.Type().Scalar().IsPointer() {
		cast(ir.OpPtrToInt, v.Type().IntPtrType())
	}
	have, want := int64(v.Type().Bits()), m.Int(int(t.Bits()))
	if s.isFill {
		cast(ir.OpZExt, want)
		ones := alias.Filled(ir.ConstInt(s.value.Type(), 1), want)
		v = b.Mul(v, ones)
	} else if have != int64(t.Bits()) {
		cast(ir.OpBitCast, m.Int(int(have)))
		shift := 8 * s.offset
		if m.Layout().BigEndian() {
			shift = have - int64(t.Bits()) - shift
		}
		if shift != 0 {
			v = b.LShr(v, ir.ConstInt(v.Type(), shift))
		}
		cast(ir.OpTrunc, want)
	}
	if t.Scalar().IsPointer() {
		cast(ir.OpBitCast, t.IntPtrType())
		cast(ir.OpIntToPtr, t)
	}
	cast(ir.OpBitCast, t)
	return v
}
