package interp

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
)

// prepareCall returns the callee and the arguments, which last until the next instruction.
func (m *Machine) prepareCall(call ir.Call) (*ir.Function, []Value) {
	args := m.scratch[:0]
	for i := range call.NumArgs() {
		args = append(args, *m.operand(call.Value, i))
		m.applyAttrs(&args[i], call.Attrs().Param(i))
	}
	m.scratch = args
	f := call.Target()
	if f == nil {
		f = m.functionAt(*m.operand(call.Value, call.NumOperands()-1))
		if f.Signature().Result() != call.Type() {
			m.stop(Unsupported, "a call that takes @%s to return %v", f.Name(), call.Type())
		}
		m.checkArguments(f, args)
	}
	if f.Conv != call.Conv() {
		m.stop(Undefined, "@%s is called with another calling convention", f.Name())
	}
	if f.IsIntrinsic() {
		m.applyParamAttrs(f, args)
	}
	return f, args
}

// assembly runs the empty inline assembly that programs use to hide a value, or
// memory, from the optimizer.
func (m *Machine) assembly(call ir.Call) Value {
	asm, _ := call.Callee().AsInlineAsm()
	switch {
	case asm.Text != "":
	case !call.HasResult():
		return Value{}
	case strings.HasPrefix(asm.Constraints, "=r,0") && call.Arg(0).Type() == call.Type():
		return *m.operand(call.Value, 0)
	}
	m.stop(Unsupported, "inline assembly")
	return Value{}
}

func (m *Machine) functionAt(p Value) *ir.Function {
	if o := m.target(p); p.IsDefined() && o != nil && o.address == p.bits.Uint64() {
		if o.kind == InputObject {
			m.stop(Unsupported, "a call to %v", o)
		}
		if o.site != nil && o.site.Op() == ir.OpFunction {
			f, _ := o.site.AsFunction()
			return f
		}
	}
	m.stop(m.unlessNullIsValid(p), "call to %v, which is not a function", p)
	return nil
}

// checkArguments stops if the arguments are not what f takes. What that does depends on the target's ABI.
func (m *Machine) checkArguments(f *ir.Function, args []Value) {
	params := f.Signature().Params()
	if len(args) < len(params) || len(args) > len(params) && !f.Signature().IsVariadic() ||
		!slices.EqualFunc(params, args[:len(params)], func(t *ir.Type, arg Value) bool { return arg.typ == t && !t.IsScalable() }) {
		m.stop(Unsupported, "these arguments for @%s, of type %v", f.Name(), f.Signature())
	}
}

func (m *Machine) canEnter(f *ir.Function) bool {
	isRoot := m.frame.fn == nil
	return !f.IsDeclaration() && (isRoot || m.options.Opaque == nil || !m.options.Opaque(f))
}

func (m *Machine) callExtern(site *ir.Value, f *ir.Function, args []Value) (Value, Outcome) {
	if m.options.Extern == nil {
		m.stop(Unsupported, "call to @%s, which has no body", f.Name())
	}
	call := &Call{Callee: f, Site: site, Args: slices.Clone(args), machine: m}
	m.applyParamAttrs(f, call.Args)
	if m.options.Trace {
		m.reserve(uint64(len(args)+registersPerFrame), bytesPerRegister)
		m.calls = append(m.calls, call)
	}
	result := m.options.Extern(call)
	switch t := call.ResultType(); {
	case call.unwinds:
		m.checkMayUnwind(f)
		call.Result = result
		return result, Unwound
	case t.IsVoid():
	case result.typ != t || t.IsScalable():
		m.stop(Unsupported, "the answer %v for @%s, which returns %v", result, f.Name(), t)
	default:
		call.Result = result
	}
	m.returnFrom(f.Attrs(), &call.Result)
	return call.Result, Returned
}

// byValType returns the type that argument i of a call, which may be nil, is a copy of.
func byValType(site *ir.Value, i int) *ir.Type {
	if site == nil {
		return nil
	}
	return ir.Call{Value: site}.Attrs().Param(i).Type(ir.AttrByVal)
}

func (m *Machine) applyParamAttrs(f *ir.Function, args []Value) {
	for i := range min(len(args), f.Attrs().NumParams()) {
		m.applyAttrs(&args[i], f.Attrs().Param(i))
	}
}

