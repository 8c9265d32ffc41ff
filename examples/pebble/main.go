// Pebble compiles a small language with functions, loops, arrays and structs. It shows a whole front end
// on iropt; docs/tutorial.md describes both.
//
//	pebble [-O] program.peb              run it in the interpreter
//	pebble [-O] [-g] -S program.peb      print its IR
//	pebble [-O] [-g] -o EXE program.peb  link it, through llc and cc
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/command"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/interp"
	"github.com/ir-opt/iropt/ir/interp/libc"
)

type options struct {
	optimize, debug, printIR bool
	executable, llc, cc      string
}

func main() { command.Main(run) }

// run is the whole command, so that lit tests can call it in their own process.
func run(ctx context.Context, call command.Call) int {
	var o options
	flags := flag.NewFlagSet("pebble [flags] FILE", flag.ContinueOnError)
	flags.SetOutput(call.Stderr)
	flags.BoolVar(&o.optimize, "O", false, "optimize")
	flags.BoolVar(&o.debug, "g", false, "keep debug info")
	flags.BoolVar(&o.printIR, "S", false, "print the IR instead of running it")
	flags.StringVar(&o.executable, "o", "", "link an `executable` instead of running")
	flags.StringVar(&o.llc, "llc", "llc-22", "LLVM 22's code generator")
	flags.StringVar(&o.cc, "cc", "cc", "the C compiler that links")
	if flags.Parse(call.Args) != nil {
		return 2
	}
	if flags.NArg() != 1 {
		flags.Usage()
		return 2
	}
	status := 0
	m, err := build(ctx, call, flags.Arg(0), o)
	switch {
	case err != nil:
	case o.printIR:
		err = iropt.Write(call.Stdout, m, iropt.WriteOptions{})
	case o.executable != "":
		err = link(ctx, call, m, o)
	default:
		status, err = interpret(ctx, call, m)
	}
	if err != nil {
		fmt.Fprintln(call.Stderr, err)
		return 1
	}
	return status
}

func build(ctx context.Context, call command.Call, name string, o options) (*ir.Module, error) {
	source, err := call.ReadFile(name)
	if err != nil {
		return nil, err
	}
	tree, err := parse(name, source)
	if err != nil {
		return nil, err
	}
	m, err := compile(tree, o)
	if err != nil {
		return nil, err
	}
	if o.optimize {
		return m, iropt.Optimize(ctx, m, "default<O2>")
	}
	return m, iropt.Optimize(ctx, m, "default<O0>")
}

func interpret(ctx context.Context, call command.Call, m *ir.Module) (status int, err error) {
	budget := interp.Options{MaxSteps: 10e9, MaxMemory: 1 << 30}
	result := libc.Run(ctx, m, libc.Options{Machine: budget, Stdout: call.Stdout})
	if result.Outcome != interp.Exited {
		return 0, errors.New(result.String())
	}
	return int(result.Value.Bits().Uint64()), nil
}

func link(ctx context.Context, call command.Call, m *ir.Module, o options) error {
	var text bytes.Buffer
	if err := iropt.Write(&text, m, iropt.WriteOptions{}); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "pebble")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	object, level := filepath.Join(scratch, "program.o"), "-O0"
	if o.optimize {
		level = "-O2"
	}
	llc := exec.CommandContext(ctx, o.llc, level, "-filetype=obj", "-relocation-model=pic", "-o", object)
	llc.Stdin = &text
	for _, tool := range []*exec.Cmd{llc, exec.CommandContext(ctx, o.cc, object, "-lm", "-o", call.Path(o.executable))} {
		tool.Stderr = call.Stderr
		if err := tool.Run(); err != nil {
			return fmt.Errorf("%s: %w", tool.Args[0], err)
		}
	}
	return nil
}
