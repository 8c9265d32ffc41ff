package bitcode

import (
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/ir-opt/iropt/internal/slab"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
)

// A decoder reads one block at a time, on one goroutine. It takes a record apart by consuming Ops from the front, and reports a
// fault by a panic that [decoder.guard] recovers.
type decoder struct {
	bitstream.Reader
	*reader
	m     *ir.Module
	arena *ir.Arena
	chars slab.Slab[byte]
	scope
	body bodyState

	// Scratch space.
	operands     []*ir.Value
	nodeOperands []*ir.Metadata
	composites   []composite
	partIDs      []uint64
}

// A scope is the values and the metadata that the module or one function numbers.
type scope struct {
	values       table[ir.Value]
	metadata     table[ir.Metadata]
	hasConstants bool

	// unmade has the entries of values that are nil because no operand can simply be them: inline assembly, and constant
	// expressions that have to become instructions.
	unmade map[uint64]*composite
}

// A table numbers a function's entries after those of the module.
type table[T any] struct {
	outer   []*T
	own     []*T // those from defined on stand for forward references, or are nil
	defined int
}

// count returns the ID of the next entry to be defined.
func (t *table[T]) count() uint64 { return uint64(len(t.outer) + t.defined) }

// at returns nil for an ID that has not been mentioned.
func (t *table[T]) at(id uint64) *T {
	if own := id - uint64(len(t.outer)); own < uint64(len(t.own)) {
		return t.own[own]
	}
	if id < uint64(len(t.outer)) {
		return t.outer[id]
	}
	return nil
}

// define adds an entry, and returns what has stood for it until now.
func (t *table[T]) define(entry *T) (standIn *T) {
	if t.defined++; t.defined > len(t.own) {
		t.own = append(t.own, entry)
		return nil
	}
	standIn, t.own[t.defined-1] = t.own[t.defined-1], entry
	return standIn
}

// set replaces an entry of the table's own, or gives one that is yet to be defined a stand-in.
func (t *table[T]) set(id uint64, entry *T) {
	own := int(id) - len(t.outer)
	if own >= len(t.own) {
		t.own = append(t.own, make([]*T, own+1-len(t.own))...)
	}
	t.own[own] = entry
}

func (t *table[T]) isComplete() bool { return t.defined == len(t.own) }

// restart empties t, and numbers it after module.
func (t *table[T]) restart(module *table[T]) { *t = table[T]{outer: module.own, own: t.own[:0]} }

func (r *reader) newDecoder() *decoder {
	return &decoder{Reader: bitstream.NewReader(r.data, &r.info), reader: r, m: r.module, arena: new(ir.Arena)}
}

// guard runs read, and records the fault if it finds one.
func (d *decoder) guard(read func()) {
	defer func() {
		if recovered := recover(); recovered != nil {
			fault, ok := recovered.(bitstream.Fault)
			if !ok {
				panic(recovered)
			}
			d.Reader = bitstream.NewReader(d.data, &d.info)
			d.report(fault)
		}
	}()
	read()
}

func (d *decoder) require(ok bool, message string) {
	if !ok {
		d.Fail(message)
	}
}

func (d *decoder) failUnknown(what string, code uint64) {
	d.Fail(fmt.Sprintf("unknown %s %d", what, code))
}

const tooShort = "a record is too short"

var tooDeep = fmt.Sprintf("nested deeper than the limit of %d", ir.MaxNesting)

func (d *decoder) more() bool { return len(d.Ops) > 0 }

// next takes a number from the record.
func (d *decoder) next() uint64 {
	if len(d.Ops) == 0 {
		panic(bitstream.Fault{Offset: d.Offset(), Message: tooShort})
	}
	x := d.Ops[0]
	d.Ops = d.Ops[1:]
	return x
}

// optional is next for a number that may be left out at the end, and is then 0.
func (d *decoder) optional() uint64 {
	if !d.more() {
		return 0
	}
	return d.next()
}

func (d *decoder) take(n uint64) []uint64 {
	d.require(n <= uint64(len(d.Ops)), tooShort)
	taken := d.Ops[:n]
	d.Ops = d.Ops[n:]
	return taken
}

// atMost returns x, which is a number of the kind that what names.
func (d *decoder) atMost(x, limit uint64, what string) uint64 {
	if x > limit {
		d.failUnknown(what, x)
	}
	return x
}

func member[E ~uint8](d *decoder, e *enum[E], code uint64, what string) E {
	m, ok := e.member(code)
	if !ok {
		d.failUnknown(what, code)
	}
	return m
}

// entry returns an element of a list that is numbered from 0.
func entry[T any](d *decoder, list []T, id uint64, what string) T {
	if id >= uint64(len(list)) {
		d.failUnknown(what, id)
	}
	return list[id]
}

// entryOrNone returns an element of a list that is numbered from 1.
func entryOrNone[T any](d *decoder, list []T, id uint64, what string) (none T) {
	if id == 0 {
		return none
	}
	return entry(d, list, id-1, what)
}

// text takes the rest of the record as characters.
func (d *decoder) text() string { return d.textOf(d.take(uint64(len(d.Ops)))) }

func (d *decoder) textOf(ops []uint64) string {
	text := d.chars.Make(len(ops))
	for i, c := range ops {
		text[i] = byte(c)
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// identifier returns a name, which unlike other text cannot hold every byte.
func (d *decoder) identifier(name string) string {
	d.require(strings.IndexByte(name, 0) < 0, "a name has a null byte in it")
	return name
}

func (d *decoder) typ() *ir.Type { return entry(d, d.types, d.next(), "type") }

func (d *decoder) addrSpace(code uint64) uint32 {
	return uint32(d.atMost(code, ir.MaxAddrSpace, "address space"))
}

// align returns 0 for none.
func (d *decoder) align(code uint64) ir.Align {
	return ir.Align(1) << d.atMost(code, encodeAlign(ir.MaxAlign), "alignment") >> 1
}

func (d *decoder) intWidth(code uint64) int {
	if code == 0 || code > ir.MaxIntWidth {
		d.Fail(fmt.Sprintf("an integer's width must be from 1 to %d", ir.MaxIntWidth))
	}
	return int(code)
}

// wideInt takes an integer of so many words.
func (d *decoder) wideInt(width int, words uint64) apint.Int {
	d.charge(uint64(width / 64))
	return decodeWords(width, d.take(words))
}

func (d *decoder) interval(width int) ir.Interval {
	if width <= 64 {
		return ir.Interval{Lo: apint.NewSigned(width, decodeSigned(d.next())), Hi: apint.NewSigned(width, decodeSigned(d.next()))}
	}
	words := d.next()
	return ir.Interval{Lo: d.wideInt(width, words&math.MaxUint32), Hi: d.wideInt(width, words>>32)}
}
