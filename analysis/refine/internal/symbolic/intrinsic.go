package symbolic

import (
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// intrinsic encodes a call of an intrinsic whose meaning is known, and reports whether it is one.
func (e *execution) intrinsic(call ir.Call, args []value) (value, bool) {
	switch id := call.Intrinsic(); id {
	case intrinsic.None:
		return nil, false
	case intrinsic.Assume:
		e.undefinedIf(e.definite(args[0][0]).bits.Not())
		for _, bundle := range call.Bundles() {
			e.assumeBundle(bundle)
		}
		return nil, true
	case intrinsic.Expect, intrinsic.ExpectWithProbability, intrinsic.SSACopy, intrinsic.ThreadLocalAddress:
		return args[0], true
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		if !call.Arg(0).IsPoison() {
			e.setLifetime(args[0][0], id == intrinsic.LifetimeStart)
		}
		return nil, true
	case intrinsic.Memcpy, intrinsic.MemcpyInline, intrinsic.Memmove, intrinsic.Memset, intrinsic.MemsetInline:
		return nil, e.memoryIntrinsic(call, args)
	case intrinsic.StackRestore, intrinsic.IsConstant, intrinsic.ObjectSize, intrinsic.VAStart, intrinsic.AllowRuntimeCheck, intrinsic.AllowUBSanCheck:
		unsupported("%v", id)
	case intrinsic.VectorReverse:
		slices.Reverse(args[0])
		return args[0], true
	case intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SSubWithOverflow,
		intrinsic.USubWithOverflow, intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow:
		op, signed := arithmeticOf(id)
		t := call.Arg(0).Type()
		return append(
			e.lanewise(t, args, func(x []lane) lane { return e.number(wrapping(op, x[0].bits, x[1].bits)) }),
			e.lanewise(t, args, func(x []lane) lane { return e.number(overflows(op, x[0].bits, x[1].bits, signed)) })...), true
	}
	if step := reductionStep(call.Intrinsic()); step != nil {
		result := args[0][0]
		for _, l := range args[0][1:] {
			result = lane{bits: step(result.bits, l.bits), poison: result.poison.Or(l.poison)}
		}
		return value{result}, true
	}
	f := e.integerIntrinsic(call)
	if f == nil {
		f = e.floatIntrinsic(call)
	}
	if f == nil {
		return nil, false
	}
	return e.lanewise(call.Type(), args, f), true
}

// arithmeticOf returns the operation of an intrinsic that saturates or tells of overflow.
func arithmeticOf(id intrinsic.ID) (op ir.Opcode, signed bool) {
	switch id {
	case intrinsic.SAddWithOverflow, intrinsic.SAddSat:
		return ir.OpAdd, true
	case intrinsic.UAddWithOverflow, intrinsic.UAddSat:
		return ir.OpAdd, false
	case intrinsic.SSubWithOverflow, intrinsic.SSubSat:
		return ir.OpSub, true
	case intrinsic.USubWithOverflow, intrinsic.USubSat:
		return ir.OpSub, false
	}
	return ir.OpMul, id == intrinsic.SMulWithOverflow
}

type binaryOp func(x, y *smt.Term) *smt.Term

func preferring(p ir.Predicate) binaryOp {
	return func(x, y *smt.Term) *smt.Term {
		if x.ID() > y.ID() { // so that the order of the operands does not show in the term
			x, y = y, x
		}
		return compare(p, x, y).Ite(x, y)
	}
}

func extremeOf(id intrinsic.ID) binaryOp {
	switch id {
	case intrinsic.SMin, intrinsic.VectorReduceSMin:
		return preferring(ir.SLT)
	case intrinsic.SMax, intrinsic.VectorReduceSMax:
		return preferring(ir.SGT)
	case intrinsic.UMin, intrinsic.VectorReduceUMin:
		return preferring(ir.ULT)
	}
	return preferring(ir.UGT)
}

func reductionStep(id intrinsic.ID) binaryOp {
	switch id {
	case intrinsic.VectorReduceAdd:
		return (*smt.Term).Add
	case intrinsic.VectorReduceMul:
		return (*smt.Term).Mul
	case intrinsic.VectorReduceAnd:
		return (*smt.Term).And
	case intrinsic.VectorReduceOr:
		return (*smt.Term).Or
	case intrinsic.VectorReduceXor:
		return (*smt.Term).Xor
	case intrinsic.VectorReduceSMin, intrinsic.VectorReduceSMax, intrinsic.VectorReduceUMin, intrinsic.VectorReduceUMax:
		return extremeOf(id)
	}
	return nil
}

// bound returns the least integer of like's width if low holds, and else the greatest.
func (w *world) bound(like *smt.Term, signed bool, low *smt.Term) *smt.Term {
	least := like.Like(0)
	if signed {
		least = w.minSigned(like)
	}
	return low.Ite(least, least.Not())
}

// integerIntrinsic returns how to compute one lane of an intrinsic on integers, or nil.
func (e *execution) integerIntrinsic(call ir.Call) func([]lane) lane {
	switch id := call.Intrinsic(); id {
	case intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax:
		return func(x []lane) lane { return e.number(extremeOf(id)(x[0].bits, x[1].bits)) }
	case intrinsic.Abs:
		return func(x []lane) lane {
			n := x[0].bits
			return lane{bits: n.Sign().Ite(n.Like(0).Sub(n), n), poison: x[1].bits.And(n.Eq(e.minSigned(n)))}
		}
	case intrinsic.Ctlz, intrinsic.Cttz:
		return func(x []lane) lane {
			return lane{bits: countZeros(x[0].bits, id == intrinsic.Ctlz), poison: x[1].bits.And(x[0].bits.Is(0))}
		}
	case intrinsic.Ctpop:
		return func(x []lane) lane { return e.number(countOnes(x[0].bits).Resize(x[0].bits.Width(), false)) }
	case intrinsic.BSwap:
		return func(x []lane) lane { return e.number(reverse(x[0].bits, 8)) }
	case intrinsic.BitReverse:
		return func(x []lane) lane { return e.number(reverse(x[0].bits, 1)) }
	case intrinsic.FShl, intrinsic.FShr:
		return func(x []lane) lane { return e.number(funnel(x[0].bits, x[1].bits, x[2].bits, id == intrinsic.FShl)) }
	case intrinsic.SCmp, intrinsic.UCmp:
		less, zero := ir.SLT, e.Uint(call.Type().Width(), 0)
		if id == intrinsic.UCmp {
			less = ir.ULT
		}
		return func(x []lane) lane {
			a, b := x[0].bits, x[1].bits
			return e.number(compare(less, a, b).Ite(zero.Not(), a.Eq(b).Ite(zero, zero.Like(1))))
		}
	case intrinsic.SAddSat, intrinsic.UAddSat, intrinsic.SSubSat, intrinsic.USubSat:
		return func(x []lane) lane { return e.number(e.saturating(id, x[0].bits, x[1].bits)) }
	case intrinsic.SShlSat, intrinsic.UShlSat:
		return func(x []lane) lane { return e.saturatingShift(x[0].bits, x[1].bits, id == intrinsic.SShlSat) }
	case intrinsic.PtrMask:
		e.objects.addressesMatter = true
		return func(x []lane) lane { return lane{bits: x[0].bits.And(x[1].bits), poison: e.no, object: x[0].object} }
	}
	return nil
}

func (w *world) saturating(id intrinsic.ID, x, y *smt.Term) *smt.Term {
	op, signed := arithmeticOf(id)
	low := w.Bool(op == ir.OpSub)
	if signed {
		low = x.Sign()
	}
	return overflows(op, x, y, signed).Ite(w.bound(x, signed, low), wrapping(op, x, y))
}

func (w *world) saturatingShift(x, n *smt.Term, signed bool) lane {
	shifted := x.Shl(n)
	back, low := shifted.LShr(n), w.no
	if signed {
		back, low = shifted.AShr(n), x.Sign()
	}
	return lane{bits: back.Eq(x).Ite(shifted, w.bound(x, signed, low)), poison: tooFar(n)}
}

func countZeros(x *smt.Term, leading bool) *smt.Term {
	count := x.Like(uint64(x.Width()))
	for n := x.Width() - 1; n >= 0; n-- {
		at := n
		if leading {
			at = x.Width() - 1 - n
		}
		count = x.Bit(at).Ite(x.Like(uint64(n)), count)
	}
	return count
}

// countOnes adds the halves of x, with no more bits than the sum needs.
func countOnes(x *smt.Term) *smt.Term {
	if x.Width() == 1 {
		return x
	}
	half, width := x.Width()/2, bits.Len(uint(x.Width()))
	low, high := countOnes(x.Extract(0, half)), countOnes(x.Extract(half, x.Width()-half))
	return low.Resize(width, false).Add(high.Resize(width, false))
}

func reverse(x *smt.Term, unit int) *smt.Term {
	var parts []*smt.Term
	for lo := 0; lo < x.Width(); lo += unit {
		parts = append(parts, x.Extract(lo, unit))
	}
	return smt.Concat(parts...)
}

func funnel(high, low, amount *smt.Term, left bool) *smt.Term {
	width := high.Width()
	both := smt.Concat(high, low)
	n := amount.URem(amount.Like(uint64(width))).Resize(2*width, false)
	if left {
		return both.Shl(n).Extract(width, width)
	}
	return both.LShr(n).Extract(0, width)
}

func (e *execution) assumeBundle(bundle ir.Bundle) {
	switch bundle.Tag {
	case "ignore", "cold":
	case "noundef":
		e.allDefinite(e.use(bundle.Inputs[0]))
	case "nonnull", "align", "dereferenceable":
		if len(bundle.Inputs) == 0 || !bundle.Inputs[0].Type().IsPointer() {
			unsupported("an assumption about no pointer")
		}
		p := e.definite(e.use(bundle.Inputs[0])[0])
		number := func(i int) *smt.Term {
			if i >= len(bundle.Inputs) {
				return p.bits.Like(0)
			}
			return e.definite(e.use(bundle.Inputs[i])[0]).bits.Resize(p.bits.Width(), i == 2)
		}
		switch n := number(1); bundle.Tag {
		case "nonnull":
			e.undefinedIf(p.bits.Is(0))
		case "dereferenceable":
			e.undefinedIf(n.Is(0).Not().And(e.holds(p, n).And(e.isLive(e.memory, p.object)).Not()))
		default:
			mask := n.Sub(n.Like(1))
			e.giveUpIf(n.Is(0).Or(n.And(mask).Is(0).Not()), "an alignment that is no power of two")
			e.undefinedIf(p.bits.Sub(number(2)).And(mask).Is(0).Not())
		}
	default:
		unsupported("the assumption %q", bundle.Tag)
	}
}
