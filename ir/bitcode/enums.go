package bitcode

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
)

// An enum maps the members of one of package ir's enumerations to their numbers in bitcode, and back. Orderings, predicates,
// atomicrmw operations, visibilities, storage classes, thread-local models and sanitizers have the same numbers in both.
type enum[E ~uint8] struct {
	codes   [256]uint8
	members [256]E
	known   [256]bool
}

func newEnum[E ~uint8](codes map[E]uint8) *enum[E] {
	e := new(enum[E])
	for member, code := range codes {
		e.codes[member], e.members[code], e.known[code] = code, member, true
	}
	return e
}

func (e *enum[E]) code(member E) uint64 { return uint64(e.codes[member]) }

func (e *enum[E]) member(code uint64) (E, bool) {
	return e.members[uint8(code)], code < uint64(len(e.known)) && e.known[code]
}

var (
	floatCodes = newEnum(map[apfloat.Format]uint8{
		apfloat.Single: 3, apfloat.Double: 4, apfloat.Half: 10, apfloat.X87: 13, apfloat.Quad: 14, apfloat.DoubleDouble: 15,
		apfloat.BFloat: 23,
	})
	linkageCodes = newEnum(map[ir.Linkage]uint8{
		ir.External: 0, ir.Appending: 2, ir.Internal: 3, ir.ExternWeak: 7, ir.Common: 8, ir.Private: 9,
		ir.AvailableExternally: 12, ir.Weak: 16, ir.WeakODR: 17, ir.LinkOnce: 18, ir.LinkOnceODR: 19,
	})
	unnamedAddrCodes = newEnum(map[ir.UnnamedAddr]uint8{ir.AddrMatters: 0, ir.GloballyUnnamed: 1, ir.LocallyUnnamed: 2})
	selectionCodes   = newEnum(map[ir.ComdatSelection]uint8{
		ir.SelectAny: 1, ir.SelectExactMatch: 2, ir.SelectLargest: 3, ir.SelectNoDeduplicate: 4, ir.SelectSameSize: 5,
	})
	castCodes = newEnum(map[ir.Opcode]uint8{
		ir.OpTrunc: 0, ir.OpZExt: 1, ir.OpSExt: 2, ir.OpFPToUI: 3, ir.OpFPToSI: 4, ir.OpUIToFP: 5, ir.OpSIToFP: 6,
		ir.OpFPTrunc: 7, ir.OpFPExt: 8, ir.OpPtrToInt: 9, ir.OpIntToPtr: 10, ir.OpBitCast: 11, ir.OpAddrSpaceCast: 12,
		ir.OpPtrToAddr: 13,
	})
	// Binary operations share their numbers, and are told apart by their operands.
	intOpCodes = newEnum(map[ir.Opcode]uint8{
		ir.OpAdd: 0, ir.OpSub: 1, ir.OpMul: 2, ir.OpUDiv: 3, ir.OpSDiv: 4, ir.OpURem: 5, ir.OpSRem: 6, ir.OpShl: 7,
		ir.OpLShr: 8, ir.OpAShr: 9, ir.OpAnd: 10, ir.OpOr: 11, ir.OpXor: 12,
	})
	floatOpCodes = newEnum(map[ir.Opcode]uint8{ir.OpFAdd: 0, ir.OpFSub: 1, ir.OpFMul: 2, ir.OpFDiv: 4, ir.OpFRem: 6})
	recordCodes  = newEnum(map[ir.RecordKind]uint8{
		ir.RecordValue: funcDebugValue, ir.RecordDeclare: funcDebugDeclare, ir.RecordAssign: funcDebugAssign,
		ir.RecordLabel: funcDebugLabel, ir.RecordDeclareValue: funcDebugDeclValue,
	})
	attrCodes = newEnum(map[ir.AttrKind]uint8{
		ir.AttrAlign: 1, ir.AttrAlwaysInline: 2, ir.AttrByVal: 3, ir.AttrInlineHint: 4, ir.AttrInReg: 5, ir.AttrMinSize: 6,
		ir.AttrNaked: 7, ir.AttrNest: 8, ir.AttrNoAlias: 9, ir.AttrNoBuiltin: 10, ir.AttrNoDuplicate: 12,
		ir.AttrNoImplicitFloat: 13, ir.AttrNoInline: 14, ir.AttrNonLazyBind: 15, ir.AttrNoRedZone: 16, ir.AttrNoReturn: 17,
		ir.AttrNoUnwind: 18, ir.AttrOptSize: 19, ir.AttrReadNone: 20, ir.AttrReadOnly: 21, ir.AttrReturned: 22,
		ir.AttrReturnsTwice: 23, ir.AttrSignExt: 24, ir.AttrAlignStack: 25, ir.AttrStackProtect: 26,
		ir.AttrStackProtectReq: 27, ir.AttrStackProtectStrong: 28, ir.AttrSRet: 29, ir.AttrSanitizeAddress: 30,
		ir.AttrSanitizeThread: 31, ir.AttrSanitizeMemory: 32, ir.AttrUWTable: 33, ir.AttrZeroExt: 34, ir.AttrBuiltin: 35,
		ir.AttrCold: 36, ir.AttrOptNone: 37, ir.AttrInAlloca: 38, ir.AttrNonNull: 39, ir.AttrJumpTable: 40,
		ir.AttrDereferenceable: 41, ir.AttrDereferenceableOrNull: 42, ir.AttrConvergent: 43, ir.AttrSafeStack: 44,
		ir.AttrSwiftSelf: 46, ir.AttrSwiftError: 47, ir.AttrNoRecurse: 48, ir.AttrAllocSize: 51, ir.AttrWriteOnly: 52,
		ir.AttrSpeculatable: 53, ir.AttrStrictFP: 54, ir.AttrSanitizeHWAddress: 55, ir.AttrNoCFCheck: 56,
		ir.AttrOptForFuzzing: 57, ir.AttrShadowCallStack: 58, ir.AttrSpeculativeLoadHardening: 59, ir.AttrImmArg: 60,
		ir.AttrWillReturn: 61, ir.AttrNoFree: 62, ir.AttrNoSync: 63, ir.AttrSanitizeMemTag: 64, ir.AttrPreallocated: 65,
		ir.AttrNoMerge: 66, ir.AttrNullPointerIsValid: 67, ir.AttrNoUndef: 68, ir.AttrByRef: 69, ir.AttrMustProgress: 70,
		ir.AttrNoCallback: 71, ir.AttrHot: 72, ir.AttrNoProfile: 73, ir.AttrVScaleRange: 74, ir.AttrSwiftAsync: 75,
		ir.AttrNoSanitizeCoverage: 76, ir.AttrElementType: 77, ir.AttrDisableSanitizerInstrumentation: 78,
		ir.AttrNoSanitizeBounds: 79, ir.AttrAllocAlign: 80, ir.AttrAllocPtr: 81, ir.AttrAllocKind: 82,
		ir.AttrPresplitCoroutine: 83, ir.AttrFnRetThunkExtern: 84, ir.AttrSkipProfile: 85, ir.AttrMemory: 86,
		ir.AttrNoFPClass: 87, ir.AttrOptDebug: 88, ir.AttrWritable: 89, ir.AttrCoroDestroyOnlyWhenComplete: 90,
		ir.AttrDeadOnUnwind: 91, ir.AttrRange: 92, ir.AttrSanitizeNumericalStability: 93, ir.AttrInitializes: 94,
		ir.AttrHybridPatchable: 95, ir.AttrSanitizeRealtime: 96, ir.AttrSanitizeRealtimeBlocking: 97, ir.AttrCoroElideSafe: 98,
		ir.AttrNoExt: 99, ir.AttrNoDivergenceSource: 100, ir.AttrSanitizeType: 101, ir.AttrCaptures: 102,
		ir.AttrDeadOnReturn: 103, ir.AttrSanitizeAllocToken: 104, ir.AttrNoCreateUndefOrPoison: 105,
	})

	codeModels = []string{"", "tiny", "small", "kernel", "medium", "large"}
)

