package interp

import (
	"encoding/binary"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// Most instructions that a program runs are integer operations, loads and stores
// of defined words. For those, copying Values about is most of the general
// path's cost, so they are done in place here. Whatever is unusual, every stop
// included, is left to the general path.

// isWord reports whether v is a defined integer of up to 64 bits.
func (v *Value) isWord() bool { return v.undef == 0 && !v.poison && isWordType(v.typ) }

func isWordType(t *ir.Type) bool { return t.IsInt() && t.Bits() <= 64 }

// computeInPlace runs the instruction if it is a common case, and reports whether it did.
func (m *Machine) computeInPlace(inst *ir.Value, result *Value) bool {
	var bits apint.Int
	var status eval.Status
	switch op := inst.Op(); op {
	case ir.OpLoad:
		return m.loadInPlace(inst, result)
	case ir.OpStore:
		return m.storeInPlace(inst)
	case ir.OpGEP:
		return m.offsetInPlace(ir.GEP{Value: inst}, result)
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		x := m.operand(inst, 0)
		if !x.isWord() || !isWordType(inst.Type()) {
			return false
		}
		bits, status = eval.Cast(op, inst.Flags(), x.typ, inst.Type(), x.bits)
	default:
		if op != ir.OpICmp && !op.IsBinary() {
			return false
		}
		x, y := m.operand(inst, 0), m.operand(inst, 1)
		switch {
		case !x.isWord() || !y.isWord():
			return false
		case op == ir.OpICmp:
			bits, status = eval.Compare(inst.Predicate(), inst.Flags(), x.typ, x.bits, y.bits)
		default:
			bits, status = eval.IntBinary(op, inst.Flags(), x.bits, y.bits)
		}
	}
	result.set(inst.Type(), bits, nil)
	return status == eval.Defined
}

// set makes a register hold a defined scalar.
func (v *Value) set(t *ir.Type, bits apint.Int, object *Object) {
	v.typ, v.bits, v.undef, v.object, v.elems, v.poison = t, bits, 0, object, nil, false
}

// word returns where an access of type t through p goes, if that is a
// little-endian integer or pointer of whole bytes, and surely allowed.
func (m *Machine) word(p *Value, t *ir.Type, align ir.Align) (o *Object, offset, size uint64) {
	o, size = p.object, t.Bits()/8
	if o == nil || !p.IsDefined() || m.bigEndian || !t.IsInt() && !t.IsPointer() || t.Bits()%8 != 0 || size > 8 {
		return nil, 0, 0
	}
	offset = p.bits.Uint64() - o.address
	if o.state != alive || !o.contains(offset, size) || align > o.align || offset&uint64(align-1) != 0 {
		return nil, 0, 0
	}
	return o, offset, size
}

// wordSlack is the spare capacity after an object's bytes, by which any word can be handled as 8 bytes.
const wordSlack = 7

func wordAt(plane []byte, offset uint64) []byte { return plane[offset : offset+8] }

func (m *Machine) loadInPlace(inst *ir.Value, result *Value) bool {
	t := inst.Type()
	o, offset, size := m.word(m.operand(inst, 0), t, inst.Align())
	if o == nil || binary.LittleEndian.Uint64(wordAt(o.mask, offset))<<(64-8*size) != 0 {
		return false
	}
	var origin *Object
	if o.origin != nil {
		origin = o.provenance(offset, offset+size, t.IsPointer())
	}
	result.set(t, apint.New(int(8*size), binary.LittleEndian.Uint64(wordAt(o.data, offset))), origin)
	m.applyMetadata(result, inst)
	return true
}

func (m *Machine) storeInPlace(inst *ir.Value) bool {
	v := m.operand(inst, 0)
	o, offset, size := m.word(m.operand(inst, 1), v.typ, inst.Align())
	if o == nil || o.readOnly || !v.IsDefined() {
		return false
	}
	data, mask, others := wordAt(o.data, offset), wordAt(o.mask, offset), ^uint64(0)<<(8*size)
	binary.LittleEndian.PutUint64(data, binary.LittleEndian.Uint64(data)&others|v.bits.Uint64())
	binary.LittleEndian.PutUint64(mask, binary.LittleEndian.Uint64(mask)&others)
	o.setOrigin(offset, size, v.object)
	return true
}

// offsetInPlace handles a getelementptr whose indices are small and not
// negative, and that stays in its object. No flag can be broken then.
func (m *Machine) offsetInPlace(gep ir.GEP, result *Value) bool {
	const small = 1 << 31
	p := m.operand(gep.Value, 0)
	if !p.IsDefined() || !p.pointsTo(0) || p.typ != gep.Type() || !m.hasWordIndex(p.typ) {
		return false
	}
	address := p.bits.Uint64()
	for i, step := range gep.Steps() {
		index := m.operand(gep.Value, i)
		if !index.isWord() || uint64(index.bits.Int64())|step.Stride|step.Offset >= small || step.Scalable {
			return false
		}
		if address += step.Offset + index.bits.Uint64()*step.Stride; address > p.object.address+p.object.size {
			return false
		}
	}
	result.set(p.typ, apint.New(64, address), p.object)
	return true
}

func (m *Machine) hasWordIndex(pointer *ir.Type) bool {
	return pointer.Bits() == 64 && m.module.Layout().IndexWidth(pointer.AddrSpace()) == 64
}
