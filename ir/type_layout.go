package ir

import (
	"math/bits"
	"sort"
	"strings"
)

// An Align is an alignment in bytes: a power of two, or 0 where none is given.
type Align uint64

// MaxAlign is the largest alignment that the IR can hold.
const MaxAlign Align = 1 << 32

// AtOffset returns the alignment of an address offset bytes from one aligned to a.
func (a Align) AtOffset(offset int64) Align {
	both := uint64(a) | uint64(offset)
	return Align(both & -both)
}

// RoundUp returns the first multiple of a that is at least n.
func (a Align) RoundUp(n uint64) uint64 { return (n + uint64(a) - 1) &^ (uint64(a) - 1) }

// typeLayout is what the data layout says of a type. It is computed when the type is made.
type typeLayout struct {
	sized, scalable  bool
	align, prefAlign Align
	bits, size       uint64
	offsets          []uint64
}

// IsSized reports whether values of t can be in memory. The sizes of other types are 0.
func (t *Type) IsSized() bool { return t.sized }

// IsScalable reports whether t is or contains a scalable vector. Its sizes and offsets are then
// to be multiplied by vscale.
func (t *Type) IsScalable() bool { return t.scalable }

// HasFixedSize reports whether t is sized and not scalable.
func (t *Type) HasFixedSize() bool { return t.sized && !t.scalable }

// Bits returns the size of t in bits: 1 for i1, 80 for x86_fp80.
func (t *Type) Bits() uint64 { return t.bits }

// StoreSize returns the number of bytes that a store of t may overwrite.
func (t *Type) StoreSize() uint64 { return (t.bits + 7) / 8 }

// Size returns the distance in bytes between consecutive ts in an array.
func (t *Type) Size() uint64 { return t.size }

// Align returns the alignment that the ABI demands of t.
func (t *Type) Align() Align { return t.align }

// PrefAlign returns the alignment that the target prefers for t.
func (t *Type) PrefAlign() Align { return t.prefAlign }

// Offset returns the offset in bytes of element i of a struct or array.
func (t *Type) Offset(i uint64) uint64 {
	if t.kind == StructType {
		return t.offsets[i]
	}
	return i * t.elem.size
}

// FieldAt returns the last field of a struct that starts at or before offset.
func (t *Type) FieldAt(offset uint64) int {
	return sort.Search(len(t.offsets), func(i int) bool { return t.offsets[i] > offset }) - 1
}

// IndexType returns the integer type, or vector of them, in which offsets from pointers of type t
// are computed.
func (t *Type) IndexType() *Type {
	return t.WithScalar(t.module.Int(t.module.layout.IndexWidth(t.AddrSpace())))
}

// IntPtrType returns the integer type, or vector of them, that is as wide as the pointer type t.
func (t *Type) IntPtrType() *Type { return t.WithScalar(t.module.Int(t.Width())) }

// IsNonIntegral reports whether t is a pointer type, or vector of them, whose values cannot
// be turned into integers and back.
func (t *Type) IsNonIntegral() bool {
	return t.Scalar().kind == PointerType && t.module.layout.pointer(t.AddrSpace()).nonIntegral
}

// measure computes t's depth and layout from those of its parts.
func (t *Type) measure() {
	t.depth = 0
	for part := range t.parts {
		t.depth = max(t.depth, part.depth+1)
		if part.opaque {
			t.module.mu.Lock()
			part.awaited = true
			t.module.mu.Unlock()
		}
	}
	d := t.module.layout
	scalar := func(bits uint64, spec alignSpec) typeLayout {
		return typeLayout{sized: true, bits: bits, align: spec.abi, prefAlign: spec.pref}
	}
	l := typeLayout{align: 1, prefAlign: 1}
	switch t.kind {
	case IntType:
		l = scalar(t.count, d.intAlign(t.count))
	case FloatType:
		bits := uint64(t.Format().Bits())
		l = scalar(bits, exactOrNaturalAlign(d.floats, bits))
	case PointerType:
		spec := d.pointer(uint32(t.count)).alignSpec
		l = scalar(spec.bits, spec)
	case AMXType:
		l = scalar(8192, alignSpec{abi: 64, pref: 64})
	case VectorType:
		bits := t.count * t.elem.bits
		l = scalar(bits, exactOrNaturalAlign(d.vectors, bits))
		l.scalable = t.flag
	case ArrayType:
		l = t.elem.typeLayout
		l.bits, l.offsets = t.count*t.elem.size*8, nil
	case StructType:
		if !t.opaque {
			l = t.structLayout()
		}
	case TargetType:
		if stored := t.TargetProperties().Layout; stored != nil {
			l = stored.typeLayout
		}
	}
	l.size = l.align.RoundUp((l.bits + 7) / 8)
	if t.kind == ArrayType {
		l.size = t.count * t.elem.size // the size in bits may have wrapped
	}
	t.typeLayout = l
}

