package loopidiom

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/membytes"
)

// A write fills or copies size adjacent bytes in each iteration.
type write struct {
	instrs []*ir.Value // by their addresses; only a fill has several
	size   uint64
	fill   *ir.Value // the byte, or nil for a copy
	load   *ir.Value // of a copy that is no memcpy
	source alias.Location

	to, from           induction.Rec
	toAlign, fromAlign ir.Align
	stride             apint.Int
}

// describe reports whether v fills or copies a fixed number of bytes.
func describe(l *cfg.Loop, v *ir.Value) (w write, ok bool) {
	if store, isStore := v.AsStore(); isStore && store.IsSimple() && v.Metadata(ir.MDNonTemporal) == nil {
		value, t := store.Stored(), store.AccessedType()
		if !t.HasFixedSize() || t.IsAggregate() || t.Bits() != 8*t.StoreSize() || t.Scalar().IsPointer() && t.Scalar().IsNonIntegral() {
			return w, false
		}
		w.size, w.toAlign = t.StoreSize(), v.Align()
		if load, isLoad := value.AsLoad(); !l.Defines(value) {
			w.fill = membytes.Repeated(value)
		} else if isLoad && load.IsSimple() {
			w.load, w.source, w.fromAlign = value, around(load.Pointer(), value), value.Align()
		}
	} else if mem, isMem := v.AsMemIntrinsic(); isMem && !v.IsVolatile() {
		w.size, _ = mem.Length().Uint64()
		if w.toAlign = mem.DestAlign(); v.Intrinsic() == intrinsic.Memset && !l.Defines(mem.Arg(1)) {
			w.fill = mem.Arg(1)
		} else if v.Intrinsic() == intrinsic.Memcpy {
			w.source, w.fromAlign = around(mem.Source(), v), mem.SourceAlign()
		}
	}
	if w.size == 0 || w.fill == nil && w.source.Ptr == nil {
		return w, false
	}
	w.instrs = []*ir.Value{v}
	return w, true
}

// around returns all that an access through a pointer may touch in any iteration. Its scopes are left
// out, since they may hold for one iteration only.
func around(pointer, access *ir.Value) alias.Location {
	loc := alias.Around(pointer)
	loc.Tags.TBAA = access.Metadata(ir.MDTBAA)
	return loc
}

func written(v *ir.Value) alias.Location {
	if store, ok := v.AsStore(); ok {
		return around(store.Pointer(), v)
	}
	return around(v.Operand(0), v)
}

// against returns loc without its type if v works on the same object. A loop may change the type of an
// array in place, and a location without a size no longer shows that the addresses overlap.
func (r *recognizer) against(v *ir.Value, loc alias.Location) alias.Location {
	if loc.Tags.TBAA == nil {
		return loc
	}
	object := r.objectOf(loc.Ptr)
	for _, operand := range v.Operands() {
		if operand.Type().IsPointer() && r.objectOf(operand) == object {
			loc.Tags.TBAA = nil
		}
	}
	return loc
}

func (r *recognizer) objectOf(pointer *ir.Value) *ir.Value {
	object := alias.Object(pointer)
	if base := r.Rec(object).Base; base != nil {
		return alias.Object(base)
	}
	return object
}

// locate fills in the addresses of w, and reports whether they move by one constant stride.
func (r *recognizer) locate(w *write) (ok bool) {
	w.to = r.Rec(written(w.instrs[0]).Ptr)
	if w.stride, ok = w.to.Step.Const(); !ok || w.stride.Width() > 64 || r.count.Width() > w.stride.Width() {
		return false
	}
	if w.fill == nil {
		w.from = r.Rec(w.source.Ptr)
		return w.from.Step.Equal(w.to.Step)
	}
	return true
}
