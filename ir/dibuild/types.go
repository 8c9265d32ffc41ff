package dibuild

import (
	"fmt"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// A Type is a type of the source. Its size and offsets are those of the IR type that stores it, so the
// module must have its data layout first. The zero value is void.
type Type struct {
	node   *ir.Metadata
	stored *ir.Type
}

func (u *Unit) sizeOf(t *ir.Type) *ir.Metadata { return u.count(8 * t.Size()) }

// Basic returns a scalar type, with an encoding such as [di.EncodingSigned].
func (u *Unit) Basic(name string, stored *ir.Type, encoding uint64) Type {
	return Type{u.uniqued(di.BasicType,
		refs{di.FieldName: u.text(name), di.FieldSize: u.sizeOf(stored)}, numbers{di.FieldEncoding: encoding}), stored}
}

// Pointer returns the type of pointers to elem.
func (u *Unit) Pointer(elem Type) Type {
	ptr := u.module.Ptr()
	return Type{u.uniqued(di.DerivedType,
		refs{di.FieldBaseType: elem.node, di.FieldSize: u.sizeOf(ptr)}, numbers{di.FieldTag: di.TagPointerType}), ptr}
}

// Array returns the type of n elems, which must not be void.
func (u *Unit) Array(elem Type, n uint64) Type {
	stored := ir.ArrayOf(elem.stored, n)
	bounds := u.module.MDTuple(u.uniqued(di.Subrange, refs{di.FieldCount: u.count(n)}, nil))
	return Type{u.uniqued(di.CompositeType,
		refs{di.FieldBaseType: elem.node, di.FieldSize: u.sizeOf(stored), di.FieldElements: bounds},
		numbers{di.FieldTag: di.TagArrayType}), stored}
}

// Struct returns a new type for a struct of the IR. Its fields are described afterwards, by
// [Unit.SetFields], so that they can point to it.
func (u *Unit) Struct(name string, line int, stored *ir.Type) Type {
	return Type{u.distinct(di.CompositeType,
		refs{di.FieldName: u.text(name), di.FieldFile: u.file, di.FieldSize: u.sizeOf(stored)},
		numbers{di.FieldTag: di.TagStructureType, di.FieldLine: lineNumber(line)}), stored}
}

// A Field describes one field of a struct.
type Field struct {
	Name string
	Line int
	Type Type
}

// SetFields describes each field of a type from [Unit.Struct], in order. It panics if the struct has
// another number of fields.
func (u *Unit) SetFields(t Type, fields ...Field) {
	if len(fields) != len(t.stored.Fields()) {
		panic(fmt.Sprintf("dibuild: %d fields are described for the %d of %s", len(fields), t.stored.Len(), t.stored))
	}
	members := make([]*ir.Metadata, len(fields))
	for i, field := range fields {
		members[i] = u.uniqued(di.DerivedType, refs{
			di.FieldName: u.text(field.Name), di.FieldScope: t.node, di.FieldFile: u.file, di.FieldBaseType: field.Type.node,
			di.FieldSize: u.sizeOf(t.stored.Fields()[i]), di.FieldOffset: u.count(8 * t.stored.Offset(uint64(i))),
		}, numbers{di.FieldTag: di.TagMember, di.FieldLine: lineNumber(field.Line)})
	}
	setRef(t.node, di.FieldElements, u.module.MDTuple(members...))
}
