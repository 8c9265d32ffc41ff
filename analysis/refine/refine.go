// Package refine checks that one function refines another: that on every input,
// the target does only what the source could have done.
//
//	checker := refine.New(refine.Options{})
//	defer checker.Close()
//	if r := checker.Check(ctx, source, target); r.Verdict == refine.Refuted {
//		fmt.Println(r.Counterexample)
//	}
//
// It tries inputs in the interpreter, and then, if z3 is installed, looks for a
// proof. docs/validation.md says what is modelled.
package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"

	"github.com/ir-opt/iropt/analysis/refine/internal/symbolic"
	"github.com/ir-opt/iropt/analysis/refine/internal/trial"
	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
)

// The amounts of work for [Options] that give none.
const (
	DefaultEffort = 8_000_000 // some seconds
	DefaultTrials = 200
)

// Options say how hard a [Checker] tries. The zero value is usable.
type Options struct {
	// Solver is the z3 program. By default it is looked for on the PATH.
	Solver string
	// Effort bounds each query, in the solver's own steps, so verdicts do not depend on the machine's speed.
	Effort int
	// Trials is the number of inputs for the interpreter. If it is negative, none is tried.
	Trials int
	// TestOnly does without the solver.
	TestOnly bool
	// NoUndef assumes that arguments, memory and the results of calls are not undef.
	// They may still be poison. That makes proofs cheaper.
	NoUndef bool
	// CalleesWrite lets unknown functions write through their arguments in the interpreter.
	// That finds more faults. Proofs always allow for it.
	CalleesWrite bool
}

// A Verdict is what a check found.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota // nothing could be established
	Tested                 // no input that was tried shows a fault, but there is no proof
	Proved
	Refuted
)

// String returns the verdict in words.
func (v Verdict) String() string {
	return [...]string{"unknown", "only tested", "proved", "refuted"}[v]
}

// A Result is a verdict with its grounds.
type Result struct {
	Verdict        Verdict
	Reason         string          // why it is Unknown or only Tested
	Inputs         int             // how many the interpreter ran both functions on and found alike
	Counterexample *Counterexample // if Refuted
}

// String returns the verdict and its grounds, on several lines if there is a counterexample.
func (r Result) String() string {
	switch r.Verdict {
	case Proved:
		return r.Verdict.String()
	case Refuted:
		return fmt.Sprintf("%v: %v", r.Verdict, r.Counterexample)
	case Tested:
		return fmt.Sprintf("%v, on %d inputs: %s", r.Verdict, r.Inputs, r.Reason)
	}
	return fmt.Sprintf("%v: %s", r.Verdict, r.Reason)
}

// A Checker checks pairs of functions, on any number of goroutines. It keeps its
// solver processes from one check to the next, until it is closed.
type Checker struct {
	options  Options
	noSolver error // why there is none

	mutex sync.Mutex
	idle  []*smt.Solver
}

// New returns a checker. It starts no process before one is needed.
func New(options Options) *Checker {
	c := &Checker{options: options}
	c.options.Effort = cmp.Or(max(options.Effort, 0), DefaultEffort)
	c.options.Trials = cmp.Or(options.Trials, DefaultTrials)
	if options.TestOnly {
		c.noSolver = errors.New("no proof was asked for")
		return c
	}
	var err error
	if c.options.Solver, err = exec.LookPath(cmp.Or(options.Solver, "z3")); err != nil {
		c.noSolver = fmt.Errorf("proofs need z3: %w", err)
	}
	return c
}

// Close ends the solver processes. No check may be running.
func (c *Checker) Close() {
	for _, solver := range c.idle {
		solver.Close()
	}
	c.idle = nil
}

// Comparable returns nil if it makes sense to ask whether target refines source.
func Comparable(source, target *ir.Function) error {
	switch {
	case source.IsDeclaration() || target.IsDeclaration():
		return errors.New("a function has no body")
	case source.Signature() != target.Signature() && !sameType(source.Signature(), target.Signature()):
		return fmt.Errorf("the types differ: %v and %v", source.Signature(), target.Signature())
	case source.Module().Layout().String() != target.Module().Layout().String():
		return errors.New("the data layouts differ")
	}
	return nil
}

