package bitcode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
)

func (e *encoder) beginModule() {
	for _, c := range []byte(magic) {
		e.Fixed(uint64(c), 8)
	}
	e.Enter(bitstream.NewSchema(identificationBlock))
	e.emitText(producerCode, producer)
	e.Record(epochCode, currentEpoch)
	e.Leave()
	e.Enter(e.moduleSchema)
	e.Record(modVersion, moduleVersion)
	e.Share(e.constantSchema, e.metadataSchema, e.functionSchema, e.nameSchema, e.attachmentSchema)
}

// moduleHead writes all that comes before the metadata nodes, and returns the table of names.
func (e *encoder) moduleHead() []byte {
	e.typeTable()
	e.attrTables()
	m := e.module
	for _, property := range [...]struct {
		code uint64
		text string
	}{{modTriple, m.Triple}, {modLayout, m.Layout().String()}, {modAsm, m.Asm}} {
		if property.text != "" {
			e.emitText(property.code, property.text)
		}
	}
	e.emitText(modFilename, m.SourceFilename)
	for _, section := range e.sections.keys {
		e.emitText(modSection, section)
	}
	for _, gc := range e.gcs.keys {
		e.emitText(modGC, gc)
	}
	symbols := symbolEncoder{encoder: e}
	symbols.write()
	e.constantBlock(&e.constants)
	e.beginMetadata()
	return symbols.names
}

func (e *encoder) nameList(block uint64, names []string) {
	e.Enter(bitstream.NewSchema(block))
	for _, name := range names {
		e.emitText(listedNameCode, name)
	}
	e.Leave()
}

func (e *encoder) putType(t *ir.Type) { e.ops = append(e.ops, e.types.id(t)) }

func (e *encoder) putTypes(types []*ir.Type) {
	for _, t := range types {
		e.putType(t)
	}
}

func (e *encoder) typeTable() {
	e.Enter(e.typeSchema)
	e.Record(typeCount, uint64(len(e.types.items)))
	for _, t := range e.types.items {
		if t.Name() != "" {
			e.emitText(typeName, t.Name())
		}
		e.emit(e.typeRecord(t))
	}
	e.Leave()
}

var plainTypeCodes = [...]uint64{
	ir.VoidType: typeVoid, ir.LabelType: typeLabel, ir.MetadataType: typeMetadata, ir.TokenType: typeToken, ir.AMXType: typeAMX,
}

// typeRecord puts the record of a type, and returns its code.
func (e *encoder) typeRecord(t *ir.Type) uint64 {
	switch t.Kind() {
	case ir.IntType:
		e.put(uint64(t.Width()))
		return typeInt
	case ir.FloatType:
		return floatCodes.code(t.Format())
	case ir.PointerType:
		e.put(uint64(t.AddrSpace()))
		return typePointer
	case ir.ArrayType:
		e.put(t.Len(), e.types.id(t.Elem()))
		return typeArray
	case ir.VectorType:
		if e.put(t.Len(), e.types.id(t.Elem())); t.IsScalable() {
			e.put(1)
		}
		return typeVector
	case ir.StructType:
		e.put(bit(t.IsPacked()))
		if e.putTypes(t.Fields()); t.IsOpaque() {
			return typeOpaque
		} else if t.IsIdentified() {
			return typeIdentified
		}
		return typeLiteral
	case ir.FuncType:
		e.put(bit(t.IsVariadic()), e.types.id(t.Result()))
		e.putTypes(t.Params())
		return typeFunction
	case ir.TargetType:
		e.put(uint64(len(t.Params())))
		e.putTypes(t.Params())
		for _, x := range t.IntParams() {
			e.put(uint64(x))
		}
		return typeTarget
	}
	return plainTypeCodes[t.Kind()]
}

func (e *encoder) attrTables() {
	e.Enter(bitstream.NewSchema(attrGroupBlock))
	for _, group := range e.attrGroups.keys {
		e.put(e.attrGroups.number(group), placeCode(group.place))
		for _, a := range group.set.All() {
			e.putAttr(a)
		}
		e.emit(attrGroupCode)
	}
	e.Leave()
	e.Enter(bitstream.NewSchema(attrListBlock))
	for _, l := range e.attrLists.items {
		for place, set := range l.All() {
			e.put(e.attrGroups.number(attrGroup{place, set}))
		}
		e.emit(attrListCode)
	}
	e.Leave()
}

// checkAttrs refuses the strings that [encoder.putAttr] would cut short.
func (n *numbering) checkAttrs() error {
	for _, group := range n.attrGroups.keys {
		for _, a := range group.set.All() {
			if strings.Contains(a.Key(), "\x00") || strings.Contains(a.Text(), "\x00") {
				return fmt.Errorf("bitcode cannot hold the NUL in the attribute %s", a)
			}
		}
	}
	return nil
}

