package ir

import (
	"slices"
	"strconv"

	"github.com/ir-opt/iropt/internal/friend"
)

type slots = friend.Slots[Type, Global, AttrSet, Block]

// A Printer appends IR as text, spelt exactly as LLVM does. It serves one goroutine, and assumes that nothing it has
// printed changes until [Printer.Reset].
//
// The zero Printer is ready. It looks at nothing but what it is given, so a function pass may use it. It writes attributes in
// place of their group's number, and numbers nodes as it meets them.
type Printer struct {
	buf    []byte
	slots  slots
	whole  bool // whether slots are those of the module
	locals LocalNames
	met    map[*Metadata]int
}

// NewPrinter returns a printer for the parts of the module that s describes.
func (internals) NewPrinter(s slots) *Printer { return &Printer{slots: s, whole: true} }

// Reset makes p forget what it has printed.
func (p *Printer) Reset() { p.locals.fn, p.met = nil, nil }

// take ends an append, which began by putting its destination in p.buf.
func (p *Printer) take() []byte {
	dst := p.buf
	p.buf = nil
	return dst
}

// AppendOperand appends v as an operand without its type, such as %x, @f or 42.
func (p *Printer) AppendOperand(dst []byte, v *Value) []byte {
	p.buf = dst
	p.operand(v)
	return p.take()
}

// AppendValue appends an instruction without indentation or line end, and any other value as an operand with its type.
func (p *Printer) AppendValue(dst []byte, v *Value) []byte {
	if p.buf = dst; v != nil && v.IsInstruction() {
		p.instruction(v)
	} else {
		p.typed(v)
	}
	return p.take()
}

// AppendRecord appends a debug record without indentation or line end.
func (p *Printer) AppendRecord(dst []byte, r *Record) []byte {
	p.buf = dst
	p.record(r)
	return p.take()
}

// AppendBlock appends the lines of b.
func (p *Printer) AppendBlock(dst []byte, b *Block) []byte {
	p.buf = dst
	p.block(b)
	return p.take()
}

// AppendGlobal appends the lines that declare or define g, with the body of a function.
func (p *Printer) AppendGlobal(dst []byte, g *Global) []byte {
	switch p.buf = dst; g.value.op {
	case OpFunction:
		const usualLine, usualLabel = 40, 70 // append alone would copy a huge function's text many times
		p.buf = slices.Grow(p.buf, usualLine*g.function.NumInstrs()+usualLabel*g.function.NumBlocks())
		p.function(g.function)
	case OpVariable:
		p.variable(g)
	default:
		p.indirectSymbol(g)
	}
	return p.take()
}

// AppendMetadata appends n as it is written after "!0 = ".
func (p *Printer) AppendMetadata(dst []byte, n *Metadata) []byte {
	if p.buf = dst; n.IsNode() {
		p.node(n)
	} else {
		p.metadata(n)
	}
	return p.take()
}

// AppendNamedMetadata appends the line that defines list.
func (p *Printer) AppendNamedMetadata(dst []byte, list *NamedMetadata) []byte {
	p.buf = dst
	p.metadataName(list.Name)
	p.text(" = !{")
	p.metadataList(list.Nodes)
	p.text("}\n")
	return p.take()
}

// String returns the text of an instruction, and any other value as an operand with its type. For a local value it
// takes time in proportion to the function; a [Printer] pays that once.
func (v *Value) String() string { return string(new(Printer).AppendValue(nil, v)) }

// OperandString returns v as an operand without its type, at the cost of [Value.String].
func (v *Value) OperandString() string { return string(new(Printer).AppendOperand(nil, v)) }

// String returns the lines of b.
func (b *Block) String() string { return string(new(Printer).AppendBlock(nil, b)) }

// String returns the lines that declare or define g, with the body of a function.
func (g *Global) String() string { return string(new(Printer).AppendGlobal(nil, g)) }

// String returns the text of r.
func (r *Record) String() string { return string(new(Printer).AppendRecord(nil, r)) }

// String returns the text of n, in which the nodes that it refers to are numbered from 0.
func (n *Metadata) String() string { return string(new(Printer).AppendMetadata(nil, n)) }

func (p *Printer) text(s string)   { p.buf = append(p.buf, s...) }
func (p *Printer) char(c byte)     { p.buf = append(p.buf, c) }
func (p *Printer) quoted(s string) { p.buf = AppendQuoted(p.buf, s) }

// textIf writes s if the condition holds.
func (p *Printer) textIf(condition bool, s string) {
	if condition {
		p.text(s)
	}
}

// comma writes what comes before element i of a list.
func (p *Printer) comma(i int) { p.textIf(i > 0, ", ") }

// keyword writes a word and a space, unless the word is empty.
func (p *Printer) keyword(word string) {
	if word != "" {
		p.text(word)
		p.char(' ')
	}
}

// property writes a label and a quoted text, unless the text is empty.
func (p *Printer) property(label, text string) {
	if text != "" {
		p.text(label)
		p.quoted(text)
	}
}

func (p *Printer) addrSpace(before string, space uint32) {
	p.text(before)
	p.text("addrspace(")
	p.uint(uint64(space))
	p.char(')')
}

func (p *Printer) align(label string, align Align) {
	if align != 0 {
		p.text(label)
		p.uint(uint64(align))
	}
}

func (p *Printer) int(x int64) {
	if x < 0 {
		p.char('-')
		x = -x
	}
	p.uint(uint64(x))
}

// uint writes x. Numbers are most of what is printed, so the usual ones come from a table, three digits at a time.
func (p *Printer) uint(x uint64) {
	switch {
	case x < 1000:
		p.digits(leadingDigits[x])
	case x < 1000_000:
		p.digits(leadingDigits[x/1000])
		p.digits(innerDigits[x%1000])
	default:
		p.buf = strconv.AppendUint(p.buf, x, 10)
	}
}

// A digitGroup is up to three digits from the lowest byte on, and in the highest byte their number.
type digitGroup uint32

var leadingDigits, innerDigits = func() (leading, inner [1000]digitGroup) {
	for x := range digitGroup(1000) {
		digits, count := '0'+x/100|('0'+x/10%10)<<8|('0'+x%10)<<16, 1+min(x/10, 1)+min(x/100, 1)
		leading[x], inner[x] = digits>>(24-8*count)|count<<24, digits|3<<24
	}
	return leading, inner
}()

func (p *Printer) digits(group digitGroup) {
	end := len(p.buf) + int(group>>24)
	p.buf = append(p.buf, byte(group), byte(group>>8), byte(group>>16), byte(group>>24))
	p.buf = p.buf[:end]
}

// A shortText is appended as one block of a fixed size, which unlike a string needs no call. Its last byte is its length.
type shortText [16]byte

// makeShortText returns s as a shortText, which is empty if s is too long.
func makeShortText(s string) (short shortText) {
	if len(s) < len(short) {
		short[len(short)-1] = byte(copy(short[:], s))
	}
	return short
}

func (s *shortText) len() int { return int(s[len(s)-1]) }

func (p *Printer) short(s *shortText) {
	start := len(p.buf)
	if cap(p.buf)-start < len(s) {
		p.buf = slices.Grow(p.buf, len(s))
	}
	*(*shortText)(p.buf[start : start+len(s)]) = *s
	p.buf = p.buf[:start+s.len()]
}

func (p *Printer) typ(t *Type) {
	if t.short.len() > 0 {
		p.short(&t.short)
	} else {
		p.buf = t.append(p.buf, p.slots.Types)
	}
}
