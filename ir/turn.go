package ir

import "sync"

// A Turn is the place of some functions in an order in which all are worked on. It lets goroutines
// change the attributes of functions, and still gives each call the answers that it would get if
// the turns were taken one by one: a call sees the final attributes of a callee whose turn is
// earlier, and waits for them if it must, and the old attributes of a callee whose turn is later.
type Turn struct {
	order int
	over  sync.WaitGroup // waiting on one that is done is a single load
}

// NewTurn returns a turn that comes after those with smaller numbers.
func NewTurn(order int) *Turn {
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

// Turn returns f's turn, or nil.
func (f *Function) Turn() *Turn { return f.turn }

// SetTurn gives f a turn, or with nil takes it away. No other goroutine may be looking at f.
func (f *Function) SetTurn(t *Turn) { f.turn, f.attrsBeforeTurn = t, f.Attrs() }

func (f *Function) attrsSeenBy(caller *Function) *AttrList {
	if caller == nil || caller.turn == nil || caller.turn.order < f.turn.order {
		return f.attrsBeforeTurn
	}
	if caller.turn != f.turn {
		f.turn.Wait()
	}
	return f.Attrs()
}
