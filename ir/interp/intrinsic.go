package interp

import (
	"math"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func (m *Machine) intrinsic(call ir.Call, args []Value) Value {
	id, t := call.Intrinsic(), call.Type()
	switch id {
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		m.markLifetime(args[0].object, id == intrinsic.LifetimeStart)
	case intrinsic.Memcpy, intrinsic.MemcpyInline, intrinsic.Memmove:
		m.copyMemory(args[0], args[1], m.length(args[2]), id == intrinsic.Memmove)
	case intrinsic.Memset, intrinsic.MemsetInline:
		m.setMemory(args[0], args[1], m.length(args[2]))
	case intrinsic.VAStart:
		m.startVarArgs(args[0])
	case intrinsic.VACopy:
		m.copyMemory(args[0], args[1], m.vaLayout().size, false)
	case intrinsic.StackSave:
		return m.pointerTo(t, m.saveStack())
	case intrinsic.StackRestore:
		m.restoreStack(args[0])
	case intrinsic.Assume:
		m.assume(call, args[0])
	case intrinsic.Trap, intrinsic.DebugTrap, intrinsic.UBSanTrap:
		m.stop(Trapped, "%s was called", call.Target().Name())
	case intrinsic.VAEnd, intrinsic.DoNothing, intrinsic.SideEffect, intrinsic.FakeUse, intrinsic.PseudoProbe,
		intrinsic.Prefetch, intrinsic.VarAnnotation, intrinsic.InvariantEnd, intrinsic.ExperimentalNoaliasScopeDecl,
		intrinsic.DbgValue, intrinsic.DbgDeclare, intrinsic.DbgAssign, intrinsic.DbgLabel:
	case intrinsic.Expect, intrinsic.ExpectWithProbability, intrinsic.SSACopy, intrinsic.Annotation, intrinsic.PtrAnnotation,
		intrinsic.LaunderInvariantGroup, intrinsic.StripInvariantGroup, intrinsic.ThreadLocalAddress, intrinsic.ArithmeticFence:
		return args[0]
	case intrinsic.InvariantStart:
		return Zero(t)
	case intrinsic.IsConstant, intrinsic.ObjectSize: // the answers for "not known"
		if m.choices |= EnvironmentChoice; id == intrinsic.ObjectSize && args[1].bits.IsZero() {
			return Int(t, -1)
		}
		return Zero(t)
	case intrinsic.EHTypeIDFor:
		m.choices |= EnvironmentChoice
		return Scalar(t, m.use(args[0]).ZExt(t.Width()))
	case intrinsic.PtrMask:
		return m.maskPointer(args[0], args[1])
	case intrinsic.LoadRelative:
		offset := m.load(args[0].Offset(m.use(args[1]).Int64()), m.module.Int(32), 1)
		return Scalar(t, args[0].Offset(m.use(offset).Int64()).bits)
	default:
		return m.vectorIntrinsic(call, args)
	}
	return Value{}
}

func (m *Machine) markLifetime(o *Object, start bool) {
	switch {
	case o == nil:
	case o.state == freed:
		m.stop(Undefined, "a lifetime marker on %v, which is gone", o)
	case start:
		o.fill(0, o.size, 0, 0xff)
		o.state = alive
	default:
		o.kill()
	}
}

// length returns the number of bytes of a memory intrinsic.
func (m *Machine) length(n Value) uint64 {
	if n.poison {
		m.stop(Undefined, "the length is poison")
	}
	if bits := m.use(n); bits.IsUint64() {
		return bits.Uint64()
	}
	return math.MaxUint64
}

// saveStack returns an empty object that marks the top of the stack. A loop that
// saves and restores uses the same one each time.
func (m *Machine) saveStack() *Object {
	if top := len(m.stack) - 1; top >= m.frame.stackSize && m.stack[top].site == m.at {
		return m.stack[top]
	}
	return m.push(0, 1)
}

func (m *Machine) restoreStack(saved Value) {
	i := slices.Index(m.stack[m.frame.stackSize:], saved.object)
	if i < 0 {
		m.stop(Undefined, "%v is not a saved state of the stack", saved)
	}
	m.popTo(m.frame.stackSize + i + 1)
}

func (m *Machine) assume(call ir.Call, condition Value) {
	if !condition.IsDefined() || condition.bits.IsZero() {
		m.stop(Undefined, "the assumption is %v", condition)
	}
	if call.HasBundles() {
		m.choices |= EnvironmentChoice // what the bundles assume is not checked
	}
}

func (m *Machine) maskPointer(p, mask Value) Value {
	switch {
	case p.typ.IsVector():
		return m.build(p.typ, func(i int) Value { return m.maskPointer(p.Elem(i), mask.Elem(i)) })
	case p.poison || mask.poison:
		return Poison(p.typ)
	}
	m.observe(p.object)
	p = m.settle(UndefChoice, p)
	p.bits = p.bits.AndNot(m.use(mask).Not().ZExt(p.bits.Width()))
	return p
}

// vectorIntrinsic computes the intrinsics that work on lanes, of which a scalar has one.
func (m *Machine) vectorIntrinsic(call ir.Call, args []Value) Value {
	id, t := call.Intrinsic(), call.Type()
	if eval.IsLanewise(id) {
		return m.lanewise(id, call.Flags(), t, args)
	}
	if reduction, ok := eval.ReductionOf(id); ok {
		return m.reduce(reduction, call.Flags(), args)
	}
	if source := eval.PermutationOf(call); source != nil {
		return m.build(t, func(i int) Value {
			arg, lane := source(i)
			return args[arg].Elem(lane)
		})
	}
	switch id {
	case intrinsic.StepVector:
		return m.build(t, func(i int) Value { return Int(t.Elem(), int64(i)) })
	case intrinsic.GetActiveLaneMask:
		active := m.lanewise(intrinsic.USubSat, 0, args[0].typ, []Value{args[1], args[0]})
		return m.build(t, func(i int) Value {
			return Value{typ: t.Elem(), bits: apint.FromBool(i < active.bits.Limited(i+1)), poison: active.poison}
		})
	case intrinsic.MaskedLoad, intrinsic.MaskedGather:
		return m.build(t, func(i int) Value {
			if p, enabled := m.maskedLane(args[0], args[1], t, i); enabled {
				return m.load(p, t.Elem(), 1)
			}
			return args[2].Elem(i)
		})
	case intrinsic.MaskedStore, intrinsic.MaskedScatter:
		for i := range args[0].Len() {
			if p, enabled := m.maskedLane(args[1], args[2], args[0].typ, i); enabled {
				m.store(p, args[0].Elem(i), 1)
			}
		}
		return Value{}
	}
	m.stop(Unsupported, "the intrinsic %s", call.Callee().Name())
	return Value{}
}

// maskedLane returns the address of a lane of a masked access of type t, and whether it takes place.
func (m *Machine) maskedLane(pointers, mask Value, t *ir.Type, i int) (Value, bool) {
	if m.charge(1); mask.Elem(i).poison || !eval.HasParts(t) {
		m.stop(Unsupported, "an access of %v under the mask %v", t, mask)
	}
	enabled := m.use(mask.Elem(i)).IsOne()
	if pointers.typ.IsVector() {
		return pointers.Elem(i), enabled
	}
	return pointers.Offset(int64(eval.PartOffset(t, uint64(i)))), enabled
}

func (m *Machine) reduce(reduction eval.Reduction, flags ir.Flags, args []Value) Value {
	vector := args[len(args)-1]
	total, first := args[0].lane(0), 2-len(args) // a start value comes before lane 0
	m.charge(uint64(vector.Len()))
	for i := first; i < vector.Len(); i++ {
		if reduction.Op != ir.OpInvalid {
			total = m.binary(reduction.Op, flags, total, vector.Elem(i))
		} else {
			total = m.lanewise(reduction.ID, flags, total.typ, []Value{total, vector.Elem(i)})
		}
	}
	return total
}

// lanewise computes an intrinsic that the evaluator knows, with result type t.
func (m *Machine) lanewise(id intrinsic.ID, flags ir.Flags, t *ir.Type, args []Value) Value {
	types := [2]*ir.Type{t}
	if t.IsStruct() {
		copy(types[:], t.Fields())
	}
	call := eval.NewCall(id, flags, t, args[0].typ)
	var results [2]Value
	if types[0].IsVector() {
		var seconds []Value
		results[0] = m.build(types[0], func(i int) Value {
			lane := m.evaluateLane(call, types, args, i)
			seconds = append(seconds, lane[1])
			return lane[0]
		})
		results[1] = Aggregate(types[1], seconds)
	} else {
		results = m.evaluateLane(call, types, args, 0)
	}
	if t.IsStruct() {
		return Aggregate(t, slices.Clone(results[:]))
	}
	return results[0]
}

func (m *Machine) evaluateLane(call eval.Call, types [2]*ir.Type, args []Value, i int) (results [2]Value) {
	status := eval.Defined
	lanes := make([]Value, 0, 3)
	for _, arg := range args {
		lane := m.settle(UndefChoice, arg.lane(i))
		if lane.poison {
			status = eval.Poison
		}
		m.chargeWide(lane.typ)
		lanes, call.Args = append(lanes, lane), append(call.Args, lane.bits)
	}
	var bits eval.Results
	if status == eval.Defined {
		bits, status = m.evaluate(call)
	}
	for field, t := range types {
		if t == nil {
			break
		}
		switch r := m.result(t.Scalar(), bits[field], status); {
		case call.ID == intrinsic.FAbs || call.ID == intrinsic.CopySign: // these only touch the sign bit
			m.noteOperands(call.Flags&ir.NoSignedZeros, lanes...)
			results[field] = m.applyFastMath(r, call.Flags)
		case r.typ.IsFloat():
			results[field] = m.floatResult(r, call.Flags, lanes...)
		default:
			results[field] = r
		}
	}
	return results
}

// evaluate is the evaluator, with a choice made where it allows several results.
func (m *Machine) evaluate(call eval.Call) (eval.Results, eval.Status) {
	results, status := call.Eval()
	switch {
	case status == eval.Unsupported && eval.IsTranscendental(call.ID):
		m.choices |= FloatChoice
		return call.Approximate()
	case call.ID == intrinsic.FMulAdd && status == eval.Defined:
		product, _ := eval.Binary(ir.OpFMul, 0, call.Operand, call.Args[0], call.Args[1])
		sum, sumStatus := eval.Binary(ir.OpFAdd, call.Flags, call.Operand, product, call.Args[2])
		if !sum.Eq(results[0]) && m.choose(FloatChoice, 1).IsZero() {
			return eval.Results{sum}, sumStatus
		}
	case call.ID == intrinsic.Frexp && !eval.Float(call.Operand, call.Args[0]).IsFinite():
		m.choices |= FloatChoice // the exponent is unspecified
	}
	return results, status
}
