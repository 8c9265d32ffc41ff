package tvcmd_test

import (
	"strings"
	"testing"

	"github.com/ir-opt/iropt/cmd/tvcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/testtool"
)

func TestRun(t *testing.T) {
	for _, c := range []struct {
		args, shows string
		status      int
		needsSolver bool
	}{
		{"pairs.input -func tgt", "@tgt: proved\n", 0, true},
		{"pairs.input", "1 proved, 0 only tested, 0 unknown, 1 refuted", 1, true},
		{"old.input new.input", "@twice: proved\n", 0, true},
		{"pairs.input -test-only", "@tgt_wrong: refuted: the result differs\n  i8 %x = ", 1, false},
		{"old.input new.input -test-only -trials 7", "only tested, on 7 inputs", 3, false},
		{"old.input new.input -solver ./missing", "proofs need z3", 3, false},
		{"old.input", "no function @src is defined", 2, false},
		{"pairs.input -tgt-fn other", "@src has no @other", 2, false},
		{"pairs.input -func other", "there is no function @other", 2, false},
		{"old.input pairs.input", "no function is defined in both files", 2, false},
		{"-", "1:1: error: ", 2, false},
		{"missing.ll", "missing.ll", 2, false},
		{"", "expected one file", 2, false},
	} {
		t.Run(c.args, func(t *testing.T) {
			if c.needsSolver {
				testtool.Program(t, "z3")
			}
			var out strings.Builder
			status := tvcmd.Run(t.Context(), command.Call{
				Args: strings.Fields(c.args), Dir: "testdata", Stdin: strings.NewReader("nonsense"), Stdout: &out, Stderr: &out,
			})
			if status != c.status || !strings.Contains(out.String(), c.shows) {
				t.Errorf("want status %d and %q, got %d and:\n%s", c.status, c.shows, status, &out)
			}
		})
	}
}
