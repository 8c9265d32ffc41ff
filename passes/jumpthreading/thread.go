package jumpthreading

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

const (
	tooDear     = math.MaxInt32
	maxEdgeWork = 12 // instructions evaluated for one edge
)

// An edge is a way into a block, and perhaps on to another that has no other predecessor.
type edge struct {
	from, to, then *ir.Block
	budget         int
}

func (e *edge) defines(v *ir.Value) bool {
	b := v.Block()
	return b != nil && (b == e.to || b == e.then)
}

// constantOn returns the constant that v is, unless it is poison, when control has taken an edge. It
// returns nil if there is none.
func (t *threader) constantOn(e *edge, v *ir.Value) *ir.Value {
	if early := t.beforeEdge(e, v); early != nil {
		return t.constantBefore(e, early)
	}
	if e.budget--; e.budget < 0 || !v.Op().IsPure() || v.Op() == ir.OpPhi || v.NumOperands() > 3 {
		return nil
	}
	if v.Op() == ir.OpFreeze {
		// Its other users would have to agree with our choice for poison.
		if early := t.beforeEdge(e, v.Operand(0)); early != nil && early.Op() == ir.OpConstInt {
			return early
		}
		return nil
	}
	if v.Op().IsCompare() {
		if c, settled := t.compareOn(e, v); settled {
			return c
		}
	}
	var room [3]*ir.Value
	operands, learnt := v.AppendOperands(room[:0]), false
	for i, operand := range operands {
		if operand.IsConstant() {
			continue
		}
		if c := t.constantOn(e, operand); c != nil {
			operands[i], learnt = c, true
		}
	}
	if !learnt {
		return nil
	}
	return onlyConstant(simplify.Query{}.WithOperands(v, slices.Clone(operands)))
}

func onlyConstant(v *ir.Value) *ir.Value {
	if v == nil || !v.IsConstant() {
		return nil
	}
	return v
}

// beforeEdge returns what stands for v at the start of an edge, or nil if it is computed after.
func (t *threader) beforeEdge(e *edge, v *ir.Value) *ir.Value {
	if v.Op() == ir.OpPhi && v.Block() == e.to || !e.defines(v) {
		return t.OnEdge(v, e.from, e.to)
	}
	return nil
}

func (t *threader) constantBefore(e *edge, v *ir.Value) *ir.Value {
	if v.IsConstant() {
		return v
	}
	if v.Op() == ir.OpICmp && v.Operand(1).IsConstant() && v.Type().IsBool() && v.Block() != e.to && t.beforeEdge(e, v.Operand(0)) == v.Operand(0) {
		if truth, known := t.ranges.CompareOnEdge(v.Predicate(), v.Operand(0), v.Operand(1), e.from, e.to); known {
			return t.f.Module().Bool(truth)
		}
	}
	return t.ranges.ConstantOnEdge(v, e.from, e.to)
}

// compareOn evaluates a comparison of values from before an edge. It reports whether that is all that
// can be learnt.
func (t *threader) compareOn(e *edge, compare *ir.Value) (result *ir.Value, settled bool) {
	pred, left := compare.Predicate(), compare.Operand(0)
	x, y := t.beforeEdge(e, left), t.beforeEdge(e, compare.Operand(1))
	if y == nil || !compare.Type().IsBool() || pred.IsFloat() && fold.MayFlushDenormals(t.f) {
		return nil, false
	}
	truth, known := false, false
	if x == nil {
		base, offset := match.WithInt(left, ir.OpAdd)
		if limit, ok := y.Int(); ok && base != nil && t.beforeEdge(e, base) != nil {
			truth, known = t.ranges.OnEdge(t.beforeEdge(e, base), e.from, e.to).Offset(offset).Compare(pred, constrange.Single(limit))
		}
	} else if x != left || y != compare.Operand(1) {
		var query simplify.Query
		if y.Op() == ir.OpConstInt { // ranges will do the searching
			query = query.Shallow()
		}
		if c := onlyConstant(query.Compare(pred, 0, x, y)); c != nil {
			return c, true
		}
	}
	if x != nil && pred.IsInt() && (y.IsConstant() || x != left) {
		truth, known = t.ranges.CompareOnEdge(pred, x, y, e.from, e.to)
	}
	if !known {
		return nil, x != nil
	}
	return t.f.Module().Bool(truth), true
}

// conditionOn returns the constant that a terminator's condition is on an edge, or nil.
func (t *threader) conditionOn(term *ir.Value, from, to *ir.Block) *ir.Value {
	e, cond := edge{from: from, to: to, then: term.Block(), budget: maxEdgeWork}, term.Operand(0)
	if cond.Op() == ir.OpFreeze && cond.HasOneUse() && e.defines(cond) {
		cond = cond.Operand(0)
	}
	return t.constantOn(&e, cond)
}

// cost estimates the code that a copy of b adds, less what skipping its terminator saves.
func (t *threader) cost(b *ir.Block) (total int) {
	switch b.Last().Op() {
	case ir.OpSwitch:
		total = -6
	case ir.OpIndirectBr:
		total = -8
	}
	phis := 0
	for v := b.First(); !v.IsTerminator(); v = v.Next() {
		switch {
		case total > t.threshold || phis > maxCopiedPhis || !reroute.CanCopy(v):
			return tooDear
		case v.Op() == ir.OpPhi:
			phis++
		case reroute.IsFree(v, t.c.Target().Machine):
		case v.Op() != ir.OpCall || v.Intrinsic() != intrinsic.None && v.Type().IsVector():
			total++
		case v.Intrinsic() != intrinsic.None:
			total += 2
		default:
			total += 4
		}
	}
	return total
}

