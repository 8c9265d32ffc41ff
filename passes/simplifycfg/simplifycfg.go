// Package simplifycfg removes blocks, edges and branches that a function does not need.
//
// Each rewrite is local to one block and its neighbors. Every block is visited once, in the order of
// the function, and again only when something next to it has changed.
package simplifycfg

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/reroute"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is simplifycfg.
var Pass = pipeline.FunctionPass{
	Name: "simplifycfg",
	Doc: "Removes unreachable and empty blocks, merges blocks and branches, and turns small " +
		"conditionals and switches into selects, arithmetic or tables.",
	Options: settings,
	Run:     run,
}

// rewritesPerInstr bounds the work on one function, should two rewrites ever undo each other.
const rewritesPerInstr = 16

// A simplifier holds one worker's tables and the state of the function at hand.
type simplifier struct {
	reroute.Graph
	options
	c *pipeline.Context
	f *ir.Function

	counts  ir.BlockMap[int]
	blocks  ir.BlockMap[*ir.Block]
	marks   ir.ValueMap[int]
	cloner  ir.Cloner
	pending []*ir.Block
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	s := pipeline.Scratch[simplifier](c)
	s.c, s.f = c, f
	s.Reset(f)
	changed := s.prune()
	if f.NumBlocks() == 1 && f.Entry().Last().Op() == ir.OpRet {
		return pipeline.ChangedCFG.If(changed)
	}
	s.options = optionsOf(c, f)
	s.NoteEndlessLoops()
	changed = s.mergeExits(ir.OpRet) || changed
	changed = s.mergeExits(ir.OpResume) || changed

	rewrites := 0
	for budget := rewritesPerInstr * f.NumInstrs(); ; {
		before := rewrites
		s.VisitAll()
		for b := s.Next(); b != nil; b = s.Next() {
			for rewrites < budget && b.Function() != nil && s.simplify(b) {
				rewrites++
				s.Changed(b)
				s.Settle()
			}
		}
		// A cycle that has lost its last entry is the one thing that no neighbor notices.
		if rewrites == before || !s.prune() {
			break
		}
	}
	if rewrites > 0 {
		s.KeepEndlessLoops()
	}
	c.Count("rewrites", rewrites)
	return pipeline.ChangedCFG.If(changed || rewrites > 0)
}

// simplify makes the first rewrite that applies to b, which may erase it.
func (s *simplifier) simplify(b *ir.Block) bool {
	if s.FoldTerminator(b) || b.HasPhis() && (s.FoldPhis(b) || local.MergeDuplicatePhis(b) > 0 || s.cutUndefinedEdge(b)) || s.MergeChain(b) != nil {
		return true
	}
	if s.sink && (s.sinkCommonCode(b) || s.mergeInvokes(b)) || s.speculate && b.HasPhis() && s.flattenDiamond(b) {
		return true
	}
	switch term := b.Last(); term.Op() {
	case ir.OpBr:
		return s.simplifyJump(term)
	case ir.OpCondBr:
		return s.condBranches && s.simplifyBranch(term)
	case ir.OpSwitch:
		return s.simplifySwitch(ir.Switch{Value: term})
	case ir.OpIndirectBr:
		return s.simplifyIndirectBranch(term)
	case ir.OpUnreachable:
		return s.spreadUnreachable(term)
	case ir.OpResume:
		return s.removeEmptyLandingPads(term)
	case ir.OpCleanupRet:
		return s.mergeCleanups(term) || s.removeEmptyCleanup(term)
	}
	return false
}

func (s *simplifier) simplifyJump(br *ir.Value) bool {
	b := br.Block()
	switch first := b.FirstNonPhi(); {
	case first == br:
		return !s.isLoopForm(b) && s.Bypass(b)
	case first.Op() == ir.OpICmp:
		return s.absorbComparison(first)
	case first.Op() == ir.OpLandingPad && first.Next() == br:
		return s.mergeLandingPad(first)
	}
	return false
}

// isLoopForm reports whether an empty block is a loop's header, preheader or latch that must stay.
func (s *simplifier) isLoopForm(b *ir.Block) bool {
	return s.keepLoops && b.Label().HasAtLeastUses(2) && (s.IsHeader(b) || s.IsHeader(b.Succ(0)))
}

func (s *simplifier) simplifyBranch(br *ir.Value) bool {
	if s.foldValueTest(br) || s.switchFromComparisons(br) || s.foldImplied(br) ||
		s.speculate && s.foldIntoPredecessor(br) {
		return true
	}
	return s.hoistCommonCode(br) || s.speculate && s.speculateArm(br) ||
		s.threadKnownCondition(br) || s.mergeWithBranchAbove(br) || s.mergeConditionalStores(br) ||
		s.mergeNestedBranches(br)
}

func (s *simplifier) simplifySwitch(sw ir.Switch) bool {
	return s.foldValueTest(sw.Value) || s.foldSwitchOnSelect(sw) ||
		s.rangeToCompare && s.compareRange(sw) ||
		s.removeDeadCases(sw) || s.foldThreeWayCompare(sw) || s.selectFromSwitch(sw) ||
		s.forwardCondition && s.forwardSwitchCondition(sw) ||
		(s.arithmetic || s.tables) && s.lookUp(sw) ||
		s.tables && s.switchOnExponent(sw) || s.compactCases(sw) ||
		s.hoistCommonCode(sw.Value) || s.mergeEqualArms(sw) || s.foldSwitchOnMinimum(sw)
}

// did counts a rewrite and returns true.
func (s *simplifier) did(what string) bool {
	s.c.Count(what, 1)
	return true
}
