package values

import (
	"slices"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A hazard is a set of ways in which a value can be ill defined.
type hazard uint8

const (
	undef hazard = 1 << iota
	poison
)

// NeverPoison reports whether no part of v can be poison.
func (q Query) NeverPoison(v *ir.Value) bool { return q.isFreeOf(v, poison) }

// NeverUndef reports whether no part of v can be undef, so that all its uses see the same, or poison.
func (q Query) NeverUndef(v *ir.Value) bool { return q.isFreeOf(v, undef) }

// NeverUndefOrPoison reports whether v is well defined, so that freezing it does nothing.
func (q Query) NeverUndefOrPoison(v *ir.Value) bool { return q.isFreeOf(v, undef|poison) }

func (q Query) isFreeOf(v *ir.Value, h hazard) bool {
	if v.IsConstant() {
		return constantIsFreeOf(v, h, maxDepth)
	}
	if isDeclaredDefined(v) {
		return true
	}
	if inner, ok := q.deeper(v); ok && inner.operationIsFreeOf(v, h) {
		return true
	}
	return q.isUsedAsDefined(v, h) || q.depth <= 1 && leadsToUndefinedBehavior(v, h)
}

func constantIsFreeOf(c *ir.Value, h hazard, depth int) bool {
	if h&undef != 0 && c.ContainsUndef() || h&poison != 0 && c.ContainsPoison() {
		return false
	}
	if h == undef || !c.ContainsExpr() {
		return true
	}
	if depth == 0 || c.Op() == ir.OpConstExpr && CanCreatePoison(c, true) && !c.IsDereferenceable(1, 1) {
		return false
	}
	for _, operand := range c.Operands() {
		if !constantIsFreeOf(operand, h, depth-1) {
			return false
		}
	}
	return true
}

func isDeclaredDefined(v *ir.Value) bool {
	switch v.Op() {
	case ir.OpFreeze, ir.OpAlloca:
		return true
	case ir.OpArgument:
		return slices.ContainsFunc(definingAttrs[:], v.ArgAttrs().Has)
	case ir.OpCall, ir.OpInvoke:
		return promisesDefined(ir.Call{Value: v}, ir.OnResult)
	case ir.OpLoad:
		return v.HasAttachments() && (v.Metadata(ir.MDNoUndef) != nil || v.Metadata(ir.MDDereferenceable) != nil ||
			v.Metadata(ir.MDDereferenceableOrNull) != nil)
	}
	return false
}

// definingAttrs make it undefined behavior to pass or return undef or poison.
var definingAttrs = [...]ir.AttrKind{ir.AttrNoUndef, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull}

func promisesDefined(call ir.Call, place ir.AttrPlace) bool {
	return slices.ContainsFunc(definingAttrs[:], func(kind ir.AttrKind) bool { return call.HasAt(place, kind) })
}

func (q Query) operationIsFreeOf(v *ir.Value, h hazard) bool {
	if h&poison != 0 && CanCreatePoison(v, true) || canCreateUndef(v) {
		return false
	}
	if v.Op() == ir.OpPhi {
		if start, next, step := match.Recurrence(v); next != nil {
			q = q.At(nil)
			return (h == undef || !CanCreatePoison(next, true)) && q.isFreeOf(start, h) && step != v && q.isFreeOf(step, h)
		}
		return q.everyIncoming(v, func(q Query, v *ir.Value, _ int) bool { return q.isFreeOf(v, h) })
	}
	if v.NumOperands() > 4 {
		q.depth = max(q.depth, maxDepth-1)
	}
	for _, operand := range v.Operands() {
		if !q.isFreeOf(operand, h) {
			return false
		}
	}
	return true
}

// isUsedAsDefined reports whether a use that has run would have been undefined, had v the hazard.
func (q Query) isUsedAsDefined(v *ir.Value, h hazard) bool {
	if q.at == nil {
		return false
	}
	for use, left := v.FirstUse(), maxUses; use != nil && left > 0; use, left = use.Next(), left-1 {
		user := use.User()
		if forbids(user, use.Index(), h) && q.follows(user) {
			return true
		}
		if h == poison && user.Op() == ir.OpICmp && user.HasOneUse() {
			if branch := user.FirstUse().User(); branch.Op() == ir.OpCondBr && q.follows(branch) {
				return true
			}
		}
	}
	return q.assumed(v, "noundef") > 0
}

// canCreateUndef reports whether an instruction can be undef though its operands are not.
func canCreateUndef(v *ir.Value) bool {
	switch op := v.Op(); {
	case op.IsCall():
		return !isTotalCall(ir.Call{Value: v}) && !IntrinsicPropagatesPoison(v.Intrinsic())
	case op.IsPure():
		return false
	}
	return v.Op() != ir.OpPhi && v.Op() != ir.OpAlloca
}

// CanCreateUndefOrPoison is [CanCreatePoison] that also counts undef.
func CanCreateUndefOrPoison(v *ir.Value, withAnnotations bool) bool {
	return CanCreatePoison(v, withAnnotations) || v.IsInstruction() && canCreateUndef(v) && !isDeclaredDefined(v)
}

// CanCreatePoison reports whether an instruction or constant expression can be poison though its
// operands are not. Without withAnnotations, the answer is for v after [ir.Value.DropPoisonAnnotations].
func CanCreatePoison(v *ir.Value, withAnnotations bool) bool {
	if withAnnotations && v.HasPoisonAnnotations() {
		return true
	}
	switch op := v.Operator(); op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return !isBelow(v.Operand(1), uint64(v.Type().Width()))
	case ir.OpFPToSI, ir.OpFPToUI, ir.OpAddrSpaceCast:
		return true
	case ir.OpExtractElement, ir.OpInsertElement:
		return !isBelow(v.Operand(v.NumOperands()-1), v.Operand(0).Type().Len())
	case ir.OpShuffleVector:
		return v.Operand(2).ContainsPoison() || v.Operand(2).ContainsUndef()
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		return !isTotalCall(ir.Call{Value: v})
	case ir.OpGEP:
		return v.Op() == ir.OpConstExpr && ir.GEP{Value: v}.InRange() != nil
	default:
		return !op.IsPure() && op != ir.OpPhi && !isDeclaredDefined(v)
	}
}

