// Package dse removes stores that nothing can observe.
//
// From each write it searches forward through the CFG. The write is dead if on every path its bytes
// are overwritten, or their object ends, before anything may read them.
package dse

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/membytes"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is dse.
var Pass = pipeline.FunctionPass{
	Name: "dse",
	Doc: "Removes writes that are overwritten or never read, and those that change nothing. " +
		"Shortens a memset or memcpy that is partly overwritten, merges constant stores, and makes calloc of malloc and memset.",
	Run: run,
}

type eliminator struct {
	c       *pipeline.Context
	aa      alias.Oracle
	writes  []*ir.Value
	eraser  local.Eraser
	changed bool

	filled  membytes.Footprint // by the writes so far that stay
	visited ir.BlockMap[visit]
	work    []arrival
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	e := pipeline.Scratch[eliminator](c)
	e.c, e.aa, e.writes, e.changed = c, alias.Of(c.Cache), e.writes[:0], false
	e.eraser.Library = c.Target().Library
	if f.NumBlocks() == 1 {
		e.collect(f.Entry())
	} else {
		for _, b := range e.order().ReversePostorder() {
			e.collect(b)
		}
	}
	memssa.Key.Keep(c.Cache)
	// Later writes go first, since a dead copy no longer reads its source.
	for _, v := range slices.Backward(e.writes) {
		if v.Block() != nil && e.isDead(v) {
			e.erase(v, "dead writes removed")
		}
	}
	e.filled.Reset()
	for _, v := range e.writes {
		if v.Block() != nil && e.changesNothing(v) {
			e.erase(v, "redundant writes removed")
		}
	}
	return pipeline.ChangedInstructions.If(e.changed)
}

func (e *eliminator) order() *cfg.Order { return analysis.Order.Of(e.c.Cache) }

func (e *eliminator) collect(b *ir.Block) {
	for v := b.First(); v != nil; v = v.Next() {
		if isRemovableWrite(v) {
			e.writes = append(e.writes, v)
		}
	}
}

// isRemovableWrite reports whether v may write, and has no other effect.
func isRemovableWrite(v *ir.Value) bool {
	if store, ok := v.AsStore(); ok {
		return store.IsUnordered()
	}
	return v.Op() == ir.OpCall && !v.HasUses() && v.AlwaysContinues() && v.MayWrite() &&
		!v.IsAssumeLike() && !v.IsVolatile() && !v.IsMustTail()
}

func (e *eliminator) erase(v *ir.Value, statistic string) {
	e.eraser.Erase(v)
	e.count(statistic)
}

func (e *eliminator) count(statistic string) {
	e.c.Count(statistic, 1)
	e.changed = true
}

// written returns the only location that v may write, if there is one.
func (e *eliminator) written(v *ir.Value) (loc alias.Location) {
	call, ok := v.AsCall()
	if !ok {
		return alias.LocationOf(v)
	}
	if call.HasBundles() || !(e.aa.Effects(call) & ir.WriteMemory).OnlyTouches(ir.ArgMem) || e.aa.AllocationOf(v).Kind != 0 {
		return loc
	}
	for i, arg := range call.Args() {
		switch {
		case !arg.Type().Scalar().IsPointer() || !e.aa.ArgAccess(call, i).Writes():
		case arg.Type().IsVector() || loc.Ptr != nil && loc.Ptr != arg:
			return alias.Location{}
		case loc.Ptr != nil:
			loc.Size = alias.Anywhere
		default:
			loc = e.aa.ArgLocation(call, i)
		}
	}
	return loc
}
