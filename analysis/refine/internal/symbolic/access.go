package symbolic

import (
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/analysis/refine/internal/promise"
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// maxAccess is the most bytes that one instruction may read or write.
const maxAccess = promise.MaxPlainLength

func (e *execution) alloca(v *ir.Value) lane {
	alloca, _ := v.AsAlloca()
	size, ok := alloca.Size()
	if !ok || v.HasMark(ir.MarkInAlloca) {
		unsupported("an alloca of variable size")
	}
	laneTypes(v.Type())
	o := e.local("a local variable", size, v.Align(), promise.Escapes(v))
	marked := slices.ContainsFunc(slices.Collect(v.Users()), (*ir.Value).IsLifetimeMarker)
	started := slices.ContainsFunc(slices.Collect(v.Users()), func(user *ir.Value) bool { return user.Intrinsic() == intrinsic.LifetimeStart })
	o.mayShareSpace = o.mayShareSpace || marked
	p := o.pointer(e.world)
	e.setLifetime(p, !started)
	return p
}

func (e *execution) setLifetime(p lane, alive bool) {
	e.memory = &memory{step: deathStep, before: e.memory, at: location{p.object, p.bits}}
	if alive {
		e.memory.step = birthStep
	}
}

// access encodes an instruction that touches memory. Volatile and atomic ones are events.
func (e *execution) access(v *ir.Value) value {
	access, ok := v.AsAccess()
	if !ok || !access.IsSimple() {
		return e.orderedAccess(v)
	}
	t := access.AccessedType()
	if laneTypes(t); t.StoreSize() > maxAccess {
		unsupported("an access of %d bytes", t.StoreSize())
	}
	size := int(t.StoreSize())
	if v.Op() == ir.OpStore {
		cells := e.toCells(e.use(access.Stored()), t)
		e.write(e.dereference(access.Pointer(), e.use(access.Pointer())[0], size, v.Align(), ir.Mod), cells)
		return nil
	}
	at := e.dereference(access.Pointer(), e.use(access.Pointer())[0], size, v.Align(), ir.Ref)
	return e.fromCells(e.readCells(at, size), t)
}

func (e *execution) orderedAccess(v *ir.Value) value {
	e.inexact("volatile and atomic accesses")
	kind := fmt.Sprint(v.Op(), " ", v.Type(), " ", v.Ordering(), " ", v.SyncScope(), " ", v.IsVolatile())
	switch v.Op() {
	case ir.OpCmpXchg:
		kind += fmt.Sprint(v.FailureOrdering(), v.HasMark(ir.MarkWeak))
	case ir.OpAtomicRMW:
		kind += v.RMWOp().String()
	}
	var args value
	for _, operand := range v.Operands() {
		kind += " " + operand.Type().String()
		args = append(args, e.use(operand)...)
	}
	if access, ok := v.AsAccess(); ok {
		e.undefinedIf(e.isAligned(e.definite(e.use(access.Pointer())[0]).bits, v.Align()).Not())
	}
	return e.event(event{kind: kind, name: v.Op().String(), args: args}, v.Type(), effects{writes: true, frees: v.IsAtomic(), mayHang: v.IsVolatile()})
}

// dereference checks an access through p, which is the value of pointer, and returns its place.
func (e *execution) dereference(pointer *ir.Value, p lane, size int, align ir.Align, how ir.ModRef) location {
	p = e.definite(p)
	e.giveUpIf(p.object.Is(wildObject), "a pointer made from an integer")
	// The address of a private object is made up, so it must not decide this.
	aligned := e.perObject(p.object,
		func(o *object) *smt.Term { return e.Bool(isIn(o.id, visibleBits).IsOnes() || o.align >= align) },
		func(*smt.Term) *smt.Term { return e.yes })
	valid := aligned.And(e.isAligned(p.bits, align))
	if size > 0 {
		live := e.isLive(e.memory, p.object)
		if how.Writes() {
			live = live.And(e.isWritable(p.object))
		} else { // a dead stack object reads as poison
			live = live.Or(isIn(p.object, foreignBits).Not())
		}
		valid = valid.And(e.holds(p, e.address(uint64(size)))).And(live)
		e.checkPromises(pointer, p, how)
	}
	e.undefinedIf(valid.Not())
	return location{p.object, p.bits}
}

func (e *execution) readCells(at location, size int) []cell {
	cells := make(value, size)
	for i := range cells {
		cells[i] = e.read(e.memory, at.plus(i))
	}
	return cells.mapTerms(e.rechoose(roleUndef))
}

func (e *execution) write(at location, cells []cell) {
	if len(cells) > 0 {
		e.memory = &memory{step: writeStep, before: e.memory, at: at, cells: cells}
	}
}

// toCells returns the bytes that a store of x writes.
func (e *execution) toCells(x value, t *ir.Type) []cell {
	if t.IsAggregate() {
		var cells []cell
		origin := smt.Concat(append(x.terms(), e.no)...)
		padTo := func(size uint64) {
			for uint64(len(cells)) < size {
				cells = append(cells, e.undefCell(smt.Concat(origin, e.Uint(16, uint64(len(cells))))))
			}
		}
		for i := range t.Len() {
			n := len(laneTypes(t.ElemAt(i)))
			padTo(t.Offset(i))
			cells, x = append(cells, e.toCells(x[:n], t.ElemAt(i))...), x[n:]
		}
		padTo(t.StoreSize())
		return cells
	}
	if t.Width()%8 != 0 {
		x = value{e.padded(x, t)}
	}
	cells := e.regroup(x, 8)
	for i := range cells {
		if cells[i].object = x[i*len(x)/len(cells)].object; cells[i].object == nil {
			cells[i].object = e.objectID(wildObject)
		} else if e.objects.byID[cells[i].object] != nil {
			e.objects.addressesMatter = true // it may be read back as an integer
		}
	}
	return cells
}

// padded joins lanes that are not whole bytes, and fills the last byte with any bits.
func (e *execution) padded(x value, t *ir.Type) lane {
	whole := e.regroup(x, int(t.Bits()))[0]
	for _, l := range x {
		e.giveUpIf(l.poison.Ne(whole.poison), "a byte that is partly poison")
	}
	if extra := int(8*t.StoreSize() - t.Bits()); extra > 0 {
		e.doubtIf(e.Bool(e.layout.BigEndian()), "where the bits of part of a byte go")
		whole.bits = smt.Concat(e.choose(roleOther, whole.bits, e.Uint(extra, 0)), whole.bits)
	}
	return whole
}

// fromCells returns what a load of type t makes of the bytes.
func (e *execution) fromCells(cells value, t *ir.Type) value {
	if t.IsAggregate() {
		var x value
		for i := range t.Len() {
			x = append(x, e.fromCells(cells[t.Offset(i):][:t.ElemAt(i).StoreSize()], t.ElemAt(i))...)
		}
		return x
	}
	if t.Width()%8 != 0 {
		whole := e.regroup(cells, 8*len(cells))[0]
		if t.Bits()%8 != 0 {
			e.inexact("a load of part of a byte")
		}
		e.giveUpIf(whole.poison.And(e.Bool(t.IsVector())), "a byte that is partly poison")
		return e.regroup(value{{bits: whole.bits.Extract(0, int(t.Bits())), poison: whole.poison}}, t.Width())
	}
	x := e.regroup(cells, t.Width())
	if t.Scalar().IsPointer() {
		for i, l := range x {
			x[i] = e.loadedPointer(l.bits, cells[i*t.Width()/8:][:t.Width()/8]).poisonIf(l.poison)
		}
	}
	return x
}

// loadedPointer gives an address the provenance of its first byte, unless one is an integer's.
func (e *execution) loadedPointer(address *smt.Term, cells []cell) lane {
	id := cells[0].object
	for _, c := range cells[1:] {
		e.doubtIf(c.object.Ne(cells[0].object).And(e.reached), "a pointer put together from several")
		if c.object != cells[0].object {
			id = c.object.Is(wildObject).Ite(c.object, id)
		}
	}
	e.perObject(id, func(o *object) *smt.Term { return o.id }, func(id *smt.Term) *smt.Term {
		if _, known := id.Value(); !known {
			e.foreignObject(id, address)
		}
		return id
	})
	return e.pointerFrom(address, id)
}

// memoryIntrinsic encodes a memcpy, memmove or memset, if it has a small constant length.
func (e *execution) memoryIntrinsic(call ir.Call, args []value) bool {
	m, _ := call.AsMemIntrinsic()
	length, ok := m.Length().Uint64()
	if !ok || length > maxAccess || m.IsVolatile() {
		return false
	}
	if length == 0 {
		return true
	}
	size, from := int(length), args[1][0]
	to := e.dereference(m.Dest(), args[0][0], size, m.DestAlign(), ir.Mod)
	if m.IsSet() {
		cells := make(value, size)
		for i := range cells {
			cells[i] = e.plainCell(from.bits, from.poison).mapTerms(e.rechoose(roleUndef))
		}
		e.write(to, cells)
		return true
	}
	source := e.dereference(m.Source(), from, size, m.SourceAlign(), ir.Ref)
	if call.Intrinsic() != intrinsic.Memmove {
		n, gap := e.address(length), to.address.Sub(source.address)
		near := gap.Ult(n).Or(gap.Like(0).Sub(gap).Ult(n))
		e.undefinedIf(to.object.Eq(source.object).And(near).And(gap.Is(0).Not()))
	}
	cells := e.readCells(source, size)
	for _, c := range cells {
		// Compilers copy short runs as integers, and accept that this spreads poison.
		e.doubtIf(c.poison.And(e.reached), "poison in copied memory")
	}
	e.write(to, cells)
	return true
}
