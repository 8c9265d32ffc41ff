package divergence

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/target"
)

// A behavior says how an instruction's divergence depends on that of its operands.
type behavior uint8

const (
	likeOperands behavior = iota
	alwaysDivergent
	alwaysUniform
)

// A model knows the sources of divergence on one family of GPUs.
type model uint8

const (
	unknownGPU model = iota
	nvptx
	amdgpu
)

// The address spaces in which one address may name different memory in each thread, on both families.
const (
	genericSpace = 0
	privateSpace = 5
)

func modelOf(triple target.Triple) model {
	switch triple.Arch {
	case target.NVPTX, target.NVPTX64:
		return nvptx
	case target.AMDGCN:
		return amdgpu
	}
	return unknownGPU
}

func (m model) argumentDiverges(f *ir.Function, arg *ir.Value) bool {
	switch f.Conv.String() {
	case "ptx_kernel", "amdgpu_kernel", "spir_kernel":
		return false
	}
	return m != amdgpu || !arg.ArgAttrs().Has(ir.AttrInReg) // which is a scalar register
}

func (m model) behavior(v *ir.Value) behavior {
	switch op := v.Op(); {
	case op == ir.OpLoad:
		space := v.Operand(0).Type().AddrSpace()
		if m == unknownGPU || space == genericSpace || space == privateSpace || m == nvptx && v.IsAtomic() {
			return alwaysDivergent
		}
	case op == ir.OpAtomicRMW, op == ir.OpCmpXchg, op == ir.OpVAArg:
		return alwaysDivergent
	case op.IsCall():
		if callee := (ir.Call{Value: v}).Target(); m == amdgpu && callee != nil && callee.IsIntrinsic() {
			return amdgpuIntrinsic(callee)
		}
		return alwaysDivergent
	}
	return likeOperands
}

func amdgpuIntrinsic(callee *ir.Function) behavior {
	name, isTarget := strings.CutPrefix(callee.Name(), "llvm.amdgcn.")
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	switch {
	case !isTarget:
		if callee.Intrinsic() == intrinsic.None || callee.Memory().At(ir.ArgMem).Reads() || callee.Memory().At(ir.OtherMem).Reads() {
			return alwaysDivergent
		}
		return likeOperands
	case startsWith("readfirstlane", "readlane", "ballot", "icmp", "fcmp", "if.break", "wave.reduce."):
		return alwaysUniform
	case startsWith("workgroup.id.", "dispatch.", "kernarg.segment.ptr", "implicitarg.ptr", "queue.ptr", "wavefrontsize", "s.",
		"rcp", "rsq", "sqrt", "sin", "cos", "exp2", "log", "fract", "frexp.", "fmed3", "div.", "class", "cvt."):
		return likeOperands
	}
	return alwaysDivergent
}
