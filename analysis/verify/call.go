package verify

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A callKind is all that most of the rules for a call depend on.
type callKind struct {
	attrUse
	calleeAttrs *ir.AttrList
	direct      bool
}

func (c *Checker) checkCall(call ir.Call) {
	kind := callKind{attrUse: attrUse{call.Attrs(), call.Signature(), kindOfCallee(call.Callee())}}
	if callee := call.Target(); callee != nil {
		kind.calleeAttrs, kind.direct = callee.Attrs(), true
	}
	c.require(call.Attrs().NumParams() <= call.NumArgs(), "there are attributes after the last argument")
	if slot := c.known.calls.slot(kind.hash() ^ hashOf(kind.calleeAttrs)); *slot != kind {
		c.checkCallKind(kind)
		if !c.checkSpecialArgs(call, kind) {
			*slot = kind
		}
	}
	if kind.attrs.NumParams() > len(kind.signature.Params()) {
		c.checkVariadicAttrs(call)
	}
	if kind.attrs.Func().Has(ir.AttrSpeculatable) {
		callee, ok := call.Callee().StripCasts().AsFunction()
		c.require(ok && callee.Has(ir.AttrSpeculatable), "a call can be speculatable only if its callee is")
	}
	c.require(!kind.attrs.Func().Has(ir.AttrPreallocated) || call.Intrinsic() == intrinsic.CallPreallocatedArg,
		"only a call of llvm.call.preallocated.arg can be preallocated")
	switch kind.callee {
	case intrinsicCallee:
		c.checkIntrinsicCallee(call)
	case asmCallee:
		c.checkAsm(call)
	}
	switch call.Conv() {
	case convAMDChain, convAMDChainKeeps, convAMDWholeWave, convAMDCompute, convAMDExport, convAMDGeometry,
		convAMDHull, convAMDKernel, convAMDLocal, convAMDPixel, convAMDVertex, convSPIRKernel:
		c.failf("a function of the convention %s cannot be called", call.Conv())
	}
	if call.Op() == ir.OpInvoke {
		c.require(call.UnwindDest().Pad() != nil, "an invoke must unwind to an exception pad")
	}
	if kind.callee == intrinsicCallee || call.HasBundles() || call.IsMustTail() || call.Op() == ir.OpCallBr {
		c.relate(call.Value)
	}
}

func (c *Checker) checkCallKind(kind callKind) {
	c.checkAttrList(kind.attrUse)
	result := kind.signature.Result()
	if kind.callee != intrinsicCallee {
		c.require(result.Align() <= ir.MaxAlign, "the result's type is aligned too strictly to be returned")
		for _, t := range kind.signature.Params() {
			c.require(t.Align() <= ir.MaxAlign, "an argument's type is aligned too strictly to be passed")
			if t.IsTokenLike() || t.Kind() == ir.MetadataType || t.Kind() == ir.LabelType {
				c.failf("only an intrinsic can take %s", t)
			}
		}
	}
	if !kind.direct && (result.IsTokenLike() || result.Kind() == ir.AMXType) {
		c.failf("an indirect call cannot return %s", result)
	}
}

// checkSpecialArgs checks the arguments whose attributes limit what they can be, and reports
// whether there are any.
func (c *Checker) checkSpecialArgs(call ir.Call, kind callKind) (found bool) {
	for i := range min(max(kind.attrs.NumParams(), kind.calleeAttrs.NumParams()), call.NumArgs()) {
		own, callee := kind.attrs.Param(i), kind.calleeAttrs.Param(i)
		has := func(attr ir.AttrKind) bool {
			ok := own.Has(attr) || callee.Has(attr)
			found = found || ok
			return ok
		}
		arg := call.Arg(i)
		if has(ir.AttrImmArg) {
			c.require(callee.Has(ir.AttrImmArg), "an argument can be immarg only if the callee's parameter is")
			c.checkImmediate(call, i)
		}
		if has(ir.AttrSwiftError) {
			source := stripInBounds(arg)
			c.require(source.Op() == ir.OpAlloca && source.HasMark(ir.MarkSwiftError) || arg.ArgAttrs().Has(ir.AttrSwiftError),
				"a swifterror argument must be a swifterror alloca or parameter")
		}
		if has(ir.AttrInAlloca) {
			source := stripInBounds(arg)
			c.require(source.Op() != ir.OpAlloca || source.HasMark(ir.MarkInAlloca), "an inalloca argument must not be an ordinary alloca")
		}
		if has(ir.AttrPreallocated) {
			_, hasBundle := call.Bundle("preallocated")
			c.require(hasBundle != call.IsMustTail(), "a preallocated argument needs either a preallocated bundle or musttail")
		}
	}
	return found
}

// stripInBounds returns the pointer that v is made from by casts and inbounds getelementptrs.
func stripInBounds(v *ir.Value) *ir.Value {
	const maxSteps = 64 // unreachable code can form a cycle
	for range maxSteps {
		op := v.Operator()
		if op != ir.OpBitCast && op != ir.OpAddrSpaceCast && (op != ir.OpGEP || !v.HasFlags(ir.InBounds)) {
			break
		}
		v = v.Operand(0)
	}
	return v
}

