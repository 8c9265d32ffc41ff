package interp

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A frame is one activation of a function. Frames are kept in a slice, so that
// deep recursion in the program does not use the Go stack.
type frame struct {
	fn        *ir.Function
	site      *ir.Value // the call that made the frame; nil if the embedder did
	registers []Value   // by value ID
	room      []Value   // Machine.registers before the frame was made
	stackSize int       // len(Machine.stack) then
	varArgs   *Object
}

// What a register and a frame cost against the memory budget.
const bytesPerRegister, registersPerFrame = 64, 2

// run calls f for the embedder, and returns when f does or an exception leaves it.
func (m *Machine) run(f *ir.Function, args []Value) (Value, Outcome) {
	at := m.at
	m.checkArguments(f, args)
	if !m.canEnter(f) {
		return m.callExtern(nil, f, args)
	}
	for inst := m.enter(nil, f, slices.Clone(args)); ; {
		m.at = inst
		if m.steps++; m.steps > m.checkAt {
			m.checkBudget()
		}
		switch op := inst.Op(); op {
		case ir.OpBr, ir.OpCondBr, ir.OpSwitch, ir.OpIndirectBr:
			inst = m.jump(inst.Block(), m.successor(inst))
		case ir.OpCall, ir.OpInvoke, ir.OpRet, ir.OpResume:
			var result Value
			var outcome Outcome
			if inst, outcome = m.transfer(inst, &result); inst == nil {
				m.at = at
				return result, outcome
			}
		case ir.OpUnreachable:
			m.stop(Undefined, "unreachable is reached")
		default:
			if result := &m.frame.registers[inst.ID()]; !m.computeInPlace(inst, result) {
				*result = m.compute(inst)
			}
			inst = inst.Next()
		}
	}
}

func (m *Machine) successor(branch *ir.Value) *ir.Block {
	if branch.Op() == ir.OpBr {
		return branch.Succ(0)
	}
	condition := m.operand(branch, 0)
	if !condition.IsDefined() {
		m.stop(Undefined, "branch on %v", condition)
	}
	switch branch.Op() {
	case ir.OpCondBr:
		return branch.Succ(1 - int(condition.bits.Uint64()))
	case ir.OpSwitch:
		cases := ir.Switch{Value: branch}
		m.charge(uint64(cases.NumCases() / 8))
		for value, target := range cases.Cases() {
			if n, _ := value.Int(); n.Eq(condition.bits) {
				return target
			}
		}
		return cases.Default()
	}
	if o := m.target(*condition); o != nil && o.label != nil && o.address == condition.bits.Uint64() {
		if slices.Contains(slices.Collect(branch.Block().Succs()), o.label) {
			return o.label
		}
		if o.label.Function() != m.frame.fn && !m.frame.fn.InModule() {
			m.stop(Unsupported, "a block address in a copy of its function")
		}
	}
	m.stop(Undefined, "indirectbr to %v, which is not among its targets", condition)
	return nil
}

// jump follows an edge, and returns the first instruction after the phis.
func (m *Machine) jump(from, to *ir.Block) *ir.Value {
	values, inst, entry := m.scratch[:0], to.First(), 0
	for ; inst.Op() == ir.OpPhi; inst = inst.Next() {
		phi := ir.Phi{Value: inst}
		if phi.IncomingBlock(entry) != from { // the phis of a block mostly have one order
			entry = phi.IndexOf(from)
		}
		if values = append(values, *m.operand(inst, entry)); inst.Flags() != 0 {
			values[len(values)-1] = m.applyFastMath(values[len(values)-1], inst.Flags())
		}
	}
	phi := to.First()
	for i := range values {
		m.frame.registers[phi.ID()], phi = values[i], phi.Next()
	}
	m.scratch, m.steps = values, m.steps+int64(len(values))
	return inst
}

