package ir

import (
	"math/bits"
	"slices"
)

// An AttrSet is the interned, immutable attributes of one place. nil is the empty set.
type AttrSet struct {
	kinds [2]uint64
	attrs []Attr // in print order
	text  string // the printed form, unless it has a numbered struct in it
}

// AttrSet returns the set of these attributes. Of two of one kind or key, the later stays.
func (m *Module) AttrSet(attrs ...Attr) *AttrSet {
	if len(attrs) == 0 {
		return nil
	}
	sorted := make([]Attr, 0, 16)
	for _, a := range attrs {
		if n := len(sorted); n == 0 || sorted[n-1].kind < a.kind {
			sorted = append(sorted, a)
		} else if i, found := slices.BinarySearchFunc(sorted, a, compareAttrs); found {
			sorted[i] = a
		} else {
			sorted = slices.Insert(sorted, i, a)
		}
	}
	var hash uint64
	for _, a := range sorted {
		hash = a.hash(hash)
	}
	return m.attrSets.Intern(hash,
		func(s *AttrSet) bool { return slices.EqualFunc(s.attrs, sorted, Attr.Equal) },
		func() *AttrSet { return newAttrSet(sorted) })
}

func newAttrSet(sorted []Attr) *AttrSet {
	s := &AttrSet{attrs: make([]Attr, len(sorted))}
	copy(s.attrs, sorted)
	printable := true
	for _, a := range sorted {
		s.kinds[a.kind>>6] |= 1 << (a.kind & 63)
		printable = printable && (a.typ == nil || a.typ.text != "")
	}
	if printable {
		s.text = string(s.append(nil, nil))
	}
	return s
}

// All returns the attributes in the order in which they are printed. The caller must not change them.
func (s *AttrSet) All() []Attr {
	if s == nil {
		return nil
	}
	return s.attrs
}

// Has reports whether s has an attribute of that kind.
func (s *AttrSet) Has(kind AttrKind) bool { return s != nil && s.kinds[kind>>6&1]&(1<<(kind&63)) != 0 }

// Get returns the attribute of that kind.
func (s *AttrSet) Get(kind AttrKind) (Attr, bool) {
	if !s.Has(kind) {
		return Attr{}, false
	}
	i := bits.OnesCount64(s.kinds[kind>>6] & (1<<(kind&63) - 1))
	if kind >= 64 {
		i += bits.OnesCount64(s.kinds[0])
	}
	return s.attrs[i], true
}

// Number returns the number that the attribute of that kind carries, or 0.
func (s *AttrSet) Number(kind AttrKind) uint64 {
	a, _ := s.Get(kind)
	return a.number
}

// Type returns the type that the attribute of that kind carries, or nil.
func (s *AttrSet) Type(kind AttrKind) *Type {
	a, _ := s.Get(kind)
	return a.typ
}

// Text returns the value of the string attribute with that key.
func (s *AttrSet) Text(key string) (text string, ok bool) {
	if !s.Has(AttrString) {
		return "", false
	}
	for i := len(s.attrs) - 1; i >= 0 && s.attrs[i].kind == AttrString; i-- {
		if s.attrs[i].extra.key == key {
			return s.attrs[i].extra.text, true
		}
	}
	return "", false
}

// With returns s with attrs added, in place of those of the same kind or key.
func (s *AttrSet) With(m *Module, attrs ...Attr) *AttrSet {
	if len(attrs) == 0 {
		return s
	}
	return m.AttrSet(append(append(make([]Attr, 0, 16), s.All()...), attrs...)...)
}

// Without returns s without the attributes of those kinds.
func (s *AttrSet) Without(m *Module, kinds ...AttrKind) *AttrSet {
	if !slices.ContainsFunc(kinds, s.Has) {
		return s
	}
	return s.Filter(m, func(a Attr) bool { return !slices.Contains(kinds, a.kind) })
}

// Filter returns the attributes of s that keep accepts.
func (s *AttrSet) Filter(m *Module, keep func(Attr) bool) *AttrSet {
	kept := make([]Attr, 0, 16)
	for _, a := range s.All() {
		if keep(a) {
			kept = append(kept, a)
		}
	}
	if len(kept) == len(s.All()) {
		return s
	}
	return m.AttrSet(kept...)
}

