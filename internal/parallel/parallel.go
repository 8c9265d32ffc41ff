// Package parallel spreads numbered jobs over goroutines, for the readers, the writers and the verifier.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns n, or the number of cores if n is not positive.
func Workers(n int) int {
	if n > 0 {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

// For calls job for each i below n, on at most workers goroutines of which the caller's is one. The worker's number is
// for indexing scratch space; each worker gets its jobs in rising order. If a job panics, the jobs not yet started are
// skipped, and the panic goes on in the caller.
func For(workers, n int, job func(worker, i int)) {
	if workers = min(workers, n); workers <= 1 {
		for i := range n {
			job(0, i)
		}
		return
	}
	var next atomic.Int64
	var failure atomic.Pointer[any]
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				failure.CompareAndSwap(nil, &cause)
				next.Store(int64(n))
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}

// Try is [For] for jobs that can fail, and returns the error of the lowest that does. Each worker calls newWorker once,
// so that its jobs can share scratch space.
func Try(workers, n int, newWorker func() func(i int) error) error {
	jobs, errs := make([]func(int) error, max(1, min(workers, n))), make([]error, n)
	var failed atomic.Int64 // one more than a job that failed
	For(workers, n, func(worker, i int) {
		if after := failed.Load(); after > 0 && int64(i) >= after {
			return
		}
		if jobs[worker] == nil {
			jobs[worker] = newWorker()
		}
		if errs[i] = jobs[worker](i); errs[i] != nil {
			failed.Store(int64(i) + 1)
		}
	})
	return cmp.Or(errs...)
}
