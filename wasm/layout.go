package wasm

import (
	"cmp"
	"slices"
)

// A layout gives each item its index in the binary format.
type layout struct {
	imports []Ref           // in the order of the import section
	order   perItem[uint32] // IDs by index
	index   perItem[uint32] // indices by ID
	first   [kindLimit]int  // the index of the first item that is not imported
}

// newLayout puts the imports first, as the format demands, and otherwise keeps
// the order of IDs. A compact layout has no type twice, and gives the shortest
// indices to what is used most.
func newLayout(m *Module, compact bool) *layout {
	l := &layout{index: newPerItem[uint32](m)}
	l.placeImports(m)
	var sameType []uint32
	if compact {
		sameType = m.canonicalTypes()
	}
	for item := range m.items() {
		repeated := compact && item.Kind == KindType && sameType[item.ID] != item.ID
		if !repeated && m.importOf(item) == nil {
			l.order[item.Kind] = append(l.order[item.Kind], item.ID)
		}
	}
	if compact {
		l.orderByUse(m, sameType)
	}
	for kind, ids := range l.order {
		for index, id := range ids {
			l.index[kind][id] = uint32(index)
		}
	}
	for id, same := range sameType {
		l.index[KindType][id] = l.index[KindType][same]
	}
	return l
}

func (l *layout) placeImports(m *Module) {
	for item := range m.items(KindFunc, KindTable, KindMemory, KindGlobal) {
		if m.importOf(item) != nil {
			l.imports = append(l.imports, item)
		}
	}
	// The position of a new import, 0, wraps around to come last.
	rank := func(item Ref) uint { return uint(m.importOf(item).position) - 1 }
	slices.SortStableFunc(l.imports, func(a, b Ref) int { return cmp.Compare(rank(a), rank(b)) })
	for _, item := range l.imports {
		l.order[item.Kind] = append(l.order[item.Kind], item.ID)
		l.first[item.Kind]++
	}
}

// defined returns the IDs of the items that are not imported, in order.
func (l *layout) defined(kind Kind) []uint32 { return l.order[kind][l.first[kind]:] }

// orderByUse reorders the kinds whose order means nothing. Items move only
// between lengths of index, so neighbours, which compress well, stay together.
func (l *layout) orderByUse(m *Module, sameType []uint32) {
	uses := newPerItem[int](m)
	m.walk(func(kind Kind, id *uint32) {
		if kind == KindType {
			id = &sameType[*id]
		}
		uses[kind][*id]++
	})
	for _, kind := range []Kind{KindType, KindFunc, KindGlobal} {
		ids, count := l.defined(kind), uses[kind]
		slices.SortStableFunc(ids, func(a, b uint32) int { return cmp.Compare(count[b], count[a]) })
		for start, end := 0, 1<<7; start < len(ids); end <<= 7 {
			stop := min(max(end-l.first[kind], 0), len(ids))
			slices.Sort(ids[start:stop])
			start = stop
		}
	}
}

// canonicalTypes maps the ID of each type to the lowest one with the same signature.
func (m *Module) canonicalTypes() []uint32 {
	same := make([]uint32, m.Types.IDLimit())
	seen := map[string]uint32{}
	var w writer
	for id, t := range m.Types.All() {
		w.buf = w.buf[:0]
		w.funcType(t)
		same[id] = intern(seen, w.buf, uint32(id))
	}
	return same
}

// intern returns the ID that came with the first equal key.
func intern[ID ~uint32](seen map[string]ID, key []byte, id ID) ID {
	if first, ok := seen[string(key)]; ok {
		return first
	}
	seen[string(key)] = id
	return id
}
