package instcombine

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// combineCall sends a call on by what it calls.
func (c *combiner) combineCall(v *ir.Value) *ir.Value {
	call := ir.Call{Value: v}
	switch id := v.Intrinsic(); {
	case v.IsMustTail():
		return nil
	case id == intrinsic.None:
		return c.firstOf(onOrdinaryCall, v)
	case commutes(v) && call.Arg(0).IsConstant() && !call.Arg(1).IsConstant():
		v.SwapOperands()
		return v
	case id == intrinsic.Assume:
		return c.splitAssumption(v)
	case call.HasBundles() || call.Has(ir.AttrStrictFP):
		return nil
	}
	return c.combineIntrinsic(v)
}

// callNowhere deals with a call of an invalid address.
func (c *combiner) callNowhere(v *ir.Value) *ir.Value {
	if callee := (ir.Call{Value: v}).Callee(); v.Op() == ir.OpCall && callee.IsConstant() && c.isInvalidAddress(callee) && !v.Type().IsTokenLike() {
		return c.markUnreachable(v)
	}
	return nil
}

// useReturnedArgument gives the users of a call the argument that it returns.
func (c *combiner) useReturnedArgument(v *ir.Value) *ir.Value {
	if arg := (ir.Call{Value: v}).ReturnedArg(); arg != nil && v.HasUses() && arg.Type() == v.Type() {
		return arg
	}
	return nil
}

// inheritNoUnwind notes that a call cannot unwind out of a function that does not.
func (c *combiner) inheritNoUnwind(v *ir.Value) *ir.Value {
	if call := (ir.Call{Value: v}); v.Op() == ir.OpCall && c.f.Has(ir.AttrNoUnwind) && !call.Has(ir.AttrNoUnwind) {
		call.AddAttrs(ir.OnFunc, ir.AttrNoUnwind.Attr())
		return v
	}
	return nil
}

// returnNonNull drops the null arm of a select whose result must not be null.
func (c *combiner) returnNonNull(v *ir.Value) *ir.Value {
	if v.NumOperands() == 1 && c.f.Attrs().Result().Has(ir.AttrNonNull) {
		return c.assumeNonNull(v, 0, false)
	}
	return nil
}

// passNonNull drops the null arm of a select that is passed as an argument which must not be null.
func (c *combiner) passNonNull(v *ir.Value) *ir.Value {
	call := ir.Call{Value: v}
	for i, arg := range call.Args() {
		if arg.Op() == ir.OpSelect && call.HasAt(ir.OnParam(i), ir.AttrNonNull) && c.assumeNonNull(v, i, false) != nil {
			return v
		}
	}
	return nil
}

// splitAssumption makes each part of an assumed conjunction an assumption, and drops what is known anyway.
func (c *combiner) splitAssumption(v *ir.Value) *ir.Value {
	cond := v.Operand(0)
	switch next := v.Next(); {
	case cond.IsZero() || cond.IsUndefOrPoison():
		return c.markUnreachable(v)
	case ir.Call{Value: v}.HasBundles():
		return nil
	case match.Call(next, intrinsic.Assume) == cond:
		return c.erase(v)
	}
	inner, truth := cond, match.Not(cond) == nil
	if !truth {
		inner = match.Not(cond)
	}
	if x, y := match.Both(inner, truth); x != nil {
		c.b.Intrinsic(intrinsic.Assume, nil, c.negatedIf(!truth, x))
		c.b.Intrinsic(intrinsic.Assume, nil, c.negatedIf(!truth, y))
		return c.erase(v)
	}
	if pred, load, null := match.Compare(cond, true); pred == ir.NE && null.Op() == ir.OpNull && load.Op() == ir.OpLoad && alwaysReaches(load, v) {
		load.SetMetadata(ir.MDNonNull, v.Module().MDTuple())
		load.SetMetadata(ir.MDNoUndef, v.Module().MDTuple())
		return c.erase(v)
	}
	return nil
}

// alwaysReaches reports whether control soon gets from one instruction to another in its block.
func alwaysReaches(from, to *ir.Value) bool {
	for n := 0; from != nil && from != to && n < maxScan && from.AlwaysContinues(); n++ {
		from = from.Next()
	}
	return from == to
}

