package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

// corpus holds that real programs go through -O2 with no race and as on one worker, and still run after
// an -O2 of our output or of LLVM's.
func (s *stage) corpus(ctx context.Context) error {
	modules, err := toolchain.Corpus(ctx, *corpus, ".ll", ".wasm")
	if err != nil {
		return err
	}
	racer, err := toolchain.BuildOptimizer(ctx, s.scratch, "-race")
	if err != nil {
		return err
	}
	s.try(len(modules), 1, func(i int, dir string) (bool, error) { return true, s.tryModule(ctx, modules[i], racer, dir) })
	return nil
}

func (s *stage) tryModule(ctx context.Context, m toolchain.Module, racer, dir string) error {
	extension := filepath.Ext(m.Path)
	file := func(name string) string { return filepath.Join(dir, name+extension) }
	commands := [][]string{
		{racer, "-O2", "-j=8", m.Path, "-o", file("raced")},
		{s.optimizer, "-O2", "-j=1", m.Path, "-o", file("serial")},
		{"cmp", file("raced"), file("serial")},
		{s.optimizer, "-O2", file("raced"), "-o", file("twice")},
	}
	run, results := runWebAssembly, []string{file("twice")}
	if extension == ".ll" {
		commands = append(commands,
			[]string{toolchain.LLVM("opt"), "-O2", m.Path, "-o", file("opt")},
			[]string{s.optimizer, "-O2", file("opt"), "-o", file("after-opt")})
		run, results = runNative, append(results, file("after-opt"))
	}
	for _, command := range commands {
		if _, err := runIn(ctx, "", command...); err != nil {
			return err
		}
	}
	if m.Expected == nil {
		return nil
	}
	for _, m.Path = range results {
		got, err := run(ctx, m)
		if err == nil && !bytes.Equal(got, m.Expected) {
			err = fmt.Errorf("prints %q, and not %q", got, m.Expected)
		}
		if err != nil {
			return fmt.Errorf("%s, made from %s: %w", m.Path, m.Name, err)
		}
	}
	return nil
}

func runNative(ctx context.Context, m toolchain.Module) ([]byte, error) {
	program, err := toolchain.Link(ctx, m.Path, "-O0", m.LinkerArgs)
	if err != nil {
		return nil, err
	}
	return runIn(ctx, "", program)
}

func runWebAssembly(ctx context.Context, m toolchain.Module) ([]byte, error) {
	binary, err := os.ReadFile(m.Path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, wallLimit)
	defer cancel()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCloseOnContextDone(true))
	defer runtime.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	var out bytes.Buffer
	_, err = runtime.InstantiateWithConfig(ctx, binary, wazero.NewModuleConfig().WithArgs(m.Name).WithStdout(&out))
	return out.Bytes(), err
}
