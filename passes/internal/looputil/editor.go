// Package looputil holds what loop passes share: the canonical forms, the hints in loop metadata, and
// edits of loops that keep the dominator tree and the loop nest up to date.
package looputil

import (
	"iter"
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/ssa"
)

// An Editor changes the loops of one function. It keeps Dom and Loops true, and loop-closed form
// unless KeepLCSSA is cleared.
type Editor struct {
	cfg.Editor

	closer ssa.LoopCloser
	order  cfg.Order
	seen   ir.BlockMap[bool]
	preds  []*ir.Block
	exits  []*ir.Block
}

// Edit starts a loop pass. It returns nil if f has no loop, mostly without computing an analysis.
// Otherwise the pass has promised to keep the dominator tree and the nest up to date.
func Edit(c *pipeline.Context, f *ir.Function) *Editor {
	e := pipeline.Scratch[Editor](c)
	if analysis.Loops.Cached(c.Cache) == nil && !e.branchesBackwards(f) {
		return nil
	}
	if e.Loops = analysis.Loops.Of(c.Cache); e.Loops.IsEmpty() {
		return nil
	}
	e.Dom, e.KeepLCSSA = analysis.Dominators.Of(c.Cache), true
	analysis.Dominators.Keep(c.Cache)
	analysis.Loops.Keep(c.Cache)
	return e
}

// branchesBackwards reports whether an edge goes against the order of the blocks, as one of each cycle must.
func (e *Editor) branchesBackwards(f *ir.Function) bool {
	e.seen.Reset()
	for b := range f.Blocks() {
		e.seen.Set(b, true)
		for succ := range b.Succs() {
			if e.seen.Get(succ) {
				return true
			}
		}
	}
	return false
}

// Close puts l and the loops in it in loop-closed form, and reports whether they were not.
func (e *Editor) Close(l *cfg.Loop) bool { return e.closer.CloseLoop(e.Loops, l) }

// CloseValues restores loop-closed form for some instructions that have gained uses or have moved.
func (e *Editor) CloseValues(values ...*ir.Value) bool {
	return e.closer.CloseValues(e.Loops, values...)
}

// CanReplace reports whether all uses of the instruction v can take with and stay loop-closed.
func (e *Editor) CanReplace(v, with *ir.Value) bool {
	if !with.IsInstruction() {
		return true
	}
	l := e.Loops.Of(with.Block())
	return l == nil || l.Contains(v.Block())
}

// InOrder returns l's blocks so that each comes before its successors, except along the edges that
// close cycles. The slice is good until the next call of it or of [Editor.CloneLoop].
func (e *Editor) InOrder(l *cfg.Loop) []*ir.Block {
	return e.order.ComputeRegion(l.Header(), l.Contains).ReversePostorder()
}

// maxHeight is how many levels of loops a loop may contain and still be optimized. Work on a loop
// takes time in proportion to all that is in it, which adds up to the square of a nest's depth.
const maxHeight = 32

// Shallow returns the loops, each after those inside it, without the outer levels of very deep nests.
func (e *Editor) Shallow() []*cfg.Loop {
	heights := make([]int, e.Loops.IDLimit())
	return slices.DeleteFunc(e.Loops.InnermostFirst(), func(l *cfg.Loop) bool {
		if parent := l.Parent(); parent != nil {
			heights[parent.ID()] = max(heights[parent.ID()], heights[l.ID()]+1)
		}
		return heights[l.ID()] > maxHeight
	})
}

// Simplified yields the loops of [Editor.Shallow] that are in simplified form when their turn comes. It
// leaves out loops that are added meanwhile.
func (e *Editor) Simplified() iter.Seq[*cfg.Loop] {
	return func(yield func(*cfg.Loop) bool) {
		for _, l := range e.Shallow() {
			if l.IsSimplified() && !yield(l) {
				return
			}
		}
	}
}

// AppendDominated appends the blocks outside l whose immediate dominator is one of some blocks.
func (e *Editor) AppendDominated(dst []*ir.Block, l *cfg.Loop, blocks ...*ir.Block) []*ir.Block {
	for _, b := range blocks {
		for child := range e.Dom.Children(b) {
			if !l.Contains(child) {
				dst = append(dst, child)
			}
		}
	}
	return dst
}

// RaiseDominators mends the tree after new paths have come to bypass the immediate dominators of some
// blocks. Those of all other blocks must be right.
func (e *Editor) RaiseDominators(blocks []*ir.Block) {
	for changed := true; changed; {
		changed = false
		for _, b := range blocks {
			idom := e.Dom.IDom(b)
			for pred := range b.Preds() {
				idom = e.Dom.CommonDominator(idom, pred)
			}
			if idom != e.Dom.IDom(b) {
				e.Dom.SetIDom(b, idom)
				changed = true
			}
		}
	}
}
