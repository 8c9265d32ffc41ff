package cfg

import (
	"math"
	"math/bits"

	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
)

// Frontiers finds dominance frontiers, or over a [PostDomTree] control dependences. It takes linear
// space even where the frontiers are quadratic, and a query costs a logarithm for each block of its
// answer, however much the block dominates.
//
// The frontier of b is the targets of the edges that leave b's subtree and whose target's immediate
// dominator is above b (Sreedhar and Gao, "A linear time algorithm for placing φ-nodes"). With edges
// listed by their sources in preorder, a subtree is a range, and a tree of minima finds those edges.
type Frontiers struct {
	nodes   []frontierNode // by block ID
	targets []*ir.Block    // of the edges that are not the tree's own
	// keys is a binary heap of minima, whose leaves go with targets. An edge is in the frontier of the
	// blocks above its source whose preorder number is greater than its key. The key is at least the
	// number of the previous source with the same target, so a range yields each target once.
	keys   []int32
	hidden []hiddenEdge
	found  ir.BlockMap[struct{}]
}

type frontierNode struct {
	preorder   int32 // from 1; 0 for an unreachable block
	first, end int32 // the subtree's edges
	lastSource int32 // the preorder number of the latest edge's source, while edges are listed
}

type hiddenEdge struct{ leaf, key int32 }

// Compute prepares fr for the dominance frontiers of t's function as it is now, and returns it.
func (fr *Frontiers) Compute(t *DomTree) *Frontiers { return fr.compute(&t.Tree, forward) }

// ComputePost prepares fr for post-dominance frontiers, and returns it. That of a block is the blocks
// whose terminators decide whether it runs.
func (fr *Frontiers) ComputePost(t *PostDomTree) *Frontiers { return fr.compute(&t.Tree, backward) }

func (fr *Frontiers) compute(t *Tree, dir direction) *Frontiers {
	fr.nodes = dense.Zeroed(fr.nodes, len(t.blocks))
	fr.targets, fr.keys = fr.targets[:0], fr.keys[:0]
	count := int32(0)
	for b, entering := range t.Walk(nil) {
		node := &fr.nodes[b.ID()]
		if !entering {
			node.end = int32(len(fr.targets))
			continue
		}
		count++
		node.preorder, node.first = count, int32(len(fr.targets))
		if dir == forward {
			for succ := range b.Succs() {
				fr.addEdge(t, b, succ)
			}
		} else {
			for pred := range b.Preds() {
				fr.addEdge(t, b, pred)
			}
		}
	}
	n := len(fr.keys)
	fr.keys = append(fr.keys, fr.keys...)
	for i := n - 1; i > 0; i-- {
		fr.keys[i] = min(fr.keys[2*i], fr.keys[2*i+1])
	}
	return fr
}

func (fr *Frontiers) addEdge(t *Tree, from, to *ir.Block) {
	source, target := fr.nodes[from.ID()].preorder, &fr.nodes[to.ID()]
	key := max(fr.nodes[t.tour.parent(idOf(to))].preorder, target.lastSource)
	if key < source {
		fr.targets, fr.keys = append(fr.targets, to), append(fr.keys, key)
		target.lastSource = source
	}
}

// Append appends b's frontier to dst: the blocks that b does not strictly dominate, but a predecessor
// of which it dominates.
func (fr *Frontiers) Append(dst []*ir.Block, b *ir.Block) []*ir.Block {
	fr.found.Reset()
	dst = fr.collect(dst, b)
	fr.restore()
	return dst
}

// AppendIterated appends to dst, once each, the frontiers of blocks, the frontiers of those, and so on.
// That is where a variable assigned in blocks may need a phi. If accept is not nil, the blocks that it
// refuses are neither appended nor followed. It is asked once for each.
func (fr *Frontiers) AppendIterated(dst, blocks []*ir.Block, accept func(*ir.Block) bool) []*ir.Block {
	fr.found.Reset()
	kept := len(dst)
	for _, b := range blocks {
		dst = fr.collect(dst, b)
	}
	for next := kept; next < len(dst); next++ {
		if b := dst[next]; accept == nil || accept(b) {
			dst[kept] = b
			kept++
			dst = fr.collect(dst, b)
		}
	}
	fr.restore()
	return dst[:kept]
}

// collect appends the blocks of b's frontier that were not found before.
func (fr *Frontiers) collect(dst []*ir.Block, b *ir.Block) []*ir.Block {
	if b.ID() >= len(fr.nodes) {
		return dst
	}
	node, n := fr.nodes[b.ID()], int32(len(fr.targets))
	for at, end := node.first+n, node.end+n; at < end; {
		height := min(bits.TrailingZeros32(uint32(at)), bits.Len32(uint32(end-at))-1)
		for top := at >> height; fr.keys[top] < node.preorder; {
			target := fr.hideEdge(top, node.preorder)
			if _, found := fr.found.Lookup(target); !found {
				fr.found.Set(target, struct{}{})
				dst = append(dst, target)
			}
		}
		at += 1 << height
	}
	return dst
}

// hideEdge returns the target of the first edge under heap node i with a key below bound. The rest
// of the query does not see that edge again.
func (fr *Frontiers) hideEdge(i, bound int32) *ir.Block {
	n := int32(len(fr.targets))
	for i < n {
		if i *= 2; fr.keys[i] >= bound {
			i++
		}
	}
	fr.hidden = append(fr.hidden, hiddenEdge{i, fr.keys[i]})
	fr.setKey(i, math.MaxInt32)
	return fr.targets[i-n]
}

func (fr *Frontiers) restore() {
	for _, edge := range fr.hidden {
		fr.setKey(edge.leaf, edge.key)
	}
	fr.hidden = fr.hidden[:0]
}

func (fr *Frontiers) setKey(i, key int32) {
	for ; i > 0 && fr.keys[i] != key; i /= 2 {
		fr.keys[i] = key
		key = min(key, fr.keys[i^1])
	}
}
