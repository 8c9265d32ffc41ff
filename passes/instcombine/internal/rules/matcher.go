// Package rules rewrites instructions by the rules in this folder's .rules files, which are compiled
// into match_gen.go. The tests prove every rule, and run its generated code against the constant folder.
package rules

//go:generate go run ../rulegen

import (
	"github.com/ir-opt/iropt/ir"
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

	root, result *ir.Value
	rule         string
}

// Rewrite returns the value that the first matching rule puts in v's place, and that rule's name, or
// nil. It inserts the new instructions and leaves v as it is. A constant operand of an operation that
// commutes is found only on the right.
func (m *Matcher) Rewrite(v *ir.Value) (replacement *ir.Value, rule string) {
	if m.root = v; m.dispatch(v) {
		return m.result, m.rule
	}
	return nil, ""
}

func (m *Matcher) rewrote(rule string, result *ir.Value) bool {
	m.rule, m.result = rule, result
	return true
}

// A kind is what the decision tree switches on: an opcode, an intrinsic, or any constant.
type kind uint16

const (
	isConstant     = kind(ir.OpConstInt)
	firstIntrinsic = kind(ir.NumOpcodes)
)

func kindOf(v *ir.Value) kind {
	if v.Op() != ir.OpCall {
		return min(kind(v.Op()), isConstant)
	}
	if call, _ := v.AsCall(); call.HasBundles() || call.Has(ir.AttrStrictFP) || v.IsMustTail() {
		return kind(ir.OpCall)
	}
	return firstIntrinsic + kind(v.Intrinsic())
}

func (m *Matcher) compare(p ir.Predicate, flags ir.Flags, x, y *ir.Value) *ir.Value {
	if folded := fold.Compare(p, flags, x, y); folded != nil {
		return folded
	}
	return m.Builder.Cmp(p, x, y).SetFlags(flags)
}

// make returns an operation of type t, or the constant that it folds to.
func (m *Matcher) make(k kind, flags ir.Flags, t *ir.Type, operands ...*ir.Value) *ir.Value {
	if k >= firstIntrinsic {
		return m.makeIntrinsic(intrinsic.ID(k-firstIntrinsic), flags, t, operands)
	}
	op := ir.Opcode(k)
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
	made := m.root.Function().Arena().NewInstr(op, t, operands...).SetFlags(flags)
	if op == ir.OpSelect && m.root.Op() == op && m.root.Operand(0) == operands[0] {
		made.CopyMetadata(m.root, ir.MDProf, ir.MDUnpredictable)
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
