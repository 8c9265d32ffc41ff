package divergence

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// A path is an edge that some threads take. Its label is the last block at which they may have parted
// from others or met them, so paths with different labels bring different threads.
type path struct{ to, label *ir.Block }

// paths follows the threads that one branch has split, through one iteration of one loop.
type paths struct {
	labels   ir.BlockMap[*ir.Block]
	frontier []*ir.Block // the labelled blocks that are yet to be left, latest first
	again    *ir.Block   // the label of the back edges
	out      []path
	sources  []path
}

// splitAt finds where the threads that part at the end of b meet again, from its loop outwards.
func (s *solver) splitAt(b *ir.Block) {
	if s.loops.HasIrreducibleCycle() {
		s.all = true
		return
	}
	p := &s.paths
	p.sources = p.sources[:0]
	for succ := range b.Succs() {
		p.sources = append(p.sources, path{succ, succ})
	}
	for l := s.loops.Of(b); ; l = l.Parent() {
		s.follow(l)
		parts := slices.ContainsFunc(p.out, func(exit path) bool { return exit.label != p.again })
		if s.all || !parts || s.left.Get(l.Header()) {
			return
		}
		// Those that stay may leave later by any exit, at which they meet those that went before.
		s.taintLeavers(l)
		p.sources = p.sources[:0]
		for _, exit := range l.AppendExits(nil) {
			s.taintJoin(exit)
			p.sources = append(p.sources, path{exit, exit})
		}
	}
}

// follow takes the sources through the rest of l, which is nil for the whole function, or until only one is left.
func (s *solver) follow(l *cfg.Loop) {
	p := &s.paths
	p.labels.Reset()
	p.frontier, p.out, p.again = p.frontier[:0], p.out[:0], nil
	for _, source := range p.sources {
		s.arrive(l, source)
	}
	for len(p.frontier) > 1 || len(p.frontier) == 1 && (p.again != nil || len(p.out) > 0) {
		if s.budget < 0 {
			s.all = true
			return
		}
		b := p.frontier[len(p.frontier)-1]
		p.frontier = p.frontier[:len(p.frontier)-1]
		for succ := range b.Succs() {
			if succ == l.Header() || !s.order.IsRetreating(b, succ) || l != nil && !l.Contains(succ) {
				s.arrive(l, path{succ, p.labels.Get(b)})
			}
		}
	}
}

func (s *solver) arrive(l *cfg.Loop, edge path) {
	p := &s.paths
	s.budget--
	switch {
	case edge.to == l.Header():
		s.merge(&p.again, edge)
	case l != nil && !l.Contains(edge.to):
		p.out = append(p.out, edge)
	default:
		if p.labels.Get(edge.to) == nil {
			at, _ := slices.BinarySearchFunc(p.frontier, edge.to, func(a, b *ir.Block) int {
				return cmp.Compare(s.order.Index(b), s.order.Index(a))
			})
			s.budget -= (len(p.frontier) - at) / budgetPerBlock
			p.frontier = slices.Insert(p.frontier, at, edge.to)
		}
		s.merge(p.labels.At(edge.to), edge)
	}
}

// merge adds an edge to the label of its target, which is a join if they differ.
func (s *solver) merge(label **ir.Block, edge path) {
	if *label == nil {
		*label = edge.label
	} else if *label != edge.label {
		*label = edge.to
		s.taintJoin(edge.to)
	}
}
