package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/command"
)

func TestReadFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "in.ll")
	if err := os.WriteFile(path, []byte("file"), 0o666); err != nil {
		t.Fatal(err)
	}
	call := command.Call{Dir: dir, Stdin: strings.NewReader("stream")}
	for name, want := range map[string]string{"in.ll": "file", path: "file", "-": "stream"} {
		if got, err := call.ReadFile(name); string(got) != want || err != nil {
			t.Errorf("ReadFile(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestReadRedirectedFile(t *testing.T) {
	file, err := os.Open("command_test.go")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	want, _ := os.ReadFile(file.Name())
	if got, err := (command.Call{Stdin: file}).ReadFile("-"); string(got) != string(want) || err != nil {
		t.Errorf("read %d of %d bytes: %v", len(got), len(want), err)
	}
}

func TestZeroCall(t *testing.T) {
	var call command.Call
	if got := call.Path("a.ll"); got != "a.ll" {
		t.Errorf("Path = %q", got)
	}
	if got := call.Env("PATH"); got != "" {
		t.Errorf("Env = %q", got)
	}
}
