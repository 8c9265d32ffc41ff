package simplifycfg

// A conditional branch and those before it.

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

const (
	maxThreadedLength = 10 // instructions that are copied to decide a branch
	maxLiveBlocks     = 24 // blocks searched for the uses of their results
)

// not returns the opposite of a condition.
func not(at *ir.Builder, cond *ir.Value) *ir.Value {
	if cond.IsConstant() {
		if folded := fold.Binary(ir.OpXor, 0, cond, ir.AllOnes(cond.Type())); folded != nil {
			return folded
		}
	}
	made := at.Not(cond)
	if cond.Name() != "" {
		made.SetName(cond.Name() + ".not")
	}
	return made
}

// invert swaps the edges of a branch and negates its condition.
func invert(br *ir.Value) {
	switch cond := br.Operand(0); {
	case cond.Op().IsCompare() && cond.HasOneUse() && !cond.HasDebugUsers():
		cond.SetPredicate(cond.Predicate().Inverse())
	case cond.Op().IsCompare() && cond.HasOneUse():
		opposite := cond.Clone()
		opposite.SetPredicate(cond.Predicate().Inverse())
		opposite.InsertAfter(cond)
		br.SetOperand(0, opposite)
		debuginfo.Salvage(cond)
		cond.Erase()
	default:
		br.SetOperand(0, not(ir.Before(br), cond))
	}
	br.SwapSuccs()
}

// shortCircuit makes "first || second" or "first && second", in which the second may be poison where
// the first decides.
func shortCircuit(at *ir.Builder, op ir.Opcode, first, second *ir.Value) *ir.Value {
	switch {
	case values.ImpliesPoison(second, first):
		return at.Binary(op, first, second)
	case op == ir.OpOr:
		return at.Select(first, at.Module().Bool(true), second)
	}
	return at.Select(first, second, at.Module().Bool(false))
}

// weightsOf returns the weights of a conditional branch, which are even if it has none.
func weightsOf(br *ir.Value) (w [2]uint64, given bool) {
	if weights, ok := br.BranchWeights(); ok && len(weights.Weights) == 2 {
		w = [2]uint64(weights.Weights)
		if w[0]+w[1] >= 1<<31 { // so that sums of products fit
			w[0], w[1] = w[0]>>2, w[1]>>2
		}
		return w, true
	}
	return [2]uint64{1, 1}, false
}

// weighMerged gives the branch above the weights of itself and the branch below as one. Edge i above and
// edge j below go to the block that they share, and edge i stands for both.
func weighMerged(above *ir.Value, i int, below *ir.Value, j int) {
	first, weighted := weightsOf(above)
	second, alsoWeighted := weightsOf(below)
	if weighted || alsoWeighted {
		merged := make([]uint64, 2)
		merged[i] = first[i]*(second[0]+second[1]) + first[1-i]*second[j]
		merged[1-i] = first[1-i] * second[1-j]
		above.SetBranchWeights(ir.BranchWeights{Weights: merged})
	}
}

// foldImplied decides a branch by the one that leads to it.
func (s *simplifier) foldImplied(br *ir.Value) bool {
	b := br.Block()
	pred := b.SinglePred()
	if pred == nil || pred.Last().Op() != ir.OpCondBr {
		return false
	}
	truth, known := values.Implied(pred.Last().Operand(0), pred.Succ(0) == b, br.Operand(0))
	if !known {
		return false
	}
	s.JumpTo(br, local.Taken(br, truth))
	return s.did("implied branches folded")
}

// sharedTarget returns the edges of two conditional branches that go to one block, where the other edge
// of the first leads to the second.
func sharedTarget(above, below *ir.Value) (i, j int, ok bool) {
	if above.Op() != ir.OpCondBr || above == below {
		return 0, 0, false
	}
	if above.Succ(0) == below.Block() {
		i = 1
	}
	if below.Succ(0) != above.Succ(i) {
		j = 1
	}
	return i, j, below.Succ(j) == above.Succ(i) && above.Succ(i) != below.Block()
}

