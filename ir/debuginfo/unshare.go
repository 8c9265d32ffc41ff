package debuginfo

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// Unshare gives the copy of a function a DISubprogram of its own, with its own scopes and variables,
// since two functions cannot have the same one. It does nothing to a function without debug info.
func Unshare(clone *ir.Function) {
	shared, m := clone.Subprogram(), clone.Module()
	if shared == nil {
		return
	}
	name := m.MDString(clone.Name())
	own := shared.WithRef(m, di.FieldLinkageName, name)
	if declaration := shared.Ref(di.FieldDeclaration); declaration != nil { // the two must agree
		own = own.WithRef(m, di.FieldDeclaration, declaration.WithRef(m, di.FieldLinkageName, name))
	}
	scopes := rescoper{m, map[*ir.Metadata]*ir.Metadata{shared: own}}
	if retained := shared.Ref(di.FieldRetainedNodes); retained != nil {
		nodes := slices.Clone(retained.Operands())
		for i, n := range nodes {
			nodes[i] = scopes.node(n)
		}
		index, _, _ := di.Subprogram.Slot(di.FieldRetainedNodes)
		own.SetOperand(index, m.MDTuple(nodes...))
	}
	clone.Value().SetMetadata(ir.MDDbg, own)

	loops := loopMapper{module: m, mapLocation: scopes.node}
	for v := range clone.Instrs() {
		v.SetLoc(scopes.node(v.Loc()))
		if v.HasAttachments() {
			loops.rewrite(v)
			v.SetMetadata(ir.MDAssignID, scopes.node(v.Metadata(ir.MDAssignID)))
		}
		for r := range v.Records() {
			r.MapMetadata(scopes.node)
		}
	}
}

// A rescoper moves nodes from one subprogram into another.
type rescoper struct {
	module *ir.Module
	mapped map[*ir.Metadata]*ir.Metadata
}

// node returns what stands for n, after mapping the scopes and inlined calls that n is inside.
func (r *rescoper) node(n *ir.Metadata) *ir.Metadata {
	for stack := []*ir.Metadata{n}; len(stack) > 0; {
		top := stack[len(stack)-1]
		if r.isPending(top) {
			if scope := top.Ref(di.FieldScope); r.isPending(scope) {
				stack = append(stack, scope)
				continue
			}
			if call := top.Ref(di.FieldInlinedAt); r.isPending(call) {
				stack = append(stack, call)
				continue
			}
			r.mapped[top] = r.rebuild(top)
		}
		stack = stack[:len(stack)-1]
	}
	return r.lookup(n)
}

func (r *rescoper) isPending(n *ir.Metadata) bool {
	if n == nil || r.mapped[n] != nil {
		return false
	}
	switch n.Kind() {
	case di.Location, di.LexicalBlock, di.LexicalBlockFile, di.LocalVariable, di.Label, di.ImportedEntity, di.AssignID:
		return true
	}
	return false
}

func (r *rescoper) lookup(n *ir.Metadata) *ir.Metadata {
	if mapped := r.mapped[n]; mapped != nil {
		return mapped
	}
	return n
}

func (r *rescoper) rebuild(n *ir.Metadata) *ir.Metadata {
	operands := slices.Clone(n.Operands())
	for i, operand := range operands {
		operands[i] = r.lookup(operand)
	}
	if !n.Is(di.AssignID) && slices.Equal(operands, n.Operands()) {
		return n
	}
	return n.WithOperands(r.module, operands...)
}
