package libc_test

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir/interp"
	"github.com/ir-opt/iropt/ir/interp/libc"
	"github.com/ir-opt/iropt/ir/text"
)

func run(t *testing.T, source []byte, options libc.Options) interp.Result {
	t.Helper()
	m, err := text.Read("test.ll", source, text.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return libc.Run(t.Context(), m, options)
}

func TestAgreesWithNativeBuild(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the library formats numbers as the GNU one does")
	}
	clang := func(args ...string) []byte {
		out, err := exec.Command(testtool.LLVM(t, "clang"), append(args, "-w", "testdata/library.c")...).Output()
		if err != nil {
			t.Fatalf("clang %v: %v", args, err)
		}
		return out
	}
	const input = "a line\nend"
	native := exec.Command(filepath.Join(t.TempDir(), "native"), "argument")
	clang("-o", native.Path, "-lm")
	native.Stdin = strings.NewReader(input)
	want, _ := native.Output()
	for _, mode := range []string{"-fno-builtin", "-Os"} {
		var got strings.Builder
		options := libc.Options{Args: native.Args, Stdin: strings.NewReader(input), Stdout: &got}
		result := run(t, clang(mode, "-D__NO_CTYPE", "-S", "-emit-llvm", "-o", "-"), options)
		if diff := cmp.Diff(string(want), got.String()); diff != "" || result.String() != "exited 3" {
			t.Errorf("%s: %v; output (-native +ours):\n%s", mode, result, diff)
		}
	}
}

func TestMisuseIsReported(t *testing.T) {
	const prelude = `
		@format = constant [3 x i8] c"%s\00"
		@unterminated = constant [1 x i8] c"x"
		declare ptr @malloc(i64)
		declare void @free(ptr)
		declare i32 @printf(ptr, ...)
		declare i64 @strlen()
		declare ptr @fopen(ptr, ptr)
		define void @main() {
			%p = call ptr @malloc(i64 4)
			%inside = getelementptr i8, ptr %p, i64 1
	`
	for _, c := range [][2]string{
		{"call void @free(ptr %p)\ncall void @free(ptr %p)", "after it was freed"},
		{"call void @free(ptr %inside)", "not the start of a heap object"},
		{"call void @free(ptr @format)", "not the start of a heap object"},
		{"call i32 (ptr, ...) @printf(ptr @format)", "needs more arguments"},
		{"call i32 (ptr, ...) @printf(ptr @format, i32 1)", "the format needs ptr"},
		{"call i32 (ptr, ...) @printf(ptr @unterminated)", "at offset 1 of @unterminated"},
		{"call i64 @strlen()", "wrong types"},
		{"call ptr @malloc(i64 -1)", "out of budget"},
		{"call ptr @fopen(ptr @format, ptr @format)", "unsupported: call to @fopen"},
	} {
		if result := run(t, []byte(prelude+c[0]+"\nret void }"), libc.Options{}); !strings.Contains(result.String(), c[1]) {
			t.Errorf("%s: got %v, want %s", c[0], result, c[1])
		}
	}
}

func TestEmbedderAddsFunctions(t *testing.T) {
	source := "declare i32 @answer()\ndefine i32 @main() {\n%r = call i32 @answer()\nret i32 %r }"
	extern := func(c *interp.Call) interp.Value { return interp.Int(c.ResultType(), 42) }
	if result := run(t, []byte(source), libc.Options{Machine: interp.Options{Extern: extern}}); result.String() != "exited 42" {
		t.Error(result)
	}
}
