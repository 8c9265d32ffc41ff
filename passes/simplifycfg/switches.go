package simplifycfg

// Rewrites of one switch, by what is known of its condition and its cases.

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

const (
	minTableCases   = 4  // below this a code generator makes no jump table
	minTableDensity = 40 // percent of a table's entries that must be cases
)

func intOf(constant *ir.Value) apint.Int {
	x, _ := constant.Int()
	return x
}

// readSwitch returns a switch as a test of its own condition.
func readSwitch(sw ir.Switch) valueTest {
	t := readTest(sw.Value)
	t.value = sw.Condition()
	return t
}

// weightTo returns the total weight of a test's edges to one block.
func (t *valueTest) weightTo(b *ir.Block) (total uint64) {
	for _, c := range t.cases {
		if c.target == b {
			total += c.weight
		}
	}
	if t.otherwise.target == b {
		total += t.otherwise.weight
	}
	return total
}

// branchInstead replaces a switch by a branch between two of its targets.
func (s *simplifier) branchInstead(sw ir.Switch, cond *ir.Value, ifTrue, ifFalse *ir.Block) {
	br := ir.Before(sw.Value).CondBr(cond, ifTrue, ifFalse)
	if t := readSwitch(sw); t.weighted {
		br.SetBranchWeights(ir.BranchWeights{Weights: []uint64{t.weightTo(ifTrue), t.weightTo(ifFalse)}})
	}
	br.CopyMetadata(sw.Value, ir.MDUnpredictable)
	s.SetTerminator(sw.Value, br, nil)
}

func (s *simplifier) foldSwitchOnSelect(sw ir.Switch) bool {
	choice := sw.Condition()
	if choice.Op() != ir.OpSelect || choice.Operand(1).Op() != ir.OpConstInt || choice.Operand(2).Op() != ir.OpConstInt {
		return false
	}
	s.branchInstead(sw, choice.Operand(0), sw.Target(choice.Operand(1)), sw.Target(choice.Operand(2)))
	return s.did("switches turned into branches")
}

// twoTargets returns the targets of a switch that has two, not counting an unreachable default.
func twoTargets(sw ir.Switch) (first, second *ir.Block, ok bool) {
	if !reroute.IsUnreachable(sw.Default()) {
		first = sw.Default()
	}
	for _, target := range sw.Cases() {
		switch {
		case first == nil || first == target:
			first = target
		case second == nil || second == target:
			second = target
		default:
			return nil, nil, false
		}
	}
	return first, second, second != nil
}

// compareRange turns a switch with two targets into a branch, if one is taken for a range of values.
func (s *simplifier) compareRange(sw ir.Switch) bool {
	first, second, ok := twoTargets(sw)
	if !ok {
		return false
	}
	for _, targets := range [...][2]*ir.Block{{first, second}, {second, first}} {
		if targets[0] == sw.Default() {
			continue
		}
		var constants []apint.Int
		for value, target := range sw.Cases() {
			if target == targets[0] {
				constants = append(constants, intOf(value))
			}
		}
		if r, ok := exactRange(constants); ok {
			s.branchInstead(sw, isWithin(ir.Before(sw.Value), sw.Condition(), r).SetName("switch"), targets[0], targets[1])
			return s.did("switches turned into branches")
		}
	}
	return false
}

// exactRange returns the range, which may wrap, that has just the given distinct values. It sorts them.
func exactRange(constants []apint.Int) (constrange.Range, bool) {
	slices.SortFunc(constants, apint.Int.UCmp)
	first, last, gaps := constants[0], constants[len(constants)-1], 0
	for i, c := range constants {
		if next := constants[(i+1)%len(constants)]; !c.Inc().Eq(next) {
			first, last, gaps = next, c, gaps+1
		}
	}
	return constrange.Closed(first, last), gaps <= 1
}

// removeDeadCases removes the cases that the condition cannot equal, and the default if the others
// leave it one value or none.
func (s *simplifier) removeDeadCases(sw ir.Switch) bool {
	cond, q := sw.Condition(), values.At(nil, sw.Value)
	known, significant := q.KnownBits(cond), q.SignificantBits(cond)
	possible := fewConstants(cond)
	isDead := func(value *ir.Value, _ *ir.Block) bool {
		c := intOf(value)
		return !known.Contains(c) || c.SignificantBits() > significant || possible != nil && !slices.Contains(possible, value)
	}
	if s.RemoveCases(sw, isDead) {
		return s.did("dead cases removed")
	}
	free := cond.Type().Width() - known.Known().OnesCount()
	if reroute.IsUnreachable(sw.Default()) {
		return false
	}
	switch n := sw.NumCases(); {
	case possible != nil && n == len(possible), free < 31 && n == 1<<free:
		s.Redirect(sw.Value, 0, s.newUnreachable(sw.Value, "default.unreachable"), nil)
	case free > 1 && free < 31 && n == 1<<free-1 && s.f.Module().Layout().LargestLegalWidth() >= cond.Type().Width():
		// Over all the values each free bit is set an even number of times, and so is each fixed one.
		t, missing := readSwitch(sw), apint.Zero(cond.Type().Width())
		for _, c := range t.cases {
			missing = missing.Xor(intOf(c.value))
		}
		t.cases = append(t.cases, arm{ir.ConstAPInt(cond.Type(), missing), t.otherwise.target, t.otherwise.weight})
		t.otherwise = arm{target: s.newUnreachable(sw.Value, "default.unreachable")}
		s.writeTest(sw.Value, t, nil)
	default:
		return false
	}
	return s.did("dead defaults removed")
}

