// Package randcfg draws random control-flow graphs for property tests.
package randcfg

import (
	"flag"
	"slices"
	"strconv"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"pgregory.net/rapid"
)

// Check runs a property on functions of one i32 argument whose blocks hold only terminators. The graphs
// have duplicate edges, unreachable blocks, endless loops and irreducible cycles. The seed is fixed
// unless -rapid.seed gives one.
func Check(t *testing.T, property func(t *rapid.T, f *ir.Function, blocks []*ir.Block)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 5 {
			f := draw(t)
			property(t, f, slices.Collect(f.Blocks()))
		}
	})
}

func draw(t *rapid.T) *ir.Function {
	m := ir.NewModule()
	f := m.AddFunction("f", ir.FuncOf(m.Void(), m.Int(32)))
	blocks := make([]*ir.Block, rapid.IntRange(2, 14).Draw(t, "blocks"))
	for i := range blocks {
		blocks[i] = f.NewBlock("b" + strconv.Itoa(i))
	}
	for i, b := range blocks {
		// Draws lean towards small numbers, so most edges go a little way forward.
		target := func() *ir.Block { return blocks[1+(i+rapid.IntRange(0, 40).Draw(t, "step"))%(len(blocks)-1)] }
		edges := rapid.SampledFrom([]int{2, 1, 2, 3, 0}).Draw(t, "edges")
		if edges == 0 {
			ir.AtEnd(b).RetVoid()
			continue
		}
		term := ir.AtEnd(b).Switch(f.Args()[0], target())
		for n := 1; n < edges; n++ {
			term.AddCase(ir.ConstInt(m.Int(32), int64(n)), target())
		}
	}
	return f
}
