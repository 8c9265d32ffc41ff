package reduce

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/di"
)

func stripDebugInfo(m *ir.Module, pick picker) {
	if pick() {
		debuginfo.Strip(m)
	}
}

func removeNamedMetadata(m *ir.Module, pick picker) {
	for _, list := range slices.Clone(m.NamedMetadata()) {
		wasEmpty := len(list.Nodes) == 0
		list.Nodes = slices.DeleteFunc(list.Nodes, func(*ir.Metadata) bool { return pick() })
		if len(list.Nodes) == 0 && (!wasEmpty || pick()) {
			m.RemoveNamedMetadata(list.Name)
		}
	}
}

func removeRecords(f *ir.Function, pick picker) {
	for v := range f.Instrs() {
		for _, r := range picked(v.Records(), pick, func(*ir.Record) bool { return true }) {
			r.Erase()
		}
	}
}

func removeAttachments(m *ir.Module, pick picker) {
	filter := func(_ ir.MDKind, node *ir.Metadata) *ir.Metadata {
		if pick() {
			return nil
		}
		return node
	}
	for g := range m.Globals() {
		g.Value().MapMetadata(filter)
	}
	for _, f := range m.Functions() {
		for v := range f.Instrs() {
			if v.MapMetadata(filter); v.Loc() != nil && pick() {
				v.SetLoc(nil)
			}
		}
	}
}

// mapNodeOperands replaces, in all nodes, the operands that are nodes. It edits even uniqued nodes
// in place, which does no harm to a module that is only printed afterwards.
func mapNodeOperands(m *ir.Module, replace func(owner, operand *ir.Metadata) *ir.Metadata) {
	var nodes []*ir.Metadata
	m.WalkMetadata(func(n *ir.Metadata) { nodes = append(nodes, n) })
	for _, n := range nodes {
		for i, operand := range n.Operands() {
			if operand.IsNode() {
				n.Operands()[i] = replace(n, operand)
			}
		}
	}
}

// removeListElements shortens the lists that other nodes hold, such as the members of a type.
func removeListElements(m *ir.Module, pick picker) {
	mapNodeOperands(m, func(_, list *ir.Metadata) *ir.Metadata {
		if !list.Is(di.Tuple) || list.IsDistinct() {
			return list
		}
		kept := slices.DeleteFunc(slices.Clone(list.Operands()), func(n *ir.Metadata) bool { return n.IsNode() && pick() })
		return m.MDTuple(kept...)
	})
}

func removeDebugFields(m *ir.Module, pick picker) {
	mapNodeOperands(m, func(owner, field *ir.Metadata) *ir.Metadata {
		// Nearly all nodes must have their scope and their file.
		required := owner.Is(di.Location) || field.Is(di.File) || field.Is(di.Subprogram) || field.Is(di.LexicalBlock)
		if owner.Is(di.Tuple) || required || !pick() {
			return field
		}
		return nil
	})
}
