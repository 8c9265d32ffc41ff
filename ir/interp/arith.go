package interp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// result turns what the evaluator gave into a value of the scalar type t.
func (m *Machine) result(t *ir.Type, bits apint.Int, status eval.Status) Value {
	switch status {
	case eval.Poison:
		return Poison(t)
	case eval.Unsupported:
		m.stop(Unsupported, "this operation on these operands")
	}
	return Value{typ: t, bits: bits}
}

// binary computes a binary operation on scalars or vectors.
func (m *Machine) binary(op ir.Opcode, flags ir.Flags, x, y Value) Value {
	t := x.typ
	switch {
	case t.IsVector():
		return m.build(t, func(i int) Value { return m.binary(op, flags, x.Elem(i), y.Elem(i)) })
	case op.IsDivRem():
		m.checkDivision(op, x, y)
	}
	if x.poison || y.poison {
		return Poison(t)
	}
	if x.undef|y.undef != 0 {
		if r, ok := moveUndefBits(op, flags, x, y); ok {
			return r
		}
		x, y = m.settle(UndefChoice, x), m.settle(UndefChoice, y)
	}
	m.chargeWide(t)
	bits, status := eval.Binary(op, flags, t, x.bits, y.bits)
	if op.TakesFloats() {
		return m.floatResult(m.result(t, bits, status), flags, x, y)
	}
	return m.result(t, bits, status)
}

// chargeWide counts an operation on a very wide integer as more than one step.
func (m *Machine) chargeWide(t *ir.Type) {
	if t.Bits() > 128 {
		m.charge(t.Bits() / 64)
	}
}

// checkDivision stops if any value of the operands' undef or poison bits makes a division undefined.
func (m *Machine) checkDivision(op ir.Opcode, x, y Value) {
	if y.poison || y.bits.IsZero() {
		m.stop(Undefined, "division by %v", y)
	}
	if op == ir.OpUDiv || op == ir.OpURem || !y.bits.Or(y.UndefBits()).IsAllOnes() {
		return
	}
	if x.poison || apint.MinSigned(x.bits.Width()).AndNot(x.UndefBits()).Eq(x.bits) {
		m.stop(Undefined, "signed division of %v by %v overflows", x, y)
	}
}

// moveUndefBits computes the operations under which undef bits stay independent
// of each other, so that code which fills in a bit field needs no choice.
func moveUndefBits(op ir.Opcode, flags ir.Flags, x, y Value) (Value, bool) {
	width := x.bits.Width()
	a, b, undef := x.bits.Uint64(), y.bits.Uint64(), x.undef|y.undef
	switch {
	case width > 64 || flags != 0:
		return x, false
	case op == ir.OpAnd:
		a, undef = a&b, undef&(a|x.undef)&(b|y.undef)
	case op == ir.OpOr:
		a, undef = a|b, undef&^(a|b)
	case op == ir.OpXor:
		a = (a ^ b) &^ undef
	case op == ir.OpShl && y.undef == 0 && b < uint64(width):
		a, undef = a<<b, undef<<b
	case op == ir.OpLShr && y.undef == 0 && b < uint64(width):
		a, undef = a>>b, undef>>b
	default:
		return x, false
	}
	return Value{typ: x.typ, bits: apint.New(width, a), undef: apint.New(width, undef).Uint64()}, true
}

// floatResult makes the choices that are open after floating-point arithmetic on the operands gave r.
func (m *Machine) floatResult(r Value, flags ir.Flags, operands ...Value) Value {
	if r.poison {
		return r
	}
	m.noteOperands(flags, operands...)
	m.noteOperands(0, r)
	if x := r.Float(); x.IsNaN() {
		answer := m.choose(NaNChoice, 2)
		if answer.Bit(1) {
			x = apfloat.NaN(x.Format())
		}
		if answer.Bit(0) {
			x = x.Neg()
		}
		return Scalar(r.typ, x.BitPattern())
	}
	return m.applyFastMath(r, flags)
}

// noteOperands records the freedom that the flags and the floating-point environment give an operation.
func (m *Machine) noteOperands(flags ir.Flags, operands ...Value) {
	const rewriting = ir.Reassoc | ir.AllowReciprocal | ir.Contract | ir.ApproxFunc
	if flags&rewriting != 0 {
		m.choices |= FloatChoice
	}
	for _, v := range operands {
		if !v.typ.IsFloat() {
			continue
		}
		switch class := v.Float().Class(); {
		case class == apfloat.SignalingNaN:
			m.choices |= NaNChoice
		case class&apfloat.AnyZero != 0 && flags&ir.NoSignedZeros != 0,
			class&apfloat.AnySubnormal != 0 && m.frame.fn != nil && eval.MayFlushDenormals(m.frame.fn):
			m.choices |= FloatChoice
		}
	}
}

