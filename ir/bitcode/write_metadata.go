package bitcode

import (
	"math"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
	"github.com/ir-opt/iropt/ir/di"
)

// beginMetadata writes the kinds of attachment, and opens the module's block with the metadata that is no node.
func (e *encoder) beginMetadata() {
	e.Enter(bitstream.NewSchema(kindBlock))
	for id, kind := range e.kinds.keys {
		e.put(uint64(id))
		e.emitText(mdKind, e.module.MDKindName(kind))
	}
	e.Leave()
	e.Enter(e.metadataSchema)
	if len(e.strings) > 0 {
		var lengths bitstream.Writer
		size := 0
		for _, s := range e.strings {
			lengths.Length(len(s.Text()))
			size += len(s.Text())
		}
		split := len(lengths.Bytes())
		blob := append(make([]byte, 0, split+size), lengths.Bytes()...)
		for _, s := range e.strings {
			blob = append(blob, s.Text()...)
		}
		e.BlobRecord(mdStrings, blob, uint64(len(e.strings)), uint64(split))
	}
	for _, leaf := range e.wrapped {
		e.putTypedIDs(leaf.Const())
		e.emit(mdValue)
	}
}

// endMetadata adds the nodes and what refers to them, and closes the block.
func (e *encoder) endMetadata(nodes []*bitstream.Writer) {
	for _, piece := range nodes {
		e.Append(piece)
	}
	for _, list := range e.module.NamedMetadata() {
		e.emitText(mdName, list.Name)
		for _, node := range list.Nodes {
			e.put(e.metadataID(node))
		}
		e.emit(mdNamedNodes)
	}
	for id, g := range e.globals {
		if g.Value().HasAttachments() && !hasBody(g) {
			e.put(uint64(id))
			e.emitAttachments(mdGlobalAttachment, g.Value())
		}
	}
	e.Leave()
}

func (e *encoder) emitAttachments(code uint64, v *ir.Value) {
	for kind, node := range v.Attachments() {
		e.put(e.kinds.ids[kind], e.metadataID(node))
	}
	e.emit(code)
}

func (e *encoder) nodeRun(nodes []*ir.Metadata) *bitstream.Writer {
	e.Writer = bitstream.Within(e.metadataSchema, min(bytesPerPiece, 24*len(nodes)))
	for _, n := range nodes {
		if n.Kind() != di.Tuple {
			e.debugNode(n)
		} else if e.putNullables(n.Operands()); n.IsDistinct() {
			e.emit(mdDistinctTuple)
		} else {
			e.emit(mdTuple)
		}
	}
	return e.Writer
}

func (e *encoder) putNullables(operands []*ir.Metadata) {
	for _, operand := range operands {
		e.ops = append(e.ops, e.nullable(operand))
	}
}

func (e *encoder) debugNode(n *ir.Metadata) {
	l := layoutOfKind[n.Kind()]
	header := bit(n.IsDistinct()) | l.version | l.sizeBit
	if l.flag != 0 {
		header |= n.Int(l.flag) << 1
	}
	e.put(header)
	for i := range l.columns {
		e.ops = append(e.ops, e.field(n, &l.columns[i]))
	}
	switch l.kind {
	case di.Expression:
		e.put(n.Ints()...)
	case di.Generic:
		e.putNullables(n.Operands()[1:])
	case di.Enumerator:
		x := bigIntOf(n.Ref(di.FieldValue), n.Int(di.FieldIsUnsigned) != 0)
		e.ops[1] = uint64(x.Width())
		e.ops = appendWords(e.ops, x)
	case di.FixedPointType:
		for _, field := range [...]di.Field{di.FieldNumerator, di.FieldDenominator} {
			x := bigIntOf(n.Ref(field), n.Int(di.FieldEncoding) != di.EncodingSignedFixed)
			words := appendWords(nil, x)
			e.put(uint64(len(words))<<32 | uint64(x.Width()))
			e.put(words...)
		}
	}
	e.emit(l.code)
}

// bigIntOf returns a wide integer of a node. One that was read from text has a bit for its sign, which would make LLVM give an
// unsigned one a form in DWARF that is a word too wide.
func bigIntOf(operand *ir.Metadata, isUnsigned bool) apint.Int {
	if operand == nil {
		return apint.Zero(1)
	}
	x, _ := operand.Const().Int()
	if width := x.Width() - 1; isUnsigned && width >= 64 && width%64 == 0 && !x.IsNegative() {
		return x.Trunc(width)
	}
	return x
}

func (e *encoder) field(n *ir.Metadata, c *column) (x uint64) {
	switch c.form {
	case formNumber, formSigned:
		return n.Ints()[c.Index]
	case formNullable, formString, formSize:
		return e.nullable(n.Operands()[c.Index])
	case formID:
		return e.metadataID(n.Operands()[c.Index])
	case formPlusOne:
		return n.Ints()[c.Index] + 1
	case formOptional:
		return n.Ints()[c.Index] & math.MaxUint32
	case formLanguage:
		if name := n.Int(di.FieldSourceLanguageName); name != di.Absent {
			return name | namedLanguage
		}
		return n.Ints()[c.Index]
	case formPtrAuth:
		for _, part := range ptrAuthBits {
			x |= n.Int(part.field) << part.shift
		}
	}
	return x
}
