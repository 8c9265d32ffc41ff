package bitcode

import (
	"math"
	"slices"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/internal/upgrade"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
	"github.com/ir-opt/iropt/ir/di"
)

// A lateRecord mentions nodes, and waits until they are settled.
type lateRecord struct {
	offset int
	name   string // of a list of nodes; "" for the attachments of a global
	ops    []uint64
}

// readMetadata reads a block of the module's metadata, or of a function's.
func (d *decoder) readMetadata(b bitstream.Block) {
	first := d.metadata.defined
	var late []lateRecord
	var name string
	for code := range d.Records(b) {
		switch code {
		case mdStrings:
			d.metadataStrings()
		case mdValue:
			d.metadataValue()
		case mdArgList:
			d.argList()
		case mdTuple, mdDistinctTuple:
			d.nodeOperands = d.appendNullables(d.nodeOperands[:0])
			d.defineNode(di.Tuple, code == mdDistinctTuple, d.nodeOperands, nil)
		case mdIndex, mdIndexOffset:
		case mdName:
			name = d.text()
		case mdKind:
			d.require(d.body.function == nil, "a function has metadata that only the module can have")
			id := d.next()
			d.require(d.more(), tooShort)
			d.kinds[id] = d.m.MDKind(d.text())
		case mdNamedNodes, mdGlobalAttachment:
			d.require(d.body.function == nil, "a function has metadata that only the module can have")
			d.require((name != "") == (code == mdNamedNodes), "a list of nodes and its name do not come together")
			late, name = append(late, lateRecord{d.Offset(), name, slices.Clone(d.Ops)}), ""
		default:
			d.debugNode()
		}
	}
	d.require(d.metadata.isComplete(), "metadata is used but never defined")
	drafts := d.metadata.own[first:]
	private.IR.MergeIdentifiedTypes(drafts)
	private.IR.SettleDrafts(d.m, drafts)
	for _, record := range late {
		d.Revisit(record.offset, record.ops)
		d.lateRecord(record.name)
	}
}

func (d *decoder) lateRecord(name string) {
	if name != "" {
		for list := d.m.AddNamedNodes(name); d.more(); {
			list.Nodes = append(list.Nodes, d.node(d.next()))
		}
		return
	}
	v := d.values.at(d.next())
	d.require(v != nil && v.IsGlobal() && v.Op() != ir.OpAlias, "metadata is attached to something that cannot have any")
	for g, _ := v.AsGlobal(); d.more(); {
		g.AddMetadata(d.attachment())
	}
}

func (d *decoder) attachment() (ir.MDKind, *ir.Metadata) {
	id := d.next()
	kind, ok := d.kinds[id]
	if !ok {
		d.failUnknown("kind of attachment", id)
	}
	return kind, d.node(d.next())
}

// readAttachments reads the metadata of a function and of its instructions, whose records begin with their index.
func (d *decoder) readAttachments(b bitstream.Block) {
	for code := range d.Records(b) {
		d.require(code == mdAttachment, "expected attachments")
		if len(d.Ops)%2 == 0 {
			for d.more() {
				d.body.function.AddMetadata(d.attachment())
			}
			continue
		}
		for v := entry(d, d.body.instrs, d.next(), "instruction"); d.more(); {
			kind, node := d.attachment()
			if kind == ir.MDTBAA {
				node = upgrade.AccessTag(d.m, node)
			}
			v.SetMetadata(kind, node)
		}
	}
}

// settled returns metadata that is defined and names no local value.
func (d *decoder) settled(id uint64) *ir.Metadata {
	n := d.metadata.at(id)
	if n == nil {
		d.failUnknown("metadata", id)
	}
	return n
}

func (d *decoder) node(id uint64) *ir.Metadata {
	n := d.settled(id)
	d.require(n.IsNode(), "expected a metadata node")
	return n
}

// operand returns metadata for a node to refer to. What is not defined yet is a draft.
func (d *decoder) operand(id uint64) *ir.Metadata {
	if n := d.metadata.at(id); n != nil {
		return n
	}
	if id < d.metadata.count() || id-d.metadata.count() > d.Room() {
		d.failUnknown("metadata", id)
	}
	draft := private.IR.NewDraft(d.arena, d.m)
	d.metadata.set(id, draft)
	return draft
}

func (d *decoder) nullable(number uint64) *ir.Metadata {
	if number == 0 {
		return nil
	}
	return d.operand(number - 1)
}

