package indvars

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Print is print<scalar-evolution>.
var Print = pipeline.FunctionPass{
	Name:     "print<scalar-evolution>",
	Doc:      "Prints the recurrences of each loop, and how often its back edge is taken.",
	Run:      printLoops,
	Required: true,
}

func printLoops(c *pipeline.Context, f *ir.Function) pipeline.Change {
	var names ir.Printer
	name := func(v *ir.Value) []byte { return names.AppendOperand(nil, v) }
	c.Printf("Induction for function '%s':\n", f.Name())
	loops := analysis.Loops.Of(c.Cache)
	for _, l := range loops.OutermostFirst() {
		a := induction.Of(c.Cache, l)
		if a == nil {
			c.Printf("Loop %s: not simplified\n", name(l.Header().Label()))
			continue
		}
		count, _ := a.Count()
		if c.Printf("Loop %s: count %s", name(l.Header().Label()), unsigned(count)); !count.IsZero() {
			if most, ok := a.MaxCount(); ok {
				c.Printf(", at most %s", most.AppendUnsigned(nil))
			}
		}
		c.Printf("\n")
		for _, exit := range a.Exits() {
			c.Printf("  exit %s: %s\n", name(exit.Block.Label()), unsigned(exit.Count))
		}
		for _, b := range l.Blocks() {
			for v := range b.Instrs() {
				if r := a.Rec(v); loops.Of(b) == l && r.IsKnown() {
					c.Printf("  %s = %v\n", name(v), r)
				}
			}
		}
	}
	return pipeline.Unchanged
}

// unsigned writes a count, which is never negative.
func unsigned(count induction.Expr) string {
	if c, ok := count.Const(); ok {
		return string(c.AppendUnsigned(nil))
	}
	return count.String()
}
