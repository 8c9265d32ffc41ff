package filecheckcmd_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
)

var randomTrials = flag.Int("trials", 100, "random trials to compare with LLVM's FileCheck")

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) several(most int, part func() string) string {
	var b strings.Builder
	for range 1 + g.IntN(most) {
		b.WriteString(part())
	}
	return b.String()
}

func (g generator) regex() string {
	return g.several(2, func() string {
		return g.pick("a", "b", ".", "[ab]", "[^a]", "(a|ab)", "(b|1)", "[[:space:]]", "[0-9]", "(^|b)") + g.pick("", "", "*", "+", "?", "{1,2}b")
	}) + g.pick("", "", "", "", "$", "|b")
}

func (g generator) pattern() string {
	return g.several(2, func() string {
		return g.pick("a", "b", "a", "b", "1", "a b", "{{"+g.regex()+"}}", "{{"+g.regex()+"}}", "[[X:"+g.regex()+"]]", "[[X]]", "[[#N:]]", "[[#N+1]]")
	})
}

func (g generator) trial() trial {
	return trial{
		flags: "-DX=a -D#N=0 " + g.pick("", "", "", "", "-match-full-lines", "-strict-whitespace", "-ignore-case",
			"-enable-var-scope", "-implicit-check-not=2", "-allow-deprecated-dag-overlap"),
		checks: "CHECK: " + g.pattern() + "\n" + g.several(3, func() string {
			return g.pick("CHECK-EMPTY:", "CHECK-LABEL: b", "CHECK-DAG: "+g.pattern(), "CHECK-DAG: "+g.pattern(), "CHECK: "+g.pattern(),
				"CHECK-NOT: "+g.pattern(), "CHECK"+g.pick("-NEXT", "-SAME", "-COUNT-2")+": "+g.pattern()) + "\n"
		}),
		input: g.several(60, func() string { return g.pick("a", "a", "b", "b", "A", "1", "2", " ", "\n", "\n") }),
	}
}

func TestRandomTrialsAgreeWithLLVM(t *testing.T) {
	t.Parallel()
	g, dir := generator{rand.New(rand.NewPCG(1, 2))}, t.TempDir()
	for range *randomTrials {
		c := g.trial()
		c.status = c.runLLVM(t, dir)
		if status, _ := c.run(t, dir); status != c.status {
			t.Errorf("%#v: our status is %d", c, status)
		}
	}
}
