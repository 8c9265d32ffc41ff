package simplifycfg

// Conditionals whose arms are cheap and harmless become straight code and selects.

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

const (
	expensive         = 4  // the cost of a division, where an addition costs 1
	mispredictionCost = 14 // what more is spent to be rid of an !unpredictable branch
	maxSelects        = 3  // that one branch may become
	maxArmLength      = 16 // instructions of an arm, free ones included
	maxStoreDistance  = 10 // instructions searched for an access that makes a store harmless
)

// cost estimates what it costs to run an instruction in vain.
func (s *simplifier) cost(v *ir.Value) int {
	switch op := v.Op(); {
	case reroute.IsFree(v, s.c.Target().Machine):
		return 0
	case op.IsDivRem() || op == ir.OpFDiv || op == ir.OpFRem:
		return expensive
	case op == ir.OpCall && v.Intrinsic() == intrinsic.None:
		return 1 + ir.Call{Value: v}.NumArgs()
	}
	return 1
}

// isLikely reports whether the weights of a branch say that edge i is nearly always taken. A processor
// predicts such a branch, so it costs less than the code that would replace it.
func isLikely(br *ir.Value, i int) bool {
	if !br.HasAttachments() || br.Metadata(ir.MDUnpredictable) != nil {
		return false
	}
	w, ok := br.BranchWeights()
	return ok && len(w.Weights) == 2 && w.Total() > 0 && 100*w.Weights[i] >= 99*w.Total()
}

// canRunBefore reports whether v would be harmless before a branch that now guards it, once the
// instructions before it in its block are there too.
func canRunBefore(v, br *ir.Value) bool {
	if v.Op() == ir.OpPhi || v.Type().IsTokenLike() || !values.At(nil, br).IsSafeToSpeculate(v) {
		return false
	}
	if v.Op() != ir.OpLoad && !v.Op().IsDivRem() || !usesOwnBlock(v) {
		return true
	}
	// An operand that is computed here may be known not to be poison only because v would be undefined.
	if criticalOperand(v).Block() == v.Block() && !v.IsSafeToSpeculate() {
		return false
	}
	// The proof may rest on a promise, such as !dereferenceable, that is dropped on the way.
	for earlier := v.Prev(); earlier != nil; earlier = earlier.Prev() {
		if earlier.MayImplyUndefinedBehavior() {
			return false
		}
	}
	return true
}

// criticalOperand returns a divisor, or what a load's address is at a constant offset from.
func criticalOperand(v *ir.Value) *ir.Value {
	if v.Op().IsDivRem() {
		return v.Operand(1)
	}
	base, _ := v.Operand(0).StripOffsets(0)
	return base
}

// usesOwnBlock reports whether an instruction has an operand that is computed in its block.
func usesOwnBlock(v *ir.Value) bool {
	for _, operand := range v.Operands() {
		if operand.Block() == v.Block() {
			return true
		}
	}
	return false
}

// hoistArm moves the instructions of a block, but for its terminator, before the branch that guards them.
func hoistArm(arm *ir.Block, br *ir.Value) {
	for v := range arm.Instrs() {
		v.EraseRecords()
		if v.IsTerminator() {
			return
		}
		v.InsertBefore(br)
		v.DropUndefinedBehavior()
		debuginfo.DropLocation(v)
	}
}

// selectLike makes a select before a branch, on its condition and with its weights.
func selectLike(br, ifTrue, ifFalse *ir.Value) *ir.Value {
	if ifTrue == ifFalse {
		return ifTrue
	}
	choice := ir.Before(br).Select(br.Operand(0), ifTrue, ifFalse)
	choice.CopyMetadata(br, ir.MDProf, ir.MDUnpredictable)
	return choice
}

// A diamond is a branch whose two edges meet again at once. An arm is nil where the edge goes directly
// to the join.
type diamond struct {
	br   *ir.Value
	arms [2]*ir.Block
}

// source returns the block from which side i enters the join.
func (d diamond) source(i int) *ir.Block {
	if d.arms[i] != nil {
		return d.arms[i]
	}
	return d.br.Block()
}

