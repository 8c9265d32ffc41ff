package local

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ssa"
)

// A promoter is a worker's [ssa.Promoter], bound to its cache once so that a call allocates nothing.
type promoter struct {
	ssa.Promoter
	dominators func() *cfg.DomTree
}

// Promote turns allocas of the cache's function into registers, and returns how many phis that took.
// Each must be [ssa.IsPromotable], and a dominator tree in the cache must be current.
func Promote(cache *analysis.Cache, allocas []*ir.Value) (phis int) {
	p := analysis.Scratch[promoter](cache)
	if p.dominators == nil {
		p.Facts = values.Query{}
		p.dominators = func() *cfg.DomTree { return analysis.Dominators.Of(cache) }
	}
	return p.Promote(allocas, p.dominators)
}
