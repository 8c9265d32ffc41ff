package ir

import "iter"

// successorSpan says which operands of a terminator are labels: count of them, every stride from first.
func (v *Value) successorSpan() (first, stride, count int) {
	n := v.NumOperands()
	if n == 0 {
		return 0, 1, 0
	}
	switch v.op {
	case OpBr:
		return 0, 1, 1
	case OpCondBr, OpIndirectBr, OpCatchRet, OpCleanupRet, OpCatchSwitch:
		return 1, 1, n - 1
	case OpSwitch:
		return 1, 2, n / 2
	case OpInvoke, OpCallBr:
		labels := int(payloadOf[callSite](v).numLabels)
		return n - 1 - labels, 1, labels
	}
	return 0, 1, 0
}

// NumSuccs returns how many edges leave a terminator. Several may go to one block.
func (v *Value) NumSuccs() int {
	_, _, count := v.successorSpan()
	return count
}

func (v *Value) succUse(i int) *Use {
	first, stride, _ := v.successorSpan()
	return v.use(first + i*stride)
}

// Succ returns the target of edge i of a terminator.
func (v *Value) Succ(i int) *Block { return v.succUse(i).value.block }

// SetSucc redirects edge i of a terminator. No phi is updated.
func (v *Value) SetSucc(i int, to *Block) { v.succUse(i).Set(&to.label) }

// ReplaceSucc redirects all edges of a terminator that go to old. No phi is updated.
func (v *Value) ReplaceSucc(old, to *Block) { v.ReplaceOperand(&old.label, &to.label) }

// SuccIndex returns which edge of its terminator a use of a label is.
func (u *Use) SuccIndex() int {
	first, stride, _ := u.user.successorSpan()
	return (u.Index() - first) / stride
}

// SwapSuccs exchanges the targets of a conditional branch, and their weights.
func (v *Value) SwapSuccs() {
	ifTrue, ifFalse := v.Succ(0), v.Succ(1)
	v.SetSucc(0, ifFalse)
	v.SetSucc(1, ifTrue)
	v.SwapBranchWeights()
}

// UnwindDest returns the block that an invoke, cleanupret or catchswitch unwinds to, or nil.
func (v *Value) UnwindDest() *Block {
	switch {
	case v.op == OpInvoke:
		return v.Succ(1)
	case v.op == OpCleanupRet && v.numOperands == 2, v.op == OpCatchSwitch && v.HasMark(MarkHasUnwind):
		return v.Succ(0)
	}
	return nil
}

// NumSuccs returns how many edges leave b.
func (b *Block) NumSuccs() int {
	if b.last == nil {
		return 0
	}
	return b.last.NumSuccs()
}

// Succ returns the target of edge i of b's terminator.
func (b *Block) Succ(i int) *Block { return b.last.Succ(i) }

// Succs yields the target of each edge that leaves b.
func (b *Block) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		term := b.last
		if term == nil {
			return
		}
		for i, stride, left := term.successorSpan(); left > 0 && yield(term.use(i).value.block); left-- {
			i += stride
		}
	}
}

// Preds yields the source of each edge that enters b, so a block with two such edges comes twice.
// The loop may redirect the edge that it was given but no other; otherwise collect them first.
func (b *Block) Preds() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for u := b.label.uses; u != nil; {
			next := u.next
			if pred := u.edgeSource(); pred != nil && !yield(pred) {
				return
			}
			u = next
		}
	}
}

// edgeSource returns the block that a use of a label leaves, or nil if the use is not an edge.
func (u *Use) edgeSource() *Block {
	if u.user.IsTerminator() {
		return u.user.block
	}
	return nil
}

// NumPreds counts the edges that enter b.
func (b *Block) NumPreds() int {
	n := 0
	for range b.Preds() {
		n++
	}
	return n
}

// HasPreds reports whether an edge enters b.
func (b *Block) HasPreds() bool {
	for range b.Preds() {
		return true
	}
	return false
}

// SinglePred returns the source of the only edge into b, or nil.
func (b *Block) SinglePred() *Block {
	var only *Block
	for pred := range b.Preds() {
		if only != nil {
			return nil
		}
		only = pred
	}
	return only
}

