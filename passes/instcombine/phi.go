package instcombine

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rules"
	"github.com/ir-opt/iropt/passes/internal/local"
)

const (
	maxEntries = 128 // of a phi that is taken apart
	maxWeb     = 16  // phis that are looked at as one
)

// newPhi makes a phi beside like, with the value that entry gives for each of like's entries.
func (c *combiner) newPhi(like *ir.Value, t *ir.Type, entry func(i int) *ir.Value) *ir.Value {
	phi := like.Block().NewPhi(t, like.NumOperands())
	for i, pred := range (ir.Phi{Value: like}).IncomingBlocks() {
		phi.AddIncoming(entry(i), pred)
	}
	phi.SetLoc(like.Loc())
	c.fresh = append(c.fresh, phi.Value)
	return phi.Value
}

// removeDeadWeb erases a phi whose value only goes round among instructions without effects.
func (c *combiner) removeDeadWeb(v *ir.Value) *ir.Value {
	c.users = append(c.users[:0], v)
	for next := 0; next < len(c.users); next++ {
		for user := range c.users[next].Users() {
			switch {
			case user.Op() != ir.OpPhi && !user.Op().IsPure() || len(c.users) == maxWeb/2:
				return nil
			case !slices.Contains(c.users, user):
				c.users = append(c.users, user)
			}
		}
	}
	return ir.Poison(v.Type())
}

// collapseWeb finds phis that pass only one value around.
func (c *combiner) collapseWeb(v *ir.Value) (common *ir.Value) {
	c.users = append(c.users[:0], v)
	for next := 0; next < len(c.users); next++ {
		for _, entry := range c.users[next].Operands() {
			switch {
			case entry == common || slices.Contains(c.users, entry):
			case entry.Op() == ir.OpPhi && len(c.users) < maxWeb && entry.NumOperands() <= maxEntries:
				c.users = append(c.users, entry)
			case common != nil:
				return nil
			default:
				common = entry
			}
		}
	}
	if common == nil || !c.facts.IsAvailableIn(common, v.Block()) {
		return nil
	}
	return common
}

// mergeEqualPhis replaces a phi by a neighbour that has the same value on each edge.
func (c *combiner) mergeEqualPhis(v *ir.Value) *ir.Value {
	if v.NumOperands() > maxWeb {
		return nil
	}
	for other, n := v.Block().First(), 0; other.Op() == ir.OpPhi && n < maxScan; other, n = other.Next(), n+1 {
		if other != v && other.Type() == v.Type() && sameEntries(ir.Phi{Value: v}, ir.Phi{Value: other}) {
			return other.SetFlags(other.Flags() & v.Flags())
		}
	}
	return nil
}

func sameEntries(a, b ir.Phi) bool {
	for value, pred := range a.Incoming() {
		if b.ValueFor(pred) != value {
			return false
		}
	}
	return true
}

// sinkCommonOperation does once, after a phi, what each of its entries does.
func (c *combiner) sinkCommonOperation(v *ir.Value) *ir.Value {
	first := v.Operand(0)
	if !first.Op().IsPure() && first.Op() != ir.OpLoad || v.NumOperands() > maxEntries || !c.paysToSink(first) {
		return nil
	}
	differing, ok := differingOperand(v)
	at := v.Block().FirstInsertionPoint()
	if !ok || at == nil || !c.canMergeOperands(v, differing) {
		return nil
	}
	merged := first.Clone().SetName("")
	if differing >= 0 {
		merged.SetOperand(differing, c.newPhi(v, first.Operand(differing).Type(), func(i int) *ir.Value { return v.Operand(i).Operand(differing) }))
	}
	c.moveTo(at)
	c.b.Insert(merged).SetLoc(first.Loc())
	for _, entry := range v.Operands() {
		local.Merge(merged, entry, local.Moves)
		if entry.Op() == ir.OpLoad {
			merged.SetAlign(min(merged.Align(), entry.Align()))
		}
	}
	return merged
}

func (c *combiner) paysToSink(op *ir.Value) bool {
	switch {
	case op.Op() == ir.OpFreeze || op.Op() == ir.OpShuffleVector || op.Op() == ir.OpExtractElement || op.Op() == ir.OpInsertElement || op.Op() == ir.OpSelect:
		return false
	case op.Op().IsCast() && op.Type().IsInt() && op.Operand(0).Type().IsInt():
		return rules.MayRetype(op.Type(), op.Operand(0).Type())
	}
	return true
}

// differingOperand reports whether the entries of a phi are one operation, used only there, on operands
// that differ in at most one place. It returns that place, or -1.
func differingOperand(phi *ir.Value) (place int, ok bool) {
	first, place := phi.Operand(0), -1
	for _, entry := range phi.Operands() {
		if entry.Op() != first.Op() || entry.HasAtLeastUses(maxEntries) || entry.SoleUser() != phi || !entry.SameOperation(first, ir.AnyAlign) {
			return 0, false
		}
		for i, operand := range entry.Operands() {
			if operand != first.Operand(i) {
				if place >= 0 && place != i {
					return 0, false
				}
				place = i
			}
		}
	}
	return place, true
}

