package reduce

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// directCalls returns the calls of each function by its own type.
func directCalls(m *ir.Module) map[*ir.Function][]ir.Call {
	calls := map[*ir.Function][]ir.Call{}
	for _, f := range m.Functions() {
		for v := range f.Instrs() {
			if call, ok := v.AsCall(); ok && call.Target() != nil {
				calls[call.Target()] = append(calls[call.Target()], call)
			}
		}
	}
	return calls
}

// A signatureChange is what happens to the type of one function.
type signatureChange struct {
	dropped    []*ir.Value // arguments
	promoted   []*ir.Value // instructions that become arguments, for which callers pass zero
	dropResult bool
}

// changeSignatures makes the changes that plan returns, and mends the direct calls.
func changeSignatures(m *ir.Module, plan func(*ir.Function) signatureChange) {
	calls := directCalls(m)
	for _, f := range m.Functions() {
		if f.IsIntrinsic() {
			continue
		}
		if change := plan(f); change.dropped != nil || change.promoted != nil || change.dropResult {
			change.apply(f, calls[f])
		}
	}
}

func (s signatureChange) apply(f *ir.Function, calls []ir.Call) {
	m, fixed := f.Module(), len(f.Args())
	result, makeType := f.Signature().Result(), ir.FuncOf
	if s.dropResult {
		result = m.Void()
	}
	if f.Signature().IsVariadic() {
		makeType = ir.VariadicFuncOf
	}
	var types []*ir.Type
	var zeros []*ir.Value
	kept := slices.DeleteFunc(slices.Clone(f.Args()), func(arg *ir.Value) bool { return slices.Contains(s.dropped, arg) })
	sources := slices.Concat(kept, s.promoted)
	for _, v := range sources {
		types, zeros = append(types, v.Type()), append(zeros, zero(v.Type()))
	}
	mapAttrs := func(old *ir.AttrList) *ir.AttrList {
		var params []*ir.AttrSet
		for _, arg := range kept {
			params = append(params, old.Param(arg.ArgIndex()))
		}
		if s.dropResult {
			return m.AttrList(old.Func(), nil, params...)
		}
		return m.AttrList(old.Func(), old.Result(), params...)
	}

	signature := makeType(result, types...)
	for _, call := range calls {
		if call.Block() == nil || slices.Contains(s.promoted, call.Value) {
			continue
		}
		spec := call.Spec()
		args := slices.Concat(zeros, spec.Args[fixed:])
		for i, arg := range kept {
			args[i] = call.Arg(arg.ArgIndex())
		}
		spec.Signature, spec.Args, spec.Attrs = signature, args, mapAttrs(spec.Attrs)
		if rebuilt := call.Rebuild(spec); s.dropResult {
			rebuilt.SetName("").SetFlags(0).KeepMetadata()
			replace(call.Value, zero(call.Type()))
		} else {
			replace(call.Value, rebuilt.Value)
		}
	}
	f.SetAttrs(mapAttrs(f.Attrs()))
	for _, arg := range s.dropped {
		arg.ReplaceAllUsesWith(zero(arg.Type()))
	}
	f.SetSignature(signature)
	for i, source := range sources {
		arg := f.Args()[i].SetName(source.Name())
		if source.IsInstruction() {
			replace(source, arg)
		} else {
			source.ReplaceAllUsesWith(arg)
		}
	}
	for b := range f.Blocks() {
		if s.dropResult && b.Terminator().Op() == ir.OpRet {
			returnInstead(b.Terminator(), result)
		}
	}
}

func removeArguments(m *ir.Module, pick picker) {
	changeSignatures(m, func(f *ir.Function) signatureChange {
		return signatureChange{dropped: picked(slices.Values(f.Args()), pick, func(arg *ir.Value) bool { return arg.Type().IsSized() })}
	})
}

func removeResults(m *ir.Module, pick picker) {
	changeSignatures(m, func(f *ir.Function) signatureChange {
		// Without its result, what a program exits with would be left to chance.
		return signatureChange{dropResult: f.Signature().Result().IsSized() && f.Name() != "main" && pick()}
	})
}

// instrsToArguments removes instructions whose values must stay unknown.
func instrsToArguments(m *ir.Module, pick picker) {
	applies := func(v *ir.Value) bool {
		return isRemovable(v) && v.HasUses() && v.Type().IsSized() && v.Function().Name() != "main"
	}
	changeSignatures(m, func(f *ir.Function) signatureChange {
		return signatureChange{promoted: picked(f.Instrs(), pick, applies)}
	})
}
