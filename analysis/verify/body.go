package verify

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// bodyState is the scratch memory for one function's body.
type bodyState struct {
	dominators    cfg.DomTree
	hasDominators bool
	edges         ir.BlockMap[edgesFrom]
	caseValues    []uint64
	// related holds the instructions whose rules involve others. They are checked last, when every
	// instruction is known to be sound in itself.
	related []*ir.Value
	// distantUses holds the uses that only the dominator tree can judge.
	distantUses []*ir.Use
	useBalance  uint64 // see checkOperands
	pads        padState
	escapes     bool // llvm.localescape has been seen
}

// checkBody goes over the instructions once, in order, touching little else. What needs a sound
// control-flow graph, or sound neighbors, comes after.
func (c *Checker) checkBody(f *ir.Function) {
	body := &c.body
	body.related, body.distantUses, body.useBalance, body.escapes = body.related[:0], body.distantUses[:0], 0, false
	body.hasDominators = false
	body.pads.reset()
	c.checkBlocks(f)
	for _, u := range body.distantUses {
		c.checkDominance(u)
	}
	for _, arg := range f.Args() {
		body.useBalance += hashOfUse(arg.FirstUse())
	}
	if body.useBalance != 0 {
		c.findStrayUse(f)
	}
	for _, v := range body.related {
		c.at = v
		c.checkRelations(v)
	}
	c.checkSiblingUnwinds()
	c.checkConvergence()
	for i, arg := range f.Args() {
		if f.Attrs().Param(i).Has(ir.AttrSwiftError) {
			c.checkSwiftErrorUses(arg)
		}
	}
}

func (c *Checker) checkBlocks(f *ir.Function) {
	const corrupt = "the function's list of blocks is corrupt"
	var prev *ir.Block
	blocks, instrs := 0, 0
	for b := f.Entry(); b != nil; prev, b = b, b.Next() {
		c.at = f.Value()
		blocks, instrs = blocks+1, instrs+b.Len()
		c.require(b.Function() == f && b.Prev() == prev && b.ID() < f.BlockIDLimit() && blocks <= f.NumBlocks(), corrupt)
		c.checkBlock(b)
	}
	c.at = f.Value()
	c.require(blocks > 0, "a definition must have a block")
	c.require(blocks == f.NumBlocks() && instrs == f.NumInstrs() && prev == f.LastBlock(), corrupt)
}

func (c *Checker) checkBlock(b *ir.Block) {
	const corrupt = "the block's list of instructions is corrupt"
	var prev *ir.Value
	count, idLimit := 0, c.fn.ValueIDLimit()
	c.body.useBalance += hashOfUse(b.Label().FirstUse())
	for v := b.First(); v != nil; prev, v = v, v.Next() {
		c.at = v
		count++
		c.require(v.IsInstruction() && v.Block() == b && v.Prev() == prev && (prev == nil || prev.ComesBefore(v)) &&
			v.ID() > 0 && v.ID() < idLimit, corrupt)
		c.require(v.Next() == nil || !v.IsTerminator(), "a terminator must be the last instruction of its block")
		if err := v.Check(); err != nil {
			c.failf("%s: %v", v.Op(), err)
		}
		if v.Op() == ir.OpPhi {
			c.require(prev == nil || prev.Op() == ir.OpPhi, "phis must come first in their block")
			c.checkPhi(ir.Phi{Value: v})
		}
		c.checkInstr(v)
	}
	c.require(count == b.Len() && prev == b.Last(), corrupt)
	if b.Terminator() == nil {
		c.failf("the block %q does not end in a terminator", b.Name())
	}
}

