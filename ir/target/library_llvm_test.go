package target

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
)

// TestLibraryAgreesWithLLVM compares each function's attributes with those that opt infers.
func TestLibraryAgreesWithLLVM(t *testing.T) {
	opt := testtool.LLVM(t, "opt")
	infer := func(source string) []string {
		cmd := exec.Command(opt, "-S", "-passes=inferattrs")
		cmd.Stdin = strings.NewReader(source)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return strings.Split(string(out), "\n\n")
	}
	for _, triple := range []string{"x86_64-pc-linux-gnu", "x86_64-apple-macosx14", "x86_64-pc-windows-msvc"} {
		m, library := moduleFor(triple)
		bare := `target triple = "` + triple + "\"\n"
		ours := bare
		for _, name := range slices.Sorted(maps.Keys(libraryTable())) {
			// LLVM takes these two for nofree, though they run the program's own code.
			if fn := library.named(name); fn != nil && name != "exit" && name != "qsort" {
				bare += declaration(m, fn, name, nil)
				ours += declaration(m, fn, "our."+name, fn.Attrs(m))
			}
		}
		want, got := infer(bare), infer(ours)
		for i := range min(len(want), len(got)) {
			if strings.ReplaceAll(got[i], "our.", "") != want[i] {
				t.Errorf("%s: we say\n%s\nand LLVM says\n%s", triple, got[i], want[i])
			}
		}
	}
}

func declaration(m *ir.Module, fn *LibFunc, name string, attrs *ir.AttrList) string {
	types := map[string]*ir.Type{
		"void": m.Void(), "ptr": m.Ptr(), "int": m.Int(32), "i32": m.Int(32), "i16": m.Int(16),
		"float": m.Float(apfloat.Single), "double": m.Float(apfloat.Double), "ldouble": m.Float(apfloat.Quad),
	}
	types["real"] = types[fn.real]
	typeOf := func(p libParam) string { return cmp.Or(types[p.ctype], m.Int(64)).String() }
	var params []string
	for i, p := range fn.params[1:] {
		params = append(params, typeOf(p)+" "+attrs.Param(i).String())
	}
	if fn.variadic {
		params = append(params, "...")
	}
	return fmt.Sprintf("declare %s %s @%q(%s) %s\n", attrs.Result(), typeOf(fn.params[0]), name, strings.Join(params, ", "), attrs.Func())
}
