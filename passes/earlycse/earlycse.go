// Package earlycse removes the redundancies that one walk of the dominator tree can see.
package earlycse

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/memssa"
	"github.com/ir-opt/iropt/analysis/simplify"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/expr"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

var (
	useMemorySSA = &pipeline.Option[bool]{Param: "memssa", Doc: "reuse loads across writes to other memory"}
	shallow      = &pipeline.Option[bool]{Param: "shallow", Doc: "leave to instcombine the simplifications that take a search"}
)

// Pass is early-cse.
var Pass = pipeline.FunctionPass{
	Name: "early-cse",
	Doc: "Replaces an instruction, load or read-only call by an equal one that dominates it, forwards stores " +
		"to loads, and removes the stores that are plainly useless.",
	Run:     run,
	Options: []pipeline.Setting{useMemorySSA, shallow},
}

// A generation changes whenever memory may.
type generation int32

// A known is an instruction that has run, and what it gave or stored.
type known struct {
	inst, value *ir.Value
	generation  generation
}

// A scope is what to go back to on leaving a block, and the generation at its end.
type scope struct {
	values, accesses int
	generation       generation
}

type walker struct {
	c                *pipeline.Context
	simplify         simplify.Query
	precise, changed bool
	values, accesses expr.Table[known] // accesses are by their pointers
	scopes           []scope
	operands         []*ir.Value

	now, latest generation
	lastStore   *ir.Value // of this block, if nothing can have seen it yet
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	w := pipeline.Scratch[walker](c)
	w.c, w.precise, w.changed, w.latest, w.scopes = c, useMemorySSA.Get(c), false, 0, w.scopes[:0]
	if w.simplify = simplify.At(c.Cache, nil); shallow.Get(c) {
		w.simplify = w.simplify.Shallow()
	}
	w.values.Reset(f.NumInstrs())
	w.accesses.Reset(f.NumInstrs())
	if f.NumBlocks() == 1 {
		w.enter(f.Entry())
		return pipeline.ChangedInstructions.If(w.changed)
	}
	for b, entering := range analysis.Dominators.Of(c.Cache).Walk(f.Entry()) {
		if entering {
			w.enter(b)
			continue
		}
		left := w.scopes[len(w.scopes)-1]
		w.scopes = w.scopes[:len(w.scopes)-1]
		w.values.Truncate(left.values)
		w.accesses.Truncate(left.accesses)
	}
	return pipeline.ChangedInstructions.If(w.changed)
}

func (w *walker) enter(b *ir.Block) {
	s := scope{values: w.values.Len(), accesses: w.accesses.Len()}
	w.memoryChanges()
	if pred := b.SinglePred(); pred != nil {
		w.now = w.scopes[len(w.scopes)-1].generation
		if branch := pred.Terminator(); branch.Op() == ir.OpCondBr {
			w.learn(branch.Operand(0), branch.Succ(0) == b, b.First(), maxConditionDepth)
		}
	}
	for v := b.First(); v != nil; {
		next := v.Next()
		w.visit(v)
		v = next
	}
	s.generation = w.now
	w.scopes = append(w.scopes, s)
}

func (w *walker) memoryChanges() {
	w.latest++
	w.now, w.lastStore = w.latest, nil
}

const (
	maxConditionDepth = 4
	maxConditionUses  = 64
)

// learn notes that a condition has a truth from an instruction on.
func (w *walker) learn(condition *ir.Value, truth bool, from *ir.Value, depth int) {
	if !condition.IsInstruction() {
		return
	}
	value, budget := condition.Module().Bool(truth), maxConditionUses
	if expr.ClassOf(condition) == expr.Pure {
		w.values.Add(w.exprOf(condition).Hash(), known{inst: condition, value: value})
	}
	for u := range condition.Uses() {
		if budget--; budget < 0 {
			break
		}
		if w.isFrom(u, from) {
			u.Set(value)
			w.count("conditions propagated")
		}
	}
	if x, y := match.Both(condition, truth); x != nil && depth > 0 {
		w.learn(x, truth, from, depth-1)
		w.learn(y, truth, from, depth-1)
	}
}

// isFrom reports whether a use can only happen at or after an instruction.
func (w *walker) isFrom(u *ir.Use, from *ir.Value) bool {
	if b := u.Block(); b != from.Block() {
		return analysis.Dominators.Of(w.c.Cache).Dominates(from.Block(), b)
	}
	return u.User().Op() == ir.OpPhi || !u.User().ComesBefore(from)
}

func (w *walker) exprOf(v *ir.Value) expr.Expr {
	w.operands = v.AppendOperands(w.operands[:0])
	return expr.Expr{Inst: v, Operands: w.operands}
}

func (w *walker) count(statistic string) {
	w.c.Count(statistic, 1)
	w.changed = true
}

func (w *walker) erase(v *ir.Value, statistic string) {
	local.Erase(v)
	w.count(statistic)
}

func (w *walker) visit(v *ir.Value) {
	lib := w.c.Target().Library
	if local.IsTriviallyDead(v, lib) {
		w.erase(v, "dead instructions removed")
		return
	}
	if v.HasUses() && !v.IsMustTail() && !private.IR.IsSettled(v) {
		if simpler := w.simplify.At(v).Instruction(v); simpler != nil && simpler != v {
			v.ReplaceAllUsesWith(simpler)
			if w.count("instructions simplified"); local.IsTriviallyDead(v, lib) || v.Op() == ir.OpCall && fold.Instruction(v) != nil {
				v.Erase()
				return
			}
		}
	}
	switch class := expr.ClassOf(v); {
	case class != expr.Opaque:
		w.reuse(v, class)
	case v.Op() == ir.OpLoad:
		w.load(ir.Access{Value: v})
	case v.Op() == ir.OpStore:
		w.store(ir.Access{Value: v})
	default:
		w.other(v)
	}
}