func (d *decoder) appendNullables(operands []*ir.Metadata) []*ir.Metadata {
	for _, number := range d.take(uint64(len(d.Ops))) {
		operands = append(operands, d.nullable(number))
	}
	return operands
}

func (d *decoder) defineNode(kind di.Kind, distinct bool, operands []*ir.Metadata, ints []uint64) {
	draft := d.metadata.at(d.metadata.count())
	if draft == nil {
		draft = private.IR.NewDraft(d.arena, d.m)
	}
	private.IR.DefineDraft(d.arena, draft, kind, distinct, operands, ints, 0)
	d.metadata.define(draft)
}

func (d *decoder) defineLeaf(n *ir.Metadata) {
	d.require(d.metadata.define(n) == nil, "metadata that is no node is used before it is defined")
}

// metadataStrings reads a blob of lengths and then characters.
func (d *decoder) metadataStrings() {
	const damaged = "a table of strings is damaged"
	count, split := d.next(), d.next()
	d.require(split <= uint64(len(d.Blob)) && count <= 2*split, damaged)
	d.partIDs = slices.Grow(d.partIDs[:0], int(count))[:count]
	d.require(d.Lengths(d.partIDs, d.Blob[:split]), damaged)
	chars := string(d.Blob[split:])
	for _, length := range d.partIDs {
		d.require(length <= uint64(len(chars)), damaged)
		d.defineLeaf(private.IR.MDString(d.arena, d.m, chars[:length]))
		chars = chars[length:]
	}
}

// localMetadata is metadata that names a value of the current function, or a list of values. It is nil in the table, and is
// looked at only when it is used: by then its value mostly exists.
type localMetadata struct {
	typ   *ir.Type // nil for a list
	value uint64
	list  []uint64 // IDs of metadata
}

func (d *decoder) defineLocal(local localMetadata) {
	b := &d.body
	d.require(b.function != nil, "metadata outside a function names something that is no constant")
	b.locals = append(b.locals, make([]localMetadata, d.metadata.defined-len(b.locals))...)
	b.locals = append(b.locals, local)
	d.defineLeaf(nil)
}

// local returns nil unless id is that of local metadata.
func (d *decoder) local(id uint64) *localMetadata {
	if i := id - uint64(len(d.metadata.outer)); i < uint64(len(d.body.locals)) && d.metadata.own[i] == nil {
		return &d.body.locals[i]
	}
	return nil
}

func (d *decoder) metadataValue() {
	t, id := d.typ(), d.next()
	switch v := d.values.at(id); {
	case v != nil && v.IsConstant():
		d.defineLeaf(ir.MDConst(v))
	case v == nil && d.unmadeAt(id) != nil && d.body.function != nil: // debug info must not add instructions
		d.defineLeaf(ir.MDConst(ir.Poison(d.unmadeAt(id).typ)))
	default:
		d.defineLocal(localMetadata{typ: t, value: id})
	}
}

func (d *decoder) argList() { d.defineLocal(localMetadata{list: slices.Clone(d.Ops)}) }

// wrappedValue returns the value that metadata stands for, or nil if it is something else.
func (d *decoder) wrappedValue(id uint64) *ir.Value {
	switch local := d.local(id); {
	case local == nil:
		return d.settled(id).Const()
	case local.typ != nil:
		return d.valueAt(local.value, local.typ)
	}
	return nil
}

// listedValues returns the values of a DIArgList.
func (d *decoder) listedValues(id uint64) (values []*ir.Value, isList bool) {
	local := d.local(id)
	if local == nil || local.typ != nil {
		return nil, false
	}
	d.charge(uint64(len(local.list)))
	for _, id := range local.list {
		v := d.wrappedValue(id)
		d.require(v != nil, "a DIArgList holds something that is no value")
		values = append(values, v)
	}
	return values, true
}

// metadataArgument returns the operand by which a call passes metadata.
func (d *decoder) metadataArgument(id uint64) *ir.Value {
	if values, isList := d.listedValues(id); isList {
		return d.m.LocalMetadata(true, values...)
	}
	if d.local(id) != nil {
		return d.m.LocalMetadata(false, d.wrappedValue(id))
	}
	return d.m.MetadataOperand(d.settled(id))
}

// nodeContents is a debug-info node while it is being read.
type nodeContents struct {
	kind     di.Kind
	operands []*ir.Metadata
	ints     di.Ints
}

