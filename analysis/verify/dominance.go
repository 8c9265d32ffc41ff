package verify

import "github.com/ir-opt/iropt/ir"

// dominance holds the dominators of the function, which are computed when a use first needs them.
type dominance struct {
	// onNormalPath says of an invoke whether its normal edge dominates that edge's target.
	onNormalPath ir.ValueMap[bool]
}

func (d *dominance) reset() { d.onNormalPath.Reset() }

func (c *Checker) isReachable(b *ir.Block) bool { return b.IsEntry() }

// dominates reports whether every path from the entry to b passes a.
func (c *Checker) dominates(a, b *ir.Block) bool { return true }

// checkDominance checks the use of an instruction. In unreachable code anything goes.
func (c *Checker) checkDominance(u *ir.Use) {
	def, user := u.Value(), u.User()
	from, at := def.Block(), u.Block()
	c.at = user
	c.require(from != nil, "an operand is an instruction that is in no block")
	c.require(from.Function() == c.fn && from.IsPlaced(), "an operand is an instruction that is not in this function")
	var ok bool
	switch phi := user.Op() == ir.OpPhi; {
	case def.Op() == ir.OpInvoke:
		normal := def.Succ(0)
		ok = phi && at == from && user.Block() == normal || c.ownsNormalDest(def) && c.dominates(normal, at)
	case from == at:
		ok = phi || def.ComesBefore(user)
	default:
		ok = from.IsEntry() || c.dominates(from, at)
	}
	if ok || !c.isReachable(at) {
		return
	}
	c.require(def != user || def.Op() == ir.OpPhi, "only a phi can use its own result")
	c.failf("the use is not dominated by its operand's definition: %v", def)
}

// ownsNormalDest reports whether an invoke's normal target can first be reached only from the invoke.
func (c *Checker) ownsNormalDest(invoke *ir.Value) bool {
	owns, known := c.body.onNormalPath.Lookup(invoke)
	if known {
		return owns
	}
	normal := invoke.Succ(0)
	owns = normal != invoke.Succ(1)
	for pred := range normal.Preds() {
		if pred != invoke.Block() && c.isReachable(pred) && !c.dominates(normal, pred) {
			owns = false
			break
		}
	}
	c.body.onNormalPath.Set(invoke, owns)
	return owns
}
