//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

// An inputs finds or makes the modules of a job.
type inputs func(bench, context.Context) ([]toolchain.Module, error)

// usual leaves out the IR on which the start of a process would be most of what is measured.
func (bench) usual(ctx context.Context) ([]toolchain.Module, error) {
	const leastSize = 1 << 20
	modules, err := toolchain.Corpus(ctx, *corpus, ".ll")
	return slices.DeleteFunc(modules, func(m toolchain.Module) bool { return m.Size < leastSize }), err
}

func (bench) webAssembly(ctx context.Context) ([]toolchain.Module, error) {
	return toolchain.Corpus(ctx, *corpus, ".wasm")
}

func (bench) tiny(context.Context) ([]toolchain.Module, error) {
	return []toolchain.Module{{Name: "primes", Path: "examples/primes.ll"}}, nil
}

// large links copies of the usual modules into one.
func (b bench) large(ctx context.Context) ([]toolchain.Module, error) {
	const leastSize = 100 << 20
	linked := []toolchain.Module{{Name: "linked", Path: filepath.Join(b.scratch, "linked.ll")}}
	if _, err := os.Stat(linked[0].Path); err == nil {
		return linked, nil
	}
	modules, err := b.usual(ctx)
	if err != nil {
		return nil, err
	}
	command := []string{toolchain.LLVM("llvm-link"), "-S", "-suppress-warnings", "-o", linked[0].Path}
	for i, size := 0, int64(0); len(modules) > 0 && (size < leastSize || i%len(modules) != 0); i++ {
		original, part := modules[i%len(modules)], filepath.Join(b.scratch, fmt.Sprint("part", i, ".bc"))
		m, err := iropt.ReadFile(original.Path)
		if err != nil {
			return nil, err
		}
		renameDefinitions(m, fmt.Sprint(".", i))
		if err := iropt.WriteFile(ctx, part, m); err != nil {
			return nil, err
		}
		command, size = append(command, part), size+original.Size
	}
	_, err = toolchain.Run(ctx, command...)
	return linked, err
}

// renameDefinitions keeps a linker from merging what m defines with another module's, or finding it twice.
func renameDefinitions(m *ir.Module, suffix string) {
	for g := range m.Globals() {
		if g.IsDeclaration() || strings.HasPrefix(g.Name(), "llvm.") {
			continue
		}
		g.SetName(g.Name() + suffix)
		if old := g.Comdat; old != nil {
			g.Comdat = m.Comdat(old.Name() + suffix)
			g.Comdat.Selection = old.Selection
		}
	}
}
