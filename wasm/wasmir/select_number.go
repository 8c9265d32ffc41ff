package wasmir

import (
	"math"
	"math/bits"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/wasm"
)

func (s *selector) integer(t wasm.ValType, x int64) *node {
	in := wasm.I64Const(x)
	if t == wasm.I32 {
		in, x = wasm.I32Const(int32(x)), int64(int32(x))
	}
	n := s.g.Const(in, t)
	n.Unsigned, n.Signed = uint8(max(bits.Len64(in.Bits()), 1)), uint8(bits.Len64(uint64(x^x>>63))+1)
	return n
}

func (s *selector) float(t wasm.ValType, bits uint64) *node {
	if t == wasm.F32 {
		return s.g.Const(wasm.ConstBits(wasm.OpF32Const, bits), t)
	}
	return s.g.Const(wasm.ConstBits(wasm.OpF64Const, bits), t)
}

// constantOf returns the value of an integer constant, read as signed.
func constantOf(n *node) (x int64, known bool) {
	if n.Instr.Op == wasm.OpI32Const {
		return int64(n.Instr.I32()), true
	}
	return n.Instr.I64(), n.Instr.Op == wasm.OpI64Const
}

func isConstant(n *node, x int64) bool {
	c, known := constantOf(n)
	return known && c == x
}

// activeBits returns how many low bits of n may be set.
func activeBits(n *node) int {
	if n.Unsigned == 0 {
		return bitsOf(n.Type)
	}
	return int(n.Unsigned)
}

// is reports whether n is the form of an i32 operation for its own type.
func is(n *node, op wasm.Op) bool { return n.Instr.Op == variant(op, n.Type) }

// op emits an operation without effects. One on i32 or f32 stands for its form for the operands' type.
func (s *selector) op(op wasm.Op, args ...*node) *node {
	exact := variant(op, args[0].Type)
	_, t, _ := exact.Signature()
	n := s.emit(wasm.Plain(exact), t, 0, args...)
	switch {
	case op >= wasm.OpI32Eqz && op <= wasm.OpF64Ge:
		n.Unsigned = 1
	case op == wasm.OpI32And:
		n.Unsigned = uint8(min(activeBits(args[0]), activeBits(args[1])))
	case op == wasm.OpI32Or || op == wasm.OpI32Xor:
		n.Unsigned = uint8(max(activeBits(args[0]), activeBits(args[1])))
	case op == wasm.OpI32ShrU:
		amount, _ := constantOf(args[1])
		if !args[1].IsConst() {
			amount = 0
		}
		n.Unsigned = uint8(max(activeBits(args[0])-int(amount)&(bitsOf(t)-1), 1))
	case op == wasm.OpI32DivU || op == wasm.OpI32RemU || op == wasm.OpI32WrapI64 || op == wasm.OpI64ExtendI32U:
		n.Unsigned = uint8(min(activeBits(args[0]), bitsOf(t)))
	case op == wasm.OpI32Clz || op == wasm.OpI32Ctz || op == wasm.OpI32Popcnt:
		n.Unsigned = 7
	}
	return n
}

// with emits an operation whose second operand is a constant.
func (s *selector) with(op wasm.Op, x *node, c int64) *node { return s.op(op, x, s.integer(x.Type, c)) }

func (s *selector) add(x, y *node) *node {
	a, knowsX := constantOf(x)
	b, knowsY := constantOf(y)
	switch {
	case knowsX && knowsY:
		return s.integer(x.Type, a+b)
	case knowsX:
		return s.add(y, x)
	case knowsY && b == 0:
		return x
	case knowsY && (b == 1<<6 || b == 1<<13): // the negative number is a byte shorter
		return s.with(wasm.OpI32Sub, x, -b)
	}
	return s.op(wasm.OpI32Add, x, y)
}

// unsigned returns the low bits of n, extended with zeros.
func (s *selector) unsigned(n *node, width int) *node {
	mask := int64(1)<<width - 1
	if activeBits(n) <= width {
		return n
	} else if c, known := constantOf(n); known {
		return s.integer(n.Type, c&mask)
	}
	return s.with(wasm.OpI32And, n, mask)
}

// signed returns the low bits of n, extended with the highest of them.
func (s *selector) signed(n *node, width int) *node {
	spare := bitsOf(n.Type) - width
	if spare == 0 || n.Signed != 0 && int(n.Signed) <= width || activeBits(n) < width {
		return n
	}
	if c, known := constantOf(n); known {
		return s.integer(n.Type, c<<(64-width)>>(64-width))
	}
	switch op := signExtension(n.Type, width); {
	case width == 1 && activeBits(n) == 1:
		n = s.op(wasm.OpI32Sub, s.integer(n.Type, 0), n)
	case op != 0 && s.signExtension:
		n = s.op(op, n)
	case width == 32:
		n = s.op(wasm.OpI64ExtendI32S, s.wrap(n))
	default:
		n = s.with(wasm.OpI32ShrS, s.with(wasm.OpI32Shl, n, int64(spare)), int64(spare))
	}
	n.Signed = uint8(width)
	return n
}

