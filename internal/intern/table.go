// Package intern keeps one canonical object per content, for use by many goroutines.
package intern

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	shardBits  = 4
	firstSlots = 16
)

// A Table is a hash set of *T that only grows. Finding an object takes no lock and writes
// nothing, so workers need no cache of their own in front of it. The zero value is empty.
type Table[T any] struct {
	shards [1 << shardBits]shard[T]
}

type shard[T any] struct {
	slots atomic.Pointer[[]slot[T]]
	_     [56]byte // keeps writers off the cache line that readers use
	mu    sync.Mutex
	count int
	_     [48]byte
}

// A slot's hash is written before its object is published, and never again.
type slot[T any] struct {
	hash   uint64
	object atomic.Pointer[T]
}

func (t *Table[T]) shardOf(hash uint64) *shard[T] { return &t.shards[hash>>(64-shardBits)] }

// Find returns the object with this hash that equal accepts, or nil.
func (t *Table[T]) Find(hash uint64, equal func(*T) bool) *T {
	held := t.shardOf(hash).slots.Load()
	if held == nil {
		return nil
	}
	slots := *held
	mask := uint64(len(slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		object := slots[i].object.Load()
		if object == nil || slots[i].hash == hash && equal(object) {
			return object
		}
	}
}

// Intern returns the object with this hash that equal accepts, and adds create's if there is
// none. create runs outside any lock, and its result is dropped if another goroutine was faster.
func (t *Table[T]) Intern(hash uint64, equal func(*T) bool, create func() *T) *T {
	if found := t.Find(hash, equal); found != nil {
		return found
	}
	return t.Add(hash, equal, create())
}

// Add adds object unless equal accepts one that is there, and returns the one that stays.
func (t *Table[T]) Add(hash uint64, equal func(*T) bool, object *T) *T {
	s := t.shardOf(hash)
	s.mu.Lock()
	defer s.mu.Unlock()
	slots := s.reserve(s.count + 1)
	mask := uint64(len(slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		found := slots[i].object.Load()
		if found == nil {
			slots[i].hash = hash
			slots[i].object.Store(object)
			s.count++
			return object
		}
		if slots[i].hash == hash && equal(found) {
			return found
		}
	}
}

// Reserve makes room for about n more objects.
func (t *Table[T]) Reserve(n int) {
	for i := range t.shards {
		s := &t.shards[i]
		s.mu.Lock()
		s.reserve(s.count + n>>shardBits)
		s.mu.Unlock()
	}
}

// reserve returns slots of which n fill at most three quarters.
func (s *shard[T]) reserve(n int) []slot[T] {
	var old []slot[T]
	if held := s.slots.Load(); held != nil {
		if old = *held; 4*n <= 3*len(old) {
			return old
		}
	}
	slots := make([]slot[T], max(firstSlots, 1<<bits.Len(uint(n+n/2))))
	mask := uint64(len(slots) - 1)
	for j := range old {
		if object := old[j].object.Load(); object != nil {
			i := old[j].hash & mask
			for slots[i].object.Load() != nil {
				i = (i + 1) & mask
			}
			slots[i].hash = old[j].hash
			slots[i].object.Store(object)
		}
	}
	s.slots.Store(&slots)
	return slots
}

// All yields every object, in an order that differs from run to run.
func (t *Table[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i := range t.shards {
			held := t.shards[i].slots.Load()
			if held == nil {
				continue
			}
			for j := range *held {
				if object := (*held)[j].object.Load(); object != nil && !yield(object) {
					return
				}
			}
		}
	}
}

// Mix folds x into the hash h.
func Mix(h, x uint64) uint64 {
	hi, lo := bits.Mul64(h^x^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// MixPointer folds an object's identity into h. Go's heap objects do not move.
func MixPointer[T any](h uint64, p *T) uint64 {
	return Mix(h, uint64(uintptr(unsafe.Pointer(p))))
}

// MixPointers folds a list of identities into h.
func MixPointers[T any](h uint64, list []*T) uint64 {
	for _, p := range list {
		h = MixPointer(h, p)
	}
	return h
}

var seed = maphash.MakeSeed()

// MixString folds s into h.
func MixString(h uint64, s string) uint64 { return Mix(h, maphash.String(seed, s)) }
