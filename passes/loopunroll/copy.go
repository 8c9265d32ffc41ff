package loopunroll

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/internal/scopes"
)

// A body is what copying a loop takes to know of it. The loop is simplified and closed.
type body struct {
	preheader, header, latch *ir.Block
	blocks                   []*ir.Block // in reverse postorder
	results                  []result
	scopes                   []*ir.Metadata // the noalias scopes that hold for one iteration
}

// A result is an entry of a phi after a loop.
type result struct {
	phi   ir.Phi
	value *ir.Value
	from  *ir.Block
}

func bodyOf(e *looputil.Editor, l *cfg.Loop) body {
	b := body{preheader: l.Preheader(), header: l.Header(), latch: l.Latch(), blocks: slices.Clone(e.InOrder(l))}
	for _, exit := range l.AppendExits(nil) {
		for phi := range exit.Phis() {
			for value, from := range phi.Incoming() {
				b.results = append(b.results, result{phi, value, from})
			}
		}
	}
	for _, block := range b.blocks {
		for v := range block.Instrs() {
			if list := scopes.Declared(v); list != nil {
				b.scopes = append(b.scopes, list.Operands()...)
			}
		}
	}
	return b
}

// A copier carries plans out. Every iteration is a copy, so the original stays whole until all are made,
// and is then erased or left to do the rest.
type copier struct {
	cloner  ir.Cloner
	renamer scopes.Renamer
	made    []*ir.Block // in this round, each before its successors

	// The chain of copies of the current loop.
	first, last iteration
	carried     []*ir.Value // what the phis of the header are after the last copy
}

// An iteration is one copy of a body. Until it is linked to another, its latch goes to its own header.
type iteration struct{ header, latch *ir.Block }

func (c *copier) unroll(p *plan) {
	b := &p.body
	c.carried = c.carried[:0]
	for phi := range b.header.Phis() {
		c.carried = append(c.carried, phi.ValueFor(b.preheader))
	}
	for i := range p.copies {
		c.addIteration(p, i)
	}
	switch p.method {
	case completely:
		looputil.CutBackEdge(c.last.latch, c.last.header)
		c.replace(b)
	case peeled:
		c.last.latch.Terminator().ReplaceSucc(c.last.header, b.header)
		b.preheader.Terminator().SetSucc(0, c.first.header)
		c.carryInto(b.header, b.preheader)
	case partly:
		c.closeChain(p)
		c.replace(b)
	case withRemainder:
		c.closeChain(p)
		c.leadToRemainder(p)
	}
}

// replace puts the chain in the place of the original.
func (c *copier) replace(b *body) {
	if len(b.scopes) > 0 {
		scopes.Rescue(b.blocks, b.preheader.Terminator())
	}
	b.preheader.Terminator().SetSucc(0, c.first.header)
	local.EraseBlocks(b.blocks...)
}

// carryInto makes the phis of the header, or of a copy, come from the end of the chain and not from old.
func (c *copier) carryInto(header, old *ir.Block) {
	n := 0
	for phi := range header.Phis() {
		phi.SetValueFor(old, c.carried[n])
		n++
	}
	header.ReplacePhiBlock(old, c.last.latch)
}

// addIteration appends copy i to the chain. If the chain is to be a loop, the first keeps its phis.
func (c *copier) addIteration(p *plan, i int) {
	b := &p.body
	c.cloner.Reset()
	blocks := c.cloner.Blocks(b.header.Function(), b.header, b.blocks)
	c.made = append(c.made, blocks...)
	c.renameScopes(b, blocks)
	it := iteration{blocks[0], c.cloner.Block(b.latch)}
	it.latch.Terminator().SetMetadata(ir.MDLoop, nil)

	if i > 0 || !p.method.makesLoop() {
		n := 0
		for phi := range b.header.Phis() {
			c.cloner.Value(phi.Value).ReplaceAndErase(c.carried[n])
			c.cloner.Map(phi.Value, c.carried[n])
			n++
		}
	}
	c.carried = c.carried[:0]
	for phi := range b.header.Phis() {
		c.carried = append(c.carried, c.cloner.Value(phi.ValueFor(b.latch)))
	}
	for _, r := range b.results {
		r.phi.AddIncoming(c.cloner.Value(r.value), c.cloner.Block(r.from))
	}
	for _, t := range p.tests {
		t.apply(c.cloner.Block(t.block).Terminator(), p, i)
	}

	if i == 0 {
		c.first = it
	} else {
		c.last.latch.Terminator().ReplaceSucc(c.last.header, it.header)
	}
	c.last = it
}

