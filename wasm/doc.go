// Package wasm decodes, validates, edits and encodes WebAssembly modules: all of
// WebAssembly 2.0, with atomics and tail calls.
//
// The items of a [Module] have typed IDs that never change, whatever is added or
// removed. The indices of the binary format exist only in [Decode] and
// [Module.Encode]. A function's code is a flat slice of [Instr], in the order of
// the binary format.
//
// Any number of goroutines may read a module. They may also change the bodies of
// different functions, so long as none adds or removes an item.
package wasm

//go:generate go run ./internal/genops
