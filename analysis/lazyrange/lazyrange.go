// Package lazyrange finds the range of an integer or pointer in one block or on one edge, by following
// the branches that lead there back to its definition.
//
//	ranges := lazyrange.Of(c.Cache)
//	truth, known := ranges.CompareOnEdge(ir.SLT, x, limit, from, to)
//
// A pointer counts as an integer of its width, of which only being null or not is learnt. A range holds
// unless the value is poison, and is empty where control cannot be. Answers are found on demand, under a
// budget, and remembered.
//
// What is remembered stays true when instructions or blocks are added or erased, when a value is replaced
// by its equal, and when edges are removed or made to bypass a block. After other edits a pass calls
// [Ranges.ForgetBlock], [Ranges.ForgetValue] or [Ranges.Clear]. A value that an edit makes less poisonous may
// leave its remembered range where it used to be poison.
package lazyrange

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
)

// Key is the analysis. It needs no other.
var Key = &analysis.Key[Ranges]{
	Name: "lazy-value-info",
	Compute: func(c *analysis.Cache, _ *ir.Function, r *Ranges) {
		r.Clear()
		r.cache, r.useDominators = c, false
	},
}

// Of returns the ranges of the cache's function.
func Of(c *analysis.Cache) *Ranges { return Key.Of(c) }

const (
	maxSteps = 400 // edges and definitions looked at for one question, which also bounds the recursion
	maxEdges = 64  // edges on which a comparison is tried one by one
)

// Ranges answers questions about one function.
type Ranges struct {
	cache         *analysis.Cache
	useDominators bool
	steps         int

	values      ir.ValueMap[valueInfo]
	blockEpochs ir.BlockMap[uint32]
	known       table
}

// UseDominators says whether the cache's dominator tree may be relied on from now on. With it, what is
// known before a loop is also known inside.
func (r *Ranges) UseDominators(on bool) { r.useDominators = on }

// Clear forgets everything.
func (r *Ranges) Clear() {
	r.values.Reset()
	r.blockEpochs.Reset()
	r.known.reset()
}

// ForgetBlock forgets what is known in a block that has a new way in, or code from its predecessor.
func (r *Ranges) ForgetBlock(b *ir.Block) { *r.blockEpochs.At(b)++ }

// ForgetValue forgets what is known of an instruction whose operand was replaced on the strength of
// [Ranges.AtUse]. Where its result does not matter, that may have changed it.
func (r *Ranges) ForgetValue(v *ir.Value) {
	if r.values.Get(v).isDefined {
		// It now counts as untested, which leaves its entries for single blocks unused.
		r.values.Set(v, valueInfo{isScanned: true})
	}
}

// HasRange reports whether v has a type whose ranges can be asked for.
func HasRange(v *ir.Value) bool { return v.Type().Scalar().IsInt() || v.Type().IsPointer() }

// IsTested reports whether a branch or an assumption may say something of v itself. If not, it has the
// same range everywhere.
func (r *Ranges) IsTested(v *ir.Value) bool {
	info := r.info(v)
	return info.isTested || info.isAssumed
}

// At returns the range of v just before an instruction.
func (r *Ranges) At(v, inst *ir.Value) constrange.Range {
	r.steps = maxSteps
	return r.before(v, inst)
}

// OnEdge returns the range of v, which is available at the end of from, when control goes on to to.
func (r *Ranges) OnEdge(v *ir.Value, from, to *ir.Block) constrange.Range {
	r.steps = maxSteps
	return r.entering(v, from, to)
}

// AtUse returns the range of an operand in the cases in which its user's result matters: if that goes only
// to an arm of a select or to a phi, their conditions count.
func (r *Ranges) AtUse(use *ir.Use) constrange.Range {
	v := use.Value()
	if use.User().Op() == ir.OpPhi {
		return r.OnEdge(v, use.Block(), use.User().Block())
	}
	result := r.At(v, use.User())
	if v.IsConstant() || v.Type().IsVector() {
		return result
	}
	for range 3 { // with more, ForgetValue would have to reach further
		user := use.User()
		if user.Op() == ir.OpPhi {
			return result.Intersect(r.byBranch(v, use.Block(), user.Block()))
		}
		if user.Op() == ir.OpSelect && use.Index() > 0 {
			allowed := values.RangeFromCondition(v, user.Operand(0), use.Index() == 1, values.ShallowRange)
			if !allowed.IsFull() && r.query(user).NeverUndef(v) {
				result = result.Intersect(allowed)
			}
		}
		if !user.HasOneUse() || !mattersOnlyByResult(user) {
			break
		}
		use = user.FirstUse()
	}
	return result
}

