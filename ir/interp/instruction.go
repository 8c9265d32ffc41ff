package interp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// operand returns the value of operand i of an instruction or constant expression.
func (m *Machine) operand(user *ir.Value, i int) *Value {
	v := user.Operand(i)
	if id := v.ID(); id != 0 {
		return &m.frame.registers[id]
	}
	return m.constant(v)
}

// compute evaluates a constant expression, or an instruction after which control goes to the next.
func (m *Machine) compute(v *ir.Value) Value {
	x := func(i int) Value { return *m.operand(v, i) }
	t, flags := v.Type(), v.Flags()
	switch op := v.Operator(); op {
	case ir.OpAlloca:
		return m.alloca(ir.Alloca{Value: v})
	case ir.OpLoad:
		loaded := m.load(x(0), t, v.Align())
		m.applyMetadata(&loaded, v)
		return loaded
	case ir.OpStore:
		m.store(x(1), x(0), v.Align())
	case ir.OpGEP:
		return m.elementPointer(ir.GEP{Value: v})
	case ir.OpFence: // there is one thread
	case ir.OpCmpXchg:
		return m.compareExchange(v, x(0), x(1), x(2))
	case ir.OpAtomicRMW:
		old := m.load(x(0), t, v.Align())
		m.store(x(0), m.modify(v.RMWOp(), old, x(1)), v.Align())
		return old
	case ir.OpFNeg:
		return m.negate(flags, x(0))
	case ir.OpICmp, ir.OpFCmp:
		return m.compare(v.Predicate(), flags, t, x(0), x(1))
	case ir.OpSelect:
		return m.applyFastMath(m.selectValue(x(0), x(1), x(2)), flags)
	case ir.OpFreeze:
		return m.freeze(x(0))
	case ir.OpVAArg:
		return m.nextVarArg(x(0), t)
	case ir.OpExtractElement:
		if i, ok := m.laneIndex(x(0), x(1)); ok {
			return x(0).Elem(i)
		}
		return Poison(t)
	case ir.OpInsertElement:
		if i, ok := m.laneIndex(x(0), x(2)); ok {
			return m.insert(x(0), x(1), []uint32{uint32(i)})
		}
		return Poison(t)
	case ir.OpShuffleVector:
		return m.shuffle(t, x(0), x(1), x(2))
	case ir.OpExtractValue:
		member := x(0)
		for _, i := range v.Indices() {
			member = member.Elem(int(i))
		}
		return member
	case ir.OpInsertValue:
		return m.insert(x(0), x(1), v.Indices())
	default:
		if op.IsBinary() {
			return m.binary(op, flags, x(0), x(1))
		} else if op.IsCast() {
			return m.cast(op, flags, t, x(0))
		}
		m.stop(Unsupported, "the instruction %v", op)
	}
	return Value{}
}

func (m *Machine) laneIndex(vector, index Value) (int, bool) {
	i := m.use(index).Limited(vector.Len())
	return i, !index.poison && i < vector.Len()
}

func (m *Machine) insert(into, elem Value, path []uint32) Value {
	if len(path) == 0 {
		return elem
	}
	return m.build(into.typ, func(i int) Value {
		if i == int(path[0]) {
			return m.insert(into.Elem(i), elem, path[1:])
		}
		return into.Elem(i)
	})
}

func (m *Machine) shuffle(t *ir.Type, x, y, mask Value) Value {
	return m.build(t, func(i int) Value {
		index := mask.Elem(i)
		switch lane := int(index.bits.Uint64()); {
		case !index.IsDefined():
			return Poison(t.Elem())
		case lane < x.Len():
			return x.Elem(lane)
		default:
			return y.Elem(lane - x.Len())
		}
	})
}

func (m *Machine) alloca(a ir.Alloca) Value {
	m.sizeOf(a.AllocatedType())
	count := m.operand(a.Value, 0)
	if !count.IsDefined() {
		m.stop(Undefined, "the number of elements is %v", count)
	}
	size := apint.New(64, m.length(*count)).UMulSat(apint.New(64, a.AllocatedType().Size()))
	o := m.push(size.Uint64(), a.Align())
	if m.hasLifetimeStart(a.Value) {
		o.kill()
	}
	return m.pointerTo(a.Type(), o)
}

// push makes an object that lasts until the running function returns.
func (m *Machine) push(size uint64, align ir.Align) *Object {
	o := m.allocate(StackObject, size, align)
	m.stack = append(m.stack, o)
	return o
}

// popTo frees the stack objects beyond the first n.
func (m *Machine) popTo(n int) {
	for ; len(m.stack) > n; m.stack = m.stack[:len(m.stack)-1] {
		m.release(m.stack[len(m.stack)-1])
	}
}

func (m *Machine) hasLifetimeStart(alloca *ir.Value) bool {
	found, known := m.startsDead[alloca]
	if !known {
		for user := range alloca.Users() {
			found = found || user.Intrinsic() == intrinsic.LifetimeStart
		}
		m.startsDead[alloca] = found
	}
	return found
}

// kill ends the lifetime of a stack object. Reading it then gives poison.
func (o *Object) kill() {
	o.fill(0, o.size, 0xff, 0xff)
	o.state = dormant
}

func (m *Machine) elementPointer(gep ir.GEP) Value {
	if gep.SourceType().IsScalable() {
		m.stop(Unsupported, "an offset into %v", gep.SourceType())
	}
	if gep.Type().IsVector() {
		return m.build(gep.Type(), func(lane int) Value { return m.elementPointerLane(gep, lane) })
	}
	return m.elementPointerLane(gep, 0)
}

func (m *Machine) elementPointerLane(gep ir.GEP, lane int) Value {
	p := m.settle(UndefChoice, m.operand(gep.Value, 0).lane(lane))
	walk := eval.NewGEP(gep.SourceType(), gep.Flags(), m.module.Layout().IndexWidth(p.typ.AddrSpace()))
	for i := 1; i < gep.NumOperands() && !p.poison; i++ {
		index := m.operand(gep.Value, i).lane(lane)
		delta, status := walk.Step(m.use(index))
		if index.poison || status != eval.Defined {
			return Poison(p.typ)
		}
		if !delta.IsZero() {
			p = m.advance(&walk, p, delta, gep.Flags())
		}
	}
	return p
}

// advance takes one step of a getelementptr.
func (m *Machine) advance(walk *eval.GEP, p Value, delta apint.Int, flags ir.Flags) Value {
	next := p
	address, status := walk.Advance(p.bits, delta)
	next.bits = address
	switch {
	case flags == 0 || p.pointsTo(0) && next.pointsTo(0):
	case flags&ir.InBounds == 0:
		m.observe(p.object) // whether it wraps depends on the address
	case p.object != nil && !p.object.unbounded, p.bits.IsZero() && !m.nullIsValid(p.typ):
		status = eval.Poison
	default:
		m.choices |= EnvironmentChoice // the bounds are not known
	}
	if status != eval.Defined {
		return Poison(p.typ)
	}
	return next
}
