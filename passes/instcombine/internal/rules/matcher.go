// Package rules rewrites instructions by the rules in this folder's .rules files, which are compiled
// into table_gen.go. The tests prove every rule, and run its generated code against the constant folder.
package rules

//go:generate go run ../rulegen

import (
	"math/bits"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/knownbits"
)

// Facts answers what rules ask about values, as they are at the instruction that is being rewritten.
// The methods are those of values.Query.
type Facts interface {
	KnownBits(v *ir.Value) knownbits.Bits
	SignBits(v *ir.Value) int
	IsNonZero(v *ir.Value) bool
	IsPowerOfTwo(v *ir.Value, orZero bool) bool
	AreDisjoint(x, y *ir.Value) bool
	NeverUndefOrPoison(v *ir.Value) bool
}

// A Matcher applies rules, on one goroutine.
type Matcher struct {
	// Builder must stand before the instruction that is being rewritten.
	Builder *ir.Builder
	Facts   Facts

	// What each node of the pattern that is being tried has matched. Node 0 is the root.
	values     [maxNodes]*ir.Value
	ints       [maxNodes]apint.Int
	predicates [maxNodes]ir.Predicate
	swaps      [maxNodes]uint8 // 1 where the first two operands are taken in the other order
}

// Rewrite returns the value that the first matching rule puts in v's place, and that rule's name, or
// nil. It inserts the new instructions and leaves v as it is. A constant operand of an operation that
// commutes is found only on the right.
func (m *Matcher) Rewrite(v *ir.Value) (replacement *ir.Value, rule string) {
	root := &index[kindOf(v)]
	if len(root.attempts) == 0 {
		return nil, ""
	}
	first, second := kindOf(v.Operand(0)), isOther
	if v.NumOperands() > 1 {
		second = kindOf(v.Operand(1))
	}
	predicate := ir.Predicate(0)
	if v.Op().IsCompare() {
		predicate = v.Predicate()
	}
	for i := range root.groups {
		group := &root.groups[i]
		for set := group.byFirst[first] & group.bySecond[second] & group.byPredicate[predicate]; set != 0; set &= set - 1 {
			a := root.attempts[i*groupSize+bits.TrailingZeros64(set)]
			if result := m.try(a.rule, v, a.swap); result != nil {
				return result, a.rule.name
			}
		}
	}
	return nil, ""
}

func (m *Matcher) compare(p ir.Predicate, flags ir.Flags, x, y *ir.Value) *ir.Value {
	if folded := fold.Compare(p, flags, x, y); folded != nil {
		return folded
	}
	return m.Builder.Cmp(p, x, y).SetFlags(flags)
}

// make returns an operation of type t, or the constant that it folds to.
func (m *Matcher) make(k kind, flags ir.Flags, t *ir.Type, operands ...*ir.Value) *ir.Value {
	op, root := operators[k].opcode, m.values[0]
	if op == ir.OpCall {
		return m.makeIntrinsic(operators[k].intrinsic, flags, t, operands)
	}
	var folded *ir.Value
	switch {
	case op.IsBinary():
		folded = fold.Binary(op, flags, operands[0], operands[1])
	case op.IsCast():
		folded = fold.Cast(op, flags, operands[0], t)
	case op == ir.OpFNeg:
		folded = fold.FNeg(flags, operands[0])
	}
	if folded != nil {
		return folded
	}
	made := root.Function().Arena().NewInstr(op, t, operands...).SetFlags(flags)
	if op == ir.OpSelect && root.Op() == op && root.Operand(0) == operands[0] {
		made.CopyMetadata(root, ir.MDProf, ir.MDUnpredictable)
	}
	return m.Builder.Insert(made)
}

func (m *Matcher) makeIntrinsic(id intrinsic.ID, flags ir.Flags, t *ir.Type, args []*ir.Value) *ir.Value {
	if id == intrinsic.Abs || id == intrinsic.Ctlz || id == intrinsic.Cttz {
		args[1] = args[1].Lane() // the flag is a scalar even for vectors
	}
	if folded := fold.Intrinsic(id, flags, t, args...); folded != nil {
		return folded
	}
	overloads := []*ir.Type{t, args[0].Type()}
	if id != intrinsic.SCmp && id != intrinsic.UCmp {
		overloads = overloads[:1]
	}
	return m.Builder.Intrinsic(id, overloads, args...).SetFlags(flags)
}

// MayRetype reports whether moving a computation from one integer type to another is no worse for the
// target: it never leaves a common or legal width for one that is neither, and never widens such a one.
func MayRetype(from, to *ir.Type) bool {
	if from.IsVector() {
		return true
	}
	layout := from.Module().Layout()
	legal := func(t *ir.Type) bool { return t.Width() == 1 || layout.IsLegalWidth(t.Width()) }
	common := func(t *ir.Type) bool { return t.Width() == 8 || t.Width() == 16 || t.Width() == 32 }
	if to.Width() < from.Width() && common(to) || legal(to) {
		return true
	}
	return !legal(from) && !common(from) && to.Width() <= from.Width()
}
