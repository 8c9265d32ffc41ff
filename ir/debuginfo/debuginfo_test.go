package debuginfo_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/ir/text"
)

// nodes gives @f the subprogram !0 with the 32-bit variable !1, the location !2 and the blocks !3 and !4, and has a
// second subprogram !5.
const nodes = `
!llvm.dbg.cu = !{!10}
!llvm.module.flags = !{!{i32 2, !"Debug Info Version", i32 3}}
!0 = distinct !DISubprogram(name: "f", unit: !10)
!1 = !DILocalVariable(name: "x", scope: !0, type: !DIBasicType(size: 32))
!2 = !DILocation(line: 5, scope: !0)
!3 = distinct !DILexicalBlock(scope: !0)
!4 = distinct !DILexicalBlock(scope: !3)
!5 = distinct !DISubprogram(name: "g", unit: !10)
!6 = distinct !DIAssignID()
!7 = distinct !DIAssignID()
!10 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "f.c", directory: ""))
`

func parse(t *testing.T, body, more string) *ir.Function {
	t.Helper()
	source := "define void @f(i32 %a, i32 %b, ptr %p, i64 %i) !dbg !0 {\n" + body + "\nret void\n}\n" + more + nodes
	m := irtest.Read(t, source)
	return m.Function("f")
}

// records returns f's debug records without their variables and locations.
func records(f *ir.Function) (list []string) {
	for v := range f.Instrs() {
		for r := range v.Records() {
			values := r.String()[:strings.Index(r.String(), ", !0")]
			list = append(list, values+" "+strings.ReplaceAll(strings.TrimPrefix(r.Expression.String(), "!DIExpression"), "DW_OP_", ""))
		}
	}
	return list
}

func TestSalvage(t *testing.T) {
	for _, c := range []struct{ instr, record, want string }{
		{"add i32 %a, 4", "value(i32", "#dbg_value(i32 %a (plus_uconst, 4, stack_value)"},
		{"sub i32 %a, 4", "value(i32", "#dbg_value(i32 %a (constu, 4, minus, stack_value)"},
		{"ashr i32 %a, 2", "value(i32", "#dbg_value(i32 %a (constu, 2, shra, stack_value)"},
		{"mul i32 %a, %b", "value(i32", "#dbg_value(!DIArgList(i32 %a, i32 %b) (LLVM_arg, 0, LLVM_arg, 1, mul, stack_value)"},
		{"icmp slt i32 %a, 3", "value(i1", "#dbg_value(i32 %a (consts, 3, lt, stack_value)"},
		{"sext i32 %a to i64", "value(i64",
			"#dbg_value(i32 %a (LLVM_convert, 32, DW_ATE_signed, LLVM_convert, 64, DW_ATE_signed, stack_value)"},
		{"ptrtoint ptr %p to i64", "value(i64", "#dbg_value(ptr %p ()"},
		{"getelementptr {i32, i32}, ptr %p, i64 1, i32 1", "declare(ptr", "#dbg_declare(ptr %p (plus_uconst, 12)"},
		{"getelementptr i32, ptr %p, i64 %i", "value(ptr",
			"#dbg_value(!DIArgList(ptr %p, i64 %i) (LLVM_arg, 0, LLVM_arg, 1, constu, 4, mul, plus, stack_value)"},
		{"getelementptr i32, ptr %p, i64 %i", "declare(ptr", "#dbg_declare(ptr poison ()"},
		{"udiv i32 %a, 3", "value(i32", "#dbg_value(i32 poison ()"},
		{"load i32, ptr %p", "value(i32", "#dbg_value(i32 poison ()"},
	} {
		f := parse(t, "%v = "+c.instr+"\n#dbg_"+c.record+" %v, !1, !DIExpression(), !2)", "")
		debuginfo.Salvage(f.Entry().First())
		if got := records(f)[0]; got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.instr, got, c.want)
		}
	}
}

func TestSalvageOfAChainStaysShort(t *testing.T) {
	f := parse(t, `%u = add i32 %a, 1
		%v = add i32 %u, 2
		#dbg_value(!DIArgList(i32 %b, i32 %v), !1, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_stack_value), !2)`, "")
	debuginfo.Salvage(f.Entry().First().Next())
	debuginfo.Salvage(f.Entry().First())
	const want = "#dbg_value(!DIArgList(i32 %b, i32 %a) (LLVM_arg, 0, LLVM_arg, 1, plus_uconst, 3, or, stack_value)"
	if got := records(f)[0]; got != want {
		t.Errorf("got %s", got)
	}
}

func TestSalvageGivesUpOnCrowdedValues(t *testing.T) {
	f := parse(t, "%v = add i32 %a, 1\n"+strings.Repeat("#dbg_value(i32 %v, !1, !DIExpression(), !2)\n", 1000), "")
	debuginfo.Salvage(f.Entry().First())
	if saved := len(f.Args()[0].DebugUsers()); saved == 0 || saved == 1000 || f.Entry().First().HasDebugUsers() {
		t.Errorf("%d records were saved", saved)
	}
}

