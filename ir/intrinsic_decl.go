package ir

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ir-opt/iropt/internal/prototype"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// Intrinsic returns the declaration of an intrinsic for the types that it is overloaded on, which
// are those in its name, and declares it if need be. Like [Module.Declare] it is safe for concurrent
// use in a frozen module, and gives nil if something malformed has taken the name.
func (m *Module) Intrinsic(id intrinsic.ID, overloads ...*Type) *Function {
	signature := m.IntrinsicSignature(id, overloads...)
	if signature == nil {
		panic("ir: " + id.Name() + " is not overloaded on the types given")
	}
	return m.declareIntrinsic(id, signature, overloads)
}

func (m *Module) declareIntrinsic(id intrinsic.ID, signature *Type, overloads []*Type) *Function {
	name, ambiguous := mangle(id, overloads)
	if f := m.Function(name); f != nil && f.valueType == signature && !ambiguous {
		return f
	}
	attrs := IntrinsicAttrs(id, signature)
	if !ambiguous {
		return m.Declare(name, signature, attrs)
	}
	for n := 0; ; n++ {
		if f := m.Declare(name+"."+strconv.Itoa(n), signature, attrs); f != nil {
			return f
		}
	}
}

// Intrinsic makes a call of an intrinsic. [Module.Intrinsic] says what overloads are.
func (b *Builder) Intrinsic(id intrinsic.ID, overloads []*Type, args ...*Value) Call {
	m := b.Module()
	if signature := m.IntrinsicSignature(id, overloads...); signature == nil {
		b.reject(OpCall, id.Name()+" is not overloaded on the types given")
	} else if f := m.declareIntrinsic(id, signature, overloads); f == nil {
		b.reject(OpCall, "the name of "+id.Name()+" is taken by something of another type")
	} else {
		return b.Call(f, args...)
	}
	return b.CallWith(&CallSpec{Callee: m.Ptr().poison, Args: args})
}

// IntrinsicSignature returns the type that an intrinsic has for these overloaded types, or nil if it
// does not take them.
func (m *Module) IntrinsicSignature(id intrinsic.ID, overloads ...*Type) *Type {
	if id == intrinsic.None || len(overloads) != id.NumOverloads() {
		return nil
	}
	result, params := m.instantiate(prototype.Of(id).Result().Type, overloads), make([]*Type, 0, 8)
	for i := range prototype.Of(id).NumParams() {
		params = append(params, m.instantiate(prototype.Of(id).Param(i).Type, overloads))
	}
	switch {
	case result == nil || slices.Contains(params, nil):
		return nil
	case prototype.Of(id).Variadic():
		return VariadicFuncOf(result, params...)
	}
	return FuncOf(result, params...)
}

// MatchIntrinsic returns the overloaded types for which an intrinsic has this signature, or says why
// it never has.
func MatchIntrinsic(id intrinsic.ID, signature *Type) (overloads []*Type, err error) {
	switch {
	case len(signature.fields) != prototype.Of(id).NumParams():
		return nil, fmt.Errorf("it has %d parameters and must have %d", len(signature.fields), prototype.Of(id).NumParams())
	case signature.IsVariadic() && !prototype.Of(id).Variadic():
		return nil, errors.New("it must not be variadic")
	case prototype.Of(id).Variadic() && !signature.IsVariadic():
		return nil, errors.New("it must be variadic")
	}
	overloads = make([]*Type, id.NumOverloads())
	bindOverloads(prototype.Of(id).Result().Type, signature.elem, overloads)
	for i, t := range signature.fields {
		bindOverloads(prototype.Of(id).Param(i).Type, t, overloads)
	}
	m := signature.module
	if m.instantiate(prototype.Of(id).Result().Type, overloads) != signature.elem {
		return nil, fmt.Errorf("its result cannot be %s", signature.elem)
	}
	for i, t := range signature.fields {
		if m.instantiate(prototype.Of(id).Param(i).Type, overloads) != t {
			return nil, fmt.Errorf("its parameter %d cannot be %s", i+1, t)
		}
	}
	return overloads, nil
}

