package inline

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// joinFunclet makes the copied calls part of the funclet that the call was in.
func (x *expansion) joinFunclet() {
	funclet, ok := x.call.Bundle("funclet")
	if !ok {
		return
	}
	for i, made := range x.made {
		call, ok := made.copy.AsCall()
		if !ok || call.Target() != nil && call.Target().IsIntrinsic() && call.Has(ir.AttrNoUnwind) && !call.Intrinsic().MayBecomeCall() {
			continue
		}
		spec := call.Spec()
		spec.Bundles = append(spec.Bundles, funclet)
		joined := call.Rebuild(spec)
		call.ReplaceAndErase(joined.Value)
		x.made[i].copy = joined.Value
		x.replaced(call, joined)
	}
}

// A handler is the unwind block of the invoke that is being inlined.
type handler struct {
	block  *ir.Block
	values []*ir.Value // that its phis have for the invoke
	// A resume goes on past the landing pad, to body, whose phis stand for the block's and then the pad.
	body *ir.Block
	phis []ir.Phi
}

func (h *handler) addEdge(from *ir.Block) {
	i := 0
	for phi := range h.block.Phis() {
		phi.AddIncoming(h.values[i], from)
		i++
	}
}

// forwardExceptions sends to the invoke's handler what would have unwound out of the callee.
func (x *expansion) forwardExceptions() {
	h := handler{block: x.call.UnwindDest()}
	for phi := range h.block.Phis() {
		h.values = append(h.values, phi.ValueFor(x.call.Block()))
	}
	outer := h.block.Pad()
	for _, b := range x.copies { // at the end, they and their halves are easy to find again
		b.MoveBefore(nil)
	}
	for _, made := range slices.Backward(x.made) { // so that each split moves few instructions
		switch v := made.copy; {
		case v.Op() == ir.OpLandingPad:
			for _, clause := range outer.Operands() {
				v.AddOperand(clause)
			}
			v.SetMark(ir.MarkCleanup, v.HasMark(ir.MarkCleanup) || outer.HasMark(ir.MarkCleanup))
		case v.Op() == ir.OpResume:
			h.resume(v)
		case v.Op() == ir.OpCleanupRet && v.UnwindDest() == nil:
			ir.Before(v).CleanupRet(v.Operand(0), h.block)
			h.addEdge(v.Block())
			v.Erase()
		case v.Op() == ir.OpCall && x.unwindsOut(ir.Call{Value: v}, made.original):
			invoke := local.CallToInvoke(ir.Call{Value: v}, h.block)
			h.addEdge(invoke.Block())
			x.replaced(ir.Call{Value: v}, invoke)
		}
	}
	x.copies = x.copies[:1]
	for b := x.copies[0].Next(); b != nil; b = b.Next() {
		x.copies = append(x.copies, b)
	}
}

// unwindsOut reports whether an exception from a copied call would have left the callee.
func (x *expansion) unwindsOut(call ir.Call, original *ir.Value) bool {
	if asm, ok := call.Callee().AsInlineAsm(); ok && !asm.CanUnwind || call.Has(ir.AttrNoUnwind) {
		return false
	}
	if callee := call.Target(); callee != nil && callee.IsIntrinsic() && !callee.Intrinsic().CanBeInvoked() {
		return false
	}
	if funclet, ok := (ir.Call{Value: original}).Bundle("funclet"); ok {
		for user := range funclet.Inputs[0].Users() {
			if user.Op() == ir.OpCleanupRet && user.UnwindDest() != nil {
				return false
			}
		}
	}
	return true
}

func (h *handler) resume(resume *ir.Value) {
	if h.body == nil {
		h.splitAfterPad()
	}
	for i, phi := range h.phis {
		value := resume.Operand(0)
		if i < len(h.values) {
			value = h.values[i]
		}
		phi.AddIncoming(value, resume.Block())
	}
	ir.Before(resume).Br(h.body)
	resume.Erase()
}

func (h *handler) splitAfterPad() {
	name := h.block.Name()
	if name != "" {
		name += ".body"
	}
	h.body = h.block.SplitBefore(h.block.Pad().Next(), name)
	for v := h.block.First(); v != h.block.Last(); v = v.Next() {
		phi := h.body.NewPhi(v.Type(), 2)
		v.ReplaceAllUsesWith(phi.Value)
		phi.AddIncoming(v, h.block)
		h.phis = append(h.phis, phi)
		// The invoke may itself come after the handler, in a loop.
		for i, value := range h.values {
			if value == v {
				h.values[i] = phi.Value
			}
		}
	}
}
