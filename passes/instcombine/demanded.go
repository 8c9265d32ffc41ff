package instcombine

// An operand of which only some bits matter may be replaced by anything that agrees in those bits.
// One change is made at a time, since each may void the known bits that justified another.

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// maxDepth bounds the levels of operands that a rewrite looks through.
const maxDepth = 6

// trimOperands simplifies the operands of v by the bits that it ignores.
func (c *combiner) trimOperands(v *ir.Value) *ir.Value {
	if !isInteger(v) {
		return nil
	}
	all := apint.AllOnes(v.Type().Width())
	if v.Op().IsBitwise() {
		if same := c.bypass(v, all); same != nil {
			return same
		}
	}
	return c.demandOperands(v, all, 0)
}

// foldKnownBits replaces v by a constant if all its bits are known.
func (c *combiner) foldKnownBits(v *ir.Value) *ir.Value {
	if isInteger(v) && v.HasUses() {
		if k, ok := c.facts.KnownBits(v).Constant(); ok {
			return ir.ConstAPInt(v.Type(), k)
		}
	}
	return nil
}

// demand simplifies operand i of user, of which only the bits in mask matter, and reports whether it did.
func (c *combiner) demand(user *ir.Value, i int, mask apint.Int, depth int) bool {
	v := user.Operand(i)
	if mask.IsAllOnes() || depth == maxDepth || v.IsConstant() {
		return false
	}
	with := c.bypass(v, mask)
	if with == nil {
		if k := c.facts.KnownBits(v); mask.IsSubsetOf(k.Known()) {
			with = ir.ConstAPInt(v.Type(), k.One)
		}
	}
	if with == nil && v.HasOneUse() && v.IsInstruction() {
		if with = c.weaken(v, mask); with == nil {
			with = c.demandOperands(v, mask, depth+1)
		}
	}
	if with == nil {
		return false
	}
	if with == v {
		forgetValue(v)
		c.revisit(v)
	}
	c.setOperand(user, i, with).DropPoisonAnnotations()
	if user.Op() == ir.OpCall {
		user.DropUndefinedBehavior() // the other bits may now be undef
	}
	return true
}

// forgetValue tells the debugger that v no longer holds what it did.
func forgetValue(v *ir.Value) {
	for _, record := range v.DebugUsers() {
		record.Kill()
	}
}

// bypass returns an operand of v, or of its operand, that agrees with v in the bits of mask, or nil.
func (c *combiner) bypass(v *ir.Value, mask apint.Int) *ir.Value {
	switch op := v.Op(); op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		x, y := v.Operand(0), v.Operand(1)
		ky := c.facts.KnownBits(y)
		if !y.IsConstant() && ky.IsUnknown() && mask.IsAllOnes() {
			return nil
		}
		switch kx := c.facts.KnownBits(x); {
		case op == ir.OpAnd && mask.IsSubsetOf(kx.Zero.Or(ky.One)), op == ir.OpOr && mask.IsSubsetOf(kx.One.Or(ky.Zero)), op == ir.OpXor && mask.IsSubsetOf(ky.Zero):
			return x
		case op == ir.OpAnd && mask.IsSubsetOf(ky.Zero.Or(kx.One)), op == ir.OpOr && mask.IsSubsetOf(ky.One.Or(kx.Zero)), op == ir.OpXor && mask.IsSubsetOf(kx.Zero):
			return y
		}
	case ir.OpAdd, ir.OpSub:
		if low := upToHighest(mask); c.facts.MaskIsZero(v.Operand(1), low) {
			return v.Operand(0)
		} else if (op == ir.OpAdd || mask.IsOne()) && c.facts.MaskIsZero(v.Operand(0), low) {
			return v.Operand(1)
		}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return c.bypassShift(v, mask)
	}
	return nil
}

