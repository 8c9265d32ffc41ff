package ir

import (
	"slices"
	"strconv"

	"github.com/ir-opt/iropt/internal/inputlimit"
	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir/apfloat"
)

// Limits on what the readers accept.
const (
	MaxInputSize = inputlimit.Size // in bytes
	MaxIntWidth  = 1 << 23
	MaxAddrSpace = 1<<24 - 1
	MaxNesting   = 10_000 // of types, constants and inline metadata
)

// A TypeKind is a family of types.
type TypeKind uint8

// The kinds of type.
const (
	VoidType TypeKind = iota
	LabelType
	MetadataType
	TokenType
	AMXType
	IntType
	FloatType
	PointerType
	VectorType
	ArrayType
	StructType
	FuncType
	TargetType
)

// A Type is an interned LLVM type: two types of a module are equal if their pointers are.
type Type struct {
	typeKey
	fields  []*Type  // of a struct; the parameters of a function or target type
	ints    []uint32 // the integer parameters of a target type
	module  *Module
	text    string    // the printed form, if that is short and has no numbered struct in it
	short   shortText // the same, if it is shorter still
	depth   int32
	named   bool // a struct with an identity of its own
	opaque  bool
	awaited bool // an opaque struct that other types contain
	typeLayout

	zero, undef, poison *Value
}

// A typeKey is the comparable part of what identifies a type.
type typeKey struct {
	kind  TypeKind
	flag  bool   // scalable, packed or variadic
	count uint64 // the width, float format, address space or length
	elem  *Type  // of a vector or array; the result of a function
	name  string
}

func (m *Module) internType(key typeKey, fields []*Type, ints []uint32) *Type {
	hash := intern.MixPointers(intern.MixPointer(intern.Mix(uint64(key.kind), key.count<<8), key.elem), fields)
	if key.name != "" {
		hash = intern.MixString(hash, key.name)
	}
	for _, n := range ints {
		hash = intern.Mix(hash, uint64(n))
	}
	return m.types.Intern(hash,
		func(t *Type) bool {
			return t.typeKey == key && slices.Equal(t.fields, fields) && slices.Equal(t.ints, ints)
		},
		func() *Type {
			return m.completeType(&Type{typeKey: key, fields: slices.Clone(fields), ints: slices.Clone(ints)})
		})
}

// completeType computes all that is derived from a new type, before anyone else can see it.
func (m *Module) completeType(t *Type) *Type {
	t.module = m
	t.measure()
	t.text = t.cacheableText()
	t.short = makeShortText(t.text)
	if t.kind != FuncType && t.kind != VoidType {
		specials := &[3]Value{{op: zeroOpcode(t.kind), typ: t}, {op: OpUndef, typ: t}, {op: OpPoison, typ: t}}
		t.zero, t.undef, t.poison = &specials[0], &specials[1], &specials[2]
	}
	return t
}

// commonTypes are the types that are reached without a table lookup.
type commonTypes struct {
	void, label, metadata, token, ptr *Type
	i1, i8, i16, i32, i64             *Type
	f32, f64                          *Type
}

func (m *Module) makeCommonTypes() {
	simple := func(kind TypeKind, count uint64) *Type {
		return m.internType(typeKey{kind: kind, count: count}, nil, nil)
	}
	m.common = commonTypes{
		void: simple(VoidType, 0), label: simple(LabelType, 0), metadata: simple(MetadataType, 0),
		token: simple(TokenType, 0), ptr: simple(PointerType, 0),
		i1: simple(IntType, 1), i8: simple(IntType, 8), i16: simple(IntType, 16),
		i32: simple(IntType, 32), i64: simple(IntType, 64),
		f32: simple(FloatType, uint64(apfloat.Single)), f64: simple(FloatType, uint64(apfloat.Double)),
	}
}

// Void returns the type void.
func (m *Module) Void() *Type { return m.common.void }

// Label returns the type of blocks.
func (m *Module) Label() *Type { return m.common.label }

// MetadataType returns the type of metadata arguments.
func (m *Module) MetadataType() *Type { return m.common.metadata }

// Token returns the type token.
func (m *Module) Token() *Type { return m.common.token }

// AMX returns the type x86_amx.
func (m *Module) AMX() *Type { return m.internType(typeKey{kind: AMXType}, nil, nil) }

// Int returns the integer type of a width from 1 to [MaxIntWidth].
func (m *Module) Int(width int) *Type {
	switch width {
	case 1:
		return m.common.i1
	case 8:
		return m.common.i8
	case 16:
		return m.common.i16
	case 32:
		return m.common.i32
	case 64:
		return m.common.i64
	}
	return m.internType(typeKey{kind: IntType, count: uint64(width)}, nil, nil)
}

