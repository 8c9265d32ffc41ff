package instcombine

import (
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A rewrite returns the value that takes v's place, v itself if it has changed or erased v, or nil. One
// that returns nil has changed nothing.
type rewrite func(c *combiner, v *ir.Value) *ir.Value

func (r rewrite) name() string {
	name := runtime.FuncForPC(reflect.ValueOf(r).Pointer()).Name()
	return name[strings.LastIndexByte(name, '.')+1:]
}

// steps are the rewrites of one opcode. Where there are late ones, the rules are tried between the two.
type steps struct{ early, late []rewrite }

type do = *combiner

var table = func() (t [private.NumOpcodes]steps) {
	add := func(early, late []rewrite, ops ...ir.Opcode) {
		for _, op := range ops {
			t[op] = steps{append(t[op].early, early...), append(t[op].late, late...)}
		}
	}
	early := func(ops []ir.Opcode, rewrites ...rewrite) { add(rewrites, nil, ops...) }
	late := func(ops []ir.Opcode, rewrites ...rewrite) { add(nil, rewrites, ops...) }
	type on = []ir.Opcode
	var (
		sums    = on{ir.OpAdd, ir.OpSub, ir.OpMul}
		bitwise = on{ir.OpAnd, ir.OpOr, ir.OpXor}
		shifts  = on{ir.OpShl, ir.OpLShr, ir.OpAShr}
		divides = on{ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem}
		floats  = on{ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv}
		resizes = on{ir.OpTrunc, ir.OpZExt, ir.OpSExt}
		casts   = on{ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPTrunc, ir.OpFPExt, ir.OpBitCast, ir.OpPtrToInt, ir.OpIntToPtr}
		tests   = on{ir.OpICmp, ir.OpFCmp}
		binary  = slices.Concat(sums, bitwise, shifts, divides, floats, tests, on{ir.OpFRem})
	)

	early(binary, do.orderOperands)
	early(slices.Concat(bitwise, shifts, on{ir.OpTrunc}), do.trimOperands)
	early(on{ir.OpAnd, ir.OpOr, ir.OpSelect}, do.joinConditions)
	early(on{ir.OpSub}, do.subtractPointers)
	early(resizes, do.computeInResultType)
	early(on{ir.OpICmp}, do.compareOffsets, do.compareBeforeCasts, do.compareRoundTrip)
	early(on{ir.OpSelect}, do.makeBitwise, do.selectOnInverse)
	early(on{ir.OpCall, ir.OpInvoke}, do.combineCall)

	late(on{ir.OpXor}, do.absorbNot, do.joinDiffering)
	late(bitwise, do.minimizeBitwise)
	late(slices.Concat(bitwise, on{ir.OpSelect}), do.minimizeConditions)
	late(on{ir.OpOr}, do.recognizePermutation)
	late(slices.Concat(sums, bitwise, floats), do.unswapOperands)
	late(binary, do.shuffleLast)
	late(slices.Concat(bitwise, on{ir.OpAdd, ir.OpMul}), do.regroup)
	late(sums, do.gatherTerms, do.narrowArithmetic)
	late(on{ir.OpSub, ir.OpICmp}, do.invertBothOperands)
	late(on{ir.OpSub}, do.absorbNegation)
	late(floats, do.regroupFloats)
	late(on{ir.OpFDiv}, do.divideByMultiplying)
	late(on{ir.OpFPToUI, ir.OpFPToSI, ir.OpFPTrunc, ir.OpFPExt}, do.skipExactConversion)
	late(on{ir.OpFPTrunc}, do.narrowFloat, do.narrowLibraryCall)
	late(on{ir.OpFPToUI, ir.OpFPToSI, ir.OpFPTrunc, ir.OpFPExt, ir.OpBitCast}, do.skipLosslessCast)
	late(on{ir.OpPtrToInt, ir.OpIntToPtr}, do.castAtPointerWidth)
	late(on{ir.OpPtrToInt}, do.addressOfOffset)
	late(on{ir.OpBitCast}, do.retypeLoad, do.signAsInteger)
	late(on{ir.OpICmp}, do.makeVectorOrderStrict, do.trimCompared, do.compareFewValues, do.compareBooleans, do.compareByBits, do.compareByRange, do.preferPositivePredicate)
	late(on{ir.OpFCmp}, do.compareBeforeConversion)
	late(on{ir.OpSelect}, do.refineArms, do.chooseWithinArm, do.clampBeforeOperation, do.selectByEquality, do.selectOperands, do.selectIndex, do.selectOnConnective, do.foldIntoPhi)
	late(slices.Concat(binary, resizes, casts, on{ir.OpFNeg}), do.foldIntoSelect, do.foldIntoPhi)
	late(slices.Concat(bitwise, shifts), do.foldKnownBits)
	late(slices.Concat(sums, shifts, on{ir.OpOr, ir.OpTrunc, ir.OpZExt, ir.OpUIToFP}), do.inferFlags)

	early(on{ir.OpAlloca}, do.allocateArray, do.removeAllocation, do.readFromOriginal)
	early(on{ir.OpLoad}, do.loadFromNowhere, do.unpackLoad, do.forwardLoad, do.accessNonNull, do.loadFromSelect)
	early(on{ir.OpStore}, do.storeToNowhere, do.retypeStore, do.unpackStore, do.removeIdleStore, do.removeOverwrittenStore, do.accessNonNull)
	early(on{ir.OpFence}, do.removeRepeatedFence)
	early(on{ir.OpGEP}, do.countBytes, do.resizeIndices, do.splitIndices, do.mergeOffsets, do.rescaleIndex, do.splitSum, do.inferAddressFlags, do.foldIntoSelect)
	early(on{ir.OpPhi}, do.poisonDeadEntries, do.sinkCommonOperation, do.removeDeadWeb, do.collapseWeb, do.mergeEqualPhis, do.narrowPhi, do.phiOfCondition)
	early(on{ir.OpExtractValue}, do.extractFromSource, do.useHalfOfChecked, do.foldIntoSelect, do.foldIntoPhi)
	early(on{ir.OpInsertValue}, do.removeOverwrittenMember, do.reuseAggregate)
	early(on{ir.OpExtractElement}, do.trimLanes, do.extractEarlier)
	early(on{ir.OpInsertElement}, do.trimLanes, do.shuffleInsertions)
	early(on{ir.OpShuffleVector}, do.trimLanes, do.dropIdleSide, do.mergeShuffles, do.blendConstants)
	early(on{ir.OpFreeze}, do.freezeConstant, do.shareFreeze, do.freezeEarlier)
	early(on{ir.OpBr}, do.mergeStores)
	early(on{ir.OpCondBr}, do.branchOnConstant, do.simplifyBranch)
	early(on{ir.OpSwitch}, do.branchOnConstant, do.undoInCases)
	early(on{ir.OpRet}, do.returnNonNull, do.returnAllowedClass)
	early(on{ir.OpUnreachable}, do.eraseBeforeUnreachable)
	late(on{ir.OpCall}, do.foldIntrinsicIntoChoice)
	return t
}()

var (
	onOrdinaryCall = []rewrite{do.callNowhere, do.useReturnedArgument, do.removeAllocation, do.freeOriginal, do.simplifyLibraryCall, do.passNonNull, do.inheritNoUnwind}
	onTransfer     = []rewrite{do.removeIdleTransfer, do.transferAsScalar, do.strengthenTransfer}
	onFunnel       = []rewrite{do.trimOperands, do.recognizePermutation}
	onExtreme      = []rewrite{do.mergeFloatExtremes, do.roundBeforeExtending}
)

// combineIntrinsic has the rewrites that are tried on an intrinsic before the rules.
func (c *combiner) combineIntrinsic(v *ir.Value) *ir.Value {
	switch v.Intrinsic() {
	case intrinsic.Memcpy, intrinsic.MemcpyInline, intrinsic.Memmove, intrinsic.Memset, intrinsic.MemsetInline:
		return c.firstOf(onTransfer, v)
	case intrinsic.LifetimeEnd:
		return c.removeEmptyLifetime(v)
	case intrinsic.StackRestore:
		return c.removeIdleRestore(v)
	case intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SSubWithOverflow, intrinsic.USubWithOverflow,
		intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow:
		return c.decideOverflow(v)
	case intrinsic.SAddSat, intrinsic.UAddSat, intrinsic.SSubSat, intrinsic.USubSat:
		return c.decideSaturation(v)
	case intrinsic.Ctpop, intrinsic.Ctlz, intrinsic.Cttz:
		return c.foldKnownBits(v)
	case intrinsic.FShl:
		return c.firstOf(onFunnel, v)
	case intrinsic.SCmp, intrinsic.UCmp:
		return c.decideThreeWay(v)
	case intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax:
		return c.unswapOperands(v)
	case intrinsic.ExperimentalNoaliasScopeDecl:
		return c.removeIdleScope(v)
	case intrinsic.Pow:
		return c.pow(v)
	case intrinsic.Cos, intrinsic.Cosh:
		return c.evenFunction(v)
	case intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc, intrinsic.Round, intrinsic.RoundEven, intrinsic.Rint, intrinsic.NearbyInt:
		return c.roundBeforeExtending(v)
	case intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum:
		return c.firstOf(onExtreme, v)
	case intrinsic.CopySign:
		return c.copyKnownSign(v)
	case intrinsic.FMA, intrinsic.FMulAdd:
		return c.simplifyMultiplyAdd(v)
	case intrinsic.IsFPClass:
		return c.simplifyClassTest(v)
	}
	return nil
}

func (c *combiner) foldIntrinsicIntoChoice(v *ir.Value) *ir.Value {
	if !isLanewise(v.Intrinsic()) || (ir.Call{Value: v}).Has(ir.AttrStrictFP) {
		return nil
	}
	if result := c.foldIntoSelect(v); result != nil {
		return result
	}
	return c.foldIntoPhi(v)
}

// orderOperands puts a constant operand on the right.
func (c *combiner) orderOperands(v *ir.Value) *ir.Value {
	if (v.Op().IsCommutative() || v.Op().IsCompare()) && v.Operand(0).IsConstant() && !v.Operand(1).IsConstant() {
		v.SwapOperands()
		return v
	}
	return nil
}

// commutes reports whether the first two operands of v can change places. Attributes would stay behind.
func commutes(v *ir.Value) bool {
	return v.Op().IsCommutative() || v.Intrinsic().IsCommutative() && ir.Call{Value: v}.Attrs().NumParams() == 0
}

// unswapOperands finds an operation that commutes on two choices, each of which is what the other is not.
func (c *combiner) unswapOperands(v *ir.Value) *ir.Value {
	x, y := v.Operand(0), v.Operand(1)
	if x.Op() != y.Op() || !commutes(v) {
		return nil
	}
	var a, b *ir.Value
	switch {
	case x.Op() == ir.OpSelect && x.Operand(0) == y.Operand(0) && x.Operand(1) == y.Operand(2) && x.Operand(2) == y.Operand(1):
		a, b = x.Operand(1), x.Operand(2)
	case x.Op() == ir.OpPhi && x.Block() == y.Block() && x.NumOperands() == 2:
		other := func(i int) *ir.Value { return ir.Phi{Value: y}.ValueFor(ir.Phi{Value: x}.IncomingBlock(i)) }
		if a, b = x.Operand(0), x.Operand(1); other(0) != b || other(1) != a || !c.facts.IsAvailableIn(a, x.Block()) || !c.facts.IsAvailableIn(b, x.Block()) {
			return nil
		}
	default:
		return nil
	}
	return c.remake(v, v.Type(), a, b)
}
