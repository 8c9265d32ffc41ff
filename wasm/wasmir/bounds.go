package wasmir

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// checkName is the function of an i32 address and an i64 length that traps unless their sum is within
// the memory. Memory never shrinks, so a check that has passed holds for good.
const checkName = "llvm.wasm.bounds"

// An address is base + offset, modulo 2^32. A nil base is zero.
type address struct {
	base   *ir.Value
	offset uint32
}

// peel returns what v adds a constant to, that constant, and whether the sum is known not to wrap.
func peel(v *ir.Value) (inner *ir.Value, offset uint32, exact, ok bool) {
	if gep, isGEP := v.AsGEP(); isGEP {
		bytes, known := gep.ConstOffset()
		if known {
			return gep.Pointer(), uint32(bytes), v.HasFlags(ir.NUW), true
		}
		// An offset from address 0.
		if gep.Pointer().Op() == ir.OpVariable && gep.NumIndices() == 1 && gep.SourceType().Size() == 1 && v.Operand(1).Type().Width() == 32 {
			return v.Operand(1), 0, true, true
		}
	} else if v.Op() == ir.OpAdd || v.Op() == ir.OpOr && v.HasFlags(ir.Disjoint) || v.Op() == ir.OpSub {
		c, known := v.Operand(1).Uint64()
		if v.Op() == ir.OpSub {
			return v.Operand(0), -uint32(c), false, known
		}
		return v.Operand(0), uint32(c), v.Op() == ir.OpOr || v.HasFlags(ir.NUW), known
	}
	return nil, 0, false, false
}

// maxPeeled bounds the additions that one address is followed through.
const maxPeeled = 8

// addressOf takes apart an i32 or a pointer into the memory.
func addressOf(v *ir.Value) address {
	a := address{base: v}
	for range maxPeeled {
		inner, offset, _, ok := peel(a.base)
		if !ok {
			break
		}
		a = address{inner, a.offset + offset}
	}
	if c, known := a.base.Uint64(); known || a.base.Op() == ir.OpVariable {
		return address{nil, a.offset + uint32(c)}
	}
	return a
}

// A region is the bytes that a check names.
type region struct {
	address
	length uint64
}

func regionOf(check *ir.Value) region {
	length, _ := check.Operand(1).Uint64()
	return region{addressOf(check.Operand(0)), length}
}

// contains reports whether inner is in bounds if r is.
func (r region) contains(inner region) bool {
	return r.base == inner.base && uint64(inner.offset-r.offset)+inner.length <= r.length
}

// A fact is a check that has been seen.
type fact struct {
	region
	check    *ir.Value
	block    *ir.Block
	previous int // with the same base, from 1
}

// bounds knows which regions have been checked. It is shown the checks with each after those that dominate it.
type bounds struct {
	dom          *cfg.DomTree
	always       region
	facts        []fact
	latest       ir.ValueMap[int]
	latestOfRest int // for bases that are not local
}

func (b *bounds) reset(dom *cfg.DomTree, minMemory uint64) {
	b.dom, b.always, b.facts, b.latestOfRest = dom, region{length: minMemory}, b.facts[:0], 0
	b.latest.Reset()
}

func (b *bounds) head(base *ir.Value) *int {
	if base == nil || !base.IsLocal() {
		return &b.latestOfRest
	}
	return b.latest.At(base)
}

// learn takes note of a check, and reports whether it tells anything new.
func (b *bounds) learn(check *ir.Value) bool {
	r := regionOf(check)
	if b.covers(check.Block(), r) {
		return false
	}
	head := b.head(r.base)
	b.facts = append(b.facts, fact{r, check, check.Block(), *head})
	*head = len(b.facts)
	return true
}

func (b *bounds) covers(at *ir.Block, r region) bool {
	return b.always.contains(r) || b.find(at, r) != nil
}

// find returns a check that contains r and is in or above a block, or nil. It prefers one of the base itself.
func (b *bounds) find(at *ir.Block, r region) (found *fact) {
	const maxFacts = 24
	for i, left := *b.head(r.base), maxFacts; i > 0 && left > 0; i, left = b.facts[i-1].previous, left-1 {
		if f := &b.facts[i-1]; f.contains(r) && b.dom.Dominates(f.block, at) {
			if found = f; f.offset == 0 {
				break
			}
		}
	}
	return found
}

// coversEntry reports whether r has been checked on each way into a block, looking at no more blocks
// than the budget allows.
func (b *bounds) coversEntry(at *ir.Block, r region, budget *int) bool {
	var phi ir.Phi
	if r.base != nil && r.base.Block() == at {
		if phi, _ = r.base.AsPhi(); r.base.Op() != ir.OpPhi {
			return false
		}
	}
	for pred := range at.Preds() {
		if *budget--; *budget < 0 {
			return false
		}
		before := r
		if phi.Value != nil {
			before.address = addressOf(phi.ValueFor(pred))
			before.offset += r.offset
		}
		if !b.covers(pred, before) && !b.coversEntry(pred, before, budget) {
			return false
		}
	}
	return !at.IsEntry()
}
