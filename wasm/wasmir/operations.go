package wasmir

import (
	"encoding/hex"
	"fmt"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/wasm"
)

// variant returns the form of an i32 or f32 operation that works on t. The binary format lists each
// family's 64-bit forms in the order of its 32-bit ones.
func variant(op wasm.Op, t wasm.ValType) wasm.Op {
	switch {
	case bitsOf(t) == 32:
	case op >= wasm.OpI32Eqz && op <= wasm.OpI32GeU:
		return op - wasm.OpI32Eqz + wasm.OpI64Eqz
	case op >= wasm.OpF32Eq && op <= wasm.OpF32Ge:
		return op - wasm.OpF32Eq + wasm.OpF64Eq
	case op >= wasm.OpI32Clz && op <= wasm.OpI32Rotr:
		return op - wasm.OpI32Clz + wasm.OpI64Clz
	case op >= wasm.OpF32Abs && op <= wasm.OpF32Copysign:
		return op - wasm.OpF32Abs + wasm.OpF64Abs
	}
	return op
}

// A counterpart is what a numeric operation is in the IR: an instruction, or else an intrinsic.
type counterpart struct {
	op        ir.Opcode
	predicate ir.Predicate
	intrinsic intrinsic.ID
}

// narrowCounterparts has those of the operations on i32 and f32. Lifting adds what makes them exact.
var narrowCounterparts = map[wasm.Op]counterpart{
	wasm.OpI32Add: {op: ir.OpAdd}, wasm.OpI32Sub: {op: ir.OpSub}, wasm.OpI32Mul: {op: ir.OpMul},
	wasm.OpI32DivS: {op: ir.OpSDiv}, wasm.OpI32DivU: {op: ir.OpUDiv}, wasm.OpI32RemS: {op: ir.OpSRem}, wasm.OpI32RemU: {op: ir.OpURem},
	wasm.OpI32And: {op: ir.OpAnd}, wasm.OpI32Or: {op: ir.OpOr}, wasm.OpI32Xor: {op: ir.OpXor},
	wasm.OpI32Shl: {op: ir.OpShl}, wasm.OpI32ShrS: {op: ir.OpAShr}, wasm.OpI32ShrU: {op: ir.OpLShr},
	wasm.OpI32Clz: {intrinsic: intrinsic.Ctlz}, wasm.OpI32Ctz: {intrinsic: intrinsic.Cttz}, wasm.OpI32Popcnt: {intrinsic: intrinsic.Ctpop},
	wasm.OpI32Rotl: {intrinsic: intrinsic.FShl}, wasm.OpI32Rotr: {intrinsic: intrinsic.FShr},

	wasm.OpI32Eq: compares(ir.EQ), wasm.OpI32Ne: compares(ir.NE),
	wasm.OpI32LtS: compares(ir.SLT), wasm.OpI32GtS: compares(ir.SGT), wasm.OpI32LeS: compares(ir.SLE), wasm.OpI32GeS: compares(ir.SGE),
	wasm.OpI32LtU: compares(ir.ULT), wasm.OpI32GtU: compares(ir.UGT), wasm.OpI32LeU: compares(ir.ULE), wasm.OpI32GeU: compares(ir.UGE),
	wasm.OpF32Eq: compares(ir.FloatOEQ), wasm.OpF32Ne: compares(ir.FloatUNE), wasm.OpF32Lt: compares(ir.FloatOLT),
	wasm.OpF32Gt: compares(ir.FloatOGT), wasm.OpF32Le: compares(ir.FloatOLE), wasm.OpF32Ge: compares(ir.FloatOGE),

	wasm.OpF32Add: {op: ir.OpFAdd}, wasm.OpF32Sub: {op: ir.OpFSub}, wasm.OpF32Mul: {op: ir.OpFMul}, wasm.OpF32Div: {op: ir.OpFDiv},
	wasm.OpF32Neg: {op: ir.OpFNeg}, wasm.OpF32Abs: {intrinsic: intrinsic.FAbs}, wasm.OpF32Copysign: {intrinsic: intrinsic.CopySign},
	wasm.OpF32Ceil: {intrinsic: intrinsic.Ceil}, wasm.OpF32Floor: {intrinsic: intrinsic.Floor}, wasm.OpF32Trunc: {intrinsic: intrinsic.Trunc},
	wasm.OpF32Nearest: {intrinsic: intrinsic.RoundEven}, wasm.OpF32Sqrt: {intrinsic: intrinsic.Sqrt},
	wasm.OpF32Min: {intrinsic: intrinsic.Minimum}, wasm.OpF32Max: {intrinsic: intrinsic.Maximum},
}

