package looputil

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// Simplify gives l a preheader, dedicated exits and one back edge, and reports whether it changed
// anything. Edges of an indirectbr and into funclets cannot be split, so a pass must still ask
// [cfg.Loop.IsSimplified].
func (e *Editor) Simplify(l *cfg.Loop) (changed bool) {
	if l.Preheader() == nil {
		e.preds = slices.AppendSeq(e.preds[:0], l.Entering())
		changed = e.splitHeader(l, ".preheader") != nil
	}
	changed = e.DedicateExits(l) || changed
	if l.Latch() == nil {
		changed = e.mergeBackEdges(l) || changed
	}
	return changed
}

// splitHeader leads the edges from e.preds to l's header through a new block, if it can.
func (e *Editor) splitHeader(l *cfg.Loop, suffix string) *ir.Block {
	if l.Header().Pad() != nil {
		return nil
	}
	return e.SplitPreds(l.Header(), e.preds, suffix)
}

func (e *Editor) mergeBackEdges(l *cfg.Loop) bool {
	e.preds = slices.AppendSeq(e.preds[:0], l.Latches())
	latch := e.splitHeader(l, ".backedge")
	if latch != nil {
		latch.MoveAfter(e.preds[0])
	}
	return latch != nil
}

// DedicateExits splits each exit of l that other blocks branch to as well, and reports whether it did.
func (e *Editor) DedicateExits(l *cfg.Loop) (changed bool) {
	e.exits = l.AppendExits(e.exits[:0])
	for _, exit := range e.exits {
		if isDedicated(l, exit) {
			continue
		}
		// The loop is searched rather than the exit's predecessors, which may be those of many loops.
		e.preds = e.preds[:0]
		if len(e.exits) <= fewExits {
			for from, to := range l.ExitEdges() {
				if to == exit {
					e.preds = append(e.preds, from)
				}
			}
		} else {
			for pred := range exit.Preds() {
				if l.Contains(pred) {
					e.preds = append(e.preds, pred)
				}
			}
		}
		changed = e.SplitPreds(exit, e.preds, ".loopexit") != nil || changed
	}
	return changed
}

// fewExits is the most exits for each of which a loop is searched.
const fewExits = 8

func isDedicated(l *cfg.Loop, exit *ir.Block) bool {
	for pred := range exit.Preds() {
		if !l.Contains(pred) {
			return false
		}
	}
	return true
}