// bindOverloads notes which part of t stands where the pattern has an overloaded type.
func bindOverloads(pattern prototype.Type, t *Type, overloads []*Type) {
	switch kind := pattern.Kind(); {
	case kind >= prototype.KindAny && kind <= prototype.KindAnyPointers:
		overloads[pattern.Slot()] = t
	case kind == prototype.KindLike:
		bindOverloads(pattern.Child(0), t.Scalar(), overloads)
	case kind == prototype.KindStruct && t.kind == StructType && len(t.fields) == pattern.Size():
		for i, field := range t.fields {
			bindOverloads(pattern.Child(i), field, overloads)
		}
	}
}

var patternFormats = [...]apfloat.Format{
	prototype.KindHalf: apfloat.Half, prototype.KindBFloat: apfloat.BFloat, prototype.KindFloat: apfloat.Single,
	prototype.KindDouble: apfloat.Double, prototype.KindFP128: apfloat.Quad, prototype.KindPPCFP128: apfloat.DoubleDouble,
}

// instantiate returns the type that a pattern stands for, or nil if the overloads do not suit it.
func (m *Module) instantiate(pattern prototype.Type, overloads []*Type) *Type {
	switch kind := pattern.Kind(); kind {
	case prototype.KindVoid:
		return m.Void()
	case prototype.KindToken:
		return m.Token()
	case prototype.KindMetadata:
		return m.MetadataType()
	case prototype.KindAMX:
		return m.AMX()
	case prototype.KindSVCount:
		return m.TargetExt("aarch64.svcount", nil, nil)
	case prototype.KindHalf, prototype.KindBFloat, prototype.KindFloat, prototype.KindDouble, prototype.KindFP128,
		prototype.KindPPCFP128:
		return m.Float(patternFormats[kind])
	case prototype.KindInt:
		return m.Int(pattern.Size())
	case prototype.KindPointer:
		return m.PtrIn(uint32(pattern.Size()))
	case prototype.KindVector:
		return VectorOf(m.instantiate(pattern.Child(0), nil), pattern.Size())
	case prototype.KindScalableVector:
		return ScalableVectorOf(m.instantiate(pattern.Child(0), nil), pattern.Size())
	case prototype.KindStruct:
		fields := make([]*Type, pattern.Size())
		for i := range fields {
			if fields[i] = m.instantiate(pattern.Child(i), overloads); fields[i] == nil {
				return nil
			}
		}
		return m.Struct(fields...)
	}
	if t := overloads[pattern.Slot()]; t != nil {
		return t.derive(pattern, overloads)
	}
	return nil
}

// derive is instantiate for a pattern that names the overloaded type t.
func (t *Type) derive(pattern prototype.Type, overloads []*Type) *Type {
	m, vector := t.module, t.kind == VectorType
	switch kind := pattern.Kind(); {
	case kind == prototype.KindAny, kind == prototype.KindSame, kind == prototype.KindAnyVector && vector,
		kind == prototype.KindAnyInt && t.Scalar().IsInt(), kind == prototype.KindAnyFloat && t.Scalar().IsFloat(),
		kind == prototype.KindAnyPointer && t.IsPointer():
		return t
	case kind == prototype.KindAnyPointers && vector && t.elem.IsPointer():
		if like := m.instantiate(pattern.Child(0), overloads); like != nil && like.SameShape(t) {
			return t
		}
	case kind == prototype.KindLike:
		if elem := m.instantiate(pattern.Child(0), overloads); elem != nil {
			return t.WithScalar(elem)
		}
	case kind == prototype.KindWide && t.Scalar().IsInt() && t.Width() <= MaxIntWidth/2:
		return t.WithScalar(m.Int(2 * t.Width()))
	case kind == prototype.KindNarrow:
		return t.narrowed(2, t.count)
	case !vector:
	case kind == prototype.KindElem:
		return t.elem
	case kind == prototype.KindInts && !t.elem.IsPointer():
		return t.WithScalar(m.Int(t.Width()))
	case kind == prototype.KindSplit:
		return t.narrowed(pattern.Size(), t.count*uint64(pattern.Size()))
	case kind == prototype.KindPart && t.count%uint64(pattern.Size()) == 0:
		return t.narrowed(1, t.count/uint64(pattern.Size()))
	}
	return nil
}

