package bitcode

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ir-opt/iropt/internal/inputlimit"
	"github.com/ir-opt/iropt/internal/upgrade"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
)

// ReadOptions adjust [Read].
type ReadOptions = ir.ReadOptions

// Read decodes a module and upgrades what older versions of LLVM wrote. It does not verify it. name is for messages. An error
// is an [*ir.Error] that gives the offset of the first fault and the program that wrote the file. The result does not refer
// to data.
func Read(name string, data []byte, options ReadOptions) (*ir.Module, error) {
	if len(data) > inputlimit.Size {
		return nil, &ir.Error{Source: ir.Source{Name: name}, Message: inputlimit.Err.Error()}
	}
	r := &reader{module: ir.NewModule(), data: data, options: options}
	r.module.Source.Name, r.module.SourceFilename = name, name
	r.allowance.Store(baseAllowance + allowancePerByte*int64(len(data)))
	for _, step := range []func(){r.unwrap, r.readOutline, r.readBodies, r.bindBlockAddresses} {
		if step(); r.fault != nil {
			return nil, r.err()
		}
	}
	upgrade.Module(r.module)
	if err := upgrade.DebugInfo(r.module, options); err != nil {
		return nil, err
	}
	return r.module, nil
}

// A reader holds what all the decoders of one module share. The tables are filled before any body is read.
type reader struct {
	module   *ir.Module
	data     []byte
	origin   int // of data in the file
	options  ReadOptions
	producer string
	info     bitstream.Info

	types      []*ir.Type
	attrLists  []*ir.AttrList
	kinds      map[uint64]ir.MDKind
	bundleTags []string
	syncScopes []string
	globals    scope
	bodies     []body

	allowance atomic.Int64

	mu             sync.Mutex       // guards this group
	fault          *bitstream.Fault // the first in the file
	blockAddresses map[blockKey]*blockAddress
}

func (r *reader) report(fault bitstream.Fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fault == nil || fault.Offset < r.fault.Offset {
		r.fault = &fault
	}
}

func (r *reader) err() error {
	message := fmt.Sprintf("offset %#x: %s", r.origin+r.fault.Offset, r.fault.Message)
	if r.producer != "" {
		message += fmt.Sprintf(" (in bitcode written by %.80q; that of LLVM 17 to 22 is supported)", r.producer)
	}
	return &ir.Error{Source: r.module.Source, Message: message}
}

// unwrap leaves in r.data the bitcode alone.
func (r *reader) unwrap() {
	const headerSize, offsetAt, sizeAt = 20, 8, 12
	startsWith := func(magic string) bool { return string(r.data[:min(len(magic), len(r.data))]) == magic }
	if startsWith(wrapperMagic) {
		if len(r.data) < headerSize {
			r.report(bitstream.Fault{Offset: len(r.data), Message: "the input is cut short within its wrapper"})
			return
		}
		offset, size := binary.LittleEndian.Uint32(r.data[offsetAt:]), binary.LittleEndian.Uint32(r.data[sizeAt:])
		if uint64(offset)+uint64(size) > uint64(len(r.data)) {
			r.report(bitstream.Fault{Offset: offsetAt, Message: "the input is cut short: its wrapper says that it is longer"})
			return
		}
		r.data, r.origin = r.data[offset:][:size], int(offset)
	}
	if !startsWith(magic) {
		r.report(bitstream.Fault{Message: "expected the magic number of bitcode"})
	}
}

// readOutline reads all but the functions' bodies.
func (r *reader) readOutline() {
	d := r.newDecoder()
	d.guard(func() {
		var module, names *bitstream.Block
		for b := range d.TopLevel(len(magic)) {
			switch b.ID {
			case identificationBlock:
				d.identification(b)
			case moduleBlock:
				d.require(module == nil, "the file holds several modules: llvm-modextract takes them apart")
				module = &b
			case stringTableBlock:
				names = cmp.Or(names, &b)
			}
		}
		d.require(module != nil, "the input is cut short: it has no module")
		o := outline{decoder: d}
		if names != nil {
			o.readStringTable(*names)
		}
		o.read(*module)
		r.globals = d.scope
	})
}

func (d *decoder) identification(b bitstream.Block) {
	for code := range d.Records(b) {
		switch code {
		case producerCode:
			d.producer = strings.Clone(d.text())
		case epochCode:
			d.require(d.next() == currentEpoch, "the bitcode is of an unknown epoch")
		}
	}
}

// A few bits can stand for much: a function record for all the arguments of its type, a small number for a constant of a
// million bits. The allowance bounds the sum of those, in words or objects, so that memory follows the size of the input.
const baseAllowance, allowancePerByte = 1 << 21, 16

// charge takes from the allowance. Which worker exhausts it depends on timing, so the fault has no place.
func (r *reader) charge(n uint64) {
	if n > math.MaxInt32 || r.allowance.Add(-int64(n)) < 0 {
		panic(bitstream.Fault{Message: fmt.Sprintf("the module expands beyond the limit of %d parts, and %d more for each byte",
			baseAllowance, allowancePerByte)})
	}
}
