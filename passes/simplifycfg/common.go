package simplifycfg

// Instructions that all successors begin with are hoisted, and those that predecessors end with are sunk.

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
)

const (
	maxSkipped  = 20  // differing instructions that hoisting looks past
	maxSunkRows = 128 // instructions of each predecessor that are sunk at once
)

// A row is one instruction from each of several blocks.
type row []*ir.Value

func (r row) every(test func(*ir.Value) bool) bool {
	return !slices.ContainsFunc(r, func(v *ir.Value) bool { return !test(v) })
}

// differsAt reports whether the instructions have different operands at index i.
func (r row) differsAt(i int) bool {
	return !r.every(func(v *ir.Value) bool { return v.Operand(i) == r[0].Operand(i) })
}

// attrsIntersect reports whether, if the instructions are calls, one list of attributes suits all.
func (r row) attrsIntersect() bool {
	first, ok := r[0].AsCall()
	if !ok {
		return true
	}
	attrs := first.Attrs()
	return r.every(func(v *ir.Value) bool {
		attrs, ok = attrs.Intersect(v.Module(), ir.Call{Value: v}.Attrs())
		return ok
	})
}

// canMerge reports whether an instruction may become one with those of other paths.
func canMerge(v *ir.Value) bool {
	if call, ok := v.AsCall(); ok {
		return v.Op() != ir.OpCallBr && !call.Has(ir.AttrNoMerge) && !v.IsConvergent() && !v.IsMustTail() &&
			v.Intrinsic() != intrinsic.ExperimentalDeoptimize && !v.Type().IsTokenLike() && v.Metadata(ir.MDMMRA) == nil
	}
	return v.Op() != ir.OpPhi && !v.Op().IsPad() && v.Metadata(ir.MDMMRA) == nil
}

// canVary reports whether operand i of an instruction can become a phi without making it dearer.
func canVary(v *ir.Value, i int) bool {
	if !v.Operand(i).IsConstant() {
		return v.CanBeVariable(i) && !v.IsLifetimeMarker()
	}
	return v.CanBeVariable(i) && !v.OperandUse(i).IsCallee() && v.Intrinsic() == intrinsic.None && !(v.Op().IsDivRem() && i == 1)
}

// areIdentical reports whether two instructions compute the same, in either order of their operands.
func areIdentical(v, w *ir.Value) bool {
	if v.IdenticalWhenDefined(w, ir.AnyCallAttrs) {
		return true
	}
	if op := v.Op(); op != w.Op() || !op.IsCompare() && !op.IsCommutative() || op.IsCompare() && v.Predicate() != w.Predicate().Swapped() {
		return false
	}
	return v.Operand(0) == w.Operand(1) && v.Operand(1) == w.Operand(0)
}

// A barrier sums up the instructions that hoisting has looked past.
type barrier struct{ reads, effects, leaves bool }

func (k *barrier) add(v *ir.Value) {
	k.reads = k.reads || v.MayRead()
	k.effects = k.effects || v.HasSideEffects() || v.Op() == ir.OpAlloca
	k.leaves = k.leaves || !v.AlwaysContinues()
}

// lets reports whether v can move above the barrier and out of its block.
func (k barrier) lets(v *ir.Value) bool {
	if k.reads && v.MayWrite() || k.effects && (v.MayRead() || v.HasSideEffects() || v.Op() == ir.OpAlloca) ||
		k.leaves && (!v.IsSafeToSpeculate() || v.MayImplyUndefinedBehavior()) {
		return false
	}
	if k.leaves && v.Op() == ir.OpCall && v.Function().Has(ir.AttrPresplitCoroutine) {
		return false // after a suspension, it may run on another thread
	}
	return !usesOwnBlock(v) && canMerge(v)
}

