// Package signature changes the parameters and results of functions whose callers are all known.
package signature

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// A candidate is a function whose signature is ours to choose.
type candidate struct {
	*ir.Function
	calls []ir.Call
}

func candidates(m *ir.Module) (found []candidate) {
	var index *ir.UseIndex
	for _, f := range m.Functions() {
		if !f.Linkage.IsLocal() || f.IsDeclaration() || isRigid(f) {
			continue
		}
		if index == nil {
			index = m.IndexUses(func(g *ir.Global) bool { return g.Linkage.IsLocal() && g.Value().Op() == ir.OpFunction })
		}
		calls, all := index.Calls(f)
		if all && len(calls) > 0 && !slices.ContainsFunc(calls, func(call ir.Call) bool { return call.IsMustTail() || call.Op() == ir.OpCallBr }) {
			found = append(found, candidate{f, calls})
		}
	}
	return found
}

// isRigid reports whether something in f depends on its signature as it is.
func isRigid(f *ir.Function) bool {
	if f.Signature().IsVariadic() || f.Has(ir.AttrNaked) || f.Has(ir.AttrOptNone) || f.Has(ir.AttrPresplitCoroutine) || f.Has(ir.AttrAllocSize) ||
		f.Value().Metadata(ir.MDCallback) != nil {
		return true
	}
	for _, kind := range [...]ir.AttrKind{ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrSwiftError, ir.AttrSwiftAsync, ir.AttrAllocPtr} {
		if f.Attrs().FindParam(kind) >= 0 {
			return true
		}
	}
	for b := range f.Blocks() {
		if before := b.Last().Prev(); b.MustTailCall() != nil || before != nil && before.Intrinsic() == intrinsic.ExperimentalDeoptimize {
			return true
		}
	}
	return false
}

// A plan says what becomes of a signature.
type plan struct {
	params     []newParam
	dropResult bool
	// pass returns the argument for a parameter that has a type of its own.
	pass func(call ir.Call, i int) *ir.Value
}

// A newParam is an old one that stays, or if it has a type something derived from it.
type newParam struct {
	old int
	typ *ir.Type
}

// apply rewrites the function's signature, returns and calls, and returns the old arguments. The uses of
// those that stay are replaced; the others, and the users of a dropped result, get poison from [retire].
func (c candidate) apply(p plan) (old []*ir.Value) {
	m := c.Module()
	result, types := c.Signature().Result(), make([]*ir.Type, len(p.params))
	for i, param := range p.params {
		if types[i] = param.typ; param.typ == nil {
			types[i] = c.Args()[param.old].Type()
		}
	}
	if p.dropResult {
		result = m.Void()
		dropReturnedValues(c.Function)
	}
	c.SetAttrs(p.attrs(m, c.Attrs()))
	old = c.SetSignature(ir.FuncOf(result, types...))
	for _, call := range c.calls {
		p.rewriteCall(call, c.Function)
	}
	for i, param := range p.params {
		if c.Args()[i].SetName(old[param.old].Name()); param.typ == nil {
			old[param.old].ReplaceAllUsesWith(c.Args()[i])
		}
	}
	forbidDebuggerCalls(c.Function)
	return old
}

// retire gives poison to what still uses values that are gone.
func retire(values ...*ir.Value) {
	for _, v := range values {
		v.ReplaceAllUsesWith(ir.Poison(v.Type()))
	}
}

func dropReturnedValues(f *ir.Function) {
	for b := range f.Blocks() {
		if ret := b.Last(); ret.Op() == ir.OpRet {
			ir.Before(ret).RetVoid().TakeRecords(ret)
			ret.Erase()
		}
	}
}

func (p plan) attrs(m *ir.Module, old *ir.AttrList) *ir.AttrList {
	params, onResult := make([]*ir.AttrSet, len(p.params)), old.Result()
	onFunc := old.Func().Without(m, ir.AttrAllocSize, ir.AttrAllocKind)
	for i, param := range p.params {
		if param.typ != nil {
			if memory := onFunc.Memory(); param.typ.IsPointer() && memory != ir.AnyMemory { // other memory becomes an argument's
				onFunc = onFunc.With(m, (memory | (memory.At(ir.OtherMem) | memory.At(ir.ErrnoMem)).On(ir.ArgMem)).Attr())
			}
			continue
		}
		if params[i] = old.Param(param.old); p.dropResult {
			params[i] = params[i].Without(m, ir.AttrReturned)
		}
		if i > 1 { // where sret cannot stand
			params[i] = params[i].Without(m, ir.AttrSRet)
		}
	}
	if p.dropResult {
		onResult = nil
	}
	return m.AttrList(onFunc, onResult, params...)
}

func (p plan) rewriteCall(call ir.Call, callee *ir.Function) {
	spec := call.Spec()
	spec.Signature, spec.Attrs, spec.Args = callee.Signature(), p.attrs(call.Module(), call.Attrs()), make([]*ir.Value, len(p.params))
	for i, param := range p.params {
		if spec.Args[i] = call.Arg(param.old); param.typ != nil {
			spec.Args[i] = p.pass(call, i)
		}
	}
	made := call.Rebuild(spec)
	if p.dropResult {
		made.KeepMetadata(ir.MDProf, ir.MDAliasScope, ir.MDNoAlias)
		retire(call.Value)
	} else if call.HasResult() {
		call.ReplaceAllUsesWith(made.Value)
	}
	local.Erase(call.Value)
}

// forbidDebuggerCalls tells debuggers that f no longer takes what its source says.
func forbidDebuggerCalls(f *ir.Function) {
	const noCall = 3 // DW_CC_nocall
	subprogram := f.Subprogram()
	t := subprogram.Ref(di.FieldType)
	if !t.Is(di.SubroutineType) || !subprogram.IsDistinct() {
		return
	}
	ints := slices.Clone(t.Ints())
	convention, _, _ := di.SubroutineType.Slot(di.FieldCC)
	ints[convention] = noCall
	slot, _, _ := di.Subprogram.Slot(di.FieldType)
	subprogram.SetOperand(slot, f.Module().MDNode(di.SubroutineType, t.Operands(), ints))
}
