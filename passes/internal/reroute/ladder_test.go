package reroute_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/randtest"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

// TestLadders validates the bypassing of rows of empty blocks that gather many edges.
func TestLadders(t *testing.T) {
	randtest.Validate(t, map[string]string{"simplifycfg": "mem2reg,simplifycfg", "jump-threading": "mem2reg,jump-threading"},
		func(w *randtest.Writer) { ladder(w, 40+w.IntN(20)) })
}

// ladder writes a function that enters a row of blocks at any rung, as a coroutine does its cleanups.
// Once the variable is promoted, they hold only phis.
func ladder(w *randtest.Writer, rungs int) {
	w.Line("declare void @see(i16)\ndefine i16 @f(i7 noundef %%x) {\n%%v = alloca i16\nstore i16 -1, ptr %%v\nbr label %%test0")
	for i := range rungs {
		w.Line("test%d:\ncall void @see(i16 %d)", i, i)
		if w.IntN(2) == 0 {
			w.Line("store i16 %d, ptr %%v", i)
		}
		w.Line("switch i7 %%x, label %%test%d [i7 %d, label %%rung%d", i+1, i%64, i)
		if w.IntN(4) == 0 {
			w.Line("i7 %d, label %%rung%d", i%64-64, min(rungs, i+w.IntN(3)))
		}
		w.Line("]")
	}
	w.Line("test%d:\nret i16 0", rungs)
	for i := range rungs {
		w.Line("rung%d:\nbr label %%rung%d", i, i+1)
	}
	w.Line("rung%d:\ncall void @see(i16 -1)", rungs)
	w.Line("ret i16 %s\n}", w.Value("load i16, ptr %%v"))
}

// BenchmarkBypassLadder should take time in proportion to the rungs.
func BenchmarkBypassLadder(b *testing.B) {
	for _, rungs := range []int{1000, 10000} {
		b.Run(fmt.Sprint(rungs), func(b *testing.B) {
			w := randtest.Writer{Rand: rand.New(rand.NewPCG(0, 0))}
			ladder(&w, rungs)
			for b.Loop() {
				m := irtest.Read(b, w.String())
				var g reroute.Graph
				g.Reset(m.Function("f"))
				g.VisitAll()
				for block := g.Next(); block != nil; block = g.Next() {
					if block.First().Op() == ir.OpBr {
						g.Bypass(block)
					}
				}
			}
		})
	}
}
