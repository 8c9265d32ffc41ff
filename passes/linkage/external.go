// Package linkage has the passes that change what other modules see of this one, or it of them.
package linkage

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// DropAvailable is elim-avail-extern.
var DropAvailable = pipeline.ModulePass{
	Name: "elim-avail-extern",
	Doc:  "Turns available_externally definitions, which were there only to be inlined or folded, into declarations.",
	Run: func(c *pipeline.Context, m *ir.Module) (change pipeline.Change) {
		for g := range m.Globals() {
			if g.Linkage != ir.AvailableExternally || g.Value().Op() == ir.OpAlias {
				continue
			}
			if f, ok := g.Value().AsFunction(); ok {
				f.DeleteBody()
			}
			g.SetInit(nil)
			g.Linkage, change = ir.External, pipeline.ChangedCFG
			c.Count("definitions dropped", 1)
		}
		return change
	},
}
