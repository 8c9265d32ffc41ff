package ir

import "unsafe"

// A Value is an instruction, argument, block label, constant or global. All are one struct, so
// that an operand is one pointer and asking its kind is one load. What a field means for each
// opcode is known only to payload.go and to the views.
type Value struct {
	op    Opcode
	sub   uint8 // a predicate, tail kind, atomicrmw operation, mark, or a constant expression's opcode
	flags Flags
	id    int32
	typ   *Type

	firstOperand *Use
	numOperands  int32
	bits         uint32 // an access, a calling convention, an argument's index, or room for operands
	block        *Block
	next, prev   *Value
	uses         *Use

	word    uint64 // an instruction's order in its block; a constant's low bits
	payload unsafe.Pointer

	loc         *Metadata
	attachments *attachment
	debug       *debugState
	nameData    *byte
	nameLen     int32
	pos         Pos
	settled     bool
}

// Op returns which kind of value v is.
func (v *Value) Op() Opcode { return v.op }

// Operator is Op, except that for a constant expression it is the operation that it computes.
func (v *Value) Operator() Opcode {
	if v.op == OpConstExpr {
		return Opcode(v.sub)
	}
	return v.op
}

// Type returns v's type, which is void for an instruction without a result.
func (v *Value) Type() *Type { return v.typ }

// Module returns the module that v belongs to.
func (v *Value) Module() *Module { return v.typ.module }

// ID returns a number from 1 up to [Function.ValueIDLimit] that no other argument or instruction of
// v's function has. It is for indexing side tables. Everything else has ID 0, and so has an
// instruction until it is inserted.
func (v *Value) ID() int { return int(v.id) }

// IsInstruction reports whether v is an instruction.
func (v *Value) IsInstruction() bool { return v.op.IsInstruction() }

// IsTerminator reports whether v is an instruction that ends a block.
func (v *Value) IsTerminator() bool { return v.op.IsTerminator() }

// IsConstant reports whether v is a constant or a global.
func (v *Value) IsConstant() bool { return v.op >= OpConstInt }

// IsGlobal reports whether v is a function, global variable, alias or ifunc.
func (v *Value) IsGlobal() bool { return v.op >= OpFunction }

// IsLocal reports whether v is an instruction, argument or label: one of the values that know
// their uses.
func (v *Value) IsLocal() bool { return v.op <= OpPlaceholder }

// HasResult reports whether v's type is not void.
func (v *Value) HasResult() bool { return v.typ.kind != VoidType }

// Name returns v's name without its sigil, or "".
func (v *Value) Name() string { return unsafe.String(v.nameData, v.nameLen) }

// SetName names a local value and returns it; other values are left as they are. A local name is a
// hint: several values may have the same one, and the writers tell them apart by a suffix.
func (v *Value) SetName(name string) *Value {
	if v.IsLocal() && v.HasResult() {
		v.setName(name)
	}
	return v
}

func (v *Value) setName(name string) {
	v.nameData, v.nameLen = unsafe.StringData(name), int32(len(name))
}

// TakeName gives v the name of from, which it is about to replace, if v is an instruction without one.
func (v *Value) TakeName(from *Value) {
	if v.IsInstruction() && v.nameLen == 0 && from.IsLocal() {
		v.SetName(from.Name())
		from.setName("")
	}
}

// Pos returns where v was read from.
func (v *Value) Pos() Pos { return v.pos }

// SetPos records where a local value or global was read from.
func (v *Value) SetPos(pos Pos) { v.pos = pos }

// Block returns the block that an instruction is in. It is nil for other values, and for an
// instruction that is detached or erased.
func (v *Value) Block() *Block {
	if v.op == OpBlock {
		return nil
	}
	return v.block
}

// Function returns the function that a local value is in, or nil.
func (v *Value) Function() *Function {
	switch {
	case v.block != nil:
		return v.block.fn
	case v.op == OpArgument:
		return payloadOf[Function](v)
	}
	return nil
}

// ArgIndex returns an argument's place among its function's parameters.
func (v *Value) ArgIndex() int { return int(v.bits) }

// ArgAttrs returns the attributes of an argument, and nil for other values.
func (v *Value) ArgAttrs() *AttrSet {
	if v.op != OpArgument {
		return nil
	}
	return v.Function().Attrs().Param(v.ArgIndex())
}

// AsBlock returns the block that a label stands for.
func (v *Value) AsBlock() (*Block, bool) {
	if v.op != OpBlock {
		return nil, false
	}
	return v.block, true
}

// AsGlobal returns the function, variable, alias or ifunc whose address v is.
func (v *Value) AsGlobal() (*Global, bool) {
	if !v.IsGlobal() {
		return nil, false
	}
	return payloadOf[Global](v), true
}

// AsFunction returns the function whose address v is.
func (v *Value) AsFunction() (*Function, bool) {
	if v.op != OpFunction {
		return nil, false
	}
	return payloadOf[Global](v).function, true
}

// NewPlaceholder returns a stand-in of type t for a value that does not exist yet. It must be
// replaced in all its uses before the function is verified.
func NewPlaceholder(t *Type) *Value { return &Value{op: OpPlaceholder, typ: t} }
