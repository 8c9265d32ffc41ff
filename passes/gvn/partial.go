package gvn

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/passes/internal/expr"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// maxPreds bounds the edges into a block for which partial redundancy is considered.
const maxPreds = 64

// exprFrom returns what v computes if its block is entered from pred. It fails if an operand is
// computed in that block.
func (n *numbering) exprFrom(v *ir.Value, pred *ir.Block) (e expr.Expr, ok bool) {
	e = n.exprOf(v)
	for i, operand := range e.Operands {
		if operand.Block() == v.Block() {
			phi, ok := operand.AsPhi()
			if !ok {
				return e, false
			}
			e.Operands[i] = phi.ValueFor(pred)
		}
		if e.Operands[i] == pred.Terminator() {
			return e, false
		}
	}
	return e, true
}

// completeScalar replaces v by a phi if at most one predecessor lacks its value, and computes it there.
func (n *numbering) completeScalar(v *ir.Value) bool {
	b := v.Block()
	// Comparisons and addresses fold into their users, which a phi would prevent.
	if op := v.Op(); op.IsCompare() || op == ir.OpGEP || op == ir.OpFreeze || op == ir.OpCall || b.IsEntry() ||
		b.SinglePred() != nil || b.Label().HasAtLeastUses(maxPreds) {
		return false
	}
	var missing *ir.Block
	found := make([]*ir.Value, 0, 8)
	for pred := range b.Preds() {
		e, ok := n.exprFrom(v, pred)
		if _, visited := n.dead.Lookup(pred); !ok || !visited {
			return false
		}
		value := n.find(e, e.Hash(), pred)
		if value == nil && missing != nil {
			return false
		}
		if found = append(found, value); value == nil {
			missing = pred
		}
	}
	if !scalarPRE.Get(n.c) || missing != nil && (n.mayStop && !v.IsSafeToSpeculate() || !canInsertOn(missing, b)) {
		return false
	}
	phi := b.NewPhi(v.Type(), len(found))
	for pred := range b.Preds() {
		value := found[phi.NumIncoming()]
		if value == nil {
			value = ir.Poison(v.Type())
		} else if value.IsInstruction() {
			local.Merge(value, v, local.Stays)
		}
		phi.AddIncoming(value, pred)
	}
	if missing != nil {
		n.computeOn(v, phi, n.blockOn(missing, b))
	}
	phi.TakeName(v)
	phi.SetLoc(v.Loc())
	n.replace(v, phi.Value, "partial redundancies removed")
	n.again = true // the phi may be like another
	return true
}

// computeOn gives phi a copy of v for the edge from pred.
func (n *numbering) computeOn(v *ir.Value, phi ir.Phi, pred *ir.Block) {
	e, _ := n.exprFrom(v, pred)
	made := copyTo(pred, v, e.Operands...)
	n.leaders.Add(e.Hash(), leader{made, made, pred})
	phi.SetValueFor(pred, made)
}

func canInsertOn(from, to *ir.Block) bool {
	op := from.Terminator().Op()
	return op == ir.OpBr || op != ir.OpCallBr && cfg.CanSplitEdge(from, to)
}

// blockOn returns a block that runs just when the only edge between two is taken.
func (n *numbering) blockOn(from, to *ir.Block) *ir.Block {
	if from.Terminator().Op() == ir.OpBr {
		return from
	}
	i := 0
	for from.Succ(i) != to {
		i++
	}
	n.change |= pipeline.ChangedCFG
	analysis.Order.Invalidate(n.c.Cache)
	made := (&cfg.Editor{Dom: n.dom}).SplitEdge(from, i)
	if dead, visited := n.dead.Lookup(from); visited {
		n.dead.Set(made, dead)
	}
	return made
}

const (
	maxAddressDepth = 4
	maxTwinUses     = 32
)

