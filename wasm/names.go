package wasm

import (
	"cmp"
	"slices"
	"strings"
)

const nameSection = "name"

// The subsections of the name section, with those of the extended name section proposal.
const (
	namesOfModule = iota
	namesOfFuncs
	namesOfLocals
	namesOfLabels
	namesOfTypes
	namesOfTables
	namesOfMemories
	namesOfGlobals
	namesOfElems
	namesOfDatas
	namesLimit
)

var namedKinds = [namesLimit]Kind{
	namesOfFuncs: KindFunc, namesOfTypes: KindType, namesOfTables: KindTable, namesOfMemories: KindMemory,
	namesOfGlobals: KindGlobal, namesOfElems: KindElem, namesOfDatas: KindData,
}

// namings returns the list that belongs in a subsection for locals or labels.
func (b *Body) namings(subsection byte) *[]Naming {
	if subsection == namesOfLocals {
		return &b.LocalNames
	}
	return &b.LabelNames
}

// decodeNames moves the name section from the custom sections to the items. A
// custom section cannot make a module invalid, so a malformed one stays as it is.
func (m *Module) decodeNames() {
	m.Customs = slices.DeleteFunc(m.Customs, func(custom Custom) bool {
		if custom.Name != nameSection {
			return false
		}
		names := nameDecoder{m: m}
		if !names.section(reader{data: custom.Data}) {
			return false
		}
		for _, assign := range names.assignments {
			assign()
		}
		return true
	})
}

// A nameDecoder holds back what it reads until the whole section has proved well
// formed. It passes over the names of things that do not exist.
type nameDecoder struct {
	m           *Module
	assignments []func()
}

func (d *nameDecoder) section(r reader) (ok bool) {
	for r.more() {
		id, content := r.byte(), r.sized()
		if id >= namesLimit {
			continue // it names fields or tags, and there are none
		}
		d.subsection(id, &content)
		if content.finish("subsection"); content.err != nil {
			return false
		}
	}
	return r.err == nil
}

func (d *nameDecoder) subsection(id byte, r *reader) {
	switch id {
	case namesOfModule:
		name := r.name()
		d.assignments = append(d.assignments, func() { d.m.Name = name })
	case namesOfLocals, namesOfLabels:
		for range r.vector() {
			if f, names := d.m.Funcs.At(FuncID(r.u32())), r.namings(); f != nil {
				d.assignments = append(d.assignments, func() { *f.namings(id) = names })
			}
		}
	default:
		kind, names := namedKinds[id], r.namings()
		d.assignments = append(d.assignments, func() {
			for _, naming := range names {
				if d.m.space(kind).has(naming.Index) {
					*d.m.nameOf(Ref{kind, naming.Index}) = naming.Name
				}
			}
		})
	}
}

func (r *reader) namings() (names []Naming) {
	for range r.vector() {
		names = append(names, Naming{r.u32(), r.name()})
	}
	slices.SortStableFunc(names, func(a, b Naming) int { return cmp.Compare(a.Index, b.Index) })
	return slices.CompactFunc(names, func(a, b Naming) bool { return a.Index == b.Index })
}

// names writes the name section, if anything has a name.
func (e *encoder) names() {
	e.section(byte(sectionCustom), func() (present bool) {
		e.name(nameSection)
		for id := range byte(namesLimit) {
			present = e.section(id, func() bool { return e.nameSubsection(id) }) || present
		}
		return present
	})
}

func (e *encoder) nameSubsection(id byte) (present bool) {
	switch id {
	case namesOfModule:
		e.name(e.m.Name)
		return e.m.Name != ""
	case namesOfLocals, namesOfLabels:
		var named []FuncID
		for _, f := range e.order[KindFunc] {
			if len(*e.m.Funcs.At(FuncID(f)).namings(id)) > 0 {
				named = append(named, FuncID(f))
			}
		}
		return vector(&e.writer, named, func(f FuncID) {
			e.ref(f.Ref())
			e.namings(*e.m.Funcs.At(f).namings(id))
		})
	}
	var names []Naming
	for index, item := range e.order[namedKinds[id]] {
		if name := *e.m.nameOf(Ref{namedKinds[id], item}); name != "" {
			names = append(names, Naming{uint32(index), name})
		}
	}
	return e.namings(names)
}

func (w *writer) namings(names []Naming) (present bool) {
	return vector(w, names, func(naming Naming) {
		w.u32(naming.Index)
		w.name(naming.Name)
	})
}

func (w *writer) name(name string) {
	name = strings.ToValidUTF8(name, "\uFFFD")
	w.u32(uint32(len(name)))
	w.buf = append(w.buf, name...)
}
