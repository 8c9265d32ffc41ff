package text

import (
	"math"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/di"
)

// specializedNode reads !DIName(label: value, …) as package di describes it.
func (p *parser) specializedNode(shell nodeShell) *ir.Metadata {
	at := p.pos
	kind, ok := di.ParseKind(p.metadataName())
	p.require(ok, at, "unknown kind of metadata node")
	p.require(kind != di.ArgList, at, "a DIArgList can only be an operand in a function")
	p.expect('(')
	if kind == di.Expression {
		return p.makeNode(shell, kind, nil, p.expressionElements())
	}
	numOperands, numInts := kind.Shape()
	base := len(p.nodeStack)
	p.nodeStack = append(p.nodeStack, make([]*ir.Metadata, numOperands)...)
	ints := kind.Defaults()
	given := p.fields(kind, base, &ints)
	if err := kind.Finish(&ints, given, shell.distinct); err != nil {
		p.failAt(at, err.Error())
	}
	operands := p.nodeStack[base:]
	p.nodeStack = p.nodeStack[:base]
	return p.makeNode(shell, kind, operands, ints[:numInts])
}

// fields reads up to the closing parenthesis. The node's operands are on the node stack from base on.
func (p *parser) fields(kind di.Kind, base int, ints *di.Ints) (given di.Given) {
	fields := kind.Fields()
	for i, next := 0, 0; p.more(i, ')'); i++ {
		at, label := p.pos, p.peekWord()
		position := kind.Find(label, next)
		if position < 0 || given.Has(position) {
			p.failAt(at, "the field '"+label+"' is given twice, or is not one of "+kind.Name())
		}
		p.skip(label)
		p.expect(':')
		given.Add(position)
		next = position + 1
		switch f := &fields[position]; {
		case f.Class == di.ClassList:
			p.pushNodeList()
		case f.Class.IsOp():
			operand := p.operandField(f)
			if operand == nil && f.NonNull {
				p.failAt(at, "'"+label+"' cannot be null or empty")
			}
			p.nodeStack[base+f.Index] = operand
		default:
			ints[f.Index] = p.numberField(f)
		}
	}
	return given
}

func (p *parser) numberField(f *di.FieldInfo) uint64 {
	switch f.Class {
	case di.ClassSigned:
		return uint64(p.signed(f.Min, f.Max))
	case di.ClassBool:
		if p.acceptWord("true") {
			return 1
		}
		p.require(p.acceptWord("false"), p.pos, "expected 'true' or 'false'")
		return 0
	case di.ClassEnum:
		return p.enumMember(f.Enum, f.Max)
	case di.ClassFlags:
		flags := p.enumMember(f.Enum, math.MaxUint32)
		for p.accept('|') {
			flags |= p.enumMember(f.Enum, math.MaxUint32)
		}
		return flags
	}
	return p.unsigned(f.Max)
}

func (p *parser) enumMember(enum di.Enum, limit uint64) uint64 {
	if p.atDigit() {
		return p.unsigned(limit)
	}
	at := p.pos
	value, ok := enum.Value(p.word())
	if !ok {
		p.failAt(at, "expected a "+enum.String())
	}
	return value
}

func (p *parser) operandField(f *di.FieldInfo) *ir.Metadata {
	i64 := p.m.Int(64)
	isNumber := p.atDigit() || p.peek() == '-'
	switch {
	case f.Class == di.ClassString || f.Class == di.ClassText:
		if text := p.quoted(); text != "" || f.Class == di.ClassText {
			return private.IR.MDString(p.arena, p.m, text)
		}
		return nil
	case f.Class == di.ClassBigInt:
		n := p.bigInteger()
		width := max(64, n.BitLen()+1)
		p.require(width <= ir.MaxIntWidth, p.pos, "the integer is wider than any integer type")
		return ir.MDConst(ir.ConstAPInt(p.m.Int(width), apint.FromBig(width, n)))
	case !isNumber || f.Class == di.ClassNode:
		return p.metadataOrNull()
	case f.Class == di.ClassSize:
		return ir.MDConst(ir.ConstUint(i64, p.unsigned(math.MaxUint64)))
	case f.Class == di.ClassExprBound:
		elements := []uint64{di.OpConsts, uint64(p.signed(math.MinInt64, math.MaxInt64))}
		return p.makeNode(nodeShell{at: p.pos}, di.Expression, nil, elements)
	}
	return ir.MDConst(ir.ConstInt(i64, p.signed(f.Min, math.MaxInt64)))
}

func (p *parser) expressionElements() []uint64 {
	p.ints = p.ints[:0]
	for i := 0; p.more(i, ')'); i++ {
		element, ok := acceptKeyword(&p.cursor, di.Encodings.Value)
		if !ok {
			element = p.enumMember(di.Ops, math.MaxUint64)
		}
		p.ints = append(p.ints, element)
	}
	return p.ints
}
