package bitcode

import (
	"io"
	"math/bits"
	"slices"

	"github.com/ir-opt/iropt/internal/parallel"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
)

// WriteOptions say how [Write] works. The zero value is the default.
type WriteOptions struct {
	// Workers is how many goroutines encode; 0 means one for each core. It never changes the bytes.
	Workers int
}

// producer is what LLVM's tools call the program that wrote a file, when they cannot read it.
const producer = "iropt.LLVM22"

// The sizes of the pieces that workers take, and the room that each starts with.
const (
	instrsPerPiece = 4096
	nodesPerPiece  = 2048
	bytesPerPiece  = 48 << 10
)

// Write writes m, which must be valid, as bitcode for LLVM 22. Nothing may edit m meanwhile.
//
// Workers first reduce the bodies to what they mention. That is numbered in the module's order, and then the workers encode the
// bodies and the metadata in pieces, which are joined.
func Write(w io.Writer, m *ir.Module, options WriteOptions) error {
	workers := parallel.Workers(options.Workers)
	runs := splitBodies(m)
	n, err := number(m, runs, workers)
	if err != nil {
		return err
	}
	if err := n.checkAttrs(); err != nil {
		return err
	}
	s := newSchemas(len(n.types.items))
	file := &encoder{Writer: new(bitstream.Writer), numbering: n, schemas: s}
	file.beginModule()

	nodeRuns := slices.Collect(slices.Chunk(n.nodes, nodesPerPiece))
	nodePieces, bodyPieces := make([]*bitstream.Writer, len(nodeRuns)), make([]*bitstream.Writer, len(runs))
	encoders := make([]encoder, workers)
	var names []byte
	parallel.For(workers, 1+len(runs)+len(nodeRuns), func(worker, job int) {
		e := &encoders[worker]
		e.numbering, e.schemas = n, s
		if i := job - 1; job == 0 {
			names = file.moduleHead()
		} else if i < len(runs) {
			bodyPieces[i] = e.bodies(runs[i])
		} else {
			nodePieces[i-len(runs)] = e.nodeRun(nodeRuns[i-len(runs)])
		}
	})

	file.Reserve(len(names), nodePieces, bodyPieces)
	file.endMetadata(nodePieces)
	file.nameList(bundleTagBlock, n.bundleTags.keys)
	file.nameList(syncScopeBlock, n.syncScopes.keys)
	for _, piece := range bodyPieces {
		file.Append(piece)
	}
	file.Leave()
	file.Enter(bitstream.NewSchema(stringTableBlock, bitstream.Layout(stringTableCode).ThenBlob()))
	file.BlobRecord(stringTableCode, names)
	file.Leave()
	_, err = w.Write(file.Bytes())
	return err
}

// splitBodies cuts the defined functions into runs of about the same size.
func splitBodies(m *ir.Module) (runs [][]*ir.Function) {
	room := 0
	for _, f := range m.Functions() {
		if f.IsDeclaration() {
			continue
		}
		if room <= 0 {
			runs, room = append(runs, nil), instrsPerPiece
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], f)
		room -= f.NumInstrs()
	}
	return runs
}

// An encoder writes records on one goroutine.
type encoder struct {
	*bitstream.Writer
	*numbering
	*schemas
	ops  []uint64 // of the record that is being put together
	body bodyNumbering
}

func (e *encoder) put(ops ...uint64) { e.ops = append(e.ops, ops...) }

func (e *encoder) putText(text string) {
	for i := range len(text) {
		e.ops = append(e.ops, uint64(text[i]))
	}
}

// emit writes what has been put as a record.
func (e *encoder) emit(code uint64) {
	e.Record(code, e.ops...)
	e.ops = e.ops[:0]
}

func (e *encoder) emitText(code uint64, text string) {
	e.putText(text)
	e.emit(code)
}

// schemas has the abbreviations. Any record that none of them holds is written without one.
type schemas struct {
	moduleSchema, typeSchema, constantSchema, metadataSchema *bitstream.Schema
	functionSchema, nameSchema, attachmentSchema             *bitstream.Schema
}

func newSchemas(numTypes int) *schemas {
	layout, literal, fixed, vbr := bitstream.Layout, bitstream.Literal, bitstream.Fixed, bitstream.VBR
	typ, near, far := fixed(max(bits.Len(uint(numTypes)), 1)), vbr(6), vbr(8)
	flag, align, opcode, zero := fixed(1), fixed(3), fixed(4), literal(0)
	text := func(a bitstream.Abbrev) []bitstream.Abbrev {
		return []bitstream.Abbrev{a.ThenArray(bitstream.Char6()), a.ThenArray(fixed(8))}
	}
	return &schemas{
		moduleSchema: bitstream.NewSchema(moduleBlock),
		typeSchema: bitstream.NewSchema(typeBlock, layout(typeName).ThenArray(fixed(7)),
			layout(typeIdentified, flag).ThenArray(typ), layout(typeFunction, flag).ThenArray(typ), layout(typeArray, far, typ)),
		constantSchema: bitstream.NewSchema(constantsBlock, layout(constSetType, typ), layout(constInt, far), layout(constZero),
			layout(constAggregate).ThenArray(far), layout(constString).ThenArray(fixed(8)),
			layout(constCString).ThenArray(fixed(7)), layout(constCString).ThenArray(fixed(8))),
		metadataSchema: bitstream.NewSchema(metadataBlock, layout(mdStrings, near, near).ThenBlob(), layout(mdValue, typ, far),
			layout(mdLocation, flag, near, near, far, far, zero, zero, zero), layout(mdTuple).ThenArray(vbr(7))),
		attachmentSchema: bitstream.NewSchema(attachmentBlock, layout(mdAttachment, near, vbr(3), vbr(7))),
		nameSchema: bitstream.NewSchema(namesBlock,
			slices.Concat(text(layout(valueNameCode, far)), text(layout(blockNameCode, near)))...),
		functionSchema: bitstream.NewSchema(functionBlock,
			layout(funcLoad, near, typ, align, zero), layout(funcStore, near, near, align, zero),
			layout(funcAlloca, typ, typ, far, far), layout(funcGEP, fixed(3), typ).ThenArray(near),
			layout(funcCall, near, literal(callHasType), typ, far).ThenArray(near),
			layout(funcCall, near, literal(callHasType|callTail), typ, far).ThenArray(near),
			layout(funcBinary, near, near, opcode), layout(funcBinary, near, near, opcode, vbr(3)),
			layout(funcCast, near, typ, opcode), layout(funcCast, near, typ, opcode, vbr(3)),
			layout(funcCompare, near, near, fixed(6)), layout(funcBr, near), layout(funcBr, near, near, near),
			layout(funcRet), layout(funcRet, near), layout(funcUnreachable), layout(funcPhi, typ).ThenArray(near),
			layout(funcLoc, near, near, vbr(7), vbr(7)), layout(funcSameLoc),
			layout(funcDebugOperand, vbr(7), vbr(7), vbr(7), near), layout(funcDebugDeclare, vbr(7), vbr(7), vbr(7), vbr(7))),
	}
}
