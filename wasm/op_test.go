package wasm_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/ir-opt/iropt/wasm"
)

// everyFixedOp returns a module with a function for each operation that has a
// fixed signature, which applies it to its parameters and is exported under its name.
func everyFixedOp() (m *wasm.Module, ops []wasm.Op) {
	m = new(wasm.Module)
	m.Memories.Add(wasm.Memory{Limits: wasm.Limits{Min: 1, Max: 1, HasMax: true}, Shared: true})
	m.Tables.Add(wasm.Table{Type: wasm.FuncRef})
	m.Elems.Add(wasm.Elem{Mode: wasm.Passive, Type: wasm.FuncRef})
	m.Datas.Add(wasm.Data{Mode: wasm.Passive})
	for op := range wasm.Ops() {
		params, result, fixed := op.Signature()
		if !fixed {
			continue
		}
		_, results := m.BlockSignature(wasm.BlockResult(result))
		id := m.Funcs.Add(wasm.Func{Type: m.InternType(params, results)})
		m.Build(id, func(b *wasm.Builder) {
			for i := range params {
				b.Emit(wasm.LocalInstr(wasm.OpLocalGet, wasm.LocalID(i)))
			}
			b.Emit(sample(b, op))
		})
		m.Exports = append(m.Exports, wasm.Export{Name: op.String(), Item: id.Ref()})
		ops = append(ops, op)
	}
	return m, ops
}

func sample(b *wasm.Builder, op wasm.Op) wasm.Instr {
	switch op.Immediate() {
	case wasm.ImmMemArg:
		return wasm.MemoryInstr(op, 0)
	case wasm.ImmMemArgLane:
		return wasm.MemoryInstr(op, 0).WithLane(uint8(16/op.Width() - 1))
	case wasm.ImmLane:
		return wasm.Plain(op).WithLane(uint8(16/op.Width() - 1))
	case wasm.ImmV128, wasm.ImmShuffle:
		return b.VectorInstr(op, [16]byte{1, 2, 3, 15: 31})
	}
	return wasm.Plain(op)
}

func TestTableAgreesWithWABT(t *testing.T) {
	m, ops := everyFixedOp()
	data := encode(t, m, false)
	text := wabt(t, "wasm2wat", data)
	if bytes.Contains(text, []byte("align=")) {
		t.Error("an alignment that the table calls natural is not")
	}
	for i, function := range strings.Split(string(text), "\n  (func ")[1:] {
		if words := strings.Fields(strings.ReplaceAll(function, ")", " ")); !slices.Contains(words, ops[i].String()) {
			t.Errorf("%v is printed as %.200s", ops[i], function)
		}
	}
	if again := encode(t, decode(t, wabt(t, "wat2wasm", text)), false); !bytes.Equal(data, again) {
		t.Error("the module changed on its way through text")
	}
}

// Operands of all zeros or all ones make every operation trap that can.
func TestTrapsAgreeWithWazero(t *testing.T) {
	m, ops := everyFixedOp()
	instance := instantiate(t, encode(t, m, false))
	for _, op := range ops {
		if op == wasm.OpMemoryAtomicWait32 || op == wasm.OpMemoryAtomicWait64 {
			continue // they might never return
		}
		params, _, _ := op.Signature()
		trapped := false
		for _, bits := range []uint64{0, 1<<64 - 1} {
			var args []uint64
			for _, param := range params {
				switch param {
				case wasm.V128:
					args = append(args, bits, bits)
				case wasm.I32, wasm.F32:
					args = append(args, bits>>32)
				default:
					args = append(args, bits)
				}
			}
			_, err := instance.ExportedFunction(op.String()).Call(t.Context(), args...)
			trapped = trapped || err != nil
		}
		if claimed := op.Effects()&wasm.Traps != 0; trapped != claimed {
			t.Errorf("%v: trapped = %v, but the table says %v", op, trapped, claimed)
		}
	}
}

func TestInstrIsSmall(t *testing.T) {
	if size := unsafe.Sizeof(wasm.Instr{}); size != 12 {
		t.Errorf("an Instr has %d bytes", size)
	}
}
