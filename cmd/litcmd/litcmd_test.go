package litcmd_test

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/command"
)

func run(t *testing.T, args string) (dir string, status int, output string) {
	dir = t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"suite/pass.test":     {Data: []byte("RUN: echo fine")},
		"suite/a fail.test":   {Data: []byte(`RUN: printf '<&\001>' && false`)},
		"suite/needs.test":    {Data: []byte("REQUIRES: gpu\nRUN: true")},
		"empty/not-a-test.md": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	status = litcmd.Run(t.Context(), command.Call{Args: strings.Fields(args), Dir: dir, Stdout: &out, Stderr: &out})
	return dir, status, filepath.ToSlash(out.String())
}

func TestRun(t *testing.T) {
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"suite -j2", 1, "1 PASS, 1 UNSUPPORTED, 1 FAIL (3 in all"},
		{"suite -q -timeout 90", 1, "To repeat: ir-lit -timeout=1m30s 'suite/a fail.test'"},
		{"suite --filter pass -a", 0, "PASS: suite/pass.test\n  $ echo fine\n  fine\n1 PASS"},
		{"suite --filter-out fail -v -features=gpu", 0, "PASS: suite/needs.test\n"},
		{"suite -show-tests", 0, "suite/needs.test\nsuite/pass.test\n"},
		{"suite --filter nothing", 1, "leaves none of the 3 tests"},
		{"empty", 1, "no tests found in empty"},
		{"absent", 1, "absent"},
		{"", 2, "name a test"},
		{"suite --filter (", 2, "invalid value"},
	} {
		if _, status, output := run(t, c.args); status != c.status || !strings.Contains(output, c.says) {
			t.Errorf("%s: status %d, want %d and %q in:\n%s", c.args, status, c.status, c.says, output)
		}
	}
}

func TestClosedOutputStopsTheRun(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a.test": {Data: []byte("RUN: true")}}); err != nil {
		t.Fatal(err)
	}
	reader, closed := io.Pipe()
	reader.Close()
	for _, flag := range []string{"-v", "-show-tests"} {
		var stderr strings.Builder
		status := litcmd.Run(t.Context(), command.Call{Args: []string{flag, "a.test"}, Dir: dir, Stdout: closed, Stderr: &stderr})
		if want := "ir-lit: error: cannot write '<stdout>': "; status != 1 || !strings.HasPrefix(stderr.String(), want) {
			t.Errorf("%s: status %d and %q, want 1 and %q", flag, status, &stderr, want)
		}
	}
}

func TestKeep(t *testing.T) {
	dir, _, _ := run(t, "suite/pass.test -keep=kept")
	if kept, _ := filepath.Glob(filepath.Join(dir, "kept", "*pass.test*")); len(kept) != 1 {
		t.Errorf("kept %q", kept)
	}
}

func TestJUnit(t *testing.T) {
	dir, _, _ := run(t, "suite -junit report.xml")
	data, err := os.ReadFile(filepath.Join(dir, "report.xml"))
	var report struct {
		Cases []struct {
			Name    string  `xml:"name,attr"`
			Failure string  `xml:"failure"`
			Skipped *string `xml:"skipped"`
		} `xml:"testsuite>testcase"`
	}
	if err == nil {
		err = xml.Unmarshal(data, &report)
	}
	if c := report.Cases; err != nil || len(c) != 3 || !strings.Contains(c[0].Failure, "\n<&") || c[1].Skipped == nil || c[2].Name != "pass.test" {
		t.Errorf("error %v in:\n%s", err, data)
	}
}