// Float returns the floating-point type of a format.
func (m *Module) Float(format apfloat.Format) *Type {
	switch format {
	case apfloat.Single:
		return m.common.f32
	case apfloat.Double:
		return m.common.f64
	}
	return m.internType(typeKey{kind: FloatType, count: uint64(format)}, nil, nil)
}

// Ptr returns the pointer type of address space 0.
func (m *Module) Ptr() *Type { return m.common.ptr }

// PtrIn returns the pointer type of an address space.
func (m *Module) PtrIn(addrSpace uint32) *Type {
	if addrSpace == 0 {
		return m.common.ptr
	}
	return m.internType(typeKey{kind: PointerType, count: uint64(addrSpace)}, nil, nil)
}

// Struct returns the literal struct type of these fields.
func (m *Module) Struct(fields ...*Type) *Type {
	return m.internType(typeKey{kind: StructType}, fields, nil)
}

// PackedStruct returns the literal struct type of these fields without padding.
func (m *Module) PackedStruct(fields ...*Type) *Type {
	return m.internType(typeKey{kind: StructType, flag: true}, fields, nil)
}

// TargetExt returns the type target(name, types…, ints…).
func (m *Module) TargetExt(name string, types []*Type, ints []uint32) *Type {
	return m.internType(typeKey{kind: TargetType, name: name}, types, ints)
}

// ArrayOf returns the type [n x elem].
func ArrayOf(elem *Type, n uint64) *Type {
	return elem.module.internType(typeKey{kind: ArrayType, count: n, elem: elem}, nil, nil)
}

// VectorOf returns the type <n x elem>.
func VectorOf(elem *Type, n int) *Type {
	return elem.module.internType(typeKey{kind: VectorType, count: uint64(n), elem: elem}, nil, nil)
}

// ScalableVectorOf returns the type <vscale x n x elem>.
func ScalableVectorOf(elem *Type, n int) *Type {
	return elem.module.internType(typeKey{kind: VectorType, flag: true, count: uint64(n), elem: elem}, nil, nil)
}

// FuncOf returns the type of a function with fixed parameters.
func FuncOf(result *Type, params ...*Type) *Type {
	return result.module.internType(typeKey{kind: FuncType, elem: result}, params, nil)
}

// VariadicFuncOf returns the type of a function that takes more arguments after params.
func VariadicFuncOf(result *Type, params ...*Type) *Type {
	return result.module.internType(typeKey{kind: FuncType, flag: true, elem: result}, params, nil)
}

// NewStruct returns a new, opaque struct type that equals no other. A name that is taken gets a
// numeric suffix, and a struct with no name is printed with a number.
func (m *Module) NewStruct(name string) *Type {
	m.mu.Lock()
	defer m.mu.Unlock()
	for base := name; name != "" && m.structByName[name] != nil; m.structSuffix++ {
		name = base + "." + strconv.Itoa(m.structSuffix)
	}
	t := m.completeType(&Type{typeKey: typeKey{kind: StructType, name: name}, named: true, opaque: true})
	if name != "" {
		m.structByName[name] = t
	}
	m.structs = append(m.structs, t)
	return t
}

// StructNamed returns the struct type of that name, or nil.
func (m *Module) StructNamed(name string) *Type {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.structByName[name]
}

// SetBody gives an opaque struct its fields, which must not contain the struct itself. No other
// goroutine may be using the type.
func (t *Type) SetBody(packed bool, fields ...*Type) {
	if !t.opaque {
		panic("ir: SetBody of " + t.String() + ", which is not an opaque struct")
	}
	t.flag, t.fields, t.opaque = packed, slices.Clone(fields), false
	t.measure()
	if t.awaited {
		t.module.remeasureTypes()
	}
}

// Module returns the module that owns t.
func (t *Type) Module() *Module { return t.module }

// Kind returns t's family.
func (t *Type) Kind() TypeKind { return t.kind }

// IsVoid reports whether t is void.
func (t *Type) IsVoid() bool { return t.kind == VoidType }

// IsToken reports whether t is token.
func (t *Type) IsToken() bool { return t.kind == TokenType }

// IsInt reports whether t is a scalar integer type.
func (t *Type) IsInt() bool { return t.kind == IntType }

// IsBool reports whether t is i1.
func (t *Type) IsBool() bool { return t.kind == IntType && t.count == 1 }

