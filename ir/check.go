package ir

import (
	"errors"
	"fmt"
)

// Check returns nil if an instruction is well formed in itself, and otherwise the reason. It looks
// at the operands' kinds and types and at the instruction's own properties, and not at where they
// stand in the function: that is left to package verify. Other values than instructions pass.
func (v *Value) Check() error {
	if !v.IsInstruction() {
		return nil
	}
	if n := &operandCounts[v.op]; v.numOperands < n.least || n.most != many && v.numOperands > n.most {
		return fmt.Errorf("%d is the wrong number of operands", v.numOperands)
	}
	for i, operands := 0, v.operands(); i < len(operands); i++ {
		if operands[i].value == nil {
			return fmt.Errorf("operand %d is missing", i)
		}
	}
	if v.flags != 0 && v.flags&^v.AllowedFlags() != 0 {
		return fmt.Errorf("it cannot have the flags %s", v.flags&^v.AllowedFlags())
	}
	switch v.op {
	case OpLoad, OpStore:
		return Access{v}.checkLoadOrStore()
	case OpGEP:
		return GEP{v}.check()
	case OpCall, OpInvoke, OpCallBr:
		return Call{v}.check()
	case OpAlloca:
		return Alloca{v}.check()
	case OpICmp, OpFCmp:
		return v.checkCompare()
	case OpPhi:
		return v.checkPhi()
	case OpSelect:
		return v.checkSelect()
	case OpFence, OpCmpXchg, OpAtomicRMW:
		return v.checkAtomic()
	case OpExtractElement, OpInsertElement:
		return v.checkLane()
	case OpShuffleVector:
		return v.checkShuffle()
	case OpExtractValue, OpInsertValue:
		return v.checkMember()
	case OpLandingPad:
		return v.checkLandingPad()
	case OpCatchPad, OpCleanupPad:
		return v.checkFunclet()
	case OpVAArg:
		return checkValueType(v.typ)
	}
	switch {
	case v.op.IsTerminator():
		return v.checkTerminator()
	case v.op.IsCast():
		return CheckCast(v.op, v.operandType(0), v.typ)
	}
	return v.checkArithmetic()
}

const many = -1

var operandCounts = func() (counts [256]struct{ least, most int32 }) {
	set := func(least, most int32, ops ...Opcode) {
		for _, op := range ops {
			counts[op].least, counts[op].most = least, most
		}
	}
	for op := OpRet; op.IsInstruction(); op++ {
		if op.IsBinary() || op.IsCompare() {
			set(2, 2, op)
		} else {
			set(1, 1, op)
		}
	}
	set(0, 0, OpUnreachable, OpFence)
	set(0, 1, OpRet)
	set(1, 2, OpCleanupRet)
	set(2, 2, OpCatchRet, OpStore, OpAtomicRMW, OpExtractElement, OpInsertValue)
	set(3, 3, OpCondBr, OpCmpXchg, OpSelect, OpInsertElement, OpShuffleVector)
	set(0, many, OpPhi, OpLandingPad)
	set(1, many, OpIndirectBr, OpCatchSwitch, OpGEP, OpCall, OpInvoke, OpCallBr, OpCatchPad, OpCleanupPad)
	set(2, many, OpSwitch)
	return counts
}()

func (v *Value) operandType(i int) *Type { return v.use(i).value.typ }

// mistyped is the error for something that has type t and must be what want describes.
func mistyped(what string, t *Type, want string) error {
	return fmt.Errorf("%s has type %s, but must be %s", what, t, want)
}

func (v *Value) checkResult(want *Type) error {
	if v.typ != want {
		return mistyped("the result", v.typ, want.String())
	}
	return nil
}

// checkValueType refuses the types that no instruction's result can have.
func checkValueType(t *Type) error {
	if !t.IsFirstClass() || t.kind == MetadataType {
		return fmt.Errorf("no value can have type %s", t)
	}
	return nil
}

// IsTokenLike reports whether values of type t must not be hidden behind a phi, a select or a call.
func (t *Type) IsTokenLike() bool {
	return t.kind == TokenType || t.kind == TargetType && t.TargetProperties().IsTokenLike
}

