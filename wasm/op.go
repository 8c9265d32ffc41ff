package wasm

import (
	"fmt"
	"iter"
	"math/bits"
)

// An Op is the operation of an instruction. Its number is not that of the binary format.
type Op uint16 // the low byte is the opcode, and the next the prefix: 0 for none, then 0xFC, 0xFD and 0xFE

const (
	opLimit = 0x400

	prefixGC     = 0xfb // the prefix of page n is prefixGC+n
	prefixMisc   = 0xfc
	prefixSIMD   = 0xfd
	prefixAtomic = 0xfe
)

// An Immediate tells what follows an opcode, and so which accessors of [Instr] apply.
type Immediate uint8

// The kinds of immediate, each with its accessors.
const (
	ImmNone         Immediate = iota
	ImmBlock                  // BlockType
	ImmLabel                  // Label
	ImmLabels                 // Body.Targets
	ImmLocal                  // Local
	ImmFunc                   // Func
	ImmGlobal                 // Global
	ImmTable                  // Table
	ImmElem                   // Elem
	ImmData                   // Data
	ImmTypeTable              // Type, Table
	ImmElemTable              // Elem, Table
	ImmTableTable             // Table, SourceTable
	ImmDataMemory             // Data
	ImmMemory                 // none: a module has one memory at most
	ImmMemoryMemory           // none, likewise
	ImmOrdering               // none: every fence is sequentially consistent
	ImmMemArg                 // Offset, Align
	ImmMemArgLane             // Offset, Align, Lane
	ImmLane                   // Lane
	ImmI32                    // I32, Bits
	ImmI64                    // I64, Bits
	ImmF32                    // Bits
	ImmF64                    // Bits
	ImmV128                   // Body.Vector
	ImmShuffle                // Body.Vector
	ImmValType                // ValType
	ImmRefType                // ValType
	immLimit
)

// immShapes describes the immediates that are nothing but indices: the kinds of
// item that they name, in order, and the zero bytes that follow.
var immShapes = [immLimit]struct {
	refs, zeros uint8
	kinds       [2]Kind
}{
	ImmFunc:         {refs: 1, kinds: [2]Kind{KindFunc}},
	ImmGlobal:       {refs: 1, kinds: [2]Kind{KindGlobal}},
	ImmTable:        {refs: 1, kinds: [2]Kind{KindTable}},
	ImmElem:         {refs: 1, kinds: [2]Kind{KindElem}},
	ImmData:         {refs: 1, kinds: [2]Kind{KindData}},
	ImmTypeTable:    {refs: 2, kinds: [2]Kind{KindType, KindTable}},
	ImmElemTable:    {refs: 2, kinds: [2]Kind{KindElem, KindTable}},
	ImmTableTable:   {refs: 2, kinds: [2]Kind{KindTable, KindTable}},
	ImmDataMemory:   {refs: 1, kinds: [2]Kind{KindData}, zeros: 1},
	ImmMemory:       {zeros: 1},
	ImmMemoryMemory: {zeros: 2},
	ImmOrdering:     {zeros: 1},
}

// Effects is the set of things that an operation may do besides computing its
// result from its operands.
type Effects uint16

// The effects.
const (
	Traps           Effects = 1 << iota // may trap; for an access, that depends on the current size
	Control                             // opens, closes or leaves a block
	Calls                               // runs a function, which may trap and change anything but locals
	Atomic                              // orders memory accesses between threads
	ReadsMemory                         // reads the memory's bytes
	WritesMemory                        // writes the memory's bytes
	ReadsMemorySize                     // its result depends on the memory's size
	GrowsMemory                         // may change the memory's size
	ReadsTable                          // reads a table's elements or size
	WritesTable                         // changes a table's elements or size
	ReadsGlobal                         // reads the global that it names
	WritesGlobal                        // writes the global that it names
	ReadsLocal                          // reads the local that it names
	WritesLocal                         // writes the local that it names
	ReadsSegment                        // reads the segment that it names
	DropsSegment                        // empties the segment that it names

	// UsesMemory is the effects that need the module to have a memory.
	UsesMemory = ReadsMemory | WritesMemory | ReadsMemorySize | GrowsMemory
)

// opInfo is a row of opcodes.txt. The name is empty where there is no such operation.
type opInfo struct {
	name    string
	effects Effects
	imm     Immediate
	width   uint8
	fixed   bool
	arity   uint8
	params  [3]ValType
	result  ValType
}

func (op Op) info() *opInfo { return &opTable[min(op, opLimit-1)] }

// Ops yields every operation, in the order of their opcodes.
func Ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for op := range Op(opLimit) {
			if op.info().name != "" && !yield(op) {
				return
			}
		}
	}
}

// String returns the name in the text format, except that a select with a type is "select.typed".
func (op Op) String() string {
	if name := op.info().name; name != "" {
		return name
	}
	return fmt.Sprintf("Op(%#x)", uint16(op))
}

// Immediate tells what follows the opcode.
func (op Op) Immediate() Immediate { return op.info().imm }

// Effects tells what the operation may do.
func (op Op) Effects() Effects { return op.info().effects }

// Signature returns the types of the operands, which must not be changed, and
// that of the result or [NoType]. It returns false where they depend on the
// immediates or the operands, as for calls, branches, locals and select.
func (op Op) Signature() (params []ValType, result ValType, fixed bool) {
	info := op.info()
	return info.params[:info.arity:info.arity], info.result, info.fixed
}

// Width returns how many bytes a load, a store or an atomic operation accesses,
// or how many are in the lane that an operation extracts or replaces. It is 0 for others.
func (op Op) Width() int { return int(op.info().width) }

// NaturalAlign returns the base-2 logarithm of a memory access's width: the most
// alignment that it may claim, and what an atomic access must claim.
func (op Op) NaturalAlign() uint8 { return uint8(bits.Len8(op.info().width >> 1)) }
