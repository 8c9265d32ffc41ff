package local

import "github.com/ir-opt/iropt/ir"

// A Worklist is a stack of instructions of one function, each of which is in it at most once. Those
// that are erased meanwhile are skipped. The zero value is empty.
type Worklist struct {
	stack  []*ir.Value
	queued ir.ValueMap[bool]
}

// Reset empties w, for another function.
func (w *Worklist) Reset() {
	w.stack = w.stack[:0]
	w.queued.Reset()
}

// Push adds v, unless it is waiting already or is not an instruction in a block.
func (w *Worklist) Push(v *ir.Value) {
	if v.Block() == nil {
		return
	}
	if queued := w.queued.At(v); !*queued {
		*queued = true
		w.stack = append(w.stack, v)
	}
}

// PushUsers adds the users of v.
func (w *Worklist) PushUsers(v *ir.Value) {
	for user := range v.Users() {
		w.Push(user)
	}
}

// Pop removes and returns the instruction that was added last, or nil if none is left.
func (w *Worklist) Pop() *ir.Value {
	for len(w.stack) > 0 {
		v := w.stack[len(w.stack)-1]
		w.stack = w.stack[:len(w.stack)-1]
		if w.queued.Delete(v); v.Block() != nil {
			return v
		}
	}
	return nil
}
