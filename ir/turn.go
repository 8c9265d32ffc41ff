package ir

import "github.com/ir-opt/iropt/internal/turn"

// Turn returns f's turn, or nil.
func (internals) Turn(f *Function) *turn.Turn { return f.turn }

// SetTurn gives f a turn, or with nil takes it away. No other goroutine may be looking at f.
func (internals) SetTurn(f *Function, t *turn.Turn) { f.turn, f.attrsBeforeTurn = t, f.Attrs() }

func (f *Function) attrsSeenBy(caller *Function) *AttrList {
	if caller == nil || caller.turn == nil || caller.turn.Order() < f.turn.Order() {
		return f.attrsBeforeTurn
	}
	if caller.turn != f.turn {
		f.turn.Wait()
	}
	return f.Attrs()
}
