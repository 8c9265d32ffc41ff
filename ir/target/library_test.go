package target

import (
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
)

func moduleFor(triple string) (*ir.Module, *Library) {
	m := ir.NewModule()
	m.Triple = triple
	return m, LibraryOf(m)
}

func TestLookupChecksTargetAndPrototype(t *testing.T) {
	strlen := func(m *ir.Module) *ir.Type { return ir.FuncOf(m.Int(64), m.Ptr()) }
	compare := func(m *ir.Module) *ir.Type { return ir.FuncOf(m.Int(32), m.Ptr(), m.Ptr(), m.Int(64)) }
	single := func(m *ir.Module) *ir.Type { return ir.FuncOf(m.Float(apfloat.Single), m.Float(apfloat.Single)) }
	for _, c := range []struct {
		triple, name string
		signature    func(*ir.Module) *ir.Type
		want         LibID
	}{
		{"x86_64-pc-linux-gnu", "strlen", strlen, "strlen"},
		{"", "strlen", strlen, "strlen"},
		{"x86_64-pc-linux-gnu", "strlen", compare, ""},
		{"nvptx64-nvidia-cuda", "strlen", strlen, ""},
		{"x86_64-pc-linux-gnu", "bcmp", compare, "bcmp"},
		{"arm64-apple-macosx", "bcmp", compare, ""},
		{"x86_64-pc-linux-gnu", "sqrtf", single, "sqrt"},
		{"x86_64-pc-linux-gnu", "sqrt", single, ""},
		{"i686-pc-windows-msvc", "sqrtf", single, ""},
		{"x86_64-pc-linux-gnu", "_Znam", func(m *ir.Module) *ir.Type { return ir.FuncOf(m.Ptr(), m.Int(64)) }, "new[]"},
	} {
		m, library := moduleFor(c.triple)
		var got LibID
		if fn := library.Lookup(m.AddFunction(c.name, c.signature(m))); fn != nil {
			got = fn.ID
		}
		if got != c.want {
			t.Errorf("%s on %q is %q, want %q", c.name, c.triple, got, c.want)
		}
	}
}

func TestNoBuiltin(t *testing.T) {
	for attr, allowed := range map[string]bool{"no-builtins": false, "no-builtin-puts": false, "no-builtin-put": true} {
		m, library := moduleFor("x86_64-pc-linux-gnu")
		caller := m.AddFunction("caller", ir.FuncOf(m.Void()))
		puts := library.Declare(caller, "puts", ir.FuncOf(library.Int(), m.Ptr()))
		call := ir.AtEnd(caller.NewBlock("")).Call(puts, ir.Zero(m.Ptr()))
		caller.AddAttrs(ir.OnFunc, ir.StringAttr(attr, ""))
		if known, has := library.Called(call.Value) != nil, library.Has(caller, "puts"); known != allowed || has != allowed {
			t.Errorf("under %q the call is known: %t, and new ones are allowed: %t", attr, known, has)
		}
		if call.AddAttrs(ir.OnFunc, ir.AttrNoBuiltin.Attr()); library.Called(call.Value) != nil {
			t.Error("a nobuiltin call is taken for puts")
		}
	}
}

func TestAttributes(t *testing.T) {
	m, library := moduleFor("riscv64-unknown-linux-gnu")
	calloc := library.named("calloc").Attrs(m)
	const want = `mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) ` +
		`memory(inaccessiblemem: readwrite) "alloc-family"="malloc"`
	if got := calloc.Func().String(); got != want || calloc.Result().String() != "noalias noundef" {
		t.Errorf("calloc is %s and returns %s", got, calloc.Result())
	}
	putchar := library.Declare(nil, "putchar", ir.FuncOf(library.Int(), library.Int()))
	if got := putchar.Attrs().Param(0).String(); got != "noundef signext" {
		t.Errorf("the parameter of putchar is %s", got)
	}
	if fn := library.named("_ZnwmSt11align_val_t"); fn.AlignParam != 1 || fn.Family != library.named("_ZdlPvmSt11align_val_t").Family {
		t.Errorf("aligned new is %+v", fn)
	}
}
