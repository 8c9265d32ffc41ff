package verify

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func isConvergenceToken(v *ir.Value) bool {
	id := v.Intrinsic()
	return id == intrinsic.ExperimentalConvergenceEntry || id == intrinsic.ExperimentalConvergenceAnchor ||
		id == intrinsic.ExperimentalConvergenceLoop
}

// controlToken returns the convergence token that v uses, or nil.
func controlToken(v *ir.Value) *ir.Value {
	if call, ok := v.AsCall(); ok {
		if first, _, ok := call.BundleOperands("convergencectrl"); ok {
			return call.Operand(first)
		}
	}
	return nil
}

// checkConvergence checks a function that has convergence tokens.
func (c *Checker) checkConvergence() {
	if !slices.ContainsFunc(c.body.related, isConvergenceToken) {
		return
	}
	for b := range c.fn.Blocks() {
		first := true
		for v := range b.Instrs() {
			c.at = v
			c.checkControl(v, first)
			first = first && !v.IsConvergent()
		}
	}
}

// checkControl checks one instruction; first says that no convergent one precedes it in its block.
func (c *Checker) checkControl(v *ir.Value, first bool) {
	token := controlToken(v)
	switch v.Intrinsic() {
	case intrinsic.ExperimentalConvergenceEntry:
		c.require(c.fn.Has(ir.AttrConvergent) && v.Block().IsEntry() && first,
			"convergence.entry must be the first convergent operation of a convergent function")
		fallthrough
	case intrinsic.ExperimentalConvergenceAnchor:
		c.require(token == nil, "convergence.entry and convergence.anchor take no token")
	case intrinsic.ExperimentalConvergenceLoop:
		c.require(token != nil && first, "convergence.loop needs a token, and must be the first convergent operation of its block")
	default:
		c.require(token == nil || v.IsConvergent(), "only a convergent call can take a convergence token")
		c.require(token != nil || !v.IsConvergent(), "where there are convergence tokens, every convergent call needs one")
	}
}
