package wasm_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ir-opt/iropt/wasm"
)

func shrink(m *wasm.Module) {
	m.RemoveUnused()
	m.MergeFuncs(wasm.Options{})
	m.PackData()
}

func funcNames(m *wasm.Module) string {
	var names []string
	for _, f := range m.Funcs.All() {
		names = append(names, f.Name)
	}
	return strings.Join(names, " ")
}

func TestRemoveUnused(t *testing.T) {
	for _, test := range []struct{ name, text, removed string }{
		{"dead cycle", `(func $a call $b) (func $b call $a)`, "type 0, function 0, function 1"},
		{"roots", `(import "a" "b" (func)) (func $s) (start $s) (global (export "g") funcref (ref.func $r)) (func $r)`, ""},
		{"private table", `(table 1 funcref) (elem (i32.const 0) $f) (func $f)`, "type 0, function 0, table 0, element segment 0"},
		{"used table", `(table 1 funcref) (elem (i32.const 0) 1) (func (export "f") i32.const 0 call_indirect) (func)`, ""},
		{"imported table", `(import "a" "t" (table 1 funcref)) (elem (i32.const 0) $f) (func $f)`, ""},
		{"elements out of bounds", `(table 1 funcref) (elem (i32.const 1) $f) (func $f)`, ""},
		{"private memory", `(memory 1) (data (i32.const 65535) "a")`, "memory 0, data segment 0"},
		{"used memory", `(memory 1) (data (i32.const 0) "a") (func (export "f") memory.size drop)`, ""},
		{"data out of bounds", `(memory 1) (data (i32.const 65535) "ab")`, ""},
		{"empty data out of bounds", `(memory 1) (data (i32.const -1) "")`, ""},
		{"unknown offset", `(import "a" "g" (global i32)) (memory 1) (data (global.get 0) "")`, ""},
		{"passive", `(data "a") (data "b") (global i32 (i32.const 0)) (func (export "f") data.drop 1)`, "global 0, data segment 0"},
		{"declared", `(elem declare func 1 2) (func (export "f") ref.func 1 drop) (func) (func)`, "function 2, element segment 0"},
		{"block type", `(func (export "f") i32.const 0 (block (param i32) drop))`, ""},
	} {
		m := parse(t, test.text)
		var removed []string
		for _, item := range m.RemoveUnused() {
			removed = append(removed, item.String())
		}
		if got := strings.Join(removed, ", "); got != test.removed {
			t.Errorf("%s: removed %q, want %q", test.name, got, test.removed)
		}
		decode(t, encode(t, m, true))
	}
}

func TestMergeFuncs(t *testing.T) {
	const twins = `(func $a) (func $b) `
	for _, test := range []struct{ name, text, left string }{
		{"callers of twins", `(func $x call $p) (func $y call $q) (func $p call $a) (func $q call $b)` + twins, "x p a"},
		{"recursive", `(func $a call $a) (func $b call $b)`, "a"},
		{"equal types", `(type (func)) (type (func)) (func $a (type 0)) (func $b (type 1))`, "a"},
		{"other types", `(func $a (param i32)) (func $b (param i64))`, "a b"},
		{"other locals", `(func $a (local i32)) (func $b (local f32))`, "a b"},
		{"other NaNs", `(func $a (result f32) f32.const nan:0x1) (func $b (result f32) f32.const nan:0x2)`, "a b"},
		{"other imports", `(import "m" "f" (func $f)) (import "m" "f" (func $g)) (func $a call $f) (func $b call $g)`, "f g a b"},
		{"exports", `(func $a) (func $b (export "b")) (func $c (export "c"))`, "b c"},
		{"private table", twins + `(table funcref (elem $a $b))`, "a"},
		{"exported table", twins + `(table (export "t") funcref (elem $a $b))`, "a b"},
		{"imported table", `(import "m" "t" (table 2 funcref)) (elem (i32.const 0) $a $b)` + twins, "a b"},
		{"passed to an import", `(import "m" "f" (func $f (param funcref))) (table funcref (elem $a $b))` + twins, "f a b"},
		{"returned", twins + `(elem declare func $a $b) (func $x (result funcref) ref.func $a) (func $y (export "y") (result funcref) ref.func $b)`, "a b x y"},
	} {
		m := parse(t, test.text)
		before := m.Funcs.Len()
		if removed := m.MergeFuncs(wasm.Options{}); funcNames(m) != test.left || removed != before-m.Funcs.Len() {
			t.Errorf("%s: left %q after removing %d, want %q", test.name, funcNames(m), removed, test.left)
		}
		decode(t, encode(t, m, true))
	}
}

