package bitcode

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
)

// A constantPool is the constants of one block, with their parts. Inline assembly counts as one, and globals do not.
type constantPool struct {
	index[ir.Value]
	keys     []uint64
	unsorted []*ir.Value
}

func (p *constantPool) addConstant(c *ir.Value) {
	if !c.IsGlobal() && p.add(c) && c.NumOperands() > 0 {
		for _, part := range partsOf(c) {
			p.addConstant(part)
		}
	}
}

// groupByType renumbers the constants so that the block changes its current type seldom.
func (p *constantPool) groupByType(types *index[ir.Type]) {
	p.keys, p.unsorted = p.keys[:0], append(p.unsorted[:0], p.items...)
	for i, c := range p.items {
		p.keys = append(p.keys, types.id(c.Type())<<32|uint64(i))
	}
	slices.Sort(p.keys)
	for i, key := range p.keys {
		p.items[i] = p.unsorted[uint32(key)]
	}
	p.renumber()
}

// partsOf returns the constants that the record of c refers to.
func partsOf(c *ir.Value) []*ir.Value {
	switch t := c.Type(); {
	case c.Op() == ir.OpSplat && isNumber(c.Lane()), isDataVector(c):
		return nil
	case c.Op() == ir.OpSplat && !isListed(t):
		m := t.Module()
		first := ir.ConstInsertElement(ir.Poison(t), c.Lane(), ir.Zero(m.Int(64)))
		return []*ir.Value{first, ir.Poison(t), ir.Zero(t.WithScalar(m.Int(32)))}
	}
	return c.AppendOperands(nil)
}

// isListed reports whether a splat of type t that is not of a number lists its lanes. If not, it is a shuffle.
func isListed(t *ir.Type) bool {
	const mostLanes = 1 << 16
	return t.IsFixedVector() && t.Len() <= mostLanes
}

func isNumber(c *ir.Value) bool { return c.Op() == ir.OpConstInt || c.Op() == ir.OpConstFloat }

// isDataVector reports whether c is a vector of plain numbers that one record can hold.
func isDataVector(c *ir.Value) bool {
	t := c.Type()
	if c.Op() != ir.OpAggregate || !t.IsVector() || !slices.Contains([]int{8, 16, 32, 64}, t.Width()) {
		return false
	}
	for _, lane := range c.Operands() {
		if !isNumber(lane) {
			return false
		}
	}
	return true
}

// typesOf calls visit for the types that the record of c may mention, other than those of constants in its pool.
func typesOf(c *ir.Value, visit func(*ir.Type)) {
	visit(c.Type())
	if gep, ok := c.AsGEP(); ok {
		visit(gep.SourceType())
	}
}

func (e *encoder) constantBlock(pool *constantPool) {
	if len(pool.items) == 0 {
		return
	}
	e.Enter(e.constantSchema)
	var current *ir.Type
	for _, c := range pool.items {
		if c.Type() != current {
			current = c.Type()
			e.Record(constSetType, e.types.id(current))
		}
		e.emit(e.constant(c))
	}
	e.Leave()
}

// constant puts the record of c, and returns its code.
func (e *encoder) constant(c *ir.Value) uint64 {
	switch {
	case c.IsZero():
		return constZero
	case c.Op() == ir.OpUndef:
		return constUndef
	case c.Op() == ir.OpPoison:
		return constPoison
	case isNumber(c.Lane()): // the record of a number makes a splat if its type is a vector
		return e.number(c.Lane())
	case isDataVector(c):
		for _, lane := range c.Operands() {
			e.put(lowBits(lane))
		}
		return constData
	}
	switch c.Op() {
	case ir.OpData:
		return e.data(c)
	case ir.OpAggregate:
		e.putIDs(c.AppendOperands(nil)...)
		return constAggregate
	case ir.OpSplat:
		if !isListed(c.Type()) {
			e.putIDs(partsOf(c)...)
			return constShuffle
		}
		e.put(slices.Repeat([]uint64{e.valueID(c.Lane())}, int(c.Type().Len()))...)
		return constAggregate
	case ir.OpBlockAddress:
		f, b, _ := c.AsBlockAddress()
		e.putTypedIDs(f.Value())
		e.put(e.blockIndices[b])
		return constBlockAddress
	case ir.OpDSOLocalEquivalent:
		e.putTypedIDs(c.Operand(0))
		return constDSOLocal
	case ir.OpNoCFI:
		e.putTypedIDs(c.Operand(0))
		return constNoCFI
	case ir.OpPtrAuth:
		e.putIDs(partsOf(c)...)
		return constPtrAuth
	case ir.OpInlineAsm:
		asm, _ := c.AsInlineAsm()
		e.put(e.types.id(asm.Signature), bit(asm.SideEffects)*asmSideEffects|bit(asm.AlignStack)*asmAlignStack|
			bit(asm.Intel)*asmIntel|bit(asm.CanUnwind)*asmCanUnwind)
		for _, text := range [...]string{asm.Text, asm.Constraints} {
			e.put(uint64(len(text)))
			e.putText(text)
		}
		return constInlineAsm
	}
	return e.expression(c)
}

func (e *encoder) putIDs(values ...*ir.Value) {
	for _, v := range values {
		e.put(e.valueID(v))
	}
}

func (e *encoder) putTypedIDs(values ...*ir.Value) {
	for _, v := range values {
		e.put(e.types.id(v.Type()), e.valueID(v))
	}
}

func lowBits(number *ir.Value) uint64 {
	bits, _ := number.Uint64()
	if x, ok := number.Float(); ok {
		bits, _ = x.Bits()
	}
	return bits
}

func (e *encoder) number(c *ir.Value) uint64 {
	if x, ok := c.Int(); ok && x.Width() <= 64 {
		e.put(encodeSigned(x.Int64()))
		return constInt
	} else if ok {
		e.ops = appendWords(e.ops, x)
		return constWideInt
	}
	x, _ := c.Float()
	switch lo, hi := x.Bits(); {
	case x.Format() == apfloat.X87:
		e.put(hi<<48|lo>>16, lo&0xffff)
	case x.Format().Bits() > 64:
		e.put(lo, hi)
	default:
		e.put(lo)
	}
	return constFloat
}

func (e *encoder) data(c *ir.Value) uint64 {
	if c.Type().Elem().Width() > 8 {
		for i := range c.Type().Len() {
			e.put(c.DataElem(i))
		}
		return constData
	}
	text, isTerminated := strings.CutSuffix(c.Data(), "\x00")
	if e.putText(text); isTerminated {
		return constCString
	}
	return constString
}

func (e *encoder) expression(c *ir.Value) uint64 {
	switch op, x := c.Operator(), partsOf(c); {
	case op.IsCast():
		e.put(castCodes.code(op))
		e.putTypedIDs(x...)
		return constCast
	case op.IsBinary():
		e.put(intOpCodes.code(op))
		e.putIDs(x...)
		e.putFlags(c)
		return constBinary
	case op == ir.OpExtractElement:
		e.putTypedIDs(x...)
		return constExtractElement
	case op == ir.OpInsertElement:
		e.putIDs(x[:2]...)
		e.putTypedIDs(x[2])
		return constInsertElement
	default:
		gep, code := ir.GEP{Value: c}, uint64(constGEP)
		if e.put(e.types.id(gep.SourceType()), encodeFlags(op, c.Flags())); gep.InRange() != nil {
			code = constInRangeGEP
			e.putIntervals(*gep.InRange())
		}
		e.putTypedIDs(x...)
		return code
	}
}
