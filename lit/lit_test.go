package lit_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ir-opt/iropt/cmd/litcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/lit"
)

// newRunner returns a runner with FileCheck and some fake commands.
func newRunner(t *testing.T) *lit.Runner {
	commands := litcmd.Commands()
	commands["crash"] = func(context.Context, command.Call) int { panic("boom") }
	commands["hang"] = func(context.Context, command.Call) int {
		<-t.Context().Done()
		return 0
	}
	commands["getenv"] = func(_ context.Context, call command.Call) int {
		fmt.Fprintf(call.Stdout, "<%s>\n", call.Env(call.Args[0]))
		return 0
	}
	// fake-opt FILE [OLD NEW]… prints a module without its comment lines, with replacements.
	commands["fake-opt"] = func(_ context.Context, call command.Call) int {
		text, err := call.ReadFile(call.Args[0])
		if err != nil {
			return 1
		}
		for line := range strings.Lines(string(text)) {
			if !strings.HasPrefix(line, ";") {
				io.WriteString(call.Stdout, strings.NewReplacer(call.Args[1:]...).Replace(line))
			}
		}
		return 0
	}
	return &lit.Runner{Commands: commands}
}

// writeTree creates files in a directory whose name needs quoting in a shell.
func writeTree(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "it's $a %t (dir)")
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func oneTest(t *testing.T, text, config string) lit.Test {
	tests, err := lit.Find(writeTree(t, map[string]string{"t.ll": text, lit.ConfigName: config}), "t.ll")
	if err != nil {
		t.Fatal(err)
	}
	return tests[0]
}

func TestVerdicts(t *testing.T) {
	const config = `{
		"features": ["x86", "target=wasm32"],
		"commands": {"check": ["absent", "FileCheck"], "gone": "absent"},
		"substitutions": {"%self": "%s", "%loop": "%loop"},
		"env": {"A": "1"}
	}`
	for _, c := range []struct {
		text   string
		status lit.Status
		says   string
	}{
		{"; RUN: true\n; RUN: false\n; RUN: crash", lit.Fail, "t.ll:2: RUN line exited with status 1"},
		{"RUN: true\rRUN: false\r", lit.Fail, "t.ll:2:"},
		{"RUN: true | false | true", lit.Fail, ""},
		{"RUN: ! true | false", lit.Pass, ""},
		{"RUN: false | true", lit.Fail, ""},
		{"RUN: echo a \\\r\nRUN: b | check %self\r\nCHECK: a b\r\n", lit.Pass, ""},
		{"\xff\xfeR\x00U\x00N\x00:\x00:\x00", lit.Pass, ""},
		{"RUN: true\nEND.\nRUN: false", lit.Pass, ""},
		{`RUN: test -f %s && test -f "%s" && test -f '%S/t.ll' && test -f %p/%basename_t`, lit.Pass, ""},
		{"RUN: echo %%s %(line+1) > %t\nRUN: FileCheck %s < %t\nCHECK: %s 2", lit.Pass, ""},
		{"RUN: export B=2\nRUN: (getenv A; getenv B; env -u A getenv A; env A=3 not not getenv A) | check %s\nCHECK: <1>\nCHECK: <2>\nCHECK: <>\nCHECK: <3>", lit.Pass, ""},
		{`RUN: test "$TMPDIR" = %T`, lit.Pass, ""},
		{"RUN: not false", lit.Pass, ""},
		{"RUN: not true", lit.Fail, ""},
		{"RUN: not crash", lit.Fail, "panic: boom"},
		{"RUN: not --crash crash", lit.Pass, ""},
		{"RUN: not --crash false", lit.Fail, ""},
		{"RUN: echo\u00a0pasted", lit.Fail, "command not found (its name has the invisible character U+00A0)"},
		{"RUN: not absent", lit.Fail, "absent: command not found"},
		{"RUN: not gone", lit.Fail, "none of the programs"},
		{"RUN: echo a | count 1", lit.Pass, ""},
		{"RUN: echo a | count 2", lit.Fail, "expected 2 lines, got 1"},
		{"RUN: split-file %s %t\nRUN: count 2 < %t/a && count 1 < %t/d/b\n;--- a\n1\n2\n//--- d/b\n3\n", lit.Pass, ""},
		{"RUN: split-file --leading-lines %s %t && count 3 < %t/a\n;--- a\n1\n", lit.Pass, ""},
		{"RUN: split-file %s %t\n;--- ../a\n", lit.Fail, "not a plain path"},
		{"DEFINE: %{v} = 1\nDEFINE: %{is} = test %{v} = \nRUN: %{is} 1\nREDEFINE: %{v} = 2\nRUN: %{is} 2", lit.Pass, ""},
		{"RUN: %if x86 %{ %if arm %{ false %} %else %{ true %} %} %else %{ false %}", lit.Pass, ""},

		{"REQUIRES: x86 && (arm || !mips), target={{wasm.*}}, check\nRUN: true", lit.Pass, ""},
		{"REQUIRES: x86, gone\nRUN: false", lit.Unsupported, "requires gone"},
		{"UNSUPPORTED: arm, x86\nRUN: false", lit.Unsupported, "unsupported with x86"},
		{"XFAIL: *\nRUN: false", lit.XFail, ""},
		{"XFAIL: x86\nRUN: true", lit.XPass, "in spite of"},
		{"XFAIL: arm\nRUN: false", lit.Fail, ""},

		{"; RUN true", lit.Unresolved, "t.ll: the test has no RUN line"},
		{"\nRUN: true \\", lit.Unresolved, "t.ll:2: malformed RUN: the line ends in a backslash"},
		{"XFAIL: *\nRUN: echo 'a", lit.Unresolved, "t.ll:2: malformed RUN:"},
		{"REQUIRES: a b\nRUN: true", lit.Unresolved, "before 'b'"},
		{"RUN: %loop", lit.Unresolved, "in terms of itself"},
		{"RUN: %if x86 %{ true", lit.Unresolved, "between %{ and %}"},
		{"REDEFINE: %{v} = 1\nRUN: true", lit.Unresolved, "not defined yet"},
		{"DEFINE: v = 1\nRUN: true", lit.Unresolved, "expected %{name}"},
	} {
		r := newRunner(t).Run(t.Context(), oneTest(t, c.text, config))
		if r.Status != c.status || !strings.Contains(r.Reason+r.Log, c.says) {
			t.Errorf("%q: want %s and %q, got %s: %s\n%s", c.text, c.status, c.says, r.Status, r.Reason, r.Log)
		}
	}
}

