package wasm

import (
	"fmt"
	"slices"
)

// A ValType is the type of a value. Its number is its byte in the binary format.
type ValType uint8

// The value types. NoType stands for the absence of a value.
const (
	NoType    ValType = 0
	I32       ValType = 0x7f
	I64       ValType = 0x7e
	F32       ValType = 0x7d
	F64       ValType = 0x7c
	V128      ValType = 0x7b
	FuncRef   ValType = 0x70
	ExternRef ValType = 0x6f
)

var valTypeNames = [256]string{
	I32: "i32", I64: "i64", F32: "f32", F64: "f64", V128: "v128", FuncRef: "funcref", ExternRef: "externref",
}

// singleTypes lets a list of one type be made without allocating.
var singleTypes = [256]ValType{I32: I32, I64: I64, F32: F32, F64: F64, V128: V128, FuncRef: FuncRef, ExternRef: ExternRef}

// String returns the name in the text format.
func (t ValType) String() string {
	if t.valid() {
		return valTypeNames[t]
	}
	return fmt.Sprintf("ValType(%#x)", uint8(t))
}

// IsRef reports whether t is a reference type.
func (t ValType) IsRef() bool { return t == FuncRef || t == ExternRef }

func (t ValType) valid() bool { return singleTypes[t] != NoType }

// A FuncType is the signature of a function or a block. Types are compared by
// structure, so two IDs may stand for the same one.
type FuncType struct {
	Name            string
	Params, Results []ValType
}

// Matches reports whether the type has these parameters and results.
func (t *FuncType) Matches(params, results []ValType) bool {
	return slices.Equal(t.Params, params) && slices.Equal(t.Results, results)
}

// A BlockType is the signature of a block, a loop or an if. The zero value takes and leaves nothing.
type BlockType struct {
	result  ValType
	indexed bool
	id      TypeID
}

// BlockResult returns the type of a block that takes nothing and leaves a t, or nothing for [NoType].
func BlockResult(t ValType) BlockType { return BlockType{result: t} }

// BlockOf returns the type of a block with the parameters and results of a function type.
func BlockOf(id TypeID) BlockType { return BlockType{indexed: true, id: id} }

// BlockSignature returns what a block takes and leaves. The slices must not be changed.
func (m *Module) BlockSignature(t BlockType) (params, results []ValType) {
	switch {
	case t.indexed:
		signature := m.Types.At(t.id)
		return signature.Params, signature.Results
	case t.result == NoType:
		return nil, nil
	}
	return nil, singleTypes[t.result:][:1:1]
}

// Limits bound the size of a table in elements, or of a memory in pages.
type Limits struct {
	Min, Max uint64
	HasMax   bool
}

// PageSize is the number of bytes in a page of memory.
const PageSize = 1 << 16
