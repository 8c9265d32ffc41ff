package wasm_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/wasm"
)

func ExampleModule_Build() {
	var m wasm.Module
	i32 := []wasm.ValType{wasm.I32}
	double := m.Funcs.Add(wasm.Func{Name: "double", Type: m.InternType(i32, i32)})
	m.Build(double, func(b *wasm.Builder) {
		b.Emit(wasm.LocalInstr(wasm.OpLocalGet, 0), wasm.I64Const(2), wasm.Plain(wasm.OpI32Mul))
	})
	fmt.Println(m.Validate(wasm.Options{}))

	m.Visit(wasm.Visitor{Const: func(_ wasm.FuncID, in *wasm.Instr) { *in = wasm.I32Const(int32(in.I64())) }})
	fmt.Println(m.Validate(wasm.Options{}))
	// Output:
	// function 0 ("double"): instruction 2 (i32.mul): type mismatch: expected i32, found i64
	// <nil>
}

func TestBuilderCountsLabels(t *testing.T) {
	m := new(wasm.Module)
	id := m.Funcs.Add(wasm.Func{Type: m.InternType(i32(), i32())})
	m.Exports = []wasm.Export{{Name: "main", Item: id.Ref()}}
	get := func(id wasm.LocalID) wasm.Instr { return wasm.LocalInstr(wasm.OpLocalGet, id) }
	m.Build(id, func(b *wasm.Builder) {
		b.AddLocal(wasm.F64)
		sum := b.AddLocal(wasm.I32)
		done, again := b.Open(wasm.OpBlock, wasm.BlockType{}), b.Open(wasm.OpLoop, wasm.BlockType{})
		b.Emit(get(sum), get(0), wasm.Plain(wasm.OpI32Add), wasm.LocalInstr(wasm.OpLocalSet, sum))
		b.Emit(get(0), wasm.I32Const(1), wasm.Plain(wasm.OpI32Sub), wasm.LocalInstr(wasm.OpLocalTee, 0))
		b.Emit(b.BrTable([]wasm.Label{b.Label(done)}, b.Label(again)), wasm.Plain(wasm.OpEnd), wasm.Plain(wasm.OpEnd), get(sum))
	})
	if got := run(t, encode(t, m, false), 10); got != 55 {
		t.Errorf("the sum of 1 to 10 is %d", got)
	}
	if got, want := m.AppendLocalTypes(nil, id), []wasm.ValType{wasm.I32, wasm.F64, wasm.I32}; !slices.Equal(got, want) {
		t.Errorf("the locals are %v, want %v", got, want)
	}
	body := m.Funcs.At(id).Clone()
	if data := encode(t, m, false); int(data[len(data)-body.Size()-1]) != body.Size() {
		t.Errorf("%x does not end in a body of %d bytes", data, body.Size())
	}
}

func TestInstrsOfTablesAndSegments(t *testing.T) {
	m := parse(t, `(table 1 funcref) (table 1 funcref) (table 1 funcref) (memory 1) (elem func) (elem func) (data "") (data "")
		(func unreachable table.size 2 table.copy 1 2 table.init 2 1 elem.drop 1 memory.init 1 data.drop 1)`)
	want := []wasm.Instr{
		wasm.Plain(wasm.OpUnreachable), wasm.TableInstr(wasm.OpTableSize, 2), wasm.TableCopy(1, 2), wasm.TableInit(2, 1), wasm.ElemDrop(1),
		wasm.DataInstr(wasm.OpMemoryInit, 1), wasm.DataInstr(wasm.OpDataDrop, 1), wasm.Plain(wasm.OpEnd),
	}
	if got := m.Funcs.At(0).Code; !slices.Equal(got, want) {
		t.Errorf("decoded %v, built %v", got, want)
	}
}

func TestEncodeRefusesBadEdits(t *testing.T) {
	var other wasm.Body
	for reason, edit := range map[string]func(*wasm.Module, *wasm.Func){
		"unknown function 1":    func(m *wasm.Module, _ *wasm.Func) { m.Funcs.Remove(1) },
		"unknown type 0":        func(m *wasm.Module, _ *wasm.Func) { m.Types.Remove(0) },
		"lacks an end":          func(_ *wasm.Module, f *wasm.Func) { f.Code = nil },
		"follows the function":  func(_ *wasm.Module, f *wasm.Func) { f.Code[0] = wasm.Plain(wasm.OpEnd) },
		"unknown operation":     func(_ *wasm.Module, f *wasm.Func) { f.Code[0].Op = 0xffff },
		"not made by this body": func(_ *wasm.Module, f *wasm.Func) { f.Code[0] = other.BrTable(nil, 0) },
		"has code":              func(_ *wasm.Module, f *wasm.Func) { f.Import = &wasm.Import{} },
		"cannot be exported":    func(m *wasm.Module, f *wasm.Func) { m.Exports = []wasm.Export{{Item: f.Type.Ref()}} },
		"use VectorConst": func(m *wasm.Module, _ *wasm.Func) {
			m.Globals.Add(wasm.Global{Type: wasm.V128, Init: wasm.Const(other.VectorInstr(wasm.OpV128Const, [16]byte{}))})
		},
	} {
		m := new(wasm.Module)
		caller := addFunc(m, "", nil, nil, wasm.FuncInstr(wasm.OpCall, 1))
		addFunc(m, "", nil, nil)
		edit(m, m.Funcs.At(caller))
		if _, err := m.Encode(wasm.EncodeOptions{}); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got error %v, want %q", err, reason)
		}
	}
}

