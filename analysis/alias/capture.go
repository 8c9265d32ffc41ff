package alias

import (
	"iter"

	"github.com/ir-opt/iropt/ir"
)

// UseCaptures returns what a use of a pointer captures of it, and what it passes on to the user's result.
func UseCaptures(u *ir.Use) (own, result ir.Captures) {
	user := u.User()
	switch user.Op() {
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		if u == (ir.Access{Value: user}).PointerUse() && !user.IsVolatile() {
			return 0, 0
		}
	case ir.OpVAArg:
		return 0, 0
	case ir.OpGEP, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpPhi, ir.OpSelect:
		if user.Type().IsPointer() {
			return 0, ir.CapturesAll
		}
	case ir.OpPtrToAddr:
		return ir.CapturesAddress, 0
	case ir.OpICmp:
		if user.Predicate().IsEquality() && user.Operand(1-u.Index()).Op() == ir.OpNull {
			return ir.CapturesAddressIsNull, 0
		}
		return ir.CapturesAddress, 0
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		return callCaptures(ir.Call{Value: user}, u.Index())
	}
	return ir.CapturesAll, 0
}

func callCaptures(call ir.Call, operand int) (own, result ir.Captures) {
	isArg := operand < call.NumArgs()
	switch {
	case call.IsVolatile():
		return ir.CapturesAll, 0
	case isArg && call.Type().IsPointer() && passedThrough(call) == call.Arg(operand):
		if call.Target() != nil && call.Target().IsIntrinsic() {
			return 0, ir.CapturesAll
		}
		return call.Captures(operand).Otherwise(), ir.CapturesAll
	}
	info := call.Captures(operand)
	own, result = info.Otherwise(), info.ThroughResult()
	if info != 0 && !call.Memory().Overall().Writes() && call.Has(ir.AttrNoUnwind) && call.Has(ir.AttrWillReturn) && !call.HasResult() {
		return 0, 0
	}
	if !call.Type().IsPointer() {
		if call.HasResult() {
			own |= result
		}
		return own, 0
	}
	return own, result &^ own
}

// A derivedPointer is a value whose uses are yet to be looked at.
type derivedPointer struct {
	value  *ir.Value
	shared bool // other objects may flow into it too
}

// maxSharedUses bounds how many uses of phis, selects and call results are followed for one pointer.
// Its other uses belong to it alone, so that following all of them is linear over the function.
const maxSharedUses = 256

// Captures yields each use that captures something of an argument or instruction, or of a pointer
// based on it. If it gives up, it yields a nil use that captures all. The loop may make no query.
func (o Oracle) Captures(ptr *ir.Value) iter.Seq2[*ir.Use, ir.Captures] {
	return func(yield func(*ir.Use, ir.Captures) bool) {
		o.seen.Reset()
		o.derived = append(o.derived[:0], derivedPointer{value: ptr})
		budget := maxSharedUses
		for n := 0; n < len(o.derived); n++ {
			from := o.derived[n]
			for u := from.value.FirstUse(); u != nil; u = u.Next() {
				user := u.User()
				if from.shared {
					budget--
				}
				if budget < 0 || user.ID() == 0 {
					yield(nil, ir.CapturesAll)
					return
				}
				own, result := UseCaptures(u)
				if own == ir.CapturesAddressIsNull && from.value != ptr {
					own = ir.CapturesAddress // an offset pointer's being null tells the address
				}
				if own != 0 && !yield(u, own) {
					return
				}
				if _, met := o.seen.Lookup(user); result != 0 && !met {
					o.seen.Set(user, struct{}{})
					o.derived = append(o.derived, derivedPointer{user, from.shared || user.Op() != ir.OpGEP})
				}
			}
		}
	}
}

// Captured returns all that the function captures of an argument or instruction, by returning it too.
func (o Oracle) Captured(ptr *ir.Value) (all ir.Captures) {
	for _, captures := range o.Captures(ptr) {
		if all |= captures; all == ir.CapturesAll {
			break
		}
	}
	return all
}

// An escape says from where on others can reach an object.
type escape struct {
	reader, writer *ir.Value // the first instruction that lets them read, and write; the object if unknown
	returned       bool

	readerIn, writerIn *ir.Block // where the two were found
}

// isCurrent reports whether the first captures are still where they were. One may be erased, or sink past
// the others once it has turned out to be a call without effects.
func (e *escape) isCurrent() bool {
	return blockOf(e.reader) == e.readerIn && blockOf(e.writer) == e.writerIn
}

func blockOf(v *ir.Value) *ir.Block {
	if v == nil {
		return nil
	}
	return v.Block()
}

func (o Oracle) escapeOf(object *ir.Value) escape {
	if object.ID() == 0 {
		return escape{reader: object, writer: object, returned: true}
	}
	e, ok := o.escapes.Lookup(object)
	if ok && e.isCurrent() {
		return e
	}
	e = escape{}
	floats := false
	for u, captures := range o.Captures(object) {
		if u == nil {
			e = escape{reader: object, writer: object, returned: true}
			break
		}
		switch user := u.User(); {
		case captures&ir.CapturesProvenance == 0 || o.libraryKeepsNothing(u):
		case user.Op() == ir.OpRet:
			e.returned = true
		case !user.HasSideEffects():
			floats = true // a pass may move it either way while this answer is remembered
		case captures&ir.CapturesProvenance == ir.CapturesProvenance:
			e.writer = o.earlier(e.writer, user)
			fallthrough
		default:
			e.reader = o.earlier(e.reader, user)
		}
	}
	// A coroutine returns to its caller before it is resumed, which is an order that its graph does not show.
	if floats || (e.reader != nil || e.returned) && o.function.Has(ir.AttrPresplitCoroutine) {
		e.reader, e.writer = object, object
	}
	e.readerIn, e.writerIn = blockOf(e.reader), blockOf(e.writer)
	o.escapes.Set(object, e)
	return e
}

func (o Oracle) libraryKeepsNothing(u *ir.Use) bool {
	call, ok := u.User().AsCall()
	return ok && u.Index() < call.NumArgs() && o.libraryAttrs(call).Param(u.Index()).Captures() == 0
}

// ReachableBefore returns what can be done to an object through pointers that are not visibly based
// on it, by the time that the instruction at has run. A nil at is the end of the function.
func (o Oracle) ReachableBefore(object, at *ir.Value) ir.ModRef {
	if !IsLocalObject(object) {
		return modRef
	}
	switch e := o.escapeOf(object); {
	case e.reader == nil || o.staysBefore(at, e.reader):
		return ir.NoModRef
	case e.writer == nil || o.staysBefore(at, e.writer):
		return ir.Ref
	}
	return modRef
}
