package loopunroll

import (
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/analysis/divergence"
	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/pipeline"
)

const (
	maxRuntimeCount = 4 // copies before a remainder loop, which runs as often
	maxRequestCount = 8 // copies for a loop that asks to be unrolled, and does not say how often
	minRuntimeTrips = 8 // a loop that is known to be shorter would mostly run its remainder
	maxCountCost    = 8 // of computing the trip count, in additions
)

type method uint8

const (
	completely    method = iota // the copies follow each other, and the loop goes
	peeled                      // they follow each other, and the loop does the rest
	partly                      // the copies make up a loop that replaces the old one
	withRemainder               // they make up a loop without tests, after which the old one finishes
)

// makesLoop reports whether the copies repeat.
func (m method) makesLoop() bool { return m == partly || m == withRemainder }

// A plan says how to unroll one loop.
type plan struct {
	method method
	copies int
	tests  []test
	count  *ir.Value // of back edges, for withRemainder

	unrolledID, remainderID *ir.Metadata
	body                    body
}

// A test is an exit that all copies but one pass.
type test struct {
	block *ir.Block
	stays bool // the condition with which it is passed
	copy  int  // the one that may not, if it is any
}

// A candidate is a loop that may be copied.
type candidate struct {
	*induction.Analysis
	survey
	request
	forSize   bool
	threshold int
}

// choose returns how to unroll l, or why not.
func (u *unroller) choose(l *cfg.Loop) (p plan, refusal string) {
	k := candidate{request: requestOf(u.c, l)}
	if k.disable || onlyRequested.Get(u.c) && !k.isMade() {
		return p, "unrolling is disabled for it"
	}
	k.Analysis = induction.Of(u.c.Cache, l)
	trips, exact := k.maxTrips()
	mayVanish := trips > 0 && (exact || k.full || !u.onlyFull)
	peels := peelCount.Get(u.c)
	differs := peeling.Get(u.c) && !k.isMade() && startsDifferently(k.Analysis)
	if u.onlyFull && !mayVanish && !differs && peels <= 0 {
		return p, "its trip count is not a small constant"
	}
	if k.survey = surveyOf(l); k.Unique || k.anchored {
		return p, "it contains an instruction that cannot be duplicated"
	}
	k.forSize = l.Header().Function().OptimizesForSize() || level.Get(u.c) == "Os" || level.Get(u.c) == "Oz"
	k.threshold = thresholdOf(u.c, k.forSize)
	switch {
	case peels > 0 && peels <= k.copiesWithin(maxRequestedSize):
		return plan{method: peeled, copies: peels}, ""
	case mayVanish && u.fitsCompletely(&k, trips, exact):
		return plan{method: completely, copies: trips, tests: k.testsOf(func(count induction.Expr) (uint64, bool) {
			c, ok := count.Const()
			return uint64(c.Limited(maxRequestedSize)), ok
		})}, ""
	case differs && 2*k.Size <= k.threshold:
		return plan{method: peeled, copies: 1}, ""
	case k.forSize && !k.isMade():
		return p, "the function is optimized for size"
	case k.full && trips == 0:
		return p, "it asks to be unrolled completely, but its trip count is not a small constant"
	case u.onlyFull || k.full:
		return p, "it would be too large"
	}
	if p, refusal = u.choosePartial(&k); refusal == "" {
		p.unrolledID = followUp(l, "unrolled")
	}
	return p, refusal
}

// maxTrips returns a bound on the iterations, or 0 if there is none within reach, and whether it is the
// count of an exit.
func (k *candidate) maxTrips() (trips int, exact bool) {
	most, ok := k.MaxCount()
	if !ok || most.Limited(maxRequestedSize) == maxRequestedSize {
		return 0, false
	}
	return int(most.Uint64()) + 1, slices.ContainsFunc(k.Exits(), func(exit induction.Exit) bool {
		_, constant := exit.Count.Const()
		return constant
	})
}

// testsOf returns the exits for whose counts copyOf names a copy.
func (k *candidate) testsOf(copyOf func(count induction.Expr) (uint64, bool)) (tests []test) {
	for _, exit := range k.Exits() {
		if !exit.Count.IsKnown() {
			continue
		}
		if i, ok := copyOf(exit.Count); ok {
			tests = append(tests, test{exit.Block, k.Loop().Contains(exit.Block.Succ(0)), int(i)})
		}
	}
	return tests
}

// wants reports whether a way of unrolling is on. Unless the user says, it is where it saves a good part
// of the loop's time: a call takes longer than a test, and a small processor has little room for code.
func (u *unroller) wants(k *candidate, way *pipeline.Option[bool]) bool {
	if on, given := way.Lookup(u.c); given {
		return on
	}
	t := u.c.Target()
	return k.isMade() || k.Loop().IsInnermost() && !k.calls && (t.Machine.VectorBits > 0 || t.Triple.IsGPU())
}

