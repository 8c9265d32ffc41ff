// Package printmemory prints what alias analysis and memory SSA say of a function.
package printmemory

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// MemorySSA is print<memoryssa>.
var MemorySSA = pipeline.FunctionPass{
	Name:     "print<memoryssa>",
	Doc:      "Prints each function with its memory defs and phis, and the clobber of each use.",
	Required: true,
	Run: func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		c.Printf("MemorySSA for function: %s\n%s", f.Name(), memssa.Of(c.Cache).Append(nil))
		return pipeline.Unchanged
	},
}

// Alias is aa-eval.
var Alias = pipeline.FunctionPass{
	Name:     "aa-eval",
	Doc:      "Prints how each two locations that a function loads or stores are related, and what each call does to each.",
	Required: true,
	Run:      evaluate,
}

// maxAccesses bounds the output, which is quadratic.
const maxAccesses = 256

func evaluate(c *pipeline.Context, f *ir.Function) pipeline.Change {
	var accesses, calls []*ir.Value
	for v := range f.Instrs() {
		if _, ok := v.AsAccess(); ok {
			accesses = append(accesses, v)
		} else if v.Op().IsCall() {
			calls = append(calls, v)
		}
	}
	c.Printf("Function: %s: %d pointers, %d call sites\n", f.Name(), len(accesses), len(calls))
	if len(accesses)+len(calls) > maxAccesses {
		c.Printf("  more than %d, so not compared\n", maxAccesses)
		return pipeline.Unchanged
	}
	aa, printer := alias.Of(c.Cache), private.IR.NewPrinter(private.Slots{})
	name := func(v *ir.Value) []byte { return printer.AppendOperand(nil, ir.Access{Value: v}.Pointer()) }
	for i, later := range accesses {
		for _, earlier := range accesses[:i] {
			c.Printf("  %s: %s, %s\n", aa.Alias(alias.LocationOf(earlier), alias.LocationOf(later)), name(earlier), name(later))
		}
	}
	for _, call := range calls {
		for _, access := range accesses {
			c.Printf("  %s: %s <-> %s\n", aa.ModRef(call, alias.LocationOf(access)), name(access), printer.AppendValue(nil, call))
		}
	}
	return pipeline.Unchanged
}