func compares(p ir.Predicate) counterpart { return counterpart{op: ir.OpICmp, predicate: p} }

// conversions has the casts, other than those that trap or saturate.
var conversions = map[wasm.Op]ir.Opcode{
	wasm.OpI32WrapI64: ir.OpTrunc, wasm.OpI64ExtendI32S: ir.OpSExt, wasm.OpI64ExtendI32U: ir.OpZExt,
	wasm.OpF32DemoteF64: ir.OpFPTrunc, wasm.OpF64PromoteF32: ir.OpFPExt,
	wasm.OpF32ConvertI32S: ir.OpSIToFP, wasm.OpF32ConvertI64S: ir.OpSIToFP, wasm.OpF64ConvertI32S: ir.OpSIToFP, wasm.OpF64ConvertI64S: ir.OpSIToFP,
	wasm.OpF32ConvertI32U: ir.OpUIToFP, wasm.OpF32ConvertI64U: ir.OpUIToFP, wasm.OpF64ConvertI32U: ir.OpUIToFP, wasm.OpF64ConvertI64U: ir.OpUIToFP,
	wasm.OpI32ReinterpretF32: ir.OpBitCast, wasm.OpI64ReinterpretF64: ir.OpBitCast,
	wasm.OpF32ReinterpretI32: ir.OpBitCast, wasm.OpF64ReinterpretI64: ir.OpBitCast,
}

type conversion struct {
	op       ir.Opcode
	from, to wasm.ValType
}

// The tables above by opcode, and reversed.
var (
	counterparts  [1 << 8]counterpart
	narrowOps     = map[counterpart]wasm.Op{}
	conversionOps = map[conversion]wasm.Op{}
)

func init() {
	for op, c := range narrowCounterparts {
		counterparts[op], counterparts[variant(op, wasm.I64)], narrowOps[c] = c, c, op
	}
	for op, cast := range conversions {
		from, to, _ := op.Signature()
		counterparts[op], conversionOps[conversion{cast, from[0], to}] = counterpart{op: cast}, op
	}
	for op := wasm.OpI32TruncSatF32S; op <= wasm.OpI64TruncSatF64U; op++ {
		from, to, _ := op.Signature()
		conversionOps[conversion{[...]ir.Opcode{ir.OpFPToSI, ir.OpFPToUI}[op&1], from[0], to}] = op
	}
}

// quietsNaN reports whether op is floating-point arithmetic, which never gives a signaling NaN.
func quietsNaN(op wasm.Op) bool {
	return op >= wasm.OpF32Ceil && op <= wasm.OpF32Max || op >= wasm.OpF64Ceil && op <= wasm.OpF64Max ||
		op == wasm.OpF32DemoteF64 || op == wasm.OpF64PromoteF32
}

// An operation is an instruction without a counterpart, which is lifted to a call of its own declaration.
type operation struct {
	wasm.Instr
	lanes [16]byte // of a shuffle
}

// name has the immediates in it, where no pass can change them.
func (o operation) name() string {
	name := "llvm.wasm.op." + o.Op.String()
	switch o.Op.Immediate() {
	case wasm.ImmTypeTable: // it runs any code, so it is no intrinsic
		return fmt.Sprintf("wasm.call_indirect.%d.%d", o.Type(), o.Table())
	case wasm.ImmFunc, wasm.ImmTable, wasm.ImmElem, wasm.ImmData, wasm.ImmDataMemory:
		return fmt.Sprintf("%s.%d", name, o.Bits())
	case wasm.ImmElemTable:
		return fmt.Sprintf("%s.%d.%d", name, o.Table(), o.Elem())
	case wasm.ImmTableTable:
		return fmt.Sprintf("%s.%d.%d", name, o.Table(), o.SourceTable())
	case wasm.ImmMemArg:
		return fmt.Sprintf("%s.offset%d.align%d", name, o.Offset(), 1<<o.Align())
	case wasm.ImmMemArgLane:
		return fmt.Sprintf("%s.offset%d.align%d.%d", name, o.Offset(), 1<<o.Align(), o.Lane())
	case wasm.ImmLane:
		return fmt.Sprintf("%s.%d", name, o.Lane())
	case wasm.ImmShuffle:
		return name + "." + hex.EncodeToString(o.lanes[:])
	}
	if o.Op == wasm.OpRefIsNull {
		return name + "." + o.ValType().String()
	}
	return name
}

