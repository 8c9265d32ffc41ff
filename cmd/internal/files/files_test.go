package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/inputlimit"
)

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	call := command.Call{Dir: t.TempDir()}
	file, err := os.Create(filepath.Join(call.Dir, "holes.ll"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(inputlimit.Size + 1); err != nil {
		t.Fatal(err)
	}
	_, err = files.Read(call, "holes.ll", func(size int64) { t.Fatalf("about to read %d bytes", size) })
	if want := "cannot read 'holes.ll': " + inputlimit.Err.Error(); err == nil || err.Error() != want {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestReportsBeginWithAPlaceOrTheProgram(t *testing.T) {
	for _, c := range []struct{ name, stdin, want string }{
		{"missing.ll", "", "tool: error: cannot open 'missing.ll': "},
		{"-", "nonsense", "<stdin>:1:1: error: "},
		{"-", "define i8 @f() {\n%x = add i8 %x, 1\nret i8 %x\n}", "<stdin>:2:1: error: "},
		{"-", "\x00asm", "tool: error: <stdin>: offset "},
	} {
		var stderr strings.Builder
		call := command.Call{Dir: t.TempDir(), Stdin: strings.NewReader(c.stdin), Stderr: &stderr}
		_, err := files.ReadRunnable(call, c.name)
		if files.Report(call, "tool", err); !strings.HasPrefix(stderr.String(), c.want) {
			t.Errorf("got %q, want %q at its start", &stderr, c.want)
		}
	}
}

func TestLargeFileIsReadWhole(t *testing.T) {
	call, want := command.Call{Dir: t.TempDir()}, strings.Repeat("seven b", 800_000)
	if err := os.WriteFile(filepath.Join(call.Dir, "large.ll"), []byte(want), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := files.Read(call, "large.ll", nil); err != nil || string(got) != want {
		t.Errorf("got %d bytes that differ, and the error %v", len(got), err)
	}
}
