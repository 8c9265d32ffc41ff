package wasm

// RemoveUnused removes the items of a valid module that cannot affect what the
// host sees, and returns them. Imports and exports all stay, as does a segment
// that may trap at instantiation.
func (m *Module) RemoveUnused() (removed []Ref) {
	live := newPerItem[bool](m)
	var pending []Ref
	mark := func(item Ref) {
		if seen := live.at(item); !*seen {
			*seen = true
			pending = append(pending, item)
		}
	}
	follow := func(kind Kind, id *uint32) { mark(Ref{kind, *id}) }

	// An active segment that fits matters only if the table or memory that it fills does.
	fillers := map[Ref][]Ref{}
	for item := range m.items() {
		switch target, active, fits := m.placement(item); {
		case active && fits:
			fillers[target] = append(fillers[target], item)
		case active, m.importOf(item) != nil:
			mark(item)
		}
	}
	m.walkRoots(follow)
	for len(pending) > 0 {
		item := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		m.walkItem(item, follow)
		for _, segment := range fillers[item] {
			mark(segment)
		}
	}

	for item := range m.items() {
		if !*live.at(item) {
			m.space(item.Kind).remove(item.ID)
			removed = append(removed, item)
		}
	}
	return removed
}

// placement tells whether an item is an active segment and, if so, what it
// fills, and whether it is sure to be within bounds.
func (m *Module) placement(item Ref) (target Ref, active, fits bool) {
	within := func(offset ConstExpr, length int, size uint64) bool {
		return offset.Op == OpI32Const && offset.Bits()+uint64(length) <= size
	}
	switch item.Kind {
	case KindElem:
		if elem := m.Elems.At(ElemID(item.ID)); elem.Mode == Active {
			return elem.Table.Ref(), true, within(elem.Offset, len(elem.Items), m.Tables.At(elem.Table).Min)
		}
	case KindData:
		if data := m.Datas.At(DataID(item.ID)); data.Mode == Active {
			return data.Memory.Ref(), true, within(data.Offset, len(data.Bytes), m.Memories.At(data.Memory).Min*PageSize)
		}
	}
	return Ref{}, false, false
}
