// Package indvars simplifies the counters of loops, and what is computed from them.
package indvars

import (
	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/loopform"
	"github.com/ir-opt/iropt/pipeline"
)

var (
	widen = &pipeline.Option[bool]{
		Param: "widen", Flag: "indvars-widen-indvars", Default: true,
		Doc: "Widen counters so that their extensions go.",
	}
	keepTests = &pipeline.Option[bool]{Flag: "disable-lftr", Doc: "Do not turn exit tests into equalities."}
	exitMode  = &pipeline.Option[string]{
		Flag: "replexitval", Default: "cheap", Choices: []string{"never", "cheap", "noharduse", "always"},
		Doc: "Which values that leave a loop are computed without it.",
	}
)

// Pass is indvars.
var Pass = pipeline.FunctionPass{
	Name:    "indvars",
	Doc:     "Widens and merges loop counters, decides comparisons of them, and computes their final values.",
	Run:     run,
	Needs:   loopform.Both(),
	Options: []pipeline.Setting{widen, keepTests, exitMode},
}

// A simplifier works on one loop at a time, and is a worker's scratch. It erases nothing while an
// analysis is in use.
type simplifier struct {
	*induction.Analysis
	c       *pipeline.Context
	editor  *looputil.Editor
	loop    *cfg.Loop
	changed bool

	// affine are the counters and the recurrences computed from them, and users their other users.
	affine, users []*ir.Value
	seen          ir.ValueMap[bool]
	maybeDead     []*ir.Value
	eraser        local.Eraser
	widener       widener
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	e := looputil.Edit(c, f)
	if e == nil {
		return pipeline.Unchanged
	}
	s := pipeline.Scratch[simplifier](c)
	s.c, s.editor, s.changed = c, e, false
	for s.loop = range e.Simplified() {
		if !hasTooManyPhis(s.loop.Header()) {
			s.simplifyLoop()
		}
	}
	return pipeline.ChangedInstructions.If(s.changed)
}

// maxPhis bounds the phis of a header, all of which are stepped over for each counter that changes.
const maxPhis = 512

func hasTooManyPhis(header *ir.Block) bool {
	n := 0
	for range header.Phis() {
		n++
	}
	return n > maxPhis
}

func (s *simplifier) simplifyLoop() {
	s.analyze()
	s.simplifyUsers()
	widened := widen.Get(s.c) && !s.c.Target().Triple.IsGPU() && s.widenCounters()
	if widened {
		s.analyze()
	}
	if s.mergeCounters() {
		s.analyze()
		s.simplifyUsers()
	} else if widened {
		s.simplifyUsers()
	}
	s.replaceExitValues()
	s.simplifyExits()
	s.sweep()
}

// analyze starts afresh on the loop as it is now.
func (s *simplifier) analyze() {
	s.sweep()
	s.Analysis = induction.Of(s.c.Cache, s.loop)
	s.affine, s.users = s.affine[:0], s.users[:0]
	s.seen.Reset()
	for phi := range s.loop.Header().Phis() {
		if s.seen.Set(phi.Value, true); s.Rec(phi.Value).IsKnown() {
			s.affine = append(s.affine, phi.Value)
		}
	}
	for i := 0; i < len(s.affine); i++ {
		for user := range s.affine[i].Users() {
			if s.seen.Get(user) || !s.loop.Defines(user) {
				continue
			}
			if s.seen.Set(user, true); s.Rec(user).IsKnown() {
				s.affine = append(s.affine, user)
			} else {
				s.users = append(s.users, user)
			}
		}
	}
}

func (s *simplifier) note(phrase string) {
	s.c.Count(phrase, 1)
	s.changed = true
}

func (s *simplifier) replace(v, with *ir.Value) {
	v.ReplaceAllUsesWith(with)
	s.maybeDead = append(s.maybeDead, v)
}

// sweep erases what has lost its uses, counters that only feed themselves too.
func (s *simplifier) sweep() {
	if len(s.maybeDead) == 0 {
		return
	}
	for phi := range s.loop.Header().Phis() {
		s.maybeDead = append(s.maybeDead, phi.Value)
	}
	for _, v := range s.maybeDead {
		if phi, ok := v.AsPhi(); ok && v.Block() != nil && v.HasUses() {
			s.eraser.EraseDeadCycle(phi)
		} else {
			s.eraser.EraseIfDead(v)
		}
	}
	s.maybeDead = s.maybeDead[:0]
}
