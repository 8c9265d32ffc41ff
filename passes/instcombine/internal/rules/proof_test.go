package rules

import (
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
	plain := refine.New(refine.Options{Solver: solver, Trials: -1, NoUndef: true})
	withUndef := refine.New(refine.Options{Solver: solver, Trials: -1})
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
	case mentions(r, "mul", "udiv", "sdiv", "urem", "srem", "*", "/", "%", "umulOverflows", "smulOverflows"):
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

// prove returns the number of instances that it proved.
func prove(t *testing.T, checker *refine.Checker, instances []instance) (proved int) {
	m := ir.NewModule()
	for _, in := range instances {
		source := in.function(m, in.rule.Pattern)
		if source == nil {
			continue
		}
		target := in.function(m, in.rule.Result)
		if result := checker.Check(t.Context(), source, target); result.Verdict != refine.Proved {
			t.Fatalf("%v\n%v\n%v%v", in, result, source, target)
		}
		proved++
	}
	return proved
}

// function returns the function that computes the pattern or the result wherever the rule applies, and
// is undefined elsewhere. It is nil if the rule plainly never applies.
func (in instance) function(m *ir.Module, tree *rulelang.Node) *ir.Function {
	f, e := in.declare(m)
	for x := range in.rule.Exprs() {
		if x.Kind == rulelang.Call && x.Builtin.Role == rulelang.Fact {
			e.assumeFact(x)
		}
	}
	result := e.node(in.rule.Pattern)
	if in.rule.Condition != nil {
		condition := e.expr(in.rule.Condition)
		if condition.IsZero() {
			return nil
		}
		e.b.Intrinsic(intrinsic.Assume, nil, condition)
	}
	if tree == in.rule.Result {
		result = e.node(tree)
	}
	e.b.Ret(result)
	return f
}

// declare makes a function with an argument for each variable and constant, and one for the answer of each
// fact and taste.
func (in instance) declare(m *ir.Module) (*ir.Function, *emitter) {
	e := &emitter{instance: in, m: m, bound: map[string]*ir.Value{}, guesses: map[*rulelang.Expr]*ir.Value{}}
	var types []*ir.Type
	var guessed []*rulelang.Expr
	leaves := in.leaves()
	for _, leaf := range leaves {
		types = append(types, in.typeOf(m, leaf.Class))
	}
	for x := range in.rule.Exprs() {
		if x.Kind == rulelang.Call && x.Builtin.Role != rulelang.Exact {
			types, guessed = append(types, m.Int(1)), append(guessed, x)
		}
	}
	f := ir.NewFunction("f", ir.FuncOf(in.typeOf(m, in.rule.Pattern.Class), types...), 0)
	for i, arg := range f.Args() {
		if i >= len(leaves) {
			e.guesses[guessed[i-len(leaves)]] = arg
		} else if value, fixed := in.bools[leaves[i].Name]; fixed {
			e.bound[leaves[i].Name] = m.Bool(value)
		} else {
			e.bound[leaves[i].Name] = arg.SetName(leaves[i].Name)
		}
		if i >= len(leaves) || leaves[i].Kind == rulelang.Constant || in.isAskedToBeWellDefined(leaves[i]) {
			f.AddAttrs(ir.OnParam(i), ir.AttrNoUndef.Attr())
		}
	}
	e.b = ir.AtEnd(f.NewBlock(""))
	return f, e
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
