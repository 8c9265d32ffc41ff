// Package reassociate regroups trees of one associative operation so that what is known earliest is
// combined first: constants, then arguments, then values by the depth of their blocks. Equal sums then
// look equal, and their invariant parts can leave loops (Briggs and Cooper, "Effective partial
// redundancy elimination").
package reassociate

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is reassociate.
var Pass = pipeline.FunctionPass{
	Name: "reassociate",
	Doc:  "Regroups sums, products and bitwise operations by the rank of their operands, and cancels and factors terms.",
	Run:  run,
}

// looseMath are the flags under which floating-point operations may be regrouped.
const looseMath = ir.Reassoc | ir.NoSignedZeros

// A regrouper holds one worker's tables and the tree at hand.
type regrouper struct {
	ranks  ir.ValueMap[uint64]
	termOf ir.ValueMap[int]
	eraser local.Eraser

	root   *ir.Value
	op     ir.Opcode   // of the tree; a sum may also have subtractions
	flags  ir.Flags    // that all its nodes have
	nodes  []*ir.Value // operands before their users
	reused int         // how many nodes, from the first, are in the new tree; negative once one was not
	made   []*ir.Value // some of which later merges leave unused
	terms  []term
	stack  []term
}

func run(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	r := pipeline.Scratch[regrouper](c)
	r.ranks.Reset()
	for i, arg := range f.Args() {
		r.ranks.Set(arg, uint64(i+1))
	}
	for i, b := range analysis.Order.Of(c.Cache).ReversePostorder() {
		pinned := uint64(i+1) << 32
		for v := range b.Instrs() {
			if v.Op().IsPure() && v.Op() != ir.OpPhi {
				r.rank(v)
			} else if pinned++; v.HasResult() {
				r.ranks.Set(v, pinned)
			}
			if family(v) != ir.OpInvalid && v.HasUses() && !isInterior(v) && r.regroup(v) {
				c.Count("expressions regrouped", 1)
				change = pipeline.ChangedInstructions
			}
		}
	}
	return change
}

// rank ranks an instruction that could move to just after its last operand. A negation ranks as its
// operand, to end up beside it.
func (r *regrouper) rank(v *ir.Value) {
	var rank uint64
	for _, operand := range v.Operands() {
		rank = max(rank, r.ranks.Get(operand))
	}
	if op := v.Op(); op != ir.OpFNeg && (op != ir.OpXor || match.Not(v) == nil) && (op != ir.OpSub || match.Neg(v) == nil) {
		rank++
	}
	r.ranks.Set(v, rank)
}

// family returns the operation of the trees that v can be a node of, or OpInvalid. Booleans keep the
// order in which the source tested them.
func family(v *ir.Value) ir.Opcode {
	switch op := v.Op(); op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		if v.Type().Scalar().IsBool() {
			break
		}
		if op == ir.OpSub {
			return ir.OpAdd
		}
		return op
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		if !v.HasFlags(looseMath) {
			break
		}
		if op == ir.OpFSub {
			return ir.OpFAdd
		}
		return op
	}
	return ir.OpInvalid
}

// isInterior reports whether a node is part of its user's tree.
func isInterior(v *ir.Value) bool {
	if !v.HasOneUse() {
		return false
	}
	user := v.FirstUse().User()
	return user.Block() == v.Block() && family(user) == family(v)
}

// regroup rewrites the tree with a root, and reports whether that changed anything.
func (r *regrouper) regroup(root *ir.Value) bool {
	r.linearize(root)
	if len(r.nodes) == 1 && !r.isSumOfProducts() {
		return r.orderOperands(root)
	}
	r.combine()
	if r.isSum() {
		r.factor()
	} else if r.op == ir.OpMul || r.op == ir.OpFMul {
		r.square()
	}
	result := r.build(r.terms)
	if result == root {
		return false
	}
	result.TakeName(root)
	root.ReplaceAllUsesWith(result)
	r.eraser.Erase(root)
	for _, v := range r.made {
		r.eraser.EraseIfDead(v)
	}
	return true
}

