package optcmd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"runtime/pprof"

	"github.com/ir-opt/iropt"
	"github.com/ir-opt/iropt/cmd/internal/files"
	"github.com/ir-opt/iropt/internal/heap"
)

// tunesHeap reports whether the heap is ours to tune: the process is, and the user has not done it.
func (in *invocation) tunesHeap() bool {
	return in.ownsProcess && in.Env("GOGC") == "" && in.Env("GOMEMLIMIT") == ""
}

// reserveHeap is for before an input of that size is read.
func (in *invocation) reserveHeap(inputSize int64) {
	const leastInput = 32 << 10
	perByte := int64(40)
	if filepath.Ext(in.input) == ".wasm" { // a wrong guess costs only time
		perByte = 200
	}
	if in.tunesHeap() && inputSize >= leastInput {
		heap.Reserve(baseHeap + perByte*inputSize)
	}
}

const baseHeap = 52 << 20

func (in *invocation) holdBackCollector(format iropt.Format, inputSize int) {
	perByte := [...]int64{iropt.Text: 4, iropt.Bitcode: 22, iropt.WebAssembly: 200}[format]
	if in.tunesHeap() {
		heap.HoldBackCollector(baseHeap + perByte*int64(inputSize))
	}
}

// profiled calls run and writes the profiles that were asked for.
func (in *invocation) profiled(ctx context.Context, run func() error) error {
	var cpu bytes.Buffer
	if in.cpuProfile != "" {
		if err := pprof.StartCPUProfile(&cpu); err != nil {
			return err
		}
	}
	err := run()
	if in.cpuProfile != "" {
		pprof.StopCPUProfile()
		err = errors.Join(err, files.Write(ctx, in.Call, in.cpuProfile, files.Text(cpu.String())))
	}
	if in.heapProfile != "" {
		runtime.GC() // the profile is as of the last collection
		err = errors.Join(err, files.Write(ctx, in.Call, in.heapProfile, func(w io.Writer) error {
			return pprof.Lookup("allocs").WriteTo(w, 0)
		}))
	}
	return err
}
