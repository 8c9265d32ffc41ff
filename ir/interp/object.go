package interp

import (
	"fmt"
	"slices"
	"sort"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// An Object is one allocation: a global, an alloca, a block of the heap, or one
// made with [Machine.NewObject].
type Object struct {
	machine *Machine
	name    string
	site    *ir.Value // the global, or the instruction that allocated it
	label   *ir.Block // the block whose address it is

	address, size uint64
	align         ir.Align
	kind          ObjectKind
	state         lifeState
	readOnly      bool
	pinned        bool // the address was fixed outside a run, so it is an input and no choice
	unbounded     bool // defined elsewhere, and perhaps larger than its type

	data, mask []byte    // as in rawBits
	origin     []*Object // for each byte of a pointer, its provenance; nil until one is stored
}

// An ObjectKind says where an object came from.
type ObjectKind uint8

// The kinds of object.
const (
	InputObject  ObjectKind = iota // made by [Machine.NewObject]
	GlobalObject                   // a variable, or the stand-in for the code at a function or block address
	StackObject
	HeapObject
)

type lifeState uint8

const (
	alive   lifeState = iota
	pending           // a global whose contents nobody has needed yet
	dormant           // an alloca outside its lifetime markers
	freed
)

// What an object costs against the memory budget.
const (
	objectOverhead = 192
	bytesPerByte   = 2 // data and mask
	bytesPerOrigin = 8
)

// NewObject makes an object of undef bytes. Machines that make the same objects
// in the same order, with the same chooser, give them the same addresses.
func (m *Machine) NewObject(name string, size uint64, align ir.Align) (o *Object, err error) {
	err = m.try(func() {
		o = m.allocate(InputObject, size, align)
		o.name, o.pinned = name, true
	})
	return o, err
}

// Objects returns the objects that are not freed, by address. Of the globals,
// those are missing whose contents nobody has needed.
func (m *Machine) Objects() []*Object {
	return slices.DeleteFunc(slices.Clone(m.objects), func(o *Object) bool { return o.state == freed || o.state == pending })
}

// place makes an object that has an address but no contents yet. The address
// is never used again, and is no better aligned than it must be, so that code
// which assumes more goes wrong.
func (m *Machine) place(kind ObjectKind, size uint64, align ir.Align) *Object {
	const gapBits, addressLimit = 4, 1 << 62
	m.reserve(1, objectOverhead)
	align = max(align, 1)
	gap := 1 + 2*m.ask(AddressChoice, gapBits).Uint64()
	address := (2 * align).RoundUp(m.nextAddress) + gap*uint64(align)
	if size > addressLimit || address+size > addressLimit {
		m.stop(OutOfBudget, "no room for an object of %d bytes", size)
	}
	m.nextAddress = address + size + 1
	o := &Object{machine: m, site: m.at, address: address, size: size, align: align, kind: kind, state: pending}
	m.objects = append(m.objects, o)
	return o
}

// allocate makes an object of undef bytes.
func (m *Machine) allocate(kind ObjectKind, size uint64, align ir.Align) *Object {
	o := m.place(kind, size, align)
	o.makeZeroed()
	o.fill(0, size, 0, 0xff)
	return o
}

func (o *Object) makeZeroed() {
	o.machine.reserve(o.size, bytesPerByte)
	both := make([]byte, 2*o.size, 2*o.size+wordSlack)
	o.data, o.mask, o.state = both[:o.size], both[o.size:], alive
}

func (m *Machine) release(o *Object) {
	m.memory -= objectOverhead + bytesPerByte*int64(len(o.data)) + bytesPerOrigin*int64(len(o.origin))
	o.data, o.mask, o.origin, o.state = nil, nil, nil, freed
	if last := len(m.objects) - 1; m.objects[last] == o {
		m.objects = m.objects[:last]
	} else if m.freed++; 2*m.freed > len(m.objects) {
		m.objects, m.freed = slices.DeleteFunc(m.objects, func(o *Object) bool { return o.state == freed }), 0
	}
}

// objectAt returns the object that contains the address or ends at it, or nil.
func (m *Machine) objectAt(address uint64) *Object {
	i := sort.Search(len(m.objects), func(i int) bool { return m.objects[i].address+m.objects[i].size >= address })
	if i == len(m.objects) || m.objects[i].address > address {
		return nil
	}
	return m.objects[i]
}

// pointerTo returns the address of the object, which must fit the pointer type.
func (m *Machine) pointerTo(t *ir.Type, o *Object) Value {
	if (o.address+o.size)>>t.Width() != 0 {
		m.stop(OutOfBudget, "no room for %v among %d-bit addresses", o, t.Width())
	}
	return Value{typ: t, bits: apint.New(t.Width(), o.address), object: o}
}

// Pointer returns the object's address as a value of the pointer type. It is
// an error if the addresses have outgrown the type.
func (o *Object) Pointer(t *ir.Type) (p Value, err error) {
	err = o.machine.try(func() { p = o.machine.pointerTo(t, o) })
	return p, err
}

// Kind says where the object came from.
func (o *Object) Kind() ObjectKind { return o.kind }

// Site returns the global that the object is, the instruction that allocated it, or nil.
func (o *Object) Site() *ir.Value { return o.site }

// Size returns the number of bytes.
func (o *Object) Size() uint64 { return o.size }

// IsFreed reports whether the object was freed, or its function has returned.
func (o *Object) IsFreed() bool { return o.state == freed }

// IsReadOnly reports whether a store to the object is undefined behavior.
func (o *Object) IsReadOnly() bool { return o.readOnly }

// String names the object.
func (o *Object) String() string {
	switch {
	case o.name != "":
		return o.name
	case o.kind == HeapObject || o.site == nil || o.site.Name() == "":
		return fmt.Sprintf("%s object at %#x", [...]string{"input", "global", "stack", "heap"}[o.kind], o.address)
	case o.kind == GlobalObject:
		return "@" + o.site.Name()
	}
	return "%" + o.site.Name()
}

// A Byte is eight bits of memory. Value is zero where a bit is undef or poison.
type Byte struct {
	Value, Undef, Poison uint8
	Origin               *Object // the provenance, if the byte is part of a pointer
}

// Bytes returns a copy of the contents.
func (o *Object) Bytes() (contents []Byte, err error) {
	err = o.inspect(0, o.size, func() {
		contents = make([]Byte, o.size)
		for i := range contents {
			data, mask := o.data[i], o.mask[i]
			contents[i] = Byte{Value: data &^ mask, Undef: mask &^ data, Poison: mask & data}
			if o.origin != nil {
				contents[i].Origin = o.origin[i]
			}
		}
	})
	return contents, err
}

// SetBytes overwrites part of the contents, even of a read-only object.
func (o *Object) SetBytes(offset uint64, contents []Byte) error {
	return o.inspect(offset, uint64(len(contents)), func() {
		for i, b := range contents {
			at := offset + uint64(i)
			o.data[at], o.mask[at] = b.Value&^b.Undef|b.Poison, b.Undef|b.Poison
			o.setOrigin(at, 1, b.Origin)
		}
	})
}

// Load returns the value of type t at the offset, whatever its alignment.
func (o *Object) Load(offset uint64, t *ir.Type) (v Value, err error) {
	err = o.inspect(offset, t.StoreSize(), func() { v = o.read(offset, t) })
	return v, err
}

// Store writes v at the offset, whatever its alignment, and even to a read-only object.
func (o *Object) Store(offset uint64, v Value) error {
	return o.inspect(offset, v.typ.StoreSize(), func() { o.write(offset, v) })
}

// inspect lets the embedder use n bytes. That is not the program's doing, so it takes no step.
func (o *Object) inspect(offset, n uint64, use func()) error {
	if o.state == freed || !o.contains(offset, n) {
		return fmt.Errorf("%v has no %d bytes at offset %d", o, n, offset)
	}
	m := o.machine
	defer func(steps int64) { m.steps, m.checkAt = steps, 0 }(m.steps)
	m.steps, m.checkAt = 0, DefaultMaxSteps
	return m.try(func() {
		if o.state == pending {
			m.initialize(o)
		}
		use()
	})
}

func (o *Object) contains(offset, n uint64) bool { return offset <= o.size && n <= o.size-offset }
