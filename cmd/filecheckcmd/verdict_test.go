package filecheckcmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/cmd/filecheckcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/testtool"
)

// A trial is one call of the command, and the status that it should end with.
type trial struct {
	flags, checks, input string
	status               int
}

var trials = []trial{
	// Order and lines.
	{"", "CHECK: a\nCHECK: b", "a b", 0},
	{"", "CHECK: b\nCHECK: a", "a b", 1},
	{"", "CHECK: a\nCHECK-NEXT: b", "a\nb", 0},
	{"", "CHECK: a\nCHECK-NEXT: b", "a b\nb", 1},
	{"", "CHECK: a\nCHECK-NEXT: b", "a\n\nb", 1},
	{"", "CHECK: a\nCHECK-SAME: b", "a b", 0},
	{"", "CHECK: a\nCHECK-SAME: b", "a\nb", 1},
	{"", "CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b", "a\n\nb", 0},
	{"", "CHECK: a\nCHECK-EMPTY:\n", "a\n \nb", 1},
	{"", "CHECK: a\r\nCHECK-NEXT: b{{$}}\r\n", "a\r\nb\r\n", 0},
	{"", "CHECK-COUNT-3: a\nCHECK-NOT: a", "a a\na", 0},
	{"", "CHECK-COUNT-3: a", "a a", 1},
	{"", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x", 0},
	{"", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "a x b", 1},
	{"", "CHECK-NOT: x", "a x", 1},
	{"", "CHECK-DAG: b\nCHECK-DAG: a\nCHECK: c", "a b c", 0},
	{"", "CHECK-DAG: b\nCHECK-DAG: a\nCHECK: c", "a c b", 1},
	{"", "CHECK-DAG: a\nCHECK-DAG: a", "a", 1},
	{"-allow-deprecated-dag-overlap", "CHECK-DAG: a\nCHECK-DAG: a", "a", 0},
	{"", "CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: b", "a x b", 1},
	{"", "CHECK-DAG: a\nCHECK-NOT: x\nCHECK-DAG: b", "b a", 1},
	{"", "CHECK-LABEL: f\nCHECK: a\nCHECK-LABEL: g", "f a g", 0},
	{"", "CHECK-LABEL: f\nCHECK: a\nCHECK-LABEL: g", "f g a g", 1},
	{"", "CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", 0},

	// Regular expressions and string variables.
	{"", "CHECK: a{{x|y}}b", "ax yb", 1},
	{"", "CHECK: a{{.*}}b", "a\nb", 1},
	{"", "CHECK: a{{[[:space:]]+}}b", "a\n b", 0},
	{"", `CHECK: {{[\]}}{{\.}}`, `\.`, 0},
	{"", "CHECK: {{[[:<:]]}}b", "ab", 1},
	{"", "CHECK: {{^(a{2})$}}", "aaa\naa", 0},
	{"", "CHECK: {{^..$}}", "é", 0},
	{"", "CHECK: {{a|ab}}\nCHECK-NOT: b", "ab", 0},
	{"", "CHECK: [[X:a|ab]]{{b?}}\nCHECK: <[[X]]>", "ab <ab>", 0},
	{"", "CHECK: [[X:[a-z]+]]=[[X]];", "a=b; cd=cd;", 0},
	{"", "CHECK: [[X:[a-z]+]]=[[X]];", "a=b;", 1},
	{"", "CHECK: [[X:.+]]=\nCHECK: [[X]]", "a.c=\nabc", 1},
	{"", "CHECK: [[[X:.]]]\nCHECK: [[X]]", "[a] a", 0},
	{"", "CHECK: a[[X:]]b[[X]]c", "abc", 0},
	{"", "CHECK: [[X]]", "a", 1},
	{"", "CHECK-NOT: [[X]]", "a", 1},
	{"-DX=", "CHECK: [[X]]", "a", 1},
	{"-DX=a -DX=b", "CHECK: [[X]]", "a", 0},
	{"-enable-var-scope", "CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK: [[X]]", "a f a", 1},
	{"-enable-var-scope", "CHECK: [[$X:a]]\nCHECK-LABEL: f\nCHECK: [[$X]]", "a f a", 0},
	{"-enable-var-scope", "CHECK-LABEL: f\nCHECK: [[#N:]]\nCHECK-LABEL: g\nCHECK: [[#N]]", "f 1 g 1", 1},

	// Numbers.
	{"", "CHECK: [[#N:]]\nCHECK: <[[#N+1]]>", "9 <10>", 0},
	{"", "CHECK: [[#%x,N:]]\nCHECK: <[[#N+1]] [[#%#.4X,N]] [[#%u,N]]>", "f <10 0x000F 15>", 0},
	{"", "CHECK: [[#%d,N:]]\nCHECK: <[[#div(N,2)]] [[#max(N,-9)]] [[#min(N,1)-(1-3)]]>", "-7 <-3 -7 -5>", 0},
	{"", "CHECK: [[#mul(0x100000000,0x100000000)]] [[#010+0b11]]", "18446744073709551616 11", 0},
	{"", "CHECK: <[[#%.3u,]]>", "<12> <0123>", 1},
	{"", "CHECK: [[#N:==2]]\nCHECK: [[#N]]", "1 2 2", 0},
	{"", "CHECK: [[#0-1]]", "-1", 1},
	{"", "CHECK: [[#div(1,0)]]", "0", 1},
	{"", "\nCHECK: [[@LINE]] [[@LINE-1]] [[#@LINE+2]]", "2 1 4", 0},
	{"-D#%X,N=10 -D#M=N+1", "CHECK: [[#M]]", "B", 0},

	// Flags and prefixes.
	{"", "CHECK: a \t b", "a  b", 0},
	{"-strict-whitespace", "CHECK: a b", "a  b", 1},
	{"-match-full-lines", "CHECK: a", " a ", 0},
	{"-match-full-lines", "CHECK: a", "a b", 1},
	{"-match-full-lines -strict-whitespace", "CHECK: a", "a", 1},
	{"-ignore-case", "CHECK: aB{{[c-d]}}", "AbC", 0},
	{"-implicit-check-not=x", "CHECK: a\nCHECK: x", "a x", 0},
	{"-implicit-check-not=x", "CHECK: a\nCHECK: x", "a x x", 1},
	{"-implicit-check-not=x", "", "a", 0},
	{"--check-prefixes A,A-B", "A: a\nA-B: b\nA-B-NEXT: c\nXA: x", "a b\nc", 0},
	{"-check-prefixes=A,B", "A: a", "a", 2},
	{"-check-prefixes=A,B -allow-unused-prefixes", "A: a", "a", 0},
	{"", "COM: CHECK: x\nRUN: CHECK: x\nCHECK: a", "a", 0},
	{"-comment-prefixes=REM", "COM: CHECK: x", "a", 1},
	{"", "CHECK-NOT: a", "", 2},
	{"-allow-empty", "CHECK-NOT: a", "", 0},
	{"-no-such-flag", "CHECK: a", "a", 1},
	{"-check-prefix=RUN", "RUN: a", "a", 2},
	{"-DX", "CHECK: a", "a", 2},

	// Malformed checks.
	{"", "", "a", 2},
	{"", "CHECK:\n", "a", 2},
	{"", "CHECK-NEXT: a", "a", 2},
	{"", "CHECK: a\nCHECK-EMPTY: b", "a", 2},
	{"", "CHECK: a\nCHECK_NEXT: b", "a", 2},
	{"", "CHECK: a\nCHECK-DAG-NOT: b", "a", 2},
	{"", "CHECK-COUNT-0: a", "a", 2},
	{"", "CHECK-LABEL: [[X:a]]", "a", 2},
	{"", "CHECK: {{a", "a", 2},
	{"", "CHECK: {{}}", "a", 2},
	{"", "CHECK: {{a**}}", "a", 2},
	{"", "CHECK: {{a{2}}}", "aa", 2},
	{"", "CHECK: {{(a|)}}", "a", 2},
	{"", "CHECK: [[X", "a", 2},
	{"", "CHECK: [[1X]]", "a", 2},
	{"", "CHECK: [[@LINE + 1]]", "2", 2},
	{"", "CHECK: [[#N:]] [[#N]]", "1 1", 2},
	{"", "CHECK: [[#N:]]\nCHECK: [[N:a]]", "1 a", 2},
	{"", "CHECK: [[#N:]]\nCHECK: [[#%x,N:]]", "1 1", 2},
	{"", "CHECK: [[#N:]] [[#%x,M:]]\nCHECK: [[#N+M]]", "1 1 2", 2},
	{"", "CHECK: [[#2*3]]", "6", 2},
	{"", "CHECK: [[#add(1)]]", "1", 2},
}

// arguments writes the checks to a file in dir, and returns the command line.
func (c trial) arguments(t testing.TB, dir string) []string {
	if err := os.WriteFile(filepath.Join(dir, "checks"), []byte(c.checks), 0o666); err != nil {
		t.Fatal(err)
	}
	return append(strings.Fields(c.flags), "checks")
}

func (c trial) run(t testing.TB, dir string) (status int, output string) {
	var out strings.Builder
	call := command.Call{Args: c.arguments(t, dir), Dir: dir, Stdin: strings.NewReader(c.input), Stdout: &out, Stderr: &out}
	return filecheckcmd.Run(t.Context(), call), out.String()
}

func (c trial) runLLVM(t *testing.T, dir string) (status int) {
	cmd := exec.Command(testtool.LLVM(t, "FileCheck"), c.arguments(t, dir)...)
	cmd.Dir, cmd.Stdin, cmd.Env = dir, strings.NewReader(c.input), []string{}
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode()
}

func TestVerdicts(t *testing.T) {
	dir := t.TempDir()
	for _, c := range trials {
		if status, output := c.run(t, dir); status != c.status {
			t.Errorf("%#v: status %d\n%s", c, status, output)
		}
	}
}

func TestLLVMGivesTheSameVerdicts(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, c := range trials {
		if status := c.runLLVM(t, dir); status != c.status {
			t.Errorf("%#v: LLVM's status is %d", c, status)
		}
	}
}
