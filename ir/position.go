package ir

// orderGap is the distance between the order numbers of appended instructions.
const orderGap = 1 << 30

// Next returns the instruction after v in its block, or nil.
func (v *Value) Next() *Value { return v.next }

// Prev returns the instruction before v in its block, or nil.
func (v *Value) Prev() *Value { return v.prev }

// ComesBefore reports, in constant time, whether v is before another instruction of its block.
func (v *Value) ComesBefore(other *Value) bool { return v.word < other.word }

// InsertBefore puts the instruction v before at, and before the debug records of at. If v is in a
// block, of the same function, it is moved, and the records before it stay where they were.
func (v *Value) InsertBefore(at *Value) {
	if v != at {
		at.block.insert(v, at)
	}
}

// InsertAfter puts or moves the instruction v directly after at.
func (v *Value) InsertAfter(at *Value) {
	if v != at && v != at.next {
		at.block.insert(v, at.next)
	}
}

// Append puts or moves the instruction v at the end of b, and returns it.
func (b *Block) Append(v *Value) *Value {
	b.insert(v, nil)
	return v
}

// Prepend puts or moves the instruction v at the very start of b, and returns it.
func (b *Block) Prepend(v *Value) *Value {
	if v != b.first {
		b.insert(v, b.first)
	}
	return v
}

func (b *Block) insert(v, before *Value) {
	if v.block != nil {
		v.unlink()
	} else if v.id == 0 {
		v.id = b.fn.newValueID()
	}
	b.link(v, before)
	if before == nil && b.label.debug != nil && v.op != OpPhi {
		v.TakeRecords(&b.label)
	}
}

func (b *Block) link(v, before *Value) {
	v.block, v.next = b, before
	b.fn.numInstrs++
	b.fn.knowsAddressUses = false
	b.numInstrs++
	if before == nil {
		v.prev, b.last = b.last, v
	} else {
		v.prev, before.prev = before.prev, v
	}
	var floor uint64
	if v.prev == nil {
		b.first = v
	} else {
		v.prev.next, floor = v, v.prev.word
	}
	switch {
	case before == nil:
		v.word = floor + orderGap
	case before.word-floor >= 2:
		v.word = floor + (before.word-floor)/2
	default:
		spreadOrder(v, floor)
	}
}

// spreadOrder renumbers the shortest run from v whose n numbers can have a span above n², which
// takes logarithmic amortized time (Dietz and Sleator, "Two algorithms for maintaining order in a list").
func spreadOrder(v *Value, floor uint64) {
	n, end := uint64(2), v.next
	for end != nil && end.word-floor <= n*n {
		n, end = n+1, end.next
	}
	step := uint64(orderGap)
	if end != nil {
		step = (end.word - floor) / n
	}
	for ; v != end; v = v.next {
		floor += step
		v.word = floor
	}
}

// unlink takes v out of its block and leaves its records there.
func (v *Value) unlink() {
	if v.debug != nil {
		v.recordHeir().TakeRecords(v)
	}
	v.unlinkWithRecords()
}

func (v *Value) unlinkWithRecords() {
	b := v.block
	b.fn.numInstrs--
	b.fn.knowsAddressUses = false
	b.numInstrs--
	if v.prev == nil {
		b.first = v.next
	} else {
		v.prev.next = v.next
	}
	if v.next == nil {
		b.last = v.prev
	} else {
		v.next.prev = v.prev
	}
	v.block, v.prev, v.next = nil, nil, nil
}

// Remove detaches an instruction, which keeps its operands and uses and can be inserted again,
// with a new ID.
func (v *Value) Remove() {
	v.unlink()
	v.id = 0
}

// Erase deletes an instruction that has no uses. Debug records that refer to it get poison. It keeps
// its ID and opcode, and its Block is nil, which is how a worklist tells that it is gone.
func (v *Value) Erase() {
	v.DropOperands()
	if v.uses != nil {
		panic("ir: erasing a " + v.op.String() + " that a " + v.uses.user.op.String() + " still uses")
	}
	if v.debug != nil {
		v.ReplaceDebugUsesWith(v.typ.poison)
	}
	if v.block != nil {
		v.arena().noteErased(v)
		v.unlink()
	}
}

// ReplaceAndErase makes the users of an instruction use with, and erases it.
func (v *Value) ReplaceAndErase(with *Value) {
	v.ReplaceAllUsesWith(with)
	v.Erase()
}

// Splice moves the instructions from first up to but not including end, with their debug records,
// into b before the instruction at. A nil end or at is the end of the block. Both blocks are of one
// function, and no phi is updated.
func (b *Block) Splice(at, first, end *Value) {
	for v := first; v != end; {
		next := v.next
		v.unlinkWithRecords()
		b.insert(v, at)
		v = next
	}
}
