// Package loopform has the passes that put loops in the forms that loop passes expect.
package loopform

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/pipeline"
)

// Simplify is loop-simplify. A function with loops has no unreachable block afterwards. The outer
// levels of very deep nests, which no loop pass looks at, stay as they are.
var Simplify = pipeline.FunctionPass{
	Name:       "loop-simplify",
	Doc:        "Gives each loop a preheader, one back edge, and exits that only it branches to.",
	Run:        simplify,
	Idempotent: true,
}

// LCSSA is lcssa.
var LCSSA = pipeline.FunctionPass{
	Name:       "lcssa",
	Doc:        "Makes every value that leaves a loop go through a phi in an exit block.",
	Run:        closeLoops,
	Idempotent: true,
}

// Both returns the two passes, for the Needs of a loop pass.
func Both() []pipeline.FunctionPass { return []pipeline.FunctionPass{Simplify, LCSSA} }

func simplify(c *pipeline.Context, f *ir.Function) pipeline.Change {
	e := looputil.Edit(c, f)
	if e == nil {
		return pipeline.Unchanged
	}
	e.KeepLCSSA = false
	change := pipeline.ChangedCFG.If(local.RemoveUnreachableBlocks(f, e.Dom.IsReachable) > 0)
	for _, l := range e.Shallow() {
		if l.Latch() == nil {
			if inner := separateInnerLoop(e, l); inner != nil {
				c.Count("nested loops separated", 1)
				e.Simplify(inner)
				foldHeaderPhis(e, inner)
				change = pipeline.ChangedCFG
			}
		}
		if e.Simplify(l) {
			c.Count("loops simplified", 1)
			change = pipeline.ChangedCFG
		}
		change |= pipeline.ChangedInstructions.If(foldHeaderPhis(e, l))
	}
	return change
}

// foldHeaderPhis removes the phis of l's header that no iteration changes.
func foldHeaderPhis(e *looputil.Editor, l *cfg.Loop) (changed bool) {
	for phi := range l.Header().Phis() {
		if common := phi.CommonValue(); common != nil && e.Dom.DominatesBlock(common, l.Header()) {
			phi.ReplaceAndErase(common)
			changed = true
		}
	}
	return changed
}

func closeLoops(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	if e := looputil.Edit(c, f); e != nil {
		for l := range e.Loops.TopLevel() {
			if e.Close(l) {
				c.Count("loop nests closed", 1)
				change = pipeline.ChangedInstructions
			}
		}
	}
	return change
}
