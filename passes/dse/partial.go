package dse

import (
	"github.com/ir-opt/iropt/ir"
)

// A byteSet is a few disjoint ranges of offsets, in order.
type byteSet struct {
	spans [6]span
	n     int
}

type span struct{ start, end int64 }

func bytesUpTo(size int64) byteSet { return byteSet{spans: [6]span{{0, size}}, n: 1} }

func (s *byteSet) isEmpty() bool { return s.n == 0 }

// remove takes out the offsets from start up to end, unless that leaves too many ranges.
func (s *byteSet) remove(start, end int64) {
	if start >= end {
		return
	}
	var rest byteSet
	for _, old := range s.spans[:s.n] {
		for _, part := range [...]span{{old.start, min(old.end, start)}, {max(old.start, end), old.end}} {
			if part.start >= part.end {
				continue
			}
			if rest.n == len(rest.spans) {
				return
			}
			rest.spans[rest.n] = part
			rest.n++
		}
	}
	*s = rest
}

// shorten cuts the dead ends off a memset or copy, as far as that keeps it in aligned chunks.
func (e *eliminator) shorten(v *ir.Value, live byteSet) {
	mem, ok := v.AsMemIntrinsic()
	if !ok || live.isEmpty() {
		return
	}
	size, _ := mem.Length().Int64()
	align := mem.DestAlign()
	start := live.spans[0].start &^ int64(align-1)
	end := min(size, int64(align.RoundUp(uint64(live.spans[live.n-1].end))))
	if end-start == size {
		return
	}
	mem.SetOperand(2, ir.ConstInt(mem.Length().Type(), end-start))
	mem.SetMetadata(ir.MDTBAAStruct, nil)
	for i := range 2 {
		ptr := mem.Arg(i)
		if !ptr.Type().IsPointer() {
			continue
		}
		mem.RemoveAttrs(ir.OnParam(i), ir.AttrDereferenceable, ir.AttrDereferenceableOrNull)
		if start > 0 {
			mem.SetOperand(i, ir.Before(v).PtrAdd(ptr, ir.ConstInt(ptr.Type().IndexType(), start)).SetFlags(ir.InBounds))
		}
	}
	if !mem.IsSet() && mem.SourceAlign().AtOffset(start) < mem.SourceAlign() {
		mem.AddAttrs(ir.OnParam(1), ir.AttrAlign.Of(uint64(mem.SourceAlign().AtOffset(start))))
	}
	e.count("writes shortened")
}

// isWholeConstant reports whether v is a simple store of an integer constant that fills its bytes.
func isWholeConstant(v *ir.Value) bool {
	store, ok := v.AsStore()
	return ok && store.IsSimple() && store.Stored().Op() == ir.OpConstInt && store.AccessedType().Width()%8 == 0
}

func (s *search) mayAbsorb() bool { return s.inTrunk && isWholeConstant(s.write) }

// absorb merges a later store of a constant into the write, if that is a wider one around it.
func (s *search) absorb(later *ir.Value) bool {
	if !s.mayAbsorb() || !isWholeConstant(later) {
		return false
	}
	wide, _ := s.write.Operand(0).Int()
	narrow, _ := later.Operand(0).Int()
	room := int64(wide.Width() - narrow.Width())
	if room <= 0 {
		return false
	}
	offset, ok := s.aa.Distance(later.Operand(1), s.loc.Ptr)
	if !ok || offset < 0 || offset > room/8 {
		return false
	}
	shift := 8 * offset
	if later.Module().Layout().BigEndian() {
		shift = room - shift
	}
	s.write.SetOperand(0, ir.ConstAPInt(s.write.Operand(0).Type(), wide.Insert(int(shift), narrow)))
	// The write now serves the readers of both.
	if !s.write.SameAttachments(later) {
		s.write.KeepMetadata(ir.MDAssignID)
		s.loc = s.written(s.write)
		s.aliasingChanged()
	}
	s.erase(later, "stores merged")
	return true
}
