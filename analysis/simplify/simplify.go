// Package simplify finds a constant or an existing value that can stand for an operation.
//
//	if v := simplify.Instruction(c.Cache, inst); v != nil { inst.ReplaceAllUsesWith(v) }
//
// It never creates or changes an instruction, and the operation need not exist. The answer, or nil
// for none, refines the operation: it may be defined where that is poison or undefined. It is a
// constant or something that the operands are computed from, so it is available wherever they are.
package simplify

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

// maxDepth bounds how often a rule may ask whether another operation simplifies.
const maxDepth = 3

// A Query is the place of an operation. The zero Query gives answers that hold everywhere,
// but unless it is given an instruction, it takes subnormal numbers not to be flushed.
type Query struct {
	facts   values.Query
	depth   int8
	noUndef bool
}

// At returns the query for an operation just before inst. The arguments are those of [values.At]: a pass
// whose edits have outdated the dominator tree passes no cache.
func At(cache *analysis.Cache, inst *ir.Value) Query { return Query{facts: values.At(cache, inst)} }

// From returns the query at the place of facts, which it asks what it needs.
func From(facts values.Query) Query { return Query{facts: facts} }

// At returns q moved to another instruction of the function.
func (q Query) At(inst *ir.Value) Query {
	q.facts = q.facts.At(inst)
	return q
}

// WithoutUndef returns a query that picks no value for undef, for a caller that would otherwise have two
// different picks made for one use.
func (q Query) WithoutUndef() Query {
	q.noUndef = true
	return q
}

// Shallow returns a query that tries only the rules that need no search. It suits a pass that instcombine follows.
func (q Query) Shallow() Query {
	q.facts, q.depth = q.facts.Shallow(), maxDepth
	return q
}

// Instruction simplifies an instruction where it stands. One with side effects must stay even so.
func Instruction(cache *analysis.Cache, inst *ir.Value) *ir.Value {
	return At(cache, inst).Instruction(inst)
}

// Instruction simplifies an instruction as if it stood at q's place.
func (q Query) Instruction(inst *ir.Value) *ir.Value {
	var v *ir.Value
	switch op := inst.Op(); {
	case op == ir.OpPhi:
		v = q.phi(inst, inst.Operand)
	case op == ir.OpLoad:
		v = load(inst, inst.Operand(0))
	case op.IsPure() || op == ir.OpCall && inst.HasResult():
		var buffer [8]*ir.Value
		v = q.WithOperands(inst, inst.AppendOperands(buffer[:0]))
	}
	if v == inst {
		return ir.Poison(inst.Type()) // only unreachable code is its own operand
	}
	return v
}

// WithOperands simplifies an instruction as if it had these operands, one for each of its own.
func (q Query) WithOperands(inst *ir.Value, x []*ir.Value) *ir.Value {
	op, flags := inst.Op(), inst.Flags()
	if op != ir.OpPhi && allConstant(x) && !inst.IsMustTail() {
		if c := fold.WithOperands(inst, x); c != nil {
			return fold.Constant(c)
		}
	}
	// The rules learn from the place whether subnormals are flushed.
	if q.facts.Place() == nil && op != ir.OpPhi && len(x) > 0 && x[0].Type().Scalar().IsFloat() {
		if f := inst.Function(); f != nil && fold.MayFlushDenormals(f) {
			return nil
		}
	}
	switch op {
	case ir.OpLoad:
		return load(inst, x[0])
	case ir.OpGEP:
		return q.GEP(flags, ir.GEP{Value: inst}.SourceType(), x[0], x[1:]...)
	case ir.OpICmp, ir.OpFCmp:
		return q.Compare(inst.Predicate(), flags, x[0], x[1])
	case ir.OpCall:
		return q.call(ir.Call{Value: inst}, x[:ir.Call{Value: inst}.NumArgs()])
	case ir.OpPhi:
		return q.phi(inst, func(i int) *ir.Value { return x[i] })
	case ir.OpSelect:
		return q.Select(flags, x[0], x[1], x[2])
	case ir.OpFNeg:
		return q.FNeg(flags, x[0])
	case ir.OpFreeze:
		return q.Freeze(x[0])
	case ir.OpExtractValue:
		return q.ExtractValue(x[0], inst.Indices()...)
	case ir.OpInsertValue:
		return q.InsertValue(x[0], x[1], inst.Indices()...)
	case ir.OpExtractElement:
		return q.ExtractElement(x[0], x[1])
	case ir.OpInsertElement:
		return q.InsertElement(x[0], x[1], x[2])
	case ir.OpShuffleVector:
		return q.Shuffle(x[0], x[1], x[2])
	}
	if op.IsBinary() {
		return q.Binary(op, flags, x[0], x[1])
	} else if op.IsCast() {
		return q.Cast(op, flags, x[0], inst.Type())
	}
	return nil
}