// isBelow reports whether v is a constant whose lanes are all below the limit.
func isBelow(v *ir.Value, limit uint64) bool {
	return match.EveryLane(v, func(c *ir.Value) bool {
		x, ok := c.Uint64()
		return ok && x < limit
	})
}

// isTotalCall reports whether a call gives a defined result for all defined arguments.
func isTotalCall(call ir.Call) bool {
	switch call.Intrinsic() {
	case intrinsic.Ctlz, intrinsic.Cttz, intrinsic.Abs:
		return call.Arg(1).IsZero()
	case intrinsic.SShlSat, intrinsic.UShlSat:
		return isBelow(call.Arg(1), uint64(call.Type().Width()))
	}
	return call.Has(ir.AttrNoCreateUndefOrPoison) || promisesDefined(call, ir.OnResult)
}

// PropagatesPoison reports whether an instruction is poison whenever its operand i is.
func PropagatesPoison(inst *ir.Value, i int) bool {
	switch op := inst.Op(); op {
	case ir.OpSelect:
		return i == 0
	case ir.OpCall:
		return IntrinsicPropagatesPoison(inst.Intrinsic())
	case ir.OpBitCast:
		return inst.Type().SameShape(inst.Operand(0).Type())
	default:
		return op.IsBinary() || op.IsCast() || op.IsCompare() || op == ir.OpFNeg || op == ir.OpGEP
	}
}

// IntrinsicPropagatesPoison reports whether an intrinsic works lane by lane, and is poison whenever an
// argument is.
func IntrinsicPropagatesPoison(id intrinsic.ID) bool {
	switch id {
	case intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SSubWithOverflow, intrinsic.USubWithOverflow,
		intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow, intrinsic.Ctpop, intrinsic.Ctlz, intrinsic.Cttz,
		intrinsic.Abs, intrinsic.SMax, intrinsic.SMin, intrinsic.UMax, intrinsic.UMin, intrinsic.SCmp, intrinsic.UCmp,
		intrinsic.BitReverse, intrinsic.BSwap, intrinsic.SAddSat, intrinsic.SSubSat, intrinsic.SShlSat,
		intrinsic.UAddSat, intrinsic.USubSat, intrinsic.UShlSat, intrinsic.SMulFix, intrinsic.SMulFixSat,
		intrinsic.UMulFix, intrinsic.UMulFixSat, intrinsic.FShl, intrinsic.FShr, intrinsic.PtrMask,
		intrinsic.IsFPClass, intrinsic.FAbs, intrinsic.CopySign, intrinsic.Sqrt, intrinsic.Canonicalize,
		intrinsic.Pow, intrinsic.Powi, intrinsic.Sin, intrinsic.Cos, intrinsic.Tan, intrinsic.Sinh, intrinsic.Cosh,
		intrinsic.Tanh, intrinsic.Asin, intrinsic.Acos, intrinsic.Atan, intrinsic.Atan2, intrinsic.Exp,
		intrinsic.Exp2, intrinsic.Exp10, intrinsic.Log, intrinsic.Log2, intrinsic.Log10, intrinsic.Floor,
		intrinsic.Ceil, intrinsic.Trunc, intrinsic.Rint, intrinsic.NearbyInt, intrinsic.Round, intrinsic.RoundEven,
		intrinsic.FMA, intrinsic.FMulAdd:
		return true
	}
	return false
}

