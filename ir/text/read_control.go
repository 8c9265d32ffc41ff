package text

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// controlInstruction reads a terminator that is no call, or an exception pad.
func (p *parser) controlInstruction(op ir.Opcode) *ir.Value {
	t, base := p.m.Void(), len(p.valueStack)
	var mark ir.Mark
	switch op {
	case ir.OpRet:
		p.returned()
	case ir.OpBr:
		op = p.branch()
	case ir.OpSwitch:
		p.switchOperands()
	case ir.OpIndirectBr:
		p.pushValue(p.typedValue())
		p.expect(',')
		p.pushTargets()
	case ir.OpResume:
		p.pushValue(p.typedValue())
	case ir.OpCleanupRet:
		p.pushPad("from")
		if unwind := p.unwindTarget(); unwind != nil {
			p.pushValue(unwind)
		}
	case ir.OpCatchRet:
		p.pushPad("from")
		p.expectWord("to")
		p.pushValue(p.target())
	case ir.OpCatchSwitch:
		t, mark = p.m.Token(), p.catchSwitchOperands()
	case ir.OpCatchPad, ir.OpCleanupPad:
		t = p.m.Token()
		p.pushPad("within")
		p.expect('[')
		for i := 0; p.more(i, ']'); i++ {
			p.pushValue(p.argument(p.typ()))
		}
	case ir.OpLandingPad:
		t = p.typ()
		mark = p.clauses()
	}
	v := p.arena.NewInstr(op, t, p.popValues(base)...)
	if mark != 0 {
		v.SetMark(mark, true)
	}
	return v
}

func (p *parser) returned() {
	at := p.pos
	t, want := p.anyType(), p.body.function.Signature().Result()
	if t != want {
		p.failAt(at, "the function must return '"+want.String()+"'")
	}
	if !t.IsVoid() {
		p.pushValue(p.value(t))
	}
}

func (p *parser) branch() ir.Opcode {
	first := p.typedValue()
	if p.pushValue(first); first.Op() == ir.OpBlock {
		return ir.OpBr
	}
	for range 2 {
		p.expect(',')
		p.pushValue(p.target())
	}
	return ir.OpCondBr
}

func (p *parser) switchOperands() {
	p.pushValue(p.typedValue())
	p.expect(',')
	p.pushValue(p.target())
	for p.expect('['); !p.accept(']'); {
		p.pushValue(p.typedConstant())
		p.expect(',')
		p.pushValue(p.target())
	}
}

// pushTargets reads [label %a, …].
func (p *parser) pushTargets() {
	p.expect('[')
	for i := 0; p.more(i, ']'); i++ {
		p.pushValue(p.target())
	}
}

func (p *parser) pushPad(preposition string) {
	p.expectWord(preposition)
	p.pushValue(p.value(p.m.Token()))
}

// unwindTarget returns nil for "unwind to caller".
func (p *parser) unwindTarget() *ir.Value {
	p.expectWord("unwind")
	if p.acceptWord("to") {
		p.expectWord("caller")
		return nil
	}
	return p.target()
}

func (p *parser) catchSwitchOperands() ir.Mark {
	p.pushPad("within")
	handlers := len(p.valueStack)
	p.pushTargets()
	unwind := p.unwindTarget()
	if unwind == nil {
		return 0
	}
	p.valueStack = slices.Insert(p.valueStack, handlers, unwind)
	return ir.MarkHasUnwind
}

func (p *parser) clauses() (mark ir.Mark) {
	if p.acceptWord("cleanup") {
		mark = ir.MarkCleanup
	}
	for {
		at := p.pos
		filter := p.acceptWord("filter")
		if !filter && !p.acceptWord("catch") {
			return mark
		}
		clause := p.typedConstant()
		p.require(clause.Type().IsArray() == filter, at, "a filter must be an array, and a catch must not")
		p.pushValue(clause)
	}
}
