package wasmir

import (
	"math"
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/wasm"
	"github.com/ir-opt/iropt/wasm/internal/codegen"
)

// A probe is a load of the last byte that a check names. Nearly always the access that the check was
// made for takes its place. It stays if that access has been optimized away, since it must still trap.
type probe struct {
	region
	block  *ir.Block
	load   *node  // nil once it is not needed
	offset uint64 // of the region from the load's operand
}

func (p *probe) drop() { p.load.Effects, p.load = 0, nil }

func (s *selector) addProbe(check *ir.Value) {
	r := regionOf(check)
	if check.Operand(1).Op() != ir.OpConstInt || r.length == 0 {
		s.refuse()
		return
	}
	if s.bounds.covers(check.Block(), r) {
		return
	}
	operand, offset := s.locate(check.Operand(0), r.address)
	s.bounds.learn(check)
	s.pending = slices.DeleteFunc(s.pending, func(p *probe) bool {
		if p.load != nil && p.block == check.Block() && r.contains(p.region) {
			p.drop()
		}
		return p.load == nil
	})
	in := wasm.MemoryInstr(wasm.OpI32Load8U, uint32(offset+r.length-1))
	if offset+r.length-1 > math.MaxUint32 {
		in = wasm.MemoryInstr(wasm.OpI32Load, math.MaxUint32) // never in bounds either
	}
	const maxPending = 8
	p := s.probeRoom.New()
	*p = probe{r, check.Block(), s.emit(in, wasm.I32, codegen.ReadsMemory|codegen.OutOfBounds, operand), offset}
	s.probes, s.pending = append(s.probes, p), append(s.pending[max(0, len(s.pending)-maxPending):], p)
}

// dropCoveredProbes removes the probes that follow other checks on every path. Those are left behind by
// a load that was replaced by a phi.
func (s *selector) dropCoveredProbes() {
	for _, p := range s.probes {
		if budget := 32; p.load != nil && s.bounds.coversEntry(p.block, p.region, &budget) {
			p.drop()
		}
	}
}

// locate returns an operand and an offset whose sum, without wrapping, is the address a. That is also
// the value of v, if v is not nil.
func (s *selector) locate(v *ir.Value, a address) (operand *node, offset uint64) {
	switch {
	case a.base == nil:
		return s.integer(wasm.I32, 0), uint64(a.offset)
	case a.offset == 0:
		return s.value(a.base), 0
	}
	if f := s.bounds.find(s.current.Block(), region{a, 1}); f != nil {
		if f.offset == 0 {
			return s.value(a.base), uint64(a.offset)
		}
		return s.value(f.check.Operand(0)), uint64(a.offset - f.offset)
	}
	if v == nil {
		return s.op(wasm.OpI32Add, s.value(a.base), s.integer(wasm.I32, int64(a.offset))), 0
	}
	for range maxPeeled {
		inner, more, exact, ok := peel(v)
		if !ok || !exact || offset+uint64(more) > math.MaxUint32 {
			break
		}
		v, offset = inner, offset+uint64(more)
	}
	return s.value(v), offset
}

// takeProbe returns the pending probe whose last byte is that of an access, and the access's offset.
func (s *selector) takeProbe(accessed region, isStore bool) (*probe, uint32) {
	for _, p := range slices.Backward(s.pending) {
		distance := uint64(accessed.offset - p.region.offset)
		if p.load != nil && p.base == accessed.base && distance+accessed.length == p.length && p.offset+distance <= math.MaxUint32 &&
			(!isStore || p.block == s.current.Block()) {
			return p, uint32(p.offset + distance)
		}
	}
	return nil, 0
}

// load returns the value at a, which is also the value of pointer, if that is not nil.
func (s *selector) load(op wasm.Op, pointer *ir.Value, a address) (n *node) {
	_, t, _ := op.Signature()
	if p, offset := s.takeProbe(region{a, uint64(op.Width())}, false); p != nil {
		n, p.load = p.load, nil
		n.Instr, n.Type = wasm.MemoryInstr(op, offset), t
	} else {
		operand, offset := s.locate(pointer, a)
		n = s.emit(wasm.MemoryInstr(op, uint32(offset)), t, codegen.ReadsMemory, operand)
	}
	if op.Width() < 4 {
		n.Unsigned = uint8(8 * op.Width())
	}
	return n
}

// store writes the low bytes of a number.
func (s *selector) store(value *node, size int, pointer *ir.Value, a address) {
	if value.Instr.Op == wasm.OpI32WrapI64 {
		value = value.Args[0]
	}
	op := storeOps[value.Type][bits.Len(uint(size))-1]
	if p, offset := s.takeProbe(region{a, uint64(size)}, true); p != nil {
		operand := p.load.Args[0]
		p.drop()
		s.emit(wasm.MemoryInstr(op, offset), wasm.NoType, codegen.WritesMemory|codegen.OutOfBounds, operand, value)
		return
	}
	operand, offset := s.locate(pointer, a)
	s.emit(wasm.MemoryInstr(op, uint32(offset)), wasm.NoType, codegen.WritesMemory, operand, value)
}