func TestVisitorSeesEverything(t *testing.T) {
	m := parse(t, `(table 1 funcref) (memory 1) (global (mut i32) (i32.const 0)) (elem (i32.const 0) $f) (data "") (start $f)
	  (func $f (local i32)
	    (block (br_if 0 (i32.load (global.get 0)))) (call_indirect (local.get 0)) (drop (i32.const 1)) elem.drop 0 data.drop 0)`)
	var seen []string
	note := func(what string) { seen = append(seen, what) }
	class := func(name string) func(wasm.FuncID, *wasm.Instr) {
		return func(_ wasm.FuncID, in *wasm.Instr) { note(name + ":" + in.Op.String()) }
	}
	m.Visit(wasm.Visitor{
		Block: class("block"), Branch: class("branch"), Call: class("call"), Access: class("access"), Const: class("const"),
		Local:  func(wasm.FuncID, *wasm.LocalID) { note("local") },
		Type:   func(*wasm.TypeID) { note("type") },
		Func:   func(*wasm.FuncID) { note("func") },
		Table:  func(*wasm.TableID) { note("table") },
		Memory: func(*wasm.MemoryID) { note("memory") },
		Global: func(*wasm.GlobalID) { note("global") },
		Elem:   func(*wasm.ElemID) { note("elem") },
		Data:   func(*wasm.DataID) { note("data") },
	})
	want := "type block:block global access:i32.load memory branch:br_if local call:call_indirect type table const:i32.const elem data table func func"
	if diff := cmp.Diff(strings.Fields(want), seen); diff != "" {
		t.Error(diff)
	}
}

func TestNamesFollowTheirItems(t *testing.T) {
	m := parse(t, `(module $m (import "a" "g" (global $g i32)) (import "a" "f" (func $f))
	  (func $dead) (func $main (export "main") (param $p i32) (local $l i64)))`)
	m.RemoveUnused()
	m.Funcs.Add(wasm.Func{Name: "new", Import: &wasm.Import{Module: "a", Name: "new"}})
	main, _ := m.Exported("main")
	m.Funcs.At(wasm.FuncID(main.ID)).LabelNames = []wasm.Naming{{0, "exit"}}
	data := encode(t, m, true)

	want := `(module $m (type (;0;) (func)) (type (;1;) (func (param i32)))
	  (import "a" "g" (global $g i32)) (import "a" "f" (func $f (type 0))) (import "a" "new" (func $new (type 0)))
	  (func $main (type 1) (param $p i32) (local $l i64)) (export "main" (func $main)))`
	if diff := cmp.Diff(strings.Fields(want), strings.Fields(string(wabt(t, "wasm2wat", data)))); diff != "" {
		t.Error(diff)
	}
	m = decode(t, data)
	if got := m.Funcs.At(2).LabelNames; !slices.Equal(got, []wasm.Naming{{0, "exit"}}) {
		t.Errorf("the labels are named %v", got)
	}
	m.Rewrite(2, func(b *wasm.Builder, in wasm.Instr) {
		b.Open(wasm.OpBlock, wasm.BlockType{})
		b.Emit(in, in)
	})
	if got := m.Funcs.At(2).LabelNames; got != nil {
		t.Errorf("the labels are still named %v after a block was added", got)
	}
}

func TestCloneSharesNothing(t *testing.T) {
	m := parse(t, `(module (import "a" "b" (func)) (memory 1) (table 1 funcref) (elem (i32.const 0) 1) (data "x") (start 1)
		(func (call 0) (data.drop 0)))`)
	before, clone := encode(t, m, false), m.Clone()
	if !slices.Equal(encode(t, clone, false), before) {
		t.Fatal("the clone differs")
	}
	clone.Visit(wasm.Visitor{Func: func(id *wasm.FuncID) { *id = 1 - *id }})
	clone.Funcs.At(0).Import.Name, clone.Datas.At(0).Bytes[0] = "c", 'y'
	if !slices.Equal(encode(t, m, false), before) {
		t.Error("editing the clone changed the original")
	}
}

func TestCustomSections(t *testing.T) {
	const first, types, middle, memory = "\x00\x08dylink.0x", "\x01\x01\x60\x00\x00", "\x00\x01m", "\x05\x01\x00\x01"
	const dwarf, sourceMap, badNames = "\x00\x0b.debug_line", "\x00\x10sourceMappingURL", "\x00\x04name\x01\x7f"
	const names, producers = "\x00\x04name\x00\x02\x01n", "\x00\x09producers\x00"
	data := module(first, types, middle, memory, dwarf, sourceMap, badNames, names, producers)
	m := decode(t, data)
	if got := encode(t, m, false); !bytes.Equal(got, data) {
		t.Errorf("got  %q\nwant %q", got, data)
	}
	if diff := cmp.Diff([]string{".debug_line", "sourceMappingURL", "name"}, m.DropDebugInfo()); diff != "" {
		t.Error(diff)
	}
	m.Customs = append(m.Customs, wasm.Custom{Name: "z"})
	if got, want := encode(t, m, false), module(first, types, middle, memory, names, producers, "\x00\x01z"); !bytes.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
