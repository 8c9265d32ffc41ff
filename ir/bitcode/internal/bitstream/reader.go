package bitstream

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
)

// maxLiterals bounds the numbers that a record can have without paying a bit for them.
const maxLiterals = 64

// A Fault is what a [Reader] panics with when the input is damaged.
type Fault struct {
	Offset  int // in bytes
	Message string
}

// A Block is the place of a block's contents. Any Reader of the same input can read them.
type Block struct {
	ID         uint64
	width      uint64
	start, end uint64 // in bits
}

// Size returns the bytes that the contents take.
func (b Block) Size() int { return int(b.end-b.start) / 8 }

// Offset returns the byte at which the contents begin.
func (b Block) Offset() int { return int(b.start / 8) }

// Info holds the abbreviations that all blocks of an ID begin with. No block of a higher ID is ever read.
type Info [32][]Abbrev

// A Reader decodes one record at a time, into storage that it reuses.
type Reader struct {
	Code uint64
	Ops  []uint64
	Blob []byte // part of the input
	Sub  Block  // what [Reader.Entries] has just come upon

	data []byte
	info *Info
	scope
	abbrevs []Abbrev // those that the open blocks define
	fields  []Field  // and their storage
	ops     []uint64
}

// scope is the state of reading one block.
type scope struct {
	pos, end   uint64
	entry      uint64 // where the current entry begins
	width      uint64
	shared     []Abbrev
	abbrevBase int
}

// NewReader returns a reader of data. Readers that work at once may share info, after one has filled it.
func NewReader(data []byte, info *Info) Reader { return Reader{data: data, info: info} }

// Fail panics with a [Fault] at the current entry.
func (r *Reader) Fail(message string) { panic(Fault{r.Offset(), message}) }

// Offset returns the byte in which the current entry begins.
func (r *Reader) Offset() int { return int(r.entry / 8) }

// Revisit makes a record that was kept the current one again, without changing what is read next.
func (r *Reader) Revisit(offset int, ops []uint64) { r.entry, r.Ops = 8*uint64(offset), ops }

// Room returns a bound on the number of entries that are still to come in the current block.
func (r *Reader) Room() uint64 { return r.bitsLeft() / r.width }

func (r *Reader) bitsLeft() uint64 { return r.end - min(r.pos, r.end) }

// TopLevel yields the blocks from that byte on. Like LLVM it ignores padding too short to be a block.
func (r *Reader) TopLevel(offset int) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		r.scope = scope{pos: 8 * uint64(offset), end: 8 * uint64(len(r.data)), width: topLevelWidth}
		for r.entry = r.pos; r.bitsLeft() > 2*wordBits; r.entry = r.pos {
			if r.fixed(topLevelWidth) != enterBlock {
				r.Fail("expected a block")
			}
			if r.skipBlock(); !yield(r.Sub) {
				return
			}
		}
	}
}

// Entries reads a block, and yields for each entry whether it is a record. If not it is the block r.Sub, which is skipped
// unless the loop reads it.
func (r *Reader) Entries(b Block) iter.Seq[bool] {
	return func(yield func(bool) bool) {
		outer, numFields := r.enter(b), len(r.fields)
		for id := r.next(); id != endBlock; id = r.next() {
			if id != defineAbbrev && !yield(id != enterBlock) {
				break
			}
		}
		r.abbrevs, r.fields, r.scope = r.abbrevs[:r.abbrevBase], r.fields[:numFields], outer
	}
}

// Records reads a block, and yields the code of each record. Blocks within it are skipped.
func (r *Reader) Records(b Block) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for isRecord := range r.Entries(b) {
			if isRecord && !yield(r.Code) {
				return
			}
		}
	}
}

// ReadInfo reads an [InfoBlock].
func (r *Reader) ReadInfo(b Block) {
	outer := r.enter(b)
	target := uint64(len(r.info))
	for id := r.next(); id != endBlock; id = r.next() {
		switch {
		case id == defineAbbrev:
			a := r.abbrevs[r.abbrevBase]
			if r.abbrevs = r.abbrevs[:r.abbrevBase]; target < uint64(len(r.info)) {
				a.fields = slices.Clone(a.fields)
				r.info[target] = append(r.info[target], a)
			}
		case id != enterBlock && r.Code == selectCode && len(r.Ops) > 0:
			target = r.Ops[0]
		}
	}
	r.abbrevs, r.scope = r.abbrevs[:r.abbrevBase], outer
}