func (u *unroller) fitsCompletely(k *candidate, trips int, exact bool) bool {
	switch {
	case k.count > 0:
		return k.count >= trips && k.sizeOf(trips) <= maxRequestedSize
	case k.full || k.enable && exact:
		return k.sizeOf(trips) <= maxRequestedSize
	case trips > fullMaxCount.Get(u.c):
		return false
	case !exact && (trips > maxUpperBound.Get(u.c) || !u.wants(k, upperBound)):
		return false
	case k.sizeOf(trips) < k.threshold || trips == 1:
		return true
	case trips > maxBoostedTrips.Get(u.c) || !exact || !k.Loop().IsInnermost():
		return false
	}
	// The threshold grows by the factor by which the loop gets faster, and a loop may always shrink.
	left := max(k.Size-u.foldedSize(k.Analysis), 1)
	percent := min(100*k.Size/left, maxBoost.Get(u.c))
	return left*trips < k.threshold*percent/100 || k.forSize && left*trips <= k.Size
}

// startsDifferently reports whether an innermost loop has a variable that only its first iteration changes.
func startsDifferently(a *induction.Analysis) bool {
	l := a.Loop()
	for phi := range l.Header().Phis() {
		if c := a.Counter(phi); l.IsInnermost() && phi.HasUses() && !l.Defines(c.Next) && c.Next != c.Start {
			return true
		}
	}
	return false
}

// choosePartial plans to repeat the body of a loop that stays one.
func (u *unroller) choosePartial(k *candidate) (p plan, refusal string) {
	count, way := k.soleCount(), runtime
	constant, isConstant := count.Const()
	if isConstant {
		way = partial
	}
	if k.count == 0 && !u.wants(k, way) {
		return p, "repeating its body would not pay"
	}
	copies := k.copiesWithin(u.partialLimit(k, way))
	switch {
	case k.count > copies || copies < 2:
		return p, "it would be too large"
	case k.count > 0:
		copies = k.count
	case isConstant:
		copies = min(copies, constant.Limited(maxRequestCount))
		for n := copies; n >= 2; n-- {
			if k.divides(n) {
				return k.partly(n), ""
			}
		}
		fallthrough
	default:
		if copies = min(1<<bits.Len(uint(copies))>>1, maxRequestCount); !k.enable {
			copies = min(copies, maxRuntimeCount)
		}
	}
	if copies < 2 {
		return p, "it runs too few iterations"
	}
	if k.divides(copies) {
		return k.partly(copies), ""
	}
	if refusal = u.refuseRemainder(k, copies); refusal == "" {
		return plan{
			method: withRemainder, copies: copies, count: k.Expand(count), remainderID: followUp(k.Loop(), "remainder"),
			tests: k.testsOf(func(induction.Expr) (uint64, bool) { return uint64(copies), true }),
		}, ""
	}
	if k.count > 0 {
		return k.partly(copies), "" // each copy keeps its tests
	}
	return p, refusal
}

// partialLimit returns the size that a repeated body may have.
func (u *unroller) partialLimit(k *candidate, way *pipeline.Option[bool]) int {
	if k.count > 0 {
		return maxRequestedSize
	}
	limit, given := partialThreshold.Lookup(u.c)
	if _, asked := way.Lookup(u.c); !given && (asked || k.enable) {
		return thresholdOf(u.c, false)
	}
	return limit
}

// soleCount returns the count of a loop with one exit, if it is known.
func (k *candidate) soleCount() induction.Expr {
	if exits := k.Exits(); len(exits) == 1 {
		return exits[0].Count
	}
	return induction.Expr{}
}

// divides reports whether the trip count is a multiple of n.
func (k *candidate) divides(n int) bool {
	last, ok := k.soleCount().Remainder(uint64(n))
	return ok && last == uint64(n-1)
}

func (k *candidate) partly(copies int) plan {
	return plan{method: partly, copies: copies, tests: k.testsOf(func(count induction.Expr) (uint64, bool) {
		return count.Remainder(uint64(copies))
	})}
}

// refuseRemainder returns why the loop is not to be split into an unrolled one and a remainder, or "".
func (u *unroller) refuseRemainder(k *candidate, copies int) string {
	l, count, least := k.Loop(), k.soleCount(), copies
	if !k.isMade() {
		least = max(least, minRuntimeTrips)
	}
	_, isConstant := count.Const()
	switch most, _ := k.MaxCount(); {
	case len(k.Exits()) > 1:
		return "it has several exits"
	case !count.IsKnown():
		return "its trip count is unknown"
	case k.Convergent:
		return "threads would no longer meet at its convergent operations"
	case !allowRemainder.Get(u.c) || !isConstant && (!runtime.Get(u.c) || looputil.HasHint(l, hintPrefix+"runtime.disable")):
		return "a remainder loop is disabled for it"
	case most.Limited(least) < least || count.Width() < bits.Len(uint(copies)):
		return "it runs too few iterations"
	case k.isMade():
		return ""
	case isSeldomRepeated(l, k.Exits()[0].Block):
		return "it runs too few iterations"
	case count.Cost() > maxCountCost:
		return "its trip count is costly to compute"
	case divergence.Of(u.c.Cache).HasDivergentExit(l):
		return "threads leave it at different times"
	}
	return ""
}

// isSeldomRepeated reports whether the weights of l's exit say that it is mostly left soon.
func isSeldomRepeated(l *cfg.Loop, exiting *ir.Block) bool {
	w, ok := exiting.Terminator().BranchWeights()
	if !ok {
		return false
	}
	leaves := w.Weights[0]
	if l.Contains(exiting.Succ(0)) {
		leaves = w.Weights[1]
	}
	return w.Total() < leaves*minRuntimeTrips
}
