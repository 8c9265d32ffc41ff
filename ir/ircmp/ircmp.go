// Package ircmp lets go-cmp compare IR by structure, so that a test can hold what a compiler built
// against a module read from text:
//
//	if diff := cmp.Diff(want, got, ircmp.Structure()); diff != "" { … }
//
// The diff shows lines of IR, global by global, in which each local is named after its opcode.
package ircmp

import (
	"slices"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/ir"
)

// Ignore names something that [Structure] can leave out.
type Ignore uint8

// What can be ignored.
const (
	DebugInfo Ignore = iota // locations, debug records and what describes globals
	Target                  // the triple and the data layout
)

// Structure returns the option that compares an *[ir.Module], *[ir.Function], *[ir.Global], *[ir.Type]
// or *[ir.Value], wherever go-cmp meets one. The two sides may be of different modules, and are not changed.
//
// These never count: the names of arguments, blocks and instructions; comments; the order of named
// globals; how metadata and attribute groups are numbered; and the module's file names. Globals and
// structs are told apart by name. A function is compared with the types, attributes and metadata that it
// uses, and without the other globals. An instruction is compared as one line of its function, at the
// cost of copying that function.
func Structure(ignored ...Ignore) cmp.Option {
	o := options{slices.Contains(ignored, DebugInfo), slices.Contains(ignored, Target)}
	return cmp.Options{
		transformer(o.module),
		transformer(func(f *ir.Function) *listing { return o.global(&f.Global) }),
		transformer(o.global),
		transformer(o.value),
		transformer(typeListing),
	}
}

func transformer[T any](list func(*T) *listing) cmp.Option {
	return cmp.Transformer("IR", func(x *T) *listing {
		if x == nil {
			return nil
		}
		return list(x)
	})
}

// A listing is the canonical text of some IR.
type listing struct {
	Header      []string
	Globals     map[string][]string
	Text        string   // of a value or type
	Definitions []string // of the structs, comdats, attribute groups and nodes in use
}

type options struct{ noDebugInfo, noTarget bool }
