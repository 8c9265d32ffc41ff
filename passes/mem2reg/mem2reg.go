// Package mem2reg turns stack slots that are only loaded and stored into registers.
package mem2reg

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/ssa"
)

// Pass is mem2reg.
var Pass = pipeline.FunctionPass{
	Name:       "mem2reg",
	Doc:        "Promotes the entry block's allocas that are only loaded and stored to registers, with pruned phis.",
	Run:        run,
	Idempotent: true,
}

type scratch struct{ waiting, ready []*ir.Value }

func run(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	s := pipeline.Scratch[scratch](c)
	s.waiting = s.waiting[:0]
	for v := range f.Entry().Instrs() {
		if v.Op() == ir.OpAlloca {
			s.waiting = append(s.waiting, v)
		}
	}
	// Promoting a slot that held the address of another frees that one for the next round.
	const maxRounds = 64
	for round := 0; round < maxRounds && s.takePromotable(); round++ {
		c.Count("allocas promoted", len(s.ready))
		c.Count("phis inserted", local.Promote(c.Cache, s.ready))
		change = pipeline.ChangedInstructions
	}
	return change
}

// takePromotable moves the promotable allocas from waiting to ready, and reports whether there are any.
func (s *scratch) takePromotable() bool {
	all := s.waiting
	s.waiting, s.ready = s.waiting[:0], s.ready[:0]
	for _, alloca := range all {
		if ssa.IsPromotable(alloca) {
			s.ready = append(s.ready, alloca)
		} else {
			s.waiting = append(s.waiting, alloca)
		}
	}
	return len(s.ready) > 0
}
