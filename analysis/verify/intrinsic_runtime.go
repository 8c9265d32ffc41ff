package verify

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// checkRuntimeIntrinsic checks the intrinsics for collectors, deoptimization, coroutines and Objective-C.
func (c *Checker) checkRuntimeIntrinsic(call ir.Call, id intrinsic.ID) {
	switch id {
	case intrinsic.GCRoot:
		slot, ok := call.Arg(0).StripCasts().AsAlloca()
		c.require(ok && call.Arg(1).IsConstant(), "gcroot takes an alloca and a constant")
		c.require(slot.AllocatedType().IsPointer() || call.Arg(1).Op() != ir.OpNull, "a root that is no pointer needs a descriptor")
		c.requireCollector()
	case intrinsic.GCRead, intrinsic.GCWrite:
		c.requireCollector()
	case intrinsic.ExperimentalGCStatepoint:
		c.requireCollector()
		c.checkStatepoint(call)
	case intrinsic.ExperimentalGCResult:
		c.requireCollector()
		if token := call.Arg(0); !token.IsUndefOrPoison() {
			c.require(call.Type() == c.wrappedSignature(token).Result(), "gc.result must have the result type of the statepoint's callee")
		}
	case intrinsic.ExperimentalGCRelocate:
		c.checkRelocate(call)
	case intrinsic.ExperimentalPatchpoint:
		c.require(call.Conv() != convAnyReg || !call.Type().IsAggregate() && call.HasResult(), "a patchpoint of anyregcc must return a single value")
	case intrinsic.ExperimentalGuard:
		c.requireDeoptBundle(call)
	case intrinsic.ExperimentalDeoptimize:
		c.requireDeoptBundle(call)
		next := call.Next()
		c.require(call.Type() == c.fn.Signature().Result() && next.Op() == ir.OpRet && (!call.HasResult() || next.Operand(0) == call.Value),
			"deoptimize must be followed by a ret of its result")
	case intrinsic.CoroID:
		if info := call.Arg(3).StripCasts(); info.Op() != ir.OpNull {
			g, ok := info.AsGlobal()
			c.require(ok && g.Constant && g.HasDefinitiveInit() && g.Init().Op() == ir.OpAggregate && g.ValueType().IsAggregate(),
				"the last argument of coro.id must be null or a constant struct or array")
		}
	default:
		if id.MayBecomeCall() && c.isInFunclet(call.Block()) {
			_, ok := call.Bundle("funclet")
			c.require(ok, "in a funclet this call needs a funclet bundle")
		}
	}
}

func (c *Checker) requireCollector() {
	c.require(c.fn.GC != "", "this intrinsic needs a function with a gc")
}

func (c *Checker) requireDeoptBundle(call ir.Call) {
	_, ok := call.Bundle("deopt")
	c.require(ok, "this intrinsic needs a deopt bundle")
}

// The arguments of a statepoint. The wrapped call's own are followed by two zeros.
const (
	statepointPatchBytes = 1 + iota
	statepointCallee
	statepointNumArgs
	statepointFlags
	statepointFirstArg
)

// wrappedSignature returns the type of the function that a statepoint calls.
func (c *Checker) wrappedSignature(statepoint *ir.Value) *ir.Type {
	c.require(statepoint.Intrinsic() == intrinsic.ExperimentalGCStatepoint, "the token must come from a statepoint")
	t := ir.Call{Value: statepoint}.Attrs().Param(statepointCallee).Type(ir.AttrElementType)
	c.require(t != nil && t.Kind() == ir.FuncType, "the callee of a statepoint needs an elementtype that is a function type")
	return t
}

func (c *Checker) checkStatepoint(call ir.Call) {
	memory := call.Memory()
	c.require(memory.Overall().Writes() && !memory.OnlyTouches(ir.ArgMem), "a statepoint must be allowed to read and write all memory")
	c.requireAtMost(call, statepointPatchBytes, 1<<31-1)
	c.requireAtMost(call, statepointNumArgs, 1<<31-1, 3)
	wrapped, count := c.wrappedSignature(call.Value), int(immediate(call, statepointNumArgs))
	params := wrapped.Params()
	c.require(count == len(params) || count > len(params) && wrapped.IsVariadic(), "the statepoint passes the wrong number of arguments")
	c.require(!wrapped.IsVariadic() || wrapped.Result().IsVoid(), "a variadic callee of a statepoint must return void")
	end := statepointFirstArg + count
	c.require(call.NumArgs() == end+2 && immediate(call, end) == 0 && immediate(call, end+1) == 0,
		"the arguments of a statepoint must end in two zeros; transition and deoptimization state goes in bundles")
	for i, t := range params {
		c.require(call.Arg(statepointFirstArg+i).Type() == t, "an argument does not have the type that the statepoint's callee takes")
		c.require(!wrapped.IsVariadic() || !call.Attrs().Param(statepointFirstArg+i).Has(ir.AttrSRet), "a variadic callee cannot take sret")
	}
	for u := range call.Uses() {
		id := u.User().Intrinsic()
		c.require((id == intrinsic.ExperimentalGCResult || id == intrinsic.ExperimentalGCRelocate) && u.Index() == 0,
			"the token of a statepoint can only be used by gc.result and gc.relocate")
	}
}

func (c *Checker) checkRelocate(call ir.Call) {
	t, token := call.Type(), call.Arg(0)
	c.require(t.Scalar().IsPointer(), "gc.relocate must return pointers")
	if token.IsUndefOrPoison() {
		return
	}
	if token.Op() == ir.OpLandingPad {
		pred := token.Block().UniquePred()
		c.require(pred != nil, "the landing pad of a statepoint must be its alone")
		token = pred.Last()
	}
	c.wrappedSignature(token)
	statepoint := ir.Call{Value: token}
	first, count, ok := statepoint.BundleOperands("gc-live")
	if !ok {
		count = statepoint.NumArgs()
	}
	base, derived := immediate(call, 1), immediate(call, 2)
	c.require(base < uint64(count) && derived < uint64(count), "an index of gc.relocate is outside the statepoint's live values")
	moved := statepoint.Operand(first + int(derived)).Type()
	c.require(moved.Scalar().IsPointer() && moved.IsVector() == t.IsVector() && moved.AddrSpace() == t.AddrSpace(),
		"gc.relocate must keep the address space and the shape of the pointer")
	c.requireCollector()
	c.require(c.fn.GC != "statepoint-example" && c.fn.GC != "coreclr" || t.AddrSpace() == 1, "this collector manages only address space 1")
}
