package ir

// A GlobalUse is one place in which a global, or a constant that contains one, is used. Exactly one
// of its fields is set.
type GlobalUse struct {
	// Operand is the operand of an instruction or of a constant. The uses of that constant are in
	// the index too.
	Operand *Use
	// Holder is the global whose initializer, aliasee, resolver, personality, prefix or prologue it is.
	Holder *Global
}

// A UseIndex lists the uses of a module's globals as they were when it was made. Metadata and debug
// records are not uses, and neither is the blockaddress of a function's block.
type UseIndex struct {
	ofGlobal   [][]GlobalUse
	ofConstant map[*Value][]GlobalUse
}

// IndexUses finds, in module order, the uses of the globals that wanted accepts, or with nil of all.
func (m *Module) IndexUses(wanted func(*Global) bool) *UseIndex {
	x := &UseIndex{ofGlobal: make([][]GlobalUse, m.GlobalIDLimit()), ofConstant: map[*Value][]GlobalUse{}}
	isWanted := make([]bool, m.GlobalIDLimit())
	for g := range m.Globals() {
		isWanted[g.id] = wanted == nil || wanted(g)
	}
	for g := range m.Globals() {
		for c := range g.Constants() {
			x.add(c, GlobalUse{Holder: g}, isWanted)
		}
		if g.function != nil {
			for _, use := range (internals{}).AddressUses(g.function) {
				x.add(use.Address, GlobalUse{Operand: use.Use}, isWanted)
			}
		}
	}
	return x
}

// add records a use of c if that holds a wanted address, and reports whether it does.
func (x *UseIndex) add(c *Value, use GlobalUse, isWanted []bool) bool {
	if g, ok := c.AsGlobal(); ok {
		if isWanted[g.id] {
			x.ofGlobal[g.id] = append(x.ofGlobal[g.id], use)
		}
		return isWanted[g.id]
	} else if !c.ContainsAddress() {
		return false
	}
	earlier, isKnown := x.ofConstant[c]
	holds := earlier != nil
	if f, _, ok := c.AsBlockAddress(); ok {
		holds = isWanted[f.id]
	} else if !isKnown {
		operands := c.operands()
		for i := range operands {
			holds = x.add(operands[i].value, GlobalUse{Operand: &operands[i]}, isWanted) || holds
		}
	}
	if holds {
		x.ofConstant[c] = append(earlier, use)
	} else if !isKnown {
		x.ofConstant[c] = nil
	}
	return holds
}

// Of returns the direct uses of a global, a block address, or a constant that contains either.
func (x *UseIndex) Of(c *Value) []GlobalUse {
	if g, ok := c.AsGlobal(); ok && g.ID() < len(x.ofGlobal) {
		return x.ofGlobal[g.id]
	}
	return x.ofConstant[c]
}

// Calls returns the calls of f, and whether they are all that can run it: f is local, each use is a call by
// its own type and convention, and no block has its address taken.
func (x *UseIndex) Calls(f *Function) (calls []Call, all bool) {
	all = f.Linkage.IsLocal()
	for _, use := range x.Of(&f.value) {
		if u := use.Operand; u != nil && u.IsCallee() && (Call{u.user}).Target() == f && (Call{u.user}).Conv() == f.Conv {
			calls = append(calls, Call{u.user})
		} else {
			all = false
		}
	}
	for b := f.first; b != nil && all; b = b.next {
		all = b.address == nil
	}
	return calls, all
}

// Pinned returns the globals that llvm.used and llvm.compiler.used list, which must keep their symbols.
func (m *Module) Pinned() map[*Global]bool {
	pinned := map[*Global]bool{}
	for _, name := range [...]string{"llvm.used", "llvm.compiler.used"} {
		if list := m.Lookup(name); list != nil && list.content != nil {
			for _, member := range list.content.Operands() {
				if g, ok := member.StripCasts().AsGlobal(); ok {
					pinned[g] = true
				}
			}
		}
	}
	return pinned
}
