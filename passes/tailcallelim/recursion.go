package tailcallelim

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A tailCall is a recursive call whose result is returned, perhaps after one operation that can as well be
// done on the way down.
type tailCall struct {
	ir.Call
	accumulate *ir.Value // or nil
}

// asTailCall looks at what follows a call: at most that operation, and then a return or a branch to one.
func asTailCall(call ir.Call) (tail tailCall, ok bool) {
	tail.Call = call
	result, next := call.Value, call.Next()
	if op := next.Op(); op.IsAssociative() && op.IsCommutative() && call.HasOneUse() && call.FirstUse().User() == next {
		tail.accumulate, result, next = next, next, next.Next()
	}
	ret := next
	if next.Op() == ir.OpBr {
		ret = next.Succ(0).FirstNonPhi()
	}
	if ret.Op() != ir.OpRet || !result.HasResult() {
		return tail, ret.Op() == ir.OpRet
	}
	returned := ret.Operand(0)
	if phi, isPhi := returned.AsPhi(); isPhi && ret != next && phi.Block() == ret.Block() {
		returned = phi.ValueFor(call.Block())
	}
	return tail, returned == result && result.HasOneUse()
}

// canLoop reports whether one frame can serve all levels of f's recursion.
func canLoop(f *ir.Function) bool {
	for v := range f.Instrs() {
		if alloca, ok := v.AsAlloca(); ok && !alloca.IsStatic() || v.IsMustTail() || v.IsConvergent() ||
			v.Intrinsic() == intrinsic.ExperimentalDeoptimize {
			return false
		}
	}
	return !f.Signature().IsVariadic() && !slices.ContainsFunc(f.Args(), func(arg *ir.Value) bool {
		return arg.ArgAttrs().PassesCopy() || arg.ArgAttrs().Has(ir.AttrSwiftError)
	})
}

func removeRecursion(f *ir.Function, calls []ir.Call) int {
	var tails []tailCall
	operation := ir.OpInvalid
	for _, call := range calls {
		tail, ok := asTailCall(call)
		if ok && tail.accumulate != nil {
			if ok = operation == ir.OpInvalid || operation == tail.accumulate.Op(); ok {
				operation = tail.accumulate.Op()
			}
		}
		if ok && call.Conv() == f.Conv {
			tails = append(tails, tail)
		}
	}
	if len(tails) == 0 || !canLoop(f) {
		return 0
	}
	l := newLoop(f, operation)
	for _, tail := range tails {
		l.continueFrom(tail)
	}
	l.finish(operation)
	return len(tails)
}

// A loop is the old body of a function, with a phi for each argument.
type loop struct {
	header      *ir.Block
	args        []ir.Phi
	accumulator ir.Phi // or one of nil
}

func newLoop(f *ir.Function, operation ir.Opcode) loop {
	l := loop{header: f.Entry()}
	entry := f.NewUnplacedBlock(l.header.Name())
	entry.MoveBefore(l.header)
	l.header.SetName("tailrecurse")
	for v := range l.header.Instrs() {
		if v.Op() == ir.OpAlloca {
			entry.Append(v)
		}
	}
	ir.AtEnd(entry).Br(l.header)
	b := ir.AtEnd(l.header)
	for _, arg := range f.Args() {
		phi := b.Phi(arg.Type())
		arg.ReplaceAllUsesWith(phi.SetName(arg.Name()))
		phi.AddIncoming(arg, entry)
		l.args = append(l.args, phi)
	}
	if t := f.Signature().Result(); operation != ir.OpInvalid {
		identity := ir.Zero(t)
		if operation == ir.OpMul {
			identity = ir.ConstInt(t, 1)
		} else if operation == ir.OpAnd {
			identity = ir.AllOnes(t)
		}
		l.accumulator = b.Phi(t)
		l.accumulator.AddIncoming(identity, entry)
	}
	return l
}

func (l loop) continueFrom(tail tailCall) {
	from := tail.Block()
	for i, phi := range l.args {
		phi.AddIncoming(tail.Arg(i), from)
	}
	term := from.Last()
	if term.Op() == ir.OpBr {
		term.Succ(0).RemovePhiEntry(from)
	}
	ir.Before(term).Br(l.header)
	term.Erase()
	if step := tail.accumulate; step != nil {
		step.ReplaceOperand(tail.Value, l.accumulator.Value)
		step.DropPoisonAnnotations()
		l.accumulator.AddIncoming(step, from)
	} else if l.accumulator.Value != nil {
		l.accumulator.AddIncoming(l.accumulator.Value, from)
	}
	if tail.HasResult() { // a return that nothing else reaches may still use it
		tail.ReplaceAllUsesWith(ir.Poison(tail.Type()))
	}
	tail.Erase()
}

// finish applies what has been accumulated at the returns that are left, and removes the phis of the
// arguments that never change.
func (l loop) finish(operation ir.Opcode) {
	for b := range l.header.Function().Blocks() {
		if ret := b.Last(); ret.Op() == ir.OpRet && operation != ir.OpInvalid {
			ret.SetOperand(0, ir.Before(ret).Binary(operation, l.accumulator.Value, ret.Operand(0)))
		}
	}
	for _, phi := range l.args {
		if same := phi.CommonValue(); same != nil {
			phi.ReplaceAndErase(same)
		}
	}
}
