// Package divergence finds the values and branches on which the threads of a GPU's group may disagree.
//
// Divergence starts at the sources that the target names, such as a thread's index, and spreads in three
// ways: to the users of a value; to the phis where the paths of a divergent branch meet; and to the
// users outside a loop that threads leave in different iterations (Rosemann, Moll and Hack, "An
// abstract interpretation for SPMD divergence on reducible control flow graphs").
package divergence

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// Key is the analysis.
var Key = &analysis.Key[Info]{Name: "uniformity", Compute: compute}

// Of returns the divergence of the cache's function. On a target that is no GPU it costs nothing.
func Of(c *analysis.Cache) *Info { return Key.Of(c) }

// Info is the divergence of one function. What has been added since it was computed counts as divergent.
type Info struct {
	isGPU bool
	// all is set where there are divergent branches in a graph that is irreducible or too tangled.
	all     bool
	uniform ir.ValueMap[bool]
	left    ir.BlockMap[bool] // the headers of loops with a divergent exit
	solver  solver
}

// IsDivergent reports whether threads that run together may have different values for v. For an
// instruction without a result, such as a branch, that is asked of its operands.
func (info *Info) IsDivergent(v *ir.Value) bool {
	return info.isGPU && v.IsLocal() && (info.all || !info.uniform.Get(v))
}

// HasDivergentChoice reports whether threads may disagree on the condition of a branch or select in f,
// which is the function that was analyzed.
func (info *Info) HasDivergentChoice(f *ir.Function) bool {
	if !info.isGPU {
		return false
	}
	for v := range f.Instrs() {
		if v.NumSuccs() > 1 && info.IsDivergent(v) || v.Op() == ir.OpSelect && info.IsDivergent(v.Operand(0)) {
			return true
		}
	}
	return false
}

// HasDivergentExit reports whether threads may leave l in different iterations.
func (info *Info) HasDivergentExit(l *cfg.Loop) bool {
	return info.isGPU && (info.all || info.left.Get(l.Header()))
}

// A solver spreads divergence through a function.
type solver struct {
	*Info
	target  model
	order   *cfg.Order
	loops   *cfg.Loops
	pending []*ir.Value
	paths   paths
	budget  int
}

// The search for joins may take this many steps, and this many more for each block.
const (
	baseBudget     = 1 << 16
	budgetPerBlock = 64
)

func compute(c *analysis.Cache, f *ir.Function, info *Info) {
	triple := c.Target().Triple
	if info.isGPU, info.all = triple.IsGPU(), false; !info.isGPU {
		return
	}
	info.uniform.Reset()
	info.left.Reset()
	s := &info.solver
	s.Info, s.target, s.order, s.loops = info, modelOf(triple), analysis.Order.Of(c), analysis.Loops.Of(c)
	s.pending, s.budget = s.pending[:0], baseBudget+budgetPerBlock*f.NumBlocks()
	for _, arg := range f.Args() {
		s.start(arg, s.target.argumentDiverges(f, arg))
	}
	for v := range f.Instrs() {
		s.start(v, s.target.behavior(v) == alwaysDivergent)
	}
	for i := 0; i < len(s.pending) && !info.all; i++ {
		v := s.pending[i]
		for user := range v.Users() {
			s.taint(user)
		}
		if v.NumSuccs() > 1 && s.order.Contains(v.Block()) {
			s.splitAt(v.Block())
		}
	}
}

func (s *solver) start(v *ir.Value, diverges bool) {
	if s.uniform.Set(v, !diverges); diverges {
		s.pending = append(s.pending, v)
	}
}

func (s *solver) taint(v *ir.Value) {
	if s.uniform.Get(v) && s.target.behavior(v) != alwaysUniform {
		s.start(v, true)
	}
}

// taintJoin is for a block that threads may reach by different edges.
func (s *solver) taintJoin(b *ir.Block) {
	for phi := range b.Phis() {
		if s.budget--; s.uniform.Get(phi.Value) && !hasOneValue(phi) {
			s.taint(phi.Value)
		}
	}
}

// hasOneValue reports whether all the entries of phi that are defined are the same.
func hasOneValue(phi ir.Phi) bool {
	var only *ir.Value
	for value := range phi.Incoming() {
		if value == only || value.IsUndefOrPoison() {
			continue
		}
		if only != nil {
			return false
		}
		only = value
	}
	return true
}

// taintLeavers is for a loop that threads may leave in different iterations.
func (s *solver) taintLeavers(l *cfg.Loop) {
	s.left.Set(l.Header(), true)
	s.budget -= len(l.Blocks())
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			for user := range v.Users() {
				if !l.Defines(user) {
					s.taint(user)
				}
			}
		}
	}
}