// diamondAt returns the diamond that all paths to join come from.
func diamondAt(join *ir.Block) (d diamond, ok bool) {
	if label := join.Label(); !label.HasAtLeastUses(2) || label.HasAtLeastUses(3) {
		return d, false
	}
	for pred := range join.Preds() {
		if pred.Last().Op() == ir.OpBr {
			if pred = pred.SinglePred(); pred == nil {
				return d, false
			}
		}
		if pred == join || pred.Last().Op() != ir.OpCondBr || d.br != nil && d.br != pred.Last() {
			return d, false
		}
		d.br = pred.Last()
	}
	for i := range d.arms {
		if succ := d.br.Succ(i); succ != join {
			d.arms[i] = succ
		}
	}
	return d, d.arms[0] != d.arms[1]
}

// flattenDiamond replaces the diamond above a block by selects.
func (s *simplifier) flattenDiamond(join *ir.Block) bool {
	d, ok := diamondAt(join)
	if !ok || d.br.Operand(0).IsConstant() || d.br.Operand(0).Block() == join || !s.isCheapDiamond(d, join) {
		return false
	}
	for _, arm := range d.arms {
		if arm != nil {
			hoistArm(arm, d.br)
		}
	}
	for phi := range join.Phis() {
		ifTrue, ifFalse := phi.ValueFor(d.source(0)), phi.ValueFor(d.source(1))
		choice := selectLike(d.br, ifTrue, ifFalse)
		if ifTrue != ifFalse {
			choice.SetFlags(phi.Flags()).TakeName(phi.Value)
		}
		s.Replace(phi.Value, choice)
	}
	s.JumpTo(d.br, join)
	return s.did("diamonds flattened")
}

func (s *simplifier) isCheapDiamond(d diamond, join *ir.Block) bool {
	phis := 0
	for phi := range join.Phis() {
		if phis++; phis > maxSelects || !phi.CanBeVariable(0) || phi.Operand(0).Block() == join || phi.Operand(1).Block() == join {
			return false
		}
	}
	if first := join.First(); first.Type().IsBool() && !areBothInverted(first.Operand(0), first.Operand(1)) &&
		(isLogic(first.Operand(0)) || isLogic(first.Operand(1)) || isLogic(d.br.Operand(0))) {
		return false // such chains do better as branches, which can become a switch
	}
	budget, total, count := s.diamondCost, 0, 0
	if s.unpredictables && d.br.Metadata(ir.MDUnpredictable) != nil {
		budget += mispredictionCost
	}
	for i, arm := range d.arms {
		if arm == nil {
			continue
		}
		if arm.Len() > maxArmLength || arm.IsAddressTaken() || isLikely(d.br, 1-i) {
			return false
		}
		for v := arm.First(); !v.IsTerminator(); v = v.Next() {
			if !v.HasUses() || !canRunBefore(v, d.br) {
				return false
			}
			total, count = total+s.cost(v), count+1
		}
	}
	// One instruction is taken whatever it costs: the code generator can put its branch back.
	return total <= budget || count == 1
}

func isLogic(v *ir.Value) bool {
	return v.Op().IsBinary() || v.Op() == ir.OpSelect && (v.Operand(1).IsConstant() || v.Operand(2).IsConstant())
}

// areBothInverted reports whether one not after a select could stand for those of its arms.
func areBothInverted(x, y *ir.Value) bool {
	if match.Not(x) == nil {
		x, y = y, x
	}
	return match.Not(x) != nil && (match.Not(y) != nil || y.IsConstant())
}

// speculateArm runs the one instruction that a branch skips before the branch, although other paths
// lead to the join too.
func (s *simplifier) speculateArm(br *ir.Value) bool {
	b, side := br.Block(), 0
	if br.Succ(0).SinglePred() != b {
		side = 1
	}
	arm, join := br.Succ(side), br.Succ(1-side)
	if arm.Last().Op() != ir.OpBr || arm.Succ(0) != join || arm.SinglePred() != b || arm == b || arm.Len() > maxArmLength ||
		arm.IsAddressTaken() || br.Operand(0).Op() == ir.OpFCmp || isLikely(br, 1-side) {
		return false
	}
	store, old, ok := s.examineArm(arm, br)
	if !ok {
		return false
	}
	if selects, ok := s.countSelects(join, arm, b); !ok || selects > s.armCost || selects == 0 && store == nil {
		return false
	}
	pick := func(inArm, otherwise *ir.Value) *ir.Value {
		if side == 0 {
			return selectLike(br, inArm, otherwise)
		}
		return selectLike(br, otherwise, inArm)
	}
	for v := range arm.Backward() {
		if v.Intrinsic() == intrinsic.Assume {
			// What only it needs, for a bundle too, may not be safe to hoist.
			for _, operand := range v.Operands() {
				s.EraseIfDead(operand)
			}
			v.Erase()
			break
		}
	}
	hoistArm(arm, br)
	if store != nil {
		store.SetOperand(0, pick(store.Operand(0), old).SetName("spec.store.select"))
		store.InsertBefore(br)
		store.SetLoc(debuginfo.MergeLocations(s.f.Module(), br.Loc(), store.Loc()))
	}
	for phi := range join.Phis() {
		if inArm, otherwise := s.Incoming(phi, arm), s.Incoming(phi, b); inArm != otherwise {
			s.SetIncoming(phi, b, pick(inArm, otherwise).SetName("spec.select"))
		}
	}
	s.JumpTo(br, join)
	return s.did("arms speculated")
}

