package bitcode

import (
	"math"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
)

// readTypes reads the table of types. Each follows its parts, except what a typed pointer points to, which is dropped.
func (o *outline) readTypes(b bitstream.Block) {
	var name string
	sizes := map[*ir.Type]uint64{} // how many types the text of each one spells out, less one
	for code := range o.Records(b) {
		switch code {
		case typeCount:
		case typeName:
			name = o.text()
		default:
			t := o.typeRecord(name)
			if o.require(t.Depth() <= ir.MaxNesting, tooDeep); !t.IsIdentified() && t.Depth() > 0 {
				size := 1 + sizes[t.Elem()]
				for _, part := range t.Fields() {
					size += 1 + sizes[part]
				}
				sizes[t] = size
				o.requireSpellable(size)
			}
			o.types, name = append(o.types, t), ""
		}
	}
}

// requireSpellable refuses a type or constant that shares its parts so much that printing it would never end.
func (d *decoder) requireSpellable(size uint64) {
	if size > baseAllowance+allowancePerByte*uint64(len(d.data)) {
		d.charge(math.MaxUint64)
	}
}

func (o *outline) typeRecord(name string) *ir.Type {
	m := o.m
	switch o.Code {
	case typeVoid:
		return m.Void()
	case typeLabel:
		return m.Label()
	case typeMetadata:
		return m.MetadataType()
	case typeToken:
		return m.Token()
	case typeAMX:
		return m.AMX()
	case typeMMX:
		return ir.VectorOf(m.Int(64), 1)
	case typeInt:
		return m.Int(o.intWidth(o.next()))
	case typeTypedPointer:
		o.next()
		fallthrough
	case typePointer:
		return m.PtrIn(o.addrSpace(o.optional()))
	case typeArray:
		n := o.next()
		return ir.ArrayOf(o.elementType(ir.ArrayType), n)
	case typeVector:
		return o.vectorType()
	case typeOpaque:
		return m.NewStruct(o.identifier(name))
	case typeLiteral, typeIdentified:
		return o.structType(name)
	case typeFunction:
		return o.functionType()
	case typeTarget:
		return o.targetType(name)
	}
	return m.Float(member(o.decoder, floatCodes, o.Code, "kind of type"))
}

func (o *outline) elementType(of ir.TypeKind) *ir.Type {
	t := o.typ()
	o.require(of.CanHold(t), "this type cannot be an element here")
	return t
}

func (o *outline) vectorType() *ir.Type {
	n, elem := o.next(), o.elementType(ir.VectorType)
	o.require(n > 0 && n <= math.MaxUint32, "a vector has an impossible length")
	if scalable := o.optional() != 0; scalable {
		return ir.ScalableVectorOf(elem, int(n))
	}
	return ir.VectorOf(elem, int(n))
}

func (o *outline) structType(name string) *ir.Type {
	packed := o.next() != 0
	fields := make([]*ir.Type, len(o.Ops))
	for i := range fields {
		fields[i] = o.elementType(ir.StructType)
	}
	switch {
	case o.Code == typeIdentified:
		t := o.m.NewStruct(o.identifier(name))
		t.SetBody(packed, fields...)
		return t
	case packed:
		return o.m.PackedStruct(fields...)
	}
	return o.m.Struct(fields...)
}

func (o *outline) functionType() *ir.Type {
	variadic, result := o.next() != 0, o.typ()
	kind := result.Kind()
	o.require(kind != ir.FuncType && kind != ir.LabelType && kind != ir.MetadataType, "a function cannot return this type")
	params := make([]*ir.Type, len(o.Ops))
	for i := range params {
		params[i] = o.typ()
		kind := params[i].Kind()
		o.require(kind != ir.FuncType && kind != ir.LabelType && kind != ir.VoidType, "a parameter cannot have this type")
	}
	if variadic {
		return ir.VariadicFuncOf(result, params...)
	}
	return ir.FuncOf(result, params...)
}

func (o *outline) targetType(name string) *ir.Type {
	var types []*ir.Type
	var ints []uint32
	for range o.next() {
		types = append(types, o.typ())
	}
	for o.more() {
		ints = append(ints, uint32(o.atMost(o.next(), math.MaxUint32, "parameter of a target type")))
	}
	return o.m.TargetExt(name, types, ints)
}
