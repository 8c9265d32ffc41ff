package trial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/analysis/refine/internal/witness"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/interp"
)

// difference returns how the target's run fails to refine the source's, without the inputs, or nil.
func difference(s, t *run) *witness.Counterexample {
	found := func(reason, source, target string) *witness.Counterexample {
		return &witness.Counterexample{Reason: reason, Source: s.describe() + source, Target: t.describe() + target}
	}
	switch {
	case t.result.Outcome == interp.Undefined:
		return found(witness.Undefined, "", "")
	case !slices.EqualFunc(s.events, t.events, func(a, b event) bool { return a.callee == b.callee && slices.EqualFunc(a.args, b.args, valueRefines) }):
		return found(witness.Calls, "", "")
	case s.result.Outcome != t.result.Outcome:
		return found(witness.Ending, "", "")
	case s.result.Outcome == interp.Returned && !valueRefines(s.result.Value, t.result.Value):
		return found(witness.Result, "", "")
	}
	for n, e := range s.events {
		for i := range e.pointed {
			if a, b := firstDifference(e.pointed[i], t.events[n].pointed[i]); a != "" {
				where := fmt.Sprintf(" from argument %d of call %d", i+1, n+1)
				return found(witness.Memory, ", with "+a+where, ", with "+b+where)
			}
		}
	}
	if s.result.Outcome > interp.Unwound {
		return nil
	}
	for _, g := range slices.Concat(s.regions, t.regions) {
		if g.attrs.PassesCopy() || g.attrs.Has(ir.AttrDeadOnReturn) || g.attrs.Has(ir.AttrDeadOnUnwind) && s.result.Outcome == interp.Unwound {
			continue
		}
		if g.Kind() == interp.InputObject && !slices.Contains(s.regions, g) {
			continue // it was compared as the source's
		}
		if a, b := firstDifference(s.contents(g), t.contents(g)); a != "" {
			return found(witness.Memory, fmt.Sprintf(", leaving %s of %v", a, g), fmt.Sprintf(", leaving %s of %v", b, g))
		}
	}
	return nil
}

// contents returns the final bytes of this run's region that is like one of either run.
func (r *run) contents(like *region) []interp.Byte {
	i := slices.IndexFunc(r.regions, func(g *region) bool { return g.Kind() == like.Kind() && g.String() == like.String() })
	if i < 0 {
		return like.initial
	}
	contents, err := r.regions[i].Bytes()
	if err != nil {
		r.doubt = err.Error()
	}
	return contents
}

// firstDifference describes the first byte of the source that the target's does not refine.
func firstDifference(source, target []interp.Byte) (a, b string) {
	for i := range min(len(source), len(target)) {
		s, t := source[i], target[i]
		wrong := t.Poison | ^s.Undef&(t.Undef|(s.Value^t.Value))
		if hasOwnAddress(s.Origin) || hasOwnAddress(t.Origin) {
			if wrong = t.Poison | ^s.Undef&t.Undef; !sameObject(s.Origin, t.Origin) {
				wrong |= ^s.Undef
			}
		}
		if wrong&^s.Poison != 0 {
			return fmt.Sprintf("%s at offset %d", describeByte(s), i), fmt.Sprintf("%s at offset %d", describeByte(t), i)
		}
	}
	return "", ""
}

// hasOwnAddress reports whether an object, which may be nil, can be at different addresses in the two runs.
func hasOwnAddress(o *interp.Object) bool { return o != nil && o.Kind() != interp.InputObject }

// isReplaceable reports whether a pass may put another object in the place of this one.
func isReplaceable(o *interp.Object) bool {
	return hasOwnAddress(o) && (o.Kind() != interp.GlobalObject || o.Site() == nil || o.IsReadOnly() && o.Site().Op() != ir.OpFunction)
}

// sameObject reports whether two objects may be each other's counterparts. nil may be any.
func sameObject(s, t *interp.Object) bool {
	return s == nil || t == nil || isReplaceable(s) || isReplaceable(t) || s.String() == t.String()
}

func scalars(v interp.Value) []interp.Value {
	if v.Type() == nil {
		return nil
	}
	if !v.Type().IsVector() && !v.Type().IsAggregate() {
		return []interp.Value{v}
	}
	const maxElements = 4096
	var all []interp.Value
	for i := 0; i < v.Len() && max(i, len(all)) < maxElements; i++ {
		all = append(all, scalars(v.Elem(i))...)
	}
	return all
}

func valueRefines(source, target interp.Value) bool {
	return slices.EqualFunc(scalars(source), scalars(target), scalarRefines)
}

func scalarRefines(s, t interp.Value) bool {
	if s.IsPoison() || t.IsPoison() || s.Bits().Width() != t.Bits().Width() {
		return s.IsPoison()
	}
	sObject, sOffset := s.Object()
	tObject, tOffset := t.Object()
	if s.IsDefined() && t.IsDefined() && (hasOwnAddress(sObject) || hasOwnAddress(tObject)) {
		if sObject == nil || tObject == nil {
			return s.Bits().IsZero() == t.Bits().IsZero()
		}
		return isReplaceable(sObject) || isReplaceable(tObject) || sameObject(sObject, tObject) && sOffset == tOffset
	}
	return s.Bits().Xor(t.Bits()).Or(t.UndefBits()).IsSubsetOf(s.UndefBits())
}

func describeByte(b interp.Byte) string {
	switch {
	case b.Poison != 0:
		return "poison"
	case b.Undef != 0:
		return "undef"
	case hasOwnAddress(b.Origin):
		return fmt.Sprintf("part of a pointer to %v", b.Origin)
	}
	return fmt.Sprintf("0x%02x", b.Value)
}

func (r *run) describe() string {
	const maxShown = 12
	var text strings.Builder
	for _, e := range r.events[:min(len(r.events), maxShown)] {
		args := make([]string, len(e.args))
		for i, arg := range e.args {
			args[i] = arg.String()
		}
		fmt.Fprintf(&text, "calls %s(%s) = %v, then ", e.callee, strings.Join(args, ", "), e.result)
	}
	if len(r.events) > maxShown {
		fmt.Fprintf(&text, "makes %d more calls, then ", len(r.events)-maxShown)
	}
	switch r.result.Outcome {
	case interp.Returned:
		return text.String() + "returns " + r.result.Value.String()
	case interp.Undefined:
		return text.String() + "has undefined behavior: " + r.result.Reason
	case interp.Unwound:
		return text.String() + "throws"
	}
	return text.String() + "does not return"
}

// describeInputs makes the run's inputs once more, since it has overwritten them.
func (r *run) describeInputs() []witness.Input {
	const maxShown = 32
	fresh := &run{plan: r.plan, function: r.function, seed: r.seed, machine: interp.New(r.function.Module(), interp.Options{})}
	var inputs []witness.Input
	for i, arg := range r.function.Args() {
		inputs = append(inputs, witness.Input{Name: witness.ArgName(arg), Value: r.args[i].String()})
	}
	if !r.usesMemory || fresh.makeInputs() != nil {
		return inputs
	}
	for _, g := range r.regions {
		isArgument := slices.ContainsFunc(r.args, func(arg interp.Value) bool {
			o, _ := arg.Object()
			return o == g.Object
		})
		if isArgument || g.Kind() == interp.GlobalObject {
			var text []string
			contents := fresh.contents(g)
			for _, b := range contents[:min(len(contents), maxShown)] {
				text = append(text, strings.TrimPrefix(describeByte(b), "0x"))
			}
			inputs = append(inputs, witness.Input{Name: "first bytes of " + g.String(), Value: strings.Join(text, " ")})
		}
	}
	return inputs
}
