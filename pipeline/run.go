package pipeline

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync/atomic"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

// Options adjust a run. The zero value uses all cores and prints nothing.
type Options struct {
	// Workers is how many goroutines run passes; 0 means one for each core. It never changes the result.
	Workers int
	// Flags holds values for the passes' options, by [Option.Flag].
	Flags map[string]string
	// VerifyEach verifies what each pass changed, compares the cached analyses with fresh ones, and
	// fails a pass that changed more than it reported.
	VerifyEach bool
	// ReuseErased makes new instructions and blocks from the memory of erased ones, which lowers the peak.
	// Neither the caller nor a hook may then keep a pointer to an instruction or block past a pass.
	ReuseErased bool
	// Hooks surround each execution of a pass, the first outermost.
	Hooks []Hook

	// These receive what passes say. They are called on the goroutine that called Run, in an order
	// that does not depend on Workers. Each may be nil.
	Output     io.Writer
	Remark     func(Remark)
	Warn       func(*ir.Error)
	WriteFile  func(name string, data []byte) error
	Statistics func([]Statistic) // once, after a run that succeeds, sorted by pass and then phrase
}

// A Statistic is the total of what a pass gave to [Context.Count].
type Statistic struct {
	Pass, What string
	Count      int
}

type counter struct{ pass, what string }

// maxWorkers is far above any useful number. It keeps a mistyped one from taking all memory.
const maxWorkers = 1024

// A run is one pipeline at work on one module.
type run struct {
	Options
	module    *ir.Module
	target    *analysis.Target
	flags     settings
	cancelled atomic.Bool

	main    *Context   // of module passes
	workers []*Context // each made when it is first needed
	states  []state    // by the ID of a function

	// remembers says that a module pass is likely to follow, which will ask what each body refers to.
	remembers bool

	// unverified says that something outside function bodies has changed since the last check.
	unverified  bool
	verifiedIDs int // the limit of global IDs at the last check
}

// A state is what the run remembers of a function.
type state struct {
	// quiet has a bit for each class of step that would find nothing to do.
	quiet      [4]uint64
	unverified bool
}

func (s *state) isQuiet(class int) bool {
	return class/64 < len(s.quiet) && s.quiet[class/64]>>(class%64)&1 != 0
}

func (s *state) setQuiet(class int) {
	if class/64 < len(s.quiet) {
		s.quiet[class/64] |= 1 << (class % 64)
	}
}

func (s *state) changed() { *s = state{unverified: true} }

// Run verifies m, runs the passes on it and verifies the result. Invalid debug info in the input is
// dropped with a warning. A fault in the input is an [*ir.Error], and one in a pass a [*PassError].
// After an error or a cancellation m may be half changed, and should be discarded.
func (p *Pipeline) Run(ctx context.Context, m *ir.Module, options Options) error {
	flags, err := parseFlags(options.Flags, p.known)
	if err != nil {
		return err
	}
	r := &run{Options: options, module: m, target: analysis.TargetOf(m), flags: flags}
	r.Workers = min(parallel.Workers(options.Workers), maxWorkers)
	r.main, r.workers = r.newContext(0), make([]*Context, r.Workers)
	if r.VerifyEach {
		r.Hooks = append(slices.Clip(r.Hooks), verifyEach)
	}
	defer context.AfterFunc(ctx, func() { r.cancelled.Store(true) })()

	tasks := []func(){r.verifyInput}
	for i, stage := range p.stages {
		tasks = append(tasks, func() {
			r.remembers = i+1 < len(p.stages) || stage.kind == OnCallGraph
			r.runStage(stage)
		})
	}
	for _, task := range append(tasks, r.verifyOutput) {
		if ctx.Err() == nil {
			task()
		}
		if err := cmp.Or(ctx.Err(), r.flush()); err != nil {
			return err
		}
	}
	if r.Statistics != nil {
		r.Statistics(r.statistics())
	}
	return nil
}

func (r *run) newContext(worker int) *Context {
	c := &Context{Cache: new(analysis.Cache), run: r, worker: worker, log: new(log)}
	if r.Statistics != nil {
		c.counts = map[counter]int{}
	}
	return c
}

// context returns the context of a worker. Only that worker may ask.
func (r *run) context(worker int) *Context {
	if r.workers[worker] == nil {
		r.workers[worker] = r.newContext(worker)
	}
	return r.workers[worker]
}

func (r *run) runStage(s stage) {
	r.growStates()
	switch s.kind {
	case OnModule:
		r.runModulePass(s.groups[0].steps[0])
	case OnCallGraph:
		r.runCallGraphStage(s.groups)
	default:
		r.main.forEach(r.module.Functions(), func(c *Context, f *ir.Function) Change {
			c.recycle()
			compact(f)
			defer c.finish(f)
			return c.runFunctionPasses(s.groups[0].steps, f, &r.states[f.ID()])
		})
	}
}

func (r *run) growStates() {
	r.states = dense.Extended(r.states, r.module.GlobalIDLimit())
}

// compact renumbers f if most of its IDs are unused, which keeps side tables small.
func compact(f *ir.Function) {
	const slack = 256
	if f.ValueIDLimit() > 2*f.NumInstrs()+len(f.Args())+slack || f.BlockIDLimit() > 2*f.NumBlocks()+slack {
		f.Renumber()
	}
}

// recycle is for when no pass is under way on the worker, and its cache is empty.
func (c *Context) recycle() {
	if c.run.ReuseErased {
		private.IR.Recycle(&c.arena)
	}
}

// moduleChanged forgets what a change outside function bodies may have outdated.
func (r *run) moduleChanged() {
	clear(r.states)
	r.unverified = true
}

// flush delivers what has been logged so far, and returns the error that ended it.
func (r *run) flush() error {
	log := r.main.log
	for _, e := range log.events {
		switch {
		case e.remark != nil:
			r.Remark(*e.remark)
		case e.warning != nil && r.Warn != nil:
			r.Warn(e.warning)
		case e.file != nil && r.WriteFile != nil:
			if err := r.WriteFile(e.file.name, e.file.data); err != nil {
				return err
			}
		case e.text != nil && r.Output != nil:
			if _, err := r.Output.Write(e.text); err != nil {
				return err
			}
		}
	}
	log.events = nil
	return log.err
}

func (r *run) statistics() []Statistic {
	totals := r.main.counts
	for _, c := range r.workers {
		if c != nil {
			for counter, n := range c.counts {
				totals[counter] += n
			}
		}
	}
	var list []Statistic
	for counter, n := range totals {
		list = append(list, Statistic{counter.pass, counter.what, n})
	}
	slices.SortFunc(list, func(a, b Statistic) int { return cmp.Or(cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.What, b.What)) })
	return list
}
