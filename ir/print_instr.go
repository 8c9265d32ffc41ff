package ir

import "strings"

// continuation starts a further line of one instruction.
const continuation = "\n          "

var opcodeTexts = func() (texts [256]shortText) {
	for op := OpRet; op.IsInstruction(); op++ {
		texts[op] = makeShortText(op.String())
	}
	return texts
}()

func (p *Printer) instruction(v *Value) {
	if v.HasResult() {
		p.char('%')
		p.local(v)
		p.text(" = ")
	}
	if call, ok := v.AsCall(); ok && v.numOperands > 0 {
		p.call(call)
	} else {
		p.operation(v)
	}
	if v.loc != nil {
		p.text(", !dbg ")
		p.metadata(v.loc)
	}
	if v.attachments != nil {
		p.attachments(v, ", ")
	}
	if v.op == OpCall {
		p.relocationComment(Call{v})
	}
	if comment := v.Comment(); comment != "" {
		for _, line := range strings.FieldsFunc(comment, func(c rune) bool { return c == '\n' || c == '\r' }) {
			p.text(" ; ")
			p.text(line)
		}
	}
}

func (p *Printer) operation(v *Value) {
	if p.short(&opcodeTexts[v.op]); v.flags != 0 {
		p.buf = v.flags.Append(p.buf)
	}
	if v.op == OpUnreachable || v.op == OpFence {
		p.ordering(v)
		return
	}
	p.char(' ')
	switch v.op.Shape() {
	case ShapeCompare:
		p.keyword(v.Predicate().String())
		fallthrough
	case ShapeBinary:
		p.pair(v.operandOrNil(0), v.operandOrNil(1))
	case ShapeCast:
		p.typed(v.operandOrNil(0))
		p.text(" to ")
		p.typ(v.typ)
	default:
		p.irregularOperands(v)
	}
}

// pair writes two operands after the type that they share.
func (p *Printer) pair(x, y *Value) {
	p.typed(x)
	if p.text(", "); x != nil && y != nil && x.typ == y.typ {
		p.operand(y)
	} else {
		p.typed(y)
	}
}

func (p *Printer) irregularOperands(v *Value) {
	switch v.op {
	case OpLoad, OpStore, OpCmpXchg, OpAtomicRMW:
		p.access(v)
	case OpAlloca:
		p.alloca(Alloca{v})
	case OpGEP:
		p.typeOrNone(GEP{v}.SourceType())
		p.text(", ")
		p.typedList(v.operands())
	case OpRet:
		p.textIf(v.numOperands == 0, "void")
		p.typedList(v.operands())
	case OpPhi:
		p.phi(Phi{v})
	case OpSwitch:
		p.cases(v)
	case OpIndirectBr:
		p.typed(v.operandOrNil(0))
		p.text(",")
		p.bracketed(v, 1)
	case OpVAArg:
		p.typed(v.operandOrNil(0))
		p.text(", ")
		p.typ(v.typ)
	case OpShuffleVector:
		p.shuffle(v)
	case OpLandingPad:
		p.landingPad(v)
	case OpCatchSwitch, OpCatchPad, OpCleanupPad, OpCatchRet, OpCleanupRet:
		p.funclet(v)
	default:
		p.typedList(v.operands())
		for _, index := range v.Indices() {
			p.text(", ")
			p.uint(uint64(index))
		}
	}
}

func (p *Printer) typeOrNone(t *Type) {
	if t == nil {
		p.text("<null type!>")
	} else {
		p.typ(t)
	}
}

// bracketed writes v's operands from first on, in square brackets.
func (p *Printer) bracketed(v *Value, first int) {
	p.text(" [")
	p.typedList(v.operands()[min(first, v.NumOperands()):])
	p.char(']')
}

func (p *Printer) access(v *Value) {
	plain := Access{v}.IsSimple()
	if !plain {
		p.textIf(v.Ordering() != NotAtomic && (v.op == OpLoad || v.op == OpStore), "atomic ")
		p.textIf(v.HasMark(MarkWeak), "weak ")
		p.textIf(v.HasMark(MarkVolatile), "volatile ")
	}
	switch v.op {
	case OpLoad:
		p.typ(v.typ)
		p.text(", ")
	case OpAtomicRMW:
		p.keyword(v.RMWOp().String())
	}
	if p.typedList(v.operands()); !plain {
		p.ordering(v)
	}
	p.align(", align ", v.Align())
}

