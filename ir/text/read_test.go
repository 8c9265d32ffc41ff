package text_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
)

// reprint reads source on some workers and writes it again.
func reprint(t *testing.T, source string, workers int) string {
	t.Helper()
	m, err := text.Read("in.ll", []byte(source), text.ReadOptions{Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := text.Write(&out, m, text.WriteOptions{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestReadNormalizes(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"typed pointers", "%t = type { %t*, [2 x %t]* }\n@g = global %t zeroinitializer", "%t = type { ptr, ptr }"},
		{"type used before its definition", "@g = global %a zeroinitializer\n%a = type { %b }\n%b = type i8", "%a = type { i8 }"},
		{"nocapture", "declare void @f(ptr nocapture)", "(ptr captures(none))"},
		{"old memory attributes", "declare void @f() argmemonly readonly", "{ memory(argmem: read) }"},
		{"alignment in a group", "declare void @f() #0\nattributes #0 = { align=16 }", "@f() align 16"},
		{"layout from the triple", "target triple = \"x86_64-linux\"\ndefine void @f(ptr %p) { load i64, ptr %p ret void }", "align 8"},
		{"default layout", "define void @f(ptr %p) { load i64, ptr %p ret void }", "align 4"},
		{"gaps in numbers", "define i8 @f(i8 %7) { br label %2000000000\n2000000000: ret i8 %7 }", "ret i8 %0"},
		{"equal nodes merge", "!a = !{!0, !2000000000}\n!0 = !{!1}\n!2000000000 = !{!2}\n!1 = !{}\n!2 = !{}", "!a = !{!0, !0}"},
		{"a node that names itself", "!a = !{!0}\n!0 = !{!0}", "!0 = distinct !{!0}"},
		{"splat", "@g = global <2 x i8> <i8 3, i8 3>", "splat (i8 3)"},
		{"bytes", "@g = global [2 x i8] [i8 104, i8 -1]", `c"h\FF"`},
		{"hexadecimal", "@g = global i16 u0x8000", "i16 -32768"},
		{"folded expression", "@g = global i8 add (i8 200, i8 trunc (i16 356 to i8))", "i8 44"},
		{"undef in a mask", "define <2 x i8> @f(<2 x i8> %v) { %s = shufflevector <2 x i8> %v, <2 x i8> %v, <2 x i32> <i32 undef, i32 3> ret <2 x i8> %s }", "<i32 poison, i32 3>"},
		{"order of undeclared intrinsics", "define void @f() { call i16 @llvm.ctpop(i16 1) call i8 @llvm.ctpop(i8 1) ret void }",
			"@llvm.ctpop.i8(i8) #0\n\n; Function Attrs"},
		{"undeclared intrinsic", "define i8 @f(i8 %x) { %y = call i8 @llvm.umax(i8 %x, i8 1) ret i8 %y }", "declare i8 @llvm.umax.i8(i8, i8)"},
		{"address of a later block", "@g = global ptr blockaddress(@f, %5)\ndefine void @f() { br label %5\n5: ret void }", "blockaddress(@f, %1)"},
		{"untyped aliasee", "@g = addrspace(1) global i8 0\n@a = alias i8, addrspacecast (ptr addrspace(1) @g to ptr)", "@a = alias i8,"},
		{"summary", "@g = global i8 0\n^0 = module: (path: \"a\", hash: (0, 0, 0, 0, 0))", "@g = global i8 0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := reprint(t, c.source, 1); !strings.Contains(got, c.want) {
				t.Errorf("want %q in:\n%s", c.want, got)
			}
		})
	}
}

func TestReadRefuses(t *testing.T) {
	deep := func(open, inner, close string) string {
		return strings.Repeat(open, ir.MaxNesting+1) + inner + strings.Repeat(close, ir.MaxNesting+1)
	}
	for _, c := range []struct{ source, want string }{
		{"int main() {}", "1:1: error: expected top-level entity"},
		{"define void @f() {\n ret void", "1:18: error: this '{' is never closed"},
		{"@g\u00a0= global i8 0", "top-level entity (this line has the invisible character U+00A0)"},
		{"\n\x1b[32m@g = global i8 0", "invisible character U+001B"},
		{"define void @f() {\n \u200bret void\n}", "invisible character U+200B"},
		{"; \u00a0\n@\"\u00a0\" =\tglobal ptr @h\r\n", "undefined value '@h'\n"},
		{"@g = global ptr @h ; \u00a0", "undefined value '@h'\n"},
		{"@g = global i8 0 /* open", "1:18: error: unterminated comment"},
		{"@g = global i99999999999 0", "1:13: error: an integer's width"},
		{"%t = type { i8, [1 x %t] }", "1:1: error: the struct type %t contains itself"},
		{"@g = global " + deep("[1 x ", "i8", "]") + " undef", "limit of 10000"},
		{"!0 = " + deep("!{", "", "}"), "limit of 10000"},
		{"@g = global i8 " + deep("add (i8 1, i8 ", "1", ")"), "limit of 10000"},
		{"@g = global i8 0\n@g = global i8 1", "2:1: error: redefinition of global '@g'"},
		{"@g = global ptr @h", "1:17: error: use of undefined value '@h'"},
		{"@g = global [2 x i8] [i8 1]", "fewer elements"},
		{"@g = global float 0.1", "1:19"},
		{"@g = global i64 ptrtoint (i8 0 to i64)", "1:17: error: ptrtoint"},
		{"!0 = !{!1}", "1:8: error: use of undefined metadata '!1'"},
		{"define i8 @f() {\n ret i8 %x\n}", "2:9: error: use of undefined value '%x'"},
		{"define i8 @f(i16 %x) {\n ret i8 %x\n}", "2:9: error: '%x' has type 'i16'"},
		{"define void @f(i8 %x, i8 %x) { ret void }", "1:26: error: redefinition of local value '%x'"},
		{"define void @f(i8 %3) { %2 = add i8 1, 1 ret void }", "must be numbered '%5' or higher"},
		{"define void @f() { %x = store i8 0, ptr null ret void }", "cannot have a name"},
		{"@g = global ptr blockaddress(@f, %b)\ndefine void @f() { ret void }", "1:30: error: the function has no block '%b'"},
	} {
		_, err := text.Read("in.ll", []byte(c.source), text.ReadOptions{})
		if err == nil || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 1000 {
			t.Errorf("%.60s: got %.1200v, want %q", c.source, err, c.want)
		}
	}
}

// manyFunctions is long enough to be read by several workers.
func manyFunctions() string {
	var b strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&b, "define i32 @f%d(i32 %%x) {\n\t%%y = call i32 @f%d(i32 %%x), !note !%d\n\tret i32 %%y\n}\n", i, (i+1)%1500, i)
		fmt.Fprintf(&b, "!%d = !{!\"} ; %d\"}\n", i, i%7)
	}
	return b.String()
}