func (v *Value) checkArithmetic() error {
	t := v.operandType(0)
	switch {
	case v.numOperands == 2 && v.operandType(1) != t:
		return fmt.Errorf("the operands differ in type: %s and %s", t, v.operandType(1))
	case v.typ != t:
		return v.checkResult(t)
	case v.op == OpFreeze:
		return checkValueType(t)
	case v.op.TakesFloats():
		if !t.Scalar().IsFloat() {
			return mistyped("the operand", t, "floating-point")
		}
	case !t.Scalar().IsInt():
		return mistyped("the operand", t, "an integer or a vector of integers")
	}
	return nil
}

func (v *Value) checkCompare() error {
	t := v.operandType(0)
	switch scalar := t.Scalar(); {
	case v.operandType(1) != t:
		return fmt.Errorf("the operands differ in type: %s and %s", t, v.operandType(1))
	case v.op == OpICmp && !v.Predicate().IsInt(), v.op == OpFCmp && !v.Predicate().IsFloat():
		return errors.New("the condition is not one of this comparison's")
	case v.op == OpICmp && !scalar.IsInt() && !scalar.IsPointer():
		return mistyped("the operand", t, "an integer, a pointer or a vector of them")
	case v.op == OpFCmp && !scalar.IsFloat():
		return mistyped("the operand", t, "floating-point")
	case !v.typ.Scalar().IsBool() || !v.typ.SameShape(t):
		return v.checkResult(t.WithScalar(t.module.common.i1))
	}
	return nil
}

// CheckCast returns nil if the cast op can turn one type into the other, and otherwise the reason.
func CheckCast(op Opcode, from, to *Type) error {
	if rule := brokenCastRule(op, from, to); rule != "" {
		return fmt.Errorf("invalid cast from %s to %s: %s %s", from, to, op, rule)
	}
	return nil
}

func brokenCastRule(op Opcode, from, to *Type) string {
	if op == OpBitCast {
		return brokenBitCastRule(from, to)
	}
	source, dest := from.Scalar(), to.Scalar()
	between := func(s, d TypeKind) bool { return source.kind == s && dest.kind == d }
	var ok bool
	var rule string
	switch op {
	case OpTrunc:
		ok, rule = between(IntType, IntType) && source.count > dest.count, "makes an integer narrower"
	case OpZExt, OpSExt:
		ok, rule = between(IntType, IntType) && source.count < dest.count, "makes an integer wider"
	case OpFPTrunc:
		ok, rule = between(FloatType, FloatType) && source.bits > dest.bits, "makes a floating-point value narrower"
	case OpFPExt:
		ok, rule = between(FloatType, FloatType) && source.bits < dest.bits, "makes a floating-point value wider"
	case OpFPToUI, OpFPToSI:
		ok, rule = between(FloatType, IntType), "turns a floating-point value into an integer"
	case OpUIToFP, OpSIToFP:
		ok, rule = between(IntType, FloatType), "turns an integer into a floating-point value"
	case OpPtrToInt:
		ok, rule = between(PointerType, IntType), "turns a pointer into an integer"
	case OpPtrToAddr:
		ok = between(PointerType, IntType) && dest.Width() == from.module.layout.IndexWidth(source.AddrSpace())
		rule = "turns a pointer into an integer as wide as its address"
	case OpIntToPtr:
		ok, rule = between(IntType, PointerType), "turns an integer into a pointer"
	case OpAddrSpaceCast:
		ok, rule = between(PointerType, PointerType) && source != dest, "moves a pointer to another address space"
	default:
		rule = "is not a cast"
	}
	switch {
	case !ok:
		return rule
	case !from.SameShape(to):
		return "keeps the number of lanes"
	}
	return ""
}