// orderOperands puts the later operand of a commutative operation first.
func (r *regrouper) orderOperands(v *ir.Value) bool {
	if !v.Op().IsCommutative() || r.ranks.Get(v.Operand(0)) >= r.ranks.Get(v.Operand(1)) {
		return false
	}
	v.SwapOperands()
	return true
}

// linearize lists the nodes and the leaves of a tree.
func (r *regrouper) linearize(root *ir.Value) {
	r.root, r.op, r.flags, r.reused, r.made = root, family(root), root.Flags(), 0, r.made[:0]
	r.nodes, r.terms, r.stack = r.nodes[:0], r.terms[:0], append(r.stack[:0], term{value: root})
	for len(r.stack) > 0 {
		t := r.stack[len(r.stack)-1]
		r.stack = r.stack[:len(r.stack)-1]
		v := t.value
		if v != root && (family(v) != r.op || !isInterior(v)) {
			r.terms = append(r.terms, t)
			continue
		}
		subtracts := v.Op() != r.op
		if r.flags &= v.Flags(); subtracts {
			r.flags &= ir.FastMath
		}
		r.nodes = append(r.nodes, v)
		r.stack = append(r.stack, term{v.Operand(0), t.negated}, term{v.Operand(1), t.negated != subtracts})
	}
	slices.Reverse(r.nodes)
	// Sums without unsigned wrap, and disjoint ors, stay so in any order. Products do not, if one has a zero.
	if r.flags &^= ir.NSW; r.op == ir.OpMul {
		r.flags = 0
	}
}

// sort orders terms by rank, with equal ones together.
func (r *regrouper) sort(terms []term) {
	slices.SortStableFunc(terms, func(x, y term) int {
		return cmp.Or(cmp.Compare(r.ranks.Get(x.value), r.ranks.Get(y.value)), cmp.Compare(x.value.ID(), y.value.ID()))
	})
}

// build makes the chain that combines terms from the lowest rank up.
func (r *regrouper) build(terms []term) *ir.Value {
	if len(terms) == 0 {
		return r.identity()
	}
	r.sort(terms)
	// instcombine would move a constant to the end again, unless licm takes it out of a loop first.
	if len(terms) > 2 && terms[0].value.IsConstant() && terms[1].value.Block() == r.root.Block() {
		constant := terms[0]
		terms[copy(terms, terms[1:])] = constant
	}
	total, subtract := terms[0], ir.OpSub
	if r.op == ir.OpFAdd {
		subtract = ir.OpFSub
	}
	for i, t := range terms[1:] {
		switch {
		case t.negated == total.negated && i == 0:
			total.value = r.emit(r.op, t.value, total.value)
		case t.negated == total.negated:
			total.value = r.emit(r.op, total.value, t.value)
		case t.negated:
			total.value = r.emit(subtract, total.value, t.value)
		default:
			total = term{value: r.emit(subtract, t.value, total.value)}
		}
	}
	if total.negated {
		return r.emit(subtract, r.identity(), total.value)
	}
	return total.value
}

// emit returns "x op y": the next node of the old tree, with its flags, while the trees agree.
func (r *regrouper) emit(op ir.Opcode, x, y *ir.Value) *ir.Value {
	if r.reused >= 0 && r.reused < len(r.nodes) && match.Is(r.nodes[r.reused], op, x, y) {
		r.reused++
		return r.nodes[r.reused-1]
	}
	r.reused = -1
	v := ir.Before(r.root).Binary(op, x, y)
	if v.SetFlags(r.flags & ir.FastMath); op == r.op {
		v.SetFlags(r.flags)
	}
	r.rank(v)
	r.made = append(r.made, v)
	return v
}

// identity returns the constant that the tree's operation ignores.
func (r *regrouper) identity() *ir.Value {
	switch t := r.root.Type(); r.op {
	case ir.OpAnd:
		return ir.AllOnes(t)
	case ir.OpMul:
		return ir.ConstInt(t, 1)
	case ir.OpFMul:
		return ir.ConstFloat(t, 1)
	default:
		return ir.Zero(t)
	}
}
