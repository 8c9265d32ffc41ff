// Package sroa is scalar replacement of aggregates. It cuts each alloca whose address does not escape
// into partitions that are accessed apart, gives each an alloca and a type of its own, and promotes
// those that it can to registers.
//
// An access is a slice of the alloca's bytes (slice.go). Slices decide the partitions (partition.go),
// each partition gets a type (layout.go), and then the accesses are rewritten (rewrite.go).
package sroa

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
	"github.com/ir-opt/iropt/ssa"
)

// Pass is sroa.
var Pass = pipeline.FunctionPass{
	Name:    "sroa",
	Doc:     "Splits allocas into the parts that are accessed separately, and promotes those to registers.",
	Run:     run,
	Options: []pipeline.Setting{cfgMode},
}

var cfgMode = &pipeline.Option[string]{
	Choices: []string{"modify-cfg", "preserve-cfg"},
	Default: "modify-cfg",
	Doc:     "Whether an access through a select of pointers may become a branch.",
}

// Rounds and visits are bounded, since one alloca's rewriting can send the pass back to another.
const (
	maxRounds       = 32
	visitsPerAlloca = 256
)

// A splitter is the state of the pass, which a worker reuses from function to function.
type splitter struct {
	c       *pipeline.Context
	change  pipeline.Change
	work    local.Worklist
	ready   []*ir.Value // allocas to promote at the end of the round
	isReady ir.ValueMap[bool]
	stored  []*ir.Value // allocas whose address is stored, perhaps in one that is about to be promoted
	eraser  local.Eraser

	// Of the alloca at hand.
	uses
	partitions []partition
	members    []*slice
	active     []*slice
	builder    ir.Builder
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	s := pipeline.Scratch[splitter](c)
	s.c, s.change, s.stored = c, pipeline.Unchanged, s.stored[:0]
	s.work.Reset()
	s.isReady.Reset()
	budget := 0
	for v := range f.Entry().Instrs() {
		if v.Op() == ir.OpAlloca {
			s.work.Push(v)
			budget += visitsPerAlloca
		}
	}
	for range maxRounds {
		for v := s.work.Pop(); v != nil && budget > 0; v = s.work.Pop() {
			budget--
			s.visit(ir.Alloca{Value: v})
		}
		if !s.promote() {
			break
		}
		for _, alloca := range s.stored {
			s.work.Push(alloca)
		}
		s.stored = s.stored[:0]
	}
	return s.change
}

func (s *splitter) promote() bool {
	ready := slices.DeleteFunc(s.ready, func(alloca *ir.Value) bool { return alloca.Block() == nil })
	if s.ready = s.ready[:0]; len(ready) == 0 {
		return false
	}
	s.c.Count("allocas promoted", len(ready))
	local.Promote(s.c.Cache, ready)
	s.change |= pipeline.ChangedInstructions
	return true
}

func (s *splitter) markReady(alloca *ir.Value) {
	s.isReady.Set(alloca, true)
	s.ready = append(s.ready, alloca)
}

func (s *splitter) visit(alloca ir.Alloca) {
	if s.isReady.Get(alloca.Value) {
		return
	}
	if ssa.IsPromotable(alloca.Value) && !hasAggregateAccess(alloca.Value) {
		s.markReady(alloca.Value)
		return
	}
	size, ok := alloca.Size()
	if !ok || size == 0 || size > maxAllocaSize || alloca.HasMark(ir.MarkInAlloca|ir.MarkSwiftError) {
		return
	}
	switch s.collect(alloca, int64(size)) {
	case escapesByStore:
		s.stored = append(s.stored, alloca.Value)
	case needsPreparing:
		if s.prepare() {
			s.change |= pipeline.ChangedInstructions
			s.work.Push(alloca.Value)
		}
	case sliced:
		s.split()
	}
}

func hasAggregateAccess(alloca *ir.Value) bool {
	for user := range alloca.Users() {
		if access, ok := user.AsAccess(); ok {
			return access.AccessedType().IsAggregate() && access.AccessedType().HasFixedSize()
		}
	}
	return false
}

// split replaces the alloca at hand by its partitions.
func (s *splitter) split() {
	if !s.partition() {
		return
	}
	for i := range s.partitions {
		s.chooseLayout(&s.partitions[i])
	}
	if len(s.partitions) == 1 && len(s.dead) == 0 && s.partitions[0].size() == s.size && !s.partitions[0].promotable {
		s.speculate(&s.partitions[0])
		return
	}
	s.change |= pipeline.ChangedInstructions
	s.c.Count("allocas split", 1)
	variables := s.takeVariables()
	for i := range s.partitions {
		p := &s.partitions[i]
		s.allocate(p, i)
		describe(p, variables, s.size)
		for _, sl := range p.slices {
			s.rewrite(p, sl)
		}
	}
	s.eraseOld()
	for i := range s.partitions {
		switch p := &s.partitions[i]; {
		case p.alloca.Block() == nil:
		case ssa.IsPromotable(p.alloca):
			s.markReady(p.alloca)
		case p.size() < s.size || len(s.dead) > 0:
			s.work.Push(p.alloca)
		}
	}
}

// eraseOld removes the accesses that were replaced or do nothing, and the old alloca.
func (s *splitter) eraseOld() {
	doomed := append(s.markers, s.dead...)
	for i := range s.slices {
		if sl := &s.slices[i]; sl.replaced {
			if sl.loaded != nil {
				sl.loaded.TakeName(sl.user)
				sl.user.ReplaceAllUsesWith(sl.loaded)
				doomed = append(doomed, sl.loaded)
			}
			doomed = append(doomed, sl.user)
		}
	}
	for _, v := range s.dead {
		if v.HasResult() {
			v.ReplaceAllUsesWith(ir.Poison(v.Type()))
		}
	}
	for _, u := range s.droppable {
		u.Drop()
	}
	for _, v := range doomed {
		if v.Block() != nil && !v.HasUses() {
			s.eraser.Erase(v)
		}
	}
	for _, pointer := range slices.Backward(s.pointers) {
		s.eraser.EraseIfDead(pointer.value)
	}
}
