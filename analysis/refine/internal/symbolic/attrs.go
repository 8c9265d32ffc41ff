package symbolic

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/analysis/refine/internal/promise"
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
)

// promises are attributes and metadata whose breach is undefined behavior that the
// model does not see. One in the source may excuse a counterexample. One in the
// target may be false, unless the source makes it too.
type promises struct {
	made         []promiseKey
	set          map[promiseKey]bool
	hiddenAccess bool // some access goes through a pointer whose origin is not plain
}

type promiseKey struct{ what, detail string }

func (p *promises) add(what, detail string) {
	if p.set == nil {
		p.set = map[promiseKey]bool{}
	}
	key := promiseKey{what, detail}
	p.made, p.set[key] = append(p.made, key), true
}

func (e *execution) promise(what, detail string) {
	e.inexact(what)
	e.promises.add(what, detail)
}

// identity tells constants apart. Those of two modules always differ.
func identity(v *ir.Value) string { return fmt.Sprintf("%p", v) }

// isValueAttr reports whether applyAttrs models an attribute.
func isValueAttr(kind ir.AttrKind) bool {
	switch kind {
	case ir.AttrNoUndef, ir.AttrNonNull, ir.AttrAlign, ir.AttrRange, ir.AttrNoFPClass,
		ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
		return true
	}
	return false
}

// isHint reports whether an attribute says nothing about what a function computes.
func isHint(a ir.Attr) bool {
	switch a.Kind() {
	case ir.AttrString:
		return a.Key() != "alloc-family" && !strings.HasSuffix(a.Key(), "-fp-math")
	case ir.AttrAlwaysInline, ir.AttrCold, ir.AttrHot, ir.AttrInlineHint, ir.AttrMinSize, ir.AttrNoInline,
		ir.AttrOptSize, ir.AttrOptNone, ir.AttrUWTable, ir.AttrNonLazyBind, ir.AttrNoRedZone, ir.AttrNoMerge,
		ir.AttrStackProtect, ir.AttrStackProtectReq, ir.AttrStackProtectStrong, ir.AttrMustProgress,
		ir.AttrZeroExt, ir.AttrSignExt, ir.AttrInReg, ir.AttrImmArg, ir.AttrNoImplicitFloat:
		return true
	}
	return false
}

// applyAttrs returns x, of type t, as it is after passing a parameter or result with these attributes.
func (e *execution) applyAttrs(x value, t *ir.Type, sets ...*ir.AttrSet) value {
	x = slices.Clone(x)
	for _, set := range sets {
		for _, a := range set.All() {
			if isValueAttr(a.Kind()) && !(a.Kind() == ir.AttrAlign && set.PassesCopy()) {
				for i, laneType := range laneTypes(t) {
					x[i] = x[i].poisonIf(e.violates(x[i].bits, laneType, a))
				}
			}
		}
	}
	for _, set := range sets {
		size, sizeOrNull := set.Number(ir.AttrDereferenceable), set.Number(ir.AttrDereferenceableOrNull)
		if set.Has(ir.AttrNoUndef) || size > 0 || sizeOrNull > 0 {
			x = e.allDefinite(x)
		}
		e.requireBytes(x, size, false)
		e.requireBytes(x, sizeOrNull, true)
	}
	return x
}

// violates returns whether an attribute makes a lane poison.
func (e *execution) violates(x *smt.Term, t *ir.Type, a ir.Attr) *smt.Term {
	switch a.Kind() {
	case ir.AttrNonNull:
		return x.Is(0)
	case ir.AttrAlign:
		return e.isAligned(x, ir.Align(a.Number())).Not()
	case ir.AttrRange:
		return within(x, e.Const(a.Intervals()[0].Lo), e.Const(a.Intervals()[0].Hi)).Not()
	case ir.AttrNoFPClass:
		return e.isClass(e.float(x, t), ir.FPClass(a.Number()))
	}
	return e.no
}

func within(x, lo, hi *smt.Term) *smt.Term { return x.Sub(lo).Ult(hi.Sub(lo)) }

// requireBytes makes it undefined behavior if size bytes at a pointer cannot be read.
func (e *execution) requireBytes(x value, size uint64, orNull bool) {
	if size == 0 {
		return
	}
	p := x[0]
	e.giveUpIf(p.object.Is(wildObject), "a pointer made from an integer")
	live := e.isLive(e.memory, p.object).Or(isIn(p.object, foreignBits).Not())
	e.undefinedIf(e.holds(p, e.sizeTerm(size)).And(live).Or(p.bits.Is(0).And(e.Bool(orNull))).Not())
	// Passes take the promise to last, whatever is called afterwards.
	e.doubtIf(e.reached.And(e.Apply("frees any", 1, e.clock)), "freeing a dereferenceable object")
}

