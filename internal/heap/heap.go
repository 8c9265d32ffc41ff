// Package heap tunes the Go heap for a process that reads one module, works on it and exits. It changes
// the whole process, so only a command may use it.
package heap

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Reserve prepares for about size bytes of allocation, and stops the collector until [HoldBackCollector].
func Reserve(size int64) {
	debug.SetGCPercent(-1)
	useHugePages(size)
}

// HoldBackCollector puts off the first collection until the process has size bytes. Nearly all that
// reading allocates stays live, so collecting earlier only costs time.
func HoldBackCollector(size int64) {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(size)
	afterNextCollection()
}

// afterNextCollection lifts the limit, or a heap that outgrew it would be collected without end. From
// then on it keeps the heap tight, unless that costs too much beside the work itself.
func afterNextCollection() {
	const tightPercent, loosePercent, dearestShare = 70, 200, 0.25
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		seconds := []metrics.Sample{{Name: "/cpu/classes/gc/total:cpu-seconds"}, {Name: "/cpu/classes/user:cpu-seconds"}}
		metrics.Read(seconds)
		percent := tightPercent
		if seconds[0].Value.Float64() > dearestShare*seconds[1].Value.Float64() {
			percent = loosePercent
		}
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
		afterNextCollection()
	}, struct{}{})
}
