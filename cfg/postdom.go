package cfg

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// A PostDomTree is the dominator tree of the reversed graph. Its virtual root is a common exit, which
// follows each block without successors and one block of each cycle that cannot be left. Calls that
// do not return are not edges, so a post-dominator need not run.
type PostDomTree struct {
	Tree
	roots []*ir.Block
}

// NewPostDomTree returns f's post-dominator tree.
func NewPostDomTree(f *ir.Function) *PostDomTree { return new(PostDomTree).Compute(f) }

// Compute makes t the post-dominator tree of f, and returns it.
func (t *PostDomTree) Compute(f *ir.Function) *PostDomTree {
	t.reset(f)
	t.solver.reset(f)
	t.roots = t.roots[:0]
	for b := range f.Blocks() {
		if b.NumSuccs() == 0 {
			t.addRoot(b)
		}
	}
	if len(t.solver.vertices) <= f.NumBlocks() {
		t.addEndlessRoots(f)
	}
	t.build()
	return t
}

func (t *PostDomTree) addRoot(b *ir.Block) {
	t.roots = append(t.roots, b)
	t.solver.search(b, backward)
}

// addEndlessRoots picks a root in each strongly connected component that no edge leaves. As in
// Kosaraju's algorithm, the last block from which a round of backward searches has to start is in
// such a component. The choice does not depend on the order of use lists.
func (t *PostDomTree) addEndlessRoots(f *ir.Function) {
	s := &t.solver
	var starts []*ir.Block
	exiting := len(s.vertices)
	// These searches must leave the vertices so far as they are, so they run on a solver of their own.
	var scout solver
	scout.reset(f)
	for _, root := range t.roots {
		scout.search(root, backward)
	}
	for b := range f.Blocks() {
		if !scout.reached(b) {
			starts = append(starts, b)
			scout.search(b, backward)
		}
	}
	scout.forget(exiting)
	for _, start := range slices.Backward(starts) {
		if !s.reached(start) {
			scout.search(start, forward)
			t.addRoot(scout.vertices[len(scout.vertices)-1].block)
		}
	}
}

// Roots returns the blocks with an edge to the common exit. The slice is t's own.
func (t *PostDomTree) Roots() []*ir.Block { return t.roots }

// Equal reports whether two trees give each block the same immediate post-dominator.
func (t *PostDomTree) Equal(other *PostDomTree) bool { return t.equal(&other.Tree) }
