package memcpyopt

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/membytes"
)

// A transfer is a copy of a constant size: a memcpy, or a load and the store of its value.
type transfer struct {
	read, write  *ir.Value
	dest, source place
	size         uint64
}

func (t transfer) erase() {
	if t.write.Erase(); t.read != t.write {
		t.read.Erase()
	}
}

// move turns a memmove into a memcpy if it cannot write its source, and removes one within a memset.
func (o *optimizer) move(m ir.MemIntrinsic) {
	dest, source := alias.DestOf(m), alias.SourceOf(m)
	if !o.aa.MayWrite(m.Value, source) {
		m.SetCallee(m.Module().Intrinsic(intrinsic.Memcpy, m.Dest().Type(), m.Source().Type(), m.Length().Type()).Value())
		o.count("memmoves turned into memcpy")
		return
	}
	graph := o.graph()
	clobber := graph.ClobberBefore(source, m.Value)
	if writer := graph.Instr(clobber); writer != nil && clobber == graph.ClobberBefore(dest, m.Value) {
		if set, ok := writer.AsMemIntrinsic(); ok && set.IsSet() {
			_, hasSource := membytes.Within(o.aa, source, alias.DestOf(set))
			if _, hasDest := membytes.Within(o.aa, dest, alias.DestOf(set)); hasSource && hasDest {
				m.Erase()
				o.count("copies removed")
			}
		}
	}
}

func (o *optimizer) copy(m ir.MemIntrinsic) {
	if m.Source().StripCasts() == m.Dest().StripCasts() || m.Length().IsZero() || m.Length().IsUndefOrPoison() {
		m.Erase()
		o.count("copies removed")
		return
	}
	if g, ok := alias.Object(m.Source()).AsGlobal(); ok && g.Constant && g.HasDefinitiveInit() {
		if fill := membytes.Repeated(g.Init()); fill != nil {
			o.replaceByMemset(m, fill, m.Length())
			return
		}
	}
	if o.hasMemset.Get(m.Block()) {
		o.trimMemsetUnder(m)
	}
	source := alias.SourceOf(m)
	clobber := o.graph().ClobberBefore(source, m.Value)
	if o.isUndefined(source, clobber) {
		m.Erase()
		o.count("copies removed")
		return
	}
	size, isConstant := m.Length().Uint64()
	t := transfer{m.Value, m.Value, destOf(m), sourceOf(m), size}
	if writer := o.graph().Instr(clobber); writer != nil {
		if isConstant && o.writeInPlace(t, writer) {
			return
		}
		if earlier, ok := writer.AsMemIntrinsic(); ok && !writer.IsVolatile() && o.copyFromOrigin(m, earlier) {
			return
		}
	}
	if isConstant {
		o.mergeSlots(t)
	}
}

func (o *optimizer) replaceByMemset(m ir.MemIntrinsic, fill, length *ir.Value) {
	id := intrinsic.Memset
	if m.Intrinsic() == intrinsic.MemcpyInline {
		id = intrinsic.MemsetInline
	}
	o.replace(m.Value, id, destOf(m), place{ptr: fill}, length)
	o.count("copies turned into memset")
}

// copyFromOrigin makes a copy of what a memset or another copy wrote do without that.
func (o *optimizer) copyFromOrigin(m, earlier ir.MemIntrinsic) bool {
	offset, length := o.partWrittenBy(m, earlier)
	if length == nil {
		return false
	}
	if earlier.IsSet() {
		o.replaceByMemset(m, earlier.Source(), length)
		return true
	}
	origin := alias.SourceOf(earlier)
	if n, ok := length.Uint64(); ok {
		origin.Size = alias.Exactly(uint64(offset) + n)
	}
	// What the earlier call promises of its source, even its type, need not hold here.
	origin.Tags = alias.Tags{}
	overlapsItself := earlier.Intrinsic() == intrinsic.Memmove && o.aa.MayWrite(earlier.Value, origin)
	if overlapsItself || o.aa.SameAddress(origin.Ptr, earlier.Dest()) || o.isWrittenBetween(origin, earlier.Value, m.Value) {
		return false
	}
	if distance, ok := o.aa.Distance(m.Dest(), origin.Ptr); ok && distance == offset {
		m.Erase()
		o.count("copies removed")
		return true
	}
	id := m.Intrinsic()
	if o.aa.MayWrite(m.Value, origin) {
		if id == intrinsic.MemcpyInline {
			return false
		}
		id = intrinsic.Memmove
	}
	o.replace(m.Value, id, destOf(m), sourceOf(earlier).plus(offset, m.Value), length)
	o.count("copies forwarded")
	return true
}

// partWrittenBy returns where in earlier's destination the source of m is, and how much of it has to be
// copied. The length is nil unless earlier wrote all of it that is defined.
func (o *optimizer) partWrittenBy(m, earlier ir.MemIntrinsic) (offset int64, length *ir.Value) {
	source := alias.SourceOf(m)
	if offset, ok := membytes.Within(o.aa, source, alias.DestOf(earlier)); ok {
		return offset, m.Length()
	}
	offset, ok := o.aa.Distance(m.Source(), earlier.Dest())
	if ok && offset == 0 && m.Length() == earlier.Length() {
		return 0, m.Length()
	}
	written, isConstant := alias.DestOf(earlier).Size.Exact()
	if !ok || offset < 0 || !o.isUndefined(source, o.graph().ClobberBefore(source, earlier.Value)) {
		return 0, nil
	}
	if _, exact := source.Size.Exact(); exact && isConstant && offset < written {
		return offset, ir.ConstInt(m.Length().Type(), written-offset)
	}
	if earlier.IsSet() {
		return offset, m.Length()
	}
	return 0, nil
}