func TestPackData(t *testing.T) {
	sparse := `(data (i32.const 0) "\00a\00b` + strings.Repeat(`\00`, 20) + `c\00") `
	for _, test := range []struct{ name, text, want string }{
		{"split", `(memory 1)` + sparse, `1:"a\x00b" 24:"c"`},
		{"joined", `(memory 1) (data (i32.const 3) "b") (data (i32.const 1) "a")`, `1:"a\x00b"`},
		{"named", `(memory 1) (data $a (i32.const 0) "a\00") (data $b (i32.const 2) "b")`, `a0:"a" b2:"b"`},
		{"used by code", `(memory 1) (func data.drop 0)` + sparse, `0:"" 1:"a\x00b" 24:"c"`},
		{"passive", `(memory 1) (data "\00\00\00")`, ""},
		{"imported", `(import "m" "m" (memory 1))` + sparse, ""},
		{"overlap", `(memory 1)` + sparse + `(data (i32.const 1) "\00")`, ""},
		{"out of bounds", `(memory 1)` + sparse + `(data (i32.const 65536) "\00")`, ""},
		{"unknown offset", `(import "m" "g" (global i32)) (memory 1)` + sparse + `(data (global.get 0) "\00")`, ""},
	} {
		m := parse(t, test.text)
		before := encode(t, m, false)
		saved := m.PackData()
		var got []string
		if !bytes.Equal(before, encode(t, m, false)) {
			for _, data := range m.Datas.All() {
				got = append(got, fmt.Sprintf("%s%d:%q", data.Name, data.Offset.I32(), data.Bytes))
			}
		}
		if strings.Join(got, " ") != test.want || (saved > 0) != (test.want != "") {
			t.Errorf("%s: saved %d with %v, want %s", test.name, saved, got, test.want)
		}
	}
}

func TestPackDataKeepsWithinEngineLimit(t *testing.T) {
	m := new(wasm.Module)
	m.Memories.Add(wasm.Memory{Limits: wasm.Limits{Min: 100}})
	pair := make([]byte, 60)
	pair[0], pair[12] = 1, 1
	m.Datas.Add(wasm.Data{Offset: wasm.Const(wasm.I32Const(0)), Bytes: bytes.Repeat(pair, 60000)})
	if m.PackData(); m.Datas.Len() < 60000 || m.Datas.Len() > 100000 {
		t.Errorf("%d segments, want about one for each pair of bytes", m.Datas.Len())
	}
}

func TestCompactShortensIndices(t *testing.T) {
	m := new(wasm.Module)
	var last wasm.FuncID
	for i := range int32(200) {
		last = addFunc(m, "", nil, i32(), wasm.I32Const(i))
	}
	calls := slices.Repeat([]wasm.Instr{wasm.FuncInstr(wasm.OpCall, last)}, 30)
	main := addFunc(m, "", nil, i32(), append(calls, wasm.Plain(wasm.OpReturn))...)
	m.Funcs.At(main).Type = m.Types.Add(wasm.FuncType{Results: i32()})
	m.Exports = []wasm.Export{{Name: "main", Item: main.Ref()}}
	plain, compact := encode(t, m, false), encode(t, m, true)
	if saved, want := len(plain)-len(compact), 30+1+4; saved != want {
		t.Errorf("saved %d bytes, want %d: the calls, the export and a type", saved, want)
	}
	if got := run(t, compact); got != 199 {
		t.Errorf("main returns %d", got)
	}
}

