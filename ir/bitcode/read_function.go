package bitcode

import (
	"cmp"
	"math"
	"slices"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
	"github.com/ir-opt/iropt/ir/di"
)

type body struct {
	function *ir.Function
	block    bitstream.Block
}

// bodyState is the state of reading one body. Its storage is reused for the next.
type bodyState struct {
	function *ir.Function
	blocks   []*ir.Block // nil until they are mentioned
	current  *ir.Block   // nil after a terminator
	instrs   []*ir.Value
	loc      *ir.Metadata // the last one given
	bundles  []ir.Bundle  // for the next call
	locals   []localMetadata
	expanded map[uint64]*ir.Value
	hoisted  []*ir.Value
}

func (r *reader) readBodies() {
	// A long body that starts last would leave the other workers idle. The others stay in order, and so close in memory.
	const longBody, bytesPerWorker = 8 << 10, 8 << 10
	slices.SortStableFunc(r.bodies, func(a, b body) int {
		return cmp.Compare(max(b.block.Size(), longBody), max(a.block.Size(), longBody))
	})
	decoders := make([]*decoder, min(parallel.Workers(r.options.Workers), 1+len(r.data)/bytesPerWorker))
	parallel.For(len(decoders), len(r.bodies), func(worker, i int) {
		if decoders[worker] == nil {
			decoders[worker] = r.newDecoder()
		}
		d := decoders[worker]
		d.guard(func() { d.readBody(r.bodies[i]) })
	})
}

func (d *decoder) readBody(source body) {
	f, b := source.function, &d.body
	*b = bodyState{function: f, blocks: b.blocks[:0], instrs: b.instrs[:0], locals: b.locals[:0]}
	d.hasConstants, d.unmade = false, nil
	d.values.restart(&d.globals.values)
	d.metadata.restart(&d.globals.metadata)
	for _, arg := range f.Args() {
		d.values.define(arg)
	}
	f.SetArena(d.arena)
	defer f.SetArena(nil)
	for isRecord := range d.Entries(source.block) {
		if isRecord {
			d.bodyRecord()
		} else {
			d.bodyBlock(d.Sub)
		}
	}
	d.Revisit(source.block.Offset(), nil)
	d.require(b.current == nil && len(b.blocks) > 0 && f.NumBlocks() == len(b.blocks), "a function ends before its last block does")
	d.require(d.values.isComplete(), "a function uses a value that it never defines")
	d.require(b.bundles == nil, "an operand bundle belongs to no call")
	for _, v := range slices.Backward(b.hoisted) {
		f.Entry().Prepend(v)
	}
}

func (d *decoder) bodyBlock(b bitstream.Block) {
	switch b.ID {
	case constantsBlock:
		d.readConstants(b)
	case metadataBlock:
		d.readMetadata(b)
	case attachmentBlock:
		d.readAttachments(b)
	case namesBlock:
		d.readLocalNames(b)
	}
}

func (d *decoder) readLocalNames(b bitstream.Block) {
	for code := range d.Records(b) {
		var v *ir.Value
		if code == blockNameCode {
			v = d.label()
		} else {
			v = d.values.at(d.next())
			d.require(code == valueNameCode && v != nil && v.IsLocal(), "a name belongs to no local value")
		}
		v.SetName(d.identifier(d.text()))
	}
}

func (d *decoder) bodyRecord() {
	b := &d.body
	switch d.Code {
	case funcBlockCount:
		n := d.next()
		d.require(len(b.blocks) == 0 && n <= d.Room(), "a function has an impossible number of blocks")
		b.blocks = append(b.blocks, make([]*ir.Block, n)...)
	case funcLoc:
		b.loc = d.location()
		fallthrough
	case funcSameLoc:
		d.lastInstr().SetLoc(b.loc)
	case funcDebugValue, funcDebugDeclare, funcDebugAssign, funcDebugOperand, funcDebugLabel, funcDebugDeclValue:
		// A debug record is written after the instruction that it stands before.
		v := d.lastInstr()
		d.require(v.Op() != ir.OpPhi, "a phi cannot come after a debug record")
		d.debugRecord().InsertBefore(v)
	case funcBundle:
		b.bundles = append(b.bundles, d.bundle())
	case funcAddressUsers:
	default:
		d.place(d.instruction())
	}
}

func (d *decoder) lastInstr() *ir.Value {
	d.require(len(d.body.instrs) > 0, "debug info belongs to no instruction")
	return d.body.instrs[len(d.body.instrs)-1]
}

