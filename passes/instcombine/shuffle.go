package instcombine

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

func (c *combiner) shuffle(x, y, mask *ir.Value) *ir.Value {
	if v := c.simplify.Shuffle(x, y, mask); v != nil {
		return v
	}
	return c.b.ShuffleVector(x, y, mask)
}

// A laneSource is a lane of a vector, or a scalar if lane is negative. Its value is nil for poison.
type laneSource struct {
	value *ir.Value
	lane  int
}

// sourceOf follows a lane back through the insertions that only root needs and through some shuffles.
func sourceOf(root *ir.Value, lane, shuffles int) laneSource {
	v := root
	for range 2 * maxLanes {
		switch {
		case v.IsPoison():
			return laneSource{}
		case v != root && !v.HasOneUse():
		case v.Op() == ir.OpShuffleVector && shuffles > 0 && v.Type().IsFixedVector():
			from, n := ir.Shuffle{Value: v}.MaskElem(lane), int(v.Operand(0).Type().Len())
			if from < 0 {
				return laneSource{}
			}
			v, lane, shuffles = v.Operand(from/n), from%n, shuffles-1
			continue
		case v.Op() == ir.OpInsertElement && root.Op() == ir.OpInsertElement:
			if at, ok := laneAt(v); ok && at == lane {
				return sourceOfScalar(v.Operand(1))
			} else if ok {
				v = v.Operand(0)
				continue
			}
		}
		break
	}
	return laneSource{v, lane}
}

func sourceOfScalar(v *ir.Value) laneSource {
	if v.Op() == ir.OpExtractElement {
		if lane, ok := laneAt(v); ok {
			return laneSource{v.Operand(0), lane}
		}
	}
	return laneSource{v, -1}
}

// asShuffle returns two vectors and the mask that picks the lanes of v from them. The mask is nil if there are none.
func asShuffle(v *ir.Value, shuffles int) (sides [2]*ir.Value, mask []int) {
	for i := range lanesOf(v) {
		source := sourceOf(v, i, shuffles)
		if source.value == nil {
			mask = append(mask, -1)
			continue
		}
		side := pick(sides[0] == nil || sides[0] == source.value, 0, 1)
		if source.lane < 0 || source.value == v || side == 1 && (source.value.Type() != sides[0].Type() || sides[1] != nil && sides[1] != source.value) {
			return sides, nil
		}
		sides[side] = source.value
		mask = append(mask, source.lane+side*int(source.value.Type().Len()))
	}
	if sides[0] == nil {
		return sides, nil
	} else if sides[1] == nil {
		sides[1] = ir.Poison(sides[0].Type())
	}
	return sides, mask
}

// shuffleInsertions turns a chain of insertions into a shuffle of vectors, or into a splat.
func (c *combiner) shuffleInsertions(v *ir.Value) *ir.Value {
	if lanesOf(v) == 0 || v.HasOneUse() && v.FirstUse().User().Op() == ir.OpInsertElement {
		return nil
	}
	if sides, mask := asShuffle(v, 0); mask != nil {
		return c.shuffle(sides[0], sides[1], v.Module().ShuffleMask(mask...))
	}
	mask, copies := make([]int, lanesOf(v)), 0
	for i := range mask {
		if source := sourceOf(v, i, 0); source.value == nil {
			mask[i] = -1
		} else if copies++; source != (laneSource{v.Operand(1), -1}) {
			return nil
		}
	}
	if copies <= 2 {
		return nil
	}
	none := ir.Poison(v.Type())
	return c.shuffle(c.b.InsertElement(none, v.Operand(1), laneIndex(v, 0)), none, v.Module().ShuffleMask(mask...))
}

// keepsLanes reports whether a mask over vectors of n lanes leaves each lane in its place.
func keepsLanes(mask []int, n int) bool {
	for i, from := range mask {
		if from >= 0 && from%n != i%n {
			return false
		}
	}
	return true
}

func maskOf(shuffle *ir.Value) []int {
	mask := make([]int, lanesOf(shuffle))
	for i := range mask {
		mask[i] = ir.Shuffle{Value: shuffle}.MaskElem(i)
	}
	return mask
}