func TestPromotion(t *testing.T) {
	const rest = `
		store i8 1, ptr %slot
		br label %join
	join:
		%phi = phi i32 [ %b, %0 ]`
	want := []string{"#dbg_value(i32 %a ()", "#dbg_value(i8 poison ()", "#dbg_value(i32 %phi ()"}
	for _, start := range []string{
		`%slot = alloca i32
		#dbg_declare(ptr %slot, !1, !DIExpression(), !2)
		store i32 %a, ptr %slot`,
		`%slot = alloca i32, !DIAssignID !6
		#dbg_assign(i1 poison, !1, !DIExpression(), !6, ptr %slot, !DIExpression(), !2)
		store i32 %a, ptr %slot, !DIAssignID !7
		#dbg_assign(i32 %a, !1, !DIExpression(), !7, ptr %slot, !DIExpression(), !2)`,
	} {
		f := parse(t, start+rest, "")
		promotion := debuginfo.NewPromotion(f.Entry().First())
		for v := range f.Instrs() {
			if v.Op() == ir.OpStore {
				promotion.Store(v)
			}
		}
		promotion.Phi(f.LastBlock().First())
		promotion.Finish()
		if diff := cmp.Diff(want, records(f)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestMergeLocations(t *testing.T) {
	m := parse(t, "", "!scopes = !{!0, !3, !4, !5}").Module()
	scopes := m.NamedNodes("scopes")
	f, outer, inner, g := scopes[0], scopes[1], scopes[2], scopes[3]
	at := m.MDLocation
	call := m.NewDistinct(di.Location, []*ir.Metadata{outer, nil}, at(7, 1, f, nil).Ints())
	for name, c := range map[string]struct{ a, b, want *ir.Metadata }{
		"one is missing":   {call, nil, nil},
		"same line":        {at(3, 1, inner, nil), at(3, 9, outer, nil), at(3, 0, outer, nil)},
		"other lines":      {at(3, 1, f, nil), at(4, 1, inner, nil), at(0, 0, f, nil)},
		"in one call":      {at(3, 1, g, call), at(4, 1, g, call), at(0, 0, g, call)},
		"in two calls":     {at(3, 1, g, call), at(3, 1, g, at(8, 1, f, nil)), at(3, 1, g, at(0, 0, f, nil))},
		"only one inlined": {at(3, 1, g, call), at(7, 2, inner, nil), at(7, 0, outer, nil)},
	} {
		if debuginfo.MergeLocations(m, c.a, c.b) != c.want || debuginfo.MergeLocations(m, c.b, c.a) != c.want {
			t.Errorf("%s: got %v, want %v", name, debuginfo.MergeLocations(m, c.a, c.b), c.want)
		}
	}
}

func TestOnlyCallsKeepADroppedLocation(t *testing.T) {
	f := parse(t, "call void %p(), !dbg !2\nfence seq_cst, !dbg !2", "")
	call, fence := f.Entry().First(), f.Entry().First().Next()
	debuginfo.DropLocation(call)
	debuginfo.DropLocation(fence)
	if call.Loc() != f.Module().MDLocation(0, 0, f.Subprogram(), nil) || fence.Loc() != nil {
		t.Errorf("got %v and %v", call.Loc(), fence.Loc())
	}
}

func TestInlining(t *testing.T) {
	f := parse(t, "call void @g(), !dbg !2", `define void @g() !dbg !5 {
		%slot = alloca i8, !dbg !20, !DIAssignID !6
		#dbg_assign(i8 0, !1, !DIExpression(), !6, ptr %slot, !DIExpression(), !20)
		ret void, !dbg !21, !llvm.loop !22
	}
	!20 = !DILocation(line: 20, scope: !0, inlinedAt: !21)
	!21 = !DILocation(line: 21, scope: !5)
	!22 = distinct !{!22, !21}`)
	g := f.Module().Function("g")
	slot, ret := g.Entry().First(), g.Entry().Last()
	oldID := slot.Metadata(ir.MDAssignID)
	inlining := debuginfo.NewInlining(f.Entry().First(), g)
	inlining.Instr(slot)
	inlining.Instr(ret)
	var lines []uint64
	for loc := slot.Loc(); loc != nil; loc = loc.Ref(di.FieldInlinedAt) {
		lines = append(lines, loc.Int(di.FieldLine))
	}
	if diff := cmp.Diff([]uint64{20, 21, 5}, lines); diff != "" {
		t.Error(diff)
	}
	r := ret.FirstRecord()
	if id := slot.Metadata(ir.MDAssignID); id == oldID || id != r.Assignment().ID || r.Loc != slot.Loc() {
		t.Error("the record has lost its tie to the alloca")
	}
	if ret.Metadata(ir.MDLoop).Operand(1) != ret.Loc() {
		t.Error("the loop's location was not rewritten")
	}
}

func TestStrip(t *testing.T) {
	m := parse(t, `#dbg_value(i32 %a, !1, !DIExpression(), !2)
		br label %1, !dbg !2, !llvm.loop !20
		1: br label %2, !llvm.loop !21
		2:`, `!20 = distinct !{!20, !2}
		!21 = distinct !{!21, !2, !{!"followup", !2}}`).Module()
	if !debuginfo.Strip(m) || debuginfo.Strip(m) {
		t.Error("only the first Strip should find something")
	}
	got := text.String(m)
	if strings.Contains(got, "dbg") || strings.Contains(got, "!DI") || strings.Count(got, "!llvm.loop") != 1 ||
		!strings.Contains(got, `!{!"followup"}`) {
		t.Errorf("got\n%s", got)
	}
}
