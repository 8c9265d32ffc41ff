package wasmir

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/wasm"
)

func (p *program) typeOf(t wasm.ValType) *ir.Type {
	switch m := p.module; t {
	case wasm.I32:
		return m.Int(32)
	case wasm.I64:
		return m.Int(64)
	case wasm.F32:
		return m.Float(apfloat.Single)
	case wasm.F64:
		return m.Float(apfloat.Double)
	case wasm.V128:
		return ir.VectorOf(m.Int(64), 2)
	case wasm.FuncRef:
		return m.PtrIn(funcRefSpace)
	case wasm.ExternRef:
		return m.PtrIn(externRefSpace)
	default:
		return m.Void()
	}
}

func (p *program) typesOf(list []wasm.ValType) []*ir.Type {
	types := make([]*ir.Type, len(list))
	for i, t := range list {
		types[i] = p.typeOf(t)
	}
	return types
}

// signatureOf returns a function type, in which several results are a struct.
func (p *program) signatureOf(params, results []wasm.ValType) *ir.Type {
	result := p.module.Void()
	if len(results) == 1 {
		result = p.typeOf(results[0])
	} else if len(results) > 1 {
		result = p.module.Struct(p.typesOf(results)...)
	}
	return ir.FuncOf(result, p.typesOf(params)...)
}

// maxParts is the most results that a WebAssembly function can have.
const maxParts = 1000

// appendParts appends the types of the values that stand for one of type t. That is NoType if
// WebAssembly has none. The address of a global needs no value, since its type tells which it is.
func appendParts(parts []wasm.ValType, t *ir.Type) []wasm.ValType {
	switch {
	case t.IsVoid() || t.IsPointer() && t.AddrSpace() >= firstGlobalSpace:
		return parts
	case t.IsInt() && t.Width() > 64 && t.Width() <= 128:
		return append(parts, wasm.I64, wasm.I64)
	case t.IsAggregate() && t.Len() <= maxParts && len(parts) <= maxParts:
		for i := range t.Len() {
			parts = appendParts(parts, t.ElemAt(i))
		}
		return parts
	}
	return append(parts, valTypeOf(t))
}

// valTypeOf returns the type of the one value that holds a t, or NoType.
func valTypeOf(t *ir.Type) wasm.ValType {
	switch t.Kind() {
	case ir.IntType:
		if t.Width() <= 64 {
			return intType(t.Width())
		}
	case ir.FloatType:
		switch t.Format() {
		case apfloat.Single:
			return wasm.F32
		case apfloat.Double:
			return wasm.F64
		}
	case ir.PointerType:
		switch t.AddrSpace() {
		case 0:
			return wasm.I32
		case funcRefSpace:
			return wasm.FuncRef
		case externRefSpace:
			return wasm.ExternRef
		}
	case ir.VectorType:
		if t.IsFixedVector() && t.Len() == 2 && t.Elem().IsInt() && t.Width() == 64 {
			return wasm.V128
		}
	}
	return wasm.NoType
}

// intType returns the type that holds an integer of up to 64 bits.
func intType(width int) wasm.ValType {
	if width <= 32 {
		return wasm.I32
	}
	return wasm.I64
}

func bitsOf(t wasm.ValType) int {
	if t == wasm.I32 || t == wasm.F32 {
		return 32
	}
	return 64
}
