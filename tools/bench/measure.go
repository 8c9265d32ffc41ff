//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ir-opt/iropt/tools/internal/toolchain"
)

// A measure is an index of figures.
type measure int

const (
	wallSeconds measure = iota
	cpuSeconds
	peakMegabytes
	outputSize // instructions, or bytes of WebAssembly
	runSeconds // of the optimized program; 0 if it was not run
	numMeasures
)

type figures [numMeasures]float64

// A comparison has the figures of ir-opt and then those of its peer.
type comparison struct {
	name  string
	sides [2]figures
}

type bench struct{ scratch, optimizer string }

func (b bench) compareAll(ctx context.Context, j job) (rows []comparison, err error) {
	modules, err := j.inputs(b, ctx)
	if err != nil {
		return nil, err
	}
	for _, m := range modules {
		row, err := b.compare(ctx, j, m)
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (b bench) compare(ctx context.Context, j job, m toolchain.Module) (row comparison, err error) {
	input := m.Path
	if j.bitcode {
		input = filepath.Join(b.scratch, "in.bc")
		if _, err := toolchain.Run(ctx, toolchain.LLVM("opt"), m.Path, "-o", input); err != nil {
			return row, err
		}
	}
	outputs := [2]string{filepath.Join(b.scratch, "ours"), filepath.Join(b.scratch, "peer")}
	commands := [2][]string{
		{b.optimizer, "-passes=" + j.passes},
		{toolchain.LLVM("opt"), "-passes=" + strings.ReplaceAll(j.passes, "instcombine", "instcombine<no-verify-fixpoint>")},
	}
	if j.wasm {
		commands[1] = []string{"wasm-opt", "-O2", "-all"}
	}
	for side := range commands {
		if commands[side] = append(commands[side], input, "-o", outputs[side]); !j.wasm && !j.bitcode {
			commands[side] = append(commands[side], "-S")
		}
	}
	row.name = m.Name
	if row.sides, err = lowestCosts(commands, nil); err != nil {
		return row, err
	}
	for side, output := range outputs {
		if row.sides[side][outputSize], err = sizeOf(j, output); err != nil {
			return row, err
		}
	}
	if j.runs && *runTime && m.Expected != nil {
		err = timePrograms(ctx, j, m, outputs, &row)
	}
	return row, err
}

// runWASI is a script for node that runs the module named by its argument.
const runWASI = `const wasi = new (require("wasi").WASI)({version: "preview1"});
WebAssembly.instantiate(require("fs").readFileSync(process.argv[1]), {wasi_snapshot_preview1: wasi.wasiImport})
	.then(made => wasi.start(made.instance))`

func timePrograms(ctx context.Context, j job, m toolchain.Module, modules [2]string, row *comparison) error {
	var programs [2][]string
	for side, module := range modules {
		if j.wasm {
			programs[side] = []string{"node", "--no-warnings", "-e", runWASI, module}
			continue
		}
		program, err := toolchain.Link(ctx, module, "-O2", m.LinkerArgs)
		if err != nil {
			return err
		}
		programs[side] = []string{program}
	}
	costs, err := lowestCosts(programs, m.Expected)
	for side := range costs {
		row.sides[side][runSeconds] = costs[side][cpuSeconds]
	}
	return err
}

// lowestCosts runs the commands in turn, so that drift hits both alike. They must print what is expected.
func lowestCosts(commands [2][]string, expected []byte) (lowest [2]figures, err error) {
	for round := range max(*rounds, 1) {
		for side, command := range commands {
			cmd := exec.Command(command[0], command[1:]...)
			cmd.Stderr = os.Stderr
			start := time.Now()
			out, err := cmd.Output()
			wall := time.Since(start)
			if err == nil && !bytes.Equal(out, expected) {
				err = fmt.Errorf("printed %q, and not %q", out, expected)
			}
			if err != nil {
				return lowest, fmt.Errorf("%s: %w", strings.Join(command, " "), err)
			}
			state := cmd.ProcessState
			cost := figures{
				wallSeconds:   wall.Seconds(),
				cpuSeconds:    (state.UserTime() + state.SystemTime()).Seconds(),
				peakMegabytes: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
			}
			for i, figure := range cost {
				if round == 0 || figure < lowest[side][i] {
					lowest[side][i] = figure
				}
			}
		}
	}
	return lowest, nil
}

// sizeOf has LLVM print a module, so that both sides are counted alike. It holds little of the text at a
// time, since a child's peak memory is at least its parent's.
func sizeOf(j job, module string) (size float64, err error) {
	if j.wasm {
		info, err := os.Stat(module)
		if err != nil {
			return 0, err
		}
		return float64(info.Size()), nil
	}
	cmd := exec.Command(toolchain.LLVM("opt"), "-S", module)
	text, err := cmd.StdoutPipe()
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	lines := bufio.NewScanner(text)
	for lines.Buffer(nil, math.MaxInt); lines.Scan(); {
		if isInstruction(lines.Bytes()) {
			size++
		}
	}
	return size, cmd.Wait()
}

// isInstruction tells the first line of an instruction from labels, switch cases and debug records.
func isInstruction(line []byte) bool {
	rest, indented := bytes.CutPrefix(line, []byte("  "))
	return indented && len(rest) > 0 && (rest[0] == '%' || rest[0] >= 'a' && rest[0] <= 'z')
}
