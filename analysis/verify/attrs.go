package verify

import (
	"slices"

	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir"
)

// A calleeKind tells apart the callees that allow different attributes.
type calleeKind uint8

const (
	ordinaryCallee calleeKind = iota
	intrinsicCallee
	asmCallee
)

func kindOfCallee(v *ir.Value) calleeKind {
	if f, ok := v.AsFunction(); ok && f.IsIntrinsic() {
		return intrinsicCallee
	}
	if v.Op() == ir.OpInlineAsm {
		return asmCallee
	}
	return ordinaryCallee
}

// An attrUse is all that decides whether an attribute list is sound.
type attrUse struct {
	attrs     *ir.AttrList
	signature *ir.Type
	callee    calleeKind
}

func (u attrUse) hash() uint64 { return intern.MixPointer(hashOf(u.attrs), u.signature) }

// onOneParam lists the attributes that at most one parameter can have.
var onOneParam = [...]ir.AttrKind{
	ir.AttrNest, ir.AttrReturned, ir.AttrSRet, ir.AttrSwiftSelf, ir.AttrSwiftAsync, ir.AttrSwiftError,
}

func (c *Checker) checkAttrList(use attrUse) {
	if use.attrs == nil || c.known.attrLists.seen(use.hash(), use) {
		return
	}
	attrs, params := use.attrs, use.signature.Params()
	c.checkValueAttrs(attrs.Result(), ir.OnResult, use.signature.Result())
	for i, t := range params {
		set := attrs.Param(i)
		if set == nil {
			continue
		}
		c.checkParamAttrs(attrs, i, t, use.signature)
		c.require(use.callee == intrinsicCallee || !set.Has(ir.AttrImmArg), "immarg is only for intrinsics")
		c.require(use.callee != ordinaryCallee || !set.Has(ir.AttrElementType), "elementtype is only for intrinsics and inline assembly")
		c.require(i < 2 || !set.Has(ir.AttrSRet), "sret must be on the first or second parameter")
		c.require(i == len(params)-1 || !set.Has(ir.AttrInAlloca), "inalloca must be on the last parameter")
		c.require(!set.Has(ir.AttrWritable) || attrs.Func().Memory().At(ir.ArgMem).Writes(),
			"a parameter is writable, but the memory attribute forbids writing to it")
	}
	if set := attrs.Func(); set != nil {
		c.checkFnAttrs(set)
		c.checkFnAttrsAgainst(set, use.signature)
	}
}

// checkParamAttrs checks what holds of fixed parameters and of further arguments alike.
func (c *Checker) checkParamAttrs(attrs *ir.AttrList, i int, t, signature *ir.Type) {
	set := attrs.Param(i)
	c.checkValueAttrs(set, ir.OnParam(i), t)
	for _, kind := range onOneParam {
		if set.Has(kind) && attrs.FindParam(kind) != i {
			c.failf("only one parameter can be %s", kind)
		}
	}
	if result := signature.Result(); set.Has(ir.AttrReturned) && t != result {
		sameBits := t.IsVector() && result.IsVector() && t.Bits() == result.Bits() && t.IsScalable() == result.IsScalable()
		c.require(sameBits && !t.Elem().IsPointer() && !result.Elem().IsPointer(), "a returned parameter must have the type of the result")
	}
}

// A conflict is two attributes that cannot be in one set.
type conflict [2]ir.AttrKind

var valueConflicts = [...]conflict{
	{ir.AttrInAlloca, ir.AttrReadOnly}, {ir.AttrSRet, ir.AttrReturned}, {ir.AttrZeroExt, ir.AttrSignExt},
	{ir.AttrReadNone, ir.AttrReadOnly}, {ir.AttrReadNone, ir.AttrWriteOnly}, {ir.AttrReadOnly, ir.AttrWriteOnly},
	{ir.AttrWritable, ir.AttrReadNone}, {ir.AttrWritable, ir.AttrReadOnly},
}

func (c *Checker) checkConflicts(set *ir.AttrSet, conflicts []conflict) {
	for _, pair := range conflicts {
		if set.Has(pair[0]) && set.Has(pair[1]) {
			c.failf("the attributes %s and %s exclude each other", pair[0], pair[1])
		}
	}
}

// checkValueAttrs checks the attributes of a parameter or result of type t.
func (c *Checker) checkValueAttrs(set *ir.AttrSet, place ir.AttrPlace, t *ir.Type) {
	if set == nil {
		return
	}
	c.checkConflicts(set, valueConflicts[:])
	passings := 0
	for _, a := range set.All() {
		switch {
		case place == ir.OnResult && !a.Kind().FitsOn(place):
			c.failf("the attribute %s does not apply to results", a)
		case !a.Kind().FitsOn(place):
			c.failf("the attribute %s does not apply to parameters", a)
		case !a.FitsType(t):
			c.failf("the attribute %s does not apply to the type %s", a, t)
		case set.Has(ir.AttrImmArg) && a.Kind() != ir.AttrImmArg && a.Kind() != ir.AttrRange:
			c.failf("the attributes immarg and %s exclude each other", a)
		}
		switch a.Kind() {
		case ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrByRef, ir.AttrSRet, ir.AttrNest:
			passings++
		case ir.AttrInReg:
			if !set.Has(ir.AttrSRet) {
				passings++
			}
		}
		c.checkAttrContents(a)
	}
	c.require(passings <= 1, "byval, inalloca, preallocated, byref, sret, inreg and nest exclude each other")
}

// booleanKeys lists the string attributes that are true, false or empty.
var booleanKeys = [...]string{
	"allow_direct_access_in_hot_patch_function", "less-precise-fpmad", "loader-replaceable",
	"marked_for_windows_hot_patching", "no-infs-fp-math", "no-inline-line-tables", "no-jump-tables",
	"no-nans-fp-math", "no-signed-zeros-fp-math", "profile-sample-accurate", "use-sample-profile",
}

func (c *Checker) checkAttrContents(a ir.Attr) {
	switch a.Kind() {
	case ir.AttrString:
		if text := a.Text(); text != "" && text != "true" && text != "false" && slices.Contains(booleanKeys[:], a.Key()) {
			c.failf("%q must be true or false, not %q", a.Key(), text)
		}
	case ir.AttrAlign:
		c.checkAlign(ir.Align(a.Number()))
	case ir.AttrByVal, ir.AttrByRef, ir.AttrInAlloca, ir.AttrPreallocated:
		if t := a.Type(); t == nil || !t.IsSized() || t.Size() >= 1<<32 {
			c.failf("the type of %s must have a size, of less than 4 GiB", a.Kind())
		}
		c.require(a.Kind() != ir.AttrByVal || c.usesOf(a.Type())&onStack != 0, "this target type cannot be passed byval")
	case ir.AttrNoFPClass:
		c.require(a.Number() != 0 && a.Number() <= uint64(ir.FPAll), "nofpclass must name some floating-point classes")
	case ir.AttrRange:
		r := a.Intervals()[0]
		c.require(!r.Lo.Eq(r.Hi) || r.Lo.IsZero(), "an empty range is written 0, 0")
	case ir.AttrInitializes:
		list := a.Intervals()
		c.require(len(list) > 0, "initializes must have a range")
		for i, r := range list {
			c.require(r.Lo.Slt(r.Hi) && (i == 0 || list[i-1].Hi.Slt(r.Lo)), "the ranges of initializes must ascend, with gaps between them")
		}
	}
}

func (c *Checker) checkAlign(align ir.Align) {
	c.require(align&(align-1) == 0 && align <= ir.MaxAlign, "an alignment must be a power of two, of at most 4 GiB")
}
