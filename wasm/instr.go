package wasm

import "math"

// An Instr is an instruction: 12 bytes without pointers, passed by value.
// [Op.Immediate] tells which accessors apply to it.
//
// The long immediates of br_table, v128.const and i8x16.shuffle are kept by the
// [Body] that made the instruction, so those three belong to that body.
type Instr struct {
	Op    Op
	align uint8     // a memory access's alignment; for a block, 1 if args[0] is its type
	small uint8     // a lane or a value type
	args  [2]uint32 // indices in the order of the binary format, an offset, a constant, or a span of Body.pool
}

// A LocalID identifies a local of a function. The parameters come first.
type LocalID uint32

// A Label names the target of a branch by how many blocks lie between: 0 is the innermost.
type Label uint32

// Plain returns an instruction that needs no immediate, such as i32.add, end or memory.copy.
func Plain(op Op) Instr { return Instr{Op: op} }

func indexed[ID ~uint32](op Op, id ID) Instr { return Instr{Op: op, args: [2]uint32{uint32(id)}} }

// BlockInstr returns a block, a loop or an if.
func BlockInstr(op Op, t BlockType) Instr {
	in := indexed(op, t.id)
	in.small = uint8(t.result)
	if t.indexed {
		in.align = 1
	}
	return in
}

// BranchInstr returns a br or a br_if.
func BranchInstr(op Op, target Label) Instr { return indexed(op, target) }

// LocalInstr returns a local.get, a local.set or a local.tee.
func LocalInstr(op Op, id LocalID) Instr { return indexed(op, id) }

// GlobalInstr returns a global.get or a global.set.
func GlobalInstr(op Op, id GlobalID) Instr { return indexed(op, id) }

// FuncInstr returns a call, a return_call or a ref.func.
func FuncInstr(op Op, id FuncID) Instr { return indexed(op, id) }

// IndirectInstr returns a call_indirect or a return_call_indirect.
func IndirectInstr(op Op, t TypeID, table TableID) Instr {
	return Instr{Op: op, args: [2]uint32{uint32(t), uint32(table)}}
}

// TableInstr returns a table.get, a table.set, a table.size, a table.grow or a table.fill.
func TableInstr(op Op, id TableID) Instr { return indexed(op, id) }

// TableCopy returns a table.copy.
func TableCopy(to, from TableID) Instr {
	return Instr{Op: OpTableCopy, args: [2]uint32{uint32(to), uint32(from)}}
}

// TableInit returns a table.init.
func TableInit(to TableID, from ElemID) Instr {
	return Instr{Op: OpTableInit, args: [2]uint32{uint32(from), uint32(to)}}
}

// ElemDrop returns an elem.drop.
func ElemDrop(id ElemID) Instr { return indexed(OpElemDrop, id) }

// DataInstr returns a memory.init or a data.drop.
func DataInstr(op Op, id DataID) Instr { return indexed(op, id) }

// MemoryInstr returns a load, a store or an atomic access, with its natural alignment.
func MemoryInstr(op Op, offset uint32) Instr { return indexed(op, offset).WithAlign(op.NaturalAlign()) }

// TypeInstr returns a ref.null, or a select with a type.
func TypeInstr(op Op, t ValType) Instr { return Instr{Op: op, small: uint8(t)} }

// ConstBits returns an i32.const, an i64.const, an f32.const or an f64.const with exactly these bits.
func ConstBits(op Op, bits uint64) Instr {
	if op == OpI32Const || op == OpF32Const {
		return indexed(op, uint32(bits))
	}
	return Instr{Op: op, args: [2]uint32{uint32(bits), uint32(bits >> 32)}}
}

// I32Const returns an i32.const.
func I32Const(v int32) Instr { return indexed(OpI32Const, uint32(v)) }

// I64Const returns an i64.const.
func I64Const(v int64) Instr { return ConstBits(OpI64Const, uint64(v)) }

// F32Const returns an f32.const.
func F32Const(v float32) Instr { return indexed(OpF32Const, math.Float32bits(v)) }

// F64Const returns an f64.const.
func F64Const(v float64) Instr { return ConstBits(OpF64Const, math.Float64bits(v)) }

// WithAlign returns the memory access with an alignment of 2^log2 bytes.
func (in Instr) WithAlign(log2 uint8) Instr {
	in.align = log2
	return in
}

// WithLane returns the vector instruction with another lane.
func (in Instr) WithLane(lane uint8) Instr {
	in.small = lane
	return in
}

// BlockType returns the type of a block, a loop or an if.
func (in Instr) BlockType() BlockType {
	return BlockType{result: in.ValType(), indexed: in.align != 0, id: in.Type()}
}

// Label returns the target of a br or a br_if.
func (in Instr) Label() Label { return Label(in.args[0]) }

// Local returns the local that is read or written.
func (in Instr) Local() LocalID { return LocalID(in.args[0]) }

// Global returns the global that is read or written.
func (in Instr) Global() GlobalID { return GlobalID(in.args[0]) }

// Func returns the function that is called or referred to.
func (in Instr) Func() FuncID { return FuncID(in.args[0]) }

// Type returns the type that an indirect call expects.
func (in Instr) Type() TypeID { return TypeID(in.args[0]) }

// Table returns the table that is accessed: for table.copy, the one written.
func (in Instr) Table() TableID {
	if imm := in.Op.Immediate(); imm == ImmTypeTable || imm == ImmElemTable {
		return TableID(in.args[1])
	}
	return TableID(in.args[0])
}

// SourceTable returns the table that a table.copy reads.
func (in Instr) SourceTable() TableID { return TableID(in.args[1]) }

// Elem returns the segment of a table.init or an elem.drop.
func (in Instr) Elem() ElemID { return ElemID(in.args[0]) }

// Data returns the segment of a memory.init or a data.drop.
func (in Instr) Data() DataID { return DataID(in.args[0]) }

// Offset returns what a memory access adds, without wrapping, to its address.
func (in Instr) Offset() uint32 { return in.args[0] }

// Align returns the base-2 logarithm of a memory access's alignment. It is only a hint, unless the access is atomic.
func (in Instr) Align() uint8 { return in.align }

// Lane returns the lane that a vector instruction reads or writes.
func (in Instr) Lane() uint8 { return in.small }

// ValType returns the type of a ref.null, or of a select that has one.
func (in Instr) ValType() ValType { return ValType(in.small) }

// I32 returns the value of an i32.const.
func (in Instr) I32() int32 { return int32(in.args[0]) }

// I64 returns the value of an i64.const.
func (in Instr) I64() int64 { return int64(in.Bits()) }

// Bits returns the bits of a scalar constant, extended with zeros.
func (in Instr) Bits() uint64 { return uint64(in.args[0]) | uint64(in.args[1])<<32 }

// refKinds returns the kinds of the items whose IDs are in args.
func (in Instr) refKinds() []Kind {
	imm := in.Op.Immediate()
	if imm == ImmBlock && in.align != 0 {
		return immShapes[ImmTypeTable].kinds[:1]
	}
	return immShapes[imm].kinds[:immShapes[imm].refs]
}
