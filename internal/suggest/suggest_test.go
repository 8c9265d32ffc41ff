package suggest_test

import (
	"testing"

	"github.com/ir-opt/iropt/internal/suggest"
)

func TestNearest(t *testing.T) {
	names := []string{"dce", "dse", "gvn", "instcombine", "instsimplify", "mem2reg"}
	for name, want := range map[string]string{
		"gnv": "gvn", "GVN": "gvn", "inst-combine": "instcombine", "mem2regs": "mem2reg",
		"dxe": "dce", "vectorize": "", "": "",
	} {
		if got, ok := suggest.Nearest(name, names); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}

func TestDistance(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"", "abc", 3}, {"abc", "", 3}, {"NEXT", "NXET", 1}, {"kitten", "sitting", 3}, {"same", "same", 0}} {
		if got := suggest.Distance(c.a, c.b); got != c.want {
			t.Errorf("Distance(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}
