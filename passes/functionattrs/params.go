package functionattrs

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
)

// maxDerived bounds the pointers that are followed from one parameter.
const maxDerived = 64

func (in *inference) inferParams(f *ir.Function, aa alias.Oracle) {
	for i, param := range f.Args() {
		attrs := param.ArgAttrs()
		if !param.Type().IsPointer() || attrs.Has(ir.AttrInAlloca) || attrs.Has(ir.AttrPreallocated) {
			continue
		}
		captures := capturesOf(aa, param)
		if fewer := captures & attrs.Captures(); fewer != attrs.Captures() {
			in.add(f, ir.OnParam(i), fewer.Attr())
		}
		// What is declared is no help here: it allows copies that end with the call.
		if captures.Otherwise()&ir.CapturesProvenance == ir.CapturesProvenance {
			continue // a copy of it may be used for anything
		}
		access := accessThrough(aa, param)
		if captures.Otherwise()&ir.CapturesReadProvenance != 0 {
			access |= ir.Ref
		}
		if access &= attrs.Access(); access != attrs.Access() {
			in.setAccess(f, ir.OnParam(i), access)
		}
	}
}

func (in *inference) setAccess(f *ir.Function, place ir.AttrPlace, access ir.ModRef) {
	f.RemoveAttrs(place, ir.AttrReadOnly, ir.AttrWriteOnly)
	if !access.Writes() {
		f.RemoveAttrs(place, ir.AttrWritable, ir.AttrInitializes)
	}
	in.add(f, place, [...]ir.AttrKind{ir.NoModRef: ir.AttrReadNone, ir.Ref: ir.AttrReadOnly, ir.Mod: ir.AttrWriteOnly}[access].Attr())
}

// isPassedOnInPlace reports whether a use gives a pointer to the very parameter that it came from, whose
// result is not used. That adds nothing to what the function does with it.
func isPassedOnInPlace(u *ir.Use, param *ir.Value) bool {
	call, ok := u.User().AsCall()
	return ok && call.Target() == param.Function() && u.Index() == param.ArgIndex() &&
		(!call.HasUses() || call.Type().IsInt() && call.Type().Width() <= 32)
}

func capturesOf(aa alias.Oracle, param *ir.Value) ir.CaptureInfo {
	var otherwise, throughResult ir.Captures
	recurses, moves := false, false
	for u, captures := range aa.Captures(param) {
		switch {
		case u != nil && u.User().Op() == ir.OpRet:
			throughResult |= captures
		case u != nil && isPassedOnInPlace(u, param):
			recurses, moves = true, moves || u.Value() != param
		default:
			otherwise |= captures
		}
	}
	if recurses {
		otherwise |= throughResult
	}
	if moves && otherwise&ir.CapturesAddressIsNull != 0 {
		otherwise |= ir.CapturesAddress // an offset pointer's being null tells the address
	}
	return ir.Capturing(otherwise, otherwise|throughResult)
}

// accessThrough returns what the function does to memory through a parameter that it does not let escape.
func accessThrough(aa alias.Oracle, param *ir.Value) (access ir.ModRef) {
	const anything = ir.Mod | ir.Ref
	derived := append(make([]*ir.Value, 0, 16), param)
	for i := 0; i < len(derived); i++ {
		for u := range derived[i].Uses() {
			own, passesOn := useAccess(aa, u, param)
			if access |= own; access == anything || len(derived) == maxDerived {
				return anything
			}
			if passesOn && !slices.Contains(derived, u.User()) {
				derived = append(derived, u.User())
			}
		}
	}
	return access
}

// useAccess returns what one use does through a pointer, and whether its result may be based on it.
func useAccess(aa alias.Oracle, u *ir.Use, param *ir.Value) (access ir.ModRef, passesOn bool) {
	user := u.User()
	switch user.Op() {
	case ir.OpGEP, ir.OpPhi, ir.OpSelect, ir.OpAddrSpaceCast, ir.OpBitCast:
		return ir.NoModRef, true
	case ir.OpICmp, ir.OpRet:
		return ir.NoModRef, false
	case ir.OpLoad, ir.OpStore:
		if a, _ := user.AsAccess(); a.PointerUse() == u && !user.IsVolatile() {
			return [...]ir.ModRef{ir.OpLoad: ir.Ref, ir.OpStore: ir.Mod}[user.Op()], false
		}
	case ir.OpCall, ir.OpInvoke:
		call, i := ir.Call{Value: user}, u.Index()
		if isPassedOnInPlace(u, param) {
			return ir.NoModRef, false
		}
		if i < call.NumArgs() {
			return aa.ArgAccess(call, i), call.HasResult() && call.Captures(i).ThroughResult()&ir.CapturesProvenance != 0
		}
	}
	return ir.Mod | ir.Ref, false
}
