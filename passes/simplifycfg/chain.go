package simplifycfg

// A branch on "x == 1 || x == 5 || …", or on its negation, becomes a switch.

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
)

const (
	maxChainTerms = 256
	maxTermCases  = 8 // values that one comparison of a chain may stand for
)

// A chain is a condition that has a given truth exactly if a value is one of some constants, or
// an extra condition has that truth.
type chain struct {
	value       *ir.Value
	constants   []apint.Int
	comparisons int
	extra       *ir.Value
}

// gather reads the chain that cond is, and reports whether it is one. Only comparisons of
// k.value count, if that is set.
func (k *chain) gather(cond *ir.Value, truth bool) bool {
	var room [8]*ir.Value
	work := append(room[:0], cond)
	for budget := 2 * maxChainTerms; len(work) > 0; budget-- {
		term := work[len(work)-1]
		work = work[:len(work)-1]
		switch x, y := match.Both(term, !truth); {
		case budget == 0:
			return false
		case x != nil:
			work = append(work, y, x)
		case k.add(term, truth):
			k.comparisons++
		case k.extra != nil:
			return false
		default:
			k.extra = term
		}
	}
	return k.comparisons > 1
}

// add adds the constants for which a comparison has the given truth, if they are few.
func (k *chain) add(term *ir.Value, truth bool) bool {
	value, constants := fewValues(term, truth)
	if value == nil || k.value != nil && k.value != value {
		return false
	}
	k.value, k.constants = value, append(k.constants, constants...)
	return true
}

// fewValues returns what a condition compares, and the few values for which it has the given truth.
func fewValues(cond *ir.Value, truth bool) (*ir.Value, []apint.Int) {
	if inner := match.Not(cond); inner != nil {
		cond, truth = inner, !truth
	}
	if isBoolTrunc(cond) {
		return cond.Operand(0), []apint.Int{apint.FromBool(truth).ZExt(cond.Operand(0).Type().Width())}
	}
	pred, x, y := match.Compare(cond, truth)
	if x == nil || caseConstant(y) == nil || x.IsConstant() {
		return nil, nil
	}
	c, _ := caseConstant(y).Int()
	if pred == ir.EQ {
		if inner, mask := match.WithInt(x, ir.OpAnd); inner != nil && mask.Not().IsPowerOfTwo() && c.IsSubsetOf(mask) {
			return inner, []apint.Int{c, c.Or(mask.Not())}
		}
		if inner, bit := match.WithInt(x, ir.OpOr); inner != nil && bit.IsPowerOfTwo() && bit.IsSubsetOf(c) {
			return inner, []apint.Int{c, c.AndNot(bit)}
		}
		return x, []apint.Int{c}
	}
	span := constrange.Region(pred, c)
	if inner, offset := match.WithInt(x, ir.OpAdd); inner != nil {
		x, span = inner, span.Offset(offset.Neg())
	}
	if span.IsEmpty() || span.IsFull() || span.Upper().Sub(span.Lower()).Limited(maxTermCases+1) > maxTermCases {
		return nil, nil
	}
	var constants []apint.Int
	for c := span.Lower(); !c.Eq(span.Upper()); c = c.Inc() {
		constants = append(constants, c)
	}
	return x, constants
}

// chainOf returns the chain that a condition is. Its first term may be the extra one.
func chainOf(cond *ir.Value, truth bool) (k chain, ok bool) {
	if k.gather(cond, truth) {
		return k, true
	}
	if k.extra == nil || k.comparisons != 1 {
		return k, false
	}
	value, _ := fewValues(k.extra, truth)
	k = chain{value: value}
	return k, value != nil && k.gather(cond, truth)
}

func (s *simplifier) switchFromComparisons(br *ir.Value) bool {
	cond, side := br.Operand(0), 0
	if x, _ := match.LogicalOr(cond); x == nil {
		if x, _ = match.LogicalAnd(cond); x == nil {
			return false
		}
		side = 1
	}
	k, ok := chainOf(cond, side == 0)
	if !ok || k.extra != nil && s.f.Has(ir.AttrSanitizeMemory) {
		return false
	}
	slices.SortFunc(k.constants, apint.Int.UCmp)
	k.constants = slices.CompactFunc(k.constants, apint.Int.Eq)
	if k.extra != nil && len(k.constants) < 2 {
		return false
	}
	hit, miss := br.Succ(side), br.Succ(1-side)
	w, weighted := weightsOf(br)
	if k.extra != nil {
		s.testFirst(br, k.extra, side)
	}
	if low, n := k.constants[0], len(k.constants); n > 2 && k.value.Type().IsInt() && k.constants[n-1].Sub(low).Limited(n) == n-1 {
		at := ir.Before(br)
		inside := isWithin(at, k.value, constrange.Closed(low, k.constants[n-1]))
		made := at.CondBr(inside, hit, miss)
		if weighted {
			made.SetBranchWeights(ir.BranchWeights{Weights: []uint64{w[side], w[1-side]}})
		}
		s.SetTerminator(br, made, nil)
		return s.did("comparison chains turned into switches")
	}
	t := valueTest{value: k.value, otherwise: arm{nil, miss, w[1-side]}, weighted: weighted}
	caseType := s.f.Module().Int(k.constants[0].Width())
	for _, c := range k.constants {
		t.cases = append(t.cases, arm{ir.ConstAPInt(caseType, c), hit, w[side] / uint64(len(k.constants))})
	}
	s.writeTest(br, t, nil)
	return s.did("comparison chains turned into switches")
}

// testFirst moves a branch to a new block, before which a condition may take its given edge early.
func (s *simplifier) testFirst(br, cond *ir.Value, side int) {
	b := br.Block()
	rest := b.SplitBefore(br, "switch.early.test")
	at := ir.Before(b.Last())
	if !values.At(nil, b.Last()).NeverUndefOrPoison(cond) {
		cond = at.Freeze(cond)
	}
	targets := [2]*ir.Block{rest, rest}
	targets[side] = br.Succ(side)
	s.SetTerminator(b.Last(), at.CondBr(cond, targets[0], targets[1]), rest)
}

// isWithin makes the test whether an integer is in a range.
func isWithin(at *ir.Builder, x *ir.Value, r constrange.Range) *ir.Value {
	if r.IsFull() {
		return at.Module().Bool(true)
	}
	pred, bound, offset := r.Comparison()
	if !offset.IsZero() {
		x = at.Add(x, ir.ConstAPInt(x.Type(), offset))
	}
	return at.Cmp(pred, x, ir.ConstAPInt(x.Type(), bound))
}
