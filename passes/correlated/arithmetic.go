package correlated

import (
	"math/bits"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/byrange"
)

// division makes a division or remainder unsigned, needless or narrower, each of which is cheaper.
func (p *propagator) division(inst *ir.Value) bool {
	op, x, y := inst.Op(), p.operand(inst, 0), p.operand(inst, 1)
	if x.IsEmpty() || y.IsEmpty() {
		return false
	}
	if c, ok := constrange.Binary(op, 0, x, y).Single(); ok {
		return byrange.Replace(inst, ir.ConstAPInt(inst.Type(), c))
	}
	if op == ir.OpURem && x.UMax().Ult(y.UMin()) || op == ir.OpSRem && x.Abs(false).UMax().Ult(y.Abs(false).UMin()) {
		return byrange.Replace(inst, inst.Operand(0))
	}
	if op == ir.OpUDiv || op == ir.OpURem {
		return p.unsignedDivision(inst, x, y)
	}
	if hasOneSign(x) && hasOneSign(y) {
		unsigned := onMagnitudes(inst, !x.IsAllNonNegative(), !y.IsAllNonNegative())
		p.unsignedDivision(unsigned, x.Abs(false), y.Abs(false))
		return true
	}
	width := max(x.SignificantBits(), y.SignificantBits())
	if y.Contains(apint.AllOnes(y.Width())) && x.SignificantBits() == width {
		width++ // the smallest value divided by -1 must not overflow
	}
	return narrow(inst, width, true)
}

func (p *propagator) unsignedDivision(inst *ir.Value, x, y constrange.Range) bool {
	return p.expand(inst, x, y) || narrow(inst, max(x.ActiveBits(), y.ActiveBits()), false)
}

func hasOneSign(r constrange.Range) bool { return r.IsAllNonNegative() || !r.SMax().IsPositive() }

// onMagnitudes replaces a signed division or remainder by an unsigned one, which it returns.
func onMagnitudes(inst *ir.Value, xNegative, yNegative bool) *ir.Value {
	b := ir.Before(inst)
	negateIf := func(negative bool, v *ir.Value) *ir.Value {
		if c, ok := v.SplatInt(); negative && ok {
			return ir.ConstAPInt(v.Type(), c.Neg())
		} else if negative {
			return b.Neg(v)
		}
		return v
	}
	op, resultNegative := ir.OpURem, xNegative
	if inst.Op() == ir.OpSDiv {
		op, resultNegative = ir.OpUDiv, xNegative != yNegative
	}
	unsigned := b.Binary(op, negateIf(xNegative, inst.Operand(0)), negateIf(yNegative, inst.Operand(1))).SetFlags(inst.Flags())
	byrange.Replace(inst, negateIf(resultNegative, unsigned))
	return unsigned
}

// expand replaces a udiv or urem whose quotient is 0 or 1.
func (p *propagator) expand(inst *ir.Value, xRange, yRange constrange.Range) bool {
	if least := yRange.UMin(); !least.IsNegative() && xRange.UMax().Uge(least.Shl(1)) {
		return false
	}
	b, x, y := ir.Before(inst), inst.Operand(0), inst.Operand(1)
	switch {
	case inst.Op() == ir.OpUDiv:
		return byrange.Replace(inst, b.Resize(b.Cmp(ir.UGE, x, y), inst.Type(), false))
	case xRange.UMin().Uge(yRange.UMax()):
		return byrange.Replace(inst, b.Sub(x, y).SetFlags(ir.NUW))
	}
	frozen := func(v *ir.Value) *ir.Value {
		if values.At(p.cache, inst).NeverUndef(v) {
			return v
		}
		return b.Freeze(v)
	}
	x, y = frozen(x), frozen(y)
	reduced := b.Sub(x, y).SetFlags(ir.NUW)
	return byrange.Replace(inst, b.Select(b.Cmp(ir.ULT, x, y), x, reduced))
}

// narrow does a division in the smallest power of two of bits, from a byte up, that holds the width needed.
func narrow(inst *ir.Value, needed int, signed bool) bool {
	width := 1 << bits.Len(uint(max(needed, 8)-1))
	if width >= inst.Type().Width() {
		return false
	}
	b, t := ir.Before(inst), inst.Type().WithScalar(inst.Module().Int(width))
	truncated := func(v *ir.Value) *ir.Value {
		if c, ok := v.SplatInt(); ok {
			return ir.ConstAPInt(t, c.Trunc(width))
		}
		return b.Trunc(v, t)
	}
	result := b.Binary(inst.Op(), truncated(inst.Operand(0)), truncated(inst.Operand(1))).SetFlags(inst.Flags())
	return byrange.Replace(inst, b.Resize(result, inst.Type(), signed))
}