// foldIntoPredecessor copies a block that computes little but its condition into a predecessor that
// shares one of its targets: "if a goto x; if b goto x" becomes "if a || b goto x".
func (s *simplifier) foldIntoPredecessor(br *ir.Value) bool {
	b, cond := br.Block(), br.Operand(0)
	if op := cond.Op(); cond.Block() != b || !cond.HasOneUse() || b.HasPhis() || b.Len() > maxArmLength+s.bonus ||
		!op.IsCompare() && !op.IsBinary() && op != ir.OpSelect && op != ir.OpTrunc || br.Succ(0) == b || br.Succ(1) == b {
		return false
	}
	var chosen *ir.Value
	copies := 0
	for pred := range b.Preds() {
		above := pred.Last()
		if i, _, ok := sharedTarget(above, br); ok && !isLikely(above, i) && s.phisAgree(above.Succ(i), above, br) {
			if copies++; chosen == nil {
				chosen = above
			}
		}
	}
	if chosen == nil || !s.isCheapToCopy(b, chosen, copies) {
		return false
	}
	i, j, _ := sharedTarget(chosen, br)
	if i != j {
		invert(chosen)
	}
	s.cloner.Reset()
	for v := b.First(); v != br; v = v.Next() {
		made := s.cloner.Instr(s.f, v)
		made.InsertBefore(chosen)
		made.DropUndefinedBehavior()
		if made.Loc() != chosen.Loc() {
			debuginfo.DropLocation(made)
		}
	}
	op := [2]ir.Opcode{ir.OpOr, ir.OpAnd}[j]
	merged := shortCircuit(ir.Before(chosen), op, chosen.Operand(0), s.cloner.Value(cond)).SetName("or.cond")
	if merged.Op() == ir.OpSelect {
		merged.CopyMetadata(chosen, ir.MDProf)
	}
	chosen.SetOperand(0, merged)
	weighMerged(chosen, j, br, j)
	reroute.InheritLoop(chosen, br)
	s.Redirect(chosen, 1-j, br.Succ(1-j), b)
	for phi := range br.Succ(1 - j).Phis() {
		last := phi.NumIncoming() - 1
		phi.SetOperand(last, s.cloner.Value(phi.Operand(last)))
	}
	return s.did("branches folded into predecessors")
}

// isCheapToCopy reports whether b's instructions can run before a branch, are few enough for that many
// copies, and are used only in b and on its edges.
func (s *simplifier) isCheapToCopy(b *ir.Block, before *ir.Value, copies int) bool {
	cond, bonus, allowed := b.Last().Operand(0), 0, s.bonus
	for v := b.First(); !v.IsTerminator(); v = v.Next() {
		if !canRunBefore(v, before) || v.IsUsedOutside(b) {
			return false
		}
		if v != cond && s.cost(v) > 0 {
			bonus += copies
		}
		if v.Type().IsVector() || v.NumOperands() > 0 && v.Operand(0).Type().IsVector() {
			allowed = 2 * s.bonus
		}
	}
	return bonus <= allowed
}

// mergeWithBranchAbove is foldIntoPredecessor for a block that is only a branch. Where the shared target's
// phis tell the two branches apart, selects do.
func (s *simplifier) mergeWithBranchAbove(br *ir.Value) bool {
	b := br.Block()
	if b.Len() > 1 {
		return false
	}
	for pred := range b.Preds() {
		above := pred.Last()
		i, j, ok := sharedTarget(above, br)
		if !ok || br.Succ(1-j) == b || isLikely(above, i) || br.Succ(1-j).Len() == 1 && br.Succ(1-j).SingleSucc() == b {
			continue
		}
		shared := above.Succ(i)
		if n, _ := s.countSelects(shared, pred, b); n > maxSelects {
			continue
		}
		if i == 1 {
			above.SetOperand(0, not(ir.Before(above), above.Operand(0)))
			above.SwapSuccs()
		}
		for phi := range shared.Phis() {
			if early, late := s.Incoming(phi, pred), s.Incoming(phi, b); early != late {
				s.SetIncoming(phi, pred, selectLike(above, early, late).SetName("mux"))
			}
		}
		at, second := ir.Before(above), br.Operand(0)
		if j == 1 {
			second = not(at, second)
		}
		above.SetOperand(0, shortCircuit(at, ir.OpOr, above.Operand(0), second).SetName("brmerge"))
		weighMerged(above, 0, br, j)
		reroute.InheritLoop(above, br)
		s.Redirect(above, 1, br.Succ(1-j), b)
		return s.did("branches folded into predecessors")
	}
	return false
}

