package sccp

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/fold"
)

// visit works out the fact of an instruction or argument from the facts so far.
func (s *solver) visit(v *ir.Value) {
	if v.IsTerminator() {
		s.visitTerminator(v)
	}
	if s.link != nil && s.exchange(v) || !v.HasResult() || s.cells[v.ID()].level == varying {
		return
	}
	switch op := v.Op(); {
	case op == ir.OpPhi:
		s.visitPhi(ir.Phi{Value: v})
	case op == ir.OpSelect:
		s.visitSelect(v)
	case op == ir.OpExtractValue && hasFields(v.Operand(0).Type()) && len(v.Indices()) == 1:
		s.raiseAll(v, s.part(v.Operand(0), int(v.Indices()[0])))
	case op == ir.OpInsertValue && hasFields(v.Type()):
		s.visitInsert(v)
	case op == ir.OpCall && mayFold(ir.Call{Value: v}):
		s.visitCall(v)
	case op.IsPure() || op == ir.OpLoad:
		s.raiseAll(v, s.operation(v, v.NumOperands()))
	default:
		s.raiseAll(v, s.declaredFact(v))
	}
}

func (s *solver) visitPhi(phi ir.Phi) {
	if phi.NumIncoming() > maxIncoming {
		s.raiseAll(phi.Value, unknown)
		return
	}
	for part := range numParts(phi.Type()) {
		joined := s.part(phi.Value, part)
		for i := 0; i < phi.NumIncoming() && joined.level != varying; i++ {
			if s.mayTake(phi.IncomingBlock(i), phi.Block()) {
				joined, _ = s.join(partType(phi.Type(), part), joined, s.partAt(phi.OperandUse(i), part))
			}
		}
		s.raise(phi.Value, part, joined)
	}
}

func (s *solver) visitSelect(sel *ir.Value) {
	cond := s.operand(sel, 0)
	if cond.level == unreached {
		return
	}
	for part := range numParts(sel.Type()) {
		if cond.level != constant || !cond.value.IsZero() {
			s.raise(sel, part, s.partAt(sel.OperandUse(1), part))
		}
		if cond.level != constant || !cond.value.IsOne() {
			s.raise(sel, part, s.partAt(sel.OperandUse(2), part))
		}
	}
}

func (s *solver) visitInsert(insert *ir.Value) {
	for i := range numParts(insert.Type()) {
		switch path := insert.Indices(); {
		case i != int(path[0]):
			s.raise(insert, i, s.part(insert.Operand(0), i))
		case len(path) == 1:
			s.raise(insert, i, s.operand(insert, 1))
		default:
			s.raise(insert, i, unknown)
		}
	}
}

// mayFold reports whether a call may be to an intrinsic or a math function that is known here.
func mayFold(call ir.Call) bool {
	callee := call.Target()
	return callee != nil && !call.IsMustTail() && (callee.IsIntrinsic() || call.Type().IsFloat())
}

func (s *solver) visitCall(call *ir.Value) {
	op, noWrap, isChecked := match.Checked(call.Intrinsic())
	if !isChecked {
		s.raiseAll(call, s.operation(call, ir.Call{Value: call}.NumArgs()))
		return
	}
	x, y := s.operand(call, 0), s.operand(call, 1)
	if x.level == unreached || y.level == unreached {
		return
	}
	t := call.Operand(0).Type()
	xRange, yRange := x.strictRange(t), y.strictRange(t)
	s.raise(call, 0, s.fact(t, constrange.Binary(op, 0, xRange, yRange)))
	overflows := unknown
	if answer := values.RangeOverflow(op, noWrap, xRange, yRange); answer != constrange.MayOverflow {
		overflows = constantFact(ir.ConstBool(call.Type().ElemAt(1), answer.Always()))
	}
	s.raise(call, 1, overflows)
}

// operation returns the fact of an instruction that is a function of its first n operands.
func (s *solver) operation(inst *ir.Value, n int) fact {
	var factBuffer [4]fact
	var constantBuffer [4]*ir.Value
	facts, constants := factBuffer[:0], constantBuffer[:0]
	for i := range n {
		f := s.operand(inst, i)
		switch {
		case f.level == unreached:
			return f
		case f.level == vague && f.value.IsPoison() && values.PropagatesPoison(inst, i):
			return constantFact(ir.Poison(inst.Type()))
		case f.value != nil:
			constants = append(constants, f.value)
		}
		facts = append(facts, f)
	}
	if len(constants) == n {
		if c := fold.WithOperands(inst, constants); c != nil {
			return constantFact(c)
		}
	}
	switch t := inst.Type(); {
	case inst.Op() == ir.OpICmp:
		return compared(inst, facts[0], facts[1])
	case inst.Op() == ir.OpGEP:
		keepsNonNull := inst.HasFlags(ir.NUW) || inst.HasFlags(ir.InBounds) && !s.function.NullIsValid(t.AddrSpace())
		if t.IsPointer() && keepsNonNull && !facts[0].mayBeUndef && facts[0].isNonNull() {
			return fact{level: nonNull}
		}
	case t.Scalar().IsInt() && inst.Op() != ir.OpExtractValue:
		declared, _ := values.DeclaredRange(inst)
		return s.fact(t, declared.Intersect(values.OperationRange(inst, func(operand *ir.Value) constrange.Range {
			i := 0
			for inst.Operand(i) != operand {
				i++
			}
			return facts[i].strictRange(operand.Type())
		})))
	}
	return s.declaredFact(inst)
}

func compared(cmp *ir.Value, x, y fact) fact {
	t := cmp.Operand(0).Type()
	rangeOf := func(f fact) constrange.Range {
		switch {
		case t.Scalar().IsInt():
			return f.looseRange(t)
		case f.level == constant && f.value.IsZero():
			return constrange.Single(apint.Zero(t.Width()))
		case f.isNonNull():
			return constrange.Region(ir.NE, apint.Zero(t.Width()))
		}
		return constrange.Full(t.Width())
	}
	if truth, known := rangeOf(x).Compare(cmp.Predicate(), rangeOf(y)); known {
		return constantFact(ir.ConstBool(cmp.Type(), truth))
	}
	return unknown
}
