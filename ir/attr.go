package ir

import (
	"cmp"
	"math"
	"slices"

	"github.com/ir-opt/iropt/internal/intern"
)

// An Attr is one attribute of a function, call, parameter or result.
type Attr struct {
	kind   AttrKind
	number uint64
	typ    *Type
	extra  *attrExtra
}

type attrExtra struct {
	key, text string
	intervals []Interval
}

// Attr returns the attribute of a kind that carries nothing.
func (k AttrKind) Attr() Attr { return Attr{kind: k} }

// Of returns the attribute of a kind that carries a number: bytes for the alignments and for
// dereferenceable, a [MemoryEffects], [CaptureInfo], [FPClass] or [AllocKind], 1 for a synchronous
// and 2 for an asynchronous uwtable.
func (k AttrKind) Of(number uint64) Attr { return Attr{kind: k, number: number} }

// OfType returns the attribute of a kind that carries a type.
func (k AttrKind) OfType(t *Type) Attr { return Attr{kind: k, typ: t} }

// OfIntervals returns range, which has one interval that may wrap, or initializes.
func (k AttrKind) OfIntervals(intervals ...Interval) Attr {
	return Attr{kind: k, extra: &attrExtra{intervals: slices.Clone(intervals)}}
}

// StringAttr returns the attribute "key"="text".
func StringAttr(key, text string) Attr {
	return Attr{kind: AttrString, extra: &attrExtra{key: key, text: text}}
}

// AllocSizeAttr returns allocsize with the indices of the size and count parameters; count may be -1.
func AllocSizeAttr(size, count int) Attr {
	return AttrAllocSize.Of(uint64(size)<<32 | uint64(uint32(count)))
}

// VScaleRangeAttr returns vscale_range; a largest of 0 means no bound.
func VScaleRangeAttr(least, largest uint32) Attr {
	return AttrVScaleRange.Of(uint64(least)<<32 | uint64(largest))
}

// Kind returns which attribute a is.
func (a Attr) Kind() AttrKind { return a.kind }

// Number returns the number that a carries, or 0.
func (a Attr) Number() uint64 { return a.number }

// Type returns the type that a carries, or nil.
func (a Attr) Type() *Type { return a.typ }

// Intervals returns the intervals that a carries. The caller must not change them.
func (a Attr) Intervals() []Interval { return a.extraOrEmpty().intervals }

// Key returns the key of a string attribute.
func (a Attr) Key() string { return a.extraOrEmpty().key }

// Text returns the value of a string attribute.
func (a Attr) Text() string { return a.extraOrEmpty().text }

// AllocSize returns what [AllocSizeAttr] took.
func (a Attr) AllocSize() (size, count int) {
	if uint32(a.number) == math.MaxUint32 {
		return int(a.number >> 32), -1
	}
	return int(a.number >> 32), int(uint32(a.number))
}

// VScaleRange returns what [VScaleRangeAttr] took.
func (a Attr) VScaleRange() (least, largest uint32) { return uint32(a.number >> 32), uint32(a.number) }

func (a Attr) extraOrEmpty() attrExtra {
	if a.extra == nil {
		return attrExtra{}
	}
	return *a.extra
}

// Equal reports whether a and b are the same attribute with the same contents.
func (a Attr) Equal(b Attr) bool {
	if a.extra == nil || b.extra == nil {
		return a == b
	}
	return a.kind == b.kind && a.extra.key == b.extra.key && a.extra.text == b.extra.text &&
		slices.EqualFunc(a.extra.intervals, b.extra.intervals, Interval.equal)
}

// compareAttrs orders attributes as they are printed; those that replace each other are equal.
func compareAttrs(a, b Attr) int {
	if a.kind != AttrString || b.kind != AttrString {
		return cmp.Compare(a.kind, b.kind)
	}
	return cmp.Compare(a.extra.key, b.extra.key)
}

func (a Attr) hash(h uint64) uint64 {
	h = intern.Mix(h+uint64(a.kind), a.number<<8^a.number>>56)
	if a.typ != nil {
		h = intern.MixPointer(h, a.typ)
	}
	if a.extra != nil {
		h = intern.MixString(intern.MixString(h, a.extra.key), a.extra.text)
		for _, r := range a.extra.intervals {
			h = intern.Mix(intern.Mix(h, r.Lo.Hash()), r.Hi.Hash())
		}
	}
	return h
}

// An FPClass is a set of classes of floating-point values, as in nofpclass and llvm.is.fpclass.
type FPClass uint16

// The classes.
const (
	FPSignalingNaN FPClass = 1 << iota
	FPQuietNaN
	FPNegInf
	FPNegNormal
	FPNegSubnormal
	FPNegZero
	FPPosZero
	FPPosSubnormal
	FPPosNormal
	FPPosInf

	FPNaN       = FPSignalingNaN | FPQuietNaN
	FPInf       = FPNegInf | FPPosInf
	FPZero      = FPNegZero | FPPosZero
	FPSubnormal = FPNegSubnormal | FPPosSubnormal
	FPNormal    = FPNegNormal | FPPosNormal
	FPAll       = FPNaN | FPInf | FPZero | FPSubnormal | FPNormal
)

// An AllocKind says what an allocation function does.
type AllocKind uint8

// The parts of an allockind attribute.
const (
	Allocates AllocKind = 1 << iota
	Reallocates
	Frees
	AllocUninitialized
	AllocZeroed
	AllocAligned
)
