package wasm

import (
	"encoding/binary"
	"slices"
)

// A writer appends the binary format to buf, with every integer in its shortest form.
type writer struct {
	buf     []byte
	indices *perItem[uint32] // the index of each item; nil to write IDs
}

func (w *writer) byte(b byte) { w.buf = append(w.buf, b) }

func (w *writer) u32(v uint32) { w.buf = binary.AppendUvarint(w.buf, uint64(v)) }

func (w *writer) signed(v int64) {
	for ; v < -0x40 || v >= 0x40; v >>= 7 {
		w.byte(byte(v) | 0x80)
	}
	w.byte(byte(v) & 0x7f)
}

func (w *writer) sized(data []byte) {
	w.u32(uint32(len(data)))
	w.buf = append(w.buf, data...)
}

func (w *writer) indexOf(item Ref) uint32 {
	if w.indices == nil {
		return item.ID
	}
	return *w.indices.at(item)
}

func (w *writer) ref(item Ref) { w.u32(w.indexOf(item)) }

// section writes an ID, a size and some content, or nothing if content says that it is not present.
func (w *writer) section(id byte, content func() (present bool)) bool {
	start := len(w.buf)
	if !content() {
		w.buf = w.buf[:start]
		return false
	}
	header := binary.AppendUvarint([]byte{id}, uint64(len(w.buf)-start))
	w.buf = slices.Insert(w.buf, start, header...)
	return true
}

// vector writes a count and each element, and reports whether there are any.
func vector[T any](w *writer, elements []T, write func(T)) (present bool) {
	w.u32(uint32(len(elements)))
	for _, element := range elements {
		write(element)
	}
	return len(elements) > 0
}

func (w *writer) valType(t ValType) { w.byte(byte(t)) }

func (w *writer) funcType(t *FuncType) {
	w.byte(funcTypeCode)
	vector(w, t.Params, w.valType)
	vector(w, t.Results, w.valType)
}

func (w *writer) limits(limits Limits, flags byte) {
	if limits.HasMax {
		flags |= limitsHasMax
	}
	w.byte(flags)
	w.u32(uint32(limits.Min))
	if limits.HasMax {
		w.u32(uint32(limits.Max))
	}
}

func (w *writer) constExpr(expr ConstExpr) {
	var body Body
	if expr.Op == OpV128Const {
		expr.Instr = body.VectorInstr(OpV128Const, expr.Vector)
	}
	w.instr(&body, expr.Instr)
	w.byte(byte(OpEnd))
}

// Size returns the number of bytes in the encoding of a valid body, taking each item's ID as its index.
func (b *Body) Size() int {
	w := writer{buf: make([]byte, 0, 3*len(b.Code))}
	w.body(b)
	return len(w.buf)
}

func (w *writer) body(b *Body) {
	groups := make([]LocalGroup, 0, 8)
	for _, group := range b.Locals {
		if n := len(groups); n > 0 && groups[n-1].Type == group.Type {
			groups[n-1].Count += group.Count
		} else if group.Count > 0 {
			groups = append(groups, group)
		}
	}
	vector(w, groups, func(group LocalGroup) {
		w.u32(group.Count)
		w.valType(group.Type)
	})
	for _, in := range b.Code {
		w.instr(b, in)
	}
}

func (w *writer) instr(body *Body, in Instr) {
	if page := byte(in.Op >> 8); page == 0 {
		w.byte(byte(in.Op))
	} else {
		w.byte(prefixGC + page)
		w.u32(uint32(in.Op & 0xff))
	}
	switch imm := in.Op.Immediate(); imm {
	case ImmNone:
	case ImmLocal, ImmLabel:
		w.u32(in.args[0])
	case ImmI32:
		w.signed(int64(in.I32()))
	case ImmI64:
		w.signed(in.I64())
	case ImmF32:
		w.buf = binary.LittleEndian.AppendUint32(w.buf, uint32(in.Bits()))
	case ImmF64:
		w.buf = binary.LittleEndian.AppendUint64(w.buf, in.Bits())
	case ImmBlock:
		w.blockType(in.BlockType())
	case ImmLabels:
		targets := body.Targets(in)
		w.u32(uint32(len(targets) - 1))
		for _, target := range targets {
			w.u32(uint32(target))
		}
	case ImmMemArg, ImmMemArgLane:
		w.byte(in.Align())
		w.u32(in.Offset())
		if imm == ImmMemArgLane {
			w.byte(in.Lane())
		}
	case ImmLane, ImmRefType:
		w.byte(in.small)
	case ImmValType:
		w.byte(1)
		w.valType(in.ValType())
	case ImmV128, ImmShuffle:
		vector := body.Vector(in)
		w.buf = append(w.buf, vector[:]...)
	default:
		for i, kind := range in.refKinds() {
			w.ref(Ref{kind, in.args[i]})
		}
		for range immShapes[imm].zeros {
			w.byte(0)
		}
	}
}

func (w *writer) blockType(t BlockType) {
	switch {
	case t.indexed:
		w.signed(int64(w.indexOf(t.id.Ref())))
	case t.result == NoType:
		w.byte(emptyBlockCode)
	default:
		w.valType(t.result)
	}
}
