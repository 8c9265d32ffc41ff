package dibuild_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/ir/dibuild"
	"github.com/ir-opt/iropt/ir/text"
)

// describeAll returns a module that has one of everything, and a copy of its function.
func describeAll(t *testing.T) *ir.Module {
	m := ir.NewModule()
	dibuild.NewUnit(m, dibuild.Options{File: "other"})
	unit := dibuild.NewUnit(m, dibuild.Options{File: `a "file"`, Directory: "/src", Optimized: true})
	stored := m.Struct(m.Int(1), m.Ptr(), ir.ArrayOf(m.Int(16), 3))
	list := unit.Struct("list", 1, stored)
	unit.SetFields(list,
		dibuild.Field{Name: "marked", Line: 2, Type: unit.Basic("bool", m.Int(1), di.EncodingBoolean)},
		dibuild.Field{Name: "next", Line: 3, Type: unit.Pointer(list)},
		dibuild.Field{Name: "items", Line: 4, Type: unit.Array(unit.Basic("short", m.Int(16), di.EncodingSigned), 3)})
	for _, name := range []string{"head", "tail"} {
		unit.AddGlobals(dibuild.Global{Variable: m.AddVariable("list."+name, ir.Zero(stored)), Name: name, Line: 6, Type: list})
	}
	f := m.AddFunction("list.walk", ir.FuncOf(m.Void(), m.Ptr()))
	f.Linkage = ir.Internal
	scope := unit.Function(f, "walk", 7, dibuild.Type{}, unit.Pointer(dibuild.Type{}))
	b, inner := ir.AtEnd(f.NewBlock("")), scope.Block(8, 2)
	scope.Param(0, "from", 7, unit.Pointer(dibuild.Type{})).Assign(b, f.Args()[0])
	inner.Local("copy", 9, list).Declare(b, b.Alloca(stored))
	b.Loc = inner.At(10, 1<<16)
	b.RetVoid().SetMetadata(ir.MDLoop, m.NewSelfNamed(b.Loc))

	clone := new(ir.Cloner).Function(f, "list.walk.copy")
	if m.Add(&clone.Global); verify.Module(m, verify.Options{Workers: 1}) == nil {
		t.Error("two functions may share a subprogram")
	}
	debuginfo.Unshare(clone)
	if err := verify.Module(m, verify.Options{Workers: 1}); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestNodes(t *testing.T) {
	got := text.String(describeAll(t))
	for want, count := range map[string]int{
		`"Debug Info Version"`:                     1,
		`name: "marked"`:                           1,
		"size: 8)":                                 1,
		"size: 64, offset: 64)":                    1,
		"size: 48, offset: 128)":                   1,
		"!DISubrange(count: 3)":                    1,
		`name: "tail", linkageName: "list.tail"`:   1,
		`name: "walk", linkageName: "list.walk`:    2,
		"DISPFlagLocalToUnit | DISPFlagDefinition": 2,
		`name: "from", arg: 1`:                     2,
		"!DILocation(line: 10, scope:":             2,
	} {
		if n := strings.Count(got, want); n != count {
			t.Errorf("%s occurs %d times, want %d", want, n, count)
		}
	}
}

func TestLLVMAgrees(t *testing.T) {
	written := text.String(describeAll(t))
	opt := exec.Command(testtool.LLVM(t, "opt"), "-S")
	opt.Stdin = strings.NewReader(written)
	out, err := opt.CombinedOutput()
	_, want, _ := strings.Cut(written, "@list.head")
	if _, got, _ := strings.Cut(string(out), "@list.head"); err != nil || got != want {
		t.Errorf("opt: %v\n%s\nwant:\n%s", err, out, written)
	}
}