// transfer runs a call, ret or resume, and returns the instruction that comes
// next. If that is nil, control has gone back to the embedder with the result.
func (m *Machine) transfer(inst *ir.Value, result *Value) (next *ir.Value, outcome Outcome) {
	site := inst
	switch inst.Op() {
	case ir.OpRet:
		if inst.NumOperands() > 0 {
			*result = *m.operand(inst, 0)
		}
		m.returnFrom(m.frame.fn.Attrs(), result)
		site = m.leave()
	case ir.OpResume:
		*result, outcome = *m.operand(inst, 0), Unwound
		site = m.unwindFrame()
	default:
		call := ir.Call{Value: inst}
		if call.Callee().Op() == ir.OpInlineAsm {
			*result = m.assembly(call)
			break
		}
		f, args := m.prepareCall(call)
		switch {
		case f.IsIntrinsic():
			*result = m.intrinsic(call, args)
			m.applyAttrs(result, f.Attrs().Result())
		case m.canEnter(f):
			return m.enter(inst, f, args), outcome
		default:
			*result, outcome = m.callExtern(inst, f, args)
		}
	}
	if outcome == Unwound {
		return m.unwind(site, *result), outcome
	}
	return m.resumeAfter(site, result), outcome
}

// resumeAfter gives a call its result.
func (m *Machine) resumeAfter(site *ir.Value, result *Value) *ir.Value {
	if site == nil {
		return nil
	}
	m.at = site
	if site.Flags() != 0 && site.Intrinsic() == intrinsic.None { // an intrinsic has applied them
		*result = m.applyFastMath(*result, site.Flags())
	}
	m.returnFrom(ir.Call{Value: site}.Attrs(), result)
	m.applyMetadata(result, site)
	m.frame.registers[site.ID()] = *result
	if site.Op() == ir.OpInvoke {
		return m.jump(site.Block(), site.Succ(0))
	}
	return site.Next()
}

// unwind carries an exception from a call to the nearest landing pad.
func (m *Machine) unwind(site *ir.Value, exception Value) *ir.Value {
	for ; site != nil; site = m.unwindFrame() {
		if m.at = site; (ir.Call{Value: site}).Attrs().Func().Has(ir.AttrNoUnwind) {
			m.stop(Undefined, "a nounwind call unwinds")
		}
		if site.Op() != ir.OpInvoke {
			continue
		}
		pad := m.jump(site.Block(), site.UnwindDest())
		if pad.Op() != ir.OpLandingPad || pad.Type() != exception.typ {
			m.stop(Unsupported, "an exception of type %v arrives at a %v of type %v", exception.typ, pad.Op(), pad.Type())
		}
		m.frame.registers[pad.ID()] = exception
		return pad.Next()
	}
	return nil
}

func (m *Machine) unwindFrame() (site *ir.Value) {
	m.checkMayUnwind(m.frame.fn)
	return m.leave()
}

func (m *Machine) checkMayUnwind(f *ir.Function) {
	if f.Has(ir.AttrNoUnwind) {
		m.stop(Undefined, "@%s is nounwind, but unwinds", f.Name())
	}
}

// enter makes a frame for f, and returns its first instruction.
func (m *Machine) enter(site *ir.Value, f *ir.Function, args []Value) *ir.Value {
	n := f.ValueIDLimit()
	m.reserve(uint64(n+registersPerFrame), bytesPerRegister)
	if len(m.registers) < n {
		m.registers = make([]Value, n+min(len(m.callers)*4*n, 1<<12))
	}
	m.callers = append(m.callers, m.frame)
	m.frame = frame{fn: f, site: site, registers: m.registers[:n], room: m.registers, stackSize: len(m.stack)}
	m.registers = m.registers[n:]
	for i, param := range f.Args() {
		attrs := f.Attrs().Param(i)
		if t := attrs.Type(ir.AttrByVal); t != nil {
			own := m.pointerTo(param.Type(), m.push(t.Size(), max(t.Align(), ir.Align(attrs.Number(ir.AttrAlign)))))
			m.copyMemory(own, args[i], m.sizeOf(t), false)
			args[i] = own
		}
		m.applyAttrs(&args[i], attrs)
		m.frame.registers[param.ID()] = args[i]
	}
	if fixed := len(f.Args()); f.Signature().IsVariadic() {
		m.frame.varArgs = m.spillVarArgs(site, fixed, args[fixed:])
	}
	return f.Entry().First()
}

// leave drops the frame, and returns the call that made it.
func (m *Machine) leave() (site *ir.Value) {
	last := len(m.callers) - 1
	m.popTo(m.frame.stackSize)
	m.memory -= int64(len(m.frame.registers)+registersPerFrame) * bytesPerRegister
	site, m.registers = m.frame.site, m.frame.room
	m.frame, m.callers = m.callers[last], m.callers[:last]
	return site
}
