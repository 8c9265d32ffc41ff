package ir

import "iter"

// A Block is a basic block. Its predecessors are the blocks whose terminators use its label.
type Block struct {
	id          int32
	numInstrs   int32
	fn          *Function
	first, last *Value
	next, prev  *Block
	address     *Value
	label       Value
}

// Label returns the value by which terminators refer to b.
func (b *Block) Label() *Value { return &b.label }

// ID returns a number from 1 up to [Function.BlockIDLimit] that no other block of b's function has.
func (b *Block) ID() int { return int(b.id) }

// Name returns b's name, or "".
func (b *Block) Name() string { return b.label.Name() }

// SetName names b. As with [Value.SetName], the name need not be unique.
func (b *Block) SetName(name string) { b.label.setName(name) }

// Function returns the function that b is in, or nil once b is erased.
func (b *Block) Function() *Function { return b.fn }

// Next returns the block after b in its function, or nil.
func (b *Block) Next() *Block { return b.next }

// Prev returns the block before b in its function, or nil.
func (b *Block) Prev() *Block { return b.prev }

// IsEntry reports whether b is the first block of its function.
func (b *Block) IsEntry() bool { return b.fn != nil && b.fn.first == b }

// First returns b's first instruction, or nil.
func (b *Block) First() *Value { return b.first }

// Last returns b's last instruction, or nil.
func (b *Block) Last() *Value { return b.last }

// Len returns the number of b's instructions, in constant time.
func (b *Block) Len() int { return int(b.numInstrs) }

// Terminator returns b's last instruction if that is a terminator, and otherwise nil.
func (b *Block) Terminator() *Value {
	if b.last != nil && b.last.IsTerminator() {
		return b.last
	}
	return nil
}

// HasPhis reports whether b starts with a phi.
func (b *Block) HasPhis() bool { return b.first != nil && b.first.op == OpPhi }

// FirstNonPhi returns b's first instruction that is not a phi, or nil.
func (b *Block) FirstNonPhi() *Value {
	v := b.first
	for v != nil && v.op == OpPhi {
		v = v.next
	}
	return v
}

// FirstInsertionPoint returns the first instruction before which others can be put: the one after
// the phis and the pad. A block that ends in a catchswitch has none.
func (b *Block) FirstInsertionPoint() *Value {
	v := b.FirstNonPhi()
	if v != nil && v.op.IsPad() {
		return v.next
	}
	return v
}

// Pad returns the exception pad that begins b, or nil.
func (b *Block) Pad() *Value {
	if v := b.FirstNonPhi(); v != nil && v.op.IsPad() {
		return v
	}
	return nil
}

// Instrs yields b's instructions. The loop may move or erase the one that it was given, but not the
// one after; what it inserts directly after the one given is not visited.
func (b *Block) Instrs() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil; {
			next := v.next
			if !yield(v) {
				return
			}
			v = next
		}
	}
}

// Backward is [Block.Instrs] from the last to the first.
func (b *Block) Backward() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.last; v != nil; {
			prev := v.prev
			if !yield(v) {
				return
			}
			v = prev
		}
	}
}

// Phis yields b's phis. The loop may erase the one that it was given.
func (b *Block) Phis() iter.Seq[Phi] {
	return func(yield func(Phi) bool) {
		for v := b.first; v != nil && v.op == OpPhi; {
			next := v.next
			if !yield(Phi{v}) {
				return
			}
			v = next
		}
	}
}

// MoveBefore puts b before another block of its function, or for nil at the end.
func (b *Block) MoveBefore(at *Block) {
	if b == at {
		return
	}
	f := b.fn
	b.unlink()
	if b.next = at; at == nil {
		b.prev, f.last = f.last, b
	} else {
		b.prev, at.prev = at.prev, b
	}
	if b.prev == nil {
		f.first = b
	} else {
		b.prev.next = b
	}
	f.numBlocks++
	f.knowsAddressUses = false
}