// mergeShuffles makes one shuffle of two, unless the machine may find that harder than the outer one.
func (c *combiner) mergeShuffles(v *ir.Value) *ir.Value {
	if !soleUse(v.Operand(0), ir.OpShuffleVector) && !soleUse(v.Operand(1), ir.OpShuffleVector) {
		return nil
	}
	sides, mask := asShuffle(v, 2)
	if mask == nil {
		return nil
	}
	isSplat := !slices.ContainsFunc(mask, func(from int) bool { return from >= 0 && from != slices.Max(mask) })
	if !isSplat && !keepsLanes(mask, int(sides[0].Type().Len())) && !slices.Equal(mask, maskOf(v)) {
		return nil
	}
	return c.shuffle(sides[0], sides[1], v.Module().ShuffleMask(mask...))
}

// shuffleLast does an operation before the shuffle that all its operands have been through.
func (c *combiner) shuffleLast(v *ir.Value) *ir.Value {
	if !v.Type().IsFixedVector() || !isByLane(v) {
		return nil
	}
	like := pick(v.Operand(0).IsConstant(), v.Operand(1), v.Operand(0))
	if like.Op() != ir.OpShuffleVector || !like.Operand(1).IsPoison() || !like.Operand(0).Type().SameShape(v.Type()) {
		return nil
	}
	var operands [2]*ir.Value
	freesOne := false
	for i, operand := range v.Operands() {
		switch {
		case operand.IsPlainConstant() && !operand.Lane().Type().IsVector():
			operands[i] = operand
		case operand.Op() == ir.OpShuffleVector && operand.Operand(2) == like.Operand(2) && operand.Operand(1) == like.Operand(1):
			operands[i], freesOne = operand.Operand(0), freesOne || operand.SoleUser() == v
		default:
			return nil
		}
	}
	if !freesOne {
		return nil
	}
	return c.b.ShuffleVector(c.remake(v, v.Type(), operands[:]...), ir.Poison(v.Type()), like.Operand(2))
}

// blendConstants chooses between the constants of two operations, in place of their results. A vector
// itself counts as an operation with the identity.
func (c *combiner) blendConstants(v *ir.Value) *ir.Value {
	a, b, n := v.Operand(0), v.Operand(1), lanesOf(v)
	if n == 0 || a.Type() != v.Type() || !a.Op().IsBinary() && !b.Op().IsBinary() || !keepsLanes(maskOf(v), n) {
		return nil
	}
	like := pick(a.Op().IsBinary() && (!b.Op().IsBinary() || b.Operand(0) != a), a, b)
	op, flags, at := like.Op(), like.Flags(), pick(like.Operand(0).IsConstant(), 0, 1)
	var variables, constants [2]*ir.Value
	for i, side := range [...]*ir.Value{a, b} {
		switch {
		case at == 1 && side == like.Operand(0) && isInteger(v) && op != ir.OpURem && op != ir.OpSRem:
			identity := pick[int64](op == ir.OpAnd, -1, pick[int64](op == ir.OpMul || op.IsDivRem(), 1, 0))
			variables[i], constants[i] = side, ir.ConstInt(v.Type(), identity)
		case side.Op() == op && side.Operand(at).IsPlainConstant():
			variables[i], constants[i], flags = side.Operand(1-at), side.Operand(at), flags&side.Flags()
		default:
			return nil
		}
	}
	isSame := variables[0] == variables[1]
	// A poison lane must not become an operand of a division.
	if !isSame && (!a.HasOneUse() || !b.HasOneUse()) || op.IsDivRem() && slices.Contains(maskOf(v), -1) || v.Type().Width() == 1 {
		return nil
	}
	var operands [2]*ir.Value
	operands[at], operands[1-at] = c.shuffle(constants[0], constants[1], v.Operand(2)), variables[0]
	if !isSame {
		operands[1-at] = c.shuffle(variables[0], variables[1], v.Operand(2))
	}
	return c.binary(op, flags, operands[0], operands[1])
}

// dropIdleSide puts the one vector that a shuffle reads first, and poison second.
func (c *combiner) dropIdleSide(v *ir.Value) *ir.Value {
	x, y := v.Operand(0), v.Operand(1)
	if lanesOf(v) == 0 || y.IsPoison() || x != y && !x.IsPoison() {
		return nil
	}
	mask, n := maskOf(v), int(x.Type().Len())
	for i, from := range mask {
		mask[i] = pick(from < 0 || from < n && x.IsPoison(), -1, from%n)
	}
	return c.shuffle(y, ir.Poison(y.Type()), v.Module().ShuffleMask(mask...))
}
