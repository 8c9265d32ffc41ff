package values

// The conditions that hold at a place are found from the value that they are about, by its uses.
// That needs no table to keep up, and costs next to nothing for the many values that nobody tests.

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// maxConnectives bounds the ands, ors and nots between a comparison and the branch on it.
const maxConnectives = 3

// findConditions is the search behind [Query.eachCondition].
func (q Query) findConditions(v *ir.Value, visit func(cond *ir.Value, truth bool)) {
	budget := 2 * maxUses
	if v.Type().IsBool() {
		if truth, known := q.tested(v, maxConnectives, &budget); known {
			visit(v, truth)
		}
		return
	}
	q.eachConditionWithin(v, 2, &budget, visit)
}

func (q Query) eachConditionWithin(v *ir.Value, steps int, budget *int, visit func(*ir.Value, bool)) {
	for use := v.FirstUse(); use != nil && *budget > 0; use = use.Next() {
		*budget--
		switch user := use.User(); {
		case !passesOnFacts(user):
		case user.Type().IsBool():
			if truth, known := q.tested(user, maxConnectives, budget); known {
				visit(user, truth)
			}
		case steps > 1:
			q.eachConditionWithin(user, steps-1, budget, visit)
		}
	}
}

// passesOnFacts reports whether knowing the result of inst can tell something of its operands.
func passesOnFacts(inst *ir.Value) bool {
	switch inst.Op() {
	case ir.OpICmp, ir.OpFCmp, ir.OpTrunc, ir.OpPtrToInt, ir.OpAnd, ir.OpOr:
		return true
	case ir.OpAdd, ir.OpShl, ir.OpLShr, ir.OpAShr:
		return inst.Operand(1).IsConstant()
	case ir.OpCall:
		if inst.HasResult() && inst.NumOperands() <= 3 {
			id := inst.Intrinsic()
			return id == intrinsic.Ctpop || id == intrinsic.FAbs || id == intrinsic.IsFPClass
		}
	}
	return false
}

// tested returns the truth of cond, if a branch on it or an assumption of it settles that.
func (q Query) tested(cond *ir.Value, connectives int, budget *int) (truth, known bool) {
	for use := cond.FirstUse(); use != nil && *budget > 0; use = use.Next() {
		*budget--
		switch user := use.User(); user.Op() {
		case ir.OpCondBr:
			if taken := q.followsEdge(user, 0); taken || q.followsEdge(user, 1) {
				return taken, true
			}
		case ir.OpCall:
			if match.Call(user, intrinsic.Assume) == cond && q.canAssume(user) {
				return true, true
			}
		case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSelect:
			if connectives == 0 || !user.Type().IsBool() {
				continue
			}
			if truth, known := q.tested(user, connectives-1, budget); known {
				if match.Not(user) == cond {
					return !truth, true
				}
				if x, y := match.Both(user, truth); x == cond || y == cond {
					return truth, true
				}
			}
		}
	}
	return false, false
}

// canAssume reports whether a call to llvm.assume has run at q's place, or is certain to. An assumption
// is not used on its own condition, which would only make it say nothing.
func (q Query) canAssume(assume *ir.Value) bool {
	if q.follows(assume) {
		return true
	}
	if assume.Block() != q.at.Block() || assume == q.at || assume.Operand(0) == q.at {
		return false
	}
	inst := q.at
	for n := 0; inst != assume; inst, n = inst.Next(), n+1 {
		if n == maxScan/2 || !inst.AlwaysContinues() {
			return false
		}
	}
	return !onlyFeeds(q.at, assume, 4)
}

// onlyFeeds reports whether v is computed for the sake of the assumption alone.
func onlyFeeds(v, assume *ir.Value, steps int) bool {
	if steps == 0 || !v.HasUses() || v.HasAtLeastUses(4) {
		return false
	}
	for user := range v.Users() {
		if user != assume && (user.HasSideEffects() || !onlyFeeds(user, assume, steps-1)) {
			return false
		}
	}
	return true
}

// assumed returns the largest number that a bundle like "align"(v, n) promises at q's place. It is 1
// for a bundle without a number, and 0 if there is none.
func (q Query) assumed(v *ir.Value, tag string) (n uint64) {
	if q.at == nil || q.isShallow {
		return 0
	}
	for use, left := v.FirstUse(), maxUses; use != nil && left > 0; use, left = use.Next(), left-1 {
		assume := ir.Call{Value: use.User()}
		if match.Call(assume.Value, intrinsic.Assume) == nil || !assume.HasBundles() || !q.canAssume(assume.Value) {
			continue
		}
		for _, bundle := range assume.Bundles() {
			switch inputs := bundle.Inputs; {
			case bundle.Tag != tag || len(inputs) == 0 || inputs[0] != v:
			case len(inputs) == 1:
				n = max(n, 1)
			case len(inputs) == 2 || inputs[2].IsZero():
				promised, _ := inputs[1].Uint64()
				n = max(n, promised)
			}
		}
	}
	return n
}

// edgeCondition returns the condition under which entry i of a phi is taken, or nil.
func edgeCondition(phi *ir.Value, i int) (cond *ir.Value, truth bool) {
	branch := ir.Phi{Value: phi}.IncomingBlock(i).Terminator()
	if branch == nil || branch.Op() != ir.OpCondBr || branch.Succ(0) == branch.Succ(1) {
		return nil, false
	}
	return branch.Operand(0), branch.Succ(0) == phi.Block()
}
