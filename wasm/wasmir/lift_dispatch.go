package wasmir

// Compilers of languages with goto, Go among them, put a whole body in one loop that begins with a br_table,
// and jump by setting a local and starting the loop again. Lifted as it stands, that is a phi with an entry
// for each jump for each local. So a jump that goes forward is lifted to a branch to where it ends up.

import "github.com/ir-opt/iropt/wasm"

// A dispatch is the start of a loop that only opens blocks and leaves one of them by the value of a local.
type dispatch struct {
	selector wasm.LocalID
	targets  []wasm.Label // nil if the loop is not such
	depth    int          // the frames that are open at the br_table
	open     int          // how many of those still are
}

// findDispatch looks at the code of the loop that is about to be opened.
func (l *lifter) findDispatch() dispatch {
	code, depth := l.body.Code[l.next:], len(l.frames)+1
	for len(code) > 0 && code[0].Op == wasm.OpBlock {
		code, depth = code[1:], depth+1
	}
	if len(code) < 2 || code[0].Op != wasm.OpLocalGet || code[1].Op != wasm.OpBrTable {
		return dispatch{}
	}
	return dispatch{selector: code[0].Local(), targets: l.body.Targets(code[1]), depth: depth, open: depth}
}

// destination returns the frame that a branch to fr is sure to lead to, with nothing done on the way.
func (l *lifter) destination(fr *frame) *frame {
	d := &fr.dispatch
	if d.targets == nil || len(fr.carries) > 0 || l.locals[d.selector].stretch != l.stretch {
		return fr
	}
	index, known := l.locals[d.selector].value.Uint64()
	if !known {
		return fr
	}
	at := d.depth - 1 - int(d.targets[min(index, uint64(len(d.targets)-1))])
	if at >= d.open || len(l.frames[at].carries) > 0 {
		return fr
	}
	return &l.frames[at]
}

// frameClosed tells the innermost dispatch. The blocks of an outer one can be closed only after its loop is.
func (l *lifter) frameClosed() {
	if n := len(l.loops); n > 0 && l.loops[n-1] == len(l.frames) {
		l.loops = l.loops[:n-1]
	}
	if n := len(l.loops); n > 0 {
		d := &l.frames[l.loops[n-1]].dispatch
		d.open = min(d.open, len(l.frames))
	}
}
