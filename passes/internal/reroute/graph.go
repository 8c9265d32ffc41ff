// Package reroute edits the edges of a function for passes that simplify its control flow. It keeps
// phis right, erases the blocks that lose their last edge, and lists the blocks to look at again.
// It updates no analysis.
package reroute

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/ssa"
)

// A Graph edits one function at a time, and is meant to be reused. An edit may leave dead blocks and
// conditions, and phis with one value, until [Graph.Settle]. Cycles that can no longer be entered
// stay for the caller to find.
type Graph struct {
	f *ir.Function

	state    ir.BlockMap[blockState]
	queue    []*ir.Block
	head     int
	changed  []*ir.Block // whose neighbors join the queue when it runs out
	weakened []*ir.Block // that have lost an edge
	orphans  []*ir.Value // that have lost a use

	knowsHeaders bool
	hasEndless   bool // see [Graph.NoteEndlessLoops]
	order        cfg.Order

	entryOf ir.BlockMap[int32] // where each block was last seen in a wide phi
	misses  int

	tally   ir.BlockMap[int]
	eraser  local.Eraser
	cloner  ir.Cloner
	updater ssa.Updater
}

type blockState struct{ queued, changed, weakened, header, endless, followed bool }

// Reset turns g to a function, with no block waiting.
func (g *Graph) Reset(f *ir.Function) {
	g.f, g.head, g.knowsHeaders, g.hasEndless = f, 0, false, false
	g.queue, g.changed, g.weakened, g.orphans = g.queue[:0], g.changed[:0], g.weakened[:0], g.orphans[:0]
	g.state.Reset()
	g.entryOf.Reset()
}

// Visit adds b to the blocks that [Graph.Next] returns, unless it is waiting already.
func (g *Graph) Visit(b *ir.Block) {
	if state := g.state.At(b); !state.queued {
		state.queued, g.queue = true, append(g.queue, b)
	}
}

// VisitAll visits each block, in the order of the function.
func (g *Graph) VisitAll() {
	for b := range g.f.Blocks() {
		g.Visit(b)
	}
}

// Changed visits b and its neighbors, once the blocks that are now waiting are done. However often a
// block with many edges changes meanwhile, they are walked once.
func (g *Graph) Changed(b *ir.Block) {
	if state := g.state.At(b); !state.changed {
		state.changed, g.changed = true, append(g.changed, b)
	}
}

// Next returns the block that has waited longest, or nil.
func (g *Graph) Next() *ir.Block {
	for g.head < len(g.queue) || g.refill() {
		b := g.queue[g.head]
		g.head++
		if g.state.At(b).queued = false; b.Function() != nil {
			return b
		}
	}
	return nil
}

func (g *Graph) refill() bool {
	g.queue, g.head = g.queue[:0], 0
	for _, b := range g.changed {
		if g.state.At(b).changed = false; b.Function() == nil {
			continue
		}
		for pred := range b.Preds() {
			g.Visit(pred)
			if above := pred.SinglePred(); above != nil && above.NumSuccs() == 2 {
				g.Visit(above)
			}
		}
		g.Visit(b)
		for succ := range b.Succs() {
			g.Visit(succ)
			if below := succ.SingleSucc(); below != nil {
				g.Visit(below)
			}
		}
	}
	g.changed = g.changed[:0]
	return len(g.queue) > 0
}

// Settle erases the blocks and conditions that edits have left dead, and folds the phis that they have
// left with one value.
func (g *Graph) Settle() {
	for i := 0; i < len(g.weakened); i++ {
		b := g.weakened[i]
		switch g.state.At(b).weakened = false; {
		case b.Function() == nil:
		case !b.IsEntry() && !hasOtherPred(b):
			g.erase(b)
		default:
			g.FoldPhis(b)
			g.Changed(b)
		}
	}
	for _, v := range g.orphans {
		if b := v.Block(); b != nil && g.eraser.EraseIfDead(v) > 0 {
			g.Changed(b)
		}
	}
	g.weakened, g.orphans = g.weakened[:0], g.orphans[:0]
}

func hasOtherPred(b *ir.Block) bool {
	for pred := range b.Preds() {
		if pred != b {
			return true
		}
	}
	return false
}

func (g *Graph) erase(b *ir.Block) {
	g.removeEdgesOf(b.Last())
	ir.EraseBlocks(b)
}

func (g *Graph) weaken(b *ir.Block) {
	if state := g.state.At(b); !state.weakened {
		state.weakened, g.weakened = true, append(g.weakened, b)
		g.passOnEndless(b)
	}
}

// DistinctPreds appends to dst each predecessor of b once.
func (g *Graph) DistinctPreds(dst []*ir.Block, b *ir.Block) []*ir.Block {
	g.tally.Reset()
	for pred := range b.Preds() {
		if seen := g.tally.At(pred); *seen == 0 {
			*seen, dst = 1, append(dst, pred)
		}
	}
	return dst
}

// Replace replaces and erases an instruction, and visits the blocks that used it.
func (g *Graph) Replace(v, with *ir.Value) {
	for user := range v.Users() {
		g.Visit(user.Block())
	}
	v.ReplaceAndErase(with)
}

// EraseIfDead erases v at the next [Graph.Settle] if nothing needs it then, and so on for its operands.
func (g *Graph) EraseIfDead(v *ir.Value) {
	if v.IsInstruction() {
		g.orphans = append(g.orphans, v)
	}
}