// sameType compares types of any modules by their structure.
func sameType(a, b *ir.Type) bool {
	seen := map[[2]*ir.Type]bool{}
	for pending := [][2]*ir.Type{{a, b}}; len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		a, b := pending[0][0], pending[0][1]
		as, bs := partsOf(a), partsOf(b)
		if a.Kind() != b.Kind() || a.Len() != b.Len() || len(as) != len(bs) || a.IsPacked() != b.IsPacked() ||
			a.IsVariadic() != b.IsVariadic() || a.IsScalable() != b.IsScalable() || len(as) == 0 && a.String() != b.String() {
			return false
		}
		for i := range as {
			pending = append(pending, [2]*ir.Type{as[i], bs[i]})
		}
	}
	return true
}

func partsOf(t *ir.Type) []*ir.Type {
	switch t.Kind() {
	case ir.FuncType:
		return append([]*ir.Type{t.Result()}, t.Params()...)
	case ir.StructType:
		return t.Fields()
	case ir.ArrayType, ir.VectorType:
		return []*ir.Type{t.Elem()}
	}
	return nil
}

// Check reports whether target refines source. Both must be valid. They may be in
// one module or in two, whose globals are paired by name.
func (c *Checker) Check(ctx context.Context, source, target *ir.Function) Result {
	return c.CheckReading(ctx, source, target, func(*ir.Function) bool { return true })
}

// CheckReading is [Checker.Check] that reads the body of a callee only if readable
// accepts it, so that the others can be edited meanwhile.
func (c *Checker) CheckReading(ctx context.Context, source, target *ir.Function, readable func(*ir.Function) bool) Result {
	if err := Comparable(source, target); err != nil {
		return Result{Reason: err.Error()}
	}
	tried := trial.Run(ctx, source, target, trial.Options{
		Trials: max(c.options.Trials, 0), NoUndef: c.options.NoUndef, CalleesWrite: c.options.CalleesWrite, Readable: readable,
	})
	r := Result{Inputs: tried.Agreed, Counterexample: published(tried.Counterexample)}
	if r.Counterexample != nil {
		r.Verdict = Refuted
		return r
	}
	found, err := c.prove(ctx, source, target)
	switch r.Counterexample = published(found); {
	case r.Counterexample != nil:
		r.Verdict = Refuted
	case err == nil:
		r.Verdict = Proved
	case r.Inputs > 0:
		r.Verdict, r.Reason = Tested, err.Error()
	case tried.Obstacle != "":
		r.Reason = fmt.Sprintf("%v; no input could be compared (%s)", err, tried.Obstacle)
	default:
		r.Reason = err.Error()
	}
	return r
}

func (c *Checker) prove(ctx context.Context, source, target *ir.Function) (*witness.Counterexample, error) {
	if c.noSolver != nil {
		return nil, c.noSolver
	}
	solver := c.borrow()
	defer c.giveBack(solver)
	options := symbolic.Options{NoUndef: c.options.NoUndef, Effort: c.options.Effort, Share: 1}
	if !solver.IsFresh() {
		// Earlier queries steer the solver. So that they steer no result, a used one is
		// believed only when it finishes with effort to spare and has no model to show.
		const margin = 8
		options.Share = margin
		found, err := symbolic.Prove(ctx, solver, source, target, options)
		if found == nil && !errors.Is(err, smt.ErrUndecided) {
			return nil, err
		}
		solver.Close()
		options.Share = 1
	}
	return symbolic.Prove(ctx, solver, source, target, options)
}

func (c *Checker) borrow() *smt.Solver {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.idle) == 0 {
		return smt.NewSolver(c.options.Solver)
	}
	solver := c.idle[len(c.idle)-1]
	c.idle = c.idle[:len(c.idle)-1]
	return solver
}

func (c *Checker) giveBack(solver *smt.Solver) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.idle = append(c.idle, solver)
}