func (r *Reader) enter(b Block) (outer scope) {
	outer = r.scope
	r.scope = scope{pos: b.start, end: b.end, entry: b.start, width: b.width, abbrevBase: len(r.abbrevs)}
	if b.ID < uint64(len(r.info)) {
		r.shared = r.info[b.ID]
	}
	return outer
}

// next reads an entry, and returns the number that it begins with.
func (r *Reader) next() uint64 {
	r.entry = r.pos
	id := r.fixed(r.width)
	switch id {
	case endBlock:
		if r.align(); r.pos != r.end {
			r.Fail("a block does not end where its length says")
		}
	case enterBlock:
		r.skipBlock()
	case defineAbbrev:
		r.readAbbrev()
	case plainRecord:
		r.Code, r.Blob = r.vbr(plainWidth), nil
		r.ops = r.appendArray(r.ops[:0], VBR(plainWidth))
		r.Ops = r.ops
	default:
		r.readAbbreviated(r.abbrev(id - firstAbbrev))
	}
	if r.pos > r.end {
		r.Fail("a record runs past the end of its block")
	}
	return id
}

func (r *Reader) skipBlock() {
	b := Block{ID: r.vbr(8), width: r.vbr(4)}
	r.align()
	size := r.fixed(wordBits) * wordBits
	if b.width < topLevelWidth || b.width > wordBits {
		r.Fail("a block has entries of an impossible width")
	}
	if size > r.bitsLeft() || r.pos > r.end {
		r.Fail(fmt.Sprintf("the input is cut short: a block of %d bytes begins where %d are left", size/8, r.bitsLeft()/8))
	}
	b.start, b.end = r.pos, r.pos+size
	r.Sub, r.pos = b, b.end
}

func (r *Reader) abbrev(i uint64) *Abbrev {
	if i < uint64(len(r.shared)) {
		return &r.shared[i]
	}
	if i += uint64(r.abbrevBase - len(r.shared)); i >= uint64(len(r.abbrevs)) {
		r.Fail("a record uses an abbreviation that is not defined")
	}
	return &r.abbrevs[i]
}

func (r *Reader) readAbbrev() {
	var a Abbrev
	base, literals := len(r.fields), 0
	for left := r.vbr(5); left > 0; left-- {
		f := r.readField()
		switch {
		case f.encoding == array && left == 2:
			a.rest, a.element, left = array, r.readField(), 1
			if e := a.element.encoding; e != fixed && e != vbr && e != char6 {
				r.Fail("an abbreviation has an array of something other than numbers")
			}
		case f.encoding == blob && left == 1:
			a.rest = blob
		case f.encoding == array || f.encoding == blob:
			r.Fail("an abbreviation goes on after an array or blob")
		default:
			r.fields = append(r.fields, f)
		}
		if f.encoding == literal {
			if literals++; literals > maxLiterals {
				r.Fail(fmt.Sprintf("an abbreviation has more literals than the limit of %d", maxLiterals))
			}
		}
	}
	if a.fields = r.fields[base:]; len(a.fields) == 0 {
		r.Fail("an abbreviation has no code")
	}
	r.abbrevs = append(r.abbrevs, a)
}

func (r *Reader) readField() Field {
	if r.fixed(1) == 1 {
		return Literal(r.vbr(8))
	}
	f := Field{encoding: encoding(r.fixed(3))}
	switch f.encoding {
	case fixed, vbr:
		if f.value = r.vbr(5); f.value == 0 {
			return Literal(0)
		}
		if f.value > wordBits || f == VBR(1) {
			r.Fail("an abbreviation has a field of an impossible width")
		}
	case array, char6, blob:
	default:
		r.Fail("an abbreviation has a field of an unknown kind")
	}
	return f
}

