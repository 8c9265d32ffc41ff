package wasm

import (
	"bytes"
	"slices"

	"github.com/ir-opt/iropt/internal/parallel"
)

// EncodeOptions adjust [Module.Encode].
type EncodeOptions struct {
	// Workers is how many function bodies are handled at once; 0 means one for each core.
	Workers int
	// Compact writes equal types once, and gives the shortest indices to the
	// functions, globals and types that are used most.
	Compact bool
}

type encoder struct {
	writer
	*layout
	m      *Module
	bodies []encodedBody
}

// An encodedBody is a body, with what other sections must declare for it.
type encodedBody struct {
	bytes    []byte
	refFuncs []FuncID
	usesData bool
}

// Encode validates the module and returns it in the binary format, with every
// integer in its shortest form. It does not change the module. Code offsets may
// differ from those that were decoded: see [Module.DropDebugInfo].
func (m *Module) Encode(options EncodeOptions) ([]byte, error) {
	workers := Options{Workers: options.Workers}
	if err := m.Validate(workers); err != nil {
		return nil, err
	}
	e := &encoder{m: m, layout: newLayout(m, options.Compact)}
	e.indices = &e.index
	e.encodeBodies(workers)
	e.buf = append(make([]byte, 0, e.sizeHint()), Magic+version...)
	for position, section := range sections {
		e.customs(m.Customs, position+1)
		e.section(byte(section.id), func() bool { return section.encode(e) })
	}
	// The tool conventions put these two after the names, and LLVM's reader insists.
	split := slices.IndexFunc(m.Customs, func(c Custom) bool {
		return c.slot == lastSlot && (c.Name == "producers" || c.Name == "target_features")
	})
	if split < 0 {
		split = len(m.Customs)
	}
	e.customs(m.Customs[:split], lastSlot)
	e.names()
	e.customs(m.Customs[split:], lastSlot)
	return e.buf, nil
}

func (e *encoder) encodeBodies(options Options) {
	ids := e.defined(KindFunc)
	e.bodies = make([]encodedBody, len(ids))
	e.m.encodeEach(options, ids, e.indices, func(i int, f *Func, encoded []byte) {
		body := encodedBody{bytes: bytes.Clone(encoded)}
		for _, in := range f.Code {
			switch in.Op {
			case OpRefFunc:
				body.refFuncs = append(body.refFuncs, in.Func())
			case OpMemoryInit, OpDataDrop:
				body.usesData = true
			}
		}
		e.bodies[i] = body
	})
}

// encodeEach encodes the bodies of functions in parallel, and lends each encoding to use.
func (m *Module) encodeEach(options Options, ids []uint32, indices *perItem[uint32], use func(i int, f *Func, encoded []byte)) {
	_ = parallel.Try(parallel.Workers(options.Workers), len(ids), func() func(int) error {
		w := writer{indices: indices}
		return func(i int) error {
			f := m.Funcs.At(FuncID(ids[i]))
			w.buf = w.buf[:0]
			w.body(&f.Body)
			use(i, f, w.buf)
			return nil
		}
	})
}

// sizeHint guesses the size of the output, to spare copying it as it grows.
func (e *encoder) sizeHint() int {
	const overhead = 48 // the header, index and name of a typical item
	size := overhead
	for _, body := range e.bodies {
		size += len(body.bytes) + overhead
	}
	for _, data := range e.m.Datas.All() {
		size += len(data.Bytes) + overhead
	}
	return size
}

func (e *encoder) customs(customs []Custom, slot int) {
	for _, custom := range customs {
		if custom.slot == slot {
			e.section(byte(sectionCustom), func() bool {
				e.name(custom.Name)
				e.buf = append(e.buf, custom.Data...)
				return true
			})
		}
	}
}

func (e *encoder) definitions(kind Kind) bool {
	return vector(&e.writer, e.defined(kind), func(id uint32) { e.item(Ref{kind, id}) })
}

func (e *encoder) types() bool     { return e.definitions(KindType) }
func (e *encoder) functions() bool { return e.definitions(KindFunc) }
func (e *encoder) tables() bool    { return e.definitions(KindTable) }
func (e *encoder) memories() bool  { return e.definitions(KindMemory) }
func (e *encoder) globals() bool   { return e.definitions(KindGlobal) }

