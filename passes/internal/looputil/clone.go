package looputil

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// A Cost says what copying some blocks of a loop would take.
type Cost struct {
	// Size counts the instructions that become machine code.
	Size int
	// Unique is set if the blocks must not be copied at all.
	Unique bool
	// Convergent is set if they must not come to depend on a new condition.
	Convergent bool
}

// Measure returns the cost of copying blocks, which are in l.
func Measure(l *cfg.Loop, blocks ...*ir.Block) (cost Cost) {
	for _, b := range blocks {
		cost.Unique = cost.Unique || b.IsAddressTaken()
		for v := range b.Instrs() {
			if !IsFree(v) {
				cost.Size++
			}
			cost.Unique = cost.Unique || isUnique(l, v)
			cost.Convergent = cost.Convergent || v.IsConvergent()
		}
	}
	return cost
}

// CanDuplicate reports whether there may be several copies of l. See also [Cost.Convergent].
func CanDuplicate(l *cfg.Loop) bool { return !Measure(l, l.Blocks()...).Unique }

// IsFree reports whether v is left out of [Cost.Size].
func IsFree(v *ir.Value) bool {
	switch v.Op() {
	case ir.OpPhi, ir.OpBr, ir.OpBitCast, ir.OpFreeze, ir.OpTrunc, ir.OpPtrToInt, ir.OpIntToPtr, ir.OpExtractValue:
		return true
	case ir.OpGEP:
		gep, _ := v.AsGEP()
		_, constant := gep.ConstOffset()
		return constant
	}
	return v.IsAssumeLike()
}

func isUnique(l *cfg.Loop, v *ir.Value) bool {
	if v.Op() == ir.OpIndirectBr || v.Op() == ir.OpCallBr {
		return true
	}
	if call, ok := v.AsCall(); ok && call.Has(ir.AttrNoDuplicate) {
		return true
	}
	if v.Type().IsTokenLike() { // no phi can merge the copies
		for user := range v.Users() {
			if !l.Defines(user) {
				return true
			}
		}
	}
	return false
}

// CloneLoop copies l, which is loop-closed, to just before the block at, and returns the copy as a
// loop in parent. The copy leaves to the same exits, whose phis get entries for it. The caller must
// then make it entered by way of idom, and mend the phis of its header. The analyses are updated as if
// that had been done and l were still entered too.
func (e *Editor) CloneLoop(cloner *ir.Cloner, l, parent *cfg.Loop, idom, at *ir.Block) *cfg.Loop {
	blocks := e.InOrder(l)
	cloner.Blocks(idom.Function(), at, blocks)
	e.exits = l.AppendExits(e.exits[:0])
	for _, exit := range e.exits {
		for phi := range exit.Phis() {
			for i := range phi.NumIncoming() {
				if from := phi.IncomingBlock(i); e.order.Contains(from) {
					phi.AddIncoming(cloner.Value(phi.Operand(i)), cloner.Block(from))
				}
			}
		}
	}
	e.preds = e.AppendDominated(e.preds[:0], l, blocks...)
	e.Dom.AddBlock(cloner.Block(blocks[0]), idom)
	for _, b := range blocks[1:] {
		e.Dom.AddBlock(cloner.Block(b), cloner.Block(e.Dom.IDom(b)))
	}
	for _, b := range e.preds {
		old := e.Dom.IDom(b)
		if common := e.Dom.CommonDominator(old, cloner.Block(old)); common != old {
			e.Dom.SetIDom(b, common)
		}
	}
	return e.Loops.Clone(l, parent, cloner.Block)
}
