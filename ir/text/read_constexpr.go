package text

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// constantExpression reads what follows word, which is at at.
func (p *parser) constantExpression(word string, t *ir.Type, at int) *ir.Value {
	op := p.keywords.find(word).op
	switch {
	case word == "splat":
		p.require(t.IsVector(), at, "a splat must have a vector type")
		lane := p.constantOperands(1, 1)[0]
		p.requireType(lane, t.Elem(), at)
		return ir.Splat(t, lane)
	case word == "ptrauth":
		return p.ptrAuth(at)
	case op == ir.OpInvalid:
		p.failAt(at, "expected a value")
	case !op.CanBeConstExpr():
		p.failAt(at, "there are no constant expressions of "+word+" any more")
	case op == ir.OpGEP:
		return p.constantGEP(at)
	case op.IsCast():
		p.expect('(')
		x := p.typedConstant()
		p.expectWord("to")
		to := p.typ()
		p.expect(')')
		p.checkAsInstruction(p.arena.NewInstr(op, to, x), at)
		return ir.ConstCast(op, x, to)
	case op.IsBinary():
		flags := p.flags(op)
		x := p.constantOperands(2, 2)
		p.checkAsInstruction(p.arena.NewInstr(op, x[0].Type(), x...), at)
		return ir.ConstBinary(op, flags, x[0], x[1])
	case op == ir.OpExtractElement:
		x := p.constantOperands(2, 2)
		p.checkAsInstruction(p.arena.NewInstr(op, x[0].Type().Scalar(), x...), at)
		return ir.ConstExtractElement(x[0], x[1])
	case op == ir.OpInsertElement:
		x := p.constantOperands(3, 3)
		p.checkAsInstruction(p.arena.NewInstr(op, x[0].Type(), x...), at)
		return ir.ConstInsertElement(x[0], x[1], x[2])
	}
	x := p.constantOperands(3, 3)
	p.checkAsInstruction(p.shuffle(x[0], x[1], x[2], at), at)
	return ir.ConstShuffleVector(x[0], x[1], x[2])
}

// checkAsInstruction holds a constant expression to the rules of the instruction that it mirrors.
func (p *parser) checkAsInstruction(v *ir.Value, at int) {
	if err := v.Check(); err != nil {
		p.failAt(at, v.Op().String()+": "+err.Error())
	}
}

func (p *parser) constantOperands(least, most int) (operands []*ir.Value) {
	at := p.pos
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		operands = append(operands, p.typedConstant())
	}
	p.require(len(operands) >= least && len(operands) <= most, at, "wrong number of operands")
	return operands
}

func (p *parser) constantGEP(at int) *ir.Value {
	flags := p.flags(ir.OpGEP)
	var inRange *ir.Interval
	if p.acceptWord("inrange") {
		p.expect('(')
		inRange = new(p.interval(64))
		p.expect(')')
	}
	p.expect('(')
	source := p.typ()
	base := len(p.valueStack)
	for p.expect(','); len(p.valueStack) == base || p.accept(','); {
		operand := p.typedConstant()
		p.valueStack = append(p.valueStack, operand)
	}
	p.expect(')')
	operands := p.valueStack[base:]
	p.valueStack = p.valueStack[:base]
	p.checkAsInstruction(p.gep(source, operands, at), at)
	if inRange != nil {
		width := operands[0].Type().IndexType().Width()
		inRange.Lo, inRange.Hi = apint.NewSigned(width, inRange.Lo.Int64()), apint.NewSigned(width, inRange.Hi.Int64())
		p.require(inRange.Lo.Slt(inRange.Hi), at, "inrange must end after it starts")
	}
	return ir.ConstGEPInRange(flags, inRange, source, operands[0], operands[1:]...)
}

func (p *parser) ptrAuth(at int) *ir.Value {
	null := ir.Zero(p.m.Ptr())
	x := []*ir.Value{nil, nil, ir.Zero(p.m.Int(64)), null, null}
	copy(x, p.constantOperands(2, len(x)))
	isInt := func(v *ir.Value, width int) bool { return v.Op() == ir.OpConstInt && v.Type().Width() == width }
	p.require(x[0].Type().IsPointer() && x[3].Type().IsPointer() && x[4].Type().IsPointer(), at,
		"ptrauth's base, address discriminator and deactivation symbol must be pointers")
	p.require(isInt(x[1], 32), at, "ptrauth's key must be an i32 constant")
	p.require(isInt(x[2], 64), at, "ptrauth's discriminator must be an i64 constant")
	return ir.PtrAuth(x[0], x[1], x[2], x[3], x[4])
}
