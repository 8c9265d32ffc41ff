package wasm

// A Visitor says what to do with each instruction and each reference to an item.
// Any field may be nil. A callback may change what its argument points to; to
// insert or remove instructions, use [Module.Rewrite].
type Visitor struct {
	// Instr sees every instruction of a body, before the other callbacks do.
	Instr func(f FuncID, in *Instr)

	// These see the instructions of one class.
	Block  func(f FuncID, in *Instr) // block, loop and if
	Branch func(f FuncID, in *Instr) // br, br_if and br_table
	Call   func(f FuncID, in *Instr) // direct, indirect and tail calls
	Access func(f FuncID, in *Instr) // loads, stores and atomic accesses
	Const  func(f FuncID, in *Instr) // the constants of numbers and vectors

	// These see references, in bodies and elsewhere. An instruction's use of the
	// memory counts as one, though it cannot be changed.
	Local  func(f FuncID, id *LocalID)
	Type   func(id *TypeID)
	Func   func(id *FuncID)
	Table  func(id *TableID)
	Memory func(id *MemoryID)
	Global func(id *GlobalID)
	Elem   func(id *ElemID)
	Data   func(id *DataID)
}

// Visit visits every item, then the exports and the start function.
func (m *Module) Visit(v Visitor) {
	for item := range m.items() {
		m.VisitItem(item, v)
	}
	m.walkRoots(v.ref)
}

// VisitItem visits the references that one item makes and, for a function, its instructions in order.
func (m *Module) VisitItem(item Ref, v Visitor) {
	if item.Kind != KindFunc {
		m.walkItem(item, v.ref)
		return
	}
	id := FuncID(item.ID)
	f := m.Funcs.At(id)
	memory, _ := m.Memory()
	v.ref(KindType, (*uint32)(&f.Type))
	for i := range f.Code {
		in := &f.Code[i]
		if v.Instr != nil {
			v.Instr(id, in)
		}
		if visit := v.class(in.Op); visit != nil {
			visit(id, in)
		}
		if v.Local != nil && in.Op.Immediate() == ImmLocal {
			v.Local(id, (*LocalID)(&in.args[0]))
		}
		if v.Memory != nil && in.Op.Effects()&UsesMemory != 0 {
			v.Memory(&memory)
		}
		in.walk(v.ref)
	}
}

func (v *Visitor) class(op Op) func(FuncID, *Instr) {
	switch op.Immediate() {
	case ImmBlock:
		return v.Block
	case ImmLabel, ImmLabels:
		return v.Branch
	case ImmMemArg, ImmMemArgLane:
		return v.Access
	case ImmI32, ImmI64, ImmF32, ImmF64, ImmV128:
		return v.Const
	}
	if op.Effects()&Calls != 0 {
		return v.Call
	}
	return nil
}

func (v *Visitor) ref(kind Kind, id *uint32) {
	switch {
	case kind == KindType && v.Type != nil:
		v.Type((*TypeID)(id))
	case kind == KindFunc && v.Func != nil:
		v.Func((*FuncID)(id))
	case kind == KindTable && v.Table != nil:
		v.Table((*TableID)(id))
	case kind == KindMemory && v.Memory != nil:
		v.Memory((*MemoryID)(id))
	case kind == KindGlobal && v.Global != nil:
		v.Global((*GlobalID)(id))
	case kind == KindElem && v.Elem != nil:
		v.Elem((*ElemID)(id))
	case kind == KindData && v.Data != nil:
		v.Data((*DataID)(id))
	}
}

// A refFunc is shown each place that holds an item's ID.
type refFunc func(kind Kind, id *uint32)

func (in *Instr) walk(visit refFunc) {
	for i, kind := range in.refKinds() {
		visit(kind, &in.args[i])
	}
}

// walk shows the references of the whole module.
func (m *Module) walk(visit refFunc) {
	for item := range m.items() {
		m.walkItem(item, visit)
	}
	m.walkRoots(visit)
}

// walkRoots shows the references that belong to no item.
func (m *Module) walkRoots(visit refFunc) {
	for i := range m.Exports {
		item := &m.Exports[i].Item
		visit(item.Kind, &item.ID)
	}
	if m.Start != nil {
		visit(KindFunc, (*uint32)(m.Start))
	}
}

// walkItem shows the references that an item makes. A body that uses the memory refers to it once.
func (m *Module) walkItem(item Ref, visit refFunc) {
	switch item.Kind {
	case KindFunc:
		m.walkFunc(m.Funcs.At(FuncID(item.ID)), visit)
	case KindGlobal:
		if g := m.Globals.At(GlobalID(item.ID)); g.Import == nil {
			g.Init.walk(visit)
		}
	case KindElem:
		elem := m.Elems.At(ElemID(item.ID))
		if elem.Mode == Active {
			visit(KindTable, (*uint32)(&elem.Table))
			elem.Offset.walk(visit)
		}
		for i := range elem.Items {
			elem.Items[i].walk(visit)
		}
	case KindData:
		if data := m.Datas.At(DataID(item.ID)); data.Mode == Active {
			visit(KindMemory, (*uint32)(&data.Memory))
			data.Offset.walk(visit)
		}
	}
}

func (m *Module) walkFunc(f *Func, visit refFunc) {
	visit(KindType, (*uint32)(&f.Type))
	var effects Effects
	for i := range f.Code {
		info := f.Code[i].Op.info()
		effects |= info.effects
		if immShapes[info.imm].refs > 0 || info.imm == ImmBlock {
			f.Code[i].walk(visit)
		}
	}
	if effects&UsesMemory != 0 {
		memory, _ := m.Memory()
		visit(KindMemory, (*uint32)(&memory))
	}
}
