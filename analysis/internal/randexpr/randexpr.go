// Package randexpr makes small random functions that can be run on every input, for testing analyses.
package randexpr

import (
	"math/rand/v2"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

type generator struct {
	*rand.Rand
	b      *ir.Builder
	t      *ir.Type
	values []*ir.Value
}

// New returns a function of one block and two narrow integers. It may call llvm.assume.
func New(m *ir.Module, seed uint64) *ir.Function {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.t = m.Int(2 + g.IntN(2))
	f := m.AddFunction("f", ir.FuncOf(m.Void(), g.t, g.t))
	g.b, g.values = ir.AtEnd(f.NewBlock("")), append(g.values, f.Args()...)
	for range 3 + g.IntN(8) {
		v := g.instruction()
		if g.IntN(2) == 0 {
			v.SetFlags(ir.Flags(g.Uint32()))
		}
		g.values = append(g.values, v)
		if v.Type().IsBool() && g.IntN(6) == 0 {
			g.b.Intrinsic(intrinsic.Assume, nil, v)
		}
	}
	g.b.RetVoid()
	return f
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// operand favors recent values, so that expressions get deep.
func (g *generator) operand(t *ir.Type) *ir.Value {
	for range 2 * g.IntN(5) {
		if v := g.values[max(g.IntN(len(g.values)), g.IntN(len(g.values)))]; v.Type() == t {
			return v
		}
	}
	return ir.ConstInt(t, oneOf(g, 0, 1, -1, g.Int64()))
}

func (g *generator) instruction() *ir.Value {
	boolean := g.t.Module().Int(1)
	t := oneOf(g, g.t, g.t, g.values[len(g.values)-1].Type())
	x, y := g.operand(t), g.operand(t)
	switch g.IntN(12) {
	case 0, 1, 2:
		return g.b.Binary(oneOf(g, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAdd, ir.OpSub), x, y)
	case 3, 4:
		return g.b.Binary(oneOf(g, ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem), x, y)
	case 5, 6, 7:
		return g.b.Cmp(oneOf(g, ir.EQ, ir.EQ+ir.Predicate(g.IntN(10)), ir.EQ+ir.Predicate(g.IntN(10))), x, y)
	case 8, 9:
		return g.b.Select(g.operand(boolean), x, y)
	case 10:
		to := oneOf(g, boolean, g.t, g.t.Module().Int(5))
		if to == t {
			return g.b.Not(x)
		}
		return g.b.Resize(x, to, g.IntN(2) == 0)
	}
	overloads := []*ir.Type{t}
	switch g.IntN(6) {
	case 0:
		return g.b.Intrinsic(oneOf(g, intrinsic.Abs, intrinsic.Ctlz, intrinsic.Cttz), overloads, x, ir.ConstBool(boolean, g.IntN(2) == 0)).Value
	case 1:
		return g.b.Intrinsic(oneOf(g, intrinsic.Ctpop, intrinsic.BitReverse), overloads, x).Value
	case 2:
		return g.b.Intrinsic(oneOf(g, intrinsic.FShl, intrinsic.FShr), overloads, x, y, g.operand(t)).Value
	}
	return g.b.Intrinsic(oneOf(g, intrinsic.UMin, intrinsic.UMax, intrinsic.SMin, intrinsic.SMax, intrinsic.UAddSat,
		intrinsic.SAddSat, intrinsic.USubSat, intrinsic.SSubSat), overloads, x, y).Value
}

// Run calls visit for each input, poison included, on which f is defined. The argument of visit
// gives the constant that a value of f has then.
func Run(f *ir.Function, visit func(valueOf func(*ir.Value) *ir.Value)) {
	t := f.Args()[0].Type()
	inputs := []*ir.Value{ir.Poison(t)}
	for i := range uint64(1) << t.Width() {
		inputs = append(inputs, ir.ConstUint(t, i))
	}
	results := make([]*ir.Value, f.ValueIDLimit())
	valueOf := func(v *ir.Value) *ir.Value {
		if v.IsConstant() {
			return v
		}
		return results[v.ID()]
	}
	for i := range len(inputs) * len(inputs) {
		results[f.Args()[0].ID()], results[f.Args()[1].ID()] = inputs[i/len(inputs)], inputs[i%len(inputs)]
		if evaluate(f, results, valueOf) {
			visit(valueOf)
		}
	}
}

// evaluate fills in the results, and reports whether the run is defined.
func evaluate(f *ir.Function, results []*ir.Value, valueOf func(*ir.Value) *ir.Value) bool {
	var operands []*ir.Value
	for inst := range f.Instrs() {
		operands = operands[:0]
		for _, operand := range inst.Operands() {
			operands = append(operands, valueOf(operand))
		}
		switch {
		case inst.Intrinsic() == intrinsic.Assume && !operands[0].IsOne(), inst.Op().IsDivRem() && traps(inst.Op(), operands[0], operands[1]):
			return false
		case inst.HasResult():
			results[inst.ID()] = fold.WithOperands(inst, operands)
		}
	}
	return true
}

// traps reports whether a division or remainder of two constants is undefined.
func traps(op ir.Opcode, x, y *ir.Value) bool {
	dividend, known := x.Int()
	overflows := (op == ir.OpSDiv || op == ir.OpSRem) && y.IsAllOnes() && (!known || dividend.IsMinSigned())
	return overflows || y.IsZero() || y.IsPoison()
}
