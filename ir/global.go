package ir

// A Linkage says how a global is seen by, and merged with, other modules.
type Linkage uint8

// The linkages.
const (
	External Linkage = iota
	AvailableExternally
	LinkOnce
	LinkOnceODR
	Weak
	WeakODR
	Appending
	Internal
	Private
	ExternWeak
	Common
)

var linkageNames = []string{
	"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "appending",
	"internal", "private", "extern_weak", "common",
}

// String returns l's keyword.
func (l Linkage) String() string { return keywordOf(linkageNames, l) }

// ParseLinkage returns the linkage that has this keyword.
func ParseLinkage(keyword string) (Linkage, bool) {
	return parseKeyword[Linkage](linkageNames, keyword)
}

// IsLocal reports whether other modules cannot name the global.
func (l Linkage) IsLocal() bool { return l == Internal || l == Private }

// IsDiscardable reports whether the global may be dropped when this module does not use it.
func (l Linkage) IsDiscardable() bool {
	return l.IsLocal() || l == LinkOnce || l == LinkOnceODR || l == AvailableExternally
}

// IsInterposable reports whether the linker may put something unrelated in the global's place.
func (l Linkage) IsInterposable() bool {
	return l == LinkOnce || l == Weak || l == ExternWeak || l == Common
}

// A Visibility says which other linked objects see a global.
type Visibility uint8

// The visibilities.
const (
	DefaultVisibility Visibility = iota
	Hidden
	Protected
)

var visibilityNames = []string{"default", "hidden", "protected"}

// String returns v's keyword.
func (v Visibility) String() string { return keywordOf(visibilityNames, v) }

// ParseVisibility returns the visibility that has this keyword.
func ParseVisibility(keyword string) (Visibility, bool) {
	return parseKeyword[Visibility](visibilityNames, keyword)
}

// A DLLStorage says whether a global crosses the boundary of a Windows DLL.
type DLLStorage uint8

// The storage classes.
const (
	NoDLLStorage DLLStorage = iota
	DLLImport
	DLLExport
)

// String returns s's keyword, or "".
func (s DLLStorage) String() string { return keywordOf([]string{"", "dllimport", "dllexport"}, s) }

// A ThreadLocal says whether each thread has its own copy of a variable, and how that is found.
type ThreadLocal uint8

// The thread-local models.
const (
	NotThreadLocal ThreadLocal = iota
	GeneralDynamic
	LocalDynamic
	InitialExec
	LocalExec
)

var threadLocalNames = []string{LocalDynamic: "localdynamic", "initialexec", "localexec"}

// String returns the keyword in the parentheses after thread_local, or "".
func (t ThreadLocal) String() string { return keywordOf(threadLocalNames, t) }

// ParseThreadLocal returns the model that has this keyword.
func ParseThreadLocal(keyword string) (ThreadLocal, bool) {
	return parseKeyword[ThreadLocal](threadLocalNames, keyword)
}

// An UnnamedAddr says where a global's address means nothing.
type UnnamedAddr uint8

// The scopes in which an address means nothing.
const (
	AddrMatters UnnamedAddr = iota
	LocallyUnnamed
	GloballyUnnamed
)

// String returns u's keyword, or "".
func (u UnnamedAddr) String() string {
	return keywordOf([]string{"", "local_unnamed_addr", "unnamed_addr"}, u)
}

// Sanitizers is a set of instructions to sanitizers about a variable.
type Sanitizers uint8

// The instructions to sanitizers, in the order in which they are written.
const (
	NoSanitizeAddress Sanitizers = 1 << iota
	NoSanitizeHWAddress
	SanitizeMemTag
	SanitizeAddressDynInit
)

var sanitizerNames = []setName[Sanitizers]{
	{NoSanitizeAddress, "no_sanitize_address"}, {NoSanitizeHWAddress, "no_sanitize_hwaddress"},
	{SanitizeMemTag, "sanitize_memtag"}, {SanitizeAddressDynInit, "sanitize_address_dyninit"},
}

// String returns the keywords, separated by commas.
func (s Sanitizers) String() string { return string(appendSet(nil, sanitizerNames, s, ", ")) }

// ParseSanitizer returns the instruction that has this keyword.
func ParseSanitizer(keyword string) (Sanitizers, bool) { return parseSetName(sanitizerNames, keyword) }

// A Comdat is a group of globals that the linker keeps or drops as one.
type Comdat struct {
	name      string
	Selection ComdatSelection
}

// Name returns the group's name.
func (c *Comdat) Name() string { return c.name }

// A ComdatSelection says how the linker chooses among groups of one name.
type ComdatSelection uint8

// The ways to choose.
const (
	SelectAny ComdatSelection = iota
	SelectExactMatch
	SelectLargest
	SelectNoDeduplicate
	SelectSameSize
)

var selectionNames = []string{"any", "exactmatch", "largest", "nodeduplicate", "samesize"}

// String returns s's keyword.
func (s ComdatSelection) String() string { return keywordOf(selectionNames, s) }

