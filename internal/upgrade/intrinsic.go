package upgrade

import (
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A rewrite replaces one call of an old declaration, or reports that it cannot.
type rewrite func(call ir.Call) bool

// upgradeIntrinsics gives each declaration of an intrinsic its current name, type and attributes.
// New declarations go at the end of the module, in the order in which LLVM puts them there.
func upgradeIntrinsics(m *ir.Module) {
	var uses *ir.UseIndex
	var replaced []*ir.Global
	for _, f := range m.Functions() {
		if !f.IsIntrinsic() || !f.IsDeclaration() {
			continue
		}
		replace := rewriteFor(f)
		if replace == nil {
			continue
		}
		if uses == nil {
			uses = m.IndexUses(nil)
		}
		if replaceCalls(f, uses.Of(f.Value()), replace) {
			replaced = append(replaced, &f.Global)
		}
	}
	m.Remove(replaced...)
}

// replaceCalls reports whether no use of f is left.
func replaceCalls(f *ir.Function, uses []ir.GlobalUse, replace rewrite) bool {
	all := true
	for _, use := range slices.Backward(uses) {
		u := use.Operand
		if u == nil || u.Value() != f.Value() || u.User().Op() != ir.OpCall && u.User().Op() != ir.OpInvoke || !u.IsCallee() {
			all = false
			continue
		}
		call := ir.Call{Value: u.User()}
		all = call.Target() == f && call.Check() == nil && replace(call) && all
	}
	return all
}

// rewriteFor returns nil if f's name and type are current, or are beyond repair.
func rewriteFor(f *ir.Function) rewrite {
	name := strings.TrimPrefix(f.Name(), intrinsic.Prefix)
	id := f.Intrinsic()
	if id == intrinsic.None {
		id = renamed(name)
	}
	if id == intrinsic.None {
		return rewriteRetired(name)
	}
	overloads, err := ir.MatchIntrinsic(id, f.Signature())
	switch {
	case err != nil:
		return rewriteRetyped(f, id)
	case ir.IsIntrinsicName(f.Name(), id, overloads):
		f.SetAttrs(ir.IntrinsicAttrs(id, f.Signature()))
		return nil
	}
	current := declare(f.Module(), id, f.Signature())
	if current == nil {
		return nil
	}
	current.Conv = f.Conv
	return func(call ir.Call) bool {
		call.SetCallee(current.Value())
		return true
	}
}

// formerNames lists how the names of intrinsics once began, and how they begin now.
var formerNames = [...][2]string{
	{"experimental.vector.reduce.v2.", "vector.reduce."},
	{"experimental.vector.", "vector."},
	{"experimental.stepvector", "stepvector"},
	{"flt.rounds", "get.rounding"},
	{"invariant.group.barrier", "launder.invariant.group"},
	{"aarch64.thread.pointer", "thread.pointer"},
	{"arm.thread.pointer", "thread.pointer"},
	{"aarch64.rbit", "bitreverse"},
	{"arm.rbit", "bitreverse"},
	{"aarch64.neon.rbit", "bitreverse"},
	{"aarch64.neon.frintn", "roundeven"},
	{"nvvm.brev32", "bitreverse"},
	{"nvvm.brev64", "bitreverse"},
	{"nvvm.popc.i", "ctpop"},
	{"wasm.fma.", "wasm.relaxed.madd."},
	{"wasm.fms.", "wasm.relaxed.nmadd."},
	{"wasm.laneselect.", "wasm.relaxed.laneselect."},
	{"wasm.dot.i8x16.", "wasm.relaxed.dot.i8x16."},
}

// renamed returns the intrinsic that once had this name, or None.
func renamed(name string) intrinsic.ID {
	// Before "v2" these two ignored their start value unless they were ordered.
	if strings.HasPrefix(name, "experimental.vector.reduce.fadd") || strings.HasPrefix(name, "experimental.vector.reduce.fmul") {
		return intrinsic.None
	}
	for _, names := range formerNames {
		if rest, ok := strings.CutPrefix(name, names[0]); ok {
			return intrinsic.Lookup(intrinsic.Prefix + names[1] + rest)
		}
	}
	return intrinsic.None
}

// declare returns the declaration of an intrinsic with this signature, or nil if it has no such
// signature. Whatever else has the name is renamed.
func declare(m *ir.Module, id intrinsic.ID, signature *ir.Type) *ir.Function {
	overloads, err := ir.MatchIntrinsic(id, signature)
	if err != nil {
		return nil
	}
	if g := m.Lookup(ir.IntrinsicName(id, overloads...)); g != nil && (g.ValueType() != signature || g.Value().Op() != ir.OpFunction) {
		g.SetName(g.Name() + ".old")
	}
	return m.Intrinsic(id, overloads...)
}

// replaceWith puts a plain call of f in the place of an old call.
func replaceWith(old ir.Call, f *ir.Function, args ...*ir.Value) ir.Call {
	was := old.Spec()
	spec := &ir.CallSpec{Op: old.Op(), Callee: f.Value(), Args: args, Targets: was.Targets, Bundles: was.Bundles}
	call := ir.Before(old.Value).CallWith(spec)
	call.TakeRecords(old.Value)
	call.TakeName(old.Value)
	call.SetPos(old.Pos())
	old.ReplaceAndErase(call.Value)
	return call
}
