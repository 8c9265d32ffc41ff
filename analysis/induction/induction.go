// Package induction finds the values of a loop that change by a fixed step in each iteration, and how
// often the loop repeats.
//
//	a := induction.Of(c.Cache, loop)
//	if count, ok := a.Count(); ok { … }
//
// It looks at one loop at a time, to which everything outside is a constant, and keeps nothing from
// one loop to the next. So there is nothing to invalidate: after an edit, call [Of] again.
//
// An answer about a value holds unless the value is poison. It can therefore stand for the value, but
// two values with one answer cannot stand for each other.
package induction

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// An Analysis answers questions about one loop. All is computed on demand.
type Analysis struct {
	cache            *analysis.Cache
	loop             *cfg.Loop
	preheader, latch *ir.Block
	entry            values.Query // at the end of the preheader

	recs   ir.ValueMap[int32] // indices in found, since a Rec is large and few values have one
	found  []Rec
	locals ir.ValueMap[*atom]
	shared []*atom // the other atoms
	atoms  int     // how many have been made

	guards    []guard
	hasGuards bool
	exits     []Exit
	counting  progress
	// missedExtension says that recs has failures which the counts may mend.
	missedExtension bool
}

type progress uint8

const (
	notStarted progress = iota
	started
	finished
)

// Of returns the analysis of a loop, or nil unless that has a preheader and one latch. A cache has one
// Analysis, so the call ends the life of the previous one and of its expressions.
func Of(c *analysis.Cache, l *cfg.Loop) *Analysis {
	preheader, latch := l.Preheader(), l.Latch()
	if preheader == nil || latch == nil {
		return nil
	}
	a := analysis.Scratch[Analysis](c)
	a.cache, a.loop, a.preheader, a.latch = c, l, preheader, latch
	a.entry = values.At(c, preheader.Terminator())
	a.forgetRecs()
	a.locals.Reset()
	a.shared, a.atoms = a.shared[:0], 0
	a.guards, a.hasGuards = a.guards[:0], false
	a.exits, a.counting, a.missedExtension = a.exits[:0], notStarted, false
	return a
}

// Loop returns the loop that a is about.
func (a *Analysis) Loop() *cfg.Loop { return a.loop }

// Preheader returns the block before the loop, at whose end expressions have their values.
func (a *Analysis) Preheader() *ir.Block { return a.preheader }

// Latch returns the source of the back edge.
func (a *Analysis) Latch() *ir.Block { return a.latch }

// An order is a way to read integers. It is the flag that promises no wrapping in that reading.
type order = ir.Flags

func orderOf(pred ir.Predicate) order {
	if pred.IsSigned() {
		return ir.NSW
	}
	return ir.NUW
}

// inOrder returns the form that an unsigned predicate has in an order.
func inOrder(pred ir.Predicate, o order) ir.Predicate {
	if o == ir.NSW {
		return pred.Signed()
	}
	return pred
}
