package bitcode

import "github.com/ir-opt/iropt/ir"

func (e *encoder) putRelative(id uint64) { e.ops = append(e.ops, uint64(uint32(e.body.next-id))) }

// putValue puts an operand whose type a reader knows.
func (e *encoder) putValue(v *ir.Value) { e.putRelative(e.valueID(v)) }

// putTyped puts an operand, and its type if it is not defined yet.
func (e *encoder) putTyped(v *ir.Value) {
	id := e.valueID(v)
	if e.putRelative(id); id >= e.body.next {
		e.putType(v.Type())
	}
}

// putTypedRange puts the operands of v from first up to end.
func (e *encoder) putTypedRange(v *ir.Value, first, end int) {
	for i := first; i < end; i++ {
		e.putTyped(v.Operand(i))
	}
}

// putPair puts two operands of one type.
func (e *encoder) putPair(v *ir.Value, first int) {
	e.putTyped(v.Operand(first))
	e.putValue(v.Operand(first + 1))
}

// putLabels puts the operands of v from first up to end, which are blocks.
func (e *encoder) putLabels(v *ir.Value, first, end int) {
	for i := first; i < end; i++ {
		b, _ := v.Operand(i).AsBlock()
		e.put(e.blockIndex(b))
	}
}

func (e *encoder) putFlags(v *ir.Value) {
	if v.Flags() != 0 {
		e.put(encodeFlags(v.Operator(), v.Flags()))
	}
}

// instruction puts the record of v, and returns its code.
func (e *encoder) instruction(v *ir.Value) (code uint64) {
	switch op := v.Op(); op.Shape() {
	case ir.ShapeCall:
		return e.call(ir.Call{Value: v})
	case ir.ShapeBinary:
		e.putPair(v, 0)
		e.put(binaryCodes(v.Type()).code(op))
		code = funcBinary
	case ir.ShapeCompare:
		e.putPair(v, 0)
		e.put(uint64(v.Predicate()))
		code = funcCompare
	case ir.ShapeCast:
		e.putTyped(v.Operand(0))
		e.put(e.types.id(v.Type()), castCodes.code(op))
		code = funcCast
	case ir.ShapeUnary:
		if e.putTyped(v.Operand(0)); op == ir.OpFreeze {
			return funcFreeze
		}
		e.put(0)
		code = funcUnary
	default:
		return e.otherInstruction(v)
	}
	e.putFlags(v)
	return code
}

func (e *encoder) otherInstruction(v *ir.Value) uint64 {
	n := v.NumOperands()
	switch v.Op() {
	case ir.OpLoad:
		e.putTyped(v.Operand(0))
		e.putType(v.Type())
		return e.access(v, funcLoad, funcAtomicLoad)
	case ir.OpStore:
		e.putTyped(v.Operand(1))
		e.putTyped(v.Operand(0))
		return e.access(v, funcStore, funcAtomicStore)
	case ir.OpAlloca:
		return e.alloca(ir.Alloca{Value: v})
	case ir.OpGEP:
		e.put(encodeFlags(ir.OpGEP, v.Flags()), e.types.id(ir.GEP{Value: v}.SourceType()))
		e.putTypedRange(v, 0, n)
		return funcGEP
	case ir.OpPhi:
		e.putType(v.Type())
		for value, pred := range (ir.Phi{Value: v}).Incoming() {
			e.put(encodeSigned(int64(e.body.next-e.valueID(value))), e.blockIndex(pred))
		}
		e.putFlags(v)
		return funcPhi
	case ir.OpSelect:
		e.putPair(v, 1)
		e.putTyped(v.Operand(0))
		e.putFlags(v)
		return funcSelect
	case ir.OpVAArg:
		e.putType(v.Operand(0).Type())
		e.putValue(v.Operand(0))
		e.putType(v.Type())
		return funcVAArg
	case ir.OpExtractElement:
		e.putTypedRange(v, 0, n)
		return funcExtractElement
	case ir.OpInsertElement:
		e.putPair(v, 0)
		e.putTyped(v.Operand(2))
		return funcInsertElement
	case ir.OpShuffleVector:
		e.putPair(v, 0)
		e.putValue(v.Operand(2))
		return funcShuffle
	case ir.OpExtractValue:
		e.putMember(v)
		return funcExtractValue
	case ir.OpInsertValue:
		e.putMember(v)
		return funcInsertValue
	case ir.OpFence, ir.OpCmpXchg, ir.OpAtomicRMW:
		return e.atomic(v)
	}
	return e.controlInstruction(v)
}

func (e *encoder) putMember(v *ir.Value) {
	e.putTypedRange(v, 0, v.NumOperands())
	for _, i := range v.Indices() {
		e.put(uint64(i))
	}
}

func (e *encoder) access(v *ir.Value, plainCode, atomicCode uint64) uint64 {
	if e.put(encodeAlign(v.Align()), bit(v.HasMark(ir.MarkVolatile))); v.Ordering() == ir.NotAtomic {
		return plainCode
	}
	e.putOrdering(v)
	return atomicCode
}

func (e *encoder) putOrdering(v *ir.Value) {
	e.put(uint64(v.Ordering()), e.syncScopes.ids[v.SyncScope()])
}

