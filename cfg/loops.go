package cfg

import (
	"iter"
	"slices"

	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
)

// Loops is the nest of a function's natural loops. A natural loop is a header, and the blocks that it
// dominates and that can return to it. A cycle with several entries is no loop: see [Loops.HasIrreducibleCycle].
type Loops struct {
	nest        tour    // its nodes are loop IDs
	loops       []*Loop // by ID; the first is nil
	innermost   ir.BlockMap[*Loop]
	irreducible bool

	order  Order
	found  []foundLoop
	work   []*ir.Block
	layout []*ir.Block
	spare  []Loop
	seen   ir.BlockMap[bool]
	listed ir.BlockMap[bool]
}

// A foundLoop is a loop while the nest is being found. Inner loops are found first.
type foundLoop struct {
	parent    int32
	outermost int32 // a union-find link towards the outermost loop found so far
	size      int32 // in blocks, those of inner loops included
	next      int32 // where in the layout its next block goes
}

// NewLoops returns the loops of the function that dom is of.
func NewLoops(dom *DomTree) *Loops { return new(Loops).Compute(dom) }

// Compute makes ls the loops of the function that dom is of, and returns it. The loops that it had
// before are void. It takes nearly linear time and linear space, however deep the nest is.
func (ls *Loops) Compute(dom *DomTree) *Loops {
	ls.innermost.Reset()
	ls.loops, ls.irreducible = append(ls.loops[:0], nil), false
	ls.nest.reset(1)
	if dom.fn.NumBlocks() <= 1 {
		return ls
	}
	blocks := ls.order.Compute(dom.fn).ReversePostorder()
	ls.findHeaders(dom)
	if len(ls.loops) == 1 {
		return ls
	}
	ls.found = dense.Zeroed(ls.found, len(ls.loops))
	for _, l := range slices.Backward(ls.loops[1:]) {
		ls.findBody(l, dom)
	}
	ls.arrange(blocks)
	return ls
}

// findHeaders makes a loop for each header, in reverse postorder, so outer loops have smaller IDs.
func (ls *Loops) findHeaders(dom *DomTree) {
	headers := ls.work[:0]
	for i, b := range ls.order.ReversePostorder() {
		isHeader := false
		for pred := range b.Preds() {
			if ls.order.Index(pred) >= i {
				closes := dom.Dominates(b, pred)
				isHeader, ls.irreducible = isHeader || closes, ls.irreducible || !closes
			}
		}
		if isHeader {
			headers = append(headers, b)
		}
	}
	ls.spare, ls.work = dense.Zeroed(ls.spare, len(headers)), headers
	for i, header := range headers {
		ls.spare[i] = Loop{owner: ls, id: int32(i + 1), header: header}
		ls.loops = append(ls.loops, &ls.spare[i])
	}
}

// findBody walks back from l's latches to its header, and steps over the loops inside.
func (ls *Loops) findBody(l *Loop, dom *DomTree) {
	found := &ls.found[l.id]
	found.outermost, found.size = l.id, 1
	ls.innermost.Set(l.header, l)
	work := ls.work[:0]
	for pred := range l.header.Preds() {
		if dom.Dominates(l.header, pred) {
			work = append(work, pred)
		}
	}
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if !dom.IsReachable(b) {
			continue
		}
		if inner := ls.Of(b); inner == nil {
			ls.innermost.Set(b, l)
			found.size++
		} else if id := ls.outermostFound(inner.id); id != l.id {
			ls.found[id].parent, ls.found[id].outermost = l.id, l.id
			found.size += ls.found[id].size
			b = ls.loops[id].header
		} else {
			continue
		}
		for pred := range b.Preds() {
			work = append(work, pred)
		}
	}
	ls.work = work
}

func (ls *Loops) outermostFound(id int32) int32 {
	for ls.found[id].outermost != id {
		link := &ls.found[id].outermost
		*link = ls.found[*link].outermost
		id = *link
	}
	return id
}

// arrange builds the nest, and lays the blocks out so that each loop is a stretch of one slice.
func (ls *Loops) arrange(reversePostorder []*ir.Block) {
	ls.nest.reset(len(ls.loops))
	ls.layout = dense.Zeroed(ls.layout, len(reversePostorder))
	for _, b := range reversePostorder {
		l := ls.Of(b)
		if l == nil {
			continue
		}
		found := &ls.found[l.id]
		if b == l.header {
			ls.nest.attach(l.id, found.parent)
			outer := &ls.found[found.parent]
			found.next = outer.next
			outer.next += found.size
			l.blocks = ls.layout[found.next:outer.next:outer.next]
		}
		ls.layout[found.next] = b
		found.next++
	}
	ls.nest.relabel()
}

// Of returns the innermost loop that b is in, or nil.
func (ls *Loops) Of(b *ir.Block) *Loop { return ls.innermost.Get(b) }

// IsHeader reports whether b is a loop's header.
func (ls *Loops) IsHeader(b *ir.Block) bool {
	l := ls.Of(b)
	return l != nil && l.header == b
}

// IsEmpty reports whether there is no loop.
func (ls *Loops) IsEmpty() bool { return ls.nest.mark(opening(0)).next == lastMark }

// IDLimit returns a number above the ID of each loop.
func (ls *Loops) IDLimit() int { return len(ls.loops) }

// HasIrreducibleCycle reports whether the function had, when ls was computed, a reachable cycle with
// several entries.
func (ls *Loops) HasIrreducibleCycle() bool { return ls.irreducible }

// TopLevel yields the loops that are in no other, in the order of the program.
func (ls *Loops) TopLevel() iter.Seq[*Loop] { return ls.children(0) }

func (ls *Loops) children(id int32) iter.Seq[*Loop] {
	return func(yield func(*Loop) bool) {
		for child := range ls.nest.children(id) {
			if !yield(ls.loops[child]) {
				return
			}
		}
	}
}

// InnermostFirst returns all loops, each after those inside it, and otherwise in the order of the program.
func (ls *Loops) InnermostFirst() []*Loop { return ls.appendInside(nil, 0, false) }

// OutermostFirst returns all loops, each before those inside it, and otherwise in the order of the program.
func (ls *Loops) OutermostFirst() []*Loop { return ls.appendInside(nil, 0, true) }

func (ls *Loops) appendInside(dst []*Loop, id int32, preorder bool) []*Loop {
	for m := range ls.nest.inside(id) {
		if m.opens() == preorder {
			dst = append(dst, ls.loops[m.node()])
		}
	}
	return dst
}

// Common returns the innermost loop that contains both a and b. Any of the three may be nil.
func (ls *Loops) Common(a, b *Loop) *Loop {
	return ls.loops[ls.nest.commonAncestor(a.node(), b.node())]
}

// Equal reports whether two nests have loops with the same headers, parents and blocks.
func (ls *Loops) Equal(other *Loops) bool {
	loops := ls.OutermostFirst()
	if len(loops) != len(other.OutermostFirst()) {
		return false
	}
	for _, l := range loops {
		twin := other.Of(l.header)
		if twin.Header() != l.header || twin.Parent().Header() != l.Parent().Header() || len(twin.Blocks()) != len(l.Blocks()) {
			return false
		}
		if l.Parent() == nil && slices.ContainsFunc(l.Blocks(), func(b *ir.Block) bool { return ls.Of(b).Header() != other.Of(b).Header() }) {
			return false
		}
	}
	return true
}
