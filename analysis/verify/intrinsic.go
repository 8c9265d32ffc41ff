package verify

import (
	"math/bits"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// checkIntrinsicCallee checks a call of a function whose name LLVM reserves. The declaration's type
// and name are checked here, since LLVM lets a malformed one be as long as nothing calls it.
func (c *Checker) checkIntrinsicCallee(call ir.Call) {
	f := call.Target()
	c.require(f != nil, "an intrinsic must be called by its own type")
	id := f.Intrinsic()
	if call.Op() == ir.OpInvoke && !id.CanBeInvoked() {
		c.failf("@%s cannot be invoked", f.Name())
	}
	if id == intrinsic.None {
		return
	}
	if !c.known.intrinsics.seen(hashOf(f), f) {
		overloads, err := ir.MatchIntrinsic(id, f.Signature())
		if err != nil {
			c.failf("@%s has the wrong type: %v", f.Name(), err)
		}
		if !ir.IsIntrinsicName(f.Name(), id, overloads) {
			c.failf("by its type, @%s must be named @%s", f.Name(), ir.IntrinsicName(id, overloads...))
		}
	}
	for _, arg := range call.Args() {
		c.require(arg.Type().Kind() != ir.AMXType || !arg.IsConstant(), "an x86_amx argument cannot be a constant")
	}
}

// immediate returns an argument that is known to be an integer constant, or the largest number.
func immediate(call ir.Call, i int) uint64 {
	if x, ok := call.Arg(i).Uint64(); ok {
		return x
	}
	return 1<<64 - 1
}

// textArg returns the string that a metadata argument passes, and whether it is one.
func textArg(call ir.Call, i int) (string, bool) {
	n, _ := call.Arg(i).AsMetadata()
	return n.Text(), isString(n)
}

// requireAtMost bounds the immediate arguments from first on.
func (c *Checker) requireAtMost(call ir.Call, first int, limits ...uint64) {
	for i, limit := range limits {
		if immediate(call, first+i) > limit {
			c.failf("argument %d must be a constant from 0 to %d", first+i+1, limit)
		}
	}
}

// checkIntrinsicRules has the rules that a signature cannot express.
func (c *Checker) checkIntrinsicRules(call ir.Call, id intrinsic.ID) {
	switch id {
	case intrinsic.Memcpy, intrinsic.Memmove, intrinsic.Memset, intrinsic.Assume, intrinsic.FMulAdd:
		// These are frequent, and have no further rules.
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		op := call.Arg(0).Op()
		c.require(op == ir.OpAlloca || op == ir.OpPoison, "a lifetime marker takes an alloca or poison")
	case intrinsic.ExperimentalNoaliasScopeDecl:
		list, _ := call.Arg(0).AsMetadata()
		c.require(list.NumOperands() == 1, "a scope declaration takes a list of one scope")
		c.checkScopeList(list)
	default:
		c.checkMemoryIntrinsic(call, id)
		c.checkFrameIntrinsic(call, id)
		c.checkArithmeticIntrinsic(call, id)
		c.checkVectorIntrinsic(call, id)
		c.checkRuntimeIntrinsic(call, id)
		c.checkTargetIntrinsic(call, id.Name())
	}
}

func (c *Checker) checkMemoryIntrinsic(call ir.Call, id intrinsic.ID) {
	layout := c.module.Layout()
	switch id {
	case intrinsic.MemcpyElementUnorderedAtomic, intrinsic.MemmoveElementUnorderedAtomic, intrinsic.MemsetElementUnorderedAtomic:
		size := immediate(call, 3)
		c.require(bits.OnesCount64(size) == 1, "the element size must be a power of two")
		for i := range 2 {
			c.require(!call.Arg(i).Type().IsPointer() || call.Attrs().Param(i).Number(ir.AttrAlign) >= size,
				"each pointer must be aligned to the element size")
		}
	case intrinsic.ExperimentalMemsetPattern:
		c.require(call.Arg(1).Type().IsSized(), "the pattern must have a size")
	case intrinsic.Prefetch:
		c.requireAtMost(call, 1, 1, 3, 1)
	case intrinsic.InvariantStart:
		size, ok := call.Arg(0).Int64()
		c.require(ok && size >= -1, "the size must be -1 or more")
	case intrinsic.PtrMask:
		pointer, mask := call.Arg(0).Type(), call.Arg(1).Type()
		c.require(pointer.Scalar().IsPointer() && pointer.SameShape(mask), "ptrmask takes pointers and as many masks")
		c.require(mask.Width() == layout.IndexWidth(pointer.AddrSpace()), "the mask must be as wide as an index of the pointer")
	case intrinsic.ThreadLocalAddress:
		g, ok := call.Arg(0).AsGlobal()
		c.require(ok && g.ThreadLocal != ir.NotThreadLocal, "the argument must be a thread-local global")
	case intrinsic.ThreadPointer:
		c.require(call.Type().AddrSpace() == layout.GlobalsAddrSpace(), "the thread pointer is in the address space of globals")
	case intrinsic.RelocNone:
		_, ok := textArg(call, 0)
		c.require(ok, "the argument must be a metadata string")
	case intrinsic.PreserveArrayAccessIndex, intrinsic.PreserveStructAccessIndex:
		c.requireElementType(call, 0)
	}
}

func (c *Checker) requireElementType(call ir.Call, i int) {
	if !call.HasAt(ir.OnParam(i), ir.AttrElementType) {
		c.failf("argument %d needs an elementtype", i+1)
	}
}

// checkFrameIntrinsic checks the intrinsics that deal with the caller's stack frame and control flow.
func (c *Checker) checkFrameIntrinsic(call ir.Call, id intrinsic.ID) {
	switch id {
	case intrinsic.VAStart:
		c.require(c.fn.Signature().IsVariadic(), "va_start needs a variadic function")
	case intrinsic.StackProtector:
		c.require(call.Arg(1).StripCasts().Op() == ir.OpAlloca, "the second argument must be an alloca")
	case intrinsic.InitTrampoline:
		c.require(call.Arg(1).StripCasts().Op() == ir.OpFunction, "the second argument must be a function")
	case intrinsic.GetDynamicAreaOffset:
		layout := c.module.Layout()
		c.require(call.Type() == c.module.Int(layout.PointerWidth(layout.AllocaAddrSpace())), "the result must be as wide as a stack pointer")
	case intrinsic.LocalEscape:
		c.require(call.Block().IsEntry() && !c.body.escapes, "a function can have one localescape, in its entry block")
		c.body.escapes = true
		for _, arg := range call.Args() {
			slot, ok := arg.StripCasts().AsAlloca()
			c.require(ok && slot.IsStatic() || arg.Op() == ir.OpNull, "localescape takes static allocas")
		}
	case intrinsic.LocalRecover:
		parent, ok := call.Arg(0).StripCasts().AsFunction()
		c.require(ok && !parent.IsDeclaration(), "localrecover takes a function that this module defines")
		c.require(!c.seesModule() || immediate(call, 2) < numEscaped(parent), "the function's localescape has no such argument")
	case intrinsic.EHExceptionCode, intrinsic.EHExceptionPointer:
		c.require(call.Arg(0).Op() == ir.OpCatchPad, "the argument must be a catchpad")
	case intrinsic.CallBrLandingPad:
		c.checkCallBrLanding(call)
	case intrinsic.CallPreallocatedSetup:
		c.checkPreallocatedSetup(call)
	case intrinsic.CallPreallocatedArg, intrinsic.CallPreallocatedTeardown:
		c.require(call.Arg(0).Intrinsic() == intrinsic.CallPreallocatedSetup, "the token must come from llvm.call.preallocated.setup")
		c.require(id != intrinsic.CallPreallocatedArg || call.Has(ir.AttrPreallocated), "the call needs the attribute preallocated")
	}
}

func numEscaped(f *ir.Function) uint64 {
	for v := range f.Entry().Instrs() {
		if v.Intrinsic() == intrinsic.LocalEscape {
			return uint64(ir.Call{Value: v}.NumArgs())
		}
	}
	return 0
}

func (c *Checker) checkCallBrLanding(call ir.Call) {
	branch, here := call.Arg(0), call.Block()
	c.require(branch.Op() == ir.OpCallBr && here.UniquePred() == branch.Block() && call.Value == here.First(),
		"llvm.callbr.landingpad must begin a block that only its callbr leads to")
	indirect := false
	for u := range here.Label().Uses() {
		indirect = indirect || u.User() == branch && u.SuccIndex() > 0
	}
	c.require(indirect, "llvm.callbr.landingpad must be in an indirect target of its callbr")
}

func (c *Checker) checkPreallocatedSetup(setup ir.Call) {
	count, calls := immediate(setup, 0), 0
	for user := range setup.Users() {
		call, ok := user.AsCall()
		c.require(ok, "the token of llvm.call.preallocated.setup can only be used by calls")
		switch user.Intrinsic() {
		case intrinsic.CallPreallocatedTeardown:
		case intrinsic.CallPreallocatedArg:
			c.require(immediate(call, 1) < count, "llvm.call.preallocated.arg asks for an argument that was not set up")
		default:
			calls++
			preallocated := uint64(0)
			for i := range call.NumArgs() {
				if call.HasAt(ir.OnParam(i), ir.AttrPreallocated) {
					preallocated++
				}
			}
			bundle, _ := call.Bundle("preallocated")
			c.require(calls == 1 && len(bundle.Inputs) == 1 && bundle.Inputs[0] == setup.Value,
				"one call at most can take this token, in a preallocated bundle")
			c.require(preallocated == count && count > 0, "the call must have as many preallocated arguments as were set up")
		}
	}
}

func (c *Checker) checkArithmeticIntrinsic(call ir.Call, id intrinsic.ID) {
	t := call.Type()
	switch id {
	case intrinsic.BSwap:
		c.require(t.Width()%16 == 0, "bswap needs an even number of bytes")
	case intrinsic.SMulFix, intrinsic.SMulFixSat, intrinsic.SDivFix, intrinsic.SDivFixSat:
		c.requireAtMost(call, 2, uint64(t.Width()-1))
	case intrinsic.UMulFix, intrinsic.UMulFixSat, intrinsic.UDivFix, intrinsic.UDivFixSat:
		c.requireAtMost(call, 2, uint64(t.Width()))
	case intrinsic.SCmp, intrinsic.UCmp:
		c.require(t.Width() >= 2, "the result must have two bits or more")
		c.requireSameShape(call)
	case intrinsic.Lrint, intrinsic.Llrint, intrinsic.Lround, intrinsic.Llround:
		c.requireSameShape(call)
	case intrinsic.IsFPClass, intrinsic.VPIsFPClass:
		c.requireAtMost(call, 1, uint64(ir.FPAll))
	case intrinsic.FPTruncRound:
		mode, _ := textArg(call, 1)
		c.require(isRoundingMode(mode) && mode != "round.dynamic", "the second argument must name a static rounding mode")
	default:
		if id.IsConstrainedFP() {
			c.checkConstrained(call, id)
		}
	}
}

func (c *Checker) requireSameShape(call ir.Call) {
	c.require(call.Type().SameShape(call.Arg(0).Type()), "the argument and the result must have the same number of lanes")
}

func isRoundingMode(s string) bool {
	switch s {
	case "round.dynamic", "round.tonearest", "round.tonearestaway", "round.downward", "round.upward", "round.towardzero":
		return true
	}
	return false
}

// checkConstrained checks the metadata that ends the arguments: perhaps a condition or a rounding
// mode, and then the exception behavior.
func (c *Checker) checkConstrained(call ir.Call, id intrinsic.ID) {
	last := call.NumArgs() - 1
	behavior, _ := textArg(call, last)
	c.require(behavior == "fpexcept.ignore" || behavior == "fpexcept.maytrap" || behavior == "fpexcept.strict",
		"the last argument must name an exception behavior")
	switch id {
	case intrinsic.ExperimentalConstrainedFCmp, intrinsic.ExperimentalConstrainedFCmpS:
		c.requireCondition(call, ir.OpFCmp)
		return
	case intrinsic.ExperimentalConstrainedLrint, intrinsic.ExperimentalConstrainedLlrint,
		intrinsic.ExperimentalConstrainedLround, intrinsic.ExperimentalConstrainedLlround:
		c.require(!call.Type().IsVector() && !call.Arg(0).Type().IsVector(), "this intrinsic takes no vectors")
	case intrinsic.ExperimentalConstrainedTrunc: // it rounds, and is not the cast
	default:
		c.checkCastIntrinsic(call, strings.TrimPrefix(id.Name(), "llvm.experimental.constrained."))
	}
	if call.Arg(last-1).Type().Kind() == ir.MetadataType {
		mode, _ := textArg(call, last-1)
		c.require(isRoundingMode(mode), "the last argument but one must name a rounding mode")
	}
}

func (c *Checker) requireCondition(call ir.Call, op ir.Opcode) {
	text, _ := textArg(call, 2)
	p, ok := ir.ParsePredicate(op, text)
	c.require(ok && p != ir.FloatFalse && p != ir.FloatTrue, "the third argument must name a condition")
}

// checkCastIntrinsic holds an intrinsic that is named after a cast to that cast's rules.
func (c *Checker) checkCastIntrinsic(call ir.Call, name string) {
	if op, ok := ir.ParseOpcode(name); ok && op.IsCast() {
		if err := ir.CheckCast(op, call.Arg(0).Type(), call.Type()); err != nil {
			c.fail(err.Error())
		}
	}
}
