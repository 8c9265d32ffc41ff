package alias

import (
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// compare tells how the memory at two addresses is related.
func (o Oracle) compare(a, b *address) Result {
	if a.base == b.base && !o.varies(a.base) {
		return o.compareOffsets(a, b)
	}
	x, y := Object(a.base), Object(b.base)
	// A null base may stand for an integer address, which can be in any object.
	if x.Op() != ir.OpNull && y.Op() != ir.OpNull && o.distinct(x, y) || a.liesPast(b) || b.liesPast(a) {
		return No
	}
	if o.budget--; o.budget < 0 {
		return May
	}
	if o.chooseTogether(a.base, b.base) {
		if r := o.comparePairs(a, b); r != May {
			return r
		}
	}
	switch {
	case isMerge(x):
		return o.compareChoices(a, b)
	case isMerge(y):
		return o.compareChoices(b, a)
	}
	return May
}

// liesPast reports whether a is so far into its object that it misses b, which is near the start of one.
func (a *address) liesPast(b *address) bool {
	size, ok := b.size.Bound()
	isStart := b.base.Op() == ir.OpAlloca || b.base.Op() == ir.OpVariable
	if !ok || !isStart || a.size == Anywhere || b.numTerms > 0 || a.numTerms > 0 || a.wraps || b.wraps || a.strays {
		return false
	}
	return a.offset >= b.offset+size
}

// chooseTogether reports whether x and y are phis or selects that always take the same way.
func (o Oracle) chooseTogether(x, y *ir.Value) bool {
	if x.Op() != y.Op() || x == y {
		return false
	}
	return x.Op() == ir.OpPhi && x.Block() == y.Block() && !o.varies(x) ||
		x.Op() == ir.OpSelect && x.Operand(0) == y.Operand(0) && !x.Operand(0).IsConstant() && !o.varies(x.Operand(0))
}

// A phiPair is two phis of one block whose locations are being shown disjoint by induction.
type phiPair struct {
	x, y         *ir.Value
	distance     int64
	xSize, ySize Size
}

// comparePairs compares what two phis or selects choose, way by way.
func (o Oracle) comparePairs(a, b *address) Result {
	if a.numTerms > 0 || b.numTerms > 0 || a.base.NumOperands() > o.budget {
		return May
	}
	pair := phiPair{a.base, b.base, a.offset - b.offset, a.size, b.size}
	if slices.Contains(o.assumed, pair) {
		return No
	}
	o.assumed = append(o.assumed, pair)
	defer func() { o.assumed = o.assumed[:len(o.assumed)-1] }()
	var all Result
	var x, y address // in the loop, they would escape
	for i := firstChoice(a.base); i < a.base.NumOperands(); i++ {
		x = a.choosing(a.base.Operand(i))
		if phi, ok := a.base.AsPhi(); ok {
			y = b.choosing(ir.Phi{Value: b.base}.ValueFor(phi.IncomingBlock(i)))
		} else {
			y = b.choosing(b.base.Operand(i))
		}
		r := o.compare(&x, &y)
		if i > firstChoice(a.base) {
			r = r.or(all)
		}
		if all = r; all == May {
			break
		}
	}
	return all
}

// choosing returns a with ptr in place of its base.
func (a *address) choosing(ptr *ir.Value) address {
	chosen := *a
	chosen.rebase(ptr)
	return chosen
}

// compareChoices compares b with each pointer that a may be based on.
func (o Oracle) compareChoices(a, b *address) Result {
	objects, rejoins, ok := o.mergedObjects(a.base)
	if !ok {
		return May
	}
	if rejoins || !isMerge(a.base) {
		return o.compareObjects(objects, b)
	}
	merge := a.base
	if merge.Op() == ir.OpPhi && o.InCycle(merge.Block()) {
		if a.numTerms > 0 {
			return o.compareObjects(objects, b)
		}
		o = o.Across(nil) // what comes in was computed in an earlier iteration
	}
	all := May
	var chosen address // in the loop, it would escape
	for i := firstChoice(merge); i < merge.NumOperands(); i++ {
		chosen = a.choosing(merge.Operand(i))
		r := o.compare(&chosen, b)
		if i > firstChoice(merge) {
			r = r.or(all)
		}
		if all = r; all == May {
			break
		}
	}
	return all
}

// compareObjects returns No if b is in none of the objects, and otherwise May.
func (o Oracle) compareObjects(objects []*ir.Value, b *address) Result {
	var room [2 * maxMergedValues]*ir.Value
	objects = append(room[:0], objects...)
	others, ok := o.Objects(b.base)
	if !ok || b.base.Op() == ir.OpNull {
		return May
	}
	others = append(objects[len(objects):], others...)
	for _, x := range objects {
		for _, y := range others {
			if !o.distinct(x, y) {
				return May
			}
		}
	}
	return No
}

// compareOffsets tells how two addresses with the same base are related.
func (o Oracle) compareOffsets(a, b *address) Result {
	d := *a
	if !o.subtract(&d, b) {
		return May
	}
	if d.numTerms == 0 {
		return overlapAt(d.offset, a.size, b.size)
	}
	if a.size == Anywhere || b.size == Anywhere {
		return May
	}
	if a.staysAbove(b) || b.staysAbove(a) || d.missesByRange(a.size, b.size) {
		return No
	}
	aSize, aBounded := a.size.Bound()
	bSize, bBounded := b.size.Bound()
	if aBounded && bBounded && d.missesByStride(aSize, bSize) {
		return No
	}
	return May
}

// overlapAt relates a location of size a, which starts distance bytes past one of size b, to that one.
func overlapAt(distance int64, a, b Size) Result {
	switch {
	case distance == 0:
		return Must
	case a == Anywhere || b == Anywhere:
		return May
	case distance < 0:
		distance, a, b = -distance, b, a
	}
	if size, ok := b.Bound(); ok && uint64(distance) >= uint64(size) {
		return No
	}
	if a < inexact && b < inexact {
		return Partial
	}
	return May
}

// staysAbove reports whether a starts after the end of b because its indices cannot be negative.
func (a *address) staysAbove(b *address) bool {
	size, ok := b.size.Bound()
	return ok && !a.sinks && b.numTerms == 0 && !b.wraps && a.floor >= b.offset+size
}

// missesByStride reports whether the difference d of two addresses keeps them apart modulo the
// common factor of its terms, as it does for different fields of any two elements of an array.
func (d *address) missesByStride(aSize, bSize int64) bool {
	var stride uint64
	for _, t := range d.terms[:d.numTerms] {
		factor := uint64(max(t.scale, -t.scale))
		if d.wraps {
			factor = 1 << min(bits.TrailingZeros64(factor), d.width-2) // only powers of two divide 2^width
		}
		for factor != 0 {
			stride, factor = factor, stride%factor
		}
	}
	if stride == 0 || stride > maxBytes {
		return false
	}
	rest := (d.offset%int64(stride) + int64(stride)) % int64(stride)
	return rest >= bSize && int64(stride)-rest >= aSize
}

// missesByRange reports whether the difference d of two addresses is always too large or too small
// for them to overlap.
func (d *address) missesByRange(a, b Size) bool {
	if !isSmall(d.offset) {
		return false
	}
	least, most := d.offset, d.offset
	hasLeast, hasMost := true, true
	for _, t := range d.terms[:d.numTerms] {
		limit, bounded := t.limit()
		switch {
		case bounded && t.scale > 0:
			most += t.scale * limit
		case bounded:
			least += t.scale * limit
		case !t.nonNegative && t.extension != zeroExtended:
			return false
		case t.scale > 0:
			hasMost = false
		default:
			hasLeast = false
		}
	}
	if half := int64(1) << (d.width - 2); d.wraps && (!hasLeast || !hasMost || least <= -half || most >= half) {
		return false
	}
	aSize, aBounded := a.Bound()
	bSize, bBounded := b.Bound()
	return hasLeast && bBounded && least >= bSize || hasMost && aBounded && most <= -aSize
}

// limit returns a small number such that t's value is between 0 and it.
func (t term) limit() (limit int64, ok bool) {
	v, width := t.value, t.value.Type().Width()
	switch op := v.Op(); {
	case op == ir.OpAnd || op == ir.OpURem:
		if limit, ok = v.Operand(1).Int64(); op == ir.OpURem {
			limit--
		}
	case op == ir.OpLShr:
		shift, known := v.Operand(1).Uint64()
		if left := uint64(width) - shift; known && shift > 0 && left < 30 {
			limit, ok = 1<<left-1, true
		}
	}
	if (!ok || limit < 0) && t.extension == zeroExtended && width < 30 {
		limit, ok = 1<<width-1, true
	}
	return limit, ok && limit >= 0 && isSmall(limit) && isSmall(t.scale)
}
