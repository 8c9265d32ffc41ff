// Package sccp propagates constants and ranges along the paths that can run, within a function or through
// a whole module.
package sccp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is sccp.
var Pass = pipeline.FunctionPass{
	Name: "sccp",
	Doc:  "Propagates constants and integer ranges along the paths that can run, removes the other blocks, and adds the flags that the ranges prove.",
	Run:  run,
}

func run(c *pipeline.Context, _ *ir.Function) pipeline.Change {
	s := pipeline.Scratch[solver](c)
	s.reset(c.Cache)
	s.enter()
	s.solve()
	return s.rewrite(c)
}
