package ir

import (
	"github.com/ir-opt/iropt/internal/prototype"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

var intrinsicFnAttrs = [...]struct {
	flag prototype.FnAttrs
	kind AttrKind
}{
	{prototype.Cold, AttrCold}, {prototype.Convergent, AttrConvergent}, {prototype.NoCallback, AttrNoCallback},
	{prototype.NoCreateUndefOrPoison, AttrNoCreateUndefOrPoison}, {prototype.NoDuplicate, AttrNoDuplicate},
	{prototype.NoFree, AttrNoFree}, {prototype.NoMerge, AttrNoMerge}, {prototype.NoReturn, AttrNoReturn},
	{prototype.NoSync, AttrNoSync}, {prototype.NoUnwind, AttrNoUnwind}, {prototype.Speculatable, AttrSpeculatable},
	{prototype.StrictFP, AttrStrictFP}, {prototype.WillReturn, AttrWillReturn},
}

var intrinsicParamAttrs = [...]struct {
	flag prototype.ParamAttrs
	kind AttrKind
}{
	{prototype.ImmArg, AttrImmArg}, {prototype.NoAlias, AttrNoAlias}, {prototype.NoUndef, AttrNoUndef},
	{prototype.NonNull, AttrNonNull}, {prototype.ReadNone, AttrReadNone}, {prototype.ReadOnly, AttrReadOnly},
	{prototype.Returned, AttrReturned}, {prototype.WriteOnly, AttrWriteOnly},
	{prototype.NoCapture, AttrCaptures}, // whose number 0 is captures(none)
}

// IntrinsicAttrs returns the attributes of an intrinsic's declaration. signature must be one that
// [MatchIntrinsic] accepts.
func IntrinsicAttrs(id intrinsic.ID, signature *Type) *AttrList {
	m := signature.module
	attrs := make([]Attr, 0, 16)
	for _, a := range intrinsicFnAttrs {
		if prototype.Of(id).FnAttrs()&a.flag != 0 {
			attrs = append(attrs, a.kind.Attr())
		}
	}
	if memory := prototype.Of(id).Memory(); memory != prototype.AnyMemory {
		// The table has two bits for each of these three, in the order of ModRef.
		arg, inaccessible, other := ModRef(memory&3), ModRef(memory>>2&3), ModRef(memory>>4)
		attrs = append(attrs, other.Everywhere().With(ArgMem, arg).With(InaccessibleMem, inaccessible).Attr())
	}
	sets := append(make([]*AttrSet, 0, 16), m.AttrSet(attrs...), intrinsicParamSet(prototype.Of(id).Result(), signature.elem))
	for i, t := range signature.fields {
		sets = append(sets, intrinsicParamSet(prototype.Of(id).Param(i), t))
	}
	return m.attrList(sets)
}

func intrinsicParamSet(p prototype.Param, t *Type) *AttrSet {
	attrs := make([]Attr, 0, 8)
	for _, a := range intrinsicParamAttrs {
		if p.Attrs&a.flag != 0 {
			attrs = append(attrs, a.kind.Attr())
		}
	}
	if p.Align != 0 {
		attrs = append(attrs, AttrAlign.Of(uint64(p.Align)))
	}
	if p.Attrs&prototype.Range != 0 {
		attrs = append(attrs, AttrRange.OfIntervals(Interval{apint.NewSigned(t.Width(), p.Lo), apint.NewSigned(t.Width(), p.Hi)}))
	}
	return t.module.AttrSet(attrs...)
}
