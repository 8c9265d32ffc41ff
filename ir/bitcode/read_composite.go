package bitcode

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
)

// A composite is the record of a constant that has parts, or of inline assembly.
type composite struct {
	id        uint64
	offset    int
	op        ir.Opcode
	typ       *ir.Type
	parts     []uint64 // their IDs
	flags     ir.Flags
	predicate ir.Predicate
	source    *ir.Type
	inRange   *ir.Interval
	asm       *ir.Value

	visited bool
	depth   int    // 0 until it is made
	size    uint64 // how many constants its text spells out
}

func (c *composite) require(ok bool, message string) {
	if !ok {
		panic(bitstream.Fault{Offset: c.offset, Message: message})
	}
}

func (d *decoder) compositeRecord(t *ir.Type) composite {
	c := composite{id: d.values.count(), offset: d.Offset(), typ: t}
	base := len(d.partIDs)
	parts := func(n uint64) { d.partIDs = append(d.partIDs, d.take(n)...) }
	typedParts := func(n uint64) { // a part's own record gives its type too
		d.next()
		parts(n)
	}
	switch d.Code {
	case constAggregate:
		c.op = ir.OpAggregate
		d.require((t.IsAggregate() || t.IsFixedVector()) && t.Len() == uint64(len(d.Ops)), wrongConstantType)
		parts(t.Len())
	case constCast:
		c.op = member(d, castCodes, d.next(), "cast")
		typedParts(1)
	case constUnary:
		c.op = ir.OpFNeg
		d.atMost(d.next(), 0, "unary operation")
		parts(1)
	case constBinary:
		c.op = member(d, binaryCodes(t), d.next(), "binary operation")
		d.require(!c.op.IsDivRem(), "there are no constant expressions that divide any more")
		parts(2)
		c.flags = decodeFlags(c.op, d.optional())
	case constCompare:
		typedParts(2)
		c.op, c.predicate = d.predicate()
	case constSelect:
		c.op = ir.OpSelect
		parts(3)
	case constGEP, constInRangeGEP, constOldGEP, constOldInBoundsGEP, constOldInRangeGEP:
		d.gepHead(&c)
		for typedParts(1); d.more(); {
			typedParts(1)
		}
	case constExtractElement:
		c.op = ir.OpExtractElement
		typedParts(1)
		typedParts(1)
	case constInsertElement:
		c.op = ir.OpInsertElement
		parts(2)
		typedParts(1)
	case constShuffle:
		c.op = ir.OpShuffleVector
		parts(3)
	case constResizeShuffle:
		c.op = ir.OpShuffleVector
		typedParts(3)
	case constDSOLocal:
		c.op = ir.OpDSOLocalEquivalent
		typedParts(1)
	case constNoCFI:
		c.op = ir.OpNoCFI
		typedParts(1)
	case constPtrAuth, constOldPtrAuth:
		c.op = ir.OpPtrAuth
		parts(4 + bit(d.Code == constPtrAuth))
	case constInlineAsm:
		c.op, c.asm = ir.OpInlineAsm, d.inlineAsm()
	default:
		d.failUnknown("kind of constant", d.Code)
	}
	c.parts = d.partIDs[base:]
	return c
}

func (d *decoder) gepHead(c *composite) {
	c.op, c.source = ir.OpGEP, d.typ()
	switch d.Code {
	case constOldInBoundsGEP:
		c.flags = ir.InBounds
	case constOldInRangeGEP: // as in LLVM, the index that was in range is forgotten
		c.flags = decodeFlags(ir.OpGEP, d.next()&1)
	case constGEP, constInRangeGEP:
		c.flags = decodeFlags(ir.OpGEP, d.next())
	}
	if d.Code == constInRangeGEP {
		c.inRange = new(d.interval(d.intWidth(d.next())))
		d.require(c.inRange.Lo.Slt(c.inRange.Hi), "inrange must end after it starts")
	}
}

func (d *decoder) inlineAsm() *ir.Value {
	signature, bits := d.typ(), d.next()
	d.require(signature.Kind() == ir.FuncType, "inline assembly does not have a function type")
	return ir.InlineAsm{
		Signature: signature, Text: d.textOf(d.take(d.next())), Constraints: d.textOf(d.take(d.next())),
		SideEffects: bits&asmSideEffects != 0, AlignStack: bits&asmAlignStack != 0,
		Intel: bits&asmIntel != 0, CanUnwind: bits&asmCanUnwind != 0,
	}.Callee()
}

// makeComposite makes c after its parts. level is the depth of this recursion.
func (d *decoder) makeComposite(c *composite, level int) {
	if c.visited {
		c.require(c.depth > 0, "a constant contains itself")
		return
	}
	c.require(level <= ir.MaxNesting, tooDeep)
	c.visited = true
	depth, isConstant := 0, c.op >= ir.OpAggregate || c.op.CanBeConstExpr()
	for _, id := range c.parts {
		c.require(id < d.values.count(), "a part of a constant is missing")
		if part := d.compositeInBlock(id); part != nil {
			d.makeComposite(part, level+1)
			depth, c.size = max(depth, part.depth), c.size+part.size
		}
		if v := d.values.at(id); v != nil {
			c.require(v.IsConstant(), "a constant cannot use a local value")
		} else {
			c.require(d.unmadeAt(id).asm == nil, "inline assembly can only be called")
			depth, isConstant = max(depth, d.unmadeAt(id).depth), false
		}
	}
	c.depth, c.size = depth+1, c.size+uint64(len(c.parts))
	c.require(c.depth <= ir.MaxNesting, tooDeep)
	d.requireSpellable(c.size)
	if !isConstant {
		d.leaveUnmade(*c)
		return
	}
	d.operands = d.operands[:0]
	for _, id := range c.parts {
		d.operands = append(d.operands, d.values.at(id))
	}
	v := d.constant(c, d.operands)
	c.require(v != nil && v.Type() == c.typ, wrongConstantType)
	d.values.set(c.id, v)
}

