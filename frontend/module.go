// Package frontend has what a compiler needs beyond [ir.Builder] to turn a syntax tree into IR: a module
// for a target, mutable variables that become SSA form, blocks in source order, and bodies built in
// parallel. Package dibuild adds debug info.
package frontend

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// NewModule returns an empty module for a source file, with the data layout of a target triple.
func NewModule(sourceFile, triple string) (*ir.Module, error) {
	parsed := target.Parse(triple)
	if parsed.Arch == target.UnknownArch {
		return nil, fmt.Errorf("the triple '%s' names no known architecture", triple)
	}
	layout, err := ir.ParseDataLayout(parsed.DataLayout())
	if err != nil {
		return nil, err
	}
	m := ir.NewModule()
	m.Source.Name, m.SourceFilename, m.Triple = sourceFile, sourceFile, triple
	m.SetLayout(layout)
	return m, nil
}

// HostTriple returns the usual triple of the machine that this program runs on.
func HostTriple() string { return tripleOf(runtime.GOOS, runtime.GOARCH) }

// tripleOf translates Go's names. Those that it does not list are LLVM's too.
func tripleOf(system, arch string) string {
	arches := map[string]string{
		"386": "i686", "amd64": "x86_64", "arm": "armv7", "arm64": "aarch64", "loong64": "loongarch64",
		"mipsle": "mipsel", "mips64le": "mips64el", "ppc64": "powerpc64", "ppc64le": "powerpc64le", "wasm": "wasm32",
	}
	systems := map[string]string{"darwin": "apple-macosx", "linux": "unknown-linux-gnu", "windows": "pc-windows-msvc"}
	if arch == "arm" {
		systems["linux"] += "eabihf"
	}
	return cmp.Or(arches[arch], arch) + "-" + cmp.Or(systems[system], "unknown-"+system)
}

// Options adjust [DefineAll]. The zero value uses all cores.
type Options struct {
	// Workers is how many bodies are built at once; 0 means one for each core. It never changes the module.
	Workers int
}

// DefineAll gives each of a module's functions a body, in parallel: it calls emit with the function's
// index and its [Body], and then [Body.Finish]. Meanwhile the module is frozen, so emit gets new globals
// by [ir.Module.Declare], [ir.Function.AddHelper] and [Body.CString]. The module does not depend on
// timing, and the error is that of the first function in the list that has one.
func DefineAll(functions []*ir.Function, options Options, emit func(i int, b *Body) error) error {
	if len(functions) == 0 {
		return nil
	}
	m := functions[0].Module()
	m.Freeze()
	defer m.Thaw()
	// Finishing a function reads its callees' attributes and debug info, which emit may set.
	bodies, faults := make([]*Body, len(functions)), make([]error, len(functions))
	workers := parallel.Workers(options.Workers)
	for i, f := range functions {
		bodies[i] = Define(f)
	}
	parallel.For(workers, len(functions), func(_, i int) { faults[i] = emit(i, bodies[i]) })
	finishers := make([]finisher, workers)
	parallel.For(workers, len(functions), func(worker, i int) {
		if faults[i] == nil {
			faults[i] = bodies[i].finish(&finishers[worker])
		}
	})
	return cmp.Or(faults...)
}
