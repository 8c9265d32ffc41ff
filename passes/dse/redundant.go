package dse

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/membytes"
)

func (e *eliminator) aliasingChanged() {
	if graph := memssa.Key.Cached(e.c.Cache); graph != nil {
		graph.AliasingChanged()
	}
}

// changesNothing reports whether a write leaves memory as it was, or now does so since it was allocated zeroed.
func (e *eliminator) changesNothing(v *ir.Value) bool {
	loc, fill := alias.LocationOf(v), (*ir.Value)(nil)
	if mem, ok := v.AsMemIntrinsic(); ok {
		if !mem.IsSet() && e.aa.SameAddress(mem.Dest(), mem.Source()) {
			return true
		}
		if loc = alias.DestOf(mem); mem.IsSet() {
			fill = mem.Source()
		}
	} else if v.Op() != ir.OpStore || v.IsAtomic() {
		return false
	} else if fill = membytes.Repeated(v.Operand(0)); e.storesBack(v, loc) || e.storesKnownValue(v, loc) {
		return true
	}
	if e.zeroesZeros(v, fill, loc) || e.allocatesZeros(v, fill) {
		return true
	}
	if v.Op() == ir.OpStore && v.Operand(0).HasOneUse() || v.Op() != ir.OpStore && fill == nil || !e.filled.Add(loc.Ptr, loc.Size) {
		return false
	}
	graph := memssa.Of(e.c.Cache)
	earlier := graph.Instr(graph.ClobberBefore(untyped(loc), v))
	if earlier == nil {
		return false
	}
	if earlier.Op() == ir.OpStore {
		return v.Op() == ir.OpStore && earlier.Operand(0) == v.Operand(0) && alias.TagsOf(earlier) == loc.Tags &&
			e.aa.SameAddress(earlier.Operand(1), loc.Ptr)
	}
	if set, ok := earlier.AsMemIntrinsic(); ok && set.IsSet() && set.Source() == fill {
		_, within := membytes.Within(e.aa, loc, alias.DestOf(set))
		return within || v.IdenticalWhenDefined(earlier, ir.AnyCallAttrs)
	}
	return false
}

// untyped drops the type of a write, which may be what changes the type of the memory.
func untyped(loc alias.Location) alias.Location {
	loc.Tags.TBAA = nil
	return loc
}

// storesBack reports whether a store puts back what a load found at the same place.
func (e *eliminator) storesBack(store *ir.Value, loc alias.Location) bool {
	load, ok := store.Operand(0).AsLoad()
	return ok && e.aa.SameAddress(load.Pointer(), loc.Ptr) && e.isUnwrittenSince(load.Value, store, loc)
}

// isUnwrittenSince reports whether nothing writes loc between since and the write that it dominates.
func (e *eliminator) isUnwrittenSince(since, write *ir.Value, loc alias.Location) bool {
	graph := memssa.Of(e.c.Cache)
	clobber := graph.ClobberBefore(untyped(loc), write)
	return graph.Instr(clobber) == since || graph.Dominates(clobber, since)
}

// storesKnownValue reports whether the branch that leads to a store has found that value there.
func (e *eliminator) storesKnownValue(store *ir.Value, loc alias.Location) bool {
	b, value := store.Block(), store.Operand(0)
	if b.IsEntry() || !value.Type().IsInt() && value.Op() != ir.OpNull {
		return false
	}
	dom := analysis.Dominators.Of(e.c.Cache)
	branch := dom.IDom(b).Terminator()
	if branch.Op() != ir.OpCondBr || branch.Operand(0).Op() != ir.OpICmp {
		return false
	}
	test := branch.Operand(0)
	load, ok := test.Operand(0).AsLoad()
	if !ok || !test.Predicate().IsEquality() || test.Operand(1) != value || !e.aa.SameAddress(load.Pointer(), loc.Ptr) {
		return false
	}
	equal := branch.Succ(0)
	if test.Predicate() == ir.NE {
		equal = branch.Succ(1)
	}
	return dom.EdgeDominates(branch.Block(), equal, b) && e.isUnwrittenSince(load.Value, store, loc)
}

// zeroesZeros reports whether a write fills memory with zeros that was allocated so.
func (e *eliminator) zeroesZeros(v, fill *ir.Value, loc alias.Location) bool {
	if fill == nil || !fill.IsZero() {
		return false
	}
	object := alias.Object(loc.Ptr)
	const zeroed = ir.Allocates | ir.AllocZeroed
	return e.aa.AllocationOf(object).Kind&zeroed == zeroed && e.isUnwrittenSince(object, v, loc)
}

// allocatesZeros turns a malloc into calloc if the write v zeroes all of it, unless it failed.
func (e *eliminator) allocatesZeros(v, fill *ir.Value) bool {
	set, ok := v.AsMemIntrinsic()
	if !ok || fill == nil || !fill.IsZero() {
		return false
	}
	malloc, f := set.Dest(), v.Function()
	if fn := e.aa.LibFunc(malloc); fn == nil || fn.ID != "malloc" || malloc.Op() != ir.OpCall || malloc.Operand(0) != set.Length() {
		return false
	}
	if f.IsSanitized() || f.Name() == "calloc" || (ir.Call{Value: malloc}).HasBundles() || !followsOnSuccess(v, malloc) ||
		!e.isUnwrittenSince(malloc, v, alias.DestOf(set)) {
		return false
	}
	size := set.Length()
	callee := e.c.Target().Library.Declare(f, "calloc", ir.FuncOf(malloc.Type(), size.Type(), size.Type()))
	if callee == nil {
		return false
	}
	calloc := ir.Before(malloc).Call(callee, ir.ConstInt(size.Type(), 1), size)
	calloc.SetConv(callee.Conv)
	calloc.TakeName(malloc)
	malloc.ReplaceAndErase(calloc.Value)
	memssa.Of(e.c.Cache).Place(calloc.Value)
	e.count("mallocs turned into calloc")
	return true
}

// followsOnSuccess reports whether v is in the block of an allocation, or in the next unless that gave null.
func followsOnSuccess(v, allocation *ir.Value) bool {
	if v.Block() == allocation.Block() {
		return true
	}
	branch := allocation.Block().Terminator()
	if branch.Op() != ir.OpCondBr {
		return false
	}
	pred, x, y := match.Compare(branch.Operand(0), branch.Succ(0) == v.Block())
	return v.Block().SinglePred() == allocation.Block() && x == allocation && pred == ir.NE && y.Op() == ir.OpNull
}