func (c *combiner) canMergeOperands(phi *ir.Value, differing int) bool {
	first := phi.Operand(0)
	for i, operand := range first.Operands() {
		if i != differing && !c.facts.IsAvailableIn(operand, phi.Block()) {
			return false
		}
	}
	for entry, pred := range (ir.Phi{Value: phi}).Incoming() {
		if entry.Op() == ir.OpLoad && (entry.Block() != pred || !ir.Access{Value: entry}.IsSimple() || !keepsMemoryAfter(entry)) {
			return false
		}
		if differing < 0 {
			continue
		}
		// Addresses in the frame, constant offsets and constant divisors are cheaper than a phi of them.
		operand := entry.Operand(differing)
		if isInFrame(operand) || !entry.CanBeVariable(differing) ||
			differing > 0 && operand.IsConstant() && (entry.Op() == ir.OpGEP || entry.Op().IsDivRem()) {
			return false
		}
	}
	return true
}

func isInFrame(v *ir.Value) bool {
	if v.Type().IsPointer() {
		v, _ = v.StripOffsets(0)
	}
	return v.Op() == ir.OpAlloca
}

// narrowPhi takes the extension out of a phi of constants and of several zero extensions.
func (c *combiner) narrowPhi(v *ir.Value) *ir.Value {
	var narrow *ir.Type
	extensions := 0
	for _, entry := range v.Operands() {
		if soleUse(entry, ir.OpZExt) && (narrow == nil || narrow == entry.Operand(0).Type()) {
			narrow, extensions = entry.Operand(0).Type(), extensions+1
		} else if !entry.IsPlainConstant() {
			return nil
		}
	}
	at := v.Block().FirstInsertionPoint()
	if extensions < 2 || extensions == v.NumOperands() || at == nil {
		return nil
	}
	for _, entry := range v.Operands() {
		if entry.IsConstant() && losslessTrunc(ir.OpZExt, entry, narrow) == nil {
			return nil
		}
	}
	c.moveTo(at)
	return c.b.ZExt(c.newPhi(v, narrow, func(i int) *ir.Value { return c.cast(ir.OpTrunc, v.Operand(i), narrow) }), v.Type())
}

// phiOfCondition finds a phi of constants that repeats what its dominator branched on.
func (c *combiner) phiOfCondition(v *ir.Value) *ir.Value {
	for _, entry := range v.Operands() {
		if entry.Op() != ir.OpConstInt {
			return nil
		}
	}
	head, at := analysis.Dominators.Of(c.ctx.Cache).IDom(v.Block()), v.Block().FirstInsertionPoint()
	if head == nil || at == nil || head.NumSuccs() > maxEntries || v.NumOperands() > maxEntries {
		return nil
	}
	branch := head.Terminator()
	if branch.Op() != ir.OpCondBr && branch.Op() != ir.OpSwitch || branch.Operand(0).Type() != v.Type() {
		return nil
	}
	same, inverse := true, true
	for entry, pred := range (ir.Phi{Value: v}).Incoming() {
		same = same && c.isReachedOnlyFor(branch, entry, pred, v.Block())
		inverse = inverse && c.isReachedOnlyFor(branch, c.not(entry), pred, v.Block())
	}
	if !same && !inverse {
		return nil
	}
	c.moveTo(at)
	return c.negatedIf(inverse, branch.Operand(0))
}

// isReachedOnlyFor reports whether an edge is taken only after the condition of a branch was value.
func (c *combiner) isReachedOnlyFor(branch, value *ir.Value, from, to *ir.Block) bool {
	var target *ir.Block
	if sw, ok := branch.AsSwitch(); !ok {
		target = branch.Succ(pick(value.IsOne(), 0, 1))
	} else if target = sw.Target(value); target == sw.Default() {
		return false
	}
	if from != branch.Block() {
		return target.SinglePred() != nil && c.facts.Dominates(target, from)
	}
	edges := 0
	for succ := range from.Succs() {
		edges += pick(succ == to, 1, 0)
	}
	return target == to && edges == 1
}

