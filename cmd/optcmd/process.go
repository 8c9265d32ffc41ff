package optcmd

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/pprof"

	"github.com/ir-opt/iropt"
)

// holdBackCollector puts off the first collection until the heap is several times what the module
// needs. Nearly all that a run allocates stays live, so collecting earlier only costs time.
func holdBackCollector(format iropt.Format, inputSize int) {
	const base, perByteOfText, perByteOfBinary = 48 << 20, 10, 60
	perByte := int64(perByteOfBinary)
	if format == iropt.Text {
		perByte = perByteOfText
	}
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(base + perByte*int64(inputSize))
	// The first collection lifts the limit, or a heap that outgrew it would be collected without end.
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, percent)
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
		err = errors.Join(err, in.writeFile(ctx, in.cpuProfile, in.Stdout, func(w io.Writer) error {
			_, err := cpu.WriteTo(w)
			return err
		}))
	}
	if in.heapProfile != "" {
		runtime.GC() // the profile is as of the last collection
		err = errors.Join(err, in.writeFile(ctx, in.heapProfile, in.Stdout, func(w io.Writer) error {
			return pprof.Lookup("allocs").WriteTo(w, 0)
		}))
	}
	return err
}
