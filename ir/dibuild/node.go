package dibuild

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// The fields of a node that differ from their defaults.
type (
	refs    map[di.Field]*ir.Metadata
	numbers map[di.Field]uint64
)

func (u *Unit) uniqued(kind di.Kind, r refs, n numbers) *ir.Metadata {
	operands, ints := layOut(kind, r, n)
	return u.module.MDNode(kind, operands, ints)
}

func (u *Unit) distinct(kind di.Kind, r refs, n numbers) *ir.Metadata {
	operands, ints := layOut(kind, r, n)
	return u.module.NewDistinct(kind, operands, ints)
}

func layOut(kind di.Kind, r refs, n numbers) ([]*ir.Metadata, []uint64) {
	numOperands, numInts := kind.Shape()
	operands, ints := make([]*ir.Metadata, numOperands), kind.Defaults()
	for field, ref := range r {
		operands[slot(kind, field)] = ref
	}
	for field, number := range n {
		ints[slot(kind, field)] = number
	}
	return operands, ints[:numInts]
}

func slot(kind di.Kind, field di.Field) int {
	index, _, _ := kind.Slot(field)
	return index
}

func setRef(distinct *ir.Metadata, field di.Field, ref *ir.Metadata) {
	distinct.SetOperand(slot(distinct.Kind(), field), ref)
}

// text returns the contents of a string field, in which the empty string is nil.
func (u *Unit) text(s string) *ir.Metadata {
	if s == "" {
		return nil
	}
	return u.module.MDString(s)
}

// count returns the contents of a field for a size, offset or bound.
func (u *Unit) count(n uint64) *ir.Metadata { return ir.MDConst(ir.ConstUint(u.module.Int(64), n)) }
