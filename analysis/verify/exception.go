package verify

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// Funclets form a tree: a catchpad's parent is its catchswitch, and the parent of a catchswitch or
// cleanuppad is a pad or none. Below, nil stands for none, and for the caller as a place to unwind to.

// padState is what the rules of exception handling keep about a function.
type padState struct {
	exceptionType *ir.Type
	depth         ir.ValueMap[int32] // in the tree, from 1; -1 while it is being found
	// exit holds, for a pad that is known to be left by unwinding, where that goes.
	exit      ir.ValueMap[*ir.Value]
	exiting   []*ir.Value // the pads that unwind to a sibling
	inFunclet ir.BlockMap[bool]
	colored   bool
}

func (p *padState) reset() {
	p.exceptionType, p.exiting, p.colored = nil, p.exiting[:0], false
	p.depth.Reset()
	p.exit.Reset()
	p.inFunclet.Reset()
}

func isFuncletPad(v *ir.Value) bool { return v.Op() == ir.OpCatchPad || v.Op() == ir.OpCleanupPad }

func parentPad(pad *ir.Value) *ir.Value {
	if pad == nil || pad.Operand(0).Op() == ir.OpNone {
		return nil
	}
	return pad.Operand(0)
}

func (c *Checker) checkExceptionInstr(v *ir.Value) {
	if c.fn.Personality == nil {
		c.failf("a function with a %s needs a personality", v.Op())
	}
	if v.Op().IsPad() {
		c.require(v.Block().FirstNonPhi() == v, "an exception pad must be the first instruction after the phis")
		c.require(!v.Block().IsEntry(), "an exception pad cannot be in the entry block")
	}
	switch v.Op() {
	case ir.OpResume:
		c.checkExceptionType(v.Operand(0).Type())
	case ir.OpLandingPad:
		c.checkExceptionType(v.Type())
		for u := range v.Block().Label().Uses() {
			c.require(isUnwindEdge(u) && u.User().Op() == ir.OpInvoke, "a landing pad can only be reached by an invoke that unwinds")
		}
	case ir.OpCleanupRet:
		c.checkUnwindDest(v)
	case ir.OpCatchSwitch:
		c.checkUnwindDest(v)
		c.checkHandlers(v)
		c.checkEdgesInto(v)
		c.noteExit(v, v)
	case ir.OpCatchPad:
		catchSwitch := v.Operand(0)
		for u := range v.Block().Label().Uses() {
			c.require(u.User() == catchSwitch && !isUnwindEdge(u), "a catchpad can only be reached as a handler of its catchswitch")
		}
		c.checkExitsFrom(v)
	case ir.OpCleanupPad:
		c.checkEdgesInto(v)
		c.checkExitsFrom(v)
	}
}

func (c *Checker) checkExceptionType(t *ir.Type) {
	p := &c.body.pads
	c.require(p.exceptionType == nil || p.exceptionType == t, "a function's landing pads and resumes must agree in type")
	p.exceptionType = t
}

// isUnwindEdge reports whether a use of a label is its terminator's way to unwind.
func isUnwindEdge(u *ir.Use) bool {
	term := u.User()
	if term.UnwindDest() == nil {
		return false
	}
	if term.Op() == ir.OpInvoke {
		return u.SuccIndex() == 1
	}
	return u.SuccIndex() == 0
}

func (c *Checker) checkUnwindDest(v *ir.Value) {
	if dest := v.UnwindDest(); dest != nil {
		c.require(dest.Pad() != nil && dest.Pad().Op() != ir.OpLandingPad, "a funclet must unwind to a pad that is not a landing pad")
	}
}

func (c *Checker) checkHandlers(catchSwitch *ir.Value) {
	for i := range catchSwitch.NumSuccs() {
		pad := catchSwitch.Succ(i).Pad()
		c.require(i == 0 && catchSwitch.UnwindDest() != nil || pad != nil && pad.Op() == ir.OpCatchPad,
			"the handlers of a catchswitch must be catchpads")
	}
}

// depthOf returns how deeply a pad is nested, and refuses one that is within itself.
func (c *Checker) depthOf(pad *ir.Value) int32 {
	if pad == nil {
		return 0
	}
	depths := &c.body.pads.depth
	known, steps := pad, int32(0)
	for ; known != nil && depths.Get(known) == 0; known = parentPad(known) {
		depths.Set(known, -1)
		steps++
	}
	if known != nil {
		c.require(depths.Get(known) > 0, "an exception pad cannot be within itself")
		steps += depths.Get(known)
	}
	for p, depth := pad, steps; p != known; p, depth = parentPad(p), depth-1 {
		depths.Set(p, depth)
	}
	return steps
}

