package bitcode

import (
	"cmp"
	"strings"

	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/bitcode/internal/bitstream"
	"github.com/ir-opt/iropt/ir/target"
)

// An outline reads the module's own block, and notes where the bodies are.
type outline struct {
	*decoder
	stringTable    string
	hasStringTable bool
	hasVersion     bool
	layout         string
	targetIsSet    bool
	sections, gcs  []string
	comdats        []*ir.Comdat
	attrGroups     map[uint64]attrGroup
	contents       []content
	numBodies      int
}

// A content is a constant that a global's record names before it is defined.
type content struct {
	offset int
	id     uint64
	set    func(*ir.Value)
	typ    *ir.Type // if not nil, the one that it must have
}

func (o *outline) readStringTable(b bitstream.Block) {
	for code := range o.Records(b) {
		if code == stringTableCode {
			o.stringTable, o.hasStringTable = string(o.Blob), true
		}
	}
}

func (o *outline) read(module bitstream.Block) {
	o.kinds, o.syncScopes = map[uint64]ir.MDKind{}, fixedSyncScopes()
	for isRecord := range o.Entries(module) {
		if isRecord {
			o.record()
		} else {
			o.subBlock(o.Sub)
		}
	}
	o.setTarget()
	o.require(o.numBodies == len(o.bodies), "a function that is defined has no body")
	for _, c := range o.contents {
		v := o.values.at(c.id)
		switch {
		case v == nil && o.unmade[c.id] != nil:
			panic(bitstream.Fault{Offset: c.offset, Message: "a global holds a kind of constant that LLVM no longer has"})
		case v == nil || c.typ != nil && v.Type() != c.typ:
			panic(bitstream.Fault{Offset: c.offset, Message: "a global holds a constant that is missing or of another type"})
		}
		c.set(v)
	}
}

// fixedSyncScopes returns the scopes that have the same numbers in every module.
func fixedSyncScopes() []string { return []string{"singlethread", ""} }

func (o *outline) subBlock(b bitstream.Block) {
	switch b.ID {
	case bitstream.InfoBlock:
		o.ReadInfo(b)
	case typeBlock:
		o.readTypes(b)
	case attrGroupBlock:
		o.readAttrGroups(b)
	case attrListBlock:
		o.readAttrLists(b)
	case constantsBlock:
		o.setTarget()
		o.readConstants(b)
	case metadataBlock, kindBlock:
		o.readMetadata(b)
	case bundleTagBlock:
		o.bundleTags = o.readNames(b)
	case syncScopeBlock:
		o.syncScopes = o.readNames(b)
	case functionBlock:
		o.require(o.numBodies < len(o.bodies), "a body belongs to no function")
		o.bodies[o.numBodies].block = b
		o.numBodies++
	}
}

func (o *outline) readNames(b bitstream.Block) (names []string) {
	for range o.Records(b) {
		names = append(names, o.text())
	}
	return names
}

func (o *outline) record() {
	switch o.Code {
	case modVersion:
		o.hasVersion = o.next() == moduleVersion
		o.require(o.hasVersion, "the module is in a version of the format that cannot be read")
	case modTriple, modLayout:
		o.require(!o.targetIsSet, "the target is given after the globals")
		if o.Code == modTriple {
			o.m.Triple = o.text()
		} else {
			o.layout = o.text()
		}
	case modAsm:
		if o.m.Asm = o.text(); o.m.Asm != "" && !strings.HasSuffix(o.m.Asm, "\n") {
			o.m.Asm += "\n"
		}
	case modFilename:
		o.m.SourceFilename = o.text()
	case modSection:
		o.sections = append(o.sections, o.text())
	case modGC:
		o.gcs = append(o.gcs, o.text())
	case modComdat:
		c := o.m.Comdat(o.identifier(o.name()))
		c.Selection = member(o.decoder, selectionCodes, o.next(), "comdat selection")
		o.comdats = append(o.comdats, c)
	case modVariable:
		o.addGlobal(o.variable)
	case modFunction:
		o.addGlobal(o.function)
	case modAlias, modIFunc:
		o.addGlobal(o.indirectSymbol)
	}
}

// setTarget fixes the triple and the data layout, if that has not been done.
func (o *outline) setTarget() {
	if o.targetIsSet {
		return
	}
	o.targetIsSet = true
	written := cmp.Or(o.options.DataLayout, target.Parse(o.m.Triple).UpgradeDataLayout(o.layout))
	if o.m.Triple = cmp.Or(o.options.Triple, o.m.Triple); written == "" {
		written = target.Parse(o.m.Triple).DataLayout()
	}
	layout, err := ir.ParseDataLayout(written)
	if err != nil {
		o.Fail(err.Error())
	}
	o.m.SetLayout(layout)
}

// name takes an offset in the string table and a length.
func (o *outline) name() string {
	o.require(o.hasVersion, "the module does not say which version of the format it is in")
	o.require(o.hasStringTable, "the input is cut short: the table of names is missing")
	offset, size := o.optional(), o.optional()
	if size == 0 {
		return ""
	}
	o.require(offset <= uint64(len(o.stringTable)) && size <= uint64(len(o.stringTable))-offset, "a name is outside the table of names")
	o.charge(size / 8)
	return o.stringTable[offset:][:size]
}

func (o *outline) addGlobal(read func(name string) *ir.Global) {
	o.setTarget()
	name := o.identifier(o.name())
	g := read(name)
	if g.Linkage.IsLocal() {
		g.Visibility, g.DLLStorage = ir.DefaultVisibility, ir.NoDLLStorage
	}
	g.DSOLocal = g.DSOLocal && !g.IsImplicitlyDSOLocal() // as in text, where it is left out
	o.m.Add(g)
	o.require(g.Name() == name, "two globals have the same name")
	o.values.define(g.Value())
}