// binaryCodes returns the numbers of the binary operations on values of type t.
func binaryCodes(t *ir.Type) *enum[ir.Opcode] {
	if t.Scalar().IsFloat() {
		return floatOpCodes
	}
	return intOpCodes
}

// fastMathBits begins with a bit that only old files have, and that stands for all the others.
var fastMathBits = []ir.Flags{
	ir.FastMath, ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.AllowReciprocal, ir.Contract, ir.ApproxFunc, ir.Reassoc,
}

// flagBits returns what each bit of an instruction's flags means, from the lowest. But for fast-math flags, they are the ones
// that the opcode allows, in the same order.
func flagBits(op ir.Opcode, room *[8]ir.Flags) []ir.Flags {
	allowed := op.AllowedFlags()
	if allowed == ir.FastMath {
		return fastMathBits
	}
	list := room[:0]
	for ; allowed != 0; allowed &= allowed - 1 {
		list = append(list, allowed&-allowed)
	}
	return list
}

func encodeFlags(op ir.Opcode, flags ir.Flags) (code uint64) {
	for i, flag := range flagBits(op, new([8]ir.Flags)) {
		if flags&flag != 0 && flag != ir.FastMath {
			code |= 1 << i
		}
	}
	return code
}

func decodeFlags(op ir.Opcode, code uint64) (flags ir.Flags) {
	for i, flag := range flagBits(op, new([8]ir.Flags)) {
		if code&(1<<i) != 0 {
			flags |= flag
		}
	}
	return flags
}

// encodeAlign returns one more than the logarithm, or 0 for none.
func encodeAlign(align ir.Align) uint64 { return uint64(bits.Len64(uint64(align))) }

// encodeSigned moves the sign to the lowest bit, so that small negative numbers are short. The least number is "-0".
func encodeSigned(x int64) uint64 {
	if x < 0 {
		return uint64(-x)<<1 | 1
	}
	return uint64(x) << 1
}

func decodeSigned(code uint64) int64 {
	switch {
	case code == 1:
		return -1 << 63
	case code&1 != 0:
		return -int64(code >> 1)
	}
	return int64(code >> 1)
}

// appendWords appends the 64-bit words of x from the lowest, each as if signed, and without leading zeros.
func appendWords(ops []uint64, x apint.Int) []uint64 {
	if x.IsUint64() {
		return append(ops, encodeSigned(int64(x.Uint64())))
	}
	n := x.BigUnsigned()
	data := n.FillBytes(make([]byte, (n.BitLen()+63)/64*8))
	for end := len(data); end > 0; end -= 8 {
		ops = append(ops, encodeSigned(int64(binary.BigEndian.Uint64(data[end-8:]))))
	}
	return ops
}

func decodeWords(width int, words []uint64) apint.Int {
	if len(words) == 1 {
		return apint.New(width, uint64(decodeSigned(words[0])))
	}
	var data []byte
	for _, word := range slices.Backward(words) {
		data = binary.BigEndian.AppendUint64(data, uint64(decodeSigned(word)))
	}
	return apint.FromBig(width, new(big.Int).SetBytes(data))
}

func bit(on bool) uint64 {
	if on {
		return 1
	}
	return 0
}