// applyFastMath applies nnan, ninf and nsz to a value that an instruction passes on.
func (m *Machine) applyFastMath(v Value, flags ir.Flags) Value {
	if flags&(ir.NoNaNs|ir.NoInfs|ir.NoSignedZeros) == 0 {
		return v
	}
	return m.mapScalars(v, func(v Value) Value {
		v = m.exclude(v, eval.Excluded(flags))
		if flags&ir.NoSignedZeros != 0 && v.IsDefined() && v.Float().IsZero() && m.choose(FloatChoice, 1).IsOne() {
			return Scalar(v.typ, v.Float().Neg().BitPattern())
		}
		return v
	})
}

// exclude turns a float of one of the classes into poison.
func (m *Machine) exclude(v Value, classes apfloat.Class) Value {
	if classes != 0 && !v.poison {
		if v = m.settle(UndefChoice, v); v.Float().Class()&classes != 0 {
			return Poison(v.typ)
		}
	}
	return v
}

func (m *Machine) negate(flags ir.Flags, x Value) Value {
	return m.applyFastMath(m.mapScalars(x, func(x Value) Value {
		if x.poison {
			return x
		}
		bits, status := eval.FNeg(flags, x.typ, m.use(x))
		return m.result(x.typ, bits, status)
	}), flags)
}

// compare computes an icmp or fcmp whose result has type t.
func (m *Machine) compare(pred ir.Predicate, flags ir.Flags, t *ir.Type, x, y Value) Value {
	switch {
	case t.IsVector():
		return m.build(t, func(i int) Value { return m.compare(pred, flags, t.Elem(), x.Elem(i), y.Elem(i)) })
	case x.poison || y.poison:
		return Poison(t)
	case x.undef|y.undef != 0:
		x, y = m.settle(UndefChoice, x), m.settle(UndefChoice, y)
	}
	if pred.IsFloat() {
		m.noteOperands(0, x, y)
	} else if x.typ.IsPointer() && !orderIsFixed(pred, x, y) {
		m.observe(x.object)
		m.observe(y.object)
	}
	bits, status := eval.Compare(pred, flags, x.typ, x.bits, y.bits)
	return m.result(t, bits, status)
}

// orderIsFixed reports whether two pointers compare the same wherever their objects are.
func orderIsFixed(pred ir.Predicate, x, y Value) bool {
	a, b := x.object, y.object
	switch {
	case a == b:
		return a == nil || pred.IsEquality() || pred.IsUnsigned() && x.pointsTo(0) && y.pointsTo(0)
	case a == nil || b == nil:
		return !pred.IsSigned() && (x.bits.IsZero() && y.pointsTo(0) || y.bits.IsZero() && x.pointsTo(0))
	}
	// Constants may be merged, and a dead object's address may be used again.
	return pred.IsEquality() && x.pointsTo(1) && y.pointsTo(1) && !(a.readOnly && b.readOnly) &&
		a.state < dormant && b.state < dormant
}

// pointsTo reports whether n bytes from the pointer lie within its object.
func (v Value) pointsTo(n uint64) bool {
	return v.object != nil && v.object.contains(v.bits.Uint64()-v.object.address, n)
}

// cast converts a scalar or vector to the type t.
func (m *Machine) cast(op ir.Opcode, flags ir.Flags, t *ir.Type, x Value) Value {
	switch {
	case op == ir.OpBitCast:
		return m.bitCast(t, x)
	case t.IsVector():
		return m.build(t, func(i int) Value { return m.cast(op, flags, t.Elem(), x.Elem(i)) })
	case x.poison:
		return Poison(t)
	case x.undef != 0 && flags == 0 && t.Width() <= 64 && (op == ir.OpTrunc || op == ir.OpZExt):
		return Value{typ: t, bits: x.bits.ZExt(t.Width()), undef: apint.New(t.Width(), x.undef).Uint64()}
	}
	x = m.settle(UndefChoice, x)
	m.chargeWide(t)
	bits, status := eval.Cast(op, flags, x.typ, t, x.bits)
	r := m.result(t, bits, status)
	switch op {
	case ir.OpFPTrunc, ir.OpFPExt:
		return m.floatResult(r, flags, x)
	case ir.OpPtrToInt:
		m.observe(x.object)
	case ir.OpPtrToAddr:
		m.observe(x.object)
		r.bits = x.bits.Trunc(t.Width())
	case ir.OpAddrSpaceCast:
		m.choices |= EnvironmentChoice
		r.object = x.object
	}
	return r
}

func (m *Machine) bitCast(t *ir.Type, x Value) Value {
	switch {
	case t == x.typ:
		return x
	case t.Kind() == ir.AMXType:
		m.stop(Unsupported, "a value of type %v", t)
	case t.Scalar().IsPointer() && t.IsVector():
		return Aggregate(t, []Value{x})
	case t.IsPointer():
		return x.Elem(0)
	}
	return m.unpack(t, m.pack(x))
}

func (m *Machine) selectValue(condition, x, y Value) Value {
	switch {
	case condition.typ.IsVector():
		return m.build(x.typ, func(i int) Value { return m.selectValue(condition.Elem(i), x.Elem(i), y.Elem(i)) })
	case condition.poison:
		return Poison(x.typ)
	case m.use(condition).IsOne():
		return x
	}
	return y
}
