package text

import (
	"github.com/ir-opt/iropt/internal/upgrade"
	"github.com/ir-opt/iropt/ir"
)

// The reader checks of an instruction only what it needs in order to build it. The rest is left to
// ir.Value.Check, which the verifier calls.

// instruction reads an instruction from its keyword up to its metadata.
func (p *parser) instruction() *ir.Value {
	at := p.pos
	word := p.word()
	op, tail := p.keywords.find(word).op, ir.TailUnmarked
	if op == ir.OpInvalid {
		op, tail = ir.OpCall, p.tailKind(word, at)
	}
	flags := p.flags(op)
	var v *ir.Value
	switch op.Shape() {
	case ir.ShapeUnary:
		x := p.typedValue()
		v = p.arena.NewInstr(op, x.Type(), x)
	case ir.ShapeBinary:
		x, y := p.operandPair()
		v = p.arena.NewInstr(op, x.Type(), x, y)
	case ir.ShapeCompare:
		v = p.compare(op)
	case ir.ShapeCast:
		x := p.typedValue()
		p.expectWord("to")
		v = p.arena.NewInstr(op, p.typ(), x)
	case ir.ShapeCall:
		v = p.call(op, tail)
	default:
		v = p.otherInstruction(op, at)
	}
	if flags != 0 {
		p.require(v.SetFlags(flags).Flags() == flags, at, "fast-math flags need a floating-point result")
	}
	return v
}

func (p *parser) flags(op ir.Opcode) (flags ir.Flags) {
	allowed := op.AllowedFlags()
	for allowed != 0 && p.peek() != '%' {
		k := p.peekKeyword()
		if k.flags == 0 || !allowed.Has(k.flags) {
			break
		}
		p.skip(k.text)
		flags |= k.flags
	}
	return flags
}

// operandPair reads "T x, y".
func (p *parser) operandPair() (x, y *ir.Value) {
	x = p.typedValue()
	p.expect(',')
	return x, p.value(x.Type())
}

func (p *parser) compare(op ir.Opcode) *ir.Value {
	at := p.pos
	predicate, ok := ir.ParsePredicate(op, p.word())
	p.require(ok, at, "expected a condition, such as eq or oeq")
	x, y := p.operandPair()
	v := p.arena.NewInstr(op, x.Type().WithScalar(p.m.Int(1)), x, y)
	v.SetPredicate(predicate)
	return v
}

func (p *parser) otherInstruction(op ir.Opcode, at int) *ir.Value {
	switch op {
	case ir.OpLoad, ir.OpStore:
		return p.loadOrStore(op)
	case ir.OpGEP:
		source := p.typ()
		base := len(p.valueStack)
		for p.pushValue(p.nextValue()); p.acceptOperandComma(); {
			p.pushValue(p.typedValue())
		}
		return p.gep(source, p.popValues(base), at)
	case ir.OpAlloca:
		return p.alloca()
	case ir.OpFence, ir.OpCmpXchg, ir.OpAtomicRMW:
		return p.atomic(op)
	case ir.OpPhi:
		return p.phi()
	case ir.OpSelect:
		condition, x, y := p.typedValue(), p.nextValue(), p.nextValue()
		return p.arena.NewInstr(op, x.Type(), condition, x, y)
	case ir.OpVAArg:
		list := p.typedValue()
		p.expect(',')
		return p.arena.NewInstr(op, p.typ(), list)
	case ir.OpExtractElement:
		vector := p.typedValue()
		return p.arena.NewInstr(op, vector.Type().Scalar(), vector, p.nextValue())
	case ir.OpInsertElement:
		vector := p.typedValue()
		return p.arena.NewInstr(op, vector.Type(), vector, p.nextValue(), p.nextValue())
	case ir.OpShuffleVector:
		return p.shuffle(p.typedValue(), p.nextValue(), p.nextValue(), at)
	case ir.OpExtractValue, ir.OpInsertValue:
		return p.memberAccess(op, at)
	}
	return p.controlInstruction(op)
}

func (p *parser) pushValue(v *ir.Value) { p.valueStack = append(p.valueStack, v) }

// popValues returns the values from base on, which stay valid until the next push.
func (p *parser) popValues(base int) []*ir.Value {
	values := p.valueStack[base:]
	p.valueStack = p.valueStack[:base]
	return values
}

// acceptOperandComma reads a comma unless metadata follows it.
func (p *parser) acceptOperandComma() bool {
	comma := p.pos
	if p.accept(',') && p.peek() != '!' {
		return true
	}
	p.pos = comma
	return false
}

func (p *parser) gep(source *ir.Type, operands []*ir.Value, at int) *ir.Value {
	p.require(operands[0].Type().Scalar().IsPointer(), at, "the base of a getelementptr must be a pointer")
	v := p.arena.NewInstr(ir.OpGEP, ir.GEPResultType(operands[0], operands[1:]), operands...)
	ir.GEP{Value: v}.SetSourceType(source)
	return v
}

func (p *parser) shuffle(x, y, mask *ir.Value, at int) *ir.Value {
	p.require(x.Type().IsVector() && mask.Type().IsVector() && mask.IsPlainConstant(), at,
		"a shufflevector needs two vectors and a constant mask")
	return p.arena.NewInstr(ir.OpShuffleVector, mask.Type().WithScalar(x.Type().Elem()), x, y, upgrade.ShuffleMask(mask))
}

func (p *parser) memberAccess(op ir.Opcode, at int) *ir.Value {
	operands := append(make([]*ir.Value, 0, 2), p.typedValue())
	if op == ir.OpInsertValue {
		operands = append(operands, p.nextValue())
	}
	p.expect(',')
	indices := append(make([]uint32, 0, 4), p.uint32())
	for p.acceptOperandComma() {
		indices = append(indices, p.uint32())
	}
	t := operands[0].Type()
	if op == ir.OpExtractValue {
		t = t.Member(indices...)
		p.require(t != nil, at, "an index of this extractvalue is outside its aggregate")
	}
	v := p.arena.NewInstr(op, t, operands...)
	v.SetIndices(indices...)
	return v
}

func (p *parser) phi() *ir.Value {
	t := p.typ()
	base := len(p.valueStack)
	for more := p.peek() == '['; more; more = p.acceptOperandComma() {
		p.expect('[')
		p.pushValue(p.value(t))
		p.expect(',')
		p.pushValue(p.local(p.m.Label()))
		p.expect(']')
	}
	entries := p.popValues(base)
	phi := p.arena.NewPhi(t, len(entries)/2)
	for i := 0; i < len(entries); i += 2 {
		phi.AddIncoming(entries[i], asBlock(entries[i+1]))
	}
	return phi.Value
}
