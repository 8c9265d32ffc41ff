package reducecmd_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/cmd/reducecmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/lit/littest"
)

func TestLit(t *testing.T) {
	testtool.Program(t, "sh")
	littest.Run(t, "testdata", litcmd.Commands())
}

// An interrupter cancels a run at its first line of progress.
type interrupter struct {
	strings.Builder
	cancel func()
}

func (i *interrupter) Write(text []byte) (int, error) {
	i.cancel()
	return i.Builder.Write(text)
}

func TestInterruptLeavesTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	dir, stderr := t.TempDir(), &interrupter{cancel: cancel}
	status := reducecmd.Run(ctx, command.Call{
		Args: []string{"-test", testtool.Program(t, "grep"), "-test-arg=udiv", "-"}, Dir: dir, Stderr: stderr,
		Stdin:  strings.NewReader("define void @f(i8 %x) {\n%a = add i8 %x, 1\n%b = udiv i8 %a, 3\nret void\n}\ndefine void @g() {\nret void\n}"),
		Getenv: func(name string) string { return map[string]string{"TMPDIR": dir}[name] },
	})
	if status != 1 || !strings.Contains(stderr.String(), "interrupted; the best so far is in 'reduced.ll'") {
		t.Errorf("status %d:\n%s", status, stderr)
	}
	best, err := os.ReadFile(filepath.Join(dir, "reduced.ll"))
	if text := string(best); err != nil || !strings.Contains(text, "add") || !strings.Contains(text, "declare void @g") {
		t.Errorf("got %v and\n%s", err, best)
	}
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("left behind: %v", files)
	}
}
