package callgraph_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/callgraph"
	"github.com/ir-opt/iropt/internal/irtest"
)

func TestCallsAndMentions(t *testing.T) {
	m := irtest.Read(t, `
@table = constant { ptr, i8 } { ptr getelementptr (i8, ptr @virtual, i64 0), i8 0 }
define void @main() {
  call void @direct(ptr @passed)
  call void @direct(ptr @table)
  call i8 @mistyped()
  call void @llvm.donothing()
  ret void
}
define void @direct(ptr %p) { ret void }
define void @passed() { ret void }
define void @virtual() { ret void }
define void @mistyped() { ret void }
declare void @llvm.donothing()`)
	g := callgraph.New(m, callgraph.Options{})
	var got []string
	for _, c := range g.Components() {
		f := c.Functions[0]
		got = append(got, fmt.Sprint(f.Name(), " ", len(g.Callees(f)), g.NumCalls(f), g.IsAddressTaken(f)))
	}
	want := []string{"virtual 0 0 true", "direct 0 2 false", "passed 0 0 true", "mistyped 0 0 true", "main 2 0 false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if late := m.AddFunction("late", m.Function("main").Signature()); g.ComponentOf(late) != -1 || !g.IsAddressTaken(late) {
		t.Error("the graph claims to know a function that was made after it")
	}
}

// Components are compared with the transitive closure, by Warshall's algorithm.
func TestComponentsAgainstClosure(t *testing.T) {
	const n = 14
	for seed := range uint64(300) {
		dice := rand.New(rand.NewPCG(seed, 0))
		var reaches [n][n]bool
		var source strings.Builder
		for i := range n {
			fmt.Fprintf(&source, "define ptr @f%d() {\n", i)
			for range dice.IntN(2 + int(seed%3)) {
				j := dice.IntN(n)
				reaches[i][j] = true
				fmt.Fprintf(&source, "  call ptr @f%d()\n", j)
			}
			fmt.Fprintf(&source, "  ret ptr @f%d\n}\n", dice.IntN(n))
		}
		for step := range n * n * n {
			k, i, j := step/(n*n), step/n%n, step%n
			reaches[i][j] = reaches[i][j] || reaches[i][k] && reaches[k][j]
		}
		m := irtest.Read(t, source.String())
		g := callgraph.New(m, callgraph.Options{Workers: 2})
		for i, f := range m.Functions() {
			own := g.ComponentOf(f)
			if c := g.Components()[own]; !slices.Contains(c.Functions, f) || c.Recursive != reaches[i][i] {
				t.Fatalf("the component of f%d is wrong in\n%s", i, &source)
			}
			for j, h := range m.Functions() {
				other := g.ComponentOf(h)
				if (own == other) != (i == j || reaches[i][j] && reaches[j][i]) || reaches[i][j] && other > own {
					t.Fatalf("f%d is in component %d and f%d in %d of\n%s", i, own, j, other, &source)
				}
			}
		}
	}
}
