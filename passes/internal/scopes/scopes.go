// Package scopes gives a copy of some code alias scopes of its own. A scope holds within one run of the
// code that declares it, so two copies must not share one.
package scopes

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A Renamer replaces scopes by new ones in the instructions of one copy. The zero value renames every
// scope that it meets, as an inlined body needs.
type Renamer struct {
	// Only, if set, picks the scopes to rename: for a loop's body, those that are declared in it.
	Only func(scope *ir.Metadata) bool

	renamed map[*ir.Metadata]*ir.Metadata // lists, scopes and domains
}

// Reset starts another copy.
func (r *Renamer) Reset() { r.renamed = nil }

// Declared returns the list of scopes that v declares, or nil.
func Declared(v *ir.Value) *ir.Metadata {
	if v.Intrinsic() != intrinsic.ExperimentalNoaliasScopeDecl {
		return nil
	}
	list, _ := v.Operand(0).AsMetadata()
	return list
}

// Rescue moves the declarations in a loop that is about to go to before at. Code after the loop may still
// mention their scopes, which would otherwise seem to hold for all iterations of the loops around it.
func Rescue(loop []*ir.Block, at *ir.Value) {
	for _, b := range loop {
		for v := range b.Instrs() {
			if Declared(v) != nil {
				v.InsertBefore(at)
			}
		}
	}
}

// Apply renames the scopes that a copied instruction mentions.
func (r *Renamer) Apply(v *ir.Value) {
	m := v.Module()
	if list := Declared(v); list != nil {
		v.SetOperand(0, m.MetadataOperand(r.list(m, list)))
	}
	if !v.HasAttachments() {
		return
	}
	for _, kind := range [...]ir.MDKind{ir.MDAliasScope, ir.MDNoAlias} {
		if list := v.Metadata(kind); list != nil {
			v.SetMetadata(kind, r.list(m, list))
		}
	}
}

func (r *Renamer) once(old *ir.Metadata, rename func() *ir.Metadata) *ir.Metadata {
	if r.renamed[old] == nil {
		if r.renamed == nil {
			r.renamed = map[*ir.Metadata]*ir.Metadata{}
		}
		r.renamed[old] = rename()
	}
	return r.renamed[old]
}

func (r *Renamer) list(m *ir.Module, list *ir.Metadata) *ir.Metadata {
	return r.once(list, func() *ir.Metadata {
		scopes := append(make([]*ir.Metadata, 0, 8), list.Operands()...)
		for i, scope := range scopes {
			if r.Only == nil || r.Only(scope) {
				scopes[i] = r.scope(m, scope)
			}
		}
		return m.MDTuple(scopes...)
	})
}

func (r *Renamer) scope(m *ir.Module, scope *ir.Metadata) *ir.Metadata {
	return r.once(scope, func() *ir.Metadata {
		domain := scope.Operand(1)
		if r.Only == nil {
			domain = r.once(domain, func() *ir.Metadata { return m.NewSelfNamed() })
		}
		return m.NewSelfNamed(domain)
	})
}
