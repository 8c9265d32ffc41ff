package simplifycfg

// Switches, and branches on equality with a constant, are both tests of one value against cases. Tests
// of the same value that follow each other become one.

import (
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

const (
	maxCopiedCases = 128  // over all the predecessors that a switch is copied into
	maxMergedCases = 1024 // of a switch that grows case by case, which rewrites it each time
)

// An arm is one edge of a test. The default has no value.
type arm struct {
	value  *ir.Value
	target *ir.Block
	weight uint64
}

// A valueTest is a terminator, read as a switch.
type valueTest struct {
	value     *ir.Value
	cases     []arm
	otherwise arm
	weighted  bool
}

// caseConstant returns a constant as the integer that a switch would have for it, or nil.
func caseConstant(c *ir.Value) *ir.Value {
	switch t := c.Type(); {
	case c.Op() == ir.OpConstInt:
		return c
	case !c.IsConstant() || !t.IsPointer() || t.IsNonIntegral() || t.IndexType() != t.IntPtrType():
		return nil
	case c.Op() == ir.OpNull:
		return ir.Zero(t.IntPtrType())
	case c.Operator() == ir.OpIntToPtr && c.Operand(0).Op() == ir.OpConstInt:
		return fold.Cast(ir.OpPtrToInt, 0, c, t.IntPtrType())
	}
	return nil
}

// testedValue returns the value that a terminator compares with constants, or nil.
func testedValue(term *ir.Value) *ir.Value {
	if term.Op() != ir.OpSwitch && term.Op() != ir.OpCondBr {
		return nil
	}
	value := term.Operand(0)
	if term.Op() == ir.OpCondBr {
		isEquality := value.Op() == ir.OpICmp && value.Predicate().IsEquality() && caseConstant(value.Operand(1)) != nil
		if !isEquality && !isBoolTrunc(value) || !value.HasOneUse() {
			return nil
		}
		value = value.Operand(0)
	}
	if value.Op() == ir.OpPtrToInt && value.Type() == value.Operand(0).Type().IntPtrType() && !value.Operand(0).Type().IsNonIntegral() {
		return value.Operand(0)
	}
	return value
}

// isBoolTrunc reports whether a condition is "x != 0" of an x that is 0 or 1.
func isBoolTrunc(cond *ir.Value) bool { return cond.Op() == ir.OpTrunc && cond.HasFlags(ir.NUW) }

// readTest returns the test of a terminator that has a testedValue.
func readTest(term *ir.Value) valueTest {
	t := valueTest{value: testedValue(term)}
	w, weighted := term.BranchWeights()
	t.weighted = weighted && len(w.Weights) == term.NumSuccs()
	edge := func(i int, value *ir.Value) arm {
		if t.weighted {
			return arm{value, term.Succ(i), w.Weights[i]}
		}
		return arm{value, term.Succ(i), 1}
	}
	switch cond := term.Operand(0); {
	case term.Op() == ir.OpSwitch:
		sw := ir.Switch{Value: term}
		t.otherwise, t.cases = edge(0, nil), make([]arm, sw.NumCases())
		for i := range t.cases {
			value, _ := sw.Case(i)
			t.cases[i] = edge(i+1, value)
		}
	case cond.Op() == ir.OpTrunc:
		t.otherwise, t.cases = edge(0, nil), []arm{edge(1, ir.Zero(cond.Operand(0).Type()))}
	case cond.Predicate() == ir.EQ:
		t.otherwise, t.cases = edge(1, nil), []arm{edge(0, caseConstant(cond.Operand(1)))}
	default:
		t.otherwise, t.cases = edge(0, nil), []arm{edge(1, caseConstant(cond.Operand(1)))}
	}
	return t
}

// byValue returns the index of each case.
func (t *valueTest) byValue() map[*ir.Value]int {
	index := make(map[*ir.Value]int, len(t.cases))
	for i, c := range t.cases {
		index[c.value] = i
	}
	return index
}

// writeTest replaces a terminator by a switch. New targets' phis get what they have for like.
func (s *simplifier) writeTest(term *ir.Value, t valueTest, like *ir.Block) *ir.Value {
	at, value := ir.Before(term), t.value
	if value.Type().IsPointer() {
		value = at.PtrToInt(value, value.Type().IntPtrType()).SetName("magicptr")
	}
	sw := at.Switch(value, t.otherwise.target)
	weights := []uint64{t.otherwise.weight}
	for _, c := range t.cases {
		sw.AddCase(c.value, c.target)
		weights = append(weights, c.weight)
	}
	if t.weighted {
		sw.SetBranchWeights(ir.BranchWeights{Weights: weights})
	}
	sw.CopyMetadata(term, ir.MDUnpredictable)
	s.SetTerminator(term, sw.Value, like)
	return sw.Value
}

// foldValueTest simplifies a test by those of the same value in its block's predecessors.
func (s *simplifier) foldValueTest(term *ir.Value) bool {
	value, b := testedValue(term), term.Block()
	if value == nil || value.Block() == b || !value.HasAtLeastUses(2) {
		return false
	}
	if pred := b.UniquePred(); pred != nil && pred != b && testedValue(pred.Last()) == value && s.narrowTest(term, pred.Last()) {
		return s.did("cases decided by an earlier test")
	}
	if b.Len() > 2 || b.Len() == 2 && (b.First() != term.Operand(0) || !b.First().HasOneUse()) ||
		term.Op() == ir.OpSwitch && b.Label().HasAtLeastUses(max(2, maxCopiedCases/term.NumSuccs())) {
		return false
	}
	for pred := range b.Preds() {
		if above := pred.Last(); pred != b && testedValue(above) == value && above.NumSuccs() < maxMergedCases && s.mergeTests(above, term) {
			return s.did("tests merged into switches")
		}
	}
	return false
}

// narrowTest removes the cases that cannot be reached from the only test that leads here.
func (s *simplifier) narrowTest(term, above *ir.Value) bool {
	if above.NumSuccs() > maxMergedCases {
		return false
	}
	b, inner := term.Block(), readTest(term)
	if sw, ok := above.AsSwitch(); ok && sw.Default() == b && len(inner.cases) == 1 && sw.Target(inner.cases[0].value) == b {
		return false
	}
	outer := readTest(above)
	index := outer.byValue()
	isDead := func(value *ir.Value, _ *ir.Block) bool {
		if i, ok := index[value]; ok {
			return outer.cases[i].target != b
		}
		return outer.otherwise.target != b
	}
	if b.SinglePred() != nil && outer.otherwise.target != b {
		known := outer.cases[slices.IndexFunc(outer.cases, func(c arm) bool { return c.target == b })].value
		if i := slices.IndexFunc(inner.cases, func(c arm) bool { return c.value == known }); i >= 0 {
			inner.otherwise = inner.cases[i]
		}
	} else if sw, ok := term.AsSwitch(); ok {
		return s.RemoveCases(sw, isDead)
	} else if !isDead(inner.cases[0].value, nil) {
		return false
	}
	s.JumpTo(term, inner.otherwise.target)
	return true
}

// mergeTests makes the test above go directly to where the test below, which is all of its block,
// would send each value.
func (s *simplifier) mergeTests(above, below *ir.Value) bool {
	pred, b := above.Block(), below.Block()
	if sw, ok := above.AsSwitch(); ok && s.appendCase(sw, below) {
		return true
	}
	s.counts.Reset()
	for succ := range b.Succs() {
		if succ == b {
			return false
		}
		s.counts.Set(succ, 1)
	}
	for _, succ := range slices.Collect(pred.Succs()) {
		if s.counts.Get(succ) == 0 {
			continue
		}
		if s.counts.Set(succ, 0); !s.phisAgree(succ, above, below) {
			if pred.NumSuccs() > maxCopiedCases {
				return false
			}
			s.Detour(below, succ, ".fold.split")
		}
	}
	if sw, ok := above.AsSwitch(); ok && s.appendCase(sw, below) {
		return true
	}
	merged := s.writeTest(above, compose(readTest(above), b, readTest(below)), b)
	reroute.InheritLoop(merged, below)
	return true
}

// appendCase is mergeTests for the next link of an if-else chain, without writing the switch anew.
func (s *simplifier) appendCase(sw ir.Switch, br *ir.Value) bool {
	b := br.Block()
	if br.Op() != ir.OpCondBr || sw.Default() != b || b.SinglePred() == nil || sw.HasAttachments() || br.HasAttachments() {
		return false
	}
	t := readTest(br)
	next := t.cases[0]
	if sw.Target(next.value) != b || next.target == t.otherwise.target {
		return false
	}
	for succ := range b.Succs() {
		if succ.HasPhis() && s.IndexOf(ir.Phi{Value: succ.First()}, sw.Block()) >= 0 && !s.phisAgree(succ, sw.Value, br) {
			return false
		}
	}
	sw.AddCase(next.value, next.target)
	next.target.CopyPhiEntry(sw.Block(), b)
	s.Redirect(sw.Value, 0, t.otherwise.target, b)
	return true
}

// compose returns the test that does what outer does, with inner in place of its target b.
func compose(outer valueTest, b *ir.Block, inner valueTest) valueTest {
	if outer.otherwise.target != b {
		index := inner.byValue()
		for i, c := range outer.cases {
			if j, ok := index[c.value]; c.target == b && ok {
				outer.cases[i].target = inner.cases[j].target
			} else if c.target == b {
				outer.cases[i].target = inner.otherwise.target
			}
		}
		return outer
	}
	through := outer.otherwise.weight
	outer.cases = slices.DeleteFunc(outer.cases, func(c arm) bool {
		if c.target == b {
			through += c.weight
		}
		return c.target == b
	})
	index := outer.byValue()
	inner.cases = slices.DeleteFunc(inner.cases, func(c arm) bool {
		_, decided := index[c.value]
		return decided || c.target == inner.otherwise.target
	})
	total := inner.otherwise.weight
	for _, c := range inner.cases {
		total += c.weight
	}
	excess := max(0, bits.Len64(max(through, total))-31)
	for i := range outer.cases {
		outer.cases[i].weight *= total >> excess
	}
	for _, c := range inner.cases {
		outer.cases = append(outer.cases, arm{c.value, c.target, c.weight * (through >> excess)})
	}
	outer.otherwise = arm{nil, inner.otherwise.target, inner.otherwise.weight * (through >> excess)}
	outer.weighted = outer.weighted || inner.weighted
	return outer
}

// absorbComparison handles a block after a switch that only compares the same value with a constant, for
// a phi. The result is known, or becomes known with one more case.
func (s *simplifier) absorbComparison(cmp *ir.Value) bool {
	b := cmp.Block()
	pred := b.SinglePred()
	if pred == nil || pred.Last().Op() != ir.OpSwitch || b.First() != cmp || b.Len() > 3 || !cmp.Predicate().IsEquality() {
		return false
	}
	sw, constant := ir.Switch{Value: pred.Last()}, cmp.Operand(1)
	if sw.Condition() != cmp.Operand(0) || constant.Op() != ir.OpConstInt || !cmp.HasOneUse() || sw.NumCases() > maxMergedCases {
		return false
	}
	whenEqual := cmp.Predicate() == ir.EQ
	if target := sw.Target(constant); target != b || sw.Default() != b {
		s.Replace(cmp, s.f.Module().Bool((target == b) == whenEqual))
		return s.did("cases decided by an earlier test")
	}
	result, outcomes := cmp, [2]*ir.Value{s.f.Module().Bool(true), s.f.Module().Bool(false)}
	if b.Len() == 3 {
		if result = cmp.Next(); result.Op() != ir.OpSelect || result.Operand(0) != cmp || !result.HasOneUse() {
			return false
		}
		outcomes = [2]*ir.Value{result.Operand(1), result.Operand(2)}
	}
	phi, ok := result.SoleUser().AsPhi()
	if !ok || phi.Block() != b.Succ(0) {
		return false
	}
	if !whenEqual {
		slices.Reverse(outcomes[:])
	}
	edge := s.f.NewUnplacedBlock("switch.edge")
	edge.MoveBefore(b)
	ir.AtEnd(edge).Br(phi.Block()).SetLoc(sw.Loc())
	phi.Block().CopyPhiEntry(edge, b)
	phi.SetValueFor(edge, outcomes[0])
	s.Replace(result, outcomes[1])
	if result != cmp {
		s.EraseIfDead(cmp)
	}
	t := readTest(sw.Value)
	t.otherwise.weight = (t.otherwise.weight + 1) / 2
	t.value, t.cases = sw.Condition(), append(t.cases, arm{constant, edge, t.otherwise.weight})
	s.writeTest(sw.Value, t, nil)
	return s.did("tests merged into switches")
}
