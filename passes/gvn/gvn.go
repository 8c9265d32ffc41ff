// Package gvn removes computations and loads whose values are known on all paths to them, or on all
// but one, where it then computes them.
//
// Blocks are visited in reverse postorder and a redundant instruction is replaced at once, so equal
// values are the same operand by the time that their users are looked up.
package gvn

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/expr"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/membytes"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/ssa"
)

var (
	scalarPRE = &pipeline.Option[bool]{Param: "pre", Flag: "enable-pre", Default: true, Doc: "remove partly redundant computations"}
	loadPRE   = &pipeline.Option[bool]{Param: "load-pre", Flag: "enable-load-pre", Default: true, Doc: "remove partly redundant loads"}
	splitBack = &pipeline.Option[bool]{Param: "split-backedge-load-pre", Flag: "enable-split-backedge-in-load-pre", Doc: "split a back edge to put a load on it"}
	shallow   = &pipeline.Option[bool]{Param: "shallow", Doc: "leave to instcombine the simplifications that take a search"}
	memdep    = &pipeline.Option[bool]{Param: "memdep", Doc: "Accepted and ignored: loads are always found by memory SSA."}
	memorySSA = &pipeline.Option[bool]{Param: "memoryssa", Default: true, Doc: "Accepted and ignored, likewise."}
)

// Pass is gvn.
var Pass = pipeline.FunctionPass{
	Name: "gvn",
	Doc: "Removes computations and loads that are fully or partly redundant. Forwards stores, memsets and " +
		"constant copies to loads across blocks and types, and propagates what branches and assumptions prove equal.",
	Run:     run,
	Options: []pipeline.Setting{scalarPRE, loadPRE, splitBack, shallow, memdep, memorySSA},
}

// maxRounds bounds the walks over the function. Another is needed when a value changes that an
// earlier instruction uses. It searches anew only for what is not settled.
const maxRounds = 4

// A leader says that in the blocks that scope dominates, what inst computes is value.
type leader struct {
	inst, value *ir.Value
	scope       *ir.Block
}

type numbering struct {
	c        *pipeline.Context
	aa       alias.Oracle
	dom      *cfg.DomTree
	change   pipeline.Change
	simplify simplify.Query

	isRepeat, again bool // this round is not the first; another is needed

	blocks      []*ir.Block
	dead        ir.BlockMap[bool] // has an entry for each block that has been visited
	leaders     expr.Table[leader]
	loads       expr.Table[*ir.Value] // by their pointers
	accessed    membytes.Footprint
	settled     ir.ValueMap[bool]  // visited, and its operands are as they were then
	storesMoved bool               // this round has passed a store that was not settled
	constants   expr.Table[leader] // the integers that values equal in a scope, by those values
	mayStop     bool               // control may not get from the top of the block to the instruction
	operands    []*ir.Value

	search  search
	updater ssa.Updater
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	n := pipeline.Scratch[numbering](c)
	n.c, n.change = c, pipeline.Unchanged
	for b := f.Entry().Next(); b != nil; {
		next := b.Next()
		n.change |= pipeline.ChangedCFG.If(local.MergeIntoPredecessor(b, nil))
		b = next
	}
	c.Invalidate(n.change)
	analysis.Dominators.Keep(c.Cache)
	n.settled.Reset()
	if n.simplify = simplify.At(c.Cache, nil); shallow.Get(c) {
		n.simplify = n.simplify.Shallow()
	}
	for i := range maxRounds {
		n.isRepeat = i > 0
		if n.round(f); !n.again {
			break
		}
	}
	return n.change
}

func (n *numbering) round(f *ir.Function) {
	n.aa, n.dom, n.again = alias.Of(n.c.Cache), analysis.Dominators.Of(n.c.Cache), false
	n.blocks = append(n.blocks[:0], analysis.Order.Of(n.c.Cache).ReversePostorder()...)
	n.dead.Reset()
	n.accessed.Reset()
	n.constants.Reset(f.NumBlocks())
	n.storesMoved = false
	n.leaders.Reset(f.NumInstrs())
	n.loads.Reset(f.NumInstrs())
	for _, b := range n.blocks {
		entered := n.isEntered(b)
		if entered {
			n.visitBlock(b)
		}
		n.dead.Set(b, !entered)
	}
}

// isEntered reports whether a block can run, and gives poison to its phis for the edges that cannot.
func (n *numbering) isEntered(b *ir.Block) bool {
	entered, someDead := b.IsEntry(), false
	for pred := range b.Preds() {
		dead := n.isDeadEdge(pred, b)
		entered, someDead = entered || !dead && !n.dom.Dominates(b, pred), someDead || dead
	}
	if !entered || !someDead {
		return entered
	}
	for phi := range b.Phis() {
		for i, pred := range phi.IncomingBlocks() {
			if n.isDeadEdge(pred, b) && !phi.Operand(i).IsPoison() {
				phi.SetOperand(i, ir.Poison(phi.Type()))
				n.settled.Delete(phi.Value)
				n.count("dead phi entries")
			}
		}
	}
	return true
}