func (c *combiner) bypassShift(v *ir.Value, mask apint.Int) *ir.Value {
	x, width := v.Operand(0), mask.Width()
	if v.Op() == ir.OpAShr && mask.IsMinSigned() {
		return x
	}
	n, ok := shiftAmount(v)
	if !ok {
		return nil
	}
	if inner, ok := shiftAmount(x); ok && inner == n {
		if v.Op() == ir.OpShl && x.Op() != ir.OpShl && mask.TrailingZeros() >= n || v.Op() != ir.OpShl && x.Op() == ir.OpShl && mask.LeadingZeros() >= n {
			return x.Operand(0)
		}
	}
	// Copies of the sign are the same wherever they are moved.
	high := width - mask.TrailingZeros()
	switch {
	case v.Op() == ir.OpShl && high+n <= width && c.facts.SignBits(x) >= high+n,
		(v.Op() == ir.OpAShr || v.Op() == ir.OpLShr && mask.LeadingZeros() >= n) && high < width && c.facts.SignBits(x) >= high:
		return x
	}
	return nil
}

// shiftAmount returns the constant, valid amount by which v is a shift.
func shiftAmount(v *ir.Value) (n int, ok bool) {
	if !v.Op().IsShift() {
		return 0, false
	}
	return amountIn(v.Operand(1))
}

func amountIn(v *ir.Value) (n int, ok bool) {
	k, ok := match.Int(v)
	if !ok {
		return 0, false
	}
	n = k.Limited(k.Width())
	return n, n < k.Width()
}

// upToHighest returns the bits from which a carry can reach those in mask.
func upToHighest(mask apint.Int) apint.Int { return apint.LowBits(mask.Width(), mask.ActiveBits()) }

// weaken returns a cheaper or more canonical operation that agrees with v in the bits of mask, or nil.
func (c *combiner) weaken(v *ir.Value, mask apint.Int) *ir.Value {
	t, n := v.Type(), 0
	before := func() *ir.Builder { c.b.MoveBefore(v); return &c.b }
	if v.Op().IsShift() {
		n, _ = shiftAmount(v)
	}
	switch op := v.Op(); {
	case op == ir.OpSExt && mask.ActiveBits() <= v.Operand(0).Type().Width():
		return before().ZExt(v.Operand(0), t)
	case op == ir.OpAShr && n > 0 && mask.LeadingZeros() >= n:
		return before().LShr(v.Operand(0), v.Operand(1)).SetFlags(v.Flags())
	case op == ir.OpShl && n > 0 && mask.TrailingZeros() >= n && v.Operand(0).Op() != ir.OpShl:
		if m, ok := shiftAmount(v.Operand(0)); ok {
			return before().Binary(pick(n > m, ir.OpShl, v.Operand(0).Op()), v.Operand(0).Operand(0), ir.ConstInt(t, int64(max(n-m, m-n))))
		}
	case op == ir.OpSRem:
		if k, ok := match.Int(v.Operand(1)); ok && k.IsPowerOfTwo() && mask.Ult(k) {
			return v.Operand(0)
		}
	case op == ir.OpMul && mask.IsPowerOfTwo():
		if k, ok := match.Int(v.Operand(1)); ok && k.TrailingZeros() == mask.Log2() {
			return before().Shl(v.Operand(0), ir.ConstInt(t, int64(mask.Log2())))
		}
	case v.Intrinsic() == intrinsic.Abs && mask.IsOne():
		return v.Operand(0)
	case v.Intrinsic() == intrinsic.BSwap && mask.TrailingZeros()/8 == mask.Log2()/8:
		to := mask.Log2() / 8 * 8
		from := mask.Width() - 8 - to
		return before().Binary(pick(to > from, ir.OpShl, ir.OpLShr), v.Operand(0), ir.ConstInt(t, int64(max(to-from, from-to))))
	}
	return nil
}

