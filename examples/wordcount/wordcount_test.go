package wordcount_test

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/internal/testtool"
)

func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

func TestMakefile(t *testing.T) {
	build := t.TempDir()
	irOpt := filepath.Join(build, "ir-opt")
	args := []string{"all", "whole", "BUILD=" + build, "IR_OPT=" + irOpt, "CLANG=" + testtool.LLVM(t, "clang"),
		"LLC=" + testtool.LLVM(t, "llc"), "LLVM_LINK=" + testtool.LLVM(t, "llvm-link")}
	output(t, "go", "build", "-o", irOpt, "../../cmd/ir-opt")
	output(t, testtool.Program(t, "make"), args...)

	for _, program := range []string{"wordcount", "wordcount-whole"} {
		for input, want := range map[string]string{"to be, or not to be": "2 be\n1 not\n1 or\n2 to\n", "1 2 3": "no words\n"} {
			if got := output(t, filepath.Join(build, program), input); got != want {
				t.Errorf("%s %q: got %q, want %q", program, input, got, want)
			}
		}
	}
	for file, inlined := range map[string]string{"words.opt.bc": "is_letter", "whole.opt.bc": "next_word"} {
		m, err := iropt.ReadFile(filepath.Join(build, file))
		if err != nil {
			t.Fatal(err)
		}
		if m.Function(inlined) != nil {
			t.Errorf("%s still has %s", file, inlined)
		}
	}
}
