// Package printvalues prints what the value analyses know.
package printvalues

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/lazyrange"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Facts is print<values>.
var Facts = pipeline.FunctionPass{
	Name:     "print<values>",
	Doc:      "Prints the known bits, range, floating-point classes and definedness of each instruction.",
	Run:      printFacts,
	Required: true,
}

// Ranges is print<lazy-value-info>.
var Ranges = pipeline.FunctionPass{
	Name:     "print<lazy-value-info>",
	Doc:      "Prints the range that each integer or pointer operand has where it is used, if anything is known.",
	Run:      printRanges,
	Required: true,
}

func printFacts(c *pipeline.Context, f *ir.Function) pipeline.Change {
	var printer ir.Printer
	c.Printf("Values of @%s:\n", f.Name())
	for v := range f.Instrs() {
		if !v.HasResult() {
			continue
		}
		q := values.At(c.Cache, v)
		c.Printf("  %s:", printer.AppendOperand(nil, v))
		switch scalar := v.Type().Scalar(); {
		case scalar.IsInt():
			c.Printf(" bits %v, sign bits %d, range %v", q.KnownBits(v), q.SignBits(v), q.Range(v))
			printIf(c, q.IsNonZero(v), "nonzero")
			printIf(c, q.IsPowerOfTwo(v, false), "power of two")
		case scalar.IsPointer():
			c.Printf(" align %d", q.Align(v))
			printIf(c, q.IsNonZero(v), "nonnull")
			printIf(c, q.IsDereferenceable(v, 1, 1), "dereferenceable")
		case scalar.IsFloat() && q.FloatClasses(v) != ir.FPAll:
			c.Printf(" %v", ir.AttrNoFPClass.Of(uint64(ir.FPAll&^q.FloatClasses(v))))
		default:
			c.Printf(" any")
		}
		printIf(c, q.NeverUndefOrPoison(v), "noundef")
		c.Printf("\n")
	}
	return pipeline.Unchanged
}

func printIf(c *pipeline.Context, holds bool, fact string) {
	if holds {
		c.Printf(", %s", fact)
	}
}

func printRanges(c *pipeline.Context, f *ir.Function) pipeline.Change {
	var printer ir.Printer
	ranges := lazyrange.Of(c.Cache)
	ranges.UseDominators(true)
	defer ranges.UseDominators(false)
	c.Printf("Ranges in @%s:\n", f.Name())
	for _, b := range analysis.Order.Of(c.Cache).ReversePostorder() {
		for inst := range b.Instrs() {
			for i, v := range inst.Operands() {
				if v.IsConstant() || !lazyrange.HasRange(v) {
					continue
				}
				if r := ranges.AtUse(inst.OperandUse(i)); !r.IsFull() {
					c.Printf("  %s is %v in: %s\n", printer.AppendOperand(nil, v), r, printer.AppendValue(nil, inst))
				}
			}
		}
	}
	return pipeline.Unchanged
}