// examineArm reports whether an arm is one cheap instruction that can run before its branch, not
// counting an assumption. If that is a store, it is returned with the value that it overwrites.
func (s *simplifier) examineArm(arm *ir.Block, br *ir.Value) (store, old *ir.Value, ok bool) {
	var only, assumption *ir.Value
	s.marks.Reset()
	for v := arm.Last().Prev(); v != nil; v = v.Prev() {
		switch user := v.SoleUser(); {
		case v.Intrinsic() == intrinsic.Assume && assumption == nil:
			assumption = v
			s.marks.Set(v, 1)
		case user != nil && s.marks.Get(user) != 0 && v.Op().IsPure() && v.Op() != ir.OpPhi:
			s.marks.Set(v, 1)
		case only != nil:
			return nil, nil, false
		default:
			only = v
		}
	}
	if only == nil {
		return nil, nil, true
	}
	for _, operand := range only.Operands() {
		// Sinking this operand into the arm would serve better.
		if operand.Block() == br.Block() && operand.SoleUser() == only && !operand.HasSideEffects() {
			return nil, nil, false
		}
	}
	if access, isStore := only.AsStore(); isStore {
		old = overwrittenValue(access, br)
		return only, old, old != nil
	}
	return nil, nil, canRunBefore(only, br) && s.cost(only) <= s.armCost
}

// overwrittenValue returns what is at a store's address before a branch, if storing that again would
// be harmless: it has just been stored, or loaded from a slot that no other thread can see.
func overwrittenValue(store ir.Access, br *ir.Value) *ir.Value {
	if !store.IsSimple() || !store.CanBeVariable(0) {
		return nil
	}
	for v, budget := br.Prev(), maxStoreDistance; v != nil && budget > 0; v, budget = v.Prev(), budget-1 {
		access, ok := v.AsAccess()
		same := ok && access.Pointer() == store.Pointer() && access.AccessedType() == store.AccessedType() &&
			access.IsSimple() && v.Align() >= store.Align()
		switch {
		case same && v.Op() == ir.OpStore:
			return access.Stored()
		case same && v.Op() == ir.OpLoad && !v.HasPoisonAnnotations() && isPrivateSlot(store.Pointer()):
			return v
		case v.MayWrite():
			return nil
		}
	}
	return nil
}

// isPrivateSlot reports whether a pointer is into an alloca that is only loaded from and stored to.
func isPrivateSlot(pointer *ir.Value) bool {
	budget := maxSiblings
	for ; pointer.Op() == ir.OpGEP && budget > 0; budget-- {
		pointer = pointer.Operand(0)
	}
	if pointer.Op() != ir.OpAlloca {
		return false
	}
	for work := []*ir.Value{pointer}; len(work) > 0; work = work[1:] {
		for use := range work[0].Uses() {
			user := use.User()
			access, isAccess := user.AsAccess()
			switch budget--; {
			case budget < 0:
				return false
			case user.Op() == ir.OpGEP:
				work = append(work, user)
			case !user.IsLifetimeMarker() && (!isAccess || access.PointerUse() != use):
				return false
			}
		}
	}
	return true
}

// countSelects returns how many phis of join tell two predecessors apart, and whether selects should
// do that. A value that shows its edge to be dead is worth more in the phi.
func (s *simplifier) countSelects(join, first, second *ir.Block) (n int, ok bool) {
	for phi := range join.Phis() {
		x, y := s.Incoming(phi, first), s.Incoming(phi, second)
		if x == y {
			continue
		}
		if n++; n > maxArmLength || leadsToUndefined(phi.Value, x) || leadsToUndefined(phi.Value, y) {
			return n, false
		}
	}
	return n, true
}
