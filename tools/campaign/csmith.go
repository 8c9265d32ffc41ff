package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ir-opt/iropt/passes"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

const (
	// Many of csmith's programs never end. One that ends in time must do so after the passes too.
	timeBefore = 300 * time.Millisecond
	timeAfter  = time.Minute
)

// A plan says what is done to one program.
type plan struct {
	frontEnd []string // flags for clang
	passes   string
}

// planFor spreads the seeds over the levels and random orders of passes, and over input that is as
// the front end made it, that LLVM has optimized, and that we have.
func planFor(seed int) plan {
	dice := rand.New(rand.NewPCG(uint64(seed), 0))
	level := func() string { return "default<" + pick(dice, []string{"O1", "O2", "O2", "O3", "Os", "Oz"}) + ">" }
	p := plan{frontEnd: []string{"-O2", "-Xclang", "-disable-llvm-passes"}}
	if dice.IntN(5) == 0 {
		p.frontEnd = []string{"-O2"}
	}
	if dice.IntN(8) == 0 {
		p.frontEnd = append(p.frontEnd, "-g")
	}
	switch dice.IntN(6) {
	case 0, 1:
		p.passes = level()
	case 2:
		p.passes = level() + "," + level()
	case 3:
		p.passes = randomOrder(dice) + "," + level()
	default:
		p.passes = pick(dice, []string{"sroa", "mem2reg", "sroa,inline"}) + "," + randomOrder(dice)
	}
	return p
}

func pick(dice *rand.Rand, choices []string) string { return choices[dice.IntN(len(choices))] }

func randomOrder(dice *rand.Rand) string {
	order, names := make([]string, 5+dice.IntN(30)), transforms()
	for i := range order {
		order[i] = pick(dice, names)
	}
	return "module(" + strings.Join(order, ",") + ")"
}

// transforms returns the passes that optimize a program and leave its main function in place.
func transforms() (names []string) {
	for _, pass := range passes.All() {
		info := pass.Info()
		if _, isSequence := pass.(pipeline.Sequence); !isSequence && !info.Required && info.Name != "internalize" {
			names = append(names, info.Name)
		}
	}
	return names
}

// csmith holds that random C programs print the same checksum before and after the passes.
func (c *campaign) csmith(ctx context.Context) error {
	return c.try("csmith", *programs, *workers, func(i int, dir string) (bool, error) {
		seed := *firstSeed + i
		judged, err := c.tryProgram(ctx, seed, dir)
		if err != nil {
			err = fmt.Errorf("seed %d: %w", seed, err)
		}
		return judged, err
	})
}

func (c *campaign) tryProgram(ctx context.Context, seed int, dir string) (judged bool, err error) {
	p := planFor(seed)
	source, before, after := filepath.Join(dir, "program.c"), filepath.Join(dir, "before.ll"), filepath.Join(dir, "after.ll")
	if _, err := toolchain.RunIn(ctx, dir, "csmith", "--seed", strconv.Itoa(seed), "-o", source); err != nil {
		return false, err
	}
	compile := []string{toolchain.LLVM("clang"), "-w", "-I/usr/include/csmith", "-S", "-emit-llvm", source, "-o", before}
	if _, err := toolchain.Run(ctx, append(compile, p.frontEnd...)...); err != nil {
		return false, err
	}
	want, err := outputOf(ctx, before, nil, timeBefore)
	if err != nil {
		return false, nil
	}
	if _, err := toolchain.Run(ctx, c.optimizer, "-j=1", "-verify-each", "-passes="+p.passes, before, "-o", after); err != nil {
		return true, err
	}
	got, err := outputOf(ctx, after, nil, timeAfter)
	if err == nil && !bytes.Equal(got, want) {
		err = fmt.Errorf("prints %q, and not %q", got, want)
	}
	if err != nil {
		return true, fmt.Errorf("%s after -passes='%s': %w", before, p.passes, err)
	}
	return true, nil
}

// outputOf links a module and runs it.
func outputOf(ctx context.Context, module string, linkerArgs []string, limit time.Duration) ([]byte, error) {
	program, err := toolchain.Link(ctx, module, "-O0", linkerArgs)
	if err != nil {
		return nil, err
	}
	defer os.Remove(program)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return toolchain.Run(ctx, program)
}
