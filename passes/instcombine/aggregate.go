package instcombine

import (
	"slices"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func (c *combiner) extract(whole *ir.Value, path ...uint32) *ir.Value {
	if len(path) == 0 {
		return whole
	}
	if member := c.simplify.ExtractValue(whole, path...); member != nil {
		return member
	}
	return c.b.ExtractValue(whole, path...)
}

// extractFromSource takes a member from where the aggregate got it.
func (c *combiner) extractFromSource(v *ir.Value) *ir.Value {
	whole, path := v.Operand(0), v.Indices()
	switch whole.Op() {
	case ir.OpInsertValue:
		inserted := whole.Indices()
		switch n := min(len(path), len(inserted)); {
		case !slices.Equal(path[:n], inserted[:n]):
			return c.setOperand(v, 0, whole.Operand(0))
		case n == len(inserted):
			return c.extract(whole.Operand(1), path[n:]...)
		default:
			return c.b.InsertValue(c.extract(whole.Operand(0), path...), whole.Operand(1), inserted[n:]...)
		}
	case ir.OpLoad:
		if !whole.HasOneUse() || !(ir.Access{Value: whole}).IsSimple() || !whole.Type().HasFixedSize() {
			return nil
		}
		t, offset := whole.Type(), uint64(0)
		for _, i := range path {
			t, offset = t.ElemAt(uint64(i)), offset+t.Offset(uint64(i))
		}
		c.moveTo(whole)
		return c.loadMember(whole, t, offset)
	}
	return nil
}

// removeOverwrittenMember skips an insertion that a later one in its chain undoes.
func (c *combiner) removeOverwrittenMember(v *ir.Value) *ir.Value {
	for later, n := v, 0; soleUse(later.Operand(0), ir.OpInsertValue) && n < maxWeb; later, n = later.Operand(0), n+1 {
		if earlier := later.Operand(0); slices.Equal(earlier.Indices(), v.Indices()) {
			c.setOperand(later, 0, earlier.Operand(0))
			return v
		}
	}
	return nil
}

// reuseAggregate finds an aggregate that is put together from all the members of another, or from
// phis of those of one other for each edge.
func (c *combiner) reuseAggregate(v *ir.Value) *ir.Value {
	var buffer [4]*ir.Value
	if v.Type().Len() > uint64(len(buffer)) {
		return nil
	}
	members := buffer[:v.Type().Len()]
	for link, n := v, 0; link.Op() == ir.OpInsertValue && len(link.Indices()) == 1 && n < 2*len(members); link, n = link.Operand(0), n+1 {
		if i := link.Indices()[0]; members[i] == nil {
			members[i] = link.Operand(1)
		}
	}
	if slices.Contains(members, nil) {
		return nil
	}
	if whole := sourceOfMembers(v.Type(), members, nil); whole != nil {
		return whole
	}
	first, ok := members[0].AsPhi()
	if !ok || first.NumIncoming() > maxEntries || slices.ContainsFunc(members, func(m *ir.Value) bool { return m.Op() != ir.OpPhi || m.Block() != first.Block() }) {
		return nil
	}
	for _, pred := range first.IncomingBlocks() {
		if sourceOfMembers(v.Type(), members, pred) == nil {
			return nil
		}
	}
	return c.newPhi(first.Value, v.Type(), func(i int) *ir.Value { return sourceOfMembers(v.Type(), members, first.IncomingBlock(i)) })
}

// sourceOfMembers returns the aggregate of type t that the members were extracted from, in their
// order, or nil. With a pred they are phis, whose entries for it count.
func sourceOfMembers(t *ir.Type, members []*ir.Value, pred *ir.Block) (whole *ir.Value) {
	for i, member := range members {
		if pred != nil {
			member = ir.Phi{Value: member}.ValueFor(pred)
		}
		if member.Op() != ir.OpExtractValue || len(member.Indices()) != 1 || member.Indices()[0] != uint32(i) ||
			member.Operand(0).Type() != t || whole != nil && whole != member.Operand(0) {
			return nil
		}
		whole = member.Operand(0)
	}
	return whole
}

// decideOverflow replaces checked arithmetic whose check has a known outcome.
func (c *combiner) decideOverflow(v *ir.Value) *ir.Value {
	op, noWrap, _ := match.Checked(v.Intrinsic())
	x, y := v.Operand(0), v.Operand(1)
	outcome := c.facts.Overflow(op, noWrap, x, y)
	if k, ok := match.Int(y); outcome == constrange.MayOverflow && ok && op == ir.OpMul && noWrap == ir.NUW && !k.IsZero() && c.facts.NeverUndef(x) {
		// The check is a comparison, which can merge with others.
		product := c.b.InsertValue(ir.Poison(v.Type()), c.withInt(op, x, k), 0)
		return c.b.InsertValue(product, c.compareWith(ir.UGT, x, apint.AllOnes(k.Width()).UDiv(k)), 1)
	} else if outcome == constrange.MayOverflow {
		return c.mergeCheckedConstants(v, op, noWrap)
	}
	t := v.Type()
	rest := ir.ConstAggregate(t, ir.Poison(x.Type()), ir.ConstBool(t.ElemAt(1), outcome.Always()))
	return c.b.InsertValue(rest, c.binary(op, pick(outcome.Always(), 0, noWrap), x, y), 0)
}

// mergeCheckedConstants adds a constant to one that was added without wrapping.
func (c *combiner) mergeCheckedConstants(v *ir.Value, op ir.Opcode, noWrap ir.Flags) *ir.Value {
	inner := v.Operand(0)
	second, ok := match.Int(v.Operand(1))
	if op == ir.OpSub && noWrap == ir.NSW && ok && !second.IsMinSigned() {
		return c.intrinsic(intrinsic.SAddWithOverflow, 0, inner, ir.ConstAPInt(inner.Type(), second.Neg()))
	}
	x, first := match.WithInt(inner, ir.OpAdd)
	if op != ir.OpAdd || !ok || x == nil || !inner.HasFlags(noWrap) {
		return nil
	}
	sum, overflows := pick(noWrap == ir.NSW, first.SAddOverflow, first.UAddOverflow)(second)
	if overflows {
		return nil
	}
	return c.intrinsic(v.Intrinsic(), 0, x, ir.ConstAPInt(x.Type(), sum))
}

// useHalfOfChecked computes alone the result or the overflow bit of checked arithmetic.
func (c *combiner) useHalfOfChecked(v *ir.Value) *ir.Value {
	call, op, noWrap := match.CheckedPart(v, v.Indices()[0])
	if call == nil || !call.HasOneUse() {
		return nil
	}
	x, y := call.Operand(0), call.Operand(1)
	k, isConstant := match.Int(y)
	switch width := x.Type().Width(); {
	case v.Indices()[0] == 0:
		return c.binary(op, 0, x, y)
	case op == ir.OpSub && noWrap == ir.NUW:
		return c.compare(ir.ULT, x, y)
	case op == ir.OpMul && noWrap == ir.NSW && width == 1:
		return c.binary(ir.OpAnd, 0, x, y)
	case isConstant:
		region := pick(noWrap == ir.NSW, constrange.NoSignedWrapRegion, constrange.NoUnsignedWrapRegion)
		return c.testRange(x, region(op, constrange.Single(k)).Inverse())
	case op == ir.OpMul && noWrap == ir.NUW && x == y && width%2 == 0:
		return c.compare(ir.NE, c.binary(ir.OpLShr, 0, x, ir.ConstInt(x.Type(), int64(width/2))), ir.Zero(x.Type()))
	}
	return nil
}

// decideSaturation replaces saturating arithmetic that never saturates, or always does.
func (c *combiner) decideSaturation(v *ir.Value) *ir.Value {
	id := v.Intrinsic()
	op := pick(id == intrinsic.UAddSat || id == intrinsic.SAddSat, ir.OpAdd, ir.OpSub)
	noWrap := pick(id == intrinsic.UAddSat || id == intrinsic.USubSat, ir.NUW, ir.NSW)
	switch width := v.Type().Width(); c.facts.Overflow(op, noWrap, v.Operand(0), v.Operand(1)) {
	case constrange.NeverOverflows:
		return c.binary(op, noWrap, v.Operand(0), v.Operand(1))
	case constrange.AlwaysOverflowsHigh:
		return ir.ConstAPInt(v.Type(), pick(noWrap == ir.NSW, apint.MaxSigned(width), apint.AllOnes(width)))
	case constrange.AlwaysOverflowsLow:
		return ir.ConstAPInt(v.Type(), pick(noWrap == ir.NSW, apint.MinSigned(width), apint.Zero(width)))
	}
	return nil
}

// decideThreeWay replaces a three-way comparison whose outcome follows from the branches before it.
func (c *combiner) decideThreeWay(v *ir.Value) *ir.Value {
	less := pick(v.Intrinsic() == intrinsic.SCmp, ir.SLT, ir.ULT)
	for i, pred := range [...]ir.Predicate{less, ir.EQ, less.Swapped()} {
		if truth, known := c.facts.CompareByContext(pred, v.Operand(0), v.Operand(1)); truth && known {
			return ir.ConstInt(v.Type(), int64(i-1))
		}
	}
	return nil
}
