package optcmd_test

import (
	"testing"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/cmd/optcmd"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/lit/littest"
	"github.com/ir-opt/iropt/pipeline"
)

var spared = &pipeline.Option[[]string]{Param: "spare", Flag: "sweep-spare", Doc: "values to keep"}

// sweep removes unused additions. The tests of the command use passes of their own, so that they
// do not change with what the real ones do.
var sweep = pipeline.FunctionPass{
	Name:    "sweep",
	Options: []pipeline.Setting{spared},
	Run: func(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	instrs:
		for v := range f.Instrs() {
			if v.Op() != ir.OpAdd || v.HasUses() {
				continue
			}
			for _, name := range spared.Get(c) {
				if name == v.Name() {
					c.Remark(pipeline.Missed, v, "spared %s", name)
					continue instrs
				}
			}
			c.Remark(pipeline.Passed, v, "removed %s", v.Name())
			c.Count("additions removed", 1)
			v.Erase()
			change = pipeline.ChangedInstructions
		}
		return change
	},
}

// behead removes the entry block's terminator.
var behead = pipeline.FunctionPass{Name: "behead", Run: func(_ *pipeline.Context, f *ir.Function) pipeline.Change {
	f.Entry().Terminator().Erase()
	return pipeline.ChangedCFG
}}

var onCallee = &pipeline.Option[bool]{Param: "on-callee", Doc: "panic only if the callee has a body"}

// trip panics on a call that is named "trap".
var trip = pipeline.FunctionPass{
	Name:    "trip",
	Options: []pipeline.Setting{onCallee},
	Run: func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		for v := range f.Instrs() {
			if call, ok := v.AsCall(); ok && v.Name() == "trap" && !(onCallee.Get(c) && call.Target().IsDeclaration()) {
				panic("tripped")
			}
		}
		return pipeline.Unchanged
	},
}

func TestLit(t *testing.T) {
	commands := litcmd.Commands()
	commands["ir-opt"] = optcmd.With(sweep, behead, trip, pipeline.Sequence{Name: "tidy<O2>", Passes: "sweep"})
	littest.Run(t, "testdata", commands)
}
