package instcombine

// Shifts, masks and ors that only move the bits of one value about may spell a bswap or a bitreverse.

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// origins gives, for each bit of a value, one more than the bit of the source that it is, or 0 for a zero.
type origins [64]uint8

// A bitTracer follows bits back to one source.
type bitTracer struct {
	source *ir.Value
	steps  int
}

// maxBitSteps allows for the six stages that reverse 64 bits, each of which uses the one before twice.
const maxBitSteps = 400

func (t *bitTracer) trace(v *ir.Value) (bits origins, ok bool) {
	width := v.Type().Width()
	if width > len(bits) || t.steps > maxBitSteps {
		return bits, false
	}
	from := movedFrom(v)
	if from == nil {
		if t.source != nil && t.source != v {
			return bits, false
		}
		for i := range width {
			bits[i] = uint8(i + 1)
		}
		t.source = v
		return bits, true
	}
	t.steps++
	var operands [2]origins
	if operands[0], ok = t.trace(v.Operand(0)); ok && (v.Op() == ir.OpOr || v.Intrinsic() == intrinsic.FShl) {
		operands[1], ok = t.trace(v.Operand(1))
	}
	for i := 0; ok && i < width; i++ {
		for operand := range operands {
			if at := from(operand, i); at >= 0 && at < width && operands[operand][at] != 0 {
				ok, bits[i] = bits[i] == 0, operands[operand][at]
			}
		}
	}
	return bits, ok
}

// movedFrom returns the function that gives the bit of an operand which goes into bit i of v; it may be out
// of range. It returns nil if v does more than move bits.
func movedFrom(v *ir.Value) func(operand, i int) int {
	width := v.Type().Width()
	n, isShift := shiftAmount(v)
	switch op := v.Op(); {
	case op == ir.OpOr || op == ir.OpZExt || op == ir.OpTrunc:
		return func(_, i int) int { return i }
	case isShift && op != ir.OpAShr:
		return func(_, i int) int { return pick(op == ir.OpShl, i-n, i+n) }
	case op == ir.OpAnd:
		if mask, ok := match.Int(v.Operand(1)); ok {
			return func(_, i int) int { return pick(mask.Bit(i), i, -1) }
		}
	case v.Intrinsic() == intrinsic.FShl:
		if n, ok := amountIn(v.Operand(2)); ok {
			return func(operand, i int) int { return i - n + operand*width }
		}
	case v.Intrinsic() == intrinsic.BSwap:
		return func(_, i int) int { return byteSwapped(i, width) }
	case v.Intrinsic() == intrinsic.BitReverse:
		return func(_, i int) int { return width - 1 - i }
	}
	return nil
}

func byteSwapped(i, width int) int { return width - 8 - i&^7 + i&7 }

// recognizePermutation is tried on an or and on a funnel shift.
func (c *combiner) recognizePermutation(v *ir.Value) *ir.Value {
	if v.Type().Width() < 8 || v.Op() == ir.OpOr && (!v.Operand(0).IsInstruction() || !v.Operand(1).IsInstruction()) {
		return nil
	}
	var t bitTracer
	bits, ok := t.trace(v)
	if !ok || t.source == v {
		return nil
	}
	width := v.Type().Width()
	for width > 0 && bits[width-1] == 0 {
		width--
	}
	mask, swaps, reverses := apint.Zero(width), width%16 == 0, true
	for i, origin := range bits[:width] {
		if origin != 0 {
			mask = mask.SetBit(i)
			swaps, reverses = swaps && int(origin)-1 == byteSwapped(i, width), reverses && int(origin) == width-i
		}
	}
	if width < 8 || !swaps && !reverses {
		return nil
	}
	narrow := v.Type().WithScalar(v.Module().Int(width))
	size := 1 + pick(narrow != v.Type(), 1, 0) + pick(narrow != t.source.Type(), 1, 0) + pick(mask.IsAllOnes(), 0, 1)
	// Few machines reverse bits in one instruction, so that pays only for all of them.
	if size > t.steps || !swaps && !mask.IsAllOnes() {
		return nil
	}
	permuted := c.intrinsic(pick(swaps, intrinsic.BSwap, intrinsic.BitReverse), 0, c.resize(ir.OpZExt, t.source, narrow))
	return c.cast(ir.OpZExt, c.withInt(ir.OpAnd, permuted, mask), v.Type())
}
