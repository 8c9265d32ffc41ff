// Package match recognizes the small idioms of the IR that analyses and passes look for.
//
// A function that finds an operand returns nil if the value has another shape. Constants may be
// vectors whose lanes are equal or poison, unless a function says otherwise.
package match

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// lane returns the one value in the lanes of v that are not poison, or else v.
func lane(v *ir.Value) *ir.Value {
	if v.Op() != ir.OpAggregate || !v.Type().IsVector() {
		return v
	}
	common := v
	for _, elem := range v.Operands() {
		switch {
		case elem.IsPoison():
		case common == v:
			common = elem
		case common != elem:
			return v
		}
	}
	return common
}

// Int returns the value of an integer constant.
func Int(v *ir.Value) (apint.Int, bool) {
	if !v.IsConstant() {
		return apint.Int{}, false
	}
	return lane(v).SplatInt()
}

// Float returns the value of a floating-point constant.
func Float(v *ir.Value) (apfloat.Float, bool) {
	if !v.IsConstant() {
		return apfloat.Float{}, false
	}
	return lane(v).SplatFloat()
}

// IsZero reports whether v is 0, +0.0 or null.
func IsZero(v *ir.Value) bool { return v.IsConstant() && lane(v).IsZero() }

// IsOne reports whether v is the integer 1.
func IsOne(v *ir.Value) bool { return v.IsConstant() && lane(v).IsOne() }

// IsAllOnes reports whether v is the integer -1.
func IsAllOnes(v *ir.Value) bool { return v.IsConstant() && lane(v).IsAllOnes() }

// IsInt reports whether v is an integer constant that passes the test.
func IsInt(v *ir.Value, test func(apint.Int) bool) bool {
	c, ok := Int(v)
	return ok && test(c)
}

// EveryLane reports whether v is a scalar constant that passes the test, or a constant vector whose
// lanes all do.
func EveryLane(v *ir.Value, test func(*ir.Value) bool) bool {
	if !v.IsConstant() {
		return false
	}
	if v.Op() != ir.OpAggregate {
		return test(v.Lane())
	}
	for _, elem := range v.Operands() {
		if !test(elem) {
			return false
		}
	}
	return true
}

// Unary returns x for "op x", which may be a constant expression.
func Unary(v *ir.Value, op ir.Opcode) *ir.Value {
	if v.Operator() != op {
		return nil
	}
	return v.Operand(0)
}

// Binary returns x and y for "x op y".
func Binary(v *ir.Value, op ir.Opcode) (x, y *ir.Value) {
	if v.Op() != op {
		return nil, nil
	}
	return v.Operand(0), v.Operand(1)
}

// WithInt returns x and c for "x op c", where c is an integer constant.
func WithInt(v *ir.Value, op ir.Opcode) (x *ir.Value, c apint.Int) {
	if v.Op() == op {
		if c, ok := Int(v.Operand(1)); ok {
			return v.Operand(0), c
		}
	}
	return nil, c
}

// Other returns y for "x op y", and for "y op x" if op is commutative.
func Other(v *ir.Value, op ir.Opcode, x *ir.Value) *ir.Value {
	switch {
	case v.Op() != op:
		return nil
	case v.Operand(0) == x:
		return v.Operand(1)
	case v.Operand(1) == x && op.IsCommutative():
		return v.Operand(0)
	}
	return nil
}

// Is reports whether v is "x op y", or "y op x" if op is commutative.
func Is(v *ir.Value, op ir.Opcode, x, y *ir.Value) bool { return y != nil && Other(v, op, x) == y }

// Not returns x for "xor x, -1".
func Not(v *ir.Value) *ir.Value {
	switch {
	case v.Op() != ir.OpXor:
		return nil
	case IsAllOnes(v.Operand(1)):
		return v.Operand(0)
	case IsAllOnes(v.Operand(0)):
		return v.Operand(1)
	}
	return nil
}

// Neg returns x for "sub 0, x".
func Neg(v *ir.Value) *ir.Value {
	if v.Op() == ir.OpSub && IsZero(v.Operand(0)) {
		return v.Operand(1)
	}
	return nil
}

// AreNegations reports whether x is -y by their shapes, and through subtractions with the flags.
func AreNegations(x, y *ir.Value, flags ir.Flags) bool {
	if Neg(x) == y && x.HasFlags(flags) || Neg(y) == x && y.HasFlags(flags) {
		return true
	}
	a, b := Binary(x, ir.OpSub)
	return a != nil && Is(y, ir.OpSub, b, a) && x.HasFlags(flags) && y.HasFlags(flags)
}

// Extended returns x for a zext or sext of x.
func Extended(v *ir.Value) *ir.Value {
	if v.Op() == ir.OpZExt || v.Op() == ir.OpSExt {
		return v.Operand(0)
	}
	return nil
}

// LogicalAnd returns x and y for "and x, y" of booleans and for "select x, y, false".
func LogicalAnd(v *ir.Value) (x, y *ir.Value) {
	switch {
	case v.Op() == ir.OpAnd && v.Type().Width() == 1, isBooleanSelect(v) && v.Operand(2).IsZero():
		return v.Operand(0), v.Operand(1)
	}
	return nil, nil
}

