package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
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

// leastSource is the size in bytes below which a program computes next to nothing.
const leastSource = 4000

// errUnfit marks a run that does not end or has undefined behavior, as some of csmith's programs have
// when they point into a packed struct.
var errUnfit = errors.New("no defined end")

// csmith holds that random C programs print the same checksum before and after the passes. It takes
// further seeds in place of those that are unfit.
func (s *stage) csmith(ctx context.Context) error {
	for s.judged < *programs {
		first, judged, faults := *firstSeed+s.judged+s.unfit, s.judged, s.faults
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
	if info, err := os.Stat(source); err != nil || info.Size() < leastSource {
		return false, err
	}
	compile := []string{toolchain.LLVM("clang"), "-w", "-I/usr/include/csmith", "-S", "-emit-llvm", source, "-o", before}
	if _, err := runIn(ctx, dir, append(compile, p.frontEnd...)...); err != nil {
		return false, err
	}
	want, err := interpret(ctx, before, stepsBefore)
	if errors.Is(err, errUnfit) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	for i, passes := range p.pipelines {
		if _, err := runIn(ctx, dir, s.optimizer, "-j=1", "-verify-each", "-passes="+passes, before, "-o", after); err != nil {
			return true, err
		}
		// The interpreter sees undefined behavior that a processor lets pass, but shares its arithmetic
		// with the passes. So LLVM runs the random order's result, which has the most left to compute.
		got, err := interpret(ctx, after, stepsAfter)
		if errors.Is(err, errUnfit) && isDefinedByLuck(ctx, before) {
			return false, nil
		}
		if err == nil && bytes.Equal(got, want) && i == len(p.pipelines)-1 {
			got, err = runIn(ctx, dir, toolchain.LLVM("lli"), "-O0", "-jit-kind=mcjit", after)
		}
		if err == nil && !bytes.Equal(got, want) {
			err = fmt.Errorf("prints %q, and not %q", got, want)
		}
		if err != nil {
			return true, fmt.Errorf("%s after -passes='%s': %w", before, passes, err)
		}
	}
	return true, nil
}

// isDefinedByLuck reports whether a program that ran well is unfit with its objects at other addresses. A
// pointer into a packed struct may happen to be aligned, until a pass removes some other variable.
func isDefinedByLuck(ctx context.Context, module string) bool {
	const layouts = 8
	for seed := 1; seed <= layouts; seed++ {
		if _, err := interpret(ctx, module, stepsAfter, fmt.Sprint("-seed=", seed)); errors.Is(err, errUnfit) {
			return true
		}
	}
	return false
}

func interpret(ctx context.Context, module string, millionSteps int, flags ...string) ([]byte, error) {
	const outOfBudget, undefined = 124, 125
	var out, messages bytes.Buffer
	call := command.Call{Args: append(flags, fmt.Sprint("-max-steps=", millionSteps), module), Stdout: &out, Stderr: &messages}
	switch status := runcmd.Run(ctx, call); status {
	case 0:
		return out.Bytes(), nil
	case outOfBudget, undefined:
		return nil, fmt.Errorf("ir-run %s: %w\n%s", module, errUnfit, &messages)
	default:
		return nil, fmt.Errorf("ir-run %s: exit status %d\n%s", module, status, &messages)
	}
}