// mergeNestedBranches turns "a ? (b ? x : y) : (b ? y : x)" into a branch on a xor b.
func (s *simplifier) mergeNestedBranches(br *ir.Value) bool {
	b, left, right := br.Block(), br.Succ(0).First(), br.Succ(1).First()
	if left.Op() != ir.OpCondBr || right.Op() != ir.OpCondBr || left.Operand(0) != right.Operand(0) {
		return false
	}
	same, differ := left.Succ(0), left.Succ(1)
	if right.Succ(0) != differ || right.Succ(1) != same {
		return false
	}
	for _, target := range [...]*ir.Block{same, differ} {
		if target.HasPhis() || target == b || target == left.Block() || target == right.Block() {
			return false
		}
	}
	at := ir.Before(br)
	made := at.CondBr(at.Xor(br.Operand(0), left.Operand(0)), differ, same)
	top, a := weightsOf(br)
	l, c := weightsOf(left)
	r, d := weightsOf(right)
	if a || c || d {
		made.SetBranchWeights(ir.BranchWeights{Weights: []uint64{top[0]*l[1] + top[1]*r[0], top[0]*l[0] + top[1]*r[1]}})
	}
	s.SetTerminator(br, made, nil)
	return s.did("nested branches merged")
}

// truthOnEdge returns the truth of the condition of b's branch when b is entered from pred.
func (s *simplifier) truthOnEdge(pred, b *ir.Block) (truth, known bool) {
	cond := b.Last().Operand(0)
	if cond.Block() == b {
		value := s.Incoming(ir.Phi{Value: cond}, pred)
		return value.IsOne(), value.Op() == ir.OpConstInt
	}
	above := pred.Last()
	known = above.Op() == ir.OpCondBr && above.Operand(0) == cond && above.Succ(0) != above.Succ(1)
	return known && above.Succ(0) == b, known
}

// threadKnownCondition gives the predecessors that decide a small block's branch their own copy of it.
func (s *simplifier) threadKnownCondition(br *ir.Value) bool {
	b, cond := br.Block(), br.Operand(0)
	if cond.Block() == b && cond.Op() != ir.OpPhi || cond.Block() != b && !cond.HasAtLeastUses(2) {
		return false
	}
	var deciding [2][]*ir.Block
	s.pending = s.DistinctPreds(s.pending[:0], b)
	for _, pred := range s.pending {
		if truth, known := s.truthOnEdge(pred, b); known && pred != b && reroute.CanRedirect(pred) {
			i := 1
			if truth {
				i = 0
			}
			deciding[i] = append(deciding[i], pred)
		}
	}
	for i, preds := range deciding {
		if target := br.Succ(i); len(preds) > 0 && target != b && s.isSimpleToThread(b, target) {
			s.Thread(preds, b, target)
			return s.did("branches threaded")
		}
	}
	return false
}

