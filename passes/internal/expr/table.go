package expr

import (
	"iter"
	"math/bits"

	"github.com/ir-opt/iropt/internal/dense"
)

// A Table holds Ts by their hashes, and gives them back newest first. Entries are removed in the
// opposite order to that in which they came, which suits scopes. It must be reset before use.
type Table[T any] struct {
	heads   []int32 // an index into entries plus one, or 0
	entries []tableEntry[T]
}

type tableEntry[T any] struct {
	hash  uint64
	next  int32
	value T
}

// Reset empties t, and sizes it for about n entries.
func (t *Table[T]) Reset(n int) {
	clear(t.entries)
	t.entries = t.entries[:0]
	t.heads = dense.Zeroed(t.heads, 1<<bits.Len(uint(n)))
}

func (t *Table[T]) head(hash uint64) *int32 { return &t.heads[(hash^hash>>32)&uint64(len(t.heads)-1)] }

// Add adds an entry.
func (t *Table[T]) Add(hash uint64, value T) {
	head := t.head(hash)
	t.entries = append(t.entries, tableEntry[T]{hash, *head, value})
	*head = int32(len(t.entries))
}

// maxMatches bounds the entries that one lookup sees.
const maxMatches = 32

// Matches yields the newest few entries that have a hash.
func (t *Table[T]) Matches(hash uint64) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for i, left := *t.head(hash), maxMatches; i != 0 && left > 0; i = t.entries[i-1].next {
			if e := &t.entries[i-1]; e.hash == hash {
				if left--; !yield(&e.value) {
					return
				}
			}
		}
	}
}

// Len returns the number of entries.
func (t *Table[T]) Len() int { return len(t.entries) }

// Truncate removes all but the first n entries.
func (t *Table[T]) Truncate(n int) {
	for i := len(t.entries) - 1; i >= n; i-- {
		*t.head(t.entries[i].hash) = t.entries[i].next
	}
	clear(t.entries[n:])
	t.entries = t.entries[:n]
}
