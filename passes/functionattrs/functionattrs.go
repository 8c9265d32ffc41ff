// Package functionattrs proves attributes of functions from their bodies, for their callers to use.
//
// The functions of a component are judged together, on the assumption that their calls to each other
// have the attribute in question. That holds by induction for all that is about what a run never does,
// and so not for willreturn.
package functionattrs

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is function-attrs.
var Pass = pipeline.CallGraphPass{
	Name: "function-attrs",
	Doc: "Infers memory effects, nounwind, nofree, nosync, norecurse, willreturn and noreturn, what is captured and " +
		"accessed of pointer parameters, and nonnull, noalias, noundef and returned results.",
	Options: []pipeline.Setting{onlyRecursive},
	Run:     run,
}

var onlyRecursive = &pipeline.Option[bool]{Param: "skip-non-recursive-function-attrs", Doc: "Leave alone the functions that are in no cycle."}

// An inference is about one component.
type inference struct {
	c         *pipeline.Context
	component *pipeline.Component
	functions []*ir.Function // those of the component that can be judged by their bodies
	changed   bool
}

// isJudged reports whether what runs as f is the body at hand, and may be relied on.
func isJudged(f *ir.Function) bool {
	return f.HasExactDefinition() && !f.Has(ir.AttrOptNone) && !f.Has(ir.AttrNaked) && !f.Has(ir.AttrPresplitCoroutine)
}

func run(c *pipeline.Context, s *pipeline.Component) pipeline.Change {
	if !slices.ContainsFunc(s.Functions(), isJudged) || onlyRecursive.Get(c) && !s.IsRecursive() {
		return pipeline.Unchanged
	}
	in := inference{c: c, component: s, functions: slices.DeleteFunc(slices.Clone(s.Functions()), func(f *ir.Function) bool { return !isJudged(f) })}
	in.inferBehavior()
	for _, f := range in.functions {
		aa := alias.Of(c.Focus(f))
		in.inferParams(f, aa)
		in.inferResult(f, aa)
	}
	return pipeline.ChangedInstructions.If(in.changed)
}

// isAssumed reports whether a call is to one of the functions that are being judged.
func (in *inference) isAssumed(call ir.Call) bool {
	callee := call.Target()
	return callee != nil && in.component.Contains(callee) && isJudged(callee) && !call.HasBundles()
}

func (in *inference) add(f *ir.Function, place ir.AttrPlace, a ir.Attr) {
	if old, has := f.Attrs().At(place).Get(a.Kind()); !has || !old.Equal(a) {
		f.AddAttrs(place, a)
		in.c.Count("attributes inferred", 1)
		in.component.Changed(f)
		in.changed = true
	}
}
