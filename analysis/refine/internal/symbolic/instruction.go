package symbolic

import (
	"slices"

	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// instruction encodes a constant expression, or an instruction other than a phi or terminator.
func (e *execution) instruction(v *ir.Value) value {
	switch op := v.Operator(); op {
	case ir.OpAlloca:
		return value{e.alloca(v)}
	case ir.OpLoad, ir.OpStore, ir.OpFence, ir.OpCmpXchg, ir.OpAtomicRMW:
		return e.access(v)
	case ir.OpCall:
		call, _ := v.AsCall()
		return e.call(call)
	case ir.OpFreeze:
		return e.freeze(v.Operand(0))
	case ir.OpBitCast:
		return e.bitcast(e.use(v.Operand(0)), v.Type())
	case ir.OpSelect:
		return e.applyFastMath(v, e.selectValue(v))
	case ir.OpExtractElement, ir.OpInsertElement:
		return e.element(v)
	case ir.OpShuffleVector:
		return e.shuffle(v)
	case ir.OpExtractValue, ir.OpInsertValue:
		return e.member(v)
	case ir.OpLandingPad, ir.OpCatchPad, ir.OpCleanupPad, ir.OpVAArg, ir.OpAddrSpaceCast:
		unsupported("%v", op)
	}
	var operands []value
	for _, operand := range v.Operands() {
		operands = append(operands, e.use(operand))
	}
	return e.lanewise(v.Type(), operands, func(x []lane) lane { return e.operation(v, x) })
}

// lanewise computes each lane of a result of type t from the same lanes of the
// operands, where a scalar stands for all. Poison in any makes the lane poison.
func (e *execution) lanewise(t *ir.Type, operands []value, f func([]lane) lane) value {
	result := make(value, len(laneTypes(t)))
	for i := range result {
		lanes := make([]lane, len(operands))
		for j, operand := range operands {
			if lanes[j] = operand[i%len(operand)]; i >= len(operand) { // each lane is another use
				lanes[j] = lanes[j].mapTerms(e.rechoose(roleUndef))
			}
		}
		result[i] = f(lanes)
		for _, l := range lanes {
			result[i] = result[i].poisonIf(l.poison)
		}
	}
	return result
}

// number returns a lane that is not poison.
func (w *world) number(bits *smt.Term) lane { return lane{bits: bits, poison: w.no} }

// flagged returns whether v has a flag and the condition holds.
func (w *world) flagged(v *ir.Value, flag ir.Flags, condition func() *smt.Term) *smt.Term {
	if !v.HasFlags(flag) {
		return w.no
	}
	return condition()
}

func (e *execution) operation(v *ir.Value, x []lane) lane {
	switch op := v.Operator(); {
	case op == ir.OpGEP:
		gep, _ := v.AsGEP()
		return e.gep(gep, x)
	case op == ir.OpICmp:
		return e.icmp(v, x[0], x[1])
	case op == ir.OpFCmp:
		return e.fcmp(v, x[0].bits, x[1].bits)
	case op.TakesFloats() || op == ir.OpFNeg:
		return e.floatArithmetic(v, x)
	case op.IsCast():
		return e.cast(v, x[0])
	case op.IsDivRem():
		return e.divide(v, x[0], x[1])
	case op.IsShift():
		return e.shift(v, x[0].bits, x[1].bits)
	}
	return e.arithmetic(v, x[0].bits, x[1].bits)
}

func wrapping(op ir.Opcode, x, y *smt.Term) *smt.Term {
	switch op {
	case ir.OpAdd:
		return x.Add(y)
	case ir.OpSub:
		return x.Sub(y)
	}
	return x.Mul(y)
}

// overflows returns whether an add, sub or mul does not give its true result.
func overflows(op ir.Opcode, x, y *smt.Term, signed bool) *smt.Term {
	wide := x.Width() + 1
	if op == ir.OpMul {
		wide = 2 * x.Width()
	}
	return loses(wrapping(op, x.Resize(wide, signed), y.Resize(wide, signed)), x.Width(), signed)
}

// loses returns whether truncating x to a width changes its value.
func loses(x *smt.Term, width int, signed bool) *smt.Term {
	if width >= x.Width() {
		return x.Ne(x)
	}
	return x.Extract(0, width).Resize(x.Width(), signed).Ne(x)
}

func (e *execution) arithmetic(v *ir.Value, x, y *smt.Term) lane {
	op := v.Operator()
	switch op {
	case ir.OpAnd:
		return e.number(x.And(y))
	case ir.OpXor:
		return e.number(x.Xor(y))
	case ir.OpOr:
		return e.number(x.Or(y)).poisonIf(e.flagged(v, ir.Disjoint, func() *smt.Term { return x.And(y).Is(0).Not() }))
	}
	return e.number(wrapping(op, x, y)).
		poisonIf(e.flagged(v, ir.NSW, func() *smt.Term { return overflows(op, x, y, true) })).
		poisonIf(e.flagged(v, ir.NUW, func() *smt.Term { return overflows(op, x, y, false) }))
}

// tooFar returns whether a shift amount is the width or more.
func tooFar(amount *smt.Term) *smt.Term { return amount.Like(uint64(amount.Width() - 1)).Ult(amount) }

func (e *execution) shift(v *ir.Value, x, n *smt.Term) lane {
	var r *smt.Term
	switch v.Operator() {
	case ir.OpShl:
		r = x.Shl(n)
	case ir.OpLShr:
		r = x.LShr(n)
	default:
		r = x.AShr(n)
	}
	return lane{bits: r, poison: tooFar(n)}.
		poisonIf(e.flagged(v, ir.NSW, func() *smt.Term { return r.AShr(n).Ne(x) })).
		poisonIf(e.flagged(v, ir.NUW, func() *smt.Term { return r.LShr(n).Ne(x) })).
		poisonIf(e.flagged(v, ir.Exact, func() *smt.Term { return r.Shl(n).Ne(x) }))
}

func (w *world) minSigned(like *smt.Term) *smt.Term { return w.Const(apint.MinSigned(like.Width())) }

func (e *execution) divide(v *ir.Value, dividend, divisor lane) lane {
	op, x, y := v.Operator(), dividend.bits, divisor.bits
	e.undefinedIf(divisor.poison.Or(y.Is(0)))
	quotient, remainder := x.UDiv(y), x.URem(y)
	if op == ir.OpSDiv || op == ir.OpSRem {
		e.undefinedIf(y.Not().Is(0).And(dividend.poison.Or(x.Eq(e.minSigned(x)))))
		quotient, remainder = x.SDiv(y), x.SRem(y)
	}
	if op == ir.OpURem || op == ir.OpSRem {
		return e.number(remainder)
	}
	return e.number(quotient).poisonIf(e.flagged(v, ir.Exact, func() *smt.Term { return remainder.Is(0).Not() }))
}

func compare(p ir.Predicate, x, y *smt.Term) *smt.Term {
	switch p {
	case ir.EQ:
		return x.Eq(y)
	case ir.ULT:
		return x.Ult(y)
	case ir.SLT:
		return x.Slt(y)
	case ir.UGT, ir.SGT:
		return compare(p.Swapped(), y, x)
	}
	return compare(p.Inverse(), x, y).Not()
}

func (e *execution) icmp(v *ir.Value, x, y lane) lane {
	p := v.Predicate()
	if x.object != nil && !(p.IsEquality() && (x.object == y.object || x.bits.IsZero() || y.bits.IsZero())) {
		e.objects.addressesMatter = true
	}
	return e.number(compare(p, x.bits, y.bits)).
		poisonIf(e.flagged(v, ir.SameSign, func() *smt.Term { return x.bits.Sign().Ne(y.bits.Sign()) }))
}

func (e *execution) cast(v *ir.Value, from lane) lane {
	x, width := from.bits, v.Type().Width()
	switch op := v.Operator(); op {
	case ir.OpTrunc:
		return e.number(x.Extract(0, width)).
			poisonIf(e.flagged(v, ir.NSW, func() *smt.Term { return loses(x, width, true) })).
			poisonIf(e.flagged(v, ir.NUW, func() *smt.Term { return loses(x, width, false) }))
	case ir.OpZExt, ir.OpSExt:
		return e.number(x.Resize(width, op == ir.OpSExt)).poisonIf(e.flagged(v, ir.NNeg, x.Sign))
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		e.objects.addressesMatter = true
		return e.number(x.Resize(width, false))
	case ir.OpIntToPtr:
		return e.pointerFrom(x.Resize(width, false), e.objectID(wildObject))
	}
	return e.floatCast(v, x)
}

// inMemoryOrder reorders parts between "first in memory first" and "most significant first".
func inMemoryOrder[T any](layout *ir.DataLayout, parts []T) []T {
	if !layout.BigEndian() {
		parts = slices.Clone(parts)
		slices.Reverse(parts)
	}
	return parts
}

// regroup cuts the bits of the lanes into lanes of another width. One is poison
// if any of its bits comes from poison.
func (w *world) regroup(x value, width int) value {
	from := x[0].bits.Width()
	result := make(value, from*len(x)/width)
	for i := range result {
		var parts []*smt.Term
		poison := w.no
		for at, end := i*width, (i+1)*width; at < end; {
			l, lo := x[at/from], at%from
			n := min(from-lo, end-at)
			if w.layout.BigEndian() {
				lo = from - lo - n
			}
			parts, poison, at = append(parts, l.bits.Extract(lo, n)), poison.Or(l.poison), at+n
		}
		result[i] = lane{bits: smt.Concat(inMemoryOrder(w.layout, parts)...), poison: poison}
	}
	return result
}

func (e *execution) bitcast(x value, to *ir.Type) value {
	if laneTypes(to)[0].IsPointer() {
		return x
	}
	return e.regroup(x, to.Width())
}

func (e *execution) selectValue(v *ir.Value) value {
	conditions, x, y := e.use(v.Operand(0)), e.use(v.Operand(1)), e.use(v.Operand(2))
	for i := range x {
		c := conditions[i%len(conditions)]
		x[i] = pickLane(c.bits, x[i], y[i]).poisonIf(c.poison)
	}
	return x
}

func (e *execution) element(v *ir.Value) value {
	vector, index := e.use(v.Operand(0)), e.scalar(v, v.NumOperands()-1)
	at := index.bits.Resize(max(index.bits.Width(), 32), false)
	invalid := index.poison.Or(at.Like(uint64(len(vector))).Ule(at))
	if v.Operator() == ir.OpExtractElement {
		result := vector[0]
		for i, l := range vector {
			result = pickLane(at.Is(uint64(i)), l, result)
		}
		return value{result.poisonIf(invalid)}
	}
	inserted := e.scalar(v, 1)
	for i, l := range vector {
		vector[i] = pickLane(at.Is(uint64(i)), inserted, l).poisonIf(invalid)
	}
	return vector
}

func (e *execution) shuffle(v *ir.Value) value {
	both, mask := append(e.use(v.Operand(0)), e.use(v.Operand(1))...), v.Operand(2)
	result := make(value, len(laneTypes(v.Type())))
	taken := make([]bool, len(both))
	for i := range result {
		from, ok := mask.Elem(uint64(i)).Uint64()
		result[i] = both[from].poisonIf(e.Bool(!ok))
		if taken[from] {
			result[i] = result[i].mapTerms(e.rechoose(roleUndef))
		}
		taken[from] = true
	}
	return result
}

func (e *execution) member(v *ir.Value) value {
	aggregate, t, first := e.use(v.Operand(0)), v.Operand(0).Type(), 0
	for _, index := range v.Indices() {
		for i := range uint64(index) {
			first += len(laneTypes(t.ElemAt(i)))
		}
		t = t.ElemAt(uint64(index))
	}
	if v.Op() == ir.OpExtractValue {
		return aggregate[first : first+len(laneTypes(t))]
	}
	copy(aggregate[first:], e.use(v.Operand(1)))
	return aggregate
}
