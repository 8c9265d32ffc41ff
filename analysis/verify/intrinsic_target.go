package verify

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
)

func (c *Checker) checkTargetIntrinsic(call ir.Call, name string) {
	switch name {
	case "llvm.aarch64.ldxr", "llvm.aarch64.ldaxr", "llvm.arm.ldrex", "llvm.arm.ldaex":
		c.requireElementType(call, 0)
	case "llvm.aarch64.stxr", "llvm.aarch64.stlxr", "llvm.arm.strex", "llvm.arm.stlex":
		c.requireElementType(call, 1)
	case "llvm.aarch64.prefetch":
		c.requireAtMost(call, 1, 1, 3, 1, 1)
	case "llvm.aarch64.range.prefetch", "llvm.aarch64.range.prefetch.imm":
		c.requireAtMost(call, 1, 1, 1)
	case "llvm.nvvm.setmaxnreg.inc.sync.aligned.u32", "llvm.nvvm.setmaxnreg.dec.sync.aligned.u32":
		c.require(immediate(call, 0)%8 == 0, "the number of registers must be a multiple of 8")
	default:
		if name, ok := strings.CutPrefix(name, "llvm.amdgcn."); ok {
			c.checkAMDIntrinsic(call, name)
		}
	}
}

func (c *Checker) checkAMDIntrinsic(call ir.Call, name string) {
	inChain := c.fn.Conv == convAMDChain || c.fn.Conv == convAMDChainKeeps
	inReg := func(i int) bool { return call.HasAt(ir.OnParam(i), ir.AttrInReg) }
	switch name {
	case "cs.chain":
		c.require(inChain || slices.Contains([]ir.CallConv{convAMDCompute, convAMDExport, convAMDGeometry, convAMDHull, convAMDLocal, convAMDVertex}, c.fn.Conv),
			"a function of this calling convention cannot chain")
		c.require(inReg(2) && !inReg(3), "the scalar arguments must be inreg, and the vector arguments must not")
		c.require(isUnreachable(call.Next()), "llvm.amdgcn.cs.chain must be followed by unreachable")
	case "set.inactive.chain.arg":
		c.require(inChain, "this intrinsic needs a function of a chain calling convention")
		c.require(!inReg(1) && call.Arg(1).Op() == ir.OpArgument && !call.Arg(1).ArgAttrs().Has(ir.AttrInReg),
			"the value for inactive lanes must be a parameter that is not inreg")
	case "init.exec.from.input":
		c.require(call.Arg(0).ArgAttrs().Has(ir.AttrInReg), "the input must be an inreg parameter")
	case "call.whole.wave":
		c.checkWholeWaveCall(call)
	case "s.prefetch.data":
		space := call.Arg(0).Type().AddrSpace()
		c.require(space <= 1 || space == 4 || space > 9, "only global or constant memory can be prefetched")
	case "mfma.scale.f32.16x16x128.f8f6f4", "mfma.scale.f32.32x32x64.f8f6f4":
		c.checkPackedMatrix(call, 0, 3, 1)
		c.checkPackedMatrix(call, 1, 4, 1)
	case "wmma.f32.16x16x128.f8f6f4", "wmma.scale.f32.16x16x128.f8f6f4", "wmma.scale16.f32.16x16x128.f8f6f4":
		c.checkPackedMatrix(call, 1, 0, 2)
		c.checkPackedMatrix(call, 3, 2, 2)
	default:
		if strings.HasPrefix(name, "cooperative.atomic.") {
			scope, _ := call.Arg(call.NumArgs() - 1).AsMetadata()
			c.require(call.Arg(0).Type().AddrSpace() <= 1, "a cooperative atomic needs a generic or global pointer")
			c.require(isString(scope.Operand(0)), "the last argument must hold a metadata string")
		}
	}
}

func (c *Checker) checkWholeWaveCall(call ir.Call) {
	callee, ok := call.Arg(0).AsFunction()
	c.require(ok && callee.Conv == convAMDWholeWave && !callee.Signature().IsVariadic(),
		"the first argument must be a whole-wave function that is not variadic")
	params := callee.Signature().Params()
	c.require(len(params) == call.NumArgs() && params[0].IsBool(), "the callee must take an i1 and then the arguments")
	for i := 1; i < len(params); i++ {
		c.require(call.Arg(i).Type() == params[i] && call.HasAt(ir.OnParam(i), ir.AttrInReg) == callee.Attrs().Param(i).Has(ir.AttrInReg),
			"an argument differs from the callee's parameter in its type or in being inreg")
	}
}

// checkPackedMatrix makes sure that an argument has room for a matrix of the format that another names.
func (c *Checker) checkPackedMatrix(call ir.Call, matrix, format int, scale uint64) {
	c.requireAtMost(call, format, 4)
	words := [...]uint64{8, 8, 6, 6, 4} // for two formats of 8 bits, two of 6 and one of 4
	t := call.Arg(matrix).Type()
	c.require(t.IsFixedVector() && t.Elem() == c.module.Int(32) && t.Len()%scale == 0 &&
		slices.Contains(words[:], t.Len()/scale) && t.Len() >= scale*words[immediate(call, format)],
		"a matrix is not a vector of i32 that suits its format")
}
