package instcombine

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A scopeRole says how the accesses of a function mention an alias scope.
type scopeRole uint8

const (
	within scopeRole = 1 << iota // !alias.scope
	apart                        // !noalias
)

// removeIdleScope erases the declaration of an alias scope that separates no two accesses. Inlining
// leaves many of those. No rewrite gives an access a scope that the function did not have.
func (c *combiner) removeIdleScope(v *ir.Value) *ir.Value {
	if len(c.scopeRoles) == 0 {
		c.findScopeRoles()
	}
	list, _ := v.Operand(0).AsMetadata()
	for _, scope := range list.Operands() {
		if c.scopeRoles[scope] == within|apart {
			return nil
		}
	}
	return c.erase(v)
}

// findScopeRoles fills in c.scopeRoles. It has the lists too, so that each is read once.
func (c *combiner) findScopeRoles() {
	if c.scopeRoles == nil {
		c.scopeRoles = map[*ir.Metadata]scopeRole{}
	}
	c.scopeRoles[nil] = within | apart
	note := func(list *ir.Metadata, role scopeRole) {
		if list != nil && c.scopeRoles[list]&role == 0 {
			c.scopeRoles[list] |= role
			for _, scope := range list.Operands() {
				c.scopeRoles[scope] |= role
			}
		}
	}
	for v := range c.f.Instrs() {
		if !v.Op().IsPure() && v.Intrinsic() != intrinsic.ExperimentalNoaliasScopeDecl {
			note(v.Metadata(ir.MDAliasScope), within)
			note(v.Metadata(ir.MDNoAlias), apart)
		}
	}
}
