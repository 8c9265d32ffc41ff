package ir

import "github.com/ir-opt/iropt/ir/apfloat"

// missingOperand stands where a broken instruction has no operand. The verifier's messages show such instructions.
const missingOperand = "<null operand!>"

func (v *Value) operandOrNil(i int) *Value {
	if uint(i) >= uint(v.numOperands) {
		return nil
	}
	return v.use(i).value
}

// typed writes v after its type.
func (p *Printer) typed(v *Value) {
	if v != nil {
		p.typ(v.typ)
		p.char(' ')
	}
	p.operand(v)
}

func (p *Printer) typedList(uses []Use) {
	for i := range uses {
		p.comma(i)
		p.typed(uses[i].value)
	}
}

func (p *Printer) operand(v *Value) {
	switch {
	case v == nil:
		p.text(missingOperand)
	case v.IsLocal():
		p.char('%')
		p.local(v)
	case v.op == OpConstInt:
		p.integer(v)
	case v.IsGlobal():
		p.globalName(payloadOf[Global](v))
	default:
		p.constant(v)
	}
}

func (p *Printer) globalName(g *Global) {
	if p.char('@'); g.value.nameLen != 0 {
		p.buf = AppendName(p.buf, g.Name())
	} else if n, ok := p.slots.Globals[g]; ok {
		p.uint(uint64(n))
	} else {
		p.text(`"<unnamed>"`)
	}
}

func (p *Printer) integer(v *Value) {
	switch width := v.typ.count; {
	case width == 1:
		p.boolean(v.word != 0)
	case width <= 64:
		p.signExtended(v.word, width)
	default:
		x, _ := v.Int()
		p.buf = x.AppendSigned(p.buf)
	}
}

func (p *Printer) signExtended(x, width uint64) { p.int(int64(x<<(64-width)) >> (64 - width)) }

func (p *Printer) boolean(b bool) {
	if b {
		p.text("true")
	} else {
		p.text("false")
	}
}

// constant writes the operands that are neither local, global nor integers.
func (p *Printer) constant(v *Value) {
	switch v.op {
	case OpConstFloat:
		x, _ := v.Float()
		p.buf = x.AppendIR(p.buf)
	case OpAggregate:
		p.aggregate(v)
	case OpData:
		p.data(v)
	case OpSplat:
		p.splat(v)
	case OpConstExpr:
		p.constExpr(v)
	case OpBlockAddress:
		p.blockAddress(payloadOf[blockTarget](v))
	case OpDSOLocalEquivalent, OpNoCFI:
		p.keyword(v.op.String())
		p.operand(v.Operand(0))
	case OpPtrAuth:
		operands := v.operands()
		for len(operands) > 2 && operands[len(operands)-1].value.IsZero() {
			operands = operands[:len(operands)-1]
		}
		p.text("ptrauth (")
		p.typedList(operands)
		p.char(')')
	case OpInlineAsm:
		p.inlineAsm(payloadOf[InlineAsm](v))
	case OpMetadata:
		p.metadata(payloadOf[Metadata](v))
	case OpLocalMetadata:
		p.recordValues(payloadOf[Record](v))
	default:
		p.text(v.op.String())
	}
}

func (p *Printer) aggregate(v *Value) {
	opening, closing := "{ ", " }"
	switch {
	case v.typ.IsArray():
		opening, closing = "[", "]"
	case v.typ.IsVector():
		opening, closing = "<", ">"
	case v.typ.IsPacked():
		opening, closing = "<{ ", " }>"
	}
	p.text(opening)
	p.typedList(v.operands())
	p.text(closing)
}

func (p *Printer) data(v *Value) {
	elem := v.typ.elem
	if elem.IsInt() && elem.count == 8 {
		p.char('c')
		p.quoted(v.Data())
		return
	}
	p.char('[')
	for i := range v.typ.count {
		p.textIf(i > 0, ", ")
		p.typ(elem)
		if p.char(' '); elem.IsInt() {
			p.signExtended(v.DataElem(i), elem.count)
		} else {
			p.buf = apfloat.FromBits(elem.Format(), v.DataElem(i), 0).AppendIR(p.buf)
		}
	}
	p.char(']')
}

// maxPrintedLanes bounds the lanes that a splat is written out as, so that a short input cannot give a huge output.
const maxPrintedLanes = 4096

// splat writes a vector of equal lanes. LLVM reads the short form of any, but writes it only of numbers.
func (p *Printer) splat(v *Value) {
	t, lane := v.typ, v.Operand(0)
	switch {
	case lane.op == OpConstInt || lane.op == OpConstFloat || t.IsFixedVector() && t.count > maxPrintedLanes:
		p.text("splat (")
		p.typed(lane)
		p.char(')')
	case t.IsFixedVector():
		p.char('<')
		for i := range int(t.count) {
			p.comma(i)
			p.typed(lane)
		}
		p.char('>')
	default:
		p.text("shufflevector (")
		p.typ(t)
		p.text(" insertelement (")
		p.typed(t.poison)
		p.text(", ")
		p.typed(lane)
		p.text(", i64 0), ")
		p.typed(t.poison)
		p.text(", <vscale x ")
		p.uint(t.count)
		p.text(" x i32> zeroinitializer)")
	}
}

func (p *Printer) constExpr(v *Value) {
	p.text(v.Operator().String())
	p.buf = v.flags.Append(p.buf)
	gep, isGEP := v.AsGEP()
	if isGEP && gep.InRange() != nil {
		p.text(" inrange(")
		p.buf = gep.InRange().append(p.buf)
		p.char(')')
	}
	if p.text(" ("); isGEP {
		p.typ(gep.SourceType())
		p.text(", ")
	}
	if p.typedList(v.operands()); v.Operator().IsCast() {
		p.text(" to ")
		p.typ(v.typ)
	}
	p.char(')')
}

func (p *Printer) blockAddress(target *blockTarget) {
	p.text("blockaddress(")
	p.globalName(&target.fn.Global)
	p.text(", ")
	switch {
	case p.whole && p.slots.Labels[target.block] != "":
		p.text(p.slots.Labels[target.block])
	case (p.locals.fn == nil || p.locals.fn == target.fn) && target.block != nil:
		p.operand(&target.block.label)
	default:
		p.text(`%"<elsewhere>"`) // another goroutine may be editing that function
	}
	p.char(')')
}

func (p *Printer) inlineAsm(asm *InlineAsm) {
	p.text("asm ")
	p.textIf(asm.SideEffects, "sideeffect ")
	p.textIf(asm.AlignStack, "alignstack ")
	p.textIf(asm.Intel, "inteldialect ")
	p.textIf(asm.CanUnwind, "unwind ")
	p.quoted(asm.Text)
	p.text(", ")
	p.quoted(asm.Constraints)
}