// Memory returns what the attributes of a function or call allow it to do to memory.
func (s *AttrSet) Memory() MemoryEffects {
	if a, ok := s.Get(AttrMemory); ok {
		return MemoryEffects(a.number)
	}
	return AnyMemory
}

// Captures returns what the attributes of a parameter allow to be captured of it.
func (s *AttrSet) Captures() CaptureInfo {
	if a, ok := s.Get(AttrCaptures); ok {
		return CaptureInfo(a.number)
	}
	return Capturing(CapturesAll, CapturesAll)
}

// Access returns what the attributes of a pointer parameter allow to be done through it.
func (s *AttrSet) Access() ModRef {
	switch {
	case s.Has(AttrReadNone):
		return NoModRef
	case s.Has(AttrReadOnly):
		return Ref
	case s.Has(AttrWriteOnly):
		return Mod
	}
	return Mod | Ref
}

// PointeeType returns the type of the memory that a byval, sret, byref, inalloca or preallocated
// parameter points to, or nil.
func (s *AttrSet) PointeeType() *Type {
	for _, a := range s.All() {
		if a.typ != nil && a.kind != AttrElementType {
			return a.typ
		}
	}
	return nil
}

// PassesCopy reports whether a parameter points to a copy that belongs to the callee.
func (s *AttrSet) PassesCopy() bool {
	return s.Has(AttrByVal) || s.Has(AttrInAlloca) || s.Has(AttrPreallocated)
}

// FitsType reports whether a parameter or result of type t may have the attribute.
func (a Attr) FitsType(t *Type) bool {
	switch a.kind {
	case AttrSignExt, AttrZeroExt, AttrAllocAlign:
		return t.IsInt()
	case AttrRange:
		return t.Scalar().IsInt() && t.Width() == a.extra.intervals[0].Lo.Width()
	case AttrNoFPClass:
		return t.TakesFastMath()
	case AttrAlign:
		return t.Scalar().IsPointer()
	case AttrNoUndef:
		return !t.IsVoid()
	case AttrNoAlias, AttrNonNull, AttrReadNone, AttrReadOnly, AttrDereferenceable, AttrDereferenceableOrNull,
		AttrWritable, AttrDeadOnUnwind, AttrDeadOnReturn, AttrInitializes, AttrCaptures, AttrNest, AttrSwiftError,
		AttrPreallocated, AttrInAlloca, AttrByVal, AttrSRet, AttrByRef, AttrElementType, AttrAllocPtr:
		return t.IsPointer()
	}
	return true
}

// Intersect returns the attributes that hold of two calls at once. It fails if they differ in one
// that cannot be dropped.
func (s *AttrSet) Intersect(m *Module, t *AttrSet) (both *AttrSet, ok bool) {
	if s == t {
		return s, true
	}
	if s.Has(AttrByVal) && s.Number(AttrAlign) != t.Number(AttrAlign) {
		return nil, false
	}
	for _, b := range t.All() {
		if _, shared := slices.BinarySearchFunc(s.All(), b, compareAttrs); !shared && attrTable[b.kind].merge == mustAgree {
			return nil, false
		}
	}
	var kept []Attr
	for _, a := range s.All() {
		i, shared := slices.BinarySearchFunc(t.All(), a, compareAttrs)
		switch {
		case shared && a.Equal(t.attrs[i]):
			kept = append(kept, a)
		case attrTable[a.kind].merge == mustAgree:
			return nil, false
		case shared:
			if weaker, ok := weakerAttr(a, t.attrs[i]); ok {
				kept = append(kept, weaker)
			}
		}
	}
	return m.AttrSet(kept...), true
}

// weakerAttr returns an attribute that both a and b, of one kind, imply.
func weakerAttr(a, b Attr) (Attr, bool) {
	switch a.kind {
	case AttrAlign, AttrDereferenceable, AttrDereferenceableOrNull:
		return a.kind.Of(min(a.number, b.number)), true
	case AttrMemory, AttrCaptures:
		return a.kind.Of(a.number | b.number), true
	case AttrNoFPClass:
		return a.kind.Of(a.number & b.number), a.number&b.number != 0
	}
	return Attr{}, false
}