// returnFrom applies the attributes of a function or a call that returns.
func (m *Machine) returnFrom(attrs *ir.AttrList, result *Value) {
	if attrs.Func().Has(ir.AttrNoReturn) {
		m.stop(Undefined, "a noreturn function returns")
	}
	m.applyAttrs(result, attrs.Result())
}

// promises are what attributes or metadata say of a value.
type promises struct {
	ranges                                        []ir.Interval // nil for any value
	excluded                                      apfloat.Class
	align, dereferenceable, dereferenceableOrNull uint64
	nonNull, noUndef                              bool
}

func (m *Machine) applyAttrs(v *Value, attrs *ir.AttrSet) {
	if attrs == nil {
		return
	}
	var p promises
	all := attrs.All()
	for i := range all {
		switch attr := &all[i]; attr.Kind() {
		case ir.AttrRange:
			p.ranges = attr.Intervals()
		case ir.AttrNoFPClass:
			p.excluded = apfloat.Class(attr.Number())
		case ir.AttrAlign:
			p.align = attr.Number()
		case ir.AttrDereferenceable:
			p.dereferenceable = attr.Number()
		case ir.AttrDereferenceableOrNull:
			p.dereferenceableOrNull = attr.Number()
		case ir.AttrNonNull:
			p.nonNull = true
		case ir.AttrNoUndef:
			p.noUndef = true
		}
	}
	if attrs.Has(ir.AttrByVal) {
		p.align = 0 // it is that of the copy
	}
	m.enforce(v, &p)
}

func (m *Machine) applyMetadata(v *Value, inst *ir.Value) {
	if !inst.HasAttachments() {
		return
	}
	var p promises
	for kind, node := range inst.Attachments() {
		number := func() uint64 {
			n, _ := node.Operand(0).Uint64()
			return n
		}
		switch kind {
		case ir.MDRange:
			for i := 0; i < node.NumOperands(); i += 2 {
				lo, _ := node.Operand(i).Const().Int()
				hi, _ := node.Operand(i + 1).Const().Int()
				p.ranges = append(p.ranges, ir.Interval{Lo: lo, Hi: hi})
			}
		case ir.MDAlign:
			p.align = number()
		case ir.MDDereferenceable:
			p.dereferenceable = number()
		case ir.MDDereferenceableOrNull:
			p.dereferenceableOrNull = number()
		case ir.MDNonNull:
			p.nonNull = true
		case ir.MDNoUndef:
			p.noUndef = true
		}
	}
	m.enforce(v, &p)
}

// enforce turns v into poison where it breaks a promise; some broken promises are undefined behavior.
func (m *Machine) enforce(v *Value, p *promises) {
	if p.noUndef && (v.elems != nil || v.poison || v.undef != 0) && !m.isDefined(*v) {
		m.stop(Undefined, "a noundef value is %v", *v)
	}
	if p.ranges != nil || p.excluded != 0 || p.align > 1 || p.nonNull {
		checked := m.mapScalars(*v, func(v Value) Value { return m.enforceScalar(v, p) })
		if p.noUndef && !m.isDefined(checked) {
			m.stop(Undefined, "a noundef value is poison, since %v is not as promised", *v)
		}
		*v = checked
	}
	if p.dereferenceable > 0 {
		m.access(*v, p.dereferenceable, 1, probing)
	}
	if p.dereferenceableOrNull > 0 && (!v.IsDefined() || !v.bits.IsZero()) {
		m.access(*v, p.dereferenceableOrNull, 1, probing)
	}
}

func (m *Machine) enforceScalar(v Value, p *promises) Value {
	v = m.settle(UndefChoice, v)
	if v.object != nil && p.align > uint64(v.object.align) {
		m.observe(v.object)
	}
	if p.nonNull && v.bits.IsZero() || p.align > 1 && v.bits.Uint64()%p.align != 0 || p.ranges != nil && !inRanges(v.bits, p.ranges) {
		return Poison(v.typ)
	}
	return m.exclude(v, p.excluded)
}

func inRanges(n apint.Int, ranges []ir.Interval) bool {
	return slices.ContainsFunc(ranges, func(r ir.Interval) bool { return constrange.New(r.Lo, r.Hi).Contains(n) })
}
