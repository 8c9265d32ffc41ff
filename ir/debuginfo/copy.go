package debuginfo

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// OwnSubprogram gives f, which was copied from another function and still shares its subprogram, one of
// its own under f's name, with its own scopes, variables and labels.
func OwnSubprogram(f *ir.Function) {
	m, old := f.Module(), f.Subprogram()
	if old == nil {
		return
	}
	name := m.MDString(f.Name())
	own := old.WithRef(m, di.FieldLinkageName, name)
	if declaration := old.Ref(di.FieldDeclaration); declaration != nil {
		own = own.WithRef(m, di.FieldDeclaration, declaration.WithRef(m, di.FieldLinkageName, name))
	}
	// The retained nodes refer back to the subprogram, so a stand-in marks their place until they are made.
	standIn := m.NewDistinct(di.Tuple, nil, nil)
	own = own.WithRef(m, di.FieldRetainedNodes, standIn)
	c := &scopeCopier{module: m, copies: map[*ir.Metadata]*ir.Metadata{old: own}}
	var retained []*ir.Metadata
	for _, n := range old.Ref(di.FieldRetainedNodes).Operands() {
		retained = append(retained, c.chain(n, di.FieldScope))
	}
	own.SetOperand(slices.Index(own.Operands(), standIn), m.MDTuple(retained...))
	f.Value().SetMetadata(ir.MDDbg, own)

	loops := loopMapper{module: m, mapLocation: c.location}
	for v := range f.Instrs() {
		v.SetLoc(c.location(v.Loc()))
		if v.HasAttachments() {
			loops.rewrite(v)
			v.SetMetadata(ir.MDAssignID, c.assignID(v.Metadata(ir.MDAssignID)))
		}
		for r := range v.Records() {
			c.record(r)
		}
	}
}

// A scopeCopier moves what is inside one subprogram to another.
type scopeCopier struct {
	module *ir.Module
	copies map[*ir.Metadata]*ir.Metadata
}

// chain copies n and the nodes that a field leads to from it, up to one that has its copy already.
func (c *scopeCopier) chain(n *ir.Metadata, outward di.Field) *ir.Metadata {
	var inner []*ir.Metadata
	for ; n != nil && c.copies[n] == nil; n = n.Ref(outward) {
		inner = append(inner, n)
	}
	outer := c.copies[n]
	for _, n := range slices.Backward(inner) {
		if outer != nil {
			outer = n.WithRef(c.module, outward, outer)
		} else { // the end of a chain of inlined calls, which alone is in the function itself
			outer = n.WithRef(c.module, di.FieldScope, c.chain(n.Ref(di.FieldScope), di.FieldScope))
		}
		c.copies[n] = outer
	}
	return outer
}

func (c *scopeCopier) location(loc *ir.Metadata) *ir.Metadata { return c.chain(loc, di.FieldInlinedAt) }

func (c *scopeCopier) assignID(id *ir.Metadata) *ir.Metadata {
	if id != nil && c.copies[id] == nil {
		c.copies[id] = c.module.NewDistinct(di.AssignID, nil, nil)
	}
	return c.copies[id]
}

func (c *scopeCopier) record(r *ir.Record) {
	if r.Loc.Ref(di.FieldInlinedAt) == nil {
		r.Variable = c.chain(r.Variable, di.FieldScope)
	}
	r.Loc = c.location(r.Loc)
	if a := r.Assignment(); r.Kind == ir.RecordAssign {
		a.ID = c.assignID(a.ID)
		r.SetAssignment(a)
	}
}
