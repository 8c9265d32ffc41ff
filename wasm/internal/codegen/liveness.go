package codegen

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/wasm"
)

// Positions number the steps of all blocks in order. A block has one more before its steps, where its
// phis are defined, and one after them, where it branches.
type extent struct {
	first, last int32
	horizon     int32 // no later position leads back to the block
	liveIn      int32 // the last search that found its value live on entry
	liveOut     int32
}

// A span is the positions from start up to but not including end.
type span struct{ start, end int32 }

// spans are sorted and disjoint.
type spans []span

// endingFrom returns the index of the first span whose end is at least the given one.
func (s spans) endingFrom(end int32) int {
	i, _ := slices.BinarySearchFunc(s, end, func(y span, end int32) int { return cmp.Compare(y.end, end) })
	return i
}

// holds reports whether a span of s has a position in common with x.
func (s spans) holds(x span) bool {
	i := s.endingFrom(x.start + 1)
	return i < len(s) && s[i].start < x.end
}

func (s spans) overlaps(t spans) bool {
	if len(s) < len(t) {
		s, t = t, s
	}
	return slices.ContainsFunc(t, s.holds)
}

// union adds t to s.
func (s spans) union(t spans) spans {
	for _, x := range t {
		first := s.endingFrom(x.start)
		end := first
		for ; end < len(s) && s[end].start <= x.end; end++ {
			x = span{min(x.start, s[end].start), max(x.end, s[end].end)}
		}
		s = slices.Replace(s, first, end, x)
	}
	return s
}

// lifetime is what the allocator knows of a value that is kept in a local.
type lifetime struct {
	defined int32
	lastUse int32 // an index of allocator.uses, from 1
	local   wasm.LocalID
	leader  *Node // of the values that share its local, or nil if it is that
	live    spans // of all those, if it is the leader
}

// A use is a read of a local, which must hold its value up to end.
type use struct {
	block    *Block
	end      int32
	previous int32
}

// findUses numbers the positions, and lists the values that need a local with their uses.
func (a *allocator) findUses(f *Func) {
	a.values, a.uses = append(a.values[:0], f.params...), append(a.uses[:0], use{})
	read := func(n *Node, b *Block, end int32) {
		a.uses = append(a.uses, use{b, end, n.lastUse})
		n.lastUse = int32(len(a.uses) - 1)
	}
	next := int32(0)
	for _, b := range f.order {
		b.first, b.last = next, next+int32(len(b.code))+1
		next = b.last + 1
		b.phis = slices.DeleteFunc(b.phis, func(n *Node) bool { return n.uses == 0 })
		for _, n := range b.phis {
			n.defined, a.values = b.first, append(a.values, n)
			for _, e := range b.preds {
				e.copies = f.copies.append(e.copies, phiCopy{n, e.args[n.index]})
			}
		}
		for i, s := range b.code {
			if position := b.first + 1 + int32(i); s.Op == wasm.OpLocalGet {
				read(s.value, b, position)
			} else if s.value != nil {
				s.value.defined, a.values = position, append(a.values, s.value)
			}
		}
	}
	for _, b := range f.order {
		for _, e := range b.succs {
			for _, c := range e.copies {
				if c.from.kind != constant {
					read(c.from, b, b.last+1)
				}
			}
		}
	}
}

func findHorizons(order []*Block) {
	start, end := 0, int32(0)
	for i, b := range order {
		end = max(end, b.last)
		for _, e := range b.preds {
			end = max(end, e.from.last)
		}
		for ; end == b.last && start <= i; start++ {
			order[start].horizon = end
		}
	}
}

// findLifetime walks back from each use of a value to its definition. Once the function's budget is
// spent, it takes the value to be live wherever it might be.
func (a *allocator) findLifetime(n *Node) {
	a.startSearch()
	a.found = append(a.found, span{n.defined, n.defined + 1})
	for i := n.lastUse; i != 0; i = a.uses[i].previous {
		a.reach(n, a.uses[i].block, a.uses[i].end)
	}
	for ; a.budget > 0 && a.continueSearch(n); a.budget-- {
	}
	for _, b := range a.work {
		a.found = append(a.found, span{n.defined, b.horizon + 1})
	}
	n.live = a.endSearch()
}

func (a *allocator) startSearch() {
	a.search++
	a.found, a.work = a.found[:0], a.work[:0]
}

// reach notes that n is live in b up to a position.
func (a *allocator) reach(n *Node, b *Block, end int32) {
	if b == n.block {
		a.found = append(a.found, span{n.defined, end})
		return
	}
	a.found = append(a.found, span{b.first, end})
	if b.liveIn != a.search {
		b.liveIn, a.work = a.search, append(a.work, b)
	}
}

// continueSearch looks at the predecessors of one more block, if there is one.
func (a *allocator) continueSearch(n *Node) bool {
	if len(a.work) == 0 {
		return false
	}
	b := a.work[len(a.work)-1]
	a.work = a.work[:len(a.work)-1]
	for _, e := range b.preds {
		if e.from.liveOut != a.search {
			e.from.liveOut = a.search
			a.reach(n, e.from, e.from.last+1)
		}
	}
	return true
}

func (a *allocator) endSearch() spans {
	slices.SortFunc(a.found, func(x, y span) int { return int(x.start - y.start) })
	a.joined = a.joined[:0].union(a.found)
	return append(a.spans.take(len(a.joined))[:0], a.joined...)
}
