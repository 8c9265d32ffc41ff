package verify

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// The methods here are where the rules of debug info start. They report through requireDebug.

// debugState is what those rules keep from one instruction to the next.
type debugState struct{}

// checkDebugModule is called once, when the whole module is checked.
func (c *Checker) checkDebugModule() {
	for _, unit := range c.module.NamedNodes("llvm.dbg.cu") {
		c.requireDebug(unit, unit.Is(di.CompileUnit), "llvm.dbg.cu must list compile units")
	}
}

// checkDebugNode is called for each node that is not a tuple and that followMetadata reaches.
func (c *Checker) checkDebugNode(n *ir.Metadata) {
	if n.Is(di.Location) {
		scope := n.Operand(0)
		c.requireDebug(n, scope != nil && scope.Kind().IsLocalScope(), "the scope of a location must be a local scope")
	}
}

// checkDebugFunction is called for each declaration and definition, before its instructions.
func (c *Checker) checkDebugFunction(f *ir.Function) {
	if n := f.Subprogram(); n != nil {
		c.requireDebug(n, n.Is(di.Subprogram), "a function's !dbg must be a subprogram")
	}
}

// checkDebugInstr is called for each instruction that is otherwise sound in itself.
func (c *Checker) checkDebugInstr(v *ir.Value) {
	if loc := v.Loc(); loc != nil {
		c.requireDebug(loc, loc.Is(di.Location), "an instruction's !dbg must be a location")
		c.followMetadata(loc, true)
	}
	for r := range v.Records() {
		for _, n := range [...]*ir.Metadata{r.Variable, r.Expression, r.Loc} {
			c.followMetadata(n, true)
		}
	}
}
