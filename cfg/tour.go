package cfg

import (
	"iter"

	"github.com/ir-opt/iropt/internal/dense"
)

// A tour is a tree of small numbers whose root is 0, kept as its Euler tour: a list in which each
// node has one mark before its descendants and one after them. The marks carry ascending labels with
// gaps, so that ancestry is two comparisons and stays so under edits (Dietz and Sleator, "Two
// algorithms for maintaining order in a list").
type tour struct {
	nodes []tourNode
}

type tourNode struct {
	marks  [2]tourMark // the opening and the closing one
	parent int32
}

type tourMark struct {
	label      uint64 // 0 if the node is not in the tree
	next, prev markID
}

// A markID is twice a node, plus one for its closing mark.
type markID int32

const (
	labelGap = 1 << 30
	lastMark = markID(1) // the root's closing mark
)

func opening(n int32) markID { return markID(2 * n) }
func closing(n int32) markID { return markID(2*n + 1) }

func (m markID) node() int32 { return int32(m >> 1) }
func (m markID) opens() bool { return m&1 == 0 }

func (t *tour) mark(m markID) *tourMark { return &t.nodes[m>>1].marks[m&1] }

// reset leaves only the root, and room for the nodes below limit.
func (t *tour) reset(limit int) {
	t.nodes = dense.Zeroed(t.nodes, limit)
	t.nodes[0].marks = [2]tourMark{{label: 1, next: lastMark}, {label: 1 << 63}}
}

func (t *tour) has(n int32) bool { return int(n) < len(t.nodes) && t.nodes[n].marks[0].label != 0 }

func (t *tour) parent(n int32) int32 { return t.nodes[n].parent }

// encloses reports whether a is b or an ancestor of it. Both are in the tree.
func (t *tour) encloses(a, b int32) bool {
	outer, inner := &t.nodes[a].marks, t.nodes[b].marks[0].label
	return outer[0].label <= inner && inner < outer[1].label
}

// commonAncestor climbs from both nodes at once, so it takes as long as the shorter way.
func (t *tour) commonAncestor(a, b int32) int32 {
	for !t.encloses(a, b) {
		a, b = b, t.parent(a)
	}
	return a
}

// children yields n's children from first to last.
func (t *tour) children(n int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for m := t.mark(opening(n)).next; m.opens(); {
			child := m.node()
			m = t.mark(closing(child)).next
			if !yield(child) {
				return
			}
		}
	}
}

// span yields the marks from first up to but not including end.
func (t *tour) span(first, end markID) iter.Seq[markID] {
	return func(yield func(markID) bool) {
		for m := first; m != end && yield(m); m = t.mark(m).next {
		}
	}
}

// inside yields the marks of n's descendants.
func (t *tour) inside(n int32) iter.Seq[markID] { return t.span(t.mark(opening(n)).next, closing(n)) }

// attach makes n the last child of parent and leaves the labels to relabel. It builds a whole tree.
func (t *tour) attach(n, parent int32) {
	t.nodes[n].parent = parent
	t.link(opening(n), closing(parent))
	t.link(closing(n), closing(parent))
}

func (t *tour) relabel() {
	label := uint64(1)
	for m := range t.inside(0) {
		label += labelGap
		t.mark(m).label = label
	}
}

func (t *tour) link(m, before markID) {
	prev := t.mark(before).prev
	*t.mark(m) = tourMark{next: before, prev: prev}
	t.mark(prev).next, t.mark(before).prev = m, m
}

func (t *tour) unlink(m markID) {
	old := *t.mark(m)
	t.mark(old.prev).next, t.mark(old.next).prev = old.next, old.prev
	*t.mark(m) = tourMark{}
}

// insert links and labels a mark. Where there is no gap it spreads out the shortest run of n marks
// whose labels span more than n², which takes logarithmic amortized time.
func (t *tour) insert(m, before markID) {
	t.link(m, before)
	floor := t.mark(t.mark(m).prev).label
	n, end := uint64(2), before
	for end != lastMark && t.mark(end).label-floor <= n*n {
		n, end = n+1, t.mark(end).next
	}
	step := min((t.mark(end).label-floor)/n, labelGap)
	for m := range t.span(m, end) {
		floor += step
		t.mark(m).label = floor
	}
}

// add makes n a child of parent whose marks come directly before first and end. The children of
// parent between those two become n's.
func (t *tour) add(n, parent int32, first, end markID) {
	t.nodes = dense.Extended(t.nodes, int(n)+1)
	t.nodes[n].parent = parent
	t.insert(opening(n), first)
	t.insert(closing(n), end)
	for child := range t.children(n) {
		t.nodes[child].parent = n
	}
}

// addLeaf makes n the last child of parent.
func (t *tour) addLeaf(n, parent int32) { t.add(n, parent, closing(parent), closing(parent)) }

// addBelow puts n between parent and all its children.
func (t *tour) addBelow(n, parent int32) {
	t.add(n, parent, t.mark(opening(parent)).next, closing(parent))
}

// addAbove puts n between child and its parent.
func (t *tour) addAbove(n, child int32) {
	t.add(n, t.parent(child), opening(child), t.mark(closing(child)).next)
}

// remove takes n out, and its children take its place.
func (t *tour) remove(n int32) {
	for child := range t.children(n) {
		t.nodes[child].parent = t.parent(n)
	}
	t.unlink(opening(n))
	t.unlink(closing(n))
}

// move makes n the last child of parent, in time proportional to n's descendants.
func (t *tour) move(n, parent int32) {
	if t.parent(n) == parent {
		return
	}
	if t.encloses(n, parent) {
		panic("cfg: moving a node of a tree below itself")
	}
	t.nodes[n].parent = parent
	for m, done := opening(n), false; !done; {
		next := t.mark(m).next
		t.unlink(m)
		t.insert(m, closing(parent))
		m, done = next, m == closing(n)
	}
}

// moveNear is move where the order of children does not matter. Moving n past a stretch of marks is
// the same as moving those past n, so it looks for the least work: within n, to its left and to its right.
func (t *tour) moveNear(n, parent int32) {
	if t.parent(n) == parent || t.encloses(n, parent) {
		t.move(n, parent)
		return
	}
	left, right := opening(n), closing(n)
	for range t.inside(n) {
		if left != opening(0) {
			left = t.mark(left).prev
		}
		if right != lastMark {
			right = t.mark(right).next
		}
		switch {
		case left == opening(parent):
			t.shift(t.mark(left).next, opening(n), t.mark(closing(n)).next)
		case left == closing(parent):
			t.shift(left, opening(n), t.mark(closing(n)).next)
		case right == opening(parent):
			t.shift(t.mark(closing(n)).next, t.mark(right).next, opening(n))
		case right == closing(parent):
			t.shift(t.mark(closing(n)).next, right, opening(n))
		default:
			continue
		}
		t.nodes[n].parent = parent
		return
	}
	t.move(n, parent)
}

// shift moves the marks from first up to but not including end to just before another mark.
func (t *tour) shift(first, end, before markID) {
	for m := first; m != end; {
		next := t.mark(m).next
		t.unlink(m)
		t.insert(m, before)
		m = next
	}
}