// foldIntoPhi applies v to each entry of the phi that it uses, if all results but one are at hand.
func (c *combiner) foldIntoPhi(v *ir.Value) *ir.Value {
	phi := c.phiOperand(v)
	if phi == nil {
		return nil
	}
	var buffer [8]*ir.Value
	results, left := buffer[:0], -1
	for i, pred := range (ir.Phi{Value: phi}).IncomingBlocks() {
		result := c.simplifyOnEdge(v, phi.Block(), pred)
		switch {
		case result != nil || absorbsEntry(v, phi.Operand(i)):
		case left >= 0 || !c.canComputeOnEdge(v, phi, pred):
			return nil
		default:
			left = i
		}
		results = append(results, result)
	}
	for i, entry := range phi.Operands() {
		if results[i] == nil && i != left {
			c.moveTo(entry.Next())
			results[i] = c.remake(v, v.Type(), entry)
		}
	}
	if left >= 0 {
		pred := ir.Phi{Value: phi}.IncomingBlock(left)
		c.moveTo(pred.Terminator())
		results[left] = c.remake(v, v.Type(), operandsOnEdge(nil, v, phi.Block(), pred)...)
		results[left].DropUndefinedBehavior()
		debuginfo.DropLocation(results[left])
	}
	return c.newPhi(phi, v.Type(), func(i int) *ir.Value { return results[i] })
}

// absorbsEntry reports whether v, applied to an entry of its phi, takes the place of that entry.
func absorbsEntry(v, entry *ir.Value) bool {
	isThreeWay := soleCall(entry, intrinsic.SCmp) || soleCall(entry, intrinsic.UCmp)
	return v.Op() == ir.OpICmp && v.Operand(1).IsConstant() && isThreeWay && entry.Op() == ir.OpCall
}

// phiOperand returns a phi that only v uses, if v's other operands are known where that begins.
func (c *combiner) phiOperand(v *ir.Value) (phi *ir.Value) {
	for _, operand := range v.Operands() {
		if soleUse(operand, ir.OpPhi) && operand.NumOperands() <= maxEntries && phi == nil {
			phi = operand
		} else if !operand.IsConstant() && operand.Op() != ir.OpPhi && v.Op() != ir.OpSelect {
			return nil
		}
	}
	if phi == nil || v.Op() == ir.OpSelect && phi != v.Operand(0) || v.Op() == ir.OpCall && !isLanewise(v.Intrinsic()) {
		return nil
	}
	for _, operand := range v.Operands() {
		if (operand.Op() != ir.OpPhi || operand.Block() != phi.Block()) && !c.facts.IsAvailableIn(operand, phi.Block()) {
			return nil
		}
	}
	if v.Op().IsCast() && v.Type().IsInt() && phi.Type().IsInt() && !rules.MayRetype(phi.Type(), v.Type()) {
		return nil
	}
	return phi
}

func operandsOnEdge(dst []*ir.Value, v *ir.Value, b, pred *ir.Block) []*ir.Value {
	for _, operand := range v.Operands() {
		if phi, ok := operand.AsPhi(); ok && operand.Block() == b {
			operand = phi.ValueFor(pred)
		}
		dst = append(dst, operand)
	}
	return dst
}

// simplifyOnEdge returns a value at hand in pred that v has when control enters b from there, or nil.
func (c *combiner) simplifyOnEdge(v *ir.Value, b, pred *ir.Block) *ir.Value {
	var buffer [4]*ir.Value
	operands, branch := operandsOnEdge(buffer[:0], v, b, pred), pred.Terminator()
	result := simplify.From(c.facts.At(branch)).WithOperands(v, operands)
	if result == nil && v.Op() == ir.OpICmp && branch.Op() == ir.OpCondBr && branch.Succ(0) != branch.Succ(1) {
		return impliedCompare(branch.Operand(0), branch.Succ(0) == b, v, operands[0], operands[1])
	}
	if result == nil || result == v || result.ContainsExpr() || result.Op() == ir.OpPhi && result.Block() == b {
		return nil
	}
	return result
}

// canComputeOnEdge reports whether v can move to the end of pred, and cannot go round a loop that way.
func (c *combiner) canComputeOnEdge(v, phi *ir.Value, pred *ir.Block) bool {
	order := analysis.Order.Of(c.ctx.Cache)
	if pred.Terminator().Op() != ir.OpBr || !order.Contains(pred) || order.IsRetreating(pred, phi.Block()) || c.isDead(pred) {
		return false
	}
	return phi.NumOperands() > 1 && v.IsSafeToSpeculate() && (v.Op() != ir.OpSDiv && v.Op() != ir.OpSRem || !v.Operand(1).IsAllOnes())
}

// isLanewise reports whether an intrinsic is arithmetic that is overloaded on its result's type alone.
func isLanewise(id intrinsic.ID) bool {
	switch id {
	case intrinsic.Abs, intrinsic.Ctlz, intrinsic.Cttz, intrinsic.Ctpop, intrinsic.BSwap, intrinsic.BitReverse, intrinsic.FShl, intrinsic.FShr,
		intrinsic.SAddSat, intrinsic.UAddSat, intrinsic.SSubSat, intrinsic.USubSat, intrinsic.FAbs, intrinsic.CopySign, intrinsic.Sqrt,
		intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc, intrinsic.Round, intrinsic.RoundEven, intrinsic.Rint, intrinsic.NearbyInt,
		intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum, intrinsic.FMA, intrinsic.FMulAdd:
		return true
	}
	_, isExtreme := match.MinMaxOrder(id)
	return isExtreme
}
