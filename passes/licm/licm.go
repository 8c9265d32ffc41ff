// Package licm moves code out of loops: what is the same in every iteration goes before the loop, what
// only the last iteration needs goes after it, and memory at a fixed address lives in a register meanwhile.
package licm

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/loopform"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/ssa"
)

// Pass is licm.
var Pass = pipeline.FunctionPass{
	Name:    "licm",
	Doc:     "Hoists invariant code out of loops, sinks what is only used after them, and keeps memory in registers across them.",
	Run:     run,
	Needs:   loopform.Both(),
	Options: []pipeline.Setting{allowSpeculation, noPromotion},
}

var (
	allowSpeculation = &pipeline.Option[bool]{
		Param: "allowspeculation", Default: true,
		Doc: "Hoist harmless instructions that the loop might not have run.",
	}
	noPromotion = &pipeline.Option[bool]{
		Flag: "disable-licm-promotion",
		Doc:  "Keep no memory in registers.",
	}
)

// A loop may cost this many alias queries, and this many more for each of its memory accesses.
const (
	baseBudget      = 4096
	budgetPerAccess = 32
)

// A mover is the memory that a worker reuses, and the loop that it is at.
type mover struct {
	*looputil.Editor
	c          *pipeline.Context
	speculates bool
	// A coroutine may go on in another thread, or be destroyed, wherever it suspends.
	inCoroutine bool
	changed     bool

	loop      *cfg.Loop
	preheader *ir.Block
	blocks    []*ir.Block // in reverse postorder
	exits     []*ir.Block
	aa        alias.Oracle
	budget    int
	accesses  []*ir.Value // what touches memory, in the order of blocks; some may have left the loop
	writers   []*ir.Value // those of them that may write, in any order
	mayThrow  bool
	certain   certainty

	eraser       local.Eraser
	sinking      sinking
	updater      ssa.Updater
	members      []*ir.Value
	loaded       ir.ValueMap[*ir.Value]
	cellAccesses []*ir.Value
	obstacle     *ir.Value
	tried        ir.ValueMap[bool]
	escaped      []*ir.Value
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	e := looputil.Edit(c, f)
	if e == nil {
		return pipeline.Unchanged
	}
	m := pipeline.Scratch[mover](c)
	m.Editor, m.c, m.changed = e, c, false
	m.speculates, m.inCoroutine = allowSpeculation.Get(c), f.Has(ir.AttrPresplitCoroutine)
	promotes := !noPromotion.Get(c) && !m.inCoroutine
	for l := range e.Simplified() {
		m.enter(l)
		m.sinkAll()
		m.certain.compute(m)
		m.hoistAll()
		if promotes {
			m.promoteAll()
		}
	}
	return pipeline.ChangedInstructions.If(m.changed)
}

func (m *mover) enter(l *cfg.Loop) {
	m.loop, m.preheader, m.blocks, m.exits = l, l.Preheader(), m.InOrder(l), l.AppendExits(m.exits[:0])
	m.aa = alias.Of(m.c.Cache).Across(l)
	m.accesses, m.writers, m.mayThrow = m.accesses[:0], m.writers[:0], false
	for _, b := range m.blocks {
		for v := range b.Instrs() {
			if v.Op().IsPure() {
				continue
			}
			m.mayThrow = m.mayThrow || v.MayThrow()
			access := v.Access()
			if access != ir.NoModRef {
				m.accesses = append(m.accesses, v)
			}
			if access.Writes() {
				m.writers = append(m.writers, v)
			}
		}
	}
	m.budget = baseBudget + budgetPerAccess*len(m.accesses)
}

// did records that something was done to v, which is still in its function.
func (m *mover) did(v *ir.Value, counter, verb string) {
	m.changed = true
	m.c.Count(counter, 1)
	if m.c.WantsRemarks() {
		m.c.Remark(pipeline.Passed, v, "%s %v", verb, v.Op())
	}
}

// isMovable reports whether v is of a kind that has no effect and can be computed elsewhere.
func (m *mover) isMovable(v *ir.Value) bool {
	switch op := v.Op(); {
	case op == ir.OpPhi || op == ir.OpAlloca || v.Type().IsTokenLike():
		return false
	case op == ir.OpLoad:
		return ir.Access{Value: v}.IsUnordered()
	case op == ir.OpCall:
		call := ir.Call{Value: v}
		return !m.inCoroutine && v.HasResult() && !v.HasSideEffects() && !v.IsConvergent() && !call.HasBundles() &&
			!call.Has(ir.AttrNoDuplicate)
	default:
		return op.IsPure() || op.IsDivRem()
	}
}

// isInvariant reports whether what a load reads at loc stays the same for as long as that memory exists.
func (m *mover) isInvariant(load *ir.Value, loc alias.Location) bool {
	return load.Metadata(ir.MDInvariantLoad) != nil || !m.aa.Possible(loc).Writes()
}

// isClobbered reports whether the loop may write what a movable instruction reads. The type of a load that
// sinks tells nothing: once it has run, the memory may be reused for another.
func (m *mover) isClobbered(v *ir.Value, sinks bool) bool {
	if len(m.writers) == 0 || !v.MayRead() {
		return false
	}
	var loc alias.Location
	if v.Op() == ir.OpLoad {
		if loc = alias.LocationOf(v); m.isInvariant(v, loc) {
			return false
		}
		if sinks {
			loc.Tags.TBAA = nil
		}
	}
	for i, writer := range m.writers {
		if m.budget--; m.budget < 0 {
			return true
		}
		if writer.Block() == nil {
			continue
		}
		if loc.Ptr != nil && m.aa.MayWrite(writer, loc) || loc.Ptr == nil && m.aa.ModRefOn(writer, v).Writes() {
			m.writers[0], m.writers[i] = writer, m.writers[0] // it is likely to clobber the next one too
			return true
		}
	}
	return false
}