// trimMemsetUnder makes a memset leave out the bytes at its start that the copy m goes on to write.
func (o *optimizer) trimMemsetUnder(m ir.MemIntrinsic) {
	graph := o.graph()
	writer := graph.Instr(graph.ClobberBefore(alias.DestOf(m), m.Value))
	if writer == nil || writer.Intrinsic() != intrinsic.Memset || writer.Block() != m.Block() || writer.IsVolatile() {
		return
	}
	set, _ := writer.AsMemIntrinsic()
	setSize, setKnown := alias.DestOf(set).Size.Exact()
	copySize, copyKnown := alias.DestOf(m).Size.Exact()
	if !(setKnown && copyKnown) && set.Length() != m.Length() || !o.aa.SameAddress(set.Dest(), m.Dest()) ||
		o.aa.MayAlias(alias.SourceOf(m), alias.DestOf(m)) {
		return
	}
	head := alias.Location{Ptr: m.Dest(), Size: alias.DestOf(m).Size}
	if _, ok := o.isQuietBetween(head, writer, m.Value, nil); !ok || o.isSeenOnUnwind(m.Dest(), writer, m.Value) {
		return
	}
	if setSize > copySize {
		o.emit(writer, intrinsic.Memset, destOf(set).plus(copySize, writer), place{ptr: set.Source()}, ir.ConstInt(set.Length().Type(), setSize-copySize))
	}
	writer.Erase()
	o.count("memsets trimmed")
}

// isQuietBetween reports whether nothing accesses loc between two instructions of one block, but for
// one lifetime.start of slot, which it returns.
func (o *optimizer) isQuietBetween(loc alias.Location, first, last, slot *ir.Value) (start *ir.Value, ok bool) {
	budget := maxScan
	for v := first.Next(); v != last; v = v.Next() {
		if budget--; budget < 0 {
			return nil, false
		}
		if start == nil && v.Intrinsic() == intrinsic.LifetimeStart && v.Operand(0) == slot {
			start = v
		} else if o.aa.ModRef(v, loc) != ir.NoModRef {
			return nil, false
		}
	}
	return start, true
}

// isSeenOnUnwind reports whether an exception from first, or from before last, may show ptr's object to a caller.
func (o *optimizer) isSeenOnUnwind(ptr, first, last *ir.Value) bool {
	if first.Function().Has(ir.AttrNoUnwind) || o.aa.IsDeadOnUnwind(alias.Object(ptr)) {
		return false
	}
	for v := first; v != last; v = v.Next() {
		if v.MayThrow() {
			return true
		}
	}
	return false
}

// storeOfLoad treats a store of a value that was loaded only for it as a copy.
func (o *optimizer) storeOfLoad(store ir.Access) bool {
	load, ok := store.Stored().AsLoad()
	if !ok || !load.IsSimple() || !load.HasOneUse() || load.Block() != store.Block() || !load.Type().HasFixedSize() {
		return false
	}
	t := transfer{load.Value, store.Value, place{store.Pointer(), store.Align()}, place{load.Pointer(), load.Align()}, load.Type().StoreSize()}
	if load.Type().IsAggregate() && o.copyAggregate(t) {
		return true
	}
	if t.source.ptr.Op() != ir.OpAlloca {
		return false
	}
	writer := o.graph().Instr(o.graph().Clobber(load.Value))
	return writer != nil && o.writeInPlace(t, writer) || o.mergeSlots(t)
}

// copyAggregate turns the load and store of an aggregate into a memcpy or memmove.
func (o *optimizer) copyAggregate(t transfer) bool {
	f := t.read.Function()
	if !o.mayCall(f, "memcpy") || !o.mayCall(f, "memmove") {
		return false
	}
	// The copy goes before the first thing that changes the source.
	source, at := alias.LocationOf(t.read), t.read.Next()
	for budget := maxScan; at != t.write && !o.aa.MayWrite(at, source); at = at.Next() {
		if budget--; budget < 0 {
			return false
		}
	}
	if at != t.write && !o.canHoistStore(t, at) {
		return false
	}
	id := intrinsic.Memcpy
	if o.aa.MayWrite(t.write, source) {
		id = intrinsic.Memmove
	}
	made := o.emit(at, id, t.dest, t.source, ir.ConstUint(f.Module().Int(64), t.size))
	made.SetLoc(t.write.Loc())
	made.CopyMetadata(t.write, ir.MDAssignID)
	t.erase()
	o.count("aggregate copies turned into memcpy")
	return true
}

// canHoistStore reports whether the write of t can go before an earlier instruction of its block.
func (o *optimizer) canHoistStore(t transfer, to *ir.Value) bool {
	if _, ok := o.isQuietBetween(alias.LocationOf(t.write), to.Prev(), t.write, nil); !ok {
		return false
	}
	for v := to; v != t.write; v = v.Next() {
		if !v.AlwaysContinues() {
			return false
		}
	}
	return makeAvailable(t.dest.ptr, to)
}

// isAvailable reports whether v, which dominates a later instruction of at's block, is defined before at.
func isAvailable(v, at *ir.Value) bool { return v.Block() != at.Block() || v.ComesBefore(at) }

// makeAvailable is isAvailable that may move a getelementptr up.
func makeAvailable(ptr, at *ir.Value) bool {
	if isAvailable(ptr, at) {
		return true
	}
	for _, operand := range ptr.Operands() {
		if !isAvailable(operand, at) {
			return false
		}
	}
	if ptr.Op() == ir.OpGEP {
		ptr.InsertBefore(at)
	}
	return ptr.Op() == ir.OpGEP
}
