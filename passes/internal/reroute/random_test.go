package reroute_test

import (
	"fmt"
	"testing"

	"github.com/ir-opt/iropt/passes/internal/randtest"
)

// TestTangledFunctions validates the passes that reroute edges on functions that are nearly all
// control flow, and so narrow that a few trials take every edge.
func TestTangledFunctions(t *testing.T) {
	const late = "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>"
	randtest.Validate(t, map[string]string{
		"early":    "mem2reg,early-cse,simplifycfg,gvn,adce",
		"late":     "mem2reg," + late,
		"threaded": "mem2reg,jump-threading,simplifycfg,early-cse,jump-threading," + late,
	}, tangle)
}

// A tangler writes one function whose variables are two small integers and a flag.
type tangler struct {
	*randtest.Writer
	blocks int
}

const tanglePrologue = `target datalayout = "n8:16:32:64"
declare void @see(i4)
define i4 @f(i4 noundef %x, i4 noundef %y, i1 noundef %c, ptr noundef dereferenceable(1) %p) {
  %v0 = alloca i4
  %v1 = alloca i4
  %flag = alloca i1
  %fuel = alloca i4
  store i4 %y, ptr %v0
  store i4 0, ptr %v1
  store i1 %c, ptr %flag
  store i4 3, ptr %fuel
  br label %b0
`

func tangle(w *randtest.Writer) {
	g := tangler{w, 3 + w.IntN(12)}
	g.WriteString(tanglePrologue)
	for b := range g.blocks {
		g.Line("b%d:", b)
		for range g.IntN(2) + g.IntN(2)*g.IntN(2) {
			g.statement()
		}
		g.terminator(b)
	}
	g.Line("b%d:", g.blocks)
	g.Line("ret i4 %s\n}", g.Value("load i4, ptr %%v1"))
}

func (g *tangler) constant() string { return fmt.Sprint(g.IntN(6) - 1) }

func (g *tangler) variable() string {
	switch g.IntN(8) {
	case 0, 1, 2:
		return g.Value("load i4, ptr %%v%d", g.IntN(2))
	case 3:
		return g.Value("load i4, ptr %%p, align 1")
	}
	return "%x"
}

func (g *tangler) integer() string {
	switch g.IntN(8) {
	case 0:
		return g.variable()
	case 1, 2:
		return g.Value("%s i4 %s, %s", g.Pick("add", "add nsw", "and", "or", "udiv"), g.variable(), g.Pick("1", "2", "%y"))
	case 3:
		return g.Value("select i1 %s, i4 %s, i4 %s", g.condition(), g.constant(), g.Pick("%y", "0", "3"))
	}
	return g.constant()
}

func (g *tangler) condition() string {
	switch g.IntN(12) {
	case 0:
		return "%c"
	case 1, 2:
		return g.Value("load i1, ptr %%flag")
	case 3:
		return g.Value("%s i1 %s, %s", g.Pick("and", "or", "xor"), g.condition(), g.condition())
	case 4:
		return g.Value(g.Pick("select i1 %s, i1 true, i1 %s", "select i1 %s, i1 %s, i1 false"), g.condition(), g.condition())
	}
	return g.Value("icmp %s i4 %s, %s", g.Pick("eq", "eq", "eq", "ne", "ult", "sgt"), g.variable(), g.constant())
}

func (g *tangler) statement() {
	switch g.IntN(8) {
	case 0:
		g.Line("call void @see(i4 %s)", g.integer())
	case 1:
		g.Line("store i4 %s, ptr %%p, align 1", g.integer())
	case 2:
		g.Line("store i1 %s, ptr %%flag", g.Pick("true", "false", g.condition()))
	default:
		g.Line("store i4 %s, ptr %%v%d", g.integer(), min(1, g.IntN(4)))
	}
}

func (g *tangler) terminator(b int) {
	later := func() string { return fmt.Sprintf("label %%b%d", min(g.blocks, b+1+g.IntN(4))) }
	switch n := g.IntN(24); {
	case n < 5:
		g.Line("br %s", later())
	case n < 8:
		g.Line("br label %%b%d", g.blocks)
	case n < 11:
		g.Line("switch i4 %s, %s [", g.variable(), later())
		for _, c := range g.Perm(6)[:1+g.IntN(5)] {
			g.Line("  i4 %d, %s", c-1, later())
		}
		g.Line("]")
	case n < 13:
		fuel := g.Value("call i4 @llvm.usub.sat.i4(i4 %s, i4 1)", g.Value("load i4, ptr %%fuel"))
		g.Line("store i4 %s, ptr %%fuel", fuel)
		g.Line("br i1 %s, %s, label %%b%d", g.Value("icmp eq i4 %s, 0", fuel), later(), g.IntN(b+1))
	case n == 13 && b > 2:
		g.Line("unreachable")
	case n == 14 && b > 0:
		g.Line("ret i4 %s", g.integer())
	default:
		g.Line("br i1 %s, label %%b%d, %s", g.condition(), b+1, later())
	}
}
