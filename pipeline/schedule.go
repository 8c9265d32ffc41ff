package pipeline

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

// runFunctionPasses takes f through consecutive passes while it is in the processor's cache.
func (c *Context) runFunctionPasses(steps []*step, f *ir.Function, state *state) (total Change) {
	optnone, minsize := f.Has(ir.AttrOptNone), f.Has(ir.AttrMinSize)
	for _, s := range steps {
		if !s.info.Required && (optnone || minsize && s.forSpeed || state.isQuiet(s.class)) {
			continue
		}
		if total |= c.runFunctionPasses(s.needs, f, state); c.stopped() {
			break
		}
		c.Focus(f)
		c.state = state
		change := c.execute(s, unit{function: f})
		if total |= change; change != Unchanged {
			state.changed()
		}
		if change == Unchanged || s.idempotent {
			state.setQuiet(s.class)
		}
	}
	return total
}

// finish is the last that a stage does with f, while that is still in the processor's cache.
func (c *Context) finish(f *ir.Function) {
	if c.run.remembers && !c.Failed() {
		private.IR.RememberAddressUses(f)
	}
}

func (r *run) runModulePass(s *step) {
	lend := func(arena *ir.Arena) {
		for _, f := range r.module.Functions() {
			f.SetArena(arena)
		}
	}
	lend(&r.main.arena)
	r.main.Cache.Reset(nil)
	if r.main.execute(s, unit{}) != Unchanged {
		r.moduleChanged()
	}
	lend(nil)
}

// ForEach lets a module pass run work on each of the functions that has a body, on all workers, and
// returns the combined change. Work keeps to the contract of a [FunctionPass] and must use the
// context that it is given. If it changes nothing, it may read the whole module. What it finds
// belongs in a slice indexed by [ir.Global.ID].
func (c *Context) ForEach(functions []*ir.Function, work func(*Context, *ir.Function) Change) Change {
	if c != c.run.main {
		panic("pipeline: only a module pass can call ForEach, and not from within ForEach")
	}
	return c.forEach(functions, func(worker *Context, f *ir.Function) Change {
		worker.step, worker.unit, worker.state = c.step, unit{function: f}, nil
		defer worker.recoverPass()
		change := worker.invokeWork(work, f)
		if change != Unchanged {
			worker.finish(f)
		}
		return change
	})
}

// invokeWork is the frame at which panicError stops.
func (c *Context) invokeWork(work func(*Context, *ir.Function) Change, f *ir.Function) Change {
	return work(c, f)
}

func (c *Context) forEach(functions []*ir.Function, work func(*Context, *ir.Function) Change) Change {
	r := c.run
	b := newBatch(functions, r.Workers, func(worker *Context, i int) Change { return work(worker, functions[i]) })
	r.module.Freeze()
	parallel.For(r.Workers, len(b.order), func(worker, i int) { b.runJob(r.context(worker), i) })
	r.module.Thaw()
	return b.collect(c)
}

// A batch is the same work on several functions.
type batch struct {
	functions []*ir.Function
	work      func(c *Context, function int) Change
	order     []int32 // in which the functions are started
	logs      []log
	change    atomic.Uint32
	failure   firstFailure
}

func newBatch(functions []*ir.Function, workers int, work func(*Context, int) Change) *batch {
	b := &batch{functions: functions, work: work, logs: make([]log, len(functions))}
	for i, f := range functions {
		if !f.IsDeclaration() {
			b.order = append(b.order, int32(i))
		}
	}
	if workers > 1 { // largest first, so that no worker is left with a long job at the end
		slices.SortFunc(b.order, func(i, j int32) int {
			return cmp.Or(functions[j].NumInstrs()-functions[i].NumInstrs(), int(i-j))
		})
	}
	return b
}

// runJob does the nth job in the order of starting.
func (b *batch) runJob(c *Context, n int) {
	i := int(b.order[n])
	if c.Canceled() || b.failure.isBefore(i) {
		return
	}
	f := b.functions[i]
	outerLog, outerArena := c.log, f.Arena()
	c.log = &b.logs[i]
	c.Cache.Reset(f)
	f.SetArena(&c.arena)
	if change := uint32(b.work(c, i)); change&^b.change.Load() != 0 {
		b.change.Or(change)
	}
	if c.Failed() {
		b.failure.record(i)
	}
	f.SetArena(outerArena)
	c.log = outerLog
}

// collect gives the outcome of the finished batch to the context that started it.
func (b *batch) collect(c *Context) Change {
	c.log.absorb(b.logs)
	c.Cache.Reset(nil)
	return Change(b.change.Load())
}

// A firstFailure is the lowest number of a job that has failed. Jobs before it still run, since one
// of them may fail too, and then that is the error which a single worker would have met.
type firstFailure struct {
	distance atomic.Int64 // below MaxInt64, so that zero means none
}

func (f *firstFailure) isBefore(job int) bool { return f.distance.Load() > math.MaxInt64-int64(job) }

func (f *firstFailure) record(job int) {
	for {
		old, distance := f.distance.Load(), math.MaxInt64-int64(job)
		if old >= distance || f.distance.CompareAndSwap(old, distance) {
			return
		}
	}
}