// applyMetadata returns the result of v as its metadata leaves it.
func (e *execution) applyMetadata(v *ir.Value, x value) value {
	m := v.Module()
	var attrs []ir.Attr
	for kind, node := range v.Attachments() {
		number, _ := node.Operand(0).Uint64()
		switch kind {
		case ir.MDRange:
			for i, l := range x {
				x[i] = l.poisonIf(e.inRanges(l.bits, node).Not())
			}
		case ir.MDNonNull:
			attrs = append(attrs, ir.AttrNonNull.Attr())
		case ir.MDNoUndef:
			attrs = append(attrs, ir.AttrNoUndef.Attr())
		case ir.MDAlign:
			attrs = append(attrs, ir.AttrAlign.Of(number))
		case ir.MDDereferenceable:
			attrs = append(attrs, ir.AttrDereferenceable.Of(number))
		case ir.MDDereferenceableOrNull:
			attrs = append(attrs, ir.AttrDereferenceableOrNull.Of(number))
		default:
			if promise.IsUnchecked(kind) {
				e.promise("!"+m.MDKindName(kind), describeNode(node, 4)+e.subject(v))
			}
		}
	}
	if len(attrs) == 0 {
		return x
	}
	return e.applyAttrs(x, v.Type(), m.AttrSet(attrs...))
}

func (e *execution) inRanges(x *smt.Term, ranges *ir.Metadata) *smt.Term {
	inside := e.no
	for pair := range slices.Chunk(ranges.Operands(), 2) {
		inside = inside.Or(within(x, e.constant(pair[0].Const())[0].bits, e.constant(pair[1].Const())[0].bits))
	}
	return inside
}

// subject names what the metadata of v is about, alike in both functions.
func (e *execution) subject(v *ir.Value) string {
	if access, ok := v.AsAccess(); ok {
		return fmt.Sprint(v.Op(), e.settle(e.use(access.Pointer())[0].bits).ID())
	}
	return fmt.Sprint(v.Op(), e.clock.ID())
}

// describeNode spells out the top of a node, alike in any module.
func describeNode(n *ir.Metadata, depth int) string {
	const maxOperands = 8
	if number, ok := n.Uint64(); ok {
		return fmt.Sprint(number)
	}
	text := fmt.Sprintf("%q%d", n.Text(), n.NumOperands())
	for i := 0; depth > 0 && i < min(n.NumOperands(), maxOperands); i++ {
		text += "(" + describeNode(n.Operand(i), depth-1) + ")"
	}
	return text
}

func (e *execution) enterFunction() {
	for i, arg := range e.function.Args() {
		attrs, x := arg.ArgAttrs(), slices.Clone(e.args[i].value)
		for j, l := range x {
			x[j] = e.undefIf(e.args[i].undef[j], l)
		}
		if attrs.Has(ir.AttrByVal) {
			t := attrs.Type(ir.AttrByVal)
			align := max(ir.Align(attrs.Number(ir.AttrAlign)), t.Align())
			x = value{e.local("a byval copy", t.Size(), align, true).pointer(e.world)}
		}
		x = e.applyAttrs(x, arg.Type(), attrs)
		if attrs.Has(ir.AttrDereferenceable) || attrs.Has(ir.AttrDereferenceableOrNull) {
			e.objects.unfreeable = append(e.objects.unfreeable, x[0].object)
		}
		if attrs.Has(ir.AttrWritable) && attrs.Has(ir.AttrDereferenceable) {
			e.undefinedIf(e.isWritable(x[0].object).Not())
		}
		e.define(arg, x, e.yes)
	}
}

// checkPromises holds an access through p, the value of pointer, against the function's attributes.
func (e *execution) checkPromises(pointer *ir.Value, p lane, how ir.ModRef) {
	root := promise.Root(pointer)
	if allowed, known := promise.Allowed(e.function, root); !known {
		e.promises.hiddenAccess = true
	} else if how&^allowed != 0 {
		e.undefinedIf(e.yes)
	}
	for _, arg := range e.function.Args() {
		if arg != root && (arg.ArgAttrs().Has(ir.AttrNoAlias) || arg.ArgAttrs().Has(ir.AttrSRet)) {
			e.doubtIf(p.object.Eq(e.values[arg].value[0].object), "noalias")
			e.promises.add("noalias", fmt.Sprint(arg.ArgIndex()))
		}
	}
}

func (e *execution) leaveFunction() {
	f := e.function
	if e.exit != nil {
		e.state = e.exit.state
		e.undefinedIf(e.Bool(f.Has(ir.AttrNoReturn)))
		e.exit.values[0] = e.applyAttrs(e.exit.values[0], f.Signature().Result(), f.Attrs().Result())
		e.exit.reached = e.reached
	}
	for place, set := range f.Attrs().All() {
		for _, a := range set.All() {
			if !e.isChecked(place, a) {
				e.promise(a.Kind().String(), fmt.Sprint(place, a))
			}
		}
	}
}

// isChecked reports whether the encoding of the function has all that one of its attributes means.
func (e *execution) isChecked(place ir.AttrPlace, a ir.Attr) bool {
	alone := len(e.events) == 0
	switch a.Kind() {
	case ir.AttrNoReturn, ir.AttrNoUnwind, ir.AttrWillReturn, ir.AttrByVal, ir.AttrWritable:
		return true
	case ir.AttrNoFree:
		return alone || place == ir.OnFunc
	case ir.AttrNoRecurse, ir.AttrNoSync, ir.AttrNoCallback, ir.AttrConvergent, ir.AttrNoBuiltin:
		return alone
	case ir.AttrMemory, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly:
		return alone && !e.promises.hiddenAccess
	case ir.AttrNoAlias:
		return alone && place != ir.OnResult
	case ir.AttrCaptures:
		return !promise.Escapes(e.function.Args()[place.Param()])
	}
	return isValueAttr(a.Kind()) || isHint(a)
}
