// Package littest runs lit tests from a Go test:
//
//	func TestLit(t *testing.T) { littest.Run(t, "testdata", litcmd.Commands()) }
//
// The commands run in the test's process, so coverage and the race detector see them.
package littest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/shellword"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/lit"
)

// UpdateVariable names the environment variable that, when set, makes [Run]
// rewrite the CHECK lines of each test that it runs, as [lit.Runner.Update] does.
const UpdateVariable = "LIT_UPDATE"

// Run makes each test under dir a parallel subtest of t, named by its path
// there. An unsupported test is skipped; but if it requires a configured command
// that is not installed, and the variable CI is set, it fails.
func Run(t *testing.T, dir string, commands map[string]command.Func) {
	t.Helper()
	tests, err := lit.Find("", dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(tests) == 0 {
		t.Fatalf("no tests found in %s", dir)
	}
	runner := &lit.Runner{Commands: commands}
	run := runner.Run
	if os.Getenv(UpdateVariable) != "" {
		run = runner.Update
	}
	for _, test := range tests {
		name, err := filepath.Rel(dir, test.Name)
		if err != nil || name == "." {
			name = filepath.Base(test.Name)
		}
		t.Run(filepath.ToSlash(name), func(t *testing.T) {
			t.Parallel()
			switch result := run(t.Context(), test); {
			case len(result.MissingCommands) > 0:
				testtool.Missing(t, strings.Join(result.MissingCommands, " or "))
			case result.Status == lit.Unsupported:
				t.Skip(result.Reason)
			case result.Status.Failed():
				t.Errorf("%s: %s\n%s\nTo repeat: go test -run %s", result.Status, result.Reason, result.Log, shellword.Quote(pattern(t.Name())))
			}
		})
	}
}

// pattern returns the argument of -run that selects one subtest.
func pattern(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}
