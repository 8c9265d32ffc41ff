package bitstream

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A Schema is a kind of block with its abbreviations.
type Schema struct {
	id      uint64
	width   uint64
	abbrevs []Abbrev
	byCode  [][]uint8 // indices in abbrevs
	shared  bool
}

// NewSchema returns a kind of block. A record is written by the first of the abbreviations that can hold it, if any can.
func NewSchema(id uint64, abbrevs ...Abbrev) *Schema {
	s := &Schema{id: id, width: uint64(bits.Len(uint(firstAbbrev + len(abbrevs) - 1))), abbrevs: abbrevs}
	for i, a := range abbrevs {
		code := a.fields[0].value
		for uint64(len(s.byCode)) <= code {
			s.byCode = append(s.byCode, nil)
		}
		s.byCode[code] = append(s.byCode[code], uint8(i))
	}
	return s
}

// A Writer encodes into memory. The zero value is outside all blocks.
type Writer struct {
	words   []byte
	pending uint64 // fewer bits than a word
	count   uint64
	schema  *Schema
	outer   []openBlock
}

type openBlock struct {
	schema *Schema
	start  int // of the contents of the block within it
}

// Within returns a writer of entries for a block of that kind, which [Writer.Append] can put there. If they begin with a
// block, they must be put just after another block.
func Within(s *Schema, capacity int) *Writer {
	return &Writer{schema: s, words: make([]byte, 0, capacity)}
}

// Reserve makes room for the parts, and about that many bytes more.
func (w *Writer) Reserve(bytes int, parts ...[]*Writer) {
	for _, part := range slices.Concat(parts...) {
		bytes += len(part.words)
	}
	w.words = slices.Grow(w.words, bytes+bytes/16)
}

// Append adds all that part has written.
func (w *Writer) Append(part *Writer) {
	if w.count == 0 {
		w.words = append(w.words, part.words...)
	} else {
		for rest := part.words; len(rest) > 0; rest = rest[4:] {
			w.Fixed(uint64(binary.LittleEndian.Uint32(rest)), wordBits)
		}
	}
	w.Fixed(part.pending, part.count)
}

// Bytes pads what is written to a whole word, and returns it.
func (w *Writer) Bytes() []byte {
	w.align()
	return w.words
}

// Fixed writes a number that fits a width of at most 32 bits.
func (w *Writer) Fixed(x, width uint64) {
	w.pending |= x << (w.count & 63)
	if w.count += width; w.count >= wordBits {
		w.words = binary.LittleEndian.AppendUint32(w.words, uint32(w.pending))
		w.pending >>= wordBits
		w.count -= wordBits
	}
}

// Length writes a number as [Reader.Lengths] reads it.
func (w *Writer) Length(n int) { w.vbr(uint64(n), plainWidth) }

func (w *Writer) vbr(x, width uint64) {
	more := uint64(1) << ((width - 1) & 63)
	for ; x >= more; x >>= (width - 1) & 63 {
		w.Fixed(x&(more-1)|more, width)
	}
	w.Fixed(x, width)
}

func (w *Writer) align() { w.Fixed(0, -w.count%wordBits) }

func (w *Writer) begin(id uint64) {
	if w.schema == nil {
		w.Fixed(id, topLevelWidth)
	} else {
		w.Fixed(id, w.schema.width)
	}
}

// Enter begins a block.
func (w *Writer) Enter(s *Schema) {
	w.begin(enterBlock)
	w.vbr(s.id, 8)
	w.vbr(s.width, 4)
	w.align()
	w.Fixed(0, wordBits)
	w.outer, w.schema = append(w.outer, openBlock{w.schema, len(w.words)}), s
	if !s.shared {
		w.defineAll(s)
	}
}

// Leave ends the innermost block.
func (w *Writer) Leave() {
	w.begin(endBlock)
	w.align()
	outer := w.outer[len(w.outer)-1]
	w.outer, w.schema = w.outer[:len(w.outer)-1], outer.schema
	binary.LittleEndian.PutUint32(w.words[outer.start-4:], uint32((len(w.words)-outer.start)/4))
}

// Share writes the [InfoBlock], so that blocks of these kinds need not define their abbreviations again.
func (w *Writer) Share(schemas ...*Schema) {
	w.Enter(NewSchema(InfoBlock))
	for _, s := range schemas {
		w.Record(selectCode, s.id)
		w.defineAll(s)
		s.shared = true
	}
	w.Leave()
}

func (w *Writer) defineAll(s *Schema) {
	for _, a := range s.abbrevs {
		fields := a.fields[:len(a.fields):len(a.fields)]
		switch a.rest {
		case array:
			fields = append(fields, Field{encoding: array}, a.element)
		case blob:
			fields = append(fields, Field{encoding: blob})
		}
		w.begin(defineAbbrev)
		w.vbr(uint64(len(fields)), 5)
		for _, f := range fields {
			w.defineField(f)
		}
	}
}

func (w *Writer) defineField(f Field) {
	if f.encoding == literal {
		w.Fixed(1, 1)
		w.vbr(f.value, 8)
		return
	}
	w.Fixed(0, 1)
	if w.Fixed(uint64(f.encoding), 3); f.encoding == fixed || f.encoding == vbr {
		w.vbr(f.value, 5)
	}
}

// Record writes a record.
func (w *Writer) Record(code uint64, ops ...uint64) {
	s := w.schema
	if code < uint64(len(s.byCode)) {
		for _, i := range s.byCode[code] {
			if a := &s.abbrevs[i]; a.holds(ops) {
				w.Fixed(firstAbbrev+uint64(i), s.width)
				w.abbreviated(a, ops)
				return
			}
		}
	}
	w.Fixed(plainRecord, s.width)
	w.vbr(code, plainWidth)
	w.array(VBR(plainWidth), ops)
}

// BlobRecord writes a record whose code has one abbreviation, which ends in a blob.
func (w *Writer) BlobRecord(code uint64, data []byte, ops ...uint64) {
	w.Record(code, ops...)
	w.Length(len(data))
	w.align()
	w.words = append(append(w.words, data...), make([]byte, -len(data)&3)...)
}

func (w *Writer) abbreviated(a *Abbrev, ops []uint64) {
	fields := a.fields[1:]
	for i, f := range fields {
		switch f.encoding {
		case fixed:
			w.Fixed(ops[i], f.value)
		case vbr:
			w.vbr(ops[i], f.value)
		case char6:
			w.Fixed(uint64(char6Codes[ops[i]]-1), 6)
		}
	}
	if a.rest == array {
		w.array(a.element, ops[len(fields):])
	}
}

func (w *Writer) array(element Field, ops []uint64) {
	w.Length(len(ops))
	switch element.encoding {
	case fixed:
		for _, x := range ops {
			w.Fixed(x, element.value)
		}
	case vbr:
		for _, x := range ops {
			w.vbr(x, element.value)
		}
	default:
		for _, x := range ops {
			w.Fixed(uint64(char6Codes[x]-1), 6)
		}
	}
}
