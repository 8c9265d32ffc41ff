package ir

import (
	"slices"
	"unsafe"

	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir/di"
)

// Metadata is a string, a constant, a tuple or a debug-info node; package di says which fields
// each kind of node has. All but distinct nodes are interned. nil is the operand null, and the
// methods that take a node apart return nothing for it, so they can be chained.
type Metadata struct {
	kind         di.Kind
	distinct     bool
	state        nodeState
	id           int32
	pos          Pos
	numOperands  int32
	dataLen      int32
	firstOperand **Metadata
	data         unsafe.Pointer // a node's ints, a string's bytes, a constant, or a duplicate's original
}

func (m *Module) reserveMetadataIDs(n int32) int32 { return m.metadataIDs.Add(n) - n }

// MetadataIDLimit returns a number above the ID of all metadata made so far.
func (m *Module) MetadataIDLimit() int { return int(m.metadataIDs.Load()) }

// MDString returns the metadata string s.
func (m *Module) MDString(s string) *Metadata { return (*Arena)(nil).mdString(m, s) }

// mdString is [Module.MDString], allocating from a.
func (a *Arena) mdString(m *Module, s string) *Metadata {
	return m.mdStrings.Intern(intern.MixString(0, s),
		func(n *Metadata) bool { return n.text() == s },
		func() *Metadata {
			n := a.newMetadata(m)
			n.kind = di.String
			n.setText(s)
			return n
		})
}

// MDConst returns the metadata that stands for the constant c.
func MDConst(c *Value) *Metadata {
	m := c.Module()
	return m.mdConstants.Intern(intern.MixPointer(0, c),
		func(n *Metadata) bool { return n.Const() == c },
		func() *Metadata {
			n := (*Arena)(nil).newMetadata(m)
			n.kind = di.Value
			setMetadataPayload(n, c)
			return n
		})
}

// MDTuple returns the uniqued node !{operands…}.
func (m *Module) MDTuple(operands ...*Metadata) *Metadata { return m.MDNode(di.Tuple, operands, nil) }

// MDNode returns the uniqued node with these contents, laid out as kind says.
func (m *Module) MDNode(kind di.Kind, operands []*Metadata, ints []uint64) *Metadata {
	return (*Arena)(nil).mdNode(m, kind, operands, ints)
}

// mdNode is [Module.MDNode], allocating from a.
func (a *Arena) mdNode(m *Module, kind di.Kind, operands []*Metadata, ints []uint64) *Metadata {
	return m.mdNodes.Intern(hashNode(kind, operands, ints),
		func(n *Metadata) bool { return n.holds(kind, operands, ints) },
		func() *Metadata {
			n := a.newMetadata(m)
			n.kind = kind
			a.fill(n, operands, ints)
			return n
		})
}

// NewDistinct returns a new node that equals no other.
func (m *Module) NewDistinct(kind di.Kind, operands []*Metadata, ints []uint64) *Metadata {
	var a *Arena
	n := a.newMetadata(m)
	n.kind, n.distinct = kind, true
	a.fill(n, operands, ints)
	return n
}

// NewSelfNamed returns a new distinct tuple of itself and then rest, as loops and alias scopes use.
func (m *Module) NewSelfNamed(rest ...*Metadata) *Metadata {
	n := m.NewDistinct(di.Tuple, append([]*Metadata{nil}, rest...), nil)
	n.SetOperand(0, n)
	return n
}

// MDLocation returns the uniqued debug location. inlinedAt may be nil.
func (m *Module) MDLocation(line, column uint64, scope, inlinedAt *Metadata) *Metadata {
	return m.MDNode(di.Location, []*Metadata{scope, inlinedAt}, []uint64{line, column, 0, 0, 0})
}

func hashNode(kind di.Kind, operands []*Metadata, ints []uint64) uint64 {
	hash := intern.MixPointers(intern.Mix(0, uint64(kind)), operands)
	for _, x := range ints {
		hash = intern.Mix(hash, x)
	}
	return hash
}

func (n *Metadata) holds(kind di.Kind, operands []*Metadata, ints []uint64) bool {
	return n.kind == kind && slices.Equal(n.Operands(), operands) && slices.Equal(n.Ints(), ints)
}

// Kind returns what n is. n must not be nil.
func (n *Metadata) Kind() di.Kind { return n.kind }

// Is reports whether n is not nil and of that kind.
func (n *Metadata) Is(kind di.Kind) bool { return n != nil && n.kind == kind }

// IsNode reports whether n is neither nil, a string nor a constant.
func (n *Metadata) IsNode() bool { return n != nil && n.kind != di.String && n.kind != di.Value }

// IsDistinct reports whether n is a node with an identity of its own.
func (n *Metadata) IsDistinct() bool { return n != nil && n.distinct }

// ID returns a number below [Module.MetadataIDLimit] that is n's alone, for indexing side tables.
// It differs from run to run, so nothing may be ordered by it.
func (n *Metadata) ID() int { return int(n.id) }