// unwindsFrom returns the innermost pad that a terminator leaves when it unwinds.
func (c *Checker) unwindsFrom(term *ir.Value) *ir.Value {
	switch term.Op() {
	case ir.OpCleanupRet:
		return term.Operand(0)
	case ir.OpInvoke:
		if bundle, ok := (ir.Call{Value: term}).Bundle("funclet"); ok {
			c.checkBundle(ir.Call{Value: term}, bundle.Tag, bundle.Inputs)
			return bundle.Inputs[0]
		}
		return nil
	}
	return term
}

// checkEdgesInto makes sure that each edge into a catchswitch or cleanuppad unwinds, leaves any
// number of pads, and enters that one alone.
func (c *Checker) checkEdgesInto(to *ir.Value) {
	parent := parentPad(to)
	for u := range to.Block().Label().Uses() {
		term := u.User()
		c.require(isUnwindEdge(u), "an exception pad can only be reached by unwinding")
		if id := term.Intrinsic(); id != intrinsic.None && (ir.Call{Value: term}).Has(ir.AttrNoUnwind) && !id.MayBecomeCall() {
			continue
		}
		from := c.unwindsFrom(term)
		c.require(term.Op() != ir.OpCleanupRet || from != parent, "a cleanupret must leave its cleanup")
		for c.depthOf(from) > c.depthOf(parent) {
			c.require(from != to, "an exception pad cannot handle exceptions from within itself")
			from = parentPad(from)
		}
		c.require(from == parent, "an edge can enter only one exception pad")
	}
}

// checkExitsFrom looks at the instructions that unwind directly from within a funclet.
func (c *Checker) checkExitsFrom(pad *ir.Value) {
	c.depthOf(pad)
	for user := range pad.Users() {
		switch user.Op() {
		case ir.OpCleanupRet, ir.OpInvoke:
			c.noteExit(pad, user)
		case ir.OpCall, ir.OpCatchRet, ir.OpCleanupPad, ir.OpCatchSwitch:
		default:
			c.at = user
			c.fail("the token of a funclet cannot be used here")
		}
	}
}

func unwindPad(term *ir.Value) *ir.Value {
	if dest := term.UnwindDest(); dest != nil {
		return dest.Pad()
	}
	return nil
}

// noteExit records where term unwinds to for each pad that it leaves, from the innermost on.
func (c *Checker) noteExit(innermost, term *ir.Value) {
	to := unwindPad(term)
	if to != nil && to.Op() == ir.OpLandingPad || to == nil && term.Op() != ir.OpCleanupRet {
		return // a catchswitch says "to caller" also when it never unwinds
	}
	c.depthOf(innermost)
	for pad := innermost; pad != nil && pad != parentPad(to); pad = parentPad(pad) {
		if !c.agreeOnExit(pad, to) {
			break
		}
		if to != nil && parentPad(pad) == parentPad(to) {
			c.body.pads.exiting = append(c.body.pads.exiting, pad)
		}
	}
}

// agreeOnExit requires all ways to unwind from a pad to go to one place. It reports whether this is
// the first way.
func (c *Checker) agreeOnExit(pad, to *ir.Value) bool {
	const message = "all edges that unwind from a funclet, and from the catchswitch of a catch, must go to one place"
	exits := &c.body.pads.exit
	if known, ok := exits.Lookup(pad); ok {
		c.require(known == to, message)
		return false
	}
	c.require(pad.Op() != ir.OpCatchPad || unwindPad(pad.Operand(0)) == to, message)
	exits.Set(pad, to)
	return true
}

// checkSiblingUnwinds refuses pads that handle each other's exceptions.
func (c *Checker) checkSiblingUnwinds() {
	p := &c.body.pads
	if len(p.exiting) == 0 {
		return
	}
	reachedFrom := map[*ir.Value]*ir.Value{}
	for _, start := range p.exiting {
		c.at = start
		pad := start
		for pad != nil && reachedFrom[pad] == nil && parentPad(pad) == parentPad(start) {
			reachedFrom[pad] = start
			if pad = p.exit.Get(pad); pad != nil {
				c.require(reachedFrom[pad] != start, "exception pads cannot handle each other's exceptions")
			}
		}
	}
}

// isInFunclet reports whether a block runs as part of a catchpad or cleanuppad.
func (c *Checker) isInFunclet(b *ir.Block) bool {
	p := &c.body.pads
	if p.colored {
		return p.inFunclet.Get(b)
	}
	p.colored = true
	var work []*ir.Block
	for _, v := range c.body.related {
		if isFuncletPad(v) && c.dominators().IsReachable(v.Block()) {
			work = append(work, v.Block())
		}
	}
	for len(work) > 0 {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		if p.inFunclet.Get(at) {
			continue
		}
		p.inFunclet.Set(at, true)
		if term := at.Last(); term.Op() == ir.OpCatchRet && parentPad(parentPad(term.Operand(0))) == nil {
			continue
		}
		for succ := range at.Succs() {
			if succ.Pad() == nil {
				work = append(work, succ)
			}
		}
	}
	return p.inFunclet.Get(b)
}
