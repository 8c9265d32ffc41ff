package instcombine

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// storeToNowhere deals with a store that cannot run. It stays, for simplifycfg to see.
func (c *combiner) storeToNowhere(v *ir.Value) *ir.Value {
	store := ir.Access{Value: v}
	switch p := store.Pointer(); {
	case !c.isInvalidAddress(p) || !store.IsUnordered():
		return nil
	case p.IsUndefOrPoison():
		c.eraseFrom(v.Next())
		c.dead.Set(v.Block(), true)
		return c.eraseBeforeUnreachable(v)
	case !store.Stored().IsPoison():
		return c.setOperand(v, 0, ir.Poison(store.Stored().Type()))
	}
	return nil
}

// removeIdleStore erases a store that leaves memory as it may be taken to be already.
func (c *combiner) removeIdleStore(v *ir.Value) *ir.Value {
	store := ir.Access{Value: v}
	stored, p := store.Stored(), store.Pointer()
	if !store.IsUnordered() || c.isInvalidAddress(p) {
		return nil
	}
	if stored.IsPoison() || c.isConstantMemory(p) {
		return c.erase(v)
	}
	if stored.Op() != ir.OpLoad || stored.Block() != v.Block() || !sameAddress(stored.Operand(0), p) {
		return nil
	}
	for prev, n := v.Prev(), 0; n < alias.DefaultScan && !prev.MayWrite(); prev, n = prev.Prev(), n+1 {
		if prev == stored {
			return c.erase(v)
		}
	}
	return nil
}

func (c *combiner) isConstantMemory(p *ir.Value) bool {
	g, ok := alias.Object(p).AsGlobal()
	return ok && g.Constant
}

func sameAddress(p, q *ir.Value) bool {
	return p == q || p.Op() == ir.OpGEP && q.Op() == ir.OpGEP && p.IdenticalWhenDefined(q, 0)
}

// removeOverwrittenStore erases a store that v makes up for before anything can notice.
func (c *combiner) removeOverwrittenStore(v *ir.Value) *ir.Value {
	store := ir.Access{Value: v}
	for prev, n := v.Prev(), 0; prev != nil && n < alias.DefaultScan; prev, n = prev.Prev(), n+1 {
		if earlier, ok := prev.AsStore(); ok {
			if sameAddress(earlier.Pointer(), store.Pointer()) && earlier.Stored().Type() == store.Stored().Type() &&
				earlier.IsUnordered() && store.IsUnordered() && earlier.Ordering() <= store.Ordering() {
				c.erase(prev)
				return v
			}
			return nil
		}
		if !prev.Op().IsPure() && (prev.Access() != ir.NoModRef || !prev.AlwaysContinues()) {
			return nil
		}
	}
	return nil
}

// retypeStore stores a value in the type that it was cast from.
func (c *combiner) retypeStore(v *ir.Value) *ir.Value {
	cast := v.Operand(0)
	if cast.Op() != ir.OpBitCast || !(ir.Access{Value: v}).IsUnordered() {
		return nil
	}
	if t := cast.Operand(0).Type(); v.IsAtomic() && !canBeAtomic(t) || t.Kind() == ir.AMXType || cast.Type().Kind() == ir.AMXType {
		return nil
	}
	return c.setOperand(v, 0, cast.Operand(0))
}

func (c *combiner) unpackStore(v *ir.Value) *ir.Value {
	whole := v.Operand(0)
	t := whole.Type()
	if !canUnpack(t) || !(ir.Access{Value: v}).IsSimple() {
		return nil
	}
	for i := range t.Len() {
		member, offset := c.b.ExtractValue(whole, uint32(i)), int64(t.Offset(i))
		store := c.b.Store(member, c.ptrAdd(ir.InBounds|ir.NUSW, v.Operand(1), offset))
		store.SetAlign(v.Align().AtOffset(offset)).CopyMetadata(v, ir.MDAliasScope, ir.MDNoAlias)
	}
	return c.erase(v)
}

// mergeStores replaces the stores to one address on both ways into a block by one store of a phi. The
// ways are the arms of a diamond, or a triangle's arm and head.
func (c *combiner) mergeStores(branch *ir.Value) *ir.Value {
	v, arm, join := branch.Prev(), branch.Block(), branch.Succ(0)
	if v == nil || v.Op() != ir.OpStore || join == arm || join.Label().HasAtLeastUses(3) || !(ir.Access{Value: v}).IsUnordered() {
		return nil
	}
	var other *ir.Value
	for pred := range join.Preds() {
		if pred != arm && pred != join && !c.isDeadEdge(pred, join) {
			other = matchingStore(v, pred)
		}
	}
	if p := v.Operand(1); other == nil || c.isInvalidAddress(p) || !c.facts.IsAvailableIn(p, join) {
		return nil
	}
	stored := v.Operand(0)
	c.moveTo(join.FirstInsertionPoint())
	c.b.Loc = debuginfo.MergeLocations(v.Module(), v.Loc(), other.Loc())
	if other.Operand(0) != stored {
		phi := c.b.Phi(stored.Type())
		phi.AddIncoming(stored, arm)
		phi.AddIncoming(other.Operand(0), other.Block())
		stored = phi.SetName("storemerge")
	}
	merged := c.remake(v, v.Type(), stored)
	local.Merge(merged, other, local.Moves)
	merged.SetAlign(min(v.Align(), other.Align())).SetLoc(c.b.Loc)
	c.erase(v)
	c.erase(other)
	return branch
}

// matchingStore returns the store at the end of b that can be merged with v, or nil.
func matchingStore(v *ir.Value, b *ir.Block) *ir.Value {
	branch := b.Terminator()
	isTriangle := branch.Op() == ir.OpCondBr && v.Block().SinglePred() == b
	if !isTriangle && branch.Op() != ir.OpBr {
		return nil
	}
	other := previousEffect(branch)
	if other == nil || other.Op() != ir.OpStore || other.Operand(1) != v.Operand(1) || !other.SameOperation(v, ir.AnyAlign) {
		return nil
	}
	if isTriangle {
		first := v
		for n := 0; first.Prev() != nil; first, n = first.Prev(), n+1 {
			if n == maxScan || !first.Prev().Op().IsPure() {
				return nil
			}
		}
	}
	return other
}

// maxScan bounds the instructions in a row that a rewrite looks at.
const maxScan = 32

// previousEffect returns the nearest instruction before v in its block that is not pure, or nil.
func previousEffect(v *ir.Value) *ir.Value {
	for range maxScan {
		if v = v.Prev(); v == nil || !v.Op().IsPure() {
			return v
		}
	}
	return nil
}

// removeRepeatedFence erases a fence next to one that is at least as strong.
func (c *combiner) removeRepeatedFence(v *ir.Value) *ir.Value {
	for _, other := range [...]*ir.Value{v.Next(), v.Prev()} {
		if other == nil || other.Op() != ir.OpFence || other.SyncScope() != v.SyncScope() {
			continue
		}
		if other.Ordering() == v.Ordering() || other.Ordering() > max(v.Ordering(), ir.Release) && (v.SyncScope() == "" || v.SyncScope() == "singlethread") {
			return c.erase(v)
		}
	}
	return nil
}
