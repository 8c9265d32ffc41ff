package symbolic

import (
	"fmt"

	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

const clockBits = 16

// An event is a call or access that the outside can see. What the nth event of a
// run returns and writes is an unknown function of n, the same for both
// functions. That is right as long as their events are alike, which is checked.
type event struct {
	state
	kind string // all that must be equal but the arguments
	name string
	args value
}

// effects are what an event may do.
type effects struct{ writes, frees, mayHang, mayThrow bool }

func (e *execution) event(ev event, result *ir.Type, may effects) value {
	if len(e.events) == 1<<clockBits-1 {
		panic(smt.ErrTooLarge)
	}
	ev.state, ev.kind = e.state, fmt.Sprint(ev.kind, may.writes)
	e.events, e.hasEvents = append(e.events, ev), true
	hangs, throws := e.Apply("hangs", 1, e.clock), e.Apply("throws", 1, e.clock)
	e.undefinedIf(hangs.And(e.Bool(!may.mayHang || e.function.Has(ir.AttrWillReturn))))
	e.undefinedIf(throws.And(e.Bool(!may.mayThrow || e.function.Has(ir.AttrNoUnwind))))
	e.reached = e.reached.And(hangs.And(e.Bool(may.mayHang)).Or(throws.And(e.Bool(may.mayThrow))).Not())
	if may.writes {
		e.memory = &memory{step: callStep, before: e.memory, clock: e.clock}
		e.undefinedIf(e.Apply("frees any", 1, e.clock).And(e.Bool(!may.frees || e.function.Has(ir.AttrNoFree))))
	}
	x := e.unknownValue("result", result, e.clock)
	e.clock = e.clock.Add(e.clock.Like(1))
	return x
}

// unknownValue returns a value of type t that is an unknown function of the arguments.
func (e *execution) unknownValue(name string, t *ir.Type, args ...*smt.Term) value {
	var x value
	for i, t := range laneTypes(t) {
		name := fmt.Sprint(name, " ", i)
		l := lane{bits: e.Apply(name, t.Width(), args...), poison: e.Apply("poison "+name, 1, args...)}
		if t.IsPointer() {
			l.object = e.foreignObject(e.Apply("object "+name, visibleBits, args...), l.bits)
		}
		if e.undefInputs {
			e.usesUndefInput = true
			l = e.undefIf(e.Apply("undef "+name, 1, args...), l)
		}
		x = append(x, l)
	}
	return x
}

func (e *execution) call(call ir.Call) value {
	switch call.Intrinsic() {
	case intrinsic.DoNothing, intrinsic.ExperimentalNoaliasScopeDecl, intrinsic.PseudoProbe,
		intrinsic.DbgValue, intrinsic.DbgDeclare, intrinsic.DbgAssign, intrinsic.DbgLabel:
		return nil
	}
	if call.HasBundles() && call.Intrinsic() != intrinsic.Assume || call.Has(ir.AttrReturnsTwice) {
		unsupported("a call with operand bundles, or one that returns twice")
	}
	var declared *ir.AttrList
	if callee := call.Target(); callee != nil {
		declared = callee.Attrs()
	}
	args := make([]value, call.NumArgs())
	for i, arg := range call.Args() {
		args[i] = e.applyAttrs(e.use(arg), arg.Type(), call.Attrs().Param(i), declared.Param(i))
	}
	result, known := e.intrinsic(call, args)
	if !known {
		result = e.applyFastMath(call.Value, e.unknownCall(call, args, declared))
	}
	if call.Has(ir.AttrNoReturn) {
		e.undefinedIf(e.yes)
	}
	for i, arg := range call.Args() {
		if call.HasAt(ir.OnParam(i), ir.AttrReturned) && arg.Type() == call.Type() {
			result = args[i]
		}
	}
	return e.applyAttrs(result, call.Type(), call.Attrs().Result(), declared.Result())
}

func (e *execution) unknownCall(call ir.Call, args []value, declared *ir.AttrList) value {
	ev := e.describeCall(call, declared)
	for _, arg := range args {
		ev.args = append(ev.args, arg...)
	}
	may := effects{
		writes: call.Memory().Overall().Writes(), frees: !call.Has(ir.AttrNoFree),
		mayHang: !call.Has(ir.AttrWillReturn), mayThrow: !call.Has(ir.AttrNoUnwind),
	}
	if call.Memory() != ir.NoMemory || may.mayHang || may.mayThrow || call.IsConvergent() {
		return e.event(ev, call.Type(), may)
	}
	// The call is a function of its arguments, and may be moved, merged or dropped.
	inputs := []*smt.Term{e.no}
	for _, l := range ev.args {
		inputs = append(inputs, l.poison, l.poison.Ite(l.bits.Like(0), l.bits))
		if l.object != nil {
			inputs = append(inputs, l.object)
		}
	}
	if !call.Has(ir.AttrSpeculatable) {
		e.undefinedIf(e.Apply("undefined "+ev.kind, 1, inputs...))
	}
	return e.unknownValue(ev.kind, call.Type(), inputs...)
}

// describeCall returns the event of a call without its arguments. Attributes that
// are not modelled go into the kind, so a call that changes them is another call.
func (e *execution) describeCall(call ir.Call, declared *ir.AttrList) event {
	ev := event{name: "an indirect call"}
	callee := call.Target()
	if asm, ok := call.Callee().AsInlineAsm(); ok {
		ev.name = "inline assembly"
		ev.kind = fmt.Sprintf("%q %q %v", asm.Text, asm.Constraints, [...]bool{asm.SideEffects, asm.AlignStack, asm.Intel, asm.CanUnwind})
	} else if callee != nil && callee.Name() != "" {
		ev.name = witness.GlobalName(&callee.Global)
	} else {
		address := e.definite(e.use(call.Callee())[0]).bits
		e.undefinedIf(address.Is(0))
		ev.args = value{e.number(address)}
	}
	ev.kind += fmt.Sprint(ev.name, " ", call.Signature(), " ", call.Conv(), " ", call.Flags()&rewriteFlags)
	for i := len(call.Signature().Params()); i < call.NumArgs(); i++ {
		ev.kind += " " + call.Arg(i).Type().String()
	}
	attrs := unmodelledCallAttrs(call.Attrs()) + unmodelledCallAttrs(declared)
	if (call.Tail() == ir.Tail || call.Tail() == ir.MustTail) && e.hasSharedLocals() {
		attrs += " tail"
	}
	ev.kind += attrs
	if attrs != "" || callee == nil || !callee.IsDeclaration() || callee.IsIntrinsic() ||
		callee.Conv != call.Conv() || e.library.Lookup(callee) != nil {
		e.inexact("what " + ev.name + " does")
	}
	return ev
}

func (e *execution) hasSharedLocals() bool {
	for kind := range e.locals {
		if kind.shared {
			return true
		}
	}
	return false
}

func unmodelledCallAttrs(list *ir.AttrList) string {
	var text string
	for place, set := range list.All() {
		for _, a := range set.All() {
			switch a.Kind() {
			case ir.AttrNoReturn, ir.AttrNoUnwind, ir.AttrWillReturn, ir.AttrNoFree:
				if place == ir.OnFunc {
					continue
				}
			}
			if !isValueAttr(a.Kind()) && !isHint(a) {
				text += fmt.Sprint(" ", place, a)
			}
		}
	}
	return text
}