// signExtension returns the operation that extends so many bits of a t, or 0.
func signExtension(t wasm.ValType, width int) wasm.Op {
	first := wasm.OpI32Extend8S
	if t == wasm.I64 {
		first = wasm.OpI64Extend8S
	}
	if width != 8 && width != 16 && width != 32 {
		return 0
	}
	return first + wasm.Op(width/16)
}

func (s *selector) extended(n *node, width int, signed bool) *node {
	if signed {
		return s.signed(n, width)
	}
	return s.unsigned(n, width)
}

func (s *selector) wrap(n *node) *node {
	if c, known := constantOf(n); known {
		return s.integer(wasm.I32, c)
	} else if n.Instr.Op == wasm.OpI64ExtendI32U || n.Instr.Op == wasm.OpI64ExtendI32S {
		return n.Args[0]
	}
	return s.op(wasm.OpI32WrapI64, n)
}

// resize truncates or extends an integer of up to 64 bits.
func (s *selector) resize(n *node, from, to int, signed bool) *node {
	switch {
	case to <= from && intType(to) == n.Type:
		return n
	case to <= from:
		return s.wrap(n)
	case intType(to) == n.Type:
		return s.extended(n, from, signed)
	case n.Instr.Op == wasm.OpI32WrapI64 && signed && s.signExtension:
		return s.signed(n.Args[0], from)
	}
	n = s.extended(n, from, signed)
	if c, known := constantOf(n); known && signed {
		return s.integer(wasm.I64, c)
	} else if known {
		return s.integer(wasm.I64, int64(uint32(c)))
	} else if signed {
		return s.op(wasm.OpI64ExtendI32S, n)
	}
	return s.op(wasm.OpI64ExtendI32U, n)
}

func (s *selector) reinterpret(n *node, to wasm.ValType) *node {
	if n.Type == to {
		return n
	}
	return s.convert(ir.OpBitCast, n, to)
}

func (s *selector) convert(cast ir.Opcode, n *node, to wasm.ValType) *node {
	op, ok := conversionOps[conversion{cast, n.Type, to}]
	if !ok {
		s.refuse()
		return n
	}
	return s.op(op, n)
}

func (s *selector) cast(v *ir.Value) {
	source, x, to := v.Operand(0), s.operand(0), valTypeOf(v.Type())
	switch op, from := v.Op(), source.Type().Width(); op {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr:
		if x.Type.IsRef() || to.IsRef() {
			s.refuse()
		} else if source.Op() == ir.OpLoad && source.HasOneUse() && from < v.Type().Width() && widenLoad(x, from, to, op == ir.OpSExt) {
			s.define(x)
		} else {
			s.define(s.resize(x, from, v.Type().Width(), op == ir.OpSExt))
		}
	case ir.OpSIToFP, ir.OpUIToFP:
		s.define(s.convert(op, s.extended(x, from, op == ir.OpSIToFP), to))
	case ir.OpBitCast:
		s.define(s.reinterpret(x, to))
	default:
		s.define(s.convert(op, x, to))
	}
}

// widenLoad makes a load that nothing else uses extend its result, if it can.
func widenLoad(n *node, width int, to wasm.ValType, signed bool) bool {
	if n.Instr.Op.Immediate() != wasm.ImmMemArg || 8*n.Instr.Op.Width() != width {
		return false
	}
	op := wasm.OpI32Load8U
	if to == wasm.I64 {
		op = wasm.OpI64Load8U
	}
	op += 2 * wasm.Op(width/16)
	if n.Type, n.Unsigned = to, uint8(width); signed {
		op, n.Unsigned, n.Signed = op-1, 0, uint8(width)
	}
	n.Instr = wasm.MemoryInstr(op, n.Instr.Offset())
	return true
}

// binary emits an operation on integers of up to 64 bits.
func (s *selector) binary(op ir.Opcode, width int, x, y *node) *node {
	c, isConst := constantOf(y)
	switch {
	case op == ir.OpAdd && width > 1:
		return s.add(x, y)
	case op == ir.OpXor && isConst && c == 1 && activeBits(x) == 1 && x.Type == wasm.I32:
		return s.not(x)
	case op == ir.OpAnd && isConst && c == math.MaxUint32:
		return s.resize(s.wrap(x), 32, 64, false)
	case op.IsBitwise() && isConst && width < bitsOf(x.Type) && (op == ir.OpAnd || activeBits(x) <= width):
		y = s.unsigned(y, width) // it may spare a mask
	case op == ir.OpAShr && isConst && is(x, wasm.OpI32Shl) && x.Args[1] == y && width == bitsOf(x.Type) && c > 0 && c < int64(width):
		if rest := width - int(c); signExtension(x.Type, rest) != 0 && (s.signExtension || rest == 32) {
			return s.signed(x.Args[0], rest)
		}
	case op.IsDivRem():
		y = s.extended(y, width, op == ir.OpSDiv || op == ir.OpSRem)
	}
	if op.IsShift() {
		y = s.shiftAmount(y, width)
	}
	switch op {
	case ir.OpLShr, ir.OpUDiv, ir.OpURem:
		x = s.unsigned(x, width)
	case ir.OpAShr, ir.OpSDiv, ir.OpSRem:
		n := s.op(narrowOps[counterpart{op: op}], s.signed(x, width), y)
		n.Signed = uint8(width)
		return n
	}
	return s.op(narrowOps[counterpart{op: op}], x, y)
}

