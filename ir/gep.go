package ir

import "iter"

// A GEP is a view of a getelementptr, be it an instruction or a constant expression.
type GEP struct{ *Value }

// AsGEP returns the view of a getelementptr instruction or constant.
func (v *Value) AsGEP() (GEP, bool) { return GEP{v}, v.Operator() == OpGEP }

// Pointer returns the base address.
func (g GEP) Pointer() *Value { return g.Operand(0) }

// NumIndices returns the number of indices, which are the operands from 1 on.
func (g GEP) NumIndices() int { return g.NumOperands() - 1 }

// SourceType returns the type that the first index steps over.
func (g GEP) SourceType() *Type {
	if g.op == OpConstExpr {
		return payloadOf[constGEP](g.Value).source
	}
	return payloadOf[Type](g.Value)
}

// SetSourceType sets the source type of an instruction.
func (g GEP) SetSourceType(t *Type) {
	if g.op != OpGEP {
		panic("ir: a constant cannot be changed")
	}
	setPayload(g.Value, t)
}

// InRange returns the inrange of a constant, or nil.
func (g GEP) InRange() *Interval {
	if g.op != OpConstExpr {
		return nil
	}
	return payloadOf[constGEP](g.Value).inRange
}

// A GEPStep is what one index adds to the address: Offset if it picks a field of Struct, and
// otherwise Index times Stride. With Scalable, either is also multiplied by vscale.
type GEPStep struct {
	Index    *Value
	Struct   *Type
	Elem     *Type // the type that is reached
	Offset   uint64
	Stride   uint64
	Scalable bool
}

// Steps yields a step for each index of a well-formed getelementptr, with its operand number.
func (g GEP) Steps() iter.Seq2[int, GEPStep] {
	return func(yield func(int, GEPStep) bool) {
		at := g.SourceType()
		for i := 1; i < g.NumOperands(); i++ {
			step := at.step(g.Operand(i), i == 1)
			if at = step.Elem; !yield(i, step) {
				return
			}
		}
	}
}

func (t *Type) step(index *Value, first bool) GEPStep {
	switch {
	case first:
		return GEPStep{Index: index, Elem: t, Stride: t.size, Scalable: t.scalable}
	case t.kind == StructType:
		field := index.Lane().word
		return GEPStep{Index: index, Struct: t, Elem: t.fields[field], Offset: t.offsets[field], Scalable: t.scalable}
	case t.kind == VectorType:
		return GEPStep{Index: index, Elem: t.elem, Stride: t.elem.StoreSize()}
	}
	return GEPStep{Index: index, Elem: t.elem, Stride: t.elem.size, Scalable: t.elem.scalable}
}

// ConstOffset returns the bytes that g adds to its base, if all indices are constant. The sum wraps
// at the index width, as the address does.
func (g GEP) ConstOffset() (offset int64, ok bool) {
	if source := g.SourceType(); g.NumOperands() == 2 && !source.scalable && g.typ.kind == PointerType { // the canonical form
		if index, ok := g.Operand(1).Int64(); ok {
			return g.typ.wrapOffset(index * int64(source.size))
		} else if g.Operand(1).IsLocal() {
			return 0, false
		}
	}
	for _, step := range g.Steps() {
		if step.Index.IsZero() {
			continue
		}
		index, ok := step.Index.Lane().Int64()
		if !ok || step.Scalable {
			return 0, false
		}
		offset += int64(step.Offset) + index*int64(step.Stride)
	}
	return g.typ.wrapOffset(offset)
}

// wrapOffset sign-extends offset from the index width of the pointer type t. Wider indices than 64
// bits are not supported.
func (t *Type) wrapOffset(offset int64) (int64, bool) {
	shift := 64 - t.module.layout.IndexWidth(t.AddrSpace())
	if shift < 0 {
		return 0, false
	}
	return offset << shift >> shift, true
}

// HasAllZeroIndices reports whether g adds nothing to its base.
func (g GEP) HasAllZeroIndices() bool {
	for i := 1; i < g.NumOperands(); i++ {
		if !g.Operand(i).IsZero() {
			return false
		}
	}
	return true
}

// indexedBy returns the part of t that an index after the first picks, or nil if it picks none.
func (t *Type) indexedBy(index *Value) *Type {
	switch t.kind {
	case ArrayType, VectorType:
		return t.elem
	case StructType:
		if field, ok := index.Lane().Uint64(); ok && index.typ.Width() == 32 && !index.typ.scalable {
			return t.ElemAt(field)
		}
	}
	return nil
}

// GEPResultType returns the type of a getelementptr: a vector of pointers if any operand is a vector.
func GEPResultType(base *Value, indices []*Value) *Type {
	for _, index := range indices {
		if index.typ.kind == VectorType && base.typ.kind != VectorType {
			return index.typ.WithScalar(base.typ)
		}
	}
	return base.typ
}
