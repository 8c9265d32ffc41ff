package alias

import (
	"math"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A Size says which bytes around a pointer are meant. The zero Size is exactly none.
type Size uint64

// The sizes that have no bound.
const (
	Onward   Size = math.MaxUint64 - 1 // any bytes from the pointer on
	Anywhere Size = math.MaxUint64     // any bytes of the object, before the pointer too

	inexact Size = 1 << 63
	// maxBytes keeps sums of sizes and offsets from overflowing.
	maxBytes = 1 << 60
)

// Exactly returns the size of an access to all of n bytes.
func Exactly(n uint64) Size {
	if n > maxBytes {
		return Onward
	}
	return Size(n)
}

// AtMost returns the size of an access to some of n bytes.
func AtMost(n uint64) Size {
	if n == 0 {
		return 0
	}
	return Exactly(n) | inexact
}

// SizeOf returns the size of a load or store of type t.
func SizeOf(t *ir.Type) Size {
	if !t.HasFixedSize() {
		return Onward
	}
	return Exactly(t.StoreSize())
}

// Exact returns the number of bytes, if all of them are accessed.
func (s Size) Exact() (bytes int64, ok bool) { return int64(s), s < inexact }

// Bound returns a number of bytes that the access does not exceed.
func (s Size) Bound() (bytes int64, ok bool) { return int64(s &^ inexact), s < Onward }

func (s Size) isZero() bool { return s == 0 }

// Tags are the metadata by which accesses promise not to overlap.
type Tags struct {
	TBAA, Scope, NoAlias *ir.Metadata
}

// TagsOf returns the tags of an instruction.
func TagsOf(v *ir.Value) (tags Tags) {
	for kind, node := range v.Attachments() {
		switch kind {
		case ir.MDTBAA:
			tags.TBAA = node
		case ir.MDAliasScope:
			tags.Scope = node
		case ir.MDNoAlias:
			tags.NoAlias = node
		}
	}
	return tags
}

// A Location is a piece of memory. Its Ptr is nil if there is none.
type Location struct {
	Ptr  *ir.Value
	Size Size
	Tags Tags
}

// Around returns the location that is all of the object that a pointer points into.
func Around(ptr *ir.Value) Location { return Location{Ptr: ptr, Size: Anywhere} }

// LocationOf returns what a load, store, cmpxchg, atomicrmw or va_arg accesses, and for any other
// value no location.
func LocationOf(v *ir.Value) Location {
	if access, ok := v.AsAccess(); ok {
		return Location{access.Pointer(), SizeOf(access.AccessedType()), TagsOf(v)}
	}
	if v.Op() == ir.OpVAArg {
		return Location{v.Operand(0), Onward, TagsOf(v)}
	}
	return Location{}
}

// DestOf returns what a memcpy, memmove or memset writes.
func DestOf(m ir.MemIntrinsic) Location {
	return Location{m.Dest(), sizeFrom(m.Length(), Exactly), TagsOf(m.Value)}
}

// SourceOf returns what a memcpy or memmove reads.
func SourceOf(m ir.MemIntrinsic) Location {
	return Location{m.Source(), sizeFrom(m.Length(), Exactly), TagsOf(m.Value)}
}

func sizeFrom(length *ir.Value, size func(uint64) Size) Size {
	if n, ok := length.Uint64(); ok {
		return size(n)
	}
	return Onward
}

// ArgLocation returns what a call may access through its pointer argument i.
func (o Oracle) ArgLocation(call ir.Call, i int) Location {
	return Location{call.Arg(i), o.argSize(call, i), TagsOf(call.Value)}
}

func (o Oracle) argSize(call ir.Call, i int) Size {
	switch call.Intrinsic() {
	case intrinsic.None:
		if byVal, ok := call.AttrAt(ir.OnParam(i), ir.AttrByVal); ok && byVal.Type().HasFixedSize() {
			return Exactly(byVal.Type().Size())
		}
		return o.libraryArgSize(call, i)
	case intrinsic.Memcpy, intrinsic.MemcpyInline, intrinsic.Memmove, intrinsic.Memset, intrinsic.MemsetInline,
		intrinsic.MemcpyElementUnorderedAtomic, intrinsic.MemmoveElementUnorderedAtomic, intrinsic.MemsetElementUnorderedAtomic:
		return sizeFrom(call.Arg(2), Exactly)
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		if slot, ok := call.Arg(0).AsAlloca(); ok {
			if size, ok := slot.Size(); ok {
				return Exactly(size)
			}
		}
		return Onward
	case intrinsic.InvariantStart:
		return sizeFrom(call.Arg(0), Exactly)
	case intrinsic.MaskedLoad:
		return SizeOf(call.Type()) | inexact
	case intrinsic.MaskedStore:
		return SizeOf(call.Arg(0).Type()) | inexact
	}
	return Anywhere
}

func (o Oracle) libraryArgSize(call ir.Call, i int) Size {
	known := o.libraryCall(call)
	if known == nil {
		return Anywhere
	}
	switch known.fn.ID {
	case "memcpy", "memmove", "memset", "mempcpy":
		return sizeFrom(call.Arg(2), Exactly)
	case "memcmp", "bcmp", "memchr", "strncmp", "__memset_chk", "__memcpy_chk":
		return sizeFrom(call.Arg(2), AtMost)
	case "memccpy":
		return sizeFrom(call.Arg(3), AtMost)
	case "strncpy":
		if i == 0 {
			return sizeFrom(call.Arg(2), Exactly)
		}
		return sizeFrom(call.Arg(2), AtMost)
	case "strcpy", "strcat", "strncat", "strlen", "strcmp":
		return Onward
	}
	return Anywhere
}
