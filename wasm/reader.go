package wasm

import (
	"errors"
	"fmt"
	"iter"
	"unicode/utf8"
)

// A reader reads the binary format from data[pos:]. The data always starts where
// the file does, so pos is an offset in the file. After the first error, every
// read returns zero.
type reader struct {
	data []byte
	pos  int
	err  *Error
}

// check records err, unless it is nil or comes after another.
func (r *reader) check(offset int, err error) {
	if err != nil && r.err == nil {
		r.err = &Error{Offset: offset, Err: err}
		r.pos = len(r.data)
	}
}

func (r *reader) failf(offset int, format string, args ...any) {
	r.check(offset, fmt.Errorf(format, args...))
}

func (r *reader) more() bool { return r.pos < len(r.data) }

// finish fails if anything is left to read.
func (r *reader) finish(what string) {
	if r.more() {
		r.failf(r.pos, "size mismatch: the %s ends %d bytes early", what, len(r.data)-r.pos)
	}
}

var errUnexpectedEnd = errors.New("unexpected end")

func (r *reader) byte() byte {
	if !r.more() {
		r.check(r.pos, errUnexpectedEnd)
		return 0
	}
	r.pos++
	return r.data[r.pos-1]
}

func (r *reader) peek() byte {
	if !r.more() {
		return 0
	}
	return r.data[r.pos]
}

func (r *reader) bytes(n uint32) []byte {
	if left := len(r.data) - r.pos; uint(n) > uint(left) {
		r.failf(r.pos, "%w: %d bytes are needed and %d are left", errUnexpectedEnd, n, left)
		return nil
	}
	r.pos += int(n)
	return r.data[r.pos-int(n) : r.pos : r.pos]
}

// sized reads a size, and returns a reader of that many bytes, which it skips.
func (r *reader) sized() reader {
	n := len(r.bytes(r.u32()))
	return reader{data: r.data[:r.pos], pos: r.pos - n}
}

func (r *reader) u32() uint32 {
	if r.more() && r.data[r.pos] < 0x80 {
		r.pos++
		return uint32(r.data[r.pos-1])
	}
	start := r.pos
	value, _, last := r.leb(32)
	if value>>32 != 0 || last >= 0x80 {
		r.badInteger(start, last)
		return 0
	}
	return uint32(value)
}

// signed reads a signed integer of the given width.
func (r *reader) signed(width uint) int64 {
	start := r.pos
	value, bits, last := r.leb(width)
	if bits > width {
		// The bits of the last byte from the sign upwards must all be alike.
		spare := bits - width
		if top := last >> (6 - spare); last >= 0x80 || top != 0 && top != 1<<(spare+1)-1 {
			r.badInteger(start, last)
			return 0
		}
	}
	unused := 64 - min(bits, 64)
	return int64(value<<unused) >> unused
}

// leb reads groups of 7 bits until one says that it is the last, or there are enough for the width.
func (r *reader) leb(width uint) (value uint64, bits uint, last byte) {
	for {
		last = r.byte()
		value |= uint64(last&0x7f) << bits
		bits += 7
		if last < 0x80 || bits >= width {
			return value, bits, last
		}
	}
}

func (r *reader) badInteger(offset int, last byte) {
	if last >= 0x80 {
		r.failf(offset, "integer representation too long")
	} else {
		r.failf(offset, "integer too large")
	}
}

// vector reads a count, and yields the offset of each element for the caller to
// read. It stops at the first error, so a false count costs nothing.
func (r *reader) vector() iter.Seq[int] {
	return func(yield func(int) bool) {
		for n := r.u32(); n > 0 && r.err == nil && yield(r.pos); n-- {
		}
	}
}

func (r *reader) name() string {
	start := r.pos
	name := string(r.bytes(r.u32()))
	r.check(start, checkName(name))
	return name
}

func checkName(name string) error {
	if !utf8.ValidString(name) {
		return errors.New("malformed UTF-8 encoding in a name")
	}
	return nil
}

func (r *reader) valType() ValType {
	start := r.pos
	t := ValType(r.byte())
	r.check(start, checkValType(t))
	return t
}

func (r *reader) valTypes() (types []ValType) {
	for range r.vector() {
		types = append(types, r.valType())
	}
	return types
}
