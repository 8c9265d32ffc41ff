package ir

import "github.com/ir-opt/iropt/ir/intrinsic"

// Attrs returns the attributes that are written on the call itself. The methods below also
// consult those of the function that is called.
func (c Call) Attrs() *AttrList { return c.site().attrs }

// SetAttrs replaces the call's own attributes.
func (c Call) SetAttrs(attrs *AttrList) { c.site().attrs = attrs }

// AddAttrs adds to the call's own attributes.
func (c Call) AddAttrs(place AttrPlace, attrs ...Attr) {
	c.SetAttrs(c.Attrs().With(c.Module(), place, attrs...))
}

// RemoveAttrs removes from the call's own attributes.
func (c Call) RemoveAttrs(place AttrPlace, kinds ...AttrKind) {
	c.SetAttrs(c.Attrs().Without(c.Module(), place, kinds...))
}

func (c Call) calleeAttrs() *AttrList {
	f := c.Target()
	switch {
	case f == nil:
		return nil
	case f.turn == nil:
		return f.Attrs()
	}
	return f.attrsSeenBy(c.Function())
}

// Has reports whether the call or its callee has a function attribute.
func (c Call) Has(kind AttrKind) bool { return c.HasAt(OnFunc, kind) }

// ReturnsTwice reports whether a longjmp may come back to the call. The intrinsic for that has no attribute.
func (c Call) ReturnsTwice() bool {
	return c.Has(AttrReturnsTwice) || c.Intrinsic() == intrinsic.EHSjLjSetjmp
}

// HasAt reports whether the call or its callee has an attribute in that place.
func (c Call) HasAt(place AttrPlace, kind AttrKind) bool {
	return c.Attrs().At(place).Has(kind) || c.calleeAttrs().At(place).Has(kind)
}

// AttrAt returns an attribute of the call, or failing that of its callee.
func (c Call) AttrAt(place AttrPlace, kind AttrKind) (Attr, bool) {
	if a, ok := c.Attrs().At(place).Get(kind); ok {
		return a, true
	}
	return c.calleeAttrs().At(place).Get(kind)
}

// NumberAt returns the larger of the numbers that the call's and the callee's attribute carry, or 0.
// It suits align and the two dereferenceables.
func (c Call) NumberAt(place AttrPlace, kind AttrKind) uint64 {
	return max(c.Attrs().At(place).Number(kind), c.calleeAttrs().At(place).Number(kind))
}

// IsNoBuiltin reports whether the call must not be taken for the library function that it names.
func (c Call) IsNoBuiltin() bool { return c.Has(AttrNoBuiltin) && !c.Has(AttrBuiltin) }

// ReturnedArg returns the argument that the call is known to return, or nil.
func (c Call) ReturnedArg() *Value {
	i := c.Attrs().FindParam(AttrReturned)
	if i < 0 {
		i = c.calleeAttrs().FindParam(AttrReturned)
	}
	if i < 0 || i >= c.NumArgs() || c.HasAt(OnParam(i), AttrByVal) { // the callee returns its copy
		return nil
	}
	return c.Arg(i)
}

// bundleAccess returns what the operand bundles may do to any memory.
func (c Call) bundleAccess() ModRef {
	if !c.HasBundles() || c.Intrinsic() == intrinsic.Assume {
		return NoModRef
	}
	var access ModRef
	for _, span := range c.bundleSpans() {
		switch span.tag {
		case "ptrauth", "kcfi", "convergencectrl", "deactivation-symbol":
		case "deopt", "funclet":
			access |= Ref
		default:
			access |= Mod | Ref
		}
	}
	return access
}

// Memory returns what the call may do to memory. The copies that byval makes come on top.
func (c Call) Memory() MemoryEffects {
	return c.Attrs().Func().Memory() & (c.calleeAttrs().Func().Memory() | c.bundleAccess().Everywhere())
}

// ArgAccess returns what the parameter attributes let the call do through pointer argument i.
func (c Call) ArgAccess(i int) ModRef {
	if c.HasAt(OnParam(i), AttrByVal) {
		return Ref
	}
	return c.Attrs().Param(i).Access() & (c.calleeAttrs().Param(i).Access() | c.bundleAccess())
}

// Captures returns what the call may capture of operand i, be it an argument or not.
func (c Call) Captures(i int) CaptureInfo {
	switch {
	case i < c.NumArgs() && c.HasAt(OnParam(i), AttrByVal):
		return 0
	case i < c.NumArgs():
		return c.Attrs().Param(i).Captures() & c.calleeAttrs().Param(i).Captures()
	case !c.IsBundleOperand(i) || c.Intrinsic() == intrinsic.Assume:
		return 0
	}
	return Capturing(CapturesAll, CapturesAll)
}
