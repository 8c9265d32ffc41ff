package reroute_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/pipeline/instrument"
)

var (
	randomCount = flag.Uint64("random.count", 100, "how many random functions each pipeline gets")
	randomSeed  = flag.Uint64("random.seed", 0, "the seed of the first")
)

// TestTangledFunctions validates the passes that reroute edges on functions that are nearly all
// control flow, and so narrow that a few trials take every edge.
func TestTangledFunctions(t *testing.T) {
	const late = "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>"
	for name, passList := range map[string]string{
		"early":    "mem2reg,early-cse,simplifycfg",
		"late":     "mem2reg," + late,
		"threaded": "mem2reg,jump-threading,simplifycfg,early-cse,jump-threading," + late,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			validate(t, passList)
		})
	}
}

func validate(t *testing.T, passList string) {
	p, err := pipeline.Parse(passList, passes.All())
	if err != nil {
		t.Fatal(err)
	}
	validator := instrument.NewValidator(t.Context(), refine.Options{TestOnly: true})
	defer validator.Close()
	for seed := *randomSeed; seed < *randomSeed+*randomCount; seed++ {
		m, err := text.ReadString("tangle.ll", tangle(seed), text.ReadOptions{})
		if err == nil {
			err = p.Run(t.Context(), m, pipeline.Options{Workers: 1, VerifyEach: true, Hooks: []pipeline.Hook{validator.Hook}})
		}
		if err != nil {
			t.Fatalf("-random.seed=%d: %v", seed, err)
		}
	}
	if _, tested, _ := validator.Counts(); uint64(tested) < *randomCount {
		t.Errorf("only %d changes were tested", tested)
	}
}

// A tangler writes one function whose variables are two small integers and a flag.
type tangler struct {
	*rand.Rand
	strings.Builder
	blocks, names int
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

func tangle(seed uint64) string {
	g := tangler{Rand: rand.New(rand.NewPCG(seed, 0)), blocks: 3 + int(seed%12)}
	g.WriteString(tanglePrologue)
	for b := range g.blocks {
		fmt.Fprintf(&g, "b%d:\n", b)
		for range g.IntN(2) + g.IntN(2)*g.IntN(2) {
			g.statement()
		}
		g.terminator(b)
	}
	fmt.Fprintf(&g, "b%d:\n", g.blocks)
	g.line("ret i4 %s\n}", g.value("load i4, ptr %%v1"))
	return g.String()
}

func (g *tangler) line(format string, args ...any) { fmt.Fprintf(g, "  "+format+"\n", args...) }

func (g *tangler) value(format string, args ...any) string {
	g.names++
	name := fmt.Sprintf("%%t%d", g.names)
	g.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *tangler) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *tangler) constant() string { return fmt.Sprint(g.IntN(6) - 1) }

func (g *tangler) variable() string {
	switch g.IntN(8) {
	case 0, 1, 2:
		return g.value("load i4, ptr %%v%d", g.IntN(2))
	case 3:
		return g.value("load i4, ptr %%p, align 1")
	}
	return "%x"
}

func (g *tangler) integer() string {
	switch g.IntN(8) {
	case 0:
		return g.variable()
	case 1, 2:
		return g.value("%s i4 %s, %s", g.pick("add", "add nsw", "and", "or", "udiv"), g.variable(), g.pick("1", "2", "%y"))
	case 3:
		return g.value("select i1 %s, i4 %s, i4 %s", g.condition(), g.constant(), g.pick("%y", "0", "3"))
	}
	return g.constant()
}

func (g *tangler) condition() string {
	switch g.IntN(12) {
	case 0:
		return "%c"
	case 1, 2:
		return g.value("load i1, ptr %%flag")
	case 3:
		return g.value("%s i1 %s, %s", g.pick("and", "or", "xor"), g.condition(), g.condition())
	case 4:
		return g.value(g.pick("select i1 %s, i1 true, i1 %s", "select i1 %s, i1 %s, i1 false"), g.condition(), g.condition())
	}
	return g.value("icmp %s i4 %s, %s", g.pick("eq", "eq", "eq", "ne", "ult", "sgt"), g.variable(), g.constant())
}

func (g *tangler) statement() {
	switch g.IntN(8) {
	case 0:
		g.line("call void @see(i4 %s)", g.integer())
	case 1:
		g.line("store i4 %s, ptr %%p, align 1", g.integer())
	case 2:
		g.line("store i1 %s, ptr %%flag", g.pick("true", "false", g.condition()))
	default:
		g.line("store i4 %s, ptr %%v%d", g.integer(), min(1, g.IntN(4)))
	}
}

func (g *tangler) terminator(b int) {
	later := func() string { return fmt.Sprintf("label %%b%d", min(g.blocks, b+1+g.IntN(4))) }
	switch n := g.IntN(24); {
	case n < 5:
		g.line("br %s", later())
	case n < 8:
		g.line("br label %%b%d", g.blocks)
	case n < 11:
		g.line("switch i4 %s, %s [", g.variable(), later())
		for _, c := range g.Perm(6)[:1+g.IntN(5)] {
			g.line("  i4 %d, %s", c-1, later())
		}
		g.line("]")
	case n < 13:
		fuel := g.value("call i4 @llvm.usub.sat.i4(i4 %s, i4 1)", g.value("load i4, ptr %%fuel"))
		g.line("store i4 %s, ptr %%fuel", fuel)
		g.line("br i1 %s, %s, label %%b%d", g.value("icmp eq i4 %s, 0", fuel), later(), g.IntN(b+1))
	case n == 13 && b > 2:
		g.line("unreachable")
	case n == 14 && b > 0:
		g.line("ret i4 %s", g.integer())
	default:
		g.line("br i1 %s, label %%b%d, %s", g.condition(), b+1, later())
	}
}
