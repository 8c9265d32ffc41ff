package wasmir

import (
	"math"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/wasm"
)

// intrinsic lowers the intrinsics that lifting or a pass may bring in.
func (s *selector) intrinsic(call ir.Call) {
	id := call.Intrinsic()
	if bulk, ok := call.AsMemIntrinsic(); ok {
		s.bulk(bulk)
		return
	}
	if call.IsAssumeLike() && !call.HasResult() || id == intrinsic.DoNothing {
		return
	}
	var result *node
	if id != intrinsic.None && call.NumArgs() > 0 {
		switch t := call.Arg(0).Type(); {
		case t.IsFloat():
			result = s.floatIntrinsic(id, s.operand(0))
		case t.IsInt() && !isWide(t) && call.Type().IsStruct():
			if value, overflows := s.checked(id, t.Width(), s.operand(0), s.operand(1)); value != nil {
				s.define(value, overflows)
				return
			}
		case t.IsInt() && !isWide(t) && !isWide(call.Type()):
			result = s.integerIntrinsic(id, t.Width(), s.operand(0))
		}
	}
	if result == nil {
		s.refuse()
		return
	}
	s.define(result)
}

func (s *selector) floatIntrinsic(id intrinsic.ID, x *node) *node {
	switch id {
	case intrinsic.Canonicalize:
		if quietsNaN(x.Instr.Op) || x.IsConst() && !isNaN(x) {
			return x
		} else if x.Type == wasm.F32 {
			return s.op(wasm.OpF32Mul, x, s.float(x.Type, uint64(math.Float32bits(1))))
		}
		return s.op(wasm.OpF32Mul, x, s.float(x.Type, math.Float64bits(1)))
	case intrinsic.IsFPClass:
		classes, _ := s.current.Operand(1).Uint64()
		return s.isOfClass(x, ir.FPClass(classes))
	case intrinsic.Rint, intrinsic.NearbyInt:
		id = intrinsic.RoundEven
	}
	op, ok := narrowOps[counterpart{intrinsic: id}]
	if !ok {
		return nil
	}
	if params, _, _ := op.Signature(); len(params) == 2 {
		return s.op(op, x, s.operand(1))
	}
	return s.op(op, x)
}

// isOfClass tests the bits of x, in which each class is a range, or two for a NaN.
func (s *selector) isOfClass(x *node, classes ir.FPClass) *node {
	t, normal, sign := wasm.I32, int64(1)<<23, int64(1)<<31
	if x.Type == wasm.F64 {
		t, normal, sign = wasm.I64, 1<<52, math.MinInt64
	}
	bits, infinity := s.reinterpret(x, t), sign-normal
	starts := [...]int64{0, 1, normal, infinity, infinity + 1, infinity + normal/2, sign}
	found := s.integer(wasm.I32, 0)
	for half, order := range [2][6]ir.FPClass{
		{ir.FPPosZero, ir.FPPosSubnormal, ir.FPPosNormal, ir.FPPosInf, ir.FPSignalingNaN, ir.FPQuietNaN},
		{ir.FPNegZero, ir.FPNegSubnormal, ir.FPNegNormal, ir.FPNegInf, ir.FPSignalingNaN, ir.FPQuietNaN},
	} {
		for i, class := range order {
			if classes&class != 0 {
				distance := s.add(bits, s.integer(t, -starts[i]-int64(half)*sign))
				found = s.op(wasm.OpI32Or, found, s.with(wasm.OpI32LtU, distance, starts[i+1]-starts[i]))
			}
		}
	}
	return found
}

var extremes = map[intrinsic.ID]ir.Predicate{intrinsic.SMin: ir.SLT, intrinsic.SMax: ir.SGT, intrinsic.UMin: ir.ULT, intrinsic.UMax: ir.UGT}

func (s *selector) integerIntrinsic(id intrinsic.ID, width int, x *node) *node {
	spare := int64(bitsOf(x.Type) - width)
	switch id {
	case intrinsic.Expect, intrinsic.ExpectWithProbability:
		return x
	case intrinsic.Ctpop:
		return s.op(wasm.OpI32Popcnt, s.unsigned(x, width))
	case intrinsic.Ctlz:
		return s.add(s.op(wasm.OpI32Clz, s.unsigned(x, width)), s.integer(x.Type, -spare))
	case intrinsic.Cttz:
		if spare > 0 {
			x = s.with(wasm.OpI32Or, x, 1<<width)
		}
		return s.op(wasm.OpI32Ctz, x)
	case intrinsic.Abs:
		x = s.signed(x, width)
		sign := s.with(wasm.OpI32ShrS, x, int64(bitsOf(x.Type)-1)) // a baseline compiler makes a branch of a select
		return s.op(wasm.OpI32Sub, s.op(wasm.OpI32Xor, x, sign), sign)
	case intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax:
		p := extremes[id]
		x, y := s.extended(x, width, p.IsSigned()), s.extended(s.operand(1), width, p.IsSigned())
		return s.choose(s.compare(p, width, x, y), x, y)
	case intrinsic.SCmp, intrinsic.UCmp:
		greater, y := ir.UGT, s.operand(1)
		if id == intrinsic.SCmp {
			greater = ir.SGT
		}
		order := s.op(wasm.OpI32Sub, s.compare(greater, width, x, y), s.compare(greater, width, y, x))
		order.Signed = 2
		return s.resize(order, 2, s.current.Type().Width(), true)
	case intrinsic.BSwap:
		return s.reverse(x, width, 8)
	case intrinsic.BitReverse:
		return s.reverse(x, width, 1)
	case intrinsic.FShl, intrinsic.FShr:
		return s.funnelShift(id, width, x, s.operand(1), s.operand(2))
	case intrinsic.UAddSat:
		sum, overflows := s.checked(intrinsic.UAddWithOverflow, width, x, s.operand(1))
		return s.choose(overflows, s.integer(x.Type, -1), sum)
	case intrinsic.USubSat:
		difference, overflows := s.checked(intrinsic.USubWithOverflow, width, x, s.operand(1))
		return s.choose(overflows, s.integer(x.Type, 0), difference)
	case intrinsic.SAddSat, intrinsic.SSubSat:
		checked := intrinsic.SAddWithOverflow
		if id == intrinsic.SSubSat {
			checked = intrinsic.SSubWithOverflow
		}
		value, overflows := s.checked(checked, width, x, s.operand(1))
		limit := s.with(wasm.OpI32Xor, s.with(wasm.OpI32ShrS, s.signed(x, width), int64(width-1)), 1<<(width-1)-1)
		return s.choose(overflows, limit, value)
	}
	return nil
}

