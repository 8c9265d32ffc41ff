// Package unswitch moves branches on invariant conditions out of loops.
//
// Taking an edge out of a loop can reshape the whole nest. So the pass works in rounds: each changes
// loops that are not inside each other, with analyses that overlook the edges it removes, and then
// computes them again. The rounds are few, so the cost stays linear.
package unswitch

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/divergence"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/loopform"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is simple-loop-unswitch.
var Pass = pipeline.FunctionPass{
	Name:    "simple-loop-unswitch",
	Doc:     "Tests an invariant condition once before a loop, and not in every iteration.",
	Run:     run,
	Needs:   loopform.Both(),
	Options: []pipeline.Setting{trivial, nontrivial, threshold},
}

var (
	trivial = &pipeline.Option[bool]{
		Param: "trivial", Default: true,
		Doc: "Move branches that leave the loop before it has any effect.",
	}
	nontrivial = &pipeline.Option[bool]{
		Param: "nontrivial", Flag: "enable-nontrivial-unswitch",
		Doc: "Make a copy of a loop for each value of a condition.",
	}
	threshold = &pipeline.Option[int]{
		Flag: "unswitch-threshold", Default: 50,
		Doc: "Copy a loop only if that adds fewer instructions than this.",
	}
)

const (
	maxRounds = 8
	// maxLeafDepth is how far down a tree of ands or ors an invariant operand is sought.
	maxLeafDepth = 4
	// A function may grow by half, and by this many times the threshold.
	spareCopies = 8
)

// An unswitcher is the memory that a worker reuses, and the function that it is at.
type unswitcher struct {
	*looputil.Editor
	c       *pipeline.Context
	threads *divergence.Info
	growth  int // the instructions that copies may still add

	waits     ir.BlockMap[bool] // the headers of loops around one that this round has changed
	known     ir.ValueMap[*ir.Value]
	sizes     ir.BlockMap[int]
	cloner    ir.Cloner
	dominated []*ir.Block

	declarations []*ir.Value // of the scopes that the next guard bypasses
}

func run(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	u := pipeline.Scratch[unswitcher](c)
	u.c = c
	for round := range maxRounds {
		if u.Editor = looputil.Edit(c, f); u.Editor == nil {
			break
		}
		if round == 0 {
			u.growth = f.NumInstrs()/2 + spareCopies*threshold.Get(c)
		}
		if !u.round(nontrivial.Get(c) && !f.OptimizesForSize()) {
			break
		}
		change = pipeline.ChangedCFG
		tidy(c, f)
	}
	return change
}

func (u *unswitcher) round(copies bool) (changed bool) {
	u.waits.Reset()
	if copies {
		u.threads = divergence.Of(u.c.Cache) // while the graph is the one that the analyses describe
	}
	for l := range u.Simplified() {
		if u.waits.Get(l.Header()) || !(trivial.Get(u.c) && u.moveExits(l) || copies && u.version(l)) {
			continue
		}
		changed = true
		for outer := l.Parent(); outer != nil && !u.waits.Get(outer.Header()); outer = outer.Parent() {
			u.waits.Set(outer.Header(), true)
		}
	}
	return changed
}

// tidy removes the paths that a round has ruled out, and restores the loop forms.
func tidy(c *pipeline.Context, f *ir.Function) {
	for b := range f.Blocks() {
		local.FoldTerminator(b)
	}
	analysis.Dominators.Invalidate(c.Cache)
	analysis.Loops.Invalidate(c.Cache)
	c.Invalidate(pipeline.ChangedCFG)
	local.RemoveUnreachableBlocks(f, analysis.Dominators.Of(c.Cache).IsReachable)
	for _, form := range loopform.Both() {
		c.Invalidate(form.Run(c, f))
	}
}

// decider returns an invariant value that makes cond have the given truth if it has that itself, or nil.
func decider(l *cfg.Loop, cond *ir.Value, truth bool, depth int) *ir.Value {
	if cond == nil || cond.IsConstant() {
		return nil
	}
	if !l.Defines(cond) {
		return cond
	}
	if depth == maxLeafDepth {
		return nil
	}
	x, y := match.Both(cond, !truth)
	if leaf := decider(l, x, truth, depth+1); leaf != nil {
		return leaf
	}
	return decider(l, y, truth, depth+1)
}

// frozen returns cond in a form that can be branched on at the end of b.
func (u *unswitcher) frozen(cond *ir.Value, b *ir.Block) *ir.Value {
	if values.At(u.c.Cache, b.Terminator()).NeverUndefOrPoison(cond) {
		return cond
	}
	return ir.Before(b.Terminator()).Freeze(cond).SetName(cond.Name() + ".fr")
}

// assume gives an invariant condition a fixed truth throughout l, and simplifies what depends on it.
// It searches the loop and not the condition's uses, which may be spread over many loops.
func (u *unswitcher) assume(l *cfg.Loop, cond *ir.Value, truth bool) {
	u.known.Reset()
	u.known.Set(cond, cond.Type().Module().Bool(truth))
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			if !u.substitute(v) || !v.Op().IsPure() || v.Op() == ir.OpPhi {
				continue
			}
			if simpler := (simplify.Query{}).Instruction(v); simpler != nil && u.CanReplace(v, simpler) {
				u.known.Set(v, simpler)
			}
		}
	}
	for _, b := range slices.Backward(l.Blocks()) {
		for v := range b.Backward() {
			if simpler := u.known.Get(v); simpler != nil {
				v.ReplaceAndErase(u.resolve(simpler))
			}
		}
	}
}

// resolve returns what assume has found v to be.
func (u *unswitcher) resolve(v *ir.Value) *ir.Value {
	for u.known.Get(v) != nil {
		v = u.known.Get(v)
	}
	return v
}

func (u *unswitcher) substitute(v *ir.Value) (changed bool) {
	for i, operand := range v.Operands() {
		if with := u.resolve(operand); with != operand {
			v.SetOperand(i, with)
			changed = true
		}
	}
	return changed
}
