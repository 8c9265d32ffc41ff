package ir

import "unsafe"

// Passes erase most of what is read and of what they copy. It lies among what stays, so the collector
// can free hardly any of its chunks, and an arena reuses it instead.

// maxSpareOperands is the longest operand list that is reused.
const maxSpareOperands = 8

type spares struct {
	wanted       bool
	erased       []*Value
	erasedBlocks []*Block
	dropped      [][]Use

	values []*Value
	blocks []*Block
	uses   [maxSpareOperands + 1][]*Use // the first of each list, by its length
}

// Recycle lets a reuse the instructions and blocks that were erased, since the call before, from
// functions that had a as their arena. Nothing may refer to those any more.
func (a *Arena) Recycle() {
	s := &a.spare
	for _, v := range s.erased {
		if v.block != nil || v.op == OpInvalid { // it was put back, or is listed twice
			continue
		}
		if v.op.growable() {
			s.addUses(unsafe.Slice(v.firstOperand, v.bits))
		}
		v.op, s.values = OpInvalid, append(s.values, v)
	}
	for _, uses := range s.dropped {
		s.addUses(uses)
	}
	s.blocks = append(s.blocks, s.erasedBlocks...)
	s.wanted, s.erased, s.erasedBlocks, s.dropped = true, s.erased[:0], s.erasedBlocks[:0], s.dropped[:0]
}

// noteDropped is told of operands that are being dropped. An instruction that can grow keeps their room.
func (a *Arena) noteDropped(v *Value) {
	if a != nil && a.spare.wanted && v.numOperands > 0 && !v.op.growable() {
		a.spare.dropped = append(a.spare.dropped, v.operands())
	}
}

func (a *Arena) noteErased(v *Value) {
	if a != nil && a.spare.wanted {
		a.spare.erased = append(a.spare.erased, v)
	}
}

func (a *Arena) noteErasedBlock(b *Block) {
	if a != nil && a.spare.wanted && b.address == nil {
		a.spare.erasedBlocks = append(a.spare.erasedBlocks, b)
	}
}

func (s *spares) addUses(uses []Use) {
	if n := len(uses); n > 0 && n <= maxSpareOperands {
		s.uses[n] = append(s.uses[n], &uses[0])
	}
}

func (s *spares) takeUses(n int) []Use {
	if n > maxSpareOperands || len(s.uses[n]) == 0 {
		return nil
	}
	uses := unsafe.Slice(pop(&s.uses[n]), n)
	clear(uses)
	return uses
}

// pop removes the last of a list, or returns nil.
func pop[T any](list *[]*T) *T {
	last := len(*list) - 1
	if last < 0 {
		return nil
	}
	top := (*list)[last]
	*list = (*list)[:last]
	return top
}