func (n *nodeContents) number(field di.Field) *uint64 { return &n.ints[slotOf(n.kind, field)] }

func (d *decoder) debugNode() {
	if d.Code >= uint64(len(layoutOfCode)) || layoutOfCode[d.Code] == nil {
		d.failUnknown("kind of metadata", d.Code)
	}
	l := layoutOfCode[d.Code]
	header, record := d.next(), d.Ops
	distinct := header&1 != 0
	if header&^(1|l.sizeBit|bit(l.flag != 0)<<1) != l.version || len(record) < l.least {
		d.Fail("a " + l.kind.Name() + " is in an unknown version of its format")
	}
	if l.kind == di.Expression {
		d.defineNode(l.kind, distinct, nil, record)
		return
	}
	numOperands, numInts := l.kind.Shape()
	n := nodeContents{l.kind, append(d.nodeOperands[:0], make([]*ir.Metadata, numOperands)...), l.kind.Defaults()}
	for i, x := range d.take(uint64(min(len(record), len(l.columns)))) {
		d.field(&n, &l.columns[i], x, header&l.sizeBit != 0)
	}
	if l.flag != 0 {
		*n.number(l.flag) = header >> 1 & 1
	}
	switch l.kind {
	case di.Generic:
		n.operands = d.appendNullables(n.operands)
	case di.Enumerator:
		n.operands[slotOf(n.kind, di.FieldValue)] = d.bigInt(record[0], uint64(len(d.Ops)))
	case di.FixedPointType:
		for _, field := range [...]di.Field{di.FieldNumerator, di.FieldDenominator} {
			shape := d.next()
			if x := d.bigInt(shape&math.MaxUint32, shape>>32); *n.number(di.FieldKind) == di.FixedPointRational {
				n.operands[slotOf(n.kind, field)] = x
			}
		}
	case di.CompileUnit, di.AssignID:
		distinct = true
	case di.Subprogram:
		distinct = distinct || *n.number(di.FieldSPFlags)&di.SPFlagDefinition != 0
	}
	if d.nodeOperands = n.operands; d.more() {
		d.Fail("a " + l.kind.Name() + " has fields that are unknown")
	}
	d.defineNode(l.kind, distinct, n.operands, n.ints[:numInts])
}

func (d *decoder) bigInt(width, words uint64) *ir.Metadata {
	t := d.m.Int(d.intWidth(width))
	return ir.MDConst(ir.ConstAPInt(t, d.wideInt(t.Width(), words)))
}

func (d *decoder) field(n *nodeContents, c *column, x uint64, sizeIsMetadata bool) {
	switch c.form {
	case formNumber:
		if x > c.Max && x != c.Default {
			d.failUnknown(c.Name, x)
		}
		n.ints[c.Index] = x
	case formSigned:
		n.ints[c.Index] = uint64(int32(x))
	case formSize:
		if sizeIsMetadata || x == 0 {
			n.operands[c.Index] = d.nullable(x)
		} else {
			n.operands[c.Index] = ir.MDConst(ir.ConstUint(d.m.Int(64), x))
		}
	case formNullable:
		if n.operands[c.Index] = d.nullable(x); x == 0 && c.NonNull {
			d.Fail("'" + c.Name + "' cannot be null")
		}
	case formString:
		if x == 0 {
			break
		}
		if s := d.settled(x - 1); !s.Is(di.String) {
			d.Fail("'" + c.Name + "' must be a string")
		} else if s.Text() != "" || c.Class == di.ClassText {
			n.operands[c.Index] = s
		}
	case formID:
		n.operands[c.Index] = d.operand(x)
	case formPlusOne:
		n.ints[c.Index] = d.atMost(x, c.Max, c.Name) - 1
	case formOptional:
		if x != math.MaxUint32 {
			n.ints[c.Index] = d.atMost(x, c.Max, c.Name)
		}
	case formLanguage:
		field := di.FieldLanguage
		if x&namedLanguage != 0 {
			field = di.FieldSourceLanguageName
		}
		*n.number(field) = d.atMost(x&^namedLanguage, math.MaxUint16, c.Name)
	case formPtrAuth:
		if *n.number(di.FieldTag) != di.TagLLVMPtrauthType {
			break
		}
		for _, part := range ptrAuthBits {
			*n.number(part.field) = x >> part.shift & (1<<part.width - 1)
		}
		d.atMost(n.ints[c.Index], c.Max, c.Name)
	}
}
