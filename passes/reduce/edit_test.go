package reduce

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/irgen"
	"github.com/ir-opt/iropt/ir/text"
)

func parse(t *testing.T, source string) *ir.Module {
	t.Helper()
	m, err := text.ReadString("", source, text.ReadOptions{Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func sample(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/Inputs/sample.ll")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// An edit that mostly breaks the module is harmless, but useless.
func TestEachEditGivesValidCandidates(t *testing.T) {
	sources := []string{sample(t)}
	for seed := range uint64(2) {
		sources = append(sources, text.String(irgen.Module(seed, 30)))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, e := range edits {
		valid, invalid := 0, 0
		for _, source := range sources {
			before := printed(parse(t, source))
			for range 12 {
				m := parse(t, source)
				e.apply(m, func() bool { return random.IntN(4) == 0 })
				m.Thaw()
				if after := printed(m); !isValid(after) {
					invalid++
				} else if after != before {
					valid++
				}
			}
		}
		if valid <= invalid/2 {
			t.Errorf("removing %s gave %d valid and %d invalid candidates", e.removes, valid, invalid)
		}
	}
}
