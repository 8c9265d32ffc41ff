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
// a second -O2.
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
	raced, serial, twice := filepath.Join(dir, "raced"), filepath.Join(dir, "serial"), filepath.Join(dir, "twice"+extension)
	for _, command := range [][]string{
		{racer, "-O2", "-j=8", m.Path, "-o", raced},
		{s.optimizer, "-O2", "-j=1", m.Path, "-o", serial},
		{"cmp", raced, serial},
		{racer, "-O2", "-j=8", raced, "-o", twice},
	} {
		if _, err := runIn(ctx, "", command...); err != nil {
			return err
		}
	}
	if m.Expected == nil {
		return nil
	}
	run := runNative
	if extension == ".wasm" {
		run = runWebAssembly
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	m.Path = twice
	got, err := run(ctx, m)
	if err == nil && !bytes.Equal(got, m.Expected) {
		err = fmt.Errorf("prints %q, and not %q", got, m.Expected)
	}
	if err != nil {
		return fmt.Errorf("%s, which is %s after -O2 twice: %w", twice, m.Name, err)
	}
	return nil
}

func runNative(ctx context.Context, m toolchain.Module) ([]byte, error) {
	program, err := toolchain.Link(ctx, m.Path, "-O0", m.LinkerArgs)
	if err != nil {
		return nil, err
	}
	return toolchain.Run(ctx, program)
}

func runWebAssembly(ctx context.Context, m toolchain.Module) ([]byte, error) {
	binary, err := os.ReadFile(m.Path)
	if err != nil {
		return nil, err
	}
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCloseOnContextDone(true))
	defer runtime.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	var out bytes.Buffer
	_, err = runtime.InstantiateWithConfig(ctx, binary, wazero.NewModuleConfig().WithArgs(m.Name).WithStdout(&out))
	return out.Bytes(), err
}