// hoistCommonCode moves what all successors of a branch or switch begin with above it. Unless hoisting
// is asked for, it does so only if they are alike to their ends.
func (s *simplifier) hoistCommonCode(term *ir.Value) bool {
	b, length := term.Block(), term.Succ(0).Len()
	for succ := range b.Succs() {
		if succ.SinglePred() != b || succ == b || succ.IsAddressTaken() || !s.hoist && succ.Len() != length {
			return false
		}
	}
	var room [2]*ir.Value
	heads := row(room[:0])
	for succ := range b.Succs() {
		if !s.hoist && !succ.Last().IdenticalWhenDefined(term.Succ(0).Last(), ir.AnyCallAttrs) {
			return false
		}
		heads = append(heads, succ.First())
	}
	if !s.hoist && !areAlikeToTheEnd(heads) {
		return false
	}
	var passed barrier
	changed := false
	for skipped := 0; skipped <= maxSkipped; {
		alike := heads.every(func(v *ir.Value) bool { return areIdentical(heads[0], v) }) && heads.attrsIntersect()
		if slices.ContainsFunc(heads, (*ir.Value).IsTerminator) {
			return alike && skipped == 0 && s.hoistTerminator(term, heads) || changed
		}
		hoisted, kept := alike && heads.every(passed.lets), heads[0]
		for i, v := range heads {
			switch heads[i] = v.Next(); {
			case !hoisted:
				passed.add(v)
			case i == 0:
				v.InsertBefore(term)
			default:
				s.absorb(kept, v)
			}
		}
		if hoisted {
			changed = s.did("instructions hoisted")
		} else {
			skipped++
		}
	}
	return changed
}

func areAlikeToTheEnd(heads row) bool {
	for _, w := range heads[1:] {
		for v := heads[0]; v != nil; v, w = v.Next(), w.Next() {
			if !areIdentical(v, w) {
				return false
			}
		}
	}
	return true
}

// absorb replaces other by kept, which does the same.
func (s *simplifier) absorb(kept, other *ir.Value) {
	local.Merge(kept, other, local.Moves)
	s.Replace(other, kept)
}

// hoistTerminator replaces a branch or switch by the terminator that is all that its successors have left.
func (s *simplifier) hoistTerminator(term *ir.Value, ends row) bool {
	first := ends[0]
	if !ends.every(canMerge) || first.NumSuccs() > maxSiblings {
		return false
	}
	for succ := range first.Block().Succs() {
		if ends.every(func(end *ir.Value) bool { return s.phisAgree(succ, first, end) }) {
			continue
		}
		if _, ok := s.countSelects(succ, first.Block(), ends[1].Block()); !ok || term.Op() != ir.OpCondBr || first.HasUses() || ends[1].HasUses() {
			return false
		}
	}
	made := first.Clone()
	for succ := range first.Block().Succs() {
		for phi := range succ.Phis() {
			x, y := s.Incoming(phi, first.Block()), s.Incoming(phi, ends[1].Block())
			if x != y && x != first {
				choice := selectLike(term, x, y).SetFlags(phi.Flags())
				phi.SetValueFor(first.Block(), choice)
				phi.SetValueFor(ends[1].Block(), choice)
			}
		}
	}
	made.InsertBefore(term)
	for _, end := range ends {
		local.Merge(made, end, local.Moves)
		end.ReplaceAllUsesWith(made)
	}
	s.SetTerminator(term, made, first.Block())
	return s.did("instructions hoisted")
}

// sinkCommonCode moves what the blocks that jump to b end with into b, as long as each instruction
// needs at most one new phi.
func (s *simplifier) sinkCommonCode(b *ir.Block) bool {
	if !b.Label().HasAtLeastUses(2) {
		return false
	}
	var last row
	hasOthers := false
	for pred := range b.Preds() {
		if pred.Last().Op() != ir.OpBr {
			hasOthers = true
		} else if last = append(last, pred.Last()); pred == b || pred.Len() == 1 || pred.Last().Prev().Op() != last[0].Prev().Op() {
			return false
		}
	}
	if len(last) < 2 {
		return false
	}
	rows := s.worthSinking(s.sinkableRows(b, last))
	if len(rows) == 0 {
		return false
	}
	preds := make([]*ir.Block, len(last))
	for i, br := range last {
		preds[i] = br.Block()
	}
	if hasOthers {
		// A new block pays only if it takes something that no select could.
		if !slices.ContainsFunc(rows, func(r row) bool { return !r[0].IsSafeToSpeculate() }) && b.Last().Op() != ir.OpUnreachable {
			return false
		}
		if b = s.SplitPreds(b, preds, ".sink.split"); b == nil {
			return false
		}
	}
	for _, r := range rows {
		s.sinkRow(r, b)
	}
	for _, pred := range preds {
		s.Changed(pred)
	}
	s.Changed(b)
	s.c.Count("instructions sunk", len(rows))
	return true
}

