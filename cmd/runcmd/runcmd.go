// Package runcmd is the command ir-run, which interprets a module's main function.
package runcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/internal/cliflag"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/interp"
	"github.com/ir-opt/iropt/ir/interp/libc"
)

// The exit statuses that are not the program's own.
const (
	badInput    = 1
	outOfBudget = 124
	undefined   = 125
	unsupported = 126
	aborted     = 134 // what a shell reports for SIGABRT
)

type options struct {
	millionSteps, mebibytes, seed int
	ignoreAlignment               bool
}

// Run runs ir-run and returns its exit status.
func Run(ctx context.Context, call command.Call) int {
	o := options{millionSteps: 10_000, mebibytes: 2048}
	flags := cliflag.NewSet("ir-run", "[flags] FILE [arguments]", "Interprets main, and stops at undefined behavior.")
	flags.Count(&o.millionSteps, "max-steps", "MILLIONS", "stop after this many million instructions")
	flags.Count(&o.mebibytes, "max-memory", "MIB", "stop when the program needs more memory than this")
	flags.Count(&o.seed, "seed", "N", "choose undef values, NaNs and addresses at random; 0 takes zeros")
	flags.Bool(&o.ignoreAlignment, "ignore-alignment", "let misaligned loads and stores through")
	argv, err := parseUpToFile(flags, call.Args)
	if err != nil {
		return flags.Report(call, err, badInput)
	}
	m, err := files.ReadRunnable(call, argv[0])
	if err != nil {
		files.Report(call, "ir-run", err)
		return badInput
	}
	config := libc.Options{Machine: o.machine(), Args: argv, Stdin: call.Stdin, Stdout: call.Stdout, Stderr: call.Stderr}
	result := libc.Run(ctx, m, config)
	if result.Outcome == interp.Exited {
		return int(result.Value.Bits().Uint64() & 0xff)
	}
	fmt.Fprintln(call.Stderr, describe(m, result))
	switch result.Outcome {
	case interp.OutOfBudget:
		return outOfBudget
	case interp.Undefined:
		return undefined
	case interp.Unsupported:
		return unsupported
	}
	return aborted
}

// parseUpToFile reads the flags before the file, and returns the file with all
// that follows it, which belongs to the program.
func parseUpToFile(flags *cliflag.Set, args []string) (argv []string, err error) {
	for n := 1; n <= len(args); n++ {
		if argv, err = flags.Parse(args[:n]); err == nil && len(argv) > 0 {
			return args[n-1:], nil
		}
	}
	return nil, cmp.Or(err, errors.New("no file to run"))
}

func (o options) machine() interp.Options {
	const largest = 1 << 40 // keeps the products within an int64
	config := interp.Options{
		MaxSteps:        max(min(int64(o.millionSteps), largest)*1e6, 1),
		MaxMemory:       max(min(int64(o.mebibytes), largest)<<20, 1),
		IgnoreAlignment: o.ignoreAlignment,
	}
	if o.seed != 0 {
		random := rand.NewPCG(uint64(o.seed), 0)
		config.Chooser = func(_ interp.Choice, width int) apint.Int { return apint.New(64, random.Uint64()).Splat(width) }
	}
	return config
}

func describe(m *ir.Module, result interp.Result) error {
	err := &ir.Error{Source: m.Source, Message: result.String()}
	if at := result.At; at != nil {
		err.Pos, err.Detail = at.Pos(), "in @"+at.Function().Name()
		if line, _ := m.Source.LineColumn(at.Pos()); line == 0 {
			err.Detail += ": " + at.String()
		}
	}
	return err
}
