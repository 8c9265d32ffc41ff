package irgen

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// statements appends about n statements, some of which hold the others.
func (g *generator) statements(n int) {
	for n > 0 {
		inner := 0
		if n > 2 && g.chance(5) {
			inner = 1 + g.IntN(n-1)
			pick(g, g.branch, g.branch, g.branch, g.switchOn, g.loop, g.loop)(inner)
		} else {
			g.statement()
		}
		n -= 1 + inner
	}
}

func (g *generator) newBlock() *ir.Block { return g.Block().Function().NewBlock("") }

func (g *generator) branch(n int) {
	join := g.newBlock()
	arms := []*ir.Block{g.newBlock(), join}
	if g.chance(2) {
		arms[1] = g.newBlock()
	}
	condition := g.condition(g.word())
	if g.chance(4) {
		condition = g.operand(g.module.Int(1))
	}
	g.CondBr(condition, arms[0], arms[1])
	g.fillArms(arms, join, n)
}

func (g *generator) switchOn(n int) {
	join, t := g.newBlock(), g.word()
	arms := []*ir.Block{pick(g, join, nil)}
	if arms[0] == nil {
		arms[0] = g.newBlock()
	}
	s := g.Switch(g.operand(t), arms[0])
	first, stride := int64(g.IntN(4)-1), int64(1+g.IntN(2))
	for i := range int64(2 + g.IntN(3)) {
		if !g.chance(3) {
			arms = append(arms, g.newBlock())
		}
		s.AddCase(ir.ConstInt(t, first+i*stride), arms[len(arms)-1])
	}
	g.fillArms(arms, join, n)
}

// fillArms fills the successors of the current block, one of which may be the join, and goes on at the join.
func (g *generator) fillArms(arms []*ir.Block, join *ir.Block, n int) {
	outer, head := slices.Clone(g.values), g.Block()
	scopes := map[*ir.Block][]*ir.Value{head: outer}
	for i, arm := range arms {
		if arm == join {
			continue
		}
		g.MoveToEnd(arm)
		g.values = slices.Clone(outer)
		g.statements(g.IntN(2*n/len(arms) + 1))
		if i > 0 && g.chance(8) {
			g.ret()
		} else {
			g.Br(join)
			scopes[g.Block()] = g.values
		}
	}
	join.MoveBefore(nil)
	g.MoveToEnd(join)
	var phis []*ir.Value
	for range 1 + g.IntN(2) {
		phi := g.Phi(pick(g, g.types...))
		for pred := range join.Preds() {
			x := phi.ValueFor(pred)
			if g.values = scopes[pred]; x == nil {
				x = g.second(phi.Type())
			}
			phi.AddIncoming(x, pred)
		}
		phis = append(phis, phi.Value)
	}
	g.values = append(outer, phis...)
}

// loop counts to a small bound, testing at its top or at its bottom.
func (g *generator) loop(n int) {
	t, testsFirst := g.word(), g.chance(2)
	bound := ir.ConstInt(t, int64(g.IntN(4)))
	if g.chance(2) {
		bound = g.And(g.operand(t), ir.ConstInt(t, 3))
	}
	before, header, exit := g.Block(), g.newBlock(), g.newBlock()
	start := g.second(pick(g, g.types...))
	g.Br(header)
	g.MoveToEnd(header)
	counter, carried := g.Phi(t), g.Phi(start.Type())
	counter.AddIncoming(ir.Zero(t), before)
	carried.AddIncoming(start, before)
	g.values = append(g.values, counter.Value, carried.Value)
	atHeader, less := len(g.values), pick(g, ir.ULT, ir.SLT)
	if testsFirst {
		body := g.newBlock()
		g.CondBr(g.Cmp(pick(g, less, ir.NE), counter.Value, bound), body, exit)
		g.MoveToEnd(body)
	}
	g.statements(n)
	next := g.Add(counter.Value, ir.ConstInt(t, 1)).SetFlags(pick(g, 0, ir.NUW, ir.NSW, ir.NUW|ir.NSW))
	counter.AddIncoming(next, g.Block())
	carried.AddIncoming(g.operand(carried.Type()), g.Block())
	if testsFirst {
		g.Br(header)
		g.values = g.values[:atHeader]
	} else {
		g.CondBr(g.Cmp(less, next, bound), header, exit)
	}
	exit.MoveBefore(nil)
	g.MoveToEnd(exit)
}
