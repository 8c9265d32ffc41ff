// Package visit walks IR and calls back for each kind of instruction and of reference. A [Visitor]
// reads, and an [Editor] runs one that replaces and erases. Neither recurses, however deep the IR is.
package visit

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// A Visitor says what to do with each thing that a walk meets. Any field may be nil: the walk
// descends whether or not there is a callback.
//
// For each instruction in order, Instr is called, then the callback of its kind, and then those of
// what it refers to.
type Visitor struct {
	// Enter sees each block before its instructions.
	Enter func(*ir.Block)
	Instr func(*ir.Value)

	// Each instruction is of one of these kinds.
	Return      func(*ir.Value)
	Branch      func(*ir.Value) // br and indirectbr
	Switch      func(ir.Switch)
	Unreachable func(*ir.Value)
	Exception   func(*ir.Value) // the pads, the returns from them, catchswitch and resume
	Call        func(ir.Call)   // call, invoke and callbr
	Unary       func(*ir.Value) // fneg and freeze
	Binary      func(*ir.Value)
	Compare     func(*ir.Value)
	Cast        func(*ir.Value)
	Select      func(*ir.Value)
	Phi         func(ir.Phi)
	Alloca      func(ir.Alloca)
	Load        func(ir.Access)
	Store       func(ir.Access)
	Atomic      func(ir.Access) // cmpxchg and atomicrmw
	Fence       func(*ir.Value)
	GEP         func(ir.GEP)
	Vector      func(*ir.Value) // extractelement, insertelement and shufflevector
	Aggregate   func(*ir.Value) // extractvalue and insertvalue
	VAArg       func(*ir.Value)

	// These see each reference: by an instruction, by a global, or by a constant or node that is met.
	Function func(*ir.Function)
	Global   func(*ir.Global) // variables, aliases and ifuncs
	Block    func(*ir.Block)  // by a terminator, a phi or a block's address

	// These are shared, so each is seen once in a walk, before its parts.
	Constant func(*ir.Value) // other than globals
	Type     func(*ir.Type)
	Node     func(*ir.Metadata) // metadata is entered only if this is set
}

// Module visits every global of m, and its named metadata.
func Module(m *ir.Module, v Visitor) { Parts(slices.Collect(m.Globals()), m.NamedMetadata(), v) }

// Function visits what f refers to, and its body. It reads no other function's body.
func Function(f *ir.Function, v Visitor) { Parts([]*ir.Global{&f.Global}, nil, v) }

// Parts visits some of a module's globals and named metadata, in the order given.
func Parts(globals []*ir.Global, lists []*ir.NamedMetadata, v Visitor) {
	w := walker{Visitor: v}
	for _, g := range globals {
		w.global(g)
	}
	for _, list := range lists {
		for _, n := range list.Nodes {
			w.addNode(n)
		}
	}
	w.drain()
}

// Value visits one instruction or constant, and what it refers to.
func Value(value *ir.Value, v Visitor) {
	w := walker{Visitor: v}
	if value.IsInstruction() {
		w.instr(value)
		return
	}
	w.addOperand(value)
	w.drain()
}

// dispatch calls back for the kind of an instruction.
func (v *Visitor) dispatch(instr *ir.Value) {
	switch op := instr.Op(); {
	case op.IsBinary():
		notify(v.Binary, instr)
	case op.IsCompare():
		notify(v.Compare, instr)
	case op.IsCast():
		notify(v.Cast, instr)
	case op.IsCall():
		notify(v.Call, ir.Call{Value: instr})
	}
	switch instr.Op() {
	case ir.OpRet:
		notify(v.Return, instr)
	case ir.OpBr, ir.OpCondBr, ir.OpIndirectBr:
		notify(v.Branch, instr)
	case ir.OpSwitch:
		notify(v.Switch, ir.Switch{Value: instr})
	case ir.OpUnreachable:
		notify(v.Unreachable, instr)
	case ir.OpLandingPad, ir.OpCatchPad, ir.OpCleanupPad, ir.OpCatchRet, ir.OpCleanupRet, ir.OpCatchSwitch, ir.OpResume:
		notify(v.Exception, instr)
	case ir.OpFNeg, ir.OpFreeze:
		notify(v.Unary, instr)
	case ir.OpSelect:
		notify(v.Select, instr)
	case ir.OpPhi:
		notify(v.Phi, ir.Phi{Value: instr})
	case ir.OpAlloca:
		notify(v.Alloca, ir.Alloca{Value: instr})
	case ir.OpLoad:
		notify(v.Load, ir.Access{Value: instr})
	case ir.OpStore:
		notify(v.Store, ir.Access{Value: instr})
	case ir.OpCmpXchg, ir.OpAtomicRMW:
		notify(v.Atomic, ir.Access{Value: instr})
	case ir.OpFence:
		notify(v.Fence, instr)
	case ir.OpGEP:
		notify(v.GEP, ir.GEP{Value: instr})
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		notify(v.Vector, instr)
	case ir.OpExtractValue, ir.OpInsertValue:
		notify(v.Aggregate, instr)
	case ir.OpVAArg:
		notify(v.VAArg, instr)
	}
}

func notify[T any](callback func(T), about T) {
	if callback != nil {
		callback(about)
	}
}
