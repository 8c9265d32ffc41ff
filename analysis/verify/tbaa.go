package verify

import (
	"sort"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// An access tag is a base type, an access type and an offset. Types come in two formats:
//
//	old:  name, then a type and an offset per field; a scalar has its parent as its one field
//	new:  parent, size, name, then a type, an offset and a size per field
//
// In the new format a tag has a size too. Either kind may end in a flag for constant memory.

// A typeFormat says where the fields of a type are among its operands.
type typeFormat struct{ first, stride int }

var oldTypes, newTypes = typeFormat{1, 2}, typeFormat{3, 3}

func isRootType(n *ir.Metadata) bool { return n.NumOperands() < 2 }

func (c *Checker) checkAccessTag(tag *ir.Metadata) {
	if !c.firstTime(tag, asAccessTag) {
		return
	}
	base, access := tag.Operand(0), tag.Operand(1)
	c.requireOf(tag, base.IsNode() && access.IsNode() && isInt(tag.Operand(2)), "an access tag must be a base type, an access type and an offset")
	format, length := oldTypes, 3
	if access.NumOperands() >= 3 && access.Operand(0).IsNode() {
		format, length = newTypes, 4
		c.requireOf(tag, isInt(tag.Operand(3)), "an access tag of this format must have a size")
	} else {
		c.requireOf(tag, c.isScalarType(access), "the access type must be a scalar type")
	}
	constant, ok := tag.Operand(length).Uint64()
	c.requireOf(tag, tag.NumOperands() == length || tag.NumOperands() == length+1 && ok && constant <= 1,
		"an access tag can only end in a flag that is 0 or 1")
	c.checkAccessPath(tag, format)
}

// checkAccessPath descends from the base type by the offset, which must lead to the access type.
func (c *Checker) checkAccessPath(tag *ir.Metadata, format typeFormat) {
	offset, _ := intOf(tag.Operand(2))
	access, found := tag.Operand(1), false
	var landmark *ir.Metadata // moves at each power of two, which finds any cycle (Brent)
	for at, steps := tag.Operand(0), 1; !isRootType(at) && !found; steps++ {
		c.requireOf(tag, at != landmark, "the types of an access tag form a cycle")
		if steps&(steps-1) == 0 {
			landmark = at
		}
		found = at == access
		if at.NumOperands() == 2 {
			if !c.isScalarType(at) {
				return // LLVM lets this pass
			}
			c.requireOf(tag, offset.IsZero(), "an access must be at the start of a scalar")
			at = at.Operand(1)
			continue
		}
		c.checkBaseType(at, format)
		c.requireOf(tag, offset.IsZero() || !found && !c.isScalarType(at), "an access must be at the start of a scalar")
		fields := (at.NumOperands() - format.first) / format.stride
		if fields == 0 {
			at = at.Operand(0)
			continue
		}
		start := func(i int) apint.Int {
			x, _ := intOf(at.Operand(format.first + i*format.stride + 1))
			return x
		}
		c.requireOf(tag, start(0).Width() == offset.Width(), "the offsets of an access tag and of its types must have one width")
		field := sort.Search(fields, func(i int) bool { return start(i).Ugt(offset) }) - 1
		c.requireOf(tag, field >= 0 || found, "the offset of an access tag is before the first field")
		if field >= 0 {
			offset = offset.Sub(start(field))
			at = at.Operand(format.first + field*format.stride)
		}
	}
	c.requireOf(tag, found, "the offset of an access tag does not lead to its access type")
}

func (c *Checker) checkBaseType(n *ir.Metadata, format typeFormat) {
	c.requireOf(n, (n.NumOperands()-format.first)%format.stride == 0, "a struct type has an incomplete field")
	if format == oldTypes {
		c.requireOf(n, isString(n.Operand(0)), "a struct type must begin with its name")
	} else {
		c.requireOf(n, isInt(n.Operand(1)) && !isString(n.Operand(0)), "a type must begin with its parent and its size")
	}
	if !c.firstTime(n, asBaseType) {
		return
	}
	for i := format.first; i < n.NumOperands(); i += format.stride {
		offset, ok := intOf(n.Operand(i + 1))
		c.requireOf(n, ok && n.Operand(i).IsNode() && (format == oldTypes || isInt(n.Operand(i+2))), "a field must be a type and a constant offset")
		if i > format.first {
			prev, _ := intOf(n.Operand(i + 1 - format.stride))
			c.requireOf(n, prev.Width() == offset.Width() && prev.Ule(offset), "the offsets of fields must have one width, and ascend")
		}
	}
}

// isScalarType reports whether n is a name and a parent that is the root or a scalar type itself.
func (c *Checker) isScalarType(n *ir.Metadata) bool {
	var landmark *ir.Metadata
	end := n
	for steps := 1; *c.rolesOf(end)&asScalarType == 0; steps++ {
		offset, ok := end.Operand(2).Uint64()
		shaped := end.NumOperands() == 2 || end.NumOperands() == 3 && ok && offset == 0
		if !shaped || !isString(end.Operand(0)) || !end.Operand(1).IsNode() || end == landmark {
			return false
		}
		if steps&(steps-1) == 0 {
			landmark = end
		}
		if end = end.Operand(1); isRootType(end) {
			break
		}
	}
	for ; n != end; n = n.Operand(1) {
		*c.rolesOf(n) |= asScalarType
	}
	return true
}