func (e *encoder) putAttr(a ir.Attr) {
	switch kind, code := a.Kind(), attrCodes.code(a.Kind()); {
	case kind == ir.AttrString:
		e.put(attrKey + bit(a.Text() != ""))
		if e.putText(a.Key() + "\x00"); a.Text() != "" {
			e.putText(a.Text() + "\x00")
		}
	case kind == ir.AttrMemory:
		e.put(attrNumber, code, memoryVersion<<memoryVersionShift|a.Number())
	case kind == ir.AttrRange:
		e.put(attrInterval, code)
		e.putIntervals(a.Intervals()...)
	case kind == ir.AttrInitializes:
		e.put(attrIntervals, code, uint64(len(a.Intervals())))
		e.putIntervals(a.Intervals()...)
	case kind.Form() == ir.AttrHasNumber:
		e.put(attrNumber, code, a.Number())
	case kind.Form() == ir.AttrHasType:
		e.put(attrType, code, e.types.id(a.Type()))
	default:
		e.put(attrFlag, code)
	}
}

// putIntervals puts the width that some intervals have, and then their bounds.
func (e *encoder) putIntervals(intervals ...ir.Interval) {
	width := intervals[0].Lo.Width()
	e.put(uint64(width))
	for _, r := range intervals {
		if width <= 64 {
			e.put(encodeSigned(r.Lo.Int64()), encodeSigned(r.Hi.Int64()))
			continue
		}
		lo, hi := appendWords(nil, r.Lo), appendWords(nil, r.Hi)
		e.put(uint64(len(lo)) | uint64(len(hi))<<32)
		e.put(append(lo, hi...)...)
	}
}

// A symbolEncoder writes the comdats and the globals, and gathers their names.
type symbolEncoder struct {
	*encoder
	names       []byte
	comdatNames []uint64 // their offsets, which a member of the same name shares
}

func (s *symbolEncoder) write() {
	for _, c := range s.comdats.keys {
		s.comdatNames = append(s.comdatNames, uint64(len(s.names)))
		s.putName(c.Name())
		s.put(selectionCodes.code(c.Selection))
		s.emit(modComdat)
	}
	for _, g := range s.globals {
		if g.Comdat != nil && g.Comdat.Name() == g.Name() {
			s.put(s.comdatNames[s.comdats.ids[g.Comdat]], uint64(len(g.Name())))
		} else {
			s.putName(g.Name())
		}
		s.putType(g.ValueType())
		if f, ok := g.Value().AsFunction(); ok {
			s.function(f)
		} else if g.Value().Op() == ir.OpVariable {
			s.variable(g)
		} else {
			s.indirectSymbol(g)
		}
	}
}

func (s *symbolEncoder) putName(name string) {
	s.put(uint64(len(s.names))*bit(name != ""), uint64(len(name)))
	s.names = append(s.names, name...)
}

// optional returns one more than the ID of a constant, or 0 for nil.
func (s *symbolEncoder) optional(c *ir.Value) uint64 {
	if c == nil {
		return 0
	}
	return s.valueID(c) + 1
}

func (s *symbolEncoder) variable(g *ir.Global) {
	s.put(bit(g.Constant)*variableConstant|variableHasType|uint64(g.Value().Type().AddrSpace())<<variableAddrSpaceShift,
		s.optional(g.Init()), linkageCodes.code(g.Linkage), encodeAlign(g.Align), s.sections.number(g.Section))
	required := len(s.ops)
	s.put(uint64(g.Visibility), uint64(g.ThreadLocal), unnamedAddrCodes.code(g.UnnamedAddr), bit(g.ExternallyInitialized),
		uint64(g.DLLStorage), s.comdats.number(g.Comdat), s.attrListNumber(variableAttrs(g)),
		bit(g.DSOLocal && !g.IsImplicitlyDSOLocal()))
	s.putName(g.Partition)
	s.put(uint64(g.Sanitizers), uint64(max(slices.Index(codeModels, g.CodeModel), 0)))
	for len(s.ops) > required && s.ops[len(s.ops)-1] == 0 {
		s.ops = s.ops[:len(s.ops)-1]
	}
	s.emit(modVariable)
}

func (s *symbolEncoder) function(f *ir.Function) {
	s.put(uint64(f.Conv), bit(f.IsDeclaration()), linkageCodes.code(f.Linkage), s.attrListNumber(f.Attrs()),
		encodeAlign(f.Align), s.sections.number(f.Section), uint64(f.Visibility), s.gcs.number(f.GC),
		unnamedAddrCodes.code(f.UnnamedAddr), s.optional(f.Prologue), uint64(f.DLLStorage), s.comdats.number(f.Comdat),
		s.optional(f.Prefix), s.optional(f.Personality), bit(f.IsDSOLocal()), uint64(f.Value().Type().AddrSpace()))
	s.putName(f.Partition)
	s.emit(modFunction)
}

// indirectSymbol writes an alias or an ifunc.
func (s *symbolEncoder) indirectSymbol(g *ir.Global) {
	s.put(uint64(g.Value().Type().AddrSpace()), s.valueID(g.Init()), linkageCodes.code(g.Linkage), uint64(g.Visibility))
	code := uint64(modIFunc)
	if g.Value().Op() == ir.OpAlias {
		code = modAlias
		s.put(uint64(g.DLLStorage), uint64(g.ThreadLocal), unnamedAddrCodes.code(g.UnnamedAddr))
	}
	s.put(bit(g.IsDSOLocal()))
	s.putName(g.Partition)
	s.emit(code)
}