func TestPrograms(t *testing.T) {
	testtool.Program(t, "sh")
	for text, want := range map[string]lit.Status{
		`RUN: A=1 sh -c 'echo $A' | FileCheck %s` + "\nCHECK: 1": lit.Pass,
		`RUN: sh -c 'printf %%0999999d 0' | true`:                lit.Pass,
		`RUN: sh -c 'printf %%0999999d 0' | false`:               lit.Fail,
		`RUN: not sh -c 'exit 200'`:                              lit.Pass,
		`RUN: not sh -c 'kill $$'`:                               lit.Fail,
		`RUN: not --crash sh -c 'kill $$'`:                       lit.Pass,
	} {
		if r := newRunner(t).Run(t.Context(), oneTest(t, text, "{}")); r.Status != want {
			t.Errorf("%s: %s: %s\n%s", text, r.Status, r.Reason, r.Log)
		}
	}
}

func TestTimeout(t *testing.T) {
	testtool.Program(t, "sh")
	for _, line := range []string{"hang | count 0", "not hang", "while true; do :; done", "sh -c 'sleep 1000; :' | count 0"} {
		if r := newRunner(t).Run(t.Context(), oneTest(t, "XFAIL: *\nRUN: "+line, `{"timeout": 0.05}`)); r.Status != lit.Timeout {
			t.Errorf("%s: %s: %s", line, r.Status, r.Reason)
		}
	}
}

func TestMissingCommands(t *testing.T) {
	r := newRunner(t).Run(t.Context(), oneTest(t, "REQUIRES: asserts, gone\nRUN: gone", `{"commands": {"gone": "absent"}}`))
	if !slices.Equal(r.MissingCommands, []string{"gone"}) {
		t.Errorf("MissingCommands = %q", r.MissingCommands)
	}
}

func TestFind(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"b.ll": "", "a.test": "", "notes.txt": "", ".hidden.ll": "", "Inputs/i.ll": "",
		"sub/lit.json": "\xef\xbb\xbf" + `{"suffixes": [".txt"], "exclude": ["x.txt"]}`,
		"sub/c.ll":     "", "sub/x.txt": "", "sub/deep/d.txt": "",
	})
	tests, err := lit.Find(dir, ".", "b.ll", "notes.txt")
	var names []string
	for _, test := range tests {
		names = append(names, filepath.ToSlash(test.Name))
	}
	if want := []string{"a.test", "b.ll", "sub/deep/d.txt", "notes.txt"}; !slices.Equal(names, want) || err != nil {
		t.Errorf("found %q, %v; want %q", names, err, want)
	}
}

func TestBadConfig(t *testing.T) {
	for config, want := range map[string]string{
		"":                                 "lit.json: the file is empty",
		"{\n\"path\": [],\n}":              "lit.json:3: invalid character",
		`{"sufixes": []}`:                  `unknown field "sufixes"`,
		`{"timeout": "20"}`:                `lit.json: unexpected string under "timeout"`,
		`{"commands": {"opt": 1}}`:         `lit.json: unexpected number under "commands"`,
		`[]`:                               "expected an object",
		`{} {}`:                            "text after",
		`{"substitutions": {"opt": "my"}}`: `under "commands"`,
	} {
		if _, err := lit.Find(writeTree(t, map[string]string{lit.ConfigName: config}), "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", config, err, want)
		}
	}
}

func TestEachStartsNoTestOnceCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var ran []string
		lit.Each(ctx, []lit.Test{{Name: "first"}, {Name: "second"}}, 1, func(_ context.Context, test lit.Test) lit.Result {
			synctest.Wait() // the second test is now waiting for the worker
			cancel()
			return lit.Result{Test: test}
		}, func(result lit.Result) { ran = append(ran, result.Test.Name) })
		if !slices.Equal(ran, []string{"first"}) {
			t.Errorf("ran %q", ran)
		}
	})
}

func TestEachOverlapsTestsAndKeepsTheirOrder(t *testing.T) {
	secondRan := make(chan struct{})
	var order []string
	lit.Each(t.Context(), []lit.Test{{Name: "first"}, {Name: "second"}}, 2, func(_ context.Context, test lit.Test) lit.Result {
		if test.Name == "second" {
			close(secondRan)
		}
		select {
		case <-secondRan:
		case <-time.After(time.Minute):
			t.Error("the tests did not overlap")
		}
		return lit.Result{Test: test}
	}, func(r lit.Result) { order = append(order, r.Test.Name) })
	if !slices.Equal(order, []string{"first", "second"}) {
		t.Errorf("reported %q", order)
	}
}
