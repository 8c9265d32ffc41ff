package interp

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// Constant returns the value of a constant of the module.
func (m *Machine) Constant(c *ir.Value) (v Value, err error) {
	err = m.try(func() { v = *m.constant(c) })
	return v, err
}

// Global returns the object of a variable or function. If this call is the first
// use, its address is fixed as that of [Machine.NewObject] is.
func (m *Machine) Global(g *ir.Global) (o *Object, err error) {
	err = m.try(func() {
		isNew := m.globals[g] == nil
		o = m.global(g)
		o.pinned = o.pinned || isNew
	})
	return o, err
}

func (m *Machine) constant(c *ir.Value) *Value {
	v := m.constants[c]
	if v == nil {
		v = new(m.evaluateConstant(c))
		m.constants[c] = v
	}
	return v
}

func (m *Machine) evaluateConstant(c *ir.Value) Value {
	t := c.Type()
	if t.IsScalable() {
		m.stop(Unsupported, "a value of type %v", t)
	}
	switch c.Op() {
	case ir.OpConstInt:
		n, _ := c.Int()
		return Scalar(t, n)
	case ir.OpConstFloat:
		x, _ := c.Float()
		return Scalar(t, x.BitPattern())
	case ir.OpNull, ir.OpNone, ir.OpZero, ir.OpMetadata, ir.OpLocalMetadata:
		return Zero(t)
	case ir.OpUndef:
		return Undef(t)
	case ir.OpPoison:
		return Poison(t)
	case ir.OpAggregate, ir.OpData, ir.OpSplat:
		return m.build(t, func(i int) Value { return *m.constant(c.Elem(uint64(i))) })
	case ir.OpConstExpr:
		return m.compute(c)
	case ir.OpDSOLocalEquivalent, ir.OpNoCFI:
		return *m.constant(c.Operand(0))
	case ir.OpBlockAddress:
		_, block, _ := c.AsBlockAddress()
		o := m.allocate(GlobalObject, 1, 1)
		o.name, o.label, o.readOnly = "a block address", block, true
		return m.pointerTo(t, o)
	case ir.OpFunction, ir.OpVariable, ir.OpAlias:
		g, _ := c.AsGlobal()
		if g.IsInterposable() {
			m.choices |= EnvironmentChoice
		}
		if c.Op() == ir.OpAlias {
			return *m.constant(g.Init())
		}
		return m.pointerTo(t, m.global(g))
	}
	m.stop(Unsupported, "an operand of the kind %q", c.Op())
	return Value{}
}

func (m *Machine) global(g *ir.Global) *Object {
	if m.globals[g] == nil {
		size, align := g.ValueType().Size(), g.PlacedAlign()
		isFunction := g.Value().Op() == ir.OpFunction
		if isFunction {
			size = 1
		}
		o := m.place(GlobalObject, size, align)
		o.site, o.readOnly = g.Value(), g.Constant || isFunction
		o.unbounded = isFunction || g.IsDeclaration() || g.IsInterposable()
		m.globals[g] = o
	}
	return m.globals[g]
}

// initialize gives a global its contents. Padding, and what is not known, is zero.
func (m *Machine) initialize(o *Object) {
	g, _ := o.site.AsGlobal()
	if o.site.Op() != ir.OpVariable {
		m.stop(Unsupported, "an access to the code of %v", o)
	}
	o.makeZeroed()
	if !g.HasDefinitiveInit() && (m.options.InitGlobal == nil || !g.IsDeclaration() && g.Constant) {
		m.choices |= EnvironmentChoice
	}
	if !g.IsDeclaration() {
		o.writeConstant(0, g.Init())
	}
	if m.options.InitGlobal != nil {
		m.options.InitGlobal(o)
	}
}

// writeConstant writes c over zeros, without making a Value of a large one.
func (o *Object) writeConstant(offset uint64, c *ir.Value) {
	m := o.machine
	switch t := c.Type(); {
	case c.IsZero():
	case c.IsPoison():
		o.fill(offset, t.StoreSize(), 0xff, 0xff)
	case c.Op() == ir.OpUndef:
		o.fill(offset, t.StoreSize(), 0, 0xff)
	case c.Op() == ir.OpData:
		for data, size := c.Data(), t.Elem().StoreSize(); data != ""; data = data[size:] {
			elem := o.data[offset : offset+size]
			if copy(elem, data); m.bigEndian {
				slices.Reverse(elem)
			}
			offset += t.Elem().Size()
		}
	case c.Op() == ir.OpAggregate && eval.HasParts(t):
		for i, elem := range c.Operands() {
			o.writeConstant(offset+eval.PartOffset(t, uint64(i)), elem)
		}
	default:
		o.write(offset, *m.constant(c))
	}
}