// A group is the predecessors for which a terminator has one target.
type group struct {
	target *ir.Block
	preds  []*ir.Block
}

// threadEdges threads the predecessors for which a terminator's condition is known.
func (t *threader) threadEdges(term *ir.Value) (changed bool) {
	b := term.Block()
	t.preds = t.DistinctPreds(t.preds[:0], b)
	if cond := term.Operand(0); len(t.preds) == 1 && cond.Op() == ir.OpICmp && cond.Operand(1).IsConstant() {
		return false // its range has been asked for
	}
	var groups []group
	t.groupOf.Reset()
	canCopy := len(t.preds) > 1 && t.cost(b) <= t.threshold
	targets := indexTargets(term, len(t.preds))
	for _, pred := range t.preds {
		target := targets.of(t.conditionOn(term, pred, b))
		if target == nil && !canCopy {
			return false
		}
		if target == nil {
			continue
		}
		if t.groupOf.Get(target) == 0 {
			groups = append(groups, group{target: target})
			t.groupOf.Set(target, len(groups))
		}
		g := &groups[t.groupOf.Get(target)-1]
		g.preds = append(g.preds, pred)
	}
	slices.SortStableFunc(groups, func(x, y group) int { return cmp.Compare(len(y.preds), len(x.preds)) })
	left := len(t.preds)
	for _, g := range groups {
		if len(g.preds) == left {
			t.JumpTo(term, g.target)
			return t.did("terminators folded")
		}
		g.preds = slices.DeleteFunc(g.preds, func(pred *ir.Block) bool { return !reroute.CanRedirect(pred) })
		if len(g.preds) > 0 && canCopy && t.canThread(b, g.target) {
			t.Thread(g.preds, b, g.target)
			left, changed = left-len(g.preds), t.did("jumps threaded")
		}
	}
	return changed
}

// A targetIndex is [targetFor] for many lookups.
type targetIndex struct {
	term  *ir.Value
	cases map[*ir.Value]*ir.Block // nil if searching them is cheaper
}

func indexTargets(term *ir.Value, lookups int) targetIndex {
	const few = 32
	if sw, ok := term.AsSwitch(); ok && min(lookups, sw.NumCases()) > few {
		return targetIndex{term, maps.Collect(sw.Cases())}
	}
	return targetIndex{term: term}
}

func (x targetIndex) of(c *ir.Value) *ir.Block {
	if x.cases == nil || c == nil || c.Op() != ir.OpConstInt {
		return targetFor(x.term, c)
	}
	return cmp.Or(x.cases[c], x.term.Succ(0))
}

func (t *threader) canThread(b, target *ir.Block) bool {
	return b != target && !t.IsHeader(b) && !t.IsHeader(target)
}

// threadTwoBlocks threads an edge into the block above a branch, if it alone makes that go one way.
func (t *threader) threadTwoBlocks(br *ir.Value) bool {
	b := br.Block()
	above := b.SinglePred()
	if above == nil || above.Last().Op() != ir.OpCondBr || !above.Label().HasAtLeastUses(2) || b.HasPhis() ||
		above.Label().HasAtLeastUses(maxCopiedPhis) || t.cost(b)+t.cost(above) > t.threshold || t.IsHeader(above) {
		return false
	}
	var deciding [2][]*ir.Block
	for pred := range above.Preds() {
		if c := t.conditionOn(br, pred, above); c != nil && c.Op() == ir.OpConstInt && reroute.CanRedirect(pred) {
			i := 0
			if c.IsZero() {
				i = 1
			}
			deciding[i] = append(deciding[i], pred)
		}
	}
	for i, preds := range slices.Backward(deciding[:]) {
		if len(preds) == 1 && t.canThread(b, br.Succ(i)) {
			t.Thread([]*ir.Block{t.Thread(preds, above, nil)}, b, br.Succ(i))
			return t.did("jumps threaded")
		}
	}
	return false
}

// copyBranch copies a branch into the predecessors for which its condition gets simpler, though not
// constant: it is a phi, or an xor of something that they decide.
func (t *threader) copyBranch(br *ir.Value) bool {
	b, cond := br.Block(), br.Operand(0)
	if cond.Op() == ir.OpFreeze {
		cond = cond.Operand(0)
	}
	if cond.Block() != b || !b.HasPhis() || cond.Op() != ir.OpPhi && cond.Op() != ir.OpXor {
		return false
	}
	t.preds = t.DistinctPreds(t.preds[:0], b)
	var preds []*ir.Block
	if cond.Op() == ir.OpXor {
		preds = t.decidingOperand(cond)
	} else if i := slices.IndexFunc(t.preds, func(pred *ir.Block) bool { return pred.Last().Op() == ir.OpBr }); i >= 0 {
		preds = t.preds[i : i+1]
	}
	if len(preds) == 0 || len(t.preds) < 2 || t.IsHeader(b) || t.cost(b) > t.threshold {
		return false
	}
	t.Thread(preds, b, nil)
	return t.did("branches copied")
}

// decidingOperand returns the most predecessors for which a phi that is an operand of xor has one constant.
func (t *threader) decidingOperand(xor *ir.Value) (most []*ir.Block) {
	b := xor.Block()
	for _, operand := range xor.Operands() {
		if operand.IsConstant() {
			return nil
		}
		for _, truth := range [...]bool{false, true} {
			preds := slices.DeleteFunc(slices.Clone(t.preds), func(pred *ir.Block) bool {
				return t.OnEdge(operand, pred, b) != t.f.Module().Bool(truth) || !reroute.CanRedirect(pred)
			})
			if len(preds) > len(most) {
				most = preds
			}
		}
	}
	return most
}
