package smt

import "github.com/ir-opt/iropt/ir/apint"

// simplify returns a term that means what n does. The rules are those that make
// addresses comparable and that put a stored value together again.
func (b *Builder) simplify(n node) *Term {
	if value, ok := n.fold(); ok {
		return b.Const(value)
	}
	x, y := n.args[0], n.args[1]
	if n.commutes() && (x.op == opConst || y.op != opConst && x.id > y.id) {
		x, y = y, x
		n.args[0], n.args[1] = x, y
	}
	var t *Term
	switch n.op {
	case opNot:
		if x.op == opNot {
			t = x.args[0]
		}
	case opAnd, opOr, opXor:
		t = simplifyBitwise(n.op, x, y)
	case opIte:
		t = simplifyIte(x, y, n.args[2])
	case opEq:
		t = simplifyEq(x, y)
	case opUlt, opSlt:
		if x == y || n.op == opUlt && y.IsZero() {
			t = b.Bool(false)
		}
	case opAdd, opSub, opMul, opShl, opLShr, opAShr:
		t = simplifyArithmetic(n.op, x, y)
	case opConcat:
		t = simplifyConcat(x, y)
	case opExtract:
		t = simplifyExtract(x, int(n.number), n.width)
	}
	if t == nil {
		t = b.intern(n)
	}
	return t
}

func (n *node) commutes() bool {
	switch n.op {
	case opAnd, opOr, opXor, opEq, opAdd, opMul:
		return true
	}
	return n.op == opFloat && (n.text == floatNames[FloatAdd] || n.text == floatNames[FloatMul])
}

// fold computes an operation on constants.
func (n *node) fold() (result apint.Int, ok bool) {
	var v [3]apint.Int
	for i, arg := range n.operands() {
		if v[i], ok = arg.Value(); !ok {
			return result, false
		}
	}
	x, y := v[0], v[1]
	switch n.op {
	case opNot:
		return x.Not(), true
	case opAnd:
		return x.And(y), true
	case opOr:
		return x.Or(y), true
	case opXor:
		return x.Xor(y), true
	case opEq:
		return apint.FromBool(x.Eq(y)), true
	case opUlt:
		return apint.FromBool(x.Ult(y)), true
	case opSlt:
		return apint.FromBool(x.Slt(y)), true
	case opAdd:
		return x.Add(y), true
	case opSub:
		return x.Sub(y), true
	case opMul:
		return x.Mul(y), true
	case opShl:
		return x.Shl(y.Limited(n.width)), true
	case opLShr:
		return x.LShr(y.Limited(n.width)), true
	case opAShr:
		return x.AShr(y.Limited(n.width - 1)), true
	case opConcat:
		return x.Concat(y), true
	case opExtract:
		return x.Extract(int(n.number), n.width), true
	case opSExt:
		return x.SExt(n.width), true
	case opUDiv, opSDiv, opURem, opSRem:
		if !y.IsZero() {
			return [...]func(apint.Int) apint.Int{x.UDiv, x.SDiv, x.URem, x.SRem}[n.op-opUDiv](y), true
		}
	}
	return result, false
}

func complementary(x, y *Term) bool {
	return x.op == opNot && x.args[0] == y || y.op == opNot && y.args[0] == x
}

func (t *Term) hasOperand(o op, u *Term) bool { return t.op == o && (t.args[0] == u || t.args[1] == u) }

func simplifyBitwise(o op, x, y *Term) *Term {
	switch {
	case o == opXor && x == y, o == opAnd && complementary(x, y):
		return x.Like(0)
	case complementary(x, y):
		return x.Like(0).Not()
	case o == opXor && y.IsOnes():
		return x.Not()
	case o != opAnd && y.IsZero(), o == opAnd && y.IsOnes():
		return x
	case o == opXor:
		return nil
	case x == y, y.IsZero(), y.IsOnes(), y.hasOperand(o, x):
		return y
	case x.hasOperand(o, y):
		return x
	case o == opOr && x.op == opAnd && y.op == opAnd:
		// The two ways into the join of a diamond.
		for i := range 4 {
			if shared := x.args[i&1]; shared == y.args[i>>1] && complementary(x.args[1-i&1], y.args[1-i>>1]) {
				return shared
			}
		}
	}
	return nil
}

