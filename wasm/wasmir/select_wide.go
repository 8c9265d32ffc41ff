package wasmir

import (
	"math"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/wasm"
)

// A pair is an integer of 65 to 128 bits, such as passes make to compute without overflow.
type pair struct{ low, high *node }

func isWide(t *ir.Type) bool { return t.IsInt() && t.Width() > 64 }

// toPair extends an integer of up to 64 bits.
func (s *selector) toPair(n *node, width int, signed bool) pair {
	low := s.resize(n, width, 64, signed)
	if signed {
		return pair{low, s.with(wasm.OpI32ShrS, low, 63)}
	}
	return pair{low, s.integer(wasm.I64, 0)}
}

// pairOperand returns an integer operand of any width, extended to 128 bits.
func (s *selector) pairOperand(i int, signed bool) pair {
	v := s.current.Operand(i)
	parts, width := s.parts(v), v.Type().Width()
	if len(parts) == 1 {
		return s.toPair(parts[0], width, signed)
	}
	return pair{parts[0], s.extended(parts[1], width-64, signed)}
}

func (s *selector) wide(v *ir.Value) {
	op := v.Op()
	if t := v.Operand(0).Type(); !t.IsInt() || t.Width() > 128 || !v.Type().IsInt() || op.IsDivRem() && !isPowerOfTwo(v) {
		s.refuse()
		return
	}
	signed := op == ir.OpSExt || op == ir.OpAShr || op == ir.OpICmp && v.Predicate().IsSigned()
	x, y := s.pairOperand(0, signed), pair{}
	if v.NumOperands() > 1 {
		y = s.pairOperand(1, signed && !op.IsShift())
	}
	switch op {
	case ir.OpICmp:
		s.define(s.comparePairs(v.Predicate(), x, y))
		return
	case ir.OpAdd:
		low := s.add(x.low, y.low)
		x = pair{low, s.add(s.add(x.high, y.high), s.resize(s.op(wasm.OpI32LtU, low, x.low), 1, 64, false))}
	case ir.OpSub:
		borrow := s.resize(s.op(wasm.OpI32LtU, x.low, y.low), 1, 64, false)
		x = pair{s.op(wasm.OpI32Sub, x.low, y.low), s.op(wasm.OpI32Sub, s.op(wasm.OpI32Sub, x.high, y.high), borrow)}
	case ir.OpMul:
		x = s.multiplyPairs(x, y)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		x = pair{s.binary(op, 64, x.low, y.low), s.binary(op, 64, x.high, y.high)}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		x = s.shiftPair(op, x, y.low)
	case ir.OpUDiv:
		divisor, _ := v.Operand(1).Int()
		x = s.shiftPair(ir.OpLShr, x, s.integer(wasm.I64, int64(divisor.Log2())))
	}
	if isWide(v.Type()) {
		s.define(x.low, x.high)
	} else {
		s.define(s.resize(x.low, 64, v.Type().Width(), false))
	}
}

// isPowerOfTwo reports whether a division is a shift, as in the closed form of a sum.
func isPowerOfTwo(division *ir.Value) bool {
	divisor, known := division.Operand(1).Int()
	return known && division.Op() == ir.OpUDiv && divisor.IsPowerOfTwo()
}

func (s *selector) comparePairs(p ir.Predicate, x, y pair) *node {
	return s.choose(s.op(wasm.OpI32Eq, x.high, y.high), s.compare(p.Unsigned(), 64, x.low, y.low), s.compare(p, 64, x.high, y.high))
}

// multiplyPairs finds the carry out of the low words from their halves (Warren, "Hacker's Delight", 8-2).
func (s *selector) multiplyPairs(x, y pair) pair {
	top := func(n *node) *node { return s.with(wasm.OpI32ShrU, n, 32) }
	bottom := func(n *node) *node { return s.with(wasm.OpI32And, n, math.MaxUint32) }
	mul := func(a, b *node) *node { return s.op(wasm.OpI32Mul, a, b) }
	x0, x1, y0, y1 := bottom(x.low), top(x.low), bottom(y.low), top(y.low)
	first := s.add(mul(x1, y0), top(mul(x0, y0)))
	second := s.add(mul(x0, y1), bottom(first))
	high := s.add(s.add(mul(x1, y1), top(first)), top(second))
	for _, cross := range [...][2]*node{{x.high, y.low}, {y.high, x.low}} {
		if !isConstant(cross[0], 0) {
			high = s.add(high, mul(cross[0], cross[1]))
		}
	}
	return pair{mul(x.low, y.low), high}
}

func (s *selector) shiftPair(op ir.Opcode, x pair, amount *node) pair {
	// Bits move from the source word to the other.
	source, other, along, against := x.high, x.low, wasm.OpI32ShrU, wasm.OpI32Shl
	if op == ir.OpShl {
		source, other, along, against = x.low, x.high, wasm.OpI32Shl, wasm.OpI32ShrU
	}
	shifted, fill := s.op(narrowOps[counterpart{op: op}], source, amount), s.integer(wasm.I64, 0)
	if op == ir.OpAShr {
		fill = s.with(wasm.OpI32ShrS, source, 63)
	}
	moved := s.op(against, s.with(against, source, 1), s.with(wasm.OpI32Xor, amount, -1))
	joined := s.op(wasm.OpI32Or, s.op(along, other, amount), moved)
	switch c, known := constantOf(amount); {
	case !known:
		far := s.with(wasm.OpI32GeU, amount, 64)
		source, other = s.choose(far, fill, shifted), s.choose(far, shifted, joined)
	case c >= 64:
		source, other = fill, shifted
	default:
		source, other = shifted, joined
	}
	if op == ir.OpShl {
		return pair{source, other}
	}
	return pair{other, source}
}
