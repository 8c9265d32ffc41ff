package ir

import (
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

var intrinsicFnAttrs = [...]struct {
	flag intrinsic.FnAttrs
	kind AttrKind
}{
	{intrinsic.Cold, AttrCold}, {intrinsic.Convergent, AttrConvergent}, {intrinsic.NoCallback, AttrNoCallback},
	{intrinsic.NoCreateUndefOrPoison, AttrNoCreateUndefOrPoison}, {intrinsic.NoDuplicate, AttrNoDuplicate},
	{intrinsic.NoFree, AttrNoFree}, {intrinsic.NoMerge, AttrNoMerge}, {intrinsic.NoReturn, AttrNoReturn},
	{intrinsic.NoSync, AttrNoSync}, {intrinsic.NoUnwind, AttrNoUnwind}, {intrinsic.Speculatable, AttrSpeculatable},
	{intrinsic.StrictFP, AttrStrictFP}, {intrinsic.WillReturn, AttrWillReturn},
}

var intrinsicParamAttrs = [...]struct {
	flag intrinsic.ParamAttrs
	kind AttrKind
}{
	{intrinsic.ImmArg, AttrImmArg}, {intrinsic.NoAlias, AttrNoAlias}, {intrinsic.NoUndef, AttrNoUndef},
	{intrinsic.NonNull, AttrNonNull}, {intrinsic.ReadNone, AttrReadNone}, {intrinsic.ReadOnly, AttrReadOnly},
	{intrinsic.Returned, AttrReturned}, {intrinsic.WriteOnly, AttrWriteOnly},
	{intrinsic.NoCapture, AttrCaptures}, // whose number 0 is captures(none)
}

// IntrinsicAttrs returns the attributes of an intrinsic's declaration. signature must be one that
// [MatchIntrinsic] accepts.
func IntrinsicAttrs(id intrinsic.ID, signature *Type) *AttrList {
	m := signature.module
	attrs := make([]Attr, 0, 16)
	for _, a := range intrinsicFnAttrs {
		if id.FnAttrs()&a.flag != 0 {
			attrs = append(attrs, a.kind.Attr())
		}
	}
	if memory := id.Memory(); memory != intrinsic.AnyMemory {
		// The table has two bits for each of these three, in the order of ModRef.
		arg, inaccessible, other := ModRef(memory&3), ModRef(memory>>2&3), ModRef(memory>>4)
		attrs = append(attrs, other.Everywhere().With(ArgMem, arg).With(InaccessibleMem, inaccessible).Attr())
	}
	sets := append(make([]*AttrSet, 0, 16), m.AttrSet(attrs...), intrinsicParamSet(id.Result(), signature.elem))
	for i, t := range signature.fields {
		sets = append(sets, intrinsicParamSet(id.Param(i), t))
	}
	return m.attrList(sets)
}

func intrinsicParamSet(p intrinsic.Param, t *Type) *AttrSet {
	attrs := make([]Attr, 0, 8)
	for _, a := range intrinsicParamAttrs {
		if p.Attrs&a.flag != 0 {
			attrs = append(attrs, a.kind.Attr())
		}
	}
	if p.Align != 0 {
		attrs = append(attrs, AttrAlign.Of(uint64(p.Align)))
	}
	if p.Attrs&intrinsic.Range != 0 {
		attrs = append(attrs, AttrRange.OfIntervals(Interval{apint.NewSigned(t.Width(), p.Lo), apint.NewSigned(t.Width(), p.Hi)}))
	}
	return t.module.AttrSet(attrs...)
}