// parts yields the types that t directly contains.
func (t *Type) parts(yield func(*Type) bool) {
	if t.elem != nil && !yield(t.elem) {
		return
	}
	for _, field := range t.fields {
		if !yield(field) {
			return
		}
	}
}

func (t *Type) structLayout() typeLayout {
	l := typeLayout{sized: true, align: 1, offsets: make([]uint64, len(t.fields))}
	var size uint64
	uniform := true
	for i, field := range t.fields {
		l.sized = l.sized && field.sized
		l.scalable = l.scalable || field.scalable
		uniform = uniform && field == t.fields[0] && field.kind == VectorType
		if !t.flag {
			size = field.align.RoundUp(size)
			l.align = max(l.align, field.align)
		}
		l.offsets[i] = size
		size += field.size
	}
	l.sized = l.sized && (!l.scalable || uniform)
	l.bits = l.align.RoundUp(size) * 8
	aggregate := t.module.layout.aggregate
	l.prefAlign = max(l.align, aggregate.pref)
	if !t.flag {
		l.align = max(l.align, aggregate.abi)
	}
	return l
}

func exactOrNaturalAlign(specs []alignSpec, size uint64) alignSpec {
	for _, spec := range specs {
		if spec.bits == size {
			return spec
		}
	}
	natural := Align(1) << bits.Len64(max((size+7)/8, 1)-1)
	return alignSpec{abi: natural, pref: natural}
}

// remeasureTypes brings every type up to date, parts first.
func (m *Module) remeasureTypes() {
	done := map[*Type]bool{}
	var visit func(*Type)
	visit = func(t *Type) {
		if done[t] {
			return
		}
		done[t] = true
		for part := range t.parts {
			visit(part)
		}
		if t.kind == TargetType {
			if stored := t.TargetProperties().Layout; stored != nil {
				visit(stored)
			}
		}
		t.measure()
	}
	for t := range m.types.All() {
		visit(t)
	}
	for _, t := range m.structs {
		visit(t)
	}
}

// TargetProperties says what may be done with the values of a target extension type.
type TargetProperties struct {
	Layout             *Type // the type that it is stored as, or nil
	HasZero            bool
	CanBeGlobal        bool
	CanBeLocal         bool
	CanBeVectorElement bool
	IsTokenLike        bool
}

// TargetProperties returns the properties of a target extension type, which follow from its name.
func (t *Type) TargetProperties() TargetProperties {
	m := t.module
	inMemory := func(layout *Type, hasZero bool) TargetProperties {
		return TargetProperties{Layout: layout, HasZero: hasZero, CanBeGlobal: true, CanBeLocal: true}
	}
	switch name := t.name; {
	case name == "spirv.Image" || name == "spirv.SignedImage":
		return inMemory(m.Ptr(), false)
	case name == "spirv.Type" && len(t.ints) == 3:
		if size, align := t.ints[1], t.ints[2]; size > 0 && align > 0 && align <= MaxIntWidth/8 {
			return inMemory(ArrayOf(m.Int(int(align)*8), uint64(size/align)), false)
		}
		return inMemory(m.Int(32), false)
	case name == "spirv.IntegralConstant" || name == "spirv.Literal":
		return TargetProperties{}
	case (name == "spirv.Padding" || name == "dx.Padding") && len(t.ints) == 1:
		return TargetProperties{Layout: ArrayOf(m.Int(8), uint64(t.ints[0])), CanBeGlobal: true}
	case strings.HasPrefix(name, "spirv."):
		return inMemory(m.Ptr(), true)
	case name == "aarch64.svcount":
		return TargetProperties{Layout: ScalableVectorOf(m.Int(1), 16), HasZero: true, CanBeLocal: true}
	case name == "riscv.vector.tuple" && len(t.fields) == 1 && len(t.ints) == 1:
		bytes := max(int(t.fields[0].Len()), 8) * int(t.ints[0])
		return TargetProperties{Layout: ScalableVectorOf(m.Int(8), bytes), HasZero: true, CanBeLocal: true}
	case strings.HasPrefix(name, "dx."):
		p := inMemory(m.Ptr(), false)
		p.IsTokenLike = true
		return p
	case name == "amdgcn.named.barrier":
		return TargetProperties{Layout: VectorOf(m.Int(32), 4), CanBeGlobal: true}
	case name == "llvm.test.vectorelement":
		return TargetProperties{Layout: m.Int(32), CanBeLocal: true, CanBeVectorElement: true}
	}
	return TargetProperties{}
}
