package inline

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// obstacle returns why a call cannot be inlined, or "". Unless it is mandatory, the callee's body is
// left for [bodyObstacle], since most callees are refused sooner for their cost.
func (in *inliner) obstacle(call ir.Call, callee *ir.Function, mandatory bool) string {
	caller := call.Function()
	switch {
	case call.Op() == ir.OpCallBr || call.IsMustTail() || call.Conv() != callee.Conv:
		return "the call is of a kind that must stay"
	case callee.IsInterposable() && !mandatory:
		return "another definition may replace it"
	case callee.Has(ir.AttrPresplitCoroutine):
		return "it is a coroutine that has not been split"
	case callee.Has(ir.AttrNaked) || callee.Prologue != nil && !mandatory:
		return "it has a prologue of its own"
	case callee.Personality != nil && caller.Personality != nil && callee.Personality != caller.Personality:
		return "its personality differs"
	case callee.GC != "" && callee.GC != caller.GC:
		return "its garbage collector differs"
	case callee.Has(ir.AttrStrictFP) != caller.Has(ir.AttrStrictFP):
		return "its floating-point environment differs"
	case !mandatory && !in.attrs.compatible(caller, callee):
		return "its attributes conflict"
	case call.Op() == ir.OpInvoke && callee.Personality != nil && call.UnwindDest().Pad().Op() == ir.OpLandingPad && !samePadType(call, callee):
		return "its exceptions have another type"
	case !hasPlainOperands(call):
		return "its operands need a real call"
	case mandatory:
		return bodyObstacle(call, callee)
	}
	return ""
}

func samePadType(invoke ir.Call, callee *ir.Function) bool {
	t := invoke.UnwindDest().Pad().Type()
	for b := range callee.Blocks() {
		if pad := b.Pad(); pad != nil {
			return pad.Type() == t && !t.IsToken()
		}
		if b.Last().Op() == ir.OpResume {
			return b.Last().Operand(0).Type() == t
		}
	}
	return true
}

func hasPlainOperands(call ir.Call) bool {
	for i, arg := range call.Args() {
		place := ir.OnParam(i)
		if !arg.Type().IsPointer() {
			continue
		}
		onOtherStack := arg.Type().AddrSpace() != call.Module().Layout().AllocaAddrSpace()
		if call.HasAt(place, ir.AttrInAlloca) || call.HasAt(place, ir.AttrPreallocated) || onOtherStack && call.HasAt(place, ir.AttrByVal) {
			return false
		}
	}
	for _, bundle := range call.Bundles() {
		if bundle.Tag != "funclet" && bundle.Tag != "kcfi" {
			return false
		}
	}
	return true
}

// bodyObstacle returns what in the callee's body cannot move into the caller, or "".
func bodyObstacle(call ir.Call, callee *ir.Function) string {
	_, inFunclet := call.Bundle("funclet")
	for b := range callee.Blocks() {
		if b.IsAddressTaken() {
			return "it takes the address of a block"
		}
		for v := range b.Instrs() {
			if reason := instructionObstacle(v, callee); reason != "" {
				return reason
			}
		}
		if pad := b.Pad(); pad != nil && pad.Op() != ir.OpLandingPad && (inFunclet || call.Op() == ir.OpInvoke && !isSimpleCleanup(pad)) {
			return "its funclets would nest in the caller's"
		}
	}
	return ""
}

func instructionObstacle(v *ir.Value, callee *ir.Function) string {
	call, ok := v.AsCall()
	switch {
	case v.Op() == ir.OpIndirectBr || v.Op() == ir.OpCallBr:
		return "it has an indirect branch"
	case !ok:
		return ""
	case call.Target() == callee:
		return "it is recursive"
	case v.IsMustTail():
		return "it has a musttail call"
	case call.ReturnsTwice():
		return "it calls a function that returns twice"
	case call.Has(ir.AttrNoDuplicate):
		return "it has a call that cannot be duplicated"
	}
	switch v.Intrinsic() {
	case intrinsic.VAStart, intrinsic.LocalEscape, intrinsic.ICallBranchFunnel, intrinsic.ExperimentalDeoptimize,
		intrinsic.ExperimentalConvergenceEntry, intrinsic.ExperimentalConvergenceAnchor:
		return "it depends on having a frame of its own"
	}
	return ""
}

// movesVectorCalls reports whether a call that passes vectors would come under other target features,
// which decide the registers that it uses.
func movesVectorCalls(caller, callee *ir.Function) bool {
	ours, theirs := caller.Attrs().Func(), callee.Attrs().Func()
	if ours == theirs || text(ours, "target-features") == text(theirs, "target-features") {
		return false
	}
	for v := range callee.Instrs() {
		call, ok := v.AsCall()
		if !ok || call.Callee().Op() == ir.OpInlineAsm || call.Target() != nil && call.Target().IsIntrinsic() {
			continue
		}
		if holdsVector(v.Type()) {
			return true
		}
		for _, arg := range call.Args() {
			if holdsVector(arg.Type()) {
				return true
			}
		}
	}
	return false
}

func holdsVector(t *ir.Type) bool {
	return t.IsVector() || t.IsArray() && holdsVector(t.Elem()) || t.IsStruct() && slices.ContainsFunc(t.Fields(), holdsVector)
}

// isSimpleCleanup reports whether a pad is a cleanup that nests with no other, and that only
// cleanuprets leave. Where it unwinds to is then plain to see.
func isSimpleCleanup(pad *ir.Value) bool {
	if pad.Op() != ir.OpCleanupPad || pad.Operand(0).Op() != ir.OpNone {
		return false
	}
	for user := range pad.Users() {
		if user.Op() != ir.OpCall && user.Op() != ir.OpCleanupRet {
			return false
		}
	}
	return true
}