// place puts an instruction at the end of the function.
func (d *decoder) place(v *ir.Value) {
	b := &d.body
	d.require(b.bundles == nil, "an operand bundle belongs to no call")
	if b.current == nil {
		b.current = d.blockAt(uint64(b.function.NumBlocks()))
		b.current.MoveBefore(nil)
	}
	b.instrs = append(b.instrs, b.current.Append(v))
	if v.IsTerminator() {
		b.current = nil
	}
	if !v.HasResult() {
		return
	}
	if placeholder := d.values.define(v); placeholder != nil {
		d.require(placeholder.Type() == v.Type(), "a value has been used as one of another type")
		placeholder.ReplaceAllUsesWith(v)
	}
}

func (d *decoder) blockAt(index uint64) *ir.Block {
	b := entry(d, d.body.blocks, index, "block")
	if b == nil {
		b = d.body.function.NewUnplacedBlock("")
		d.body.blocks[index] = b
	}
	return b
}

func (d *decoder) block() *ir.Block { return d.blockAt(d.next()) }
func (d *decoder) label() *ir.Value { return d.block().Label() }

// relativeID takes an ID that is written as its distance back from the next value's, in 32 bits that wrap.
func (d *decoder) relativeID() uint64 { return uint64(uint32(d.values.count() - d.next())) }

// typedValue takes an operand, which its type follows if it is not defined yet.
func (d *decoder) typedValue() *ir.Value {
	id := d.relativeID()
	if id >= d.values.count() {
		return d.valueAt(id, d.typ())
	}
	if v := d.values.at(id); v != nil {
		return v
	}
	return d.expand(id)
}

// value takes an operand whose type is known.
func (d *decoder) value(t *ir.Type) *ir.Value { return d.valueAt(d.relativeID(), t) }

func (d *decoder) valueAt(id uint64, t *ir.Type) *ir.Value {
	v := d.values.at(id)
	switch {
	case v != nil:
	case id < d.values.count():
		v = d.expand(id)
	default:
		if id-d.values.count() > d.Room() {
			d.failUnknown("value", id)
		}
		d.require(t.IsFirstClass() && t.Kind() != ir.LabelType && t.Kind() != ir.MetadataType, "a value cannot have this type")
		v = ir.NewPlaceholder(t)
		d.values.set(id, v)
	}
	d.require(v.Type() == t, "an operand has the wrong type")
	return v
}

func (d *decoder) location() *ir.Metadata {
	const atomGroupMask, atomRankMask = 1<<61 - 1, 7
	line, column := d.next()&math.MaxUint32, d.next()
	if column > math.MaxUint16 {
		column = 0
	}
	operands := [...]*ir.Metadata{d.node(d.next() - 1), nil}
	if inlinedAt := d.next(); inlinedAt != 0 {
		operands[1] = d.node(inlinedAt - 1)
	}
	ints := [...]uint64{line, column, d.optional() & 1, d.optional() & atomGroupMask, d.optional() & atomRankMask}
	return private.IR.MDNode(d.arena, d.m, di.Location, operands[:], ints[:])
}

func (d *decoder) debugRecord() *ir.Record {
	kind := ir.RecordValue
	if d.Code != funcDebugOperand {
		kind, _ = recordCodes.member(d.Code)
	}
	r := private.IR.NewRecord(d.arena, kind, 0)
	if r.Loc, r.Variable = d.node(d.next()), d.node(d.next()); kind == ir.RecordLabel {
		return r
	}
	if r.Expression = d.node(d.next()); d.Code == funcDebugOperand {
		r.SetValue(d.describedValue())
		return r
	}
	id := d.next()
	if values, isList := d.listedValues(id); isList {
		r.SetValueList(values...)
	} else if v := d.wrappedValue(id); v != nil {
		r.SetValue(v)
	} else {
		r.SetNode(d.settled(id))
	}
	if kind == ir.RecordAssign {
		a := ir.Assignment{ID: d.node(d.next()), AddressExpr: d.node(d.next())}
		id := d.next()
		if a.Address = d.wrappedValue(id); a.Address == nil {
			a.AddressNode = d.settled(id)
		}
		r.SetAssignment(a)
	}
	return r
}

// describedValue takes the operand of a debug record, which must not add instructions.
func (d *decoder) describedValue() *ir.Value {
	id := d.relativeID()
	if id >= d.values.count() {
		d.failUnknown("value", id)
	}
	if v := d.values.at(id); v != nil {
		return v
	}
	return ir.Poison(d.unmadeAt(id).typ)
}
