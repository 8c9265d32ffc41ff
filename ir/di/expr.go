package di

import "iter"

// OpArgs returns how many elements of an expression follow op as its arguments.
func OpArgs(op uint64) int {
	switch op {
	case OpConvert, OpFragment, OpExtractBitsSext, OpExtractBitsZext, OpBregx:
		return 2
	case OpConstu, OpConsts, OpDerefSize, OpPlusUconst, OpTagOffset, OpEntryValue, OpArg, OpRegx:
		return 1
	}
	if OpBreg0 <= op && op <= OpBreg31 {
		return 1
	}
	return 0
}

// Operations yields each operation of an expression, as its opcode followed by its arguments, with the index at which
// it starts. It stops before an operation that lacks arguments.
func Operations(elements []uint64) iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		for i := 0; i < len(elements); {
			end := i + 1 + OpArgs(elements[i])
			if end > len(elements) || !yield(i, elements[i:end:end]) {
				return
			}
			i = end
		}
	}
}

// IsValidExpression reports whether elements are a well-formed expression. As in LLVM, whatever follows a register or an
// entry value is taken on trust.
func IsValidExpression(elements []uint64) bool {
	end := 0
	for i, op := range Operations(elements) {
		end = i + len(op)
		last := end == len(elements)
		switch code := op[0]; {
		case OpReg0 <= code && code <= OpBreg31:
			return true
		case code == OpFragment:
			return last
		case code == OpEntryValue:
			return op[1] == 1 && (i == 0 || i == 2 && elements[0] == OpArg && elements[1] == 0)
		case code == OpStackValue:
			if !last && elements[end] != OpFragment {
				return false
			}
		case code == OpSwap:
			if len(elements) == 1 {
				return false
			}
		case !allowedAnywhere(code):
			return false
		}
	}
	return end == len(elements)
}

func allowedAnywhere(op uint64) bool {
	switch op {
	case OpImplicitPointer, OpConvert, OpArg, OpTagOffset, OpExtractBitsSext, OpExtractBitsZext,
		OpConstu, OpConsts, OpLit0, OpPlusUconst, OpPlus, OpMinus, OpMul, OpDiv, OpMod, OpNeg, OpAbs,
		OpOr, OpAnd, OpXor, OpNot, OpShl, OpShr, OpShra, OpEq, OpNe, OpGt, OpGe, OpLt, OpLe,
		OpDeref, OpDerefSize, OpXderef, OpDup, OpOver, OpRot, OpRegx, OpBregx, OpPushObjectAddress:
		return true
	}
	return false
}

// Fragment returns the bits of its variable that an expression describes, if it describes only some.
func Fragment(elements []uint64) (offset, size uint64, ok bool) {
	for _, op := range Operations(elements) {
		if op[0] == OpFragment {
			return op[1], op[2], true
		}
	}
	return 0, 0, false
}