// demandOperands passes a demand for bits of v on to its operands. It returns v if that changed one.
func (c *combiner) demandOperands(v *ir.Value, mask apint.Int, depth int) *ir.Value {
	var changed bool
	switch v.Op() {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		changed = c.demandBitwise(v, mask, depth)
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		low := upToHighest(mask)
		changed = !low.IsAllOnes() && (c.demand(v, 0, low, depth) || c.demand(v, 1, low, depth) || c.shrinkConstant(v, 1, low) || c.shrinkConstant(v, 0, low))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		changed = c.demand(v, 0, shiftedDemand(v, mask), depth)
	case ir.OpTrunc:
		changed = (depth > 0 || v.Flags() == 0) && c.demand(v, 0, mask.ZExt(v.Operand(0).Type().Width()), depth)
	case ir.OpZExt, ir.OpSExt:
		width := v.Operand(0).Type().Width()
		from := mask.Trunc(width)
		if v.Op() == ir.OpSExt && mask.ActiveBits() > width {
			from = from.SetBit(width - 1)
		}
		changed = c.demand(v, 0, from, depth)
	case ir.OpSelect:
		changed = !mask.IsAllOnes() && (c.demand(v, 1, mask, depth) || c.demand(v, 2, mask, depth) || c.shrinkConstant(v, 1, mask) || c.shrinkConstant(v, 2, mask))
	case ir.OpUDiv:
		if k, ok := match.Int(v.Operand(1)); ok && !v.HasFlags(ir.Exact) && !k.IsZero() {
			changed = c.demand(v, 0, apint.HighBits(k.Width(), k.Width()-k.TrailingZeros()), depth)
		}
	case ir.OpCall:
		changed = c.demandArguments(v, mask, depth)
	}
	return pick(changed, v, nil)
}

func (c *combiner) demandBitwise(v *ir.Value, mask apint.Int, depth int) bool {
	if v.Op() == ir.OpXor {
		if k, ok := match.Int(v.Operand(1)); ok && !k.IsAllOnes() && mask.IsSubsetOf(k) {
			c.setOperand(v, 1, ir.AllOnes(v.Type()))
			return true
		}
		return c.demand(v, 0, mask, depth) || c.demand(v, 1, mask, depth) || match.Not(v) == nil && c.shrinkConstant(v, 1, mask)
	}
	// What one operand decides alone is not asked of the other.
	undecided := func(by *ir.Value) apint.Int {
		k := c.facts.KnownBits(by)
		return mask.AndNot(pick(v.Op() == ir.OpAnd, k.Zero, k.One))
	}
	if v.Operand(1).IsConstant() {
		return c.demand(v, 0, undecided(v.Operand(1)), depth) || c.shrinkConstant(v, 1, undecided(v.Operand(0)))
	}
	return c.demand(v, 0, undecided(v.Operand(1)), depth) || c.demand(v, 1, mask, depth)
}

// shiftedDemand returns the bits of a shift's first operand that can reach those in mask.
func shiftedDemand(v *ir.Value, mask apint.Int) apint.Int {
	n, ok := shiftAmount(v)
	switch width := mask.Width(); {
	case !ok && v.Op() == ir.OpShl:
		return upToHighest(mask)
	case !ok:
		return apint.HighBits(width, width-mask.TrailingZeros())
	case v.Op() == ir.OpShl:
		return mask.LShr(n)
	case v.Op() == ir.OpAShr && mask.LeadingZeros() < n:
		return mask.Shl(n).SetBit(width - 1)
	}
	return mask.Shl(n)
}

func (c *combiner) demandArguments(v *ir.Value, mask apint.Int, depth int) bool {
	switch v.Intrinsic() {
	case intrinsic.BSwap:
		return c.demand(v, 0, mask.ByteSwap(), depth)
	case intrinsic.BitReverse:
		return c.demand(v, 0, mask.Reverse(), depth)
	case intrinsic.FShl:
		n, ok := amountIn(v.Operand(2))
		return ok && n > 0 && v.Operand(0) != v.Operand(1) && (c.demand(v, 0, mask.LShr(n), depth) || c.demand(v, 1, mask.Shl(mask.Width()-n), depth))
	}
	return false
}

// shrinkConstant clears the bits outside mask in a constant operand, and reports whether there were any.
func (c *combiner) shrinkConstant(v *ir.Value, i int, mask apint.Int) bool {
	k, ok := match.Int(v.Operand(i))
	if !ok || k.IsSubsetOf(mask) {
		return false
	}
	c.setOperand(v, i, ir.ConstAPInt(v.Type(), k.And(mask))).DropPoisonAnnotations()
	return true
}
