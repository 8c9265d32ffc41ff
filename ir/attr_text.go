package ir

import "strconv"

// String returns a as it is written on a parameter.
func (a Attr) String() string { return string(a.append(nil, nil)) }

// String returns the attributes, separated by spaces.
func (s *AttrSet) String() string { return string(s.append(nil, nil)) }

// append appends the attributes, separated by spaces. numbers may be nil.
func (s *AttrSet) append(dst []byte, numbers typeNumbers) []byte {
	if s != nil && s.text != "" {
		return append(dst, s.text...)
	}
	return s.appendEach(dst, numbers, Attr.append)
}

// AppendGroup is append for the inside of an attribute group, where alignments are spelt differently.
func (internals) AppendGroup(dst []byte, s *AttrSet, numbers typeNumbers) []byte {
	return s.appendEach(dst, numbers, func(a Attr, dst []byte, numbers typeNumbers) []byte {
		if a.kind == AttrAlign || a.kind == AttrAlignStack {
			return strconv.AppendUint(append(append(dst, a.kind.String()...), '='), a.number, 10)
		}
		return a.append(dst, numbers)
	})
}

func (s *AttrSet) appendEach(dst []byte, numbers typeNumbers, one func(Attr, []byte, typeNumbers) []byte) []byte {
	for i, a := range s.All() {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = one(a, dst, numbers)
	}
	return dst
}

// append appends a as it is written on a parameter. numbers may be nil.
func (a Attr) append(dst []byte, numbers typeNumbers) []byte {
	dst = append(dst, a.kind.String()...)
	switch {
	case a.kind == AttrString:
		if dst = AppendQuoted(dst, a.Key()); a.Text() != "" {
			dst = AppendQuoted(append(dst, '='), a.Text())
		}
		return dst
	case a.kind.Form() == AttrIsFlag, a.kind == AttrUWTable && a.number != 1:
		return dst
	case a.kind == AttrAlign:
		return strconv.AppendUint(append(dst, ' '), a.number, 10)
	}
	return append(a.appendArguments(append(dst, '('), numbers), ')')
}

func (a Attr) appendArguments(dst []byte, numbers typeNumbers) []byte {
	switch a.kind {
	case AttrUWTable:
		return append(dst, "sync"...)
	case AttrMemory:
		return MemoryEffects(a.number).append(dst)
	case AttrCaptures:
		return CaptureInfo(a.number).append(dst)
	case AttrNoFPClass:
		return appendSet(dst, fpClassNames, FPClass(a.number), " ")
	case AttrAllocKind:
		return append(appendSet(append(dst, '"'), allocKindNames, AllocKind(a.number), ","), '"')
	case AttrAllocSize, AttrVScaleRange:
		dst = strconv.AppendUint(dst, a.number>>32, 10)
		if _, count := a.AllocSize(); count >= 0 || a.kind == AttrVScaleRange {
			dst = strconv.AppendUint(append(dst, ','), uint64(uint32(a.number)), 10)
		}
		return dst
	case AttrRange:
		r := a.Intervals()[0]
		return r.append(append(strconv.AppendInt(append(dst, 'i'), int64(r.Lo.Width()), 10), ' '))
	case AttrInitializes:
		for i, r := range a.Intervals() {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			dst = append(r.append(append(dst, '(')), ')')
		}
		return dst
	}
	if a.typ != nil {
		return a.typ.append(dst, numbers)
	}
	return strconv.AppendUint(dst, a.number, 10)
}

func (r Interval) append(dst []byte) []byte {
	return r.Hi.AppendSigned(append(r.Lo.AppendSigned(dst), ", "...))
}

// String returns e as it is written inside memory(…).
func (e MemoryEffects) String() string { return string(e.append(nil)) }

func (e MemoryEffects) append(dst []byte) []byte {
	start, usual := len(dst), e.At(OtherMem)
	if usual != NoModRef || e == NoMemory {
		dst = append(dst, usual.String()...)
	}
	for loc := range numMemoryLocations {
		if e.At(loc) == usual {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ", "...)
		}
		dst = append(append(append(dst, memoryLocationNames[loc]...), ": "...), e.At(loc).String()...)
	}
	return dst
}

func (c CaptureInfo) append(dst []byte) []byte {
	other, result := c.Otherwise(), c.ThroughResult()
	if other == result {
		return other.append(dst)
	}
	if other != CapturesNone {
		dst = append(other.append(dst), ", "...)
	}
	return result.append(append(dst, "ret: "...))
}

func (c Captures) append(dst []byte) []byte {
	if c == CapturesNone {
		return append(dst, "none"...)
	}
	return appendSet(dst, capturesNames, c, ", ")
}

// A setName is the keyword of some members of a bit set. In a table, larger groups come first.
type setName[S ~uint8 | ~uint16] struct {
	members S
	keyword string
}

var (
	fpClassNames = []setName[FPClass]{
		{FPAll, "all"}, {FPNaN, "nan"}, {FPSignalingNaN, "snan"}, {FPQuietNaN, "qnan"},
		{FPInf, "inf"}, {FPNegInf, "ninf"}, {FPPosInf, "pinf"},
		{FPZero, "zero"}, {FPNegZero, "nzero"}, {FPPosZero, "pzero"},
		{FPSubnormal, "sub"}, {FPNegSubnormal, "nsub"}, {FPPosSubnormal, "psub"},
		{FPNormal, "norm"}, {FPNegNormal, "nnorm"}, {FPPosNormal, "pnorm"},
	}
	allocKindNames = []setName[AllocKind]{
		{Allocates, "alloc"}, {Reallocates, "realloc"}, {Frees, "free"},
		{AllocUninitialized, "uninitialized"}, {AllocZeroed, "zeroed"}, {AllocAligned, "aligned"},
	}
	capturesNames = []setName[Captures]{
		{CapturesAddress, "address"}, {CapturesAddressIsNull, "address_is_null"},
		{CapturesProvenance, "provenance"}, {CapturesReadProvenance, "read_provenance"},
	}
)

func appendSet[S ~uint8 | ~uint16](dst []byte, names []setName[S], set S, separator string) []byte {
	start := len(dst)
	for _, name := range names {
		if set&name.members != name.members {
			continue
		}
		if len(dst) > start {
			dst = append(dst, separator...)
		}
		dst, set = append(dst, name.keyword...), set&^name.members
	}
	return dst
}

func parseSetName[S ~uint8 | ~uint16](names []setName[S], keyword string) (S, bool) {
	for _, name := range names {
		if name.keyword == keyword {
			return name.members, true
		}
	}
	return 0, false
}

// ParseFPClass returns the classes that one keyword of nofpclass stands for.
func ParseFPClass(keyword string) (FPClass, bool) { return parseSetName(fpClassNames, keyword) }

// ParseAllocKind returns the part of allockind that has this keyword.
func ParseAllocKind(keyword string) (AllocKind, bool) { return parseSetName(allocKindNames, keyword) }

// ParseCaptures returns the components that one keyword of captures stands for.
func ParseCaptures(keyword string) (Captures, bool) {
	if keyword == "none" {
		return CapturesNone, true
	}
	return parseSetName(capturesNames, keyword)
}
