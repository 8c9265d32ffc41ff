// Package dce removes instructions whose results are not used and that have no effect.
package dce

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is dce.
var Pass = pipeline.FunctionPass{
	Name:       "dce",
	Doc:        "Removes unused instructions that have no effect, and then those that only they used.",
	Run:        run,
	Idempotent: true,
}

// scratch is the memory that a worker reuses from function to function.
type scratch struct {
	eraser local.Eraser
	dead   []*ir.Value
	// markers are looked at last, since they die when all other uses of their alloca have.
	markers []*ir.Value
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	s := pipeline.Scratch[scratch](c)
	s.eraser.Library = c.Target().Library
	s.dead, s.markers = s.dead[:0], s.markers[:0]

	// Erasing cascades through operands, which a loop over the instructions would not survive.
	for v := range f.Instrs() {
		switch {
		case v.HasUses():
		case v.IsLifetimeMarker():
			s.markers = append(s.markers, v)
		case local.IsDeadIfUnused(v, s.eraser.Library):
			s.dead = append(s.dead, v)
		}
	}
	removed := 0
	for _, list := range [...][]*ir.Value{s.dead, s.markers} {
		for _, v := range list {
			removed += s.eraser.EraseIfDead(v)
		}
	}
	c.Count("instructions removed", removed)
	return pipeline.ChangedInstructions.If(removed > 0)
}