// ParseComdatSelection returns the way to choose that has this keyword.
func ParseComdatSelection(keyword string) (ComdatSelection, bool) {
	return parseKeyword[ComdatSelection](selectionNames, keyword)
}

// Symbol is the plain properties of a global, which can be copied from one to another as a whole.
type Symbol struct {
	Linkage     Linkage
	Visibility  Visibility
	DLLStorage  DLLStorage
	ThreadLocal ThreadLocal
	UnnamedAddr UnnamedAddr
	DSOLocal    bool // see also Global.IsDSOLocal

	// Only a variable has these.
	Constant              bool
	ExternallyInitialized bool
	Sanitizers            Sanitizers
	CodeModel             string

	Align     Align
	Section   string
	Partition string
	Comdat    *Comdat
}

// A Global is a global variable, an alias, an ifunc, or that part of a [Function]. Its Value's
// opcode tells which.
type Global struct {
	value Value
	Symbol
	id        int32
	inModule  bool
	valueType *Type
	function  *Function
	content   *Value
	varAttrs  *AttrSet
}

func (g *Global) initialize(op Opcode, name string, valueType *Type, addrSpace uint32) *Global {
	m := valueType.module
	g.value.op, g.value.typ, g.valueType = op, m.PtrIn(addrSpace), valueType
	g.value.setName(name)
	g.id = m.globalIDs.Add(1)
	setPayload(&g.value, g)
	return g
}

// NewGlobal returns an external variable, alias or ifunc, as op says, that is in no module yet.
func NewGlobal(op Opcode, name string, valueType *Type, addrSpace uint32) *Global {
	return new(Global).initialize(op, name, valueType, addrSpace)
}

// Value returns the global's address.
func (g *Global) Value() *Value { return &g.value }

// Module returns the module that g was made for.
func (g *Global) Module() *Module { return g.value.typ.module }

// InModule reports whether g has been added to its module and not removed.
func (g *Global) InModule() bool { return g.inModule }

// Name returns g's name without the @, or "".
func (g *Global) Name() string { return g.value.Name() }

// ID returns a number below [Module.GlobalIDLimit] that is g's alone, for indexing side tables. It
// may differ from run to run, so nothing may be ordered by it.
func (g *Global) ID() int { return int(g.id) }

// ValueType returns the type of what is at g's address.
func (g *Global) ValueType() *Type { return g.valueType }

// Init returns a variable's initializer, an alias's aliasee or an ifunc's resolver, or nil.
func (g *Global) Init() *Value { return g.content }

// SetInit sets what [Global.Init] returns. A variable takes its type.
func (g *Global) SetInit(init *Value) {
	if g.content = init; init != nil && g.value.op == OpVariable {
		g.valueType = init.typ
	}
}

// VariableAttrs returns the attributes of a variable.
func (g *Global) VariableAttrs() *AttrSet { return g.varAttrs }

// SetVariableAttrs sets the attributes of a variable.
func (g *Global) SetVariableAttrs(attrs *AttrSet) { g.varAttrs = attrs }

// IsDeclaration reports whether g is a function without a body or a variable without an initializer.
func (g *Global) IsDeclaration() bool {
	if g.function != nil {
		return !g.function.defined
	}
	return g.content == nil
}

// IsImplicitlyDSOLocal reports whether g's linkage or visibility alone puts it in this linked object.
func (g *Global) IsImplicitlyDSOLocal() bool {
	return g.Linkage.IsLocal() || g.Visibility != DefaultVisibility && g.Linkage != ExternWeak
}

// IsDSOLocal reports whether g is known to end up in the same linked object as this module.
func (g *Global) IsDSOLocal() bool { return g.DSOLocal || g.IsImplicitlyDSOLocal() }

// IsInterposable reports whether something unrelated may take g's place when it is linked or loaded.
func (g *Global) IsInterposable() bool {
	if g.Linkage.IsInterposable() {
		return true
	}
	if g.IsDSOLocal() {
		return false
	}
	semantic, _ := g.Module().ModuleFlag("SemanticInterposition").Uint64()
	return semantic != 0
}

// HasExactDefinition reports whether this very definition is the one that runs, so that what is
// proved of it holds for its users. An _odr one may be replaced by a less optimized copy.
func (g *Global) HasExactDefinition() bool {
	replaceable := g.Linkage == LinkOnceODR || g.Linkage == WeakODR || g.Linkage == AvailableExternally
	return !g.IsDeclaration() && !replaceable && !g.IsInterposable() &&
		(g.function == nil || !g.function.Has(AttrNoBuiltin))
}

// HasDefinitiveInit reports whether g is a variable that holds its initializer when the program starts.
func (g *Global) HasDefinitiveInit() bool {
	return g.value.op == OpVariable && g.content != nil && !g.ExternallyInitialized &&
		g.Linkage != Appending && !g.IsInterposable()
}

// MakeLocal gives g internal or private linkage, and drops what a local global cannot have.
func (g *Global) MakeLocal(linkage Linkage) {
	g.Linkage, g.Visibility, g.DLLStorage, g.DSOLocal = linkage, DefaultVisibility, NoDLLStorage, true
}
