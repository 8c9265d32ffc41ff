package rules

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/knownbits"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rulelang"
)

// TestMatcher runs the generated code of each rule on its own pattern with random constants. The rule
// must be able to match, the index must lead to it or to an earlier one, and the result must
// have the pattern's value.
func TestMatcher(t *testing.T) {
	const enough, patience = 12, 20_000
	for i, r := range loadRules(t) {
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			if i >= len(table) || table[i].name != r.Name {
				t.Fatal("the table is out of date: run go generate")
			}
			instances := instancesOf(r, []int{1, 3, 4, 8, 32})
			random, matches := rand.New(rand.NewPCG(1, 2)), 0
			m := ir.NewModule()
			layout, _ := ir.ParseDataLayout("n8:32")
			m.SetLayout(layout)
			for try := 0; try < patience && matches < enough && len(instances) > 0 && !t.Failed(); try++ {
				if tryInstance(t, m, &table[i], instances[random.IntN(len(instances))], random) {
					matches++
				}
			}
			if matches == 0 {
				t.Errorf("%s: the rule never matches", r.Place)
			}
		})
	}
}

func tryInstance(t *testing.T, m *ir.Module, compiled *rule, in instance, random *rand.Rand) (matched bool) {
	leaves := in.leaves()
	types := make([]*ir.Type, len(leaves))
	for i, leaf := range leaves {
		types[i] = in.typeOf(m, leaf.Class)
	}
	f := ir.NewFunction("f", ir.FuncOf(in.typeOf(m, in.rule.Pattern.Class), types...), 0)
	e := &emitter{instance: in, m: m, b: ir.AtEnd(f.NewBlock("")), bound: map[string]*ir.Value{}}
	inputs := inputFacts{}
	for i, leaf := range leaves {
		if e.bound[leaf.Name] = randomConstant(types[i], random); leaf.Kind == rulelang.Variable {
			inputs[f.Args()[i]], e.bound[leaf.Name] = e.bound[leaf.Name], f.Args()[i]
		}
	}
	root := e.node(in.rule.Pattern)
	e.b.Ret(root)
	matcher := &Matcher{Builder: ir.Before(root), Facts: inputs}
	result := matcher.try(compiled, root, 0)
	if result == nil {
		return false
	}
	if err := matcher.Builder.Err(); err != nil || result.Type() != root.Type() {
		t.Fatalf("%v\nmakes something ill-typed: %v\n%v", in, err, f)
	}
	if first, _ := matcher.Rewrite(root); first == nil {
		t.Fatalf("%v\nis not in the index", in)
	}
	if want, got := inputs.value(root), inputs.value(result); !allows(root, want, got) {
		t.Fatalf("%v\ngives %v for %v with %v in\n%v", in, got, want, inputs, f)
	}
	return true
}

// allows reports whether got may replace want, as far as two constants can tell.
func allows(root, want, got *ir.Value) bool {
	if want == nil || got == nil || want.IsPoison() || want == got {
		return true
	}
	x, isFloat := want.Float()
	y, _ := got.Float()
	return isFloat && !got.IsPoison() && (x.IsNaN() && y.IsNaN() || root.HasFlags(ir.NoSignedZeros))
}

func randomConstant(t *ir.Type, random *rand.Rand) *ir.Value {
	if t.IsFloat() {
		edges := []float64{0, negativeZero(), 1, -1, 2, 0.5, 3.25, math.Inf(1), math.Inf(-1), math.NaN()}
		return ir.ConstFloat(t, edges[random.IntN(len(edges))])
	}
	bit := uint64(1) << random.IntN(t.Width())
	edges := []uint64{0, 1, math.MaxUint64, bit, bit - 1, -bit, random.Uint64N(uint64(t.Width())), random.Uint64(), random.Uint64()}
	return ir.ConstUint(t, edges[random.IntN(len(edges))])
}

// inputFacts has the value of each argument, and so knows everything.
type inputFacts map[*ir.Value]*ir.Value

func (inputs inputFacts) value(v *ir.Value) *ir.Value {
	if !v.IsLocal() {
		return v
	} else if v.Op() == ir.OpArgument {
		return inputs[v]
	}
	operands := v.AppendOperands(nil)
	for i := range operands {
		if operands[i] = inputs.value(operands[i]); operands[i] == nil {
			return nil
		}
	}
	return fold.WithOperands(v, operands)
}

func (inputs inputFacts) int(v *ir.Value) apint.Int {
	x, _ := inputs.value(v).Int()
	return x
}

func (inputs inputFacts) KnownBits(v *ir.Value) knownbits.Bits {
	return knownbits.Bits{Zero: inputs.int(v).Not(), One: inputs.int(v)}
}

func (inputs inputFacts) SignBits(v *ir.Value) int { return inputs.int(v).SignBits() }

func (inputs inputFacts) IsNonZero(v *ir.Value) bool { return !inputs.int(v).IsZero() }

func (inputs inputFacts) IsPowerOfTwo(v *ir.Value, orZero bool) bool {
	return inputs.int(v).IsPowerOfTwo() || orZero && inputs.int(v).IsZero()
}

func (inputs inputFacts) AreDisjoint(x, y *ir.Value) bool {
	return !inputs.int(x).Intersects(inputs.int(y))
}

func (inputs inputFacts) NeverUndefOrPoison(*ir.Value) bool { return true }
