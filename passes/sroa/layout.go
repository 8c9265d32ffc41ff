package sroa

import "github.com/ir-opt/iropt/ir"

// A layout is how a partition is held.
type layout struct {
	typ        *ir.Type
	form       form
	promotable bool // every access can be done on the whole value
}

// A form says how an access to a part of a partition is done.
type form uint8

const (
	inMemory  form = iota // through a pointer to that part
	asInteger             // by shifting and masking
	asVector              // by lanes
)

// maxRegisterBytes bounds the partitions that are held as one integer or vector.
const maxRegisterBytes = 4096

func intOfBytes(m *ir.Module, n int64) *ir.Type { return m.Int(int(8 * n)) }

// accessType returns the type that the part of a load or store in p has, and nil for other slices.
func (p *partition) accessType(sl *slice) *ir.Type {
	access, ok := sl.user.AsAccess()
	if !ok {
		return nil
	}
	t := access.AccessedType()
	if _, size := p.clip(sl); uint64(size) != t.StoreSize() {
		return intOfBytes(t.Module(), size)
	}
	return t
}

// chooseLayout tries the likely types, best first, until one lets the partition be promoted.
func (s *splitter) chooseLayout(p *partition) {
	m := s.alloca.Module()
	common, integer := p.wholeAccessTypes()
	declared := typeAt(s.alloca.AllocatedType(), uint64(p.begin), uint64(p.size()))
	var legal *ir.Type
	if p.size() <= maxRegisterBytes && m.Layout().IsLegalWidth(int(8*p.size())) {
		legal = intOfBytes(m, p.size())
	}
	if declared != nil && declared.IsAggregate() && legal != nil {
		declared = legal
	}
	if p.size() <= maxRegisterBytes {
		for _, sl := range p.slices {
			if t := p.accessType(sl); t != nil && t.IsVector() && p.try(t, asVector) {
				return
			}
			if len(p.slices) > 64 {
				break // each try looks at all slices
			}
		}
		for _, t := range [...]*ir.Type{common, declared, integer, legal} {
			if t != nil && (p.try(t, inMemory) || t.IsVector() && p.try(t, asVector) || p.try(t, asInteger)) {
				return
			}
		}
	}
	p.layout = layout{typ: ir.ArrayOf(m.Int(8), uint64(p.size()))}
	for _, t := range [...]*ir.Type{legal, declared, common} {
		if t != nil && t.Size() == uint64(p.size()) {
			p.typ = t
		}
	}
}

// wholeAccessTypes returns the type of the first unsplit access to all of p, preferring a pointer so
// that it need not pass through an integer, and the integer type of such an access.
func (p *partition) wholeAccessTypes() (common, integer *ir.Type) {
	for _, sl := range p.slices {
		t := p.accessType(sl)
		if t == nil || sl.begin != p.begin || sl.end != p.end {
			continue
		}
		if t.IsInt() {
			integer = t
		}
		if common == nil || t.IsPointer() && !common.IsPointer() {
			common = t
		}
	}
	return common, integer
}

// try gives p a layout if that makes it promotable.
func (p *partition) try(t *ir.Type, f form) bool {
	if t.IsAggregate() || t.StoreSize() != uint64(p.size()) {
		return false
	}
	switch f {
	case asInteger:
		if !canConvert(t, intOfBytes(t.Module(), p.size())) || !p.isWorthWidening() {
			return false
		}
	case asVector:
		if !fillsItsBytes(t.Elem()) {
			return false
		}
	}
	p.layout = layout{t, f, true}
	for _, sl := range p.slices {
		if !p.holdsInRegister(sl) {
			p.layout = layout{}
			return false
		}
	}
	return true
}

// isWorthWidening reports whether p is used whole as a scalar, or else is only copied and set and fits
// a register. Otherwise shifting and masking would cost more than the memory does.
func (p *partition) isWorthWidening() bool {
	onlyCopied := true
	for _, sl := range p.slices {
		t := p.accessType(sl)
		if _, size := p.clip(sl); t != nil && size == p.size() && !t.IsVector() {
			return true
		}
		onlyCopied = onlyCopied && t == nil
	}
	return onlyCopied && p.slices[0].user.Module().Layout().IsLegalWidth(int(8*p.size()))
}

// partType returns the type in which p's layout gives some of its bytes, or nil if it cannot.
func (p *partition) partType(offset, size int64) *ir.Type {
	switch {
	case p.typ.IsAggregate() || p.typ.StoreSize() != uint64(p.size()):
	case size == p.size():
		return p.typ
	case p.form == asInteger:
		return intOfBytes(p.typ.Module(), size)
	case p.form == asVector:
		if lane := int64(p.typ.Elem().StoreSize()); offset%lane == 0 && size == lane {
			return p.typ.Elem()
		} else if offset%lane == 0 && size%lane == 0 {
			return ir.VectorOf(p.typ.Elem(), int(size/lane))
		}
	}
	return nil
}

// holdsInRegister reports whether the part of sl in p can be done on the whole value of p.
func (p *partition) holdsInRegister(sl *slice) bool {
	part := p.partType(p.clip(sl))
	if part == nil || sl.user.IsVolatile() {
		return false
	}
	if t := p.accessType(sl); t != nil {
		return canConvert(part, t)
	}
	// A copy or a memset treats the bytes as plain bits.
	return sl.splittable && canConvert(part, intOfBytes(part.Module(), int64(part.StoreSize())))
}

// canConvert reports whether a value stored as one type and loaded as another can be had by casts.
func canConvert(a, b *ir.Type) bool {
	isBits := func(t *ir.Type) bool {
		scalar := t.Scalar()
		return fillsItsBytes(t) && (scalar.IsInt() || scalar.IsFloat() || scalar.IsPointer() && !scalar.IsNonIntegral())
	}
	return a == b || isBits(a) && isBits(b) && a.Bits() == b.Bits()
}

// typeAt returns the innermost type that is at exactly these bytes of t, or nil.
func typeAt(t *ir.Type, offset, size uint64) (found *ir.Type) {
	for offset+size <= t.Size() {
		if t.Size() == size {
			found = t
		}
		switch {
		case t.IsStruct() && len(t.Fields()) > 0:
			field := t.FieldAt(offset)
			t, offset = t.Fields()[field], offset-t.Offset(uint64(field))
		case t.IsArray() && t.Elem().Size() > 0:
			t, offset = t.Elem(), offset%t.Elem().Size()
		default:
			return found
		}
	}
	return found
}
