// Package stripdebug removes debug info.
package stripdebug

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is strip-debug.
var Pass = pipeline.ModulePass{
	Name:     "strip-debug",
	Doc:      "Removes all debug info.",
	Required: true,
	Run: func(_ *pipeline.Context, m *ir.Module) pipeline.Change {
		return pipeline.ChangedInstructions.If(debuginfo.Strip(m))
	},
}
