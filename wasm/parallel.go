package wasm

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel does jobs 0 to n-1, and returns the error of the lowest that fails.
// Each goroutine calls newWorker once, so that its jobs can share scratch memory.
func inParallel(options Options, n int, newWorker func() func(job int) error) error {
	workers := options.Workers
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	// Jobs are taken in order and never abandoned, so all before a failed one are done.
	errs := make([]error, n)
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(workers, n) {
		group.Go(func() {
			work := newWorker()
			for job := next.Add(1) - 1; job < int64(n); job = next.Add(1) - 1 {
				if errs[job] = work(int(job)); errs[job] != nil {
					next.Store(int64(n))
				}
			}
		})
	}
	group.Wait()
	return cmp.Or(errs...)
}