// removeEmptyLifetime erases the markers of a lifetime in which nothing happens.
func (c *combiner) removeEmptyLifetime(end *ir.Value) *ir.Value {
	for prev, n := end.Prev(), 0; prev != nil && prev.IsLifetimeMarker() && n < maxScan && !c.f.IsSanitized(); prev, n = prev.Prev(), n+1 {
		if prev.Intrinsic() == intrinsic.LifetimeStart && prev.Operand(0) == end.Operand(0) {
			c.erase(prev)
			return c.erase(end)
		}
	}
	return nil
}

// removeIdleRestore erases a stackrestore that nothing can tell from the next one, or from a return.
func (c *combiner) removeIdleRestore(v *ir.Value) *ir.Value {
	usesStack := func(v *ir.Value) bool {
		return v.Op() == ir.OpAlloca || v.Op().IsCall() && (v.Intrinsic() == intrinsic.None || v.Intrinsic() == intrinsic.StackSave || v.IsMustTail())
	}
	if save := v.Operand(0); save.Intrinsic() == intrinsic.StackSave && save.Next() == v {
		return c.erase(v)
	}
	for next, n := v.Next(), 0; next != nil && n < maxScan && !usesStack(next); next, n = next.Next(), n+1 {
		if next.Intrinsic() == intrinsic.StackRestore || next.Op() == ir.OpRet || next.Op() == ir.OpResume {
			return c.erase(v)
		}
	}
	return nil
}

// removeIdleTransfer erases a memcpy, memmove or memset that changes nothing.
func (c *combiner) removeIdleTransfer(v *ir.Value) *ir.Value {
	m, _ := v.AsMemIntrinsic()
	source := m.Source()
	if m.Length().IsZero() || !v.IsVolatile() && (source == m.Dest() || source.IsPoison() || c.isConstantMemory(m.Dest())) {
		return c.erase(v)
	}
	return nil
}

// transferAsScalar turns a copy or fill of 1, 2, 4 or 8 bytes into a store.
func (c *combiner) transferAsScalar(v *ir.Value) *ir.Value {
	m, _ := v.AsMemIntrinsic()
	size, ok := m.Length().Uint64()
	if !ok || size > 8 || size&(size-1) != 0 || size == 0 || v.IsVolatile() || m.IsSet() && m.Source().Op() != ir.OpConstInt {
		return nil
	}
	t := v.Module().Int(8 * int(size))
	kinds := []ir.MDKind{ir.MDTBAA, ir.MDAliasScope, ir.MDNoAlias, ir.MDAccessGroup, ir.MDParallelLoopAccess}
	var value *ir.Value
	if fill, isSet := m.Source().Int(); isSet {
		value = ir.ConstAPInt(t, fill.Splat(t.Width()))
	} else {
		value = c.b.Load(t, m.Source()).SetAlign(max(m.SourceAlign(), m.Source().KnownAlign()))
		value.CopyMetadata(v, kinds...)
	}
	c.b.Store(value, m.Dest()).SetAlign(max(m.DestAlign(), m.Dest().KnownAlign())).CopyMetadata(v, append(kinds, ir.MDAssignID)...)
	return c.erase(v)
}

// strengthenTransfer raises the alignments that a transfer promises, and makes a move from a constant a copy.
func (c *combiner) strengthenTransfer(v *ir.Value) (result *ir.Value) {
	m, _ := v.AsMemIntrinsic()
	if known := m.Dest().KnownAlign(); known > m.DestAlign() {
		m.AddAttrs(ir.OnParam(0), ir.AttrAlign.Of(uint64(known)))
		result = v
	}
	if m.IsSet() {
		return result
	}
	if known := m.Source().KnownAlign(); known > m.SourceAlign() {
		m.AddAttrs(ir.OnParam(1), ir.AttrAlign.Of(uint64(known)))
		result = v
	}
	if v.Intrinsic() == intrinsic.Memmove && c.isConstantMemory(m.Source()) {
		m.SetCallee(v.Module().Intrinsic(intrinsic.Memcpy, m.Dest().Type(), m.Source().Type(), m.Length().Type()).Value())
		result = v
	}
	return result
}
