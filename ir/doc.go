// Package ir is LLVM 22's intermediate representation: types, constants, instructions, globals,
// attributes and metadata, and the means to build, inspect and edit them.
//
// A [Module] owns everything in it. Types, constants, attribute sets and uniqued metadata are
// interned in their module, so equal ones are the same pointer, and any goroutine may make them.
// A type knows its size under the module's data layout.
//
// Every operand is a [*Value], and its [Opcode] says which kind. What only one kind has is reached
// through a view that costs nothing:
//
//	if call, ok := v.AsCall(); ok { … call.Callee() … }
//
// Instructions, arguments and blocks know their uses. Constants and globals do not, since all
// functions share them; [Module.IndexUses] finds those when a module pass needs them.
//
// Reading never writes, so any number of goroutines may read. One goroutine may edit a function
// while others edit other functions, between [Module.Freeze] and [Module.Thaw].
package ir
