package sccp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/passes/internal/byrange"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// rewrite changes the function to match the solution.
func (s *solver) rewrite(c *pipeline.Context) pipeline.Change {
	f, library := s.function, c.Target().Library
	replaced := 0
	for _, arg := range f.Args() {
		if s.isLive(f.Entry()) && s.replace(arg) {
			replaced++
		}
	}
	for b := range f.Blocks() {
		if !s.isLive(b) {
			continue
		}
		for inst := range b.Instrs() {
			if s.replace(inst) {
				replaced++
				if local.IsDeadIfUnused(inst, library) {
					local.Erase(inst)
					continue
				}
			}
			replaced += s.replaceConstrained(inst)
		}
	}
	strengthened := s.strengthen()
	changedCFG := s.removeDeadEdges()
	removed := local.RemoveUnreachableBlocks(f, func(b *ir.Block) bool { return b.ID() >= len(s.blocks) || s.isLive(b) || b.IsEntry() })
	if changedCFG {
		for b := range f.Blocks() {
			local.FoldSingleEntryPhis(b)
		}
	}
	c.Count("values replaced by constants", replaced)
	c.Count("instructions strengthened", strengthened)
	c.Count("blocks removed", removed)
	return pipeline.ChangedInstructions.If(replaced+strengthened > 0) | pipeline.ChangedCFG.If(changedCFG || removed > 0)
}

// constant returns what an instruction or argument always is, or nil.
func (s *solver) constant(v *ir.Value) *ir.Value {
	if !v.HasResult() || s.cells[v.ID()].level > constant || v.IsMustTail() || v.Type().IsTokenLike() {
		return nil
	}
	return constantOf(v.Type(), func(i int) fact { return s.part(v, i) })
}

// replace gives the uses of v its constant, and reports whether that leaves something to gain.
func (s *solver) replace(v *ir.Value) bool {
	c := s.constant(v)
	if c == nil || !v.HasUses() && !local.IsDeadIfUnused(v, nil) {
		return false
	}
	v.ReplaceAllUsesWith(c)
	return true
}

// replaceConstrained replaces the operands that are constant just here, and returns how many. A phi is
// spared, since entries that are one value are worth more than constants.
func (s *solver) replaceConstrained(inst *ir.Value) (replaced int) {
	if len(s.constraints.list) == 0 || inst.Op() == ir.OpPhi {
		return 0
	}
	for i, v := range inst.Operands() {
		if s.cells[v.ID()].constraint > 0 {
			if f := s.operand(inst, i); f.level == constant && inst.CanBeVariable(i) {
				inst.SetOperand(i, f.value)
				replaced++
			}
		}
	}
	return replaced
}

// strengthen uses the ranges on each instruction. It goes backward, so that most users have had their turn
// when an instruction is replaced by a new one, which has no fact.
func (s *solver) strengthen() (strengthened int) {
	rangeOf := func(use *ir.Use) constrange.Range { return s.solved(use).strictRange(use.Value().Type()) }
	for b := s.function.LastBlock(); b != nil; b = b.Prev() {
		if !s.isLive(b) {
			continue
		}
		for inst := range b.Backward() {
			if byrange.Strengthen(inst, rangeOf) {
				strengthened++
			}
		}
	}
	return strengthened
}

// solved is the fact of a scalar operand, which the rewriting may have made.
func (s *solver) solved(use *ir.Use) fact {
	if use.Value().ID() >= s.numValues {
		return unknown
	}
	return s.partAt(use, 0)
}

// removeDeadEdges leaves no edge from a live block to a dead one, and reports whether there was any change.
func (s *solver) removeDeadEdges() (changed bool) {
	if entry := s.function.Entry(); !s.isLive(entry) {
		return entry.First().Op() != ir.OpUnreachable && local.ChangeToUnreachable(entry.First()) > 0
	}
	for b := range s.function.Blocks() {
		if !s.isLive(b) {
			continue
		}
		switch term, state := b.Terminator(), s.blocks[b.ID()]; {
		case !state.hasExit:
			local.ChangeToUnreachable(term)
		case state.only != nil:
			local.ReplaceWithBranch(term, state.only)
		case term.Op() == ir.OpSwitch && s.pruneSwitch(ir.Switch{Value: term}):
		default:
			continue
		}
		changed = true
	}
	return changed
}

func (s *solver) pruneSwitch(sw ir.Switch) bool {
	r := s.solved(sw.OperandUse(0)).looseRange(sw.Condition().Type())
	removed := local.RemoveCases(sw, func(value *ir.Value, target *ir.Block) bool {
		x, _ := value.Int()
		return !r.Contains(x) || !s.isLive(target)
	})
	switch otherwise := sw.Default(); {
	case s.isLive(otherwise) && !byrange.Covers(sw.NumCases(), r):
	case otherwise.First().Op() == ir.OpUnreachable:
		s.blocks[otherwise.ID()].isLive, s.blocks[otherwise.ID()].hasExit = true, true
	default:
		byrange.RemoveDefault(sw)
		return true
	}
	return removed > 0
}
