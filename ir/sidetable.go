package ir

// An idTable maps small numbers to Ts. Entries carry the generation in which they were set, so
// that emptying the table takes constant time.
type idTable[T any] struct {
	entries    []idEntry[T]
	generation uint32 // an entry is present if its stamp is one more than this
}

type idEntry[T any] struct {
	stamp uint32
	value T
}

func (t *idTable[T]) lookup(id int32) (value T, ok bool) {
	if int(id) < len(t.entries) && t.entries[id].stamp == t.generation+1 {
		return t.entries[id].value, true
	}
	return value, false
}

func (t *idTable[T]) at(id int32) *T {
	if id == 0 {
		panic("ir: only what is in a function can be a key of a side table")
	}
	if int(id) >= len(t.entries) {
		t.entries = append(t.entries, make([]idEntry[T], max(int(id)+1, 2*len(t.entries), 32)-len(t.entries))...)
	}
	e := &t.entries[id]
	if e.stamp != t.generation+1 {
		*e = idEntry[T]{stamp: t.generation + 1}
	}
	return &e.value
}

func (t *idTable[T]) delete(id int32) {
	if int(id) < len(t.entries) {
		t.entries[id].stamp = 0
	}
}

func (t *idTable[T]) reset() {
	if t.generation++; t.generation+1 == 0 {
		*t = idTable[T]{}
	}
}

// A ValueMap is a side table for the instructions and arguments of one function at a time. It is a
// slice indexed by ID that grows as needed. Looking up any other value finds nothing. The zero
// value is empty, and one table is meant to be reset and reused for function after function.
type ValueMap[T any] struct{ table idTable[T] }

// Get returns v's entry, or the zero T.
func (m *ValueMap[T]) Get(v *Value) T {
	value, _ := m.table.lookup(v.id)
	return value
}

// Lookup returns v's entry and whether it has one.
func (m *ValueMap[T]) Lookup(v *Value) (T, bool) { return m.table.lookup(v.id) }

// At returns v's entry, made if need be. The pointer is valid until another entry is made.
func (m *ValueMap[T]) At(v *Value) *T { return m.table.at(v.id) }

// Set sets v's entry.
func (m *ValueMap[T]) Set(v *Value, value T) { *m.table.at(v.id) = value }

// Delete removes v's entry.
func (m *ValueMap[T]) Delete(v *Value) { m.table.delete(v.id) }

// Reset removes all entries, in constant time.
func (m *ValueMap[T]) Reset() { m.table.reset() }

// A BlockMap is to blocks what a [ValueMap] is to values.
type BlockMap[T any] struct{ table idTable[T] }

// Get returns b's entry, or the zero T.
func (m *BlockMap[T]) Get(b *Block) T {
	value, _ := m.table.lookup(b.id)
	return value
}

// Lookup returns b's entry and whether it has one.
func (m *BlockMap[T]) Lookup(b *Block) (T, bool) { return m.table.lookup(b.id) }

// At returns b's entry, made if need be. The pointer is valid until another entry is made.
func (m *BlockMap[T]) At(b *Block) *T { return m.table.at(b.id) }

// Set sets b's entry.
func (m *BlockMap[T]) Set(b *Block, value T) { *m.table.at(b.id) = value }

// Delete removes b's entry.
func (m *BlockMap[T]) Delete(b *Block) { m.table.delete(b.id) }

// Reset removes all entries, in constant time.
func (m *BlockMap[T]) Reset() { m.table.reset() }
