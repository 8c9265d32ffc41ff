package irgen_test

import (
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/ir/irgen"
	"github.com/ir-opt/iropt/ir/text"
)

func TestModulesAreValidAndRepeat(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(500) {
		size := int(seed % 40)
		m := irgen.Module(seed, size)
		printed := text.String(m)
		if err := verify.Module(m, verify.Options{Workers: 1}); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, printed)
		}
		if printed != text.String(irgen.Module(seed, size)) {
			t.Fatalf("seed %d gives two different modules", seed)
		}
		seen[printed] = true
	}
	if len(seen) < 490 {
		t.Errorf("500 seeds give only %d modules", len(seen))
	}
}
