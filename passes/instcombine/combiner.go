package instcombine

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/target"
	"github.com/ir-opt/iropt/passes/instcombine/internal/rules"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// No input reaches these limits unless rewrites undo each other. They make the pass end even then.
const (
	maxGeneration       = 200 // rewrites that lead to any one instruction
	rewritesPerInstr    = 50
	rewritesPerFunction = 1000
)

// A combiner is one worker's state for a sweep over a function.
type combiner struct {
	ctx       *pipeline.Context
	f         *ir.Function
	library   *target.Library
	sinks     bool
	skips     bool // what is settled
	isShallow bool
	traces    bool

	// These stand just before the instruction that is being visited.
	b        ir.Builder
	facts    values.Query
	simplify simplify.Query
	matcher  rules.Matcher

	// memo is emptied after each rewrite. One that asks again after an edit in place must empty it first.
	memo           values.Memo
	onlyAddedFlags bool // by the current rewrite, which leaves the memo true

	ahead []*ir.Value    // labels and instructions that the sweep has yet to reach, last first
	work  local.Worklist // what is behind the sweep and deserves another look
	fresh []*ir.Value    // what the current rewrite has made
	users []*ir.Value    // scratch for one rewrite
	terms []term
	// generations is 0 ahead of the sweep. Behind it, it is one more than the number of rewrites that
	// led to an instruction.
	generations ir.ValueMap[uint8]
	generation  uint8
	budget      int

	dead         ir.BlockMap[bool]
	taken        ir.ValueMap[*ir.Block] // by a switch on a constant
	hasDeadEdges bool

	scopeRoles map[*ir.Metadata]scopeRole // empty until it is needed

	combined, removed int
}

func (c *combiner) reset(ctx *pipeline.Context, f *ir.Function) {
	if c.b.Inserted == nil {
		c.b.Inserted = func(v *ir.Value) { c.fresh = append(c.fresh, v) }
		c.matcher = rules.Matcher{Builder: &c.b, Facts: &c.facts}
	}
	c.ctx, c.f, c.library = ctx, f, ctx.Target().Library
	c.sinks, c.skips, c.traces = sinkCode.Get(ctx), onlyChanged.Get(ctx), ctx.WantsRemarks()
	c.isShallow = shallow.Get(ctx)
	c.facts = values.At(ctx.Cache, nil).Using(&c.memo)
	c.memo.Forget()
	c.ahead, c.fresh = c.ahead[:0], c.fresh[:0]
	c.work.Reset()
	c.generations.Reset()
	c.dead.Reset()
	c.taken.Reset()
	if len(c.scopeRoles) > 0 {
		c.scopeRoles = nil // clearing would cost as much as the largest function so far
	}
	c.budget = rewritesPerFunction + rewritesPerInstr*f.NumInstrs()
	c.hasDeadEdges, c.combined, c.removed = false, 0, 0
}

// sweep visits the instructions in reverse postorder, so operands are canonical before their users
// are looked at. What a rewrite disturbs behind the sweep is settled before it goes on.
func (c *combiner) sweep() {
	c.gather()
	for _, next := range slices.Backward(c.ahead) {
		if b, ok := next.AsBlock(); ok {
			c.enter(b)
		} else if next.Block() != nil && !c.isDead(next.Block()) {
			c.generations.Set(next, max(1, c.generations.Get(next)))
			c.visit(next)
		}
		for v := c.work.Pop(); v != nil; v = c.work.Pop() {
			c.visit(v)
		}
	}
}

// gather lists what the sweep will visit. It goes backwards, to drop the dead code that would make
// values look shared.
func (c *combiner) gather() {
	blocks := []*ir.Block{c.f.Entry()}
	if c.f.NumBlocks() > 1 {
		order := analysis.Order.Of(c.ctx.Cache)
		if blocks = order.ReversePostorder(); len(blocks) < c.f.NumBlocks() {
			for b := range c.f.Blocks() {
				if !order.Contains(b) {
					c.kill(b)
				}
			}
		}
	}
	for _, b := range slices.Backward(blocks) {
		for v := range b.Backward() {
			if c.isTriviallyDead(v) {
				local.Erase(v)
				c.removed++
			} else if c.skips && isLocalMatter(v) && private.IR.IsSettled(v) {
				c.generations.Set(v, 1)
			} else {
				c.ahead = append(c.ahead, v)
			}
		}
		c.ahead = append(c.ahead, b.Label())
	}
}

// isLocalMatter reports whether the rewrites of v that matter depend only on v and its operands.
func isLocalMatter(v *ir.Value) bool {
	switch op := v.Op(); op {
	case ir.OpLoad, ir.OpStore:
		return true
	case ir.OpCall:
		return !v.Type().IsPointer() && !v.IsAssumeLike() && v.Intrinsic() != intrinsic.StackRestore
	default:
		return op.IsPure()
	}
}

func (c *combiner) isTriviallyDead(v *ir.Value) bool {
	return !v.HasUses() && local.IsDeadIfUnused(v, c.library)
}

