package ir

import (
	"unsafe"

	"github.com/ir-opt/iropt/internal/dense"
)

// Passes erase most of what is read and of what they copy. It lies among what stays, so the collector
// can free hardly any of its chunks, and an arena reuses it instead.

// maxSpareOperands is the longest operand list that is reused.
const maxSpareOperands = 8

type spares struct {
	wanted       bool
	erased       []*Value
	erasedBlocks []*Block
	dropped      [][]Use

	// What is free is linked by its next field.
	value *Value
	block *Block
	uses  [maxSpareOperands + 1]*Use // the first of a list, by its length
}

// Recycle lets a reuse the instructions and blocks that were erased, since the call before, from
// functions that had a as their arena. Nothing may refer to those any more.
func (internals) Recycle(a *Arena) {
	s := &a.spare
	for _, v := range s.erased {
		if v.block != nil || v.op == OpInvalid { // it was put back, or is listed twice
			continue
		}
		if v.op.growable() {
			s.addUses(unsafe.Slice(v.firstOperand, v.bits))
		}
		*v = Value{next: s.value}
		s.value = v
	}
	for _, uses := range s.dropped {
		s.addUses(uses)
	}
	for _, b := range s.erasedBlocks {
		*b = Block{next: s.block}
		s.block = b
	}
	s.wanted, s.erased, s.erasedBlocks, s.dropped = true, s.erased[:0], s.erasedBlocks[:0], s.dropped[:0]
}

// noteDropped is told of operands that are being dropped. An instruction that can grow keeps their room.
func (a *Arena) noteDropped(v *Value) {
	if a != nil && a.spare.wanted && v.numOperands > 0 && !v.op.growable() {
		a.spare.dropped = dense.Append(a.spare.dropped, v.operands())
	}
}

func (a *Arena) noteErased(v *Value) {
	if a != nil && a.spare.wanted {
		a.spare.erased = dense.Append(a.spare.erased, v)
	}
}

func (a *Arena) noteErasedBlock(b *Block) {
	if a != nil && a.spare.wanted && b.address == nil {
		a.spare.erasedBlocks = append(a.spare.erasedBlocks, b)
	}
}

func (s *spares) addUses(uses []Use) {
	if n := len(uses); n > 0 && n <= maxSpareOperands {
		clear(uses)
		uses[0].next, s.uses[n] = s.uses[n], &uses[0]
	}
}

func (s *spares) takeUses(n int) []Use {
	if n > maxSpareOperands || s.uses[n] == nil {
		return nil
	}
	first := s.uses[n]
	s.uses[n], first.next = first.next, nil
	return unsafe.Slice(first, n)
}
