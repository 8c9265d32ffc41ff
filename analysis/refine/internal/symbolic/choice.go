package symbolic

import (
	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
)

// A choice is a variable for something that the IR leaves open. The target must
// be right for all its choices, and the source for some.
type choice struct {
	variable *smt.Term
	owner    *execution
	role     role
	// origin is what the choice is about. Choices of the two functions with one
	// origin are likely to be made alike.
	origin *smt.Term
	// usual is an answer without choices of undef in it.
	usual *smt.Term
}

type role uint8

const (
	// roleUndef is chosen anew at each use of a value. Its variable is marked.
	roleUndef role = iota
	// roleProbe looks for a second value of something that must have only one.
	roleProbe
	// roleFreeze and roleOther are made once, and all uses agree on them.
	roleFreeze
	roleOther
)

func (e *execution) choose(r role, origin, usual *smt.Term) *smt.Term {
	if r == roleOther && origin.IsMarked() { // it is made anew with the undef that it follows from
		r = roleUndef
	}
	c := &choice{owner: e, role: r, origin: e.settle(origin), usual: e.settle(usual)}
	if r == roleUndef {
		c.variable = e.MarkedVar(usual.Width())
	} else {
		c.variable = e.Var(usual.Width())
	}
	e.choices[c.variable] = c
	e.made = append(e.made, c)
	return c.variable
}

// chooseLane returns any value of l's type.
func (e *execution) chooseLane(r role, l lane) lane {
	chosen := lane{bits: e.choose(r, l.bits, l.bits), poison: e.no}
	if l.object != nil {
		chosen.object = e.choose(r, l.object, l.object)
	}
	return chosen
}

// undefIf returns l, or undef if the condition holds.
func (e *execution) undefIf(when *smt.Term, l lane) lane {
	if when.IsZero() {
		return l
	}
	undef := e.chooseLane(roleUndef, l)
	undef.poison = l.poison
	return pickLane(when, undef, l)
}

// rechoose returns a function that gives each undef in a term a new variable.
func (w *world) rechoose(r role) func(*smt.Term) *smt.Term {
	rewriter := smt.Rewriter{OnlyMarked: true, Replace: func(v *smt.Term) *smt.Term {
		c := w.choices[v]
		return c.owner.choose(r, c.origin, c.usual)
	}}
	return rewriter.Rewrite
}

// settle gives each undef in a term its usual value.
func (w *world) settle(t *smt.Term) *smt.Term { return w.settler.Rewrite(t) }

// definite makes it undefined behavior for l to be poison or to have several
// values, and returns its one value.
func (e *execution) definite(l lane) lane {
	other, one := l.mapTerms(e.rechoose(roleProbe)), l.mapTerms(e.settle)
	e.undefinedIf(one.poison.Or(other.poison).Or(other.bits.Ne(one.bits)))
	if l.object != nil {
		e.undefinedIf(other.object.Ne(one.object))
	}
	one.poison = e.no
	return one
}

func (e *execution) allDefinite(v value) value {
	result := make(value, len(v))
	for i, l := range v {
		result[i] = e.definite(l)
	}
	return result
}

func (e *execution) freeze(v *ir.Value) value {
	frozen := e.use(v).mapTerms(e.rechoose(roleFreeze))
	for i, l := range frozen {
		if !l.poison.IsZero() {
			frozen[i] = pickLane(l.poison, e.chooseLane(roleFreeze, l), l)
			frozen[i].poison = e.no
		}
	}
	return frozen
}
