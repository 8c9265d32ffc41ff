package sroa

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// maxAllocaSize keeps offsets, also in bits, far from overflow.
const maxAllocaSize = 1 << 40

// A slice is the bytes of the alloca that one operand of one instruction accesses.
type slice struct {
	begin, end int64
	user       *ir.Value
	operand    int
	// splittable says that the access can be done piece by piece: a memset or a copy of known length,
	// or the load or store of an integer.
	splittable bool

	replaced bool      // new instructions do its work
	loaded   *ir.Value // what the pieces of a load have given so far
}

// A pointer is the alloca, or an address at a constant offset from it.
type pointer struct {
	value  *ir.Value
	offset int64
}

// uses is all that is done with one alloca.
type uses struct {
	alloca     ir.Alloca
	size       int64
	pointers   []pointer
	slices     []slice
	markers    []*ir.Value
	droppable  []*ir.Use
	dead       []*ir.Value // accesses that do nothing, or are out of bounds
	unprepared []*ir.Value // see splitter.prepare
	copies     ir.ValueMap[int]
}

// A verdict is what the uses of an alloca allow. The greatest of any use decides.
type verdict uint8

const (
	sliced verdict = iota
	needsPreparing
	escapes
	escapesByStore
)

func (us *uses) collect(alloca ir.Alloca, size int64) verdict {
	us.alloca, us.size = alloca, size
	us.pointers = append(us.pointers[:0], pointer{value: alloca.Value})
	us.slices, us.markers, us.droppable = us.slices[:0], us.markers[:0], us.droppable[:0]
	us.dead, us.unprepared = us.dead[:0], us.unprepared[:0]
	us.copies.Reset()
	worst := sliced
	for i := 0; i < len(us.pointers); i++ {
		from := us.pointers[i]
		for u := range from.value.Uses() {
			if worst = max(worst, us.add(u, from.offset)); worst >= escapes {
				return worst
			}
		}
	}
	return worst
}

func (us *uses) add(u *ir.Use, offset int64) verdict {
	user := u.User()
	switch user.Op() {
	case ir.OpLoad, ir.OpStore:
		return us.addAccess(u, offset)
	case ir.OpGEP:
		step, ok := ir.GEP{Value: user}.ConstOffset()
		if !ok && chosenIndex(user) > 0 {
			us.unprepared = append(us.unprepared, user)
			return needsPreparing
		}
		if !ok || !user.Type().IsPointer() || step < -maxAllocaSize || step > maxAllocaSize {
			return escapes
		}
		return us.addPointer(user, offset+step)
	case ir.OpBitCast, ir.OpAddrSpaceCast:
		return us.addPointer(user, offset)
	case ir.OpPhi, ir.OpSelect:
		return us.addChoice(u, offset)
	}
	switch mem, isMem := user.AsMemIntrinsic(); {
	case isMem && u.Index() < 2 && user.Op() == ir.OpCall && !mem.HasBundles():
		return us.addMemIntrinsic(mem, u.Index(), offset)
	case user.IsLifetimeMarker():
		us.markers = append(us.markers, user)
	case u.IsDroppable():
		us.droppable = append(us.droppable, u)
	case user.Intrinsic() == intrinsic.LaunderInvariantGroup || user.Intrinsic() == intrinsic.StripInvariantGroup:
		return us.addPointer(user, offset)
	default:
		return escapes
	}
	return sliced
}

func (us *uses) addPointer(v *ir.Value, offset int64) verdict {
	// An offset that could wrap at the width of an index is not followed.
	limit := int64(1) << min(v.Module().Layout().IndexWidth(v.Type().AddrSpace())-1, 41)
	if !v.Type().IsPointer() || offset <= -limit || offset >= limit {
		return escapes
	}
	us.pointers = append(us.pointers, pointer{v, offset})
	return sliced
}

// addSlice records an access. One that is not all within the alloca is undefined behavior.
func (us *uses) addSlice(user *ir.Value, operand int, offset int64, size uint64, splittable bool) verdict {
	switch {
	case size > 0 && offset >= 0 && offset < us.size && size <= uint64(us.size-offset):
		us.slices = append(us.slices, slice{begin: offset, end: offset + int64(size), user: user, operand: operand, splittable: splittable})
	case user.IsVolatile() || user.Op() == ir.OpPhi || user.Op() == ir.OpSelect:
		return escapes
	case size > 0 && offset >= 0 && offset < us.size:
		if !splittable {
			return escapes
		}
		// Front ends do read a little past the end. What is inside keeps its meaning.
		us.slices = append(us.slices, slice{begin: offset, end: us.size, user: user, operand: operand, splittable: true})
	default:
		us.dead = append(us.dead, user)
	}
	return sliced
}

func (us *uses) addAccess(u *ir.Use, offset int64) verdict {
	access := ir.Access{Value: u.User()}
	t := access.AccessedType()
	switch {
	case access.PointerUse() != u:
		return escapesByStore
	case !t.HasFixedSize():
		return escapes
	case t.IsAggregate() && access.IsSimple() && countLeaves(t) <= maxLeaves:
		us.unprepared = append(us.unprepared, access.Value)
		return needsPreparing
	}
	return us.addSlice(access.Value, u.Index(), offset, t.StoreSize(), t.IsInt() && access.IsSimple() && fillsItsBytes(t))
}

func (us *uses) addMemIntrinsic(mem ir.MemIntrinsic, operand int, offset int64) verdict {
	length, known := mem.Length().Uint64()
	if !known {
		if offset < 0 || offset >= us.size {
			return escapes // the length may be zero
		}
		length = uint64(us.size - offset)
	}
	splittable := known && !mem.IsVolatile()
	count := len(us.slices)
	first, isWithin := us.copies.Lookup(mem.Value)
	result := us.addSlice(mem.Value, operand, offset, length, splittable && !isWithin)
	switch added := len(us.slices) > count; {
	case !isWithin && added:
		us.copies.Set(mem.Value, count)
	case !isWithin:
		us.copies.Set(mem.Value, -1)
	case added != (first >= 0), added && us.slices[first].end-us.slices[first].begin != int64(length) && known:
		return escapes
	case added:
		us.slices[first].splittable = false // a copy within the alloca stays whole
	}
	return result
}

// addChoice records a phi or select of pointers, if it is only loaded from and stored to.
func (us *uses) addChoice(u *ir.Use, offset int64) verdict {
	choice := u.User()
	if !choice.HasUses() || soleChoice(choice) != nil {
		us.unprepared = append(us.unprepared, choice)
		return needsPreparing
	}
	const maxUses = 64
	if choice.HasAtLeastUses(maxUses) {
		return escapes
	}
	var size uint64
	result := sliced
	for inner := range choice.Uses() {
		access, ok := inner.User().AsAccess()
		switch {
		case canUnfold(inner.User()):
			us.unprepared, result = append(us.unprepared, inner.User()), needsPreparing
		case !ok || access.Op() != ir.OpLoad && access.Op() != ir.OpStore || access.PointerUse() != inner || !access.AccessedType().HasFixedSize():
			return escapes
		default:
			size = max(size, access.AccessedType().StoreSize())
		}
	}
	if result == needsPreparing {
		return result
	}
	return us.addSlice(choice, u.Index(), offset, size, false)
}

// fillsItsBytes reports whether every bit that a store of t writes belongs to the value.
func fillsItsBytes(t *ir.Type) bool { return t.Bits() == 8*t.StoreSize() }
