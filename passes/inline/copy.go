package inline

import (
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// A copier copies the blocks of a callee that the arguments leave reachable, folds what becomes constant,
// and joins blocks that then follow each other. It only reads the callee, as other workers may be doing.
type copier struct {
	ir.Cloner
	into *ir.Function
	// copies are the new blocks, in no place yet. The first is the entry.
	copies []*ir.Block
	// made pairs each new instruction with its original.
	made []madeInstr

	blocks   ir.BlockMap[copiedBlock]
	pending  []*ir.Block
	phis     []madeInstr
	operands []*ir.Value
}

type madeInstr struct{ copy, original *ir.Value }

type copiedBlock struct {
	copy *ir.Block
	only *ir.Block // the one successor that is left, if its terminator was folded
}

func (c *copier) copyBody(callee, into *ir.Function) {
	c.into, c.copies, c.made, c.phis = into, c.copies[:0], c.made[:0], c.phis[:0]
	c.blocks.Reset()
	// A block is copied only after one that leads to it, so after all that dominate it.
	for c.reach(callee.Entry()); len(c.pending) > 0; {
		b := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		for to := c.blocks.Get(b).copy; b != nil; {
			b = c.copyBlock(b, to)
		}
	}
	for _, phi := range c.phis {
		c.fillPhi(ir.Phi{Value: phi.copy}, ir.Phi{Value: phi.original})
	}
	c.copies = c.copies[:0]
	for b := range callee.Blocks() {
		if copied := c.blocks.Get(b).copy; copied != nil && c.Block(b) == copied {
			c.copies = append(c.copies, copied)
		}
	}
}

func (c *copier) reach(b *ir.Block) {
	if state := c.blocks.At(b); state.copy == nil {
		state.copy = c.into.NewUnplacedBlock(c.nameFor(b.Name()))
		c.MapBlock(b, state.copy)
		c.pending = append(c.pending, b)
	}
}

func (c *copier) nameFor(name string) string {
	if name == "" {
		return ""
	}
	return name + c.Suffix
}

// copyBlock appends b's instructions to a block, and returns the block that is to follow them there, or nil.
func (c *copier) copyBlock(b, to *ir.Block) (next *ir.Block) {
	term := b.Last()
	for v := b.First(); v != term; v = v.Next() {
		c.copyRecords(to, v)
		if v.Op() == ir.OpPhi {
			c.copyPhi(to, v)
		} else if folded := c.folded(v); folded != nil {
			c.Map(v, folded)
		} else {
			c.copyInstr(to, v)
		}
	}
	c.copyRecords(to, term)
	var only *ir.Block
	switch term.Op() {
	case ir.OpBr:
		only = term.Succ(0)
	case ir.OpCondBr, ir.OpSwitch:
		only = local.SuccessorFor(term, c.Value(term.Operand(0)))
	}
	if c.blocks.At(b).only = only; only != nil && only.SinglePred() == b {
		c.blocks.At(only).copy = to
		return only
	}
	if only != nil && term.Op() != ir.OpBr {
		c.reach(only)
		branch := ir.AtEnd(to).Br(c.Block(only))
		branch.CopyMetadata(term, ir.MDDbg, ir.MDLoop)
		c.made = append(c.made, madeInstr{branch, term})
		return nil
	}
	for succ := range b.Succs() {
		c.reach(succ)
	}
	c.copyInstr(to, term)
	return nil
}

func (c *copier) copyRecords(to *ir.Block, v *ir.Value) {
	for r := range v.Records() {
		if c.isAvailable(r) {
			to.AppendRecord(c.Record(c.into, r))
		}
	}
}

// isAvailable reports whether all that a record refers to has been copied. Nothing makes a record come
// after its values.
func (c *copier) isAvailable(r *ir.Record) bool {
	pending := func(v *ir.Value) bool { return v != nil && v.IsLocal() && c.Value(v) == v }
	for i := range r.NumValues() {
		if pending(r.Value(i)) {
			return false
		}
	}
	return !pending(r.Assignment().Address)
}

func (c *copier) copyInstr(to *ir.Block, v *ir.Value) {
	made := to.Append(c.Instr(c.into, v))
	private.IR.SettleLike(made, v)
	c.made = append(c.made, madeInstr{made, v})
}

func (c *copier) folded(v *ir.Value) *ir.Value {
	if v.Op() == ir.OpSelect {
		if condition := c.Value(v.Operand(0)); condition.IsZero() {
			return c.Value(v.Operand(2))
		} else if condition.IsAllOnes() {
			return c.Value(v.Operand(1))
		}
	}
	if !canFold(v) {
		return nil
	}
	c.operands = c.operands[:0]
	for _, operand := range v.Operands() {
		if operand = c.Value(operand); !operand.IsConstant() {
			return nil
		}
		c.operands = append(c.operands, operand)
	}
	return fold.WithOperands(v, c.operands)
}

func (c *copier) copyPhi(to *ir.Block, v *ir.Value) {
	if v.NumOperands() == 1 {
		c.Map(v, c.Value(v.Operand(0)))
		return
	}
	phi := to.Append(c.into.Arena().NewPhi(v.Type(), v.NumOperands()).Value)
	phi.SetName(c.nameFor(v.Name())).SetFlags(v.Flags()).CopyMetadata(v)
	c.Map(v, phi)
	c.made, c.phis = append(c.made, madeInstr{phi, v}), append(c.phis, madeInstr{phi, v})
}

func (c *copier) fillPhi(phi, original ir.Phi) {
	for value, pred := range original.Incoming() {
		from := c.blocks.Get(pred)
		if from.copy == nil || from.only != nil && from.only != original.Block() {
			continue
		}
		if several := pred.NumSuccs() > 1; from.only == nil || !several || phi.IndexOf(from.copy) < 0 {
			phi.AddIncoming(c.Value(value), from.copy)
		}
	}
}