// isSimpleToThread reports whether b is small, and the path through target needs none of its results.
func (s *simplifier) isSimpleToThread(b, target *ir.Block) bool {
	if b.Pad() != nil || b.Len() > 4*maxThreadedLength {
		return false
	}
	length := 0
	var live []*ir.Block
	s.counts.Reset()
	s.counts.Set(b, 1)
	reach := func(block *ir.Block) {
		if s.counts.Get(block) == 0 {
			s.counts.Set(block, 1)
			live = append(live, block)
		}
	}
	for v := range b.Instrs() {
		if v.Op() != ir.OpPhi && !v.IsTerminator() && !v.IsAssumeLike() {
			length++
		}
		if length > maxThreadedLength || !reroute.CanCopy(v) {
			return false
		}
		for user := range v.Users() {
			if reach(user.Block()); user.Block() == b && user.Op() == ir.OpPhi || len(live) > maxLiveBlocks {
				return false
			}
		}
	}
	for i := 0; i < len(live); i++ {
		for pred := range live[i].Preds() {
			if reach(pred); len(live) > maxLiveBlocks {
				return false
			}
		}
	}
	return s.counts.Get(target) == 0
}

// mergeConditionalStores makes one store of two to one address, in two conditionals in a row that do
// little else. What is left of the conditionals can then become selects.
func (s *simplifier) mergeConditionalStores(br *ir.Value) bool {
	middle := br.Block()
	upper, ok := diamondAt(middle)
	if !ok || !s.speculate {
		return false
	}
	join := br.Succ(0).SingleSucc()
	if join == nil || br.Succ(1).SingleSucc() == br.Succ(0) {
		join = br.Succ(0)
	}
	lower, ok := diamondAt(join)
	if !ok || lower.br != br || middle.Len() > maxArmLength || join == upper.br.Block() {
		return false
	}
	first, firstSide := s.onlyStore(upper)
	second, secondSide := s.onlyStore(lower)
	if first == nil || second == nil || first.Operand(1) != second.Operand(1) || !first.SameOperation(second, ir.AnyAlign) {
		return false
	}
	for v := range middle.Instrs() {
		if v.MayRead() || v.HasSideEffects() {
			return false
		}
	}
	stored := mergeAt(middle, upper, firstSide, first.Operand(0), ir.Poison(first.Operand(0).Type()))
	stored = mergeAt(join, lower, secondSide, second.Operand(0), stored)
	at := ir.Before(join.FirstNonPhi())
	taken := func(d diamond, side int) *ir.Value {
		if side == 1 {
			return not(at, d.br.Operand(0))
		}
		return d.br.Operand(0)
	}
	rest := join.FirstNonPhi()
	either := at.Or(taken(upper, firstSide), taken(lower, secondSide))
	tail := join.SplitBefore(rest, "")
	guarded := join.SplitBefore(join.Last(), "")
	s.SetTerminator(join.Last(), ir.Before(join.Last()).CondBr(either, guarded, tail), nil)
	second.InsertBefore(guarded.Last())
	second.SetOperand(0, stored)
	local.Merge(second, first, local.Moves)
	first.Erase()
	for _, b := range [...]*ir.Block{upper.source(firstSide), lower.source(secondSide), join, tail} {
		s.Changed(b)
	}
	return s.did("conditional stores merged")
}

// mergeAt returns a phi in a diamond's join that has one value from the given side and another from the other.
func mergeAt(join *ir.Block, d diamond, side int, value, otherwise *ir.Value) *ir.Value {
	if otherwise.IsPoison() && value.Block() != d.source(side) {
		return value
	}
	phi := join.NewPhi(value.Type(), 2)
	phi.AddIncoming(value, d.source(side))
	phi.AddIncoming(otherwise, d.source(1-side))
	return phi.SetName("simplifycfg.merge")
}

// onlyStore returns the one store in a diamond and its side, if all else there is a little arithmetic.
func (s *simplifier) onlyStore(d diamond) (store *ir.Value, side int) {
	for i, arm := range d.arms {
		if arm == nil {
			continue
		}
		budget := s.armCost
		for v := arm.First(); !v.IsTerminator(); v = v.Next() {
			if access, ok := v.AsStore(); ok && store == nil && access.IsSimple() {
				store, side = v, i
			} else if budget -= s.cost(v); budget < 0 || !v.Op().IsBinary() && v.Op() != ir.OpGEP {
				return nil, 0
			}
		}
	}
	if store != nil && (!store.CanBeVariable(0)) {
		return nil, 0
	}
	return store, side
}
