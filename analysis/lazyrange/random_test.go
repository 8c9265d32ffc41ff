package lazyrange_test

import (
	"maps"
	"math/rand/v2"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

const (
	width    = 3
	maxSteps = 24 // blocks in one run, since it may never end
)

// A generator writes a function in which two variables pass through random branches and cycles.
type generator struct {
	*rand.Rand
	*ir.Builder
	t         *ir.Type
	variables []*ir.Value
}

func randomFunction(seed uint64) *ir.Function {
	m := ir.NewModule()
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), t: m.Int(width)}
	f := m.AddFunction("f", ir.FuncOf(m.Void(), g.t, g.t))
	blocks := []*ir.Block{f.NewBlock("")}
	phis := map[*ir.Block][]ir.Phi{}
	for range 2 + g.IntN(6) {
		b := f.NewBlock("")
		blocks, phis[b] = append(blocks, b), []ir.Phi{b.NewPhi(g.t, 0), b.NewPhi(g.t, 0)}
	}
	for i, b := range blocks {
		g.Builder, g.variables = ir.AtEnd(b), append(g.variables[:0], f.Args()...)
		for j, phi := range phis[b] {
			g.variables[j] = phi.Value
		}
		if g.IntN(2) == 0 {
			g.variables[g.IntN(2)] = g.integer()
		}
		if i == len(blocks)-1 {
			g.RetVoid()
			break
		}
		g.branch(blocks[i+1], func() *ir.Block { return blocks[1+max(g.IntN(len(blocks)-1), g.IntN(len(blocks)-1))] })
		for succ := range b.Succs() {
			for j, phi := range phis[succ] {
				phi.AddIncoming(g.variables[j], b)
			}
		}
	}
	// Without needless phis, values are asked about far from their definitions.
	for _, b := range blocks {
		for phi := range b.Phis() {
			if value := phi.CommonValue(); value != nil {
				phi.ReplaceAndErase(value)
			}
		}
	}
	return f
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) variable() *ir.Value { return oneOf(g, g.variables...) }
func (g *generator) constant() *ir.Value { return ir.ConstUint(g.t, g.Uint64N(1<<width)) }
func (g *generator) operand() *ir.Value  { return oneOf(g, g.constant(), g.constant(), g.variable()) }

func (g *generator) integer() *ir.Value {
	switch g.IntN(6) {
	case 0:
		return g.constant()
	case 1:
		return g.Select(g.condition(), g.variable(), g.operand())
	}
	op := oneOf(g, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpLShr)
	return g.Binary(op, g.variable(), g.operand()).SetFlags(oneOf(g, 0, 0, ir.NUW, ir.NSW))
}

func (g *generator) tested() *ir.Value {
	if g.IntN(4) == 0 {
		return g.Add(g.variable(), g.constant())
	}
	return g.variable()
}

func (g *generator) condition() *ir.Value {
	if g.IntN(5) == 0 {
		return g.Binary(oneOf(g, ir.OpAnd, ir.OpOr), g.condition(), g.condition())
	}
	return g.Cmp(ir.EQ+ir.Predicate(g.IntN(10)), g.tested(), g.operand())
}

// branch ends a block with edges to next and to others.
func (g *generator) branch(next *ir.Block, other func() *ir.Block) {
	switch g.IntN(6) {
	case 0:
		g.Br(next)
	case 1:
		sw := g.Switch(g.tested(), next)
		for _, value := range g.Perm(1 << width)[:1+g.IntN(4)] {
			sw.AddCase(ir.ConstUint(g.t, uint64(value)), other())
		}
	default:
		g.CondBr(g.condition(), next, other())
	}
}

// A state has the constant that each value got last in a run.
type state map[*ir.Value]*ir.Value

func (s state) of(v *ir.Value) *ir.Value {
	if v.IsConstant() {
		return v
	}
	return s[v]
}

// run calls visit at the end of each block that f passes for some arguments, with the block that follows.
// It stops at a branch on poison.
func run(f *ir.Function, x, y uint64, visit func(s state, from, to *ir.Block)) {
	args := f.Args()
	s := state{args[0]: ir.ConstUint(args[0].Type(), x), args[1]: ir.ConstUint(args[1].Type(), y)}
	b := f.Entry()
	for range maxSteps {
		term := b.Terminator()
		for v := b.FirstNonPhi(); v != term; v = v.Next() {
			operands := v.AppendOperands(nil)
			for i, operand := range operands {
				operands[i] = s.of(operand)
			}
			s[v] = fold.WithOperands(v, operands)
		}
		next := s.successor(term)
		if next == nil {
			return
		}
		visit(s, b, next)
		entering := state{}
		for phi := range next.Phis() {
			entering[phi.Value] = s.of(phi.ValueFor(b))
		}
		maps.Copy(s, entering)
		b = next
	}
}

func (s state) successor(term *ir.Value) *ir.Block {
	switch {
	case term.Op() == ir.OpBr:
		return term.Succ(0)
	case term.Op() == ir.OpRet || s.of(term.Operand(0)).IsPoison():
		return nil
	case term.Op() == ir.OpSwitch:
		return ir.Switch{Value: term}.Target(s.of(term.Operand(0)))
	case s.of(term.Operand(0)).IsOne():
		return term.Succ(0)
	}
	return term.Succ(1)
}
