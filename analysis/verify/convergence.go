package verify

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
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
	c.checkRegions()
}

// A region is a stack of the tokens that may still be used, since using one ends the regions of
// those made after it.
type region struct {
	token *ir.Value
	outer *region
	depth int
}

// common returns the regions that are open on both of two paths.
func (r *region) common(s *region) *region {
	for r != s {
		if r.depth < s.depth {
			r, s = s, r
		}
		r = r.outer
	}
	return r
}

func (c *Checker) checkRegions() {
	loops := cfg.NewLoops(c.dominators())
	var open ir.BlockMap[*region]
	open.Set(c.fn.Entry(), new(region))
	for _, b := range cfg.NewOrder(c.fn).ReversePostorder() {
		r := open.Get(b)
		for v := range b.Instrs() {
			if token := controlToken(v); token != nil {
				for c.at = v; r.token != token; r = r.outer {
					c.require(r.outer != nil, "the regions of convergence tokens must nest")
				}
				c.checkLoopHeart(v, token, loops.Of(b))
			}
			if isConvergenceToken(v) {
				r = &region{v, r, r.depth + 1}
			}
		}
		for succ := range b.Succs() {
			if other, ok := open.Lookup(succ); ok {
				open.Set(succ, r.common(other))
			} else {
				open.Set(succ, r)
			}
		}
	}
}

// checkLoopHeart checks the use of a token in a natural loop, which may be nil.
func (c *Checker) checkLoopHeart(user, token *ir.Value, loop *cfg.Loop) {
	if loop == nil || loop.Defines(token) {
		return
	}
	c.require(user.Intrinsic() == intrinsic.ExperimentalConvergenceLoop, "a token from outside a loop can be used in it only by convergence.loop")
	c.require(user.Block() == loop.Header() && (loop.Parent() == nil || loop.Parent().Defines(token)),
		"convergence.loop must be in the header of the outermost loop that its token comes into")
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
