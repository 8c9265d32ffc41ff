// Package correlated uses what branches say of values to improve the instructions that follow them.
package correlated

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/lazyrange"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/passes/internal/byrange"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is correlated-propagation.
var Pass = pipeline.FunctionPass{
	Name: "correlated-propagation",
	Doc:  "Uses the ranges that values have on each path to fold comparisons, phis, selects and switch cases, to add flags, and to make arithmetic unsigned or narrower.",
	Run:  run,
}

// maxIncoming bounds the entries of a phi that are each looked up on their edge.
const maxIncoming = 256

type propagator struct {
	cache      *analysis.Cache
	ranges     *lazyrange.Ranges
	changedCFG bool
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	p := propagator{cache: c.Cache, ranges: lazyrange.Of(c.Cache)}
	// Edges are only removed, so what the tree says of dominance stays true.
	p.ranges.UseDominators(f.NumBlocks() > 1)
	improved := 0
	for _, b := range analysis.Order.Of(c.Cache).ReversePostorder() {
		for inst := range b.Instrs() {
			var user *ir.Value
			if inst.HasOneUse() {
				user = inst.FirstUse().User()
			}
			if !p.improve(inst) {
				continue
			}
			improved++
			if user != nil && user.Op() != ir.OpPhi && user.HasOneUse() {
				p.ranges.ForgetValue(user)
			}
		}
	}
	p.ranges.UseDominators(false)
	c.Count("instructions improved", improved)
	if !p.changedCFG {
		return pipeline.ChangedInstructions.If(improved > 0)
	}
	c.Invalidate(pipeline.ChangedCFG)
	local.RemoveUnreachableBlocks(f, analysis.Order.Of(c.Cache).Contains)
	return pipeline.ChangedCFG
}

func (p *propagator) improve(inst *ir.Value) bool {
	switch op := inst.Op(); op {
	case ir.OpPhi:
		return p.phi(ir.Phi{Value: inst})
	case ir.OpSelect:
		return p.selectAtUses(inst)
	case ir.OpICmp:
		return p.compare(inst)
	case ir.OpSwitch:
		return p.pruneSwitch(ir.Switch{Value: inst})
	case ir.OpRet:
		return inst.NumOperands() == 1 && !inst.Operand(0).IsMustTail() && p.makeConstant(inst.OperandUse(0))
	case ir.OpCall, ir.OpInvoke:
		return p.intrinsic(inst) || p.markNonNull(ir.Call{Value: inst})
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		return p.division(inst)
	case ir.OpAShr:
		if p.operand(inst, 0).SignificantBits() <= 1 {
			return byrange.Replace(inst, inst.Operand(0))
		}
	}
	return byrange.Strengthen(inst, p.ranges.AtUse)
}

func (p *propagator) operand(inst *ir.Value, i int) constrange.Range {
	return p.ranges.AtUse(inst.OperandUse(i))
}

func (p *propagator) makeConstant(use *ir.Use) bool {
	c := p.ranges.ConstantAt(use.Value(), use.User())
	if c == nil || c == use.Value() {
		return false
	}
	use.Set(c)
	return true
}

func (p *propagator) phi(phi ir.Phi) (changed bool) {
	if phi.NumIncoming() > maxIncoming {
		return false
	}
	if common := p.commonValue(phi); common != nil {
		return byrange.Replace(phi.Value, common)
	}
	for i, v := range phi.Operands() {
		if better := p.onEdge(v, phi.IncomingBlock(i), phi.Block()); better != v {
			phi.SetValueFor(phi.IncomingBlock(i), better)
			changed = true
		}
	}
	if v := simplify.Instruction(p.cache, phi.Value); v != nil {
		return byrange.Replace(phi.Value, v)
	}
	return changed
}

// onEdge returns a simpler value that v equals on an edge, or else v.
func (p *propagator) onEdge(v *ir.Value, from, to *ir.Block) *ir.Value {
	if v.Op() == ir.OpICmp || v.Op() == ir.OpSelect || v.Op().IsCast() || p.ranges.IsTested(v) {
		if c := p.ranges.ConstantOnEdge(v, from, to); c != nil {
			return c
		}
	}
	if v.Op() != ir.OpSelect || !v.Operand(0).Type().IsBool() {
		return v
	}
	if c := p.ranges.ConstantOnEdge(v.Operand(0), from, to); c != nil && c.Op() == ir.OpConstInt {
		return chosenArm(v, c)
	}
	// A select that cannot be its constant arm is its other one.
	for i := 1; i <= 2; i++ {
		if arm := v.Operand(i); arm.IsConstant() {
			if equal, known := p.ranges.CompareOnEdge(ir.EQ, v, arm, from, to); known && !equal {
				return v.Operand(3 - i)
			}
		}
	}
	return v
}

