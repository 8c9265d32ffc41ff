package analysis_test

import (
	"testing"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
)

func newFunction(triple string) *ir.Function {
	m := ir.NewModule()
	m.Triple = triple
	return m.AddFunction("f", ir.FuncOf(m.Void()))
}

func TestStorageIsReused(t *testing.T) {
	computations := &analysis.Key[int]{Compute: func(_ *analysis.Cache, _ *ir.Function, n *int) { *n++ }}
	c := analysis.NewCache(newFunction(""))
	for _, step := range []struct {
		name string
		do   func()
		want int
	}{
		{"first use", func() {}, 1},
		{"second use", func() {}, 1},
		{"changed instructions", c.InstructionsChanged, 2},
		{"keeping", func() { computations.Keep(c); c.CFGChanged() }, 2},
		{"invalidation", func() { computations.Invalidate(c) }, 3},
		{"a change after invalidation", c.CFGChanged, 4},
		{"the end of a promise", func() { computations.Keep(c); c.EndPass(); c.CFGChanged() }, 5},
		{"another function", func() { computations.Keep(c); c.Reset(newFunction("")) }, 6},
	} {
		if step.do(); *computations.Of(c) != step.want {
			t.Fatalf("after %s: %d computations, want %d", step.name, *computations.Of(c), step.want)
		}
	}
}

func TestScratchIsOnePerType(t *testing.T) {
	type first int
	type second int
	var c analysis.Cache
	*analysis.Scratch[first](&c) = 1
	c.Reset(newFunction(""))
	if *analysis.Scratch[second](&c) != 0 || *analysis.Scratch[first](&c) != 1 {
		t.Error("scratch was shared between types, or cleared")
	}
}

func TestTargetFollowsTheFunction(t *testing.T) {
	var c analysis.Cache
	for triple, want := range map[string]bool{"wasm32-unknown-wasi": true, "x86_64-pc-linux": false} {
		if c.Reset(newFunction(triple)); c.Target().Triple.IsWasm() != want {
			t.Errorf("%s was taken for another target", triple)
		}
	}
}
