package membytes

import (
	"math"
	"math/bits"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
)

// A Footprint remembers roughly which bytes have been accessed through each object. It spares a pass
// the search for an earlier access to the same place where there has been none.
type Footprint struct {
	local  ir.ValueMap[uint64] // a bit for each word, modulo 64
	global uint64              // shared by all constants
}

// Reset forgets all accesses.
func (f *Footprint) Reset() {
	f.local.Reset()
	f.global = 0
}

// Add notes an access, and reports whether one that was noted before may be seen to overlap it.
func (f *Footprint) Add(ptr *ir.Value, size alias.Size) (repeats bool) {
	const wordBytes = 4
	base, offset := ptr.StripOffsets(0)
	object, words := alias.Object(base), uint64(math.MaxUint64)
	if object.Operator() == ir.OpIntToPtr {
		return true // different casts can give one address
	}
	if bytes, ok := size.Bound(); ok && object == base && bytes < 32*wordBytes {
		within := offset & (wordBytes - 1)
		words = bits.RotateLeft64(1<<((within+bytes+wordBytes-1)/wordBytes)-1, int((offset-within)/wordBytes%64))
	}
	noted := &f.global
	if object.ID() != 0 {
		noted = f.local.At(object)
	}
	repeats = *noted&words != 0
	*noted |= words
	return repeats
}