func (e *encoder) atomic(v *ir.Value) uint64 {
	if v.Op() == ir.OpFence {
		e.putOrdering(v)
		return funcFence
	}
	e.putTypedRange(v, 0, 2)
	volatile := bit(v.HasMark(ir.MarkVolatile))
	if v.Op() == ir.OpAtomicRMW {
		e.put(uint64(v.RMWOp()), volatile)
		e.putOrdering(v)
		e.put(encodeAlign(v.Align()))
		return funcAtomicRMW
	}
	e.putValue(v.Operand(2))
	e.put(volatile)
	e.putOrdering(v)
	e.put(uint64(v.FailureOrdering()), bit(v.HasMark(ir.MarkWeak)), encodeAlign(v.Align()))
	return funcCmpXchg
}

func (e *encoder) alloca(a ir.Alloca) uint64 {
	align := encodeAlign(a.Align())
	e.putType(a.AllocatedType())
	e.putTypedIDs(a.Count())
	e.put(align&(1<<allocaLowAlignBits-1) | align>>allocaLowAlignBits<<allocaHighAlignShift | allocaHasType |
		bit(a.HasMark(ir.MarkInAlloca))*allocaInAlloca | bit(a.HasMark(ir.MarkSwiftError))*allocaSwiftError)
	if space := a.Type().AddrSpace(); space != e.module.Layout().AllocaAddrSpace() {
		e.put(uint64(space))
	}
	return funcAlloca
}

// controlInstruction puts a terminator that is no call, or an exception pad.
func (e *encoder) controlInstruction(v *ir.Value) uint64 {
	n := v.NumOperands()
	switch v.Op() {
	case ir.OpRet:
		e.putTypedRange(v, 0, n)
		return funcRet
	case ir.OpBr:
		e.putLabels(v, 0, n)
		return funcBr
	case ir.OpCondBr:
		e.putLabels(v, 1, n)
		e.putValue(v.Operand(0))
		return funcBr
	case ir.OpSwitch:
		e.putType(v.Operand(0).Type())
		e.putValue(v.Operand(0))
		e.putLabels(v, 1, 2)
		for i := 2; i < n; i += 2 {
			e.putIDs(v.Operand(i))
			e.putLabels(v, i+1, i+2)
		}
		return funcSwitch
	case ir.OpIndirectBr:
		e.putType(v.Operand(0).Type())
		e.putBranch(v)
		return funcIndirectBr
	case ir.OpResume:
		e.putTyped(v.Operand(0))
		return funcResume
	case ir.OpCleanupRet:
		e.putBranch(v)
		return funcCleanupRet
	case ir.OpCatchRet:
		e.putBranch(v)
		return funcCatchRet
	case ir.OpCatchSwitch:
		handlers := 1 + int(bit(v.HasMark(ir.MarkHasUnwind)))
		e.putValue(v.Operand(0))
		e.put(uint64(n - handlers))
		e.putLabels(v, handlers, n)
		e.putLabels(v, 1, handlers)
		return funcCatchSwitch
	case ir.OpCatchPad, ir.OpCleanupPad:
		e.putValue(v.Operand(0))
		e.put(uint64(n - 1))
		if e.putTypedRange(v, 1, n); v.Op() == ir.OpCatchPad {
			return funcCatchPad
		}
		return funcCleanupPad
	case ir.OpLandingPad:
		e.put(e.types.id(v.Type()), bit(v.HasMark(ir.MarkCleanup)), uint64(n))
		for _, clause := range v.Operands() {
			e.put(bit(clause.Type().IsArray()))
			e.putTyped(clause)
		}
		return funcLandingPad
	}
	return funcUnreachable
}

// putBranch puts a value, and the blocks that follow it.
func (e *encoder) putBranch(v *ir.Value) {
	e.putValue(v.Operand(0))
	e.putLabels(v, 1, v.NumOperands())
}

var tailBits = [...]uint64{ir.Tail: callTail, ir.MustTail: callTail | callMustTail, ir.NoTail: callNoTail}

func (e *encoder) call(call ir.Call) (code uint64) {
	if call.HasBundles() {
		e.bundles(call)
	}
	e.put(e.attrListNumber(call.Attrs()))
	conv, end := uint64(call.Conv()), call.NumOperands()-1
	switch call.Op() {
	case ir.OpCall:
		code = funcCall
		e.put(conv<<callConvShift | callHasType | tailBits[call.Tail()] | bit(call.Flags() != 0)*callHasFastMath)
		e.putFlags(call.Value)
	case ir.OpInvoke:
		code = funcInvoke
		e.put(conv | invokeHasType)
		e.putLabels(call.Value, end-2, end)
	default:
		code = funcCallBr
		indirect := call.NumSuccs() - 1
		e.put(conv<<callConvShift|callHasType, e.blockIndex(call.Succ(0)), uint64(indirect))
		e.putLabels(call.Value, end-indirect, end)
	}
	e.putType(call.Signature())
	e.putTyped(call.Callee())
	params := call.Signature().Params()
	for i, t := range params {
		if t.Kind() == ir.MetadataType {
			e.putMetadata(call.Operand(i))
		} else {
			e.putValue(call.Operand(i))
		}
	}
	e.putTypedRange(call.Value, len(params), call.NumArgs())
	return code
}

func (e *encoder) putMetadata(operand *ir.Value) {
	if r, ok := operand.AsLocalMetadata(); ok {
		e.putRelative(e.locationID(r))
		return
	}
	n, _ := operand.AsMetadata()
	e.putRelative(e.metadataID(n))
}

func (e *encoder) bundles(call ir.Call) {
	for _, bundle := range call.Bundles() {
		e.put(e.bundleTags.ids[bundle.Tag])
		for _, input := range bundle.Inputs {
			if input.Type().Kind() == ir.MetadataType {
				e.put(bundleMetadata)
				e.putMetadata(input)
			} else {
				e.putTyped(input)
			}
		}
		e.emit(funcBundle)
	}
}
