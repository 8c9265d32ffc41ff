package instcombine

// The pass may not change edges. It empties the code that cannot run, so that it feeds no phi and
// holds no use, and leaves the blocks to simplifycfg.

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

func (c *combiner) isDead(b *ir.Block) bool { return c.hasDeadEdges && c.dead.Get(b) }

func (c *combiner) isDeadEdge(from, to *ir.Block) bool {
	if c.isDead(from) {
		return true
	}
	branch := from.Terminator()
	if branch.Op() != ir.OpCondBr && branch.Op() != ir.OpSwitch {
		return false
	}
	cond := branch.Operand(0)
	return cond.IsUndefOrPoison() || cond.Op() == ir.OpConstInt && c.takenSuccessor(branch) != to
}

// takenSuccessor remembers its answer, since each of a large switch's successors asks.
func (c *combiner) takenSuccessor(branch *ir.Value) *ir.Block {
	if branch.Op() == ir.OpCondBr {
		return local.KnownSuccessor(branch)
	}
	taken := c.taken.At(branch)
	if *taken == nil {
		*taken = local.KnownSuccessor(branch)
	}
	return *taken
}

// enter empties a block that only dead edges lead to.
func (c *combiner) enter(b *ir.Block) {
	if !c.hasDeadEdges || b.IsEntry() {
		return
	}
	for pred := range b.Preds() {
		if !c.isDeadEdge(pred, b) && !c.facts.Dominates(b, pred) {
			return
		}
	}
	c.kill(b)
}

func (c *combiner) kill(b *ir.Block) {
	c.dead.Set(b, true)
	c.eraseFrom(b.First())
}

// eraseFrom erases first and the rest of its block, as far as the structure of the function allows.
func (c *combiner) eraseFrom(first *ir.Value) {
	b, stop := first.Block(), first.Prev()
	for v := range b.Backward() {
		if v == stop {
			break
		}
		if v.Type().IsTokenLike() || v.IsMustTail() {
			continue
		}
		if v.HasUses() {
			c.replaceUses(v, ir.Poison(v.Type()))
			c.combined++
		}
		if !v.IsTerminator() && !v.Op().IsPad() {
			c.erase(v)
		}
	}
	c.noteDeadEdges(b)
}

func (c *combiner) noteDeadEdges(from *ir.Block) {
	c.hasDeadEdges = true
	for succ := range from.Succs() {
		if c.generations.Get(succ.First()) != 0 {
			for phi := range succ.Phis() {
				c.revisit(phi.Value)
			}
		}
	}
}

// branchOnConstant notes the edges that a branch cannot take.
func (c *combiner) branchOnConstant(branch *ir.Value) *ir.Value {
	if branch.Operand(0).IsConstant() {
		c.noteDeadEdges(branch.Block())
	}
	return nil
}

// poisonDeadEntries lets a phi forget what comes by dead edges.
func (c *combiner) poisonDeadEntries(v *ir.Value) (result *ir.Value) {
	if !c.hasDeadEdges {
		return nil
	}
	for i, pred := range (ir.Phi{Value: v}).IncomingBlocks() {
		if !v.Operand(i).IsPoison() && c.isDeadEdge(pred, v.Block()) {
			result = c.setOperand(v, i, ir.Poison(v.Type()))
		}
	}
	return result
}

// markUnreachable replaces an instruction whose behavior is undefined by a store to poison, which
// simplifycfg takes for unreachable.
func (c *combiner) markUnreachable(v *ir.Value) *ir.Value {
	m := v.Module()
	c.b.Store(m.Bool(true), ir.Poison(m.Ptr()))
	if v.HasUses() {
		c.replaceUses(v, ir.Poison(v.Type()))
	}
	return c.erase(v)
}

// eraseBeforeUnreachable erases the instructions that can only go on to undefined behavior at v.
func (c *combiner) eraseBeforeUnreachable(v *ir.Value) (result *ir.Value) {
	for prev := v.Prev(); prev != nil; prev = v.Prev() {
		if prev.Op().IsPad() || !prev.AlwaysContinues() || prev.IsVolatile() || prev.Type().IsTokenLike() {
			break
		}
		if prev.HasUses() {
			c.replaceUses(prev, ir.Poison(prev.Type()))
		}
		c.erase(prev)
		result = v
	}
	return result
}
