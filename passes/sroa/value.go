package sroa

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
)

// folded returns the constant that a new instruction is, which it then erases, or else the instruction.
func folded(v *ir.Value) *ir.Value {
	for _, operand := range v.Operands() {
		if !operand.IsConstant() {
			return v
		}
	}
	if constant := fold.Instruction(v); constant != nil {
		v.Erase()
		return constant
	}
	return v
}

// advance returns the address some bytes past a pointer, within the same object.
func (s *splitter) advance(pointer *ir.Value, offset int64) *ir.Value {
	if offset == 0 {
		return pointer
	}
	index := ir.ConstInt(pointer.Type().IndexType(), offset)
	return folded(s.builder.PtrAdd(pointer, index).SetFlags(ir.InBounds).SetName(pointer.Name() + ".sroa_idx"))
}

// convert reinterprets v as a type for which canConvert holds.
func (s *splitter) convert(v *ir.Value, to *ir.Type) *ir.Value {
	if v.Type() == to {
		return v
	}
	if v.Type().Scalar().IsPointer() {
		v = folded(s.builder.PtrToInt(v, v.Type().IntPtrType()))
	}
	if to.Scalar().IsPointer() {
		return folded(s.builder.IntToPtr(s.convert(v, to.IntPtrType()), to))
	}
	if v.Type() == to {
		return v
	}
	return folded(s.builder.BitCast(v, to))
}

// shiftOf returns the lowest bit, within an integer in memory, of a smaller one at an offset in bytes.
func shiftOf(whole, part *ir.Type, offset int64) int {
	if whole.Module().Layout().BigEndian() {
		return whole.Width() - part.Width() - int(8*offset)
	}
	return int(8 * offset)
}

func (s *splitter) extractInteger(whole *ir.Value, part *ir.Type, offset int64) *ir.Value {
	if whole.Type() == part {
		return whole
	}
	if shift := shiftOf(whole.Type(), part, offset); shift != 0 {
		whole = folded(s.builder.LShr(whole, ir.ConstInt(whole.Type(), int64(shift))).SetName("extract.shift"))
	}
	return folded(s.builder.Trunc(whole, part).SetName("extract.trunc"))
}

// insertInteger returns whole with part at an offset in bytes. With vacant, those bits are zero already.
func (s *splitter) insertInteger(whole, part *ir.Value, offset int64, vacant bool) *ir.Value {
	b, t := &s.builder, whole.Type()
	shift := shiftOf(t, part.Type(), offset)
	if !vacant {
		mask := apint.BitRange(t.Width(), shift, shift+part.Type().Width()).Not()
		whole = folded(b.And(whole, ir.ConstAPInt(t, mask)).SetName("insert.mask"))
	}
	if part.IsUndefOrPoison() {
		return whole // any bits refine it, and poison must not spread to its neighbours
	}
	if part = folded(b.ZExt(part, t).SetName("insert.ext")); shift != 0 {
		part = folded(b.Shl(part, ir.ConstInt(t, int64(shift))).SetName("insert.shift"))
	}
	if whole.IsZero() {
		return part
	}
	return folded(b.Or(whole, part).SetName("insert"))
}

func (s *splitter) extractLanes(whole *ir.Value, part *ir.Type, first int) *ir.Value {
	m := whole.Module()
	if !part.IsVector() {
		return s.builder.ExtractElement(whole, ir.ConstInt(m.Int(32), int64(first))).SetName("vec.extract")
	}
	lanes := make([]int, part.Len())
	for i := range lanes {
		lanes[i] = first + i
	}
	return s.builder.ShuffleVector(whole, ir.Poison(whole.Type()), m.ShuffleMask(lanes...)).SetName("vec.extract")
}

func (s *splitter) insertLanes(whole, part *ir.Value, first int) *ir.Value {
	b, m := &s.builder, whole.Module()
	if !part.Type().IsVector() {
		return b.InsertElement(whole, part, ir.ConstInt(m.Int(32), int64(first))).SetName("vec.insert")
	}
	n := int(whole.Type().Len())
	widen, blend := make([]int, n), make([]int, n)
	for i := range n {
		if widen[i], blend[i] = -1, i; i >= first && i < first+int(part.Type().Len()) {
			widen[i], blend[i] = i-first, n+i
		}
	}
	wide := folded(b.ShuffleVector(part, ir.Poison(part.Type()), m.ShuffleMask(widen...)).SetName("vec.expand"))
	return b.ShuffleVector(whole, wide, m.ShuffleMask(blend...)).SetName("vec.blend")
}

// repeatByte returns the value of type t that a memset of fill makes.
func (s *splitter) repeatByte(fill *ir.Value, t *ir.Type) *ir.Value {
	if fill.IsZero() {
		return ir.Zero(t)
	}
	if wide := t.Module().Int(int(t.Bits())); wide != fill.Type() {
		ones := apint.AllOnes(wide.Width()).UDiv(apint.New(wide.Width(), 0xff))
		fill = folded(s.builder.Mul(folded(s.builder.ZExt(fill, wide)), ir.ConstAPInt(wide, ones)).SetName("isplat"))
	}
	return s.convert(fill, t)
}
