package verify_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/internal/testtool"
)

// A rule is a module of testdata/rules.txt and a part of the message that it must get, if any.
type rule struct{ want, source string }

// readRules gives each case twice: in «sound|broken», the first part makes a module that passes and
// the second one that breaks the rule.
func readRules(t *testing.T) (rules []rule) {
	data, err := os.ReadFile("testdata/rules.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range strings.Split(string(data), "\n== ")[1:] {
		want, source, _ := strings.Cut(entry, "\n")
		var sound, broken string
		for {
			before, rest, found := strings.Cut(source, "«")
			if sound, broken = sound+before, broken+before; !found {
				break
			}
			choices, after, _ := strings.Cut(rest, "»")
			good, bad, _ := strings.Cut(choices, "|")
			sound, broken, source = sound+good, broken+bad, after
		}
		rules = append(rules, rule{"", sound}, rule{want, broken})
	}
	return rules
}

func TestRules(t *testing.T) {
	for _, r := range readRules(t) {
		err := verify.Module(irtest.Read(t, r.source), verify.Options{Workers: 1})
		if (err == nil) != (r.want == "") || err != nil && !strings.Contains(err.Error(), r.want) {
			t.Errorf("got %v, want %q, for\n%s", err, r.want, r.source)
		}
	}
}

func TestRulesAreLLVMs(t *testing.T) {
	if testing.Short() {
		t.Skip("starts LLVM for each rule")
	}
	assembler := testtool.LLVM(t, "llvm-as")
	for _, r := range readRules(t) {
		cmd := exec.Command(assembler, "-disable-output")
		cmd.Stdin = strings.NewReader(r.source)
		if out, err := cmd.CombinedOutput(); (err == nil) != (r.want == "") {
			t.Errorf("LLVM says %q where we say %q, for\n%s", out, r.want, r.source)
		}
	}
}
