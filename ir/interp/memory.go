package interp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// An intent is what an access does.
type intent uint8

const (
	reading intent = iota
	writing
	probing // only requires the bytes to be there
)

func (i intent) String() string { return [...]string{"read", "write", "dereferenceable range"}[i] }

// bytesPerStep is how many bytes of a bulk operation count as one step.
const bytesPerStep = 64

// target returns the object that a pointer may access, or nil.
func (m *Machine) target(p Value) *Object {
	if p.object != nil || p.bits.IsZero() {
		return p.object
	}
	o := m.objectAt(p.bits.Uint64())
	if o == nil || !o.pinned {
		m.choices |= AddressChoice
	}
	return o
}

// access checks that n bytes may be used through p, and returns where they are.
func (m *Machine) access(p Value, n uint64, align ir.Align, why intent) (o *Object, offset uint64) {
	if !p.IsDefined() {
		m.stop(Undefined, "%v through a pointer that is %v", why, p)
	}
	address := p.bits.Uint64()
	if o = p.object; o == nil {
		if o = m.target(p); o == nil {
			m.stop(m.unlessNullIsValid(p), "%v through %v, which points to no object", why, p)
		}
	}
	offset = address - o.address
	if o.state != alive || !o.contains(offset, n) || why == writing && o.readOnly {
		m.checkObject(o, offset, n, why)
	}
	if m.options.IgnoreAlignment {
		return o, offset
	}
	if align > o.align {
		m.observe(o)
	}
	if address&uint64(max(align, 1)-1) != 0 {
		m.stop(Undefined, "%v through %v, which is not aligned to %d bytes", why, p, align)
	}
	return o, offset
}

// unlessNullIsValid says what an access outside all objects is: where null is an
// address like any other, there may be memory that the machine does not know.
func (m *Machine) unlessNullIsValid(p Value) Outcome {
	if m.nullIsValid(p.typ) {
		return Unsupported
	}
	return Undefined
}

func (m *Machine) nullIsValid(t *ir.Type) bool {
	return t.AddrSpace() != 0 || m.frame.fn != nil && m.frame.fn.Has(ir.AttrNullPointerIsValid)
}

func (m *Machine) checkObject(o *Object, offset, n uint64, why intent) {
	switch {
	case o.state == freed && o.kind == HeapObject:
		m.stop(Undefined, "%v of %v after it was freed", why, o)
	case o.state == freed, o.state == dormant && why == writing:
		m.stop(Undefined, "%v of %v outside its lifetime", why, o)
	case !o.contains(offset, n) && o.unbounded:
		m.stop(Unsupported, "%v beyond the declared size of %v", why, o)
	case !o.contains(offset, n):
		m.stop(Undefined, "%v of %d bytes at offset %d of %v, which has %d", why, n, int64(offset), o, o.size)
	case why == writing && o.readOnly:
		m.stop(Undefined, "write to %v, which is constant", o)
	case o.state == pending:
		m.initialize(o)
	}
}

// sizeOf returns the bytes that an access of type t uses.
func (m *Machine) sizeOf(t *ir.Type) uint64 {
	if t.IsScalable() || t.Kind() == ir.TargetType || t.Kind() == ir.AMXType {
		m.stop(Unsupported, "%v in memory", t)
	}
	return t.StoreSize()
}

func (m *Machine) load(p Value, t *ir.Type, align ir.Align) Value {
	o, offset := m.access(p, m.sizeOf(t), align, reading)
	return o.read(offset, t)
}

func (m *Machine) store(p, v Value, align ir.Align) {
	o, offset := m.access(p, m.sizeOf(v.typ), align, writing)
	o.write(offset, v)
}

func (o *Object) read(offset uint64, t *ir.Type) Value {
	m := o.machine
	if eval.HasParts(t) {
		return m.build(t, func(i int) Value { return o.read(offset+eval.PartOffset(t, uint64(i)), t.ElemAt(uint64(i))) })
	}
	end, width := offset+m.sizeOf(t), int(t.Bits())
	v := Scalar(t, apint.FromBytes(width, o.data[offset:end], m.bigEndian))
	if mask := apint.FromBytes(width, o.mask[offset:end], m.bigEndian); !mask.IsZero() || t.IsVector() {
		v = m.unpack(t, rawBits{v.bits, mask})
	}
	if o.origin != nil {
		v.object = o.provenance(offset, end, t.IsPointer())
	}
	return v
}

// provenance returns the object that the bytes point into, if they are loaded
// as a pointer and agree. Otherwise the addresses in them have been seen.
func (o *Object) provenance(offset, end uint64, asPointer bool) *Object {
	origins := o.origin[offset:end]
	for _, origin := range origins {
		asPointer = asPointer && origin == origins[0]
	}
	if asPointer {
		return origins[0]
	}
	for _, origin := range origins {
		o.machine.observe(origin)
	}
	return nil
}

func (o *Object) write(offset uint64, v Value) {
	m, t := o.machine, v.typ
	size := m.sizeOf(t)
	switch {
	case eval.HasParts(t):
		o.fill(offset, size, 0, 0xff) // padding is undef
		m.charge(t.Len())
		for i := range v.Len() {
			o.write(offset+eval.PartOffset(t, uint64(i)), v.Elem(i))
		}
		return
	case v.IsDefined() && !t.IsVector() && t.Bits() == 8*size:
		v.bits.AppendBytes(o.data[offset:offset], m.bigEndian)
		clear(o.mask[offset : offset+size])
	default:
		raw := m.pack(v)
		raw.data.AppendBytes(o.data[offset:offset], m.bigEndian)
		raw.mask.Not().ZExt(int(8*size)).Not().AppendBytes(o.mask[offset:offset], m.bigEndian)
	}
	o.setOrigin(offset, size, v.object)
}

func (o *Object) setOrigin(offset, n uint64, origin *Object) {
	if origin == nil && o.origin == nil {
		return
	}
	origins := o.origins()[offset : offset+n]
	for i := range origins {
		origins[i] = origin
	}
}

func (o *Object) origins() []*Object {
	if o.origin == nil {
		o.machine.reserve(o.size, bytesPerOrigin)
		o.origin = make([]*Object, o.size)
	}
	return o.origin
}

func (o *Object) fill(offset, n uint64, data, mask byte) {
	o.machine.charge(n / bytesPerStep)
	for i := offset; i < offset+n; i++ {
		o.data[i], o.mask[i] = data, mask
	}
	o.setOrigin(offset, n, nil)
}

// setMemory is llvm.memset.
func (m *Machine) setMemory(p, value Value, n uint64) {
	if n > 0 {
		o, offset := m.access(p, n, 1, writing)
		raw := m.pack(value)
		o.fill(offset, n, byte(raw.data.Uint64()), byte(raw.mask.Uint64()))
	}
}

// copyMemory is llvm.memmove, or llvm.memcpy if the ranges may not partly overlap.
func (m *Machine) copyMemory(dst, src Value, n uint64, mayOverlap bool) {
	if n == 0 {
		return
	}
	from, start := m.access(src, n, 1, reading)
	to, offset := m.access(dst, n, 1, writing)
	if !mayOverlap && from == to && start != offset && max(start, offset)-min(start, offset) < n {
		m.stop(Undefined, "memcpy of %d bytes from %v overlaps %v", n, src, dst)
	}
	m.charge(n / bytesPerStep)
	copy(to.data[offset:], from.data[start:start+n])
	copy(to.mask[offset:], from.mask[start:start+n])
	if from.origin == nil {
		to.setOrigin(offset, n, nil)
	} else {
		copy(to.origins()[offset:], from.origin[start:start+n])
	}
}