// narrowed returns t with the width of its elements divided and, if it is a vector, another length.
func (t *Type) narrowed(divisor int, length uint64) *Type {
	m, elem, width := t.module, t.Scalar(), t.Width()/divisor
	switch {
	case divisor == 1:
	case elem.IsInt() && width*divisor == t.Width():
		elem = m.Int(width)
	case t.kind == VectorType && elem.IsFloat() && t.Width() <= 64 && width == 32:
		elem = m.Float(apfloat.Single)
	case t.kind == VectorType && elem.IsFloat() && t.Width() <= 64 && width == 16:
		elem = m.Float(apfloat.Half)
	default:
		return nil
	}
	if t.kind != VectorType {
		return elem
	}
	return m.internType(typeKey{kind: VectorType, flag: t.flag, count: length, elem: elem}, nil, nil)
}

// IsIntrinsicName reports whether name is the right one for an intrinsic with these overloaded types.
func IsIntrinsicName(name string, id intrinsic.ID, overloads []*Type) bool {
	want, ambiguous := mangle(id, overloads)
	if !ambiguous {
		return name == want
	}
	number, ok := strings.CutPrefix(name, want+".")
	_, err := strconv.ParseUint(number, 10, 32)
	return ok && err == nil
}

// IntrinsicName returns the name of an intrinsic with these overloaded types. If one of them contains
// a struct without a name, a declaration adds a number to tell it from others.
func IntrinsicName(id intrinsic.ID, overloads ...*Type) string {
	name, _ := mangle(id, overloads)
	return name
}

func mangle(id intrinsic.ID, overloads []*Type) (name string, ambiguous bool) {
	if len(overloads) == 0 {
		return id.Name(), false
	}
	w := mangler{text: append(make([]byte, 0, 96), id.Name()...)}
	for _, t := range overloads {
		w.write(".", t)
	}
	return string(w.text), w.ambiguous
}

type mangler struct {
	text      []byte
	ambiguous bool
}

func (w *mangler) word(s string) { w.text = append(w.text, s...) }

func (w *mangler) number(prefix string, n uint64) {
	w.text = strconv.AppendUint(append(w.text, prefix...), n, 10)
}

func (w *mangler) list(separator string, types []*Type) {
	for _, t := range types {
		w.write(separator, t)
	}
}

func (w *mangler) write(prefix string, t *Type) {
	w.word(prefix)
	switch t.kind {
	case IntType:
		w.number("i", t.count)
	case PointerType:
		w.number("p", t.count)
	case FloatType:
		w.float(t)
	case VectorType:
		if t.flag {
			w.word("nx")
		}
		w.number("v", t.count)
		w.write("", t.elem)
	case ArrayType:
		w.number("a", t.count)
		w.write("", t.elem)
	case StructType:
		if t.named {
			w.word("s_" + t.name)
			w.ambiguous = w.ambiguous || t.name == ""
		} else {
			w.word("sl_")
			w.list("", t.fields)
		}
		w.word("s")
	case TargetType:
		w.word("t" + t.name)
		w.list("_", t.fields)
		for _, n := range t.ints {
			w.number("_", uint64(n))
		}
		w.word("t")
	case VoidType:
		w.word("isVoid")
	case MetadataType:
		w.word("Metadata")
	case AMXType:
		w.word("x86amx")
	default:
		w.word(t.String())
	}
}

func (w *mangler) float(t *Type) {
	switch t.Format() {
	case apfloat.BFloat:
		w.word("b")
	case apfloat.DoubleDouble:
		w.word("ppc")
	}
	w.number("f", uint64(t.Format().Bits()))
}
