// Package loopunroll replaces a loop by copies of its body: one for each iteration, or a few that make up
// one iteration of a new loop.
package loopunroll

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/loopform"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is loop-unroll.
var Pass = pipeline.FunctionPass{
	Name:    "loop-unroll",
	Doc:     "Unrolls short loops completely, and repeats the bodies of small ones so that they test less often.",
	Run:     func(c *pipeline.Context, f *ir.Function) pipeline.Change { return run(c, f, false) },
	Needs:   loopform.Both(),
	Options: slices.Concat(fullOptions, []pipeline.Setting{partial, runtime, upperBound, maxUpperBound, partialThreshold, allowRemainder}),
}

// Full is loop-unroll-full.
var Full = pipeline.FunctionPass{
	Name:    "loop-unroll-full",
	Doc:     "Replaces loops with a small constant trip count by a copy of each iteration, and peels first iterations that differ.",
	Run:     func(c *pipeline.Context, f *ir.Function) pipeline.Change { return run(c, f, true) },
	Needs:   loopform.Both(),
	Options: fullOptions,
}

// maxRounds is how many levels of a nest one run can unroll.
const maxRounds = 8

// An unroller is a worker's scratch. It works in rounds: it plans for disjoint loops while the analyses
// hold, and then carries all plans out without them.
type unroller struct {
	c        *pipeline.Context
	onlyFull bool

	plans   []plan
	judged  ir.BlockMap[bool] // the headers of loops about which a later round would learn nothing
	waiting ir.BlockMap[bool] // the headers of loops around one that this round changes
	folds   ir.ValueMap[bool]
	copier  copier
}

func run(c *pipeline.Context, f *ir.Function, onlyFull bool) (change pipeline.Change) {
	e := looputil.Edit(c, f)
	if e == nil {
		return pipeline.Unchanged
	}
	u := pipeline.Scratch[unroller](c)
	u.c, u.onlyFull = c, onlyFull
	u.judged.Reset()
	for round := 1; e != nil; round++ {
		again := u.planRound(e)
		if len(u.plans) == 0 {
			break
		}
		change = pipeline.ChangedCFG
		for i := range u.plans {
			u.copier.unroll(&u.plans[i])
		}
		u.copier.simplifyCopies()
		looputil.Abandon(c, f)
		u.copier.mergeCopies()
		c.Invalidate(change)
		if !again || round == maxRounds {
			break
		}
		for _, form := range loopform.Both() {
			c.Invalidate(form.Run(c, f))
		}
		e = looputil.Edit(c, f)
	}
	return change
}

// planRound fills in the plans, and reports whether carrying them out may give cause for more.
func (u *unroller) planRound(e *looputil.Editor) (again bool) {
	u.plans = u.plans[:0]
	u.waiting.Reset()
	for l := range e.Simplified() {
		if u.judged.Get(l.Header()) || u.waiting.Get(l.Header()) {
			continue
		}
		u.judged.Set(l.Header(), true)
		p, refusal := u.choose(l)
		if refusal != "" {
			u.c.Remark(pipeline.Missed, l.Latch().Terminator(), "loop not unrolled: %s", refusal)
			continue
		}
		u.report(l, p)
		p.body = bodyOf(e, l)
		u.plans = append(u.plans, p)
		// The copies of an inner loop may have constant bounds, and an outer loop may have become small.
		again = again || p.method == completely && !l.IsInnermost() || l.Parent() != nil
		for outer := l.Parent(); outer != nil && !u.waiting.Get(outer.Header()); outer = outer.Parent() {
			u.waiting.Set(outer.Header(), true)
		}
	}
	return again
}

func (u *unroller) report(l *cfg.Loop, p plan) {
	switch at := l.Latch().Terminator(); p.method {
	case completely:
		u.c.Count("loops unrolled completely", 1)
		u.c.Remark(pipeline.Passed, at, "completely unrolled loop with %d iterations", p.copies)
	case peeled:
		u.c.Count("loops peeled", 1)
		u.c.Remark(pipeline.Passed, at, "peeled loop by %d iterations", p.copies)
	case partly:
		u.c.Count("loops unrolled partly", 1)
		u.c.Remark(pipeline.Passed, at, "unrolled loop by a factor of %d", p.copies)
	case withRemainder:
		u.c.Count("loops unrolled with a remainder", 1)
		u.c.Remark(pipeline.Passed, at, "unrolled loop by a factor of %d with run-time trip count", p.copies)
	}
}
