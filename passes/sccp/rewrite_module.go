package sccp

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// rewrite changes the module to match the solution.
func (p *program) rewrite(c *pipeline.Context) (change pipeline.Change) {
	for _, f := range p.functions {
		change |= pipeline.ChangedInstructions.If(p.links[f.ID()].updateAttrs(f))
	}
	var constants []*ir.Global
	for _, g := range p.variables {
		if l := p.links[g.ID()]; l.value.constant() != nil && g.Comdat == nil {
			l.isDropped = true
			constants = append(constants, g)
		}
	}
	change |= c.ForEach(p.functions, func(c *pipeline.Context, f *ir.Function) pipeline.Change {
		l := p.links[f.ID()]
		if l.solver == nil {
			l.solver = &solver{link: l}
			l.solver.reset(c.Focus(f))
		}
		change := l.solver.rewrite(c)
		return change | pipeline.ChangedInstructions.If(l.dropNeedless(f, len(constants) > 0))
	})
	c.Module().Remove(constants...)
	c.Count("variables removed", len(constants))
	return change | pipeline.ChangedInstructions.If(len(constants) > 0)
}

// dropNeedless removes from f what nothing reads any more: its result, and the accesses to variables that
// are constant. It reports whether there was any.
func (l *link) dropNeedless(f *ir.Function, hasConstants bool) (changed bool) {
	if !l.isDropped && !hasConstants {
		return false
	}
	for inst := range f.Instrs() {
		if inst.Op() == ir.OpRet && l.isDropped && !inst.Operand(0).IsPoison() {
			inst.SetOperand(0, ir.Poison(inst.Operand(0).Type()))
			changed = true
		} else if access, ok := inst.AsAccess(); ok && access.Pointer().Op() == ir.OpVariable {
			if variable := l.program.linkOf(access.Pointer()); variable != nil && variable.isDropped {
				local.Erase(inst)
				changed = true
			}
		}
	}
	return changed
}

// updateAttrs records the facts of f's arguments and result in attributes, and takes back those that the
// rewriting will make false. It reports whether any changed.
func (l *link) updateAttrs(f *ir.Function) bool {
	if l.solver == nil {
		return false
	}
	before := f.Attrs()
	for i, arg := range l.args {
		if arg == nil {
			continue
		}
		describe(f, ir.OnParam(i), arg)
		if c := arg.constant(); c != nil && !c.IsUndefOrPoison() && f.Args()[i].HasUses() && mayHoldPointer(c.Type()) {
			l.editAttrs(f, allowOtherMemory)
		}
	}
	if l.value != nil {
		describe(f, ir.OnResult, l.value)
		if l.isDropped = l.canDropResult(f); l.isDropped {
			l.editAttrs(f, allowPoisonResult)
		}
	}
	return f.Attrs() != before || l.editedCalls
}

func mayHoldPointer(t *ir.Type) bool { return t.Scalar().IsPointer() || t.IsAggregate() }

// canDropResult reports whether every use of f's result is going to be replaced by a constant.
func (l *link) canDropResult(f *ir.Function) bool {
	if !l.callersAreKnown || l.value.constant() == nil || l.value.typ.IsTokenLike() {
		return false
	}
	for b := range f.Blocks() {
		if before := b.Terminator().Prev(); before != nil && (before.IsMustTail() || before.Intrinsic() == intrinsic.ExperimentalDeoptimize) {
			return false
		}
	}
	return !slices.ContainsFunc(l.calls, func(call *ir.Value) bool { return call.IsMustTail() || needsRealResult(ir.Call{Value: call}) })
}

// editAttrs changes the attributes of f and of its calls alike.
func (l *link) editAttrs(f *ir.Function, edit func(*ir.Module, *ir.AttrList) *ir.AttrList) {
	f.SetAttrs(edit(f.Module(), f.Attrs()))
	for _, v := range l.calls {
		call := ir.Call{Value: v}
		if edited := edit(f.Module(), call.Attrs()); edited != call.Attrs() {
			call.SetAttrs(edited)
			l.editedCalls = true
		}
	}
}

// allowOtherMemory lets a function do to any memory what it may do through its arguments, of which one is
// about to become a global.
func allowOtherMemory(m *ir.Module, attrs *ir.AttrList) *ir.AttrList {
	if !attrs.Func().Has(ir.AttrMemory) {
		return attrs
	}
	effects := attrs.Func().Memory()
	return attrs.With(m, ir.OnFunc, (effects | effects.At(ir.ArgMem).On(ir.OtherMem)).Attr())
}

func allowPoisonResult(m *ir.Module, attrs *ir.AttrList) *ir.AttrList {
	if i := attrs.FindParam(ir.AttrReturned); i >= 0 {
		attrs = attrs.Without(m, ir.OnParam(i), ir.AttrReturned)
	}
	return attrs.Without(m, ir.OnResult, ir.AttrNoUndef, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull)
}

// describe gives an argument or result the range or nonnull that its channel proves.
func describe(f *ir.Function, place ir.AttrPlace, ch *channel) {
	switch known := ch.parts[0]; {
	case hasFields(ch.typ) || known.mayBeUndef:
	case known.level == nonNull:
		f.AddAttrs(place, ir.AttrNonNull.Attr())
	case known.level == bounded:
		r := *known.bounds
		if old, ok := f.Attrs().At(place).Get(ir.AttrRange); ok {
			r = r.Intersect(constrange.New(old.Intervals()[0].Lo, old.Intervals()[0].Hi))
		}
		if !r.IsEmpty() {
			f.AddAttrs(place, ir.AttrRange.OfIntervals(ir.Interval{Lo: r.Lower(), Hi: r.Upper()}))
		}
	}
}
