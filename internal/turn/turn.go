// Package turn orders work on functions that goes on in several goroutines.
package turn

import "sync"

// A Turn is the place of some functions in an order in which all are worked on. It lets goroutines
// change the attributes of functions, and still gives each call the answers that it would get if
// the turns were taken one by one: a call sees the final attributes of a callee whose turn is
// earlier, and waits for them if it must, and the old attributes of a callee whose turn is later.
type Turn struct {
	order int
	over  sync.WaitGroup // waiting on one that is done is a single load
}

// New returns a turn that comes after those with smaller numbers.
func New(order int) *Turn {
	t := &Turn{order: order}
	t.over.Add(1)
	return t
}

// Order returns the turn's number.
func (t *Turn) Order() int { return t.order }

// End says that the turn's functions will not change again.
func (t *Turn) End() { t.over.Done() }

// Wait returns once the turn has ended.
func (t *Turn) Wait() { t.over.Wait() }
