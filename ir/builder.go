package ir

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
)

// A Builder makes instructions at a place in a function. It infers their types and checks each one.
// It folds nothing, so every method returns a new instruction. After a wrongly typed operand it goes
// on, and [Builder.Err] tells the first.
type Builder struct {
	block  *Block
	before *Value // nil for the end of the block
	err    error

	// Loc is the debug location that new instructions get.
	Loc *Metadata
	// Inserted, if set, is called with each new instruction once it is in its block.
	Inserted func(*Value)
}

// Before returns a builder that inserts before an instruction, with its debug location.
func Before(at *Value) *Builder { return &Builder{block: at.block, before: at, Loc: at.loc} }

// AtEnd returns a builder that appends to a block.
func AtEnd(block *Block) *Builder { return &Builder{block: block} }

// MoveBefore makes b insert before an instruction, with its debug location.
func (b *Builder) MoveBefore(at *Value) { b.block, b.before, b.Loc = at.block, at, at.loc }

// MoveToEnd makes b append to a block.
func (b *Builder) MoveToEnd(block *Block) { b.block, b.before = block, nil }

// Block returns the block that b inserts in.
func (b *Builder) Block() *Block {
	if b.before != nil {
		return b.before.block
	}
	return b.block
}

// Module returns the module that b builds in.
func (b *Builder) Module() *Module { return b.block.label.typ.module }

// Err returns the first fault in what b was asked to make, with the Go call that asked, or nil.
func (b *Builder) Err() error { return b.err }

// Insert checks a detached instruction and puts it at b's place.
func (b *Builder) Insert(v *Value) *Value {
	if v.loc == nil {
		v.loc = b.Loc
	}
	b.Block().insert(v, b.before)
	if err := v.Check(); err != nil {
		b.fail(v.op, err)
	}
	if b.Inserted != nil {
		b.Inserted(v)
	}
	return v
}

// InsertRecord puts a debug record at b's place.
func (b *Builder) InsertRecord(r *Record) {
	if b.before != nil {
		r.InsertBefore(b.before)
	} else {
		b.block.AppendRecord(r)
	}
}

func (b *Builder) fail(op Opcode, err error) {
	if b.err != nil {
		return
	}
	var callers [8]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	frame, more := frames.Next()
	for more && strings.Contains(frame.Function, "/ir.(*Builder).") {
		frame, more = frames.Next()
	}
	b.err = fmt.Errorf("%s:%d: %s: %w", frame.File, frame.Line, op, err)
}

// reject is for operands so wrong that the instruction has no type. It stands in with poison.
func (b *Builder) reject(op Opcode, reason string) *Value {
	b.fail(op, errors.New(reason))
	return b.Module().common.i1.poison
}

func (b *Builder) make(op Opcode, t *Type, operands ...*Value) *Value {
	return b.Block().fn.arena.NewInstr(op, t, operands...)
}

func (b *Builder) add(op Opcode, t *Type, operands ...*Value) *Value {
	return b.Insert(b.make(op, t, operands...))
}

// Binary makes any of the 18 binary operations. Flags are set on the result: b.Add(x, y).SetFlags(NSW).
func (b *Builder) Binary(op Opcode, x, y *Value) *Value {
	if !op.IsBinary() {
		return b.reject(op, "it is not a binary operation")
	}
	return b.add(op, x.typ, x, y)
}

// Cast makes any of the 14 casts.
func (b *Builder) Cast(op Opcode, x *Value, to *Type) *Value {
	if !op.IsCast() {
		return b.reject(op, "it is not a cast")
	}
	return b.add(op, to, x)
}

// FNeg makes an fneg.
func (b *Builder) FNeg(x *Value) *Value { return b.add(OpFNeg, x.typ, x) }

// Freeze makes a freeze.
func (b *Builder) Freeze(x *Value) *Value { return b.add(OpFreeze, x.typ, x) }

// Neg makes 0 - x.
func (b *Builder) Neg(x *Value) *Value { return b.Sub(x.typ.zero, x) }

// Not makes x xor -1.
func (b *Builder) Not(x *Value) *Value {
	if !x.typ.Scalar().IsInt() {
		return b.reject(OpXor, "the operand must be an integer")
	}
	return b.Xor(x, AllOnes(x.typ))
}

// Cmp makes an icmp or an fcmp, whichever the condition belongs to.
func (b *Builder) Cmp(p Predicate, x, y *Value) *Value {
	op := OpICmp
	if p.IsFloat() {
		op = OpFCmp
	}
	v := b.make(op, x.typ.WithScalar(b.Module().common.i1), x, y)
	v.SetPredicate(p)
	return b.Insert(v)
}

// Select makes a select.
func (b *Builder) Select(condition, ifTrue, ifFalse *Value) *Value {
	return b.add(OpSelect, ifTrue.typ, condition, ifTrue, ifFalse)
}

// Phi makes a phi without entries, after the other phis of b's block.
func (b *Builder) Phi(t *Type) Phi {
	block := b.Block()
	phi := block.fn.arena.NewPhi(t, 2)
	phi.loc = b.Loc
	if err := phi.Check(); err != nil {
		b.fail(OpPhi, err)
	}
	if block.insert(phi.Value, block.FirstNonPhi()); b.Inserted != nil {
		b.Inserted(phi.Value)
	}
	return phi
}

// AddIncoming is [Phi.AddIncoming] with the check that b gives to what it makes.
func (b *Builder) AddIncoming(phi Phi, value *Value, pred *Block) {
	if phi.AddIncoming(value, pred); value.typ != phi.typ {
		b.fail(OpPhi, mistyped("an incoming value", value.typ, phi.typ.String()))
	}
}

// ExtractElement makes an extractelement.
func (b *Builder) ExtractElement(vector, index *Value) *Value {
	return b.add(OpExtractElement, vector.typ.Scalar(), vector, index)
}

// InsertElement makes an insertelement.
func (b *Builder) InsertElement(vector, elem, index *Value) *Value {
	return b.add(OpInsertElement, vector.typ, vector, elem, index)
}

// ShuffleVector makes a shufflevector. [Module.ShuffleMask] makes masks.
func (b *Builder) ShuffleVector(x, y, mask *Value) *Value {
	return b.add(OpShuffleVector, mask.typ.WithScalar(x.typ.Scalar()), x, y, mask)
}

// ExtractValue makes an extractvalue.
func (b *Builder) ExtractValue(aggregate *Value, indices ...uint32) *Value {
	t := aggregate.typ.Member(indices...)
	if t == nil {
		return b.reject(OpExtractValue, "an index is outside "+aggregate.typ.String())
	}
	v := b.make(OpExtractValue, t, aggregate)
	v.SetIndices(indices...)
	return b.Insert(v)
}

// InsertValue makes an insertvalue.
func (b *Builder) InsertValue(aggregate, member *Value, indices ...uint32) *Value {
	v := b.make(OpInsertValue, aggregate.typ, aggregate, member)
	v.SetIndices(indices...)
	return b.Insert(v)
}

// VAArg makes a va_arg.
func (b *Builder) VAArg(t *Type, list *Value) *Value { return b.add(OpVAArg, t, list) }