// These are indexed by the logarithm of the size.
var (
	loadOps = map[wasm.ValType][4]wasm.Op{
		wasm.I32: {wasm.OpI32Load8U, wasm.OpI32Load16U, wasm.OpI32Load}, wasm.I64: {3: wasm.OpI64Load},
		wasm.F32: {2: wasm.OpF32Load}, wasm.F64: {3: wasm.OpF64Load},
	}
	storeOps = map[wasm.ValType][4]wasm.Op{
		wasm.I32: {wasm.OpI32Store8, wasm.OpI32Store16, wasm.OpI32Store},
		wasm.I64: {wasm.OpI64Store8, wasm.OpI64Store16, wasm.OpI64Store32, wasm.OpI64Store},
		wasm.F32: {2: wasm.OpF32Store}, wasm.F64: {3: wasm.OpF64Store},
	}
)

func (s *selector) access(access ir.Access) {
	pointer, t := access.Pointer(), access.AccessedType()
	valType, size := valTypeOf(t), int(t.StoreSize())
	switch space := pointer.Type().AddrSpace(); {
	case space >= firstGlobalSpace:
		s.accessGlobal(access, wasm.GlobalID(space-firstGlobalSpace))
	case access.IsAtomic() || space != 0 || storeOps[valType] == [4]wasm.Op{} || size&(size-1) != 0:
		s.refuse()
	case access.Op() == ir.OpLoad:
		s.define(s.load(loadOps[valType][bits.Len(uint(size))-1], pointer, addressOf(pointer)))
	default:
		s.store(s.operand(0), size, pointer, addressOf(pointer))
	}
}

func (s *selector) accessGlobal(access ir.Access, id wasm.GlobalID) {
	own, accessed := s.source.Globals.At(id).Type, valTypeOf(access.AccessedType())
	if access.AccessedType().Bits() != s.typeOf(own).Bits() || access.Pointer().Op() == ir.OpConstExpr {
		s.refuse()
	} else if access.Op() == ir.OpLoad {
		s.define(s.reinterpret(s.emit(wasm.GlobalInstr(wasm.OpGlobalGet, id), own, codegen.ReadsGlobal), accessed))
	} else {
		s.emit(wasm.GlobalInstr(wasm.OpGlobalSet, id), wasm.NoType, codegen.WritesGlobal, s.reinterpret(s.operand(0), own))
	}
}

func (s *selector) gep(gep ir.GEP) {
	sum, offset := s.operand(0), int64(0)
	for i, step := range gep.Steps() {
		if c, known := step.Index.Int64(); known {
			offset += int64(step.Offset) + c*int64(step.Stride)
			continue
		}
		index := s.resize(s.operand(i), step.Index.Type().Width(), 32, true)
		if step.Stride != 1 {
			index = s.op(wasm.OpI32Mul, index, s.integer(wasm.I32, int64(step.Stride)))
		}
		sum = s.add(sum, index)
	}
	s.define(s.add(sum, s.integer(wasm.I32, offset)))
}

// bulk lowers a memset, memcpy or memmove, which a pass has made of accesses that were in bounds.
func (s *selector) bulk(call ir.MemIntrinsic) {
	limit := uint64(64) // engines make a call for the instruction
	if !s.bulkMemory {
		limit = 1024
	}
	length, known := call.Length().Uint64()
	if !known || length > limit {
		op := wasm.OpMemoryCopy
		if call.IsSet() {
			op = wasm.OpMemoryFill
		}
		n := s.resize(s.operand(2), call.Length().Type().Width(), 32, false)
		s.emit(wasm.Plain(op), wasm.NoType, effectsOf(op.Effects()), s.operand(0), s.operand(1), n)
		return
	}
	type piece struct {
		offset uint32
		size   int
		value  *node
	}
	var pieces []piece
	for offset := uint64(0); offset < length; {
		log := min(bits.Len64(length-offset)-1, 3)
		p := piece{offset: uint32(offset), size: 1 << log}
		if t := intType(8 * p.size); call.IsSet() {
			p.value = s.repeatByte(s.operand(1), t)
		} else {
			from := addressOf(call.Source())
			p.value = s.load(loadOps[t][log], nil, address{from.base, from.offset + p.offset})
		}
		pieces, offset = append(pieces, p), offset+uint64(p.size)
	}
	to := addressOf(call.Dest())
	for _, p := range slices.Backward(pieces) { // the last may take the place of a probe
		s.store(p.value, p.size, nil, address{to.base, to.offset + p.offset})
	}
}

func (s *selector) repeatByte(b *node, t wasm.ValType) *node {
	const ones = 0x0101010101010101
	if c, known := constantOf(b); known {
		return s.integer(t, int64(uint64(uint8(c))*ones))
	}
	return s.op(wasm.OpI32Mul, s.resize(b, 8, bitsOf(t), false), s.integer(t, ones))
}