// Binary simplifies one of the 18 binary operations.
func (q Query) Binary(op ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	if x.IsConstant() {
		if y.IsConstant() && !q.mayFlush(x) {
			if c := fold.Binary(op, flags, x, y); c != nil {
				return c
			}
		}
		if op.IsCommutative() {
			x, y = y, x
		}
	}
	if x.IsPoison() || y.IsPoison() {
		return ir.Poison(x.Type())
	}
	if op.TakesFloats() {
		return q.floatBinary(op, flags, x, y)
	}
	if v := q.integerBinary(op, flags, x, y); v != nil {
		return v
	}
	return q.indirectly(op, x, y)
}

// Freeze simplifies a freeze.
func (q Query) Freeze(x *ir.Value) *ir.Value { return when(q.facts.NeverUndefOrPoison(x), x) }

func load(inst, pointer *ir.Value) *ir.Value {
	if inst.IsVolatile() {
		return nil
	}
	if c := fold.Load(pointer, inst.Type()); c != nil {
		return c
	}
	// Where in a constant that is the same all over makes no difference.
	base := pointer
	for i := 0; i < maxDepth && base.Operator() == ir.OpGEP; i++ {
		base = base.Operand(0)
	}
	if g, ok := base.AsGlobal(); ok && g.Constant && g.HasDefinitiveInit() && g.Init().IsZero() && inst.Type().Scalar().Width() > 0 {
		return ir.Zero(inst.Type())
	}
	return nil
}

// phi returns the value that all entries have, where undef and poison can be taken for it.
func (q Query) phi(phi *ir.Value, entry func(int) *ir.Value) *ir.Value {
	var common *ir.Value
	hasUndef, hasPoison := false, false
	for i := range phi.NumOperands() {
		switch v := entry(i); {
		case v == phi || v == common:
		case v.IsPoison():
			hasPoison = true
		case q.isUndef(v):
			hasUndef = true
		case common != nil:
			return nil
		default:
			common = v
		}
	}
	switch {
	case common == nil && hasUndef:
		return ir.Undef(phi.Type())
	case common == nil:
		return ir.Poison(phi.Type())
	case (hasUndef || hasPoison) && !q.facts.IsAvailableIn(common, phi.Block()):
		return nil
	}
	return when(!hasUndef || q.facts.NeverPoison(common), common)
}

// deeper returns the query for an operation that a rule makes up, if the budget allows one.
func (q Query) deeper() (Query, bool) {
	q.depth++
	return q, q.depth <= maxDepth
}

// isUndef reports whether v is an undef or poison for which any value may be picked.
func (q Query) isUndef(v *ir.Value) bool { return v.IsPoison() || v.Op() == ir.OpUndef && !q.noUndef }

// mayFlush reports whether v is a floating-point value in a function that may flush subnormals.
func (q Query) mayFlush(v *ir.Value) bool {
	place := q.facts.Place()
	return place != nil && v.Type().Scalar().IsFloat() && fold.MayFlushDenormals(place.Function())
}

// holds reports whether an icmp is certain to be true.
func (q Query) holds(pred ir.Predicate, x, y *ir.Value) bool {
	q, ok := q.deeper()
	if !ok {
		return false
	}
	v := q.Compare(pred, 0, x, y)
	return v != nil && v.IsOne()
}

func allConstant(operands []*ir.Value) bool {
	return !slices.ContainsFunc(operands, func(v *ir.Value) bool { return !v.IsConstant() })
}

func when(condition bool, v *ir.Value) *ir.Value {
	if condition {
		return v
	}
	return nil
}

// boolType returns the type of a comparison of values like v.
func boolType(v *ir.Value) *ir.Type { return v.Type().WithScalar(v.Module().Int(1)) }
