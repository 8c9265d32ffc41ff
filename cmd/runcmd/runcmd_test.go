package runcmd

import (
	"strings"
	"testing"

	"github.com/ir-opt/iropt/command"
)

func TestRun(t *testing.T) {
	const echo = `declare i32 @puts(ptr)
		define i32 @main(i32 %argc, ptr %argv) {
			%p = getelementptr ptr, ptr %argv, i32 1
			%first = load ptr, ptr %p
			call i32 @puts(ptr %first)
			ret i32 %argc
		}`
	const guess = "define i8 @main() {\n%r = freeze i8 poison\n%any = icmp ne i8 %r, 0\n%s = zext i1 %any to i8\nret i8 %s\n}"
	const misaligned = "@g = global i16 7, align 1\ndefine i16 @main() {\n%r = load i16, ptr @g, align 2\nret i16 %r\n}"
	for _, c := range []struct {
		args, source   string
		status         int
		stdout, stderr string
	}{
		{"-max-steps 1 - -seed x", echo, 3, "-seed\n", ""},
		{"-", "\ufeff" + strings.ReplaceAll(guess, "\n", "\r\n"), 0, "", ""},
		{"-", misaligned, undefined, "", "not aligned"},
		{"-ignore-alignment -", misaligned, 7, "", ""},
		{"-seed=1 -", guess, 1, "", ""},
		{"-", "define i32 @main() {\n  %r = udiv i32 1, 0\n  ret i32 %r\n}", undefined, "", ":2:3: error: undefined behavior: division by 0"},
		{"-max-steps=1 -", "define void @main() {\nbr label %a\na: br label %a\n}", outOfBudget, "", "more than 1000000 steps"},
		{"-", "declare void @abort()\ndefine void @main() {\ncall void @abort()\nret void\n}", aborted, "", "in @main"},
		{"-", "@g = global i8 0", unsupported, "", "does not define main"},
		{"-", "define i32 @main() {\n%r = add i32 %r, 1\nret i32 %r\n}", badInput, "", "error"},
		{"missing.ll", "", badInput, "", "missing.ll"},
		{"-seed 1", "", badInput, "", "no file"},
		{"-sed=1 -", "", badInput, "", "-seed"},
	} {
		var stdout, stderr strings.Builder
		call := command.Call{Args: strings.Fields(c.args), Stdin: strings.NewReader(c.source), Stdout: &stdout, Stderr: &stderr}
		status := Run(t.Context(), call)
		if status != c.status || stdout.String() != c.stdout || !strings.Contains(stderr.String(), c.stderr) || (c.stderr == "") != (stderr.Len() == 0) {
			t.Errorf("ir-run %s on %q: status %d, output %q, errors %q", c.args, c.source, status, &stdout, &stderr)
		}
	}
}
