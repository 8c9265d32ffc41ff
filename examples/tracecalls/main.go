// Tracecalls instruments every call in a WebAssembly module:
//
//	go run ./examples/tracecalls in.wasm out.wasm
//
// The output imports two functions, and calls one of them before each call.
// Functions are given by their indices in the input.
//
//	(import "trace" "call" (func (param $caller i32) (param $callee i32)))
//	(import "trace" "call_indirect" (func (param $caller i32) (param $slot i32)))
package main

import (
	"log"
	"os"

	"github.com/ir-opt/iropt/wasm"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: tracecalls in.wasm out.wasm")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(inPath, outPath string) error {
	data, err := os.ReadFile(inPath)
	if err != nil {
		return err
	}
	m, err := wasm.Decode(data, wasm.Options{})
	if err != nil {
		return err
	}
	instrument(m)
	for _, name := range m.DropDebugInfo() {
		log.Printf("warning: dropped the section %q, which no longer matches the code", name)
	}
	if data, err = m.Encode(wasm.EncodeOptions{}); err != nil {
		return err
	}
	return os.WriteFile(outPath, data, 0o666)
}

func instrument(m *wasm.Module) {
	// A new import moves every index in the file, but no ID.
	hookType := m.InternType([]wasm.ValType{wasm.I32, wasm.I32}, nil)
	hook := func(name string) wasm.Instr {
		id := m.Funcs.Add(wasm.Func{Type: hookType, Import: &wasm.Import{Module: "trace", Name: name}})
		return wasm.FuncInstr(wasm.OpCall, id)
	}
	traceDirect, traceIndirect := hook("call"), hook("call_indirect")

	for id := range m.Funcs.All() {
		caller := wasm.I32Const(int32(id))
		var slot *wasm.LocalID // added at the first indirect call
		m.Rewrite(id, func(b *wasm.Builder, in wasm.Instr) {
			switch in.Op {
			case wasm.OpCall, wasm.OpReturnCall:
				b.Emit(caller, wasm.I32Const(int32(in.Func())), traceDirect)
			case wasm.OpCallIndirect, wasm.OpReturnCallIndirect:
				if slot == nil {
					slot = new(b.AddLocal(wasm.I32))
				}
				b.Emit(wasm.LocalInstr(wasm.OpLocalTee, *slot), caller, wasm.LocalInstr(wasm.OpLocalGet, *slot), traceIndirect)
			}
			b.Emit(in)
		})
	}
}
