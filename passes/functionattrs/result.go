package functionattrs

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
)

func (in *inference) inferResult(f *ir.Function, aa alias.Oracle) {
	t := f.Signature().Result()
	if t.IsVoid() || t.IsToken() {
		return
	}
	var returns []*ir.Value
	for b := range f.Blocks() {
		if b.Last().Op() == ir.OpRet {
			returns = append(returns, b.Last())
		}
	}
	if len(returns) == 0 {
		return
	}
	always := func(holds func(q values.Query, v *ir.Value) bool) bool {
		return !slices.ContainsFunc(returns, func(ret *ir.Value) bool { return !holds(values.At(nil, ret), ret.Operand(0)) })
	}
	first, attrs := returns[0].Operand(0), f.Attrs().Result()
	if first.Op() == ir.OpArgument && !first.ArgAttrs().PassesCopy() && f.Attrs().FindParam(ir.AttrReturned) < 0 &&
		!first.ArgAttrs().Has(ir.AttrSRet) && always(func(_ values.Query, v *ir.Value) bool { return v == first }) {
		in.add(f, ir.OnParam(first.ArgIndex()), ir.AttrReturned.Attr())
	}
	nonNull := t.IsPointer() && always(values.Query.IsNonZero)
	if nonNull {
		in.add(f, ir.OnResult, ir.AttrNonNull.Attr())
	}
	if t.IsPointer() && always(func(_ values.Query, v *ir.Value) bool { return isFresh(aa, v) }) {
		in.add(f, ir.OnResult, ir.AttrNoAlias.Attr())
	}
	// Another attribute can turn a well-defined result into poison.
	mayPoison := attrs.Has(ir.AttrRange) || attrs.Has(ir.AttrAlign) || attrs.Has(ir.AttrNoFPClass) || attrs.Has(ir.AttrNonNull) && !nonNull
	if !mayPoison && !f.Has(ir.AttrSanitizeMemory) && always(values.Query.NeverUndefOrPoison) {
		in.add(f, ir.OnResult, ir.AttrNoUndef.Attr())
	}
}

// isFresh reports whether a pointer is null, or to new memory that the function keeps no other way to.
func isFresh(aa alias.Oracle, ptr *ir.Value) bool {
	objects, ok := aa.Objects(ptr)
	return ok && !slices.ContainsFunc(slices.Clone(objects), func(object *ir.Value) bool {
		if object.Op() == ir.OpNull {
			return false
		}
		if !alias.IsNoAliasCall(object) {
			return true
		}
		for u, captures := range aa.Captures(object) {
			if u == nil || u.User().Op() != ir.OpRet && captures&ir.CapturesProvenance != 0 {
				return true
			}
		}
		return false
	})
}