// fewConstants returns the values of a small web of phis and selects of constants, or nil.
func fewConstants(v *ir.Value) (constants []*ir.Value) {
	if v.Op() != ir.OpPhi && v.Op() != ir.OpSelect {
		return nil
	}
	for web, i := []*ir.Value{v}, 0; i < len(web); i++ {
		for at, operand := range web[i].Operands() {
			switch op := operand.Op(); {
			case at == 0 && web[i].Op() == ir.OpSelect || slices.Contains(web, operand) || slices.Contains(constants, operand):
			case len(web)+len(constants) > maxArmLength:
				return nil
			case op == ir.OpConstInt:
				constants = append(constants, operand)
			case op == ir.OpPhi || op == ir.OpSelect:
				web = append(web, operand)
			default:
				return nil
			}
		}
	}
	return constants
}

// foldThreeWayCompare turns a switch on llvm.scmp or llvm.ucmp that has two targets into a branch.
func (s *simplifier) foldThreeWayCompare(sw ir.Switch) bool {
	cmp := sw.Condition()
	id := cmp.Intrinsic()
	if id != intrinsic.SCmp && id != intrinsic.UCmp || !cmp.HasOneUse() {
		return false
	}
	var targets [3]*ir.Block
	for i := range targets {
		targets[i] = sw.Target(ir.ConstInt(cmp.Type(), int64(i-1)))
	}
	for i, pred := range [...]ir.Predicate{ir.ULT, ir.EQ, ir.UGT} {
		if other := targets[(i+1)%3]; other == targets[(i+2)%3] {
			if id == intrinsic.SCmp && pred != ir.EQ {
				pred = pred.Signed()
			}
			s.branchInstead(sw, ir.Before(sw.Value).Cmp(pred, cmp.Operand(0), cmp.Operand(1)), targets[i], other)
			return s.did("switches turned into branches")
		}
	}
	return false
}

// foldSwitchOnMinimum switches on x for umin(x, c), whose case c becomes the default.
func (s *simplifier) foldSwitchOnMinimum(sw ir.Switch) bool {
	x := match.Call(sw.Condition(), intrinsic.UMin)
	if x == nil || !sw.Condition().HasOneUse() || sw.Condition().Operand(1).Op() != ir.OpConstInt {
		return false
	}
	limit, t := sw.Condition().Operand(1), readSwitch(sw)
	if i, ok := t.byValue()[limit]; ok {
		if !reroute.IsUnreachable(sw.Default()) {
			return false
		}
		t.otherwise = t.cases[i]
	}
	t.value = x
	t.cases = slices.DeleteFunc(t.cases, func(c arm) bool { return intOf(c.value).Uge(intOf(limit)) })
	s.writeTest(sw.Value, t, nil)
	return s.did("switch conditions simplified")
}

// forwardSwitchCondition gives phis the condition in place of the constant of the case that leads to
// them, where that makes several of their entries equal.
func (s *simplifier) forwardSwitchCondition(sw ir.Switch) bool {
	b, changed := sw.Block(), false
	s.counts.Reset()
	for succ := range b.Succs() {
		*s.counts.At(succ)++
	}
	s.marks.Reset()
	var found []*ir.Use
	for value, target := range sw.Cases() {
		from, to := b, target
		if s.counts.Get(target) > 1 {
			continue
		}
		if target.First().Op() == ir.OpBr && target.SinglePred() == b {
			from, to = target, target.Succ(0)
		}
		for phi := range to.Phis() {
			if i := s.IndexOf(phi, from); phi.Operand(i) == value {
				found = append(found, phi.OperandUse(i))
				*s.marks.At(phi.Value)++
			}
		}
	}
	for _, use := range found {
		phi := use.User()
		if use.Block() == b || s.marks.Get(phi) > 1 || slices.Contains(phi.AppendOperands(nil), sw.Condition()) {
			use.Set(sw.Condition())
			s.Changed(use.Block())
			changed = s.did("switch conditions forwarded")
		}
	}
	return changed
}

