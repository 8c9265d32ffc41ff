// Package verify has the pass that checks the IR in the middle of a pipeline.
package verify

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Module is verify on its own or after a module pass.
var Module = pipeline.ModulePass{
	Name:     "verify",
	Doc:      "Fails if the module is invalid.",
	Required: true,
	Run: func(c *pipeline.Context, _ *ir.Module) pipeline.Change {
		c.Verify()
		return pipeline.Unchanged
	},
}

// Function is verify among function passes.
var Function = pipeline.FunctionPass{
	Name:     "verify",
	Doc:      "Fails if the function is invalid, or a cached analysis of it is out of date.",
	Required: true,
	Options: []pipeline.Setting{&pipeline.Option[string]{
		Choices: []string{"domtree", "loops", "memoryssa", "scalar-evolution"},
		Doc:     "LLVM's names for checking one analysis. All are checked in any case.",
	}},
	Run: func(c *pipeline.Context, _ *ir.Function) pipeline.Change {
		c.Verify()
		return pipeline.Unchanged
	},
}
