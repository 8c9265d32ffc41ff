package text

import "github.com/ir-opt/iropt/ir"

func (p *parser) alloca() *ir.Value {
	inAlloca, swiftError := p.acceptWord("inalloca"), p.acceptWord("swifterror")
	t := p.typ()
	var count *ir.Value
	align, addrSpace := t.PrefAlign(), uint32(0)
	for first := true; p.acceptOperandComma(); first = false {
		if p.acceptWord("align") {
			align = p.alignment()
		} else if p.peekWord() == "addrspace" {
			addrSpace = p.addrSpace(0)
		} else {
			p.require(first, p.pos, "expected 'align' or 'addrspace'")
			count = p.typedValue()
		}
	}
	if count == nil {
		count = ir.ConstInt(p.m.Int(32), 1)
	}
	v := p.arena.NewInstr(ir.OpAlloca, p.m.PtrIn(addrSpace), count).SetAlign(align)
	ir.Alloca{Value: v}.SetAllocatedType(t)
	v.SetMark(ir.MarkInAlloca, inAlloca)
	v.SetMark(ir.MarkSwiftError, swiftError)
	return v
}

func (p *parser) loadOrStore(op ir.Opcode) *ir.Value {
	atomic, volatile := p.acceptWord("atomic"), p.acceptWord("volatile")
	t := p.typ()
	var v *ir.Value
	if op == ir.OpLoad {
		v = p.arena.NewInstr(op, t, p.nextValue())
	} else {
		v = p.arena.NewInstr(op, p.m.Void(), p.value(t), p.nextValue())
	}
	v.SetMark(ir.MarkVolatile, volatile)
	if !atomic {
		return v.SetAlign(p.trailingAlign(t.Align()))
	}
	p.ordering(v)
	align := p.trailingAlign(0)
	p.require(align != 0, p.pos, "an atomic load or store needs an explicit alignment")
	return v.SetAlign(align)
}

// trailingAlign reads an optional ", align N".
func (p *parser) trailingAlign(otherwise ir.Align) ir.Align {
	if !p.acceptOperandComma() {
		return otherwise
	}
	p.expectWord("align")
	return p.alignment()
}

func (p *parser) ordering(v *ir.Value) {
	var scope string
	if p.acceptWord("syncscope") {
		p.expect('(')
		scope = p.quoted()
		p.expect(')')
	}
	v.SetAtomic(expectKeyword(&p.cursor, ir.ParseOrdering, "an atomic ordering"), scope)
}

// atomic reads a fence, cmpxchg or atomicrmw.
func (p *parser) atomic(op ir.Opcode) *ir.Value {
	if op == ir.OpFence {
		v := p.arena.NewInstr(op, p.m.Void())
		p.ordering(v)
		return v
	}
	weak, volatile := op == ir.OpCmpXchg && p.acceptWord("weak"), p.acceptWord("volatile")
	var v *ir.Value
	if op == ir.OpCmpXchg {
		ptr, expected, replacement := p.typedValue(), p.nextValue(), p.nextValue()
		v = p.arena.NewInstr(op, p.m.Struct(expected.Type(), p.m.Int(1)), ptr, expected, replacement)
		p.ordering(v)
		v.SetFailureOrdering(expectKeyword(&p.cursor, ir.ParseOrdering, "the ordering on failure"))
	} else {
		operation := expectKeyword(&p.cursor, ir.ParseRMWOp, "an atomicrmw operation")
		ptr, value := p.typedValue(), p.nextValue()
		v = p.arena.NewInstr(op, value.Type(), ptr, value)
		v.SetRMWOp(operation)
		p.ordering(v)
	}
	v.SetMark(ir.MarkWeak, weak)
	v.SetMark(ir.MarkVolatile, volatile)
	return v.SetAlign(p.trailingAlign(ir.Align(v.Operand(1).Type().StoreSize())))
}
