package wasm

import (
	"bytes"
	"slices"
)

// MergeFuncs replaces the functions of a valid module that have the same type,
// locals and code with one of them, and returns how many it removed. Functions
// that differ only in calling such twins, or themselves, are twins too.
//
// The host can tell references to two functions apart, so a function is kept if
// it is exported, or if it has a reference that might leave the module.
func (m *Module) MergeFuncs(options Options) (removed int) {
	g := merger{shapes: m.funcShapes(options), pinned: m.funcsWithIdentity(), seen: map[string]FuncID{}}
	g.leader = make([]FuncID, m.Funcs.IDLimit())
	for id := range g.leader {
		g.leader[id] = FuncID(id)
	}
	g.classifyCalleesFirst()

	// A class that has pinned members leaves those alone, and the rest become the first of them.
	survivor := slices.Clone(g.leader)
	for id, leader := range g.leader {
		if g.pinned[id] && !g.pinned[survivor[leader]] {
			survivor[leader] = FuncID(id)
		}
	}
	replacement := func(id FuncID) FuncID { return survivor[g.standIn(id)] }
	for id := range m.Funcs.All() {
		if !g.pinned[id] && replacement(id) != id {
			m.Funcs.Remove(id)
			removed++
		}
	}
	if removed > 0 {
		m.walk(func(kind Kind, id *uint32) {
			if kind == KindFunc && !g.pinned[*id] {
				*id = uint32(replacement(FuncID(*id)))
			}
		})
	}
	return removed
}

// A funcShape is a function split into the functions that it names and all the rest.
type funcShape struct {
	class   FuncID // the first function that is the same but for callees
	callees []FuncID
	shared  bool // whether another function has this class
}

func (m *Module) funcShapes(options Options) []funcShape {
	indices := newPerItem[uint32](m)
	var defined []uint32
	for item := range m.items() {
		if item.Kind != KindFunc {
			*indices.at(item) = item.ID
		} else if m.importOf(item) == nil {
			defined = append(defined, item.ID)
		}
	}
	indices[KindType] = m.canonicalTypes()

	shapes := make([]funcShape, m.Funcs.IDLimit())
	keys := make([][]byte, len(defined))
	m.encodeEach(options, defined, &indices, func(i int, f *Func, encoded []byte) {
		key := writer{buf: bytes.Clone(encoded), indices: &indices}
		key.ref(f.Type.Ref())
		keys[i] = key.buf
		for _, in := range f.Code {
			if in.Op.Immediate() == ImmFunc {
				shapes[defined[i]].callees = append(shapes[defined[i]].callees, in.Func())
			}
		}
	})
	seen := make(map[string]FuncID, len(defined))
	for i, id := range defined {
		shape := &shapes[id]
		if shape.class = intern(seen, keys[i], FuncID(id)); shape.class != FuncID(id) {
			shape.shared, shapes[shape.class].shared = true, true
		}
	}
	return shapes
}

// A merger sorts functions into classes that behave alike. Its slices are indexed by FuncID.
type merger struct {
	shapes []funcShape
	pinned []bool
	leader []FuncID // the first member found of each function's class
	seen   map[string]FuncID
	key    writer
}

// standIn returns one function for all those whose references cannot be told from id's.
func (g *merger) standIn(id FuncID) FuncID {
	if g.pinned[id] {
		return id
	}
	return g.leader[id]
}

// classifyCalleesFirst searches depth first, so that one pass finds twins at any
// depth of calls. It misses only twin cycles of several functions.
func (g *merger) classifyCalleesFirst() {
	type visit struct {
		id   FuncID
		next int
	}
	var stack []visit
	entered := make([]bool, len(g.shapes))
	enter := func(id FuncID) {
		if g.shapes[id].shared && !entered[id] {
			entered[id] = true
			stack = append(stack, visit{id: id})
		}
	}
	for root := range g.shapes {
		for enter(FuncID(root)); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if callees := g.shapes[top.id].callees; top.next < len(callees) {
				top.next++
				enter(callees[top.next-1])
			} else {
				g.classify(top.id)
				stack = stack[:len(stack)-1]
			}
		}
	}
}

func (g *merger) classify(id FuncID) {
	const itself = -1
	g.key.buf = g.key.buf[:0]
	g.key.u32(uint32(g.shapes[id].class))
	for _, callee := range g.shapes[id].callees {
		if callee == id && !g.pinned[id] {
			g.key.signed(itself)
		} else {
			g.key.signed(int64(g.standIn(callee)))
		}
	}
	g.leader[id] = intern(g.seen, g.key.buf, id)
}

// funcsWithIdentity tells, by ID, which functions the host might get a reference
// to. WebAssembly itself cannot compare references to functions.
func (m *Module) funcsWithIdentity() []bool {
	pinned, escapes := make([]bool, m.Funcs.IDLimit()), false
	for _, export := range m.Exports {
		escapes = escapes || m.carriesFuncRefs(export.Item)
		if export.Item.Kind == KindFunc {
			pinned[export.Item.ID] = true
		}
	}
	for item := range m.items(KindFunc, KindTable, KindGlobal) {
		escapes = escapes || m.importOf(item) != nil && m.carriesFuncRefs(item)
	}
	if !escapes {
		return pinned
	}
	pinned = m.declaredFuncs()
	for _, f := range m.Funcs.All() {
		for _, in := range f.Code {
			if in.Op == OpRefFunc {
				pinned[in.Func()] = true
			}
		}
	}
	return pinned
}

func (m *Module) carriesFuncRefs(item Ref) bool {
	switch item.Kind {
	case KindFunc:
		t := m.Signature(FuncID(item.ID))
		return slices.Contains(t.Params, FuncRef) || slices.Contains(t.Results, FuncRef)
	case KindTable:
		return m.Tables.At(TableID(item.ID)).Type == FuncRef
	case KindGlobal:
		return m.Globals.At(GlobalID(item.ID)).Type == FuncRef
	}
	return false
}
