package ir

// Indices returns the path of an extractvalue or insertvalue. The caller must not change it.
func (v *Value) Indices() []uint32 {
	if v.op != OpExtractValue && v.op != OpInsertValue {
		return nil
	}
	return payloadSlice[uint32](v, int(v.bits))
}

// smallIndices backs the paths of one small index, which are nearly all.
var smallIndices = [...]uint32{0, 1, 2, 3, 4, 5, 6, 7}

// SetIndices sets the path of an extractvalue or insertvalue.
func (v *Value) SetIndices(indices ...uint32) {
	v.bits = uint32(len(indices))
	if len(indices) == 1 && indices[0] < uint32(len(smallIndices)) {
		setPayloadSlice(v, smallIndices[indices[0]:])
	} else {
		setPayloadSlice(v, append([]uint32(nil), indices...))
	}
}

// Member returns the type at a path of indices in nested structs and arrays, or nil if there is none.
func (t *Type) Member(indices ...uint32) *Type {
	for _, i := range indices {
		if t == nil || !t.IsAggregate() {
			return nil
		}
		t = t.ElemAt(uint64(i))
	}
	return t
}

// A Shuffle is a view of a shufflevector instruction.
type Shuffle struct{ *Value }

// AsShuffle returns the view of a shufflevector.
func (v *Value) AsShuffle() (Shuffle, bool) { return Shuffle{v}, v.op == OpShuffleVector }

// Mask returns the constant vector of i32 that picks the lanes.
func (s Shuffle) Mask() *Value { return s.Operand(2) }

// MaskElem returns which lane of the two inputs lane i of the result is, or -1 for poison.
func (s Shuffle) MaskElem(i int) int {
	if lane, ok := s.Mask().Elem(uint64(i)).Uint64(); ok {
		return int(lane)
	}
	return -1
}

// ShuffleMask returns the mask that picks these lanes; a negative one is poison.
func (m *Module) ShuffleMask(lanes ...int) *Value {
	i32 := m.common.i32
	return constFromElems(VectorOf(i32, len(lanes)), func(i uint64) *Value {
		if lanes[i] < 0 {
			return i32.poison
		}
		return ConstInt(i32, int64(lanes[i]))
	})
}
