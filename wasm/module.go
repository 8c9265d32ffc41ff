package wasm

import (
	"iter"
	"slices"
)

// A Module is a WebAssembly module. The zero value is an empty one.
//
// The Name of the module and of each item is its entry in the name section, or empty.
type Module struct {
	Name     string
	Types    Arena[TypeID, FuncType]
	Funcs    Arena[FuncID, Func]
	Tables   Arena[TableID, Table]
	Memories Arena[MemoryID, Memory] // one at most
	Globals  Arena[GlobalID, Global]
	Elems    Arena[ElemID, Elem]
	Datas    Arena[DataID, Data]
	Exports  []Export
	Start    *FuncID // runs at instantiation, unless nil
	Customs  []Custom
}

// An Import says where an item comes from. Decoded imports keep their order, and new ones follow them.
type Import struct {
	Module, Name string
	position     int // in the import section, from 1; 0 for a new import
}

// An Export offers a function, a table, a memory or a global to the host.
type Export struct {
	Name string
	Item Ref
}

// A Func is a function: either imported, or with code in its body.
type Func struct {
	Name   string
	Import *Import
	Type   TypeID
	Body
}

// A Table is a table of references.
type Table struct {
	Name   string
	Import *Import
	Type   ValType
	Limits
}

// A Memory is a linear memory.
type Memory struct {
	Name   string
	Import *Import
	Shared bool
	Limits
}

// A Global is a global variable: either imported, or with an initial value.
type Global struct {
	Name    string
	Import  *Import
	Type    ValType
	Mutable bool
	Init    ConstExpr
}

// A Mode says when a segment is used.
type Mode uint8

// The modes of segments.
const (
	Active      Mode = iota // copied at instantiation, in the order of IDs, and then dropped
	Passive                 // copied by table.init or memory.init
	Declarative             // only declares the operands of ref.func; Encode adds one where it is needed
)

// An Elem is an element segment. Table and Offset matter only if it is active.
type Elem struct {
	Name   string
	Mode   Mode
	Table  TableID
	Offset ConstExpr
	Type   ValType
	Items  []ConstExpr
}

// A Data is a data segment. Memory and Offset matter only if it is active.
type Data struct {
	Name   string
	Mode   Mode
	Memory MemoryID
	Offset ConstExpr
	Bytes  []byte
}

// A ConstExpr is a constant expression: one constant, ref.null, ref.func, or
// global.get of an immutable import.
type ConstExpr struct {
	Instr
	Vector [16]byte // the value of a v128.const
}

// Const returns the expression that consists of one instruction, other than v128.const.
func Const(in Instr) ConstExpr { return ConstExpr{Instr: in} }

// VectorConst returns the expression that consists of a v128.const.
func VectorConst(vector [16]byte) ConstExpr { return ConstExpr{Plain(OpV128Const), vector} }

// Clone returns a copy of the module, with the same IDs, that can be edited apart from it.
func (m *Module) Clone() *Module {
	c := &Module{Name: m.Name, Exports: slices.Clone(m.Exports), Start: cloned(m.Start), Customs: slices.Clone(m.Customs)}
	c.Types = m.Types.clone(func(t *FuncType) { t.Params, t.Results = slices.Clone(t.Params), slices.Clone(t.Results) })
	c.Funcs = m.Funcs.clone(func(f *Func) { f.Import, f.Body = cloned(f.Import), f.Clone() })
	c.Tables = m.Tables.clone(func(t *Table) { t.Import = cloned(t.Import) })
	c.Memories = m.Memories.clone(func(memory *Memory) { memory.Import = cloned(memory.Import) })
	c.Globals = m.Globals.clone(func(g *Global) { g.Import = cloned(g.Import) })
	c.Elems = m.Elems.clone(func(elem *Elem) { elem.Items = slices.Clone(elem.Items) })
	c.Datas = m.Datas.clone(func(data *Data) { data.Bytes = slices.Clone(data.Bytes) })
	for i := range c.Customs {
		c.Customs[i].Data = slices.Clone(c.Customs[i].Data)
	}
	return c
}

// cloned returns a pointer to a copy, or nil for nil.
func cloned[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// InternType returns the ID of a type with these parameters and results, adding
// one if there is none. It takes time in proportion to the number of types.
func (m *Module) InternType(params, results []ValType) TypeID {
	for id, t := range m.Types.All() {
		if t.Matches(params, results) {
			return id
		}
	}
	return m.Types.Add(FuncType{Params: slices.Clone(params), Results: slices.Clone(results)})
}

// Signature returns the type of a function.
func (m *Module) Signature(id FuncID) *FuncType { return m.Types.At(m.Funcs.At(id).Type) }

// Memory returns the memory that instructions access, or nil if there is none.
func (m *Module) Memory() (MemoryID, *Memory) {
	for id, memory := range m.Memories.All() {
		return id, memory
	}
	return 0, nil
}

// Exported returns the item that is exported under a name.
func (m *Module) Exported(name string) (Ref, bool) {
	for _, export := range m.Exports {
		if export.Name == name {
			return export.Item, true
		}
	}
	return Ref{}, false
}

func (m *Module) space(kind Kind) space {
	switch kind {
	case KindFunc:
		return &m.Funcs
	case KindTable:
		return &m.Tables
	case KindMemory:
		return &m.Memories
	case KindGlobal:
		return &m.Globals
	case KindType:
		return &m.Types
	case KindElem:
		return &m.Elems
	}
	return &m.Datas
}

// items yields the items of the given kinds, or of all kinds if none is given.
func (m *Module) items(kinds ...Kind) iter.Seq[Ref] {
	if len(kinds) == 0 {
		kinds = []Kind{KindType, KindFunc, KindTable, KindMemory, KindGlobal, KindElem, KindData}
	}
	return func(yield func(Ref) bool) {
		for _, kind := range kinds {
			space := m.space(kind)
			for id := range uint32(space.IDLimit()) {
				if space.has(id) && !yield(Ref{kind, id}) {
					return
				}
			}
		}
	}
}

// header returns the fields that items of different kinds have in common.
func (m *Module) header(item Ref) (name *string, from *Import) {
	switch item.Kind {
	case KindFunc:
		f := m.Funcs.At(FuncID(item.ID))
		return &f.Name, f.Import
	case KindTable:
		t := m.Tables.At(TableID(item.ID))
		return &t.Name, t.Import
	case KindMemory:
		memory := m.Memories.At(MemoryID(item.ID))
		return &memory.Name, memory.Import
	case KindGlobal:
		g := m.Globals.At(GlobalID(item.ID))
		return &g.Name, g.Import
	case KindType:
		return &m.Types.At(TypeID(item.ID)).Name, nil
	case KindElem:
		return &m.Elems.At(ElemID(item.ID)).Name, nil
	}
	return &m.Datas.At(DataID(item.ID)).Name, nil
}

func (m *Module) nameOf(item Ref) *string {
	name, _ := m.header(item)
	return name
}

func (m *Module) importOf(item Ref) *Import {
	_, from := m.header(item)
	return from
}
