package ir

import "iter"

// A Use is one operand of one user. The uses of a local value are linked, newest first.
type Use struct {
	value *Value
	user  *Value
	next  *Use
	link  **Use // what points at this use; nil if the value keeps no list
}

// Value returns the value that is used.
func (u *Use) Value() *Value { return u.value }

// User returns the instruction or constant that u is an operand of.
func (u *Use) User() *Value { return u.user }

// Next returns the next use of the same value, or nil.
func (u *Use) Next() *Use { return u.next }

// Block returns the block in which the use happens: for a phi that is the incoming block.
func (u *Use) Block() *Block {
	if u.user.op == OpPhi {
		return Phi{u.user}.IncomingBlock(u.Index())
	}
	return u.user.block
}

// IsLinked reports whether u is properly in its value's use list, or that value keeps none. Only a
// fault in a pass can make it false.
func (internals) IsLinked(u *Use) bool {
	if u.link == nil {
		return u.value != nil && !u.value.IsLocal()
	}
	return *u.link == u
}

// Set makes u a use of v.
func (u *Use) Set(v *Value) {
	if u.user != nil {
		u.user.settled = false
	}
	if old := u.value; u.link == nil {
		u.constantChanged()
	} else if u.unlink(); old.uses == nil || old.uses.next == nil || old.op == OpCall {
		old.settled = false
	}
	u.attach(v)
}

// attach is Set for a use that is in no list.
func (u *Use) attach(v *Value) {
	u.value = v
	if v == nil || !v.IsLocal() {
		u.constantChanged()
		return
	}
	u.next, u.link = v.uses, &v.uses
	if u.next != nil {
		u.next.link = &u.next
	}
	v.uses = u
}

func (u *Use) unlink() {
	if u.link == nil {
		return
	}
	*u.link = u.next
	if u.next != nil {
		u.next.link = u.link
	}
	u.next, u.link = nil, nil
}

// moveTo puts the unused slot to in u's place, in the use list too, and empties u.
func (u *Use) moveTo(to *Use) {
	*to = *u
	if to.link != nil {
		*to.link = to
		if to.next != nil {
			to.next.link = &to.next
		}
	} else {
		u.constantChanged()
	}
	*u = Use{user: u.user}
}

// NumOperands returns how many operands v has.
func (v *Value) NumOperands() int { return int(v.numOperands) }

// Operand returns operand i. [Opcode] lists the order.
func (v *Value) Operand(i int) *Value { return v.use(i).value }

// OperandUse returns the use that is operand i. It is valid until operands are added or removed.
func (v *Value) OperandUse(i int) *Use { return v.use(i) }

// SetOperand changes operand i of an instruction.
func (v *Value) SetOperand(i int, operand *Value) { v.use(i).Set(operand) }

// Operands yields v's operands with their indices.
func (v *Value) Operands() iter.Seq2[int, *Value] {
	return func(yield func(int, *Value) bool) {
		for i := 0; i < v.NumOperands(); i++ {
			if !yield(i, v.use(i).value) {
				return
			}
		}
	}
}

// AppendOperands appends v's operands to dst.
func (v *Value) AppendOperands(dst []*Value) []*Value { return appendValues(dst, v.operands()) }

func appendValues(dst []*Value, uses []Use) []*Value {
	for i := range uses {
		dst = append(dst, uses[i].value)
	}
	return dst
}

// ReplaceOperand changes every operand of an instruction that is old.
func (v *Value) ReplaceOperand(old, with *Value) {
	for i, operand := range v.Operands() {
		if operand == old {
			v.SetOperand(i, with)
		}
	}
}

// SwapOperands exchanges the first two operands, and swaps the condition of a comparison to match.
func (v *Value) SwapOperands() {
	first, second := v.use(0), v.use(1)
	x, y := first.value, second.value
	first.unlink()
	second.unlink()
	first.attach(y)
	second.attach(x)
	v.settled = v.settled && v.op.IsCommutative() && !x.IsConstant() && !y.IsConstant()
	if v.op.IsCompare() {
		v.SetPredicate(v.Predicate().Swapped())
	}
}

// DropOperands makes an instruction use nothing. All that can be done with it then is to erase it,
// which is how a group of instructions that use each other is deleted.
func (v *Value) DropOperands() {
	operands := v.operands()
	for i := range operands {
		if operand := operands[i].value; operand != nil && operand.op == OpLocalMetadata {
			payloadOf[Record](operand).dropValues()
		}
		operands[i].Set(nil)
	}
	v.arena().noteDropped(v)
	v.numOperands = 0
}

// FirstUse returns the head of v's use list, or nil.
func (v *Value) FirstUse() *Use { return v.uses }

// Uses yields the uses of a local value; constants and globals yield none. The loop may change or
// remove the use that it was given, but no other use of v.
func (v *Value) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) {
		for u := v.uses; u != nil; {
			next := u.next
			if !yield(u) {
				return
			}
			u = next
		}
	}
}

