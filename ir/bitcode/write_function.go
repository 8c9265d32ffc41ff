package bitcode

import (
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
	"github.com/ir-opt/iropt/ir/di"
)

// A bodyNumbering gives IDs to what belongs to one body. Its values follow the module's: arguments, constants, instructions.
// Its storage is reused for the next.
type bodyNumbering struct {
	function  *ir.Function
	ordinals  []uint32 // by ID: one more than the place among the instructions that have results
	blocks    []uint32 // by ID: the index
	constants constantPool
	wrapped   index[ir.Value]  // the values that metadata names
	lists     index[ir.Record] // the holders of lists of those
	attached  []indexedInstr
	hasNames  bool
	names     ir.LocalNames

	firstArg, firstConstant, firstInstr uint64
	next                                uint64 // the ID of the next result
}

type indexedInstr struct {
	index uint64
	instr *ir.Value
}

func (b *bodyNumbering) collect(f *ir.Function) {
	b.function, b.attached, b.hasNames = f, b.attached[:0], false
	b.ordinals = dense.Zeroed(b.ordinals, f.ValueIDLimit())
	b.blocks = dense.Zeroed(b.blocks, f.BlockIDLimit())
	b.constants.reset()
	b.wrapped.reset()
	b.lists.reset()
	for _, arg := range f.Args() {
		b.hasNames = b.hasNames || arg.Name() != ""
	}
	var numBlocks, numResults uint32
	var numInstrs uint64
	for block := f.Entry(); block != nil; block, numBlocks = block.Next(), numBlocks+1 {
		b.blocks[block.ID()], b.hasNames = numBlocks, b.hasNames || block.Name() != ""
		for v := block.First(); v != nil; v, numInstrs = v.Next(), numInstrs+1 {
			if v.HasResult() {
				numResults++
				b.ordinals[v.ID()], b.hasNames = numResults, b.hasNames || v.Name() != ""
			}
			if v.HasAttachments() {
				b.attached = append(b.attached, indexedInstr{numInstrs, v})
			}
			b.collectOperands(v)
		}
	}
}

func (b *bodyNumbering) collectOperands(v *ir.Value) {
	for i := range v.NumOperands() {
		if operand := v.Operand(i); operand.IsConstant() || operand.Op() == ir.OpInlineAsm {
			b.constants.addConstant(operand)
		} else if r, ok := operand.AsLocalMetadata(); ok {
			b.wrapValues(r)
		}
	}
	for r := v.FirstRecord(); r != nil; r = r.Next() {
		if value := plainValue(r); value != nil && value.IsConstant() {
			b.constants.addConstant(value)
		} else if value == nil || value.IsInstruction() && b.ordinals[value.ID()] == 0 {
			b.wrapValues(r)
		}
		if r.Kind == ir.RecordAssign && r.Assignment().Address != nil {
			b.wrap(r.Assignment().Address)
		}
	}
}

// plainValue returns the one value of a #dbg_value, or nil. Unless that is defined later, it needs no metadata to name it.
func plainValue(r *ir.Record) *ir.Value {
	if r.Kind != ir.RecordValue || r.IsList() || r.NumValues() != 1 {
		return nil
	}
	return r.Value(0)
}

func (b *bodyNumbering) wrapValues(r *ir.Record) {
	for i := range r.NumValues() {
		b.wrap(r.Value(i))
	}
	if r.IsList() {
		b.lists.add(r)
	}
}

func (b *bodyNumbering) wrap(v *ir.Value) {
	if b.wrapped.add(v) && v.IsConstant() {
		b.constants.addConstant(v)
	}
}

func (e *encoder) valueID(v *ir.Value) uint64 {
	switch b := &e.body; {
	case v.IsInstruction():
		return b.firstInstr + uint64(b.ordinals[v.ID()]) - 1
	case v.Op() == ir.OpArgument:
		return b.firstArg + uint64(v.ArgIndex())
	case v.IsGlobal():
		return e.globalID(v)
	case b.function == nil:
		return uint64(len(e.globals)) + e.constants.id(v)
	default:
		return b.firstConstant + b.constants.id(v)
	}
}

func (e *encoder) blockIndex(b *ir.Block) uint64 { return uint64(e.body.blocks[b.ID()]) }

func (e *encoder) wrappedID(v *ir.Value) uint64 { return e.numMetadata() + e.body.wrapped.id(v) }

// locationID returns the ID of the metadata that stands for the values of r.
func (e *encoder) locationID(r *ir.Record) uint64 {
	switch {
	case r.IsList():
		return e.numMetadata() + uint64(len(e.body.wrapped.items)) + e.body.lists.id(r)
	case r.NumValues() == 0:
		return e.metadataID(r.Node())
	}
	return e.wrappedID(r.Value(0))
}

