package memcpyopt

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/membytes"
)

// writeInPlace makes a call that fills a temporary, which t then copies, fill t's destination instead.
func (o *optimizer) writeInPlace(t transfer, writer *ir.Value) bool {
	call := ir.Call{Value: writer}
	slot, ok := t.source.ptr.AsAlloca()
	if !ok || o.mayJumpBack || writer.Op() != ir.OpCall || writer.IsLifetimeMarker() || writer.Block() != t.write.Block() || slot.Type() != t.dest.ptr.Type() {
		return false
	}
	if size, ok := slot.Size(); !ok || size > t.size || !o.isOnlyPassedTo(slot, call, t) {
		return false
	}
	dest := alias.Location{Ptr: t.dest.ptr, Size: alias.Exactly(t.size)}
	object := alias.Object(dest.Ptr)
	if writable, _ := alias.IsWritable(object); !writable || object == slot.Value || !dest.Ptr.IsDereferenceable(t.size, 1) {
		return false
	}
	start, quiet := o.isQuietBetween(dest, writer, t.write, object)
	if !quiet || o.aa.ModRef(writer, dest) != ir.NoModRef || o.isSeenOnUnwind(dest.Ptr, writer, t.write) {
		return false
	}
	if captures := capturedBy(call, slot.Value); captures != 0 && !o.isCaptureHarmless(call, captures, t) {
		return false
	}
	if !isAvailable(object, writer) || !o.prepareDest(t.dest, slot.Align(), writer) {
		return false
	}
	if start != nil {
		start.InsertBefore(writer)
		o.placed(start)
	}
	writer.ReplaceOperand(slot.Value, dest.Ptr)
	writer.SetMetadata(ir.MDAssignID, nil)
	dropTags(writer)
	t.erase()
	o.aa.Forget(object)
	o.graph().AliasingChanged()
	o.count("calls made to write in place")
	return true
}

// prepareDest makes dest available at call with an alignment, if it can.
func (o *optimizer) prepareDest(dest place, align ir.Align, call *ir.Value) bool {
	wasAvailable, known := isAvailable(dest.ptr, call), dest.ptr.KnownAlign()
	ok := makeAvailable(dest.ptr, call) && raiseAlign(dest, align)
	o.changed = o.changed || wasAvailable != isAvailable(dest.ptr, call) || known != dest.ptr.KnownAlign()
	return ok
}

// isOnlyPassedTo reports whether a slot holds nothing when call gets it, and only t reads it afterwards.
func (o *optimizer) isOnlyPassedTo(slot ir.Alloca, call ir.Call, t transfer) bool {
	passed, budget := false, maxScan
	for u := range slot.Uses() {
		switch budget--; {
		case budget < 0:
			return false
		case u.User() == call.Value && u.Index() < call.NumArgs() && !call.Attrs().Param(u.Index()).PassesCopy():
			passed = true
		case u.User() != t.read && !u.User().IsLifetimeMarker():
			return false
		}
	}
	// In a cycle, what the call does not write may be left from an earlier iteration.
	whole := alias.Around(slot.Value)
	return passed && (!o.aa.InCycle(call.Block()) || o.isUndefined(whole, o.graph().ClobberBefore(whole, call.Value)))
}

func capturedBy(call ir.Call, ptr *ir.Value) (all ir.Captures) {
	for i, arg := range call.Args() {
		if arg == ptr {
			own, result := alias.UseCaptures(call.OperandUse(i))
			all |= own | result
		}
	}
	return all
}

// isCaptureHarmless reports whether it makes no difference that call captures t's destination in place of its source.
func (o *optimizer) isCaptureHarmless(call ir.Call, captures ir.Captures, t transfer) bool {
	// The callee must not be able to compare the two.
	object := alias.Object(t.dest.ptr)
	if !alias.IsLocalObject(object) {
		return false
	}
	for u := range o.aa.Captures(object) {
		if u == nil || o.aa.MayFollow(call.Value, u.User()) {
			return false
		}
	}
	if captures&ir.CapturesProvenance == 0 && object.Op() == ir.OpAlloca && o.aa.Captured(object) == 0 {
		return true
	}
	source, budget := alias.Around(t.source.ptr), maxScan
	for v := call.Next(); budget > 0; v, budget = v.Next(), budget-1 {
		switch {
		case v.Op() == ir.OpRet || v.Intrinsic() == intrinsic.LifetimeEnd && v.Operand(0) == source.Ptr:
			return true
		case v.IsTerminator() || v != t.read && o.aa.ModRef(v, source) != ir.NoModRef:
			return false
		}
	}
	return false
}

// forwardArguments passes the original in place of a copy that the callee only reads.
func (o *optimizer) forwardArguments(call ir.Call) {
	for i, arg := range call.Args() {
		if !arg.Type().IsPointer() {
			continue
		}
		if byVal, ok := call.AttrAt(ir.OnParam(i), ir.AttrByVal); ok {
			if align := call.NumberAt(ir.OnParam(i), ir.AttrAlign); align != 0 && byVal.Type().HasFixedSize() {
				o.forwardArgument(call, i, byVal.Type().Size(), ir.Align(align))
			}
		} else if slot, ok := arg.AsAlloca(); ok && o.onlyReads(call, i) {
			if size, ok := slot.Size(); ok {
				o.forwardArgument(call, i, size, slot.Align())
			}
		}
	}
}

// onlyReads reports whether what argument i points to stays as it is during the call, and is forgotten after it.
func (o *optimizer) onlyReads(call ir.Call, i int) bool {
	return call.ArgAccess(i) == ir.Ref && call.Captures(i) == 0 && !call.IsVolatile() && !call.IsAssumeLike() &&
		(call.HasAt(ir.OnParam(i), ir.AttrNoAlias) || !o.aa.MayWrite(call.Value, alias.Around(call.Arg(i))))
}

func (o *optimizer) forwardArgument(call ir.Call, i int, size uint64, align ir.Align) {
	graph := o.graph()
	if _, ok := graph.AccessOf(call.Value); !ok {
		return
	}
	arg := alias.Location{Ptr: call.Arg(i), Size: alias.Exactly(size)}
	writer := graph.Instr(graph.ClobberBefore(arg, call.Value))
	if writer == nil || writer.Intrinsic() != intrinsic.Memcpy || writer.IsVolatile() {
		return
	}
	m, _ := writer.AsMemIntrinsic()
	origin := alias.Location{Ptr: m.Source(), Size: arg.Size}
	if offset, ok := membytes.Within(o.aa, arg, alias.DestOf(m)); !ok || offset != 0 || origin.Ptr.Type() != arg.Ptr.Type() || origin.Ptr == arg.Ptr {
		return
	}
	// The original may be at null, which the callee need not be able to read.
	if call.Function().Has(ir.AttrNullPointerIsValid) && !alias.IsIdentified(alias.Object(origin.Ptr)) {
		return
	}
	isCopied := call.HasAt(ir.OnParam(i), ir.AttrByVal)
	if o.isWrittenBetween(origin, writer, call.Value) || !isCopied && o.aa.MayWrite(call.Value, origin) || !raiseAlign(sourceOf(m), align) {
		return
	}
	call.SetOperand(i, origin.Ptr)
	dropTags(call.Value)
	graph.AliasingChanged()
	o.count("arguments forwarded")
}
