package bitcode

import (
	"math"
	"slices"

	"github.com/ir-opt/iropt/internal/upgrade"
	"github.com/ir-opt/iropt/ir"
)

// The reader checks of an instruction only what it needs in order to build it. The rest is left to ir.Value.Check, which the
// verifier calls.

func (d *decoder) instruction() *ir.Value {
	a := d.arena
	switch d.Code {
	case funcLoad, funcAtomicLoad:
		pointer := d.typedValue()
		return d.access(a.NewInstr(ir.OpLoad, d.typ(), pointer), d.Code == funcAtomicLoad)
	case funcStore, funcAtomicStore:
		pointer := d.typedValue()
		return d.access(a.NewInstr(ir.OpStore, d.m.Void(), d.typedValue(), pointer), d.Code == funcAtomicStore)
	case funcAlloca:
		return d.alloca()
	case funcGEP:
		return d.gep()
	case funcCall, funcInvoke, funcCallBr:
		return d.call()
	case funcPhi:
		return d.phi()
	case funcUnary:
		x := d.typedValue()
		d.atMost(d.next(), 0, "unary operation")
		return d.flagged(a.NewInstr(ir.OpFNeg, x.Type(), x))
	case funcBinary:
		x, y := d.operandPair()
		return d.flagged(a.NewInstr(member(d, binaryCodes(x.Type()), d.next(), "binary operation"), x.Type(), x, y))
	case funcCast:
		x, t := d.typedValue(), d.typ()
		return d.flagged(a.NewInstr(member(d, castCodes, d.next(), "cast"), t, x))
	case funcCompare:
		x, y := d.operandPair()
		op, predicate := d.predicate()
		v := a.NewInstr(op, x.Type().WithScalar(d.m.Int(1)), x, y)
		v.SetPredicate(predicate)
		return d.flagged(v)
	case funcSelect:
		x, y := d.operandPair()
		return d.flagged(a.NewInstr(ir.OpSelect, x.Type(), d.typedValue(), x, y))
	case funcFreeze:
		x := d.typedValue()
		return a.NewInstr(ir.OpFreeze, x.Type(), x)
	case funcVAArg:
		list := d.value(d.typ())
		return a.NewInstr(ir.OpVAArg, d.typ(), list)
	case funcExtractElement:
		vector := d.typedValue()
		return a.NewInstr(ir.OpExtractElement, vector.Type().Scalar(), vector, d.typedValue())
	case funcInsertElement:
		vector := d.typedValue()
		return a.NewInstr(ir.OpInsertElement, vector.Type(), vector, d.value(vector.Type().Scalar()), d.typedValue())
	case funcShuffle:
		return d.shuffle()
	case funcExtractValue, funcInsertValue:
		return d.memberAccess()
	case funcFence, funcCmpXchg, funcAtomicRMW:
		return d.atomic()
	}
	return d.controlInstruction()
}

// flagged takes the flags that may end an instruction's record.
func (d *decoder) flagged(v *ir.Value) *ir.Value {
	if code := d.optional(); code != 0 {
		v.SetFlags(decodeFlags(v.Op(), code))
	}
	return v
}

func (d *decoder) operandPair() (x, y *ir.Value) {
	x = d.typedValue()
	return x, d.value(x.Type())
}

func (d *decoder) predicate() (ir.Opcode, ir.Predicate) {
	code := d.next()
	if code <= uint64(ir.FloatTrue) {
		return ir.OpFCmp, ir.Predicate(code)
	}
	if code < uint64(ir.EQ) || code > uint64(ir.SLE) {
		d.failUnknown("condition", code)
	}
	return ir.OpICmp, ir.Predicate(code)
}

func (d *decoder) access(v *ir.Value, isAtomic bool) *ir.Value {
	v.SetAlign(d.instrAlign(d.next()))
	if v.SetMark(ir.MarkVolatile, d.next() != 0); isAtomic {
		d.setAtomic(v)
	}
	return v
}

func (d *decoder) instrAlign(code uint64) ir.Align {
	d.require(code != 0, "an instruction does not give its alignment")
	return d.align(code)
}

func (d *decoder) ordering() ir.Ordering {
	return ir.Ordering(d.atMost(d.next(), uint64(ir.SeqCst), "ordering"))
}

func (d *decoder) setAtomic(v *ir.Value) {
	v.SetAtomic(d.ordering(), entry(d, d.syncScopes, d.next(), "sync scope"))
}

