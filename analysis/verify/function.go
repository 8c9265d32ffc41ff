package verify

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// The calling conventions of particular targets that have rules, by LLVM's numbers.
const (
	convAnyReg        ir.CallConv = 13
	convPTXKernel     ir.CallConv = 71
	convPTXDevice     ir.CallConv = 72
	convSPIRKernel    ir.CallConv = 76
	convIntelOCL      ir.CallConv = 77
	convX86Interrupt  ir.CallConv = 83
	convAMDVertex     ir.CallConv = 87
	convAMDGeometry   ir.CallConv = 88
	convAMDPixel      ir.CallConv = 89
	convAMDCompute    ir.CallConv = 90
	convAMDKernel     ir.CallConv = 91
	convAMDHull       ir.CallConv = 93
	convAMDLocal      ir.CallConv = 95
	convAMDExport     ir.CallConv = 96
	convAMDChain      ir.CallConv = 104
	convAMDChainKeeps ir.CallConv = 105
	convAMDWholeWave  ir.CallConv = 124
)

func (c *Checker) checkFunction(f *ir.Function) {
	c.fn, c.at = f, f.Value()
	c.checkSymbol(&f.Global)
	c.require(f.Linkage != ir.Common, "a function cannot have common linkage")
	c.checkSignature(f)
	c.checkAttrList(attrUse{f.Attrs(), f.Signature(), kindOfCallee(f.Value())})
	c.require(f.Attrs().NumParams() <= len(f.Args()), "there are attributes after the last parameter")
	c.require(!f.Has(ir.AttrBuiltin), "only a call can be builtin")
	c.require(!f.Has(ir.AttrJumpTable) || f.UnnamedAddr == ir.GloballyUnnamed, "a jumptable function must be unnamed_addr")
	c.checkConvention(f)
	for constant := range f.Constants() {
		c.checkConstant(constant)
	}
	if f.Value().HasAttachments() {
		c.checkFunctionMetadata(f)
	}
	c.checkDebugFunction(f)
	if f.IsDeclaration() {
		c.require(f.Personality == nil, "a declaration cannot have a personality")
		c.checkIntrinsicDeclaration(f)
		return
	}
	c.require(!f.IsIntrinsic(), "an intrinsic cannot be defined")
	c.checkBody(f)
}

func (c *Checker) checkSignature(f *ir.Function) {
	result := f.Signature().Result()
	c.require(result.Kind() != ir.FuncType && result.Kind() != ir.LabelType && result.Kind() != ir.MetadataType,
		"a function cannot return this type")
	ordinary, naked := !f.IsIntrinsic(), f.Has(ir.AttrNaked)
	if ordinary && (result.IsTokenLike() || result.Kind() == ir.AMXType) {
		c.failf("only an intrinsic can return %s", result)
	}
	for i, arg := range f.Args() {
		t, attrs := arg.Type(), f.Attrs().Param(i)
		if !t.IsFirstClass() || t.Kind() == ir.LabelType {
			c.failf("a parameter cannot have type %s", t)
		}
		if ordinary && (t.IsTokenLike() || t.Kind() == ir.AMXType || t.Kind() == ir.MetadataType) {
			c.failf("only an intrinsic can take %s", t)
		}
		c.require(!attrs.Has(ir.AttrSRet) || result.IsVoid(), "a function with an sret parameter must return void")
		c.require(!attrs.Has(ir.AttrElementType), "elementtype belongs on calls, not on functions")
		c.require(!naked || !arg.HasUses(), "a naked function cannot use its arguments")
	}
}

func (c *Checker) checkConvention(f *ir.Function) {
	attrs, args := f.Attrs(), f.Args()
	switch f.Conv {
	case convX86Interrupt:
		c.require(len(args) == 0 || attrs.Param(0).Has(ir.AttrByVal), "the first parameter of an interrupt handler must be byval")
		return
	case convAMDWholeWave:
		c.require(len(args) > 0 && args[0].Type().IsBool() && !attrs.Param(0).Has(ir.AttrInReg),
			"the first parameter of a whole-wave function must be an i1 that is not inreg")
	case convAMDKernel, convSPIRKernel, convAMDChain, convAMDChainKeeps:
		c.require(f.Signature().Result().IsVoid(), "a function of this calling convention must return void")
		c.checkShaderParams(f)
	case convAMDVertex, convAMDHull, convAMDGeometry, convAMDPixel, convAMDCompute:
		c.checkShaderParams(f)
	case ir.ConvFast, ir.ConvCold, convIntelOCL, convPTXKernel, convPTXDevice:
	default:
		return
	}
	c.require(!f.Signature().IsVariadic(), "a function of this calling convention cannot be variadic")
}

func (c *Checker) checkShaderParams(f *ir.Function) {
	for i, arg := range f.Args() {
		attrs := f.Attrs().Param(i)
		c.require(!attrs.Has(ir.AttrSRet), "this calling convention does not allow sret")
		if f.Conv != convSPIRKernel {
			c.require(!attrs.PassesCopy(), "this calling convention does not allow byval, inalloca or preallocated")
			c.require(!attrs.Has(ir.AttrByRef) || arg.Type().AddrSpace() != c.module.Layout().AllocaAddrSpace(),
				"this calling convention does not allow byref in the stack's address space")
		}
	}
}

func (c *Checker) checkFunctionMetadata(f *ir.Function) {
	profiles, types := 0, 0
	for kind, n := range f.Value().Attachments() {
		switch kind {
		case ir.MDProf:
			profiles++
			c.require(!f.IsDeclaration(), "a declaration cannot have !prof")
			c.checkEntryCount(n)
		case ir.MDKCFIType:
			types++
			c.requireOf(n, n.NumOperands() == 1 && isIntOfWidth(n.Operand(0).Const(), 32), "!kcfi_type must hold one i32 constant")
		}
	}
	c.require(profiles <= 1 && (types <= 1 || f.IsDeclaration()), "a function can have only one !prof and one !kcfi_type")
}

func (c *Checker) checkEntryCount(n *ir.Metadata) {
	switch n.Operand(0).Text() {
	case "unknown":
		c.checkUnknownProfile(n)
	case "function_entry_count", "synthetic_function_entry_count":
		c.requireOf(n, n.Operand(1).Const() != nil, "an entry count must be a constant")
	default:
		c.requireOf(n, false, "a function's !prof must be a function_entry_count or a synthetic_function_entry_count")
	}
}

// checkIntrinsicDeclaration has the few rules that hold of an intrinsic even if nothing calls it.
func (c *Checker) checkIntrinsicDeclaration(f *ir.Function) {
	params, result := f.Signature().Params(), f.Signature().Result()
	switch f.Intrinsic() {
	case intrinsic.ExperimentalGCGetPointerBase:
		c.require(len(params) == 1 && result.IsPointer() && params[0] == result, "gc.get.pointer.base must take and return one type of pointer")
	case intrinsic.ExperimentalGCGetPointerOffset:
		c.require(len(params) == 1 && params[0].IsPointer() && result.IsInt(), "gc.get.pointer.offset must take a pointer and return an integer")
	}
}