// LogicalOr returns x and y for "or x, y" of booleans and for "select x, true, y".
func LogicalOr(v *ir.Value) (x, y *ir.Value) {
	switch {
	case v.Op() == ir.OpOr && v.Type().Width() == 1:
		return v.Operand(0), v.Operand(1)
	case isBooleanSelect(v) && v.Operand(1).IsOne():
		return v.Operand(0), v.Operand(2)
	}
	return nil, nil
}

// Both returns the two conditions that have the given truth whenever v has it: the operands of a true
// [LogicalAnd] or of a false [LogicalOr].
func Both(v *ir.Value, truth bool) (x, y *ir.Value) {
	if truth {
		return LogicalAnd(v)
	}
	return LogicalOr(v)
}

func isBooleanSelect(v *ir.Value) bool {
	return v.Op() == ir.OpSelect && v.Type() == v.Operand(0).Type()
}

// Compare returns the icmp that holds when v, an icmp, has the given truth.
func Compare(v *ir.Value, truth bool) (pred ir.Predicate, x, y *ir.Value) {
	if v.Op() != ir.OpICmp {
		return 0, nil, nil
	}
	if pred = v.Predicate(); !truth {
		pred = pred.Inverse()
	}
	return pred, v.Operand(0), v.Operand(1)
}

// Call returns the first argument of a call to the intrinsic.
func Call(v *ir.Value, id intrinsic.ID) *ir.Value {
	if v.Op() == ir.OpCall && v.Intrinsic() == id {
		return v.Operand(0)
	}
	return nil
}

// MinMaxOrder returns the strict order in which an integer minimum or maximum picks the first.
func MinMaxOrder(id intrinsic.ID) (pred ir.Predicate, ok bool) {
	switch id {
	case intrinsic.SMax:
		return ir.SGT, true
	case intrinsic.SMin:
		return ir.SLT, true
	case intrinsic.UMax:
		return ir.UGT, true
	case intrinsic.UMin:
		return ir.ULT, true
	}
	return 0, false
}

// MinMax returns the operands of an integer minimum or maximum, be it an intrinsic or a select, and
// the strict order in which it picks the first.
func MinMax(v *ir.Value) (pred ir.Predicate, x, y *ir.Value) {
	switch v.Op() {
	case ir.OpCall:
		if pred, ok := MinMaxOrder(v.Intrinsic()); ok {
			return pred, v.Operand(0), v.Operand(1)
		}
	case ir.OpSelect:
		pred, a, b := Compare(v.Operand(0), true)
		switch x, y := v.Operand(1), v.Operand(2); {
		case pred.IsEquality():
		case a == x && b == y:
			return pred.Strict(), x, y
		case a == y && b == x:
			return pred.Swapped().Strict(), x, y
		}
	}
	return 0, nil, nil
}

// Checked returns the operation of an intrinsic like llvm.sadd.with.overflow, and the flag, NSW or
// NUW, whose promise it checks.
func Checked(id intrinsic.ID) (op ir.Opcode, noWrap ir.Flags, ok bool) {
	switch id {
	case intrinsic.SAddWithOverflow:
		return ir.OpAdd, ir.NSW, true
	case intrinsic.UAddWithOverflow:
		return ir.OpAdd, ir.NUW, true
	case intrinsic.SSubWithOverflow:
		return ir.OpSub, ir.NSW, true
	case intrinsic.USubWithOverflow:
		return ir.OpSub, ir.NUW, true
	case intrinsic.SMulWithOverflow:
		return ir.OpMul, ir.NSW, true
	case intrinsic.UMulWithOverflow:
		return ir.OpMul, ir.NUW, true
	}
	return 0, 0, false
}

// CheckedPart returns the call from which v extracts the result (0) or the overflow bit (1) of a
// [Checked] operation, with what Checked says of it.
func CheckedPart(v *ir.Value, part uint32) (call *ir.Value, op ir.Opcode, noWrap ir.Flags) {
	if v.Op() == ir.OpExtractValue && v.Indices()[0] == part {
		if op, noWrap, ok := Checked(v.Operand(0).Intrinsic()); ok {
			return v.Operand(0), op, noWrap
		}
	}
	return nil, 0, 0
}

// Recurrence returns the parts of a phi of start and of "next = phi op step", in which the operands
// may be swapped if op is commutative. The step may differ between iterations.
func Recurrence(phi *ir.Value) (start, next, step *ir.Value) {
	if phi.NumOperands() != 2 {
		return nil, nil, nil
	}
	for i, next := range phi.Operands() {
		if next.Op().IsBinary() {
			if step := Other(next, next.Op(), phi); step != nil {
				return phi.Operand(1 - i), next, step
			}
		}
	}
	return nil, nil, nil
}

// EitherWay tries a rule on two operands in both orders, and returns its first result that is not nil.
func EitherWay(x, y *ir.Value, rule func(x, y *ir.Value) *ir.Value) *ir.Value {
	if v := rule(x, y); v != nil {
		return v
	}
	return rule(y, x)
}