func (c *Checker) checkImmediate(call ir.Call, i int) {
	arg := call.Arg(i)
	if arg.Op() != ir.OpConstInt && arg.Op() != ir.OpConstFloat {
		c.failf("argument %d is immarg, and must be a number", i+1)
	}
	if a, ok := call.AttrAt(ir.OnParam(i), ir.AttrRange); ok && a.FitsType(arg.Type()) {
		if x, _ := arg.Int(); !contains(a.Intervals()[0], x) {
			c.failf("argument %d is outside its %s", i+1, a)
		}
	}
}

func (c *Checker) checkVariadicAttrs(call ir.Call) {
	attrs := call.Attrs()
	for i := len(call.Signature().Params()); i < attrs.NumParams(); i++ {
		c.checkParamAttrs(attrs, i, call.Arg(i).Type(), call.Signature())
		c.require(!attrs.Param(i).Has(ir.AttrSRet) || call.Intrinsic() == intrinsic.ExperimentalGCStatepoint,
			"a variadic argument cannot be sret")
		c.require(!attrs.Param(i).Has(ir.AttrInAlloca) || i == call.NumArgs()-1, "inalloca must be on the last argument")
	}
}

func (c *Checker) checkCallRelations(call ir.Call) {
	if call.HasBundles() {
		c.checkBundles(call)
	}
	if call.IsMustTail() {
		c.checkMustTail(call)
	}
	if call.Op() == ir.OpCallBr {
		c.checkCallBr(call)
	}
	if id := call.Intrinsic(); id != intrinsic.None {
		c.checkIntrinsicRules(call, id)
	}
}

func (c *Checker) checkCallBr(call ir.Call) {
	if asm, ok := call.Callee().AsInlineAsm(); ok {
		c.require(!asm.CanUnwind, "the assembly of a callbr cannot unwind")
		return
	}
	c.require(call.Intrinsic().Name() == "llvm.amdgcn.kill", "a callbr must call inline assembly or llvm.amdgcn.kill")
	c.require(!call.HasBundles(), "a callbr of an intrinsic cannot have operand bundles")
	c.require(call.NumSuccs() == 2 && isUnreachable(call.Succ(1).First()),
		"a callbr of llvm.amdgcn.kill must have one indirect target, which is unreachable")
}

func isUnreachable(v *ir.Value) bool {
	return v != nil && (v.Op() == ir.OpUnreachable || v.Intrinsic().Name() == "llvm.amdgcn.unreachable")
}

// abiAttrs lists the attributes that decide where an argument is passed.
var abiAttrs = [...]ir.AttrKind{
	ir.AttrSRet, ir.AttrByVal, ir.AttrInAlloca, ir.AttrInReg, ir.AttrAlignStack, ir.AttrSwiftSelf, ir.AttrSwiftAsync,
	ir.AttrSwiftError, ir.AttrPreallocated, ir.AttrByRef,
}

func (c *Checker) checkMustTail(call ir.Call) {
	caller, callee := c.fn.Signature(), call.Signature()
	c.require(call.Callee().Op() != ir.OpInlineAsm, "inline assembly cannot be musttail")
	c.require(caller.IsVariadic() == callee.IsVariadic(), "a musttail call must be variadic exactly if its caller is")
	c.require(caller.Result() == callee.Result(), "a musttail call must have its caller's result type")
	c.require(c.fn.Conv == call.Conv(), "a musttail call must have its caller's calling convention")
	result, next := call.Value, call.Next()
	if next.Op() == ir.OpBitCast && next.Operand(0) == result {
		result, next = next, next.Next()
	}
	c.require(next.Op() == ir.OpRet, "a musttail call must be followed by ret")
	c.require(next.NumOperands() == 0 || next.Operand(0) == result || next.Operand(0).IsUndefOrPoison(),
		"the result of a musttail call must be returned")
	if call.Conv() == ir.ConvTail || call.Conv() == ir.ConvSwiftTail {
		c.require(!caller.IsVariadic(), "a musttail call of this calling convention cannot be variadic")
		for _, kind := range [...]ir.AttrKind{ir.AttrInAlloca, ir.AttrInReg, ir.AttrSwiftError, ir.AttrPreallocated, ir.AttrByRef} {
			if c.fn.Attrs().FindParam(kind) >= 0 || call.Attrs().FindParam(kind) >= 0 {
				c.failf("a musttail call of this calling convention, and its caller, cannot use %s", kind)
			}
		}
		return
	}
	c.require(caller == callee || kindOfCallee(call.Callee()) == intrinsicCallee, "a musttail call must have its caller's parameter types")
	for i := range caller.Params() {
		if !passedAlike(c.fn.Attrs().Param(i), call.Attrs().Param(i)) {
			c.failf("a musttail call must pass argument %d the way its caller gets it", i+1)
		}
	}
}

func passedAlike(s, t *ir.AttrSet) bool {
	for _, kind := range abiAttrs {
		a, _ := s.Get(kind)
		if b, _ := t.Get(kind); !a.Equal(b) {
			return false
		}
	}
	return !s.Has(ir.AttrByVal) && !s.Has(ir.AttrByRef) || s.Number(ir.AttrAlign) == t.Number(ir.AttrAlign)
}