// mattersOnlyByResult reports whether any operands, poison included, are harmless to an instruction whose
// result is ignored.
func mattersOnlyByResult(inst *ir.Value) bool {
	if inst.Op() == ir.OpCall {
		return inst.IsSafeToSpeculate() && !inst.MayImplyUndefinedBehavior()
	}
	return inst.Op().IsPure() && inst.Op() != ir.OpFreeze && inst.IsSafeToSpeculate()
}

// ConstantAt returns the constant that v, of any type, is just before an instruction, or nil.
func (r *Ranges) ConstantAt(v, inst *ir.Value) *ir.Value {
	if v.IsConstant() || !HasRange(v) {
		return ifConstant(v)
	}
	return constantOf(v, r.At(v, inst))
}

// ConstantOnEdge is [Ranges.ConstantAt] for an edge.
func (r *Ranges) ConstantOnEdge(v *ir.Value, from, to *ir.Block) *ir.Value {
	if v.IsConstant() || !HasRange(v) {
		return ifConstant(v)
	}
	return constantOf(v, r.OnEdge(v, from, to))
}

func ifConstant(v *ir.Value) *ir.Value {
	if v.IsConstant() {
		return v
	}
	return nil
}

// constantOf gives no null where that is valid: equal addresses need not have equal provenance.
func constantOf(v *ir.Value, r constrange.Range) *ir.Value {
	t := v.Type()
	switch x, ok := r.Single(); {
	case ok && x.IsZero() && !(t.IsPointer() && v.Function().NullIsValid(t.AddrSpace())):
		return ir.Zero(t)
	case ok && !t.IsPointer():
		return ir.ConstAPInt(t, x)
	}
	return nil
}

// CompareOnEdge returns the outcome that an icmp has on an edge, if that is certain.
func (r *Ranges) CompareOnEdge(pred ir.Predicate, x, y *ir.Value, from, to *ir.Block) (truth, known bool) {
	if !isComparable(pred, x, y) {
		return false, false
	}
	return compare(pred, r.OnEdge(x, from, to), r.OnEdge(y, from, to))
}

// CompareAt returns the outcome that an icmp has just before an instruction, if that is certain.
func (r *Ranges) CompareAt(pred ir.Predicate, x, y, inst *ir.Value) (truth, known bool) {
	if !isComparable(pred, x, y) {
		return false, false
	}
	if truth, known = compare(pred, r.At(x, inst), r.At(y, inst)); known || !y.IsConstant() {
		return truth, known
	}
	// The ranges on the edges may all decide it although their union does not.
	b := inst.Block()
	phi, isPhi := x.AsPhi()
	isPhi = isPhi && x.Block() == b
	if x.Block() == b && !isPhi || !isPhi && !r.info(x).isTested || b.SinglePred() != nil || b.Label().HasAtLeastUses(maxEdges) {
		return false, false
	}
	for from := range b.Preds() {
		if isPhi {
			x = phi.ValueFor(from)
		}
		outcome, ok := r.CompareOnEdge(pred, x, y, from, b)
		if !ok || known && outcome != truth {
			return false, false
		}
		truth, known = outcome, true
	}
	return truth, known
}

func isComparable(pred ir.Predicate, x, y *ir.Value) bool {
	return pred.IsInt() && HasRange(x) && (!x.Type().IsPointer() || x.IsZero() || y.IsZero())
}

// compare draws nothing from an empty range, so that code that cannot run is left alone.
func compare(pred ir.Predicate, x, y constrange.Range) (truth, known bool) {
	if x.IsEmpty() || y.IsEmpty() {
		return false, false
	}
	return x.Compare(pred, y)
}

func (r *Ranges) query(at *ir.Value) values.Query {
	if r.useDominators {
		return values.At(r.cache, at)
	}
	return values.At(nil, at)
}

// dominators returns the tree if it may be used, and otherwise nil.
func (r *Ranges) dominators() *cfg.DomTree {
	if r.useDominators {
		return analysis.Dominators.Of(r.cache)
	}
	return nil
}