// mergeEqualArms sends the cases whose blocks only jump on, with the same values for phis, to one of them.
func (s *simplifier) mergeEqualArms(sw ir.Switch) bool {
	var byHash map[uint64]*ir.Block
	changed := false
	s.blocks.Reset()
	for i := range sw.NumSuccs() {
		arm := sw.Succ(i)
		if arm.First().Op() != ir.OpBr || arm.Last().HasAttachments() {
			continue
		}
		twin, seen := s.blocks.Lookup(arm)
		if !seen && arm.UniquePred() == sw.Block() {
			hash := intern.MixPointer(0, arm.Succ(0))
			for phi := range arm.Succ(0).Phis() {
				hash = intern.MixPointer(hash, s.Incoming(phi, arm))
			}
			if byHash == nil {
				byHash = map[uint64]*ir.Block{}
			}
			if twin = byHash[hash]; twin == nil {
				byHash[hash] = arm
			} else if twin.Succ(0) != arm.Succ(0) || !s.phisAgree(arm.Succ(0), arm.Last(), twin.Last()) {
				twin = nil
			}
		}
		if s.blocks.Set(arm, twin); twin != nil {
			s.Redirect(sw.Value, i, twin, nil)
			changed = s.did("equal switch arms merged")
		}
	}
	return changed
}

// isDense reports whether n cases fill enough of a table whose last index is span.
func isDense(n int, span apint.Int) bool {
	return span.Limited(100*n)+1 <= 100*n/minTableDensity
}

// signedBounds returns the least and the greatest case.
func signedBounds(sw ir.Switch) (low, high apint.Int) {
	first, _ := sw.Case(0)
	low, high = intOf(first), intOf(first)
	for value := range sw.Cases() {
		low, high = low.SMin(intOf(value)), high.SMax(intOf(value))
	}
	return low, high
}

// canIndex reports whether a switch has enough cases for a jump table, and a condition that can index one.
func (s *simplifier) canIndex(sw ir.Switch) bool {
	return sw.NumCases() >= minTableCases && sw.Condition().Type().Width() <= min(64, s.f.Module().Layout().LargestLegalWidth())
}

// compactCases makes a sparse switch dense by subtracting the first case and dividing by the power of two
// that all distances share. A rotation divides, so that a remainder ends up beyond every case.
func (s *simplifier) compactCases(sw ir.Switch) bool {
	if !s.canIndex(sw) {
		return false
	}
	low, high := signedBounds(sw)
	if isDense(sw.NumCases(), high.Sub(low)) {
		return false
	}
	shift := low.Width()
	for value := range sw.Cases() {
		shift = min(shift, intOf(value).Sub(low).TrailingZeros())
	}
	if !isDense(sw.NumCases(), high.Sub(low).LShr(shift)) {
		return false
	}
	at, t := ir.Before(sw.Value), sw.Condition().Type()
	offset := at.Sub(sw.Condition(), ir.ConstAPInt(t, low))
	sw.SetOperand(0, at.Intrinsic(intrinsic.FShl, []*ir.Type{t}, offset, offset, ir.ConstInt(t, int64(t.Width()-shift))).Value)
	mapCases(sw, func(c apint.Int) apint.Int { return c.Sub(low).LShr(shift) })
	return s.did("sparse switches compacted")
}

func mapCases(sw ir.Switch, f func(apint.Int) apint.Int) {
	for i := range sw.NumCases() {
		value, _ := sw.Case(i)
		sw.SetCaseValue(i, ir.ConstAPInt(value.Type(), f(intOf(value))))
	}
}

// switchOnExponent makes a switch between powers of two dense by counting trailing zeros.
func (s *simplifier) switchOnExponent(sw ir.Switch) bool {
	if !s.canIndex(sw) || !reroute.IsUnreachable(sw.Default()) || !s.c.Target().Machine.PopCount {
		return false
	}
	all := apint.Zero(sw.Condition().Type().Width())
	for value := range sw.Cases() {
		if all = all.Or(intOf(value)); !intOf(value).IsPowerOfTwo() {
			return false
		}
	}
	if !isDense(sw.NumCases(), apint.New(64, uint64(all.ActiveBits()-1-all.TrailingZeros()))) {
		return false
	}
	cond := sw.Condition()
	sw.SetOperand(0, ir.Before(sw.Value).Intrinsic(intrinsic.Cttz, []*ir.Type{cond.Type()}, cond, s.f.Module().Bool(true)).Value)
	mapCases(sw, func(c apint.Int) apint.Int { return apint.New(c.Width(), uint64(c.TrailingZeros())) })
	return s.did("sparse switches compacted")
}
