package coro

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/di"
)

// declareLocals describes the variables in the frame by their offsets, and declares them before at, since
// the code that declared them may not be in this part of the coroutine. So it does for those on the stack.
func declareLocals(frame, at *ir.Value) {
	f := at.Function()
	base, toFrame := frame, debuginfo.Expr{}
	if f.Has(ir.AttrOptNone) { // where only a stack slot can be found for the whole call
		base, toFrame = newLocal(f, frame.Type()).SetName("frame.addr"), debuginfo.Expr{di.OpDeref}
		ir.Before(at).Store(frame, base)
	}
	var moved []*ir.Record
	for v := range f.Instrs() {
		for r := range v.Records() {
			if r.Kind != ir.RecordDeclare || r.NumValues() != 1 || !r.Value(0).Type().IsPointer() {
				continue
			}
			address, offset := r.Value(0).StripOffsets(0)
			if address == frame {
				r.SetValue(base)
				r.Expression = debuginfo.ExprOf(r.Expression).Prepend(0, toFrame.Append(debuginfo.Offset(offset)...)...).Node(f.Module())
			}
			if address == frame || address.Op() == ir.OpAlloca && address.Block().IsEntry() && at.Block().IsEntry() {
				moved = append(moved, r)
			}
		}
	}
	for _, r := range moved {
		r.Remove()
		r.InsertBefore(at)
	}
}

// forgetStrandedVariables makes the records whose values no longer dominate them say that they are unknown.
func forgetStrandedVariables(dom *cfg.DomTree) {
	for v := range dom.Function().Instrs() {
		for r := range v.Records() {
			r.MapValues(func(value *ir.Value) *ir.Value {
				if value.IsInstruction() && !dom.InstrDominates(value, v) {
					return ir.Poison(value.Type())
				}
				return value
			})
		}
	}
}