func brokenBitCastRule(from, to *Type) string {
	source, dest := from.Scalar(), to.Scalar()
	lanes := func(t *Type) uint64 { return max(t.Len(), 1) }
	hasBits := func(t *Type) bool { return t.kind == IntType || t.kind == FloatType || t.kind == AMXType }
	switch {
	case !from.IsFirstClass() || !to.IsFirstClass() || from.IsAggregate() || to.IsAggregate():
		return "takes no aggregates"
	case source.IsPointer() != dest.IsPointer():
		return "turns pointers only into pointers"
	case source.IsPointer() && source != dest:
		return "keeps the address space"
	case source.IsPointer() && (lanes(from) != lanes(to) || from.scalable != to.scalable):
		return "keeps the number of pointers"
	case hasBits(source) != hasBits(dest), hasBits(source) && (from.bits != to.bits || from.scalable != to.scalable):
		return "keeps the size"
	}
	return ""
}

func (v *Value) checkPhi() error {
	if v.typ.IsTokenLike() {
		return errors.New("a token cannot pass through a phi")
	}
	for i, operands := 0, v.operands(); i < len(operands); i++ {
		if t := operands[i].value.typ; t != v.typ {
			return mistyped("an incoming value", t, v.typ.String())
		}
	}
	return checkValueType(v.typ)
}

func (v *Value) checkSelect() error {
	condition, t := v.operandType(0), v.operandType(1)
	switch {
	case v.operandType(2) != t:
		return fmt.Errorf("the two values differ in type: %s and %s", t, v.operandType(2))
	case t.IsTokenLike():
		return errors.New("a token cannot pass through a select")
	case !condition.Scalar().IsBool() || condition.IsVector() && !condition.SameShape(t):
		return mistyped("the condition", condition, "i1, or a vector of i1 as long as the values")
	case v.typ != t:
		return v.checkResult(t)
	}
	return checkValueType(t)
}

func (v *Value) checkLane() error {
	vector, index := v.operandType(0), v.operandType(v.NumOperands()-1)
	switch {
	case !vector.IsVector():
		return mistyped("the first operand", vector, "a vector")
	case !index.IsInt():
		return mistyped("the index", index, "an integer")
	case v.op == OpExtractElement:
		return v.checkResult(vector.elem)
	case v.operandType(1) != vector.elem:
		return mistyped("the element", v.operandType(1), vector.elem.String())
	}
	return v.checkResult(vector)
}

func (v *Value) checkShuffle() error {
	if err := checkShuffleOperands(v.Operand(0), v.Operand(1), v.Operand(2)); err != nil {
		return err
	}
	return v.checkResult(v.operandType(2).WithScalar(v.operandType(0).elem))
}

// checkShuffleOperands returns nil if these can be the operands of a shufflevector, and otherwise the reason.
func checkShuffleOperands(x, y, mask *Value) error {
	t := x.typ
	switch {
	case !t.IsVector() || y.typ != t:
		return fmt.Errorf("the operands must be vectors of one type, not %s and %s", t, y.typ)
	case !mask.typ.IsVector() || mask.typ.elem != t.module.common.i32 || mask.typ.scalable != t.scalable:
		return mistyped("the mask", mask.typ, "a vector of i32 that is scalable if the operands are")
	case mask.IsZero() || mask.IsUndefOrPoison():
		return nil
	case t.scalable:
		return errors.New("the mask of scalable vectors must be zeroinitializer, undef or poison")
	case mask.op != OpAggregate && mask.op != OpSplat:
		return errors.New("the mask must be a constant")
	}
	for _, lane := range mask.Operands() {
		if i, ok := lane.Uint64(); !lane.IsUndefOrPoison() && (!ok || i >= 2*t.count) {
			return fmt.Errorf("each lane of the mask must be poison or a number below %d", 2*t.count)
		}
	}
	return nil
}

func (v *Value) checkMember() error {
	aggregate := v.operandType(0)
	member := aggregate.Member(v.Indices()...)
	switch {
	case !aggregate.IsAggregate():
		return mistyped("the first operand", aggregate, "a struct or an array")
	case len(v.Indices()) == 0:
		return errors.New("there must be an index")
	case member == nil:
		return fmt.Errorf("an index is outside %s", aggregate)
	case v.op == OpExtractValue:
		return v.checkResult(member)
	case v.operandType(1) != member:
		return mistyped("the member", v.operandType(1), member.String())
	}
	return v.checkResult(aggregate)
}
