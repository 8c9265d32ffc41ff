package wasm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/internal/parallel"
)

// A bodyDecoder is one worker's state for decoding bodies.
type bodyDecoder struct {
	checker      bodyChecker
	code         []Instr // grows to the longest body, so that each gets one allocation of the right size
	declared     []bool  // by FuncID
	hasDataCount bool
}

func (d *decoder) decodeBodies(options Options) error {
	declared := d.m.declaredFuncs()
	return parallel.Try(parallel.Workers(options.Workers), len(d.bodies), func() func(int) error {
		worker := bodyDecoder{checker: newBodyChecker(d.m), declared: declared, hasDataCount: d.dataTotal != nil}
		return func(i int) error {
			r, id := d.bodies[i], d.defined[i]
			if worker.decode(&r, d.m.Funcs.At(id)); r.err != nil {
				r.err.Place = d.m.describe(id.Ref())
				return r.err
			}
			return nil
		}
	})
}

// decode reads a body, and validates each instruction while its offset is at hand.
func (w *bodyDecoder) decode(r *reader, f *Func) {
	start := r.pos
	for range r.vector() {
		f.Locals = append(f.Locals, LocalGroup{r.u32(), r.valType()})
	}
	r.check(start, w.checker.begin(f))
	code := w.code[:0]
	for r.err == nil && !w.checker.done() {
		start := r.pos
		in := r.instr(&f.Body)
		err := w.checker.step(in)
		if err == nil {
			err = w.checkDeclared(in)
		}
		if err != nil {
			r.failf(start, "%v: %w", in.Op, err)
		}
		code = append(code, in)
	}
	r.finish("function")
	f.Code, w.code = slices.Clone(code), code
}

// checkDeclared checks what only the binary format asks for, and Encode supplies.
func (w *bodyDecoder) checkDeclared(in Instr) error {
	switch in.Op {
	case OpRefFunc:
		if !w.declared[in.Func()] {
			return fmt.Errorf("undeclared reference to function %d", in.Func())
		}
	case OpMemoryInit, OpDataDrop:
		if !w.hasDataCount {
			return errors.New("data count section required")
		}
	}
	return nil
}

// opcode reads an operation, which is unreachable after an error.
func (r *reader) opcode() Op {
	start := r.pos
	prefix, code := byte(0), uint32(r.byte())
	op := Op(code)
	if prefixMisc <= code && code <= prefixAtomic {
		prefix, code = byte(code), r.u32()
		op = Op(prefix-prefixGC)<<8 | Op(code)
	}
	if code > 0xff || op.info().name == "" {
		r.check(start, unknownOpcode(prefix, code))
		return OpUnreachable
	}
	return op
}

// instr reads an instruction, whose long immediates go to body.
func (r *reader) instr(body *Body) Instr {
	in := Plain(r.opcode())
	switch imm := in.Op.Immediate(); imm {
	case ImmNone:
	case ImmLocal, ImmLabel:
		in.args[0] = r.u32()
	case ImmI32:
		in.args[0] = uint32(r.signed(32))
	case ImmI64:
		return I64Const(r.signed(64))
	case ImmF32:
		return ConstBits(in.Op, r.littleEndian(4))
	case ImmF64:
		return ConstBits(in.Op, r.littleEndian(8))
	case ImmBlock:
		return BlockInstr(in.Op, r.blockType())
	case ImmLabels:
		return r.brTable(body)
	case ImmMemArg:
		in.align, in.args[0] = r.alignment(), r.u32()
	case ImmMemArgLane:
		in.align, in.args[0], in.small = r.alignment(), r.u32(), r.byte()
	case ImmLane:
		in.small = r.byte()
	case ImmV128, ImmShuffle:
		var vector [16]byte
		copy(vector[:], r.bytes(16))
		return body.VectorInstr(in.Op, vector)
	case ImmValType:
		start := r.pos
		if n := r.u32(); n != 1 {
			r.failf(start, "invalid result arity: a select has %d types", n)
		}
		return TypeInstr(in.Op, r.valType())
	case ImmRefType:
		if first := r.peek(); r.more() && (first < emptyBlockCode || first >= 0x80) {
			r.check(r.pos, proposalFuncRefs.neededBy("a null of an indexed type"))
		}
		return TypeInstr(in.Op, r.valType())
	default:
		for i := range immShapes[imm].refs {
			in.args[i] = r.u32()
		}
		for range immShapes[imm].zeros {
			r.zero(imm)
		}
	}
	return in
}

func (r *reader) littleEndian(size uint32) uint64 {
	var padded [8]byte
	copy(padded[:], r.bytes(size))
	return binary.LittleEndian.Uint64(padded[:])
}

const emptyBlockCode = 0x40

func (r *reader) blockType() BlockType {
	switch first := r.peek(); {
	case first == emptyBlockCode:
		r.pos++
		return BlockType{}
	case emptyBlockCode < first && first < 0x80:
		return BlockResult(r.valType())
	}
	start := r.pos
	index := r.signed(33)
	if index < 0 {
		r.failf(start, "malformed block type")
	}
	return BlockOf(TypeID(index))
}

func (r *reader) brTable(body *Body) Instr {
	start := len(body.pool)
	for range r.vector() {
		body.pool = append(body.pool, Label(r.u32()))
	}
	body.pool = append(body.pool, Label(r.u32()))
	return body.pooledSince(OpBrTable, start)
}

func (r *reader) alignment() uint8 {
	const namesMemory = 0x40
	start := r.pos
	flags := r.u32()
	switch {
	case flags >= namesMemory<<1:
		r.failf(start, "malformed alignment %d", flags)
	case flags >= namesMemory:
		r.check(start, proposalMultiMemory.neededBy("a memory index"))
	}
	return uint8(flags)
}

// zero reads a byte that is reserved for a proposal.
func (r *reader) zero(imm Immediate) {
	switch start := r.pos; {
	case r.byte() == 0:
	case imm == ImmOrdering:
		r.check(start, proposalSharedAll.neededBy("a memory ordering"))
	default:
		r.check(start, proposalMultiMemory.neededBy("a memory index"))
	}
}
