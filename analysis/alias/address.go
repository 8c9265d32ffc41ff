package alias

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// An address is a pointer taken apart: base + offset + the sum of the terms, modulo 2^width.
type address struct {
	base     *ir.Value
	size     Size
	offset   int64
	terms    [maxTerms]term
	numTerms int
	width    int

	wraps  bool // the sum holds only modulo 2^width, and not of whole numbers
	strays bool // base may be outside the object
	// Unless sinks is set, the address is at least floor bytes past base.
	floor int64
	sinks bool
}

const (
	maxTerms      = 6
	maxIndexDepth = 5
	// maxFactor keeps products of scales and constants within 64 bits.
	maxFactor = 1 << 30
)

// A term is a multiple of an integer that is brought to the address's width.
type term struct {
	value       *ir.Value
	scale       int64
	extension   extension
	nonNegative bool
}

type extension uint8

const (
	truncated extension = iota // or of the same width
	signExtended
	zeroExtended
)

func (a *address) start(ptr *ir.Value) {
	a.width = ptr.Module().Layout().IndexWidth(ptr.Type().AddrSpace())
	a.rebase(ptr)
}

// rebase makes a relative to ptr in place of its base, and takes ptr apart.
func (a *address) rebase(ptr *ir.Value) {
	a.base = ptr
	if a.width > 64 || !ptr.Type().IsPointer() {
		return
	}
	for range maxSteps {
		if !a.step() {
			break
		}
	}
	a.offset = a.wrap(a.offset)
}

func (a *address) step() bool {
	v := a.base
	switch v.Operator() {
	case ir.OpGEP:
		return a.addGEP(ir.GEP{Value: v})
	case ir.OpIntToPtr:
		return a.addInteger(v)
	case ir.OpCall, ir.OpInvoke:
		if v.Intrinsic() == intrinsic.PtrMask {
			return false
		}
	}
	from := basedOn(v)
	if from == nil || from.Type() != v.Type() {
		return false
	}
	a.base = from
	return true
}

func (a *address) wrap(x int64) int64 { return x << (64 - a.width) >> (64 - a.width) }

func isSmall(x int64) bool { return -maxFactor < x && x < maxFactor }

// addInteger makes an inttoptr an offset from null. Such a base says nothing of provenance.
func (a *address) addInteger(v *ir.Value) bool {
	t := v.Type()
	if t.IsNonIntegral() || t.Module().Layout().PointerWidth(t.AddrSpace()) != a.width {
		return false
	}
	sum := *a
	if sum.addIndex(v.Operand(0), 1, zeroExtended, false, maxIndexDepth) {
		*a = sum
		a.base, a.wraps, a.sinks = ir.Zero(t), true, true
	}
	return false
}

func (a *address) addGEP(gep ir.GEP) bool {
	noWrap := gep.HasFlags(ir.NUSW)
	a.strays = a.strays || !gep.HasFlags(ir.InBounds)
	if offset, ok := gep.ConstOffset(); ok {
		a.offset, a.floor, a.base = a.offset+offset, a.floor+offset, gep.Pointer()
		a.wraps = a.wraps || !noWrap || !isSmall(offset)
		a.sinks = a.sinks || a.wraps
		return true
	}
	rises := noWrap && gep.HasFlags(ir.NUW)
	if source := gep.SourceType(); a.numTerms == 0 && gep.NumIndices() == 1 && source.HasFixedSize() && source.Size() != 0 {
		// The commonest case can be undone without a copy.
		offset, wraps := a.offset, a.wraps
		if !a.addIndex(gep.Operand(1), int64(source.Size()), signExtended, rises, maxIndexDepth) {
			a.offset, a.wraps, a.numTerms = offset, wraps, 0
			return false
		}
		a.base, a.wraps, a.sinks = gep.Pointer(), a.wraps || !noWrap, a.sinks || !rises
		return true
	}
	sum := *a
	for _, step := range gep.Steps() {
		switch {
		case step.Scalable:
			return false
		case step.Struct != nil:
			sum.offset += int64(step.Offset)
			sum.floor += int64(step.Offset)
		case step.Stride != 0 && !sum.addIndex(step.Index, int64(step.Stride), signExtended, rises, maxIndexDepth):
			return false
		}
	}
	*a = sum
	a.base, a.wraps, a.sinks = gep.Pointer(), a.wraps || !noWrap, a.sinks || !rises
	return true
}

