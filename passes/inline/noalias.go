package inline

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// A noalias parameter holds only while its call runs. Inlining keeps the promise as a scope: accesses
// through the parameter are in it, and those known not to be through it do not alias it.

const (
	maxNoAliasParams = 8
	// maxScopesPerList keeps lists from growing with each level of inlining.
	maxScopesPerList = 16
)

// A paramSet has a bit for each noalias parameter.
type paramSet uint8

// A scopedAccess says which of the parameters an instruction may access memory through.
type scopedAccess struct {
	copy      *ir.Value
	through   paramSet
	exclusive bool // it accesses nothing else
}

func (x *expansion) markNoAlias(c *pipeline.Context) {
	params := make([]*ir.Value, 0, maxNoAliasParams)
	for _, param := range x.callee.Args() {
		if len(params) < maxNoAliasParams && param.ArgAttrs().Has(ir.AttrNoAlias) && param.HasUses() {
			params = append(params, param)
		}
	}
	if len(params) == 0 || len(x.made) < 3 || !x.callee.Memory().Overall().Writes() {
		return
	}
	accesses := x.classify(alias.Of(c.Focus(x.callee)), params)
	// A scope is worth having only if it tells two accesses apart.
	var inside, outside paramSet
	for _, a := range accesses {
		if outside |= ^a.through; a.exclusive {
			inside |= a.through
		}
	}
	if useful := inside & outside; useful != 0 {
		x.applyScopes(accesses, useful)
	}
}

func (x *expansion) classify(aa alias.Oracle, params []*ir.Value) (accesses []scopedAccess) {
	var captured paramSet
	for i, param := range params {
		if aa.Captured(param)&ir.CapturesProvenance != 0 {
			captured |= 1 << i
		}
	}
	for _, made := range x.made {
		v := made.original
		if v.Op().IsPure() || v.Access() == ir.NoModRef || v.IsAssumeLike() || v.Op() == ir.OpFence {
			continue
		}
		a := scopedAccess{copy: made.copy, exclusive: true}
		if access, ok := v.AsAccess(); ok {
			a.add(aa, access.Pointer(), params, captured)
		} else if call, ok := v.AsCall(); ok && !call.HasBundles() {
			a.addCall(aa, call, params, captured)
		} else {
			continue
		}
		accesses = append(accesses, a)
	}
	return accesses
}

func (a *scopedAccess) addCall(aa alias.Oracle, call ir.Call, params []*ir.Value, captured paramSet) {
	if !call.Memory().OnlyTouches(ir.ArgMem) {
		a.through, a.exclusive = captured, false
	}
	for _, arg := range call.Args() {
		if arg.Type().Scalar().IsPointer() {
			a.add(aa, arg, params, captured)
		}
	}
}

func (a *scopedAccess) add(aa alias.Oracle, ptr *ir.Value, params []*ir.Value, captured paramSet) {
	objects, ok := aa.Objects(ptr)
	if !ok || !ptr.Type().IsPointer() {
		a.through, a.exclusive = ^paramSet(0), false
		return
	}
	for _, object := range objects {
		if i := slices.Index(params, object); i >= 0 {
			a.through |= 1 << i
			continue
		}
		a.exclusive = false
		switch {
		case object.Op() == ir.OpArgument || object.IsConstant() || alias.IsIdentified(object):
		case object.Op() == ir.OpLoad || object.Op() == ir.OpIntToPtr:
			a.through |= captured
		default:
			a.through = ^paramSet(0)
		}
	}
}

func (x *expansion) applyScopes(accesses []scopedAccess, useful paramSet) {
	m := x.call.Module()
	domain := m.NewSelfNamed()
	var scopes [maxNoAliasParams]*ir.Metadata
	for i := range scopes {
		if useful&(1<<i) != 0 {
			scopes[i] = m.NewSelfNamed(domain)
			x.before(x.copies[0].First()).Intrinsic(intrinsic.ExperimentalNoaliasScopeDecl, nil, m.MetadataOperand(m.MDTuple(scopes[i])))
		}
	}
	extend := func(v *ir.Value, kind ir.MDKind, set paramSet) {
		list := make([]*ir.Metadata, 0, maxScopesPerList+maxNoAliasParams)
		if old := v.Metadata(kind); old != nil {
			list = append(list, old.Operands()...)
		}
		if set == 0 || len(list) >= maxScopesPerList {
			return
		}
		for i, scope := range scopes {
			if set&(1<<i) != 0 {
				list = append(list, scope)
			}
		}
		v.SetMetadata(kind, m.MDTuple(list...))
	}
	for _, a := range accesses {
		extend(a.copy, ir.MDNoAlias, useful&^a.through)
		if a.exclusive && a.through&^useful == 0 {
			extend(a.copy, ir.MDAliasScope, a.through)
		}
	}
}
