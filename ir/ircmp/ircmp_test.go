package ircmp_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/ircmp"
	"github.com/ir-opt/iropt/ir/text"
)

func mustRead(source string) *ir.Module {
	m, err := text.ReadString("in.ll", source, text.ReadOptions{})
	if err != nil {
		panic(err)
	}
	return m
}

// changedLines returns the marked lines of a diff, without the spacing that go-cmp varies on purpose.
func changedLines(diff string) (changed []string) {
	for line := range strings.Lines(diff) {
		if line[0] == '-' || line[0] == '+' {
			changed = append(changed, strings.Join(strings.Fields(line), " "))
		}
	}
	return changed
}

func ExampleStructure() {
	want := mustRead(`define i32 @f(i32 %x) { %next = add i32 %x, 1  ret i32 %next }`)
	renamed := mustRead(`define i32 @f(i32 %0) { start: %1 = add i32 %0, 1  ret i32 %1 }`)
	other := mustRead(`define i32 @f(i32 %x) { %next = add nsw i32 %x, 1  ret i32 %next }`)

	fmt.Println(cmp.Equal(want, renamed, ircmp.Structure()))
	for _, line := range changedLines(cmp.Diff(want, other, ircmp.Structure())) {
		fmt.Println(line)
	}
	// Output:
	// true
	// - " %add0 = add i32 %arg0, 1",
	// + " %add0 = add nsw i32 %arg0, 1",
}

const base = `
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"
%pair = type { i8, %0 }
%0 = type { i16 }
$group = comdat any
@0 = global i8 1
@1 = global i8 2
@a = global ptr blockaddress(@f, %exit), comdat($group) #1
@b = external global i8
@c = alias i8, ptr @1
declare void @g()
define i8 @f(i1 %flag) #0 !dbg !5 {
  %slot = alloca %pair
  %byte = load i8, ptr @0, !range !0, !dbg !6
  call void @g() cold
  br label %exit
exit:
  ret i8 %byte
}
attributes #0 = { nounwind }
attributes #1 = { "key"="value" }
!0 = !{i8 0, i8 5}
!notes = !{!1}
!1 = !{!"note"}
!llvm.module.flags = !{!2}
!2 = !{i32 2, !"Debug Info Version", i32 3}
!llvm.dbg.cu = !{!3}
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !4)
!4 = !DIFile(filename: "a.c", directory: "")
!5 = distinct !DISubprogram(name: "f", unit: !3, spFlags: DISPFlagDefinition)
!6 = !DILocation(line: 7, scope: !5)`

func TestWhatCounts(t *testing.T) {
	for _, c := range []struct {
		old, new                 string
		ignored                  []ircmp.Ignore
		sameModule, sameFunction bool
	}{
		{"byte", "loaded", nil, true, true},
		{"exit", "done", nil, true, true},
		{"!0", "!90", nil, true, true},
		{"#0", "#7", nil, true, true},
		{"@b = external global i8\n@c = alias i8, ptr @1", "@c = alias i8, ptr @1\n@b = external global i8", nil, true, true},
		{"{ i16 }", "{ i32 }", nil, false, false},
		{"i8 0, i8 5", "i8 0, i8 6", nil, false, false},
		{"nounwind", "noinline", nil, false, false},
		{"cold", "hot", nil, false, false},
		{"line: 7", "line: 8", nil, false, false},
		{"line: 7", "line: 8", []ircmp.Ignore{ircmp.DebugInfo}, true, true},
		{"a.c", "b.c", []ircmp.Ignore{ircmp.DebugInfo}, true, true},
		{"ptr @0", "ptr @1", nil, false, true},
		{"ptr @1", "ptr @0", nil, false, true},
		{"global i8 2", "global i8 3", nil, false, true},
		{"comdat any", "comdat largest", nil, false, true},
		{`"value"`, `"other"`, nil, false, true},
		{`"note"`, `"remark"`, nil, false, true},
		{"nop", "ret", nil, false, true},
		{"linux-gnu", "freebsd", nil, false, true},
		{"linux-gnu", "freebsd", []ircmp.Ignore{ircmp.Target}, true, true},
	} {
		x, y := mustRead(base), mustRead(strings.ReplaceAll(base, c.old, c.new))
		before, option := text.String(x), ircmp.Structure(c.ignored...)
		if diff := cmp.Diff(x, y, option); (diff == "") != c.sameModule {
			t.Errorf("%s to %s: the modules differ by %q", c.old, c.new, diff)
		}
		if diff := cmp.Diff(x.Function("f"), y.Function("f"), option); (diff == "") != c.sameFunction {
			t.Errorf("%s to %s: the functions differ by %q", c.old, c.new, diff)
		}
		if text.String(x) != before {
			t.Fatal("comparing changed the module")
		}
	}
}

func TestInsideOtherData(t *testing.T) {
	type result struct {
		Type     *ir.Type
		Values   []*ir.Value
		Variable *ir.Global
		Missing  *ir.Function
	}
	parts := func(old, with string) result {
		m := mustRead(strings.ReplaceAll(base, old, with))
		f := m.Function("f")
		return result{m.StructNamed("pair"), []*ir.Value{f.LastBlock().Last(), f.Args()[0], m.Variables()[1].Init()}, m.Lookup("b"), nil}
	}
	for old, with := range map[string]string{"i16": "i32", "ret i8 %byte": "ret i8 0", "i1 %flag": "i2 %flag", "i8 2": "i8 3", "external": "extern_weak"} {
		if cmp.Equal(parts(old, old), parts(old, with), ircmp.Structure()) {
			t.Errorf("%s and %s are equal", old, with)
		}
	}
	if diff := cmp.Diff(parts("byte", "byte"), parts("byte", "loaded"), ircmp.Structure()); diff != "" {
		t.Error(diff)
	}
}

func TestOneMoreInstructionIsOneLine(t *testing.T) {
	longer := mustRead(strings.Replace(base, "%slot =", "%extra = freeze i1 %flag\n%slot =", 1))
	if diff := cmp.Diff(mustRead(base), longer, ircmp.Structure()); len(changedLines(diff)) != 1 {
		t.Error(diff)
	}
}