// randomProgram returns a module with twins, dead code and sparse data, whose
// export "main" mixes the results of most of its n functions.
func randomProgram(seed uint64, n int) *wasm.Module {
	random := rand.New(rand.NewPCG(seed, 0))
	m := new(wasm.Module)
	m.Exports = []wasm.Export{{Name: "memory", Item: m.Memories.Add(wasm.Memory{Limits: wasm.Limits{Min: 1}}).Ref()}}
	slots := wasm.Elem{Table: m.Tables.Add(wasm.Table{Type: wasm.FuncRef, Limits: wasm.Limits{Min: uint64(n)}}), Type: wasm.FuncRef, Offset: wasm.Const(wasm.I32Const(0))}
	for i := range int32(3) {
		data := make([]byte, random.IntN(41))
		for range len(data) / 8 {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		m.Datas.Add(wasm.Data{Offset: wasm.Const(wasm.I32Const(80 - 40*i)), Bytes: data})
	}
	mix := []wasm.Instr{wasm.I32Const(0)}
	for i := range n {
		m.Globals.Add(wasm.Global{Type: wasm.I32, Init: wasm.Const(wasm.I32Const(random.Int32()))})
		code := []wasm.Instr{wasm.I32Const(random.Int32N(3))}
		switch choice := random.IntN(5); {
		case choice == 0 && i > 0:
			code = append(code, wasm.FuncInstr(wasm.OpCall, wasm.FuncID(random.IntN(i))), wasm.Plain(wasm.OpI32Sub))
		case choice == 1 && len(slots.Items) > 0:
			code = append(code, wasm.I32Const(random.Int32N(int32(len(slots.Items)))), wasm.IndirectInstr(wasm.OpCallIndirect, 0, 0), wasm.Plain(wasm.OpI32Xor))
		case choice == 2:
			code = append(code, wasm.MemoryInstr(wasm.OpI32Load, random.Uint32N(120)))
		case choice == 3:
			code = append(code, wasm.GlobalInstr(wasm.OpGlobalGet, wasm.GlobalID(i)), wasm.Plain(wasm.OpI32Add))
		}
		id := addFunc(m, fmt.Sprint("f", i), nil, i32(), code...)
		if random.IntN(3) == 0 {
			slots.Items = append(slots.Items, wasm.Const(wasm.FuncInstr(wasm.OpRefFunc, id)))
		}
		if random.IntN(4) > 0 {
			mix = append(mix, wasm.I32Const(31), wasm.Plain(wasm.OpI32Mul), wasm.FuncInstr(wasm.OpCall, id), wasm.Plain(wasm.OpI32Add))
		}
	}
	m.Elems.Add(slots)
	m.Exports = append(m.Exports, wasm.Export{Name: "main", Item: addFunc(m, "main", nil, i32(), mix...).Ref()})
	return m
}

func TestShrinkingKeepsBehavior(t *testing.T) {
	memory := func(data []byte) []byte {
		contents, _ := instantiate(t, data).Memory().Read(0, wasm.PageSize)
		return contents
	}
	for seed := range uint64(30) {
		before := encode(t, randomProgram(seed, 20+30*int(seed)), false)
		m := decode(t, before)
		shrink(m)
		after := encode(t, m, true)
		if run(t, before) != run(t, after) || !bytes.Equal(memory(before), memory(after)) {
			t.Errorf("seed %d: the behavior changed", seed)
		}
		if len(after) >= len(before) {
			t.Errorf("seed %d: %d bytes became %d", seed, len(before), len(after))
		}
	}
}
