// Package private reaches what package ir offers to this module's readers, writers, scheduler and
// passes but is no API, so that it can change from one release to the next.
package private

import (
	"github.com/ir-opt/iropt/internal/friend"
	"github.com/ir-opt/iropt/ir"
)

// IR has the methods of ir/internals.go. It has no size, and calls through it are inlined.
var IR = ir.Internals(friend.Key{})

// Slots are the numbers by which the text of a whole module refers to what has no name.
type Slots = friend.Slots[ir.Type, ir.Global, ir.AttrSet, ir.Block]

// A Fingerprint tells whether a function has been edited.
type Fingerprint = friend.Fingerprint

// NumOpcodes is the length of a table indexed by opcode.
const NumOpcodes = ir.OpIFunc + 1