// addIndex adds scale times v, which is extended as ext says if it is narrower than the address. It
// fails, with a spoilt, if there are too many terms.
func (a *address) addIndex(v *ir.Value, scale int64, ext extension, nonNegative bool, depth int) bool {
	width := v.Type().Width()
	if width >= a.width {
		ext = truncated
	}
	if width > a.width || !isSmall(scale) {
		a.wraps, nonNegative = true, false
	}
	if c, ok := constantAs(v, ext); ok {
		a.offset += scale * c
		a.wraps = a.wraps || !isSmall(c)
		return true
	}
	if v.IsUndefOrPoison() {
		return false
	}
	if depth--; depth < 0 || !v.IsInstruction() {
		return a.addTerm(term{v, scale, ext, nonNegative})
	}
	switch op := v.Op(); {
	case op == ir.OpSExt && ext != zeroExtended:
		return a.addIndex(v.Operand(0), scale, signExtended, nonNegative, depth)
	case op == ir.OpZExt && v.HasFlags(ir.NNeg):
		return a.addIndex(v.Operand(0), scale, signExtended, true, depth)
	case op == ir.OpZExt:
		return a.addIndex(v.Operand(0), scale, zeroExtended, false, depth)
	case (op == ir.OpAdd || op == ir.OpOr && v.HasFlags(ir.Disjoint)) && a.distributes(v, ext):
		return a.addIndex(v.Operand(0), scale, ext, false, depth) && a.addIndex(v.Operand(1), scale, ext, false, depth)
	case op == ir.OpSub && a.distributes(v, ext):
		return a.addIndex(v.Operand(0), scale, ext, false, depth) && a.addIndex(v.Operand(1), -scale, ext, false, depth)
	case op == ir.OpMul || op == ir.OpShl:
		if factor, ok := factorOf(v, ext); ok && a.distributes(v, ext) {
			return a.addIndex(v.Operand(0), scale*factor, ext, false, depth)
		}
	}
	return a.addTerm(term{v, scale, ext, nonNegative})
}

func constantAs(v *ir.Value, ext extension) (int64, bool) {
	if ext == zeroExtended {
		c, ok := v.Uint64()
		return int64(c), ok
	}
	return v.Int64()
}

// factorOf returns the constant by which a mul or shl multiplies.
func factorOf(v *ir.Value, ext extension) (int64, bool) {
	if v.Op() == ir.OpMul {
		factor, ok := constantAs(v.Operand(1), ext)
		return factor, ok && isSmall(factor)
	}
	shift, ok := v.Operand(1).Uint64()
	return 1 << shift, ok && shift < uint64(min(v.Type().Width()-1, 30))
}

// distributes reports whether extending the result of v is the same as extending its operands.
func (a *address) distributes(v *ir.Value, ext extension) bool {
	disjoint := v.Op() == ir.OpOr
	switch ext {
	case signExtended:
		return disjoint || v.HasFlags(ir.NSW)
	case zeroExtended:
		return disjoint || v.HasFlags(ir.NUW)
	}
	a.wraps = a.wraps || !disjoint && !v.HasFlags(ir.NSW)
	return true
}

func (a *address) addTerm(t term) bool {
	for i := range a.terms[:a.numTerms] {
		if old := &a.terms[i]; old.value == t.value && old.agrees(t) {
			if old.scale += t.scale; old.scale == 0 {
				a.numTerms--
				*old = a.terms[a.numTerms]
			}
			return true
		}
	}
	return a.appendTerm(t)
}

// agrees reports whether two terms of one value extend it to the same number.
func (t term) agrees(other term) bool {
	return t.extension == other.extension || t.nonNegative || other.nonNegative
}

func (a *address) appendTerm(t term) bool {
	if a.numTerms == maxTerms {
		return false
	}
	a.terms[a.numTerms] = t
	a.numTerms++
	return true
}

// subtract turns a into a - b, which have the same base. It fails if there are too many terms.
func (o Oracle) subtract(a, b *address) bool {
	a.offset, a.wraps = a.offset-b.offset, a.wraps || b.wraps
	if a.width <= 64 {
		a.offset = a.wrap(a.offset)
	}
	for _, t := range b.terms[:b.numTerms] {
		t.scale = -t.scale
		if varies := o.varies(t.value); varies && !a.appendTerm(t) || !varies && !a.addTerm(t) {
			return false
		}
	}
	return true
}

// nearDistance returns a - b if the two are one pointer, each with at most one constant offset. That is
// how most pairs of addresses in one object look, and it spares taking them apart.
func (o Oracle) nearDistance(a, b *ir.Value) (bytes int64, ok bool) {
	x, y := a, b
	if x.Op() == ir.OpGEP && x.Operand(x.NumOperands()-1).IsConstant() {
		x = x.Operand(0)
	}
	if y.Op() == ir.OpGEP && y.Operand(y.NumOperands()-1).IsConstant() {
		y = y.Operand(0)
	}
	if x != y || !x.IsLocal() || o.varies(x) {
		return 0, false
	}
	offset := func(v *ir.Value) (int64, bool) {
		if v == x {
			return 0, true
		}
		bytes, ok := ir.GEP{Value: v}.ConstOffset()
		return bytes, ok && -1<<14 < bytes && bytes < 1<<14 && v.Type().IsPointer()
	}
	from, fromOK := offset(b)
	to, toOK := offset(a)
	return to - from, fromOK && toOK && a.Type().IndexType().Width() >= 16
}
