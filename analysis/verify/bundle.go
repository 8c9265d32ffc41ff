package verify

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

const attachedCallTag = "clang.arc.attachedcall"

// singleBundles lists the tags that a call can have once.
var singleBundles = [...]string{
	"deopt", "gc-transition", "gc-live", "funclet", "cfguardtarget", "ptrauth", "kcfi", "preallocated",
	"convergencectrl", attachedCallTag,
}

func (c *Checker) checkBundles(call ir.Call) {
	var seen [len(singleBundles)]bool
	for _, bundle := range call.Bundles() {
		if i := slices.Index(singleBundles[:], bundle.Tag); i >= 0 {
			if seen[i] {
				c.failf("a call can have only one %q bundle", bundle.Tag)
			}
			seen[i] = true
		}
		c.checkBundle(call, bundle.Tag, bundle.Inputs)
		if call.Intrinsic() == intrinsic.Assume {
			c.require(call.Arg(0).IsOne(), "the condition of an assume with bundles must be true")
			c.checkAssumption(bundle.Tag, bundle.Inputs)
		}
	}
}

func (c *Checker) checkBundle(call ir.Call, tag string, inputs []*ir.Value) {
	one := len(inputs) == 1
	switch tag {
	case "funclet":
		c.require(one && isFuncletPad(inputs[0]), "a funclet bundle must hold one catchpad or cleanuppad")
	case "cfguardtarget":
		c.require(one, "a cfguardtarget bundle must hold one value")
	case "ptrauth":
		c.require(len(inputs) == 2 && isIntOfWidth(inputs[0], 32) && inputs[1].Type() == c.module.Int(64),
			"a ptrauth bundle must hold an i32 constant and an i64")
		c.require(call.Target() == nil, "a direct call cannot have a ptrauth bundle")
	case "kcfi":
		c.require(one && isIntOfWidth(inputs[0], 32), "a kcfi bundle must hold one i32 constant")
	case "preallocated":
		c.require(one && inputs[0].Intrinsic() == intrinsic.CallPreallocatedSetup,
			"a preallocated bundle must hold one token of llvm.call.preallocated.setup")
	case "convergencectrl":
		c.require(one && isConvergenceToken(inputs[0]), "a convergencectrl bundle must hold one token of a convergence intrinsic")
	case attachedCallTag:
		c.require(call.Type().IsPointer() || !call.HasResult() && call.Has(ir.AttrNoReturn),
			"a call with an attached call must return a pointer, or be void and noreturn")
		c.require(one && inputs[0].Op() == ir.OpFunction && canBeAttached(inputs[0].Name()),
			"an attached call must name one Objective-C function that retains or claims a result")
	}
}

func canBeAttached(name string) bool {
	rest, ok := strings.CutPrefix(name, "llvm.objc.")
	if !ok {
		rest, ok = strings.CutPrefix(name, "objc_")
	}
	action, isResult := strings.CutSuffix(rest, "AutoreleasedReturnValue")
	return ok && isResult && (action == "retain" || action == "claim" || action == "unsafeClaim")
}

// isAttachedCall reports whether u is the one place where an intrinsic is named without being called.
func isAttachedCall(u *ir.Use) bool {
	call, ok := u.User().AsCall()
	if !ok || !call.IsBundleOperand(u.Index()) {
		return false
	}
	bundle, _ := call.Bundle(attachedCallTag)
	return slices.Contains(bundle.Inputs, u.Value())
}

func (c *Checker) checkAssumption(tag string, inputs []*ir.Value) {
	pointer := func(i int) bool { return i < len(inputs) && inputs[i].Type().IsPointer() }
	integer := func(i int) bool { return i < len(inputs) && inputs[i].Type().IsInt() }
	switch tag {
	case "ignore":
	case "separate_storage":
		c.require(len(inputs) == 2 && pointer(0) && pointer(1), "a separate_storage assumption takes two pointers")
	case "align":
		c.require(pointer(0) && integer(1) && (len(inputs) == 2 || len(inputs) == 3 && integer(2)),
			"an align assumption takes a pointer, an alignment and perhaps an offset")
	case "dereferenceable":
		c.require(len(inputs) == 2 && pointer(0) && integer(1), "a dereferenceable assumption takes a pointer and a size")
	default:
		kind, known := ir.ParseAttrKind(tag)
		switch {
		case !known:
			c.failf("the assumption %q is not an attribute", tag)
		case kind.Form() == ir.AttrHasNumber:
			c.require(len(inputs) == 2 && inputs[1].Op() == ir.OpConstInt, "this assumption takes a value and an integer constant")
		case kind.FitsOn(ir.OnParam(0)):
			c.require(len(inputs) == 1, "this assumption takes one value")
		default:
			c.require(len(inputs) == 0, "this assumption takes no value")
		}
	}
}