func (d *decoder) atomic() *ir.Value {
	if d.Code == funcFence {
		v := d.arena.NewInstr(ir.OpFence, d.m.Void())
		d.setAtomic(v)
		return v
	}
	var v *ir.Value
	pointer, x := d.typedValue(), d.typedValue()
	if d.Code == funcCmpXchg {
		d.require(ir.StructType.CanHold(x.Type()), "a cmpxchg cannot have this type")
		v = d.arena.NewInstr(ir.OpCmpXchg, d.m.Struct(x.Type(), d.m.Int(1)), pointer, x, d.value(x.Type()))
	} else {
		v = d.arena.NewInstr(ir.OpAtomicRMW, x.Type(), pointer, x)
		v.SetRMWOp(ir.RMWOp(d.atMost(d.next(), uint64(ir.RMWFMinimum), "atomicrmw operation")))
	}
	v.SetMark(ir.MarkVolatile, d.next() != 0)
	if d.setAtomic(v); d.Code == funcCmpXchg {
		v.SetFailureOrdering(d.ordering())
		v.SetMark(ir.MarkWeak, d.next() != 0)
	}
	return v.SetAlign(d.instrAlign(d.next()))
}

func (d *decoder) alloca() *ir.Value {
	t, countType := d.typ(), d.typ()
	count, bits := d.valueAt(d.next(), countType), d.next()
	d.require(bits&allocaHasType != 0, "an alloca does not give its type")
	addrSpace := d.m.Layout().AllocaAddrSpace()
	if d.more() {
		addrSpace = d.addrSpace(d.next())
	}
	v := d.arena.NewInstr(ir.OpAlloca, d.m.PtrIn(addrSpace), count)
	ir.Alloca{Value: v}.SetAllocatedType(t)
	v.SetMark(ir.MarkInAlloca, bits&allocaInAlloca != 0)
	v.SetMark(ir.MarkSwiftError, bits&allocaSwiftError != 0)
	return v.SetAlign(d.instrAlign(bits&(1<<allocaLowAlignBits-1) | bits>>allocaHighAlignShift<<allocaLowAlignBits))
}

func (d *decoder) push(v *ir.Value) { d.operands = append(d.operands, v) }

func (d *decoder) gep() *ir.Value {
	flags, source := decodeFlags(ir.OpGEP, d.next()), d.typ()
	d.operands = d.operands[:0]
	for d.push(d.typedValue()); d.more(); {
		d.push(d.typedValue())
	}
	base := d.operands[0]
	d.require(base.Type().Scalar().IsPointer(), "the base of a getelementptr must be a pointer")
	v := d.arena.NewInstr(ir.OpGEP, ir.GEPResultType(base, d.operands[1:]), d.operands...)
	ir.GEP{Value: v}.SetSourceType(source)
	return v.SetFlags(flags)
}

func (d *decoder) shuffle() *ir.Value {
	x, y := d.operandPair()
	mask := d.typedValue()
	d.require(x.Type().IsVector() && mask.Type().IsVector() && mask.IsPlainConstant(),
		"a shufflevector needs two vectors and a constant mask")
	return d.arena.NewInstr(ir.OpShuffleVector, mask.Type().WithScalar(x.Type().Elem()), x, y, upgrade.ShuffleMask(mask))
}

func (d *decoder) memberAccess() *ir.Value {
	op, operands := ir.OpExtractValue, append(make([]*ir.Value, 0, 2), d.typedValue())
	if d.Code == funcInsertValue {
		op, operands = ir.OpInsertValue, append(operands, d.typedValue())
	}
	indices := make([]uint32, 0, 4)
	for len(indices) == 0 || d.more() {
		indices = append(indices, uint32(d.atMost(d.next(), math.MaxUint32, "index")))
	}
	t := operands[0].Type()
	if op == ir.OpExtractValue {
		t = t.Member(indices...)
		d.require(t != nil, "an index of an extractvalue is outside its aggregate")
	}
	v := d.arena.NewInstr(op, t, operands...)
	v.SetIndices(indices...)
	return v
}

func (d *decoder) phi() *ir.Value {
	t := d.typ()
	n := len(d.Ops) / 2
	phi := d.arena.NewPhi(t, n)
	for range n {
		phi.AddIncoming(d.valueAt(d.values.count()-uint64(decodeSigned(d.next())), t), d.block())
	}
	return d.flagged(phi.Value)
}

// controlInstruction reads a terminator that is no call, or an exception pad.
func (d *decoder) controlInstruction() *ir.Value {
	var op ir.Opcode
	var mark ir.Mark
	t, token := d.m.Void(), d.m.Token()
	d.operands = d.operands[:0]
	switch d.Code {
	case funcRet:
		if op = ir.OpRet; d.more() {
			d.push(d.typedValue())
		}
	case funcBr:
		op = d.branch()
	case funcSwitch:
		op = ir.OpSwitch
		d.switchOperands()
	case funcIndirectBr:
		op = ir.OpIndirectBr
		d.push(d.value(d.typ()))
		d.pushLabels(uint64(len(d.Ops)))
	case funcResume:
		op = ir.OpResume
		d.push(d.typedValue())
	case funcUnreachable:
		op = ir.OpUnreachable
	case funcCleanupRet:
		op = ir.OpCleanupRet
		d.push(d.value(token))
		d.pushLabels(uint64(len(d.Ops)))
	case funcCatchRet:
		op = ir.OpCatchRet
		d.push(d.value(token))
		d.pushLabels(1)
	case funcCatchSwitch:
		op, t = ir.OpCatchSwitch, token
		d.push(d.value(token))
		if d.pushLabels(d.next()); d.more() {
			d.operands, mark = slices.Insert(d.operands, 1, d.label()), ir.MarkHasUnwind
		}
	case funcCatchPad, funcCleanupPad:
		if op, t = ir.OpCatchPad, token; d.Code == funcCleanupPad {
			op = ir.OpCleanupPad
		}
		d.push(d.value(token))
		for range d.next() {
			d.push(d.typedValue())
		}
	case funcLandingPad:
		op, t = ir.OpLandingPad, d.typ()
		mark = d.clauses()
	default:
		d.failUnknown("kind of instruction", d.Code)
	}
	v := d.arena.NewInstr(op, t, d.operands...)
	if mark != 0 {
		v.SetMark(mark, true)
	}
	return v
}

