package alias

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

// DefaultScan is how many instructions a peephole pass lets [Oracle.Available] look at.
const DefaultScan = 6

// An Availability is the outcome of a search for the value that a load would give.
type Availability struct {
	// Value is nil if none was found. Its type may differ from the load's, by as much as a bitcast or
	// a cast between a pointer and an integer of its width.
	Value *ir.Value
	// FromLoad says that Value is an earlier load, whose metadata must be merged with the later one's.
	FromLoad bool
	// Transparent says that the search got to the top of the block, with Budget left.
	Transparent bool
	Budget      int
}

// Available looks for the value that load would give if it read from ptr just after the instruction
// last, which may be nil. It goes back through at most budget instructions of that one block.
func (o Oracle) Available(load ir.Access, ptr, last *ir.Value, budget int) Availability {
	if !load.IsUnordered() {
		return Availability{}
	}
	// Alias queries wait until there is a value to be had.
	found, at := Availability{Budget: budget}, last
	for ; at != nil; at = at.Prev() {
		if found.Budget--; found.Budget < 0 {
			return Availability{}
		}
		if found.Value = providedBy(at, load, ptr); found.Value != nil {
			break
		}
	}
	loc := LocationOf(load.Value)
	loc.Ptr = ptr
	for v := last; v != at; v = v.Prev() {
		if !v.Op().IsPure() && o.MayWrite(v, loc) {
			return Availability{}
		}
	}
	found.FromLoad, found.Transparent = at != nil && at.Op() == ir.OpLoad, at == nil
	return found
}

// providedBy returns what load reads from ptr straight after v, or nil.
func providedBy(v *ir.Value, load ir.Access, ptr *ir.Value) *ir.Value {
	t := load.Type()
	switch v.Op() {
	case ir.OpLoad, ir.OpStore:
		access, value := ir.Access{Value: v}, v
		if load.IsAtomic() && !v.IsAtomic() || !samePointer(access.Pointer(), ptr) {
			return nil
		}
		if v.Op() == ir.OpStore {
			value = access.Stored()
		}
		// A load is all poison if one byte is, so it cannot stand for lanes that are each on their own.
		if isFreeCast(value.Type(), t) && (v.Op() == ir.OpStore || value.Type() == t || !t.IsVector()) {
			return value
		}
		if value.IsConstant() && t.HasFixedSize() && value.Type().HasFixedSize() {
			return fold.LoadAt(value, 0, t)
		}
	case ir.OpCall:
		if set, ok := v.AsMemIntrinsic(); ok && set.IsSet() && !load.IsAtomic() && t.HasFixedSize() {
			offset, related := ptr.OffsetFrom(set.Dest())
			length, known := set.Length().Uint64()
			if related && known && offset >= 0 && uint64(offset)+t.StoreSize() <= length {
				return Filled(set.Source(), t)
			}
		}
	}
	return nil
}

// maxFilledBytes bounds the constants that [Filled] makes from a byte other than zero.
const maxFilledBytes = 256

// Filled returns the constant that a load of type t, of a fixed size, gives from memory in which every
// byte is the same constant, or nil.
func Filled(fill *ir.Value, t *ir.Type) *ir.Value {
	n := t.StoreSize()
	if fill.Op() != ir.OpConstInt || n == 0 || n > maxFilledBytes && !fill.IsZero() {
		return nil
	}
	bytes := ir.ArrayOf(fill.Type(), n)
	if fill.IsZero() {
		return fold.LoadAt(ir.Zero(bytes), 0, t)
	}
	b, _ := fill.Uint64()
	return fold.LoadAt(ir.ConstData(bytes, string(slices.Repeat([]byte{byte(b)}, int(n)))), 0, t)
}

func samePointer(a, b *ir.Value) bool {
	a, b = a.StripCasts(), b.StripCasts()
	return a == b || a.Op() == ir.OpGEP && a.IdenticalWhenDefined(b, 0)
}

// isFreeCast reports whether one cast that changes no bit turns a value of one type into the other.
func isFreeCast(from, to *ir.Type) bool {
	switch {
	case from == to:
		return true
	case from.IsPointer() && to.IsInt():
		return !from.IsNonIntegral() && from.IntPtrType() == to
	case from.IsInt() && to.IsPointer():
		return isFreeCast(to, from)
	}
	return !from.IsAggregate() && !to.IsAggregate() && ir.CheckCast(ir.OpBitCast, from, to) == nil
}