func (c *Checker) checkInstr(v *ir.Value) {
	c.checkOperands(v)
	switch v.Op() {
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		c.checkCall(ir.Call{Value: v})
	case ir.OpAlloca:
		c.checkAlloca(ir.Alloca{Value: v})
	case ir.OpSwitch:
		c.checkCases(ir.Switch{Value: v})
	case ir.OpLandingPad, ir.OpResume, ir.OpCatchSwitch, ir.OpCatchPad, ir.OpCleanupPad, ir.OpCleanupRet:
		c.relate(v)
	}
	if v.HasAttachments() {
		c.checkAttachments(v)
	}
	c.checkDebugInstr(v)
}

// relate asks for checkRelations to be called with v.
func (c *Checker) relate(v *ir.Value) { c.body.related = append(c.body.related, v) }

func (c *Checker) checkRelations(v *ir.Value) {
	switch call, isCall := v.AsCall(); {
	case isCall:
		c.checkCallRelations(call)
	case v.Op() == ir.OpAlloca:
		c.checkSwiftErrorUses(v)
	default:
		c.checkExceptionInstr(v)
	}
}

// edgesFrom counts the edges from one predecessor, and how many entries the current phi has for it.
type edgesFrom struct {
	edges, entries int32
	phi, value     *ir.Value
}

func (c *Checker) checkPhi(phi ir.Phi) {
	table := &c.body.edges
	if first, ok := phi.Block().First().AsPhi(); ok && first != phi {
		c.require(phi.NumIncoming() == first.NumIncoming(), "a phi must have one entry for each edge into its block")
	} else {
		table.Reset()
		edges := 0
		for pred := range phi.Block().Preds() {
			table.At(pred).edges++
			edges++
		}
		c.require(phi.NumIncoming() == edges, "a phi must have one entry for each edge into its block")
	}
	// As many entries as edges, and no more for any block than it has edges, is one for each.
	for i, pred := range phi.IncomingBlocks() {
		c.require(pred != nil && pred.Function() == c.fn, "a phi names a block that is not in this function")
		from := table.At(pred)
		if from.phi != phi.Value {
			from.phi, from.value, from.entries = phi.Value, phi.Operand(i), 0
		}
		if from.entries++; from.entries > from.edges {
			c.failf("a phi has more entries for the block %q than there are edges from it", pred.Name())
		}
		c.require(from.value == phi.Operand(i), "a phi has different values for the same block")
	}
}

func (c *Checker) checkCases(s ir.Switch) {
	const message = "a switch has two cases for the same value"
	if s.Condition().Type().Width() > 64 {
		seen := map[*ir.Value]bool{}
		for value := range s.Cases() {
			c.require(!seen[value], message)
			seen[value] = true
		}
		return
	}
	values := c.body.caseValues[:0]
	for value := range s.Cases() {
		x, _ := value.Uint64()
		values = append(values, x)
	}
	c.body.caseValues = values
	slices.Sort(values)
	c.require(len(slices.Compact(values)) == s.NumCases(), message)
}

func (c *Checker) checkAlloca(a ir.Alloca) {
	c.require(c.usesOf(a.AllocatedType())&onStack != 0, "this target type cannot be on the stack")
	c.require(c.triple.Arch != target.AMDGCN && c.triple.Arch != target.R600 || a.Type().AddrSpace() == 5,
		"an alloca for AMDGPU must be in address space 5")
	if a.HasMark(ir.MarkSwiftError) {
		c.relate(a.Value)
	}
}

func (c *Checker) checkSwiftErrorUses(slot *ir.Value) {
	for u := range slot.Uses() {
		c.at = u.User()
		switch c.at.Op() {
		case ir.OpLoad:
		case ir.OpStore:
			c.require(u.Index() == 1, "a swifterror value cannot itself be stored")
		case ir.OpCall, ir.OpInvoke:
			call := ir.Call{Value: c.at}
			c.require(u.Index() >= call.NumArgs() || call.HasAt(ir.OnParam(u.Index()), ir.AttrSwiftError),
				"a swifterror value must be passed as a swifterror argument")
		default:
			c.fail("a swifterror value can only be loaded from, stored to or passed")
		}
	}
}
