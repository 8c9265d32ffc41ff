package verify

import "github.com/ir-opt/iropt/ir"

func hashOfUse(u *ir.Use) uint64 {
	if u == nil {
		return 0
	}
	return hashOf(u)
}

// checkOperands also audits the use lists, without walking them all over memory. If they hold the
// function's local operands and nothing else, each such use is pointed to once, by its value or by
// another use. So useBalance adds a hash for each pointer, takes one off for each use, and ends at 0.
func (c *Checker) checkOperands(v *ir.Value) {
	balance := hashOfUse(v.FirstUse())
	here, entry, phi := v.Block(), c.fn.Entry(), v.Op() == ir.OpPhi
	for i := range v.NumOperands() {
		u := v.OperandUse(i)
		operand := u.Value()
		if operand.IsLocal() {
			balance += hashOfUse(u.Next()) - hashOf(u)
		}
		switch {
		case operand.IsInstruction():
			from := operand.Block()
			if from == here && (phi || !operand.ComesBefore(v)) || from != here && (from != entry || operand.IsTerminator()) {
				c.body.distantUses = append(c.body.distantUses, u)
			}
		case operand.Op() == ir.OpConstInt:
			c.require(operand.Module() == c.module, "an operand belongs to another module")
		default:
			c.checkOtherOperand(u)
		}
	}
	c.body.useBalance += balance
}

// findStrayUse says what is wrong with use lists that do not balance.
func (c *Checker) findStrayUse(f *ir.Function) {
	check := func(v *ir.Value) {
		for u := range v.Uses() {
			c.require(u.User().Block() != nil, "a value is used by an instruction that is in no block")
			c.require(u.User().Function() == f, "a value is used by another function")
		}
	}
	for b := range f.Blocks() {
		for v := range b.Instrs() {
			c.at = v
			check(v)
		}
		c.at = f.Value()
		check(b.Label())
	}
	for _, arg := range f.Args() {
		check(arg)
	}
	c.fail("a use list does not match the operands of the function's instructions")
}

func (c *Checker) checkOtherOperand(u *ir.Use) {
	switch operand := u.Value(); operand.Op() {
	case ir.OpArgument:
		c.require(operand.Function() == c.fn, "an operand belongs to another function")
	case ir.OpBlock:
		b, _ := operand.AsBlock()
		c.require(b.Function() == c.fn && b.IsPlaced(), "a target is not a block of this function")
		c.require(b != c.fn.Entry() || !u.User().IsTerminator(), "the entry block cannot be branched to")
	case ir.OpPlaceholder:
		c.fail("an operand is a placeholder that was never replaced")
	case ir.OpInlineAsm:
		c.require(u.IsCallee(), "inline assembly can only be called")
	case ir.OpMetadata:
		n, _ := operand.AsMetadata()
		c.followMetadata(n, u.User().Intrinsic().IsDebug())
	case ir.OpLocalMetadata:
		holder, _ := operand.AsLocalMetadata()
		for i := range holder.NumValues() {
			value := holder.Value(i)
			c.require(!value.IsLocal() || value.Function() == c.fn, "metadata names a value that is not in this function")
		}
	case ir.OpFunction:
		f, _ := operand.AsFunction()
		c.checkPresent(&f.Global)
		c.require(!f.IsIntrinsic() || u.IsCallee() || isAttachedCall(u), "the address of an intrinsic cannot be taken")
	default:
		c.checkConstant(operand)
	}
}