// sinkableRows returns the rows before the given one that can be sunk into b, the last first. It marks
// each instruction with the number of its row, from 1.
func (s *simplifier) sinkableRows(b *ir.Block, after row) (rows []row) {
	s.marks.Reset()
	for len(rows) < maxSunkRows && after.every(func(v *ir.Value) bool { return v.Prev() != nil }) {
		r := make(row, len(after))
		for i, v := range after {
			r[i] = v.Prev()
		}
		if !isOneOperation(r) {
			break
		}
		for _, v := range r {
			s.marks.Set(v, len(rows)+1)
		}
		if !s.areUsedAlike(r, rows, b) {
			break
		}
		rows, after = append(rows, r), r
	}
	return rows
}

// isOneOperation reports whether one instruction with phis for operands can do the work of a row.
func isOneOperation(r row) bool {
	first := r[0]
	if !r.every(func(v *ir.Value) bool { return v.SameOperation(first, ir.AnyCallAttrs) && canMerge(v) }) ||
		first.Op() == ir.OpAlloca || !r.attrsIntersect() {
		return false
	}
	if call, ok := first.AsCall(); ok && call.Callee().Op() == ir.OpInlineAsm {
		return false
	}
	for i := range first.NumOperands() {
		if r.differsAt(i) && !r.every(func(v *ir.Value) bool { return canVary(v, i) }) {
			return false
		}
	}
	return true
}

// areUsedAlike reports whether the results of a row meet only each other: in phis of b, or as the same
// operand of a later row.
func (s *simplifier) areUsedAlike(r row, later []row, b *ir.Block) bool {
	uses, number := r[0].NumUses(), len(later)+1
	if !r.every(func(v *ir.Value) bool { return v.HasAtLeastUses(uses) && !v.HasAtLeastUses(uses+1) }) {
		return false
	}
	for use := range r[0].Uses() {
		matches := 0
		if phi, ok := use.User().AsPhi(); ok && phi.Block() == b {
			for value, pred := range phi.Incoming() {
				if value.Block() == pred && s.marks.Get(value) == number {
					matches++
				}
			}
		} else if at := s.marks.Get(use.User()); at > 0 && at < number {
			for i, user := range later[at-1] {
				if user.Operand(use.Index()) == r[i] {
					matches++
				}
			}
		}
		if matches != len(r) {
			return false
		}
	}
	return true
}

// worthSinking returns the longest run of the rows in which none needs more than one phi.
func (s *simplifier) worthSinking(rows []row) []row {
	for i := 0; i < len(rows); i++ {
		phis := 0
		for at, operand := range rows[i][0].Operands() {
			if number := s.marks.Get(operand); (number == 0 || number > len(rows)) && rows[i].differsAt(at) {
				phis++
			}
		}
		if phis > 1 || phis == 1 && hidesSlots(rows[i]) {
			rows, i = rows[:i], -1
		}
	}
	return rows
}

// hidesSlots reports whether a row accesses different stack slots, which a phi would keep in memory.
func hidesSlots(r row) bool {
	access, ok := r[0].AsAccess()
	if !ok {
		return false
	}
	i := access.PointerUse().Index()
	return r.differsAt(i) && r.every(func(v *ir.Value) bool { return v.Operand(i).Op() == ir.OpAlloca })
}

func (s *simplifier) sinkRow(r row, b *ir.Block) {
	kept := r[0]
	for i, operand := range kept.Operands() {
		if r.differsAt(i) {
			phi := b.NewPhi(operand.Type(), len(r))
			for _, v := range r {
				phi.AddIncoming(v.Operand(i), v.Block())
			}
			if kept.SetOperand(i, phi.Value); operand.IsLocal() && operand.Name() != "" {
				phi.SetName(operand.Name() + ".sink")
			}
		}
	}
	for _, v := range r {
		debuginfo.Salvage(v)
	}
	kept.InsertBefore(b.FirstInsertionPoint())
	for _, phi := range slices.Collect(kept.Users()) {
		s.Replace(phi, kept)
	}
	for _, v := range r[1:] {
		s.absorb(kept, v)
	}
}
