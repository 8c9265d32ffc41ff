// Package verify checks that IR is well formed, by the rules of LLVM 22's verifier and by the
// invariants of package ir's own data structures.
//
// [Module] checks everything. A [Checker] checks one function at a time, at a cost in proportion to
// that function, for use after each pass.
package verify

import (
	"errors"
	"sync/atomic"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/ir"
)

// A DebugInfoError says that the IR is sound but for its debug info, so that it can be used once
// that is stripped.
type DebugInfoError struct{ Fault *ir.Error }

// Error returns the fault's message.
func (e *DebugInfoError) Error() string { return e.Fault.Error() }

// Unwrap returns the fault.
func (e *DebugInfoError) Unwrap() error { return e.Fault }

// Options adjust [Module]. The zero value uses all cores.
type Options struct {
	// Workers is how many goroutines check; 0 means one for each core. It never changes the result.
	Workers int
}

// Module returns the first fault in m as an [*ir.Error], or a [*DebugInfoError] if only debug info
// is at fault, or nil.
func Module(m *ir.Module, options Options) error {
	// Which worker meets a fault in shared metadata depends on timing, so workers only say whether
	// there is one. A serial run then finds the first.
	if workers := min(parallel.Workers(options.Workers), numTasks(m)); workers > 1 && isSound(m, workers) {
		return nil
	}
	c := newModuleChecker(m, newWalk(m))
	var debugErr error
	for task := range numTasks(m) {
		var debug *DebugInfoError
		switch err := c.runTask(task); {
		case !errors.As(err, &debug) && err != nil:
			return err
		case debugErr == nil:
			debugErr = err
		}
	}
	return debugErr
}

func isSound(m *ir.Module, workers int) bool {
	var broken atomic.Bool
	shared, checkers := newWalk(m), make([]*Checker, workers)
	parallel.For(workers, numTasks(m), func(worker, task int) {
		if checkers[worker] == nil {
			checkers[worker] = newModuleChecker(m, shared)
		}
		if !broken.Load() && checkers[worker].runTask(task) != nil {
			broken.Store(true)
		}
	})
	return !broken.Load()
}

// The work on a module is one task for what is outside functions, and then one for each function.
func numTasks(m *ir.Module) int { return 1 + len(m.Functions()) }

func newModuleChecker(m *ir.Module, shared *walk) *Checker {
	c := &Checker{walk: shared}
	c.bind(m)
	return c
}

func (c *Checker) runTask(task int) error {
	if task == 0 {
		return c.run(c.checkModule)
	}
	return c.Function(c.module.Functions()[task-1])
}

// Function returns the first fault in f, in the way that [Module] does. Of metadata it checks what
// f's own instructions need, and follows nothing that functions share. It reads no other function's
// body, so other goroutines may be editing those.
func (c *Checker) Function(f *ir.Function) error {
	if c.module != f.Module() {
		*c = Checker{}
		c.bind(f.Module())
	}
	return c.run(func() { c.checkFunction(f) })
}
