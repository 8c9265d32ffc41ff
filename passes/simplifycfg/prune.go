package simplifycfg

// Instructions after which control cannot go on, and the blocks that it cannot reach.

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

// prune walks the blocks that control can reach, cuts each where it must stop, and erases the others.
func (s *simplifier) prune() (changed bool) {
	s.counts.Reset()
	s.counts.Set(s.f.Entry(), 1)
	reached := append(s.pending[:0], s.f.Entry())
	for i := 0; i < len(reached); i++ {
		b := reached[i]
		changed = s.cutShort(b) || changed
		for s.FoldTerminator(b) {
			changed = true
		}
		for succ := range b.Succs() {
			if seen := s.counts.At(succ); *seen == 0 {
				*seen, reached = 1, append(reached, succ)
			}
		}
	}
	if s.pending = reached; len(reached) < s.f.NumBlocks() {
		removed := local.RemoveUnreachableBlocks(s.f, func(b *ir.Block) bool { return s.counts.Get(b) != 0 })
		s.c.Count("unreachable blocks removed", removed)
		changed = true
	}
	s.Settle()
	return changed
}

func (s *simplifier) cutShort(b *ir.Block) bool {
	for v := b.First(); v != nil; v = v.Next() {
		switch v.Op() {
		case ir.OpStore:
			if !s.isNowhere(v.Operand(1)) || v.IsVolatile() {
				continue
			}
		case ir.OpInvoke:
			if !s.isNowhere(ir.Call{Value: v}.Callee()) {
				return s.trimInvoke(ir.Call{Value: v})
			}
		case ir.OpCall:
			call := ir.Call{Value: v}
			if s.isNowhere(call.Callee()) || v.Intrinsic() == intrinsic.Assume && (call.Arg(0).IsZero() || call.Arg(0).IsUndefOrPoison()) {
				break
			}
			if !call.Has(ir.AttrNoReturn) || v.IsMustTail() || v.Next().Op() == ir.OpUnreachable {
				continue
			}
			v = v.Next()
		default:
			continue
		}
		s.CutAt(v)
		return true
	}
	return false
}

// isNowhere reports whether a pointer is one that can be neither written nor called.
func (s *simplifier) isNowhere(pointer *ir.Value) bool {
	return pointer.IsUndefOrPoison() || pointer.Op() == ir.OpNull && !s.f.NullIsValid(pointer.Type().AddrSpace())
}

// trimInvoke removes the edges that an invoke's attributes rule out.
func (s *simplifier) trimInvoke(invoke ir.Call) (changed bool) {
	if normal := invoke.Succ(0); invoke.Has(ir.AttrNoReturn) && (normal.HasPhis() || !reroute.IsUnreachable(normal)) {
		invoke.ReplaceAllUsesWith(ir.Poison(invoke.Type()))
		s.Redirect(invoke.Value, 0, s.newUnreachable(invoke.Value, "invoke.unreachable"), nil)
		changed = true
	}
	if invoke.Has(ir.AttrNoUnwind) && !catchesFaults(s.f) {
		s.EraseIfDead(s.RemoveUnwindEdge(invoke.Block()))
		changed = s.did("invokes turned into calls")
	}
	return changed
}

// catchesFaults reports whether f's handlers also get hardware exceptions, which nounwind does not rule out.
func catchesFaults(f *ir.Function) bool {
	switch f.Personality.StripCasts().Name() {
	case "_except_handler3", "_except_handler4", "__C_specific_handler":
		return true
	}
	return f.Module().ModuleFlag("eh-asynch") != nil
}
