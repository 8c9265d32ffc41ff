package instrument

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/text"
	"github.com/ir-opt/iropt/pipeline"
)

// How hard a [Validator] tries for each changed function, unless it is told otherwise.
const (
	DefaultEffort = 400_000
	DefaultTrials = 24
)

// A Validator checks after each pass that every function it changed refines what
// it was. A counterexample fails the run, with a [pipeline.PassError].
type Validator struct {
	ctx     context.Context
	checker *refine.Checker
	counts  [refine.Refuted + 1]atomic.Int64
}

// NewValidator returns a validator for a run with that context. It must be closed.
// [refine.Options.CalleesWrite] is implied.
func NewValidator(ctx context.Context, options refine.Options) *Validator {
	options.Effort = cmp.Or(options.Effort, DefaultEffort)
	options.Trials = cmp.Or(options.Trials, DefaultTrials)
	options.CalleesWrite = true
	return &Validator{ctx: ctx, checker: refine.New(options)}
}

// Close ends the solver processes.
func (v *Validator) Close() { v.checker.Close() }

// Counts returns how many changes to a function were proved, only tested, and
// skipped: the pass uses callers, or neither the solver nor the interpreter could tell.
func (v *Validator) Counts() (proved, tested, skipped int) {
	return int(v.counts[refine.Proved].Load()), int(v.counts[refine.Tested].Load()), int(v.counts[refine.Unknown].Load())
}

// A snapshot is a function as it was before a pass.
type snapshot struct {
	function    *ir.Function
	fingerprint private.Fingerprint
	copy        *ir.Function // nil if the change cannot be validated
}

// Hook is the validator's [pipeline.Hook].
func (v *Validator) Hook(c *pipeline.Context, e *pipeline.Execution, run func() pipeline.Change) pipeline.Change {
	var before []snapshot
	for _, f := range e.Functions(c) {
		if !f.IsDeclaration() {
			before = append(before, takeSnapshot(c, f, e.Pass.UsesCallers))
		}
	}
	change := run()
	for _, s := range before {
		if c.Failed() || c.Canceled() {
			break
		}
		if f := s.function; f.InModule() && !f.IsDeclaration() && private.IR.Fingerprint(f) != s.fingerprint {
			v.validate(c, e, s)
		}
	}
	return change
}

func takeSnapshot(c *pipeline.Context, f *ir.Function, skip bool) snapshot {
	s := snapshot{function: f, fingerprint: private.IR.Fingerprint(f)}
	for b := range f.Blocks() {
		skip = skip || b.IsAddressTaken() // the addresses would not lead into the copy
	}
	if !skip && !f.Has(ir.AttrPresplitCoroutine) {
		cloner := pipeline.Scratch[validatorCloner](c)
		cloner.Reset()
		s.copy = cloner.Function(f, f.Name())
		private.IR.SetTurn(s.copy, private.IR.Turn(f)) // so that both see the same attributes on their callees
	}
	return s
}

type validatorCloner struct{ ir.Cloner }

func (v *Validator) validate(c *pipeline.Context, e *pipeline.Execution, s snapshot) {
	f := s.function
	onModule := e.Function == nil && e.Component == nil
	if s.copy == nil || onModule && usesRemovedGlobal(s.copy) {
		v.counts[refine.Unknown].Add(1)
		return
	}
	if err := pipeline.Scratch[verify.Checker](c).Function(f); err != nil {
		e.Blame(c, "made invalid IR", err)
		return
	}
	result := v.checker.CheckReading(v.ctx, s.copy, f, func(callee *ir.Function) bool {
		return onModule || callee == f || e.Component != nil && (e.Component.IsFinished(callee) || slices.Contains(e.Component.Functions(), callee))
	})
	v.counts[result.Verdict].Add(1)
	if result.Verdict == refine.Refuted {
		e.Blame(c, "changed the meaning", fmt.Errorf("in @%s, %v\n\nbefore:\n%s\n\nafter:\n%s",
			ir.AppendName(nil, f.Name()), result.Counterexample, body(s.copy), body(f)))
	}
}

func usesRemovedGlobal(f *ir.Function) bool {
	for v := range f.Instrs() {
		for _, operand := range v.Operands() {
			if g, ok := operand.AsGlobal(); ok && !g.InModule() {
				return true
			}
		}
	}
	return false
}

func body(f *ir.Function) string {
	var b strings.Builder
	_ = text.WriteFunction(&b, f) // a Builder takes all
	return strings.TrimSpace(b.String())
}
