package wasm

import (
	"fmt"
	"iter"
)

// The IDs of a module's items. In a module that has just been decoded, each is the item's index in the file.
type (
	// A TypeID identifies a [FuncType].
	TypeID uint32
	// A FuncID identifies a [Func].
	FuncID uint32
	// A TableID identifies a [Table].
	TableID uint32
	// A MemoryID identifies a [Memory].
	MemoryID uint32
	// A GlobalID identifies a [Global].
	GlobalID uint32
	// An ElemID identifies an [Elem].
	ElemID uint32
	// A DataID identifies a [Data].
	DataID uint32
)

// An Arena holds a module's items of one kind. IDs count from 0, and are never reused.
type Arena[ID ~uint32, T any] struct {
	items []*T // nil where removed
}

// Add adds an item and returns its ID.
func (a *Arena[ID, T]) Add(item T) ID {
	a.items = append(a.items, &item)
	return ID(len(a.items) - 1)
}

// At returns the item with the ID, or nil if there is none. The pointer stays good as items are added.
func (a *Arena[ID, T]) At(id ID) *T {
	if uint(id) >= uint(len(a.items)) {
		return nil
	}
	return a.items[id]
}

// Remove removes an item. The module is invalid for as long as anything refers to it.
func (a *Arena[ID, T]) Remove(id ID) { a.items[id] = nil }

// IDLimit returns a number greater than every ID, which is the length of a side table.
func (a *Arena[ID, T]) IDLimit() int { return len(a.items) }

// Len returns the number of items.
func (a *Arena[ID, T]) Len() int {
	n := 0
	for range a.All() {
		n++
	}
	return n
}

// All yields the items in the order of their IDs, leaving out those that are added meanwhile.
func (a *Arena[ID, T]) All() iter.Seq2[ID, *T] {
	return func(yield func(ID, *T) bool) {
		for id := range len(a.items) {
			if item := a.items[id]; item != nil && !yield(ID(id), item) {
				return
			}
		}
	}
}

// clone copies the items, and has unshare replace what each copy points to.
func (a *Arena[ID, T]) clone(unshare func(*T)) Arena[ID, T] {
	items := make([]*T, len(a.items))
	for id, item := range a.All() {
		items[id] = cloned(item)
		unshare(items[id])
	}
	return Arena[ID, T]{items}
}

func (a *Arena[ID, T]) has(id uint32) bool { return a.At(ID(id)) != nil }
func (a *Arena[ID, T]) remove(id uint32)   { a.Remove(ID(id)) }

// A space is an arena of any kind.
type space interface {
	IDLimit() int
	has(id uint32) bool
	remove(id uint32)
}

// A Kind is a kind of item.
type Kind uint8

// The kinds of item. The first four can be imported and exported, and are numbered as in the binary format.
const (
	KindFunc Kind = iota
	KindTable
	KindMemory
	KindGlobal
	KindType
	KindElem
	KindData
	kindLimit
)

// String returns the kind's name in prose.
func (k Kind) String() string {
	names := [...]string{"function", "table", "memory", "global", "type", "element segment", "data segment", "item"}
	return names[min(k, kindLimit)]
}

// A Ref identifies an item of any kind.
type Ref struct {
	Kind Kind
	ID   uint32
}

// String returns the kind and the ID, as in "function 3".
func (r Ref) String() string { return fmt.Sprintf("%v %d", r.Kind, r.ID) }

// Ref returns the reference to the function.
func (id FuncID) Ref() Ref { return Ref{KindFunc, uint32(id)} }

// Ref returns the reference to the table.
func (id TableID) Ref() Ref { return Ref{KindTable, uint32(id)} }

// Ref returns the reference to the memory.
func (id MemoryID) Ref() Ref { return Ref{KindMemory, uint32(id)} }

// Ref returns the reference to the global.
func (id GlobalID) Ref() Ref { return Ref{KindGlobal, uint32(id)} }

// Ref returns the reference to the type.
func (id TypeID) Ref() Ref { return Ref{KindType, uint32(id)} }

// Ref returns the reference to the element segment.
func (id ElemID) Ref() Ref { return Ref{KindElem, uint32(id)} }

// Ref returns the reference to the data segment.
func (id DataID) Ref() Ref { return Ref{KindData, uint32(id)} }

// A perItem is a side table with an entry for each item, indexed by kind and ID.
type perItem[T any] [kindLimit][]T

func newPerItem[T any](m *Module) (table perItem[T]) {
	for kind := range kindLimit {
		table[kind] = make([]T, m.space(kind).IDLimit())
	}
	return table
}

func (t *perItem[T]) at(item Ref) *T { return &t[item.Kind][item.ID] }