func chosenArm(sel, condition *ir.Value) *ir.Value {
	if condition.IsOne() {
		return sel.Operand(1)
	}
	return sel.Operand(2)
}

// commonValue returns x if each entry of a phi is x, or a constant that x equals on that edge.
func (p *propagator) commonValue(phi ir.Phi) (x *ir.Value) {
	for _, v := range phi.Operands() {
		if !v.IsConstant() {
			if x != nil && x != v {
				return nil
			}
			x = v
		}
	}
	facts := values.At(p.cache, phi.Value)
	if x == nil || !facts.IsAvailableIn(x, phi.Block()) {
		return nil
	}
	if phi.CommonValue() == x {
		return x
	}
	if !p.equalsEntries(x, phi) || !facts.NeverPoison(x) {
		return nil
	}
	// A range leaves out the cases in which x is poison, and x may have had some when it was found.
	if p.ranges.Clear(); !p.equalsEntries(x, phi) {
		return nil
	}
	return x
}

// equalsEntries reports whether x, unless it is poison, is what a phi gets on each edge.
func (p *propagator) equalsEntries(x *ir.Value, phi ir.Phi) bool {
	for v, from := range phi.Incoming() {
		if v != x && p.ranges.ConstantOnEdge(x, from, phi.Block()) != v {
			return false
		}
	}
	return true
}

// selectAtUses gives each use of a select the arm that is picked there.
func (p *propagator) selectAtUses(sel *ir.Value) (changed bool) {
	cond := sel.Operand(0)
	if !cond.Type().IsBool() || cond.IsConstant() {
		return false
	}
	for use := range sel.Uses() {
		if use.User().Op() == ir.OpPhi {
			continue // see onEdge
		}
		if c := p.ranges.ConstantAt(cond, use.User()); c != nil {
			use.Set(chosenArm(sel, c))
			changed = true
		}
	}
	if changed && !sel.HasUses() {
		local.Erase(sel)
	}
	return changed
}

func (p *propagator) compare(cmp *ir.Value) bool {
	pred, x, y := cmp.Predicate(), cmp.Operand(0), cmp.Operand(1)
	if truth, known := p.ranges.CompareAt(pred, x, y, cmp); known {
		return byrange.Replace(cmp, ir.ConstBool(cmp.Type(), truth))
	}
	if !x.Type().Scalar().IsInt() || pred.IsEquality() || cmp.HasFlags(ir.SameSign) && pred.IsUnsigned() {
		return false
	}
	yRange := p.operand(cmp, 1)
	if !yRange.IsAllNonNegative() && !yRange.IsAllNegative() {
		return false
	}
	switch xRange := p.operand(cmp, 0); {
	case areOnOneSide(xRange, yRange):
		cmp.SetPredicate(pred.Unsigned())
		cmp.SetFlags(ir.SameSign)
	case pred.IsSigned() && areOnOneSide(xRange, yRange.Not()):
		cmp.SetPredicate(pred.Unsigned().Inverse())
	default:
		return false
	}
	return true
}

func areOnOneSide(x, y constrange.Range) bool {
	return x.IsAllNonNegative() && y.IsAllNonNegative() || x.IsAllNegative() && y.IsAllNegative()
}

func (p *propagator) pruneSwitch(sw ir.Switch) bool {
	cond := sw.Condition()
	r := p.ranges.At(cond, sw.Value)
	removed := local.RemoveCases(sw, func(value *ir.Value, _ *ir.Block) bool {
		x, _ := value.Int()
		return !r.Contains(x)
	})
	changed := removed > 0
	if x, isSingle := r.Single(); isSingle {
		sw.SetOperand(0, ir.ConstAPInt(cond.Type(), x))
	} else if sw.NumCases() > 1 && byrange.Covers(sw.NumCases(), r) && sw.Default().FirstNonPhi().Op() != ir.OpUnreachable {
		byrange.RemoveDefault(sw)
		changed = true
	}
	changed = local.FoldTerminator(sw.Block()) || changed
	p.changedCFG = p.changedCFG || changed
	return changed
}

// markNonNull adds nonnull to the arguments that cannot be null.
func (p *propagator) markNonNull(call ir.Call) (changed bool) {
	if callee := call.Target(); callee != nil && callee.IsIntrinsic() {
		return false
	}
	for i, arg := range call.Args() {
		if arg.Type().IsPointer() && !arg.IsConstant() && !call.HasAt(ir.OnParam(i), ir.AttrNonNull) {
			if isNull, known := p.ranges.CompareAt(ir.EQ, arg, ir.Zero(arg.Type()), call.Value); known && !isNull {
				call.AddAttrs(ir.OnParam(i), ir.AttrNonNull.Attr())
				changed = true
			}
		}
	}
	return changed
}
