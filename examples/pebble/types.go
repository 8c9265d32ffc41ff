package main

import (
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/ir/dibuild"
)

// A typ is a type of the language, with how the IR stores it and how a debugger shows it.
type typ struct {
	name   string // two types are the same if their names are
	stored *ir.Type
	debug  dibuild.Type
	elem   *typ    // of an array
	fields []field // of a struct
}

type field struct {
	name string
	typ  *typ
}

// maxSize keeps a variable within what a stack can hold.
const maxSize = 1 << 20

// isAggregate reports whether t is an array or struct. Those are handled by their address.
func (t *typ) isAggregate() bool { return t.stored.IsAggregate() }

func (t *typ) fieldIndex(name string) int {
	return slices.IndexFunc(t.fields, func(f field) bool { return f.name == name })
}

func (c *compiler) declareBasicTypes() {
	basic := func(name string, stored *ir.Type, encoding uint64) *typ {
		c.types[name] = &typ{name: name, stored: stored, debug: c.unit.Basic(name, stored, encoding)}
		return c.types[name]
	}
	c.intType = basic("int", c.module.Int(64), di.EncodingSigned)
	c.floatType = basic("float", c.module.Float(apfloat.Double), di.EncodingFloat)
	c.boolType = basic("bool", c.module.Int(1), di.EncodingBoolean)
	c.noType = &typ{name: "no value", stored: c.module.Void()}
}

func (c *compiler) declareStruct(decl structDecl) {
	if c.types[decl.name] != nil {
		decl.fail("there is a type %s already", decl.name)
	}
	t := &typ{name: decl.name, stored: c.module.NewStruct(decl.name)}
	var stored []*ir.Type
	var described []dibuild.Field
	for _, f := range decl.fields {
		if t.fieldIndex(f.name) >= 0 {
			f.fail("there is a field %s already", f.name)
		}
		fieldType := c.resolve(f.typ)
		t.fields = append(t.fields, field{f.name, fieldType})
		stored = append(stored, fieldType.stored)
		described = append(described, dibuild.Field{Name: f.name, Line: f.Line, Type: fieldType.debug})
	}
	if t.stored.SetBody(false, stored...); t.stored.Size() > maxSize {
		decl.fail("a struct can have at most %d bytes", maxSize)
	}
	t.debug = c.unit.Struct(decl.name, decl.Line, t.stored)
	c.unit.SetFields(t.debug, described...)
	c.types[decl.name] = t
}

// resolve returns the type that n spells.
func (c *compiler) resolve(n node) *typ {
	switch n := n.(type) {
	case arrayType:
		elem, length := c.resolve(n.elem), uint64(n.length)
		if length > maxSize/max(elem.stored.Size(), 1) {
			n.fail("an array can have at most %d bytes", maxSize)
		}
		return &typ{
			name: fmt.Sprintf("[%d]%s", length, elem.name), elem: elem,
			stored: ir.ArrayOf(elem.stored, length), debug: c.unit.Array(elem.debug, length),
		}
	case identifier:
		if c.types[n.name] == nil {
			n.fail("there is no type %s above this line", n.name)
		}
		return c.types[n.name]
	}
	return c.noType
}

// passed returns the type of the argument for a parameter of type t.
func (c *compiler) passed(t *typ) (*ir.Type, dibuild.Type) {
	if t.isAggregate() {
		return c.module.Ptr(), c.unit.Pointer(t.debug)
	}
	return t.stored, t.debug
}