func (d *decoder) compositeInBlock(id uint64) *composite {
	if v := d.values.at(id); v != nil && (v.IsLocal() || v.NumOperands() == 0) {
		return nil
	}
	i, found := slices.BinarySearchFunc(d.composites, id, func(c composite, id uint64) int { return cmp.Compare(c.id, id) })
	if !found {
		return nil
	}
	return &d.composites[i]
}

func (d *decoder) leaveUnmade(c composite) {
	c.require(c.op.IsInstruction() || c.op == ir.OpAggregate || c.op == ir.OpInlineAsm,
		"a constant has a kind of part that LLVM no longer has")
	if d.unmade == nil {
		d.unmade = map[uint64]*composite{}
	}
	c.parts = slices.Clone(c.parts)
	d.unmade[c.id] = &c
}

func (d *decoder) unmadeAt(id uint64) *composite { return cmp.Or(d.unmade[id], d.globals.unmade[id]) }

// constant returns what c is with these parts.
func (d *decoder) constant(c *composite, x []*ir.Value) *ir.Value {
	switch c.op {
	case ir.OpAggregate:
		for i, elem := range x {
			c.require(elem.Type() == c.typ.ElemAt(uint64(i)), wrongConstantType)
		}
		return ir.ConstAggregate(c.typ, x...)
	case ir.OpDSOLocalEquivalent, ir.OpNoCFI:
		g, ok := x[0].AsGlobal()
		if c.require(ok, "expected a global"); c.op == ir.OpNoCFI {
			return ir.NoCFI(x[0])
		}
		c.require(g.ValueType().Kind() == ir.FuncType, "dso_local_equivalent needs a function, an alias of one or an ifunc")
		return ir.DSOLocalEquivalent(x[0])
	case ir.OpPtrAuth:
		x = append(x, ir.Zero(d.m.Ptr()))
		isInt := func(v *ir.Value, width int) bool { return v.Op() == ir.OpConstInt && v.Type().Width() == width }
		c.require(x[0].Type().IsPointer() && isInt(x[1], 32) && isInt(x[2], 64) && x[3].Type().IsPointer() && x[4].Type().IsPointer(),
			"a part of a ptrauth has the wrong type")
		return ir.PtrAuth(x[0], x[1], x[2], x[3], x[4])
	}
	if err := d.instructionFor(c, x).Check(); err != nil {
		c.require(false, c.op.String()+": "+err.Error())
	}
	if c.typ.IsFixedVector() || c.typ.Width() > 64 { // folding may write out each lane
		d.charge(max(c.typ.Len(), 1) * uint64(1+c.typ.Width()/64))
	}
	switch c.op {
	case ir.OpGEP:
		return ir.ConstGEPInRange(c.flags, c.inRange, c.source, x[0], x[1:]...)
	case ir.OpExtractElement:
		return ir.ConstExtractElement(x[0], x[1])
	case ir.OpInsertElement:
		return ir.ConstInsertElement(x[0], x[1], x[2])
	case ir.OpShuffleVector:
		return ir.ConstShuffleVector(x[0], x[1], x[2])
	case ir.OpAdd, ir.OpSub, ir.OpXor:
		return ir.ConstBinary(c.op, c.flags, x[0], x[1])
	}
	return ir.ConstCast(c.op, x[0], c.typ)
}

// instructionFor returns the detached instruction that a constant expression mirrors.
func (d *decoder) instructionFor(c *composite, operands []*ir.Value) *ir.Value {
	v := d.arena.NewInstr(c.op, c.typ, operands...).SetFlags(c.flags)
	if c.op == ir.OpGEP {
		ir.GEP{Value: v}.SetSourceType(c.source)
	} else if c.op.IsCompare() {
		v.SetPredicate(c.predicate)
	}
	return v
}

// expand returns the value of a constant in the current function. If it is an expression that LLVM no longer has, or contains
// one, instructions compute it. None of them can trap, so they stand at the function's start.
func (d *decoder) expand(id uint64) *ir.Value {
	b := &d.body
	if v := cmp.Or(d.values.at(id), b.expanded[id]); v != nil {
		return v
	}
	c := d.unmadeAt(id)
	d.require(c.asm == nil, "inline assembly can only be called")
	d.charge(uint64(len(c.parts)))
	operands := make([]*ir.Value, len(c.parts))
	for i, part := range c.parts {
		operands[i] = d.expand(part)
	}
	v := ir.Poison(c.typ)
	switch {
	case c.op != ir.OpAggregate:
		v = d.hoist(d.instructionFor(c, operands))
	case c.typ.IsVector():
		for i, lane := range operands {
			v = d.hoist(d.arena.NewInstr(ir.OpInsertElement, c.typ, v, lane, ir.ConstInt(d.m.Int(32), int64(i))))
		}
	default:
		for i, elem := range operands {
			v = d.hoist(d.arena.NewInstr(ir.OpInsertValue, c.typ, v, elem))
			v.SetIndices(uint32(i))
		}
	}
	if b.expanded == nil {
		b.expanded = map[uint64]*ir.Value{}
	}
	b.expanded[id] = v
	return v
}

func (d *decoder) hoist(v *ir.Value) *ir.Value {
	d.body.hoisted = append(d.body.hoisted, v.SetName("constexpr"))
	return v
}
