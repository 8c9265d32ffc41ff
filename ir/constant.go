package ir

import (
	"slices"

	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
)

// Every constant has one form, so equal constants are the same pointer. A vector or aggregate whose
// elements are all zero, all undef or all poison is that one constant; a vector of equal lanes is a
// splat; an array of plain numbers is data.

func zeroOpcode(kind TypeKind) Opcode {
	switch kind {
	case IntType:
		return OpConstInt
	case FloatType:
		return OpConstFloat
	case PointerType:
		return OpNull
	case TokenType:
		return OpNone
	}
	return OpZero
}

// Zero returns the constant of type t whose bits are all zero: 0, +0.0, null, none or zeroinitializer.
func Zero(t *Type) *Value { return t.zero }

// Undef returns the undef of type t.
func Undef(t *Type) *Value { return t.undef }

// Poison returns the poison of type t.
func Poison(t *Type) *Value { return t.poison }

// Bool returns true or false.
func (m *Module) Bool(b bool) *Value { return ConstBool(m.common.i1, b) }

// ConstBool returns 1 or 0 of an integer type, or a splat of it.
func ConstBool(t *Type, b bool) *Value {
	if b {
		return ConstUint(t, 1)
	}
	return t.zero
}

// AllOnes returns -1 of an integer type, or a splat of it.
func AllOnes(t *Type) *Value { return ConstInt(t, -1) }

// ConstInt returns x, sign-extended or truncated to the integer type t, or a splat of it.
func ConstInt(t *Type, x int64) *Value { return ConstAPInt(t, apint.NewSigned(t.Width(), x)) }

// ConstUint returns x, zero-extended or truncated to the integer type t, or a splat of it.
func ConstUint(t *Type, x uint64) *Value { return ConstAPInt(t, apint.New(t.Width(), x)) }

// ConstAPInt returns the integer constant x, or a splat of it. x must have t's width.
func ConstAPInt(t *Type, x apint.Int) *Value {
	switch {
	case t.kind == VectorType:
		return Splat(t, ConstAPInt(t.elem, x))
	case t.kind != IntType || int(t.count) != x.Width():
		panic("ir: an integer constant that does not fit the type " + t.String())
	case x.IsZero():
		return t.zero
	case t.count > 64:
		return constWide(t, x)
	}
	word := x.Uint64()
	return t.module.constants.Intern(intern.Mix(t.count<<40, word),
		func(v *Value) bool { return v.word == word && v.typ == t && v.op == OpConstInt },
		func() *Value { return &Value{op: OpConstInt, typ: t, word: word} })
}

func constWide(t *Type, x apint.Int) *Value {
	return t.module.constants.Intern(intern.Mix(t.count<<40, x.Hash()),
		func(v *Value) bool { return v.typ == t && v.op == OpConstInt && payloadOf[apint.Int](v).Eq(x) },
		func() *Value {
			v := &Value{op: OpConstInt, typ: t, word: x.Uint64()}
			setPayload(v, new(x))
			return v
		})
}

// ConstFloat returns x, rounded to the floating-point type t, or a splat of it.
func ConstFloat(t *Type, x float64) *Value {
	return ConstAPFloat(t, apfloat.FromFloat64(t.Format(), x))
}

// ConstAPFloat returns the floating-point constant x, or a splat of it. x must have t's format.
func ConstAPFloat(t *Type, x apfloat.Float) *Value {
	lo, hi := x.Bits()
	switch {
	case t.kind == VectorType:
		return Splat(t, ConstAPFloat(t.elem, x))
	case t.kind != FloatType || t.Format() != x.Format():
		panic("ir: a floating-point constant that does not fit the type " + t.String())
	case lo|hi == 0:
		return t.zero
	}
	return t.module.constants.Intern(intern.Mix(intern.MixPointer(hi, t), lo),
		func(v *Value) bool { return v.word == lo && v.typ == t && v.op == OpConstFloat && v.highBits() == hi },
		func() *Value {
			v := &Value{op: OpConstFloat, typ: t, word: lo}
			if hi != 0 {
				setPayload(v, new(hi))
			}
			return v
		})
}

