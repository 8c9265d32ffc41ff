package verify

import (
	"github.com/ir-opt/iropt/ir"
)

// checkPresent makes sure that a global which is referred to has not been removed. While functions
// are edited, those that they have asked for have no place yet.
func (c *Checker) checkPresent(g *ir.Global) {
	if g.Module() != c.module || !g.InModule() && c.seesModule() {
		c.failf("@%s is not in this module", g.Name())
	}
}

// checkConstant checks a constant that is used as a value. Constants nest at most ir.MaxNesting deep.
func (c *Checker) checkConstant(v *ir.Value) {
	c.require(v.IsConstant(), "only a constant can be used here")
	c.require(v.Module() == c.module, "a constant belongs to another module")
	if g, ok := v.AsGlobal(); ok {
		c.checkPresent(g)
		f, isFunction := v.AsFunction()
		c.require(!isFunction || !f.IsIntrinsic(), "the address of an intrinsic cannot be taken")
		if g.Linkage == ir.Appending && specialArrayOf(g) != notSpecial {
			c.failf("@%s cannot be referred to", g.Name())
		}
		return
	}
	if f, b, ok := v.AsBlockAddress(); ok {
		c.checkPresent(&f.Global)
		if c.seesModule() || f == c.fn {
			c.require(b != nil, "a blockaddress names no block")
			c.require(!b.IsEntry(), "the address of the entry block cannot be taken")
		}
		return
	}
	if v.IsPlainConstant() || c.known.constants[v] {
		return
	}
	c.known.constants[v] = true
	for _, operand := range v.Operands() {
		c.checkConstant(operand)
	}
	switch op := v.Operator(); {
	case op.IsCast():
		if err := ir.CheckCast(op, v.Operand(0).Type(), v.Type()); err != nil {
			c.fail(err.Error())
		}
	case op == ir.OpPtrAuth:
		c.checkPtrAuth(v)
	}
}

func (c *Checker) checkPtrAuth(v *ir.Value) {
	c.require(v.Operand(0).Type().IsPointer() && v.Operand(3).Type().IsPointer(),
		"the base and the address discriminator of a ptrauth constant must be pointers")
	c.require(isIntOfWidth(v.Operand(1), 32), "the key of a ptrauth constant must be an i32 constant")
	c.require(isIntOfWidth(v.Operand(2), 64), "the discriminator of a ptrauth constant must be an i64 constant")
	c.require(v.Operand(4).IsGlobal() || v.Operand(4).Op() == ir.OpNull,
		"the deactivation symbol of a ptrauth constant must be a global or null")
}

func isIntOfWidth(v *ir.Value, width int) bool {
	return v != nil && v.Op() == ir.OpConstInt && v.Type().Width() == width
}

// typeUse says where the target types inside a type let it be kept.
type typeUse uint8

const (
	onStack typeUse = 1 << iota
	inGlobal
)

func (c *Checker) usesOf(t *ir.Type) typeUse {
	for t.IsArray() {
		t = t.Elem()
	}
	if t.Kind() != ir.StructType && t.Kind() != ir.TargetType {
		return onStack | inGlobal
	}
	uses, ok := c.known.typeUses[t]
	if ok {
		return uses
	}
	if t.IsStruct() {
		uses = onStack | inGlobal
		for _, field := range t.Fields() {
			uses &= c.usesOf(field)
		}
	} else {
		properties := t.TargetProperties()
		if properties.CanBeLocal {
			uses |= onStack
		}
		if properties.CanBeGlobal {
			uses |= inGlobal
		}
	}
	c.known.typeUses[t] = uses
	return uses
}
