package cfg

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// An Editor splits blocks and edges, and keeps phis and the analyses that it is given up to date.
// The zero value keeps no analysis.
type Editor struct {
	Dom   *DomTree // may be nil
	Loops *Loops   // may be nil
	// KeepLCSSA gives a new exit block phis for the values that leave a loop through it. It needs Loops.
	KeepLCSSA bool

	moved ir.BlockMap[bool]
}

// IsCriticalEdge reports whether edge i of from is one of several out of it and one of several into
// its target, so that code for that edge alone needs a new block.
func IsCriticalEdge(from *ir.Block, i int) bool {
	return from.NumSuccs() > 1 && from.Succ(i).SinglePred() == nil
}

// CanSplitEdge reports whether a plain block can be put between two. That rules out the edges of an
// indirectbr, which goes by address, and those into exception pads.
func CanSplitEdge(from, to *ir.Block) bool { return isRedirectable(from) && to.Pad() == nil }

func isRedirectable(from *ir.Block) bool { return from.Terminator().Op() != ir.OpIndirectBr }

// CanSplitPreds reports whether [Editor.SplitPreds] would succeed.
func CanSplitPreds(b *ir.Block, preds []*ir.Block) bool {
	if pad := b.Pad(); len(preds) == 0 || pad != nil && (pad.Op() != ir.OpLandingPad || pad.Type().IsToken()) {
		return false
	}
	return !slices.ContainsFunc(preds, func(pred *ir.Block) bool { return !isRedirectable(pred) })
}

// SplitBlock moves the instructions from at on, which is no phi or pad, to a new block and returns it.
func (e *Editor) SplitBlock(at *ir.Value, name string) *ir.Block {
	head := at.Block()
	tail := head.SplitBefore(at, name)
	if e.Dom != nil {
		e.Dom.AddTail(head, tail)
	}
	if e.Loops != nil {
		e.Loops.SetLoop(tail, e.Loops.Of(head))
	}
	return tail
}

// SplitEdge puts a new block on edge i of from and returns it, or nil if [CanSplitEdge] says no.
// Other edges between the same two blocks stay; [Editor.SplitPreds] moves them all.
func (e *Editor) SplitEdge(from *ir.Block, i int) *ir.Block {
	to := from.Succ(i)
	if !CanSplitEdge(from, to) {
		return nil
	}
	between := newForwarder(to, from.Name()+"."+to.Name()+"_crit_edge", from.Terminator().Loc())
	between.MoveAfter(from)
	from.Terminator().SetSucc(i, between)
	e.addForwarder(between)
	entry := 0
	for phi := range to.Phis() {
		if entry >= phi.NumIncoming() || phi.IncomingBlock(entry) != from {
			entry = phi.IndexOf(from)
		}
		phi.IncomingBlocks()[entry] = between
		if value := phi.Operand(entry); e.needsExitPhi(value, between) {
			exit := between.NewPhi(phi.Type(), 1)
			exit.AddIncoming(value, from)
			phi.SetOperand(entry, exit.SetName("split"))
		}
	}
	return between
}

// SplitPreds makes all edges from preds to b go through a new block, which is named as b with a
// suffix. It returns that block, or nil if [CanSplitPreds] says no. Only unwind edges may reach a
// landing pad, so the other predecessors of one get a new block too, and each has a copy of the pad.
func (e *Editor) SplitPreds(b *ir.Block, preds []*ir.Block, suffix string) *ir.Block {
	if !CanSplitPreds(b, preds) {
		return nil
	}
	first := e.redirect(b, preds, suffix)
	if pad := b.Pad(); pad != nil {
		e.splitLandingPad(pad, first, suffix)
	}
	return first
}

func (e *Editor) splitLandingPad(pad *ir.Value, first *ir.Block, suffix string) {
	b := pad.Block()
	copyInto := func(to *ir.Block) *ir.Value {
		made := pad.Clone().SetName("lpad" + suffix)
		made.InsertBefore(to.Terminator())
		return made
	}
	merged := copyInto(first)
	others := slices.DeleteFunc(slices.Collect(b.Preds()), func(pred *ir.Block) bool { return pred == first })
	if len(others) > 0 {
		suffix += ".split-lp"
		second := e.redirect(b, others, suffix)
		if secondPad := copyInto(second); pad.HasUses() {
			phi := ir.Before(pad).Phi(pad.Type())
			phi.AddIncoming(merged, first)
			phi.AddIncoming(secondPad, second)
			merged = phi.SetName("lpad.phi")
		} else {
			merged = ir.Poison(pad.Type())
		}
	}
	pad.ReplaceAndErase(merged)
}

