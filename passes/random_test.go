package passes

import (
	"flag"
	"io"
	"testing"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/irgen"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

var (
	randomCount = flag.Uint64("random.count", 40, "how many random modules each pass gets")
	randomSeed  = flag.Uint64("random.seed", 0, "the seed of the first")
	randomProve = flag.Bool("random.prove", false, "ask z3 too, and not only the interpreter")
)

// TestRandomFunctions runs every registered pass over random modules. Each change must leave
// valid IR that refines what was there, and so must the pass as a whole, which covers those
// that use callers.
func TestRandomFunctions(t *testing.T) {
	for _, pass := range All() {
		t.Run(pass.Info().Name, func(t *testing.T) {
			t.Parallel()
			p, err := pipeline.Parse(pass.Info().Name, All())
			if err != nil {
				t.Fatal(err)
			}
			validator := instrument.NewValidator(t.Context(), refine.Options{TestOnly: !*randomProve})
			defer validator.Close()
			for seed := *randomSeed; seed < *randomSeed+*randomCount; seed++ {
				m := randomModule(seed)
				options := pipeline.Options{Workers: 1, VerifyEach: true, Output: io.Discard, Hooks: []pipeline.Hook{validator.Hook}}
				if err := p.Run(t.Context(), m, options); err != nil {
					t.Fatalf("-random.seed=%d: %v\n\ninput:\n%s", seed, err, text.String(randomModule(seed)))
				}
				checkWhole(t, seed, m)
			}
			proved, tested, skipped := validator.Counts()
			t.Logf("%d proved, %d only tested, %d skipped", proved, tested, skipped)
		})
	}
}

func randomModule(seed uint64) *ir.Module { return irgen.Module(seed, 3+int(seed%25)) }

func checkWhole(t *testing.T, seed uint64, after *ir.Module) {
	t.Helper()
	before, target := randomModule(seed), after.Function(irgen.FunctionName)
	if target == nil || target.Linkage.IsLocal() || text.String(before) == text.String(after) {
		return
	}
	checker := refine.New(refine.Options{TestOnly: true, Trials: instrument.DefaultTrials, CalleesWrite: true})
	if r := checker.Check(t.Context(), before.Function(irgen.FunctionName), target); r.Verdict == refine.Refuted {
		t.Fatalf("-random.seed=%d: %v\n\ninput:\n%s\noutput:\n%s", seed, r, text.String(before), text.String(after))
	}
}
