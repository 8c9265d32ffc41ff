package codegen

import (
	"slices"

	"github.com/ir-opt/iropt/wasm"
)

// computeOrder finds the reachable blocks, their reverse postorder and their predecessors.
func (f *Func) computeOrder() {
	for _, b := range f.order {
		b.index, b.preds = 0, b.preds[:0]
	}
	type visit struct {
		block *Block
		left  int
	}
	f.order, f.entry.index, f.exit.index = f.order[:0], -1, -1
	for stack := []visit{{f.entry, len(f.entry.succs)}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.left--; top.left < 0 {
			f.order, stack = append(f.order, top.block), stack[:len(stack)-1]
		} else if next := top.block.succs[top.left].to; next.index == 0 {
			next.index, stack = -1, append(stack, visit{next, len(next.succs)})
		}
	}
	slices.Reverse(f.order)
	for i, b := range f.order {
		b.index = i + 1
		for _, e := range b.succs {
			if e.to != f.exit {
				e.to.preds = f.edgeLists.append(e.to.preds, e)
			}
		}
	}
}

func (e *edge) retreats() bool { return e.to.index > 0 && e.from.index >= e.to.index }

// splitEdge makes e lead to a new block, which jumps to its target. Predecessors are not updated.
func (f *Func) splitEdge(e *edge) *Block {
	b := f.NewBlock()
	f.Jump(b, Target{Block: e.to})
	e.to = b
	return b
}

// skipEmptyBlocks leads edges past the blocks that do nothing but jump.
func (f *Func) skipEmptyBlocks() {
	for _, b := range slices.Backward(f.order) {
		for _, e := range b.succs {
			// A later block's own edge has been dealt with. One step is enough for the others, and ends.
			if len(e.to.code) == 0 && e.to.ending == jumps {
				e.to = e.to.succs[0].to
			}
		}
		if len(b.operands) == 1 && len(b.succs) > 0 && !slices.ContainsFunc(b.succs, func(e *edge) bool { return e.to != b.succs[0].to }) {
			b.code = append(b.code, step{Instr: wasm.Plain(wasm.OpDrop), pops: 1})
			f.Jump(b, Target{Block: b.succs[0].to})
		}
	}
}

// computeDominators reports whether the graph is reducible. If so, it has found the dominators, for
// which the edges that do not retreat are enough.
func (f *Func) computeDominators() (reducible bool) {
	f.entry.nesting = nesting{skip: f.entry}
	for _, b := range f.order[1:] {
		var idom *Block
		for _, e := range b.preds {
			if idom == nil {
				idom = e.from
			} else if !e.retreats() {
				idom = commonDominator(idom, e.from)
			}
		}
		b.nesting = nesting{idom: idom, skip: idom, depth: idom.depth + 1}
		if above := idom.skip; idom.depth-above.depth == above.depth-above.skip.depth {
			b.skip = above.skip
		}
	}
	for _, b := range f.order {
		for _, e := range b.preds {
			if e.retreats() && commonDominator(b, e.from) != b {
				return false
			}
		}
	}
	return true
}

// commonDominator takes logarithmic time, by skew-binary jumps (Myers, "An applicative random-access stack").
func commonDominator(a, b *Block) *Block {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		switch {
		case a.depth == b.depth && a.skip != b.skip:
			a, b = a.skip, b.skip
		case a.depth > b.depth && a.skip.depth >= b.depth:
			a = a.skip
		default:
			a = a.idom
		}
	}
	return a
}

// addDispatchers gives each cycle with several entries a new header, which goes to one of them as a
// local says. Edges within the cycle stay direct, except those to its first block. Outer cycles come
// first, so that the edges of their dispatchers count as entries of the inner ones.
func (f *Func) addDispatchers() {
	label := &Node{Type: wasm.I32}
	label.local, f.locals = wasm.LocalID(len(f.locals)), append(f.locals, wasm.I32)
	for _, header := range f.order {
		entries := entriesOfCycle(header)
		if len(entries) < 2 {
			continue
		}
		dispatcher := f.NewBlock()
		targets, table := make([]Target, len(entries)), make([]int, len(entries))
		for i, entry := range entries {
			targets[i].Block, table[i] = entry, i
		}
		f.Table(dispatcher, label, targets, table)
		dispatcher.index, dispatcher.code = header.index, []step{readStep(label)}
		f.order = append(f.order, dispatcher) // so that its index is cleared
		for i, entry := range entries {
			entry.preds = append(slices.DeleteFunc(entry.preds, func(e *edge) bool {
				if entry != header && e.from.index >= header.index {
					return false
				}
				e.to = dispatcher
				f.splitEdge(e).code = []step{{Instr: wasm.I32Const(int32(i)), pushes: 1}, localStep(wasm.OpLocalSet, label)}
				return true
			}), dispatcher.succs[i])
		}
	}
}

// entriesOfCycle returns header, and those later blocks that lead back to it and that earlier ones branch to.
func entriesOfCycle(header *Block) []*Block {
	entries := []*Block{header}
	for work := []*Block{header}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, e := range b.preds {
			if from := e.from; from.index < header.index && b != header && entries[len(entries)-1] != b {
				entries = append(entries, b)
			} else if from.index > header.index && from.cycle != header {
				from.cycle, work = header, append(work, from)
			}
		}
	}
	return entries
}
