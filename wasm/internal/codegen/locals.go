package codegen

import (
	"slices"

	"github.com/ir-opt/iropt/wasm"
)

// A phiCopy gives a phi its value along an edge.
type phiCopy struct{ to, from *Node }

// An allocator gives each value a local. A phi and its operands share one unless they are live
// together, and so do any other values.
type allocator struct {
	values []*Node // in the order of their definitions
	uses   []use
	spans  pool[span]

	search int32
	budget int // of blocks, for all searches
	found  []span
	joined spans
	work   []*Block
}

func (a *allocator) run(f *Func) {
	a.spans.reset()
	a.findUses(f)
	findHorizons(f.order)
	const blocksPerUse = 64
	a.search, a.budget = 0, blocksPerUse*(len(a.uses)+len(f.order))
	for _, n := range a.values {
		a.findLifetime(n)
	}
	for _, b := range f.order {
		for i := range b.code {
			if s, position := &b.code[i], b.first+1+int32(i); s.Op == wasm.OpLocalGet {
				s.isLast = !s.value.live.holds(span{position, position + 1})
			}
		}
	}
	// A copy on one of several edges costs a block too, so those have the first choice.
	for _, shared := range [...]bool{true, false} {
		for _, b := range f.order {
			if len(b.succs) > 1 == shared {
				for _, e := range b.succs {
					e.copies = slices.DeleteFunc(e.copies, coalesce)
				}
			}
		}
	}
	a.useInitialZeros(f)
	for _, b := range f.order {
		placeCopies(f, b)
	}
	a.assignLocals(f)
}

func (n *Node) web() *Node {
	for ; n.leader != nil; n = n.leader {
		if next := n.leader.leader; next != nil {
			n.leader = next
		}
	}
	return n
}

// coalesce makes a copy needless if it can.
func coalesce(c phiCopy) bool {
	if c.from.kind == constant {
		return false
	}
	x, y := c.to.web(), c.from.web()
	if x == y || x.live.overlaps(y.live) {
		return x == y
	}
	if y.kind == parameter || x.kind != parameter && len(y.live) > len(x.live) {
		x, y = y, x
	}
	y.leader, x.live = x, x.live.union(y.live)
	return true
}

// useInitialZeros drops the copies of zero to a phi whose local can stay as the function began.
func (a *allocator) useInitialZeros(f *Func) {
	const maxBlocks = 64
	type claim struct {
		web  *Node
		live spans
	}
	var claims []claim
	initial := &Node{block: f.entry}
	for _, b := range f.order {
		var path spans // all that can run before the end of b
		searched := false
		for _, e := range b.succs {
			e.copies = slices.DeleteFunc(e.copies, func(c phiCopy) bool {
				if c.from.kind != constant || c.from.Type == wasm.V128 || c.from.Instr.Op == wasm.OpRefFunc || c.from.Instr.Bits() != 0 {
					return false
				}
				if !searched {
					searched = true
					a.startSearch()
					a.reach(initial, b, b.last+1)
					for len(a.found) < maxBlocks && a.continueSearch(initial) {
					}
					if len(a.work) == 0 {
						path = a.endSearch()
					}
				}
				if path == nil || c.to.web().live.overlaps(path) {
					return false
				}
				claims = append(claims, claim{c.to.web(), path})
				return true
			})
		}
	}
	for _, c := range claims {
		c.web.live = c.web.live.union(c.live)
	}
}

// placeCopies turns the copies on b's edges into steps. They go before the branch if the other edges
// cannot tell, and otherwise in a new block.
func placeCopies(f *Func, b *Block) {
	atEnd := span{b.last, b.last + 1}
	for _, e := range b.succs {
		if len(e.copies) == 0 {
			continue
		}
		holder := b
		switch {
		case len(b.succs) == 1:
		case slices.ContainsFunc(e.copies, func(c phiCopy) bool { return c.to.web().live.holds(atEnd) }):
			holder = f.splitEdge(e)
		default:
			for _, c := range e.copies {
				c.to.web().live = c.to.web().live.union(spans{atEnd})
			}
		}
		// The stack makes the copies simultaneous.
		for _, c := range e.copies {
			holder.code = f.steps.append(holder.code, readStep(c.from))
		}
		for _, c := range slices.Backward(e.copies) {
			holder.code = f.steps.append(holder.code, localStep(wasm.OpLocalSet, c.to))
		}
	}
}

// assignLocals gives each web the first local that is free for all its life.
func (a *allocator) assignLocals(f *Func) {
	f.locals = f.locals[:0]
	var taken []spans
	var ofType [256][]wasm.LocalID
	webs := slices.DeleteFunc(slices.Clone(a.values), func(n *Node) bool { return n.leader != nil })
	slices.SortStableFunc(webs, func(x, y *Node) int { return int(x.live[0].start - y.live[0].start) })
	for _, n := range webs { // the parameters come first, and are all live at the start
		free := slices.IndexFunc(ofType[n.Type], func(id wasm.LocalID) bool { return !taken[id].overlaps(n.live) })
		if free < 0 {
			free, ofType[n.Type] = len(ofType[n.Type]), append(ofType[n.Type], wasm.LocalID(len(f.locals)))
			f.locals, taken = append(f.locals, n.Type), append(taken, nil)
		}
		n.local = ofType[n.Type][free]
		taken[n.local] = taken[n.local].union(n.live)
	}
}
