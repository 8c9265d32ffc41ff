package induction

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// maxExits is how many exits of a loop are counted.
const maxExits = 32

// An Exit is a block from which the loop can be left. Counts are unsigned, and are of the back edges
// taken: one less than the iterations, so that 256 iterations still fit in 8 bits.
type Exit struct {
	Block *ir.Block
	// Count, if it is known, is the iteration in which the loop is left here unless it has ended
	// otherwise. It is poison only if reaching Block is undefined.
	Count Expr
	// Max is a bound on the count of the whole loop, if Bounded. It is whenever Count is known.
	Max     apint.Int
	Bounded bool
}

// Exits returns the blocks that leave the loop. Those that run in every iteration come in the order in
// which they do, and only they can have a count. The slice is a's own.
func (a *Analysis) Exits() []Exit {
	if a.counting != notStarted {
		return a.exits
	}
	a.counting = started
	dom := analysis.Dominators.Of(a.cache)
	for b := range a.loop.Exiting() {
		a.exits = append(a.exits, Exit{Block: b})
	}
	sortByDominance(a.exits, dom)
	for i := range a.exits[:min(len(a.exits), maxExits)] {
		b := a.exits[i].Block
		if branch := b.Terminator(); branch.Op() == ir.OpCondBr && dom.Dominates(b, a.latch) {
			a.exits[i] = a.countWhile(branch.Operand(0), a.loop.Contains(branch.Succ(0)), len(a.exits) == 1, maxConnectives)
			a.exits[i].Block = b
		}
	}
	a.counting = finished
	if a.missedExtension {
		a.forgetRecs()
	}
	return a.exits
}

// Count returns how often the back edge is taken, if the loop ends by one of its exits.
func (a *Analysis) Count() (count Expr, ok bool) {
	for _, exit := range a.Exits() {
		switch {
		case !exit.Count.known || count.size() > maxSize:
			return Expr{}, false
		case count.known:
			count = a.earlier(count, exit.Count)
		default:
			count = exit.Count
		}
	}
	return count, count.known
}

// MaxCount returns a bound on how often the back edge is taken.
func (a *Analysis) MaxCount() (most apint.Int, ok bool) {
	var least Exit
	for _, exit := range a.Exits()[:min(len(a.exits), maxExits)] {
		least = tighter(least, exit)
	}
	return least.Max, least.Bounded
}

// tighter returns the lower bound of two, without a count.
func tighter(x, y Exit) Exit {
	if x.Bounded && y.Bounded {
		width := max(x.Max.Width(), y.Max.Width())
		return Exit{Max: x.Max.ZExt(width).UMin(y.Max.ZExt(width)), Bounded: true}
	}
	if y.Bounded {
		x = y
	}
	return Exit{Max: x.Max, Bounded: x.Bounded}
}

func (a *Analysis) exactly(count Expr) Exit {
	return Exit{Count: count, Max: a.Range(count).UMax(), Bounded: true}
}

// countWhile counts a test that stays in the loop while cond has the given truth. sole says that there
// is no other test.
func (a *Analysis) countWhile(cond *ir.Value, truth, sole bool, connectives int) Exit {
	if c, ok := cond.Int(); ok && c.IsZero() == truth {
		return a.exactly(Const(apint.Zero(1)))
	}
	if pred, x, y := match.Compare(cond, truth); x != nil {
		if exit := a.countCompare(pred, x, y, sole); exit.Bounded {
			return exit
		}
	} else if connectives > 0 {
		if x := match.Not(cond); x != nil {
			return a.countWhile(x, !truth, sole, connectives-1)
		}
		if x, y := match.Both(cond, truth); x != nil {
			first, second := a.countWhile(x, truth, false, connectives-1), a.countWhile(y, truth, false, connectives-1)
			both := tighter(first, second)
			if first.Count.known && second.Count.known {
				both.Count = a.earlier(first.Count, second.Count)
			}
			return both
		}
	}
	if k, ok := a.simulate(cond, truth); ok {
		return a.exactly(Const(apint.New(32, uint64(k))))
	}
	return Exit{}
}

func (a *Analysis) countCompare(pred ir.Predicate, left, right *ir.Value, sole bool) Exit {
	x, y := a.rec(left, maxDepth), a.rec(right, maxDepth)
	if x.IsInvariant() {
		pred, x, y, left = pred.Swapped(), y, x, right
	}
	if !x.IsKnown() || !y.IsKnown() {
		return a.boundByWrap(pred, x)
	}
	if pred.IsEquality() && !y.IsInvariant() {
		x, y = Rec{Start: x.Start, Step: x.Step.Sub(y.Step)}, invariant(y.Start)
	}
	step, constant := x.Step.Const()
	switch {
	case !y.IsInvariant():
		return Exit{}
	case constant && step.IsZero() || !constant || pred == ir.EQ || !pred.IsEquality() && pred.IsLess() == step.IsNegative():
		if a.Holds(pred.Inverse(), x.Start, y.Start) {
			return a.exactly(Const(apint.Zero(x.Start.Width())))
		}
		return Exit{Max: apint.One(1), Bounded: pred == ir.EQ && constant && !step.IsZero()}
	case pred == ir.NE:
		return a.countUntilEqual(x, step, y.Start, sole)
	}
	return a.countTowards(approach{pred, x.Start, y.Start, step, x.NoWrap.Has(orderOf(pred))}, left, sole)
}