// Pos returns where n was read from.
func (n *Metadata) Pos() Pos { return n.pos }

// Text returns the contents of a string, and "" for anything else.
func (n *Metadata) Text() string {
	if !n.Is(di.String) {
		return ""
	}
	return n.text()
}

// Const returns the constant that n stands for, or nil.
func (n *Metadata) Const() *Value {
	if !n.Is(di.Value) {
		return nil
	}
	return metadataPayload[Value](n)
}

// Uint64 returns the value of the integer constant that n stands for, if it is one that fits.
func (n *Metadata) Uint64() (x uint64, ok bool) {
	if c := n.Const(); c != nil {
		return c.Uint64()
	}
	return 0, false
}

// NumOperands returns how many operands n has.
func (n *Metadata) NumOperands() int {
	if n == nil {
		return 0
	}
	return int(n.numOperands)
}

// Operand returns operand i, or nil if there is none.
func (n *Metadata) Operand(i int) *Metadata {
	if i >= n.NumOperands() {
		return nil
	}
	return n.Operands()[i]
}

// SetOperand changes a distinct node. No other goroutine may be able to see it.
func (n *Metadata) SetOperand(i int, operand *Metadata) {
	if !n.distinct {
		panic("ir: only a distinct node can be changed")
	}
	n.Operands()[i] = operand
}

// Ref returns the metadata in a field of a debug-info node, or nil if it has no such field.
func (n *Metadata) Ref(field di.Field) *Metadata {
	if n == nil {
		return nil
	}
	if i, isOperand, ok := n.kind.Slot(field); ok && isOperand {
		return n.Operands()[i]
	}
	return nil
}

// Int returns the number in a field of a debug-info node, or 0 if it has no such field.
func (n *Metadata) Int(field di.Field) uint64 {
	if n == nil {
		return 0
	}
	if i, isOperand, ok := n.kind.Slot(field); ok && !isOperand {
		return n.Ints()[i]
	}
	return 0
}

// WithRef returns a node that is n but for one field. It is a new distinct node if n is distinct.
func (n *Metadata) WithRef(m *Module, field di.Field, ref *Metadata) *Metadata {
	i, isOperand, ok := n.kind.Slot(field)
	if !ok || !isOperand {
		panic("ir: " + n.kind.Name() + " has no such reference")
	}
	operands := append(make([]*Metadata, 0, 16), n.Operands()...)
	operands[i] = ref
	return n.WithOperands(m, operands...)
}

// WithOperands returns a node that is n but for its operands. It is a new distinct node if n is distinct.
func (n *Metadata) WithOperands(m *Module, operands ...*Metadata) *Metadata {
	if n.distinct {
		return m.NewDistinct(n.kind, operands, n.Ints())
	}
	return m.MDNode(n.kind, operands, n.Ints())
}

// MetadataOperand returns the value by which n is passed to an intrinsic.
func (m *Module) MetadataOperand(n *Metadata) *Value {
	return m.constants.Intern(intern.MixPointer(uint64(OpMetadata), n),
		func(v *Value) bool { return v.op == OpMetadata && payloadOf[Metadata](v) == n },
		func() *Value {
			v := &Value{op: OpMetadata, typ: m.common.metadata}
			setPayload(v, n)
			return v
		})
}

// AsMetadata returns the metadata that an [OpMetadata] operand passes.
func (v *Value) AsMetadata() (*Metadata, bool) {
	if v.op != OpMetadata {
		return nil, false
	}
	return payloadOf[Metadata](v), true
}

// NamedMetadata is a list of nodes that a module keeps under a name.
type NamedMetadata struct {
	Name  string
	Nodes []*Metadata
}

// NamedMetadata returns the module's lists in order. The caller must not change the slice.
func (m *Module) NamedMetadata() []*NamedMetadata { return m.named }

// NamedNodes returns the nodes of the list with that name.
func (m *Module) NamedNodes(name string) []*Metadata {
	if list := m.namedByName[name]; list != nil {
		return list.Nodes
	}
	return nil
}

// AddNamedNodes appends nodes to the list with that name, which it makes if need be.
func (m *Module) AddNamedNodes(name string, nodes ...*Metadata) *NamedMetadata {
	list := m.namedByName[name]
	if list == nil {
		list = &NamedMetadata{Name: name}
		m.named, m.namedByName[name] = append(m.named, list), list
	}
	list.Nodes = append(list.Nodes, nodes...)
	return list
}

// RemoveNamedMetadata removes the list with that name, if there is one.
func (m *Module) RemoveNamedMetadata(name string) {
	m.named = slices.DeleteFunc(slices.Clone(m.named), func(list *NamedMetadata) bool { return list.Name == name })
	delete(m.namedByName, name)
}

// ModuleFlag returns the value of an entry of llvm.module.flags, or nil.
func (m *Module) ModuleFlag(key string) *Metadata {
	for _, flag := range m.NamedNodes("llvm.module.flags") {
		if flag.Operand(1).Text() == key {
			return flag.Operand(2)
		}
	}
	return nil
}
