package intrinsic

import (
	"strings"
	"testing"
)

func TestLookup(t *testing.T) {
	for name, want := range map[string]ID{
		"llvm.memcpy.p0.p0.i64":        Memcpy,
		"llvm.memcpy":                  Memcpy,
		"llvm.memcpy.inline.p0.p0.i32": MemcpyInline,
		"llvm.sadd.with.overflow.i8":   SAddWithOverflow,
		"llvm.exp.f32":                 Exp,
		"llvm.exp2.f32":                Exp2,
		"llvm.coro.end":                CoroEnd,
		"llvm.wasm.memory.grow.i32":    WasmMemoryGrow,
		"llvm.assume":                  Assume,
		"llvm.assume.i1":               None, // not overloaded
		"llvm.memcpyx":                 None,
		"llvm.memcpy.element.p0":       None,
		"llvm.sadd":                    None,
		"llvm.x86":                     None,
		"llvm.zzz":                     None,
		"llvm.":                        None,
		"memcpy":                       None,
		"":                             None,
	} {
		if got := Lookup(name); got != want {
			t.Errorf("Lookup(%q) = %v, want %v", name, got, want)
		}
	}
}

func TestEveryNameIsFound(t *testing.T) {
	for id := range All() {
		name := id.Name()
		if got := Lookup(name); got != id {
			t.Errorf("Lookup(%q) = %v", name, got)
		}
		if id.IsConstrainedFP() != strings.HasPrefix(name, "llvm.experimental.constrained.") ||
			id.IsDebug() != strings.HasPrefix(name, "llvm.dbg.") ||
			id.IsVectorPredicated() != (id.Target() == "" && strings.Contains(name, ".vp.")) {
			t.Errorf("%v is put in the wrong family", id)
		}
	}
}
