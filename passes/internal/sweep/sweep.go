// Package sweep removes the globals that nothing needs, by marking from those that must stay. It never
// reads the body of a dead function.
package sweep

import (
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

type marker struct {
	live      []bool // by ID
	pending   []*ir.Global
	groups    map[*ir.Comdat][]*ir.Global
	constants map[*ir.Value]bool
}

// Dead removes and returns the globals that removable accepts and that no other one leads to. The
// members of a comdat stay or go together.
func Dead(m *ir.Module, removable func(*ir.Global) bool) (dead []*ir.Global) {
	k := marker{live: make([]bool, m.GlobalIDLimit()), groups: map[*ir.Comdat][]*ir.Global{}, constants: map[*ir.Value]bool{}}
	for g := range m.Globals() {
		if c := comdatOf(g); c != nil {
			k.groups[c] = append(k.groups[c], g)
		}
		if !removable(g) {
			k.mark(g)
		}
	}
	for len(k.pending) > 0 {
		g := k.pending[len(k.pending)-1]
		k.pending = k.pending[:len(k.pending)-1]
		k.scan(g)
	}
	for g := range m.Globals() {
		if !k.live[g.ID()] {
			dead = append(dead, g)
		}
	}
	m.Remove(dead...)
	return dead
}

// comdatOf puts an alias in the group of what it names.
func comdatOf(g *ir.Global) *ir.Comdat {
	if g.Value().Op() == ir.OpAlias {
		base, _ := g.Init().StripOffsets(0)
		if target, ok := base.StripCastsAndAliases().AsGlobal(); ok {
			return target.Comdat
		}
	}
	return g.Comdat
}

func (k *marker) mark(g *ir.Global) {
	if !k.live[g.ID()] {
		k.live[g.ID()], k.pending = true, append(k.pending, g)
	}
}

func (k *marker) scan(g *ir.Global) {
	if c := comdatOf(g); c != nil {
		for _, member := range k.groups[c] {
			k.mark(member)
		}
		delete(k.groups, c)
	}
	for c := range g.Constants() {
		k.markIn(c)
	}
	if f, ok := g.Value().AsFunction(); ok {
		for _, use := range private.IR.AddressUses(f) {
			k.markIn(use.Address)
		}
	}
}

func (k *marker) markIn(c *ir.Value) {
	if g, ok := c.AsGlobal(); ok {
		k.mark(g)
	} else if f, _, ok := c.AsBlockAddress(); ok {
		k.mark(&f.Global)
	} else if c.ContainsAddress() && !k.constants[c] {
		k.constants[c] = true
		for _, operand := range c.Operands() {
			k.markIn(operand)
		}
	}
}
