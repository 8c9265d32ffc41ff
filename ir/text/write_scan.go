package text

import (
	"slices"

	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir"
)

// mentions is what a run of functions refers to, in order. Something that an earlier run mentions may be left out.
type mentions struct {
	nodes  []*ir.Metadata
	groups []*ir.AttrSet
	types  []typeSource
	labels map[*ir.Block]string
}

// A typeSource is a type, a constant or a node, in which a named struct may be found.
type typeSource struct {
	typ      *ir.Type
	constant *ir.Value
	node     *ir.Metadata
}

// A recent remembers some of the pointers that it is shown, which drops most repeats at little cost.
type recent[T any] [1024]*T

// isNew reports whether p is not nil and not remembered.
func (r *recent[T]) isNew(p *T) bool {
	if p == nil {
		return false
	}
	entry := &r[intern.MixPointer(0, p)%uint64(len(r))]
	if *entry == p {
		return false
	}
	*entry = p
	return true
}

// A scanner finds the mentions of runs of functions, which it must be given in the module's order.
type scanner struct {
	mentions
	seenNodes, seenAttached recent[ir.Metadata]
	seenLists               recent[ir.AttrList]
	seenCallLists           recent[ir.AttrList]
	seenTypes               recent[ir.Type]
	seenConstants           recent[ir.Value]
	printer                 ir.Printer
}

func (s *scanner) scan(functions []*ir.Function) mentions {
	s.mentions = mentions{nodes: s.nodes[:0], groups: s.groups[:0], types: s.types[:0]}
	for _, f := range functions {
		s.header(f)
		for b := f.Entry(); b != nil; b = b.Next() {
			if b.IsAddressTaken() {
				if s.labels == nil {
					s.labels = map[*ir.Block]string{}
				}
				s.labels[b] = string(s.printer.AppendOperand(nil, b.Label()))
			}
			for v := b.First(); v != nil; v = v.Next() {
				s.instruction(v)
			}
		}
	}
	return mentions{slices.Clone(s.nodes), slices.Clone(s.groups), slices.Clone(s.types), s.labels}
}

func (s *scanner) header(f *ir.Function) {
	s.typ(f.Signature())
	if s.seenLists.isNew(f.Attrs()) {
		s.attrTypes(f.Attrs())
	}
	s.value(f.Personality)
	s.value(f.Prefix)
	s.value(f.Prologue)
	for _, node := range f.Value().Attachments() {
		s.node(node)
	}
}

func (s *scanner) instruction(v *ir.Value) {
	for r := v.FirstRecord(); r != nil; r = r.Next() {
		s.recordNodes(r)
	}
	s.typ(v.Type())
	for i := range v.NumOperands() {
		if operand := v.Operand(i); operand != nil && !operand.IsLocal() && operand.Op() != ir.OpConstInt {
			s.value(operand)
		}
	}
	switch v.Op() {
	case ir.OpGEP:
		s.typ(ir.GEP{Value: v}.SourceType())
	case ir.OpAlloca:
		s.typ(ir.Alloca{Value: v}.AllocatedType())
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		if attrs := (ir.Call{Value: v}).Attrs(); s.seenCallLists.isNew(attrs) {
			s.attrTypes(attrs)
			s.groups = append(s.groups, attrs.Func())
		}
	}
	s.node(v.Loc())
	for _, node := range v.Attachments() {
		s.attached(node)
	}
	for r := v.FirstRecord(); r != nil; r = r.Next() {
		s.recordValues(r)
	}
}

func (s *scanner) recordNodes(r *ir.Record) {
	s.node(r.Node())
	s.node(r.Variable)
	s.node(r.Expression)
	if r.Kind == ir.RecordAssign {
		a := r.Assignment()
		s.node(a.ID)
		s.node(a.AddressNode)
		s.node(a.AddressExpr)
	}
	s.node(r.Loc)
}

func (s *scanner) recordValues(r *ir.Record) {
	for i := range r.NumValues() {
		s.value(r.Value(i))
	}
	if r.Kind == ir.RecordAssign {
		s.value(r.Assignment().Address)
	}
}

func (s *scanner) node(n *ir.Metadata) {
	if s.seenNodes.isNew(n) {
		s.nodes = append(s.nodes, n)
	}
}

// attached is node for one whose constants LLVM searches for types at this point.
func (s *scanner) attached(n *ir.Metadata) {
	if s.seenAttached.isNew(n) {
		s.nodes = append(s.nodes, n)
		s.types = append(s.types, typeSource{node: n})
	}
}

func (s *scanner) value(v *ir.Value) {
	if v == nil {
		return
	}
	if n, ok := v.AsMetadata(); ok {
		if s.value(n.Const()); n.IsNode() {
			s.attached(n)
		}
	} else if r, ok := v.AsLocalMetadata(); ok {
		s.recordValues(r)
	} else if mayMentionStruct(v) && s.seenConstants.isNew(v) {
		s.types = append(s.types, typeSource{constant: v})
	}
}

func (s *scanner) typ(t *ir.Type) {
	if t != nil && mayContainStruct(t) && s.seenTypes.isNew(t) {
		s.types = append(s.types, typeSource{typ: t})
	}
}

func (s *scanner) attrTypes(attrs *ir.AttrList) {
	for _, set := range attrs.All() {
		for _, a := range set.All() {
			s.typ(a.Type())
		}
	}
}
