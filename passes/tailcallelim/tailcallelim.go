// Package tailcallelim marks the calls that need nothing of their caller's frame, and turns recursion in
// tail position into a loop.
package tailcallelim

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is tailcallelim.
var Pass = pipeline.FunctionPass{
	Name: "tailcallelim",
	Doc:  "Marks calls as tail where they cannot reach the caller's allocas, and makes loops of a function's tail calls to itself.",
	Run:  run,
}

// A frame is what is known of who can reach a function's stack.
type frame struct {
	pointers []*ir.Value
	derived  ir.ValueMap[bool] // pointers into it, and the calls that are given one
	calls    []ir.Call
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	if disabled, _ := f.Attrs().Func().Text("disable-tail-calls"); disabled == "true" || f.Has(ir.AttrPresplitCoroutine) {
		return pipeline.Unchanged
	}
	fr := pipeline.Scratch[frame](c)
	if !fr.collect(f) || len(fr.calls) == 0 || fr.escapes() {
		return pipeline.Unchanged
	}
	marked := 0
	for _, call := range fr.calls {
		if call.Tail() == ir.TailUnmarked && !fr.derived.Get(call.Value) {
			call.SetTail(ir.Tail)
			marked++
		}
	}
	c.Count("calls marked", marked)
	recursive := slices.DeleteFunc(fr.calls, func(call ir.Call) bool { return call.Target() != f || call.Tail() != ir.Tail })
	removed := removeRecursion(f, recursive)
	c.Count("recursive calls removed", removed)
	return pipeline.ChangedInstructions.If(marked > 0) | pipeline.ChangedCFG.If(removed > 0)
}

// collect finds the stack objects and the calls. It fails if a call returns twice, or if a va_list, which
// may be kept anywhere, comes to point into the frame.
func (fr *frame) collect(f *ir.Function) bool {
	fr.pointers, fr.calls = fr.pointers[:0], fr.calls[:0]
	fr.derived.Reset()
	for _, arg := range f.Args() {
		if arg.ArgAttrs().PassesCopy() {
			fr.pointers = append(fr.pointers, arg)
		}
	}
	for v := range f.Instrs() {
		call, isCall := v.AsCall()
		switch {
		case v.Op() == ir.OpAlloca:
			fr.pointers = append(fr.pointers, v)
		case !isCall:
		case call.ReturnsTwice() || v.Intrinsic() == intrinsic.VAStart:
			return false
		case givesFrameAddress(v.Intrinsic()):
			fr.pointers = append(fr.pointers, v)
		case v.Op() == ir.OpCall && !call.HasBundles() && (call.Target() == nil || !call.Target().IsIntrinsic()):
			fr.calls = append(fr.calls, call)
		}
	}
	return true
}

func givesFrameAddress(id intrinsic.ID) bool {
	switch id {
	case intrinsic.FrameAddress, intrinsic.AddressOfReturnAddress, intrinsic.LocalAddress, intrinsic.SPOnEntry,
		intrinsic.StackAddress, intrinsic.EHDwarfCFA:
		return true
	}
	return false
}

// escapes reports whether a call could reach the stack without being given a pointer into it.
func (fr *frame) escapes() bool {
	for i := 0; i < len(fr.pointers); i++ {
		for u := range fr.pointers[i].Uses() {
			user := u.User()
			switch user.Op() {
			case ir.OpGEP, ir.OpPhi, ir.OpSelect, ir.OpAddrSpaceCast, ir.OpBitCast:
				if !fr.derived.Get(user) {
					fr.pointers = append(fr.pointers, user)
				}
			case ir.OpLoad, ir.OpICmp:
			case ir.OpStore:
				if u.Index() == 0 {
					return true
				}
			default:
				if call, ok := user.AsCall(); !ok || call.Captures(u.Index()) != 0 {
					return true
				}
			}
			fr.derived.Set(user, true)
		}
	}
	return false
}
