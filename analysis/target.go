package analysis

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// A Target is what is known of the machine that a module is for.
type Target struct {
	Triple  target.Triple
	Machine target.Machine
	Library *target.Library

	module   *ir.Module
	spelling string
}

// TargetOf returns the target that m's triple names.
func TargetOf(m *ir.Module) *Target {
	triple := target.Parse(m.Triple)
	return &Target{Triple: triple, Machine: triple.Machine(), Library: target.LibraryOf(m), module: m, spelling: m.Triple}
}

// Target returns the target of the function's module.
func (c *Cache) Target() *Target {
	if m := c.function.Module(); c.target == nil || c.target.module != m || c.target.spelling != m.Triple {
		c.target = TargetOf(m)
	}
	return c.target
}
