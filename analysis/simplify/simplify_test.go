package simplify_test

import (
	"flag"
	"testing"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/internal/randexpr"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/ir"
)

var seeds = flag.Uint64("seeds", 10_000, "how many random functions to try")

func TestAnswersRefineOnEveryInput(t *testing.T) {
	answered := uint64(0)
	for seed := range *seeds {
		f := randexpr.New(ir.NewModule(), seed)
		cache := analysis.NewCache(f)
		var pairs [][2]*ir.Value
		for inst := range f.Instrs() {
			if v := simplify.Instruction(cache, inst); v != nil && v.Op() != ir.OpUndef {
				pairs = append(pairs, [2]*ir.Value{inst, v})
			}
		}
		answered += uint64(len(pairs))
		randexpr.Run(f, func(valueOf func(*ir.Value) *ir.Value) {
			for _, pair := range pairs {
				if want, got := valueOf(pair[0]), valueOf(pair[1]); got != want && !want.IsPoison() {
					t.Fatalf("seed %d: %v is %v, but its replacement %v is %v, for %v and %v in\n%v",
						seed, pair[0], want, pair[1], got, valueOf(f.Args()[0]), valueOf(f.Args()[1]), f)
				}
			}
		})
	}
	if answered < *seeds {
		t.Errorf("only %d instructions were simplified", answered)
	}
}
