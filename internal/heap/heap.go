// Package heap tunes the Go heap for a process that reads one module, works on it and exits. It changes
// the whole process, so only a command may use it.
package heap

import (
	"math"
	"runtime"
	"runtime/debug"
)

// HoldBackCollector puts off the first collection until the process has size bytes. Nearly all that a
// run allocates stays live, so collecting earlier only costs time.
func HoldBackCollector(size int64) {
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(size)
	// The first collection lifts the limit, or a heap that outgrew it would be collected without end.
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, percent)
}
