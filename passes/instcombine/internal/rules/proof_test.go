package rules

import (
	"maps"
	"slices"
	"testing"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/internal/testtool"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rulelang"
)

// TestRulesAreProved has z3 show that each rule's result refines its pattern. The constants are inputs
// too, so a proof covers all that meet the condition.
func TestRulesAreProved(t *testing.T) {
	solver := testtool.Program(t, "z3")
	const effort = 16 * refine.DefaultEffort // so that no query is begun again in a fresh solver
	plain := refine.New(refine.Options{Solver: solver, Effort: effort, Trials: -1, NoUndef: true})
	withUndef := refine.New(refine.Options{Solver: solver, Effort: effort, Trials: -1})
	t.Cleanup(plain.Close)
	t.Cleanup(withUndef.Close)
	for _, r := range loadRules(t) {
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			if prove(t, plain, instancesOf(r, proofWidths(r))) == 0 {
				t.Errorf("%s: no instance can meet the condition", r.Place)
			}
			// If the result uses each input once, whatever it picks for undef the pattern could pick everywhere.
			if usesAnInputTwice(r) {
				prove(t, withUndef, instancesOf(r, []int{1, 2, 3}))
			}
		})
	}
}

// proofWidths has a boolean, an odd width and a power of two, and more where the solver finds that easy.
func proofWidths(r *rulelang.Rule) []int {
	integers := 0
	for _, class := range r.Classes {
		if class.Source != nil && (class.Domain == rulelang.Integers || class.Domain == rulelang.Addresses) {
			integers++
		}
	}
	switch {
	case mentions(r, "mul", "udiv", "sdiv", "urem", "srem", "*", "/", "%", "umulOverflows", "smulOverflows", "ctpop"):
		return []int{1, 4, 5}
	case integers > 1:
		return []int{1, 3, 4, 8}
	case len(r.Predicates) > 0:
		return []int{1, 5, 8}
	}
	return []int{1, 5, 8, 16}
}

func usesAnInputTwice(r *rulelang.Rule) bool {
	var used []string
	var count func(*rulelang.Node)
	count = func(tree *rulelang.Node) {
		for n := range tree.Walk() {
			if n.Kind != rulelang.Variable {
				continue
			}
			if bound := r.Bound[n.Name]; bound.Kind == rulelang.Operation {
				count(bound)
			} else {
				used = append(used, n.Name)
			}
		}
	}
	count(r.Result)
	slices.Sort(used)
	return len(used) > len(slices.Compact(used))
}

// prove returns the number of instances that it proved. Those of the same types share a query, since
// starting one costs the solver more than most instances do.
func prove(t *testing.T, checker *refine.Checker, instances []instance) (proved int) {
	m := ir.NewModule()
	for _, batch := range batches(instances) {
		source, live := batch.function(m, false)
		if live == 0 {
			continue
		}
		target, _ := batch.function(m, true)
		result := checker.Check(t.Context(), source, target)
		switch {
		case result.Verdict == refine.Proved:
			proved += live
		case len(batch) == 1:
			t.Fatalf("%v\n%v\n%v%v", batch[0], result, source, target)
		default:
			for _, in := range batch {
				proved += prove(t, checker, []instance{in})
			}
		}
	}
	return proved
}

// A batch is some instances of a rule that have the same types.
type batch []instance

func batches(instances []instance) (all []batch) {
	const maxBatch = 64
	for _, in := range instances {
		if last := len(all) - 1; last >= 0 && len(all[last]) < maxBatch && maps.Equal(all[last][0].widths, in.widths) {
			all[last] = append(all[last], in)
		} else {
			all = append(all, batch{in})
		}
	}
	return all
}

// function returns the function that computes the pattern, or the result, of the instance that its last
// argument picks. It is undefined where the rule does not apply. It also returns the number of instances,
// without those that plainly never apply.
func (b batch) function(m *ir.Module, ofResult bool) (f *ir.Function, live int) {
	f = b[0].declare(m)
	entry, otherwise := f.NewBlock(""), f.NewBlock("")
	ir.AtEnd(otherwise).Unreachable()
	picker := f.Args()[len(f.Args())-1]
	cases := ir.AtEnd(entry).Switch(picker, otherwise)
	for i, in := range b {
		block := f.NewBlock("")
		cases.AddCase(ir.ConstInt(picker.Type(), int64(i)), block)
		if in.emitterIn(block).compute(ofResult) {
			live++
		}
	}
	return f, live
}

