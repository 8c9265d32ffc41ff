// Package adce removes whatever no effect depends on, through data or through control. Unlike dce it
// assumes everything dead until shown live, so it also finds dead cycles of phis and dead branches
// (Cytron and others, "Efficiently computing static single assignment form and the control dependence
// graph"). Loops stay, since they may never end.
package adce

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is adce.
var Pass = pipeline.FunctionPass{
	Name: "adce",
	Doc:  "Removes the instructions and branches that no effect depends on, dead cycles of phis among them.",
	Run:  run,
}

// A marker finds what is live. A worker reuses one from function to function.
type marker struct {
	live    ir.ValueMap[bool]
	work    []*ir.Value
	needed  ir.BlockMap[bool] // it matters whether the block runs
	fresh   []*ir.Block       // needed blocks whose controlling branches are yet to be marked
	found   []*ir.Block
	control cfg.Frontiers
	doubted []*ir.Value // the instructions that are not live by themselves
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	m := pipeline.Scratch[marker](c)
	m.live.Reset()
	m.needed.Reset()
	m.fresh, m.doubted = m.fresh[:0], m.doubted[:0]
	hasBranches := false
	for v := range f.Instrs() {
		switch {
		case v.Op() == ir.OpBr:
		case isBranch(v):
			m.doubted, hasBranches = append(m.doubted, v), true
		case v.IsSafeToRemove():
			m.doubted = append(m.doubted, v)
		default:
			m.mark(v)
		}
	}
	m.propagate()
	if hasBranches {
		m.markControl(c.Cache)
	}
	return m.sweep(c)
}

func isBranch(v *ir.Value) bool { return v.Op() == ir.OpCondBr || v.Op() == ir.OpSwitch }

func (m *marker) mark(v *ir.Value) {
	if live := m.live.At(v); !*live {
		*live = true
		m.work = append(m.work, v)
	}
}

func (m *marker) need(b *ir.Block) {
	if needed := m.needed.At(b); !*needed {
		*needed = true
		m.fresh = append(m.fresh, b)
	}
}

func (m *marker) propagate() {
	for len(m.work) > 0 {
		v := m.work[len(m.work)-1]
		m.work = m.work[:len(m.work)-1]
		m.need(v.Block())
		for _, operand := range v.Operands() {
			if operand.IsInstruction() {
				m.mark(operand)
			}
		}
		if phi, ok := v.AsPhi(); ok {
			for _, pred := range phi.IncomingBlocks() {
				m.mark(pred.Terminator())
			}
		}
	}
}

// markControl marks the branches that close cycles or decide whether something live runs.
func (m *marker) markControl(cache *analysis.Cache) {
	order, post := analysis.Order.Of(cache), analysis.PostDominators.Of(cache)
	for _, b := range order.ReversePostorder() {
		for succ := range b.Succs() {
			if order.IsRetreating(b, succ) {
				m.mark(b.Terminator())
			}
		}
	}
	for _, root := range post.Roots() {
		if root.NumSuccs() > 0 { // in an endless loop, post-dominance is a fiction
			for b := range post.Subtree(root) {
				m.mark(b.Terminator())
			}
		}
	}
	m.control.ComputePost(post)
	undecided := func(b *ir.Block) bool { return !m.live.Get(b.Terminator()) }
	for m.propagate(); len(m.fresh) > 0; m.propagate() {
		m.found = m.control.AppendIterated(m.found[:0], m.fresh, undecided)
		m.fresh = m.fresh[:0]
		for _, b := range m.found {
			m.mark(b.Terminator())
		}
	}
}

func (m *marker) sweep(c *pipeline.Context) pipeline.Change {
	dead := slices.DeleteFunc(m.doubted, m.live.Get)
	branches := 0
	for _, v := range slices.Backward(dead) {
		if isBranch(v) {
			branches++
		} else if v.HasDebugUsers() {
			debuginfo.Salvage(v)
		}
	}
	for _, v := range dead {
		if !isBranch(v) {
			v.ReplaceAndErase(ir.Poison(v.Type()))
		}
	}
	for _, v := range dead {
		if isBranch(v) {
			local.ReplaceWithBranch(v, shortestWay(v.Block(), analysis.PostDominators.Of(c.Cache)))
		}
	}
	c.Count("instructions removed", len(dead)-branches)
	c.Count("branches removed", branches)
	return pipeline.ChangedInstructions.If(len(dead) > 0) | pipeline.ChangedCFG.If(branches > 0)
}

// shortestWay picks a successor for a dead branch. All lead, through nothing live, to the same block.
func shortestWay(b *ir.Block, post *cfg.PostDomTree) *ir.Block {
	for succ := range b.Succs() {
		if succ == post.IDom(b) {
			return succ
		}
	}
	return b.Succ(0)
}
