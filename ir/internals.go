package ir

import (
	"github.com/ir-opt/iropt/internal/friend"
	"github.com/ir-opt/iropt/ir/di"
)

// Internals is no part of the API, and other modules cannot call it.
func Internals(friend.Key) internals { return internals{} }

// The methods of internals serve this module's other packages, which call them through package
// private. Those here pass on to what this package uses too; the rest stand with their subjects.
type internals struct{}

func (internals) NewFunction(a *Arena, name string, signature *Type, addrSpace uint32) *Function {
	return a.newFunction(name, signature, addrSpace)
}

func (internals) NewRecord(a *Arena, kind RecordKind, pos Pos) *Record {
	return a.blankRecord(kind, pos)
}

func (internals) MDString(a *Arena, m *Module, s string) *Metadata { return a.mdString(m, s) }

func (internals) MDNode(a *Arena, m *Module, kind di.Kind, operands []*Metadata, ints []uint64) *Metadata {
	return a.mdNode(m, kind, operands, ints)
}

func (internals) NewUnboundAddress(f *Function) *Value { return f.newUnboundAddress() }

func (internals) BindAddress(b *Block, address *Value) { b.bindAddress(address) }

func (internals) IsNumbered(n *Metadata) bool { return n.isNumbered() }

func (internals) AppendType(dst []byte, t *Type, numbers typeNumbers) []byte {
	return t.append(dst, numbers)
}

func (internals) AppendBody(dst []byte, t *Type, numbers typeNumbers) []byte {
	return t.appendBody(dst, numbers)
}
