package indvars

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
)

// orders are the two ways to read an integer, by the flags that forbid wrapping in them.
var orders = [...]ir.Flags{ir.NSW, ir.NUW}

// simplifyUsers applies what is known of the counters' values to the instructions that use them.
func (s *simplifier) simplifyUsers() {
	for _, v := range s.affine {
		switch v.Op() {
		case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
			s.addFlags(v)
		}
	}
	for _, v := range s.users {
		switch {
		case !v.HasUses():
		case v.Op() == ir.OpICmp:
			s.simplifyCompare(v)
		case v.Op().IsDivRem():
			s.simplifyDivision(v)
		case v.Op() == ir.OpCall:
			s.simplifyCall(v)
		}
	}
}

// valuesAt returns the range that an operand has at its user.
func (s *simplifier) valuesAt(user *ir.Value, i int, order ir.Flags) constrange.Range {
	v, preference := user.Operand(i), constrange.Unsigned
	if order == ir.NSW {
		preference = constrange.Signed
	}
	r := s.Values(v, order)
	if v.Op() == ir.OpPhi && v.Block() != user.Block() { // the loop's test may lie between them
		r = r.IntersectPreferring(values.At(s.c.Cache, user).RangeByContext(v), preference)
	}
	return r
}

func (s *simplifier) neverWraps(v *ir.Value, op ir.Opcode, order ir.Flags) bool {
	return values.RangeOverflow(op, order, s.valuesAt(v, 0, order), s.valuesAt(v, 1, order)) == constrange.NeverOverflows
}

func (s *simplifier) addFlags(v *ir.Value) {
	for _, order := range orders {
		if !v.HasFlags(order) && s.neverWraps(v, v.Op(), order) {
			v.SetFlags(v.Flags() | order)
			s.note("no-wrap flags added")
		}
	}
}

func (s *simplifier) isNonNegative(v *ir.Value) bool { return s.Values(v, ir.NSW).IsAllNonNegative() }

func (s *simplifier) simplifyCompare(cmp *ir.Value) {
	if truth, known := s.Compare(cmp.Predicate(), cmp.Operand(0), cmp.Operand(1)); known {
		s.replace(cmp, ir.ConstBool(cmp.Type(), truth))
		s.note("comparisons decided")
	}
}

func (s *simplifier) simplifyDivision(v *ir.Value) {
	x, y, op := v.Operand(0), v.Operand(1), v.Op()
	if op == ir.OpSDiv || op == ir.OpSRem {
		if !s.isNonNegative(x) || !s.isNonNegative(y) {
			return
		}
		if op = ir.OpURem; v.Op() == ir.OpSDiv {
			op = ir.OpUDiv
		}
	}
	switch below, known := s.Compare(ir.ULT, x, y); {
	case known && below && op == ir.OpURem:
		s.replace(v, x)
	case known && below:
		s.replace(v, ir.Zero(v.Type()))
	case op != v.Op():
		unsigned := ir.Before(v).Binary(op, x, y).SetFlags(v.Flags())
		unsigned.TakeName(v)
		s.replace(v, unsigned)
	default:
		return
	}
	s.note("divisions simplified")
}

// simplifyCall decides a minimum or maximum, or the check of an arithmetic operation.
func (s *simplifier) simplifyCall(call *ir.Value) {
	if pred, x, y := match.MinMax(call); x != nil {
		if first, known := s.Compare(pred.NonStrict(), x, y); known {
			if !first {
				x = y
			}
			s.replace(call, x)
			s.note("comparisons decided")
		}
	} else if op, order, ok := match.Checked(call.Intrinsic()); ok && s.neverWraps(call, op, order) {
		result := ir.Before(call).Binary(op, call.Operand(0), call.Operand(1)).SetFlags(order)
		s.maybeDead = append(s.maybeDead, result)
		for _, user := range slices.Collect(call.Users()) {
			if user.Op() != ir.OpExtractValue {
				continue
			}
			if s.note("overflow checks removed"); user.Indices()[0] == 0 {
				s.replace(user, result)
			} else {
				s.replace(user, ir.Zero(user.Type()))
			}
		}
	}
}

// maxMerged is how many counters each is compared with.
const maxMerged = 16

// mergeCounters replaces each counter that has the values of another, or their low bits.
func (s *simplifier) mergeCounters() (merged bool) {
	var counters []induction.Counter
	for _, v := range s.affine {
		if phi, ok := v.AsPhi(); ok && isSimple(s.Counter(phi)) {
			counters = append(counters, s.Counter(phi))
		}
	}
	slices.SortStableFunc(counters, func(x, y induction.Counter) int { return int(y.Phi.Type().Bits()) - int(x.Phi.Type().Bits()) })
	kept := counters[:0]
	for _, c := range counters {
		if slices.ContainsFunc(kept, func(into induction.Counter) bool { return s.merge(c, into) }) {
			s.note("counters merged")
			merged = true
		} else if len(kept) < maxMerged {
			kept = append(kept, c)
		}
	}
	return merged
}

// isSimple reports whether the next value of a counter is one operation on it and a step.
func isSimple(c induction.Counter) bool {
	return c.Next != c.Phi && c.Next.NumOperands() == 2 && (c.Next.Operand(0) == c.Phi || c.Next.Operand(1) == c.Phi)
}

// merge replaces c by into if it can, and leaves into no more poisonous than c was.
func (s *simplifier) merge(c, into induction.Counter) bool {
	if !c.Next.SameOperation(into.Next, 0) && (c.Next.Op() != ir.OpAdd || into.Next.Op() != ir.OpAdd) || c.Next.Op() == ir.OpOr {
		return false
	}
	step, intoStep := stepOf(c), stepOf(into)
	if c.Phi.Type() == into.Phi.Type() {
		if c.Start != into.Start || step != intoStep {
			return false
		}
		into.Next.DropFlags(^c.Next.Flags())
		s.replace(c.Phi, into.Phi)
		if s.editor.Dom.InstrDominates(into.Next, c.Next) && s.editor.CanReplace(c.Next, into.Next) {
			s.replace(c.Next, into.Next)
		}
		return true
	}
	startOrders, sameStart := extendsIn(c.Start, into.Start)
	stepOrders, sameStep := extendsIn(step, intoStep)
	if !sameStart || !sameStep || !s.c.Target().Machine.FreeTruncate {
		return false
	}
	into.Next.DropFlags(^(c.Next.Flags() & startOrders & stepOrders))
	s.replace(c.Phi, ir.Before(s.loop.Header().FirstInsertionPoint()).Trunc(into.Phi, c.Phi.Type()))
	return true
}

func stepOf(c induction.Counter) *ir.Value {
	if c.Next.Operand(0) == c.Phi {
		return c.Next.Operand(1)
	}
	return c.Next.Operand(0)
}

// extendsIn returns the orders in which two constants are one number, and whether there is any.
func extendsIn(narrow, wide *ir.Value) (equalIn ir.Flags, ok bool) {
	x, isNarrow := narrow.Int()
	y, isWide := wide.Int()
	if !isNarrow || !isWide {
		return 0, false
	}
	if x.SExt(y.Width()).Eq(y) {
		equalIn |= ir.NSW
	}
	if x.ZExt(y.Width()).Eq(y) {
		equalIn |= ir.NUW
	}
	return equalIn, equalIn != 0
}