// boundByWrap bounds a strict comparison of a unit counter with anything, which fails at the latest at
// the end of the numbers.
func (a *Analysis) boundByWrap(pred ir.Predicate, x Rec) Exit {
	step, ok := x.Step.Const()
	if !ok || !pred.IsStrict() || !step.Abs().IsOne() || pred.IsLess() == step.IsNegative() {
		return Exit{}
	}
	least, greatest := ends(a.Range(x.Start), orderOf(pred))
	floor, ceiling := limits(step.Width(), orderOf(pred))
	if step.IsNegative() {
		return Exit{Max: greatest.Sub(floor), Bounded: true}
	}
	return Exit{Max: ceiling.Sub(least), Bounded: true}
}

// countUntilEqual solves start + k*step = limit in modular arithmetic.
func (a *Analysis) countUntilEqual(x Rec, step apint.Int, limit Expr, sole bool) Exit {
	distance := limit.Sub(x.Start)
	if step.IsNegative() {
		distance, step = distance.neg(), step.Neg()
	}
	zeros, width := step.TrailingZeros(), step.Width()
	divisible := min(distance.variableZeros(), distance.offset.TrailingZeros()) >= zeros
	switch _, constant := distance.Const(); {
	case divisible && (constant || step.IsPowerOfTwo()):
		// step is a power of two times an odd number, which has an inverse.
		return a.exactly(a.divide(distance.Times(step.LShr(zeros).Inverse()), apint.OneBit(width, zeros)))
	case !constant && sole && (x.NoWrap != 0 && a.endsOnlyByExit() || step.IsPowerOfTwo() && a.mustEnd()):
		// To miss the limit would be undefined.
		return a.exactly(a.divide(distance, step))
	case zeros == 0:
		return a.exactly(distance.Times(step.Inverse()))
	}
	return Exit{}
}

// An approach is a test "start + k*step pred limit" in which the step leads towards the limit.
type approach struct {
	pred         ir.Predicate
	start, limit Expr
	step         apint.Int
	noWrap       bool // to wrap would make the tested value poison
}

// unit returns 1 or -1, whichever has the sign of the step.
func (p approach) unit() apint.Int {
	if p.step.IsNegative() {
		return apint.AllOnes(p.step.Width())
	}
	return apint.One(p.step.Width())
}

// makeStrict takes the "or equal" out of an approach.
func (a *Analysis) makeStrict(p approach, sole bool) (strict approach, ok bool) {
	o, unit := orderOf(p.pred), p.unit()
	p.pred = p.pred.Strict()
	switch {
	case offsetFits(a.Range(p.limit), unit, o):
		p.limit = p.limit.Plus(unit)
	case p.noWrap && offsetFits(a.Range(p.start), unit.Neg(), o):
		p.start = p.start.Plus(unit.Neg())
	case sole && (p.noWrap && a.endsOnlyByExit() || a.mustEnd()):
		p.limit = p.limit.Plus(unit) // a limit that nothing passes would be undefined
	default:
		return p, false
	}
	return p, true
}

func (a *Analysis) countTowards(p approach, tested *ir.Value, sole bool) Exit {
	if p.step.IsMinSigned() {
		return Exit{}
	}
	o, unit, stride := orderOf(p.pred), p.unit(), p.step.Abs()
	// A rotated loop tests the next value, and its guard has tested the one before the first.
	before := p.start.Plus(p.step.Neg())
	guarded := a.stepsFrom(tested, before, o) && a.Holds(p.pred, before, p.limit)
	if guarded && p.noWrap && !p.pred.IsStrict() {
		return a.exactly(a.divide(p.limit.Sub(before).Times(unit), stride))
	}
	if !p.pred.IsStrict() {
		var ok bool
		if p, ok = a.makeStrict(p, sole); !ok {
			return Exit{}
		}
		guarded = false
	}
	cannotPass := offsetFits(a.Range(p.limit), p.step.Sub(unit), o)
	if !p.noWrap && !cannotPass {
		return Exit{}
	}
	var exit Exit
	if before = p.start.Plus(p.step.Neg()); guarded || cannotPass && a.Holds(p.pred, before, p.limit) {
		exit = a.exactly(a.divide(p.limit.Sub(before).Plus(unit.Neg()).Times(unit), stride))
	} else {
		end := a.extreme(p.pred.Swapped(), p.limit, p.start)
		if !end.Equal(p.limit) && !end.Equal(p.start) {
			a.pin(p.start) // even an undef start can fail the test for certain, and the count is 0 then
		}
		exit = a.exactly(a.divideUp(end.Sub(p.start).Times(unit), stride))
	}
	exit.Max = exit.Max.UMin(a.longestWay(p).UDivCeil(stride))
	return exit
}

// stepsFrom reports whether v, which is one step past before in the first iteration, is poison if that
// step wraps.
func (a *Analysis) stepsFrom(v *ir.Value, before Expr, o order) bool {
	from, _, noWrap := a.increment(v, maxDepth)
	return from != nil && noWrap.Has(o) && a.rec(from, maxDepth).Start.Equal(before)
}

// longestWay bounds the distance from the start of a strict approach to its limit.
func (a *Analysis) longestWay(p approach) apint.Int {
	low, high, o := p.start, p.limit, orderOf(p.pred)
	if p.step.IsNegative() {
		low, high = high, low
	}
	least, _ := ends(a.Range(low), o)
	_, greatest := ends(a.Range(high), o)
	if o == ir.NSW && greatest.Slt(least) || o == ir.NUW && greatest.Ult(least) {
		return apint.Zero(least.Width())
	}
	return greatest.Sub(least)
}
