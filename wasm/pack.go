package wasm

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
)

// maxDataSegments is the most that the JavaScript API allows.
const maxDataSegments = 100000

// PackData cuts the active data segments of a valid module anew: it leaves out
// runs of zeros that cost more than a segment's header, and joins segments that
// lie closer than that. It returns the bytes saved.
//
// That is right only if the memory starts as zeros and every segment is copied.
// So it does nothing if the memory is imported, or if a segment may be out of
// bounds or overlap another.
func (m *Module) PackData() (saved int) {
	memory, ids := m.packableData()
	if len(ids) == 0 {
		return 0
	}
	// An active segment is empty by the time code runs, so code that names one is
	// as well served by an empty passive one.
	named := make([]bool, m.Datas.IDLimit())
	m.walk(func(kind Kind, id *uint32) {
		if kind == KindData {
			named[*id] = true
		}
	})
	room := maxDataSegments - (m.Datas.Len() - len(ids))
	for _, id := range ids {
		data := m.Datas.At(id)
		saved += headerSize(data.Offset.Bits(), len(data.Bytes)) + len(data.Bytes)
		if named[id] {
			room--
			saved -= 2
		}
	}
	pieces := m.cutData(memory, ids, 0)
	for slack := uint64(1); len(pieces) > room && slack <= maxSlack; slack *= 2 {
		pieces = m.cutData(memory, ids, slack)
	}
	for _, piece := range pieces {
		saved -= headerSize(piece.Offset.Bits(), len(piece.Bytes)) + len(piece.Bytes)
	}
	if saved <= 0 || len(pieces) > room {
		return 0
	}
	for _, id := range ids {
		if named[id] {
			*m.Datas.At(id) = Data{Mode: Passive}
		} else {
			m.Datas.Remove(id)
		}
	}
	for _, piece := range pieces {
		m.Datas.Add(piece)
	}
	return saved
}

// maxSlack bounds the zeros kept to save a segment, so that a sparse memory is never spelled out.
const maxSlack = 256

// packableData returns the active segments by address, or none if they must be left alone.
func (m *Module) packableData() (MemoryID, []DataID) {
	id, memory := m.Memory()
	if memory == nil || memory.Import != nil {
		return 0, nil
	}
	var ids []DataID
	for item := range m.items(KindData) {
		switch _, active, fits := m.placement(item); {
		case fits:
			ids = append(ids, DataID(item.ID))
		case active:
			return 0, nil
		}
	}
	slices.SortStableFunc(ids, func(a, b DataID) int {
		return cmp.Compare(m.Datas.At(a).Offset.Bits(), m.Datas.At(b).Offset.Bits())
	})
	for i := 1; i < len(ids); i++ {
		if m.Datas.At(ids[i-1]).end() > m.Datas.At(ids[i]).Offset.Bits() {
			return 0, nil
		}
	}
	return id, ids
}

// end returns the address after an active segment with a constant offset.
func (d *Data) end() uint64 { return d.Offset.Bits() + uint64(len(d.Bytes)) }

// cutData covers the bytes that are not zero with new segments. It bridges a gap
// that is at most slack longer than a header, unless that would lose a name.
func (m *Module) cutData(memory MemoryID, ids []DataID, slack uint64) []Data {
	pieces := make([]Data, 0, len(ids))
	for _, id := range ids {
		data := m.Datas.At(id)
		name := data.Name
		for i := 0; i < len(data.Bytes); i++ {
			if data.Bytes[i] == 0 {
				continue
			}
			run, _, _ := bytes.Cut(data.Bytes[i:], []byte{0})
			address, n := data.Offset.Bits()+uint64(i), len(pieces)
			if n == 0 || name != "" || address-pieces[n-1].end() > uint64(headerSize(address, 0))+slack {
				pieces = append(pieces, Data{Name: name, Memory: memory, Offset: Const(ConstBits(OpI32Const, address))})
				name = ""
			}
			piece := &pieces[len(pieces)-1]
			piece.Bytes = append(append(piece.Bytes, make([]byte, address-piece.end())...), run...)
			i += len(run)
		}
	}
	return pieces
}

// headerSize returns the bytes that an active segment takes besides its content:
// flags, i32.const, the address, end and the length.
func headerSize(address uint64, length int) int {
	signed := int32(address)
	addressBits := bits.Len32(uint32(signed^signed>>31)) + 1
	return 3 + (addressBits+6)/7 + (bits.Len(uint(length)|1)+6)/7
}
