package ir

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/ir-opt/iropt/internal/intern"
)

// A Container is the rest of the file that a module was lifted from. The package that set it needs it to
// write that format again, and passes leave it alone.
type Container interface {
	// Format returns the name of the file's format.
	Format() string
}

// A Module is one unit of IR, and the owner of its types, constants and metadata.
type Module struct {
	Source         Source
	SourceFilename string
	Triple         string
	Asm            string // module-level assembly; each line ends in a newline
	// Container is set if the IR was lifted from a file that holds more, as WebAssembly does.
	Container Container

	layout *DataLayout
	common commonTypes

	functions                  []*Function
	variables, aliases, ifuncs []*Global
	symbols                    map[string]*Global
	comdats                    map[string]*Comdat
	named                      []*NamedMetadata
	namedByName                map[string]*NamedMetadata
	nameSuffix                 int
	frozen                     bool

	mu           sync.Mutex // guards this group
	structs      []*Type
	structByName map[string]*Type
	structSuffix int
	mdKindNames  []string
	mdKindByName map[string]MDKind
	requested    map[string]*Function // declared while frozen

	types       intern.Table[Type]
	constants   intern.Table[Value]
	attrSets    intern.Table[AttrSet]
	attrLists   intern.Table[AttrList]
	mdStrings   intern.Table[Metadata]
	mdConstants intern.Table[Metadata]
	mdNodes     intern.Table[Metadata]
	attachments intern.Table[attachment]

	globalIDs, metadataIDs atomic.Int32
}

// NewModule returns an empty module with the default data layout.
func NewModule() *Module {
	m := &Module{
		symbols: map[string]*Global{}, comdats: map[string]*Comdat{}, namedByName: map[string]*NamedMetadata{},
		structByName: map[string]*Type{}, mdKindByName: map[string]MDKind{}, requested: map[string]*Function{},
	}
	m.layout, _ = ParseDataLayout("")
	m.makeCommonTypes()
	return m
}

// Layout returns the data layout.
func (m *Module) Layout() *DataLayout { return m.layout }

// SetLayout changes the data layout, and with it the sizes of all types.
func (m *Module) SetLayout(layout *DataLayout) {
	m.layout = layout
	m.remeasureTypes()
}

// Functions returns the functions in order. The slice is not changed by later edits, and the caller
// must not change it. The same goes for the other three kinds of global.
func (m *Module) Functions() []*Function { return m.functions }

// Variables returns the global variables in order.
func (m *Module) Variables() []*Global { return m.variables }

// Aliases returns the aliases in order.
func (m *Module) Aliases() []*Global { return m.aliases }

// IFuncs returns the ifuncs in order.
func (m *Module) IFuncs() []*Global { return m.ifuncs }

// Globals yields the variables, aliases, ifuncs and functions, in the order in which they are printed.
func (m *Module) Globals() iter.Seq[*Global] {
	return func(yield func(*Global) bool) {
		for _, list := range [...][]*Global{m.variables, m.aliases, m.ifuncs} {
			for _, g := range list {
				if !yield(g) {
					return
				}
			}
		}
		for _, f := range m.functions {
			if !yield(&f.Global) {
				return
			}
		}
	}
}

// GlobalIDLimit returns a number above the ID of each global made so far.
func (m *Module) GlobalIDLimit() int { return int(m.globalIDs.Load()) + 1 }

// Lookup returns the global of that name, or nil.
func (m *Module) Lookup(name string) *Global { return m.symbols[name] }

// Function returns the function of that name, or nil.
func (m *Module) Function(name string) *Function {
	if g := m.symbols[name]; g != nil {
		return g.function
	}
	return nil
}

// Comdat returns the group of that name, which it makes if need be. Only groups with members are written.
func (m *Module) Comdat(name string) *Comdat {
	c := m.comdats[name]
	if c == nil {
		m.mustBeThawed()
		c = &Comdat{name: name}
		m.comdats[name] = c
	}
	return c
}

// ReserveComdats makes room in a module that has no comdats yet.
func (internals) ReserveComdats(m *Module, n int) { m.comdats = make(map[string]*Comdat, n) }

// ReserveSymbols makes room for n more globals.
func (internals) ReserveSymbols(m *Module, n int) {
	larger := make(map[string]*Global, len(m.symbols)+n)
	maps.Copy(larger, m.symbols)
	m.symbols = larger
}

// AddFunction appends an external function without a body. A name that is taken gets a suffix.
func (m *Module) AddFunction(name string, signature *Type) *Function {
	f := NewFunction(name, signature, m.layout.program)
	m.Add(&f.Global)
	return f
}

// AddVariable appends an external variable with an initializer. A name that is taken gets a suffix.
func (m *Module) AddVariable(name string, init *Value) *Global {
	g := NewGlobal(OpVariable, name, init.typ, m.layout.globals)
	g.content = init
	m.Add(g)
	return g
}

