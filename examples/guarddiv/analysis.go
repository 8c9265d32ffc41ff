package main

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/visit"
	"github.com/ir-opt/iropt/pipeline"
)

// unguarded is the integer divisions whose divisor may be zero, in order.
var unguarded = &analysis.Key[[]*ir.Value]{
	Name:    "unguarded-div",
	Compute: findUnguarded,
	Check:   analysis.CheckBy(func(cached, fresh *[]*ir.Value) bool { return slices.Equal(*cached, *fresh) }),
}

func findUnguarded(cache *analysis.Cache, f *ir.Function, divisions *[]*ir.Value) {
	*divisions = (*divisions)[:0]
	nonZeroIn := map[*ir.Value][]*ir.Block{}
	visit.Function(f, visit.Visitor{
		Binary: func(v *ir.Value) {
			if v.Op().IsDivRem() {
				*divisions = append(*divisions, v)
			}
		},
		Branch: func(branch *ir.Value) {
			if tested, passed := zeroTest(branch); passed != nil {
				nonZeroIn[tested] = append(nonZeroIn[tested], passed)
			}
		},
	})
	*divisions = slices.DeleteFunc(*divisions, func(v *ir.Value) bool {
		divisor := v.Operand(1)
		if _, ok := divisor.SplatInt(); ok {
			return !divisor.IsZero()
		}
		return slices.ContainsFunc(nonZeroIn[divisor], func(passed *ir.Block) bool {
			return analysis.Dominators.Of(cache).Dominates(passed, v.Block())
		})
	})
}

// zeroTest returns what a branch compares with zero, and the block that is entered only if it is not.
func zeroTest(branch *ir.Value) (tested *ir.Value, passed *ir.Block) {
	test := branch.Operand(0)
	if test.Op() != ir.OpICmp || !test.Predicate().IsEquality() || !test.Operand(1).IsZero() {
		return nil, nil
	}
	if passed = branch.Succ(0); test.Predicate() == ir.EQ {
		passed = branch.Succ(1)
	}
	if passed.SinglePred() == nil {
		return nil, nil
	}
	return test.Operand(0), passed
}

var printUnguarded = pipeline.FunctionPass{
	Name:     "print<unguarded-div>",
	Doc:      "Prints the integer divisions whose divisor may be zero.",
	Required: true,
	Run: func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		var printer ir.Printer
		for _, v := range *unguarded.Of(c.Cache) {
			c.Printf("@%s: %s\n", f.Name(), printer.AppendValue(nil, v))
		}
		return pipeline.Unchanged
	},
}
