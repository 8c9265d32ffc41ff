package cfg

import (
	"slices"

	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
)

// A solver finds immediate dominators by the semi-NCA algorithm (Georgiadis, Tarjan and Werneck,
// "Finding dominators in practice"). Its vertices are numbered in depth-first preorder. Vertex 0 is
// a virtual root, with an edge to each block that a search starts from.
type solver struct {
	vertexOf []int32 // by block ID; 0 until the block is reached
	vertices []vertex
	edges    []inEdge // edge 0 ends a list
	pending  []visit
	path     []int32
}

type vertex struct {
	block    *ir.Block
	idom     int32 // the parent in the search, until solve
	ancestor int32 // in the forest of finished vertices, with paths compressed
	semi     int32
	least    int32 // the smallest semi on the path up to ancestor
	firstIn  int32
}

type inEdge struct{ from, next int32 }

type visit struct {
	block *ir.Block
	from  int32
}

type direction bool

const (
	forward  direction = false
	backward direction = true
)

func (s *solver) reset(f *ir.Function) {
	s.vertexOf = dense.Zeroed(s.vertexOf, f.BlockIDLimit())
	s.vertices = append(slices.Grow(s.vertices[:0], f.NumBlocks()+1), vertex{})
	s.edges = append(s.edges[:0], inEdge{})
}

func (s *solver) reached(b *ir.Block) bool { return s.vertexOf[b.ID()] != 0 }

// search numbers the blocks that root leads to, and records the edges between them.
func (s *solver) search(root *ir.Block, dir direction) {
	pending := append(s.pending[:0], visit{block: root})
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		b := next.block
		v := s.vertexOf[b.ID()]
		if v != 0 {
			s.edges = append(s.edges, inEdge{next.from, s.vertices[v].firstIn})
			s.vertices[v].firstIn = int32(len(s.edges) - 1)
			continue
		}
		v = int32(len(s.vertices))
		s.vertexOf[b.ID()] = v
		s.vertices = append(s.vertices, vertex{block: b, idom: next.from, ancestor: next.from, least: v})
		if dir == backward {
			for pred := range b.Preds() {
				pending = append(pending, visit{pred, v})
			}
			continue
		}
		first := len(pending)
		for succ := range b.Succs() {
			pending = append(pending, visit{succ, v})
		}
		slices.Reverse(pending[first:])
	}
	s.pending = pending
}

// forget undoes the searches that were made since there were n vertices.
func (s *solver) forget(n int) {
	for _, v := range s.vertices[n:] {
		s.vertexOf[v.block.ID()] = 0
	}
	s.vertices = s.vertices[:n]
}

func (s *solver) solve() {
	vertices := s.vertices
	for v := int32(len(vertices) - 1); v > 0; v-- {
		semi := vertices[v].idom
		for e := vertices[v].firstIn; e != 0; e = s.edges[e].next {
			semi = min(semi, s.leastSemi(s.edges[e].from, v))
		}
		vertices[v].semi, vertices[v].least = semi, semi
	}
	for v := 1; v < len(vertices); v++ {
		s.findIDom(&vertices[v])
	}
}

// findIDom climbs from v's parent to the first dominator that is no later than v's semidominator.
// All earlier vertices have their dominators. A plain climb is quadratic on some graphs, so ancestor
// and least are reused as a skew-binary jump pointer and a depth (Myers, "An applicative
// random-access stack").
func (s *solver) findIDom(v *vertex) {
	vertices, idom := s.vertices, v.idom
	for idom > v.semi {
		if jump := vertices[idom].ancestor; jump > v.semi {
			idom = jump
		} else {
			idom = vertices[idom].idom
		}
	}
	parent := &vertices[idom]
	jump := &vertices[parent.ancestor]
	v.idom, v.ancestor, v.least = idom, idom, parent.least+1
	if parent.least-jump.least == jump.least-vertices[jump.ancestor].least {
		v.ancestor = jump.ancestor
	}
}

// leastSemi returns v if it is not finished, and otherwise the smallest semidominator among it and
// its finished ancestors. The vertices after current are finished.
func (s *solver) leastSemi(v, current int32) int32 {
	vertices, path := s.vertices, s.path[:0]
	for ; vertices[v].ancestor > current; v = vertices[v].ancestor {
		path = append(path, v)
	}
	for _, below := range slices.Backward(path) {
		vertices[below].ancestor = vertices[v].ancestor
		vertices[below].least = min(vertices[below].least, vertices[v].least)
		v = below
	}
	s.path = path
	return vertices[v].least
}
