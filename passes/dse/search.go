package dse

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// What one search may spend, and on what.
const (
	searchBudget = 1600
	pureCost     = 1
	effectCost   = 8
)

// A search follows one write to its ends.
type search struct {
	*eliminator
	write  *ir.Value
	loc    alias.Location
	object *ir.Value
	budget int

	live    byteSet // what the path so far has not overwritten, if the size is bounded
	inTrunk bool    // every path from the write comes this way
	crossed bool    // the path has closed a cycle
	touched bool    // something else may have written the location
	ended   bool    // some path has ended otherwise than in unreachable, or in the write itself
}

// An arrival is a block that the search has yet to scan.
type arrival struct {
	block   *ir.Block
	crossed bool
}

// A visit says under which assumption a block has been scanned. A later one covers an earlier one.
type visit uint8

const (
	sameIteration visit = iota + 1
	anyIteration
)

// A fate is what becomes of the written bytes.
type fate uint8

const (
	undecided fate = iota
	killed
	observed
)

// isDead reports whether nothing can read what v writes. If not, it may shorten v.
func (e *eliminator) isDead(v *ir.Value) bool {
	s := search{eliminator: e, write: v, loc: e.written(v), budget: searchBudget, inTrunk: true}
	if s.loc.Ptr == nil {
		return false
	}
	if size, ok := s.loc.Size.Bound(); ok {
		if size == 0 {
			return true
		}
		s.live = bytesUpTo(size)
	}
	s.object = alias.Object(s.loc.Ptr)
	b := v.Block()
	outcome := s.scan(v.Next())
	for outcome == undecided && b.NumSuccs() == 1 && !e.order().IsRetreating(b, b.Succ(0)) {
		b = b.Succ(0)
		outcome = s.scan(b.First())
	}
	live := s.live
	if outcome == killed || outcome == undecided && s.diesBeyond(b) {
		return true
	}
	e.shorten(v, live)
	return false
}

// diesBeyond reports whether the write dies on all paths that leave b.
func (s *search) diesBeyond(b *ir.Block) bool {
	live := s.live
	s.visited.Reset()
	s.work, s.inTrunk = s.work[:0], false
	for s.leave(b); len(s.work) > 0 && s.budget >= 0; {
		next := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		s.live, s.crossed = live, next.crossed
		switch s.scan(next.block.First()) {
		case observed:
			return false
		case undecided:
			s.leave(next.block)
		}
	}
	// A store before a trap or an endless loop stays, for whoever watches the memory from outside.
	return s.budget >= 0 && (s.ended || s.all(s.aa.IsDeadOnReturn))
}

func (s *search) leave(b *ir.Block) {
	if s.budget -= b.NumSuccs(); s.budget < 0 {
		return
	}
	for succ := range b.Succs() {
		next, how := arrival{succ, s.crossed || s.order().IsRetreating(b, succ)}, sameIteration
		if next.crossed {
			how = anyIteration
		}
		if s.visited.Get(succ) < how {
			s.visited.Set(succ, how)
			s.work = append(s.work, next)
		}
	}
}

// all reports whether something holds of each object that the write may be to.
func (s *search) all(holds func(*ir.Value) bool) bool {
	objects, ok := s.aa.Objects(s.object)
	return ok && !slices.ContainsFunc(objects, func(object *ir.Value) bool { return !holds(object) })
}

func (s *search) oracle() alias.Oracle {
	if s.crossed {
		return s.aa.Across(nil)
	}
	return s.aa
}

// scan follows the write from v to the end of v's block.
func (s *search) scan(v *ir.Value) fate {
	for v != nil {
		next := v.Next()
		if s.budget -= pureCost; s.budget < 0 {
			return observed
		}
		if !v.Op().IsPure() {
			s.budget -= effectCost
			if outcome := s.step(v); outcome != undecided {
				s.ended = s.ended || v != s.write
				return outcome
			}
		}
		v = next
	}
	return undecided
}

func (s *search) step(v *ir.Value) fate {
	aa := s.oracle()
	switch {
	case v.Op() == ir.OpRet:
		if s.all(s.aa.IsDeadOnReturn) {
			return killed
		}
		return observed
	case v.Op() == ir.OpStore && v.Ordering() <= ir.Monotonic:
		return s.store(aa, v)
	case v.IsLifetimeMarker():
		if v.Operand(0) == s.object && aa.SameAddress(s.object, s.object) {
			return killed
		}
		s.touched = s.touched || s.mayAbsorb() && aa.MayWrite(v, s.loc)
		return undecided
	case v.Op().IsCall() && s.isFreed(aa, v):
		return killed
	case v.MayThrow() && !s.all(s.aa.IsDeadOnUnwind):
		return observed
	case v.Op() == ir.OpResume:
		return killed
	}
	call, isCall := v.AsCall()
	if isCall && s.isInitializedBy(aa, call) {
		return killed
	}
	if aa.MayRead(v, s.loc) {
		return observed
	}
	if isCall && v.MayWrite() {
		s.touched = true
		return s.call(aa, call)
	}
	return undecided
}