func (p *program) signatureOfOperation(o operation) *ir.Type {
	params, result, _ := o.Op.Signature()
	switch o.Op {
	case wasm.OpCallIndirect:
		t := p.source.Types.At(o.Type())
		return p.signatureOf(append(t.Params[:len(t.Params):len(t.Params)], wasm.I32), t.Results)
	case wasm.OpRefIsNull:
		params, result = []wasm.ValType{o.ValType()}, wasm.I32
	case wasm.OpTableGet:
		params, result = []wasm.ValType{wasm.I32}, p.source.Tables.At(o.Table()).Type
	case wasm.OpTableSet:
		params = []wasm.ValType{wasm.I32, p.source.Tables.At(o.Table()).Type}
	case wasm.OpTableGrow:
		params, result = []wasm.ValType{p.source.Tables.At(o.Table()).Type, wasm.I32}, wasm.I32
	case wasm.OpTableFill:
		params = []wasm.ValType{wasm.I32, p.source.Tables.At(o.Table()).Type, wasm.I32}
	}
	return ir.FuncOf(p.typeOf(result), p.typesOf(params)...)
}

// declare returns the function that stands for an operation.
func (p *program) declare(o operation) *ir.Function {
	p.mu.Lock()
	defer p.mu.Unlock()
	f := p.module.Declare(o.name(), p.signatureOfOperation(o), p.attrsFor(p.effects(o.Op)))
	if _, known := p.operations[f]; !known {
		if p.operations[f] = o; o.Op == wasm.OpCallIndirect {
			f.Conv = p.conv
		}
	}
	return f
}

// effects returns what op does in this module. Other threads can grow a shared memory, and synchronize by its size.
func (p *program) effects(op wasm.Op) wasm.Effects {
	if p.isShared && op.Effects()&wasm.ReadsMemorySize != 0 {
		return op.Effects() | wasm.Atomic
	}
	return op.Effects()
}

// attrsFor describes effects to the passes. The host can look at everything after a trap, so what may
// trap reads everything. Tables, segments and the memory's size are the inaccessible memory.
func (p *program) attrsFor(effects wasm.Effects) *ir.AttrList {
	var memory ir.MemoryEffects
	attrs := []ir.Attr{ir.AttrNoUnwind.Attr()}
	for _, row := range [...]struct {
		effects wasm.Effects
		memory  ir.MemoryEffects
	}{
		{wasm.Calls | wasm.Atomic, ir.AnyMemory},
		{wasm.Traps, ir.ReadMemory},
		{wasm.WritesMemory, ir.Mod.On(ir.OtherMem)},
		{wasm.ReadsMemorySize | wasm.ReadsTable, ir.Ref.On(ir.InaccessibleMem)},
		{wasm.GrowsMemory | wasm.WritesTable | wasm.DropsSegment, ir.Mod.On(ir.InaccessibleMem)},
	} {
		if effects&row.effects != 0 {
			memory |= row.memory
		}
	}
	if memory != ir.AnyMemory {
		attrs = append(attrs, memory.Attr(), ir.AttrNoSync.Attr(), ir.AttrNoCallback.Attr(), ir.AttrNoFree.Attr())
	}
	if effects&(wasm.Traps|wasm.Calls) == 0 {
		attrs = append(attrs, ir.AttrWillReturn.Attr())
	}
	switch effects {
	case 0:
		attrs = append(attrs, ir.AttrSpeculatable.Attr())
	case wasm.OpUnreachable.Effects():
		attrs = append(attrs, ir.AttrNoReturn.Attr())
	}
	return p.module.AttrList(p.module.AttrSet(attrs...), nil)
}
