package ssa

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// A LoopCloser puts loops in loop-closed form, in which a value that a loop defines is used outside it
// only by phis in its exit blocks. Tokens, which cannot enter a phi, are exempt. Its methods report
// whether they changed anything, and change no edge.
type LoopCloser struct {
	updater Updater
	pending []*ir.Value
	uses    []*ir.Use
}

// CloseAll closes every loop.
func (c *LoopCloser) CloseAll(loops *cfg.Loops) (changed bool) {
	for l := range loops.TopLevel() {
		changed = c.CloseLoop(loops, l) || changed
	}
	return changed
}

// CloseLoop closes l and the loops inside it.
func (c *LoopCloser) CloseLoop(loops *cfg.Loops, l *cfg.Loop) (changed bool) {
	for _, b := range l.Blocks() {
		inner := loops.Of(b)
		for v := range b.Instrs() {
			if escapes(v, inner) {
				c.pending = append(c.pending, v)
			}
		}
	}
	return c.CloseValues(loops)
}

// CloseValues closes the loops around some instructions, for those instructions only.
func (c *LoopCloser) CloseValues(loops *cfg.Loops, values ...*ir.Value) (changed bool) {
	c.pending = append(c.pending, values...)
	for i := 0; i < len(c.pending); i++ {
		if v := c.pending[i]; v.Block() != nil && escapes(v, loops.Of(v.Block())) {
			c.close(v, loops.Of(v.Block()))
			changed = true
		}
	}
	c.pending = c.pending[:0]
	return changed
}

// IsLoopClosed reports whether l and the loops inside it are in loop-closed form.
func IsLoopClosed(loops *cfg.Loops, l *cfg.Loop) bool {
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			if escapes(v, loops.Of(b)) {
				return false
			}
		}
	}
	return true
}

// escapes reports whether v is used outside l, which may be nil.
func escapes(v *ir.Value, l *cfg.Loop) bool {
	if l == nil || v.Type().IsTokenLike() {
		return false
	}
	for u := range v.Uses() {
		if b := u.Block(); b != v.Block() && !l.Contains(b) {
			return true
		}
	}
	return false
}

// close routes the uses of v outside l through phis, which may be in other loops and so wait their turn.
func (c *LoopCloser) close(v *ir.Value, l *cfg.Loop) {
	if v.Op() == ir.OpAlloca {
		eraseLifetimeMarkers(v) // they cannot take a phi
	}
	u := &c.updater
	u.Reset(v.Type(), v.Name()+".lcssa")
	u.loop, u.loopValue = l, v
	c.uses = slices.AppendSeq(c.uses[:0], v.Uses())
	for _, use := range c.uses {
		if !l.Contains(use.Block()) {
			u.Rewrite(use)
		}
	}
	for _, r := range v.DebugUsers() {
		if value := u.knownAtEnd(r.Block()); value != nil {
			r.ReplaceValue(v, value)
		}
	}
	for _, phi := range u.Inserted() {
		phi.SetLoc(v.Loc())
		c.pending = append(c.pending, phi.Value)
	}
}

func eraseLifetimeMarkers(alloca *ir.Value) {
	for user := range alloca.Users() {
		if user.IsLifetimeMarker() {
			user.Erase()
		}
	}
}