func (s *search) store(aa alias.Oracle, store *ir.Value) fate {
	loc := alias.LocationOf(store)
	if s.loc.Size == alias.Onward && s.write.Op() == ir.OpStore && s.write.Operand(0).Type() == store.Operand(0).Type() &&
		aa.SameAddress(loc.Ptr, s.loc.Ptr) {
		return killed // the same scalable size
	}
	if s.inTrunk && !s.touched && store.Block() == s.write.Block() && s.absorb(store) {
		return undecided
	}
	s.touched = s.touched || s.mayAbsorb() && aa.MayAlias(loc, untyped(s.loc))
	return s.overwrite(aa, loc)
}

func (s *search) call(aa alias.Oracle, call ir.Call) fate {
	if s.repeatsWrite(aa, call) {
		return killed
	}
	if call.Intrinsic() == intrinsic.None && aa.LibFunc(call.Value) == nil || call.IsAssumeLike() {
		return undecided
	}
	return s.overwrite(aa, s.written(call.Value))
}

// repeatsWrite reports whether a call writes the same bytes as the write, by the same length or mask.
func (s *search) repeatsWrite(aa alias.Oracle, call ir.Call) bool {
	if s.crossed {
		return false
	}
	if later, ok := call.AsMemIntrinsic(); ok {
		earlier, ok := s.write.AsMemIntrinsic()
		return ok && earlier.Length() == later.Length() && aa.SameAddress(earlier.Dest(), later.Dest())
	}
	return call.Intrinsic() == intrinsic.MaskedStore && s.write.Intrinsic() == intrinsic.MaskedStore &&
		call.Arg(0).Type() == s.write.Operand(0).Type() && call.Arg(2) == s.write.Operand(2) && aa.SameAddress(call.Arg(1), s.loc.Ptr)
}

// overwrite takes the bytes that are surely written at loc out of the live ones.
func (s *search) overwrite(aa alias.Oracle, loc alias.Location) fate {
	size, exact := loc.Size.Exact()
	if loc.Ptr == nil || !exact {
		return undecided
	}
	object := alias.Object(loc.Ptr)
	if object != s.object && object.Operator() != ir.OpIntToPtr {
		return undecided
	}
	if offset, ok := aa.Distance(loc.Ptr, s.loc.Ptr); ok && !s.live.isEmpty() {
		if s.live.remove(offset, offset+size); s.live.isEmpty() {
			return killed
		}
	}
	if whole, ok := aa.ObjectSize(object); ok && whole == uint64(size) && aa.SameAddress(object, s.object) {
		return killed
	}
	return undecided
}

func (s *search) isFreed(aa alias.Oracle, call *ir.Value) bool {
	freed := aa.Freed(call)
	return freed != nil && (aa.SameAddress(freed, s.object) || aa.SameAddress(freed, s.loc.Ptr) && s.loc.Size != alias.Anywhere)
}

func (s *search) isInitializedBy(aa alias.Oracle, call ir.Call) bool {
	for i, arg := range call.Args() {
		if call.HasAt(ir.OnParam(i), ir.AttrInitializes) && alias.Object(arg) == s.object {
			return s.isInitialized(aa, call, i)
		}
	}
	return false
}

// isInitialized reports whether a call writes all live bytes through argument i before it reads them.
func (s *search) isInitialized(aa alias.Oracle, call ir.Call, i int) bool {
	offset, ok := aa.Distance(call.Arg(i), s.loc.Ptr)
	// The promise is only for calls that return.
	mayUnwindHere := call.Op() != ir.OpCall && !call.Has(ir.AttrNoUnwind) && !call.HasAt(ir.OnParam(i), ir.AttrDeadOnUnwind)
	if !ok || s.live.isEmpty() || mayUnwindHere || call.HasBundles() || call.HasAt(ir.OnParam(i), ir.AttrByVal) {
		return false
	}
	if aa.Effects(call).At(ir.OtherMem).Reads() && aa.ReachableBefore(s.object, call.Value) != ir.NoModRef {
		return false
	}
	for j, arg := range call.Args() {
		if j != i && arg.Type().Scalar().IsPointer() && (arg.Type().IsVector() || aa.MayAlias(alias.Around(arg), s.loc)) {
			return false
		}
	}
	attr, _ := call.AttrAt(ir.OnParam(i), ir.AttrInitializes)
	live := s.live
	for _, span := range attr.Intervals() {
		live.remove(offset+span.Lo.Int64(), offset+span.Hi.Int64())
	}
	return live.isEmpty()
}