func (r *Reader) readAbbreviated(a *Abbrev) {
	ops := r.ops[:0]
	for _, f := range a.fields {
		x := f.value
		switch f.encoding {
		case fixed:
			x = r.fixed(f.value)
		case vbr:
			x = r.vbr(f.value)
		case char6:
			x = uint64(char6Alphabet[r.fixed(6)])
		}
		ops = append(ops, x)
	}
	r.Blob = nil
	switch a.rest {
	case array:
		ops = r.appendArray(ops, a.element)
	case blob:
		r.readBlob()
	}
	r.ops, r.Code, r.Ops = ops, ops[0], ops[1:]
}

// appendArray reads a length and that many elements.
func (r *Reader) appendArray(ops []uint64, element Field) []uint64 {
	n, width := r.vbr(plainWidth), element.value
	if element.encoding == char6 {
		width = 6
	}
	if left := r.bitsLeft(); n > left || n*width > left {
		r.Fail("a record runs past the end of its block")
	}
	ops = slices.Grow(ops, int(n))[:len(ops)+int(n)]
	elements := ops[len(ops)-int(n):]
	switch element.encoding {
	case vbr:
		r.vbrs(elements, width)
	case fixed:
		for i := range elements {
			elements[i] = r.fixed(width)
		}
	default:
		for i := range elements {
			elements[i] = uint64(char6Alphabet[r.fixed(6)&63])
		}
	}
	return ops
}

func (r *Reader) readBlob() {
	n := r.vbr(plainWidth)
	if r.align(); r.pos > r.end || n > r.bitsLeft()/8 {
		r.Fail("a record runs past the end of its block")
	}
	r.Blob = r.data[r.pos/8:][:n]
	r.pos += 8 * n
	r.align()
}

// Lengths fills lengths from the chunked numbers in part of a blob, and reports whether there were enough.
func (r *Reader) Lengths(lengths []uint64, part []byte) bool {
	inner := Reader{data: part, scope: scope{entry: r.entry}}
	inner.vbrs(lengths, plainWidth)
	return inner.pos <= 8*uint64(len(part))
}

func (r *Reader) align() { r.pos = (r.pos + wordBits - 1) &^ (wordBits - 1) }

// peekBits is how many bits of what peek returns are valid.
const peekBits = 57

// peek returns the bits from pos on. Zeros follow the input, so that the end need only be checked once in a record.
func (r *Reader) peek(pos uint64) uint64 {
	if i := pos / 8; i+8 <= uint64(len(r.data)) {
		return binary.LittleEndian.Uint64(r.data[i:]) >> (pos % 8)
	}
	return r.peekNearEnd(pos)
}

func (r *Reader) peekNearEnd(pos uint64) uint64 {
	var last [8]byte
	copy(last[:], r.data[min(pos/8, uint64(len(r.data))):])
	return binary.LittleEndian.Uint64(last[:]) >> (pos % 8)
}

func (r *Reader) fixed(width uint64) uint64 {
	x := r.peek(r.pos) & (1<<(width&63) - 1)
	r.pos += width
	return x
}

func (r *Reader) vbr(width uint64) uint64 {
	more := uint64(1) << ((width - 1) & 63)
	var x uint64
	for shift := uint64(0); shift < 64; shift += width - 1 {
		chunk := r.peek(r.pos)
		r.pos += width
		if x |= chunk & (more - 1) << shift; chunk&more == 0 {
			return x
		}
	}
	r.Fail("a number is wider than 64 bits")
	return 0
}

// vbrs is vbr for many numbers. It is where reading spends its time, so it keeps the bits in a register.
func (r *Reader) vbrs(numbers []uint64, width uint64) {
	more := uint64(1) << ((width - 1) & 63)
	pos := r.pos
	var bits, valid uint64
	for i := range numbers {
		var x uint64
		for shift := uint64(0); ; shift += width - 1 {
			if valid < width {
				bits, valid = r.peek(pos), peekBits
			}
			if shift >= 64 {
				r.Fail("a number is wider than 64 bits")
			}
			chunk := bits
			bits, valid, pos = bits>>(width&63), valid-width, pos+width
			if x |= chunk & (more - 1) << shift; chunk&more == 0 {
				break
			}
		}
		numbers[i] = x
	}
	r.pos = pos
}