func (p *Printer) ordering(v *Value) {
	if v.Ordering() == NotAtomic {
		return
	}
	if scope := v.SyncScope(); scope != "" {
		p.property(" syncscope(", scope)
		p.char(')')
	}
	p.char(' ')
	if p.text(v.Ordering().String()); v.op == OpCmpXchg {
		p.char(' ')
		p.text(v.FailureOrdering().String())
	}
}

func (p *Printer) alloca(a Alloca) {
	p.textIf(a.HasMark(MarkInAlloca), "inalloca ")
	p.textIf(a.HasMark(MarkSwiftError), "swifterror ")
	p.typeOrNone(a.AllocatedType())
	if count := a.operandOrNil(0); count == nil || count.op != OpConstInt || count.word != 1 || count.typ.count != 32 {
		p.text(", ")
		p.typed(count)
	}
	p.align(", align ", a.Align())
	if space := a.typ.AddrSpace(); space != 0 {
		p.addrSpace(", ", space)
	}
}

func (p *Printer) phi(phi Phi) {
	p.typ(phi.typ)
	p.char(' ')
	for i, from := range phi.IncomingBlocks() {
		p.comma(i)
		p.text("[ ")
		p.operand(phi.Operand(i))
		if p.text(", "); from == nil {
			p.text(missingOperand)
		} else {
			p.operand(&from.label)
		}
		p.text(" ]")
	}
}

func (p *Printer) cases(v *Value) {
	for i := 0; i < v.NumOperands(); i += 2 {
		p.textIf(i > 0, "\n    ")
		p.typed(v.Operand(i))
		p.text(", ")
		p.typed(v.operandOrNil(i + 1))
		p.textIf(i == 0, " [")
	}
	p.text("\n  ]")
}

// shuffle writes the mask as LLVM keeps it, as a list of numbers: never as a splat, and with poison for undef.
func (p *Printer) shuffle(v *Value) {
	mask := v.operandOrNil(2)
	if mask == nil || !mask.typ.IsVector() ||
		mask.op != OpAggregate && mask.op != OpUndef && (mask.op != OpSplat || mask.typ.count > maxPrintedLanes) {
		p.typedList(v.operands())
		return
	}
	p.typedList(v.operands()[:2])
	p.text(", ")
	p.typ(mask.typ)
	lanes, picksAny := int(mask.typ.count), false
	for i := 0; i < lanes && !picksAny && mask.op != OpUndef; i++ {
		picksAny = !mask.Elem(uint64(i)).IsUndefOrPoison()
	}
	if !picksAny {
		p.text(" poison")
		return
	}
	p.text(" <")
	for i := range lanes {
		lane := mask.Elem(uint64(i))
		if p.comma(i); lane.op == OpUndef {
			lane = lane.typ.poison
		}
		p.typed(lane)
	}
	p.char('>')
}

func (p *Printer) landingPad(v *Value) {
	p.typ(v.typ)
	p.textIf(v.HasMark(MarkCleanup), continuation+"cleanup")
	for _, clause := range v.Operands() {
		if clause != nil && clause.typ.IsArray() {
			p.text(continuation + "filter ")
		} else {
			p.text(continuation + "catch ")
		}
		p.typed(clause)
	}
}

func (p *Printer) funclet(v *Value) {
	if v.op.IsPad() {
		p.text("within ")
	} else {
		p.text("from ")
	}
	p.operand(v.operandOrNil(0))
	switch v.op {
	case OpCatchRet:
		p.text(" to ")
		p.typed(v.operandOrNil(1))
	case OpCleanupRet:
		p.unwind(v, v.numOperands > 1)
	case OpCatchSwitch:
		firstHandler, unwinds := 1, v.HasMark(MarkHasUnwind)
		if unwinds {
			firstHandler++
		}
		p.bracketed(v, firstHandler)
		p.unwind(v, unwinds)
	default:
		p.bracketed(v, 1)
	}
}

func (p *Printer) unwind(v *Value, toBlock bool) {
	if p.text(" unwind "); toBlock {
		p.typed(v.operandOrNil(1))
	} else {
		p.text("to caller")
	}
}
