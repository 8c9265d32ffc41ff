// Package instcombine rewrites instructions into fewer or more canonical ones, and leaves the control
// flow graph as it is.
//
// What can be said as algebra is in the proved rules of internal/rules. The rest is here, a file to a
// theme, as functions of type rewrite that table.go lists by opcode.
package instcombine

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

var (
	maxIterations = &pipeline.Option[int]{Param: "max-iterations", Default: 1,
		Doc: "Sweep the function up to this many times, until nothing changes."}
	verifyFixpoint = &pipeline.Option[bool]{Param: "verify-fixpoint",
		Doc: "Accepted and ignored: a further sweep may still find something."}
	shallow = &pipeline.Option[bool]{Param: "shallow",
		Doc: "Leave to other passes the no-wrap flags that only ranges prove."}
	onlyChanged = &pipeline.Option[bool]{Param: "only-changed",
		Doc: "Skip the instructions that an earlier run left alone, unless they or their operands have changed since."}
	sinkCode = &pipeline.Option[bool]{Flag: "instcombine-code-sinking", Default: true,
		Doc: "Move an instruction into the one successor that uses it."}
)

// Pass is instcombine.
var Pass = pipeline.FunctionPass{
	Name:       "instcombine",
	Doc:        "Combines instructions into fewer, simpler and more canonical ones.",
	Run:        run,
	Options:    []pipeline.Setting{maxIterations, verifyFixpoint, onlyChanged, shallow, sinkCode},
	Idempotent: true,
}

func run(ctx *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	c := pipeline.Scratch[combiner](ctx)
	for range maxIterations.Get(ctx) {
		c.reset(ctx, f)
		c.sweep()
		ctx.Count("instructions combined", c.combined)
		ctx.Count("dead instructions removed", c.removed)
		if c.combined+c.removed == 0 {
			break
		}
		change = pipeline.ChangedInstructions
	}
	return change
}