// apply decides the branch of copy i, if its outcome is known.
func (t test) apply(branch *ir.Value, p *plan, i int) {
	if i != t.copy || p.method == completely {
		branch.SetOperand(0, branch.Module().Bool(t.stays == (i != t.copy)))
	} else if w, ok := branch.BranchWeights(); ok {
		stay := 1
		if t.stays {
			stay = 0
		}
		w.Weights[stay] = max(w.Weights[stay]/uint64(p.copies), 1)
		branch.SetBranchWeights(w)
	}
}

func (c *copier) renameScopes(b *body, copies []*ir.Block) {
	if len(b.scopes) == 0 {
		return
	}
	c.renamer.Reset()
	c.renamer.Only = func(scope *ir.Metadata) bool { return slices.Contains(b.scopes, scope) }
	for _, block := range copies {
		for v := range block.Instrs() {
			c.renamer.Apply(v)
		}
	}
}

// closeChain makes a loop of the copies.
func (c *copier) closeChain(p *plan) {
	back := c.last.latch.Terminator()
	back.ReplaceSucc(c.last.header, c.first.header)
	back.SetMetadata(ir.MDLoop, p.unrolledID)
	c.carryInto(c.first.header, c.first.latch)
}

// leadToRemainder runs the closed chain once for each full set of back edges, and then the original loop.
// That has at least its last iteration left, so it alone gives the results, and no count can wrap.
func (c *copier) leadToRemainder(p *plan) {
	b, f, t := &p.body, p.body.header.Function(), p.count.Type()
	latch, rest := f.NewUnplacedBlock("unrolled.latch"), f.NewUnplacedBlock("remainder")
	latch.MoveBefore(b.header)
	rest.MoveBefore(b.header)
	c.made = append(c.made, latch)

	entry := b.preheader.Terminator()
	build := ir.Before(entry)
	// The count may be poison if a call keeps the loop from reaching its test.
	rounds := build.UDiv(build.Freeze(p.count), ir.ConstInt(t, int64(p.copies))).SetName("rounds")
	build.CondBr(build.Cmp(ir.EQ, rounds, ir.Zero(t)), rest, c.first.header).TakeRecords(entry)
	entry.Erase()

	back := c.last.latch.Terminator()
	back.ReplaceSucc(c.first.header, latch)
	back.SetMetadata(ir.MDLoop, nil)
	c.first.header.ReplacePhiBlock(c.last.latch, latch)
	left := c.first.header.NewPhi(t, 2)
	left.SetName("rounds.left")
	build = ir.AtEnd(latch)
	build.Loc = back.Loc()
	next := build.Add(left.Value, ir.ConstInt(t, -1))
	build.CondBr(build.Cmp(ir.EQ, next, ir.Zero(t)), rest, c.first.header).SetMetadata(ir.MDLoop, p.unrolledID)
	left.AddIncoming(rounds, b.preheader)
	left.AddIncoming(next, latch)

	build.MoveToEnd(rest)
	build.Br(b.header)
	n := 0
	for phi := range b.header.Phis() {
		resumed := rest.NewPhi(phi.Type(), 2)
		resumed.AddIncoming(phi.ValueFor(b.preheader), b.preheader)
		resumed.AddIncoming(c.carried[n], latch)
		phi.SetValueFor(b.preheader, resumed.Value)
		n++
	}
	b.header.ReplacePhiBlock(b.preheader, rest)
	b.latch.Terminator().SetMetadata(ir.MDLoop, p.remainderID)
	p.tests[0].block.Terminator().SetMetadata(ir.MDProf, nil)
}

// simplifyCopies folds what the known counters and tests have made constant.
func (c *copier) simplifyCopies() {
	for _, b := range c.made {
		if !b.HasPreds() {
			local.EraseBlocks(b)
			continue
		}
		for v := range b.Instrs() {
			if simpler := simplify.Instruction(nil, v); simpler != nil && simpler != v {
				v.ReplaceAllUsesWith(simpler)
			}
		}
		local.FoldTerminator(b)
	}
}

// mergeCopies erases the unused instructions of the copies, joins their blocks, and ends the round.
func (c *copier) mergeCopies() {
	c.made = slices.DeleteFunc(c.made, func(b *ir.Block) bool { return !b.IsPlaced() })
	for _, b := range slices.Backward(c.made) {
		for v := range b.Backward() {
			if local.IsTriviallyDead(v, nil) {
				local.Erase(v)
			}
		}
	}
	for _, b := range c.made {
		local.MergeIntoPredecessor(b, nil)
	}
	c.made = c.made[:0]
}
