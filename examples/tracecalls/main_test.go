package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/ir-opt/iropt/wasm"
)

// program exports main, which doubles 10 directly, and then again through slot 1 of a table.
func program() *wasm.Module {
	m := new(wasm.Module)
	i32 := []wasm.ValType{wasm.I32}
	unary := m.InternType(i32, i32)
	double := m.Funcs.Add(wasm.Func{Type: unary})
	m.Build(double, func(b *wasm.Builder) {
		b.Emit(wasm.LocalInstr(wasm.OpLocalGet, 0), wasm.I32Const(2), wasm.Plain(wasm.OpI32Mul))
	})
	table := m.Tables.Add(wasm.Table{Type: wasm.FuncRef, Limits: wasm.Limits{Min: 2}})
	m.Elems.Add(wasm.Elem{
		Table: table, Offset: wasm.Const(wasm.I32Const(1)), Type: wasm.FuncRef,
		Items: []wasm.ConstExpr{wasm.Const(wasm.FuncInstr(wasm.OpRefFunc, double))},
	})
	main := m.Funcs.Add(wasm.Func{Type: m.InternType(nil, i32)})
	m.Build(main, func(b *wasm.Builder) {
		b.Emit(wasm.I32Const(10), wasm.FuncInstr(wasm.OpCall, double))
		b.Emit(wasm.I32Const(1), wasm.IndirectInstr(wasm.OpCallIndirect, unary, table))
	})
	m.Exports = []wasm.Export{{Name: "main", Item: main.Ref()}}
	return m
}

func TestEveryCallIsTraced(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	data, err := program().Encode(wasm.EncodeOptions{})
	check(err)
	path := filepath.Join(t.TempDir(), "program.wasm")
	check(os.WriteFile(path, data, 0o666))
	check(run(path, path))
	data, err = os.ReadFile(path)
	check(err)

	ctx := t.Context()
	runtime := wazero.NewRuntime(ctx)
	defer runtime.Close(ctx)
	var trace []string
	host := runtime.NewHostModuleBuilder("trace")
	for _, name := range []string{"call", "call_indirect"} {
		host.NewFunctionBuilder().WithFunc(func(caller, target uint32) {
			trace = append(trace, fmt.Sprintf("%d %s %d", caller, name, target))
		}).Export(name)
	}
	_, err = host.Instantiate(ctx)
	check(err)
	instance, err := runtime.Instantiate(ctx, data)
	check(err)
	results, err := instance.ExportedFunction("main").Call(ctx)
	check(err)
	if want := []string{"1 call 0", "1 call_indirect 1"}; results[0] != 40 || !slices.Equal(trace, want) {
		t.Errorf("got %d after %q, want 40 after %q", results[0], trace, want)
	}
}