// UniquePred returns the block that all edges into b come from, or nil.
func (b *Block) UniquePred() *Block {
	var only *Block
	for pred := range b.Preds() {
		if only != nil && only != pred {
			return nil
		}
		only = pred
	}
	return only
}

// SingleSucc returns the target of the only edge out of b, or nil.
func (b *Block) SingleSucc() *Block {
	if b.NumSuccs() != 1 {
		return nil
	}
	return b.Succ(0)
}

// UniqueSucc returns the block that all edges out of b go to, or nil.
func (b *Block) UniqueSucc() *Block {
	var only *Block
	for succ := range b.Succs() {
		if only != nil && only != succ {
			return nil
		}
		only = succ
	}
	return only
}

// RemovePhiEntry removes from each phi of b one entry for pred, as an edge is removed. A phi may be
// left with one entry or none.
func (b *Block) RemovePhiEntry(pred *Block) {
	hint := 0
	for phi := range b.Phis() {
		if hint = phi.indexNear(pred, hint); hint >= 0 {
			phi.RemoveIncoming(hint)
		}
	}
}

// ReplacePhiBlock makes the entries for old in b's phis be for with.
func (b *Block) ReplacePhiBlock(old, with *Block) {
	for phi := range b.Phis() {
		blocks := phi.IncomingBlocks()
		for i := range blocks {
			if blocks[i] == old {
				blocks[i] = with
			}
		}
	}
}

// CopyPhiEntry adds to each phi of b an entry for pred with the value that it has for like.
func (b *Block) CopyPhiEntry(pred, like *Block) {
	hint := 0
	for phi := range b.Phis() {
		hint = phi.indexNear(like, hint)
		phi.AddIncoming(phi.Operand(hint), pred)
	}
}

// A Switch is a view of a switch instruction. Its edge 0 is the default, and edge i+1 is case i.
type Switch struct{ *Value }

// AsSwitch returns the view of a switch.
func (v *Value) AsSwitch() (Switch, bool) { return Switch{v}, v.op == OpSwitch }

// Condition returns the value that is switched on.
func (s Switch) Condition() *Value { return s.Operand(0) }

// Default returns the block that is taken when no case is.
func (s Switch) Default() *Block { return s.Succ(0) }

// NumCases returns how many cases there are, without the default.
func (s Switch) NumCases() int { return s.NumOperands()/2 - 1 }

// Case returns the constant and the target of case i.
func (s Switch) Case(i int) (*Value, *Block) { return s.Operand(2 + 2*i), s.Operand(3 + 2*i).block }

// SetCaseValue changes the constant of case i.
func (s Switch) SetCaseValue(i int, value *Value) { s.SetOperand(2+2*i, value) }

// Cases yields the constant and the target of each case.
func (s Switch) Cases() iter.Seq2[*Value, *Block] {
	return func(yield func(*Value, *Block) bool) {
		for i := 0; i < s.NumCases() && yield(s.Case(i)); i++ {
		}
	}
}

// Target returns the block that is taken for an integer constant.
func (s Switch) Target(value *Value) *Block {
	for candidate, target := range s.Cases() {
		if candidate == value {
			return target
		}
	}
	return s.Default()
}

// AddCase appends a case. Phis and branch weights are the caller's to update.
func (s Switch) AddCase(value *Value, target *Block) {
	s.AddOperand(value)
	s.AddOperand(&target.label)
}

// RemoveCasesIf removes the cases that drop picks, and their branch weights, in one sweep. Phis are
// the caller's to update.
func (s Switch) RemoveCasesIf(drop func(value *Value, target *Block) bool) {
	w, weighted := s.BranchWeights()
	weighted = weighted && len(w.Weights) == s.NumSuccs()
	operands, kept := s.operands(), 2
	for i := 2; i < len(operands); i += 2 {
		if drop(operands[i].value, operands[i+1].value.block) {
			operands[i+1].Set(nil)
			continue
		}
		if kept != i {
			operands[i].moveTo(&operands[kept])
			operands[i+1].moveTo(&operands[kept+1])
		}
		if weighted {
			w.Weights[kept/2] = w.Weights[i/2]
		}
		kept += 2
	}
	if s.numOperands = int32(kept); weighted && kept != len(operands) {
		w.Weights = w.Weights[:kept/2]
		s.SetBranchWeights(w)
	}
}
