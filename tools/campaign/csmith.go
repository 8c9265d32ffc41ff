package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ir-opt/iropt/cmd/runcmd"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

// Many of csmith's programs never end. One that ends within its millions of steps must do so after the
// passes too. Unlike a limit of time, this picks the same programs on any machine.
const (
	stepsBefore = 2
	stepsAfter  = 200
)

// csmith holds that random C programs print the same checksum before and after the passes.
func (s *stage) csmith(ctx context.Context) error {
	for s.judged < *programs {
		first, faults := *firstSeed+s.judged+s.unfit, s.faults
		judged := s.judged
		s.try(*programs-judged, *workers, func(i int, dir string) (bool, error) {
			judged, err := s.tryProgram(ctx, planFor(first+i), dir)
			if err != nil {
				err = fmt.Errorf("seed %d: %w", first+i, err)
			}
			return judged, err
		})
		if s.judged == judged && s.faults > faults {
			return errors.New("no program could be made")
		}
	}
	return nil
}

func (s *stage) tryProgram(ctx context.Context, p plan, dir string) (judged bool, err error) {
	source, before, after := filepath.Join(dir, "program.c"), filepath.Join(dir, "before.ll"), filepath.Join(dir, "after.ll")
	if _, err := runIn(ctx, dir, slices.Concat([]string{"csmith", "-o", source}, p.generator)...); err != nil {
		return false, err
	}
	compile := []string{toolchain.LLVM("clang"), "-w", "-I/usr/include/csmith", "-S", "-emit-llvm", source, "-o", before}
	if _, err := runIn(ctx, dir, append(compile, p.frontEnd...)...); err != nil {
		return false, err
	}
	want, err := interpret(ctx, before, stepsBefore)
	if err != nil {
		return false, nil
	}
	for _, passes := range p.pipelines {
		if _, err := runIn(ctx, dir, s.optimizer, "-j=1", "-verify-each", "-passes="+passes, before, "-o", after); err != nil {
			return true, err
		}
		if err := prints(ctx, after, want); err != nil {
			return true, fmt.Errorf("%s after -passes='%s': %w", before, passes, err)
		}
	}
	return true, nil
}

// prints runs a module in two ways. The interpreter sees undefined behavior that a processor lets pass,
// and LLVM shares no arithmetic with the passes.
func prints(ctx context.Context, module string, want []byte) error {
	got, err := interpret(ctx, module, stepsAfter)
	if err == nil && bytes.Equal(got, want) {
		got, err = runIn(ctx, "", toolchain.LLVM("lli"), "-O0", "-jit-kind=mcjit", module)
	}
	if err == nil && !bytes.Equal(got, want) {
		err = fmt.Errorf("prints %q, and not %q", got, want)
	}
	return err
}

func interpret(ctx context.Context, module string, millionSteps int) ([]byte, error) {
	var out, messages bytes.Buffer
	call := command.Call{Args: []string{fmt.Sprint("-max-steps=", millionSteps), module}, Stdout: &out, Stderr: &messages}
	if status := runcmd.Run(ctx, call); status != 0 {
		return nil, fmt.Errorf("ir-run %s: exit status %d\n%s", module, status, &messages)
	}
	return out.Bytes(), nil
}
