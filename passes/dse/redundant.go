package dse

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/membytes"
)

func (e *eliminator) aliasingChanged() {
	if graph := memssa.Key.Cached(e.c.Cache); graph != nil {
		graph.AliasingChanged()
	}
}

// changesNothing reports whether a write leaves memory as it was.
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
	if e.zeroesZeros(v, fill, loc) {
		return true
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
	return e.aa.AllocationOf(object).Kind&ir.AllocZeroed != 0 && e.isUnwrittenSince(object, v, loc)
}
