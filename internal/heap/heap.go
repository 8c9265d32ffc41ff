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
	afterNextCollection(read("/gc/heap/goal:bytes"))
}

// afterNextCollection lifts the limit, or a heap that outgrew it would be collected without end. From
// then on it keeps the heap tight while collecting pays, and lets it grow while nearly all survives.
func afterNextCollection(goal uint64) {
	const tightPercent, growingPercent = 30, 150
	runtime.AddCleanup(new([64]byte), func(goal uint64) {
		percent := tightPercent
		if read("/gc/heap/live:bytes") > goal/100*93 {
			percent = growingPercent
		}
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
		afterNextCollection(read("/gc/heap/goal:bytes"))
	}, goal)
}

func read(metric string) uint64 {
	samples := []metrics.Sample{{Name: metric}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
