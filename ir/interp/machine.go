// Package interp is a reference interpreter for the IR.
//
// It tracks poison and undef, and memory as objects with bounds, lifetimes and
// provenance, and it stops at undefined behavior. Where the IR allows several
// behaviors it takes one, and says so. It never touches the host: a call to a
// function without a body goes to [Options.Extern], for which package libc has
// a small C library.
//
// The interpreter only reads the module, which must be valid. A [Machine] is for
// one goroutine, but is cheap to make, and any number may share a module.
package interp

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ir-opt/iropt/ir"
)

// The budgets of [Options] that give none.
const (
	DefaultMaxSteps  = 100_000_000
	DefaultMaxMemory = 256 << 20
)

// Options are the world around a machine. The zero value is usable.
type Options struct {
	// MaxSteps bounds the instructions of all runs together. One that handles many
	// lanes or bytes counts for more.
	MaxSteps int64
	// MaxMemory bounds the bytes that objects, their bookkeeping and frames take.
	MaxMemory int64
	// Chooser decides what the IR leaves open. If nil, every answer is zero.
	Chooser Chooser
	// Extern answers a call to a function without a body. If nil, that is unsupported.
	Extern func(*Call) Value
	// Opaque, if set, picks defined functions whose bodies are not to be read.
	// Calls to them go to Extern.
	Opaque func(*ir.Function) bool
	// InitGlobal, if set, may change the contents of a global variable. It is called
	// when they are first needed, after the initializer has been applied.
	InitGlobal func(*Object)
	// IgnoreAlignment lets a misaligned load or store through, as most processors do.
	IgnoreAlignment bool
	// Trace keeps the calls that went to Extern in [Result.Calls].
	Trace bool
}

// An Outcome is how a run ended.
type Outcome uint8

// The outcomes.
const (
	Returned    Outcome = iota
	Unwound             // an exception left the function
	Exited              // through [Call.Exit]
	Trapped             // by llvm.trap or abort
	Undefined           // at undefined behavior
	OutOfBudget         // of steps or memory, or the context ended
	Unsupported         // at something that is not modelled
)

// String describes the outcome.
func (o Outcome) String() string {
	return [...]string{"returned", "unwound", "exited", "trapped", "undefined behavior", "out of budget", "unsupported"}[o]
}

// A Result is what a run did. The final memory is in the machine's objects.
type Result struct {
	Outcome Outcome
	Value   Value     // the result, the exception or the exit status
	Reason  string    // for the other outcomes
	At      *ir.Value // the instruction at which the run was stopped, if any
	Choices Choice    // the kinds made by all runs so far; if none, there was no other behavior
	Calls   []*Call   // see [Options.Trace]
	Steps   int64     // used by all runs so far
}

// String describes the outcome with its value or reason.
func (r Result) String() string {
	if r.Outcome <= Exited {
		return r.Outcome.String() + " " + r.Value.String()
	}
	return r.Outcome.String() + ": " + r.Reason
}

// A Machine holds the memory in which functions of one module run. Globals cost
// nothing until they are used.
type Machine struct {
	module    *ir.Module
	options   Options
	bigEndian bool

	ctx     context.Context
	steps   int64
	checkAt int64 // the step at which to look at the budget and the context
	memory  int64
	choices Choice
	calls   []*Call

	frame     frame     // of the running function
	callers   []frame   // the innermost last
	at        *ir.Value // the running instruction
	registers []Value   // room for further frames
	scratch   []Value   // the values of a block's phis, or the arguments of a call
	nesting   int       // of calls from Extern back into the module

	objects     []*Object // by address; freed ones are dropped in batches
	freed       int       // how many of them are freed
	nextAddress uint64
	stack       []*Object // the allocas of all frames
	constants   map[*ir.Value]*Value
	globals     map[*ir.Global]*Object
	startsDead  map[*ir.Value]bool // by alloca
}

// New returns a machine with no object in its memory.
func New(module *ir.Module, options Options) *Machine {
	options.MaxSteps = cmp.Or(options.MaxSteps, DefaultMaxSteps)
	options.MaxMemory = cmp.Or(options.MaxMemory, DefaultMaxMemory)
	return &Machine{
		module: module, options: options, bigEndian: module.Layout().BigEndian(), ctx: context.Background(),
		nextAddress: 1 << min(module.Ptr().Width()/2, 20),
		constants:   map[*ir.Value]*Value{}, globals: map[*ir.Global]*Object{},
		startsDead: map[*ir.Value]bool{},
	}
}

// Run calls f with the arguments. It need not be listed in the module, so a
// copy of a body can be run. Memory carries over from one run to the next.
func (m *Machine) Run(ctx context.Context, f *ir.Function, args ...Value) Result {
	var result Result
	m.ctx, m.calls, m.checkAt = ctx, nil, 0
	if h := m.guard(func() { result.Value, result.Outcome = m.run(f, args) }); h != nil {
		result = h.result
	}
	m.ctx, m.at, m.frame, m.callers, m.nesting = context.Background(), nil, frame{}, nil, 0
	result.Choices, result.Calls, result.Steps = m.choices, m.calls, min(m.steps, m.options.MaxSteps)
	return result
}

// A halt ends a run from any depth, as a panic that only guard recovers.
type halt struct{ result Result }

func (m *Machine) stop(outcome Outcome, format string, args ...any) {
	panic(&halt{Result{Outcome: outcome, Reason: fmt.Sprintf(format, args...), At: m.at}})
}

// guard calls f and returns the halt that ended it, if any.
func (m *Machine) guard(f func()) (h *halt) {
	defer func() {
		r := recover()
		if h, _ = r.(*halt); h == nil && r != nil {
			panic(r)
		}
	}()
	f()
	return nil
}

// try is guard for the methods that can be called outside a run.
func (m *Machine) try(f func()) error {
	if h := m.guard(f); h != nil {
		return errors.New(h.result.String())
	}
	return nil
}

// charge counts n steps.
func (m *Machine) charge(n uint64) {
	if m.steps += int64(min(n, 1<<48)); m.steps > m.checkAt {
		m.checkBudget()
	}
}

func (m *Machine) checkBudget() {
	const interval = 1 << 16
	if m.steps > m.options.MaxSteps {
		m.stop(OutOfBudget, "more than %d steps", m.options.MaxSteps)
	}
	if err := m.ctx.Err(); err != nil {
		m.stop(OutOfBudget, "%v", err)
	}
	m.checkAt = min(m.steps+interval, m.options.MaxSteps)
}

// reserve accounts for count items of a size that are about to be allocated.
func (m *Machine) reserve(count uint64, size int64) {
	if count > uint64((m.options.MaxMemory-m.memory)/size) {
		m.stop(OutOfBudget, "more than %d bytes of memory", m.options.MaxMemory)
	}
	m.memory += int64(count) * size
}