// Users yields the user of each of [Value.Uses], so one that uses v twice comes twice. To erase
// users, collect them first.
func (v *Value) Users() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for u := range v.Uses() {
			if !yield(u.user) {
				return
			}
		}
	}
}

// HasUses reports whether a local value is used. Debug records do not count, here or below.
func (v *Value) HasUses() bool { return v.uses != nil }

// HasOneUse reports whether v is a local value with exactly one use.
func (v *Value) HasOneUse() bool { return v.uses != nil && v.uses.next == nil }

// HasAtLeastUses reports whether v has n uses or more, in time proportional to n.
func (v *Value) HasAtLeastUses(n int) bool {
	for u := v.uses; u != nil && n > 0; u = u.next {
		n--
	}
	return n <= 0
}

// NumUses counts v's uses.
func (v *Value) NumUses() int {
	n := 0
	for u := v.uses; u != nil; u = u.next {
		n++
	}
	return n
}

// SoleUser returns the instruction that has all of v's uses, or nil.
func (v *Value) SoleUser() *Value {
	if v.uses == nil {
		return nil
	}
	for u := v.uses.next; u != nil; u = u.next {
		if u.user != v.uses.user {
			return nil
		}
	}
	return v.uses.user
}

// IsUsedIn reports whether an instruction of b uses v.
func (v *Value) IsUsedIn(b *Block) bool {
	for u := v.uses; u != nil; u = u.next {
		if u.user.block == b {
			return true
		}
	}
	return false
}

// IsUsedOutside reports whether v has a use whose [Use.Block] is not b.
func (v *Value) IsUsedOutside(b *Block) bool {
	for u := v.uses; u != nil; u = u.next {
		if u.Block() != b {
			return true
		}
	}
	return false
}

// ReplaceAllUsesWith makes everything that uses the local value v, debug records too, use with.
// For constants and globals there is [Module.ReplaceConstants].
func (v *Value) ReplaceAllUsesWith(with *Value) {
	if !v.IsLocal() {
		panic("ir: ReplaceAllUsesWith of a " + v.op.String() + ", which keeps no use list")
	}
	if v == with {
		return
	}
	for v.uses != nil {
		v.uses.Set(with)
	}
	v.ReplaceDebugUsesWith(with)
}

// ReplaceUsesIf makes the uses of v that accept picks use with, and returns how many it changed.
func (v *Value) ReplaceUsesIf(with *Value, accept func(*Use) bool) int {
	changed := 0
	for u := range v.Uses() {
		if v != with && accept(u) {
			u.Set(with)
			changed++
		}
	}
	return changed
}

// ReplaceUsesOutside makes the users and debug records of v that are not in b use with.
func (v *Value) ReplaceUsesOutside(b *Block, with *Value) {
	v.ReplaceUsesIf(with, func(u *Use) bool { return u.user.block != b })
	for _, r := range v.DebugUsers() {
		if r.Block() != b {
			r.ReplaceValue(v, with)
		}
	}
}

// Phis, switches, indirectbrs, catchswitches and landing pads can grow. Their bits field holds
// the room that they have.

func (op Opcode) growable() bool {
	return op == OpPhi || op == OpSwitch || op == OpIndirectBr || op == OpCatchSwitch || op == OpLandingPad
}

// reserveOperands makes room for n operands in all.
func (v *Value) reserveOperands(a *Arena, n int) {
	if n <= int(v.bits) {
		return
	}
	old, room := v.operands(), a.newUses(n)
	for i := range old {
		old[i].moveTo(&room[i])
	}
	if v.op == OpPhi {
		blocks := a.newBlockList(n)
		copy(blocks, payloadSlice[*Block](v, len(old)))
		setPayloadSlice(v, blocks)
	}
	v.setOperandStorage(room)
	v.numOperands, v.bits = int32(len(old)), uint32(n)
}

// AddOperand appends a target to an indirectbr, a handler to a catchswitch or a clause to a
// landing pad. Phis and switches grow through their views.
func (v *Value) AddOperand(operand *Value) {
	if !v.op.growable() {
		panic("ir: cannot add an operand to " + v.op.String())
	}
	n := v.NumOperands()
	if n == int(v.bits) {
		v.reserveOperands(v.arena(), max(2, 2*n))
	}
	u := &v.operandRoom()[n]
	v.numOperands++
	u.user = v
	u.attach(operand)
}

// RemoveOperand removes an operand that [Value.AddOperand] could have added, and keeps the others
// in order.
func (v *Value) RemoveOperand(i int) {
	operands := v.operands()
	operands[i].Set(nil)
	for ; i+1 < len(operands); i++ {
		operands[i+1].moveTo(&operands[i])
	}
	v.numOperands--
}

// removeOperandUnordered removes operand i by putting the last one in its place.
func (v *Value) removeOperandUnordered(i int) {
	operands := v.operands()
	operands[i].Set(nil)
	if last := len(operands) - 1; i != last {
		operands[last].moveTo(&operands[i])
	}
	v.numOperands--
}
