package lazyrange

import (
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir/constrange"
)

// A key names a value in a block. Forgetting the block raises the epoch, which leaves old entries unused.
type key struct {
	value, block int32
	epoch        uint32
}

// A rangeID is one more than an index into a table's ranges, or nothingNew.
type rangeID int32

// nothingNew stands for the range that was known anyway. It is the usual answer, and takes no room.
const nothingNew rangeID = 0

type slot struct {
	key key
	id  rangeID
}

// A table is an open-addressed hash table from keys to ranges.
type table struct {
	slots  []slot // a power of two of them; value 0 marks a free one
	moving []slot // the old slots, while the table grows within the memory that it had before
	used   int
	ranges []constrange.Range
}

const minSlots = 64

// reset takes constant time, whatever the largest function so far.
func (t *table) reset() {
	if t.used > 0 {
		t.slots = t.slots[:minSlots]
		clear(t.slots)
	}
	t.used, t.ranges = 0, t.ranges[:0]
}

func (t *table) add(r constrange.Range) rangeID {
	t.ranges = append(t.ranges, r)
	return rangeID(len(t.ranges))
}

func (t *table) get(id rangeID, knownAnyway constrange.Range) constrange.Range {
	if id == nothingNew {
		return knownAnyway
	}
	return t.ranges[id-1]
}

// find returns the slot of k's value and block, or the free one where it belongs.
func (t *table) find(k key) *slot {
	hash := (uint64(k.value)<<32 | uint64(k.block)) * 0x9E3779B97F4A7C15
	for i := int(hash >> 33); ; i++ {
		if s := &t.slots[i&(len(t.slots)-1)]; s.key.value == 0 || s.key.value == k.value && s.key.block == k.block {
			return s
		}
	}
}

func (t *table) lookup(k key) (rangeID, bool) {
	if t.used == 0 {
		return nothingNew, false
	}
	s := t.find(k)
	return s.id, s.key == k
}

func (t *table) set(k key, id rangeID) {
	if 2*t.used >= len(t.slots) {
		t.moving = append(t.moving[:0], t.slots...)
		t.slots = dense.Zeroed(t.slots, max(4*len(t.slots), minSlots))
		for _, s := range t.moving {
			if s.key.value != 0 {
				*t.find(s.key) = s
			}
		}
	}
	s := t.find(k)
	if s.key.value == 0 {
		t.used++
	}
	*s = slot{k, id}
}
