package eval

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A Permutation says from which lane of which argument a lane of the result is copied.
type Permutation func(lane int) (arg, from int)

// PermutationOf describes a call to an intrinsic that only moves the lanes of
// fixed vectors. It returns nil for any other call.
func PermutationOf(call ir.Call) Permutation {
	if !call.Type().IsFixedVector() || call.NumArgs() == 0 || !call.Arg(0).Type().IsFixedVector() {
		return nil
	}
	n := int(call.Arg(0).Type().Len())
	immediate, _ := call.Arg(call.NumArgs() - 1).Uint64()
	at := int(immediate)
	switch call.Intrinsic() {
	case intrinsic.VectorReverse:
		return func(i int) (int, int) { return 0, n - 1 - i }
	case intrinsic.VectorExtract:
		return func(i int) (int, int) { return 0, at + i }
	case intrinsic.VectorInsert:
		return func(i int) (int, int) {
			if at <= i && i < at+int(call.Arg(1).Type().Len()) {
				return 1, i - at
			}
			return 0, i
		}
	case intrinsic.VectorSpliceLeft:
		return func(i int) (int, int) { return (at + i) / n, (at + i) % n }
	case intrinsic.VectorSpliceRight:
		return func(i int) (int, int) { return (n - at + i) / n, (n - at + i) % n }
	case intrinsic.VectorInterleave2, intrinsic.VectorInterleave3, intrinsic.VectorInterleave4, intrinsic.VectorInterleave5,
		intrinsic.VectorInterleave6, intrinsic.VectorInterleave7, intrinsic.VectorInterleave8:
		return func(i int) (int, int) { return i % call.NumArgs(), i / call.NumArgs() }
	}
	return nil
}

// LaneStart returns the lowest bit of a lane when a vector of type t is taken for one integer.
func LaneStart(t *ir.Type, lane int) int {
	if t.Module().Layout().BigEndian() {
		lane = int(t.Len()) - 1 - lane
	}
	return lane * t.Width()
}

// HasParts reports whether t has elements, and they lie at whole bytes in memory.
func HasParts(t *ir.Type) bool { return t.IsAggregate() || t.IsVector() && t.Width()%8 == 0 }

// PartOffset returns where element i of a type that [HasParts] lies in memory.
func PartOffset(t *ir.Type, i uint64) uint64 {
	if t.IsVector() {
		return i * t.Elem().StoreSize()
	}
	return t.Offset(i)
}