// Add appends a new global to those of its kind. A name that is taken gets a suffix.
func (m *Module) Add(g *Global) {
	m.mustBeThawed()
	g.inModule = true
	m.register(g, g.Name())
	switch g.value.op {
	case OpFunction:
		m.functions = append(m.functions, g.function)
	case OpVariable:
		m.variables = append(m.variables, g)
	case OpAlias:
		m.aliases = append(m.aliases, g)
	default:
		m.ifuncs = append(m.ifuncs, g)
	}
}

func (m *Module) register(g *Global, name string) {
	for base := name; name != "" && m.symbols[name] != nil; {
		m.nameSuffix++
		name = base + "." + strconv.Itoa(m.nameSuffix)
	}
	if name != "" {
		m.symbols[name] = g
	}
	if name != g.Name() {
		g.rename(name)
	}
}

func (g *Global) rename(name string) {
	if g.value.setName(name); g.function != nil {
		g.function.recognize()
	}
}

// SetName renames g. A name that is taken gets a suffix.
func (g *Global) SetName(name string) {
	if !g.inModule {
		g.rename(name)
		return
	}
	m := g.Module()
	m.mustBeThawed()
	delete(m.symbols, g.Name())
	m.register(g, name)
}

// Remove takes globals out of the module, in one sweep. Only they themselves and metadata may still
// refer to them; metadata gets null.
func (m *Module) Remove(globals ...*Global) {
	if len(globals) == 0 {
		return
	}
	m.mustBeThawed()
	for _, g := range globals {
		if g.inModule {
			g.inModule = false
			delete(m.symbols, g.Name())
		}
	}
	for _, list := range [...]*[]*Global{&m.variables, &m.aliases, &m.ifuncs} {
		*list = slices.DeleteFunc(slices.Clone(*list), func(g *Global) bool { return !g.inModule })
	}
	m.functions = slices.DeleteFunc(slices.Clone(m.functions), func(f *Function) bool { return !f.inModule })
	m.forgetRemovedGlobals()
}

// SortFunctions puts the functions in the order of compare, and keeps equal ones as they are.
func (m *Module) SortFunctions(compare func(f, g *Function) int) {
	m.mustBeThawed()
	m.functions = slices.SortedStableFunc(slices.Values(m.functions), compare)
}

// Freeze fixes the set of globals and their names, so that goroutines can each edit a function.
// Until [Module.Thaw] they get new globals through [Module.Declare] and [Function.AddHelper].
func (m *Module) Freeze() { m.frozen = true }

func (m *Module) mustBeThawed() {
	if m.frozen {
		panic("ir: the module's globals cannot change while its functions are edited in parallel")
	}
}

// Declare returns the function of that name, and declares it with this signature and these
// attributes if there is none. It returns nil if the name is taken by something of another type. It
// is safe for concurrent use in a frozen module, where all who ask for one name must ask alike.
func (m *Module) Declare(name string, signature *Type, attrs *AttrList) *Function {
	if g := m.symbols[name]; g != nil {
		if g.function == nil || g.valueType != signature {
			return nil
		}
		return g.function
	}
	if !m.frozen {
		f := m.AddFunction(name, signature)
		f.SetAttrs(attrs)
		return f
	}
	made := NewFunction(name, signature, m.layout.program)
	made.SetAttrs(attrs)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.requested[name] == nil {
		m.requested[name] = made
	}
	if f := m.requested[name]; f.valueType == signature {
		return f
	}
	return nil
}

// AddHelper adds a new global that f's body needs. It can be used at once; in a frozen module it gets
// its place and its final name at the thaw.
func (f *Function) AddHelper(g *Global) {
	if m := f.Module(); m.frozen {
		f.helpers = append(f.helpers, g)
	} else {
		m.Add(g)
	}
}

// Thaw ends what [Module.Freeze] began. It adds the new globals in an order that timing cannot
// change, and replaces the addresses of erased blocks by a pointer that is not null.
func (m *Module) Thaw() {
	m.frozen = false
	lost := map[*Value]*Value{}
	for _, name := range slices.Sorted(maps.Keys(m.requested)) {
		m.Add(&m.requested[name].Global)
	}
	clear(m.requested)
	for i := 0; i < len(m.functions); i++ { // helpers can have helpers
		f := m.functions[i]
		for _, g := range f.helpers {
			m.Add(g)
		}
		for _, address := range f.lostAddresses {
			lost[address] = ConstCast(OpIntToPtr, ConstInt(m.common.i32, 1), address.typ)
		}
		f.helpers, f.lostAddresses = nil, nil
	}
	m.ReplaceConstants(lost)
}