func (d *decoder) pushLabels(n uint64) {
	for range n {
		d.push(d.label())
	}
}

func (d *decoder) branch() ir.Opcode {
	first := d.label()
	if !d.more() {
		d.push(first)
		return ir.OpBr
	}
	second := d.label()
	d.operands = append(d.operands, d.value(d.m.Int(1)), first, second)
	return ir.OpCondBr
}

func (d *decoder) switchOperands() {
	t := d.typ()
	for d.operands = append(d.operands, d.value(t), d.label()); d.more(); {
		d.operands = append(d.operands, d.valueAt(d.next(), t), d.label())
	}
}

func (d *decoder) clauses() (mark ir.Mark) {
	if d.next() != 0 {
		mark = ir.MarkCleanup
	}
	for range d.next() {
		isFilter, clause := d.next() != 0, d.typedValue()
		d.require(clause.IsConstant() && clause.Type().IsArray() == isFilter,
			"a clause must be a constant, and an array only if it is a filter")
		d.push(clause)
	}
	return mark
}

func (d *decoder) call() *ir.Value {
	spec := ir.CallSpec{Op: ir.OpCall, Attrs: d.attrList(d.next()), Bundles: d.body.bundles}
	d.body.bundles = nil
	bits := d.next()
	conv, hasType := bits>>callConvShift, bits&callHasType != 0
	var flags ir.Flags
	switch d.Code {
	case funcCall:
		if spec.Tail = tailKind(bits); bits&callHasFastMath != 0 {
			flags = decodeFlags(ir.OpCall, d.next())
		}
	case funcInvoke:
		spec.Op, spec.Targets = ir.OpInvoke, []*ir.Block{d.block(), d.block()}
		conv, hasType = bits, bits&invokeHasType != 0
	case funcCallBr:
		spec.Op, spec.Targets = ir.OpCallBr, []*ir.Block{d.block()}
		for range d.next() {
			spec.Targets = append(spec.Targets, d.block())
		}
	}
	d.require(hasType, "a call does not give its type")
	spec.Conv, spec.Signature = ir.CallConv(conv)&ir.MaxCallConv, d.typ()
	d.require(spec.Signature.Kind() == ir.FuncType, "a call does not have a function type")
	spec.Callee = d.callee(spec.Signature)
	d.operands = d.operands[:0]
	for _, t := range spec.Signature.Params() {
		if t.Kind() == ir.MetadataType {
			d.push(d.metadataArgument(d.relativeID()))
		} else {
			d.push(d.value(t))
		}
	}
	for d.more() {
		d.push(d.typedValue())
	}
	spec.Args, spec.Attrs = d.operands, d.upgradeStrictFP(spec.Attrs, spec.Callee)
	return d.arena.NewCall(&spec).SetFlags(flags)
}

func tailKind(bits uint64) ir.TailKind {
	switch {
	case bits&callNoTail != 0:
		return ir.NoTail
	case bits&callMustTail != 0:
		return ir.MustTail
	case bits&callTail != 0:
		return ir.Tail
	}
	return ir.TailUnmarked
}

func (d *decoder) callee(signature *ir.Type) *ir.Value {
	record := d.Ops
	if id := d.relativeID(); d.values.at(id) == nil {
		if c := d.unmadeAt(id); c != nil && c.asm != nil {
			asm, _ := c.asm.AsInlineAsm()
			d.require(asm.Signature == signature, "inline assembly is called by another type than its own")
			return c.asm
		}
	}
	d.Ops = record
	return d.typedValue()
}

func (d *decoder) bundle() ir.Bundle {
	bundle := ir.Bundle{Tag: entry(d, d.bundleTags, d.next(), "tag of a bundle")}
	for d.more() {
		if d.Ops[0] == bundleMetadata {
			d.next()
			bundle.Inputs = append(bundle.Inputs, d.metadataArgument(d.relativeID()))
		} else {
			bundle.Inputs = append(bundle.Inputs, d.typedValue())
		}
	}
	return bundle
}
