// Package inline replaces calls by the bodies of their callees, from the bottom of the call graph up.
package inline

import (
	"fmt"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/sweep"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is inline.
var Pass = pipeline.CallGraphPass{
	Name:    "inline",
	Doc:     "Inlines the calls whose callee, given the constant and alloca arguments, costs less than a threshold.",
	Options: []pipeline.Setting{level, threshold, hintThreshold, coldThreshold, onlyMandatory},
	Run: func(c *pipeline.Context, s *pipeline.Component) pipeline.Change {
		return run(c, s, onlyMandatory.Get(c))
	},
	Finish: func(c *pipeline.Context, m *ir.Module) pipeline.Change { return removeDead(c, m, onlyMandatory.Get(c)) },
}

// Always is always-inline.
var Always = pipeline.CallGraphPass{
	Name:     "always-inline",
	Doc:      "Inlines the calls that are marked alwaysinline.",
	Required: true,
	Run:      func(c *pipeline.Context, s *pipeline.Component) pipeline.Change { return run(c, s, true) },
	Finish:   func(c *pipeline.Context, m *ir.Module) pipeline.Change { return removeDead(c, m, true) },
}

var onlyMandatory = &pipeline.Option[bool]{Param: "only-mandatory", Doc: "Inline only what is marked alwaysinline."}

// A site is a call that is waiting for a decision.
type site struct {
	call    ir.Call
	history *history
}

// A history lists the functions through whose inlining a call came to be in its caller.
type history struct {
	inlined *ir.Function
	earlier *history
	length  int
}

// maxHistory bounds how deep one original call is expanded, which matters for recursive programs.
const maxHistory = 12

func (h *history) has(f *ir.Function) bool {
	for ; h != nil; h = h.earlier {
		if h.inlined == f {
			return true
		}
	}
	return false
}

func (h *history) depth() int {
	if h == nil {
		return 0
	}
	return h.length
}

// An inliner is one worker's state.
type inliner struct {
	c         *pipeline.Context
	component *pipeline.Component
	sites     []site
	estimator estimator
	expansion expansion
	attrs     attrRules
}

func run(c *pipeline.Context, s *pipeline.Component, mandatoryOnly bool) (change pipeline.Change) {
	in := pipeline.Scratch[inliner](c)
	in.c, in.component = c, s
	for _, f := range s.Functions() {
		if in.inlineInto(f, mandatoryOnly || f.Has(ir.AttrOptNone)) {
			s.Changed(f)
			change = pipeline.ChangedCFG
		}
	}
	return change
}

func definedCallee(v *ir.Value) (ir.Call, *ir.Function) {
	if call, ok := v.AsCall(); ok {
		if callee := call.Target(); callee != nil && !callee.IsDeclaration() {
			return call, callee
		}
	}
	return ir.Call{}, nil
}

func (in *inliner) inlineInto(f *ir.Function, mandatoryOnly bool) (changed bool) {
	in.sites = in.sites[:0]
	for v := range f.Instrs() {
		if call, callee := definedCallee(v); callee != nil {
			in.sites = append(in.sites, site{call: call})
		}
	}
	largest := growthBudget(f)
	for i := 0; i < len(in.sites) && !in.c.Canceled(); i++ {
		s := in.sites[i]
		callee := s.call.Target()
		mandatory := isMandatory(s.call)
		if mandatoryOnly && !mandatory {
			continue
		}
		d := in.decide(s, callee, mandatory, f.NumInstrs() > largest)
		if in.c.WantsRemarks() {
			in.remark(s.call, d)
		}
		if d.refusal != "" {
			continue
		}
		// The callee's calls were refused once, but perhaps only for attributes that f does not lack.
		allCalls := in.component.Contains(callee) || !in.attrs.compatible(callee, f)
		in.attrs.merge(f, callee)
		through := &history{callee, s.history, s.history.depth() + 1}
		for _, call := range in.expansion.expand(in.c, s.call, allCalls) {
			in.sites = append(in.sites, site{call, through})
		}
		in.c.Count("calls inlined", 1)
		changed = true
	}
	return changed
}

// growthBudget returns the size past which f takes only callees that cost no more than their call.
func growthBudget(f *ir.Function) int { return 20_000 + 4*f.NumInstrs() }

func isMandatory(call ir.Call) bool {
	return call.Has(ir.AttrAlwaysInline) && !call.Attrs().Func().Has(ir.AttrNoInline)
}

// A decision is to inline, unless it has a refusal.
type decision struct {
	refusal         string
	mandatory       bool
	cost, threshold int
}

const tooCostly = "it is too costly"

func (in *inliner) decide(s site, callee *ir.Function, mandatory, overBudget bool) decision {
	d := decision{mandatory: mandatory}
	switch {
	case callee == s.call.Function() || s.history.has(callee) || s.history.depth() >= maxHistory:
		d.refusal = "it is recursive"
	case !mandatory && s.call.Has(ir.AttrNoInline):
		d.refusal = "it is marked noinline"
	case !in.component.Contains(callee) && !in.component.IsFinished(callee):
		d.refusal = "it has not been optimized yet"
	default:
		d.refusal = in.obstacle(s.call, callee, mandatory)
	}
	if d.refusal != "" || mandatory {
		return d
	}
	limits := in.limitsAt(s, callee)
	if overBudget {
		limits = budget{}
	}
	limits.frame = in.frameGrowth()
	d.cost, d.threshold, d.refusal = in.estimator.estimate(s.call, limits, in.c.Target())
	if d.refusal == "" {
		d.refusal = bodyObstacle(s.call, callee)
	}
	if d.refusal == "" && movesVectorCalls(s.call.Function(), callee) {
		d.refusal = "its calls would pass vectors in other registers"
	}
	return d
}

func (in *inliner) remark(call ir.Call, d decision) {
	callee, caller := call.Target().Name(), call.Function().Name()
	figures := fmt.Sprintf("cost=%d, threshold=%d", d.cost, d.threshold)
	if d.mandatory {
		figures = "cost=always"
	}
	switch d.refusal {
	case "":
		in.c.Remark(pipeline.Passed, call.Value, "'%s' inlined into '%s' with (%s)", callee, caller, figures)
	case tooCostly:
		in.c.Remark(pipeline.Missed, call.Value, "'%s' not inlined into '%s' because %s (%s)", callee, caller, d.refusal, figures)
	default:
		in.c.Remark(pipeline.Missed, call.Value, "'%s' not inlined into '%s' because %s", callee, caller, d.refusal)
	}
}

func removeDead(c *pipeline.Context, m *ir.Module, mandatoryOnly bool) pipeline.Change {
	dead := sweep.Dead(m, func(g *ir.Global) bool {
		f, ok := g.Value().AsFunction()
		return ok && !f.IsDeclaration() && f.Linkage.IsDiscardable() && (!mandatoryOnly || f.Has(ir.AttrAlwaysInline))
	})
	c.Count("functions removed", len(dead))
	return pipeline.ChangedInstructions.If(len(dead) > 0)
}
