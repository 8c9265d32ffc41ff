// Package symbolic decides refinement with a solver.
//
// Both functions are turned into formulas over one world: the arguments, the
// initial memory, and what unknown calls do. The scheme follows Lopes et al.,
// "Alive2: Bounded Translation Validation for LLVM" (PLDI 2021).
//
// The model errs in two known ways, and tracks both. Where it allows too little,
// as past the last unrolled iteration of a loop, an execution gives up, and
// nothing is proved. Where it allows too much, as by not knowing what a callee
// computes, the world is in doubt, and nothing is refuted.
package symbolic

import (
	"fmt"

	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// A lane is one integer, float or pointer. The bits of a pointer are its address.
type lane struct {
	bits, poison *smt.Term
	object       *smt.Term // the provenance of a pointer, and otherwise nil
}

// A value is the lanes of a scalar, vector or aggregate, flattened.
type value []lane

// Limits on the types that are modelled.
const (
	maxLanes = 256
	maxWidth = 4096
)

// A world is what the two executions share.
type world struct {
	*smt.Builder
	yes, no        *smt.Term
	layout         *ir.DataLayout
	undefInputs    bool
	hasEvents      bool
	library        *target.Library
	usesUndefInput bool // whether undefInputs makes a difference

	args    []argument
	objects objectTable
	choices map[*smt.Term]*choice
	settler smt.Rewriter
	reads   []location // of the initial memory

	doubt   *smt.Term // under which the model may allow what cannot happen
	doubts  []caveat
	giveUps []caveat
}

// A caveat is a limit of the model, and the condition under which it matters.
type caveat struct {
	when *smt.Term
	what string
}

// An argument has, for each lane, whether it is undef instead of its value.
type argument struct {
	value value
	undef []*smt.Term
}

// An unmodelled is the panic that ends the encoding of something unsupported.
type unmodelled string

func (u unmodelled) Error() string { return "not modelled: " + string(u) }

func unsupported(format string, args ...any) { panic(unmodelled(fmt.Sprintf(format, args...))) }

func newWorld(source, other *ir.Function, undefInputs bool, budget int) *world {
	b := smt.NewBuilder(budget)
	w := &world{
		Builder: b, yes: b.Bool(true), no: b.Bool(false), doubt: b.Bool(false),
		library: target.LibraryOf(source.Module()),
		layout:  source.Module().Layout(), undefInputs: undefInputs, choices: map[*smt.Term]*choice{},
	}
	w.settler = smt.Rewriter{OnlyMarked: true, Replace: func(v *smt.Term) *smt.Term { return w.choices[v].usual }}
	for i, arg := range source.Args() {
		// What makes the source undefined need not be tried.
		defined := arg.ArgAttrs().Has(ir.AttrNoUndef)
		var a argument
		for _, t := range laneTypes(arg.Type()) {
			l, undef := lane{bits: w.Var(t.Width()), poison: w.no}, w.no
			if t.IsPointer() {
				l.object = w.foreignObject(w.Var(foreignBits), l.bits)
			}
			if !defined {
				l.poison = w.Var(1)
			}
			if !defined && undefInputs {
				undef, w.usesUndefInput = w.Var(1), true
			}
			a.value, a.undef = append(a.value, l), append(a.undef, undef)
		}
		if arg.ArgAttrs().PassesCopy() != other.Args()[i].ArgAttrs().PassesCopy() {
			unsupported("a parameter that is a copy in only one function")
		}
		w.args = append(w.args, a)
	}
	return w
}

// doubtIf forbids counterexamples in which the condition holds.
func (w *world) doubtIf(when *smt.Term, what string) {
	if when = w.settle(when); !when.IsZero() {
		w.doubt = w.doubt.Or(when)
		w.doubts = append(w.doubts, caveat{when, what})
	}
}

// inexact forbids all counterexamples.
func (w *world) inexact(what string) { w.doubtIf(w.yes, what) }

// laneTypes returns the type of each lane of a value of type t.
func laneTypes(t *ir.Type) []*ir.Type { return appendLaneTypes(nil, t, 0) }

func appendLaneTypes(types []*ir.Type, t *ir.Type, depth int) []*ir.Type {
	const maxDepth = 4
	switch {
	case t.IsVoid():
	case t.IsInt() && t.Width() <= maxWidth, t.IsFloat(), t.IsPointer() && isPlainPointer(t):
		types = append(types, t)
	case (t.IsFixedVector() || t.IsAggregate()) && depth < maxDepth && t.Len() <= uint64(maxLanes>>(2*depth)):
		for i := range t.Len() {
			if types = appendLaneTypes(types, t.ElemAt(i), depth+1); len(types) > maxLanes {
				unsupported("a value of more than %d lanes", maxLanes)
			}
		}
	default:
		unsupported("the type %.80v", t)
	}
	return types
}

func isPlainPointer(t *ir.Type) bool {
	return t.AddrSpace() == 0 && t.Width() == t.IndexType().Width() && t.Width() >= 16 && t.Width() <= 64 && t.Width()%8 == 0
}

// mapTerms applies f to each term of a lane.
func (l lane) mapTerms(f func(*smt.Term) *smt.Term) lane {
	l.bits, l.poison = f(l.bits), f(l.poison)
	if l.object != nil {
		l.object = f(l.object)
	}
	return l
}

func (v value) mapTerms(f func(*smt.Term) *smt.Term) value {
	mapped := make(value, len(v))
	for i, l := range v {
		mapped[i] = l.mapTerms(f)
	}
	return mapped
}

// terms lists the terms of all lanes.
func (v value) terms() []*smt.Term {
	var all []*smt.Term
	v.mapTerms(func(t *smt.Term) *smt.Term {
		all = append(all, t)
		return t
	})
	return all
}

// poisonIf returns l with one more cause of poison.
func (l lane) poisonIf(when *smt.Term) lane {
	l.poison = l.poison.Or(when)
	return l
}

func pickLane(c *smt.Term, x, y lane) lane {
	l := lane{bits: c.Ite(x.bits, y.bits), poison: c.Ite(x.poison, y.poison)}
	if x.object != nil {
		l.object = c.Ite(x.object, y.object)
	}
	return l
}

func pickValue(c *smt.Term, x, y value) value {
	v := make(value, len(x))
	for i := range v {
		v[i] = pickLane(c, x[i], y[i])
	}
	return v
}

// zeroLane returns the zero of a scalar type.
func (w *world) zeroLane(t *ir.Type) lane {
	l := lane{bits: w.Uint(t.Width(), 0), poison: w.no}
	if t.IsPointer() {
		l.object = w.objectID(nullObject)
	}
	return l
}
