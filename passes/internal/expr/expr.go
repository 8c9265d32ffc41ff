// Package expr tells when two instructions compute the same, for the passes that remove the second.
package expr

import (
	"strings"

	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir"
)

// A Class says on what an instruction's result depends.
type Class uint8

// The classes.
const (
	Opaque   Class = iota // it cannot be reused
	Pure                  // on its operands alone
	ReadOnly              // a call: on its operands and on memory
)

// ClassOf returns the class of an instruction. Loads and phis are opaque.
func ClassOf(v *ir.Value) Class {
	switch op := v.Op(); {
	case op == ir.OpPhi || op == ir.OpAlloca:
		return Opaque
	case op.IsPure() || op.IsDivRem():
		return Pure
	case op != ir.OpCall || !v.HasResult() || v.Type().IsTokenLike() || v.IsMustTail():
		return Opaque
	}
	call := ir.Call{Value: v}
	switch access := v.Access(); {
	case call.Has(ir.AttrStrictFP) && isQuietConstrained(call):
		return Pure
	// A coroutine may go on in another thread, which even memory(none) calls can tell.
	case access.Writes() || call.Has(ir.AttrStrictFP) || v.Function().Has(ir.AttrPresplitCoroutine):
		return Opaque
	case access.Reads():
		return ReadOnly
	}
	return Pure
}

// isQuietConstrained reports whether a call is a constrained operation that neither reads the rounding
// mode nor has to raise its exceptions.
func isQuietConstrained(call ir.Call) bool {
	for _, arg := range call.Args() {
		if node, ok := arg.AsMetadata(); ok && (node.Text() == "round.dynamic" || node.Text() == "fpexcept.strict") {
			return false
		}
	}
	return call.Target() != nil && strings.HasPrefix(call.Target().Name(), "llvm.experimental.constrained.")
}

// An Expr is the operation of an instruction applied to operands, which need not be its own.
type Expr struct {
	Inst     *ir.Value
	Operands []*ir.Value
}

// PointerHash returns a hash of a value's identity.
func PointerHash(v *ir.Value) uint64 { return intern.MixPointer(0, v) }

// Hash returns a hash that is equal for expressions that are the same, or opposite comparisons.
func (e Expr) Hash() uint64 {
	x := e.Operands
	switch op := e.Inst.Op(); {
	case op.IsCompare():
		p := e.Inst.Predicate()
		return intern.Mix(PointerHash(x[0])+PointerHash(x[1]), uint64(min(p, p.Swapped(), p.Inverse(), p.Inverse().Swapped())))
	case op == ir.OpSelect:
		condition, _ := stripNot(x[0])
		if condition.Op().IsCompare() {
			return intern.Mix(PointerHash(x[1])+PointerHash(x[2]), PointerHash(condition.Operand(0))+PointerHash(condition.Operand(1)))
		}
		return intern.Mix(PointerHash(x[1])+PointerHash(x[2]), PointerHash(condition))
	case commutes(e.Inst):
		return intern.MixPointers(intern.Mix(e.Inst.OperationHash(), PointerHash(x[0])+PointerHash(x[1])), x[2:])
	}
	if offset, ok := e.forwardOffset(); ok {
		return intern.MixPointer(uint64(offset), x[0])
	}
	return intern.MixPointers(e.Inst.OperationHash(), x)
}

// forwardOffset returns what a getelementptr adds, if its indices are constants and not negative.
func (e Expr) forwardOffset() (int64, bool) {
	if e.Inst.Op() != ir.OpGEP {
		return 0, false
	}
	for i, index := range e.Operands[1:] {
		if n, ok := index.Int64(); !ok || n < 0 || n >= 1<<24 || index != e.Inst.Operand(i+1) {
			return 0, false
		}
	}
	return ir.GEP{Value: e.Inst}.ConstOffset()
}

func commutes(v *ir.Value) bool {
	if v.Intrinsic().IsCommutative() {
		attrs := ir.Call{Value: v}.Attrs()
		return attrs.Param(0) == attrs.Param(1)
	}
	return v.Op().IsCommutative()
}

func stripNot(v *ir.Value) (operand *ir.Value, negated bool) {
	if v.Op() == ir.OpXor && v.Operand(1).IsAllOnes() && !v.Operand(1).ContainsPoison() && !v.Operand(1).ContainsUndef() {
		return v.Operand(0), true
	}
	return v, false
}

// A Relation says how the results of two expressions compare.
type Relation uint8

// The relations. They hold where flags and metadata make neither poison.
const (
	Unrelated Relation = iota
	Same
	Opposite // of comparisons
)

// RelationTo returns how e's result compares with that of an instruction, which may have been erased.
func (e Expr) RelationTo(other *ir.Value) Relation {
	v, x := e.Inst, e.Operands
	switch {
	case other.Block() == nil || v.Op() != other.Op() || v.Type() != other.Type():
		return Unrelated
	case v.Op().IsCompare():
		return compareRelation(v.Predicate(), x[0], x[1], other)
	case e.isSame(other):
		return Same
	}
	return Unrelated
}

func compareRelation(p ir.Predicate, x, y, other *ir.Value) Relation {
	if x != other.Operand(0) {
		p, x, y = p.Swapped(), y, x
	}
	switch {
	case x != other.Operand(0) || y != other.Operand(1):
	case p == other.Predicate():
		return Same
	case p.Inverse() == other.Predicate():
		return Opposite
	}
	return Unrelated
}

func (e Expr) isSame(other *ir.Value) bool {
	v, x := e.Inst, e.Operands
	if v.Op() == ir.OpSelect {
		relation := conditionRelation(x[0], other.Operand(0))
		return relation == Same && x[1] == other.Operand(1) && x[2] == other.Operand(2) ||
			relation == Opposite && x[1] == other.Operand(2) && x[2] == other.Operand(1)
	}
	if offset, ok := e.forwardOffset(); ok {
		var room [8]*ir.Value
		otherOffset, ok := Expr{other, other.AppendOperands(room[:0])}.forwardOffset()
		return ok && offset == otherOffset && x[0] == other.Operand(0)
	}
	if !v.SameOperation(other, ir.AnyCallAttrs) || v.IsConvergent() && v.Block() != other.Block() {
		return false
	}
	first := 0
	if commutes(v) && x[0] == other.Operand(1) && x[1] == other.Operand(0) {
		first = 2
	}
	for i := first; i < len(x); i++ {
		if x[i] != other.Operand(i) {
			return false
		}
	}
	return true
}

func conditionRelation(a, b *ir.Value) Relation {
	a, aNegated := stripNot(a)
	b, bNegated := stripNot(b)
	relation := Unrelated
	if a == b {
		relation = Same
	} else if a.Op().IsCompare() && a.Op() == b.Op() && a.Flags() == b.Flags() {
		relation = compareRelation(a.Predicate(), a.Operand(0), a.Operand(1), b)
	}
	if relation != Unrelated && aNegated != bNegated {
		return Same + Opposite - relation
	}
	return relation
}

// Negate returns the opposite of the constant true or false.
func Negate(truth *ir.Value) *ir.Value { return truth.Module().Bool(truth.IsZero()) }