// ImpliesPoison reports whether v is poison whenever cause is. For vectors it holds lane by lane.
func ImpliesPoison(cause, v *ir.Value) bool { return impliesPoison(cause, v, 0) }

func impliesPoison(cause, v *ir.Value, depth int) bool {
	if spreadsTo(cause, v, 0) || (Query{search: search{depth: maxDepth - 2}}).NeverPoison(cause) {
		return true
	}
	if depth == 2 || !cause.IsInstruction() || cause.Op() == ir.OpPhi || CanCreatePoison(cause, true) {
		return false
	}
	for i, operand := range cause.Operands() {
		keepsLanes := !operand.Type().IsVector() || PropagatesPoison(cause, i) || cause.Op() == ir.OpSelect || cause.Op() == ir.OpInsertElement
		if !keepsLanes || !impliesPoison(operand, v, depth+1) {
			return false
		}
	}
	return true
}

// spreadsTo reports whether poison in cause reaches v through operands.
func spreadsTo(cause, v *ir.Value, depth int) bool {
	if cause == v {
		return true
	}
	if depth == 3 || !v.IsInstruction() || v.Op() == ir.OpPhi {
		return false
	}
	if v.Op() == ir.OpExtractValue {
		call := v.Operand(0)
		_, _, isChecked := match.Checked(call.Intrinsic())
		return isChecked && (match.Unary(cause, ir.OpExtractValue) == call || spreadsTo(cause, call, depth+1))
	}
	for i, operand := range v.Operands() {
		if PropagatesPoison(v, i) && spreadsTo(cause, operand, depth+1) {
			return true
		}
	}
	return false
}

// ForbidsUndef reports whether running an instruction is undefined if any bit of its operand i is undef
// or poison.
func ForbidsUndef(inst *ir.Value, i int) bool { return forbids(inst, i, undef|poison) }

func forbids(inst *ir.Value, i int, h hazard) bool {
	switch op := inst.Op(); op {
	case ir.OpLoad, ir.OpCmpXchg, ir.OpAtomicRMW, ir.OpCondBr, ir.OpSwitch:
		return i == 0
	case ir.OpStore:
		return i == 1
	case ir.OpRet:
		return inst.Function() != nil && inst.Function().Attrs().Result().Has(ir.AttrNoUndef)
	case ir.OpCall, ir.OpInvoke:
		call := ir.Call{Value: inst}
		return i == inst.NumOperands()-1 || i < call.NumArgs() && promisesDefined(call, ir.OnParam(i))
	default:
		return op.IsDivRem() && i == 1 && h == poison
	}
}

// leadsToUndefinedBehavior reports whether the program is certain to go on to undefined behavior if the
// instruction or argument v has the hazard.
func leadsToUndefinedBehavior(v *ir.Value, h hazard) bool {
	var inst *ir.Value
	if f := v.Function(); f == nil || !v.HasUses() {
		return false
	} else if v.Op() == ir.OpArgument {
		inst = f.Entry().First()
	} else {
		inst = v.Next()
	}
	var buffer [8]*ir.Value
	tainted := append(buffer[:0], v)
	for left := maxScan; inst != nil && left > 0; left-- {
		// Round a cycle, a name would come to stand for another value.
		if slices.Contains(tainted, inst) {
			return false
		}
		spreads := false
		for i := 0; inst.Op() != ir.OpPhi && i < min(inst.NumOperands(), maxScan); i++ {
			if slices.Contains(tainted, inst.Operand(i)) {
				if forbids(inst, i, h) {
					return true
				}
				spreads = spreads || h == poison && PropagatesPoison(inst, i)
			}
		}
		if spreads && len(tainted) < len(buffer) {
			tainted = append(tainted, inst)
		}
		if inst.Op() == ir.OpBr {
			inst = inst.Succ(0).First()
		} else if inst.AlwaysContinues() {
			inst = inst.Next()
		} else {
			break
		}
	}
	return false
}