func TestReadIgnoresLayoutAndEncoding(t *testing.T) {
	clean := manyFunctions()
	want := reprint(t, clean, 1)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, source := range map[string]string{
		"as it is":             clean,
		"CRLF":                 strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte-order mark":      "\ufeff" + clean,
		"UTF-16":               utf16,
		"one line":             strings.ReplaceAll(clean, "\n", " "),
		"misleading comments":  strings.ReplaceAll(clean, "\n\t", " ; } \"\n/*\ndefine } \"\n@g = */ "),
		"metadata at column 1": strings.ReplaceAll(clean, " !note", "\n!note"),
	} {
		if got := reprint(t, source, 4); got != want {
			t.Errorf("%s: the module differs", name)
		}
	}
}

func TestReadReportsTheFirstFaultForAnyWorkers(t *testing.T) {
	source := strings.ReplaceAll(manyFunctions(), "00\n\tret i32 %y", "00\n\tret i32 %z")
	for _, workers := range []int{1, 2, 8} {
		_, err := text.Read("in.ll", []byte(source), text.ReadOptions{Workers: workers})
		if err == nil || !strings.HasPrefix(err.Error(), "in.ll:503:10:") {
			t.Errorf("%d workers: got %v", workers, err)
		}
		if located := new(ir.Error); !errors.As(err, &located) {
			t.Errorf("%d workers: the error is a %T", workers, err)
		}
	}
}