func newForwarder(to *ir.Block, name string, loc *ir.Metadata) *ir.Block {
	b := to.Function().NewUnplacedBlock(name)
	ir.AtEnd(b).Br(to).SetLoc(loc)
	return b
}

func (e *Editor) redirect(b *ir.Block, preds []*ir.Block, suffix string) *ir.Block {
	between := newForwarder(b, b.Name()+suffix, b.FirstNonPhi().Loc())
	between.MoveBefore(b)
	e.moved.Reset()
	for _, pred := range preds {
		if !e.moved.Get(pred) {
			e.moved.Set(pred, true)
			pred.Terminator().ReplaceSucc(b, between)
		}
	}
	e.addForwarder(between)
	for phi := range b.Phis() {
		phi.AddIncoming(e.takeEntries(phi, between), between)
	}
	return between
}

// takeEntries removes the entries for the moved edges from phi, and returns their value in between.
func (e *Editor) takeEntries(phi ir.Phi, between *ir.Block) *ir.Value {
	var common *ir.Value
	count, differ := 0, false
	for value, pred := range phi.Incoming() {
		if e.moved.Get(pred) {
			differ = differ || count > 0 && value != common
			common, count = value, count+1
		}
	}
	if differ || e.needsExitPhi(common, between) {
		merged := between.Function().Arena().NewPhi(phi.Type(), count)
		merged.InsertBefore(between.Terminator())
		for value, pred := range phi.Incoming() {
			if e.moved.Get(pred) {
				merged.AddIncoming(value, pred)
			}
		}
		common = merged.SetName(phi.Name() + ".ph")
	}
	phi.RemoveIncomingIf(func(_ *ir.Value, pred *ir.Block) bool { return e.moved.Get(pred) })
	return common
}

// needsExitPhi reports whether using value at the end of b would break loop-closed form.
func (e *Editor) needsExitPhi(value *ir.Value, b *ir.Block) bool {
	if !e.KeepLCSSA || !value.IsInstruction() {
		return false
	}
	l := e.Loops.Of(value.Block())
	return l != nil && !l.Contains(b)
}

// addForwarder tells the analyses of a new block that has taken over edges into its one successor.
func (e *Editor) addForwarder(b *ir.Block) {
	if e.Dom != nil {
		e.Dom.AddForwarder(b)
	}
	if e.Loops == nil {
		return
	}
	succ := b.Succ(0)
	target := e.Loops.Of(succ)
	var innermost *Loop
	enters := false
	for pred := range b.Preds() {
		if e.Dom != nil && !e.Dom.IsReachable(pred) {
			continue
		}
		common := e.Loops.Common(target, e.Loops.Of(pred))
		if innermost == nil || innermost.ContainsLoop(common) {
			innermost = common
		}
		enters = enters || common != target
	}
	e.Loops.SetLoop(b, innermost)
	if target.Header() == succ && innermost == target {
		if enters {
			target.SetHeader(b)
		} else {
			e.takeLoopMetadata(target, b)
		}
	}
}

// takeLoopMetadata moves the properties of l to its new latch from the old ones. An old latch in an
// inner loop keeps what it has, which may be that loop's. A promise of progress must not spread to a
// back edge that made none.
func (e *Editor) takeLoopMetadata(l *Loop, latch *ir.Block) {
	allPromise := true
	for pred := range latch.Preds() {
		allPromise = allPromise && PromisesProgress(pred)
	}
	for pred := range latch.Preds() {
		if properties := pred.Terminator().Metadata(ir.MDLoop); properties != nil && e.Loops.Of(pred) == l {
			if allPromise || !PromisesProgress(pred) {
				latch.Terminator().SetMetadata(ir.MDLoop, properties)
			}
			pred.Terminator().SetMetadata(ir.MDLoop, nil)
		}
	}
}

// PromisesProgress reports whether the branch of a latch has the property llvm.loop.mustprogress.
func PromisesProgress(latch *ir.Block) bool {
	id := latch.Terminator().Metadata(ir.MDLoop)
	return id != nil && slices.ContainsFunc(id.Operands(), func(property *ir.Metadata) bool {
		return property.Operand(0).Text() == "llvm.loop.mustprogress"
	})
}
