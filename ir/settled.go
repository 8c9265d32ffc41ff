package ir

// Most of a function is the same from one run of a peephole pass to the next, and so is most of an
// inlined body. A mark lets those passes skip it. It is a hint: a wrong one loses an optimization.

// Settle marks an instruction as one that a peephole pass has looked at and left alone. The mark goes
// when the instruction gets another operand or is left with one use or none, and when a call loses a use.
// A clone has none.
func (internals) Settle(v *Value) { v.settled = true }

// IsSettled reports whether v has the mark of Settle, and so has each instruction that it uses.
func (internals) IsSettled(v *Value) bool {
	if !v.settled {
		return false
	}
	for _, u := range v.operands() {
		if u.value.IsInstruction() && !u.value.settled {
			return false
		}
	}
	return true
}

// SettleLike gives a copy the mark of its original, if its operands are of the same kinds.
func (internals) SettleLike(v, original *Value) {
	for i, u := range v.operands() {
		if was := original.Operand(i); u.value.op != was.op || was.op == OpArgument {
			return
		}
	}
	v.settled = original.settled
}