// shiftAmount leaves out the mask that the instruction applies by itself.
func (s *selector) shiftAmount(n *node, width int) *node {
	mask := int64(bitsOf(n.Type) - 1)
	unmasked := func(n *node) *node {
		if is(n, wasm.OpI32And) {
			if c, known := constantOf(n.Args[1]); known && c&mask == mask {
				return n.Args[0]
			}
		}
		return n
	}
	if width < 5 {
		return s.unsigned(n, width)
	}
	if op := n.Instr.Op; (op == wasm.OpI64ExtendI32U || op == wasm.OpI32WrapI64) && unmasked(n.Args[0]) != n.Args[0] {
		return s.op(op, unmasked(n.Args[0]))
	}
	return unmasked(n)
}

// not returns whether an integer is zero.
func (s *selector) not(x *node) *node {
	if x.Instr.Op == wasm.OpI32Eqz && activeBits(x.Args[0]) == 1 {
		return x.Args[0]
	} else if x.Instr.Op == wasm.OpI64ExtendI32U {
		x = x.Args[0]
	}
	return s.op(wasm.OpI32Eqz, x)
}

// asCondition returns an i32 that is zero exactly if n is, or if inverted exactly if n is not.
func asCondition(n *node) (condition *node, inverted bool) {
	for n.Instr.Op == wasm.OpI32Eqz {
		n, inverted = n.Args[0], !inverted
	}
	return n, inverted
}

func (s *selector) compare(p ir.Predicate, width int, x, y *node) *node {
	isSigned := func(n *node) bool { return n.Signed != 0 && int(n.Signed) <= width }
	// Either extension keeps the unsigned order.
	signed := p.IsSigned() || isSigned(x) && isSigned(y) && activeBits(x) > width
	x, y = s.extended(x, width, signed), s.extended(y, width, signed)
	switch {
	case p == ir.EQ && isConstant(y, 0):
		return s.not(x)
	case p == ir.NE && isConstant(y, 0):
		return s.not(s.not(x))
	}
	return s.op(narrowOps[compares(p)], x, y)
}

// choose emits a select on a condition that is 0 or 1.
func (s *selector) choose(condition, x, y *node) *node {
	if x.Type == wasm.I32 && max(activeBits(x), activeBits(y)) == 1 && condition.Instr.Op != wasm.OpI32Eqz {
		if isConstant(y, 0) {
			return s.op(wasm.OpI32And, condition, x)
		} else if isConstant(x, 1) {
			return s.op(wasm.OpI32Or, condition, y)
		}
	}
	condition, inverted := asCondition(condition)
	if inverted {
		x, y = y, x
	}
	in := wasm.Plain(wasm.OpSelect)
	if x.Type.IsRef() {
		in = wasm.TypeInstr(wasm.OpSelectTyped, x.Type)
	}
	n := s.emit(in, x.Type, 0, x, y, condition)
	if x.Unsigned != 0 && y.Unsigned != 0 {
		n.Unsigned = max(x.Unsigned, y.Unsigned)
	}
	if x.Signed != 0 && y.Signed != 0 {
		n.Signed = max(x.Signed, y.Signed)
	}
	return n
}

func (s *selector) floatArithmetic(v *ir.Value) {
	switch op, ok := narrowOps[counterpart{op: v.Op()}]; {
	case v.Op() == ir.OpFCmp:
		s.define(s.compareFloats(v.Predicate(), s.operand(0), s.operand(1)))
	case v.Op() == ir.OpFNeg:
		s.define(s.op(op, s.operand(0)))
	case ok:
		s.define(s.op(op, s.operand(0), s.operand(1)))
	default:
		s.refuse()
	}
}

func (s *selector) compareFloats(p ir.Predicate, x, y *node) *node {
	if op, ok := narrowOps[compares(p)]; ok {
		return s.op(op, x, y)
	}
	switch p {
	case ir.FloatFalse:
		return s.integer(wasm.I32, 0)
	case ir.FloatONE:
		return s.op(wasm.OpI32Or, s.op(wasm.OpF32Lt, x, y), s.op(wasm.OpF32Gt, x, y))
	case ir.FloatORD:
		if y.IsConst() && !isNaN(y) {
			return s.op(wasm.OpF32Eq, x, x)
		}
		return s.op(wasm.OpI32And, s.op(wasm.OpF32Eq, x, x), s.op(wasm.OpF32Eq, y, y))
	}
	return s.not(s.compareFloats(p.Inverse(), x, y))
}

func isNaN(constant *node) bool {
	if constant.Type == wasm.F32 {
		return math.IsNaN(float64(math.Float32frombits(uint32(constant.Instr.Bits()))))
	}
	return math.IsNaN(math.Float64frombits(constant.Instr.Bits()))
}