func simplifyIte(c, x, y *Term) *Term {
	switch {
	case c.IsOnes(), x == y:
		return x
	case c.IsZero():
		return y
	case c.op == opNot:
		return c.args[0].Ite(y, x)
	case x.op == opIte && x.args[0] == c:
		return c.Ite(x.args[1], y)
	case y.op == opIte && y.args[0] == c:
		return c.Ite(x, y.args[2])
	case x.width > 1:
		return nil
	case x.IsOnes():
		return c.Or(y)
	case x.IsZero():
		return c.Not().And(y)
	case y.IsOnes():
		return c.Not().Or(x)
	case y.IsZero():
		return c.And(x)
	}
	return nil
}

// splitOffset returns t as a base, nil for a constant, plus a constant.
func (t *Term) splitOffset() (base *Term, offset apint.Int) {
	switch {
	case t.op == opConst:
		return nil, t.value
	case t.op == opAdd && t.args[1].op == opConst:
		return t.args[0], t.args[1].value
	}
	return t, apint.Zero(t.width)
}

func simplifyEq(x, y *Term) *Term {
	xBase, xOffset := x.splitOffset()
	yBase, yOffset := y.splitOffset()
	switch {
	case xBase == yBase:
		return x.builder.Bool(xOffset.Eq(yOffset))
	case x.width == 1:
		return x.Xor(y).Not()
	case y.op != opConst:
		return nil
	case x.op == opIte && (x.args[1].op == opConst || x.args[2].op == opConst):
		return x.args[0].Ite(x.args[1].Eq(y), x.args[2].Eq(y))
	case x.op == opConcat && x.args[0].op == opConst:
		high, low := x.args[0], x.args[1]
		return high.Eq(y.Extract(low.width, high.width)).And(low.Eq(y.Extract(0, low.width)))
	}
	return nil
}

func simplifyArithmetic(o op, x, y *Term) *Term {
	xBase, xOffset := x.splitOffset()
	yBase, yOffset := y.splitOffset()
	switch b := x.builder; {
	case o == opMul && y.IsZero():
		return y
	case y.IsZero(), o == opMul && yBase == nil && yOffset.IsOne():
		return x
	case o == opSub && xBase == yBase:
		return b.Const(xOffset.Sub(yOffset))
	case o == opSub && yBase == nil:
		return x.Add(b.Const(yOffset.Neg()))
	case o == opSub && xBase != nil && xBase.hasOperand(opAdd, y):
		if xBase.args[0] == y {
			return xBase.args[1].Add(b.Const(xOffset))
		}
		return xBase.args[0].Add(b.Const(xOffset))
	case o == opAdd && yBase == nil && xBase != x:
		return xBase.Add(b.Const(xOffset.Add(yOffset)))
	case o == opAdd && yBase != nil && (xBase != x || yBase != y):
		return xBase.Add(yBase).Add(b.Const(xOffset.Add(yOffset)))
	case o == opMul && yBase == nil && yOffset.IsPowerOfTwo():
		return x.Shl(x.Like(uint64(yOffset.Log2())))
	}
	return nil
}

func simplifyConcat(x, y *Term) *Term {
	switch {
	case x.op == opExtract && y.op == opExtract && x.args[0] == y.args[0] && x.number == y.number+uint64(y.width):
		return x.args[0].Extract(int(y.number), x.width+y.width)
	case x.op == opIte && y.op == opIte && x.args[0] == y.args[0]:
		return x.args[0].Ite(Concat(x.args[1], y.args[1]), Concat(x.args[2], y.args[2]))
	}
	return nil
}

func simplifyExtract(x *Term, lo, width int) *Term {
	switch {
	case width == x.width:
		return x
	case x.op == opExtract:
		return x.args[0].Extract(int(x.number)+lo, width)
	case x.op == opSExt && lo == 0 && width == x.args[0].width:
		return x.args[0]
	case x.op != opConcat:
		return nil
	case lo+width <= x.args[1].width:
		return x.args[1].Extract(lo, width)
	case lo >= x.args[1].width:
		return x.args[0].Extract(lo-x.args[1].width, width)
	}
	return nil
}
