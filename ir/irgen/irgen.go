// Package irgen makes random valid functions for testing passes.
//
// They lean toward what optimizers rewrite: values are used again, constants are
// boundary values, and idioms such as a select of its compared operands are
// common. Loops end, and most inputs meet no undefined behavior.
package irgen

import (
	"math/rand/v2"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// FunctionName is the name of the function that [Module] is about.
const FunctionName = "f"

// Module returns a module with a function of about size statements, and the
// variables and functions that it uses. The same arguments give the same module.
func Module(seed uint64, size int) *ir.Module {
	m := ir.NewModule()
	random := rand.New(rand.NewPCG(seed, uint64(size)))
	widths := [...]int{1, 3, 4, 5, 7, 8, 8, 8, 13, 16, 16, 32, 32, 33, 64, 65}
	word := m.Int(widths[1+random.IntN(len(widths)-1)])
	types := []*ir.Type{word, word, word, m.Int(widths[random.IntN(len(widths))]), m.Int(1)}
	switch random.IntN(6) {
	case 0:
		types = append(types, ir.VectorOf(word, 2+random.IntN(3)))
	case 1:
		types = append(types, m.Float(floatFormats[random.IntN(len(floatFormats))]))
	}
	g := &generator{Rand: random, module: m, types: types}
	g.global = m.AddVariable("g", ir.Zero(ir.ArrayOf(word, slots))).Value()
	g.callees = append(g.callees, m.AddFunction("unknown", ir.FuncOf(word, word)), m.AddFunction("observe", ir.FuncOf(m.Void(), m.Ptr())))
	if g.chance(3) {
		helper := g.function("helper", size/3)
		helper.Linkage = ir.Internal
		g.callees = append(g.callees, helper, helper)
	}
	g.function(FunctionName, size)
	return m
}

// slots is the length of each array in memory, a power of two.
const slots = 4

type generator struct {
	*rand.Rand
	*ir.Builder
	module  *ir.Module
	types   []*ir.Type // the first is the main integer type
	global  *ir.Value
	callees []*ir.Function

	values []*ir.Value // those that dominate the builder's place
	arrays []*ir.Value // pointers to slots of the main type
}

func pick[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

// chance is true once in n times.
func (g *generator) chance(n int) bool { return g.IntN(n) == 0 }

func (g *generator) word() *ir.Type { return g.types[0] }

func (g *generator) function(name string, size int) *ir.Function {
	params := []*ir.Type{g.word(), g.word(), pick(g, g.types...), g.types[len(g.types)-1], g.module.Ptr()}
	f := g.module.AddFunction(name, ir.FuncOf(pick(g, g.types...), params...))
	for i, arg := range f.Args() {
		if arg.SetName(string(rune('a' + i))); g.chance(2) {
			f.AddAttrs(ir.OnParam(i), ir.AttrNoUndef.Attr())
		}
	}
	g.Builder = ir.AtEnd(f.NewBlock("entry"))
	g.values = append(g.values[:0], f.Args()[:len(params)-1]...)
	g.arrays = append(g.arrays[:0], g.global, f.Args()[len(params)-1])
	for range g.IntN(3) {
		array := g.Alloca(ir.ArrayOf(g.word(), slots))
		if g.arrays = append(g.arrays, array, array); !g.chance(8) {
			for i := range int64(slots) {
				g.Store(g.operand(g.word()), g.GEP(g.word(), array, ir.ConstInt(g.module.Int(64), i)))
			}
		}
	}
	g.statements(size)
	g.ret()
	if err := g.Err(); err != nil {
		panic(err)
	}
	return f
}

// ret returns a value that depends on the last ones made.
func (g *generator) ret() {
	t := g.Block().Function().Signature().Result()
	result := g.operand(t)
	for _, v := range g.values[max(0, len(g.values)-2):] {
		if t.IsInt() && v.Type().IsInt() && v != result {
			result = g.Xor(result, g.Resize(v, t, false))
		}
	}
	g.Ret(result)
}

func (g *generator) keep(v *ir.Value) *ir.Value {
	g.values = append(g.values, v)
	return v
}

// operand returns a value of type t, most often a recent one.
func (g *generator) operand(t *ir.Type) *ir.Value {
	var oldest *ir.Value
	for i := len(g.values) - 1; i >= 0; i-- {
		if g.values[i].Type() == t {
			if oldest = g.values[i]; g.chance(2) {
				break
			}
		}
	}
	if oldest == nil || g.chance(12) {
		return g.constant(t)
	}
	return oldest
}

// second returns a right operand, which is often a constant.
func (g *generator) second(t *ir.Type) *ir.Value {
	if g.chance(2) {
		return g.constant(t)
	}
	return g.operand(t)
}

func (g *generator) constant(t *ir.Type) *ir.Value {
	switch {
	case g.chance(60):
		return pick(g, ir.Poison(t), ir.Undef(t))
	case t.IsVector() && g.chance(3):
		lanes := make([]*ir.Value, t.Len())
		for i := range lanes {
			lanes[i] = g.constant(t.Elem())
		}
		return ir.ConstAggregate(t, lanes...)
	case t.IsFloat():
		return g.floatConstant(t)
	}
	width := t.Width()
	bit := apint.OneBit(width, g.IntN(width))
	return ir.ConstAPInt(t, pick(g, apint.Zero(width), apint.One(width), apint.AllOnes(width), bit, bit, bit.Dec(), bit.Neg(),
		apint.MinSigned(width), apint.MaxSigned(width), apint.New(width, g.Uint64N(12)), apint.New(width, g.Uint64())))
}