func (p *propagator) intrinsic(call *ir.Value) bool {
	if call.Op() != ir.OpCall || call.IsMustTail() {
		return false
	}
	id := call.Intrinsic()
	if order, ok := match.MinMaxOrder(id); ok {
		return p.extreme(call, order)
	}
	if op, noWrap, ok := match.Checked(id); ok {
		return p.checked(call, op, noWrap)
	}
	switch id {
	case intrinsic.Abs:
		return p.abs(call)
	case intrinsic.UAddSat:
		return p.saturating(call, ir.OpAdd, ir.NUW)
	case intrinsic.SAddSat:
		return p.saturating(call, ir.OpAdd, ir.NSW)
	case intrinsic.USubSat:
		return p.saturating(call, ir.OpSub, ir.NUW)
	case intrinsic.SSubSat:
		return p.saturating(call, ir.OpSub, ir.NSW)
	case intrinsic.UCmp:
		return p.threeWay(call, ir.ULT)
	case intrinsic.SCmp:
		return p.threeWay(call, ir.SLT)
	}
	return false
}

func (p *propagator) extreme(call *ir.Value, order ir.Predicate) bool {
	ranges := [...]constrange.Range{p.operand(call, 0), p.operand(call, 1)}
	for i := range ranges {
		if wins, known := ranges[i].Compare(order.NonStrict(), ranges[1-i]); wins && known {
			return byrange.Replace(call, call.Operand(i))
		}
	}
	if !order.IsSigned() || !areOnOneSide(ranges[0], ranges[1]) {
		return false
	}
	id := intrinsic.UMin
	if order.IsGreater() {
		id = intrinsic.UMax
	}
	return byrange.Replace(call, ir.Before(call).Intrinsic(id, []*ir.Type{call.Type()}, call.Operand(0), call.Operand(1)).Value)
}

func (p *propagator) abs(call *ir.Value) bool {
	x, r := call.Operand(0), p.operand(call, 0)
	minIsPoison, smallest := call.Operand(1).IsOne(), apint.MinSigned(r.Width())
	switch {
	case r.UMax().Ule(smallest):
		return byrange.Replace(call, x)
	case !r.SMax().IsPositive():
		negated := ir.Before(call).Neg(x)
		if minIsPoison || !r.Contains(smallest) {
			negated.SetFlags(ir.NSW)
		}
		return byrange.Replace(call, negated)
	case !minIsPoison && !r.Contains(smallest):
		call.SetOperand(1, call.Module().Bool(true))
		return true
	}
	return false
}

// unchecked returns the plain operation on a call's arguments, if it cannot break noWrap, or else nil.
func (p *propagator) unchecked(call *ir.Value, op ir.Opcode, noWrap ir.Flags) *ir.Value {
	flags := byrange.NoWrapFlags(op, p.operand(call, 0), p.operand(call, 1))
	if !flags.Has(noWrap) {
		return nil
	}
	return ir.Before(call).Binary(op, call.Operand(0), call.Operand(1)).SetFlags(flags)
}

func (p *propagator) saturating(call *ir.Value, op ir.Opcode, noWrap ir.Flags) bool {
	plain := p.unchecked(call, op, noWrap)
	return plain != nil && byrange.Replace(call, plain)
}

func (p *propagator) checked(call *ir.Value, op ir.Opcode, noWrap ir.Flags) bool {
	plain := p.unchecked(call, op, noWrap)
	if plain == nil {
		return false
	}
	plain.TakeName(call)
	parts := [...]*ir.Value{plain, ir.Zero(call.Type().ElemAt(1))}
	for user := range call.Users() {
		if user.Op() == ir.OpExtractValue {
			user.ReplaceAllUsesWith(parts[user.Indices()[0]])
		}
	}
	noOverflow := ir.ConstAggregate(call.Type(), ir.Poison(plain.Type()), parts[1])
	return byrange.Replace(call, ir.Before(call).InsertValue(noOverflow, plain, 0))
}

func (p *propagator) threeWay(call *ir.Value, less ir.Predicate) bool {
	x, y := p.operand(call, 0), p.operand(call, 1)
	for i, pred := range [...]ir.Predicate{less, ir.EQ, less.Swapped()} {
		if truth, known := x.Compare(pred, y); truth && known {
			return byrange.Replace(call, ir.ConstInt(call.Type(), int64(i-1)))
		}
	}
	return false
}