// reverse reverses the order of the groups of so many bits in x, by swapping ever larger neighbours.
func (s *selector) reverse(x *node, width, group int) *node {
	whole := bitsOf(x.Type)
	if width <= 16 {
		whole = 16
	}
	for ; 2*group < whole; group *= 2 {
		mask := int64(math.MaxUint64 / (uint64(1)<<group + 1))
		if whole == 32 && group == 8 {
			return s.alignLow(s.op(wasm.OpI32Or, s.with(wasm.OpI32Rotr, s.with(wasm.OpI32And, x, mask), 8),
				s.with(wasm.OpI32And, s.with(wasm.OpI32Rotl, x, 8), mask)), whole, width)
		}
		x = s.op(wasm.OpI32Or, s.with(wasm.OpI32And, s.with(wasm.OpI32ShrU, x, int64(group)), mask),
			s.with(wasm.OpI32Shl, s.with(wasm.OpI32And, x, mask), int64(group)))
	}
	half := s.integer(x.Type, int64(group))
	return s.alignLow(s.funnelShift(intrinsic.FShl, whole, x, x, half), whole, width)
}

// alignLow returns the highest bits of an integer of the given whole width.
func (s *selector) alignLow(x *node, whole, width int) *node {
	if whole == width {
		return x
	}
	return s.with(wasm.OpI32ShrU, s.unsigned(x, whole), int64(whole-width))
}

func (s *selector) funnelShift(id intrinsic.ID, width int, high, low, amount *node) *node {
	if high == low && width == bitsOf(high.Type) {
		return s.op(narrowOps[counterpart{intrinsic: id}], high, s.shiftAmount(amount, width))
	}
	amount, top := s.unsigned(amount, width), int64(width-1)
	if c, known := constantOf(amount); known {
		left := int64(uint64(c) % uint64(width))
		switch {
		case left == 0 && id == intrinsic.FShl:
			return high
		case left == 0:
			return low
		case id == intrinsic.FShr:
			left = int64(width) - left
		}
		return s.op(wasm.OpI32Or, s.with(wasm.OpI32Shl, high, left), s.with(wasm.OpI32ShrU, s.unsigned(low, width), int64(width)-left))
	}
	if width != bitsOf(high.Type) {
		amount = s.with(wasm.OpI32RemU, amount, int64(width))
	}
	// The shift by the rest of the width is done in two steps, since it may be by all of it.
	rest := s.op(wasm.OpI32Sub, s.integer(high.Type, top), amount)
	if low = s.unsigned(low, width); id == intrinsic.FShl {
		return s.op(wasm.OpI32Or, s.op(wasm.OpI32Shl, high, amount), s.op(wasm.OpI32ShrU, s.with(wasm.OpI32ShrU, low, 1), rest))
	}
	return s.op(wasm.OpI32Or, s.op(wasm.OpI32Shl, s.with(wasm.OpI32Shl, high, 1), rest), s.op(wasm.OpI32ShrU, low, amount))
}

// checked lowers arithmetic with overflow. It returns nil for another intrinsic.
func (s *selector) checked(id intrinsic.ID, width int, x, y *node) (value, overflows *node) {
	bothNegative := func(a, b *node) *node {
		return s.compare(ir.SLT, width, s.op(wasm.OpI32And, a, b), s.integer(x.Type, 0))
	}
	switch id {
	case intrinsic.UAddWithOverflow:
		value = s.add(x, y)
		return value, s.compare(ir.ULT, width, value, x)
	case intrinsic.USubWithOverflow:
		return s.op(wasm.OpI32Sub, x, y), s.compare(ir.ULT, width, x, y)
	case intrinsic.SAddWithOverflow:
		value = s.add(x, y)
		return value, bothNegative(s.op(wasm.OpI32Xor, value, x), s.op(wasm.OpI32Xor, value, y))
	case intrinsic.SSubWithOverflow:
		value = s.op(wasm.OpI32Sub, x, y)
		return value, bothNegative(s.op(wasm.OpI32Xor, value, x), s.op(wasm.OpI32Xor, x, y))
	case intrinsic.UMulWithOverflow, intrinsic.SMulWithOverflow:
		signed := id == intrinsic.SMulWithOverflow
		a, b := s.toPair(x, width, signed), s.toPair(y, width, signed)
		if value = s.op(wasm.OpI32Mul, x, y); width <= 32 {
			return value, s.op(wasm.OpI32Ne, s.op(wasm.OpI32Mul, a.low, b.low), s.resize(value, width, 64, signed))
		}
		return value, s.comparePairs(ir.NE, s.multiplyPairs(a, b), s.toPair(value, width, signed))
	}
	return nil, nil
}
