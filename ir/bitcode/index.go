package bitcode

import (
	"math/bits"

	"github.com/ir-opt/iropt/internal/intern"
)

// An index numbers interned objects in the order in which they are added. It is asked about once for each instruction, where a
// map costs several times as much. The zero value is empty.
type index[T any] struct {
	items      []*T
	slots      []indexSlot[T]
	generation uint32 // a slot of an earlier one is empty
}

type indexSlot[T any] struct {
	item       *T
	id         uint32
	generation uint32
}

func (x *index[T]) slot(item *T) *indexSlot[T] {
	mask := uint64(len(x.slots) - 1)
	for i := intern.MixPointer(0, item); ; i++ {
		if s := &x.slots[i&mask]; s.item == item || s.generation != x.generation {
			return s
		}
	}
}

// id returns the number of an item that has been added.
func (x *index[T]) id(item *T) uint64 { return uint64(x.slot(item).id) }

func (x *index[T]) has(item *T) bool {
	return len(x.items) > 0 && x.slot(item).generation == x.generation
}

// add reports whether item is new.
func (x *index[T]) add(item *T) bool {
	if 2*len(x.items) >= len(x.slots) {
		x.slots = make([]indexSlot[T], 4<<bits.Len(uint(len(x.items)+8)))
		x.renumber()
	}
	s := x.slot(item)
	if s.generation == x.generation {
		return false
	}
	*s = indexSlot[T]{item, uint32(len(x.items)), x.generation}
	x.items = append(x.items, item)
	return true
}

// renumber makes the numbers follow the order of x.items again.
func (x *index[T]) renumber() {
	x.generation++
	for id, item := range x.items {
		*x.slot(item) = indexSlot[T]{item, uint32(id), x.generation}
	}
}

func (x *index[T]) reset() {
	x.items = x.items[:0]
	x.generation++
}

// A list numbers keys that are rare.
type list[K comparable] struct {
	keys []K
	ids  map[K]uint64
}

func (l *list[K]) add(keys ...K) {
	for _, key := range keys {
		if _, known := l.ids[key]; known {
			continue
		}
		if l.ids == nil {
			l.ids = map[K]uint64{}
		}
		l.ids[key], l.keys = uint64(len(l.keys)), append(l.keys, key)
	}
}

// addOptional adds a key unless it is the zero value, which means none.
func (l *list[K]) addOptional(key K) {
	if key != *new(K) {
		l.add(key)
	}
}

// number returns one more than the ID of an optional key, or 0 for none.
func (l *list[K]) number(key K) uint64 {
	if key == *new(K) {
		return 0
	}
	return l.ids[key] + 1
}