func (n *numbering) isDeadEdge(from, to *ir.Block) bool {
	branch := from.Terminator()
	return n.dead.Get(from) || branch.Op() == ir.OpCondBr && branch.Operand(0).Op() == ir.OpConstInt && local.KnownSuccessor(branch) != to
}

func (n *numbering) count(statistic string) {
	n.c.Count(statistic, 1)
	n.change |= pipeline.ChangedInstructions
}

func (n *numbering) graph() *memssa.Graph { return memssa.Of(n.c.Cache) }

func (n *numbering) visitBlock(b *ir.Block) {
	if b.HasPhis() && local.MergeDuplicatePhis(b) > 0 {
		n.count("phis merged")
	}
	n.mayStop = false
	for v := b.First(); v != nil; {
		next := v.Next()
		n.visit(v)
		n.mayStop = n.mayStop || v.Block() != nil && !v.AlwaysContinues()
		v = next
	}
}

func (n *numbering) visit(v *ir.Value) {
	wasSettled := n.settle(v)
	if !wasSettled && v.HasResult() && !v.IsMustTail() && !private.IR.IsSettled(v) {
		if simpler := n.simplify.At(v).Instruction(v); simpler != nil && simpler != v {
			if local.IsDeadIfUnused(v, n.c.Target().Library) || v.Op() == ir.OpCall && fold.Instruction(v) != nil {
				n.replace(v, simpler, "instructions simplified")
				return
			}
			if v.HasUses() {
				n.unsettleUsers(v)
				v.ReplaceAllUsesWith(simpler)
				n.count("instructions simplified")
			}
		}
	}
	switch class := expr.ClassOf(v); {
	case class != expr.Opaque:
		n.number(v, class, wasSettled)
	case v.Op() == ir.OpLoad:
		n.load(ir.Access{Value: v}, wasSettled && !n.storesMoved)
	case v.Op() == ir.OpStore:
		n.accessed.Add(v.Operand(1), alias.SizeOf(v.Operand(0).Type()))
	case v.IsTerminator():
		n.learnFromEdges(v)
	case v.Intrinsic() == intrinsic.Assume:
		n.assume(v)
	default:
		if mem, ok := v.AsMemIntrinsic(); ok {
			n.accessed.Add(mem.Dest(), alias.DestOf(mem).Size)
		}
	}
}

// settle notes that v is being visited, and reports whether it was settled already.
func (n *numbering) settle(v *ir.Value) bool {
	settled := n.settled.At(v)
	if *settled {
		return true
	}
	if *settled = true; n.isRepeat && v.Op().IsPure() {
		for user := range v.Users() {
			n.settled.Delete(user) // more may be known of its operand
		}
	}
	n.storesMoved = n.storesMoved || v.Op() == ir.OpStore
	return false
}

// unsettle has an instruction looked at again, in another round if this one has passed it.
func (n *numbering) unsettle(v *ir.Value) {
	n.again = n.again || v.Op() == ir.OpPhi && n.settled.Get(v)
	n.settled.Delete(v)
}

func (n *numbering) unsettleUsers(v *ir.Value) {
	for user := range v.Users() {
		n.unsettle(user)
	}
}

func (n *numbering) replace(v, with *ir.Value, statistic string) {
	with = n.constantIn(v.Block(), with)
	n.unsettleUsers(v)
	n.operands = v.AppendOperands(n.operands[:0])
	isPhi := v.Op() == ir.OpPhi
	v.ReplaceAndErase(with)
	for _, operand := range n.operands {
		switch {
		case operand.Op() != ir.OpLoad || operand.Block() == nil || !local.IsTriviallyDead(operand, nil):
		case isPhi:
			n.again = true // it may be the next to be visited
		default:
			local.Erase(operand)
		}
	}
	n.count(statistic)
}

func (n *numbering) exprOf(v *ir.Value) expr.Expr {
	n.operands = v.AppendOperands(n.operands[:0])
	return expr.Expr{Inst: v, Operands: n.operands}
}

// find returns a value for e that is available in a block, as far as that has been visited, or nil.
func (n *numbering) find(e expr.Expr, hash uint64, b *ir.Block) *ir.Value {
	for l := range n.leaders.Matches(hash) {
		if !n.dom.Dominates(l.scope, b) {
			continue
		}
		switch relation := e.RelationTo(l.inst); {
		case relation == expr.Same:
			return l.value
		case relation == expr.Opposite && l.value.IsConstant():
			return expr.Negate(l.value)
		}
	}
	return nil
}

func (n *numbering) number(v *ir.Value, class expr.Class, wasSettled bool) {
	e := n.exprOf(v)
	hash := e.Hash()
	value := n.find(e, hash, v.Block())
	if value != nil && class == expr.ReadOnly && !n.graph().Dominates(n.graph().Clobber(v), value) {
		value = nil
	}
	switch {
	case value != nil && (value.IsConstant() || local.Merge(value, v, local.Stays)):
		n.replace(v, value, "instructions reused")
	case class == expr.Pure && !wasSettled && n.completeScalar(v):
	default:
		n.leaders.Add(hash, leader{v, v, v.Block()})
	}
}