func (c *combiner) visit(v *ir.Value) {
	if c.isTriviallyDead(v) {
		c.erase(v)
		return
	}
	if c.generation = c.generations.Get(v) + 1; c.generation > maxGeneration || c.budget <= 0 {
		c.ctx.Count("instructions given up on", 1)
		return
	}
	c.moveTo(v)
	c.onlyAddedFlags = false
	result := c.combine(v)
	if result == nil {
		result = c.sink(v)
	}
	if result != nil {
		c.combined++
		c.budget--
		c.commit(v, result)
		if !c.onlyAddedFlags {
			c.memo.Forget()
		}
	} else {
		private.IR.Settle(v)
	}
	for _, made := range slices.Backward(c.fresh) {
		if made.Block() != nil {
			c.generations.Set(made, c.generation)
			c.revisit(made)
		}
	}
	c.fresh = c.fresh[:0]
}

// combine is the rewrite that tries all others.
func (c *combiner) combine(v *ir.Value) *ir.Value {
	if c.foldConstantOperands(v) {
		return v
	}
	if v.HasUses() {
		if simpler := c.simplify.Instruction(v); simpler != nil {
			c.trace(v, "simplify", simpler)
			return simpler
		}
	}
	steps := &table[v.Op()]
	if result := c.firstOf(steps.early, v); result != nil || len(steps.late) == 0 {
		return result
	}
	if result, rule := c.matcher.Rewrite(v); result != nil {
		c.trace(v, rule, result)
		return result
	}
	return c.firstOf(steps.late, v)
}

func (c *combiner) firstOf(rewrites []rewrite, v *ir.Value) *ir.Value {
	for _, try := range rewrites {
		if result := try(c, v); result != nil {
			if c.traces {
				c.trace(v, try.name(), result)
			}
			return result
		}
	}
	return nil
}

func (c *combiner) trace(v *ir.Value, rule string, result *ir.Value) {
	if c.traces && v.Block() != nil {
		c.ctx.Remark(pipeline.Analyzed, v, "%s: %s => %s", rule, v.Op(), result.Op())
	}
}

// commit puts the result of a rewrite in v's place.
func (c *combiner) commit(v, result *ir.Value) {
	switch {
	case v.Block() == nil:
	case result == v:
		c.generations.Set(v, c.generation)
		c.revisitUsers(v)
		c.revisit(v)
	default:
		if slices.Contains(c.fresh, result) {
			result.TakeName(v)
			if annotation := v.Metadata(ir.MDAnnotation); annotation != nil {
				result.SetMetadata(ir.MDAnnotation, annotation)
			}
		}
		if c.replaceUses(v, result); local.IsDeadIfUnused(v, c.library) {
			c.erase(v)
		}
	}
}

func (c *combiner) foldConstantOperands(v *ir.Value) (changed bool) {
	for i, operand := range v.Operands() {
		if operand.Op() == ir.OpConstExpr || operand.Op() == ir.OpAggregate && operand.ContainsExpr() {
			if folded := fold.Constant(operand); folded != operand && v.CanBeVariable(i) {
				v.SetOperand(i, folded)
				changed = true
			}
		}
	}
	return changed
}

// revisit has v looked at again, unless the sweep is still to come to it.
func (c *combiner) revisit(v *ir.Value) {
	if c.generations.Get(v) != 0 && v.Block() != nil && !c.isDead(v.Block()) {
		c.work.Push(v)
	}
}

func (c *combiner) revisitUsers(v *ir.Value) {
	for user := range v.Users() {
		c.revisit(user)
	}
}

// release notes that v has lost a use, which may leave it dead or free for its last user to absorb.
func (c *combiner) release(v *ir.Value) {
	switch {
	case !v.IsInstruction() || v.Block() == nil:
	case !v.HasUses():
		c.generations.Set(v, max(1, c.generations.Get(v)))
		c.revisit(v)
	case v.HasOneUse():
		c.revisit(v.FirstUse().User())
		c.revisit(v)
	case v.Op() == ir.OpAlloca && !v.HasAtLeastUses(maxUsers):
		c.revisit(v)
	}
}

// maxUsers bounds the uses of a value that a rewrite goes through.
const maxUsers = 32

func (c *combiner) replaceUses(v, with *ir.Value) {
	c.revisitUsers(v)
	v.ReplaceAllUsesWith(with)
	c.memo.Forget()
}

// replace puts with in the place of an instruction, whatever its effects, and returns that.
func (c *combiner) replace(v, with *ir.Value) *ir.Value {
	c.replaceUses(v, with)
	return c.erase(v)
}

// setOperand changes an operand of v, and returns v.
func (c *combiner) setOperand(v *ir.Value, i int, operand *ir.Value) *ir.Value {
	old := v.Operand(i)
	v.SetOperand(i, operand)
	c.memo.Forget()
	c.release(old)
	return v
}

// erase erases an instruction without uses, and returns it.
func (c *combiner) erase(v *ir.Value) *ir.Value {
	var buffer [4]*ir.Value
	operands := v.AppendOperands(buffer[:0])
	local.Erase(v)
	c.memo.Forget()
	c.removed++
	for _, operand := range operands {
		c.release(operand)
	}
	return v
}
