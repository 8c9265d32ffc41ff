// Package bitstream reads and writes the container of LLVM's bitcode: nested blocks of records, each a code and a list of
// numbers, packed without regard to bytes. It knows nothing of what they mean.
package bitstream

// What an entry of a block begins with. The numbers from firstAbbrev on stand for abbreviated records.
const (
	endBlock = iota
	enterBlock
	defineAbbrev
	plainRecord
	firstAbbrev
)

// The block that defines abbreviations for other blocks, and its record that says for which.
const (
	InfoBlock  = 0
	selectCode = 1
)

// Widths that the format fixes.
const (
	topLevelWidth = 2  // of what an entry outside all blocks begins with
	plainWidth    = 6  // of the chunks of lengths, and of all numbers in a record that is not abbreviated
	wordBits      = 32 // blocks and blobs are aligned to this, and no field or chunk is wider
)

type encoding uint8

const (
	literal encoding = iota
	fixed
	vbr
	array
	char6
	blob
)

// A Field says how one number of an abbreviated record is stored.
type Field struct {
	encoding encoding
	value    uint64 // a literal's number, or a width
}

// Literal is a field that always holds x, and takes no room.
func Literal(x uint64) Field { return Field{literal, x} }

// Fixed is a field of so many bits.
func Fixed(width int) Field { return Field{fixed, uint64(width)} }

// VBR is a field of as many chunks of that width as its number needs.
func VBR(width int) Field { return Field{vbr, uint64(width)} }

// Char6 is a field that holds a letter, a digit, a dot or an underscore.
func Char6() Field { return Field{encoding: char6} }

// An Abbrev is the layout of some records: single fields, of which the first is the code, and then perhaps an array or a blob.
type Abbrev struct {
	fields  []Field
	rest    encoding // array, blob, or literal for neither
	element Field
}

// Layout returns the abbreviation of records with this code and these fields.
func Layout(code uint64, fields ...Field) Abbrev {
	return Abbrev{fields: append([]Field{Literal(code)}, fields...)}
}

// ThenArray returns a, followed by any number of elements.
func (a Abbrev) ThenArray(element Field) Abbrev {
	a.rest, a.element = array, element
	return a
}

// ThenBlob returns a, followed by bytes.
func (a Abbrev) ThenBlob() Abbrev {
	a.rest = blob
	return a
}

const char6Alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

// char6Codes has one more than the code of each character that has one.
var char6Codes = func() (codes [256]uint8) {
	for code, c := range []byte(char6Alphabet) {
		codes[c] = uint8(code + 1)
	}
	return codes
}()

func (f Field) holds(x uint64) bool {
	switch f.encoding {
	case literal:
		return x == f.value
	case fixed:
		return x>>f.value == 0
	case char6:
		return x < uint64(len(char6Codes)) && char6Codes[x] != 0
	}
	return true
}

// holds reports whether a record with these numbers after its code can be written by a.
func (a *Abbrev) holds(ops []uint64) bool {
	fields := a.fields[1:]
	if len(ops) < len(fields) || len(ops) > len(fields) && a.rest != array {
		return false
	}
	for i, f := range fields {
		if !f.holds(ops[i]) {
			return false
		}
	}
	if a.element.encoding != vbr {
		for _, x := range ops[len(fields):] {
			if !a.element.holds(x) {
				return false
			}
		}
	}
	return true
}
