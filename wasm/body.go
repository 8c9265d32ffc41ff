package wasm

import (
	"encoding/binary"
	"slices"
)

// A Body is the locals and the code of a function.
type Body struct {
	Locals     []LocalGroup // those after the parameters
	Code       []Instr      // with the function's closing end
	LocalNames []Naming     // by LocalID
	LabelNames []Naming     // by the position of a block, loop or if among those in Code
	pool       []Label      // the targets of each br_table, and each vector as four words
}

// A LocalGroup declares consecutive locals of one type.
type LocalGroup struct {
	Count uint32
	Type  ValType
}

// A Naming is the name of a local or a label. A list of them is sorted by Index, without repeats.
type Naming struct {
	Index uint32
	Name  string
}

const vectorWords = 4

// Clone returns a copy that shares nothing with the body.
func (b *Body) Clone() Body {
	return Body{slices.Clone(b.Locals), slices.Clone(b.Code), slices.Clone(b.LocalNames), slices.Clone(b.LabelNames), slices.Clone(b.pool)}
}

// BrTable returns a br_table for use in this body.
func (b *Body) BrTable(targets []Label, otherwise Label) Instr {
	start := len(b.pool)
	b.pool = append(append(b.pool, targets...), otherwise)
	return b.pooledSince(OpBrTable, start)
}

// VectorInstr returns a v128.const or an i8x16.shuffle for use in this body.
func (b *Body) VectorInstr(op Op, vector [16]byte) Instr {
	start := len(b.pool)
	for i := range vectorWords {
		b.pool = append(b.pool, Label(binary.LittleEndian.Uint32(vector[4*i:])))
	}
	return b.pooledSince(op, start)
}

// Targets returns the targets of a br_table of this body, with the default last. They may be changed in place.
func (b *Body) Targets(in Instr) []Label { return b.pool[in.args[0]:in.args[1]:in.args[1]] }

// Vector returns the bytes of a v128.const, or the lanes of an i8x16.shuffle, of this body.
func (b *Body) Vector(in Instr) (vector [16]byte) {
	for i, word := range b.Targets(in) {
		binary.LittleEndian.PutUint32(vector[4*i:], uint32(word))
	}
	return vector
}

func (b *Body) pooledSince(op Op, start int) Instr {
	return Instr{Op: op, args: [2]uint32{uint32(start), uint32(len(b.pool))}}
}

// pooled returns how many words of the pool are the instruction's: 0 if it was made elsewhere.
func (b *Body) pooled(in Instr) int {
	if in.args[0] > in.args[1] || uint(in.args[1]) > uint(len(b.pool)) {
		return 0
	}
	return int(in.args[1] - in.args[0])
}

// AppendLocalTypes appends the type of each local of a function, parameters first, to types.
func (m *Module) AppendLocalTypes(types []ValType, id FuncID) []ValType {
	types = append(types, m.Signature(id).Params...)
	for _, group := range m.Funcs.At(id).Locals {
		for range group.Count {
			types = append(types, group.Type)
		}
	}
	return types
}
