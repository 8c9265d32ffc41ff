package instcombine

// A vector of which only some lanes matter may be replaced by any that agrees in those.

import (
	"github.com/ir-opt/iropt/ir"
)

// maxLanes is the most lanes of a vector that is looked into, so that a set of them is a word.
const maxLanes = 64

// lanesOf returns the number of lanes of a vector that is small enough to look into, or 0.
func lanesOf(v *ir.Value) int {
	if t := v.Type(); t.IsFixedVector() && t.Len() <= maxLanes {
		return int(t.Len())
	}
	return 0
}

// laneAt returns the constant, valid lane that an insertelement or extractelement names.
func laneAt(v *ir.Value) (lane int, ok bool) {
	n, ok := v.Operand(v.NumOperands() - 1).Uint64()
	return int(n), ok && n < uint64(lanesOf(v.Operand(0)))
}

// isByLane reports whether each lane of v is computed from that lane of its operands, and cannot trap.
func isByLane(v *ir.Value) bool {
	op := v.Op()
	return op.IsBinary() && !op.IsDivRem() || op.IsCompare() || op == ir.OpFNeg || op == ir.OpSelect ||
		op.IsCast() && v.Operand(0).Type().SameShape(v.Type())
}

// trimLanes simplifies the operands of an extractelement, insertelement or shufflevector by the lanes that it ignores.
func (c *combiner) trimLanes(v *ir.Value) *ir.Value {
	if lanesOf(v.Operand(0)) == 0 || v.Op() == ir.OpShuffleVector && lanesOf(v) == 0 {
		return nil
	}
	if v.Op() == ir.OpExtractElement {
		lane, ok := laneAt(v)
		return pick(ok && c.demandLanes(v, 0, 1<<lane, 0), v, nil)
	}
	return pick(c.demandLanesOfOperands(v, 1<<lanesOf(v)-1, 0), v, nil)
}

// demandLanes simplifies operand i of user, of which only some lanes matter, and reports whether it did.
func (c *combiner) demandLanes(user *ir.Value, i int, lanes uint64, depth int) bool {
	v := user.Operand(i)
	if lanesOf(v) == 0 || v.IsPoison() || lanes == 1<<lanesOf(v)-1 || depth == maxLanes/4 {
		return false
	}
	if with := inLanes(v, lanes); with != nil {
		c.setOperand(user, i, with)
		return true
	}
	if v.IsInstruction() && v.HasOneUse() && c.demandLanesOfOperands(v, lanes, depth+1) {
		forgetValue(v)
		c.revisit(v)
		return true
	}
	return false
}

// inLanes returns a simpler value that agrees with v in some lanes, or nil.
func inLanes(v *ir.Value, lanes uint64) *ir.Value {
	switch {
	case lanes == 0:
		return ir.Poison(v.Type())
	case v.Op() == ir.OpInsertElement:
		lane, ok := laneAt(v)
		return pick(ok && lanes>>lane&1 == 0, v.Operand(0), nil)
	case v.Op() == ir.OpShuffleVector && v.Operand(0).Type() == v.Type():
		for side := range 2 {
			stays := true
			for i := range lanesOf(v) {
				from := ir.Shuffle{Value: v}.MaskElem(i)
				stays = stays && (lanes>>i&1 == 0 || from < 0 || from == i+side*lanesOf(v))
			}
			if stays {
				return v.Operand(side)
			}
		}
	}
	return nil
}

func (c *combiner) demandLanesOfOperands(v *ir.Value, lanes uint64, depth int) bool {
	switch {
	case v.Op() == ir.OpInsertElement:
		lane, ok := laneAt(v)
		return ok && c.demandLanes(v, 0, lanes&^(1<<lane), depth)
	case v.Op() == ir.OpShuffleVector:
		var sides [2]uint64
		for i, n := 0, lanesOf(v.Operand(0)); i < lanesOf(v) && n > 0; i++ {
			if from := (ir.Shuffle{Value: v}).MaskElem(i); lanes>>i&1 != 0 && from >= 0 {
				sides[from/n] |= 1 << (from % n)
			}
		}
		return c.demandLanes(v, 0, sides[0], depth) || c.demandLanes(v, 1, sides[1], depth)
	case isByLane(v):
		for i := range v.NumOperands() {
			if c.demandLanes(v, i, lanes, depth) {
				return true
			}
		}
	}
	return false
}

func (c *combiner) extractLane(vector, index *ir.Value) *ir.Value {
	if lane := c.simplify.ExtractElement(vector, index); lane != nil {
		return lane
	}
	return c.b.ExtractElement(vector, index)
}

func laneIndex(v *ir.Value, lane int) *ir.Value { return ir.ConstInt(v.Module().Int(64), int64(lane)) }

// extractEarlier takes a lane from what a vector is made of.
func (c *combiner) extractEarlier(v *ir.Value) *ir.Value {
	vector, index := v.Operand(0), v.Operand(1)
	lane, ok := laneAt(v)
	switch {
	case !ok:
		return nil
	case vector.Op() == ir.OpShuffleVector:
		from, n := ir.Shuffle{Value: vector}.MaskElem(lane), int(vector.Operand(0).Type().Len())
		if from < 0 {
			return ir.Poison(v.Type())
		}
		return c.extractLane(vector.Operand(from/n), laneIndex(v, from%n))
	case !vector.HasOneUse() || !isByLane(vector) || c.lanesToExtract(vector, index, 0) > 1:
		return nil
	}
	operands := vector.AppendOperands(nil)
	for i, operand := range operands {
		if operand.Type().IsVector() {
			operands[i] = c.extractLane(operand, index)
		}
	}
	return c.remake(vector, v.Type(), operands...)
}

// lanesToExtract returns how many extractions computing one lane of v from scalars takes.
func (c *combiner) lanesToExtract(v, index *ir.Value, depth int) (n int) {
	switch {
	case !v.Type().IsVector() || c.simplify.ExtractElement(v, index) != nil:
		return 0
	case !v.HasOneUse() || !isByLane(v) || depth == maxDepth/2:
		return 1
	}
	for _, operand := range v.Operands() {
		n += c.lanesToExtract(operand, index, depth+1)
	}
	return n
}
