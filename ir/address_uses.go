package ir

// Passes over the whole module want to know which bodies refer to which globals, and reading every
// body for that is slow and serial. So a function can remember the answer until it is edited.

// An addressUse is an operand that is a global, or a constant that contains an address.
type addressUse struct {
	Address *Value // is here so that the instruction need not be fetched
	Use     *Use
}

// AddressUses returns those among the operands of f's instructions, in order. The caller must not change
// the slice, which is good until f is edited.
func (internals) AddressUses(f *Function) []addressUse {
	if f.knowsAddressUses {
		return f.addressUses
	}
	return f.appendAddressUses(nil)
}

// RememberAddressUses makes AddressUses take no time until f is edited. It counts as an edit
// of f, which must have an arena, and is cheapest right after one.
func (internals) RememberAddressUses(f *Function) {
	if f.knowsAddressUses {
		return
	}
	a := f.arena
	a.addressUses = f.appendAddressUses(a.addressUses[:0])
	f.addressUses, f.knowsAddressUses = append(f.addressUses[:0], a.addressUses...), true
}

func (f *Function) appendAddressUses(list []addressUse) []addressUse {
	for v := range f.Instrs() {
		operands := v.operands()
		for i := range operands {
			if c := operands[i].value; c != nil && c.IsConstant() && c.ContainsAddress() {
				list = append(list, addressUse{c, &operands[i]})
			}
		}
	}
	return list
}

// constantChanged must be called when u begins or ceases to hold a constant.
func (u *Use) constantChanged() {
	if u.user != nil && u.user.block != nil {
		u.user.block.fn.knowsAddressUses = false
	}
}
