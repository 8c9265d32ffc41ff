package pipeline

import (
	"errors"
	"slices"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
)

const faultInvalid = "left invalid IR"

func (r *run) verifyInput() {
	err := verify.Module(r.module, verify.Options{Workers: r.Workers})
	if broken, ok := errors.AsType[*verify.DebugInfoError](err); ok {
		warning := *broken.Fault
		warning.Message = "ignoring invalid debug info: " + warning.Message
		r.main.log.add(event{warning: &warning})
		debuginfo.Strip(r.module)
		err = verify.Module(r.module, verify.Options{Workers: r.Workers})
	}
	r.main.Fail(err)
	r.verifiedIDs = r.module.GlobalIDLimit()
}

func (r *run) verifyOutput() {
	if err := r.verifyChanges(); err != nil {
		r.main.Fail(&PassError{Fault: faultInvalid, Err: err})
	}
}

// verifyChanges checks what has changed since the last check.
func (r *run) verifyChanges() (err error) {
	defer func() {
		if cause := recover(); cause != nil { // IR can be too broken to be looked at
			err = panicError(cause)
		}
	}()
	r.growStates()
	var changed []*ir.Function
	for _, f := range r.module.Functions() {
		if state := &r.states[f.ID()]; state.unverified || f.ID() >= r.verifiedIDs {
			changed, state.unverified = append(changed, f), false
		}
	}
	isNew := func(g *ir.Global) bool { return g.ID() >= r.verifiedIDs }
	whole := r.unverified || r.VerifyEach && changed != nil ||
		slices.ContainsFunc(slices.Concat(r.module.Variables(), r.module.Aliases(), r.module.IFuncs()), isNew)
	r.unverified, r.verifiedIDs = false, r.module.GlobalIDLimit()
	if whole {
		return verify.Module(r.module, verify.Options{Workers: r.Workers})
	}
	faults := make([]error, len(changed))
	parallel.For(r.Workers, len(changed), func(worker, i int) {
		faults[i] = Scratch[verify.Checker](r.context(worker)).Function(changed[i])
	})
	if i := slices.IndexFunc(faults, func(err error) bool { return err != nil }); i >= 0 {
		return faults[i]
	}
	return nil
}

// Verify fails the run if earlier passes have left invalid IR or outdated analyses. It looks at the
// function in a function pass and at the module in a module pass, and skips what is known to be valid.
func (c *Context) Verify() {
	var err error
	switch {
	case c == c.run.main:
		err = c.run.verifyChanges()
	case c.unit.function == nil || c.state == nil:
		panic("pipeline: only a function pass or a module pass can call Verify")
	case c.state.unverified || c.run.unverified || c.unit.function.ID() >= c.run.verifiedIDs:
		if err = Scratch[verify.Checker](c).Function(c.unit.function); err == nil {
			err = c.Cache.Check(&c.spare)
		}
		c.state.unverified = false
	}
	if err != nil {
		c.Fail(&PassError{Fault: faultInvalid, Err: err})
	}
}

// verifyEach is the hook of [Options.VerifyEach].
func verifyEach(c *Context, e *Execution, run func() Change) Change {
	before := fingerprint(e.Functions(c))
	change := run()
	if c.stopped() {
		return change
	}
	after := fingerprint(e.Functions(c))
	switch {
	case change == Unchanged && after != before:
		e.Blame(c, "misreported its change", errors.New("it returned Unchanged, but the IR is different"))
	case change == ChangedInstructions && e.Function != nil && after.CFG != before.CFG:
		e.Blame(c, "misreported its change", errors.New("it returned ChangedInstructions, but the control flow is different"))
	case change == Unchanged:
	case c == c.run.main:
		c.run.unverified = true
		e.Blame(c, faultInvalid, c.run.verifyChanges())
	default:
		for _, f := range e.Functions(c) {
			e.Blame(c, faultInvalid, Scratch[verify.Checker](c).Function(f))
		}
		if !c.Failed() {
			e.Blame(c, "failed to update an analysis", c.Cache.Check(&c.spare))
		}
	}
	return change
}

func fingerprint(functions []*ir.Function) (sum private.Fingerprint) {
	for _, f := range functions {
		fp := private.IR.Fingerprint(f)
		sum.CFG += fp.CFG
		sum.All += fp.All
	}
	return sum
}
