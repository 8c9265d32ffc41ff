package verify

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// dominators returns the function's dominator tree. Many functions never need one.
func (c *Checker) dominators() *cfg.DomTree {
	if !c.body.hasDominators {
		c.body.hasDominators = true
		c.body.dominators.Compute(c.fn)
	}
	return &c.body.dominators
}

// checkDominance checks the use of an instruction. In unreachable code anything goes.
func (c *Checker) checkDominance(u *ir.Use) {
	def := u.Value()
	c.at = u.User()
	c.require(def.Block() != nil, "an operand is an instruction that is in no block")
	c.require(def.Function() == c.fn && def.Block().IsPlaced(), "an operand is an instruction that is not in this function")
	if c.at.Op() == ir.OpPhi && u.Block() == def.Block() && !def.IsTerminator() || c.dominators().DominatesUse(def, u) {
		return
	}
	c.require(def != c.at || def.Op() == ir.OpPhi, "only a phi can use its own result")
	c.failf("the use is not dominated by its operand's definition: %v", def)
}