// await has set called with a constant, once all are read. The number is one more than its ID, or 0 for none.
func (o *outline) await(number uint64, t *ir.Type, set func(*ir.Value)) {
	if number != 0 {
		o.contents = append(o.contents, content{o.Offset(), number - 1, set, t})
	}
}

func (o *outline) linkage() ir.Linkage { return member(o.decoder, linkageCodes, o.next(), "linkage") }

func (o *outline) visibility() ir.Visibility {
	return ir.Visibility(o.atMost(o.optional(), uint64(ir.Protected), "visibility"))
}

func (o *outline) dllStorage() ir.DLLStorage {
	return ir.DLLStorage(o.atMost(o.optional(), uint64(ir.DLLExport), "storage class"))
}

func (o *outline) threadLocal() ir.ThreadLocal {
	return ir.ThreadLocal(o.atMost(o.optional(), uint64(ir.LocalExec), "thread-local model"))
}

func (o *outline) unnamedAddr() ir.UnnamedAddr {
	return member(o.decoder, unnamedAddrCodes, o.optional(), "kind of unnamed address")
}

func (o *outline) section() string { return entryOrNone(o.decoder, o.sections, o.next(), "section") }
func (o *outline) comdat() *ir.Comdat {
	return entryOrNone(o.decoder, o.comdats, o.optional(), "comdat")
}

func (d *decoder) attrList(number uint64) *ir.AttrList {
	return entryOrNone(d, d.attrLists, number, "list of attributes")
}

func (o *outline) variable(name string) *ir.Global {
	t, bits := o.typ(), o.next()
	o.require(bits&variableHasType != 0, "a variable does not give its type")
	o.require(t.Kind() > ir.AMXType && t.Kind() != ir.FuncType, "a global variable cannot have this type")
	g := ir.NewGlobal(ir.OpVariable, name, t, o.addrSpace(bits>>variableAddrSpaceShift))
	g.Constant = bits&variableConstant != 0
	o.await(o.next(), t, g.SetInit)
	g.Linkage, g.Align, g.Section, g.Visibility = o.linkage(), o.align(o.next()), o.section(), o.visibility()
	g.ThreadLocal, g.UnnamedAddr, g.ExternallyInitialized = o.threadLocal(), o.unnamedAddr(), o.optional() != 0
	g.DLLStorage, g.Comdat = o.dllStorage(), o.comdat()
	g.SetVariableAttrs(o.attrList(o.optional()).Func())
	g.DSOLocal, g.Partition = o.optional() != 0, o.name()
	g.Sanitizers = ir.Sanitizers(o.atMost(o.optional(), uint64(2*ir.SanitizeAddressDynInit-1), "set of sanitizers"))
	g.CodeModel = entry(o.decoder, codeModels, o.optional(), "code model")
	return g
}

func (o *outline) function(name string) *ir.Global {
	const addrSpaceAt = 15 // among the numbers after the type
	t := o.typ()
	o.require(t.Kind() == ir.FuncType, "a function does not have a function type")
	o.charge(uint64(len(t.Params())))
	addrSpace := o.m.Layout().ProgramAddrSpace()
	if len(o.Ops) > addrSpaceAt {
		addrSpace = o.addrSpace(o.Ops[addrSpaceAt])
	}
	f := private.IR.NewFunction(o.arena, name, t, addrSpace)
	f.Conv = ir.CallConv(o.atMost(o.next(), uint64(ir.MaxCallConv), "calling convention"))
	if isDeclaration := o.next() != 0; !isDeclaration {
		o.bodies = append(o.bodies, body{function: f})
	}
	f.Linkage = o.linkage()
	f.SetAttrs(o.attrList(o.next()))
	f.Align, f.Section, f.Visibility = o.align(o.next()), o.section(), o.visibility()
	f.GC, f.UnnamedAddr = entryOrNone(o.decoder, o.gcs, o.optional(), "garbage collector"), o.unnamedAddr()
	o.awaitField(&f.Prologue)
	f.DLLStorage, f.Comdat = o.dllStorage(), o.comdat()
	o.awaitField(&f.Prefix)
	o.awaitField(&f.Personality)
	f.DSOLocal = o.optional() != 0
	o.optional()
	f.Partition = o.name()
	return &f.Global
}

func (o *outline) awaitField(field **ir.Value) {
	if number := o.optional(); number != 0 {
		o.await(number, nil, func(v *ir.Value) { *field = v })
	}
}

// indirectSymbol reads an alias or an ifunc.
func (o *outline) indirectSymbol(name string) *ir.Global {
	op := ir.OpAlias
	if o.Code == modIFunc {
		op = ir.OpIFunc
	}
	t := o.typ()
	o.require(!t.IsVoid(), "an alias or ifunc cannot be of type void")
	g := ir.NewGlobal(op, name, t, o.addrSpace(o.next()))
	o.await(o.atMost(o.next(), ir.MaxInputSize, "value")+1, g.Value().Type(), g.SetInit)
	if g.Linkage, g.Visibility = o.linkage(), o.visibility(); op == ir.OpAlias {
		g.DLLStorage, g.ThreadLocal, g.UnnamedAddr = o.dllStorage(), o.threadLocal(), o.unnamedAddr()
	}
	g.DSOLocal, g.Partition = o.optional() != 0, o.name()
	return g
}
