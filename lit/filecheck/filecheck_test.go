package filecheck_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/lit/filecheck"
)

func ExampleCheck() {
	const checks = `
; CHECK: [[SUM:%.*]] = add
; CHECK-NEXT: ret i32 [[SUM]]`
	fmt.Println(filecheck.Check(checks, "%s = add i32 %a, %b\nret i32 %s\n", filecheck.Options{}))
	err := filecheck.Check(checks, "%s = add i32 %a, %b\nret i32 %a\n", filecheck.Options{})
	if d, ok := errors.AsType[filecheck.Diagnostic](err); ok {
		fmt.Println(d.Line, d.Message)
	}
	// Output:
	// <nil>
	// 3 CHECK-NEXT: no match in the input
}

func TestWarnings(t *testing.T) {
	for line, want := range map[string]string{
		"; CHECK-NXET: a":        "did you mean 'CHECK-NEXT:'",
		"// CHEKC: a":            "did you mean 'CHECK:'",
		"; CHECK-next: a":        "did you mean 'CHECK-NEXT:'",
		"; CHECK-COUNT: a":       "did you mean 'CHECK-COUNT-<n>:'",
		"; CHECK-NEXT a":         "not followed by a colon",
		"; CHECK : a":            "not followed by a colon",
		"check:":                 "",
		"; Check: that it works": "",
		"; CHECK2-NEXT: a":       "",
		"; CHECK-ARM: a":         "",
		"; COM: CHECK-NXET: a":   "",
		"; CHECK-DBG: a\n; RUN: x -check-prefix=CHECK-DBG": "",
	} {
		checks, err := filecheck.Parse("t", "; CHECK: a\n"+line, filecheck.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := checks.Warnings()
		if want == "" && got != nil || want != "" && (len(got) != 1 || got[0].Line != 2 || !strings.Contains(got[0].Message, want)) {
			t.Errorf("%q: warnings %v, want %q", line, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, checks := range map[string]string{
		"parentheses nest more than": "CHECK: {{" + strings.Repeat("(", 5000) + "}}",
		"expands to more than":       "CHECK: {{(((a{255}){255}){255})}}",
		"expression nests more than": "CHECK: [[#" + strings.Repeat("(", 5000) + "]]",
		"product has more than":      "CHECK: [[#" + strings.Repeat("mul(0x"+strings.Repeat("f", 100_000)+",", 3) + "1)))]]",
	} {
		if err := filecheck.Check(checks, "a", filecheck.Options{}); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 1000 {
			t.Errorf("want a short error with %q, got %.1000v", want, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	checks, err := filecheck.Parse("t", "CHECK: a", filecheck.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := checks.Match(ctx, "in", "a"); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("CHECK: [[X:a+]] [[X]]\nCHECK-DAG: {{[^b]|c{1,2}$}}\nCHECK-NOT: [[#%x,N:add(@LINE,1)]]", "aa aa\r\n\tc 3")
	f.Add("CHECK-LABEL: é\nCHECK-EMPTY:\nCHECK-COUNT-2{LITERAL}: [[\nCHECK-NXET: x", "é\n\n[[ \r")
	f.Fuzz(func(t *testing.T, text, input string) {
		checks, err := filecheck.Parse("checks", text, filecheck.Options{Trace: filecheck.TraceAll})
		if err != nil {
			return
		}
		result, err := checks.Match(t.Context(), "input", input)
		if err != nil {
			t.Fatal(err)
		}
		if result.OK() != (result.Err() == nil) || !result.OK() && !strings.Contains(result.Dump(filecheck.DumpErrors, 0), "error:") {
			t.Errorf("OK = %v, but Err = %v and the dump is:\n%s", result.OK(), result.Err(), result.Dump(filecheck.DumpAll, 0))
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	var checks, input strings.Builder
	for f := range 500 {
		fmt.Fprintf(&checks, "; CHECK-LABEL: @f%d(\n; CHECK-SAME: i32 [[V0:%%.*]])\n", f)
		fmt.Fprintf(&input, "define i32 @f%d(i32 %%v0) {\n", f)
		for i := range 20 {
			fmt.Fprintf(&checks, "; CHECK-NEXT: [[V%d:%%.*]] = add i32 [[V%d]], %[2]d\n", i+1, i)
			fmt.Fprintf(&input, "  %%v%d = add i32 %%v%d, %[2]d\n", i+1, i)
		}
	}
	b.SetBytes(int64(checks.Len() + input.Len()))
	for b.Loop() {
		if err := filecheck.Check(checks.String(), input.String(), filecheck.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