// compute finishes the emitter's block, and reports whether the rule may apply.
func (e *emitter) compute(ofResult bool) bool {
	for x := range e.rule.Exprs() {
		if x.Kind == rulelang.Call && x.Builtin.Role == rulelang.Fact {
			e.assumeFact(x)
		}
	}
	result := e.node(e.rule.Pattern)
	if e.rule.Condition != nil {
		condition := e.expr(e.rule.Condition)
		if condition.IsZero() {
			e.b.Unreachable()
			return false
		}
		e.b.Intrinsic(intrinsic.Assume, nil, condition)
	}
	if ofResult {
		result = e.node(e.rule.Result)
	}
	e.b.Ret(result)
	return true
}

// guessed returns the facts and tastes of a rule, whose answers are inputs of a proof.
func guessed(r *rulelang.Rule) []*rulelang.Expr {
	return slices.DeleteFunc(slices.Collect(r.Exprs()), func(x *rulelang.Expr) bool {
		return x.Kind != rulelang.Call || x.Builtin.Role == rulelang.Exact
	})
}

// declare makes a function with an argument for each variable and constant, one for each guess, and one
// that picks an instance.
func (in instance) declare(m *ir.Module) *ir.Function {
	var types []*ir.Type
	leaves := in.leaves()
	for _, leaf := range leaves {
		types = append(types, in.typeOf(m, leaf.Class))
	}
	for range guessed(in.rule) {
		types = append(types, m.Int(1))
	}
	f := ir.NewFunction("f", ir.FuncOf(in.typeOf(m, in.rule.Pattern.Class), append(types, m.Int(6))...), 0)
	for i, arg := range f.Args() {
		if i < len(leaves) {
			arg.SetName(leaves[i].Name)
		}
		if i >= len(leaves) || leaves[i].Kind == rulelang.Constant || in.isAskedToBeWellDefined(leaves[i]) {
			f.AddAttrs(ir.OnParam(i), ir.AttrNoUndef.Attr())
		}
	}
	return f
}

// emitterIn returns an emitter at the end of a block, in a function that [instance.declare] made.
func (in instance) emitterIn(block *ir.Block) *emitter {
	args, leaves := block.Function().Args(), in.leaves()
	e := &emitter{instance: in, m: args[0].Module(), b: ir.AtEnd(block), bound: map[string]*ir.Value{}, guesses: map[*rulelang.Expr]*ir.Value{}}
	for i, leaf := range leaves {
		e.bound[leaf.Name] = args[i]
		if value, fixed := in.bools[leaf.Name]; fixed {
			e.bound[leaf.Name] = e.m.Bool(value)
		}
	}
	for i, x := range guessed(in.rule) {
		e.guesses[x] = args[len(leaves)+i]
	}
	return e
}

// isAskedToBeWellDefined reports whether the condition cannot hold without wellDefined of a variable.
func (in instance) isAskedToBeWellDefined(leaf *rulelang.Node) bool {
	var requires func(*rulelang.Expr) bool
	requires = func(x *rulelang.Expr) bool {
		return x != nil && x.Kind == rulelang.Call &&
			(x.Name == "wellDefined" && x.Args[0].Name == leaf.Name || x.Name == "&&" && slices.ContainsFunc(x.Args, requires))
	}
	return requires(in.rule.Condition)
}

// assumeFact narrows a variable to what an analysis that says the fact leaves: values of which it is true,
// and poison.
func (e *emitter) assumeFact(x *rulelang.Expr) {
	if x.Name == "wellDefined" {
		return
	}
	name := x.Args[0].Name
	v := e.bound[name]
	e.bound[name] = e.b.Select(e.guesses[x], e.b.Select(e.fact(x), v, ir.Poison(v.Type())), v)
}