func (v *Value) highBits() uint64 {
	if hi := payloadOf[uint64](v); hi != nil {
		return *hi
	}
	return 0
}

// Int returns the value of a scalar integer constant.
func (v *Value) Int() (x apint.Int, ok bool) {
	if v.op != OpConstInt {
		return x, false
	}
	if wide := payloadOf[apint.Int](v); wide != nil {
		return *wide, true
	}
	return apint.New(int(v.typ.count), v.word), true
}

// Uint64 returns the value of a scalar integer constant, read as unsigned, if that fits.
func (v *Value) Uint64() (x uint64, ok bool) {
	if v.op != OpConstInt {
		return 0, false
	}
	if wide := payloadOf[apint.Int](v); wide != nil {
		return v.word, wide.Eq(apint.New(wide.Width(), v.word))
	}
	return v.word, true
}

// Int64 returns the value of a scalar integer constant, read as signed, if that fits.
func (v *Value) Int64() (x int64, ok bool) {
	if v.op != OpConstInt {
		return 0, false
	}
	if wide := payloadOf[apint.Int](v); wide != nil {
		return int64(v.word), wide.Eq(apint.NewSigned(wide.Width(), int64(v.word)))
	}
	shift := 64 - min(v.typ.count, 64)
	return int64(v.word<<shift) >> shift, true
}

// Float returns the value of a scalar floating-point constant.
func (v *Value) Float() (x apfloat.Float, ok bool) {
	if v.op != OpConstFloat {
		return x, false
	}
	return apfloat.FromBits(v.typ.Format(), v.word, v.highBits()), true
}

// Lane returns what every lane of a constant vector is, if they are equal, and otherwise v.
func (v *Value) Lane() *Value {
	switch {
	case v.op == OpSplat:
		return v.Operand(0)
	case v.op >= OpZero && v.op <= OpPoison && v.typ.kind == VectorType:
		return v.Elem(0)
	}
	return v
}

// SplatInt returns the value of an integer constant, or of every lane of a vector of them.
func (v *Value) SplatInt() (apint.Int, bool) { return v.Lane().Int() }

// SplatFloat returns the value of a floating-point constant, or of every lane of a vector of them.
func (v *Value) SplatFloat() (apfloat.Float, bool) { return v.Lane().Float() }

// IsZero reports whether v is the [Zero] of its type.
func (v *Value) IsZero() bool { return v == v.typ.zero }

// IsOne reports whether v is the integer 1 or a splat of it.
func (v *Value) IsOne() bool {
	x, ok := v.Lane().Uint64()
	return ok && x == 1
}

// IsAllOnes reports whether v is the integer -1, which for i1 is true, or a splat of it.
func (v *Value) IsAllOnes() bool {
	x, ok := v.Lane().Int64()
	return ok && x == -1
}

// IsPoison reports whether v is the constant poison.
func (v *Value) IsPoison() bool { return v.op == OpPoison }

// IsUndefOrPoison reports whether v is the constant undef or the constant poison.
func (v *Value) IsUndefOrPoison() bool { return v.op == OpUndef || v.op == OpPoison }

// Constants that are built from others summarize them in their bits field.
const (
	containsUndef uint32 = 1 << iota
	containsPoison
	containsExpr
	containsAddress
)

func (v *Value) contents() uint32 {
	switch {
	case v.op == OpUndef:
		return containsUndef
	case v.op == OpPoison:
		return containsPoison
	case v.op == OpConstExpr:
		return v.bits | containsExpr
	case v.op == OpAggregate || v.op == OpSplat:
		return v.bits
	case v.op >= OpBlockAddress:
		return containsAddress
	}
	return 0
}

