package coro

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// Cleanup is the pass coro-cleanup.
var Cleanup = pipeline.ModulePass{
	Name:     "coro-cleanup",
	Doc:      "Lowers the coroutine intrinsics that are left after splitting and elision.",
	Run:      runCleanup,
	Required: true,
}

var leftovers = []intrinsic.ID{
	intrinsic.CoroID, intrinsic.CoroAlloc, intrinsic.CoroBegin, intrinsic.CoroFree, intrinsic.CoroSubfnAddr, intrinsic.CoroNoop,
}

func runCleanup(c *pipeline.Context, m *ir.Module) (change pipeline.Change) {
	if !declaresAny(m, leftovers...) {
		return pipeline.Unchanged
	}
	var noop *ir.Value
	for _, f := range definitions(m) {
		calls := callsOf(f, leftovers...)
		if len(calls) == 0 || f.Has(ir.AttrPresplitCoroutine) {
			continue
		}
		for _, call := range calls {
			if call.Intrinsic() != intrinsic.CoroNoop {
				replace(call.Value, lowerLeftover(call))
				continue
			}
			if noop == nil {
				noop = addNoopFrame(m)
			}
			call.ReplaceAndErase(noop)
		}
		removeDeadPaths(f)
		change = pipeline.ChangedCFG
	}
	return change
}

// replace is ReplaceAndErase for an instruction that in unreachable code may stand for itself.
func replace(v, with *ir.Value) {
	if with == v {
		with = ir.Poison(v.Type())
	}
	v.ReplaceAndErase(with)
}

func lowerLeftover(call ir.Call) *ir.Value {
	m := call.Module()
	switch call.Intrinsic() {
	case intrinsic.CoroID:
		return ir.Zero(m.Token())
	case intrinsic.CoroAlloc:
		return m.Bool(true)
	case intrinsic.CoroSubfnAddr:
		b, which := ir.Before(call.Value), resume
		if !call.Arg(1).IsZero() {
			which = destroy
		}
		return b.Load(m.Ptr(), offsetBy(b, call.Arg(0), partOffset(m, which)))
	}
	return call.Arg(1) // the memory that is begun in or freed
}

// addNoopFrame adds the frame of a coroutine that does nothing when it is resumed or destroyed.
func addNoopFrame(m *ir.Module) *ir.Value {
	part := ir.NewFunction("__NoopCoro_ResumeDestroy", partSignature(m), m.Layout().ProgramAddrSpace())
	part.Conv = ir.ConvFast
	part.MakeLocal(ir.Internal)
	ir.AtEnd(part.NewBlock("entry")).RetVoid()
	m.Add(&part.Global)

	address := genericAddress(&part.Global)
	frame := newPrivateConstant("NoopCoro.Frame.Const", ir.ConstAggregate(m.Struct(m.Ptr(), m.Ptr()), address, address))
	m.Add(frame)
	return genericAddress(frame)
}

func newPrivateConstant(name string, init *ir.Value) *ir.Global {
	g := ir.NewGlobal(ir.OpVariable, name, init.Type(), init.Module().Layout().GlobalsAddrSpace())
	g.SetInit(init)
	g.MakeLocal(ir.Private)
	g.Constant = true
	return g
}

// genericAddress returns g's address in address space 0, which the intrinsics work in.
func genericAddress(g *ir.Global) *ir.Value {
	if ptr := g.Module().Ptr(); g.Value().Type() != ptr {
		return ir.ConstCast(ir.OpAddrSpaceCast, g.Value(), ptr)
	}
	return g.Value()
}