func (e *encoder) imports() bool {
	return vector(&e.writer, e.layout.imports, func(item Ref) {
		from := e.m.importOf(item)
		e.name(from.Module)
		e.name(from.Name)
		e.byte(byte(item.Kind))
		e.item(item)
	})
}

// item writes a type, a function's type, a table, a memory or a global.
func (e *encoder) item(item Ref) {
	switch item.Kind {
	case KindType:
		e.funcType(e.m.Types.At(TypeID(item.ID)))
	case KindFunc:
		e.ref(e.m.Funcs.At(FuncID(item.ID)).Type.Ref())
	case KindTable:
		table := e.m.Tables.At(TableID(item.ID))
		e.valType(table.Type)
		e.limits(table.Limits, 0)
	case KindMemory:
		memory := e.m.Memories.At(MemoryID(item.ID))
		e.limits(memory.Limits, flagIf(memory.Shared, limitsShared))
	case KindGlobal:
		g := e.m.Globals.At(GlobalID(item.ID))
		e.valType(g.Type)
		e.byte(flagIf(g.Mutable, 1))
		if g.Import == nil {
			e.constExpr(g.Init)
		}
	}
}

func flagIf(condition bool, flag byte) byte {
	if condition {
		return flag
	}
	return 0
}

func (e *encoder) exports() bool {
	return vector(&e.writer, e.m.Exports, func(export Export) {
		e.name(export.Name)
		e.byte(byte(export.Item.Kind))
		e.ref(export.Item)
	})
}

func (e *encoder) start() bool {
	if e.m.Start != nil {
		e.ref(e.m.Start.Ref())
	}
	return e.m.Start != nil
}

func (e *encoder) elems() bool {
	var elems []*Elem
	for _, elem := range e.m.Elems.All() {
		elems = append(elems, elem)
	}
	if missing := e.undeclaredFuncs(); len(missing) > 0 {
		elems = append(elems, &Elem{Mode: Declarative, Type: FuncRef, Items: missing})
	}
	return vector(&e.writer, elems, e.elem)
}

// undeclaredFuncs returns the ref.func instructions that nothing outside the code declares.
func (e *encoder) undeclaredFuncs() (missing []ConstExpr) {
	declared := e.m.declaredFuncs()
	for _, body := range e.bodies {
		for _, id := range body.refFuncs {
			if !declared[id] {
				declared[id] = true
				missing = append(missing, Const(FuncInstr(OpRefFunc, id)))
			}
		}
	}
	return missing
}

func (e *encoder) elem(elem *Elem) {
	expressions := elem.Type != FuncRef || slices.ContainsFunc(elem.Items, func(item ConstExpr) bool { return item.Op != OpRefFunc })
	active := elem.Mode == Active
	implicit := active && elem.Type == FuncRef && e.indexOf(elem.Table.Ref()) == 0
	e.byte(flagIf(!active, segmentInactive) | flagIf(!implicit && elem.Mode != Passive, segmentExplicit) | flagIf(expressions, segmentExpressions))
	if active {
		if !implicit {
			e.ref(elem.Table.Ref())
		}
		e.constExpr(elem.Offset)
	}
	if !implicit {
		e.byte(flagIf(expressions, byte(elem.Type))) // a list of functions is element kind 0
	}
	if expressions {
		vector(&e.writer, elem.Items, e.constExpr)
	} else {
		vector(&e.writer, elem.Items, func(item ConstExpr) { e.ref(item.Func().Ref()) })
	}
}

func (e *encoder) dataCount() bool {
	e.u32(uint32(len(e.order[KindData])))
	return slices.ContainsFunc(e.bodies, func(body encodedBody) bool { return body.usesData })
}

func (e *encoder) code() bool {
	return vector(&e.writer, e.bodies, func(body encodedBody) { e.sized(body.bytes) })
}

func (e *encoder) datas() bool {
	return vector(&e.writer, e.order[KindData], func(id uint32) {
		data := e.m.Datas.At(DataID(id))
		e.byte(flagIf(data.Mode == Passive, segmentInactive))
		if data.Mode == Active {
			e.constExpr(data.Offset)
		}
		e.sized(data.Bytes)
	})
}