// ContainsUndef reports whether v is a constant that is undef or has undef in it. Poison does not count.
func (v *Value) ContainsUndef() bool { return v.contents()&containsUndef != 0 }

// ContainsPoison reports whether v is a constant that is poison or has poison in it.
func (v *Value) ContainsPoison() bool { return v.contents()&containsPoison != 0 }

// ContainsExpr reports whether v is a constant expression or a constant with one in it.
func (v *Value) ContainsExpr() bool { return v.contents()&containsExpr != 0 }

// ContainsAddress reports whether v is a constant that is or mentions a global or a block's address.
func (v *Value) ContainsAddress() bool { return v.contents()&containsAddress != 0 }

// IsPlainConstant reports whether v is a constant of numbers, nulls, undef and poison only.
func (v *Value) IsPlainConstant() bool {
	return v.IsConstant() && v.contents()&(containsExpr|containsAddress) == 0
}

// composite interns a constant that has operands. gep is nil but for a getelementptr.
func composite(op, operator Opcode, flags Flags, t *Type, gep *constGEP, operands ...*Value) *Value {
	hash := intern.MixPointers(intern.MixPointer(uint64(op)|uint64(operator)<<8|uint64(flags)<<16, t), operands)
	if gep != nil {
		hash = intern.MixPointer(hash, gep.source)
	}
	return t.module.constants.Intern(hash,
		func(v *Value) bool {
			return v.op == op && v.sub == uint8(operator) && v.flags == flags && v.typ == t &&
				slices.EqualFunc(v.operands(), operands, func(u Use, x *Value) bool { return u.value == x }) &&
				(gep == nil || gep.equal(payloadOf[constGEP](v)))
		},
		func() *Value {
			v := (*Arena)(nil).NewInstr(op, t, operands...)
			v.sub, v.flags = uint8(operator), flags
			for _, operand := range operands {
				if !operand.IsConstant() {
					panic("ir: a constant cannot contain a " + operand.op.String())
				}
				v.bits |= operand.contents()
			}
			if gep != nil {
				setPayload(v, new(*gep))
			}
			return v
		})
}

// DSOLocalEquivalent returns a function that does what the function g does, and is in this
// linkage unit.
func DSOLocalEquivalent(g *Value) *Value { return composite(OpDSOLocalEquivalent, 0, 0, g.typ, nil, g) }

// NoCFI returns the address of g itself, and not of its entry in a control-flow-integrity table.
func NoCFI(g *Value) *Value { return composite(OpNoCFI, 0, 0, g.typ, nil, g) }

// PtrAuth returns a signed pointer. What is left out in the text is i64 0 or a null pointer here.
func PtrAuth(ptr, key, discriminator, addrDiscriminator, deactivation *Value) *Value {
	return composite(OpPtrAuth, 0, 0, ptr.typ, nil, ptr, key, discriminator, addrDiscriminator, deactivation)
}

// InlineAsm is the text and the properties of inline assembly.
type InlineAsm struct {
	Signature   *Type
	Text        string
	Constraints string
	SideEffects bool
	AlignStack  bool
	Intel       bool
	CanUnwind   bool
}

// Callee returns the value by which the assembly is called.
func (asm InlineAsm) Callee() *Value {
	m := asm.Signature.module
	return m.constants.Intern(intern.MixString(intern.MixString(0, asm.Constraints), asm.Text),
		func(v *Value) bool { return v.op == OpInlineAsm && *payloadOf[InlineAsm](v) == asm },
		func() *Value {
			v := &Value{op: OpInlineAsm, typ: m.Ptr()}
			setPayload(v, new(asm))
			return v
		})
}

// AsInlineAsm returns the assembly that v stands for.
func (v *Value) AsInlineAsm() (InlineAsm, bool) {
	if v.op != OpInlineAsm {
		return InlineAsm{}, false
	}
	return *payloadOf[InlineAsm](v), true
}
