// Package trial looks for counterexamples to refinement by running both functions
// in the interpreter, on boundary and random inputs.
//
// One run shows one behavior. So a difference counts only if the source had no
// choice, and nothing was made up that a pass may know better.
package trial

import (
	"context"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/analysis/refine/internal/promise"
	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/interp"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/target"
)

// Budgets.
const (
	maxSteps     = 20_000 // of one run
	averageSteps = 2_000
	maxMemory    = 1 << 20
)

// Options say what to try.
type Options struct {
	Trials       int
	NoUndef      bool
	CalleesWrite bool // through their arguments
	// Readable tells whose bodies may be run. Other callees are unknown functions.
	Readable func(*ir.Function) bool
}

// A Report is the outcome of all trials.
type Report struct {
	Agreed         int    // the trials in which the target did what the source did
	Obstacle       string // why the first of the others told nothing
	Counterexample *witness.Counterexample
}

// A plan is what all trials of a pair share.
type plan struct {
	Options
	source, target *ir.Function
	library        *target.Library
	constants      []apint.Int // of both functions
	exception      *ir.Type    // what the source's landing pads receive
	copies         bool        // the source has a memcpy or memmove
	usesMemory     bool
	apart          bool   // no two pointers may lead to one object
	doubt          string // why no difference counts
}

// Run tries inputs on two functions of the same type. The same functions get the same inputs.
func Run(ctx context.Context, source, other *ir.Function, options Options) Report {
	p := &plan{Options: options, source: source, target: other, library: target.LibraryOf(source.Module())}
	p.survey()
	var report Report
	steps := int64(options.Trials) * averageSteps
	for seed := uint64(0); seed < uint64(options.Trials) && steps > 0 && ctx.Err() == nil; seed++ {
		s := p.run(ctx, source, seed, false)
		steps -= s.result.Steps
		obstacle := s.obstacle()
		if obstacle == "" {
			t := p.run(ctx, other, seed, s.result.Choices == 0)
			if obstacle, report.Counterexample = judge(s, t); report.Counterexample != nil {
				break
			}
		}
		if obstacle == "" {
			report.Agreed++
		} else if report.Obstacle == "" {
			report.Obstacle = obstacle
		}
	}
	return report
}

func (p *plan) survey() {
	const maxConstants = 64
	for _, f := range []*ir.Function{p.source, p.target} {
		for v := range f.Instrs() {
			p.usesMemory = p.usesMemory || v.Type().Scalar().IsPointer() || v.Access() != ir.NoModRef
			for _, operand := range v.Operands() {
				if x, ok := operand.SplatInt(); ok && len(p.constants) < maxConstants && !slices.ContainsFunc(p.constants, func(y apint.Int) bool {
					return x.Width() == y.Width() && x.Eq(y)
				}) {
					p.constants = append(p.constants, x)
				}
			}
			if m, ok := v.AsMemIntrinsic(); ok && !m.IsSet() && f == p.source {
				p.copies = true
			}
			if v.Op() == ir.OpLandingPad && p.source.Module() == p.target.Module() {
				p.exception = v.Type()
			}
		}
	}
	p.apart, p.doubt = readPromises(p.source)
	if callee := calledWithMixedPromises(p.source); callee != nil {
		p.doubt = "what each call of " + witness.GlobalName(&callee.Global) + " promises"
	}
}

// calledWithMixedPromises returns a function whose calls in f differ in the memory that they may access, or
// nil. Each is played within its own promises, so a call that stands for two would seem to do more.
func calledWithMixedPromises(f *ir.Function) *ir.Function {
	firstCall := map[*ir.Function]ir.Call{}
	for v := range f.Instrs() {
		call, ok := v.AsCall()
		if !ok || call.Target() == nil || call.Target().IsIntrinsic() {
			continue
		}
		first, seen := firstCall[call.Target()]
		if !seen {
			firstCall[call.Target()] = call
			continue
		}
		differs := first.Memory() != call.Memory()
		for i := range min(first.NumArgs(), call.NumArgs()) {
			differs = differs || first.ArgAccess(i) != call.ArgAccess(i)
		}
		if differs {
			return call.Target()
		}
	}
	return nil
}

// readPromises tells what f's metadata and attributes ask of the inputs, which the interpreter does not check.
func readPromises(f *ir.Function) (apart bool, doubt string) {
	indexes := false
	for v := range f.Instrs() {
		for kind := range v.Attachments() {
			switch kind {
			case ir.MDTBAA, ir.MDTBAAStruct, ir.MDAliasScope, ir.MDNoAlias:
				apart = true
			default:
				if promise.IsUnchecked(kind) {
					doubt = "!" + f.Module().MDKindName(kind)
				}
			}
		}
		if gep, ok := v.AsGEP(); ok {
			_, constant := gep.ConstOffset()
			indexes = indexes || !constant || gep.Pointer().Op() == ir.OpPhi
		}
		if access, ok := v.AsAccess(); ok && access.IsSimple() {
			if allowed, _ := promise.Allowed(f, promise.Root(access.Pointer())); v.Access()&^allowed != 0 {
				doubt = "an access that the function's attributes forbid"
			}
		}
		if store, ok := v.AsStore(); ok && store.AccessedType().Bits()%8 != 0 && f.Module().Layout().BigEndian() {
			doubt = "where the bits of part of a byte go"
		}
		if call, ok := v.AsCall(); ok && call.HasBundles() {
			doubt = "operand bundles"
		}
		for i, operand := range v.Operands() {
			if operand.Type().IsPointer() && mayCapture(v, i) && promise.Root(operand).ArgAttrs().Captures() == 0 {
				doubt = "a capture that the function's attributes forbid"
			}
		}
		if v.Intrinsic() == intrinsic.InvariantStart {
			doubt = v.Intrinsic().String()
		}
	}
	if apart && indexes { // an index may lead from one field into another
		doubt = "alias metadata"
	}
	return apart, doubt
}

func mayCapture(v *ir.Value, operand int) bool {
	if call, ok := v.AsCall(); ok {
		return operand < call.NumArgs() && call.Captures(operand) != 0
	}
	return v.Op() == ir.OpRet || v.Op() == ir.OpICmp || v.Op().IsCast() || v.Op() == ir.OpStore && operand == 0
}

// obstacle says why a run has nothing to compare, or is empty.
func (r *run) obstacle() string {
	if r.result.Outcome >= interp.Undefined {
		return r.result.String()
	}
	return ""
}

// judge compares two runs on one input, of which the source's is defined.
func judge(s, t *run) (obstacle string, c *witness.Counterexample) {
	if t.result.Outcome > interp.Undefined {
		return t.obstacle(), nil
	}
	switch c = difference(s, t); {
	case c == nil:
		return "", nil
	case s.result.Choices != 0:
		return "a difference may be a choice of " + s.result.Choices.String(), nil
	case t.result.Choices&interp.EnvironmentChoice != 0:
		return "a difference may be due to the environment", nil
	case s.copies && strings.Contains(c.Target, "poison"): // a copy as an integer spreads it, which is accepted
		return "a difference may be due to poison in copied memory", nil
	case s.doubt != "":
		return "a difference may be due to " + s.doubt, nil
	case t.doubt != "":
		return "a difference may be due to " + t.doubt, nil
	}
	c.Inputs = s.describeInputs()
	return "", c
}
