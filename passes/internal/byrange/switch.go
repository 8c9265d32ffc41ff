package byrange

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// RemoveCases removes the cases of a switch that isDead picks, with their phi entries, and returns how many.
func RemoveCases(sw ir.Switch, isDead func(value *ir.Value, target *ir.Block) bool) (removed int) {
	var targets []*ir.Block
	sw.RemoveCasesIf(func(value *ir.Value, target *ir.Block) bool {
		if !isDead(value, target) {
			return false
		}
		targets = append(targets, target)
		return true
	})
	local.RemovePhiEntriesOfEdges(sw.Block(), targets)
	return len(targets)
}

// RemoveDefault sends the default edge of a switch to a new block of just unreachable, and returns that.
func RemoveDefault(sw ir.Switch) *ir.Block {
	old := sw.Default()
	nowhere := old.Function().NewUnplacedBlock("default.unreachable")
	nowhere.MoveAfter(sw.Block())
	ir.AtEnd(nowhere).Unreachable()
	old.RemovePhiEntry(sw.Block())
	sw.SetSucc(0, nowhere)
	if w, ok := sw.BranchWeights(); ok {
		w.Weights[0] = 0
		sw.SetBranchWeights(w)
	}
	return nowhere
}
