package inline

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/scopes"
	"github.com/ir-opt/iropt/pipeline"
)

// An expansion replaces one call by its callee's body. Its storage is reused for the next.
type expansion struct {
	copier
	call    ir.Call
	callee  *ir.Function
	renamer scopes.Renamer

	hasCopiedArguments bool
	returns, allocas   []*ir.Value
	promising          []ir.Call
}

// expand inlines a call, and returns the calls in the new code that are worth a decision. Those of a
// finished callee were refused once, so they are only if the arguments have told something about them.
func (x *expansion) expand(c *pipeline.Context, call ir.Call, allCalls bool) []ir.Call {
	x.call, x.callee, x.Suffix = call, call.Target(), ".i"
	x.returns, x.allocas, x.promising, x.hasCopiedArguments = x.returns[:0], x.allocas[:0], x.promising[:0], false
	x.Reset()
	x.renamer.Reset()
	for i, param := range x.callee.Args() {
		x.Map(param, x.argument(i, param.ArgAttrs()))
	}
	x.copyBody(x.callee, call.Function())
	x.adapt(allCalls)
	x.markNoAlias(c)
	x.manageStack()
	x.joinFunclet()
	if call.Op() == ir.OpInvoke {
		x.forwardExceptions()
		x.call = local.InvokeToCall(call)
	}
	x.splice()
	return x.promising
}

// argument returns what stands for a parameter. A byval one is a copy that is taken at the call.
func (x *expansion) argument(i int, attrs *ir.AttrSet) *ir.Value {
	arg, t := x.call.Arg(i), attrs.Type(ir.AttrByVal)
	if t == nil {
		return arg
	}
	align := max(ir.Align(attrs.Number(ir.AttrAlign)), t.Align())
	// Only a write or a look at the address can tell the copy from the original.
	if !x.callee.Memory().Overall().Writes() && attrs.Captures() == 0 && arg.KnownAlign() >= align {
		return arg
	}
	m := arg.Module()
	entry := ir.Before(x.call.Function().Entry().First())
	entry.Loc = nil
	slot := entry.Alloca(t).SetAlign(max(align, t.PrefAlign())).SetName(arg.Name())
	size := ir.ConstUint(m.Int(64), t.StoreSize())
	memcpy := ir.Before(x.call.Value).Intrinsic(intrinsic.Memcpy, []*ir.Type{slot.Type(), arg.Type(), size.Type()}, slot, arg, size, m.Bool(false))
	memcpy.AddAttrs(ir.OnParam(0), ir.AttrAlign.Of(uint64(slot.Align())))
	x.hasCopiedArguments = true
	return slot
}

// adapt makes each copied instruction true of its new function.
func (x *expansion) adapt(allCalls bool) {
	var debug *debuginfo.Inlining
	if x.call.Loc() != nil || x.callee.Subprogram() != nil {
		debug = debuginfo.NewInlining(x.call.Value, x.callee)
	}
	for _, made := range x.made {
		v := made.copy
		if debug != nil {
			debug.Instr(v)
		}
		x.renamer.Apply(v)
		switch v.Op() {
		case ir.OpRet:
			x.returns = append(x.returns, v)
		case ir.OpAlloca:
			x.allocas = append(x.allocas, v)
		case ir.OpCall, ir.OpInvoke:
			call := ir.Call{Value: v}
			x.adaptCall(call)
			if _, callee := definedCallee(v); callee != nil && (allCalls || hasLearnt(v, made.original)) {
				x.promising = append(x.promising, call)
			}
		}
	}
}

func (x *expansion) adaptCall(call ir.Call) {
	// A tail call promised to leave the callee's allocas alone, which says nothing of the caller's.
	if call.Tail() == ir.Tail && (x.call.Tail() != ir.Tail || x.hasCopiedArguments) {
		call.SetTail(ir.TailUnmarked)
	}
	if call.Op() == ir.OpCall && x.call.Has(ir.AttrNoUnwind) && !call.Has(ir.AttrNoUnwind) {
		call.AddAttrs(ir.OnFunc, ir.AttrNoUnwind.Attr())
	}
}

// hasLearnt reports whether an operand of a copied call has become a constant or part of an alloca.
func hasLearnt(copied, original *ir.Value) bool {
	for i, operand := range copied.Operands() {
		was := original.Operand(i)
		if operand.IsConstant() && !was.IsConstant() || operand.Type().IsPointer() && isInAlloca(operand) && !isInAlloca(was) {
			return true
		}
	}
	return false
}

// replaced notes that one copied call has taken another's place.
func (x *expansion) replaced(old, with ir.Call) {
	for i := len(x.promising) - 1; i >= 0; i-- {
		if x.promising[i] == old {
			x.promising[i] = with
			return
		}
	}
}

// splice puts the copied blocks in the call's place.
func (x *expansion) splice() {
	call, entry := x.call.Value, x.copies[0]
	entry.First().TakeRecords(call)
	var result *ir.Value
	if len(x.returns) == 1 && call.HasResult() {
		result = x.returns[0].Operand(0)
	}
	if len(x.copies) == 1 && len(x.returns) == 1 {
		call.Block().Splice(call, entry.First(), nil)
		x.returns[0].Erase()
		ir.EraseBlocks(entry)
	} else {
		result = x.spliceBlocks(result)
	}
	if call.HasResult() {
		if result == nil || result == call { // nothing returns, or the call is unreachable
			result = ir.Poison(call.Type())
		}
		call.ReplaceAllUsesWith(result)
	}
	call.Erase()
}

func (x *expansion) spliceBlocks(result *ir.Value) *ir.Value {
	call, entry := x.call.Value, x.copies[0]
	head, tail := splitAt(call, x.callee)
	head.Splice(nil, entry.First(), nil)
	for succ := range head.Succs() {
		succ.ReplacePhiBlock(entry, head)
	}
	ir.EraseBlocks(entry)
	for _, b := range x.copies[1:] {
		b.MoveBefore(tail)
	}
	var phi ir.Phi
	if len(x.returns) > 1 && call.HasResult() {
		phi = tail.NewPhi(call.Type(), len(x.returns))
		phi.TakeName(call)
		result = phi.Value
	}
	for _, ret := range x.returns {
		if phi.Value != nil {
			phi.AddIncoming(ret.Operand(0), ret.Block())
		}
		ir.Before(ret).Br(tail).TakeRecords(ret)
		ret.Erase()
	}
	return result
}

// splitAt cuts the call's block in two, and returns the halves with no branch between them. It moves the
// part before the call, which is short because calls are inlined in order.
func splitAt(call *ir.Value, callee *ir.Function) (head, tail *ir.Block) {
	tail = call.Block()
	name := ""
	if tail.Name() != "" {
		name = callee.Name() + ".exit"
	}
	if tail.IsAddressTaken() {
		head, tail = tail, tail.SplitBefore(call, name)
		head.Last().Erase()
		return head, tail
	}
	head = tail.Function().NewUnplacedBlock(tail.Name())
	head.MoveBefore(tail)
	head.Splice(nil, tail.First(), call)
	tail.Label().ReplaceAllUsesWith(head.Label())
	tail.SetName(name)
	return head, tail
}