func (w *walker) other(v *ir.Value) {
	switch v.Intrinsic() {
	case intrinsic.Assume:
		w.learn(v.Operand(0), true, v.Next(), maxConditionDepth)
	case intrinsic.ExperimentalGuard:
		w.learn(v.Operand(0), true, v.Next(), maxConditionDepth)
		w.lastStore = nil
	case intrinsic.InvariantStart:
		w.lastStore = nil
		if !v.HasUses() {
			w.accesses.Add(invariantHash(v.Operand(1)), known{inst: v, generation: w.now})
		}
	case intrinsic.SideEffect, intrinsic.PseudoProbe, intrinsic.ExperimentalNoaliasScopeDecl:
	default:
		// A later load may move up across a release.
		if v.MayWrite() && (v.Op() != ir.OpFence || v.Ordering() != ir.Release) {
			w.memoryChanges()
		} else if v.MayRead() || v.MayThrow() {
			w.lastStore = nil
		}
	}
}

func (w *walker) reuse(v *ir.Value, class expr.Class) {
	e := w.exprOf(v)
	hash := e.Hash()
	for k := range w.values.Matches(hash) {
		value, relation := k.value, e.RelationTo(k.inst)
		if relation == expr.Opposite && value != k.inst {
			value = expr.Negate(value)
		} else if relation != expr.Same {
			continue
		}
		if class == expr.ReadOnly && !w.isUnchanged(k, v) || value == k.inst && !local.Merge(value, v, local.Stays) {
			break
		}
		v.ReplaceAllUsesWith(value)
		w.erase(v, "instructions reused")
		return
	}
	w.values.Add(hash, known{v, v, w.now})
	if class == expr.ReadOnly || v.MayThrow() {
		w.lastStore = nil
	}
}

// isUnchanged reports whether the memory that v accesses is as it was at k.
func (w *walker) isUnchanged(k *known, v *ir.Value) bool {
	if k.generation == w.now || w.isInvariantSince(k, v) {
		return true
	}
	if !w.precise {
		return false
	}
	graph := memssa.Of(w.c.Cache)
	var clobber memssa.Access
	if v.Op() == ir.OpStore {
		loc := alias.LocationOf(v)
		loc.Tags.TBAA = nil // the store may change the type of the memory back
		clobber = graph.ClobberBefore(loc, v)
	} else {
		clobber = graph.Clobber(v)
	}
	return graph.Instr(clobber) == k.inst || graph.Dominates(clobber, k.inst)
}

// invariantHash files the starts of invariance apart from the accesses to a pointer, which may be many.
func invariantHash(ptr *ir.Value) uint64 { return expr.PointerHash(ptr) + 1 }

func (w *walker) isInvariantSince(k *known, v *ir.Value) bool {
	if v.Op() != ir.OpLoad {
		return false
	}
	if v.Metadata(ir.MDInvariantLoad) != nil || k.inst.Metadata(ir.MDInvariantLoad) != nil {
		return true
	}
	size, exact := alias.SizeOf(v.Type()).Exact()
	for start := range w.accesses.Matches(invariantHash(v.Operand(0))) {
		if bytes, _ := start.inst.Operand(0).Int64(); exact && size <= bytes && start.generation <= k.generation {
			return true
		}
	}
	return false
}

// earlier returns the last access of the same type to the same pointer, if memory is still as it left it
// and, for a store, as that would leave it.
func (w *walker) earlier(a ir.Access) *known {
	for k := range w.accesses.Matches(expr.PointerHash(a.Pointer())) {
		other, ok := k.inst.AsAccess()
		if !ok || other.Block() == nil || other.Pointer() != a.Pointer() || other.AccessedType() != a.AccessedType() {
			continue
		}
		if a.Op() == ir.OpStore && (k.contents() != a.Stored() || retypes(a.Value, k.inst)) {
			break
		}
		if a.IsUnordered() && (other.IsAtomic() || !a.IsAtomic()) && w.isUnchanged(k, a.Value) {
			return k
		}
		break
	}
	return nil
}

// retypes reports whether a store gives memory another type than an earlier store did.
func retypes(store, earlier *ir.Value) bool {
	tag := earlier.Metadata(ir.MDTBAA)
	return earlier.Op() == ir.OpStore && tag != nil && tag != store.Metadata(ir.MDTBAA)
}

// contents returns what the load or store of k left known to be in memory.
func (k *known) contents() *ir.Value {
	if k.inst.Op() == ir.OpStore {
		return k.inst.Operand(0)
	}
	return k.inst
}

func (w *walker) load(load ir.Access) {
	if !load.IsUnordered() {
		w.memoryChanges()
	} else if k := w.earlier(load); k != nil {
		if k.inst.Op() == ir.OpLoad {
			local.Merge(k.inst, load.Value, local.Stays)
		}
		load.ReplaceAllUsesWith(k.contents())
		w.erase(load.Value, "loads reused")
		return
	}
	w.accesses.Add(expr.PointerHash(load.Pointer()), known{inst: load.Value, generation: w.now})
	w.lastStore = nil
}

func (w *walker) store(store ir.Access) {
	if w.earlier(store) != nil {
		w.erase(store.Value, "stores removed")
		return
	}
	if last := (ir.Access{Value: w.lastStore}); last.Value != nil && store.IsUnordered() &&
		last.Pointer() == store.Pointer() && last.AccessedType() == store.AccessedType() {
		w.erase(last.Value, "stores removed")
	}
	w.memoryChanges()
	w.accesses.Add(expr.PointerHash(store.Pointer()), known{inst: store.Value, generation: w.now})
	if store.IsUnordered() {
		w.lastStore = store.Value
	}
}
