// Package values answers questions about single values: their bits, ranges and floating-point classes,
// whether they can be poison, and whether they can be loaded from.
//
//	if values.At(c.Cache, inst).IsNonZero(inst.Operand(1)) { … }
//
// Without a [Memo] nothing is cached, so the IR may be edited between questions. Each looks a few
// instructions deep and at a few uses of each. An answer about a vector holds for every lane, and an
// answer about what a value is holds unless the value is poison.
package values

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
)

const (
	maxDepth    = 6  // instructions followed from the value in question
	maxUses     = 24 // uses of one value searched for conditions
	maxIncoming = 32 // entries of a phi
	maxScan     = 32 // instructions scanned in a row
	maxChain    = 8  // blocks walked in place of a dominator tree
)

// A Query is the place at which questions are asked. The zero Query gives answers that hold everywhere.
type Query struct {
	cache *analysis.Cache
	memo  *Memo
	at    *ir.Value
	search
}

// A search is the state of one question. It is apart so that a Query has few enough fields to live in registers.
type search struct {
	depth      int8
	picksUndef bool
	isShallow  bool
}

// At returns the query for the place just before an instruction, where the branches and assumptions
// that lead to it count. Either argument may be nil. The dominator tree is fetched from the cache when
// it is needed, so a pass whose edits have outdated it passes no cache, and gets weaker answers.
func At(cache *analysis.Cache, inst *ir.Value) Query { return Query{cache: cache}.At(inst) }

// At returns q moved to another instruction of the function, or for nil to no place in particular.
func (q Query) At(inst *ir.Value) Query {
	if q.at = inst; inst != nil && inst.Block() == nil {
		q.at = nil
	}
	return q
}

// PickingUndef returns a query whose answers may hold only for a suitable pick of each undef. That is
// enough to replace a comparison by its outcome, but not to add a flag.
func (q Query) PickingUndef() Query {
	q.picksUndef = true
	return q
}

// Shallow returns a query that looks at no more than the instruction in question, and at no branch or
// assumption. It answers far sooner and knows less.
func (q Query) Shallow() Query {
	q.depth, q.isShallow, q.memo = maxDepth-1, true, nil
	return q
}

// isSteady reports whether two uses of v can be taken to see the same value.
func (q Query) isSteady(v *ir.Value) bool {
	q.noteParticular()
	return q.picksUndef || q.NeverUndef(v)
}

// Place returns the instruction that q is at, or nil.
func (q Query) Place() *ir.Value { return q.at }

// deeper returns the query for the operands of v, if v is an instruction and the budget allows.
func (q Query) deeper(v *ir.Value) (Query, bool) {
	q.depth++
	q.picksUndef = q.picksUndef && v.Op() != ir.OpFreeze // which has made its pick for all uses
	return q, q.depth <= maxDepth && v.IsInstruction()
}

// incoming returns the query for entry i of a phi. It looks one instruction further at most, which
// keeps webs of phis cheap.
func (q Query) incoming(phi *ir.Value, i int) Query {
	q.depth = max(q.depth, maxDepth-1)
	return q.At(ir.Phi{Value: phi}.IncomingBlock(i).Terminator())
}

// everyIncoming reports whether the test holds for each value that can enter a phi.
func (q Query) everyIncoming(phi *ir.Value, test func(q Query, v *ir.Value, i int) bool) bool {
	if phi.NumOperands() > maxIncoming {
		return false
	}
	for i, v := range phi.Operands() {
		if v != phi && !test(q.incoming(phi, i), v, i) {
			return false
		}
	}
	return true
}

// function returns the function that v or the query is in, or nil.
func (q Query) function(v *ir.Value) *ir.Function {
	if f := v.Function(); f != nil || q.at == nil {
		return f
	}
	return q.at.Function()
}

// Dominates reports whether every path to the block b is known to pass through a.
func (q Query) Dominates(a, b *ir.Block) bool {
	if a == b || a.IsEntry() {
		return true
	}
	if q.cache != nil {
		return analysis.Dominators.Of(q.cache).Dominates(a, b)
	}
	for range maxChain {
		if b = b.SinglePred(); b == nil || b == a {
			break
		}
	}
	return b == a
}

// IsAvailableIn reports whether v is known to be defined before control enters a block.
func (q Query) IsAvailableIn(v *ir.Value, b *ir.Block) bool {
	if !v.IsInstruction() {
		return true
	}
	home := v.Block()
	if home == nil || b == nil || home == b {
		return false
	}
	if v.IsTerminator() {
		return v.NumSuccs() > 0 && v.Succ(0).SinglePred() == home && q.Dominates(v.Succ(0), b)
	}
	return q.Dominates(home, b)
}

// follows reports whether inst has run whenever control is at q's place.
func (q Query) follows(inst *ir.Value) bool {
	if inst.Block() == q.at.Block() {
		q.noteParticular()
		return inst.ComesBefore(q.at)
	}
	return inst.Block() != nil && q.Dominates(inst.Block(), q.at.Block())
}

// followsEdge reports whether every path to q's place takes edge i of a terminator.
func (q Query) followsEdge(terminator *ir.Value, i int) bool {
	from, to := terminator.Block(), terminator.Succ(i)
	switch {
	case from == nil || from == q.at.Block() || !q.Dominates(to, q.at.Block()):
		return false
	case q.cache == nil:
		return to.SinglePred() == from
	}
	return analysis.Dominators.Of(q.cache).EdgeDominates(from, to, q.at.Block())
}
