package frontend

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/ir/dibuild"
	"github.com/ir-opt/iropt/ir/text"
)

func newBody(m *ir.Module) *Body { return Define(m.AddFunction("f", ir.FuncOf(m.Void()))) }

func TestMistakesNameTheirCall(t *testing.T) {
	m := ir.NewModule()
	foreign := newBody(m).NewVariable("x", m.Int(1))
	for want, mistake := range map[string]func(b *Body){
		"holds i8, not i1":    func(b *Body) { b.Set(b.NewVariable("x", m.Int(8)), m.Bool(true)) },
		"which has no size":   func(b *Body) { b.Get(b.NewVariable("x", m.Void())) },
		"to another function": func(b *Body) { b.Get(foreign) },
		"'x' belongs":         func(b *Body) { b.Set(foreign, m.Bool(true)) },
		"was started before":  func(b *Body) { b.Start(b.Block()) },
		"has a body already":  func(b *Body) { *b = *Define(b.Function()) },
		"fneg":                func(b *Body) { b.FNeg(m.Bool(true)); b.Get(foreign) },
	} {
		b := newBody(m)
		mistake(b)
		if got := fmt.Sprint(b.Finish()); !strings.Contains(got, "frontend_test.go:") || !strings.Contains(got, want) {
			t.Errorf("got %s, want …%s…", got, want)
		}
	}
	b := newBody(m)
	if b.Br(b.NewBlock("lost")); !strings.Contains(fmt.Sprint(b.Finish()), "'lost' of @f") {
		t.Error("a block may be branched to and never started")
	}
	if newBody(m).Finish() == nil {
		t.Error("a block may lack its terminator")
	}
}

func TestWhatStaysInMemory(t *testing.T) {
	for keep, want := range map[bool]string{false: "escaping", true: "plain escaping"} {
		m := ir.NewModule()
		b := newBody(m)
		b.KeepInMemory = keep
		b.NewBlock("unused")
		b.Start(b.NewBlock("later"))
		b.Set(b.NewVariable("plain", m.Ptr()), b.NewVariable("escaping", m.Int(8)).Address())
		b.RetVoid()
		if err := b.Finish(); err != nil {
			t.Fatal(err)
		}
		var names []string
		for v := range b.Function().Entry().Instrs() {
			if v.Op() == ir.OpAlloca {
				names = append(names, v.Name())
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("with KeepInMemory %v the entry block has %q, want %q", keep, got, want)
		}
	}
}

// chain defines many functions that call each other, with debug info; those from failFrom on fail.
func chain(failFrom int) (*ir.Module, error) {
	m := ir.NewModule()
	i32, unit := m.Int(32), dibuild.NewUnit(m, dibuild.Options{File: "chain"})
	for i := range 200 {
		m.AddFunction(fmt.Sprint("f", i), ir.FuncOf(i32))
	}
	functions := m.Functions()
	return m, DefineAll(functions, Options{}, func(i int, b *Body) error {
		if i >= failFrom {
			return fmt.Errorf("fault %d", i)
		}
		integer := unit.Basic("int", i32, di.EncodingSigned)
		scope := unit.Function(b.Function(), b.Function().Name(), i+1, integer)
		b.Loc = scope.At(i+1, 1)
		x := b.NewVariable("x", i32)
		scope.Local("x", i+1, integer).Declare(b.Builder, x.Address())
		b.Set(x, b.Call(functions[(i+1)%len(functions)]).Value)
		b.Call(m.Declare(fmt.Sprint("log", i%7), ir.FuncOf(m.Void(), m.Ptr()), nil), b.CString(fmt.Sprint(i)))
		b.Ret(b.Get(x))
		return nil
	})
}

func TestDefineAllIsRepeatable(t *testing.T) {
	var texts [2]string
	for i := range texts {
		m, err := chain(200)
		if err == nil {
			err = verify.Module(m, verify.Options{})
		}
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = text.String(m)
	}
	if texts[0] != texts[1] {
		t.Error("two runs give different modules")
	}
	if n := strings.Count(texts[0], "#dbg_value(i32 %"); n != 200 {
		t.Errorf("debug info followed %d of 200 variables into registers", n)
	}
	if _, err := chain(50); fmt.Sprint(err) != "fault 50" {
		t.Errorf("got %v, want the first fault", err)
	}
}

func TestTriples(t *testing.T) {
	for platform, pointerWidth := range map[string]int{
		"linux/amd64": 64, "linux/386": 32, "linux/arm": 32, "linux/riscv64": 64, "linux/s390x": 64, "linux/ppc64le": 64,
		"linux/mipsle": 32, "linux/loong64": 64, "darwin/arm64": 64, "windows/amd64": 64, "freebsd/arm64": 64, "wasip1/wasm": 32,
	} {
		system, arch, _ := strings.Cut(platform, "/")
		if m, err := NewModule("", tripleOf(system, arch)); err != nil || m.Ptr().Width() != pointerWidth {
			t.Errorf("%s gives no module with %d-bit pointers: %v", platform, pointerWidth, err)
		}
	}
	if _, err := NewModule("", "z80-unknown-none"); err == nil {
		t.Error("an unknown architecture is accepted")
	}
}
