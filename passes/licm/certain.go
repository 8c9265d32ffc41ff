package licm

import (
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
)

// A certainty tells which instructions run whenever a loop is entered.
//
// It follows the first iteration through the blocks in reverse postorder, and counts the edges that are
// under way. A block is certain if all of them lead to it. The walk ends where control may go
// elsewhere for good: out of the loop, round it, round an endless cycle, or into a call that does not return.
type certainty struct {
	reached  ir.BlockMap[bool]
	arriving ir.BlockMap[int32] // negative once the walk has passed the block
	barrier  *ir.Value          // the instruction in a reached block after which nothing is certain
	underWay int32
	// observable says that something so far may keep an endless cycle from being undefined.
	observable bool
}

// includes reports whether v is certain to run.
func (c *certainty) includes(v *ir.Value) bool {
	return c.reached.Get(v.Block()) && (c.barrier == nil || c.barrier.Block() != v.Block() || !c.barrier.ComesBefore(v))
}

func (c *certainty) compute(m *mover) {
	c.reached.Reset()
	c.arriving.Reset()
	c.barrier, c.underWay, c.observable = nil, 0, false
	for _, b := range m.blocks {
		c.underWay -= c.arriving.Get(b)
		c.arriving.Set(b, -1)
		c.reached.Set(b, c.underWay == 0)
		for v := range b.Instrs() {
			if v.Op().IsPure() {
				continue
			}
			if !v.AlwaysContinues() {
				c.barrier = v
				return
			}
			c.observable = c.observable || v.IsVolatile() || v.IsAtomic() ||
				v.Op().IsCall() && v.Access() != ir.NoModRef && !v.IsAssumeLike()
		}
		if !c.leave(m, b) {
			return
		}
	}
}

// leave puts the edges of b under way, and reports whether the walk can go on.
func (c *certainty) leave(m *mover, b *ir.Block) bool {
	for succ := range b.Succs() {
		switch {
		case !m.loop.Contains(succ):
			if taken := m.firstSuccessor(b); taken == nil || taken == succ {
				return false
			}
		case c.arriving.Get(succ) >= 0:
			*c.arriving.At(succ)++
			c.underWay++
		case succ == m.loop.Header() || !c.ends(m, b, succ):
			return false
		}
	}
	return true
}

// ends reports whether the cycle that an edge closes cannot go on forever.
func (c *certainty) ends(m *mover, from, to *ir.Block) bool {
	inner := m.Loops.Of(to)
	return to.Function().Has(ir.AttrWillReturn) ||
		inner.Header() == to && from == inner.Latch() && !c.observable && looputil.MustProgress(inner)
}

// firstSuccessor returns where b goes in the first iteration, or nil if that is not known.
func (m *mover) firstSuccessor(b *ir.Block) *ir.Block {
	branch := b.Terminator()
	if branch.Op() != ir.OpCondBr || branch.Operand(0).Op() != ir.OpICmp {
		return local.KnownSuccessor(branch)
	}
	compare := branch.Operand(0)
	x, y := m.firstValue(compare.Operand(0)), m.firstValue(compare.Operand(1))
	if x == nil || y == nil {
		return nil
	}
	switch truth := simplify.At(m.c.Cache, m.preheader.Terminator()).Compare(compare.Predicate(), 0, x, y); {
	case truth == nil:
	case truth.IsOne():
		return b.Succ(0)
	case truth.IsZero():
		return b.Succ(1)
	}
	return nil
}

// firstValue returns what v is in the first iteration, if that is at hand before the loop.
func (m *mover) firstValue(v *ir.Value) *ir.Value {
	if phi, ok := v.AsPhi(); ok && v.Block() == m.loop.Header() {
		v = phi.ValueFor(m.preheader)
	}
	if m.loop.Defines(v) || v.IsUndefOrPoison() {
		return nil
	}
	return v
}