// isAddressStep reports whether v is an instruction that an address is followed through across edges.
func isAddressStep(v *ir.Value) bool {
	op := v.Op()
	return op == ir.OpGEP || op.IsCast() || (op == ir.OpAdd || op == ir.OpShl) && v.Operand(1).IsConstant()
}

// translate returns a value that at the end of pred means what v does once b is entered from there, or
// nil. The result need not dominate pred: it may only describe an address.
func (n *numbering) translate(v *ir.Value, b, pred *ir.Block, depth int) *ir.Value {
	if !v.IsInstruction() || n.dom.StrictlyDominates(v.Block(), b) {
		return v
	}
	if phi, ok := v.AsPhi(); ok && v.Block() == b {
		return phi.ValueFor(pred)
	}
	if depth == 0 || !isAddressStep(v) {
		return nil
	}
	operands, same := v.AppendOperands(make([]*ir.Value, 0, 4)), true
	for i, operand := range operands {
		if operands[i] = n.translate(operand, b, pred, depth-1); operands[i] == nil {
			return nil
		}
		same = same && operands[i] == operand
	}
	if same {
		return v
	}
	// (i + 1) + 1 is what the last iteration called i + 2.
	if inner := operands[0]; v.Op() == ir.OpAdd && inner.Op() == ir.OpAdd && inner.Operand(1).IsConstant() && inner.HasFlags(v.Flags()) {
		if sum := fold.Binary(ir.OpAdd, v.Flags(), inner.Operand(1), operands[1]); sum != nil && !sum.ContainsPoison() {
			if twin := n.twin(expr.Expr{Inst: v, Operands: []*ir.Value{inner.Operand(0), sum}}, pred); twin != nil {
				return twin
			}
		}
	}
	if simpler := (simplify.Query{}).WithoutUndef().WithOperands(v, operands); simpler != nil {
		return simpler
	}
	return n.twin(expr.Expr{Inst: v, Operands: operands}, pred)
}

// twin returns an existing instruction that computes e by the end of b, with no more flags.
func (n *numbering) twin(e expr.Expr, b *ir.Block) *ir.Value {
	for _, operand := range e.Operands {
		budget := maxTwinUses
		for u := operand.FirstUse(); u != nil && budget > 0; u, budget = u.Next(), budget-1 {
			if user := u.User(); e.RelationTo(user) == expr.Same && e.Inst.HasFlags(user.Flags()) && n.dom.Dominates(user.Block(), b) {
				return user
			}
		}
	}
	return nil
}

// canRebuild reports whether [numbering.rebuild] can compute an address on the edges into b.
func (n *numbering) canRebuild(v *ir.Value, b *ir.Block, depth int) bool {
	if !v.IsInstruction() || n.dom.StrictlyDominates(v.Block(), b) || v.Op() == ir.OpPhi && v.Block() == b {
		return true
	}
	for _, operand := range v.Operands() {
		if depth == 0 || !isAddressStep(v) || !n.canRebuild(operand, b, depth-1) {
			return false
		}
	}
	return isAddressStep(v)
}

// rebuild returns the value that v will have in b, computed at the end of pred if need be.
func (n *numbering) rebuild(v *ir.Value, b, pred *ir.Block) *ir.Value {
	if known := n.translate(v, b, pred, maxAddressDepth); known != nil && n.dom.InstrDominates(known, pred.Terminator()) {
		return known
	}
	operands := v.AppendOperands(nil)
	for i, operand := range operands {
		operands[i] = n.rebuild(operand, b, pred)
	}
	return copyTo(pred, v, operands...)
}

// copyTo puts a copy of v with other operands at the end of a block.
func copyTo(pred *ir.Block, v *ir.Value, operands ...*ir.Value) *ir.Value {
	made := v.Clone().SetName(v.Name())
	for i, operand := range operands {
		made.SetOperand(i, operand)
	}
	made.InsertBefore(pred.Terminator())
	debuginfo.DropLocation(made)
	return made
}
