package wasmir

// WebAssembly has only two sizes of integer and no booleans, so its code is full of conversions that cancel.
// Lifting the commonest to the form that instcombine would give them costs a fraction of what that pass would.

import "github.com/ir-opt/iropt/ir"

// binary lifts an operation that is neither a shift nor a comparison.
func (l *lifter) binary(op ir.Opcode, x, y *ir.Value) *ir.Value {
	if op.IsCommutative() && x.Op() == ir.OpConstInt {
		x, y = y, x
	}
	if c, known := y.Uint64(); known && op == ir.OpAdd {
		return l.offset(x, c)
	} else if known && op == ir.OpSub {
		return l.offset(x, -c)
	} else if known && op == ir.OpAnd && x.Op() == ir.OpZExt && ^c<<(64-x.Operand(0).Type().Width()) == 0 {
		return x
	}
	return l.b.Binary(op, x, y)
}

// offset returns x + c.
func (l *lifter) offset(x *ir.Value, c uint64) *ir.Value {
	if base, known := x.Uint64(); known {
		return ir.ConstUint(x.Type(), base+c)
	}
	if x.Op() == ir.OpAdd {
		if earlier, known := x.Operand(1).Uint64(); known {
			x, c = x.Operand(0), c+earlier
		}
	}
	if addend := ir.ConstUint(x.Type(), c); !addend.IsZero() {
		return l.b.Add(x, addend)
	}
	return x
}

// resize truncates an i64, or extends an i32 with zeros.
func (l *lifter) resize(x *ir.Value, to *ir.Type) *ir.Value {
	if c, known := x.Uint64(); known {
		return ir.ConstUint(to, c)
	} else if x.Op() == ir.OpZExt && x.Operand(0).Type() == to {
		return x.Operand(0)
	} else if made := l.derivedFrom(x).resized; made != nil {
		return made
	}
	var made *ir.Value
	switch {
	case x.Op() == ir.OpZExt:
		made = l.b.ZExt(x.Operand(0), to)
	case to == l.i32 && x.Op() == ir.OpAdd && x.Operand(0).Op() == ir.OpZExt && x.Operand(1).Op() == ir.OpConstInt:
		c, _ := x.Operand(1).Uint64()
		made = l.offset(l.resize(x.Operand(0), to), c)
	default:
		made = l.b.Resize(x, to, false)
	}
	l.derivedFrom(x).resized = made
	return made
}

// isZero returns whether an integer or a boolean is zero.
func (l *lifter) isZero(x *ir.Value) *ir.Value {
	if x.Op() == ir.OpZExt {
		x = x.Operand(0)
	}
	switch {
	case x.Op() == ir.OpICmp:
		return l.b.Cmp(x.Predicate().Inverse(), x.Operand(0), x.Operand(1))
	case x.Type().IsBool():
		return l.b.Not(x)
	}
	return l.b.Cmp(ir.EQ, x, ir.Zero(x.Type()))
}

func (l *lifter) compare(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	if x.IsConstant() {
		pred, x, y = pred.Swapped(), y, x
	}
	if pred == ir.EQ && y.IsZero() {
		return l.isZero(x)
	}
	if x.Op() == ir.OpZExt && !pred.IsSigned() {
		narrow := x.Operand(0)
		c, known := y.Uint64()
		switch {
		case pred == ir.NE && y.IsZero() && narrow.Type().IsBool():
			return narrow
		case known && c>>narrow.Type().Width() == 0:
			x, y = narrow, ir.ConstUint(narrow.Type(), c)
		case y.Op() == ir.OpZExt && y.Operand(0).Type() == narrow.Type():
			x, y = narrow, y.Operand(0)
		}
	}
	return l.b.Cmp(pred, x, y)
}

// popCondition returns a boolean for the top of the stack, and whether it is the opposite of that.
func (l *lifter) popCondition() (condition *ir.Value, isInverted bool) {
	x := l.popAsIs()
	if x.Op() == ir.OpZExt {
		x = x.Operand(0)
	}
	if x.Op() == ir.OpICmp && x.Predicate() != ir.EQ && !x.Predicate().IsStrict() || !x.Type().IsBool() {
		return l.isZero(x), true
	}
	return x, false
}

// branch ends the block with a branch on what popCondition has returned.
func (l *lifter) branch(condition *ir.Value, isInverted bool, then, otherwise *ir.Block) {
	if isInverted {
		then, otherwise = otherwise, then
	}
	l.b.CondBr(condition, then, otherwise)
}

// removeUnused erases the steps that the idioms have passed over.
func (l *lifter) removeUnused() {
	for b := l.f.LastBlock(); b != nil; b = b.Prev() {
		for v := range b.Backward() {
			if !v.HasUses() && v.Op().IsPure() {
				v.Erase()
			}
		}
	}
}