// IsFloat reports whether t is a scalar floating-point type of any format.
func (t *Type) IsFloat() bool { return t.kind == FloatType }

// IsPointer reports whether t is a scalar pointer type.
func (t *Type) IsPointer() bool { return t.kind == PointerType }

// IsVector reports whether t is a fixed or scalable vector type.
func (t *Type) IsVector() bool { return t.kind == VectorType }

// IsFixedVector reports whether t is a vector type that is not scalable.
func (t *Type) IsFixedVector() bool { return t.kind == VectorType && !t.flag }

// IsArray reports whether t is an array type.
func (t *Type) IsArray() bool { return t.kind == ArrayType }

// IsStruct reports whether t is a struct type.
func (t *Type) IsStruct() bool { return t.kind == StructType }

// IsAggregate reports whether t is an array or struct type.
func (t *Type) IsAggregate() bool { return t.kind == ArrayType || t.kind == StructType }

// IsFirstClass reports whether a value can have type t.
func (t *Type) IsFirstClass() bool { return t.kind != VoidType && t.kind != FuncType && !t.opaque }

// Scalar returns the element type of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.kind == VectorType {
		return t.elem
	}
	return t
}

// WithScalar returns the type that has t's vector shape, if any, and scalar's elements.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.kind != VectorType {
		return scalar
	}
	key := t.typeKey
	key.elem = scalar
	return t.module.internType(key, nil, nil)
}

// SameShape reports whether t and u are both not vectors, or vectors of the same length.
func (t *Type) SameShape(u *Type) bool {
	if t.kind != VectorType || u.kind != VectorType {
		return t.kind != VectorType && u.kind != VectorType
	}
	return t.count == u.count && t.flag == u.flag
}

// Width returns the bits of an integer, float or pointer type, or of one element of a vector.
func (t *Type) Width() int { return int(t.Scalar().bits) }

// Format returns the format of a floating-point type or of a vector of them.
func (t *Type) Format() apfloat.Format { return apfloat.Format(t.Scalar().count) }

// AddrSpace returns the address space of a pointer type or of a vector of them.
func (t *Type) AddrSpace() uint32 { return uint32(t.Scalar().count) }

// Elem returns the element type of a vector or array.
func (t *Type) Elem() *Type { return t.elem }

// Len returns the number of elements of a vector, array or struct, and 0 for other types. A
// scalable vector has vscale times as many.
func (t *Type) Len() uint64 {
	switch t.kind {
	case StructType:
		return uint64(len(t.fields))
	case ArrayType, VectorType:
		return t.count
	}
	return 0
}

// ElemAt returns the type of element i of a vector, array or struct, or nil if there is none.
func (t *Type) ElemAt(i uint64) *Type {
	switch {
	case i >= t.Len():
		return nil
	case t.kind == StructType:
		return t.fields[i]
	}
	return t.elem
}

// Fields returns the field types of a struct. The caller must not change them.
func (t *Type) Fields() []*Type { return t.fields }

// IsPacked reports whether t is a struct without padding.
func (t *Type) IsPacked() bool { return t.kind == StructType && t.flag }

// IsIdentified reports whether t is a struct made by [Module.NewStruct], and not a literal one.
func (t *Type) IsIdentified() bool { return t.named }

// IsOpaque reports whether t is a struct whose fields are not known.
func (t *Type) IsOpaque() bool { return t.opaque }

// Name returns the name of an identified struct or target type.
func (t *Type) Name() string { return t.name }

// Result returns the result type of a function type.
func (t *Type) Result() *Type { return t.elem }

// Params returns the parameter types of a function or target type. The caller must not change them.
func (t *Type) Params() []*Type { return t.fields }

// IntParams returns the integer parameters of a target type. The caller must not change them.
func (t *Type) IntParams() []uint32 { return t.ints }

// IsVariadic reports whether t is a function type that takes extra arguments.
func (t *Type) IsVariadic() bool { return t.kind == FuncType && t.flag }

// Depth returns how deeply types are nested in t: 0 for a type that contains none.
func (t *Type) Depth() int { return int(t.depth) }

// CanHold reports whether a vector, array or struct, as kind says, may have elements of type elem.
func (kind TypeKind) CanHold(elem *Type) bool {
	switch elem.kind {
	case IntType, FloatType, PointerType:
		return true
	case VoidType, LabelType, MetadataType, TokenType, FuncType:
		return false
	case AMXType:
		return kind == StructType
	case TargetType:
		return kind != VectorType || elem.TargetProperties().CanBeVectorElement
	}
	return kind != VectorType
}