// MoveAfter puts b after another block of its function.
func (b *Block) MoveAfter(at *Block) {
	if b != at {
		b.MoveBefore(at.next)
	}
}

// IsPlaced reports whether b is in its function's list of blocks.
func (b *Block) IsPlaced() bool { return b.prev != nil || b.IsEntry() }

func (b *Block) unlink() {
	if !b.IsPlaced() {
		return
	}
	f := b.fn
	if f.numBlocks--; b.prev == nil {
		f.first = b.next
	} else {
		b.prev.next = b.next
	}
	if b.next == nil {
		f.last = b.prev
	} else {
		b.next.prev = b.prev
	}
	b.prev, b.next = nil, nil
}

// EraseBlocks deletes blocks that no other block branches to. What still uses their instructions
// gets poison. The phis of their successors are left as they are: see [Block.RemovePhiEntry].
func EraseBlocks(blocks ...*Block) {
	for _, b := range blocks {
		b.label.EraseRecords()
		for v := b.first; v != nil; v = v.next {
			v.DropOperands()
			v.EraseRecords()
		}
	}
	for _, b := range blocks {
		if b.label.uses != nil {
			panic("ir: erasing a block that is still branched to")
		}
		for v := range b.Instrs() {
			if v.uses != nil {
				v.ReplaceAllUsesWith(v.typ.poison)
			}
			v.Erase()
		}
		if b.address != nil {
			b.fn.lostAddresses = append(b.fn.lostAddresses, b.address)
		}
		b.fn.arena.noteErasedBlock(b)
		b.unlink()
		b.fn = nil
	}
}

// SplitBefore moves the instructions from at on, with their debug records, to a new block after b,
// and ends b with a branch to it. The phis of the successors are updated.
func (b *Block) SplitBefore(at *Value, name string) *Block {
	tail := b.fn.NewUnplacedBlock(name)
	tail.MoveAfter(b)
	tail.Splice(nil, at, nil)
	b.Append(b.fn.arena.NewInstr(OpBr, b.fn.Module().Void(), &tail.label)).loc = at.loc
	for succ := range tail.Succs() {
		succ.ReplacePhiBlock(b, tail)
	}
	return tail
}

// A blockTarget is the payload of a blockaddress.
type blockTarget struct {
	fn    *Function
	block *Block
}

// Address returns the constant blockaddress of b. Making it the first time is an edit of b's function.
func (b *Block) Address() *Value {
	if b.address == nil {
		b.bindAddress(b.fn.newUnboundAddress())
	}
	return b.address
}

// IsAddressTaken reports whether b's address has been made. It may no longer be used.
func (b *Block) IsAddressTaken() bool { return b.address != nil }

// newUnboundAddress returns the address of a block of f that a reader has yet to see.
func (f *Function) newUnboundAddress() *Value {
	v := &Value{op: OpBlockAddress, typ: f.value.typ}
	setPayload(v, &blockTarget{fn: f})
	return v
}

// bindAddress makes an address from newUnboundAddress that of b, which has none yet.
func (b *Block) bindAddress(address *Value) {
	b.address, *payloadOf[blockTarget](address) = address, blockTarget{b.fn, b}
}

// AsBlockAddress returns the function and block that a blockaddress names. A pass must not look
// into the block unless the function is its own.
func (v *Value) AsBlockAddress() (f *Function, b *Block, ok bool) {
	if v.op != OpBlockAddress {
		return nil, nil, false
	}
	target := payloadOf[blockTarget](v)
	return target.fn, target.block, true
}

// MustTailCall returns the musttail call whose result b returns, or nil.
func (b *Block) MustTailCall() *Value {
	if b.last == nil || b.last.op != OpRet {
		return nil
	}
	call := b.last.prev
	if call != nil && call.op == OpBitCast {
		call = call.prev
	}
	if call == nil || !call.IsMustTail() {
		return nil
	}
	return call
}
