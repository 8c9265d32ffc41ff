package optcmd_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/cmd/optcmd"
	"github.com/ir-opt/iropt/command"
)

// outputs is all that a run leaves: its streams, and its files by name.
type outputs map[string]string

// runIn runs ir-opt in dir, which it takes to be empty.
func runIn(t *testing.T, dir, source string, args ...string) (outputs, int) {
	t.Helper()
	var stdout, stderr strings.Builder
	call := command.Call{Args: args, Dir: dir, Stdin: strings.NewReader(source), Stdout: &stdout, Stderr: &stderr}
	status := optcmd.With(sweep, behead, trip)(t.Context(), call)
	all := outputs{"stdout": stdout.String(), "stderr": stderr.String()}
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			t.Fatal(err)
		}
		all[file.Name()] = string(data)
	}
	return all, status
}

// tangle returns functions of growing size, which workers therefore start in reverse, in a call
// graph with chains, shared callees and a cycle.
func tangle() string {
	const n = 12
	var b strings.Builder
	for i := range n {
		callee := fmt.Sprint("f", i/2)
		if i == n/2 {
			callee = fmt.Sprint("f", n-1)
		} else if i == n-1 {
			callee = fmt.Sprint("f", n/2)
		} else if i < 3 {
			callee = "outside"
		}
		fmt.Fprintf(&b, `define i32 @f%d(i32 %%x) {
entry:
  %%slot = alloca i32
  store i32 %%x, ptr %%slot
  br label %%loop
loop:
  %%old = load i32, ptr %%slot
  %%fixed = mul i32 %%x, 6
%s  %%trap = call i32 @%s(i32 %%fixed)
  %%new = add i32 %%old, %%trap
  store i32 %%new, ptr %%slot
  %%done = icmp sgt i32 %%new, 99
  br i1 %%done, label %%exit, label %%loop
exit:
  ret i32 %%new
}
`, i, strings.Repeat("  add i32 %old, 0\n", i), callee)
	}
	return b.String() + "declare i32 @outside(i32)\n"
}

var (
	clock = regexp.MustCompile(` *\d+\.\d+%?|"(Time|ts|dur|tid)":[\d.e-]+`)
	lane  = regexp.MustCompile(`\{"name":"thread_name"[^}]*}},`)
)

// withoutTimes removes the times, and the order that follows from them.
func withoutTimes(text string) string {
	items := strings.FieldsFunc(clock.ReplaceAllString(lane.ReplaceAllString(text, ""), ""), func(r rune) bool { return r == '\n' || r == '{' })
	slices.Sort(items)
	return strings.Join(items, "\n")
}

func TestDebuggingOutputIsTheSameForAnyWorkers(t *testing.T) {
	const passes = "-p=sweep,mem2reg,cgscc(inline,function(instcombine,licm,simplifycfg),function-attrs),globaldce,"
	for _, c := range []struct {
		flags, in, want string
		timed           bool
	}{
		{flags: "-S -verify-each", in: "stdout", want: "define"},
		{flags: "-stats", in: "stderr", want: "additions removed"},
		{flags: "-stats-json", in: "stderr", want: `"sweep.additions removed"`},
		{flags: "-print-before=inline,licm -print-after=globaldce", in: "stderr", want: "Before inline on (f"},
		{flags: "-print-after-all", in: "stderr", want: "After simplifycfg"},
		{flags: "-print-before-all -filter-print-funcs=f6,f2", in: "stderr", want: "Before licm on f6"},
		{flags: "-print-changed", in: "stderr", want: "omitted because no change"},
		{flags: "-print-changed=diff-quiet", in: "stderr", want: "\n-  %slot = alloca"},
		{flags: "-pass-remarks=. -pass-remarks-missed=. -pass-remarks-analysis=.", in: "stderr", want: "remark:"},
		{flags: "-S -opt-bisect-limit=40", in: "stderr", want: "NOT running pass (41)"},
		{flags: "-print-passes", in: "stdout", want: "sweep"},
		{flags: "-print-pipeline-passes", in: "stdout", want: "cgscc("},
		{flags: passes + "dot-cfg,dot-dom,dot-callgraph,print<loops>", in: "stdin.callgraph.dot", want: "@f11"},
		{flags: "-p=mem2reg,cgscc(trip) -print-before-all -crash-diagnostics-dir=.", in: "stderr", want: "wrote a reproducer"},
		{flags: "-p=behead -crash-diagnostics-dir=.", in: "stderr", want: "wrote a reproducer"},
		{flags: "-time-passes", in: "stderr", want: "mem2reg", timed: true},
		{flags: "-time-trace -time-trace-granularity=0", in: "out.time-trace", want: `"detail":"f11"`, timed: true},
		{flags: "-report=page", in: "page", want: `"Hunks"`, timed: true},
	} {
		t.Run(c.flags, func(t *testing.T) {
			var serial outputs
			for _, workers := range []string{"-j1", "-j3", "-j16"} {
				got, _ := runIn(t, t.TempDir(), tangle(), append([]string{"-S", workers, strings.TrimSuffix(passes, ",")}, strings.Fields(c.flags)...)...)
				if !strings.Contains(got[c.in], c.want) {
					t.Fatalf("%s lacks %q; the messages are\n%s", c.in, c.want, got["stderr"])
				}
				if c.timed {
					got[c.in] = withoutTimes(got[c.in])
				}
				if serial == nil {
					serial = got
				} else if diff := cmp.Diff(serial, got); diff != "" {
					t.Fatalf("-j1 and %s differ:\n%s", workers, diff)
				}
			}
		})
	}
}
