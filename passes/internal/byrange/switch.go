package byrange

import (
	"github.com/ir-opt/iropt/ir"
)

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