func (e *encoder) bodies(run []*ir.Function) *bitstream.Writer {
	e.Writer = bitstream.Within(e.moduleSchema, bytesPerPiece)
	for _, f := range run {
		e.function(f)
	}
	return e.Writer
}

func (e *encoder) function(f *ir.Function) {
	b := &e.body
	b.collect(f)
	b.constants.groupByType(&e.types)
	b.firstArg = e.numValues()
	b.firstConstant = b.firstArg + uint64(len(f.Args()))
	b.firstInstr = b.firstConstant + uint64(len(b.constants.items))

	e.Enter(e.functionSchema)
	e.Record(funcBlockCount, uint64(f.NumBlocks()))
	e.constantBlock(&b.constants)
	e.localMetadata()
	e.instructions()
	if users := e.addressUsers[f]; users != nil {
		e.Record(funcAddressUsers, users...)
	}
	e.localNames()
	e.attachments()
	e.Leave()
}

func (e *encoder) localMetadata() {
	b := &e.body
	if len(b.wrapped.items)+len(b.lists.items) == 0 {
		return
	}
	e.Enter(e.metadataSchema)
	for _, v := range b.wrapped.items {
		e.putTypedIDs(v)
		e.emit(mdValue)
	}
	for _, r := range b.lists.items {
		for i := range r.NumValues() {
			e.put(e.wrappedID(r.Value(i)))
		}
		e.emit(mdArgList)
	}
	e.Leave()
}

func (e *encoder) instructions() {
	b := &e.body
	b.next = b.firstInstr
	var lastLoc *ir.Metadata
	for v := range b.function.Instrs() {
		if e.emit(e.instruction(v)); v.HasResult() {
			b.next++
		}
		if loc := v.Loc(); loc != nil && loc == lastLoc {
			e.emit(funcSameLoc)
		} else if loc != nil {
			lastLoc = loc
			e.location(loc)
		}
		for r := v.FirstRecord(); r != nil; r = r.Next() {
			e.emit(e.debugRecord(r))
		}
	}
}

func (e *encoder) location(loc *ir.Metadata) {
	e.put(loc.Int(di.FieldLine), loc.Int(di.FieldColumn), e.nullable(loc.Ref(di.FieldScope)), e.nullable(loc.Ref(di.FieldInlinedAt)))
	implicit, group, rank := loc.Int(di.FieldIsImplicitCode), loc.Int(di.FieldAtomGroup), loc.Int(di.FieldAtomRank)
	if implicit|group|rank != 0 {
		e.put(implicit, group, rank)
	}
	e.emit(funcLoc)
}

// debugRecord puts the record of r, and returns its code.
func (e *encoder) debugRecord(r *ir.Record) uint64 {
	if e.put(e.metadataID(r.Loc), e.metadataID(r.Variable)); r.Kind == ir.RecordLabel {
		return funcDebugLabel
	}
	e.put(e.metadataID(r.Expression))
	if v := plainValue(r); v != nil && e.valueID(v) < e.body.next {
		e.putValue(v)
		return funcDebugOperand
	}
	if e.put(e.locationID(r)); r.Kind == ir.RecordAssign {
		a := r.Assignment()
		if e.put(e.metadataID(a.ID), e.metadataID(a.AddressExpr)); a.Address != nil {
			e.put(e.wrappedID(a.Address))
		} else {
			e.put(e.metadataID(a.AddressNode))
		}
	}
	return recordCodes.code(r.Kind)
}

func (e *encoder) localNames() {
	b := &e.body
	if !b.hasNames {
		return
	}
	b.names.Reset(b.function)
	e.Enter(e.nameSchema)
	value := func(v *ir.Value) {
		if v.Name() != "" {
			e.put(e.valueID(v))
			e.emitText(valueNameCode, b.names.Name(v))
		}
	}
	for _, arg := range b.function.Args() {
		value(arg)
	}
	for block := range b.function.Blocks() {
		if block.Name() != "" {
			e.put(e.blockIndex(block))
			e.emitText(blockNameCode, b.names.Name(block.Label()))
		}
		for v := block.First(); v != nil; v = v.Next() {
			value(v)
		}
	}
	e.Leave()
}

func (e *encoder) attachments() {
	f := e.body.function.Value()
	if !f.HasAttachments() && len(e.body.attached) == 0 {
		return
	}
	e.Enter(e.attachmentSchema)
	if f.HasAttachments() {
		e.emitAttachments(mdAttachment, f)
	}
	for _, a := range e.body.attached {
		e.put(a.index)
		e.emitAttachments(mdAttachment, a.instr)
	}
	e.Leave()
}
