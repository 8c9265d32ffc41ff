// Package globaldce removes the globals that the module does not need.
package globaldce

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/sweep"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is globaldce.
var Pass = pipeline.ModulePass{
	Name: "globaldce",
	Doc:  "Removes the functions, variables, aliases and declarations that other modules cannot need and nothing live refers to.",
	Run: func(c *pipeline.Context, m *ir.Module) pipeline.Change {
		dead := sweep.Dead(m, func(g *ir.Global) bool { return g.IsDeclaration() || g.Linkage.IsDiscardable() })
		c.Count("globals removed", len(dead))
		return pipeline.ChangedInstructions.If(len(dead) > 0)
	},
}
