package loopform

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/looputil"
)

// maxSeparatedEdges bounds the edges into a header that may be two. More suggest an interpreter's loop.
const maxSeparatedEdges = 8

// separateInnerLoop finds two loops that share l's header, by a phi that only some back edges change.
// It makes l the outer one, in which that phi varies, and returns the inner one or nil.
func separateInnerLoop(e *looputil.Editor, l *cfg.Loop) *cfg.Loop {
	header := l.Header()
	if header.NumPreds() > maxSeparatedEdges || header.Pad() != nil {
		return nil
	}
	outer := outerEdges(l)
	// Threads that go round by different edges would no longer meet at convergent operations.
	if outer == nil || looputil.Measure(l, l.Blocks()...).Convergent || e.SplitPreds(header, outer, ".outer") == nil {
		return nil
	}
	inner := e.Loops.NewLoop(l, header)
	pending := slices.DeleteFunc(slices.Collect(header.Preds()), func(b *ir.Block) bool { return b == l.Header() })
	for len(pending) > 0 {
		b := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; inner.Contains(b) {
			continue
		}
		if child := e.Loops.Of(b); child == l {
			e.Loops.SetLoop(b, inner)
		} else {
			for child.Parent() != l {
				child = child.Parent()
			}
			e.Loops.SetParent(child, inner)
			b = child.Header()
		}
		pending = slices.AppendSeq(pending, b.Preds())
	}
	return inner
}

// outerEdges returns the sources of the edges that change a phi of l's header, for the first phi that
// some back edges change and some do not.
func outerEdges(l *cfg.Loop) (sources []*ir.Block) {
	for phi := range l.Header().Phis() {
		sources = sources[:0]
		for value, from := range phi.Incoming() {
			if value != phi.Value {
				sources = append(sources, from)
			}
		}
		if len(sources) < phi.NumIncoming() && slices.ContainsFunc(sources, l.Contains) {
			return sources
		}
	}
	return nil
}
