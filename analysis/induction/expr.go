package induction

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
)

// An Expr is an integer that is fixed when the loop is entered: a constant plus multiples of atoms,
// wrapping at its width. It is immutable. The zero Expr means "unknown".
type Expr struct {
	offset apint.Int
	terms  []term // by the serial numbers of their atoms, and without zero factors
	known  bool
}

type term struct {
	factor apint.Int
	atom   *atom
}

// An atom is a part of an expression that is not linear.
type atom struct {
	kind   atomKind
	value  *ir.Value // of an opaque one; a pointer stands for its address
	x, y   Expr      // the operands of the others
	width  int
	serial int
	size   int // of the tree below

	values    constrange.Range // of an opaque one, if hasValues
	hasValues bool
	expanded  *ir.Value // nil until it is computed in the preheader
	pinned    bool      // an opaque one that may be undef, and is frozen since a count uses it twice
}

type atomKind uint8

const (
	opaque atomKind = iota
	zext
	sext
	trunc
	frozen
	product
	quotient // unsigned, by a constant other than zero
	umin
	umax
	smin
	smax
)

var atomNames = [...]string{"", "zext", "sext", "trunc", "freeze", "mul", "udiv", "umin", "umax", "smin", "smax"}

// Const returns the expression that is c.
func Const(c apint.Int) Expr { return Expr{offset: c, known: true} }

// IsKnown reports whether e is not the zero Expr.
func (e Expr) IsKnown() bool { return e.known }

// Width returns the number of bits of e.
func (e Expr) Width() int { return e.offset.Width() }

// Const returns the value of e, if it is a constant.
func (e Expr) Const() (apint.Int, bool) { return e.offset, e.known && len(e.terms) == 0 }

// IsZero reports whether e is the constant 0.
func (e Expr) IsZero() bool { return e.known && len(e.terms) == 0 && e.offset.IsZero() }

// Plus returns e + c.
func (e Expr) Plus(c apint.Int) Expr {
	e.offset = e.offset.Add(c)
	return e
}

// Add returns e + o.
func (e Expr) Add(o Expr) Expr {
	if len(e.terms) == 0 {
		return o.Plus(e.offset)
	}
	sum := e.Plus(o.offset)
	if len(o.terms) == 0 {
		return sum
	}
	sum.terms = append(make([]term, 0, len(e.terms)+len(o.terms)), e.terms...)
	for _, t := range o.terms {
		i, found := slices.BinarySearchFunc(sum.terms, t, func(x, y term) int { return x.atom.serial - y.atom.serial })
		if !found {
			sum.terms = slices.Insert(sum.terms, i, t)
		} else if sum.terms[i].factor = sum.terms[i].factor.Add(t.factor); sum.terms[i].factor.IsZero() {
			sum.terms = slices.Delete(sum.terms, i, i+1)
		}
	}
	return sum
}

// Sub returns e - o.
func (e Expr) Sub(o Expr) Expr { return e.Add(o.neg()) }

func (e Expr) neg() Expr { return e.Times(apint.AllOnes(e.Width())) }

// Times returns e * c.
func (e Expr) Times(c apint.Int) Expr {
	if c.IsOne() {
		return e
	}
	scaled := Const(e.offset.Mul(c))
	for _, t := range e.terms {
		if factor := t.factor.Mul(c); !factor.IsZero() {
			scaled.terms = append(scaled.terms, term{factor, t.atom})
		}
	}
	return scaled
}

// Distance returns e - o, if they have one width and that is a constant.
func (e Expr) Distance(o Expr) (apint.Int, bool) {
	sameTerm := func(x, y term) bool { return x.atom == y.atom && x.factor.Eq(y.factor) }
	if !e.known || !o.known || e.Width() != o.Width() || !slices.EqualFunc(e.terms, o.terms, sameTerm) {
		return apint.Int{}, false
	}
	return e.offset.Sub(o.offset), true
}

// Equal reports whether two expressions have the same form.
func (e Expr) Equal(o Expr) bool {
	d, ok := e.Distance(o)
	return ok && d.IsZero() || !e.known && !o.known
}

// Remainder returns the unsigned e modulo n, if its form decides that.
func (e Expr) Remainder(n uint64) (uint64, bool) {
	divisor := apint.New(max(e.Width(), 64), n)
	if !e.known || len(e.terms) > 0 && (!divisor.IsPowerOfTwo() || e.variableZeros() < divisor.Log2()) {
		return 0, false
	}
	return e.offset.ZExt(divisor.Width()).URem(divisor).Uint64(), true
}

// variableZeros returns how many low bits are zero in all the terms.
func (e Expr) variableZeros() int {
	zeros := e.Width()
	for _, t := range e.terms {
		zeros = min(zeros, t.factor.TrailingZeros())
	}
	return zeros
}

// soleAtom returns the atom to which e adds a constant, or nil.
func (e Expr) soleAtom() *atom {
	if len(e.terms) == 1 && e.terms[0].factor.IsOne() {
		return e.terms[0].atom
	}
	return nil
}

func (e Expr) size() (n int) {
	for _, t := range e.terms {
		n += t.atom.size
	}
	return n
}

func (t *atom) expr() Expr {
	return Expr{offset: apint.Zero(t.width), terms: []term{{apint.One(t.width), t}}, known: true}
}

// String returns e in a form like "4 * %n - smax(%a, 1) + 3".
func (e Expr) String() string {
	if !e.known {
		return "unknown"
	}
	var text strings.Builder
	write := func(factor apint.Int, name string) {
		switch {
		case text.Len() > 0 && factor.IsNegative():
			text.WriteString(" - ")
		case text.Len() > 0:
			text.WriteString(" + ")
		case factor.IsNegative():
			text.WriteString("-")
		}
		switch digits := factor.Abs().AppendUnsigned(nil); {
		case name == "":
			text.Write(digits)
		case factor.Abs().IsOne():
			text.WriteString(name)
		default:
			fmt.Fprintf(&text, "%s * %s", digits, name)
		}
	}
	for _, t := range e.terms {
		write(t.factor, t.atom.String())
	}
	if len(e.terms) == 0 || !e.offset.IsZero() {
		write(e.offset, "")
	}
	return text.String()
}

func (t *atom) String() string {
	switch {
	case t.kind == opaque:
		return strings.TrimPrefix(t.value.OperandString(), t.value.Type().String()+" ")
	case t.y.known:
		return fmt.Sprintf("%s(%v, %v)", atomNames[t.kind], t.x, t.y)
	}
	return fmt.Sprintf("%s(%v)", atomNames[t.kind], t.x)
}
