// Package smt builds formulas over bit vectors and floats, and has z3 solve them.
//
// A truth value is a bit vector of width 1. Terms are hash-consed and lightly
// simplified as they are made, so equal terms are one pointer and many formulas
// never reach the solver. Variables and functions are known to the solver by
// number alone: no caller's text becomes SMT-LIB.
package smt

import (
	"errors"

	"github.com/ir-opt/iropt/ir/apint"
)

type op uint8

const (
	opConst op = iota
	opVar
	opApply
	opNot
	opAnd
	opOr
	opXor
	opIte
	opEq
	opUlt
	opSlt
	opAdd
	opSub
	opMul
	opUDiv
	opSDiv
	opURem
	opSRem
	opShl
	opLShr
	opAShr
	opConcat
	opExtract
	opSExt
	opFloat
)

// A node is what makes two terms the same.
type node struct {
	op       op
	width    int
	exponent int // the bits of a float's exponent; 0 for a bit vector
	args     [3]*Term
	number   uint64 // a small constant, the number of a variable or function, or the lowest extracted bit
	text     string // a wide constant, or the SMT-LIB name of an operation on floats
}

// A Term is an immutable bit vector or float. The operands of an operation must
// come from one builder and, unless it says otherwise, have one width.
type Term struct {
	node
	builder *Builder
	id      int
	value   apint.Int
	marked  bool
}

// ErrTooLarge is the value with which a builder panics when its budget is spent.
var ErrTooLarge = errors.New("the formula is too large")

// A Builder makes terms, for one goroutine.
type Builder struct {
	terms     map[node]*Term
	functions map[function]uint64
	budget    int
}

type function struct {
	name         string
	from, result int
}

// NewBuilder returns a builder that does about budget operations. That also
// bounds the depth of its terms.
func NewBuilder(budget int) *Builder {
	return &Builder{terms: map[node]*Term{}, functions: map[function]uint64{}, budget: budget}
}

// Charge takes n operations from the budget.
func (b *Builder) Charge(n int) {
	if b.budget -= n; b.budget < 0 {
		panic(ErrTooLarge)
	}
}

func (b *Builder) intern(n node) *Term {
	b.Charge(1 + n.width/256)
	t := b.terms[n]
	if t == nil {
		t = &Term{node: n, builder: b, id: len(b.terms)}
		for _, arg := range t.operands() {
			t.marked = t.marked || arg.marked
		}
		b.terms[n] = t
	}
	return t
}

func (n *node) operands() []*Term {
	count := 0
	for count < len(n.args) && n.args[count] != nil {
		count++
	}
	return n.args[:count]
}

// Const returns a constant.
func (b *Builder) Const(x apint.Int) *Term {
	n := node{op: opConst, width: x.Width()}
	if x.IsUint64() {
		n.number = x.Uint64()
	} else {
		n.text = string(x.AppendBytes(nil, false))
	}
	t := b.intern(n)
	t.value = x
	return t
}

// Uint returns x, truncated or zero-extended to the width.
func (b *Builder) Uint(width int, x uint64) *Term { return b.Const(apint.New(width, x)) }

// Bool returns a truth value.
func (b *Builder) Bool(x bool) *Term { return b.Const(apint.FromBool(x)) }

// Var returns a new variable.
func (b *Builder) Var(width int) *Term {
	return b.intern(node{op: opVar, width: width, number: uint64(len(b.terms))})
}

// MarkedVar returns a new variable whose presence in a term shows in [Term.IsMarked].
func (b *Builder) MarkedVar(width int) *Term {
	t := b.Var(width)
	t.marked = true
	return t
}

// Apply returns the result of an unknown function, which is identified by its
// name, which may be any text, and by the widths.
func (b *Builder) Apply(name string, width int, args ...*Term) *Term {
	arg := b.Bool(false)
	if len(args) > 0 {
		arg = Concat(args...)
	}
	f := function{name, arg.width, width}
	number, ok := b.functions[f]
	if !ok {
		number = uint64(len(b.functions))
		b.functions[f] = number
	}
	return b.intern(node{op: opApply, width: width, number: number, args: [3]*Term{arg}})
}

// Width returns the number of bits.
func (t *Term) Width() int { return t.width }

// ID returns a number that no other term of the builder has.
func (t *Term) ID() int { return t.id }

// IsMarked reports whether t contains a variable from [Builder.MarkedVar].
func (t *Term) IsMarked() bool { return t.marked }

// Value returns the value of a constant.
func (t *Term) Value() (apint.Int, bool) { return t.value, t.op == opConst }

// IsZero reports whether t is the constant 0, which for a truth value is false.
func (t *Term) IsZero() bool { return t.op == opConst && t.value.IsZero() }

// IsOnes reports whether t is the constant -1, which for a truth value is true.
func (t *Term) IsOnes() bool { return t.op == opConst && t.value.IsAllOnes() }

// Like returns the constant x with t's width.
func (t *Term) Like(x uint64) *Term { return t.builder.Uint(t.width, x) }

// Branches takes apart a term that [Term.Ite] made.
func (t *Term) Branches() (condition, then, otherwise *Term, ok bool) {
	return t.args[0], t.args[1], t.args[2], t.op == opIte
}

// A Rewriter replaces variables in terms, and remembers its results.
type Rewriter struct {
	// Replace returns what stands for a variable, or nil to keep it. It is asked
	// once for each.
	Replace func(variable *Term) *Term
	// OnlyMarked keeps all variables but the marked ones, without asking.
	OnlyMarked bool

	done map[*Term]*Term
}

// Rewrite returns t with its variables replaced.
func (r *Rewriter) Rewrite(t *Term) *Term {
	if t.op == opConst || r.OnlyMarked && !t.marked {
		return t
	}
	if result := r.done[t]; result != nil {
		return result
	}
	t.builder.Charge(1)
	result, n := t, t.node
	for i, arg := range t.operands() {
		n.args[i] = r.Rewrite(arg)
	}
	if n.args != t.args {
		result = t.builder.simplify(n)
	} else if t.op == opVar {
		if with := r.Replace(t); with != nil {
			result = with
		}
	}
	if r.done == nil {
		r.done = map[*Term]*Term{}
	}
	r.done[t] = result
	return result
}

// subterms returns each term in the roots once, operands first.
func subterms(roots ...*Term) []*Term {
	var order []*Term
	seen := map[*Term]bool{}
	var visit func(*Term)
	visit = func(t *Term) {
		if !seen[t] {
			seen[t] = true
			for _, arg := range t.operands() {
				visit(arg)
			}
			order = append(order, t)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// Variables returns the variables in the terms, each once.
func Variables(roots ...*Term) []*Term { return withOp(opVar, roots) }

func withOp(o op, roots []*Term) []*Term {
	var found []*Term
	for _, t := range subterms(roots...) {
		if t.op == o {
			found = append(found, t)
		}
	}
	return found
}
